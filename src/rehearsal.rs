//! The start of a visit to the page, as the requests that it sends. The build plays it to learn which
//! of the engine's functions belong in the first download.

use crate::protocol::{Answer, Pace, Reply, Request, Status};
use crate::shell::Options;

/// Opens the demo, and watches "Insert a row".
pub fn visit<E>(engine: &mut dyn FnMut(Request) -> Result<Reply, E>) -> Result<(), E> {
    let Options { seed, start, .. } = Options::default();
    engine(Request::OpenDemo { seed, start })?;
    engine(Request::Advance(Pace::Idle { micros: 500_000 }))?;
    if let Some(Answer::Command(insert)) = engine(Request::SuggestInsert)?.answer {
        engine(Request::Submit(insert))?;
        while engine(Request::Advance(Pace::Step))?.playhead.status != Status::Idle {}
    }
    Ok(())
}
