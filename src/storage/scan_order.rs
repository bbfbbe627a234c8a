//! The order in which Cassandra's tree of key intervals lists a table's files for a scan. It shows only in
//! a row's [spelling](super::spelling).

use super::table::LiveFile;
use crate::ring::{KeyRange, PartitionKey};

fn ends(file: &LiveFile) -> (&PartitionKey, &PartitionKey) {
    (file.sstable.first_key(), &file.sstable.last_key)
}

/// Those that span the middle of all their ends come first, then those before it, then those after.
pub fn arrange<'a>(mut files: Vec<&'a LiveFile>, range: &KeyRange, listed: &mut Vec<&'a LiveFile>) {
    let mut all_ends: Vec<_> = files.iter().flat_map(|file| <[_; 2]>::from(ends(file))).collect();
    all_ends.sort_unstable();
    let Some(&middle) = all_ends.get(files.len()) else { return };
    let before = files.extract_if(.., |file| ends(file).1 < middle).collect();
    let after = files.extract_if(.., |file| ends(file).0 > middle).collect();
    let by_last = !range.start.precedes(middle);
    files.sort_unstable_by_key(|file| {
        let (first, last) = ends(file);
        if by_last { (last, first, file.id) } else { (first, last, file.id) }
    });
    listed.extend(files.into_iter().filter(|file| file.sstable.reaches(range)));
    arrange(before, range, listed);
    arrange(after, range, listed);
}
