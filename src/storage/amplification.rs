//! What a compaction strategy costs over time, in reads, writes and space.

use std::rc::Rc;

use super::table::TableStore;
use crate::data::{Row, Slice};
use crate::protocol::Timestamp;
use crate::protocol::storage::{Amplification, Source};

const MOST_POINTS: usize = 96;
const SAMPLES: u64 = 48;

#[derive(Clone, Default)]
pub struct History {
    pub points: Rc<Vec<Amplification>>,
    pub flushed_bytes: u64,
    pub compacted_bytes: u64,
    flushes: u64,
}

impl History {
    pub(super) fn count_flush(&mut self, bytes: u64) {
        self.flushed_bytes += bytes;
        self.flushes += 1;
    }

    pub fn mean_flush_bytes(&self) -> u64 {
        self.flushed_bytes.checked_div(self.flushes).unwrap_or(0)
    }

    fn push(&mut self, point: Amplification) {
        let points = Rc::make_mut(&mut self.points);
        if points.len() >= MOST_POINTS {
            // The point whose neighbours lie closest goes, so that the whole run stays evenly covered.
            let gap = |index: &usize| points[index + 1].flushed - points[index - 1].flushed;
            let crowded = (1..points.len() - 1).min_by_key(gap).unwrap_or(0);
            points.remove(crowded);
        }
        points.push(point);
    }
}

impl TableStore {
    /// Samples rows at even steps through all the data, and sees how many files hold each one's
    /// partition and how much of its versions is still of use.
    pub(super) fn measure_amplification(&mut self, now: Timestamp) {
        let total: u64 = self.files.iter().map(|file| file.sstable.data_bytes()).sum();
        let (mut keys, mut useful, mut passed) = (0.0, 0.0, 0);
        let mut offsets = (0..SAMPLES).map(|sample| (2 * sample + 1) * total / (2 * SAMPLES)).peekable();
        for sstable in self.files.iter().map(|file| &file.sstable) {
            while let Some(offset) = offsets.next_if(|offset| offset - passed < sstable.data_bytes()) {
                let (number, row) = sstable.sample((offset - passed) as usize);
                let mut pieces = self.pieces(&sstable.key(number));
                pieces.fragments.retain(|(source, _)| matches!(source, Source::File(_)));
                keys += 1.0 / pieces.fragments.len() as f32;
                let slice = row.map_or_else(Slice::all, |row| Slice::of(row.clustering));
                let (head, table) = (pieces.head(&slice, &self.table), &self.table);
                let size = |row: Option<Rc<Row>>| row.map_or(0, |row| row.data_size()) as f32;
                let versions = pieces
                    .fragments
                    .iter()
                    .map(|(_, fragment)| size(fragment.rows(&slice, false, table).next()));
                let merged = pieces.raw_rows(&slice, false, table).next();
                let live =
                    merged.and_then(|row| super::fragment::surviving(row, &head, table)?.live(now.seconds()));
                useful += size(live) / versions.sum::<f32>().max(1.0);
            }
            passed += sstable.data_bytes();
        }
        let History { flushed_bytes, compacted_bytes, .. } = self.history;
        let per_sample = |sum: f32| if total == 0 { 1.0 } else { SAMPLES as f32 / sum.max(1.0) };
        self.history.push(Amplification {
            at: now,
            flushed: flushed_bytes,
            files: self.files.len() as u32,
            read: per_sample(keys),
            write: 1.0 + compacted_bytes as f32 / flushed_bytes.max(1) as f32,
            space: per_sample(useful),
        });
    }
}
