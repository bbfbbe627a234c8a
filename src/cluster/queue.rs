//! The event queue, ordered by (virtual time, sequence).

use std::collections::VecDeque;

use super::message::Envelope;
use super::request::{Answer, Ticket};
use super::task::{Address, TaskId};
use crate::protocol::{NodeId, Timestamp};
use crate::storage::Job;

#[derive(Clone)]
pub enum Entry {
    /// A message reaches its destination.
    Arrival(Box<Envelope>),
    /// A message that had to wait for a busy node gets its turn.
    Turn(Box<Envelope>),
    Alarm(TaskId),
    /// A task takes its next step.
    Resume(TaskId),
    /// A task's child has its answer.
    ChildDone {
        parent: Address,
        child: u32,
        answer: Box<Answer>,
    },
    Storage(NodeId, Job),
    /// Failure detectors weigh the silence or the news since they last looked.
    Judgement,
    HintDelivery(NodeId),
    BatchReplay(NodeId),
    ClientTimeout(Ticket, NodeId),
}

/// Whether a command waits for an entry before it counts as over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Foreground,
    Background,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub at: Timestamp,
    sequence: u64,
}

/// A sorted deque. Messages go near its front and timeouts at its back, so both are cheap.
#[derive(Clone, Default)]
pub struct Queue {
    entries: VecDeque<(Slot, Urgency, Entry)>,
    scheduled: u64,
    foreground: usize,
}

impl Queue {
    pub fn schedule(&mut self, at: Timestamp, urgency: Urgency, entry: Entry) -> Slot {
        self.scheduled += 1;
        self.foreground += usize::from(urgency == Urgency::Foreground);
        let slot = Slot { at, sequence: self.scheduled };
        match self.entries.partition_point(|(other, ..)| other.at <= at) {
            0 => self.entries.push_front((slot, urgency, entry)),
            place => self.entries.insert(place, (slot, urgency, entry)),
        }
        slot
    }

    pub fn pop(&mut self) -> Option<(Timestamp, Entry)> {
        let (slot, urgency, entry) = self.entries.pop_front()?;
        self.foreground -= usize::from(urgency == Urgency::Foreground);
        Some((slot.at, entry))
    }

    pub fn cancel(&mut self, slot: Slot) {
        if let Ok(place) = self.entries.binary_search_by_key(&slot, |(other, ..)| *other)
            && let Some((_, urgency, _)) = self.entries.remove(place)
        {
            self.foreground -= usize::from(urgency == Urgency::Foreground);
        }
    }

    /// Takes out the entries that `matches` picks.
    pub fn extract(&mut self, matches: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let (taken, kept): (VecDeque<_>, _) = self.entries.drain(..).partition(|(.., entry)| matches(entry));
        self.entries = kept;
        self.foreground -= taken.iter().filter(|(_, urgency, _)| *urgency == Urgency::Foreground).count();
        taken.into_iter().map(|(.., entry)| entry).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|(.., entry)| entry)
    }

    pub fn next_due(&self) -> Option<Timestamp> {
        self.entries.front().map(|(slot, ..)| slot.at)
    }

    pub fn is_settled(&self) -> bool {
        self.foreground == 0
    }
}
