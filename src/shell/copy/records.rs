//! A file's text as records of fields.
//!
//! The `csv` crate reads standard CSV, and takes any other quoting without complaint. So the other
//! kinds are first rewritten as standard, and a quote that is never closed is marked.

use std::collections::VecDeque;
use std::rc::Rc;

use csv::{ReaderBuilder, StringRecord};

use super::assumed::Assumed;
use super::statement::Options;

/// A reader cannot be cloned, so one is made for this many records at a time.
const BATCH: usize = 256;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    quote: u8,
    escape: Option<u8>,
    /// Whether a collection may stand without quotes, though it holds the delimiter.
    brackets: bool,
}

#[derive(Clone)]
pub struct Record {
    pub line: u64,
    pub fields: StringRecord,
    /// For each field, or empty if none is.
    quoted: Vec<bool>,
    /// It opens a quote that is never closed.
    pub broken: bool,
}

impl Record {
    pub fn is_quoted(&self, place: usize) -> bool {
        self.quoted.get(place) == Some(&true)
    }

    /// Some programs put quotes around everything, and then they mean nothing.
    pub fn is_all_quoted(&self) -> bool {
        !self.quoted.is_empty() && self.quoted.iter().all(|quoted| *quoted)
    }

    /// How many fields it has, less the blank ones at its end.
    pub fn width(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| field.trim().is_empty()).count()
    }

    /// An empty row of a spreadsheet, or the fence of a Markdown block.
    pub fn is_filler(&self) -> bool {
        match self.width() {
            0 => self.fields.len() > 1 || !self.is_quoted(0) || self.fields[0].is_empty(),
            1 => self.fields.len() == 1 && self.fields[0].starts_with("```") && !self.is_quoted(0),
            _ => false,
        }
    }
}

/// It is cheap to clone, and a clone goes on from the same record.
#[derive(Clone)]
pub struct Records {
    text: Rc<str>,
    pub dialect: Dialect,
    /// The offsets of quotes that are never closed, in order.
    broken: Rc<[usize]>,
    offset: usize,
    line: u64,
    ready: VecDeque<Record>,
}

impl Records {
    pub fn new(text: &str, delimiter: u8, brackets: bool, options: &Options, assumed: &mut Assumed) -> Self {
        let quote = options.quote.unwrap_or(b'"');
        let mut dialect =
            Dialect { delimiter, quote, escape: options.escape.filter(|e| *e != quote), brackets };
        let has_backslash = options.escape.is_none() && text.contains('\\');
        let mut standard = Standard::of(text, dialect);
        if has_backslash && looks_escaped(text.as_bytes(), dialect) {
            let escaped = Standard::of(text, Dialect { escape: Some(b'\\'), ..dialect });
            if escaped.broken.len() <= standard.broken.len() {
                (standard, dialect.escape) = (escaped, Some(b'\\'));
                assumed.caution("escape", || {
                    "A backslash escapes the character after it, as in cqlsh. ESCAPE = '\"' keeps backslashes."
                        .to_owned()
                });
            }
        }
        let need = format!("ESCAPE = '{}'", char::from(quote));
        if has_backslash && dialect.escape.is_none() {
            assumed.add(&need, || "a backslash is an ordinary character".to_owned());
        } else if standard.doubled_quotes && options.escape != Some(quote) {
            assumed.add(&need, || "two quotes in a quoted field stand for one".to_owned());
        }
        if standard.bare_collections {
            assumed.add("quotes around each collection", || {
                "a collection runs to its closing bracket".to_owned()
            });
        }
        if standard.padded_quotes {
            assumed.add("no spaces around quoted fields", || "spaces outside quotes mean nothing".to_owned());
        }
        let (text, broken) = (standard.text.into(), standard.broken.into());
        Self { text, dialect, broken, offset: 0, line: 1, ready: VecDeque::new() }
    }

    fn read_batch(&mut self) {
        let text = self.text.clone();
        let (bytes, base) = (text.as_bytes(), self.offset);
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.dialect.delimiter)
            .quote(self.dialect.quote)
            .from_reader(&bytes[base..]);
        let mut fields = StringRecord::new();
        while self.ready.len() < BATCH && reader.read_record(&mut fields).unwrap_or(false) {
            let end = base + reader.position().byte() as usize;
            let blank =
                bytes[self.offset..end].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let start = self.offset + blank;
            self.pass(start);
            let broken =
                self.broken.get(self.broken.partition_point(|at| *at < start)).is_some_and(|at| *at < end);
            let quoted = quoted_fields(&bytes[start..end], &fields, self.dialect.quote);
            self.ready.push_back(Record { line: self.line, fields: fields.clone(), quoted, broken });
            self.pass(end);
        }
    }

    /// Counts the line ends up to `end`, of any system.
    fn pass(&mut self, end: usize) {
        let bytes = self.text.as_bytes();
        let ends = memchr::memchr2_iter(b'\r', b'\n', &bytes[self.offset..end]).map(|at| self.offset + at);
        self.line +=
            ends.filter(|&at| bytes[at] == b'\r' || at == 0 || bytes[at - 1] != b'\r').count() as u64;
        self.offset = end;
    }
}

impl Iterator for Records {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if self.ready.is_empty() && self.offset < self.text.len() {
            self.read_batch();
        }
        self.ready.pop_front()
    }
}

fn quoted_fields(raw: &[u8], fields: &StringRecord, quote: u8) -> Vec<bool> {
    if !raw.contains(&quote) {
        return Vec::new();
    }
    let mut at = 0;
    let is_quoted = |field: &str| {
        let quoted = raw.get(at) == Some(&quote);
        at += field.len()
            + 1
            + if quoted { 2 + field.bytes().filter(|byte| *byte == quote).count() } else { 0 };
        quoted
    };
    fields.iter().map(is_quoted).collect()
}

/// Whether every backslash stands where cqlsh would have written one.
fn looks_escaped(mut bytes: &[u8], dialect: Dialect) -> bool {
    while let Some(at) = memchr::memchr(b'\\', bytes) {
        match bytes.get(at + 1) {
            Some(next) if [b'\\', dialect.quote, dialect.delimiter].contains(next) => {
                bytes = &bytes[at + 2..]
            }
            _ => return false,
        }
    }
    true
}

/// A text as standard CSV, on the same lines, and what it took to make it so.
#[derive(Default)]
struct Standard {
    text: String,
    broken: Vec<usize>,
    doubled_quotes: bool,
    bare_collections: bool,
    padded_quotes: bool,
}

impl Standard {
    fn of(text: &str, dialect: Dialect) -> Self {
        let (bytes, quote) = (text.as_bytes(), char::from(dialect.quote));
        if !dialect.brackets && dialect.escape.is_none() && !text.contains(quote) {
            return Self { text: text.to_owned(), ..Self::default() };
        }
        let mut out = Self { text: String::with_capacity(text.len()), ..Self::default() };
        let ends_field =
            |at: usize| bytes.get(at).is_none_or(|b| [dialect.delimiter, b'\r', b'\n'].contains(b));
        let past_spaces = |mut at: usize| {
            while !ends_field(at) && bytes[at] == b' ' {
                at += 1;
            }
            at
        };
        let (mut start, mut searched) = (0, 0);
        while start < bytes.len() {
            let first = past_spaces(start);
            // Where the field ends, and its value if it is to be written in quotes.
            let mut field = None;
            if bytes.get(first) == Some(&dialect.quote) {
                match closing_quote(bytes, first, dialect) {
                    Some(close) if ends_field(past_spaces(close + 1)) => {
                        let (end, inside) = (past_spaces(close + 1), &text[first + 1..close]);
                        out.padded_quotes |= first > start || end > close + 1;
                        field = Some((end, out.unescape(inside, dialect, true)));
                    }
                    // Such as `"Weird" Al`, which is kept as it is.
                    Some(close) if !(first..close).any(ends_field) => {}
                    _ => out.broken.push(out.text.len()),
                }
            } else if dialect.brackets
                && first >= searched
                && matches!(bytes.get(first), Some(b'[' | b'{' | b'('))
            {
                let closed;
                (searched, closed) = closing_bracket(bytes, first, dialect.escape);
                let value = &text[first..searched];
                if closed
                    && ends_field(past_spaces(searched))
                    && value.as_bytes().contains(&dialect.delimiter)
                {
                    out.bare_collections = true;
                    field = Some((past_spaces(searched), out.unescape(value, dialect, false)));
                }
            }
            let (end, value) = match field {
                Some((end, value)) => (end, Some(value)),
                None => {
                    let (mut end, mut is_odd) = (start, bytes[start] == dialect.quote);
                    while !ends_field(end) {
                        let escapes = Some(bytes[end]) == dialect.escape && end + 1 < bytes.len();
                        (end, is_odd) = (end + 1 + usize::from(escapes), is_odd || escapes);
                    }
                    (end, is_odd.then(|| out.unescape(&text[start..end], dialect, false)))
                }
            };
            match value {
                Some(value) => out.text.push_str(&in_quotes(&value, quote)),
                None => out.text.push_str(&text[start..end]),
            }
            out.text.extend(bytes.get(end).map(|byte| char::from(*byte)));
            start = end + 1;
        }
        out
    }

    fn unescape(&mut self, text: &str, dialect: Dialect, in_quotes: bool) -> String {
        let (mut value, mut characters) = (String::with_capacity(text.len()), text.chars());
        while let Some(next) = characters.next() {
            let is_doubled = in_quotes && next == char::from(dialect.quote);
            self.doubled_quotes |= is_doubled;
            let escapes = is_doubled || Some(next) == dialect.escape.map(char::from);
            value.push(if escapes { characters.next().unwrap_or(next) } else { next });
        }
        value
    }
}

pub fn in_quotes(value: &str, quote: char) -> String {
    format!("{quote}{}{quote}", value.replace(quote, &String::from_iter([quote; 2])))
}

fn closing_quote(bytes: &[u8], open: usize, dialect: Dialect) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr::memchr2(dialect.quote, dialect.escape.unwrap_or(dialect.quote), bytes.get(at..)?)?;
        if bytes[at] == dialect.quote && bytes.get(at + 1) != Some(&dialect.quote) {
            return Some(at);
        }
        at += 2;
    }
}

/// The offset past the bracket that closes the one at `open`, or else of the line's end.
fn closing_bracket(bytes: &[u8], open: usize, escape: Option<u8>) -> (usize, bool) {
    let mut nesting = super::values::Nesting::default();
    for (at, &byte) in bytes.iter().enumerate().skip(open) {
        if matches!(byte, b'\r' | b'\n') {
            return (at, false);
        }
        if Some(byte) != escape && nesting.is_outside_after(byte) {
            return (at + 1, true);
        }
    }
    (bytes.len(), false)
}
