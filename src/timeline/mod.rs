//! The playground behind the page: a journal of inputs, and a playhead that moves through it.
//!
//! Live play and replay are one mechanism. `Submit` only adds to the journal, and the [`Head`]
//! works its way through whatever the journal holds, a tick at a time. To go back, it is replaced by
//! an earlier copy of itself, and played forward again to the tick wanted.

mod checkpoints;
mod demo;
mod edit;
pub mod format;
mod head;
mod history;
pub mod link;
mod travel;

use checkpoints::Checkpoints;
use format::{Document, Place};
use head::{Head, Next};
use history::History;
use travel::{Goal, UNWATCHED};

use crate::error::{Error, Result};
use crate::protocol::{
    Answer, ConsoleEvent, Journal, PARTS_PER_COMMAND, Playhead, Reply, Request, Saved, Status, Timestamp,
    Watch,
};
use crate::shell::script::Script;
use crate::shell::{self, sample};
use crate::view;

pub struct Playground {
    history: History,
    head: Head,
    checkpoints: Checkpoints,
    /// For each command played so far, the tick before its first.
    starts: Vec<u64>,
    /// How far the head has ever been since the last fork. Before that it is in the past.
    furthest_tick: u64,
    latest_time: Timestamp,
    /// What a seek is on its way to.
    goal: Option<Goal>,
    /// Where the saved text says that the head is. A seek under way does not count.
    place: Place,
    watch: Watch,
    /// What the next reply will carry.
    reply: Reply,
    is_fresh: bool,
    futures_changed: bool,
    told_divergence: bool,
}

impl Default for Playground {
    fn default() -> Self {
        Self::open(Journal::default()).expect("a journal with no settings and no inputs is valid")
    }
}

impl Playground {
    pub fn open(journal: Journal) -> Result<Self> {
        Self::of(History::new(journal))
    }

    fn of(history: History) -> Result<Self> {
        let head = Head::new(&history.header)?;
        Ok(Self {
            checkpoints: Checkpoints::new(&head),
            starts: Vec::new(),
            furthest_tick: 0,
            latest_time: history.header.start,
            goal: None,
            place: Place::default(),
            watch: Watch::default(),
            reply: Reply::default(),
            is_fresh: true,
            futures_changed: true,
            told_divergence: false,
            history,
            head,
        })
    }

    pub fn journal(&self) -> Journal {
        self.history.journal()
    }

    pub fn session(&self) -> &shell::Session {
        &self.head.session
    }

    pub fn handle(&mut self, request: Request) -> Reply {
        let answer = self.act(request).unwrap_or_else(|error| Some(Answer::Refused(error.into_problem())));
        let frame = answer.is_none().then(|| view::frame(&self.head.session, &self.watch, &self.head.story));
        let saved = answer.is_none().then(|| self.saved());
        Reply { playhead: self.playhead(), frame, saved, answer, ..std::mem::take(&mut self.reply) }
    }

    fn act(&mut self, request: Request) -> Result<Option<Answer>> {
        match request {
            Request::OpenDemo { seed, start } => {
                self.replace(demo::journal(seed, start))?;
                self.run(UNWATCHED, &|_, _| false);
                self.checkpoints.keep(&self.head);
                self.head.step = Some(demo::welcome());
                self.reply.step.clone_from(&self.head.step);
            }
            Request::OpenEmpty => self.replace(demo::empty())?,
            Request::Open(journal) => self.replace(journal)?,
            Request::OpenSaved(bytes) => self.resume(format::read(&bytes)?)?,
            Request::OpenLink(text) => self.resume(link::read(&text)?)?,
            Request::Submit(text) => self.submit(&text)?,
            Request::Call(text) => {
                self.submit(&text)?;
                self.head.json_inputs = self.head.next_input + 1..self.history.len() + 1;
            }
            Request::AddFile { name, bytes } => self.add_file(name, bytes)?,
            Request::Cancel => self.cancel(),
            Request::Advance(pace) => self.advance(pace),
            Request::Back => self.back(),
            Request::Seek { command } => self.go(Goal::Command(command)),
            Request::Scrub(place) => self.scrub(place),
            Request::Recover(tip) => self.recover(tip)?,
            Request::Reset => self.recover(self.history.origin)?,
            Request::SharedFile(name) => {
                let bytes = self.history.shared_text(self.place).into_bytes();
                self.reply.console.push(ConsoleEvent::Download { name, bytes });
            }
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
            Request::PreviewImport(request) => {
                Answer::ImportPreview(shell::copy::preview(request, session).into())
            }
            Request::Lesson(request) => Answer::Lesson(crate::lesson::answer(request, session)),
            Request::Link { base } => Answer::Link(link::write(&self.history, self.place, &base)),
            Request::Model(question) => {
                let report = shell::lab_report(session, &question, view::watched_table(session, &self.watch));
                Answer::Model(report.map(Box::new).map_err(Error::into_problem))
            }
            Request::IsRunnable(text) => {
                Answer::Runnable(Script::new(&text).last().is_some_and(|last| last.terminated))
            }
            _ => {
                let table = view::watched_table(session, &self.watch).ok_or_else(|| {
                    Error::shell("There is no table yet").hint("HELP CREATE shows how to make one.")
                })?;
                let base = table.view.as_ref().and_then(|view| session.world.schema().table_by_id(view.base));
                let inputs = if self.is_in_past() { self.head.next_input } else { self.history.len() };
                Answer::Command(sample::write_statement(base.unwrap_or(table), keyspace, inputs as u64))
            }
        })
    }

    fn replace(&mut self, journal: Journal) -> Result<()> {
        *self = Self { watch: self.watch.clone(), ..Self::open(journal)? };
        Ok(())
    }

    /// Plays nothing yet, so that the page has the text before any command of it can crash.
    fn resume(&mut self, Document { history, place }: Document) -> Result<()> {
        let opened = Self::of(history).map_err(|error| {
            Error::shell("This playground has a setting that this Ringlab cannot use.")
                .hint(error.to_string())
        })?;
        // The future of a rewound playground is played first, for the timeline to show.
        let goal = if place.rewound { Goal::End(Some(place)) } else { Goal::Place(place) };
        *self = Self { watch: self.watch.clone(), goal: Some(goal), place, latest_time: place.now, ..opened };
        Ok(())
    }

    fn is_in_past(&self) -> bool {
        self.head.ticks < self.furthest_tick
    }

    fn saved(&mut self) -> Saved {
        if self.goal.is_none() {
            self.place = self.head.place(&self.history, self.is_in_past());
        }
        let diverged = self.history.diverged.filter(|_| !self.told_divergence);
        self.told_divergence |= diverged.is_some();
        let fresh = std::mem::take(&mut self.is_fresh);
        Saved {
            fresh,
            lines: std::mem::take(&mut self.history.log.lines),
            playhead: self.history.log.playhead(self.place),
            edited: std::mem::take(&mut self.history.log.edited) && !fresh,
            inputs: self.history.len() as u32,
            futures: std::mem::take(&mut self.futures_changed).then(|| self.history.futures()),
            diverged,
        }
    }

    fn playhead(&self) -> Playhead {
        let (head, session) = (&self.head, &self.head.session);
        let waiting = self.history.len() - head.next_input;
        let script = (waiting > 1 && !self.is_in_past())
            .then_some((head.next_input as u64, self.history.len() as u64));
        Playhead {
            status: match head.next(&self.history) {
                _ if self.goal.is_some() => Status::Seeking,
                Next::Nothing => Status::Idle,
                _ => Status::Busy,
            },
            now: session.world.now(),
            start: self.history.header.start,
            commands: session.commands(),
            running: session.running(),
            backlog: !self.is_in_past() && head.has_backlog(&self.history),
            in_past: self.is_in_past(),
            can_go_back: head.ticks > 0,
            place: self.scrubbed(),
            last_place: (self.starts.len() as u32).saturating_mul(PARTS_PER_COMMAND),
            progress: session.progress().or(session.script_progress()).or(script),
        }
    }
}
