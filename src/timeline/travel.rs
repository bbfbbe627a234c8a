//! Moving the playhead: playing a slice of the journal, and going to a chosen moment.

use super::Playground;
use super::format::Place;
use super::head::{Head, Next};
use super::history::History;
use crate::protocol::{ConsoleEvent, PARTS_PER_COMMAND, Pace};

/// The most ticks in one reply: some tens of milliseconds, so that Cancel is heard.
const SLICE_TICKS: u64 = 40_000;
/// The most commands in one reply, since each brings its outcome.
const SLICE_COMMANDS: u32 = 1_000;
const LONGEST_IDLE_MICROS: i64 = 86_400_000_000;

/// A moment that may take several slices to reach.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Just before this command.
    Command(u32),
    /// The first visible step from this tick on.
    Step(u64),
    /// The last visible step up to this tick. The steps there were skipped, so they must be played
    /// to be known.
    StepBefore(u64),
    /// Where a saved playground stood.
    Place(Place),
    /// The end of a journal that was played before, and then perhaps a place in it.
    End(Option<Place>),
}

/// How a stretch of the journal is played.
#[derive(Clone, Copy)]
pub struct Watching {
    /// Ticks leave steps once the head is this far on in both.
    ticks: u64,
    inputs: usize,
}

pub const WATCHED: Watching = Watching { ticks: 0, inputs: 0 };
pub const UNWATCHED: Watching = Watching { ticks: u64::MAX, inputs: 0 };

impl Playground {
    pub(super) fn advance(&mut self, pace: Pace) {
        if let Some(goal) = self.goal {
            return self.pursue(goal);
        }
        match pace {
            // As with a pasted script, only the last command of a file is shown step by step.
            Pace::Step if self.head.session.is_sourcing() && !self.is_in_past() => {
                self.run(UNWATCHED, &|head, _| !head.session.is_sourcing());
            }
            Pace::Step => self.step(),
            Pace::Skip => drop(self.run(UNWATCHED, &|_, _| false)),
            Pace::Hurry => drop(self.run(UNWATCHED, &|head, history| !head.has_backlog(history))),
            Pace::Idle { micros } => {
                let until = self.head.session.world.now().plus_micros(micros.clamp(0, LONGEST_IDLE_MICROS));
                if matches!(self.head.next(&self.history), Next::Nothing) {
                    self.latest_time = self.latest_time.max(until);
                }
                self.step();
            }
        }
    }

    fn step(&mut self) {
        let from = self.head.ticks;
        self.run(WATCHED, &|head, _| head.ticks > from && head.is_at_step());
        if self.head.ticks > from && self.head.is_at_step() {
            self.reply.step.clone_from(&self.head.step);
        }
    }

    /// Plays one slice. Returns false if the slice ended before `done` did, or the journal.
    pub(super) fn run(&mut self, watching: Watching, done: &dyn Fn(&Head, &History) -> bool) -> bool {
        let (ticks, commands) =
            (self.head.ticks + SLICE_TICKS, self.head.session.commands() + SLICE_COMMANDS);
        while !done(&self.head, &self.history) {
            if self.head.ticks >= ticks || self.head.session.commands() >= commands {
                return false;
            }
            let watched = self.head.ticks >= watching.ticks && self.head.next_input >= watching.inputs;
            if !self.tick(watched || self.is_traced()) {
                break;
            }
        }
        true
    }

    /// A sequence diagram needs the events of the last command, even if its steps are skipped.
    fn is_traced(&self) -> bool {
        self.watch.traces
            && match self.goal {
                Some(Goal::Command(command)) => self.head.session.commands() == command,
                _ => !self.head.has_backlog(&self.history),
            }
    }

    fn tick(&mut self, watched: bool) -> bool {
        let (is_replay, known) = (self.is_in_past(), self.reply.console.len());
        // A seek through the past has nothing new to tell.
        let mut console = (!is_replay || self.goal.is_none()).then_some(&mut self.reply.console);
        // Past the journal, time runs on to where the clock has stood before.
        let is_behind = is_replay || self.head.session.world.now() < self.latest_time;
        let ticked = self.head.tick(&mut self.history, watched, console.as_deref_mut())
            || is_behind && self.head.idle(self.latest_time, &mut self.history, console);
        if is_replay || matches!(self.goal, Some(Goal::Place(_) | Goal::End(_))) {
            // What has been played before downloads nothing again.
            let again = self.reply.console.split_off(known).into_iter();
            self.reply.console.extend(again.filter(|event| !matches!(event, ConsoleEvent::Download { .. })));
        }
        if self.head.session.commands() as usize > self.starts.len() {
            self.starts.resize(self.head.session.commands() as usize, self.head.ticks - 1);
        }
        self.furthest_tick = self.furthest_tick.max(self.head.ticks);
        self.latest_time = self.latest_time.max(self.head.session.world.now());
        self.checkpoints.consider(&self.head, self.head.next_input == self.history.len());
        ticked
    }

    pub(super) fn back(&mut self) {
        let unseen = Goal::StepBefore(self.head.step_tick.saturating_sub(1));
        self.go(self.head.step_before.map_or(unseen, Goal::Step));
    }

    /// The tick before a command's first, and its last so far.
    fn span(&self, command: usize) -> (u64, u64) {
        let start = |command: usize| self.starts.get(command).copied().unwrap_or(self.furthest_tick);
        (start(command), start(command + 1))
    }

    pub(super) fn scrub(&mut self, place: u32) {
        let (command, part) = (place / PARTS_PER_COMMAND, u64::from(place % PARTS_PER_COMMAND));
        let (from, to) = self.span(command as usize);
        self.go(Goal::Step(from + ((to - from) * part).div_ceil(PARTS_PER_COMMAND.into())));
    }

    /// The place that [`Playground::scrub`] would come here from.
    pub(super) fn scrubbed(&self) -> u32 {
        let Some(command) = self.head.session.commands().checked_sub(1) else { return 0 };
        let (from, to) = self.span(command as usize);
        let part = (self.head.ticks - from) * u64::from(PARTS_PER_COMMAND) / (to - from);
        command.saturating_mul(PARTS_PER_COMMAND).saturating_add(part as u32)
    }

    /// Takes up the nearest checkpoint, unless the head is nearer, and plays the first slice.
    pub(super) fn go(&mut self, goal: Goal) {
        let is_before = |head: &Head| match goal {
            Goal::Command(command) => head.session.commands() <= command,
            Goal::Step(tick) | Goal::StepBefore(tick) => head.ticks <= tick,
            Goal::Place(place) => head.next_input < place.inputs,
            Goal::End(_) => true,
        };
        let nearest = self.checkpoints.latest(is_before);
        let missed_steps = self.head.ticks > self.watching(goal).ticks;
        if !is_before(&self.head) || nearest.ticks > self.head.ticks || missed_steps {
            self.head = nearest.clone();
        }
        self.pursue(goal);
    }

    /// Only the last stretch is watched, which is enough to draw the step at its end.
    fn watching(&self, goal: Goal) -> Watching {
        match goal {
            Goal::Step(tick) | Goal::StepBefore(tick) => {
                let started = self.starts.partition_point(|start| *start < tick);
                Watching { ticks: self.span(started.saturating_sub(2)).0, inputs: 0 }
            }
            // An input made in mid-request comes after the one that began the request.
            Goal::Place(Place { inputs, ticks: Some(_), .. }) => {
                Watching { ticks: 0, inputs: inputs.saturating_sub(16) }
            }
            _ => UNWATCHED,
        }
    }

    fn pursue(&mut self, goal: Goal) {
        self.goal = Some(goal);
        let furthest = self.furthest_tick;
        let arrived = |head: &Head, history: &History| match goal {
            Goal::Command(command) => {
                let is_next = head.next(history).starts_a_command() || head.session.is_about_to_start();
                head.session.commands() > command || (head.session.commands() == command && is_next)
            }
            // Bulk work has no steps to stop at.
            Goal::Step(tick) if head.ticks >= tick => {
                tick == 0 || head.is_at_step() || head.session.progress().is_some() || head.ticks >= furthest
            }
            Goal::StepBefore(tick) => head.ticks >= tick,
            Goal::Place(place) => head.has_reached(place, history),
            Goal::Step(_) | Goal::End(_) => false,
        };
        if !self.run(self.watching(goal), &arrived) {
            return;
        }
        self.goal = None;
        match goal {
            Goal::StepBefore(_) => self.go(Goal::Step(self.head.step_tick)),
            Goal::End(Some(place)) => self.go(Goal::Place(place)),
            Goal::Step(_) | Goal::Place(Place { ticks: Some(_), .. }) if self.head.is_at_step() => {
                self.reply.step.clone_from(&self.head.step);
            }
            _ => {}
        }
    }
}
