//! One pass over a table's stored rows, for the layout, the calculator's defaults and the advice.

use std::rc::Rc;

use super::Workbench;
use crate::data::{Partition, Row, Slice};
use crate::protocol::Seconds;
use crate::ring::PartitionKey;
use crate::schema::Table;
use crate::storage::fragment::Pieces;

/// The survey stops after this many rows, cells and partitions together, so that it stays instant.
const MOST_EXAMINED: u64 = 600_000;
pub const PARTITIONS_SHOWN: usize = 3;
pub const ROWS_SHOWN: usize = 4;

#[derive(Default)]
pub struct Survey {
    /// Those with a live row.
    pub partitions: u64,
    pub rows: u64,
    /// Rows with a TTL.
    pub expiring: u64,
    /// The table holds more than was examined.
    pub cut_short: bool,
    /// By column id.
    columns: Vec<ColumnTally>,
    /// Live rows by node index, replicas included.
    pub rows_on_node: Vec<u64>,
    /// The first few partitions, each with its first few live rows and the number of them all.
    pub first: Vec<(Partition, u64)>,
    pub largest: Option<PartitionTally>,
    /// The partition with the most tombstones at one end.
    pub most_clogged: Option<PartitionTally>,
    examined: u64,
}

#[derive(Clone, Copy, Default)]
pub struct ColumnTally {
    pub values: u64,
    pub bytes: u64,
    /// Cell tombstones: a null was written, or the cell was deleted.
    pub nulls: u64,
    /// Tombstones over a whole collection.
    pub overwrites: u64,
}

#[derive(Clone)]
pub struct PartitionTally {
    pub key: PartitionKey,
    pub rows: u64,
    pub cells: u64,
    pub bytes: u64,
    /// Dead rows before the first live one, and after the last.
    pub dead_ahead: u64,
    pub dead_behind: u64,
    pub range_tombstones: u64,
}

impl PartitionTally {
    pub fn clog(&self) -> u64 {
        self.dead_ahead.max(self.dead_behind) + self.range_tombstones
    }
}

impl Survey {
    /// Reads each token range from its fullest replica. Like any look, it leaves no trace.
    pub fn of(table: &Table, bench: &Workbench) -> Self {
        let (world, ring) = (bench.world, bench.world.ring());
        let ids = table.columns_created();
        let (columns, rows_on_node) = (vec![ColumnTally::default(); ids], vec![0; world.nodes().len()]);
        let mut survey = Self { columns, rows_on_node, ..Self::default() };
        let (Ok(keyspace), true) = (world.keyspace_of(table), bench.is_stored(table)) else { return survey };
        let held: Vec<u64> = world.nodes().iter().map(|node| node.store.table_bytes(table.id)).collect();
        for range in 0..ring.tokens().len() {
            let replicas = keyspace.replication.replicas_of_range(ring, range);
            let fullest = replicas.iter().max_by_key(|node| held[node.index()]);
            let Some(store) = fullest.and_then(|node| world.node(*node).store.table(table.id)) else {
                continue;
            };
            for pieces in ring.range(range).key_ranges().flat_map(|keys| store.walk(&keys)) {
                let rows = survey.add_partition(&pieces, table, world.now().seconds());
                replicas.iter().for_each(|node| survey.rows_on_node[node.index()] += rows);
                if survey.cut_short {
                    return survey;
                }
            }
        }
        survey
    }

    pub fn column(&self, column: &crate::schema::Column) -> ColumnTally {
        self.columns[usize::from(column.id.0)]
    }

    /// Returns its live rows.
    fn add_partition(&mut self, pieces: &Pieces, table: &Table, now: Seconds) -> u64 {
        let head = pieces.head(&Slice::all(), table);
        let (key, range_tombstones) = (head.key.clone(), head.ranges.len() as u64);
        let mut tally = PartitionTally {
            key,
            rows: 0,
            cells: 0,
            bytes: 0,
            dead_ahead: 0,
            dead_behind: 0,
            range_tombstones,
        };
        let mut shown: Vec<Rc<Row>> = Vec::new();
        head.static_row.iter().for_each(|row| self.add_cells(row, &mut tally, now));
        self.examined += 1 + range_tombstones;
        for row in pieces.rows(&head, &Slice::all(), false, table) {
            if self.examined > MOST_EXAMINED {
                break;
            }
            self.add_cells(&row, &mut tally, now);
            if !row.is_live(now) {
                tally.dead_ahead += u64::from(tally.rows == 0);
                tally.dead_behind += 1;
                continue;
            }
            (tally.rows, tally.dead_behind) = (tally.rows + 1, 0);
            tally.bytes += self.add_key(table.clustering(), &row.clustering);
            self.expiring += u64::from(row.stamps().any(|(_, life)| life.ttl().is_some()));
            if self.first.len() < PARTITIONS_SHOWN && shown.len() < ROWS_SHOWN {
                shown.push(row);
            }
        }
        self.cut_short = self.examined > MOST_EXAMINED;
        if tally.clog() > self.most_clogged.as_ref().map_or(0, PartitionTally::clog) {
            self.most_clogged = Some(tally.clone());
        }
        let rows = tally.rows;
        if rows > 0 {
            (self.partitions, self.rows) = (self.partitions + 1, self.rows + rows);
            self.add_key(table.partition_key(), &table.split_key(&head.key.bytes));
            if !shown.is_empty() {
                self.first.push((Partition { rows: shown, ..head }.live(now), rows));
            }
            if self.largest.as_ref().is_none_or(|largest| largest.rows < rows) {
                self.largest = Some(tally);
            }
        }
        rows
    }

    fn add_key(&mut self, columns: &[crate::schema::Column], values: &[crate::Bytes]) -> u64 {
        for (column, value) in columns.iter().zip(values) {
            let tally = &mut self.columns[usize::from(column.id.0)];
            (tally.values, tally.bytes) = (tally.values + 1, tally.bytes + value.len() as u64);
        }
        values.iter().map(|value| value.len() as u64).sum()
    }

    fn add_cells(&mut self, row: &Row, partition: &mut PartitionTally, now: Seconds) {
        self.examined += 1 + row.cells.len() as u64;
        for (column, _) in &row.column_deletions {
            self.columns[usize::from(column.0)].overwrites += 1;
        }
        for cells in row.cells.chunk_by(|a, b| a.column == b.column) {
            let tally = &mut self.columns[usize::from(cells[0].column.0)];
            tally.values += u64::from(cells.iter().any(|cell| cell.is_live(now)));
            for cell in cells {
                tally.nulls += u64::from(cell.is_tombstone() && cell.path.is_none());
                if cell.is_live(now) {
                    let bytes = (cell.value.len() + cell.path.as_ref().map_or(0, |path| path.len())) as u64;
                    tally.bytes += bytes;
                    (partition.cells, partition.bytes) = (partition.cells + 1, partition.bytes + bytes);
                }
            }
        }
    }
}
