//! The quotes that word processors and slides put in place of straight ones.

use super::lexer::{Kind, token_at};
use super::words::quote_string;
use crate::error::Error;
use crate::protocol::Span;

const SINGLE: [char; 4] = ['‘', '’', '‚', '\''];
const DOUBLE: [char; 4] = ['“', '”', '„', '"'];
/// The closing quote is looked for this far, on the same line.
const LONGEST_STRING: usize = 400;

pub fn is_curly(c: char) -> bool {
    !c.is_ascii() && (SINGLE.contains(&c) || DOUBLE.contains(&c))
}

/// The length of a string that opens with a curly quote. A quote before a letter is an apostrophe.
pub fn string_length(text: &str) -> Option<usize> {
    let open = text.chars().next().filter(|c| is_curly(*c))?;
    let family = if SINGLE.contains(&open) { SINGLE } else { DOUBLE };
    let line = text[..text.floor_char_boundary(LONGEST_STRING)].split(['\n', '\r']).next()?;
    let ends = line.match_indices(family).skip(1).map(|(at, quote)| at + quote.len());
    { ends }.find(|end| !line[*end..].starts_with(|c: char| c.is_alphanumeric() || family.contains(&c)))
}

/// The refusal of a command that has a curly quote outside its strings, and its repair.
/// `double_is_text` says that “…” is a string, and not a name or a shell's quotation.
pub fn refusal(text: &str, double_is_text: bool) -> Option<Error> {
    if text.is_ascii() {
        return None;
    }
    let (mut straight, mut first, mut at) = (String::new(), None, 0);
    loop {
        let token = token_at(text, at);
        let rest = &text[token.start()..];
        let Some(quote) = rest.chars().next().filter(|_| token.kind != Kind::End) else { break };
        straight.push_str(&text[at..token.start()]);
        at = token.end();
        if !is_curly(quote) {
            straight.push_str(token.text(text));
            continue;
        }
        first.get_or_insert((quote, token.span));
        let is_text = double_is_text || SINGLE.contains(&quote);
        match string_length(rest).filter(|_| is_text) {
            Some(length) => {
                let inside = &rest[quote.len_utf8()..rest.floor_char_boundary(length - 1)];
                straight.push_str(&quote_string(&inside.replace("’’", "'")));
                at = token.start() + length;
            }
            None => straight.push(if is_text { '\'' } else { '"' }),
        }
    }
    let (quote, span) = first?;
    let error = Error::syntax(format!("{quote} is a curly quote, and CQL knows only straight ones"))
        .hint("Word processors and slides curl quotes. Strings go in ' and names in \".");
    let replaced = Span { start: span.start, end: at as u32 };
    Some(error.at(span).fix("Straighten the quotes", replaced, &straight[span.start as usize..]))
}
