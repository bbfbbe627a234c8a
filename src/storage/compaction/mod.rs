//! Compaction: merging SSTables so that reads open fewer, and so that dead data can go.
//!
//! Choosing and doing are apart. A strategy looks at a table's files and returns a [`Plan`] with its
//! reason. The task then takes three steps: it claims its inputs, merges them into new files, and
//! swaps the new for the old. Until the swap the inputs are live, so a crash loses only the work.

mod by_token;
mod leveled;
mod merge;
mod output;
mod size_tiered;
mod strategy;
mod task;
mod time_window;
mod tombstones;
mod unified;

use std::collections::VecDeque;
use std::rc::Rc;

pub(super) use output::{Output, Split};
pub use strategy::describe;

use super::TaskId;
use super::sstable::SsTable;
use crate::protocol::Timestamp;
use crate::protocol::storage::{CompactionReason, CompactionView, FileId};
use crate::ring::PartitionKey;

/// What to merge, why, and how to cut up the result.
#[derive(Clone)]
struct Plan {
    inputs: Vec<FileId>,
    reason: CompactionReason,
    split: Split,
    extra: Extra,
}

/// What a compaction drops beyond the usual.
#[derive(Clone, Default)]
enum Extra {
    #[default]
    Nothing,
    /// What tombstones in other files hide; with `cells`, what other files overwrite too.
    Garbage { cells: bool },
    /// The tombstones of these keys, even within their grace.
    Graceless(Vec<PartitionKey>),
}

/// A compaction that an operator asks for.
#[derive(Clone)]
pub enum Request {
    Major { split_output: bool },
    Files(Vec<FileId>),
    Garbage { file: FileId, cells: bool },
    Keys { keys: Vec<PartitionKey>, ignore_grace: bool },
}

#[derive(Clone)]
struct Task {
    id: TaskId,
    plan: Plan,
    /// With their levels, once the merge is done.
    outputs: Vec<(Rc<SsTable>, u32)>,
    record: Record,
}

/// A line of `nodetool compactionhistory`.
#[derive(Clone)]
pub struct Record {
    pub finished: Timestamp,
    pub reason: CompactionReason,
    pub bytes_in: u64,
    pub bytes_out: u64,
    /// How many partitions came from one input, from two, and so on.
    pub merged: Vec<u64>,
}

/// The compactions of one table, which run one at a time.
#[derive(Clone, Default)]
pub struct Compactor {
    /// `nodetool enableautocompaction` and its twin overrule the table's option until a restart.
    pub switched_on: Option<bool>,
    /// The running compaction, or else the last one.
    pub latest: Option<Rc<CompactionView>>,
    /// The last few, oldest first.
    pub records: Rc<VecDeque<Record>>,
    pub completed: u64,
    pub bytes_read: u64,
    running: Option<Task>,
    requests: VecDeque<Request>,
    plans: VecDeque<Plan>,
    /// When a wake is due that looks for expired files and droppable tombstones.
    next_check: Option<Timestamp>,
    /// The leveled strategy goes round each level; this is where it left off in each.
    last_keys: Vec<Option<PartitionKey>>,
}

impl Compactor {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_compacting(&self, file: FileId) -> bool {
        self.running.as_ref().is_some_and(|task| task.plan.inputs.contains(&file))
    }

    /// The bytes that the running compaction has written beside its inputs.
    pub fn pending_bytes(&self) -> u64 {
        self.running.iter().flat_map(|task| &task.outputs).map(|(sstable, _)| sstable.bytes()).sum()
    }

    pub(super) fn abandon(&mut self) {
        if self.running.take().is_some() {
            self.latest = None;
        }
        self.requests.clear();
        self.plans.clear();
        self.next_check = None;
    }
}
