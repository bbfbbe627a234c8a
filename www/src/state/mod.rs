//! All that the page remembers, and the one function that changes it.
//!
//! [`State::reduce`] takes an [`Action`] and returns [`Effect`]s for `runtime` to carry out. One
//! request is with the engine at a time; the user's wishes queue ahead of the player's.

mod calls;
mod course;
mod early;
mod keep;
mod lab;
mod library;
mod pace;
mod recovery;
mod showing;
#[cfg(test)]
mod tests;
mod transcript;
mod watching;

use std::collections::VecDeque;
use std::rc::Rc;

use ringlab_protocol::{
    Answer, ConsoleEvent, Frame, KeyLabel, Picture, Playhead, Reply, Request, Status, TableName, Timestamp,
    Watch,
};

use crate::shared::Shared;
pub use calls::Call;
use calls::Calls;
pub use course::{Chore, Course, Listing, Phase, Progress, Sitting, Study};
pub use keep::{Errand, Keep, Keeping, Note, Panel};
pub use lab::{Lab, LabAction, Tab};
pub use library::{Card, Library, Trouble, Write};
use pace::{Player, Wish};
pub use pace::{Playing, SPEEDS, UNROLL_MILLIS};
pub use recovery::Notice;
use recovery::Recovery;
pub use showing::Showing;
pub use transcript::{Entry, Mark, Transcript};

/// The opening demo is the same for everyone, so that a tutorial can describe it.
const DEMO_SEED: u64 = 1;

#[derive(Clone)]
pub enum Action {
    /// Starts the demo at this wall-clock time, as a new playground.
    Open(Timestamp),
    /// Opens a share link, or its fragment, as a new playground.
    OpenLink(String),
    Keep(Keep),
    Call(Call),
    Lab(LabAction),
    /// `Study::Open` opens a lesson.
    Study(Study),
    /// Console text, typed or clicked.
    Run(String),
    InsertRow,
    /// A file for later commands to name.
    AddFile(String, Vec<u8>),
    Cancel,
    Watch(Watch),
    /// Puts a picture on the stage.
    Show(Picture),
    /// Lights up the copies of a partition, or stops doing so.
    Follow(Option<(TableName, KeyLabel)>),
    Back,
    TogglePause,
    Step,
    Skip,
    /// In percent.
    Speed(u32),
    /// Goes to just before a command, and pauses.
    Seek(u32),
    /// Goes to the step at this `Playhead::place`, and pauses.
    Scrub(u32),
    /// Goes to just before a command, and plays.
    Replay(u32),
    /// Goes to just after a command, and shows its sequence diagram.
    Trace(u32),
    /// Leaves the past for the end of the journal.
    Present,
    /// Opens the caption's "Why?" and pauses for reading, or closes it.
    ToggleWhy,
    ToggleWide,
    Hidden(bool),
    /// Has every picture drawn again.
    Redraw,
    Dismiss,
    /// The timer of [`Effect::Wake`] rang, after this many microseconds.
    Woke(i64),
    /// Never cloned. Boxed, it would bring the code to clone a whole reply into the download.
    Replied(Rc<Reply>),
    Crashed(String),
}

pub enum Effect {
    /// Answer with [`Action::Replied`] or [`Action::Crashed`].
    Send(Request),
    /// Answer with [`Action::Woke`] after this many milliseconds, in place of any earlier timer.
    Wake(u32),
    Download(String, Vec<u8>),
    Errand(Errand),
    /// The results of the oldest [`Call::Script`] in JSON, or why it has none.
    Answer(Result<String, String>),
    Chore(Chore),
    /// The modeling lab's, for [`LabAction::Restore`].
    KeepDraft(Vec<String>),
}

#[derive(Default)]
pub struct State {
    /// Absent until the engine first answers.
    pub frame: Option<Shared<Frame>>,
    pub playing: Option<Shared<Playing>>,
    pub playhead: Playhead,
    pub transcript: Transcript,
    pub watch: Shared<Watch>,
    pub showing: Showing,
    pub player: Player,
    pub notice: Option<Shared<Notice>>,
    /// The caption's "Why?" is open.
    pub explaining: bool,
    /// The console takes more of the page, for wide output.
    pub wide_console: bool,
    pub library: Library,
    pub keeping: Keeping,
    pub course: Course,
    pub lab: Lab,
    calls: Calls,
    /// The actions that wait for a playground to open.
    early: Vec<Action>,
    queue: VecDeque<Request>,
    /// The request that the engine is working on.
    asked: Option<Request>,
    recovery: Recovery,
    effects: Vec<Effect>,
}

impl State {
    pub fn reduce(&mut self, action: Action) -> Vec<Effect> {
        self.apply(action);
        self.study_on();
        self.serve_calls();
        for action in std::mem::take(&mut self.early) {
            self.apply(action);
        }
        self.send_next();
        self.save();
        std::mem::take(&mut self.effects)
    }

    fn apply(&mut self, action: Action) {
        match action {
            _ if self.is_too_early_for(&action) => self.early.push(action),
            Action::Open(start) => self.open_demo(start),
            Action::OpenLink(link) => self.open_link(link),
            Action::Call(call) => self.calls.waiting.push_back(call),
            Action::Keep(action) => self.keep(action),
            Action::Study(action) => self.study(action),
            Action::Lab(action) => self.effects.extend(self.lab.reduce(action).map(Effect::KeepDraft)),
            Action::Run(text) => self.play(Request::Submit(text)),
            Action::InsertRow => self.play(Request::SuggestInsert),
            Action::AddFile(name, bytes) => self.queue.push_back(Request::AddFile { name, bytes }),
            Action::Cancel => {
                self.queue.push_back(Request::Cancel);
                self.player.wish(Wish::Skip);
            }
            Action::Watch(watch) => self.set_watch(watch),
            Action::Show(picture) => match self.untraced_request().filter(|_| picture == Picture::Sequence) {
                Some(command) => self.trace(command, self.player.paused),
                None => self.show(picture),
            },
            Action::Follow(row) => self.follow(row),
            Action::Back => self.travel(Request::Back, true),
            Action::Seek(command) => self.travel(Request::Seek { command }, true),
            Action::Scrub(place) => {
                // Of a drag, only the latest place matters.
                self.queue.pop_back_if(|request| matches!(request, Request::Scrub(_)));
                self.travel(Request::Scrub(place), true);
            }
            Action::Replay(command) => self.travel(Request::Seek { command }, false),
            Action::Trace(command) => self.trace(command, command + 1 < self.transcript.end()),
            Action::Present => self.travel(Request::Seek { command: u32::MAX }, false),
            Action::TogglePause => {
                self.player.toggle_pause();
                self.explaining &= self.player.paused;
            }
            Action::Step => self.player.step(),
            Action::Skip => self.player.wish(Wish::Skip),
            Action::Speed(percent) => self.player.speed = percent,
            Action::ToggleWhy => {
                self.explaining = !self.explaining;
                self.player.paused |= self.explaining && self.playhead.status == Status::Busy;
            }
            Action::ToggleWide => self.wide_console = !self.wide_console,
            Action::Redraw => self.queue.push_back(Request::Watch(Watch::clone(&self.watch))),
            Action::Hidden(hidden) => self.player.set_hidden(hidden),
            Action::Dismiss => self.notice = None,
            Action::Woke(micros) => self.player.woke(micros),
            Action::Replied(reply) => Rc::into_inner(reply).into_iter().for_each(|reply| self.receive(reply)),
            Action::Crashed(message) => self.recover(message),
        }
    }

    /// Whether a command is running or waiting, or the playhead is on its way somewhere.
    pub fn is_busy(&self) -> bool {
        self.playhead.status != Status::Idle || self.is_waiting()
    }

    /// Whether the engine owes an answer to anything but the ticking of the clock.
    pub fn is_waiting(&self) -> bool {
        self.keeping.reading
            || self.course.is_working()
            || self.queue.iter().chain(&self.asked).any(|request| !pace::is_idle_tick(request))
    }

    /// The place that the user has dragged to, until the playhead gets there.
    pub fn scrubbing_to(&self) -> Option<u32> {
        let last = self.queue.back().or(self.asked.as_ref())?;
        if let Request::Scrub(place) = last { Some(*place) } else { None }
    }

    /// Asks for a command that is to be watched, even if the one before it is being skipped.
    fn play(&mut self, request: Request) {
        self.queue.push_back(request);
        if self.player.is_skipping() {
            self.player.wish(Wish::Hurry);
        }
    }

    fn travel(&mut self, request: Request, paused: bool) {
        self.queue.push_back(request);
        self.player.paused = paused;
        self.player.wish(Wish::Nothing);
    }

    fn send_next(&mut self) {
        if self.asked.is_some() || matches!(self.recovery, Recovery::Failed) {
            return;
        }
        // A seek in progress is finished first: what the user asks next is meant for where it ends.
        let seeking = self.playhead.status == Status::Seeking;
        let cancelled = self.queue.front().is_some_and(|next| matches!(next, Request::Cancel));
        let own = self.finish_recovery().or_else(|| self.queue.pop_front_if(|_| !seeking || cancelled));
        // Until a playground opens, the engine has a blank one, which must not be taken for the user's.
        if self.library.current.key == 0 && own.is_none() {
            return;
        }
        let own = own.or_else(|| self.lab.request(&self.playhead));
        self.asked =
            own.or_else(|| self.player.next(&self.playhead, &mut self.effects).map(Request::Advance));
        self.effects.extend(self.asked.clone().map(Effect::Send));
    }

    fn receive(&mut self, mut reply: Reply) {
        let Some(asked) = self.asked.take() else { return };
        self.course_hears(&asked, &mut reply);
        let opening = self.take_opening(&asked);
        match reply.answer {
            Some(Answer::Link(link)) => self.keeping.link = Some(Shared::new(link)),
            Some(Answer::Refused(problem)) if let Some(held) = &opening => self.refuse_opening(held, problem),
            Some(Answer::Model(report)) => self.lab.receive(report),
            Some(Answer::Command(text)) => self.queue.push_front(Request::Submit(text)),
            Some(Answer::Refused(problem)) => self.notice = Some(Shared::new(Notice::Refused(problem))),
            _ if matches!(asked, Request::Submit(_)) => {
                self.notice = None;
                self.explaining = false;
                // Skip may have been pressed already. The lab hides the ring, so there is nothing to animate.
                let skips = self.player.is_skipping() || self.lab.open;
                self.player.wish(if skips { Wish::Skip } else { Wish::Hurry });
            }
            _ => {}
        }
        let Some(frame) = reply.frame else { return };
        if let Some(saved) = reply.saved {
            self.take_saved(saved, opening, &asked);
        }
        let recovering = !matches!(self.recovery, Recovery::Healthy);
        for event in reply.console {
            match event {
                ConsoleEvent::Download { name, bytes } if !recovering => {
                    self.effects.push(Effect::Download(name, bytes));
                }
                ConsoleEvent::Json(result) => self.calls.results.push(result),
                event => self.transcript.record(event),
            }
        }
        let moved_on = reply.playhead.commands != self.playhead.commands || pace::leaves_step(&asked);
        if let Some(step) = reply.step {
            self.playing = Some(Shared::new(self.player.show(step, &mut self.effects)));
            self.showing.follow(self.playing.as_deref(), &frame);
        } else if moved_on {
            self.playing = None;
            self.showing.follow(None, &frame);
        }
        self.lab.stale |= !pace::is_idle_tick(&asked) && reply.playhead.running.is_none();
        self.playhead = reply.playhead;
        self.arrive();
        // A saved playground has yet to be played, and its first frame is of an empty cluster.
        if !matches!(asked, Request::OpenSaved(_) | Request::OpenLink(_)) {
            self.set_frame(frame);
        }
    }
}
