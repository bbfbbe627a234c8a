//! What a command came to, and when two answers agree.

use std::fmt;

use regex_lite::Captures;
use similar::{ChangeTag, TextDiff};

use crate::mask::pattern;
use crate::{Command, Script};

const MAX_DIFF_LINES: usize = 12;
/// cqlsh's default.
const PAGE_ROWS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// All that it printed, warnings included.
    Printed(String),
    Refused {
        kind: String,
        message: String,
    },
}

impl Answer {
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused { .. })
    }

    pub fn map_text(self, change: impl FnOnce(&str) -> String) -> Self {
        match self {
            Self::Printed(text) => Self::Printed(change(&text)),
            Self::Refused { kind, message } => Self::Refused { message: change(&message), kind },
        }
    }

    /// cqlsh pads each page of a table by itself, while Ringlab prints one table.
    fn unpadded(&self) -> Self {
        self.clone().map_text(|text| {
            let cells = |line: &str| line.split('|').map(str::trim).collect::<Vec<_>>().join("|");
            let rows = text.lines().filter(|line| !line.bytes().all(|byte| byte == b'-' || byte == b'+'));
            rows.map(cells).collect::<Vec<_>>().join("\n")
        })
    }

    /// The real server names a `to_json` column by the first spelling that it met for that type.
    fn with_one_json_spelling(&self) -> Self {
        self.unpadded().map_text(|text| text.replace("system.tojson(", "system.to_json("))
    }

    /// Each start of the real server lists a function's overloads, and a column's indexes, in another order.
    fn with_sorted_lists(&self) -> Self {
        self.clone().map_text(|text| {
            if let Some((rule, names)) = text.split_once("dependent secondary indexes (") {
                let mut names: Vec<_> = names.trim_end_matches(')').split(", ").collect();
                names.sort_unstable();
                return format!("{rule}{names:?}");
            }
            let overloads = pattern!(r"system\.\S+ : \([^)]*\) -> \w+");
            let mut sorted: Vec<_> = overloads.find_iter(text).map(|found| found.as_str()).collect();
            sorted.sort_unstable();
            overloads.replace_all(text, |_: &Captures| sorted.pop().unwrap_or_default()).into_owned()
        })
    }

    /// Whether `actual` is what Cassandra answered. Ringlab words syntax errors its own way, and
    /// that includes those which cqlsh finds by itself.
    pub fn agrees_with(&self, actual: &Self) -> bool {
        match (self, actual) {
            (Self::Refused { kind, .. }, Self::Refused { kind: actual, .. }) if kind == "SyntaxError" => {
                kind == actual
            }
            (Self::Refused { message, .. }, Self::Refused { kind, .. })
                if message.starts_with("Improper ") =>
            {
                kind == "SyntaxError" || kind == "Shell"
            }
            (Self::Printed(text), _)
                if text.contains("system.tojson(") || text.contains("system.to_json(") =>
            {
                self.with_one_json_spelling() == actual.with_one_json_spelling()
            }
            _ => self == actual || self.with_sorted_lists() == actual.with_sorted_lists(),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Printed(text) => f.write_str(text),
            Self::Refused { kind, message } => write!(f, "! {kind}: {message}"),
        }
    }
}

/// The line of a failed tool's output that says what is wrong. The rest is usage or a stack trace.
pub fn complaint(printed: &str) -> &str {
    let mut marked =
        printed.lines().filter_map(|line| line.strip_prefix("error: ").or(line.strip_prefix("nodetool: ")));
    marked.next().or(printed.lines().next()).unwrap_or_default()
}

pub struct Difference<'a> {
    /// The command's position in its script.
    pub index: usize,
    pub command: &'a Command,
    pub expected: &'a Answer,
    pub actual: &'a Answer,
}

pub fn differences<'a>(
    script: &'a Script,
    expected: &'a [Answer],
    actual: &'a [Answer],
) -> Vec<Difference<'a>> {
    let first_paging = script.commands.iter().position(|command| command.starts_with("PAGING"));
    let may_be_paged = |found: &Difference| {
        first_paging.is_some_and(|at| at < found.index)
            || found.expected.to_string().lines().count() > PAGE_ROWS
    };
    let triples = script.commands.iter().zip(expected).zip(actual).enumerate();
    triples
        .map(|(index, ((command, expected), actual))| Difference { index, command, expected, actual })
        .filter(|difference| !difference.expected.agrees_with(difference.actual))
        .filter(|found| !(may_be_paged(found) && found.expected.unpadded() == found.actual.unpadded()))
        .collect()
}

/// The command, then the lines that differ: `-` for the expected and `+` for the actual.
impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.command.text)?;
        let [expected, actual] = [self.expected, self.actual].map(|answer| match answer.to_string() {
            text if text.is_empty() => "(accepted, printing nothing)\n".to_owned(),
            text => text + "\n",
        });
        let diff = TextDiff::from_lines(&expected, &actual);
        for tag in [ChangeTag::Delete, ChangeTag::Insert] {
            let lines: Vec<_> = diff.iter_all_changes().filter(|change| change.tag() == tag).collect();
            for line in lines.iter().take(MAX_DIFF_LINES) {
                write!(f, "  {tag} {line}")?;
            }
            if lines.len() > MAX_DIFF_LINES {
                writeln!(f, "  {tag} ({} more lines)", lines.len() - MAX_DIFF_LINES)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(kind: &str, message: &str) -> Answer {
        Answer::Refused { kind: kind.into(), message: message.into() }
    }

    #[test]
    fn only_a_syntax_error_may_be_reworded() {
        assert!(refused("SyntaxError", "no viable alternative").agrees_with(&refused("SyntaxError", "typo")));
        assert!(!refused("SyntaxError", "same").agrees_with(&refused("Invalid", "same")));
        assert!(!refused("Invalid", "one").agrees_with(&refused("Invalid", "other")));
        assert!(!refused("Invalid", "one").agrees_with(&Answer::Printed("! Invalid: one".into())));
    }
}
