//! A quick hash of data, by which replicas tell whether they agree.

use super::{Deletion, Life, Partition, Row};
use crate::Bytes;

/// The same on every platform. Like Cassandra's, it leaves out each node's own deletion times.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

impl Digest {
    pub fn finish(self) -> u64 {
        self.0
    }

    pub fn number(&mut self, number: u64) {
        let mixed = (self.0 ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        self.0 = mixed ^ (mixed >> 29);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let (words, tail) = bytes.as_chunks::<8>();
        self.number(bytes.len() as u64);
        for word in words {
            self.number(u64::from_le_bytes(*word));
        }
        self.number(tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }

    pub fn partition(&mut self, partition: &Partition) {
        if partition.is_empty() {
            return;
        }
        self.bytes(&partition.key.bytes);
        self.deletion(partition.deletion);
        for range in &partition.ranges {
            for bound in [&range.slice.start, &range.slice.end] {
                self.values(&bound.prefix);
                self.number(bound.after.into());
            }
            self.deletion(Some(range.deletion));
        }
        for row in partition.static_row.iter().chain(&partition.rows) {
            self.row(row);
        }
    }

    fn row(&mut self, row: &Row) {
        self.values(&row.clustering);
        self.deletion(row.deletion);
        if let Some(marker) = row.marker {
            self.number(marker.timestamp.0 as u64);
        }
        for (column, deletion) in &row.column_deletions {
            self.number(column.0.into());
            self.deletion(Some(*deletion));
        }
        for cell in &row.cells {
            let life = match cell.life {
                Life::Forever => 0,
                Life::Deleted { .. } => 1,
                Life::Expiring { ttl, .. } => 1 + u64::from(ttl),
            };
            self.number(life << 16 | u64::from(cell.column.0));
            self.number(cell.timestamp.0 as u64);
            self.values(cell.path.as_slice());
            self.bytes(&cell.value);
        }
    }

    fn values(&mut self, values: &[Bytes]) {
        for value in values {
            self.bytes(value);
        }
    }

    fn deletion(&mut self, deletion: Option<Deletion>) {
        self.number(deletion.map_or(i64::MIN, |deletion| deletion.timestamp.0) as u64);
    }
}
