//! Guesses a table for a file: its separator and header, and each column's name and type.

use std::collections::BTreeSet;

use super::assumed::Assumed;
use super::layout;
use super::records::{Record, Records};
use super::spelling::Style;
use super::statement::Options;
use super::values::Reader;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::IMPORT_TYPES;
use crate::types::CqlType;

const LONGEST_NAME: usize = 40;
const TEXT: usize = IMPORT_TYPES.len() - 1;

/// A file, from its first row that is as wide as most.
pub struct Shape {
    pub delimiter: u8,
    width: usize,
    first: Record,
    rest: Records,
}

pub fn type_at(place: usize) -> CqlType {
    match IMPORT_TYPES.get(place).copied().unwrap_or_default() {
        "list<text>" => CqlType::list(CqlType::Text, false),
        "set<text>" => CqlType::set(CqlType::Text, false),
        "map<text, text>" => CqlType::map(CqlType::Text, CqlType::Text, false),
        name => CqlType::native(name).unwrap_or(CqlType::Text),
    }
}

/// `Order No.` becomes `order_no`.
pub fn name_for(text: &str, is_letter: fn(char) -> bool, otherwise: &str) -> String {
    let lower: String = text.chars().take(LONGEST_NAME).flat_map(char::to_lowercase).collect();
    let words: Vec<&str> = lower.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { otherwise.to_owned() } else { words.join("_") }
}

/// Whether a value is of a type beyond doubt. `007` and `+49` are codes, and `1` is no boolean.
fn is_of(ty: &CqlType, text: &str) -> bool {
    let is_code = matches!(text.as_bytes(), [b'+', ..] | [b'0', b'0'..=b'9', ..]);
    let is_plain = text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let is_likely = match ty {
        CqlType::Boolean => text.len() > 1,
        CqlType::Int | CqlType::Bigint if text.contains(['.', ',']) => false,
        CqlType::Timestamp | CqlType::Uuid => !is_plain,
        CqlType::List { .. } => text.starts_with('['),
        CqlType::Set { .. } | CqlType::Map { .. } => text.starts_with('{'),
        _ => !(ty.is_number() && is_code),
    };
    let (options, assumed) = (&Options::default(), &mut Assumed::default());
    let mut styles = Style::all_for(ty).iter().copied().map(Some).chain([None]);
    is_likely && styles.any(|style| Reader { options, style, assumed }.field(ty, text).is_ok())
}

fn is_missing(text: &str) -> bool {
    Reader { options: &Options::default(), style: None, assumed: &mut Assumed::default() }
        .field(&CqlType::Blob, text)
        == Ok(None)
}

impl Shape {
    pub fn of(text: &str) -> Result<Self> {
        let options = Options::default();
        // The delimiter that cuts the most rows into the same number of fields.
        let mut best = (0, 0, b',');
        for (delimiter, sample) in layout::samples(text, true, &options) {
            for width in sample.iter().map(|record| record.fields.len()) {
                let rows = sample.iter().filter(|record| record.fields.len() == width).count();
                let weight = if width > 1 { 2 * rows + 1 } else { rows };
                if (weight, width) > (best.0, best.1) {
                    best = (weight, width, delimiter);
                }
            }
        }
        let (_, fields, delimiter) = best;
        let mut rest = Records::new(text, delimiter, true, &options, &mut Assumed::default());
        let start = rest.clone().take(100).filter(|record| record.fields.len() == fields);
        let width = start.map(|record| record.width()).max().unwrap_or(0);
        limits::DRAFT_COLUMNS.check(width).map_err(|error| error.hint("COPY loads more."))?;
        let is_full = |record: &Record| {
            let filled = record.fields.iter().filter(|field| !field.trim().is_empty()).count();
            !record.is_filler() && record.fields.len() >= width && 2 * filled > width
        };
        let first = rest.clone().find(is_full).or_else(|| rest.clone().find(|record| !record.is_filler()));
        let first = first.filter(|_| width > 0).ok_or_else(|| Error::shell("The file has no rows."))?;
        rest.find(|record| record.line == first.line);
        Ok(Self { delimiter, width, first, rest })
    }

    /// A header has only text.
    pub fn looks_headed(&self) -> bool {
        let is_name = |text: &str| text.is_empty() || (1..TEXT).all(|place| !is_of(&type_at(place), text));
        self.first.fields.iter().all(|field| is_name(field.trim()))
    }

    pub fn rows(&self, has_header: bool) -> impl Iterator<Item = Record> {
        let first = (!has_header).then(|| self.first.clone());
        first.into_iter().chain(self.rest.clone()).filter(|record| !record.is_filler())
    }

    /// Each name, and the place in [`IMPORT_TYPES`] of the narrowest type that takes all its values.
    pub fn columns(&self, has_header: bool) -> Vec<(String, u8)> {
        let types: Vec<CqlType> = (0..=TEXT).map(type_at).collect();
        // For each column, its type so far, and a value of each type that it has had.
        let mut guesses: Vec<(usize, Vec<String>)> = vec![(0, Vec::new()); self.width];
        for record in self.rows(has_header).filter(|record| record.fields.len() >= self.width) {
            for ((guess, examples), text) in guesses.iter_mut().zip(record.fields.iter().map(str::trim)) {
                if *guess < TEXT && !is_missing(text) && (examples.is_empty() || !is_of(&types[*guess], text))
                {
                    examples.push(text.to_owned());
                    let takes_all = |place: &usize| examples.iter().all(|text| is_of(&types[*place], text));
                    *guess = (*guess..TEXT).find(takes_all).unwrap_or(TEXT);
                }
            }
        }
        let mut taken = BTreeSet::new();
        let column = |(place, (guess, examples)): (usize, (usize, Vec<String>))| {
            let heading = self.first.fields.get(place).filter(|_| has_header).unwrap_or_default();
            let mut name = name_for(heading, char::is_alphanumeric, &format!("column{}", place + 1));
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", place + 1);
            }
            (name, if examples.is_empty() { TEXT } else { guess } as u8)
        };
        guesses.into_iter().enumerate().map(column).collect()
    }
}
