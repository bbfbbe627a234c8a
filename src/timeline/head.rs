//! The playhead: a session, and its place in the journal.

use super::format::{Place, outcome_hash};
use super::history::History;
use crate::error::Result;
use crate::narrate;
use crate::protocol::{Action, Anchor, Caption, ConsoleEvent, Journal, Step, Timestamp};
use crate::shell::{Notice, Options, Session};
use crate::view::Story;

/// The console shows this much of a command.
const MAX_ECHO_BYTES: usize = 20_000;
const DIVERGED: &str = "This command answered differently when the playground was saved, with another release of \
                        Ringlab.";

/// Where the console's news goes, if anywhere.
pub type Console<'a> = Option<&'a mut Vec<ConsoleEvent>>;

#[derive(Clone)]
pub struct Head {
    pub session: Session,
    pub story: Story,
    pub next_input: usize,
    /// While `next_input` is among these, results are also told in JSON.
    pub json_inputs: std::ops::Range<usize>,
    /// Counts every tick, seen or not, and so names a moment exactly.
    pub ticks: u64,
    /// The last visible step, if it was watched, and its tick.
    pub step: Option<Step>,
    pub step_tick: u64,
    /// The tick of the step before that. `None` if steps between them were skipped unseen.
    pub step_before: Option<u64>,
    skipped_since_step: bool,
    command_started: u64,
    /// The tick that took the last input, and how many commands have ended since.
    input_taken: u64,
    ended: usize,
    /// Whether the running command has had a step of its own.
    command_shown: bool,
}

/// What the next tick will do.
#[derive(Clone, Copy)]
pub enum Next {
    /// An input that came in mid-request.
    Interruption,
    /// The session's own work.
    Work,
    /// A timer that falls due before the next input.
    Timer(Timestamp),
    Input(Timestamp),
    Nothing,
}

impl Next {
    pub fn starts_a_command(self) -> bool {
        matches!(self, Self::Interruption | Self::Input(_))
    }
}

impl Head {
    pub fn new(journal: &Journal) -> Result<Self> {
        let mut options = Options { seed: journal.seed, start: journal.start, ..Options::default() };
        journal.settings.iter().try_for_each(|(name, value)| options.settings.set(name, value))?;
        Ok(Self {
            session: Session::new(options)?,
            story: Story::default(),
            next_input: 0,
            json_inputs: 0..0,
            ticks: 0,
            step: None,
            step_tick: 0,
            step_before: None,
            skipped_since_step: false,
            command_started: 0,
            input_taken: 0,
            ended: 0,
            command_shown: false,
        })
    }

    /// This moment, as the anchor of an input made now.
    pub fn here(&self) -> Anchor {
        Anchor::During {
            command: self.session.commands().saturating_sub(1),
            ticks: self.ticks - self.command_started,
        }
    }

    pub fn place(&self, history: &History, rewound: bool) -> Place {
        let at_rest = matches!(self.next(history), Next::Input(_) | Next::Nothing);
        let ticks = (!at_rest).then_some(self.ticks - self.input_taken);
        Place { inputs: self.next_input, ticks, now: self.session.world.now(), rewound }
    }

    pub fn has_reached(&self, place: Place, history: &History) -> bool {
        self.next_input >= place.inputs
            && (place.ticks.is_some_and(|ticks| self.ticks - self.input_taken >= ticks)
                || self.next(history).starts_a_command())
    }

    pub fn is_at_step(&self) -> bool {
        self.step_tick == self.ticks && self.step.is_some()
    }

    /// Whether anything stands between the head and the start of the journal's last input.
    pub fn has_backlog(&self, history: &History) -> bool {
        match history.len() - self.next_input {
            0 => false,
            1 => matches!(self.next(history), Next::Work),
            _ => !matches!(self.next(history), Next::Interruption),
        }
    }

    pub fn next(&self, history: &History) -> Next {
        let (busy, due) = (self.session.is_busy(), self.session.world.next_due());
        match history.input(self.next_input).map(|input| input.anchor) {
            Some(Anchor::During { command, ticks })
                if (self.session.commands(), self.ticks - self.command_started)
                    >= (command.saturating_add(1), ticks) =>
            {
                Next::Interruption
            }
            _ if busy => Next::Work,
            Some(Anchor::During { .. }) => due.map_or(Next::Interruption, Next::Timer),
            Some(Anchor::After(time)) if due.is_some_and(|due| due <= time) => Next::Timer(time),
            Some(Anchor::After(time)) => Next::Input(time),
            None => Next::Nothing,
        }
    }

    /// Returns false at the end of the journal.
    pub fn tick(&mut self, history: &mut History, watched: bool, console: Console) -> bool {
        let next = self.next(history);
        // The start of a command is always watched, because the console must hear of it.
        self.session.watched = watched || next.starts_a_command();
        let is_bulk = self.session.progress().is_some();
        match next {
            Next::Nothing => return false,
            Next::Work => drop(self.session.tick()),
            Next::Timer(time) => drop(self.session.idle(time)),
            Next::Interruption | Next::Input(_) => {
                let Some(input) = history.input(self.next_input) else { return false };
                self.take_input(&input.action, next)
            }
        }
        self.skipped_since_step |= !self.session.watched && !is_bulk;
        self.close_tick(history, console);
        true
    }

    /// Lets time pass beyond the journal. Returns whether a timer fell due, which is a tick.
    pub fn idle(&mut self, until: Timestamp, history: &mut History, console: Console) -> bool {
        self.session.watched = true;
        let ticked = self.session.idle(until);
        if ticked {
            self.close_tick(history, console);
        }
        ticked
    }

    fn take_input(&mut self, action: &Action, how: Next) {
        self.next_input += 1;
        (self.input_taken, self.ended) = (self.ticks + 1, 0);
        if let Next::Input(time) = how {
            self.session.idle(time);
        }
        match (action, how) {
            (Action::File { name, bytes }, _) => {
                drop(self.session.files.insert(name.clone(), crate::Bytes::new(bytes)))
            }
            (Action::Command(text), Next::Interruption) => self.session.interrupt(text),
            (Action::Command(text), _) => {
                self.story.turn_page();
                self.session.enqueue(text);
                self.session.tick();
            }
        }
    }

    fn close_tick(&mut self, history: &mut History, mut console: Console) {
        self.ticks += 1;
        if let Some((command, keyspace)) = self.session.just_started.take() {
            (self.command_started, self.command_shown) = (self.ticks, false);
            if let Some(console) = &mut console {
                console.push(ConsoleEvent::Started {
                    command: self.session.commands() - 1,
                    keyspace,
                    text: crate::shell::shortened(command.text(), MAX_ECHO_BYTES),
                    label: command.label(),
                });
            }
        }
        let events = self.session.take_events();
        let mut caption = None;
        if !events.is_empty() {
            let world = &self.session.world;
            self.story.add(&events, world.now(), |node| world.node(node).running);
            caption = narrate::caption(&events);
        } else if !self.session.watched {
            self.story.turn_page();
        }
        while let Some(mut notice) = self.session.notices.pop_front() {
            if let Notice::Finished(result) = &mut notice {
                if !self.command_shown || self.skipped_since_step {
                    caption.get_or_insert_with(|| narrate::conclusion(result));
                }
                if !history.confirm(self.next_input, self.ended, outcome_hash(result)) {
                    history.diverged.get_or_insert(result.number);
                    result.remarks.notes.push(DIVERGED.to_owned());
                }
                self.ended += 1;
            }
            let Some(console) = &mut console else { continue };
            if let Notice::Finished(result) = &notice
                && self.json_inputs.contains(&self.next_input)
            {
                console.push(ConsoleEvent::Json(result.json()));
            }
            console.push(match notice {
                Notice::Cleared => ConsoleEvent::Cleared,
                Notice::Download(name, bytes) => ConsoleEvent::Download { name, bytes },
                Notice::Finished(result) => ConsoleEvent::Finished {
                    command: result.number,
                    outcome: Box::new(result.outcome(self.session.world.ring().partitioner)),
                },
            });
        }
        if let Some(caption) = caption {
            self.show(events, caption);
        }
    }

    fn show(&mut self, events: Vec<crate::protocol::Event>, caption: Caption) {
        self.step_before = (!self.skipped_since_step).then_some(self.step_tick);
        (self.step, self.step_tick) = (Some(Step { events, caption }), self.ticks);
        (self.skipped_since_step, self.command_shown) = (false, true);
    }
}
