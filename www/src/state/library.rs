//! The playgrounds that the page holds, and getting them onto the browser's shelf.
//!
//! The engine sends the saved text as it grows, and only the new lines are written. A write names
//! the length that it expects to find. If another tab has added to the playground since, the write
//! is refused, and this tab's whole text becomes a copy. A playground stays in memory until all of
//! it is on the shelf, so that opening another loses nothing even where there is no shelf.

use ringlab_protocol::Saved;

/// An idle cluster's clock is saved at one tick in this many.
const IDLE_TICKS_PER_WRITE: u32 = 10;

/// A playground on the shelf.
#[derive(Clone, PartialEq)]
pub struct Card {
    pub id: u32,
    pub name: String,
    pub inputs: u32,
    /// When it last changed, in the user's own format.
    pub changed: String,
}

pub struct Write {
    /// `None` asks for a new one.
    pub id: Option<u32>,
    pub name: String,
    /// How many bytes of lines the shelf should have already.
    pub offset: usize,
    pub lines: String,
    pub playhead: String,
    pub inputs: u32,
    /// Otherwise only the playhead has moved, and the card's name and date stay.
    pub edited: bool,
}

#[derive(Clone, PartialEq)]
pub enum Trouble {
    Full,
    Denied,
}

/// A playground in memory.
#[derive(Default)]
pub struct Held {
    /// Names it in this tab. 0 until one is open.
    pub key: u32,
    pub id: Option<u32>,
    pub name: String,
    pub inputs: u32,
    /// A lesson's, which is never saved.
    pub(super) scratch: bool,
    /// It has work that is not on the shelf.
    pub(super) edited: bool,
    /// It has anything at all that is not.
    moved: bool,
    /// Another tab has taken the name's place on the shelf.
    displaced: bool,
    lines: String,
    playhead: String,
    stored: usize,
}

impl Held {
    pub(super) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn file(&self) -> Vec<u8> {
        [self.lines.as_bytes(), self.playhead.as_bytes()].concat()
    }

    fn needs_writing(&self) -> bool {
        !self.scratch && (self.edited || self.moved && self.id.is_some())
    }
}

struct Writing {
    key: u32,
    length: usize,
    edited: bool,
}

#[derive(Default)]
pub struct Library {
    /// An embedded playground has none.
    pub has_shelf: bool,
    pub current: Held,
    /// Those that are not all on the shelf, and the one that a lesson returns to.
    pub closed: Vec<Held>,
    /// The last changed first.
    pub cards: Vec<Card>,
    /// Why the last write failed.
    pub trouble: Option<Trouble>,
    pub(super) home: Option<u32>,
    writing: Option<Writing>,
    /// After a failure, the next write waits for a reason to try again.
    pub(super) resting: bool,
    idle_ticks: u32,
    keys: u32,
}

impl Library {
    pub fn is_scratch(&self) -> bool {
        self.current.scratch
    }

    /// Whether closing the tab now would lose work.
    pub fn is_at_risk(&self) -> bool {
        self.writing.as_ref().is_some_and(|writing| writing.edited) || self.unsaved().is_some()
    }

    pub fn unsaved(&self) -> Option<&Held> {
        self.all().find(|held| held.edited && !held.scratch)
    }

    /// Whether the shelf lacks so much as the playhead's last move.
    pub fn is_behind(&self) -> bool {
        self.writing.is_some() || self.all().any(Held::needs_writing)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Held> {
        [&self.current].into_iter().chain(&self.closed)
    }

    fn find(&mut self, wanted: impl Fn(&Held) -> bool) -> Option<&mut Held> {
        [&mut self.current].into_iter().chain(&mut self.closed).find(|held| wanted(held))
    }

    /// Makes `next` the current one. If it has a key, it stands for the one held under that key.
    pub(super) fn open(&mut self, mut next: Held, saved: Saved) {
        let old = std::mem::take(&mut self.current);
        let home = if old.scratch { self.home } else { Some(old.key).filter(|key| *key != 0) };
        self.closed.push(old);
        if let Some(place) = self.closed.iter().position(|held| next.key != 0 && held.key == next.key) {
            next = self.closed.remove(place);
        } else {
            self.keys += 1;
            next.key = self.keys;
            next.stored = if next.id.is_some() { saved.lines.len() } else { 0 };
        }
        self.home = home.filter(|_| next.scratch);
        self.current = Held { lines: saved.lines, playhead: saved.playhead, inputs: saved.inputs, ..next };
        self.resting = false;
        self.let_go();
    }

    pub(super) fn extend(&mut self, saved: Saved, is_idle_tick: bool) {
        let held = &mut self.current;
        self.idle_ticks = (self.idle_ticks + u32::from(is_idle_tick)) % IDLE_TICKS_PER_WRITE;
        held.moved |= held.playhead != saved.playhead && (!is_idle_tick || self.idle_ticks == 0);
        held.edited |= saved.edited;
        held.lines += &saved.lines;
        (held.playhead, held.inputs) = (saved.playhead, saved.inputs);
        self.resting &= !saved.edited;
    }

    pub(super) fn rename(&mut self, name: String) {
        let held = &mut self.current;
        (held.name, held.edited, held.scratch, held.displaced) = (name, true, false, false);
        (self.home, self.resting) = (None, false);
    }

    /// The next write, if one is due and none is under way; and whether it starts a copy.
    pub(super) fn next_write(&mut self) -> Option<(Write, bool)> {
        if !self.has_shelf || self.resting || self.writing.is_some() {
            return None;
        }
        let held = self.all().find(|held| held.needs_writing())?;
        let (key, is_copy) = (held.key, held.displaced);
        let name = match held.id {
            Some(_) => held.name.clone(),
            None if is_copy => self.unused_name(&format!("{} (copy)", held.name)),
            None => self.unused_name(&held.name),
        };
        let held = self.find(|held| held.key == key)?;
        let edited = std::mem::take(&mut held.edited);
        (held.name, held.moved, held.displaced) = (name.clone(), false, false);
        let (lines, playhead) = (held.lines[held.stored..].to_owned(), held.playhead.clone());
        let write =
            Write { id: held.id, name, offset: held.stored, lines, playhead, inputs: held.inputs, edited };
        self.writing = Some(Writing { key, length: write.offset + write.lines.len(), edited });
        Some((write, is_copy))
    }

    fn unused_name(&self, name: &str) -> String {
        let (mut unused, mut number) = (name.to_owned(), 1);
        while self.cards.iter().any(|card| card.name == unused) {
            number += 1;
            unused = format!("{name} {number}");
        }
        unused
    }

    /// `outcome` is the playground's id, or `None` if another tab has changed or deleted it.
    pub(super) fn written(&mut self, outcome: Result<Option<u32>, Trouble>) {
        let Some(Writing { key, length, edited }) = self.writing.take() else { return };
        if let Some(held) = self.find(|held| held.key == key) {
            match outcome {
                Ok(Some(id)) => (held.id, held.stored) = (Some(id), length),
                Ok(None) => (held.id, held.stored, held.displaced) = (None, 0, true),
                Err(_) => held.moved = true,
            }
            held.edited |= edited && !matches!(outcome, Ok(Some(_)));
        }
        self.trouble = outcome.err();
        self.resting = self.trouble.is_some();
        self.let_go();
    }

    fn let_go(&mut self) {
        let needed = [self.home, self.writing.as_ref().map(|writing| writing.key)];
        self.closed.retain(|held| held.needs_writing() || needed.contains(&Some(held.key)));
    }
}
