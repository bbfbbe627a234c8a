//! A playground is its journal: the same header and inputs always give the same state.

use serde::{Deserialize, Serialize};

use crate::Timestamp;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    pub seed: u64,
    pub start: Timestamp,
    /// Every setting of the starting cluster, so that new defaults cannot change an old journal.
    pub settings: Vec<(String, String)>,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub action: Action,
    pub anchor: Anchor,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// One console command.
    Command(String),
    File {
        name: String,
        bytes: Vec<u8>,
    },
}

/// When an input takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    /// When all earlier inputs are over, and the clock reads at least this.
    After(Timestamp),
    /// In the middle of a command, this many ticks after it started.
    During { command: u32, ticks: u64 },
}

/// The most that a playground may take as a file.
pub const MAX_SAVED_BYTES: usize = 512 << 20;

/// `Playhead::place` counts each command as this many parts.
pub const PARTS_PER_COMMAND: u32 = 100;

/// News of the saved text. All the `lines` so far, then the last `playhead`, make a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// Another playground has begun, and these are its first lines.
    pub fresh: bool,
    pub lines: String,
    pub playhead: String,
    /// The user changed the inputs. Other lines only record how commands came out.
    pub edited: bool,
    /// The length of the journal.
    pub inputs: u32,
    /// Absent if they are as before.
    pub futures: Option<Vec<Future>>,
    /// The first command to answer otherwise than when it was saved. It is told once.
    pub diverged: Option<u32>,
}

/// Inputs that were left behind by acting in the past, or by Reset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Future {
    /// For `Request::Recover`.
    pub tip: u32,
    /// How many the journal lacks, and the first and last of them, cut short.
    pub inputs: u32,
    pub first: String,
    pub last: String,
}

/// Each part is absent if the playground is too long for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub url: Option<String>,
    /// The URL's fragment.
    pub payload: Option<String>,
    pub qr: Option<Qr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qr {
    /// In modules, without a margin.
    pub size: u32,
    /// The dark modules, as an SVG path.
    pub path: String,
}
