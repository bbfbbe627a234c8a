//! Every input that a playground has had, as a tree. The journal is one line through it, from the
//! root to the *tip*, and each other leaf ends an abandoned future. Nothing is ever taken out, so
//! the saved text only grows.

use super::format::Log;
use crate::protocol::{Action, Future, Input, Journal};

const MAX_FUTURES_LISTED: usize = 200;
const MAX_SUMMARY_BYTES: usize = 120;

/// Inputs are numbered from 1 in the order they were made. 0 is the empty playground.
pub type Id = u32;

pub struct Entry {
    pub input: Input,
    pub parent: Id,
    /// A hash for each command that ended between this input and the next.
    pub outcomes: Vec<u16>,
}

pub struct History {
    /// It has no inputs.
    pub(super) header: Journal,
    pub(super) entries: Vec<Entry>,
    pub(super) line: Vec<Id>,
    /// Where Reset leads.
    pub(super) origin: Id,
    /// The tip before it last moved to another line.
    pub(super) left: Id,
    pub(super) log: Log,
    /// The first command that answered otherwise than the record says.
    pub(super) diverged: Option<u32>,
}

impl History {
    pub(super) fn new(mut journal: Journal) -> Self {
        let inputs = std::mem::take(&mut journal.inputs);
        let mut history = Self::empty(Log::new(&journal), journal);
        inputs.into_iter().for_each(|input| history.push(input));
        history.origin = history.tip();
        history.log.origin();
        history
    }

    pub(super) fn empty(log: Log, header: Journal) -> Self {
        Self { header, entries: Vec::new(), line: Vec::new(), origin: 0, left: 0, log, diverged: None }
    }

    pub fn journal(&self) -> Journal {
        Journal { inputs: self.entries().map(|entry| entry.input.clone()).collect(), ..self.header.clone() }
    }

    /// Those of the journal.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.line.iter().map(|id| self.entry(*id))
    }

    pub(super) fn len(&self) -> usize {
        self.line.len()
    }

    pub(super) fn input(&self, place: usize) -> Option<&Input> {
        self.line.get(place).map(|id| &self.entry(*id).input)
    }

    fn entry(&self, id: Id) -> &Entry {
        &self.entries[id as usize - 1]
    }

    pub(super) fn tip(&self) -> Id {
        self.id_before(self.len())
    }

    fn id_before(&self, place: usize) -> Id {
        place.checked_sub(1).map_or(0, |last| self.line[last])
    }

    pub(super) fn push(&mut self, input: Input) {
        self.insert(self.len(), input);
    }

    /// The inputs from `place` on must never have been played.
    pub(super) fn insert(&mut self, place: usize, input: Input) {
        let (id, parent) = (self.entries.len() as Id + 1, self.id_before(place));
        if let Some(&next) = self.line.get(place) {
            self.entries[next as usize - 1].parent = id;
            self.log.ahead_of(next);
        }
        self.log.input(&input);
        self.entries.push(Entry { input, parent, outcomes: Vec::new() });
        self.line.insert(place, id);
    }

    /// Makes a future of the inputs from `place` on.
    pub(super) fn abandon(&mut self, place: usize) {
        if place < self.len() {
            self.left = self.tip();
            self.line.truncate(place);
            self.log.tip(self.tip());
        }
    }

    /// Makes the line to `tip` the journal. Returns how many inputs it shares with the last one.
    pub(super) fn switch(&mut self, tip: Id) -> usize {
        let line = self.line_to(tip);
        let shared = line.iter().zip(&self.line).take_while(|(new, old)| new == old).count();
        if tip != self.tip() {
            (self.left, self.line) = (self.tip(), line);
            self.log.tip(tip);
        }
        shared
    }

    pub(super) fn line_to(&self, tip: Id) -> Vec<Id> {
        let mut line: Vec<Id> = self.ancestors(tip).collect();
        line.reverse();
        line
    }

    /// `id` first.
    fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        let real = |id: Id| (id != 0).then_some(id);
        std::iter::successors(real(id), move |id| real(self.entry(*id).parent))
    }

    /// Whether the `nth` outcome after `inputs` inputs is as it was before. A new one is recorded.
    pub(super) fn confirm(&mut self, inputs: usize, nth: usize, hash: u16) -> bool {
        let id = self.id_before(inputs);
        let is_newest = id as usize == self.entries.len();
        let outcomes = &mut self.entries[id as usize - 1].outcomes;
        if nth == outcomes.len() {
            outcomes.push(hash);
            self.log.outcome(hash, (!is_newest).then_some(id));
        }
        outcomes[nth] == hash
    }

    /// The one last left comes first, then the newest.
    pub(super) fn futures(&self) -> Vec<Future> {
        let mut is_on_line = vec![false; self.entries.len() + 1];
        let mut is_parent = is_on_line.clone();
        self.line.iter().chain([&0]).for_each(|id| is_on_line[*id as usize] = true);
        self.entries.iter().for_each(|entry| is_parent[entry.parent as usize] = true);
        let leaves = (1..=self.entries.len() as Id).rev().filter(|id| !is_parent[*id as usize]);
        let tips = [self.left].into_iter().chain(leaves.filter(|id| *id != self.left));
        let future = |tip: Id| {
            let own = self.ancestors(tip).take_while(|id| !is_on_line[*id as usize]);
            let (inputs, first) = own.fold((0, tip), |(count, _), id| (count + 1, id));
            Future { tip, inputs, first: self.summary(first), last: self.summary(tip) }
        };
        tips.filter(|id| !is_on_line[*id as usize]).take(MAX_FUTURES_LISTED).map(future).collect()
    }

    fn summary(&self, id: Id) -> String {
        let (Action::Command(text) | Action::File { name: text, .. }) = &self.entry(id).input.action;
        text[..text.floor_char_boundary(MAX_SUMMARY_BYTES)].to_owned()
    }
}
