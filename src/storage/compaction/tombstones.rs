//! Compactions that time alone makes due: of files that have wholly expired, and of a single file
//! with many tombstones past their grace.

use super::strategy::{Files, Survey};
use super::{Extra, Plan, Split};
use crate::protocol::storage::{CompactionReason, FileBrief};
use crate::protocol::{Seconds, Timestamp};
use crate::ring::RingPosition;
use crate::schema::Strategy;
use crate::storage::purge::gc_before;
use crate::storage::table::sorted_by_key;
use crate::storage::{LiveFile, TableStore};

/// How often Cassandra looks for a compaction when nothing has prompted it.
const CHECK_SECONDS: i64 = 60;
/// A file with no more keys than this has too small a summary to estimate an overlap from.
const FEWEST_KEYS_TO_ESTIMATE: usize = 128;

impl TableStore {
    /// Cassandra would retry a fruitless tombstone compaction for ever. This waits for a change.
    pub(super) fn note_stuck_tombstones(
        &mut self,
        reason: CompactionReason,
        outputs: &[FileBrief],
        now: Timestamp,
    ) {
        let gc_before = gc_before(&self.table, now.seconds());
        for file in &mut self.files {
            if !matches!(reason, CompactionReason::Tombstones { .. }) {
                file.stuck_ratio = 0.0;
            } else if outputs.iter().any(|output| output.id == file.id) {
                file.stuck_ratio = file.sstable.stats.droppable_ratio(gc_before);
            }
        }
    }
}

impl<'a> Survey<'a> {
    fn gc_before(&self) -> Seconds {
        gc_before(&self.store.table, self.now.seconds())
    }

    /// How often the strategy looks for expired files, if it does.
    fn expiry_check_seconds(&self) -> Option<i64> {
        let seconds = match &self.options.strategy {
            Strategy::TimeWindow(options) => options.expired_sstable_check_frequency_seconds,
            Strategy::Unified(options) => options.expired_sstable_check_frequency_seconds,
            Strategy::SizeTiered(_) | Strategy::Leveled(_) => return None,
        };
        Some(seconds.max(CHECK_SECONDS))
    }

    fn may_purge(&self, file: &LiveFile) -> bool {
        !self.options.only_purge_repaired_tombstones || file.repaired_at.is_some()
    }

    fn compacts_single_files(&self) -> bool {
        match &self.options.strategy {
            Strategy::SizeTiered(_) | Strategy::Leveled(_) => true,
            Strategy::TimeWindow(options) => options.tombstone_compactions,
            Strategy::Unified(_) => false,
        }
    }

    /// Those of `files` in which all is dead and past its grace, and which can hide nothing in a
    /// memtable or in an overlapping file.
    fn fully_expired(&self, mut files: Files<'a>) -> Files<'a> {
        let is_expired = |file: &LiveFile| file.sstable.stats.is_expired(self.gc_before());
        files.retain(|file| is_expired(file) && self.may_purge(file));
        let overlapping = self.store.files.iter().filter(|other| {
            !is_expired(other) && files.iter().any(|file| file.sstable.overlaps(&other.sstable))
        });
        let memtables = self.store.memtables().filter_map(|(_, memtable)| memtable.min_timestamp);
        let oldest = overlapping.map(|file| file.sstable.stats.min_timestamp()).chain(memtables).min();
        files.retain(|file| oldest.is_none_or(|oldest| file.sstable.stats.max_timestamp() < oldest));
        files
    }

    pub(super) fn drop_expired_files(&self) -> Option<Plan> {
        self.expiry_check_seconds()?;
        let expired = self.fully_expired(self.files.clone());
        (!expired.is_empty()).then(|| Plan::new(expired, CompactionReason::Expired, Split::None))
    }

    /// The largest file that is worth compacting alone.
    pub(super) fn compact_tombstones(&self) -> Option<Plan> {
        let worthy = self
            .files
            .iter()
            .copied()
            .filter(|file| self.compacts_single_files() && self.is_worth_compacting(file));
        let file = sorted_by_key(worthy.collect(), &|file| self.size(file).into()).pop()?;
        let percent = (100.0 * file.sstable.stats.droppable_ratio(self.gc_before()).min(1.0)) as u32;
        Some(self.rewrite(vec![file], CompactionReason::Tombstones { percent }, Extra::Nothing))
    }

    fn old_enough_at(&self, file: &LiveFile) -> i64 {
        file.created.seconds().0.saturating_add(self.options.tombstone_compaction_interval)
    }

    fn needed_ratio(&self, file: &LiveFile) -> f64 {
        self.options.tombstone_threshold.max(file.stuck_ratio)
    }

    fn is_worth_compacting(&self, file: &'a LiveFile) -> bool {
        let ratio = file.sstable.stats.droppable_ratio(self.gc_before());
        if self.now.seconds().0 < self.old_enough_at(file) || ratio <= self.needed_ratio(file) {
            return false;
        }
        let overlaps = self
            .store
            .files
            .iter()
            .filter(|other| other.id != file.id && other.sstable.overlaps(&file.sstable));
        let overlaps = sorted_by_key(overlaps.collect(), &|other| other.sstable.first_key().token.0);
        if self.options.unchecked_tombstone_compaction
            || overlaps.is_empty()
            || !self.fully_expired(vec![file]).is_empty()
        {
            return true;
        }
        // Only the keys outside every other file's range are sure to be purged.
        let (keys, mut alone, mut reached) = (file.sstable.partitions(), 0, 0);
        for other in overlaps {
            let first = file.sstable.rank(&RingPosition::BeforeKey(other.sstable.first_key().clone()));
            alone += first.saturating_sub(reached);
            reached = reached.max(file.sstable.rank(&RingPosition::AfterKey(other.sstable.last_key.clone())));
        }
        keys > FEWEST_KEYS_TO_ESTIMATE
            && ratio * (alone + keys - reached) as f64 / keys as f64 > self.options.tombstone_threshold
    }

    /// The first check at which the passing of time could change what this module decides.
    pub(super) fn next_due(&self) -> Option<Timestamp> {
        let (now, grace) = (self.now.seconds().0, i64::from(self.store.table.options.gc_grace_seconds));
        let mut times = Vec::new();
        for file in self.files.iter().filter(|file| file.sstable.stats.census.has_mortals()) {
            let stats = &file.sstable.stats;
            let expired_at = stats.deletion_times.max.checked_add(grace + 1);
            times.extend(expired_at.zip(self.expiry_check_seconds()));
            if self.compacts_single_files() {
                let drops =
                    stats.drop_times.iter().map(|(time, _)| *time).filter(|time| time.0 + grace > now);
                let worthy =
                    drops.into_iter().find(|&time| stats.droppable_ratio(time) > self.needed_ratio(file));
                let old_enough = self.old_enough_at(file);
                let ripe = (stats.droppable_ratio(self.gc_before()) > self.needed_ratio(file)).then_some(now);
                let moments = [ripe, worthy.map(|time| time.0 + grace), expired_at];
                times.extend(moments.into_iter().flatten().map(|time| (time.max(old_enough), CHECK_SECONDS)));
            }
        }
        let checks = times.into_iter().filter(|(time, _)| *time > now);
        let first = checks.filter_map(|(time, period)| time.checked_add((-time).rem_euclid(period))).min()?;
        first.checked_mul(1_000_000).map(Timestamp)
    }
}
