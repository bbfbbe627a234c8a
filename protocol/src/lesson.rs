//! A lesson as plain data. It holds no HTML, so drawing it can never run script.

use serde::{Deserialize, Serialize};

use crate::{NodeId, Picture, TableName};

/// These change nothing in the playground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LessonRequest {
    /// The bytes of a Markdown file.
    Read(Vec<u8>),
    /// Each is taken on its own copy of the cluster.
    Observe(Vec<Probe>),
    /// Commands, and whether each failed.
    Draft(Vec<(String, bool)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LessonAnswer {
    Read(Result<Lesson, Vec<Fault>>),
    Observed(Vec<Reading>),
    Draft(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// From 1.
    pub line: u32,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    /// Never empty.
    pub steps: Vec<LessonStep>,
    /// Parts and markup name these by their place here.
    pub probes: Vec<Probe>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonStep {
    pub title: String,
    /// Runs unseen as the step begins.
    pub setup: Vec<Line>,
    pub parts: Vec<Part>,
}

/// One console command, and where it stands in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub number: u32,
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Prose(Vec<Markup>),
    /// What follows it is hidden until it has run.
    Run(Block),
    /// What follows it is hidden until it is answered. The next `Run` shows who was right.
    Predict {
        question: Vec<Markup>,
        choices: Vec<Vec<Markup>>,
        answer: u32,
    },
    Goal {
        title: Vec<Markup>,
        probe: u32,
    },
    Chart {
        title: String,
        probe: u32,
    },
    /// A claim of the prose that only `ringlab check` looks at.
    Expect {
        probe: u32,
    },
    Show {
        picture: Picture,
        wide_console: bool,
        probe: u32,
    },
    Hint(Vec<Markup>),
    Solution(Block),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// As written, with its comments.
    pub text: String,
    /// Never empty.
    pub lines: Vec<Line>,
    /// Its last command is meant to be refused.
    pub fails: bool,
}

/// Every `Open` has its `Close`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Markup {
    Open(Tag),
    Close,
    Text(String),
    /// A number from the run: that of this probe.
    Figure(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tag {
    Paragraph,
    Heading,
    Quote,
    Bullets,
    Numbers,
    Item,
    Table,
    Row,
    HeadCell,
    Cell,
    Preformatted,
    Code,
    Emphasis,
    Strong,
    Break,
    /// Always `https:`, `http:` or `mailto:`.
    Link(String),
    /// Another lesson of the course, by name.
    Lesson(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub line: u32,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The values that these commands give.
    Figure(String),
    /// The tables that these commands give, as bars.
    Chart { commands: String, one_scale: bool },
    /// Whether each holds, one after another on the same copy.
    Checks(Vec<Check>),
    /// What these names stand for.
    Focus { table: Option<String>, node: Option<String>, key: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub line: u32,
    pub commands: String,
    /// What follows `=>`.
    pub expected: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Figure(String),
    Chart(Vec<Series>),
    /// For each check: whether it holds, and what was found.
    Checks(Vec<(bool, String)>),
    Focus {
        table: Option<TableName>,
        node: Option<NodeId>,
        key: Option<Vec<u8>>,
    },
    /// Why there is no reading.
    Impossible(String),
}

impl Reading {
    pub fn is_met(&self) -> bool {
        matches!(self, Self::Checks(checks) if checks.iter().all(|(holds, _)| *holds))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub value: String,
    /// Its length, from 0 to 1,000.
    pub permille: u32,
    /// The node that the label names.
    pub node: Option<NodeId>,
}

/// Whether this names a lesson of the course, and is no address.
pub fn is_lesson_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}
