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

impl Journal {
    pub fn apply(&mut self, edit: crate::JournalEdit) {
        match edit {
            crate::JournalEdit::Replace(journal) => *self = journal,
            crate::JournalEdit::Splice { keep, inputs } => {
                self.inputs.truncate(keep as usize);
                self.inputs.extend(inputs);
            }
        }
    }
}
