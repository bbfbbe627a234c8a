//! Cutting console text into commands. CQL ends at a semicolon, the others at the line's end too.

use std::ops::Range;
use std::rc::Rc;

use crate::cql;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cql,
    /// CQL to the server, but a one-line command to cqlsh.
    Describe,
    Cqlsh,
    Nodetool,
    /// `sstabledump` and `sstablemetadata`.
    SstableTool,
    Sim,
}

/// One command, as a slice of the text that it came in.
#[derive(Clone, Debug)]
pub struct Command {
    source: Rc<str>,
    range: Range<usize>,
    pub dialect: Dialect,
    /// False for CQL that ran into the end of the text with no semicolon.
    pub terminated: bool,
}

impl Command {
    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// A word for the timeline: the verb, or the subcommand of a tool.
    pub fn label(&self) -> String {
        let mut words =
            self.text().split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let word = match self.dialect {
            Dialect::Sim => words.next(),
            Dialect::Nodetool => match words.next() {
                Some(option) if option.starts_with('-') => words.nth(1),
                subcommand => subcommand,
            },
            _ if first.eq_ignore_ascii_case("begin") => Some("batch"),
            _ => None,
        };
        word.unwrap_or(first).chars().take(16).collect::<String>().to_lowercase()
    }
}

/// The commands of a text, found one at a time.
#[derive(Clone, Debug)]
pub struct Script {
    source: Rc<str>,
    offset: usize,
}

impl Script {
    pub fn new(text: &str) -> Self {
        let mut script = Self { source: text.into(), offset: 0 };
        script.skip_gap();
        script
    }

    pub fn is_finished(&self) -> bool {
        self.offset == self.source.len()
    }

    /// Skips white space, comments and stray semicolons.
    fn skip_gap(&mut self) {
        loop {
            self.offset += cql::skip_blank(&self.source[self.offset..]);
            let rest = &self.source[self.offset..];
            self.offset += match rest.as_bytes().first() {
                Some(b';') => 1,
                Some(b'#') => rest.find('\n').unwrap_or(rest.len()),
                _ => return,
            };
        }
    }
}

impl Iterator for Script {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        let rest = Some(&self.source[self.offset..]).filter(|rest| !rest.is_empty())?;
        let dialect = dialect_of(rest);
        let end =
            if dialect == Dialect::Cql { cql::statement_end(rest) } else { Some(line_end(rest, dialect)) };
        let length = end.unwrap_or(rest.len());
        let range = self.offset..self.offset + rest[..length].trim_end().len();
        self.offset += length;
        self.skip_gap();
        Some(Command { source: self.source.clone(), range, dialect, terminated: end.is_some() })
    }
}

fn dialect_of(text: &str) -> Dialect {
    const CQLSH: [&str; 16] = [
        "capture",
        "clear",
        "cls",
        "consistency",
        "copy",
        "exit",
        "expand",
        "help",
        "history",
        "login",
        "paging",
        "quit",
        "serial",
        "show",
        "source",
        "tracing",
    ];
    let length =
        text.bytes().position(|byte| !(byte.is_ascii_alphanumeric() || byte == b'_')).unwrap_or(text.len());
    let is = |name: &str| text[..length].eq_ignore_ascii_case(name);
    if is("insert") || is("select") {
        Dialect::Cql
    } else if is("sim") {
        Dialect::Sim
    } else if is("nodetool") {
        Dialect::Nodetool
    } else if is("sstabledump") || is("sstablemetadata") {
        Dialect::SstableTool
    } else if is("describe") || is("desc") {
        Dialect::Describe
    } else if CQLSH.into_iter().any(is) || text.starts_with('?') {
        Dialect::Cqlsh
    } else {
        Dialect::Cql
    }
}

/// Where a one-line command ends: after its semicolon, or before a comment or the line break.
fn line_end(text: &str, dialect: Dialect) -> usize {
    // COPY is the one cqlsh command that runs on to a semicolon.
    if text.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("copy")) {
        return cql::statement_end(text).unwrap_or(text.len());
    }
    let bytes = text.as_bytes();
    let mut quote = None;
    for (place, &byte) in bytes.iter().enumerate() {
        let after_space = place > 0 && bytes[place - 1].is_ascii_whitespace();
        let is_comment = match &bytes[place..] {
            [b'#', ..] | [b'/', b'/' | b'*', ..] => after_space,
            // To nodetool a lone `--` ends the options, and to `sim` `--nodes` is one.
            [b'-', b'-', after @ ..] => match dialect {
                Dialect::Nodetool => false,
                Dialect::Cqlsh | Dialect::Describe => true,
                _ => after_space && after.first().is_none_or(u8::is_ascii_whitespace),
            },
            _ => false,
        };
        match (quote, byte) {
            (_, b'\n' | b'\r') => return place,
            (None, b';') => return place + 1,
            (None, _) if is_comment => return place,
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    text.len()
}
