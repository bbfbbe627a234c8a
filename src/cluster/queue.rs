//! The event queue, ordered by (virtual time, sequence).

use std::collections::VecDeque;

use slab::Slab;

use super::message::Envelope;
use super::request::{Answer, Ticket};
use super::task::{Address, TaskId};
use crate::protocol::{NodeId, Timestamp};
use crate::storage::Job;

/// A wide tag keeps the rest aligned, which makes it quicker to move.
#[derive(Clone)]
#[repr(u64)]
pub enum Entry {
    /// A message reaches its destination.
    Arrival(Envelope),
    /// A message that had to wait for a busy node gets its turn.
    Turn(Envelope),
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

#[derive(Clone, Copy)]
struct Booking {
    slot: Slot,
    urgency: Urgency,
    /// Its key in `Queue::entries`.
    entry: u32,
}

#[derive(Default)]
pub struct Queue {
    /// Sorted. Messages go near its front and timeouts at its back, so both are cheap.
    order: VecDeque<Booking>,
    entries: Slab<Entry>,
    scheduled: u64,
    foreground: usize,
}

impl Queue {
    #[inline]
    pub fn schedule(&mut self, at: Timestamp, urgency: Urgency, entry: Entry) -> Slot {
        let entry = self.entries.insert(entry) as u32;
        self.book(at, urgency, entry)
    }

    fn book(&mut self, at: Timestamp, urgency: Urgency, entry: u32) -> Slot {
        const FEW: usize = 8;
        self.scheduled += 1;
        self.foreground += usize::from(urgency == Urgency::Foreground);
        let booking = Booking { slot: Slot { at, sequence: self.scheduled }, urgency, entry };
        let is_earlier = |other: &Booking| other.slot.at <= at;
        if self.order.back().is_none_or(is_earlier) {
            self.order.push_back(booking);
        } else if self.order.get(FEW).is_some_and(is_earlier) {
            self.order.insert(self.order.partition_point(is_earlier), booking);
        } else {
            self.order.push_front(booking);
            let mut place = 0;
            while is_earlier(&self.order[place + 1]) {
                self.order.swap(place, place + 1);
                place += 1;
            }
        }
        booking.slot
    }

    #[inline]
    fn redeem(&mut self, booking: Booking) -> Entry {
        self.foreground -= usize::from(booking.urgency == Urgency::Foreground);
        self.entries.remove(booking.entry as usize)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Timestamp, Entry)> {
        let booking = self.order.pop_front()?;
        Some((booking.slot.at, self.redeem(booking)))
    }

    pub fn cancel(&mut self, slot: Slot) {
        let booking = self.order.pop_back_if(|last| last.slot == slot).or_else(|| {
            self.order.remove(self.order.binary_search_by_key(&slot, |booking| booking.slot).ok()?)
        });
        drop(booking.map(|booking| self.redeem(booking)));
    }

    /// Takes out the entries that `matches` picks.
    pub fn extract(&mut self, matches: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let (taken, kept): (VecDeque<_>, _) =
            self.order.drain(..).partition(|booking| matches(&self.entries[booking.entry as usize]));
        self.order = kept;
        taken.into_iter().map(|booking| self.redeem(booking)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.order.iter().map(|booking| &self.entries[booking.entry as usize])
    }

    pub fn next_due(&self) -> Option<Timestamp> {
        self.order.front().map(|booking| booking.slot.at)
    }

    pub fn is_settled(&self) -> bool {
        self.foreground == 0
    }
}

impl Clone for Queue {
    /// Without the room that a burst of messages once needed.
    fn clone(&self) -> Self {
        let mut entries = Slab::new();
        let copy = |(booking, entry): (&Booking, &Entry)| Booking {
            entry: entries.insert(entry.clone()) as u32,
            ..*booking
        };
        let order = self.order.iter().zip(self.iter()).map(copy).collect();
        Self { order, entries, ..*self }
    }
}
