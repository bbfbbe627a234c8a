//! The modeling lab: what the page asks about a table, and the engine's report.

use serde::{Deserialize, Serialize};

use crate::{NodeId, TableName};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Definitions to study as if they had been run. The cluster never sees them.
    pub typed: Option<String>,
    /// `None` is the first typed table, or else the watched one.
    pub table: Option<TableName>,
    /// Statements, which may have `?` for values. `None` stands for [`Study::examples`].
    pub queries: Option<String>,
    pub figures: Figures,
}

/// The calculator's inputs as they were typed. An empty one takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub rows: String,
    /// Such as `500/day`.
    pub growth: String,
    /// The mean size of a column's values, by its name.
    pub bytes: Vec<(String, String)>,
    /// Whether to write a sample partition and count its bytes.
    pub measure: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The typed tables, or else the cluster's.
    pub tables: Vec<TableName>,
    /// Why the typed definitions stopped short.
    pub mistake: Option<Mistake>,
    /// A script that creates what was typed.
    pub script: String,
    /// Typed tables whose names the cluster already uses, so that the script cannot be run.
    pub clashes: Vec<String>,
    pub study: Option<Study>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub layout: Layout,
    /// Queries to start from, one on a line.
    pub examples: String,
    pub checks: Vec<Check>,
    pub proposal: Proposal,
    pub size: SizeSheet,
    pub advice: Vec<Advice>,
    /// What the advice was drawn from.
    pub examined: String,
}

/// Something wrong in what was typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// Such as "Line 3" or "Column title".
    pub place: String,
    pub message: String,
    pub hint: String,
    /// The line at fault: before the spot, the spot, and after it.
    pub excerpt: Option<[String; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    PartitionKey,
    Ascending,
    Descending,
    Static,
    Regular,
}

impl Role {
    pub fn words(self) -> &'static str {
        match self {
            Self::PartitionKey => "partition key",
            Self::Ascending => "clustering, ascending",
            Self::Descending => "clustering, descending",
            Self::Static => "static",
            Self::Regular => "regular",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnView {
    pub name: String,
    pub ty: String,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub table: TableName,
    /// Partition key, clustering, static, regular.
    pub columns: Vec<ColumnView>,
    /// Columns past those shown.
    pub more_columns: u32,
    pub summary: String,
    pub partitions: Vec<PartitionSketch>,
    /// Whether the partitions are stored or made up, and how many there are.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionSketch {
    /// The values of the partition key, then of the static columns.
    pub head: Vec<Option<String>>,
    pub token: String,
    pub replicas: Vec<NodeId>,
    /// The values of the clustering columns, then of the regular ones.
    pub rows: Vec<Vec<Option<String>>>,
    pub more_rows: u64,
}

/// How much of a table a statement touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    Nothing,
    One,
    Several,
    Scan,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// With a made-up value for each `?`, so that it can be run.
    pub statement: String,
    pub reach: Reach,
    /// Such as "One partition".
    pub verdict: String,
    pub why: Vec<String>,
    /// The replicas of all that it touches.
    pub nodes: Vec<NodeId>,
    pub refusal: Option<Mistake>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// One for each `SELECT`.
    pub answers: Vec<Answer>,
    /// One for each table that has copies.
    pub upkeep: Vec<Upkeep>,
    /// Creates the tables, writes a row to them, and runs the queries.
    pub script: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub wanted: String,
    pub table: Result<Proposed, Mistake>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposed {
    pub name: String,
    pub columns: Vec<ColumnView>,
    /// Empty if the table exists, or an earlier answer has defined it.
    pub definition: String,
    /// The wanted query, put to this table. It reads one partition.
    pub query: String,
    pub why: Vec<String>,
}

/// What it takes to keep a table and its copies in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Upkeep {
    pub table: String,
    pub insert: String,
    pub delete: String,
    /// How many times one row is written, before replication.
    pub duplication: u32,
    pub why: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeSheet {
    pub columns: Vec<SizedColumn>,
    pub rows: u64,
    pub estimate: Result<Estimate, (Field, Box<Mistake>)>,
}

/// One of the calculator's inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Field {
    Rows,
    Growth,
    Column(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizedColumn {
    pub column: ColumnView,
    pub bytes: u64,
    pub origin: Origin,
}

/// Where a column's size came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Type,
    Given,
    Stored,
    Assumed,
}

impl Origin {
    pub fn words(self) -> &'static str {
        match self {
            Self::Type => "fixed by its type",
            Self::Given => "given",
            Self::Stored => "mean of stored values",
            Self::Assumed => "assumed",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub values: Working,
    pub before_3: Working,
    pub since_3: Working,
    pub marks: Vec<Mark>,
    pub growth: Option<Growth>,
    pub measured: Option<Measured>,
    pub notes: Vec<String>,
    /// The `sim size` command that prints the same.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    pub name: String,
    /// The formula, then the same with figures. Each is equal to the next.
    pub steps: Vec<String>,
    pub result: u64,
    /// The result with its unit.
    pub words: String,
}

/// A size that a partition should stay under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    pub meaning: String,
    pub passed: bool,
    /// How far the partition has come, in thousandths, up to 1,000.
    pub filled: u32,
    /// At how many rows it is passed, and when.
    pub standing: String,
}

/// A chart of bytes against time. Both scales are logarithmic, and run from 0 to 1,000.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub line: Vec<(u32, u32)>,
    /// Along the time axis: the place, the time, and the size by then.
    pub times: Vec<(u32, String, String)>,
    /// The height and name of each mark.
    pub marks: Vec<(u32, String)>,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub bytes: u64,
    pub words: String,
    pub why: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub title: String,
    pub evidence: Vec<String>,
    pub remedy: String,
    /// A command that shows the evidence, or nothing.
    pub command: String,
}
