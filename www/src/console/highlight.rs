//! Colours for console text, in the editor and in the log. Only the engine really parses it.

use std::ops::Range;

const KEYWORDS: &str = "add all allow alter and apply as asc batch begin by capture clear clustering compact \
    consistency contains copy create delete desc describe distinct drop exists expand filtering from group help \
    if in index insert into is json key keyspace keyspaces limit materialized nodetool not null on order paging \
    partition per primary rename select serial set show sim source sstabledump sstablemetadata static table tables \
    timestamp to tracing truncate ttl type unlogged update use using values view where with";

const TYPES: &str = "ascii bigint blob boolean counter date decimal double duration float frozen inet int list \
    map smallint text time timeuuid tinyint tuple uuid varchar varint vector";

/// The stretches of `text` that get a colour, in order, each with its CSS class.
pub fn pieces(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut pieces = Vec::new();
    let mut start = 0;
    // In a tool's arguments, `--nodes` is no comment and `compact` is no keyword.
    let mut in_tool = false;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        in_tool &= first != '\n' && first != ';';
        let (length, class) = match first {
            '\'' => (enclosed(rest, "'", "'"), Some("cql-string")),
            '"' => (enclosed(rest, "\"", "\""), None),
            '$' if rest.starts_with("$$") => (enclosed(rest, "$$", "$$"), Some("cql-string")),
            '/' if rest.starts_with("/*") => (enclosed(rest, "/*", "*/"), Some("cql-comment")),
            '-' | '/' if !in_tool && (rest.starts_with("--") || rest.starts_with("//")) => {
                (rest.find('\n').unwrap_or(rest.len()), Some("cql-comment"))
            }
            _ if first.is_ascii_alphanumeric() => {
                let word = &rest
                    [..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
                let class = word_class(word).filter(|&class| !in_tool || class == "cql-number");
                let line_start = text[..start]
                    .trim_end_matches([' ', '\t'])
                    .chars()
                    .last()
                    .is_none_or(|c| c == '\n' || c == ';');
                in_tool |= line_start && is_in("nodetool sim sstabledump sstablemetadata", word);
                (word.len(), class)
            }
            _ => (first.len_utf8(), None),
        };
        pieces.extend(class.map(|class| (start..start + length, class)));
        start += length;
    }
    pieces
}

/// The length of a quotation or comment, which runs to the end of the text if it is not closed.
fn enclosed(text: &str, open: &str, close: &str) -> usize {
    text[open.len()..].find(close).map_or(text.len(), |inside| open.len() + inside + close.len())
}

fn word_class(word: &str) -> Option<&'static str> {
    if word.starts_with(|c: char| c.is_ascii_digit()) || is_in("true false", word) {
        Some("cql-number")
    } else if is_in(KEYWORDS, word) {
        Some("cql-keyword")
    } else {
        is_in(TYPES, word).then_some("cql-type")
    }
}

fn is_in(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    fn coloured(text: &str) -> Vec<(&str, &str)> {
        super::pieces(text).into_iter().map(|(range, class)| (&text[range], &class[4..])).collect()
    }

    #[test]
    fn keywords_inside_strings_and_comments_are_not_keywords() {
        assert_eq!(
            coloured("select 'é from' -- where\n\"in\" 1 'open"),
            [
                ("select", "keyword"),
                ("'é from'", "string"),
                ("-- where", "comment"),
                ("1", "number"),
                ("'open", "string")
            ]
        );
    }

    #[test]
    fn a_tool_has_options_until_the_end_of_its_line() {
        assert_eq!(
            coloured("sim set --nodes 6\n-- done"),
            [("sim", "keyword"), ("6", "number"), ("-- done", "comment")]
        );
    }
}
