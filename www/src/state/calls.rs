//! What a host page asks of an embedded playground. The calls take turns, each on an idle cluster.

use std::collections::VecDeque;

use ringlab_protocol::{Request, Status};

use super::library::Held;
use super::{Effect, Notice, State, Wish};

#[derive(Clone)]
pub enum Call {
    /// Puts an empty cluster in place of the playground.
    Empty,
    /// Runs unseen, unless a command of it fails.
    Setup(String),
    /// Runs as if the reader had pressed Run.
    Play(String),
    /// Runs without animation, and is answered by [`Effect::Answer`].
    Script(String),
}

#[derive(Default)]
pub(super) struct Calls {
    pub waiting: VecDeque<Call>,
    current: Option<Call>,
    /// Of the current script so far, each in JSON.
    pub results: Vec<String>,
}

impl Calls {
    pub fn is_setting_up(&self) -> bool {
        self.waiting.iter().chain(&self.current).any(|call| matches!(call, Call::Empty | Call::Setup(_)))
    }
}

impl State {
    /// Runs after every action.
    pub(super) fn serve_calls(&mut self) {
        while self.calls.current.is_some() || !self.calls.waiting.is_empty() {
            let failed = matches!(self.notice.as_deref(), Some(Notice::Failed(_)));
            if self.is_busy() && !failed {
                if self.playhead.status == Status::Busy {
                    self.player.wish(Wish::Skip);
                }
                return;
            }
            if let Some(call) = self.calls.current.take() {
                self.finish_call(&call);
            } else if let Some(call) = self.calls.waiting.pop_front() {
                self.start_call(call);
            }
        }
    }

    fn start_call(&mut self, call: Call) {
        self.notice.take_if(|notice| !matches!(**notice, Notice::Failed(_)));
        match &call {
            Call::Empty => return self.open(Held::named("Playground".to_owned()), Request::OpenEmpty),
            Call::Play(text) => return self.play(Request::Submit(text.clone())),
            Call::Setup(text) => self.queue.push_back(Request::Submit(text.clone())),
            Call::Script(text) => self.queue.push_back(Request::Call(text.clone())),
        }
        self.calls.results.clear();
        self.calls.current = Some(call);
    }

    fn finish_call(&mut self, call: &Call) {
        if matches!(call, Call::Setup(_)) {
            self.playing = None;
            return self.transcript.hide_if_faultless();
        }
        self.effects.push(Effect::Answer(match self.notice.as_deref() {
            None => Ok(format!("[{}]", std::mem::take(&mut self.calls.results).join(","))),
            Some(Notice::Refused(problem)) => Err(problem.message.clone()),
            Some(Notice::Recovered { message, .. } | Notice::Failed(message)) => Err(message.clone()),
        }));
    }
}
