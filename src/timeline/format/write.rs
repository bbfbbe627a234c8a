//! Writing the saved text, a line for each change.

use std::fmt::{Arguments, Write};

use base64::prelude::*;

use super::{MAGIC, Place, VERSION};
use crate::protocol::{Action, Anchor, Input, Journal, Timestamp};
use crate::timeline::history::{History, Id};

#[derive(Default)]
pub struct Log {
    /// The lines that nobody has taken yet.
    pub lines: String,
    /// Whether any of them changes the inputs.
    pub edited: bool,
    /// Of all lines so far.
    pub bytes: usize,
    pub(super) start: Timestamp,
    sum: crc32fast::Hasher,
    /// Inputs have this anchor until a line gives another.
    anchor: Option<Anchor>,
}

impl Log {
    pub fn new(header: &Journal) -> Self {
        let mut log = Self { start: header.start, ..Self::default() };
        log.line(format_args!("{MAGIC} {VERSION}"));
        for (name, value) in &header.settings {
            log.line(format_args!("setting {name} {}", quoted(value)));
        }
        log.line(format_args!("seed {}", header.seed));
        log.line(format_args!("start {}", header.start.0));
        log
    }

    pub(super) fn line(&mut self, line: Arguments) {
        let from = self.lines.len();
        writeln!(self.lines, "{line}").ok();
        self.sum.update(&self.lines.as_bytes()[from..]);
        self.bytes += self.lines.len() - from;
    }

    pub fn input(&mut self, input: &Input) {
        self.edited = true;
        if self.anchor.replace(input.anchor) != Some(input.anchor) {
            match input.anchor {
                Anchor::After(time) => self.line(format_args!("clock {}", self.offset(time))),
                Anchor::During { command, ticks } => self.line(format_args!("during {command} {ticks}")),
            }
        }
        match &input.action {
            Action::Command(text) => self.line(format_args!("run {}", quoted(text))),
            Action::File { name, bytes } => {
                self.line(format_args!("file {} {}", BASE64_STANDARD.encode(bytes), quoted(name)));
            }
        }
    }

    /// No fewer than the bytes that [`Log::input`] would add, with the outcome.
    pub fn size_of(action: &Action) -> usize {
        const OTHER_LINES: usize = 80;
        let (text, bytes) = match action {
            Action::Command(text) => (text, 0),
            Action::File { name, bytes } => (name, bytes.len()),
        };
        let escaped = text.bytes().map(|byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
            ..b' ' => 6,
            _ => 1,
        });
        OTHER_LINES + bytes.div_ceil(3) * 4 + escaped.sum::<usize>()
    }

    pub fn ahead_of(&mut self, id: Id) {
        self.line(format_args!("ahead {id}"));
    }

    pub fn tip(&mut self, id: Id) {
        self.edited = true;
        self.line(format_args!("tip {id}"));
    }

    pub fn origin(&mut self) {
        self.line(format_args!("origin"));
    }

    /// Without `id` it belongs to the newest input.
    pub fn outcome(&mut self, hash: u16, id: Option<Id>) {
        match id {
            Some(id) => self.line(format_args!("gave {hash:x} {id}")),
            None => self.line(format_args!("gave {hash:x}")),
        }
    }

    /// The line that ends the text as it stands.
    pub fn playhead(&self, place: Place) -> String {
        let ticks = place.ticks.map_or("rest".to_owned(), |ticks| ticks.to_string());
        let tense = if place.rewound { "past" } else { "present" };
        self.seal(&format!("playhead {} {ticks} {} {tense}", place.inputs, self.offset(place.now)))
    }

    /// The last line, with the checksum of the whole text added.
    pub(super) fn seal(&self, last: &str) -> String {
        let mut sum = self.sum.clone();
        sum.update(last.as_bytes());
        format!("{last} {:08x}\n", sum.finalize())
    }

    fn offset(&self, time: Timestamp) -> i64 {
        time.0.saturating_sub(self.start.0).max(0)
    }
}

impl History {
    /// The whole text of the journal alone. What was abandoned is not for others to see.
    pub(in crate::timeline) fn shared_text(&self, place: Place) -> String {
        let mut log = Log::new(&self.header);
        for entry in self.entries() {
            log.input(&entry.input);
            entry.outcomes.iter().for_each(|hash| log.outcome(*hash, None));
        }
        log.origin();
        let playhead = log.playhead(place);
        log.lines + &playhead
    }
}

/// The text with a checksum added to its last line, for programs that write playgrounds.
pub fn sealed(text: &str) -> String {
    let (body, last) = text.trim_end().rsplit_once('\n').unwrap_or_default();
    let log = Log::copy_of(body);
    let last = log.seal(last);
    log.lines + &last
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
