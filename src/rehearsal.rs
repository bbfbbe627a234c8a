//! A visit to the page, as the requests that it sends. The build plays one to learn which of the
//! engine's functions belong in the first download.

use crate::protocol::{Answer, Pace, Reply, Request, Status};
use crate::shell::Options;
use crate::shell::script::Script;

/// Enough presses of "Insert a row" to see a flush.
const INSERTS: usize = 3;

type Engine<'a, E> = &'a mut dyn FnMut(Request) -> Result<Reply, E>;

/// Opens the demo, inserts rows, and then types each command of `script`.
pub fn visit<E>(script: &str, engine: Engine<E>) -> Result<(), E> {
    let Options { seed, start, .. } = Options::default();
    engine(Request::OpenDemo { seed, start })?;
    for _ in 0..INSERTS {
        if let Some(Answer::Command(insert)) = engine(Request::SuggestInsert)?.answer {
            watch(insert, engine)?;
        }
    }
    for command in Script::new(script) {
        let text = command.text();
        for cursor in [1, text.len() as u32 / 2] {
            engine(Request::Complete { text: text.to_owned(), cursor })?;
        }
        engine(Request::IsRunnable(text.to_owned()))?;
        watch(text.to_owned(), engine)?;
    }
    engine(Request::Back).map(drop)
}

fn watch<E>(text: String, engine: Engine<E>) -> Result<(), E> {
    engine(Request::Submit(text))?;
    engine(Request::Advance(Pace::Hurry))?;
    while engine(Request::Advance(Pace::Step))?.playhead.status != Status::Idle {}
    engine(Request::Advance(Pace::Idle { micros: 500_000 })).map(drop)
}
