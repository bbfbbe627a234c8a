//! Finds where statements begin and end in a script, without parsing them.

use memchr::{memchr, memchr2, memmem};

use super::lexer::{Kind, token_at, tokens};

/// How many bytes of white space and comments `text` starts with. An unclosed comment is not counted.
#[inline]
pub fn skip_blank(text: &str) -> usize {
    blank_end(text.as_bytes(), 0)
}

#[inline]
pub(super) fn blank_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(b' ' | b'\t' | b'\n' | b'\r') => at += 1,
            Some(b'-' | b'/') => match comment_length(&bytes[at..]) {
                Some(length) => at += length,
                None => return at,
            },
            _ => return at,
        }
    }
}

fn comment_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'-', b'-', ..] | [b'/', b'/', ..] => Some(memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())),
        [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map(|length| length + 4),
        _ => None,
    }
}

/// The offset just past the semicolon that ends the first statement, if there is one.
/// As in cqlsh, the semicolons inside a batch do not end it.
pub fn statement_end(text: &str) -> Option<usize> {
    if token_at(text, 0).is_word(text, "begin") {
        return batch_end(text);
    }
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        at += bytes[at..].iter().position(|b| matches!(b, b';' | b'\'' | b'"' | b'$' | b'-' | b'/'))?;
        at += match &bytes[at..] {
            [b';', ..] => return Some(at + 1),
            [quote @ (b'\'' | b'"'), rest @ ..] => memchr(*quote, rest)? + 2,
            [b'$', b'$', rest @ ..] => memmem::find(rest, b"$$")? + 4,
            comment @ [b'/', b'*', ..] => comment_length(comment)?,
            other => comment_length(other).unwrap_or(1),
        };
    }
}

fn batch_end(text: &str) -> Option<usize> {
    let mut applied = false;
    let end = tokens(text).find(|token| {
        applied |= token.is_word(text, "apply");
        applied && token.kind == Kind::Symbol && token.text(text) == ";"
    });
    end.map(|token| token.end())
}
