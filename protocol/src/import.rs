//! Import CSV: a table is drafted for a file, and the engine says what loading it would come to.

use serde::{Deserialize, Serialize};

use crate::Spread;

/// The largest script or file that the page takes.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// A preview reads this much of a file.
pub const MAX_PREVIEW_BYTES: usize = 16 << 20;

/// The types that a drafted column can have, each before those that take more texts.
pub const IMPORT_TYPES: [&str; 14] = [
    "boolean",
    "int",
    "bigint",
    "decimal",
    "double",
    "date",
    "timestamp",
    "time",
    "uuid",
    "timeuuid",
    "list<text>",
    "map<text, text>",
    "set<text>",
    "text",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportRequest {
    pub file: String,
    /// Up to [`MAX_PREVIEW_BYTES`] of it, ending with a line.
    pub start: Vec<u8>,
    pub draft: ImportDraft,
}

/// The engine fills in whatever is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportDraft {
    pub table: Option<String>,
    pub has_header: Option<bool>,
    /// In the file's order: each name, and its type's place in [`IMPORT_TYPES`].
    pub columns: Vec<(String, u8)>,
    /// Places in `columns`.
    pub partition_key: Vec<u32>,
    pub clustering: Vec<u32>,
    /// Options of `COPY` that settle a doubt.
    pub options: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportPreview {
    pub draft: ImportDraft,
    /// The first rows, as the file has them.
    pub rows: Vec<Vec<String>>,
    /// Why it cannot be imported as drafted.
    pub problem: Option<String>,
    /// The readings of a value in doubt, each with the option that chooses it.
    pub choices: Vec<(String, String)>,
    pub forecast: Option<ImportForecast>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportForecast {
    /// The console commands that make the table and load it.
    pub commands: String,
    pub primary_key: String,
    /// How many rows the table would have.
    pub kept: u64,
    pub overwritten: u64,
    /// Two lines of the file with the same primary key.
    pub clash: Option<[u64; 2]>,
    pub unreadable: u64,
    /// What is wrong with the first such row, and then what was assumed.
    pub notes: Vec<String>,
    pub partitions: u64,
    /// Its key, and its rows.
    pub largest: (String, u64),
    /// It counts rows, where it would otherwise count partitions.
    pub spread: Spread,
}
