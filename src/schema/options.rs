//! The options of a table.

use std::fmt;

use super::{CompactionOptions, OptionMap, option_map};

#[derive(Clone, Debug, PartialEq)]
pub struct TableOptions {
    pub additional_write_policy: SpeculativeRetry,
    pub allow_auto_snapshot: bool,
    pub bloom_filter_fp_chance: f64,
    pub caching: Caching,
    pub cdc: bool,
    pub comment: String,
    pub compaction: CompactionOptions,
    /// Checked and remembered, but SSTables are not compressed.
    pub compression: OptionMap,
    pub crc_check_chance: f64,
    pub default_time_to_live: u32,
    pub gc_grace_seconds: u32,
    pub incremental_backups: bool,
    pub max_index_interval: u32,
    pub memtable_flush_period_in_ms: u32,
    pub min_index_interval: u32,
    pub read_repair: ReadRepair,
    pub speculative_retry: SpeculativeRetry,
}

impl Default for TableOptions {
    fn default() -> Self {
        let compression =
            [("chunk_length_in_kb", "16"), ("class", "org.apache.cassandra.io.compress.LZ4Compressor")];
        Self {
            additional_write_policy: SpeculativeRetry::Percentile(99.0),
            allow_auto_snapshot: true,
            bloom_filter_fp_chance: 0.01,
            caching: Caching { keys: true, rows_per_partition: 0 },
            cdc: false,
            comment: String::new(),
            compaction: CompactionOptions::default(),
            compression: option_map(&compression),
            crc_check_chance: 1.0,
            default_time_to_live: 0,
            gc_grace_seconds: 864_000,
            incremental_backups: true,
            max_index_interval: 2048,
            memtable_flush_period_in_ms: 0,
            min_index_interval: 128,
            read_repair: ReadRepair::Blocking,
            speculative_retry: SpeculativeRetry::Percentile(99.0),
        }
    }
}

/// The value of an option, in the type that `system_schema.tables` gives it.
pub enum OptionValue {
    Text(String),
    Boolean(bool),
    Integer(u32),
    Double(f64),
    Map(OptionMap),
}

impl TableOptions {
    /// Every option under its name, in the order of `DESCRIBE`.
    pub fn listed(&self) -> [(&'static str, OptionValue); 19] {
        use OptionValue::{Boolean, Double, Integer, Map, Text};
        let read_repair = if self.read_repair == ReadRepair::Blocking { "BLOCKING" } else { "NONE" };
        [
            ("additional_write_policy", Text(self.additional_write_policy.to_string())),
            ("allow_auto_snapshot", Boolean(self.allow_auto_snapshot)),
            ("bloom_filter_fp_chance", Double(self.bloom_filter_fp_chance)),
            ("caching", Map(self.caching.written())),
            ("cdc", Boolean(self.cdc)),
            ("comment", Text(self.comment.clone())),
            ("compaction", Map(self.compaction.written.clone())),
            ("compression", Map(self.compression.clone())),
            ("memtable", Text("default".to_owned())),
            ("crc_check_chance", Double(self.crc_check_chance)),
            ("default_time_to_live", Integer(self.default_time_to_live)),
            ("extensions", Map(OptionMap::new())),
            ("gc_grace_seconds", Integer(self.gc_grace_seconds)),
            ("incremental_backups", Boolean(self.incremental_backups)),
            ("max_index_interval", Integer(self.max_index_interval)),
            ("memtable_flush_period_in_ms", Integer(self.memtable_flush_period_in_ms)),
            ("min_index_interval", Integer(self.min_index_interval)),
            ("read_repair", Text(read_repair.to_owned())),
            ("speculative_retry", Text(self.speculative_retry.to_string())),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caching {
    pub keys: bool,
    /// 0 for `NONE`, and [`Self::ALL_ROWS`] for `ALL`.
    pub rows_per_partition: u32,
}

impl Caching {
    pub const ALL_ROWS: u32 = i32::MAX as u32;

    pub fn written(self) -> OptionMap {
        let rows = match self.rows_per_partition {
            0 => "NONE".to_owned(),
            Self::ALL_ROWS => "ALL".to_owned(),
            count => count.to_string(),
        };
        option_map(&[("keys", if self.keys { "ALL" } else { "NONE" }), ("rows_per_partition", &rows)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadRepair {
    Blocking,
    None,
}

/// When a coordinator asks one more replica than it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpeculativeRetry {
    Never,
    Always,
    /// Once the request is slower than this share of the table's recent ones, in percent.
    Percentile(f64),
    Fixed {
        millis: u32,
    },
    /// The later of the two moments if `max`, and otherwise the earlier.
    Hybrid {
        max: bool,
        percentile: f64,
        millis: u32,
    },
}

impl fmt::Display for SpeculativeRetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Never => f.write_str("NEVER"),
            Self::Always => f.write_str("ALWAYS"),
            Self::Percentile(percentile) => write!(f, "{}p", (percentile * 1e4).round() / 1e4),
            Self::Fixed { millis } => write!(f, "{millis}ms"),
            Self::Hybrid { max, percentile, millis } => {
                write!(f, "{}({},{millis}ms)", if max { "MAX" } else { "MIN" }, Self::Percentile(percentile))
            }
        }
    }
}
