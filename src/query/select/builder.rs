//! From the partitions that replicas return to the rows that the client asked for.

use std::cmp::Ordering;
use std::rc::Rc;

use super::grouping::Grouping;
use super::nearest::Nearest;
use super::overlap;
use crate::data::{Clustering, Partition, ReadCommand, Row};
use crate::error::Result;
use crate::limits;
use crate::query::filter::Tester;
use crate::query::selection::{Selection, Source};
use crate::query::{ResultSet, filter};
use crate::ring::PartitionKey;
use crate::schema::Predicate;

#[derive(Clone)]
pub(super) struct Shape {
    /// Both limits count rows of the result, which are groups if there is a grouping.
    pub limit: u32,
    pub per_partition_limit: u32,
    pub distinct: bool,
    /// A partition with static values and no rows gives one row, unless the query asked something of rows.
    pub shows_static_only: bool,
    /// See [`overlap`].
    pub loses_elements: bool,
    pub second_look: Option<SecondLook>,
    pub grouping: Option<Grouping>,
    pub sort: Option<Sort>,
}

/// Tests that the coordinator of a scan repeats, unless all are on the key, and that a replica's row can fail.
/// A storage-attached index has its own ways with addresses and frozen collections, and a replica sees the
/// deleted elements of a static collection.
#[derive(Clone)]
pub(super) struct SecondLook {
    pub predicates: Vec<Predicate>,
    /// Then nothing makes up for a row that fails, and the short page is taken for the last.
    pub is_one_request: bool,
}

/// The two cases in which the coordinator holds all the rows and sorts them.
#[derive(Clone)]
pub(super) enum Sort {
    /// Several partitions, interleaved by the clustering columns at these positions.
    Clustering(Vec<usize>),
    Nearest(Nearest),
}

#[derive(Clone)]
enum Rank {
    Clustering(Clustering),
    Score(f64),
}

#[derive(Clone)]
pub struct ResultBuilder {
    command: Rc<ReadCommand>,
    selection: Selection,
    shape: Shape,
    result: ResultSet,
    /// One for each row of the result, if it is to be sorted.
    ranks: Vec<Rank>,
    /// The partition being read, which a later page may continue.
    current: Option<PartitionKey>,
    /// Its static row, for as long as no other row of it has come.
    lone_static: Option<Rc<Row>>,
    rows_in_partition: u32,
    /// The group that is still taking rows.
    open_group: Option<Clustering>,
    is_full: bool,
    page_is_short: bool,
    /// Of the values in the result so far.
    bytes: u64,
}

impl ResultBuilder {
    pub(super) fn new(command: Rc<ReadCommand>, selection: Selection, shape: Shape) -> Self {
        Self {
            result: ResultSet { table: Some(command.table.clone()), ..ResultSet::default() },
            command,
            selection,
            shape,
            ranks: Vec::new(),
            current: None,
            lone_static: None,
            rows_in_partition: 0,
            open_group: None,
            is_full: false,
            page_is_short: false,
            bytes: 0,
        }
    }

    /// How many more rows it could use: 0 to stop reading, `u32::MAX` for all.
    pub fn wanted(&self) -> u32 {
        match &self.shape {
            _ if self.is_full || self.page_is_short => 0,
            Shape { grouping: None, sort: None, limit, .. } if *limit < u32::MAX => limit - self.rows(),
            _ => u32::MAX,
        }
    }

    /// Whether it wants no more only because Cassandra would take the last page for the end.
    pub fn gives_up(&self) -> bool {
        self.page_is_short && !self.is_full
    }

    fn rows(&self) -> u32 {
        self.result.keys.len() as u32
    }

    /// Takes a reconciled, live partition with its rows in storage order. One that was cut by the end
    /// of a page comes again under the same key.
    pub fn push(&mut self, partition: &Partition) -> Result<()> {
        let ReadCommand { stretches, table, .. } = &*self.command;
        let sent = self
            .shape
            .loses_elements
            .then(|| overlap::as_sent(partition, stretches, self.shape.shows_static_only, table));
        let partition = sent.as_ref().unwrap_or(partition);
        if self.current.as_ref() != Some(&partition.key) {
            self.end_partition()?;
            self.current = Some(partition.key.clone());
            self.lone_static = partition.static_row.clone().filter(|_| self.shape.shows_static_only);
        }
        if partition.rows.is_empty() {
            return Ok(());
        }
        self.lone_static = None;
        if self.shape.grouping.is_none() && self.command.filter.is_none() {
            let rows = partition.rows.len().min(self.wanted().min(self.shape.per_partition_limit) as usize);
            self.result.cells.reserve(
                rows.saturating_mul(self.selection.columns().len()).min(limits::RESULT_VALUES.count()),
            );
            self.result.keys.reserve(rows);
        }
        let key_parts = self.command.table.split_key(&partition.key.bytes);
        let static_row = partition.static_row.as_deref();
        let mut rows = partition.rows.iter();
        while let Some(row) = if self.command.reversed { rows.next_back() } else { rows.next() } {
            if !self.offer(&Source {
                key: &partition.key,
                key_parts: &key_parts,
                static_row,
                row: Some(row),
            })? {
                break;
            }
        }
        Ok(())
    }

    fn end_partition(&mut self) -> Result<()> {
        if let (Some(static_row), Some(key)) = (self.lone_static.take(), self.current.take()) {
            let key_parts = self.command.table.split_key(&key.bytes);
            self.offer(&Source {
                key: &key,
                key_parts: &key_parts,
                static_row: Some(&static_row),
                row: None,
            })?;
        }
        self.rows_in_partition = 0;
        if matches!(self.shape.grouping, Some(Grouping::By { .. })) {
            self.end_group()?;
        }
        Ok(())
    }

    /// Says whether more rows of this partition could be used.
    fn offer(&mut self, source: &Source) -> Result<bool> {
        if self.is_full || self.shape.distinct && self.rows_in_partition > 0 {
            return Ok(false);
        }
        if self
            .command
            .filter
            .as_ref()
            .is_some_and(|own| !own.matches(source.key, source.static_row, source.row))
        {
            return Ok(true);
        }
        if let Some(look) = &self.shape.second_look
            && !look
                .predicates
                .iter()
                .all(|own| filter::holds(own, &self.command.table, source, Tester::Filter))
        {
            self.page_is_short = look.is_one_request;
            return Ok(true);
        }
        let group = self.shape.grouping.as_mut().map(|grouping| grouping.group_of(source)).transpose()?;
        if let (Some(group), Some(open)) = (&group, &self.open_group)
            && self.command.table.compare_clustering(group, open).is_eq()
        {
            self.rows_in_partition = self.rows_in_partition.max(1);
            return self.selection.add(source).map(|()| true);
        }
        self.end_group()?;
        if self.is_full || self.rows_in_partition == self.shape.per_partition_limit {
            return Ok(false);
        }
        match &self.shape.sort {
            Some(Sort::Nearest(nearest)) => match nearest.score(source) {
                Some(score) => self.ranks.push(Rank::Score(score)),
                None => return Ok(true),
            },
            Some(Sort::Clustering(_)) => {
                self.ranks
                    .push(Rank::Clustering(source.row.map(|row| row.clustering.clone()).unwrap_or_default()));
            }
            None => {}
        }
        self.rows_in_partition += 1;
        self.result.keys.push(source.key.clone());
        if group.is_some() {
            self.open_group = group;
            self.selection.add(source)?;
        } else {
            self.selection.project(source, &mut self.result.cells)?;
            self.end_row()?;
        }
        Ok(true)
    }

    fn end_group(&mut self) -> Result<()> {
        if self.open_group.take().is_some() {
            self.selection.finish_group(&mut self.result.cells)?;
            self.end_row()?;
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        self.is_full = self.shape.sort.is_none() && self.rows() == self.shape.limit;
        let cells = &self.result.cells;
        let row = &cells[cells.len() - self.selection.columns().len()..];
        self.bytes += row.iter().flatten().map(|value| value.len() as u64).sum::<u64>();
        let size = limits::RESULT_VALUES.check(cells.len()).and(limits::RESULT_BYTES.check(self.bytes));
        size.map_err(|error| error.hint("Ask for fewer rows with LIMIT, or for fewer columns."))
    }

    pub fn finish(mut self) -> Result<ResultSet> {
        self.end_partition()?;
        if matches!(self.shape.grouping, Some(Grouping::Everything)) {
            self.selection.finish_group(&mut self.result.cells)?;
            self.result.keys.clear();
        } else if self.shape.sort.is_some() {
            self.sort();
        }
        self.result.columns = self.selection.into_columns();
        Ok(self.result)
    }

    fn sort(&mut self) {
        let mut places: Vec<usize> = (0..self.ranks.len()).collect();
        places.sort_by(|a, b| self.compare(&self.ranks[*a], &self.ranks[*b]));
        places.truncate(self.shape.limit as usize);
        let (ResultSet { cells, keys, .. }, width) = (&mut self.result, self.selection.columns().len());
        *cells = places.iter().flat_map(|place| &cells[place * width..][..width]).cloned().collect();
        *keys = places.iter().map(|place| keys[*place].clone()).collect();
    }

    fn compare(&self, a: &Rank, b: &Rank) -> Ordering {
        match (a, b, &self.shape.sort) {
            (Rank::Score(a), Rank::Score(b), _) => b.total_cmp(a),
            (Rank::Clustering(a), Rank::Clustering(b), Some(Sort::Clustering(positions))) => {
                let mut orders = positions.iter().map(|&place| {
                    let column = &self.command.table.clustering()[place];
                    match (a.get(place), b.get(place)) {
                        (Some(a), Some(b)) if column.descending => column.ty.compare(b, a),
                        (Some(a), Some(b)) => column.ty.compare(a, b),
                        (a, b) => a.is_some().cmp(&b.is_some()),
                    }
                });
                let order = orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal);
                if self.command.reversed { order.reverse() } else { order }
            }
            _ => Ordering::Equal,
        }
    }
}
