//! Changing from one playground to another, and taking in the saved text that the engine sends.

use std::mem::discriminant;

use ringlab_protocol::{Problem, Request, Saved, Status, Timestamp, Watch};

use super::{Errand, Note};
use crate::state::library::Held;
use crate::state::recovery::Recovery;
use crate::state::{DEMO_SEED, State, Wish, pace};

impl State {
    pub(in crate::state) fn open_demo(&mut self, start: Timestamp) {
        self.open(Held::named("Playground".to_owned()), Request::OpenDemo { seed: DEMO_SEED, start });
    }

    pub(in crate::state) fn open_link(&mut self, payload: String) {
        self.open(Held::named("Shared playground".to_owned()), Request::OpenLink(payload));
    }

    /// Puts the user's playground aside for one that is not saved. `request` must open one.
    pub fn begin_scratch(&mut self, request: Request) {
        let mut held = Held::named("Lesson".to_owned());
        held.scratch = true;
        self.open(held, request);
    }

    /// Goes back to the user's own playground.
    pub fn end_scratch(&mut self) {
        match self.library.home {
            Some(key) => self.reopen(key),
            None if self.library.is_scratch() => self.resume(),
            None => {}
        }
    }

    /// The playground is saved from now on, under this name.
    pub fn keep_scratch(&mut self, name: String) {
        self.library.rename(name);
    }

    pub(super) fn resume(&mut self) {
        self.errand(if self.library.has_shelf { Errand::Read(None) } else { Errand::Demo });
    }

    pub(super) fn reopen(&mut self, key: u32) {
        let held = self.library.closed.iter().find(|held| held.key == key);
        if let Some((name, file)) = held.map(|held| (held.name.clone(), held.file())) {
            let mut held = Held::named(name);
            held.key = key;
            self.open(held, Request::OpenSaved(file));
        }
    }

    pub(in crate::state) fn open(&mut self, held: Held, request: Request) {
        (self.keeping.reading, self.keeping.panel) = (false, None);
        if self.library.current.key != 0 {
            self.keeping.note = None;
        }
        // An engine that could not replay one playground may well open another.
        if matches!(self.recovery, Recovery::Failed) {
            self.recovery = Recovery::Healthy;
        }
        self.keeping.openings.push_back((discriminant(&request), held));
        self.queue.push_back(request);
        let mut watch = Watch { table: None, node: None, key: None, ..Watch::clone(&self.watch) };
        watch.storage.source = None;
        if watch != *self.watch {
            self.set_watch(watch);
        }
    }

    /// What the answered request was to open, if anything.
    pub(in crate::state) fn take_opening(&mut self, asked: &Request) -> Option<Held> {
        let is_own = matches!(self.recovery, Recovery::Healthy);
        let opening = self.keeping.openings.pop_front_if(|(kind, _)| is_own && *kind == discriminant(asked));
        opening.map(|(_, held)| held)
    }

    /// The page is never left empty: after a bad link comes the user's own playground, and after that the demo.
    pub(in crate::state) fn refuse_opening(&mut self, held: &Held, problem: Problem) {
        self.fail(format!("{} {}", problem.message, problem.hint.unwrap_or_default()));
        match (self.library.current.key, held.id) {
            (0, None) => self.resume(),
            (0, Some(_)) => self.errand(Errand::Demo),
            _ => {}
        }
    }

    pub(in crate::state) fn take_saved(&mut self, mut saved: Saved, opening: Option<Held>, asked: &Request) {
        self.keeping.note.take_if(|note| saved.edited && matches!(note, Note::Reset(_)));
        if let Some(futures) = saved.futures.take() {
            match (futures.first().filter(|_| saved.edited), asked, self.recovery) {
                (Some(left), Request::Reset, _) => self.keeping.note = Some(Note::Reset(left.tip)),
                (Some(left), Request::Cancel, Recovery::Replaying { .. }) => self.tell_undone(&left.first),
                _ => {}
            }
            self.keeping.futures = futures;
        }
        if let Some(command) = saved.diverged {
            self.keeping.note = Some(Note::Diverged(command));
        }
        if !saved.fresh {
            self.library.extend(saved, pace::is_idle_tick(asked));
        } else if matches!(self.recovery, Recovery::Healthy) {
            let is_link = matches!(asked, Request::OpenLink(_));
            self.library.open(opening.unwrap_or_else(|| Held::named("Playground".to_owned())), saved);
            if self.library.current.key > 1 && !is_link && !self.library.is_scratch() {
                self.errand(Errand::Bookmark(self.library.current.id));
            }
            self.opened();
        }
    }

    /// Forgets what belonged to the playground before.
    fn opened(&mut self) {
        (self.transcript, self.playing, self.notice) = Default::default();
        (self.player.paused, self.keeping.arriving, self.keeping.bookmark) = (false, true, None);
        self.player.wish(Wish::Nothing);
    }

    /// A playground that stood at a step, or in its past, opens paused there.
    pub(in crate::state) fn arrive(&mut self) {
        if self.playhead.status != Status::Seeking && std::mem::take(&mut self.keeping.arriving) {
            let at_a_step = self.playhead.status == Status::Busy && self.playing.is_some();
            self.player.paused |= at_a_step || self.playhead.in_past;
        }
    }
}
