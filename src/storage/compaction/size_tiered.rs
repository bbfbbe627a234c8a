//! Size-tiered compaction: merge files of about the same size once there are enough of them.
//!
//! Each byte is rewritten once per tier, which is cheap. But a partition may lie in every tier, and
//! a large old file may wait for ever for others of its size.

use super::strategy::{Files, Survey, group};
use super::{Plan, Split};
use crate::protocol::storage::{CompactionReason, Fill, Group, size_words};
use crate::schema::SizeTiered;
use crate::storage::LiveFile;
use crate::storage::table::sorted_by_key;

pub struct Tier<'a> {
    pub files: Files<'a>,
    mean: u64,
}

/// Takes the files from the smallest up, and puts each in the first tier whose mean it is near.
pub fn tiers<'a>(survey: &Survey, files: Files<'a>, options: &SizeTiered) -> Vec<Tier<'a>> {
    let mut tiers: Vec<Tier> = Vec::new();
    for file in sorted_by_key(files, &|file| survey.size(file).into()) {
        let size = survey.size(file);
        let fits = |tier: &&mut Tier| {
            let mean = tier.mean as f64;
            size as f64 > mean * options.bucket_low && (size as f64) < mean * options.bucket_high
                || size.max(tier.mean) < options.min_sstable_size
        };
        match tiers.iter_mut().find(fits) {
            Some(tier) => {
                tier.files.push(file);
                tier.mean += (size - tier.mean) / tier.files.len() as u64;
            }
            None => tiers.push(Tier { files: vec![file], mean: size }),
        }
    }
    tiers
}

/// Reads for each key, in millionths.
fn heat(file: &LiveFile) -> i128 {
    i128::from(file.reads) * 1_000_000 / file.sstable.partitions() as i128
}

/// Of the tiers with enough files, the most read; of equals, the one with the larger files.
pub fn best_tier<'a>(
    survey: &Survey,
    files: Files<'a>,
    options: &SizeTiered,
) -> Option<(Files<'a>, CompactionReason)> {
    let threshold = survey.options.min_threshold;
    let hottest = tiers(survey, files, options).into_iter().map(|tier| {
        let mut files = sorted_by_key(tier.files, &|file| -heat(file));
        files.truncate(survey.options.max_threshold as usize);
        Tier { files, ..tier }
    });
    let due = hottest.filter(|tier| tier.files.len() >= threshold.max(2) as usize);
    let Tier { files, .. } =
        due.max_by_key(|tier| (tier.files.iter().map(|file| heat(file)).sum::<i128>(), tier.mean))?;
    let small = files.iter().all(|file| survey.size(file) < options.min_sstable_size);
    let reason = CompactionReason::SimilarSize { files: files.len() as u32, threshold, small };
    Some((files, reason))
}

pub(super) fn choose(survey: &Survey, options: &SizeTiered) -> Option<Plan> {
    best_tier(survey, survey.files.clone(), options)
        .map(|(files, reason)| Plan::new(files, reason, Split::None))
}

pub fn describe(survey: &Survey, options: &SizeTiered) -> Vec<Group> {
    let groups = tiers(survey, survey.files.clone(), options).into_iter().map(|Tier { files, mean }| {
        let fill = Fill::Files { have: files.len() as u32, threshold: survey.options.min_threshold };
        let label = match mean < options.min_sstable_size {
            true => "small files".to_owned(),
            false => format!("about {}", size_words(mean / u64::from(survey.settings.size_scale.get()))),
        };
        group(label, files, fill)
    });
    groups.collect()
}
