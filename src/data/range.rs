//! Stretches of rows within a partition, and the tombstones that cover them.

use std::cmp::Ordering;

use super::{Clustering, Deletion};
use crate::Bytes;
use crate::schema::Table;

/// The gap before, or `after`, all rows that start with `prefix`, in storage order. No row is ever
/// equal to a gap, so a slice needs no "inclusive" flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub prefix: Clustering,
    pub after: bool,
}

impl Bound {
    pub fn before(prefix: Clustering) -> Self {
        Self { prefix, after: false }
    }

    pub fn after(prefix: Clustering) -> Self {
        Self { prefix, after: true }
    }

    /// Whether this gap comes before the row at `clustering`.
    pub fn precedes(&self, clustering: &[impl AsRef<[u8]>], table: &Table) -> bool {
        match table.compare_clustering(&self.prefix, clustering) {
            Ordering::Equal => !self.after,
            order => order.is_lt(),
        }
    }

    pub fn compare(&self, other: &Self, table: &Table) -> Ordering {
        // Under a common prefix, the gap of the shorter one lies outside that of the longer.
        let outside = |bound: &Self| if bound.after { Ordering::Greater } else { Ordering::Less };
        table.compare_clustering(&self.prefix, &other.prefix).then_with(|| {
            match self.prefix.len().cmp(&other.prefix.len()) {
                Ordering::Equal => self.after.cmp(&other.after),
                Ordering::Less => outside(self),
                Ordering::Greater => outside(other).reverse(),
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub start: Bound,
    pub end: Bound,
}

impl Slice {
    pub fn all() -> Self {
        Self::of(Clustering::new())
    }

    /// All rows that start with `prefix`.
    pub fn of(prefix: Clustering) -> Self {
        Self { start: Bound::before(prefix.clone()), end: Bound::after(prefix) }
    }

    /// From the start of the first of these sorted slices to the end of the last.
    pub fn around(slices: &[Self]) -> Self {
        let nowhere = || Bound::before(Clustering::new());
        Self {
            start: slices.first().map_or_else(nowhere, |first| first.start.clone()),
            end: slices.last().map_or_else(nowhere, |last| last.end.clone()),
        }
    }

    pub fn is_all(&self) -> bool {
        self.start.prefix.is_empty() && self.end.prefix.is_empty() && !self.start.after && self.end.after
    }

    pub fn is_empty(&self, table: &Table) -> bool {
        self.start.compare(&self.end, table).is_ge()
    }

    pub fn contains(&self, clustering: &[Bytes], table: &Table) -> bool {
        self.start.precedes(clustering, table) && !self.end.precedes(clustering, table)
    }

    pub fn intersection(&self, other: &Self, table: &Table) -> Option<Self> {
        let start = std::cmp::max_by(&self.start, &other.start, |a, b| a.compare(b, table));
        let end = std::cmp::min_by(&self.end, &other.end, |a, b| a.compare(b, table));
        start.compare(end, table).is_lt().then(|| Self { start: start.clone(), end: end.clone() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeTombstone {
    pub slice: Slice,
    pub deletion: Deletion,
}

/// The one of these sorted, disjoint `ranges` that covers a row.
pub fn range_covering<'a>(
    ranges: &'a [RangeTombstone],
    clustering: &[Bytes],
    table: &Table,
) -> Option<&'a RangeTombstone> {
    let place = ranges.partition_point(|range| range.slice.end.precedes(clustering, table));
    ranges.get(place).filter(|range| range.slice.start.precedes(clustering, table))
}

/// Adds a tombstone to sorted, disjoint `ranges`. Where two overlap, the newer one keeps the stretch.
pub fn add_range(ranges: &mut Vec<RangeTombstone>, new: &RangeTombstone, table: &Table) {
    if new.slice.is_empty(table) {
        return;
    }
    let first = ranges.partition_point(|old| old.slice.end.compare(&new.slice.start, table).is_lt());
    let last = ranges.partition_point(|old| old.slice.start.compare(&new.slice.end, table).is_le());
    let mut pieces: Vec<RangeTombstone> = Vec::new();
    let mut push = |start: &Bound, end: &Bound, deletion| match pieces.last_mut() {
        _ if start.compare(end, table).is_ge() => {}
        Some(last) if last.deletion == deletion && last.slice.end.compare(start, table).is_eq() => {
            last.slice.end = end.clone();
        }
        _ => {
            pieces.push(RangeTombstone { slice: Slice { start: start.clone(), end: end.clone() }, deletion })
        }
    };
    let mut reached = &new.slice.start;
    for old in &ranges[first..last] {
        push(&old.slice.start, &new.slice.start, old.deletion);
        push(reached, &old.slice.start, new.deletion);
        if let Some(both) = old.slice.intersection(&new.slice, table) {
            push(&both.start, &both.end, old.deletion.max(new.deletion));
        }
        push(&new.slice.end, &old.slice.end, old.deletion);
        reached = &old.slice.end;
    }
    push(reached, &new.slice.end, new.deletion);
    ranges.splice(first..last, pieces);
}
