//! What a console command comes to: rows, text, warnings or an error.

use serde::{Deserialize, Serialize};

/// Byte offsets into the text of one command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// The native protocol's error names, then Ringlab's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    SyntaxError,
    Invalid,
    ConfigError,
    AlreadyExists,
    Unauthorized,
    Unavailable,
    Overloaded,
    ReadTimeout,
    WriteTimeout,
    ReadFailure,
    WriteFailure,
    FunctionFailure,
    CasWriteUnknown,
    TruncateError,
    ServerError,
    /// The driver found no node to talk to, or lost the one that it asked.
    NoHostAvailable,
    /// The driver gave up waiting for its coordinator.
    OperationTimedOut,
    /// Cassandra would accept this, but Ringlab does not simulate it.
    NotSimulated,
    /// Past one of Ringlab's stated limits.
    Limit,
    /// A mistake in a cqlsh, `nodetool` or `sim` command.
    Shell,
    /// A bug in Ringlab.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ErrorKind,
    /// Cassandra's words, where it has them.
    pub message: String,
    /// Ringlab's explanation.
    pub hint: Option<String>,
    pub span: Option<Span>,
    pub fix: Option<Fix>,
    /// Another repair, which changes the cluster to suit the command.
    pub cluster_fix: Option<Fix>,
}

/// A mechanical repair: the command with `span` replaced by `replacement`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// For a button, such as "Use toTimestamp".
    pub label: String,
    pub span: Span,
    pub replacement: String,
}

/// A finished command as the page shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub table: Option<ResultTable>,
    /// What the command printed, other than its table, warnings and error.
    pub text: String,
    /// Cassandra's warnings.
    pub warnings: Vec<String>,
    /// Ringlab's remarks, such as a departure from a stock server.
    pub notes: Vec<String>,
    pub error: Option<Problem>,
    /// What the request cost, such as "2 replicas · 3 SSTables".
    pub summary: String,
}

/// The first rows of a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultTable {
    pub source: Option<crate::TableName>,
    pub columns: Vec<String>,
    pub rows: Vec<ResultRow>,
    pub total_rows: u64,
    /// `EXPAND ON`: show each row as a list.
    pub expanded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResultRow {
    /// As cqlsh prints them.
    pub cells: Vec<Option<String>>,
    /// The partition that the row came from, to find its copies.
    pub key: Option<crate::KeyLabel>,
}

/// What could be typed at the cursor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The byte offset where the word being completed starts.
    pub from: u32,
    pub options: Vec<Completion>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    /// Such as "keyword", "table" or a column's type.
    pub detail: String,
}
