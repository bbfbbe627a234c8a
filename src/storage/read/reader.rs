//! Builds the answer to one read: merges, purges, filters, counts, and stops at the limit.

use std::borrow::Cow;
use std::rc::Rc;

use super::files::may_stop_early;
use crate::data::{
    Bound, Clustering, Deletion, Keys, Marker, Partition, RangeTombstone, ReadCommand, ReadResponse,
    ReadWindow, Row, RowSelection, Slice,
};
use crate::protocol::Seconds;
use crate::ring::PartitionKey;
use crate::storage::cache::CachedRows;
use crate::storage::fragment::{Fragment, Pieces, surviving};
use crate::storage::key_index::KeyIndex;
use crate::storage::misfiled::Misfiled;
use crate::storage::purge::{gc_before, purge_head, purge_row};
use crate::storage::spelling::{Promise, Speller};

const FIRST_STRIDE: usize = 4;

/// A read's way through one partition.
struct Pass {
    /// What will be sent, with its rows in the order read.
    partition: Partition,
    /// The live part of the static row.
    statics: Option<Rc<Row>>,
    last: Option<Rc<Row>>,
    matched: u32,
    has_live_rows: bool,
    cut_short: bool,
}

pub struct Reader<'a> {
    pub command: &'a ReadCommand,
    pub window: &'a ReadWindow,
    pub response: ReadResponse,
    /// The partition and row last read.
    pub reached: Option<(PartitionKey, Option<Rc<Row>>)>,
    pub misfiled: Misfiled,
    /// The index that is searched, if it is a legacy one on a key column.
    pub key_index: Option<Rc<KeyIndex>>,
    /// The dead rows that it has led to.
    pub stale: Vec<(PartitionKey, Clustering)>,
    slices: Cow<'a, [Slice]>,
    /// Live rows that match the filter.
    pub(super) matched: u32,
    failure_threshold: u32,
    gc_before: Seconds,
}

impl<'a> Reader<'a> {
    pub fn new(command: &'a ReadCommand, window: &'a ReadWindow, failure_threshold: u32) -> Self {
        Self {
            command,
            window,
            response: ReadResponse::default(),
            reached: None,
            misfiled: Misfiled::default(),
            key_index: None,
            stale: Vec::new(),
            slices: command.rows.slices(),
            matched: 0,
            failure_threshold,
            gc_before: gc_before(&command.table, command.now),
        }
    }

    pub fn is_overwhelmed(&self) -> bool {
        self.response.tombstones > self.failure_threshold
    }

    pub fn is_done(&self) -> bool {
        self.response.stopped_at.is_some() || self.is_overwhelmed()
    }

    fn resumes_after(&self, key: &PartitionKey) -> Option<&'a Clustering> {
        self.window.resume_after.as_ref().filter(|(own, _)| own == key).map(|(_, clustering)| clustering)
    }

    /// The slices to read in a partition: all of the command's, less what earlier pages have had.
    pub fn slices_for(&self, key: &PartitionKey) -> Cow<'a, [Slice]> {
        match self.resumes_after(key) {
            Some(last) => self.cut(&self.slices, last, false).into(),
            None => self.slices.clone(),
        }
    }

    /// The part of `slices` up to and with `row` in the order of the read, or else the part past it.
    fn cut(&self, slices: &[Slice], row: &Clustering, up_to: bool) -> Vec<Slice> {
        let gap = Bound { prefix: row.clone(), after: !self.command.reversed };
        let part = if up_to == self.command.reversed {
            Slice { start: gap, ..Slice::all() }
        } else {
            Slice { end: gap, ..Slice::all() }
        };
        slices.iter().filter_map(|slice| slice.intersection(&part, &self.command.table)).collect()
    }

    pub fn starts_at_head(&self, slices: &[Slice]) -> bool {
        !self.command.reversed && matches!(slices, [only] if only.start == Slice::all().start)
    }

    /// Whether the first rows of a partition are enough for this read.
    pub fn is_answered_by(&self, cached: &CachedRows, slices: &[Slice]) -> bool {
        let (rows, table) = (&cached.partition.rows, &self.command.table);
        let live = || rows.iter().filter(|row| row.is_live(self.command.now)).count() as u32;
        let end = |row: &Rc<Row>| Bound::after(row.clustering.clone());
        cached.is_whole
            || self.starts_at_head(slices) && self.command.filter.is_none() && self.window.limit <= live()
            || rows.last().is_some_and(|last| Slice::around(slices).end.compare(&end(last), table).is_le())
    }

    /// Adds one partition to the response.
    pub fn read(&mut self, pieces: &Pieces, slices: &[Slice], promise: Promise) {
        let (table, now) = (&*self.command.table, self.command.now);
        let speller = Speller::new(pieces, slices, self.command.reversed, table, promise);
        let head = pieces.head(&Slice::around(&[]), table);
        let partition = purge_head(&head, now, &mut self.is_stale());
        partition.static_row.iter().for_each(|row| self.count(row));
        if self
            .command
            .filter
            .as_ref()
            .is_some_and(|filter| !filter.admits(&head.key, partition.static_row.as_deref()))
        {
            self.reached = Some((head.key, None));
            return;
        }
        let statics = partition.static_row.clone().and_then(|row| row.live(now));
        let mut pass =
            Pass { partition, statics, last: None, matched: 0, has_live_rows: false, cut_short: false };
        let has_ranges = pieces.fragments.iter().any(|(_, fragment)| fragment.has_ranges());
        for number in 0..slices.len() {
            let slice = &slices[if self.command.reversed { slices.len() - 1 - number } else { number }];
            if has_ranges {
                self.read_in_strides(pieces, slice, &speller, &mut pass);
            } else {
                self.read_rows(pieces, &head, slice, &speller, &mut pass);
            }
            if pass.cut_short {
                break;
            }
        }
        let Pass { mut partition, mut statics, last, .. } = pass;
        if partition.rows.is_empty() && !self.is_found(pieces, statics.as_deref(), None) {
            (partition.static_row, statics) = (None, None);
        }
        if !pass.has_live_rows && statics.is_some() {
            self.count_static_only(&head.key, statics.as_deref(), slices);
        }
        if has_ranges {
            let passed =
                last.as_ref().filter(|_| pass.cut_short).map(|last| self.cut(slices, &last.clustering, true));
            self.keep_ranges_within(&mut partition, passed.as_deref().unwrap_or(slices));
        }
        if self.command.reversed {
            partition.rows.reverse();
        }
        self.reached = Some((head.key, last));
        self.response.partitions.extend(Some(partition).filter(|partition| !partition.is_empty()));
    }

    /// A tombstone past its grace still hides what it covers, but is neither sent nor counted.
    fn is_stale(&self) -> impl FnMut(Deletion) -> bool + use<> {
        let gc_before = self.gc_before;
        move |deletion| deletion.at < gc_before
    }

    /// Fetches range tombstones only a little way ahead of the rows, since the read may stop early.
    fn read_in_strides(&mut self, pieces: &Pieces, slice: &Slice, speller: &Speller, pass: &mut Pass) {
        let (table, now) = (&*self.command.table, self.command.now);
        let (mut rest, mut stride) = (Some(slice.clone()), FIRST_STRIDE);
        while let Some(mut stretch) = rest.take().filter(|_| !pass.cut_short) {
            if let Some(row) = pieces.raw_rows(&stretch, self.command.reversed, table).nth(stride) {
                let whole = [stretch.clone()];
                rest = self.cut(&whole, &row.clustering, false).pop();
                stretch = self.cut(&whole, &row.clustering, true).pop().unwrap_or(stretch);
            }
            let head = Partition { static_row: None, ..pieces.head(&stretch, table) };
            pass.partition.absorb_head(&purge_head(&head, now, &mut self.is_stale()), table);
            self.read_rows(pieces, &head, &stretch, speller, pass);
            stride *= 2;
        }
    }

    fn read_rows(
        &mut self,
        pieces: &Pieces,
        head: &Partition,
        slice: &Slice,
        speller: &Speller,
        pass: &mut Pass,
    ) {
        let (command, window) = (self.command, self.window);
        // Replicas that must be reconciled cannot each know which rows come first.
        let own_limit = command.per_partition_limit.filter(|_| !window.keep_unmatched).unwrap_or(u32::MAX);
        let trim = |piece: usize, row, winner| {
            without_unqueried(row, winner, matches!(pieces.fragments[piece].1, Fragment::Disk(_)), command)
        };
        let spell = |row: &_| speller.spell(row);
        let mut rows = pieces.raw_rows(slice, command.reversed, &command.table);
        rows.trim = command.columns.as_ref().map(|_| &trim as _);
        let index = command.filter.as_ref().and_then(|filter| filter.index());
        let names_rows = matches!(command.rows, RowSelection::Names(_))
            || index.is_some_and(|index| !self.is_on_static(index));
        let seeks_in_files = (matches!(window.keys, Keys::One(_)) || index.is_some())
            && pieces.fragments.iter().any(|(_, fragment)| matches!(fragment, Fragment::Disk(_)));
        // Such a read takes the files one by one, newest first, and skips cells again once it has merged them.
        let one_by_one = seeks_in_files && may_stop_early(command, names_rows);
        rows.spell = if one_by_one { None } else { Some(&spell) };
        let rows = rows.map(|row| {
            let marker = row.marker.filter(|_| one_by_one);
            without_unqueried(row, marker, false, command)
        });
        for row in rows.filter_map(|row| surviving(row, head, &command.table)) {
            if self.key_index.is_some() && self.is_forgotten(&head.key, &row, pass.statics.as_deref()) {
                continue;
            }
            let Some(row) = purge_row(row, command.now, &mut self.is_stale()) else { continue };
            self.count(&row);
            let is_live = row.is_live(command.now);
            let statics = pass.statics.as_deref();
            let matches = is_live
                && self.matches(&head.key, statics, Some(&row))
                && self.is_found(pieces, statics, Some(&row));
            pass.has_live_rows |= is_live;
            pass.matched += u32::from(matches);
            self.matched += u32::from(matches);
            if matches || window.keep_unmatched || !is_live && command.filter.is_none() {
                pass.partition.rows.push(row.clone());
            }
            if self.matched >= window.limit {
                self.response.stopped_at = Some((head.key.clone(), Some(row.clustering.clone())));
            }
            pass.last = Some(row);
            pass.cut_short = self.is_done() || pass.matched >= own_limit;
            if pass.cut_short {
                return;
            }
        }
    }

    /// A partition with only static data is one row of a result, if the read asks for all its rows or none.
    fn count_static_only(&mut self, key: &PartitionKey, statics: Option<&Row>, slices: &[Slice]) {
        if (self.slices.is_empty() || matches!(slices, [only] if only.is_all()))
            && self.matches(key, statics, None)
        {
            self.matched += 1;
            if self.matched >= self.window.limit {
                self.response.stopped_at = Some((key.clone(), None));
            }
        }
    }

    pub(super) fn matches(&self, key: &PartitionKey, statics: Option<&Row>, row: Option<&Rc<Row>>) -> bool {
        self.command.filter.as_ref().is_none_or(|filter| {
            filter.matches(key, statics, row.and_then(|row| row.clone().live(self.command.now)).as_deref())
        })
    }

    /// Cassandra counts each dead cell. A dead row counts only if it has none.
    fn count(&mut self, row: &Row) {
        let dead_cells = row.cells.iter().filter(|cell| !cell.is_live(self.command.now)).count() as u32;
        let is_live = row.is_live(self.command.now);
        self.response.live_rows += u32::from(is_live);
        self.response.tombstones += dead_cells.max(u32::from(!is_live));
    }

    /// Clips the range tombstones to what was read. Each bound counts, and a shared bound once.
    fn keep_ranges_within(&mut self, partition: &mut Partition, slices: &[Slice]) {
        let table = &self.command.table;
        let ranges = std::mem::take(&mut partition.ranges);
        for slice in slices {
            let first = ranges.partition_point(|range| range.slice.end.compare(&slice.start, table).is_le());
            let clipped = ranges[first..].iter().map_while(|range| {
                Some(RangeTombstone {
                    slice: range.slice.intersection(slice, table)?,
                    deletion: range.deletion,
                })
            });
            let start = partition.ranges.len();
            partition.ranges.extend(clipped);
            let added = &partition.ranges[start..];
            let shared = added.windows(2).filter(|pair| pair[0].slice.end == pair[1].slice.start).count();
            self.response.tombstones += (2 * added.len() - shared) as u32;
        }
    }
}

/// Cassandra skips a cell that is not queried if the same file has a newer row marker, trusting the
/// marker to say that the row exists. It shows only once the newest marker has expired: the row then
/// vanishes from queries that leave that column out. A collection is skipped only in a memtable,
/// unless some of its elements are queried.
fn without_unqueried(
    mut row: Rc<Row>,
    winner: Option<Marker>,
    on_disk: bool,
    command: &ReadCommand,
) -> Rc<Row> {
    if let Some(marker) =
        row.marker.filter(|_| winner.is_some_and(|winner| !winner.life.is_live(command.now)))
        && let Some(columns) = command.queried()
    {
        Rc::make_mut(&mut row).cells.retain(|cell| {
            let mut stretches = command.stretches.iter().filter(|own| own.column == cell.column).peekable();
            cell.timestamp >= marker.timestamp
                || match &cell.path {
                    Some(path) if stretches.peek().is_some() => {
                        stretches.any(|stretch| stretch.covers(path, &command.table))
                    }
                    path => on_disk && path.is_some() || columns.contains(&cell.column),
                }
        });
    }
    row
}
