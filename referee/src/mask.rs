//! Hides what differs between two real runs: the time of the run, and random identifiers.
//! In what the tools print it also hides sizes and positions, since Ringlab's file format is its own.
//!
//! A time or an identifier keeps its length, so that a table keeps its columns.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use regex_lite::{Captures, Regex};
use uuid::Uuid;

use crate::script::Audience;
use crate::{Answer, Command, Script};

const HOUR_MILLIS: i64 = 3_600_000;

macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub struct Mask {
    /// Every time that the clock can show during the script, in milliseconds.
    run: RangeInclusive<i64>,
    /// The script in lower case and without hyphens, in which to look for an identifier.
    source: String,
}

impl Mask {
    pub fn new(script: &Script, start_millis: i64) -> Self {
        let waited: i64 = script.commands.iter().filter_map(Command::wait_millis).sum();
        let run = start_millis - HOUR_MILLIS..=start_millis + waited + HOUR_MILLIS;
        Self { run, source: script.source().to_lowercase().replace('-', "") }
    }

    pub fn apply(&self, command: &Command, answer: Answer) -> Answer {
        let refused = answer.is_refusal();
        answer.map_text(|text| {
            let mut text = self.hide_run(text);
            for pattern in &command.varies {
                text = hide(&text, pattern);
            }
            if command.starts_with("COPY") || command.starts_with("SOURCE") {
                text = hide_progress(&text);
            }
            if command.audience() == Audience::Tool {
                text = hide_format(&text);
            }
            if command.audience() == Audience::Tool || !command.varies.is_empty() {
                // Columns were as wide as what is now hidden.
                text = pattern!(r"(\S) {2,}").replace_all(&text, "$1 ").into_owned();
                text = pattern!("-{4,}").replace_all(&text, "----").into_owned();
            }
            let mut lines: Vec<_> = text.lines().map(str::trim_end).collect();
            if command.unordered {
                lines.sort_unstable();
            }
            let text = lines.join("\n");
            if refused { text.trim() } else { text.trim_matches('\n') }.to_owned()
        })
    }

    fn hide_run(&self, text: &str) -> String {
        // Matching is slow, and most answers hold no long number, date or identifier.
        if !text.as_bytes().windows(4).any(|run| run.iter().all(u8::is_ascii_hexdigit)) {
            return text.to_owned();
        }
        let candidates = pattern!(concat!(
            r"\b(?:(?<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
            r"|(?<date>\d{4}-\d\d-\d\d)(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?",
            r"|(?<epoch>\d{10}(?:\d{3}){0,2}))\b",
        ));
        let hidden = candidates.replace_all(text, |found: &Captures| {
            let varies = match (found.name("uuid"), found.name("date")) {
                (Some(uuid), _) => self.is_generated(uuid.as_str()),
                (_, Some(date)) => self.is_date_of_run(date.as_str()),
                _ => format!("{:0<13.13}", &found[0]).parse().is_ok_and(|millis| self.run.contains(&millis)),
            };
            match &found[0] {
                text if !varies => text.to_owned(),
                // Java leaves out a fraction or seconds that are zero.
                text if text.contains('T') => "####-##-##T##:##:##Z".to_owned(),
                text => text.replace(|c: char| c.is_ascii_hexdigit(), "#"),
            }
        });
        hidden.into_owned()
    }

    fn is_generated(&self, uuid: &str) -> bool {
        let Ok(uuid) = Uuid::try_parse(uuid) else { return false };
        let made_at = uuid.get_timestamp().filter(|_| uuid.get_version_num() == 1);
        let is_from_run =
            |at: uuid::Timestamp| self.run.contains(&(at.to_unix().0 as i64).saturating_mul(1000));
        !self.source.contains(&uuid.simple().to_string()) && made_at.is_none_or(is_from_run)
    }

    fn is_date_of_run(&self, date: &str) -> bool {
        let day =
            |millis| Timestamp::from_millisecond(millis).unwrap_or_default().to_string()[..10].to_owned();
        (day(*self.run.start())..=day(*self.run.end())).contains(&date.to_owned())
    }
}

/// `COPY` reports its processes, its rate and its time, and the cqlsh of a `SOURCE` its version.
fn hide_progress(text: &str) -> String {
    let progress = pattern!(
        r"WARNING: cqlsh was built.*\n|Using \d+ child processes\n|Processed: .*?rows/s.*?rows/s\r?"
    );
    hide(&progress.replace_all(text, ""), pattern!("files in (.*) seconds"))
}

fn hide_format(text: &str) -> String {
    let patterns = [
        pattern!(r#""position" : (\d+)"#),
        pattern!(r#""expires_at" : "([^"]+)""#),
        pattern!(r"\b\d+(?:\.\d+)? ?(?:bytes|[KMG]iB|B)\b"),
        pattern!(r"-([0-9a-f]{32})\b"),
        pattern!(r"(?:^|\s)(/\S*/data)/"),
        pattern!(r"(\d\d/\d\d/\d{4} \d\d:\d\d:\d\d) \(#"),
        pattern!(r"(?:Compression ratio|Replay positions covered): (.*)"),
        pattern!(r"Partition Size:(.*(?:\n .*)*)"),
    ];
    patterns.into_iter().fold(text.to_owned(), |text, pattern| hide(&text, pattern))
}

/// Puts `#` for the first group of each match, or for the whole match if there is no group.
fn hide(text: &str, pattern: &Regex) -> String {
    let hidden = pattern.replace_all(text, |found: &Captures| match (found.get(0), found.get(1)) {
        (Some(all), Some(part)) => {
            format!("{}#{}", &text[all.start()..part.start()], &text[part.end()..all.end()])
        }
        _ => "#".to_owned(),
    });
    hidden.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(source: &str, text: &str) -> String {
        let script = Script::parse("test", source).unwrap();
        let mask = Mask::new(&script, crate::START_MILLIS);
        mask.apply(&script.commands[0], Answer::Printed(text.into())).to_string()
    }

    #[test]
    fn hides_only_the_time_of_the_run() {
        let printed = "1930641420000123 1600000000000000 2031-03-07 09:17:00.001000+0000 2031-03-09";
        let expected = "################ 1600000000000000 ####-##-## ##:##:##.######+0000 2031-03-09";
        assert_eq!(masked("SELECT * FROM t;", printed), expected);
    }

    #[test]
    fn keeps_an_identifier_that_the_script_wrote() {
        let id = "5b6962dd-3f90-4c93-8f61-eabfa4a803e2";
        assert_eq!(masked(&format!("SELECT * FROM t WHERE k = {id};"), id), id);
        assert_eq!(masked("SELECT * FROM t;", id), "########-####-####-####-############");
    }

    #[test]
    fn hides_sizes_only_in_what_tools_print() {
        assert_eq!(masked("nodetool status", "UN  4.5 KiB   16"), "UN # 16");
        assert_eq!(masked("SELECT * FROM t;", " 4.5 KiB |  16"), " 4.5 KiB |  16");
        assert_eq!(masked("-- varies: used: (\\d+)\nnodetool tablestats", "used: 51, 2"), "used: #, 2");
    }
}
