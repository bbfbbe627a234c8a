//! Changing the journal: new inputs, forks, and the way back to an abandoned future.

use super::Playground;
use super::format::{Log, Place};
use super::history::Id;
use super::travel::{Goal, UNWATCHED};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Action, Anchor, ConsoleEvent, Input};
use crate::shell::{self, script::Script};

/// Kept free in the saved text for outcomes, faults and forks, which are never refused.
const SPARE_BYTES: usize = 32 << 20;

impl Playground {
    pub(super) fn submit(&mut self, text: &str) -> Result<()> {
        limits::FILE.check(text.len())?;
        let commands: Vec<_> = Script::new(text).take(limits::HISTORY.count() + 1).collect();
        match &commands[..] {
            [] => {}
            [only] if self.head.session.is_busy() && shell::is_fault(only.text()) => {
                self.interrupt(only.written())
            }
            _ => self.append(
                commands.iter().map(|command| Action::Command(command.written().to_owned())).collect(),
            )?,
        }
        Ok(())
    }

    pub(super) fn add_file(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        limits::FILE.check(bytes.len())?;
        let is_last = self.head.next_input == self.history.len();
        if is_last && self.head.session.files.get(&name).is_some_and(|known| **known == *bytes) {
            return Ok(());
        }
        self.append(vec![Action::File { name, bytes }])
    }

    fn append(&mut self, actions: Vec<Action>) -> Result<()> {
        let bytes = self.history.log.bytes + actions.iter().map(Log::size_of).sum::<usize>() + SPARE_BYTES;
        let room =
            limits::HISTORY.check(self.history.entries.len() + actions.len()).and(limits::SAVED.check(bytes));
        room.map_err(|error| error.hint("Start a new playground for this."))?;
        self.leave_the_past();
        let anchor = Anchor::After(self.head.session.world.now());
        actions.into_iter().for_each(|action| self.history.push(Input { action, anchor }));
        Ok(())
    }

    /// Journals a command for this very tick, ahead of the inputs that wait their turn.
    fn interrupt(&mut self, text: &str) {
        self.leave_the_past();
        let (mut place, mut anchor) = (self.head.next_input, self.head.here());
        while let Some(Input { anchor: earlier @ Anchor::During { .. }, .. }) = self.history.input(place) {
            (place, anchor) = (place + 1, *earlier);
        }
        self.history.insert(place, Input { action: Action::Command(text.to_owned()), anchor });
    }

    pub(super) fn cancel(&mut self) {
        self.leave_the_past();
        self.abandon_the_rest();
        if self.head.session.running().is_some() || self.head.session.is_sourcing() {
            self.interrupt("sim cancel");
            self.run(UNWATCHED, &|head, history| head.next_input == history.len());
        }
    }

    /// Acting in the past forks.
    fn leave_the_past(&mut self) {
        if self.is_in_past() {
            self.abandon_the_rest();
            self.forget_the_rest();
        }
        self.latest_time = self.head.session.world.now();
        self.goal = None;
    }

    fn abandon_the_rest(&mut self) {
        self.history.abandon(self.head.next_input);
        self.futures_changed = true;
    }

    /// What lies beyond the head is no longer what will happen.
    fn forget_the_rest(&mut self) {
        let command = self.head.session.commands();
        self.checkpoints.forget_after(self.head.ticks);
        self.starts.truncate(command as usize);
        (self.furthest_tick, self.latest_time) = (self.head.ticks, self.head.session.world.now());
        self.reply.console.push(ConsoleEvent::Forked { command });
    }

    /// Makes the line to `tip` the journal, and goes to its end.
    pub(super) fn recover(&mut self, tip: Id) -> Result<()> {
        if tip as usize > self.history.entries.len() {
            return Err(Error::shell("This playground has no such future."));
        }
        let shared = self.history.switch(tip);
        // A head that has taken every shared input may have run past the next one of the new line.
        self.head = self.checkpoints.latest(|head| head.next_input < shared).clone();
        self.forget_the_rest();
        self.futures_changed = true;
        self.place = Place { inputs: self.history.len(), ..Place::default() };
        self.go(Goal::End(None));
        Ok(())
    }
}
