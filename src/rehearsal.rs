//! The start of a visit to the page, as the requests that it sends. The build plays it to learn which
//! of the engine's functions belong in the first download.

use crate::protocol::{Answer, Pace, Reply, Request, Status, Watch};
use crate::shell::Options;

/// Opens the demo, and presses "Insert a row": once watching, and once skipping.
pub fn visit<E>(engine: &mut dyn FnMut(Request) -> Result<Reply, E>) -> Result<(), E> {
    let Options { seed, start, .. } = Options::default();
    engine(Request::OpenDemo { seed, start })?;
    engine(Request::Advance(Pace::Idle { micros: 500_000 }))?;
    engine(Request::Watch(Watch::default()))?;
    if let Some(Answer::Command(insert)) = engine(Request::SuggestInsert)?.answer {
        for pace in [Pace::Step, Pace::Skip] {
            engine(Request::Submit(insert.clone()))?;
            engine(Request::Advance(Pace::Hurry))?;
            while engine(Request::Advance(pace))?.playhead.status != Status::Idle {}
        }
    }
    Ok(())
}
