//! The conversation between the page and the engine's worker.
//!
//! `Submit` only writes to the journal. Nothing runs until the page sends `Advance`, so the
//! animation sets the pace, and a node stopped in mid-animation is stopped in mid-request.

use serde::{Deserialize, Serialize};

use crate::import::{ImportPreview, ImportRequest};
use crate::lesson::{LessonAnswer, LessonRequest};
use crate::storage::{StorageEvent, StorageView, StorageWatch};
use crate::{ClusterEvent, ClusterView, Completions, NodeId, Outcome, Problem, TableName, Timestamp};
use crate::{Journal, Link, Saved};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Starts the opening demo: a running cluster with a small table. `start` is the wall clock.
    OpenDemo {
        seed: u64,
        start: Timestamp,
    },
    /// Starts an empty cluster, as a script without the page has.
    OpenEmpty,
    /// Loads a journal with the playhead at its start. `Seek` or `Advance` plays it.
    Open(Journal),
    /// Opens the text of a file or of the browser's storage, and seeks the place where it stood.
    OpenSaved(Vec<u8>),
    /// The same for a link, or its fragment.
    OpenLink(String),
    /// Journals console text of any number of commands. They run after those before them, except
    /// a lone fault (`sim stop`, `crash`, `start`, `split`, `heal`, `slow`, `drop`), which happens
    /// at the next step even in mid-request. Submitting in the past abandons the future.
    Submit(String),
    /// As `Submit`, and each command also ends in a `ConsoleEvent::Json`.
    Call(String),
    /// Journals a file that the user gave, so that later commands can name it.
    AddFile {
        name: String,
        bytes: Vec<u8>,
    },
    /// Abandons the running command and all that wait. In the past it abandons the future.
    Cancel,
    Advance(Pace),
    /// Rewinds by one visible step. The reply's `step` is the one now showing.
    Back,
    /// Puts the playhead just before the command with this index, in the past or the future.
    /// A long way takes several calls: while `Status::Seeking`, send `Advance(Pace::Hurry)`.
    Seek {
        command: u32,
    },
    /// Seeks the step at this `Playhead::place`.
    Scrub(u32),
    /// Makes an abandoned future the journal again, by its `Future::tip`, and seeks its end.
    Recover(u32),
    /// Abandons all that was done since the playground was first opened.
    Reset,
    /// A link to this moment, for the page at `base`. The answer is `Answer::Link`.
    Link {
        base: String,
    },
    /// Downloads what a link would hold, as a file of this name.
    SharedFile(String),
    /// Changes what later frames hold.
    Watch(Watch),
    /// `cursor` is a byte offset.
    Complete {
        text: String,
        cursor: u32,
    },
    /// Whether Enter should run this text. The answer is `Answer::Runnable`.
    IsRunnable(String),
    /// An INSERT of a fresh row into the watched table, to `Submit`. The answer is `Answer::Command`.
    SuggestInsert,
    Lesson(LessonRequest),
    /// The answer is `Answer::ImportPreview`.
    PreviewImport(ImportRequest),
    /// Asks the modeling lab. The answer is `Answer::Model`.
    Model(Box<crate::modeling::Question>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    /// Runs to the next visible step. Bulk work has none and returns after a slice of work, with
    /// no `step` and `Status::Busy`: ask again at once.
    Step,
    /// Runs a slice of work without steps, and stops before the last waiting command, so that a
    /// new command hurries the one before it and a long script plays in summary.
    Hurry,
    /// Runs a slice of work without steps. Repeat until `Status::Idle`.
    Skip,
    /// Lets this many microseconds pass on an idle cluster. It stops early at a visible step, such
    /// as a hint being delivered. In the past it runs on into the journal's next command.
    Idle { micros: i64 },
}

/// What is on screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// `None` follows the table that was last created or used.
    pub table: Option<TableName>,
    /// `None` follows the action: the first replica of the last key, or the node that flushes.
    pub node: Option<NodeId>,
    /// A partition of the table to follow on every node: `KeyLabel::bytes`.
    pub key: Option<Vec<u8>>,
    /// Whether to fill `ClusterView::spreads`, which takes a pass over the table's keys.
    pub spreads: bool,
    /// Whether a command that is skipped, or that a seek ends after, still leaves `ClusterView::request`.
    pub traces: bool,
    pub storage: StorageWatch,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The step to animate. `frame` is the state after it.
    pub step: Option<Step>,
    pub console: Vec<ConsoleEvent>,
    /// The page's copy of the saved text outlives a crashed worker. It comes with every frame.
    pub saved: Option<Saved>,
    pub playhead: Playhead,
    /// Absent from answers to questions, which change nothing.
    pub frame: Option<Frame>,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Completions(Completions),
    Runnable(bool),
    Command(String),
    Link(Link),
    Lesson(LessonAnswer),
    ImportPreview(Box<ImportPreview>),
    Model(Result<Box<crate::modeling::Report>, Problem>),
    /// The request was refused, and changed nothing.
    Refused(Problem),
}

/// Commands are numbered from 0 in the order they start. After a rewind the same events come again
/// under the same numbers; those from `Playhead::commands` on lie in the future.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConsoleEvent {
    Started {
        command: u32,
        /// The keyspace in use, for the prompt.
        keyspace: Option<String>,
        /// Cut short if very long.
        text: String,
        /// A word for the timeline, such as "insert" or "flush".
        label: String,
    },
    Finished {
        command: u32,
        outcome: Box<Outcome>,
    },
    /// Commands from this number on were discarded by a fork.
    Forked {
        command: u32,
    },
    /// A command's whole result, as `engine.js` gives it.
    Json(String),
    /// The CLEAR command.
    Cleared,
    /// A command made a file for the user to keep.
    Download {
        name: String,
        bytes: Vec<u8>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Playhead {
    pub status: Status,
    pub now: Timestamp,
    /// When the playground began, for "day 3".
    pub start: Timestamp,
    /// How many commands have started.
    pub commands: u32,
    /// The command that has started and not finished.
    pub running: Option<u32>,
    /// Submitted commands still wait: `Pace::Hurry` would do something.
    pub backlog: bool,
    /// The playhead has been rewound, and there is a future to replay.
    pub in_past: bool,
    pub can_go_back: bool,
    /// Where it stands in all that has been played, and where that ends, in [`crate::PARTS_PER_COMMAND`].
    pub place: u32,
    pub last_place: u32,
    /// Done and total, of a load or a long script.
    pub progress: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// Nothing to do until an input arrives or time passes.
    #[default]
    Idle,
    Busy,
    Seeking,
}

/// One thing that happened, with its sentence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub events: Vec<Event>,
    pub caption: Caption,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Cluster(ClusterEvent),
    Storage(NodeId, StorageEvent),
}

impl Event {
    pub fn of_cluster(&self) -> Option<&ClusterEvent> {
        if let Self::Cluster(event) = self { Some(event) } else { None }
    }

    pub fn of_storage(&self) -> Option<(NodeId, &StorageEvent)> {
        if let Self::Storage(node, event) = self { Some((*node, event)) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    /// One short sentence, shown bold.
    pub headline: String,
    pub detail: String,
    /// The answer to "Why?". It may be empty.
    pub why: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub cluster: ClusterView,
    /// The table and node that `storage` shows, once `Watch`'s `None`s are resolved.
    pub table: Option<TableName>,
    pub node: NodeId,
    pub storage: StorageView,
}
