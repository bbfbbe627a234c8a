//! The merge itself: walk the inputs in step, keep the winners, and purge what may go.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Extra, Output, Plan};
use crate::data::{Deletion, Partition, Row, Slice};
use crate::protocol::NodeId;
use crate::protocol::storage::{MergeReport, MergeTally, Purge, Source};
use crate::ring::{KeyRange, PartitionKey, Token};
use crate::schema::Table;
use crate::storage::explain::{self, Page};
use crate::storage::fragment::{Pieces, Walk, surviving};
use crate::storage::purge::{Judge, purge_head, purge_row};
use crate::storage::spelling::Speller;
use crate::storage::sstable::SsTable;
use crate::storage::{Context, TableStore};

const SAMPLES: usize = 10;
const ROWS_PER_SAMPLE: u32 = 6;

pub struct Merged {
    /// With their levels.
    pub outputs: Vec<(Rc<SsTable>, u32)>,
    pub report: MergeReport,
    /// How many partitions came from one input, from two, and so on.
    pub merged: Vec<u64>,
}

/// Merges the inputs of a plan, leaving out the tokens that `keep` refuses.
pub fn merge(
    node: NodeId,
    store: &TableStore,
    plan: &Plan,
    keep: &dyn Fn(Token) -> bool,
    cx: &Context,
) -> Merged {
    let inputs: Vec<_> = plan.inputs.iter().filter_map(|&id| store.file(id)).collect();
    let mut output =
        Output::new(&store.table, plan.split, inputs.iter().map(|file| file.sstable.data_bytes()).sum(), cx);
    let tally = RefCell::new(MergeTally::default());
    let mut merged = vec![0; inputs.len()];
    // Partitions worth showing: with tombstones, with losers, and any.
    let mut samples: [Vec<Pieces>; 3] = Default::default();
    for pieces in Walk::new(inputs.iter().map(|file| file.run(&KeyRange::ALL)).collect()) {
        let before = tally.borrow().clone();
        let written =
            keep(pieces.key.token) && merge_partition(store, plan, &pieces, &mut output, &tally, cx);
        let mut tally = tally.borrow_mut();
        let judged = |tally: &MergeTally| {
            tally.purged + tally.kept_in_grace + tally.kept_blocked + tally.kept_unrepaired
        };
        let interest = if judged(&tally) > judged(&before) {
            0
        } else {
            2 - usize::from(tally.superseded > before.superseded)
        };
        tally.partitions_in += pieces.fragments.len() as u64;
        tally.partitions_out += u64::from(written);
        merged[pieces.fragments.len() - 1] += 1;
        if samples[interest].len() < SAMPLES && keep(pieces.key.token) {
            samples[interest].push(pieces);
        }
    }
    let mut chosen: Vec<Pieces> = Vec::new();
    for pieces in samples.into_iter().flatten().take(SAMPLES) {
        chosen.insert(chosen.partition_point(|earlier| earlier.key < pieces.key), pieces);
    }
    let samples = chosen.into_iter().map(|mut pieces| {
        let from = |id: &_| pieces.fragments.iter().find(|(source, _)| *source == Source::File(*id)).copied();
        pieces.fragments = plan.inputs.iter().filter_map(from).collect();
        let ignore_grace = plan.ignores_grace(&pieces.key);
        let copy = explain::Copy { node, store, pieces, inputs: Some(&plan.inputs), ignore_grace };
        explain::partition(&[copy], &Page::first(ROWS_PER_SAMPLE), cx.now.seconds(), cx.partitioner)
    });
    let (table, inputs) = (store.table.table_name(), plan.inputs.clone());
    let report = MergeReport { table, inputs, samples: samples.collect(), tally: tally.into_inner() };
    Merged { outputs: output.finish(), report, merged }
}

impl Plan {
    fn ignores_grace(&self, key: &PartitionKey) -> bool {
        matches!(&self.extra, Extra::Graceless(keys) if keys.contains(key))
    }
}

fn merge_partition(
    store: &TableStore,
    plan: &Plan,
    pieces: &Pieces,
    output: &mut Output,
    tally: &RefCell<MergeTally>,
    cx: &Context,
) -> bool {
    let (table, now, all) = (&*store.table, cx.now.seconds(), Slice::all());
    let judge = Judge::new(store, &plan.inputs, &pieces.key, now, plan.ignores_grace(&pieces.key));
    let mut purges = |deletion: Deletion| count_verdict(judge.verdict(deletion), &mut tally.borrow_mut());
    let garbage = Garbage::find(store, plan, &pieces.key);
    let head = pieces.head(&all, table);
    let mut kept = garbage.as_ref().map_or_else(|| head.clone(), |garbage| garbage.strip_head(&head, table));
    let mut lost = 0;
    if !head.is_empty() {
        let own_stamps = |&(_, fragment): &(Source, crate::storage::fragment::Fragment)| {
            let mut own = Partition::new(pieces.key.clone());
            fragment.add_head(&mut own, &all, table);
            own.stamps().count()
        };
        lost = pieces.fragments.iter().map(own_stamps).sum::<usize>().saturating_sub(kept.stamps().count());
        kept = purge_head(&kept, now, &mut purges);
    }
    let speller = Speller::new(pieces, std::slice::from_ref(&all), false, table, &|_| None);
    let spell = |row: &_| speller.spell(row);
    let mut rows = pieces.raw_rows(&all, false, table);
    rows.spell = Some(&spell);
    let mut survivors = rows.by_ref().filter_map(|row| {
        let stamps = row.stamps().count();
        let mut row = surviving(row, &head, table);
        if let Some(garbage) = &garbage {
            row = row.and_then(|row| garbage.strip_row(row, table));
        }
        lost += stamps - row.as_ref().map_or(0, |row| row.stamps().count());
        purge_row(row?, now, &mut purges)
    });
    let written = output.append(&kept, &mut survivors, cx);
    tally.borrow_mut().superseded += (lost + rows.stamps_lost) as u64;
    written
}

/// Counts a verdict, and says whether it is to purge.
fn count_verdict(verdict: Purge, tally: &mut MergeTally) -> bool {
    match verdict {
        Purge::Allowed => tally.purged += 1,
        Purge::InGrace { seconds_left } => {
            tally.kept_in_grace += 1;
            tally.grace_seconds_left = tally.grace_seconds_left.max(seconds_left);
        }
        Purge::Blocked { by } => {
            tally.kept_blocked += 1;
            tally.blocked_by.get_or_insert(by);
        }
        Purge::Unrepaired => tally.kept_unrepaired += 1,
    }
    verdict == Purge::Allowed
}

/// What the other files hold of a partition, for `nodetool garbagecollect`.
struct Garbage {
    others: Partition,
    cells: bool,
}

impl Garbage {
    fn find(store: &TableStore, plan: &Plan, key: &PartitionKey) -> Option<Self> {
        let Extra::Garbage { cells } = plan.extra else { return None };
        let mut others = store.pieces(key);
        others
            .fragments
            .retain(|(source, _)| matches!(source, Source::File(id) if !plan.inputs.contains(id)));
        Some(Self { others: others.merged(&Slice::all(), &store.table), cells })
    }

    fn strip_head(&self, head: &Partition, table: &Table) -> Partition {
        let cover = self.others.deletion;
        let mut head = head.clone();
        head.deletion = head.deletion.filter(|own| Some(*own) > cover);
        head.ranges.retain(|range| Some(range.deletion) > cover);
        head.static_row =
            head.static_row.and_then(|row| self.strip(row, self.others.static_row.as_ref(), cover, table));
        head
    }

    fn strip_row(&self, row: Rc<Row>, table: &Table) -> Option<Rc<Row>> {
        let (other, cover) =
            (self.others.row(&row.clustering, table), self.others.cover(&row.clustering, table));
        self.strip(row, other, cover, table)
    }

    fn strip(
        &self,
        row: Rc<Row>,
        other: Option<&Rc<Row>>,
        cover: Option<Deletion>,
        table: &Table,
    ) -> Option<Rc<Row>> {
        let mut row = row.under(cover.max(other.and_then(|other| other.deletion)))?;
        if let Some(other) = other.filter(|_| self.cells && !table.is_counter()) {
            let row = Rc::make_mut(&mut row);
            row.column_deletions.retain(|(column, own)| Some(*own) > other.column_deletion(*column));
            row.cells.retain(|cell| {
                !Deletion::hides(other.column_deletion(cell.column), cell.timestamp)
                    && other.version_of(cell, table).is_none_or(|newer| newer.timestamp <= cell.timestamp)
            });
        }
        (!row.is_empty()).then_some(row)
    }
}
