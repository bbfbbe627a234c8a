//! Where a file's data lies in the browser's memory, which never shrinks.
//!
//! The data is cut into segments of whole partitions, so that a large file fits into the holes that
//! small ones leave. Replicas often write the very same bytes, and those are kept once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::{Rc, Weak};

pub const SEGMENT_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Segments {
    /// Each with the offset at which it ends.
    all: Vec<(usize, Rc<Vec<u8>>)>,
    pub checksum: u32,
}

impl Segments {
    pub fn length(&self) -> usize {
        self.all.last().map_or(0, |(end, _)| *end)
    }

    pub fn push(&mut self, bytes: &[u8], shelf: &Shelf) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.all.push((self.length() + bytes.len(), shelf.keep(bytes, self.checksum)));
    }

    /// As much of the range as lies in one segment, which is all of a range within one partition.
    pub fn get(&self, range: Range<usize>) -> &[u8] {
        let Some((end, bytes)) = self.all.get(self.all.partition_point(|(end, _)| *end <= range.start))
        else {
            return &[];
        };
        let start = end - bytes.len();
        &bytes[range.start - start..range.end.min(*end) - start]
    }
}

/// The full segments that any node or checkpoint holds, by checksum. No node can tell that it exists.
#[derive(Clone, Default)]
pub struct Shelf(Rc<RefCell<BTreeMap<u32, Weak<Vec<u8>>>>>);

impl Shelf {
    fn keep(&self, bytes: &[u8], checksum: u32) -> Rc<Vec<u8>> {
        if bytes.len() < SEGMENT_BYTES {
            return Rc::new(bytes.to_vec());
        }
        let mut known = self.0.borrow_mut();
        if let Some(twin) = known.get(&checksum).and_then(Weak::upgrade).filter(|twin| **twin == bytes) {
            return twin;
        }
        const ENTRIES_BETWEEN_SWEEPS: usize = 1024;
        if known.len().is_multiple_of(ENTRIES_BETWEEN_SWEEPS) {
            known.retain(|_, segment| segment.strong_count() > 0);
        }
        let segment = Rc::new(bytes.to_vec());
        known.insert(checksum, Rc::downgrade(&segment));
        segment
    }
}
