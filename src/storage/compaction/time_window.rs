//! Time-window compaction: files are merged only with others from the same stretch of time.
//!
//! A closed window ends as one file that is never rewritten. If all in it has a TTL, the whole file
//! is deleted when it expires.

use super::strategy::{Files, Survey, group};
use super::{Plan, Split, size_tiered};
use crate::protocol::storage::{CompactionReason, Fill, Group};
use crate::schema::TimeWindow;
use crate::storage::LiveFile;
use crate::storage::table::sorted_by_key;
use crate::types::calendar::instant_text;

/// The start of each window in seconds, with its files, newest first. A file's window is that of
/// its newest timestamp, so one late write drags all its old data along.
fn windows<'a>(survey: &Survey<'a>, options: &TimeWindow) -> Vec<(i64, Files<'a>)> {
    let length = options.unit_seconds.saturating_mul(options.size.into()).max(1);
    let start = |file: &LiveFile| {
        file.sstable.stats.max_timestamp().0 / options.timestamps_per_second / length * length
    };
    let files = sorted_by_key(survey.files.clone(), &|file| -i128::from(start(file)));
    files.chunk_by(|a, b| start(a) == start(b)).map(|files| (start(files[0]), files.to_vec())).collect()
}

pub(super) fn choose(survey: &Survey, options: &TimeWindow) -> Option<Plan> {
    let mut windows = windows(survey, options).into_iter().map(|(_, files)| files);
    if let Some((files, _)) = size_tiered::best_tier(survey, windows.next()?, &options.size_tiered) {
        let reason = CompactionReason::NewestWindow {
            files: files.len() as u32,
            threshold: survey.options.min_threshold,
        };
        return Some(Plan::new(files, reason, Split::None));
    }
    let mut files = sorted_by_key(windows.find(|files| files.len() >= 2)?, &|file| survey.size(file).into());
    let reason = CompactionReason::OldWindow { files: files.len() as u32 };
    files.truncate((survey.options.max_threshold as usize).max(2));
    Some(Plan::new(files, reason, Split::None))
}

pub fn describe(survey: &Survey, options: &TimeWindow) -> Vec<Group> {
    let groups = windows(survey, options).into_iter().enumerate().map(|(age, (start, files))| {
        let threshold = if age == 0 { survey.options.min_threshold } else { 2 };
        let fill = Fill::Files { have: files.len() as u32, threshold };
        let instant = instant_text(start.saturating_mul(1_000), ' ');
        let to_the_minute = instant.rsplit_once(':').map_or(instant.as_str(), |(minute, _)| minute);
        group(to_the_minute.to_owned(), files, fill)
    });
    groups.collect()
}
