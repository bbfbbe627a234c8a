//! A stand-in for the page, which drives the playground by requests.

use ringlab::protocol::{
    Answer, ConsoleEvent, Future, Link, Outcome, Pace, Reply, Request, Status, Timestamp,
};
use ringlab::timeline::Playground;

/// Keeps what the page keeps.
#[derive(Default)]
pub struct Page {
    pub playground: Playground,
    pub outcomes: Vec<Outcome>,
    pub futures: Vec<Future>,
    pub diverged: Option<u32>,
    pub downloads: Vec<Vec<u8>>,
    pub last: Reply,
    lines: String,
    playhead: String,
}

impl Page {
    pub fn demo() -> Self {
        let mut page = Self::default();
        page.send(Request::OpenDemo { seed: 7, start: Timestamp(1_800_000_000_000_000) });
        page
    }

    pub fn send(&mut self, request: Request) -> &Reply {
        self.last = self.playground.handle(request);
        if let Some(saved) = self.last.saved.clone() {
            if saved.fresh {
                self.lines.clear();
            }
            self.lines += &saved.lines;
            self.playhead = saved.playhead;
            self.diverged = self.diverged.or(saved.diverged);
            saved.futures.into_iter().for_each(|futures| self.futures = futures);
        }
        for event in &self.last.console {
            match event {
                ConsoleEvent::Finished { outcome, .. } => self.outcomes.push(*outcome.clone()),
                ConsoleEvent::Download { bytes, .. } => self.downloads.push(bytes.clone()),
                _ => {}
            }
        }
        &self.last
    }

    pub fn submit(&mut self, text: &str) {
        self.send(Request::Submit(text.to_owned()));
    }

    /// Plays to the end, and returns the headlines.
    pub fn play(&mut self, pace: Pace) -> Vec<String> {
        let mut headlines = Vec::new();
        while self.last.playhead.status != Status::Idle {
            headlines.extend(
                self.send(Request::Advance(pace)).step.iter().map(|step| step.caption.headline.clone()),
            );
        }
        headlines
    }

    pub fn step_until(&mut self, words: &str) {
        while !self.send(Request::Advance(Pace::Step)).step.as_ref().unwrap().caption.headline.contains(words)
        {
        }
    }

    pub fn hash(&self) -> u64 {
        self.playground.session().world.state_hash()
    }

    pub fn run(&mut self, text: &str) {
        self.submit(text);
        self.play(Pace::Skip);
    }

    /// Sends a request, and sees to the end of the seek that it starts.
    pub fn seek(&mut self, request: Request) -> &Reply {
        self.send(request);
        while self.last.playhead.status == Status::Seeking {
            self.send(Request::Advance(Pace::Hurry));
        }
        &self.last
    }

    pub fn opening(request: Request) -> Self {
        let mut page = Self::default();
        assert_eq!(page.seek(request).answer, None);
        page
    }

    pub fn file(&self) -> String {
        format!("{}{}", self.lines, self.playhead)
    }

    pub fn reopened(&self) -> Self {
        Self::opening(Request::OpenSaved(self.file().into()))
    }

    pub fn link(&mut self) -> Link {
        match self.playground.handle(Request::Link { base: "https://example.org/ringlab/".into() }).answer {
            Some(Answer::Link(link)) => link,
            other => panic!("{other:?}"),
        }
    }
}
