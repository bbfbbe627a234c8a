//! The playground behind the page: a journal of inputs, and a playhead that moves through it.
//!
//! Live play and replay are one mechanism. `Submit` only adds to the journal, and the [`Head`]
//! works its way through whatever the journal holds, a tick at a time. To go back, it is replaced by
//! an earlier copy of itself, and played forward again to the tick wanted.

mod checkpoints;
mod demo;
mod head;

use checkpoints::Checkpoints;
use head::{Head, Next};

use crate::error::{Error, Result};
use crate::protocol::{
    Action, Anchor, Answer, ConsoleEvent, Input, Journal, JournalEdit, Pace, Playhead, Reply, Request,
    Status, Watch,
};
use crate::shell::script::Script;
use crate::shell::{self, sample};
use crate::view;

/// The most ticks in one reply: some tens of milliseconds, so that Cancel is heard.
const SLICE_TICKS: u64 = 40_000;
/// The most commands in one reply, since each brings its outcome.
const SLICE_COMMANDS: u32 = 1_000;
const MAX_INPUT_BYTES: usize = 256 << 20;

pub struct Playground {
    journal: Journal,
    head: Head,
    checkpoints: Checkpoints,
    /// How far the head has ever been since the last fork. Before that it is in the past.
    furthest_tick: u64,
    /// The command that a `Seek` is on its way to.
    seeking: Option<u32>,
    watch: Watch,
    /// What the next reply will carry.
    reply: Reply,
}

impl Default for Playground {
    fn default() -> Self {
        Self::open(Journal::default()).expect("a journal with no settings and no inputs is valid")
    }
}

impl Playground {
    pub fn open(journal: Journal) -> Result<Self> {
        let head = Head::new(&journal)?;
        let (checkpoints, watch, reply) = (Checkpoints::new(&head), Watch::default(), Reply::default());
        Ok(Self { journal, head, checkpoints, furthest_tick: 0, seeking: None, watch, reply })
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn session(&self) -> &shell::Session {
        &self.head.session
    }

    pub fn handle(&mut self, request: Request) -> Reply {
        let answer = self.act(request).unwrap_or_else(|error| Some(Answer::Refused(error.into_problem())));
        let frame = answer.is_none().then(|| view::frame(&self.head.session, &self.watch, &self.head.story));
        Reply { playhead: self.playhead(), frame, answer, ..std::mem::take(&mut self.reply) }
    }

    fn act(&mut self, request: Request) -> Result<Option<Answer>> {
        match request {
            Request::OpenDemo { seed, start } => {
                self.replace(demo::journal(seed, start))?;
                self.run(false, |_, _| false);
                self.checkpoints.keep(&self.head);
                self.head.step = Some(demo::welcome());
                self.reply.step.clone_from(&self.head.step);
            }
            Request::Open(journal) => self.replace(journal)?,
            Request::Submit(text) => self.submit(&text)?,
            Request::AddFile { name, bytes } => {
                check_size(bytes.len())?;
                self.append(vec![Action::File { name, bytes }]);
            }
            Request::Cancel => self.cancel(),
            Request::Advance(pace) => self.advance(pace),
            Request::Back => self.back(),
            Request::Seek { command } => self.seek(command),
            Request::Watch(watch) => self.watch = watch,
            question => return self.answer(question).map(Some),
        }
        Ok(None)
    }

    fn answer(&self, question: Request) -> Result<Answer> {
        let session = &self.head.session;
        let keyspace = session.driver.keyspace.as_deref();
        Ok(match question {
            Request::Complete { text, cursor } => {
                let phrases = shell::command_phrases();
                let phrases: Vec<&str> = phrases.iter().map(String::as_str).collect();
                let cursor = text.floor_char_boundary(cursor as usize);
                Answer::Completions(shell::complete::complete(
                    &text,
                    cursor,
                    session.world.schema(),
                    keyspace,
                    &phrases,
                ))
            }
            Request::Lesson(request) => Answer::Lesson(crate::lesson::answer(request, session)),
            Request::IsRunnable(text) => {
                Answer::Runnable(Script::new(&text).last().is_some_and(|last| last.terminated))
            }
            _ => {
                let table = view::watched_table(session, &self.watch).ok_or_else(|| {
                    Error::shell("There is no table yet").hint("HELP CREATE shows how to make one.")
                })?;
                let base = table.view.as_ref().and_then(|view| session.world.schema().table_by_id(view.base));
                let inputs = if self.is_in_past() { self.head.next_input } else { self.journal.inputs.len() };
                Answer::Command(sample::write_statement(base.unwrap_or(table), keyspace, inputs as u64))
            }
        })
    }

    fn replace(&mut self, journal: Journal) -> Result<()> {
        *self = Self { watch: self.watch.clone(), ..Self::open(journal)? };
        self.reply.journal = Some(JournalEdit::Replace(self.journal.clone()));
        Ok(())
    }

    fn is_in_past(&self) -> bool {
        self.head.ticks < self.furthest_tick
    }

    fn submit(&mut self, text: &str) -> Result<()> {
        check_size(text.len())?;
        let commands: Vec<String> = Script::new(text).map(|command| command.text().to_owned()).collect();
        match &commands[..] {
            [] => {}
            [only] if self.head.session.is_busy() && shell::is_fault(only) => self.interrupt(only),
            _ => self.append(commands.into_iter().map(Action::Command).collect()),
        }
        Ok(())
    }

    fn append(&mut self, actions: Vec<Action>) {
        self.leave_the_past();
        let anchor = Anchor::After(self.head.session.world.now());
        self.splice(
            self.journal.inputs.len(),
            actions.into_iter().map(|action| Input { action, anchor }).collect(),
        );
    }

    /// Journals a command for this very tick, ahead of the inputs that wait their turn.
    fn interrupt(&mut self, text: &str) {
        self.leave_the_past();
        let waiting = &self.journal.inputs[self.head.next_input..];
        let earlier =
            waiting.iter().take_while(|input| matches!(input.anchor, Anchor::During { .. })).count();
        let anchor = if earlier == 0 { self.head.here() } else { waiting[0].anchor };
        let inputs =
            [&[Input { action: Action::Command(text.to_owned()), anchor }], &waiting[earlier..]].concat();
        self.splice(self.head.next_input + earlier, inputs);
    }

    fn cancel(&mut self) {
        self.leave_the_past();
        self.splice(self.head.next_input, Vec::new());
        if self.head.session.running().is_some() {
            self.interrupt("sim cancel");
            self.run(false, |head, journal| head.next_input == journal.inputs.len());
        }
    }

    /// Acting in the past forks: the old future is dropped.
    fn leave_the_past(&mut self) {
        if self.is_in_past() {
            self.splice(self.head.next_input, Vec::new());
            self.checkpoints.forget_after(self.head.ticks);
            self.furthest_tick = self.head.ticks;
            self.reply.console.push(ConsoleEvent::Forked { command: self.head.session.commands() });
        }
        self.seeking = None;
    }

    /// Several splices in one request reach the page as one.
    fn splice(&mut self, keep: usize, inputs: Vec<Input>) {
        self.journal.apply(JournalEdit::Splice { keep: keep as u32, inputs });
        let keep = match self.reply.journal {
            Some(JournalEdit::Splice { keep: earlier, .. }) => keep.min(earlier as usize),
            _ => keep,
        };
        self.reply.journal =
            Some(JournalEdit::Splice { keep: keep as u32, inputs: self.journal.inputs[keep..].to_vec() });
    }

    fn advance(&mut self, pace: Pace) {
        if let Some(command) = self.seeking {
            return self.seek_on(command);
        }
        match pace {
            Pace::Step => self.step(),
            Pace::Skip => drop(self.run(false, |_, _| false)),
            Pace::Hurry => drop(self.run(false, |head, journal| !head.has_backlog(journal))),
            Pace::Idle { micros } => {
                let until = self.head.session.world.now().plus_micros(micros.clamp(0, 86_400_000_000));
                while matches!(self.head.next(&self.journal), Next::Nothing)
                    && self.head.idle(until, &mut self.reply.console)
                {
                    self.furthest_tick = self.furthest_tick.max(self.head.ticks);
                    if self.head.is_at_step() {
                        return self.reply.step.clone_from(&self.head.step);
                    }
                }
                self.step();
            }
        }
    }

    fn step(&mut self) {
        let from = self.head.ticks;
        self.run(true, |head, _| head.ticks > from && head.is_at_step());
        if self.head.ticks > from && self.head.is_at_step() {
            self.reply.step.clone_from(&self.head.step);
        }
    }

    /// Plays one slice. Returns false if the slice ended before `done` did, or the journal.
    fn run(&mut self, watched: bool, done: impl Fn(&Head, &Journal) -> bool) -> bool {
        let (ticks, commands) =
            (self.head.ticks + SLICE_TICKS, self.head.session.commands() + SLICE_COMMANDS);
        while !done(&self.head, &self.journal) {
            if self.head.ticks >= ticks || self.head.session.commands() >= commands {
                return false;
            }
            let known = self.reply.console.len();
            let is_last = |sought| self.head.session.commands() == sought;
            let watched = watched
                || self.watch.traces && self.seeking.map_or(!self.head.has_backlog(&self.journal), is_last);
            if !self.head.tick(&self.journal, watched, &mut self.reply.console) {
                break;
            }
            if self.head.ticks <= self.furthest_tick {
                // A replay neither downloads nor clears again, and a seek has nothing new to tell.
                let again =
                    self.reply.console.split_off(known).into_iter().filter(|_| self.seeking.is_none());
                self.reply.console.extend(again.filter(|event| {
                    matches!(event, ConsoleEvent::Started { .. } | ConsoleEvent::Finished { .. })
                }));
            }
            self.furthest_tick = self.furthest_tick.max(self.head.ticks);
            self.checkpoints.consider(&self.head, self.head.next_input == self.journal.inputs.len());
        }
        true
    }

    fn back(&mut self) {
        self.seeking = None;
        let target = self.head.step_before.or_else(|| {
            // The steps before this one were skipped, so they must be played to be known.
            let last = self.head.step_tick.checked_sub(1)?;
            self.replay_to(last);
            Some(self.head.step_tick)
        });
        self.replay_to(target.unwrap_or(0));
        self.reply.step.clone_from(&self.head.step);
    }

    fn replay_to(&mut self, tick: u64) {
        self.head = self.checkpoints.latest(|head| head.ticks <= tick).clone();
        let mut unheard = Vec::new();
        while self.head.ticks < tick
            && (self.head.tick(&self.journal, true, &mut unheard) || self.head.ring_next_timer())
        {
            unheard.clear();
        }
    }

    fn seek(&mut self, command: u32) {
        let nearest = self.checkpoints.latest(|head| head.session.commands() <= command);
        if self.head.session.commands() > command || nearest.ticks > self.head.ticks {
            self.head = nearest.clone();
        }
        self.seek_on(command);
    }

    fn seek_on(&mut self, command: u32) {
        self.seeking = Some(command);
        let arrived = |head: &Head, journal: &Journal| {
            head.session.commands() > command
                || (head.session.commands() == command && head.next(journal).starts_a_command())
        };
        if self.run(false, arrived) {
            self.seeking = None;
        }
    }

    fn playhead(&self) -> Playhead {
        let (head, session) = (&self.head, &self.head.session);
        let waiting = self.journal.inputs.len() - head.next_input;
        let script = (waiting > 1 && !self.is_in_past())
            .then_some((head.next_input as u64, self.journal.inputs.len() as u64));
        Playhead {
            status: match head.next(&self.journal) {
                _ if self.seeking.is_some() => Status::Seeking,
                Next::Nothing => Status::Idle,
                _ => Status::Busy,
            },
            now: session.world.now(),
            start: self.journal.start,
            commands: session.commands(),
            running: session.running(),
            backlog: !self.is_in_past() && head.has_backlog(&self.journal),
            in_past: self.is_in_past(),
            can_go_back: head.ticks > 0,
            progress: session.progress().or(script),
        }
    }
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_INPUT_BYTES {
        return Err(Error::limit(format!("A script or a file can be at most {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    Ok(())
}
