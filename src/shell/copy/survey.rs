//! Learns how each column spells its numbers or dates, from the values that can be read only one
//! way. If that leaves a value with two readings, nothing is loaded.

use super::assumed::Assumed;
use super::shown;
use super::spelling::{self, Style};
use super::statement::Options;
use crate::error::Error;
use crate::schema::Column;

#[derive(Clone)]
struct Evidence {
    styles: &'static [Style],
    /// For each style, whether it reads every value so far that any of them reads.
    possible: [bool; 3],
    /// For each of [`PAIRS`], the first value that the two styles read differently, and its line.
    doubts: [Option<(u64, String)>; 3],
}

const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

/// By field.
#[derive(Clone)]
pub struct Survey(Vec<Evidence>);

/// A value with two readings.
pub struct Doubt {
    pub message: String,
    /// Each reading, with the option that chooses it.
    pub choices: [(String, String); 2],
}

impl Doubt {
    pub fn into_error(self) -> Error {
        let [(one, this), (other, that)] = self.choices;
        Error::shell(format!("{} Nothing was imported.", self.message))
            .hint(format!("For {one}, add the option {this}. For {other}, add {that}."))
    }
}

/// The style that the command's options lay down.
pub fn given_style(styles: &[Style], options: &Options) -> Option<Style> {
    if *styles.first()? == Style::DecimalPoint {
        return (options.decimal.is_some() || options.thousands.is_some()).then_some(Style::DecimalPoint);
    }
    let format = options.time_format.as_ref()?.to_lowercase();
    let fields = [("%d", Style::DayFirst), ("%m", Style::MonthFirst), ("%y", Style::YearFirst)];
    let places = fields.into_iter().filter_map(|(field, style)| Some((format.find(field)?, style)));
    places.min_by_key(|(place, _)| *place).map(|(_, style)| style)
}

impl Survey {
    pub fn new<'a>(columns: impl Iterator<Item = Option<&'a Column>>, options: &Options) -> Self {
        let evidence = |column: Option<&Column>| {
            let styles = column.map_or(&[][..], |column| Style::all_for(&column.ty));
            let styles = if given_style(styles, options).is_some() { &[] } else { styles };
            Evidence { styles, possible: [true; 3], doubts: Default::default() }
        };
        Self(columns.map(evidence).collect())
    }

    pub fn see<'a>(&mut self, line: u64, fields: impl Iterator<Item = &'a str>) {
        for (evidence, text) in self.0.iter_mut().zip(fields.map(str::trim)) {
            if evidence.styles.is_empty() || spelling::is_plain(text) {
                continue;
            }
            let readings = [0, 1, 2].map(|place| evidence.styles.get(place)?.respell(text));
            if readings.iter().any(Option::is_some) {
                evidence.possible =
                    [0, 1, 2].map(|place| evidence.possible[place] && readings[place].is_some());
            }
            for (doubt, [a, b]) in evidence.doubts.iter_mut().zip(PAIRS) {
                if doubt.is_none()
                    && readings[a].is_some()
                    && readings[b].is_some()
                    && readings[a] != readings[b]
                {
                    *doubt = Some((line, text.to_owned()));
                }
            }
        }
    }

    /// The style to try first for a field.
    pub fn style(
        &self,
        field: usize,
        column: &Column,
        assumed: &mut Assumed,
    ) -> Result<Option<Style>, Doubt> {
        let own = &self.0[field];
        let is_mixed = !own.possible.contains(&true);
        let doubt_among = |possible: [bool; 3]| {
            let pairs = own.doubts.iter().zip(PAIRS).filter(|(_, [a, b])| possible[*a] && possible[*b]);
            pairs
                .filter_map(|(doubt, pair)| Some((doubt.as_ref()?, pair.map(|place| own.styles[place]))))
                .next()
        };
        let first = |possible: [bool; 3]| {
            own.styles.iter().zip(possible).find_map(|(style, possible)| possible.then_some(*style))
        };
        let possible = own.possible.map(|possible| possible || is_mixed);
        let Some(((line, text), styles)) = doubt_among(possible) else { return Ok(first(possible)) };

        let alike = self.0.iter().filter(|other| other.styles == own.styles);
        let shared = [0, 1, 2].map(|place| alike.clone().all(|other| other.possible[place]));
        let elsewhere = first(shared).filter(|_| doubt_among(shared).is_none());
        let (has_point, is_whole) = (text.contains('.'), column.ty.is_integer());
        let settled = match (styles[0], elsewhere) {
            _ if is_mixed => None,
            // What cqlsh reads as 1.234 does not become 1234 on the word of another column.
            (Style::DecimalPoint, Some(Style::DecimalComma)) if has_point && !is_whole => None,
            (_, Some(style)) => Some(style),
            (Style::DecimalPoint, None) if has_point != is_whole => Some(Style::DecimalPoint),
            (Style::DayFirst, None) if text.bytes().take(3).any(|byte| byte == b'.') => Some(Style::DayFirst),
            _ => None,
        };
        if settled == Some(Style::DecimalPoint) && elsewhere.is_none() && has_point {
            assumed.caution("point", || {
                format!("The point in {} is read as a decimal point, as in cqlsh. If it is between thousands, add \
                         THOUSANDSSEP = '.' AND DECIMALSEP = ','.", shown(text))
            });
        }
        settled.map(Some).ok_or_else(|| {
            let choices =
                styles.map(|style| (style.respell(text).unwrap_or_default().into(), option(style, text)));
            let why = if is_mixed { ", and the column mixes both" } else { "" };
            let message =
                format!("Line {line}, column {}: {} can be read two ways{why}.", column.name, shown(text));
            Doubt { message, choices }
        })
    }
}

/// The option that has `text` read in a style.
pub fn option(style: Style, text: &str) -> String {
    let mark = text.chars().find(|c| matches!(c, '/' | '.' | '-' | ' ')).unwrap_or('/');
    let year = if text.split([mark, ' ']).any(|part| part.len() == 4) { 'Y' } else { 'y' };
    let [a, b, c] = match style {
        Style::DecimalPoint => return "THOUSANDSSEP = ','".to_owned(),
        Style::DecimalComma => return "DECIMALSEP = ',' AND THOUSANDSSEP = '.'".to_owned(),
        Style::DayFirst => ['d', 'm', year],
        Style::MonthFirst => ['m', 'd', year],
        Style::YearFirst => [year, 'm', 'd'],
    };
    let time = ["", " %H:%M", " %H:%M:%S"][text.matches(':').count().min(2)];
    format!("DATETIMEFORMAT = '%{a}{mark}%{b}{mark}%{c}{time}'")
}
