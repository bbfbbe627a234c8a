//! After the engine panics, a new worker replays the page's copy of the journal up to the command
//! that was fatal, and the rest is discarded.

use ringlab_protocol::{Action, ConsoleEvent, Problem, Request, Status, Watch};

use super::{State, Wish};
use crate::shared::Shared;
use crate::widgets::shortened;

/// A replay that crashes too is tried again one command shorter, this many times in all.
const ATTEMPTS: u32 = 3;

/// Something to tell the user that belongs to no command.
pub enum Notice {
    Refused(Problem),
    /// `command` is the text of the first command that was undone, if there is one.
    Recovered {
        message: String,
        command: Option<String>,
    },
    /// The engine does not start, or crashes on every replay.
    Failed(String),
}

#[derive(Clone, Copy, Default)]
pub(super) enum Recovery {
    #[default]
    Healthy,
    /// On the way to just before `command`.
    Replaying {
        command: u32,
        attempt: u32,
        stage: Stage,
    },
    Failed,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Open,
    Seek,
    Discard,
    Done,
}

impl State {
    pub(super) fn recover(&mut self, message: String) {
        // A command that crashes in its first slice of work is in the journal but not in the transcript.
        let waiting = self.journal.inputs.last().filter(|_| self.playhead.status == Status::Busy);
        let unstarted = waiting.and_then(|input| match &input.action {
            Action::Command(text) => Some(text.clone()),
            Action::File { .. } => None,
        });
        self.asked = None;
        self.queue.clear();
        self.playing = None;
        self.watch = Shared::new(Watch::default());
        self.player.wish(Wish::Nothing);
        self.playhead.status = Status::Idle;
        let (command, attempt) = match self.recovery {
            Recovery::Replaying { command, attempt, .. } => (command.saturating_sub(1), attempt + 1),
            _ => (self.playhead.running.unwrap_or(self.playhead.commands), 1),
        };
        let (recovery, notice) = if self.frame.is_none() || attempt > ATTEMPTS {
            (Recovery::Failed, Notice::Failed(message))
        } else {
            let text = self.transcript.entry(command).map(|entry| entry.text.clone());
            let text = text.or(unstarted).map(|text| shortened(&text, 200));
            self.transcript.record(ConsoleEvent::Forked { command });
            (
                Recovery::Replaying { command, attempt, stage: Stage::Open },
                Notice::Recovered { message, command: text },
            )
        };
        self.recovery = recovery;
        self.notice = Some(Shared::new(notice));
    }

    /// The next request of a recovery, while one is under way.
    pub(super) fn finish_recovery(&mut self) -> Option<Request> {
        let Recovery::Replaying { command, stage, .. } = &mut self.recovery else { return None };
        let (request, next) = match stage {
            Stage::Open => (Request::Open(self.journal.clone()), Stage::Seek),
            Stage::Seek => (Request::Seek { command: *command }, Stage::Discard),
            Stage::Discard => (Request::Cancel, Stage::Done),
            Stage::Done => {
                self.recovery = Recovery::Healthy;
                return None;
            }
        };
        *stage = next;
        Some(request)
    }
}
