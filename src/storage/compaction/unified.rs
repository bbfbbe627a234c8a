//! Unified compaction: one dial between tiered and leveled.
//!
//! A file's level comes from its density, its size divided by its share of the ring. A level is
//! compacted when enough of its files overlap, and the output is cut at fixed shard boundaries.
//!
//! Left out: Cassandra measures shares against the ranges that the node owns, not the whole ring.

use super::strategy::{Files, Survey, group};
use super::{Plan, Split};
use crate::protocol::storage::{CompactionReason, Fill, Group};
use crate::ring::{Partitioner, Token};
use crate::schema::{OverlapInclusion, Unified};
use crate::storage::table::sorted_by_key;
use crate::storage::{LiveFile, scaled};

const MIB: u64 = 1 << 20;
const MOST_LEVELS: usize = 32;
const MOST_SHARDS: f64 = 1_048_576.0;

/// The share of the ring between two tokens. A single token counts as all of it.
pub fn span(first: Token, last: Token, partitioner: Partitioner) -> f64 {
    let span = partitioner.position(last) - partitioner.position(first);
    if span < libm::exp2(-48.0) { 1.0 } else { span }
}

fn density(survey: &Survey, files: &[&LiveFile]) -> f64 {
    let first = files.iter().map(|file| file.sstable.first_key().token).min();
    let last = files.iter().map(|file| file.sstable.last_key.token).max();
    survey.total_size(files) as f64
        / first.zip(last).map_or(1.0, |(first, last)| span(first, last, survey.partitioner))
}

/// How many shards to cut data of this density into.
pub fn shards(options: &Unified, density: f64) -> u32 {
    let base = f64::from(options.base_shard_count.max(1));
    let smallest_files = density / options.min_sstable_size as f64;
    if smallest_files < base {
        let power_of_two = 1 << (smallest_files as u32).max(1).ilog2();
        return power_of_two.min(1 << options.base_shard_count.max(1).trailing_zeros());
    }
    let doublings =
        (1.0 - options.sstable_growth) * libm::log2(density / (options.target_sstable_size as f64 * base));
    (base * libm::exp2(libm::round(doublings).max(0.0))).min(MOST_SHARDS) as u32
}

pub fn split(survey: &Survey, options: &Unified, files: &[&LiveFile]) -> Split {
    Split::Shards(shards(options, density(survey, files)))
}

struct Level<'a> {
    files: Files<'a>,
    threshold: usize,
    max_density: f64,
}

fn levels<'a>(survey: &Survey<'a>, options: &Unified) -> Vec<Level<'a>> {
    let flush_size = match options.flush_size_override {
        0 => {
            scaled(survey.store.history.mean_flush_bytes(), survey.settings).div_ceil(MIB).saturating_mul(MIB)
        }
        size => size,
    };
    let (mut rest, mut levels) = (survey.files.clone(), Vec::new());
    let mut max_density = flush_size.max(MIB) as f64;
    while levels.is_empty() || !rest.is_empty() {
        let dial = options
            .scaling_parameters
            .get(levels.len())
            .or(options.scaling_parameters.last())
            .copied()
            .unwrap_or(0);
        let fanout = f64::from(dial.unsigned_abs()) + 2.0;
        max_density *= if levels.is_empty() { fanout - 0.9 } else { fanout };
        let is_top = levels.len() + 1 == MOST_LEVELS;
        let files = rest.extract_if(.., |file| is_top || density(survey, &[file]) < max_density).collect();
        levels.push(Level { files, threshold: if dial > 0 { fanout as usize } else { 2 }, max_density });
    }
    levels
}

/// Each largest set of files that all cover some one key, in ring order.
fn overlap_sets(files: Files) -> Vec<Files> {
    let (mut sets, mut open) = (Vec::new(), Files::new());
    for file in sorted_by_key(files, &|file| file.sstable.first_key().token.0) {
        let is_over = |own: &&LiveFile| own.sstable.last_key.token < file.sstable.first_key().token;
        if open.iter().any(is_over) {
            sets.push(open.clone());
            open.retain(|own| !is_over(own));
        }
        open.push(file);
    }
    sets.push(open);
    sets
}

/// Adds to `files` those of `others` that overlap them, at most `rounds` times over.
fn reach<'a>(mut files: Files<'a>, mut others: Files<'a>, rounds: usize) -> (Files<'a>, Files<'a>) {
    others.retain(|other| files.iter().all(|file| file.id != other.id));
    for _ in 0..rounds {
        let reached: Files = others
            .extract_if(.., |other| files.iter().any(|file| file.sstable.overlaps(&other.sstable)))
            .collect();
        if reached.is_empty() {
            break;
        }
        files.extend(reached);
    }
    (files, others)
}

fn largest_overlap(files: Files) -> Files {
    overlap_sets(files).into_iter().rev().max_by_key(Vec::len).unwrap_or_default()
}

pub(super) fn choose(survey: &Survey, options: &Unified) -> Option<Plan> {
    let candidates = levels(survey, options)
        .into_iter()
        .enumerate()
        .map(|(number, level)| (largest_overlap(level.files.clone()), number, level));
    let due = candidates.filter(|(set, _, level)| set.len() >= level.threshold);
    let (set, number, level) = due.rev().max_by_key(|(set, ..)| set.len())?;
    let reason = CompactionReason::Overlap {
        level: number as u32,
        files: set.len() as u32,
        threshold: level.threshold as u32,
    };
    let rounds = match options.overlap_inclusion_method {
        OverlapInclusion::None => 0,
        OverlapInclusion::Single => 1,
        OverlapInclusion::Transitive => usize::MAX,
    };
    let most = (options.max_sstables_to_compact as usize).max(level.threshold);
    let is_over_limit = set.len() > most;
    let mut files = if is_over_limit { set } else { reach(set, level.files, rounds).0 };
    if is_over_limit {
        files = sorted_by_key(files, &|file| file.sstable.stats.max_timestamp().0.into());
        files.truncate(most);
    }
    let split = split(survey, options, &files);
    Some(Plan::new(files, reason, split))
}

/// One compaction for each group of files that overlap each other.
pub(super) fn major(survey: &Survey, options: &Unified) -> Vec<Plan> {
    let (mut plans, mut rest) = (Vec::new(), survey.files.clone());
    while let Some(&first) = rest.first() {
        let files;
        (files, rest) = reach(vec![first], rest, usize::MAX);
        let split = split(survey, options, &files);
        plans.push(Plan::new(files, CompactionReason::Major, split));
    }
    plans
}

pub fn describe(survey: &Survey, options: &Unified) -> Vec<Group> {
    let groups = levels(survey, options).into_iter().enumerate().map(|(number, level)| {
        let have = largest_overlap(level.files.clone()).len() as u32;
        let density = if level.files.is_empty() { level.max_density } else { density(survey, &level.files) };
        let fill = Fill::Files { have, threshold: level.threshold as u32 };
        Group { shards: shards(options, density), ..group(format!("level {number}"), level.files, fill) }
    });
    groups.collect()
}
