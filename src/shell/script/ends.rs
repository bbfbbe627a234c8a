//! Where a command ends, and what in it is no part of it.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

use super::printed::{self, Expect};
use super::{Dialect, dialect_of, first_word};
use crate::cql;

/// A statement is parsed at most this often, to see whether only its semicolon is missing.
const MOST_TRIALS: u32 = 3;

#[derive(Default)]
pub struct Cut {
    pub length: usize,
    pub terminated: bool,
    /// In order, each with what takes its place.
    pub edits: Vec<(Range<usize>, &'static str)>,
    pub had_dots: bool,
    pub had_hash: bool,
    pub had_odd_spaces: bool,
    /// Something else follows it on another line, or at least a line break does.
    pub lacks_semicolon: bool,
}

impl Cut {
    pub fn apply(&self, text: &str) -> String {
        let (mut tidy, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, replacement) in &self.edits {
            tidy.extend([&text[copied..range.start], replacement]);
            copied = range.end;
        }
        tidy + &text[copied..]
    }

    fn edit(&mut self, at: usize, length: usize, replacement: &'static str) -> usize {
        self.edits.push((at..at + length, replacement));
        length
    }

    /// Passes a character that is not ASCII, or a whole string in curly quotes.
    fn pass_wide(&mut self, text: &str, at: usize) -> usize {
        let rest = &text[at..];
        if let Some(length) = odd_space(rest) {
            self.had_odd_spaces = true;
            return self.edit(at, length, " ");
        }
        cql::curly::string_length(rest).unwrap_or_else(|| rest.ceil_char_boundary(1))
    }

    fn end(mut self, length: usize, terminated: bool) -> Self {
        (self.length, self.terminated) = (length, terminated);
        self
    }
}

pub fn line_length(text: &str) -> usize {
    memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

pub fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, ' ' | '\t' | '\n' | '\r')
        || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// The length of a space that CQL does not take as one.
pub fn odd_space(text: &str) -> Option<usize> {
    text.chars().next().filter(|c| is_odd_space(*c)).map(char::len_utf8)
}

#[inline]
pub fn cut(text: &str, dialect: Dialect, prompted: bool) -> Cut {
    match dialect {
        Dialect::Cql => statement(text, prompted),
        // COPY is the one cqlsh command that runs on to a semicolon.
        Dialect::Cqlsh if first_word(text).eq_ignore_ascii_case("copy") => {
            with_rows(text, statement(text, prompted))
        }
        _ => line(text, dialect),
    }
}

/// As in cqlsh, the semicolons inside a batch do not end it.
fn statement(text: &str, prompted: bool) -> Cut {
    const IS_MARK: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                matches!(byte, b';' | b'\'' | b'"' | b'$' | b'-' | b'/' | b'#' | b'.' | b'\n'..=b'\r');
            byte += 1;
        }
        table
    };
    let (bytes, mut cut) = (text.as_bytes(), Cut::default());
    let is_batch = first_word(text).eq_ignore_ascii_case("begin");
    let (mut at, mut part_start, mut trials) = (0, 0, 0);
    while let Some(plain) = bytes[at..].iter().position(|byte| IS_MARK[usize::from(*byte)]) {
        at += plain;
        let length = match &bytes[at..] {
            [b';', ..] => {
                let part = &text[std::mem::replace(&mut part_start, at)..at];
                if !is_batch || cql::tokens(part).any(|token| token.is_word(part, "apply")) {
                    return cut.end(at + 1, true);
                }
                Some(1)
            }
            [quote @ (b'\'' | b'"'), rest @ ..] => memchr(*quote, rest).map(|inside| inside + 2),
            [b'$', b'$', rest @ ..] => memmem::find(rest, b"$$").map(|inside| inside + 4),
            [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map(|inside| inside + 4),
            [b'-', b'-', ..] | [b'/', b'/', ..] => Some(line_length(&text[at..])),
            [b'#', ..] if text[..at].ends_with(char::is_whitespace) => {
                cut.had_hash = true;
                Some(cut.edit(at, line_length(&text[at..]), ""))
            }
            [b'.', b'.', b'.', ..] | [0xe2, 0x80, 0xa6, ..] if is_continuation(text, at, prompted) => {
                cut.had_dots = true;
                Some(cut.edit(at, 3, ""))
            }
            [b'\n' | b'\r', ..] => {
                let next = text[at..].trim_start_matches(|c: char| c.is_whitespace() || is_odd_space(c));
                let ends_here = printed::is_sure_prompt(next)
                    || !is_batch && trials < MOST_TRIALS && could_follow(text, next) && {
                        trials += 1;
                        is_whole(&cut.apply(&text[..at]))
                    };
                if ends_here || next.is_empty() {
                    cut.lacks_semicolon = true;
                    return cut.end(at, ends_here);
                }
                let (from, to) = (at, text.len() - next.len());
                for (offset, space) in text[from..to].match_indices(is_odd_space) {
                    cut.had_odd_spaces = true;
                    cut.edit(from + offset, space.len(), " ");
                }
                Some(to - from)
            }
            [0x80.. | 0x0b | 0x0c, ..] => Some(cut.pass_wide(text, at)),
            _ => Some(1),
        };
        let Some(length) = length else { break };
        at += length;
    }
    cut.end(text.len(), false)
}

/// Without a prompt, dots that stand alone or within a line mean "fill this in".
fn is_continuation(text: &str, at: usize, prompted: bool) -> bool {
    let is_gap = |c: char| matches!(c, ' ' | '\t') || is_odd_space(c);
    let (before, after) = (&text[..at], &text[at + 3..]);
    let starts_line = before.trim_end_matches(is_gap).ends_with(['\n', '\r']);
    let has_more =
        after.starts_with(is_gap) && after.trim_start_matches(is_gap).starts_with(|c| c != '\n' && c != '\r');
    if prompted { starts_line || before.ends_with(is_gap) && has_more } else { starts_line && has_more }
}

/// Whether a line could be the next command, or the output of this one.
fn could_follow(statement: &str, line: &str) -> bool {
    let is = |text: &str, word: &str| first_word(text).eq_ignore_ascii_case(word);
    let goes_on = is(line, "desc") && is(statement, "select")
        || is(statement, "alter") && (is(line, "drop") || is(line, "alter"));
    !goes_on && dialect_of(line).is_some() || printed::output(line, Expect::Commands).is_some()
}

fn is_whole(statement: &str) -> bool {
    if !first_word(statement).eq_ignore_ascii_case("copy") {
        return cql::parse(statement).is_ok();
    }
    cql::tokens(statement).any(|token| token.is_word(statement, "from") || token.is_word(statement, "to"))
}

/// `COPY … FROM STDIN` takes the lines after it, up to one that is a full stop.
fn with_rows(text: &str, mut cut: Cut) -> Cut {
    let head = &text[..cut.length];
    let mut pairs = cql::tokens(head).zip(cql::tokens(head).skip(1));
    if !head.ends_with(';') || !pairs.any(|(a, b)| a.is_word(head, "from") && b.is_word(head, "stdin")) {
        return cut;
    }
    let mut at = cut.length;
    for line in text[at..].split_inclusive(['\n', '\r']) {
        let prompt = match line {
            _ if line.starts_with("[copy] ") => cut.edit(at, "[copy] ".len(), ""),
            _ if ["[Use ", "Using 1 child", "Starting copy of "]
                .iter()
                .any(|said| line.starts_with(said)) =>
            {
                cut.edit(at, line.len(), "")
            }
            _ => 0,
        };
        if matches!(line[prompt..].trim(), "." | "\\.") {
            return cut.end(at + line.trim_end().len(), true);
        }
        at += line.len();
    }
    cut.end(text.len(), false)
}

/// A one-line command ends after its semicolon, or before a comment or the line break. For the
/// operating system's shell, quotes and a backslash carry it over to the next line.
fn line(text: &str, dialect: Dialect) -> Cut {
    let (bytes, mut cut, is_system) = (text.as_bytes(), Cut::default(), dialect == Dialect::System);
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = bytes.get(at) {
        let after_space = text[..at].ends_with(char::is_whitespace);
        let is_comment = match &bytes[at..] {
            [b'#', ..] => after_space,
            [b'/', b'/' | b'*', ..] => after_space,
            [b'&', b'&', ..] => !matches!(dialect, Dialect::Cqlsh | Dialect::Describe),
            // To nodetool a lone `--` ends the options, and to `sim` `--nodes` is one.
            [b'-', b'-', after @ ..] => match dialect {
                Dialect::Nodetool | Dialect::System => false,
                Dialect::Cqlsh | Dialect::Describe => true,
                _ => after_space && after.first().is_none_or(u8::is_ascii_whitespace),
            },
            _ => false,
        };
        at += match (quote, byte) {
            (None | Some(b'"'), b'\\') if is_system => {
                match text[at + 1..].trim_start_matches(' ').as_bytes() {
                    [] => return cut.end(text.len(), false),
                    rest @ [b'\r' | b'\n', ..] => {
                        let line_break = if rest.starts_with(b"\r\n") { 2 } else { 1 };
                        cut.edit(at, text.len() - at - rest.len() + line_break, "")
                    }
                    _ => 1 + usize::from(bytes[at + 1].is_ascii()),
                }
            }
            (_, b'\n' | b'\r') if quote.is_none() || !is_system => return cut.end(at, true),
            (None, b';') => return cut.end(at + 1, true),
            (None, _) if is_comment => return cut.end(at, true),
            (None, 0x80..) => cut.pass_wide(text, at),
            _ => {
                quote = match quote {
                    None => Some(byte).filter(|byte| matches!(byte, b'\'' | b'"')),
                    open => open.filter(|open| *open != byte),
                };
                text[at..].ceil_char_boundary(1)
            }
        };
    }
    cut.end(text.len(), quote.is_none() || !is_system)
}
