//! Statements as a user typed them into the lab, each with the line that it starts on.

use super::words::clipped;
use crate::cql;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::modeling::Mistake;

pub struct Typed {
    pub text: String,
    line: usize,
}

/// Cuts before each verb, since a list of wanted queries seldom has its semicolons. CQL has no
/// subqueries, so only a batch or a view can hold a second verb.
fn pieces(command: &str) -> Vec<&str> {
    let is_verb = |token: &cql::Token| {
        ["select", "insert", "update", "delete"].iter().any(|verb| token.is_word(command, verb))
    };
    if !cql::tokens(command).next().is_some_and(|first| is_verb(&first)) {
        return vec![command];
    }
    let starts: Vec<_> =
        cql::tokens(command).filter(is_verb).map(|token| token.start()).chain([command.len()]).collect();
    starts.windows(2).map(|ends| command[ends[0]..ends[1]].trim_end().trim_end_matches(',')).collect()
}

impl Typed {
    /// `commands` are those that the console would find in `source`.
    pub fn all(source: &str, commands: &mut dyn Iterator<Item = String>) -> Result<Vec<Self>> {
        limits::LAB_TEXT.check(source.len())?;
        let (mut all, mut rest, mut line) = (Vec::new(), source, 1);
        for command in commands {
            for text in pieces(&command) {
                limits::LAB_STATEMENTS.check(all.len() + 1)?;
                // The console may have tidied later lines, such as by taking off cqlsh's dots.
                let first = text.lines().next().unwrap_or_default();
                if let Some((before, after)) = rest.split_once(first) {
                    (line, rest) = (line + before.matches('\n').count(), after);
                }
                all.push(Self { text: text.to_owned(), line });
            }
        }
        Ok(all)
    }

    pub fn place(&self) -> String {
        format!("Line {}", self.line)
    }

    /// An error in `text`, which is this statement, perhaps with its markers filled in.
    pub fn mistake(&self, error: &Error, text: &str) -> Mistake {
        const CONTEXT: usize = 60;
        let spot = error.span.map(|span| (span.start as usize, span.end as usize));
        let parts =
            spot.and_then(|(start, end)| Some((text.get(..start)?, text.get(start..end)?, text.get(end..)?)));
        let excerpt = parts.map(|(before, spot, after)| {
            let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
            let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT))..];
            [
                before.to_owned(),
                clipped(spot, 4 * CONTEXT),
                clipped(after.split('\n').next().unwrap_or_default(), CONTEXT),
            ]
        });
        let line = self.line + parts.map_or(0, |(before, ..)| before.matches('\n').count());
        let (message, hint) = (clipped(&error.message, 1_000), error.hint.clone().unwrap_or_default());
        Mistake { place: format!("Line {line}"), message, hint, excerpt }
    }
}
