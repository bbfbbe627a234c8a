//! The saved form of a playground: lines of text that only grow, then one line for the playhead.
//!
//! Files, links and the browser's storage all hold this text. `docs/sharing.md` defines it. It is
//! written and read word by word, so that no change to a Rust type can change it.

mod read;
mod write;

pub(super) use read::newer;
pub use read::read;
pub(super) use write::Log;
pub use write::sealed;

use super::history::History;
use crate::protocol::Timestamp;
use crate::shell::CommandResult;
use crate::shell::script::Dialect;

const MAGIC: &str = "ringlab playground";
const VERSION: u64 = 1;

/// Where the playhead is, in terms that still make sense if a later engine takes other ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// How many inputs it has taken.
    pub inputs: usize,
    /// Ticks since the last of them. `None` when they are over.
    pub ticks: Option<u64>,
    pub now: Timestamp,
    /// The later inputs have been played before. Otherwise they wait their turn.
    pub rewound: bool,
}

pub struct Document {
    pub history: History,
    pub place: Place,
}

/// What Cassandra would have answered, without Ringlab's own wording, which is free to change.
pub(super) fn outcome_hash(result: &CommandResult) -> u16 {
    let mut sum = crc32fast::Hasher::new();
    for cell in result.rows.iter().flat_map(|rows| &rows.cells) {
        sum.update(&cell.as_ref().map_or(u32::MAX, |bytes| bytes.len() as u32).to_be_bytes());
        sum.update(cell.as_deref().unwrap_or_default());
    }
    if !matches!(result.command.dialect, Dialect::Sim | Dialect::Cqlsh) && result.command.label() != "help" {
        sum.update(result.output.as_bytes());
    }
    if let Some(error) = &result.error {
        sum.update(format!("{:?}", error.kind).as_bytes());
    }
    sum.finalize() as u16
}
