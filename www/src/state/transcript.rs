//! The commands so far and their outcomes, for the console and the timeline.
//!
//! A rewind erases nothing: commands from the playhead on are the future, until a fork discards them.

use ringlab_protocol::{ConsoleEvent, Outcome};

use crate::shared::Shared;
use crate::widgets::shortened;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub command: u32,
    pub keyspace: Option<String>,
    pub text: String,
    pub outcome: Option<Shared<Outcome>>,
    clears: bool,
}

/// Older commands keep only the start of their results, or a long script would fill the memory.
const RESULTS_KEPT: usize = 500;

impl Entry {
    pub fn sends_messages(&self) -> bool {
        const VERBS: [&str; 8] =
            ["select", "insert", "update", "delete", "begin", "truncate", "execute", "repair"];
        self.text
            .split_whitespace()
            .take(4)
            .any(|word| VERBS.iter().any(|verb| word.eq_ignore_ascii_case(verb)))
    }

    fn shrink(&mut self) {
        const ROWS: usize = 10;
        const TEXT_CHARS: usize = 2_000;
        let Some(outcome) = &self.outcome else { return };
        if outcome.text.len() > TEXT_CHARS
            || outcome.table.as_ref().is_some_and(|table| table.rows.len() > ROWS)
        {
            let mut outcome =
                Outcome { text: shortened(&outcome.text, TEXT_CHARS), ..Outcome::clone(outcome) };
            outcome.table.iter_mut().for_each(|table| table.rows.truncate(ROWS));
            self.outcome = Some(Shared::new(outcome));
        }
    }
}

/// A run of like commands: one stop on the timeline.
pub struct Mark {
    pub label: String,
    pub first: u32,
    pub count: u32,
}

#[derive(Default)]
pub struct Transcript {
    /// In command order.
    entries: Vec<Entry>,
    pub marks: Vec<Mark>,
    /// The command that started last, which is not the newest during a replay.
    current: u32,
}

impl Transcript {
    pub(super) fn record(&mut self, event: ConsoleEvent) {
        match event {
            ConsoleEvent::Started { command, keyspace, text, label } => {
                self.current = command;
                if command >= self.end() {
                    self.entries.push(Entry { command, keyspace, text, outcome: None, clears: false });
                    self.mark(command, label);
                }
            }
            ConsoleEvent::Finished { command, outcome } => {
                if let Some(index) = self.index(command) {
                    self.entries[index].outcome = Some(Shared::new(*outcome));
                    index.checked_sub(RESULTS_KEPT).into_iter().for_each(|old| self.entries[old].shrink());
                }
            }
            ConsoleEvent::Cleared => {
                if let Some(index) = self.index(self.current) {
                    self.entries[index].clears = true;
                }
            }
            ConsoleEvent::Forked { command } => self.discard_from(command),
            ConsoleEvent::Download { .. } | ConsoleEvent::Json(_) => {}
        }
    }

    /// Clears the console, unless a command has failed since it was last cleared.
    pub(super) fn hide_if_faultless(&mut self) {
        let failed = |entry: &Entry| entry.outcome.as_ref().is_some_and(|outcome| outcome.error.is_some());
        if !self.recent(self.end(), usize::MAX).0.iter().any(failed)
            && let Some(last) = self.entries.last_mut()
        {
            last.clears = true;
            self.marks.clear();
        }
    }

    /// The number that the next new command will get.
    pub fn end(&self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.command + 1)
    }

    pub fn entry(&self, command: u32) -> Option<&Entry> {
        self.index(command).map(|index| &self.entries[index])
    }

    /// At most `limit` of the entries before `command`, back to the last CLEAR; and whether there
    /// are more.
    pub fn recent(&self, command: u32, limit: usize) -> (&[Entry], bool) {
        let past = &self.entries[..self.count_before(command)];
        let recent = &past[past.len().saturating_sub(limit)..];
        match recent.iter().rposition(|entry| entry.clears) {
            Some(clear) => (&recent[clear + 1..], false),
            None => (recent, past.len() > limit),
        }
    }

    fn count_before(&self, command: u32) -> usize {
        self.entries.partition_point(|entry| entry.command < command)
    }

    fn index(&self, command: u32) -> Option<usize> {
        let index = self.count_before(command);
        self.entries.get(index).filter(|entry| entry.command == command).map(|_| index)
    }

    fn mark(&mut self, command: u32, label: String) {
        match self.marks.last_mut() {
            Some(mark) if mark.label == label => mark.count = command - mark.first + 1,
            _ => self.marks.push(Mark { label, first: command, count: 1 }),
        }
    }

    fn discard_from(&mut self, command: u32) {
        self.entries.truncate(self.count_before(command));
        self.marks.retain(|mark| mark.first < command);
        if let Some(mark) = self.marks.last_mut() {
            mark.count = mark.count.min(command - mark.first);
        }
    }
}
