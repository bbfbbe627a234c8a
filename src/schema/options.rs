//! The options of a table.

use super::{CompactionOptions, OptionMap};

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
            compression: super::option_map(&compression),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caching {
    pub keys: bool,
    /// 0 for `NONE`, and [`Self::ALL_ROWS`] for `ALL`.
    pub rows_per_partition: u32,
}

impl Caching {
    pub const ALL_ROWS: u32 = i32::MAX as u32;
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
