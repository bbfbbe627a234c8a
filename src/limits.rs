//! Ringlab's own limits, which keep a tab alive whatever is typed. They lie well above classroom
//! use, and are not Cassandra's. Past one comes a `Limit` error, and the playground stays usable.
//!
//! A test holds the table in `docs/limits.md` to this list.

use crate::error::{Error, Result};
use crate::protocol::{MAX_FILE_BYTES, MAX_SAVED_BYTES, thousands};

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Limit {
    pub most: u64,
    /// It follows the figure. A leading "bytes" is printed in MiB where that is exact.
    what: &'static str,
}

macro_rules! limits {
    ($($(#[doc = $doc:literal])* $name:ident = $most:expr, $what:literal;)*) => {
        $($(#[doc = $doc])* pub const $name: Limit = Limit { most: $most, what: $what };)*

        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    /// Room for a blob of the largest size that a mutation may hold, in hex.
    COMMAND = 40 * MIB, "bytes in one command";
    COMMAND_WORDS = 10_000, "words in one nodetool or sim command";
    SHELL_WORDS = 1_000, "words in one line of a shell, such as docker exec";
    WRAPPERS = 16, "wrappers around one command, such as sudo and docker";
    SOURCE_DEPTH = 16, "scripts open inside each other";
    SOURCES = 10_000, "scripts opened by one command";
    STATEMENT_WORDS = 2_000_000, "words, values and signs in one statement";
    /// It bounds every recursion over a statement, and so the stack.
    NESTING = 100, "levels in an expression or a type";
    OPTIONS = 1_000, "options in one statement";
    /// Converting between binary and decimal takes quadratic time.
    DIGITS = 20_000, "digits in a number";
    /// Each call of `to_json` can double its input, so a few nested ones could fill the memory.
    FUNCTION_RESULT = 16 * MIB, "bytes in a function's result";
    JSON_KEYS = 8, "levels of maps as keys in JSON";
    IN_ROWS = 100_000, "rows named by the IN lists of one statement";
    IN_BYTES = 64 * MIB, "bytes of keys and values that IN lists multiply to";

    RESULT_VALUES = 10_000_000, "values in one result";
    RESULT_BYTES = 256 * MIB, "bytes in one result";
    DUMP_ROWS = 20_000, "rows in one sstabledump";
    DESCRIBED_REPLICAS = 200_000, "replicas of ranges in one describering";

    KEYSPACES = 1_000, "keyspaces";
    TABLES = 1_000, "tables in a keyspace, and as many types";
    COLUMNS = 4_096, "columns in a table, counting dropped ones";
    INDEXES = 1_000, "indexes on a table";
    /// User types can double in size with each definition, and every walk over a type would too.
    TYPE_PARTS = 1_000, "parts in a type, counting those of the types inside it";
    VECTOR = 65_536, "elements in a vector, counting those of the vectors inside it";

    NODES = 128, "nodes, counting those that have left";
    TOKENS = 256, "tokens on a node";
    PARALLEL = 1_000, "statements in one sim parallel";
    LOAD_ROWS = 5_000_000, "rows in one sim load or COPY FROM";
    LOAD_CONCURRENCY = 100_000, "writes in flight in one sim load";
    LOAD_VALUE = MIB, "bytes in a generated value";
    LOAD_BYTES = 1_024 * MIB, "bytes of generated values in one sim load";
    /// Compacting it can take three times as much, of the 4 GiB that WebAssembly has. The rest is for
    /// results, files and rewinding.
    DATA = 640 * MIB, "bytes of data on all nodes together";

    FILE = MAX_FILE_BYTES as u64, "bytes in one script or file";
    DRAFT_COLUMNS = 200, "columns in a table that Import CSV drafts";
    HISTORY = 1_000_000, "commands in a playground's history";
    SAVED = MAX_SAVED_BYTES as u64, "bytes in a saved playground";
    LINK = 32_000, "characters in a link";
    LINK_TEXT = 4 * MIB, "bytes in a link, unpacked";

    LESSON = MIB, "bytes in a lesson";
    PROBE_TICKS = 300_000, "simulated events in one goal, figure or chart of a lesson";
    CHART_ROWS = 130, "rows in a lesson's chart";
    LAB_TEXT = MIB, "bytes in one box of the modeling lab";
    LAB_STATEMENTS = 100, "statements in one box of the modeling lab";
}

impl Limit {
    /// The limit as a length.
    pub const fn count(self) -> usize {
        self.most as usize
    }

    #[inline]
    pub fn check(self, amount: impl TryInto<u64>) -> Result<()> {
        if amount.try_into().unwrap_or(u64::MAX) > self.most { Err(self.error()) } else { Ok(()) }
    }

    #[cold]
    pub fn error(self) -> Error {
        Error::limit(format!("This is past Ringlab's limit of {}", self.words()))
    }

    /// Such as "128 nodes" or "40 MiB in one command".
    pub fn words(self) -> String {
        match self.what.strip_prefix("bytes") {
            Some(rest) if self.most.is_multiple_of(MIB) => {
                format!("{} MiB{rest}", thousands(self.most / MIB))
            }
            _ => format!("{} {}", thousands(self.most), self.what),
        }
    }
}
