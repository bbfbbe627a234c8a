//! After the engine panics, a new worker replays the page's copy of the saved text up to the
//! command that was fatal. The rest becomes an abandoned future.

use ringlab_protocol::{ConsoleEvent, Problem, Request, Status, Watch};

use super::{State, Wish};
use crate::shared::Shared;

/// A replay that crashes too is tried again one command shorter, this many times in all.
const ATTEMPTS: u32 = 3;
/// More than the engine runs in one slice.
const MOST_PROBES: u32 = 1_100;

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
    /// On the way to just before `command`. After a crash in a slice of many commands, up to
    /// `probes` more are then run one at a time, to find the fatal one.
    Replaying {
        command: u32,
        attempt: u32,
        probes: u32,
        stage: Stage,
    },
    Failed,
}

/// The last request sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    None,
    Open,
    Seek,
    Probe,
    Discard,
}

impl State {
    pub(super) fn recover(&mut self, message: String) {
        let (command, attempt, probes) = match self.recovery {
            Recovery::Replaying { command, attempt, stage: Stage::Probe, .. } => (command, attempt, 0),
            Recovery::Replaying { command, attempt, .. } => (command.saturating_sub(1), attempt + 1, 0),
            _ => {
                let in_a_slice = self.playhead.backlog || self.playhead.status == Status::Seeking;
                let probes = if in_a_slice { MOST_PROBES } else { 0 };
                (self.playhead.running.unwrap_or(self.playhead.commands), 1, probes)
            }
        };
        self.asked = None;
        self.queue.clear();
        self.keeping.openings.clear();
        self.playing = None;
        self.watch = Shared::new(Watch::default());
        self.player.wish(Wish::Nothing);
        self.playhead.status = Status::Idle;
        let (recovery, notice) = if self.library.current.key == 0 || attempt > ATTEMPTS {
            (Recovery::Failed, Notice::Failed(message))
        } else {
            self.transcript.record(ConsoleEvent::Forked { command });
            (
                Recovery::Replaying { command, attempt, probes, stage: Stage::None },
                Notice::Recovered { message, command: None },
            )
        };
        self.recovery = recovery;
        self.notice = Some(Shared::new(notice));
    }

    /// The next request of a recovery, while one is under way.
    pub(super) fn finish_recovery(&mut self) -> Option<Request> {
        let Recovery::Replaying { command, probes, stage, .. } = &mut self.recovery else { return None };
        // The replay does not wait for the playground to reach its saved place, which may be fatal.
        if self.playhead.status == Status::Seeking && *stage != Stage::Open {
            return None;
        }
        let request;
        (request, *stage) = match stage {
            Stage::None => (Request::OpenSaved(self.library.current.file()), Stage::Open),
            Stage::Open => (Request::Seek { command: *command }, Stage::Seek),
            Stage::Seek if *probes == 0 => (Request::Cancel, Stage::Discard),
            Stage::Seek | Stage::Probe if *probes > 0 && self.playhead.status == Status::Busy => {
                (*command, *probes) = (self.playhead.commands, *probes - 1);
                (Request::Seek { command: *command + 1 }, Stage::Probe)
            }
            _ => {
                self.recovery = Recovery::Healthy;
                return None;
            }
        };
        Some(request)
    }

    /// A recovery has abandoned the inputs from this one on.
    pub(super) fn tell_undone(&mut self, first: &str) {
        if let Some(Notice::Recovered { message, .. }) = self.notice.as_deref() {
            let notice = Notice::Recovered { message: message.clone(), command: Some(first.to_owned()) };
            self.notice = Some(Shared::new(notice));
        }
    }
}
