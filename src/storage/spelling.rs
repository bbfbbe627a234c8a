//! Which spelling a merged row has, when its pieces write one clustering differently, as `1.0` and `1.00`.
//!
//! Cassandra's merge keeps its inputs in a queue, sorted by the row or range bound that each will give next.
//! One that has just given something goes back in ahead of its equals; if it has no more, the last in the
//! queue does so instead. Of equal rows, the last lends its spelling. That is worked out only once a row
//! needs it. From six inputs up, Cassandra's queue is partly a heap, and may choose otherwise.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::fragment::{Fragment, Pieces};
use crate::data::{Bound, Clustering, Partition, Slice};
use crate::protocol::storage::Source;
use crate::ring::PartitionKey;
use crate::schema::Table;
use crate::types::CqlType;

/// Whether two values of a type can be equal and yet print differently.
pub fn may_vary(ty: &CqlType) -> bool {
    *ty == CqlType::Decimal || !ty.is_native()
}

enum Item {
    Row(Clustering),
    /// Of a range tombstone.
    Bound(Bound),
    /// Where a file that has not been opened yet says that its rows start.
    Promise(Bound),
}

type Items<'a> = Box<dyn Iterator<Item = Item> + 'a>;

pub struct Speller<'a> {
    key: &'a PartitionKey,
    fragments: &'a [(Source, Fragment<'a>)],
    /// Sorted in storage order.
    slices: &'a [Slice],
    reversed: bool,
    table: &'a Table,
    promise: Promise<'a>,
    queue: RefCell<Option<Vec<(Item, Items<'a>)>>>,
}

/// All the rows that a file holds, if the merge opens it only on reaching the first.
pub type Promise<'a> = &'a dyn Fn(Source) -> Option<Slice>;

impl<'a> Speller<'a> {
    pub fn new(
        pieces: &'a Pieces<'_>,
        slices: &'a [Slice],
        reversed: bool,
        table: &'a Table,
        promise: Promise<'a>,
    ) -> Self {
        let Pieces { key, fragments } = pieces;
        Self { key, fragments, slices, reversed, table, promise, queue: RefCell::new(None) }
    }

    /// Rows must be asked for in the order of the merge.
    #[cold]
    pub fn spell(&self, row: &Clustering) -> Clustering {
        let mut queue = self.queue.borrow_mut();
        let queue = queue.get_or_insert_with(|| {
            let mut queue = Vec::new();
            for &(source, fragment) in self.fragments.iter().rev() {
                self.enqueue(self.items(source, fragment), &mut queue);
            }
            queue
        });
        let wanted = Item::Row(row.clone());
        while let Some((first, _)) = queue.first().filter(|(first, _)| self.order(first, &wanted).is_le()) {
            let equals = queue.iter().take_while(|(item, _)| self.order(item, first).is_eq()).count();
            if let (Item::Row(last), _) = &queue[equals - 1]
                && self.order(first, &wanted).is_eq()
            {
                return last.clone();
            }
            for (_, rest) in queue.drain(..equals).rev().collect::<Vec<_>>() {
                self.enqueue(rest, queue);
            }
        }
        row.clone()
    }

    fn enqueue(&self, mut items: Items<'a>, queue: &mut Vec<(Item, Items<'a>)>) {
        if let Some((item, items)) = items.next().map(|item| (item, items)).or_else(|| queue.pop()) {
            queue.insert(queue.partition_point(|(own, _)| self.order(own, &item).is_lt()), (item, items));
        }
    }

    fn order(&self, a: &Item, b: &Item) -> Ordering {
        order(a, b, self.reversed, self.table)
    }

    fn items(&self, source: Source, fragment: Fragment<'a>) -> Items<'a> {
        let (reversed, table, slices, key) = (self.reversed, self.table, self.slices, self.key);
        let first = |slice: Slice| if reversed { slice.end } else { slice.start };
        let start = first(Slice::around(slices));
        let promise = (self.promise)(source).map(|covered| Item::Promise(first(covered)));
        let promise = promise
            .filter(|promise| start.prefix.is_empty() || self.order(&Item::Bound(start), promise).is_lt());
        let in_order =
            (0..slices.len()).map(move |at| &slices[if reversed { slices.len() - 1 - at } else { at }]);
        Box::new(promise.into_iter().chain(in_order.flat_map(move |slice| {
            let mut head = Partition::new(key.clone());
            fragment.add_head(&mut head, slice, table);
            // A memtable leaves out what its own tombstones hide.
            let is_raw = matches!(fragment, Fragment::Disk(_));
            let ranges = head.ranges.iter().filter(|range| is_raw || Some(range.deletion) > head.deletion);
            let ranges = ranges.filter_map(|range| range.slice.intersection(slice, table));
            let mut bounds: Vec<_> = ranges.flat_map(|range| [range.start, range.end]).collect();
            bounds.dedup_by(|a, b| a.compare(b, table).is_eq());
            if !reversed {
                bounds.reverse();
            }
            let rows = fragment.rows(slice, reversed, table).filter_map(move |row| {
                let cover = head.cover(&row.clustering, table).filter(|_| !is_raw);
                Some(Item::Row(row.under(cover)?.clustering.clone()))
            });
            let mut rows = rows.peekable();
            std::iter::from_fn(move || {
                let bound = bounds.last().cloned().map(Item::Bound);
                rows.next_if(|row| {
                    bound.as_ref().is_none_or(|bound| order(row, bound, reversed, table).is_lt())
                })
                .or_else(|| bounds.pop().map(Item::Bound))
            })
        })))
    }
}

fn order(a: &Item, b: &Item, reversed: bool, table: &Table) -> Ordering {
    let side =
        |bound: &Bound, row| if bound.precedes(row, table) { Ordering::Less } else { Ordering::Greater };
    let stored = match (a, b) {
        (Item::Row(a), Item::Row(b)) => table.compare_clustering(a, b),
        (Item::Bound(a) | Item::Promise(a), Item::Row(b)) => side(a, b),
        (Item::Row(a), Item::Bound(b) | Item::Promise(b)) => side(b, a).reverse(),
        (Item::Bound(a) | Item::Promise(a), Item::Bound(b) | Item::Promise(b)) => a.compare(b, table),
    };
    let is_real = |item: &Item| !matches!(item, Item::Promise(_));
    (if reversed { stored.reverse() } else { stored }).then(is_real(a).cmp(&is_real(b)))
}
