//! Leveled compaction: above level 0, the files of a level never overlap, and each level is
//! `fanout_size` times as large as the last.
//!
//! So a read opens at most one file per level, and little space is wasted. The price is that data
//! is rewritten many times on its way up.

use super::strategy::{Files, Survey, group};
use super::{Plan, Split, size_tiered};
use crate::protocol::storage::{CompactionReason, Fill, Group};
use crate::schema::Leveled;

const TOP_LEVEL: u32 = 8;
/// With more files than this in level 0, it is compacted by size until it has caught up.
const LEVEL_ZERO_BACKLOG: usize = 32;

pub fn file_bytes(options: &Leveled) -> u64 {
    u64::from(options.sstable_size_in_mb) << 20
}

fn capacity(options: &Leveled, level: u32) -> u64 {
    u64::from(options.fanout_size).saturating_pow(level).saturating_mul(file_bytes(options))
}

pub fn is_filled(options: &Leveled, level: u32, bytes: u64) -> bool {
    level < TOP_LEVEL && bytes >= capacity(options, level)
}

fn files_of<'a>(survey: &Survey<'a>, level: u32) -> Files<'a> {
    survey.files.iter().copied().filter(|file| file.level == level).collect()
}

/// Adds to `files` those of `level` that lie within their stretch of the ring.
fn with_overlaps<'a>(survey: &Survey<'a>, mut files: Files<'a>, level: u32) -> Files<'a> {
    let first = files.iter().map(|file| file.sstable.first_key()).min();
    let last = files.iter().map(|file| &file.sstable.last_key).max();
    let mut overlaps = files_of(survey, level);
    overlaps.retain(|file| Some(file.sstable.first_key()) <= last && Some(&file.sstable.last_key) >= first);
    files.extend(overlaps);
    files
}

pub(super) fn choose(survey: &Survey, options: &Leveled) -> Option<Plan> {
    let level_zero = files_of(survey, 0);
    let backlog = (level_zero.len() > LEVEL_ZERO_BACKLOG)
        .then(|| size_tiered::best_tier(survey, level_zero.clone(), &options.size_tiered));
    let backlog = backlog.flatten().map(|(files, reason)| Plan::new(files, reason, Split::None));
    match (1..TOP_LEVEL).rev().find_map(|level| push_up(survey, options, level)) {
        Some(overflow) => backlog.or(Some(overflow)),
        None => merge_level_zero(survey, options, level_zero).or(backlog),
    }
}

/// From a level that is over its limit, one file goes up: the next one round the ring.
fn push_up(survey: &Survey, options: &Leveled, level: u32) -> Option<Plan> {
    let files = files_of(survey, level);
    let (bytes, capacity) = (survey.total_size(&files), capacity(options, level));
    if bytes as f64 <= 1.001 * capacity as f64 {
        return None;
    }
    let left_off = survey.store.compactor.last_keys.get(level as usize).and_then(Option::as_ref);
    let next = files
        .into_iter()
        .min_by_key(|file| (Some(file.sstable.first_key()) <= left_off, file.sstable.first_key()))?;
    let split = Split::Level { level: level + 1, spill: false, options: *options };
    Some(Plan::new(
        with_overlaps(survey, vec![next], level + 1),
        CompactionReason::LevelFull { level, bytes, capacity },
        split,
    ))
}

fn merge_level_zero<'a>(survey: &Survey<'a>, options: &Leveled, mut files: Files<'a>) -> Option<Plan> {
    files.truncate(survey.options.max_threshold as usize);
    let promoted = survey.total_size(&files) > file_bytes(options);
    let reason = CompactionReason::LevelZero { files: files.len() as u32, promoted };
    if promoted {
        files = with_overlaps(survey, files, 1);
    }
    let split = Split::Level { level: promoted.into(), spill: false, options: *options };
    (files.len() >= 2).then(|| Plan::new(files, reason, split))
}

pub fn describe(survey: &Survey, options: &Leveled) -> Vec<Group> {
    let top = survey.files.iter().map(|file| file.level).max().unwrap_or(0).max(1);
    let groups = (0..=top).map(|level| {
        let files = files_of(survey, level);
        let fill = match level {
            0 => Fill::Files { have: files.len() as u32, threshold: 2 },
            _ => Fill::Bytes { have: survey.total_size(&files), capacity: capacity(options, level) },
        };
        group(format!("L{level}"), files, fill)
    });
    groups.collect()
}
