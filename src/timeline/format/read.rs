//! Reading the saved text. It is checked whole before any of it is believed.

use std::str::{FromStr, SplitAsciiWhitespace};

use base64::prelude::*;

use super::{Document, Log, MAGIC, Place, VERSION};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Action, Anchor, Input, Journal, Timestamp};
use crate::timeline::history::{Entry, History, Id};

/// The start of the year 4000: past the end of the simulated clock, and far from any overflow.
const LATEST: i64 = 64_060_588_800_000_000;

pub fn read(bytes: &[u8]) -> Result<Document> {
    limits::SAVED.check(bytes.len())?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    check_version(bytes)?;
    let last_line = bytes.iter().rposition(|byte| *byte == b'\n').unwrap_or_default();
    let (body, last) = bytes.split_at(last_line);
    let last = str::from_utf8(last).unwrap_or_default().trim();
    let (playhead, _) = (last.rsplit_once(' '))
        .filter(|(playhead, sum)| playhead.starts_with("playhead ") && sum.len() == 8)
        .ok_or_else(|| Error::shell("This playground is cut short.").hint("Its last line is missing."))?;
    let body = str::from_utf8(body).map_err(|_| altered())?;
    let log = Log::copy_of(body);
    if log.seal(playhead).trim_end() != last {
        return Err(altered());
    }

    let history = History::empty(log, Journal::default());
    let mut reader = Reader { history, tip: 0, anchor: None, ahead: None };
    for (index, line) in body.lines().enumerate().skip(1) {
        reader.line(line).ok_or_else(|| unreadable(index + 1))?;
        // Faults and cancellations are never refused, so a full history may hold a few more.
        limits::HISTORY.check(reader.history.entries.len() / 2)?;
    }
    reader.finish(playhead).ok_or_else(|| unreadable(body.lines().count() + 1))
}

fn check_version(bytes: &[u8]) -> Result<()> {
    let first = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let version = first.strip_prefix(MAGIC.as_bytes()).and_then(|rest| str::from_utf8(rest).ok());
    match version.and_then(|version| version.trim().parse::<u64>().ok()) {
        Some(VERSION) => Ok(()),
        Some(version) if version > VERSION => Err(newer(version)),
        _ if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") => {
            Err(Error::shell("This file is in UTF-16, and a playground is in UTF-8."))
        }
        _ => Err(Error::shell("This is not a Ringlab playground.")
            .hint(format!("One begins with the words “{MAGIC}”."))),
    }
}

pub(in crate::timeline) fn newer(version: u64) -> Error {
    Error::shell("This playground comes from a newer Ringlab.")
        .hint(format!("Its format is version {version}, and this copy reads version {VERSION}."))
}

fn altered() -> Error {
    Error::shell("This playground was altered or damaged after it was saved.")
}

fn unreadable(line: usize) -> Error {
    Error::shell(format!("Line {line} of this playground cannot be read."))
}

impl Log {
    /// Line ends and blank lines, which editors and mail change, are left out of the checksum.
    pub(super) fn copy_of(body: &str) -> Self {
        let mut log = Self::default();
        for line in body.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
            log.line(format_args!("{line}"));
        }
        log
    }
}

struct Reader {
    history: History,
    tip: Id,
    anchor: Option<Anchor>,
    /// The next input goes before this one.
    ahead: Option<Id>,
}

impl Reader {
    /// A line is some words, and then perhaps a JSON string.
    fn line(&mut self, line: &str) -> Option<()> {
        let (words, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let mut words = words.split_ascii_whitespace();
        let text = || serde_json::from_str::<String>(string).ok();
        let header = &mut self.history.header;
        match words.next() {
            None if string.is_empty() => {}
            Some("setting") => header.settings.push((words.next()?.to_owned(), text()?)),
            Some("seed") => header.seed = number(&mut words)?,
            Some("start") if self.anchor.is_none() => header.start = time(Timestamp(0), &mut words)?,
            Some("clock") => self.anchor = Some(Anchor::After(time(header.start, &mut words)?)),
            Some("during") => {
                self.anchor =
                    Some(Anchor::During { command: number(&mut words)?, ticks: number(&mut words)? });
            }
            Some("run") => self.add(Action::Command(text()?))?,
            Some("file") => {
                let bytes = BASE64_STANDARD.decode(words.next().unwrap_or_default()).ok()?;
                self.add(Action::File { name: text()?, bytes })?;
            }
            Some("gave") => {
                let hash = u16::from_str_radix(words.next()?, 16).ok()?;
                let id = words.next().map_or(Some(self.history.entries.len()), |id| id.parse().ok())?;
                self.history.entries.get_mut(id.checked_sub(1)?)?.outcomes.push(hash);
            }
            Some("ahead") => self.ahead = Some(self.id(&mut words).filter(|id| *id != 0)?),
            Some("tip") => (self.history.left, self.tip) = (self.tip, self.id(&mut words)?),
            Some("origin") => self.history.origin = self.tip,
            _ => return None,
        }
        words.next().is_none().then_some(())
    }

    fn id(&self, words: &mut SplitAsciiWhitespace) -> Option<Id> {
        number(words).filter(|id| *id as usize <= self.history.entries.len())
    }

    fn add(&mut self, action: Action) -> Option<()> {
        let entries = &mut self.history.entries;
        let id = entries.len() as Id + 1;
        let parent = match self.ahead.take() {
            None => std::mem::replace(&mut self.tip, id),
            Some(next) => std::mem::replace(&mut entries[next as usize - 1].parent, id),
        };
        entries.push(Entry { input: Input { action, anchor: self.anchor? }, parent, outcomes: Vec::new() });
        Some(())
    }

    fn finish(self, playhead: &str) -> Option<Document> {
        let Self { mut history, tip, ahead: None, .. } = self else { return None };
        history.line = history.line_to(tip);
        history.log.start = history.header.start;
        let mut words = playhead.split_ascii_whitespace();
        words.next();
        let place = Place {
            inputs: number(&mut words).filter(|inputs| *inputs <= history.len())?,
            ticks: match words.next()? {
                "rest" => None,
                ticks => Some(ticks.parse().ok()?),
            },
            now: time(history.header.start, &mut words)?,
            rewound: words.next()? == "past",
        };
        Some(Document { history, place })
    }
}

fn number<T: FromStr>(words: &mut SplitAsciiWhitespace) -> Option<T> {
    words.next()?.parse().ok()
}

/// A time written as microseconds after `since`.
fn time(since: Timestamp, words: &mut SplitAsciiWhitespace) -> Option<Timestamp> {
    Some(since.plus_micros(number(words)?)).filter(|time| (since.0..LATEST).contains(&time.0))
}
