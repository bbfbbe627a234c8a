//! The options of the four compaction strategies. The strategies themselves are in `storage`.

use super::{OptionMap, option_map};

const MIB: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct CompactionOptions {
    pub strategy: Strategy,
    pub enabled: bool,
    pub min_threshold: u32,
    pub max_threshold: u32,
    pub tombstone_threshold: f64,
    /// In seconds.
    pub tombstone_compaction_interval: i64,
    pub unchecked_tombstone_compaction: bool,
    pub only_purge_repaired_tombstones: bool,
    /// The options as `DESCRIBE` shows them, with `class`.
    pub written: OptionMap,
}

impl Default for CompactionOptions {
    fn default() -> Self {
        Self {
            strategy: Strategy::SizeTiered(SizeTiered::default()),
            enabled: true,
            min_threshold: 4,
            max_threshold: 32,
            tombstone_threshold: 0.2,
            tombstone_compaction_interval: 86_400,
            unchecked_tombstone_compaction: false,
            only_purge_repaired_tombstones: false,
            written: option_map(&[
                ("class", "org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy"),
                ("max_threshold", "32"),
                ("min_threshold", "4"),
            ]),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Strategy {
    SizeTiered(SizeTiered),
    Leveled(Leveled),
    TimeWindow(TimeWindow),
    Unified(Unified),
}

impl Strategy {
    /// The name of its class, without the package.
    pub fn name(&self) -> &'static str {
        match self {
            Self::SizeTiered(_) => "SizeTieredCompactionStrategy",
            Self::Leveled(_) => "LeveledCompactionStrategy",
            Self::TimeWindow(_) => "TimeWindowCompactionStrategy",
            Self::Unified(_) => "UnifiedCompactionStrategy",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeTiered {
    pub bucket_low: f64,
    pub bucket_high: f64,
    /// In bytes.
    pub min_sstable_size: u64,
}

impl Default for SizeTiered {
    fn default() -> Self {
        Self { bucket_low: 0.5, bucket_high: 1.5, min_sstable_size: 50 * MIB }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leveled {
    pub sstable_size_in_mb: u32,
    pub fanout_size: u32,
    pub single_sstable_uplevel: bool,
    /// For level 0, when it falls behind.
    pub size_tiered: SizeTiered,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeWindow {
    /// The length of `compaction_window_unit`.
    pub unit_seconds: i64,
    /// `compaction_window_size`: how many units make a window.
    pub size: u32,
    /// How many of the units in which writes are stamped make a second.
    pub timestamps_per_second: i64,
    pub expired_sstable_check_frequency_seconds: i64,
    /// Whether an SSTable may be compacted alone. It is off unless a tombstone option is given.
    pub tombstone_compactions: bool,
    /// For the newest window.
    pub size_tiered: SizeTiered,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unified {
    /// One for each level; the last serves all levels above. `Tn` is `n - 2`, `Ln` is `2 - n`, `N` is 0.
    pub scaling_parameters: Vec<i32>,
    /// In bytes.
    pub target_sstable_size: u64,
    /// In bytes.
    pub min_sstable_size: u64,
    /// In bytes, or 0 to go by the real flushes.
    pub flush_size_override: u64,
    pub base_shard_count: u32,
    pub sstable_growth: f64,
    /// `u32::MAX` for no limit.
    pub max_sstables_to_compact: u32,
    pub expired_sstable_check_frequency_seconds: i64,
    pub overlap_inclusion_method: OverlapInclusion,
}

impl Default for Unified {
    fn default() -> Self {
        Self {
            scaling_parameters: vec![2],
            target_sstable_size: 1024 * MIB,
            min_sstable_size: 100 * MIB,
            flush_size_override: 0,
            base_shard_count: 4,
            sstable_growth: 0.333,
            max_sstables_to_compact: u32::MAX,
            expired_sstable_check_frequency_seconds: 600,
            overlap_inclusion_method: OverlapInclusion::Transitive,
        }
    }
}

/// How far a compaction reaches from the overlapping SSTables that set it off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlapInclusion {
    None,
    Single,
    Transitive,
}
