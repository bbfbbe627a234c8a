//! A file as rows of a table: first surveyed, then read.

use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use super::assumed::Assumed;
use super::layout::{self, Layout, Targets};
use super::records::{Record, Records};
use super::spelling::Style;
use super::statement::{Options, Statement};
use super::survey::{Doubt, Survey};
use super::values::Reader;
use super::{formula, shown};
use crate::Bytes;
use crate::error::Result;
use crate::schema::{Column, Table};

/// A value for each column of the table. Those that the file lacks are null, and are never written.
pub type Row = Vec<Option<Bytes>>;

/// The records that `SKIPROWS` and `MAXROWS` leave.
#[derive(Clone)]
struct Window {
    records: Records,
    read: u64,
}

#[derive(Clone)]
pub struct Rows {
    pub table: Rc<Table>,
    pub options: Rc<Options>,
    pub targets: Targets,
    pub assumed: Assumed,
    /// How many rows the survey has seen.
    pub total: u64,
    trims: bool,
    unsurveyed: Window,
    unread: Window,
    survey: Survey,
    styles: Vec<Option<Style>>,
}

impl Window {
    fn next(&mut self, options: &Options, assumed: &mut Assumed) -> Option<Record> {
        while options.most_rows.is_none_or(|most| self.read < most) {
            let record = self.records.next()?;
            self.read += 1;
            match record {
                _ if self.read <= options.skipped_rows => {}
                _ if record.is_filler() => {
                    assumed.add("no empty rows", || {
                        format!("empty rows such as line {} mean nothing", record.line)
                    });
                }
                _ => return Some(record),
            }
        }
        None
    }
}

impl Rows {
    pub fn open(statement: &Statement, table: Rc<Table>, text: &str) -> Result<Self> {
        let Layout { records, targets, trims, assumed } = layout::find(text, statement, &table)?;
        let options = statement.options.clone();
        let survey = Survey::new(targets.iter().map(|target| Some(&table.columns[(*target)?])), &options);
        let unread = Window { records, read: 0 };
        let unsurveyed = unread.clone();
        Ok(Self {
            table,
            options,
            targets,
            assumed,
            total: 0,
            trims,
            unsurveyed,
            unread,
            survey,
            styles: Vec::new(),
        })
    }

    /// The columns that the file has, in its order, each with its place in the table.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &Column)> + Clone {
        self.targets.iter().flatten().map(|place| (*place, &self.table.columns[*place]))
    }

    /// Surveys one more row. Returns false once there is none.
    pub fn survey_next(&mut self) -> bool {
        let Some(record) = self.unsurveyed.next(&self.options, &mut self.assumed) else { return false };
        self.total += 1;
        if (record.width()..=record.fields.len()).contains(&self.targets.len()) {
            self.survey.see(record.line, record.fields.iter());
        }
        true
    }

    /// Ends the survey.
    pub fn settle(&mut self) -> std::result::Result<(), Doubt> {
        for (field, target) in self.targets.iter().enumerate() {
            let style =
                target.map(|place| self.survey.style(field, &self.table.columns[place], &mut self.assumed));
            self.styles.push(style.transpose()?.flatten());
        }
        Ok(())
    }

    /// The next row and its line, or what is wrong with it.
    pub fn next(&mut self) -> Option<std::result::Result<(u64, Row), String>> {
        let record = self.unread.next(&self.options, &mut self.assumed)?;
        let row = self.read(&record).map_err(|why| format!("line {}{why}", record.line));
        Some(row.map(|row| (record.line, row)))
    }

    fn read(&mut self, record: &Record) -> std::result::Result<Row, String> {
        let (width, wanted) = (record.fields.len(), self.targets.len());
        if record.broken {
            return Err(": a quote is never closed".to_owned());
        }
        if !(record.width()..=width).contains(&wanted) {
            return Err(format!(": Invalid row length {width} should be {wanted}"));
        }
        if width > wanted {
            self.assumed.add("no separator after the last field", || {
                "empty fields at a row's end mean nothing".to_owned()
            });
        }
        if record.fields.iter().next().is_some_and(|first| first.trim().eq_ignore_ascii_case("total")) {
            self.assumed.caution("total", || format!("Line {} looks like a row of totals.", record.line));
        }
        let table = self.table.clone();
        let mut row = vec![None; table.columns.len()];
        for (field, text) in record.fields.iter().enumerate().take(wanted) {
            let Some(place) = self.targets[field] else { continue };
            let column = &table.columns[place];
            let wrong = |why: String| format!(", column {}: {} {why}", column.name, shown(text));
            row[place] = self.value(record, field, column).map_err(wrong)?;
            if row[place].is_none() && column.is_primary_key() {
                return Err(format!(": Cannot insert null value for primary key column '{}'", column.name));
            }
        }
        Ok(row)
    }

    fn value(
        &mut self,
        record: &Record,
        field: usize,
        column: &Column,
    ) -> std::result::Result<Option<Bytes>, String> {
        let (mut text, is_text) = (&record.fields[field], column.ty.is_string());
        let (line, quoted) = (record.line, record.is_quoted(field));
        if is_text && !quoted && text.trim().len() < text.len() {
            if self.trims {
                self.assumed
                    .add("no spaces around values", || "spaces around a value are no part of it".to_owned());
                text = text.trim();
            } else {
                self.assumed.caution("spaces", || {
                    format!("The spaces around {} on line {line} are kept, as in cqlsh.", shown(text))
                });
            }
        }
        if text == self.options.null {
            if !(is_text && quoted && !record.is_all_quoted()) {
                return Ok(None);
            }
            self.assumed.add("another NULL option", || format!("\"{text}\" in quotes is text, and not null"));
        }
        if is_text && text.contains('\u{a0}') {
            self.assumed.caution("no-break", || {
                format!("{} on line {line} has a no-break space. It is kept, and a plain space will not match it.", shown(text))
            });
        }
        let plain = formula::unguard(text);
        if plain.len() < text.len() {
            self.assumed.add("no apostrophe before =, +, - or @", || {
                format!(
                    "the first apostrophe in {} only keeps a spreadsheet from taking it as a formula",
                    shown(text)
                )
            });
        }
        let style = self.styles[field];
        Reader { options: &self.options, style, assumed: &mut self.assumed }.field(&column.ty, &plain)
    }
}

/// Tells keys apart, but for one chance in many billions.
pub fn fingerprint(key: &[Option<Bytes>]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for value in key.iter().flatten() {
        hasher.write_u64(value.len() as u64);
        hasher.write(value);
    }
    hasher.finish()
}
