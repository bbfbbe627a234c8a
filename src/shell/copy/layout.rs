//! Finds a file's separator and header, and which column each of its fields is for.

use std::rc::Rc;

use super::assumed::Assumed;
use super::records::{Record, Records};
use super::shown;
use super::spelling::Style;
use super::statement::{Options, Statement};
use super::values::Reader;
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::schema::{Column, Table};

/// The start of a file, by which it is judged.
const SAMPLE_BYTES: usize = 256 << 10;
const SAMPLE_RECORDS: usize = 40;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// For each field, its column's place in the table. `None` is a field that is left out.
pub type Targets = Vec<Option<usize>>;

pub struct Layout {
    /// From the first row of data.
    pub records: Records,
    pub targets: Targets,
    /// Whether spaces around a text without quotes are no part of it.
    pub trims: bool,
    pub assumed: Assumed,
}

/// The usual delimiters, each with the first records that it gives. The command's own comes first.
pub fn samples(text: &str, brackets: bool, options: &Options) -> Vec<(u8, Vec<Record>)> {
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let own = options.delimiter.unwrap_or(b',');
    let is_free = |other: &u8| ![Some(own), options.quote, options.escape].contains(&Some(*other));
    let sample = |delimiter| {
        let records = Records::new(start, delimiter, brackets, options, &mut Assumed::default());
        (delimiter, records.filter(|record| !record.is_filler()).take(SAMPLE_RECORDS).collect::<Vec<_>>())
    };
    let splits = |(_, records): &(u8, Vec<Record>)| records.iter().any(|record| record.fields.len() > 1);
    let others = DELIMITERS.into_iter().filter(is_free).map(sample).filter(splits);
    [sample(own)].into_iter().chain(others).collect()
}

pub fn delimiter_option(delimiter: u8) -> String {
    format!("DELIMITER = '{}'", char::from(delimiter))
}

/// Without a list, cqlsh takes the primary key and then all other columns by name.
pub fn column_names<'a>(statement: &'a Statement, table: &'a Table) -> Vec<&'a str> {
    if !statement.columns.is_empty() {
        return statement.columns.iter().map(|name| &**name).collect();
    }
    let mut names: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    names[table.primary_key().len()..].sort_unstable();
    names
}

/// `Video ID`, `video_id` and `videoid` are one name.
fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

struct Finder<'a> {
    table: &'a Table,
    options: &'a Options,
    /// As cqlsh would take the fields: in the order of the command's list, or else of the table.
    listed: Targets,
    has_list: bool,
    /// The listed columns by simplified name, sorted.
    names: Vec<(String, usize)>,
}

pub fn find(text: &str, statement: &Statement, table: &Rc<Table>) -> Result<Layout> {
    let finder = Finder::new(statement, table)?;
    let options = &*statement.options;
    let brackets = finder.listed.iter().flatten().any(|place| !table.columns[*place].ty.is_native());
    let mut best: Option<((usize, usize), u8, Vec<Record>)> = None;
    for (delimiter, sample) in samples(text, brackets, options) {
        let named = finder.header(&sample).map_or(0, |(_, named)| named.iter().flatten().count());
        let score = (named, finder.fitting(&sample, &finder.listed));
        let bar = best.as_ref().map(|(score, ..)| *score);
        if bar.is_none_or(|bar| score > bar && (options.delimiter.is_none() || bar == (0, 0))) {
            best = Some((score, delimiter, sample));
        }
    }
    let (_, delimiter, sample) = best.unwrap_or_default();
    let mut assumed = Assumed::default();
    if delimiter != options.delimiter.unwrap_or(b',') {
        let name =
            if delimiter == b'\t' { "tabs".to_owned() } else { format!("'{}'", char::from(delimiter)) };
        let need =
            if delimiter == b'\t' { "a tab as DELIMITER".to_owned() } else { delimiter_option(delimiter) };
        assumed.add(&need, || format!("fields are separated by {name}"));
    }
    let (header, targets) = finder.arrange(&sample, &mut assumed)?;
    let mut records = Records::new(text, delimiter, brackets, options, &mut assumed);
    if let Some(header) = header {
        records.find(|record| record.line >= sample[header].line);
    }
    let is_padded = |record: &Record| {
        record
            .fields
            .iter()
            .enumerate()
            .skip(1)
            .all(|(place, field)| record.is_quoted(place) || field.is_empty() || field.starts_with(' '))
    };
    let rows = &sample[header.map_or(0, |header| header + 1)..];
    let all_padded = targets.len() > 1 && sample.len() > 1 && rows.iter().all(is_padded);
    Ok(Layout { records, targets, trims: all_padded || !assumed.is_nothing(), assumed })
}

impl<'a> Finder<'a> {
    fn new(statement: &'a Statement, table: &'a Table) -> Result<Self> {
        let options = &*statement.options;
        let names = column_names(statement, table);
        let is_wanted = |name: &&str| options.skipped_columns.iter().all(|skipped| skipped != name);
        let place = |name: &str| table.columns.iter().position(|column| column.name == name);
        let listed: Targets =
            names.into_iter().map(|name| Some(name).filter(is_wanted).and_then(place)).collect();
        if let Some(key) = missing_key(table, &listed) {
            return Err(Error::shell(format!("Primary key column '{}' missing or skipped", key.name)));
        }
        let mut names: Vec<_> =
            listed.iter().flatten().map(|place| (simplified(&table.columns[*place].name), *place)).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::shell(format!("The column {} is named twice", table.columns[pair[0].1].name)));
        }
        Ok(Self { table, options, listed, has_list: !statement.columns.is_empty(), names })
    }

    /// The column that each field of a record would name, were it the header.
    fn named(&self, record: &Record) -> Targets {
        let column = |field: &str| {
            let simple = simplified(field);
            let from = self.names.partition_point(|(name, _)| *name < simple);
            let mut alike =
                self.names[from..].iter().take_while(|(name, _)| *name == simple).map(|pair| pair.1);
            let exact = alike.clone().find(|place| self.table.columns[*place].name == field.trim());
            exact.or(alike.next().filter(|_| !simple.is_empty()))
        };
        record.fields.iter().take(record.width()).map(column).collect()
    }

    /// The first record that names enough columns to be the header, unless there are rows above it.
    fn header(&self, sample: &[Record]) -> Option<(usize, Targets)> {
        if self.options.header == Some(false) {
            return None;
        }
        for (place, record) in sample.iter().enumerate() {
            let named = self.named(record);
            let count = named.iter().flatten().count();
            let is_header = match self.options.header {
                Some(true) => count > 0 && (named.len() > 1 || self.listed.len() == 1),
                _ => count >= self.listed.len().min(2) && 2 * count >= named.len().min(self.listed.len()),
            };
            if is_header {
                return Some((place, named));
            }
            // A title that a spreadsheet has padded with empty cells would fit too.
            if record.width() == self.listed.len() && self.fits(record, &self.listed) {
                let is_whole = |named: &Targets| named.iter().flatten().count() == self.names.len();
                let below = sample.iter().enumerate().skip(place + 1).take(if place == 0 { 3 } else { 0 });
                return below
                    .map(|(place, record)| (place, self.named(record)))
                    .find(|(_, named)| named.len() > 1 && is_whole(named));
            }
        }
        None
    }

    fn fits(&self, record: &Record, targets: &Targets) -> bool {
        let reads = |(target, text): (&Option<usize>, &str)| {
            let Some(ty) = target.map(|place| &self.table.columns[place].ty) else { return true };
            let styles = Style::all_for(ty).iter().copied().map(Some).chain([None]);
            let assumed = &mut Assumed::default();
            text == self.options.null || { styles }
                .any(|style| Reader { options: self.options, style, assumed }.field(ty, text).is_ok())
        };
        (record.width()..=record.fields.len()).contains(&targets.len())
            && targets.iter().zip(&record.fields).all(reads)
    }

    fn fitting(&self, records: &[Record], targets: &Targets) -> usize {
        records.iter().filter(|record| self.fits(record, targets)).count()
    }

    /// The header's place in the sample, and each field's column.
    fn arrange(&self, sample: &[Record], assumed: &mut Assumed) -> Result<(Option<usize>, Targets)> {
        let is_told = self.options.header == Some(true);
        let (place, targets) = match self.header(sample) {
            Some((place, named)) => {
                (place, self.targets(&sample[place], named, &sample[place + 1..], assumed)?)
            }
            None if is_told && !sample.is_empty() => {
                let place = sample.iter().position(|record| record.width() >= self.listed.len()).unwrap_or(0);
                // A header may leave its last names out, and then no row must be lost to it.
                let is_title = |record: &Record| record.width() < 2 || self.listed.len() > 2 * record.width();
                let place = if sample[..place].iter().all(is_title) { place } else { 0 };
                let is_typed =
                    self.listed.iter().flatten().any(|place| !self.table.columns[*place].ty.is_string());
                if is_typed && self.fits(&sample[place], &self.listed) {
                    assumed.caution("header", || {
                        format!(
                            "HEADER = true skips line {}, which looks like a row of data.",
                            sample[place].line
                        )
                    });
                }
                (place, self.listed.clone())
            }
            None => return Ok((None, self.listed.clone())),
        };
        let line = sample[place].line;
        if !is_told {
            assumed.add("HEADER = true", || format!("line {line} is the header"));
        }
        if line > 1 {
            assumed.add("the header on the first line", || format!("nothing above line {line} is data"));
        }
        if targets != self.listed {
            let name = |target: &Option<usize>| {
                target.map_or("skip".into(), |at| quote_name(&self.table.columns[at].name))
            };
            let skip = if targets.contains(&None) { " with SKIPCOLS = 'skip'" } else { "" };
            let list = targets.iter().map(name).collect::<Vec<_>>().join(", ");
            assumed.add(&format!("the column list ({list}){skip}"), || {
                "the header gives the columns' order".to_owned()
            });
        }
        Ok((Some(place), targets))
    }

    fn targets(
        &self,
        header: &Record,
        mut named: Targets,
        rows: &[Record],
        assumed: &mut Assumed,
    ) -> Result<Targets> {
        let heading = |field: usize| shown(header.fields[field].trim());
        let name = |place: usize| self.table.columns[place].name.as_str();
        let agrees = named.iter().zip(&self.listed).all(|(named, listed)| named.is_none() || named == listed);
        let same_width = (named.len()..=header.fields.len()).contains(&self.listed.len());
        // cqlsh goes by the list alone. So does this, if the list was written out and the rows fit it.
        let fitting = self.fitting(rows, &self.listed);
        if self.has_list && same_width && !agrees && fitting > 0 && fitting >= self.fitting(rows, &named) {
            assumed.caution("order", || {
                "The header has its names in another order than the command's list. The list decides, as in cqlsh: \
                 leave it out to go by the header."
                    .to_owned()
            });
            return Ok(self.listed.clone());
        }
        let mut taken = vec![None; self.table.columns.len()];
        for (field, place) in named.iter().enumerate().filter_map(|(field, place)| Some((field, (*place)?))) {
            if let Some(earlier) = taken[place].replace(field).filter(|_| !(agrees && same_width)) {
                let fields = format!("{} and {}", earlier + 1, field + 1);
                return Err(Error::shell(format!(
                    "Fields {fields} of the header both name the column {}",
                    name(place)
                ))
                .hint("Rename one, or list the columns in the command and skip one with SKIPCOLS."));
            }
        }
        let spare_fields: Vec<usize> = (0..named.len()).filter(|field| named[*field].is_none()).collect();
        let spare_columns: Vec<usize> =
            self.listed.iter().flatten().copied().filter(|at| taken[*at].is_none()).collect();
        if agrees && same_width {
            named.clone_from(&self.listed);
        } else if let ([field], [place]) = (&spare_fields[..], &spare_columns[..]) {
            named[*field] = Some(*place);
            // The one name that is left is the one column that is left, if its values say so too.
            if self.fitting(rows, &named) == 0 {
                named[*field] = None;
            }
        }
        if let Some(key) = missing_key(self.table, &named) {
            let headings: Vec<String> = (0..named.len()).take(12).map(heading).collect();
            return Err(Error::shell(format!(
                "The header has no field for the primary key column '{}'",
                key.name
            ))
            .hint(format!(
                "It has {}. List the columns in that order: COPY table (a, b) FROM …",
                headings.join(", ")
            )));
        }
        let fate = |field: &usize| {
            format!(
                "{} is {}",
                heading(*field),
                named[*field].map_or("left out".to_owned(), |at| format!("read as {}", name(at)))
            )
        };
        let absent = spare_columns.iter().filter(|place| !named.contains(&Some(**place)));
        let fates: Vec<String> = (spare_fields.iter().map(fate))
            .chain(absent.map(|place| format!("{} has no field", name(*place))))
            .collect();
        if !(fates.is_empty() || self.has_list && named == self.listed) {
            assumed.caution("names", || format!("The header differs from the table: {}.", fates.join(", ")));
        }
        Ok(named)
    }
}

fn missing_key<'t>(table: &'t Table, targets: &Targets) -> Option<&'t Column> {
    table
        .primary_key()
        .iter()
        .enumerate()
        .find(|(place, _)| !targets.contains(&Some(*place)))
        .map(|pair| pair.1)
}
