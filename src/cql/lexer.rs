//! Cuts text into tokens. It never fails: what makes no sense becomes a token that no rule accepts.

use memchr::{memchr, memmem};

use super::split::blank_end;
use crate::protocol::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or an unquoted name.
    Word,
    QuotedName,
    /// In single quotes, or between `$$` and `$$`.
    String,
    /// A minus sign directly before a number is part of it, so `2-1` is two numbers.
    Integer,
    Float,
    Hex,
    Uuid,
    Duration,
    /// Punctuation or an operator.
    Symbol,
    /// A string, quoted name or comment that runs to the end of the text.
    Unclosed,
    /// A character or a number that CQL does not have.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The `symbol_code` of a symbol, and 0 for any other token.
    pub(super) symbol: u16,
}

/// A symbol's one or two characters as a number, which is quicker to compare than text.
#[inline]
pub(super) fn symbol_code(symbol: &[u8]) -> u16 {
    u16::from_le_bytes([symbol[0], symbol.get(1).copied().unwrap_or(0)])
}

impl Token {
    pub fn start(self) -> usize {
        self.span.start as usize
    }

    pub fn end(self) -> usize {
        self.span.end as usize
    }

    #[inline]
    pub fn text(self, source: &str) -> &str {
        &source[self.start()..self.end()]
    }

    /// Whether this is the given lower-case keyword, written in any case.
    #[inline]
    pub fn is_word(self, source: &str, keyword: &str) -> bool {
        self.kind == Kind::Word
            && self.end() - self.start() == keyword.len()
            && source.as_bytes()[self.start()..]
                .iter()
                .zip(keyword.bytes())
                .all(|(a, b)| a | 0x20 == b | 0x20)
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    std::iter::successors(Some(token_at(text, 0)), |token| Some(token_at(text, token.end())))
        .take_while(|token| token.kind != Kind::End)
}

/// The first token at or after `offset`.
#[inline]
pub fn token_at(text: &str, offset: usize) -> Token {
    // Half of all tokens are such punctuation.
    if let Some(symbol @ (b',' | b'(' | b')' | b';')) = text.as_bytes().get(offset) {
        let span = Span { start: offset as u32, end: offset as u32 + 1 };
        return Token { kind: Kind::Symbol, symbol: symbol_code(&[*symbol]), span };
    }
    any_token_at(text, offset)
}

fn any_token_at(text: &str, offset: usize) -> Token {
    let start = blank_end(text.as_bytes(), offset);
    let bytes = &text.as_bytes()[start..];
    let (kind, length) = match bytes {
        [] => (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z', ..] => word(bytes),
        [b'0'..=b'9', ..] => number(bytes),
        [b'\'', ..] => quoted(bytes, Kind::String),
        [b'"', ..] => quoted(bytes, Kind::QuotedName),
        [b'<' | b'>' | b'!' | b'+' | b'-', b'=', ..] | [b'.', b'.', ..] => (Kind::Symbol, 2),
        [b'-', rest @ ..] => negative(rest).map_or((Kind::Symbol, 1), |(kind, length)| (kind, length + 1)),
        [b'/', b'*', ..] => (Kind::Unclosed, bytes.len()),
        [b'(' | b')' | b',' | b';' | b'=' | b'.' | b'<' | b'>' | b'[' | b']' | b'{' | b'}', ..]
        | [b':' | b'?' | b'*' | b'+' | b'/' | b'%', ..] => (Kind::Symbol, 1),
        [b'$', b'$', rest @ ..] => {
            memmem::find(rest, b"$$").map_or((Kind::Unclosed, bytes.len()), |end| (Kind::String, end + 4))
        }
        _ => (Kind::Stray, text[start..].chars().next().map_or(1, char::len_utf8)),
    };
    let symbol = if kind == Kind::Symbol { symbol_code(&bytes[..length]) } else { 0 };
    Token { kind, symbol, span: Span { start: start as u32, end: (start + length) as u32 } }
}

#[inline]
fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().position(|byte| !belongs(byte)).unwrap_or(bytes.len())
}

fn digits(bytes: &[u8]) -> usize {
    run(bytes, u8::is_ascii_digit)
}

fn word_length(bytes: &[u8]) -> usize {
    const IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    run(bytes, |byte| IN_WORD[usize::from(*byte)])
}

/// Whether `bytes` start like `pattern`, in which `9` is any digit and `x` any hexadecimal digit.
fn starts_like(bytes: &[u8], pattern: &[u8]) -> bool {
    bytes.len() >= pattern.len()
        && bytes.iter().zip(pattern).all(|(byte, wanted)| match wanted {
            b'9' => byte.is_ascii_digit(),
            b'x' => byte.is_ascii_hexdigit(),
            _ => byte == wanted,
        })
}

const UUID: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// A UUID, or what starts as one and could be nothing else.
#[inline]
fn uuid(bytes: &[u8]) -> Option<(Kind, usize)> {
    if bytes.get(8) != Some(&b'-') || !starts_like(bytes, &UUID[..14]) {
        return None;
    }
    let is_whole = starts_like(bytes, UUID) && !bytes.get(UUID.len()).is_some_and(u8::is_ascii_hexdigit);
    Some(if is_whole { (Kind::Uuid, UUID.len()) } else { stray_number(bytes) })
}

fn stray_number(bytes: &[u8]) -> (Kind, usize) {
    (Kind::Stray, run(bytes, |byte| byte.is_ascii_alphanumeric() || *byte == b'-'))
}

fn word(bytes: &[u8]) -> (Kind, usize) {
    if let Some(token) = uuid(bytes) {
        return token;
    }
    let length = word_length(bytes);
    match bytes {
        [b'P', b'0'..=b'9' | b'T', ..] => iso_duration(bytes, length).unwrap_or((Kind::Word, length)),
        _ => (Kind::Word, length),
    }
}

/// `P1Y2M3DT4H5M6S` with any part left out, `P2W`, or `P0001-02-03T04:05:06`.
fn iso_duration(bytes: &[u8], word_length: usize) -> Option<(Kind, usize)> {
    const LONG_FORM: &[u8] = b"P9999-99-99T99:99:99";
    if starts_like(bytes, LONG_FORM) {
        return Some((Kind::Duration, LONG_FORM.len()));
    }
    let is_made_of = |units: &[u8]| {
        let mut at = 1;
        for &unit in units {
            let count = digits(&bytes[at..]);
            if bytes.get(at + count) == Some(&unit) && (count == 0) == (unit == b'T') {
                at += count + 1;
            } else if unit == b'T' {
                break;
            }
        }
        at == word_length
    };
    (word_length > 2 && (is_made_of(b"YMDTHMS") || is_made_of(b"W"))).then_some((Kind::Duration, word_length))
}

/// The constant after a minus sign, if it is one that takes the sign in.
fn negative(bytes: &[u8]) -> Option<(Kind, usize)> {
    let (kind, length) = match bytes.first()? {
        b'0'..=b'9' => number(bytes),
        _ => word(bytes),
    };
    let is_special = |name: &[u8]| bytes[..length].eq_ignore_ascii_case(name);
    match kind {
        Kind::Integer | Kind::Float | Kind::Duration | Kind::Stray => Some((kind, length)),
        Kind::Word if is_special(b"nan") || is_special(b"infinity") => Some((Kind::Float, length)),
        _ => None,
    }
}

fn number(bytes: &[u8]) -> (Kind, usize) {
    if let Some(token) = uuid(bytes) {
        return token;
    }
    if let [b'0', b'x' | b'X', rest @ ..] = bytes {
        return (Kind::Hex, 2 + run(rest, u8::is_ascii_hexdigit));
    }
    let whole = digits(bytes);
    let mut length = whole;
    if bytes.get(length) == Some(&b'.') && bytes.get(length + 1) != Some(&b'.') {
        length += 1 + digits(&bytes[length + 1..]);
    }
    length += exponent(&bytes[length..]);
    if length > whole {
        return (Kind::Float, length);
    }
    match bytes.get(whole) {
        Some(b'A'..=b'Z' | b'a'..=b'z' | 0x80..) => number_with_letters(bytes, whole),
        _ => (Kind::Integer, whole),
    }
}

fn exponent(bytes: &[u8]) -> usize {
    match bytes {
        [b'e' | b'E', b'0'..=b'9', rest @ ..] => 2 + digits(rest),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', rest @ ..] => 3 + digits(rest),
        _ => 0,
    }
}

/// A duration such as `1h30m`, a broken UUID, or an integer with no space before the next word.
fn number_with_letters(bytes: &[u8], whole: usize) -> (Kind, usize) {
    const UNITS: [&str; 11] = ["mo", "ms", "us", "µs", "ns", "y", "w", "d", "h", "m", "s"];
    let mut length = 0;
    while let count @ 1.. = digits(&bytes[length..]) {
        let rest = &bytes[length + count..];
        let fits =
            |unit: &&str| rest.get(..unit.len()).is_some_and(|s| s.eq_ignore_ascii_case(unit.as_bytes()));
        let Some(unit) = UNITS.into_iter().find(fits) else { break };
        length += count + unit.len();
    }
    let (kind, length) = if length > 0 { (Kind::Duration, length) } else { (Kind::Integer, whole) };
    if bytes.get(length).is_some_and(u8::is_ascii_hexdigit) {
        return stray_number(bytes);
    }
    (kind, length)
}

/// Inside quotes, a doubled quote stands for one.
fn quoted(bytes: &[u8], kind: Kind) -> (Kind, usize) {
    let mut length = 0;
    while bytes.get(length) == Some(&bytes[0]) {
        match memchr(bytes[0], &bytes[length + 1..]) {
            Some(inside) => length += inside + 2,
            None => return (Kind::Unclosed, bytes.len()),
        }
    }
    if kind == Kind::QuotedName && length == 2 { (Kind::Stray, 2) } else { (kind, length) }
}
