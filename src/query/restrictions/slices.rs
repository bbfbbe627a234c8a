//! Which rows of a partition a clause reads or deletes.

use smallvec::SmallVec;

use super::keys::{combinations, null_key};
use super::{Edge, Restriction, Restrictions, Test};
use crate::Bytes;
use crate::data::{Bound, Clustering, RowSelection, Slice};
use crate::error::Result;
use crate::schema::Table;

impl Restrictions<'_> {
    pub fn rows(&self) -> Result<RowSelection> {
        Ok(if self.names_rows() {
            RowSelection::Names(self.clusterings()?.into_vec())
        } else {
            RowSelection::Slices(self.slices()?)
        })
    }

    /// For a clause that [names rows](Self::names_rows).
    pub fn clusterings(&self) -> Result<SmallVec<[Clustering; 1]>> {
        combinations(self.on_clustering())
    }

    /// Disjoint, and in the order of storage.
    pub fn slices(&self) -> Result<Vec<Slice>> {
        let prefix = self.key_prefix();
        let Some((range @ Restriction { test: Test::Slice(edges), .. }, fixed)) = prefix.split_last() else {
            return Ok(combinations(prefix)?.into_iter().map(Slice::of).collect());
        };
        let prefixes = combinations(fixed)?;
        let null = edges.iter().find_map(|edge| edge.values.iter().position(Option::is_none));
        let refusal = null.map(|place| null_key(&range.columns[place]).at(range.span));
        let mut slices = Vec::new();
        for prefix in prefixes {
            let mut within = beyond(&prefix, &edges[0], self.table);
            if let Some(other) = edges.get(1) {
                let other = beyond(&prefix, other, self.table);
                let overlaps =
                    within.iter().flat_map(|a| other.iter().filter_map(|b| a.intersection(b, self.table)));
                within = overlaps.collect();
            }
            slices.append(&mut within);
        }
        // A range that covers nothing is dropped before its null can do harm.
        refusal
            .filter(|_| range.is_tuple || self.purpose.is_write() && !slices.is_empty())
            .map_or(Ok(slices), Err)
    }
}

/// The rows under `prefix` that lie on the wanted side of `edge`.
///
/// `(a, b) > (1, 2)` means `a > 1`, or `a = 1 AND b > 2`. The two stretches meet unless one column is
/// descending and the other is not.
fn beyond(prefix: &[Bytes], edge: &Edge, table: &Table) -> Vec<Slice> {
    let mut stem: Clustering = prefix.iter().cloned().collect();
    let (mut earlier, mut later) = (Vec::new(), Vec::new());
    for (place, value) in edge.values.iter().enumerate() {
        let mut stretch = Slice::of(stem.clone());
        let runs_on = edge.is_lower() != table.clustering()[stem.len()].descending;
        let Some(value) = value else {
            // A null sorts before every row.
            return if runs_on { vec![stretch] } else { Vec::new() };
        };
        stem.push(value.clone());
        let inclusive = edge.is_inclusive() && place + 1 == edge.values.len();
        if runs_on {
            stretch.start = Bound { prefix: stem.clone(), after: !inclusive };
            later.push(stretch);
        } else {
            stretch.end = Bound { prefix: stem.clone(), after: inclusive };
            earlier.push(stretch);
        }
    }
    earlier.extend(later.into_iter().rev());
    earlier.dedup_by(|next, kept| {
        let meet = kept.end == next.start;
        if meet {
            kept.end = next.end.clone();
        }
        meet
    });
    earlier
}
