//! The writes that `sim load` makes.

use std::rc::Rc;

use super::source::{Source, letters};
use crate::cql::quote_name;
use crate::data::{Cell, Deletion, Life, Marker, Mutation, Partition, Row, counter};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::Timestamp;
use crate::ring::Partitioner;
use crate::schema::{Column, ColumnId, Table};
use crate::settings::Micros;
use crate::shell::arguments::{Arguments, choice};
use crate::shell::sample;
use crate::types::CqlType;
use crate::{Bytes, Rng};

const ROWS_PER_PARTITION: u64 = 10;
const MINUTE_MICROS: i64 = 60_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Every write is a new row.
    Append,
    /// Writes keep returning to a tenth as many rows.
    Overwrite,
    /// Of five writes, two delete an earlier row.
    DeleteHeavy,
    /// Every write deletes a row, from the first on.
    Delete,
    /// A few partitions each get a new row in turn, a minute apart, with a TTL.
    TimeSeries,
}

#[derive(Clone)]
pub struct Shape {
    kind: Kind,
    partitions: Option<u64>,
    /// The part of the writes that go to one hot partition.
    skew: f64,
    ttl: Option<u32>,
    value_bytes: Option<u32>,
    /// Each `--set`, as typed.
    settings: Vec<String>,
    /// Whether the columns that no `--set` names are written as null.
    nulls: bool,
}

impl Shape {
    pub fn read(arguments: &mut Arguments) -> Result<Self> {
        let kinds = [
            ("append", Kind::Append),
            ("overwrite", Kind::Overwrite),
            ("delete-heavy", Kind::DeleteHeavy),
            ("delete", Kind::Delete),
            ("time-series", Kind::TimeSeries),
        ];
        let kind = arguments
            .option(&["--workload"])?
            .map_or(Ok(Kind::Append), |name| choice("--workload", &name, &kinds))?;
        let skew = arguments
            .option(&["--skew"])?
            .map_or(Some(0.0), |text| text.parse().ok().filter(|part| (0.0..=1.0).contains(part)));
        let ttl = arguments
            .parsed::<Micros>("--ttl")?
            .map(|ttl| u32::try_from(ttl.0 / 1_000_000).unwrap_or(u32::MAX));
        if ttl.is_some_and(|seconds| seconds > 630_720_000) {
            return Err(Error::shell("--ttl can be at most 20 years"));
        }
        Ok(Self {
            kind,
            partitions: arguments
                .parsed::<std::num::NonZeroU32>("--partitions")?
                .map(|count| count.get().into()),
            skew: skew.ok_or_else(|| {
                Error::shell("--skew is the part of the writes that go to one partition, from 0 to 1")
            })?,
            ttl,
            value_bytes: arguments.parsed("--value-size")?,
            settings: std::iter::from_fn(|| arguments.option(&["--set"]).transpose())
                .collect::<Result<_>>()?,
            nulls: arguments.flag(&["--nulls"]),
        })
    }

    /// Whether its rows are new ones, and not those that earlier loads made.
    pub fn adds_rows(&self) -> bool {
        self.kind != Kind::Delete
    }
}

#[derive(Clone)]
pub struct Workload {
    table: Rc<Table>,
    shape: Shape,
    sources: Vec<(ColumnId, Source)>,
    /// The number of the first row, past those of earlier loads.
    first: u64,
    total: u64,
    ttl: u32,
}

impl Workload {
    pub fn new(table: Rc<Table>, mut shape: Shape, first: u64, total: u64) -> Result<Self> {
        let sources = shape.settings.iter().map(|option| Source::read(option, &table));
        let sources: Vec<_> =
            sources.map(|read| read.map(|(column, source)| (column.id, source))).collect::<Result<_>>()?;
        let sizes =
            table.columns.iter().map(|column| match sources.iter().find(|(id, _)| *id == column.id) {
                Some((_, source)) => source.shortest_and_longest().1,
                None if column.is_primary_key() => 0,
                None => shape.value_bytes.unwrap_or(0).into(),
            });
        limits::LOAD_VALUE.check(sizes.clone().max().unwrap_or(0))?;
        limits::LOAD_BYTES.check(sizes.sum::<u64>() * total)?;
        let mut ttl = shape.ttl.unwrap_or(table.options.default_time_to_live);
        if shape.kind == Kind::TimeSeries {
            shape.partitions = shape.partitions.or((!table.clustering().is_empty()).then_some(4));
            ttl = shape.ttl.unwrap_or(if ttl > 0 { ttl } else { 86_400 });
        }
        if table.is_counter() && ttl > 0 {
            return Err(Error::invalid("Cannot provide custom TTL for counter updates"));
        }
        Ok(Self { table, shape, sources, first, total, ttl })
    }

    pub fn usual_pause_micros(&self) -> i64 {
        if self.shape.kind == Kind::TimeSeries { MINUTE_MICROS } else { 0 }
    }

    /// Write number `index` of this load. Tables of one shape get the same writes, and so can be compared.
    pub fn mutation(&self, index: u64, now: Timestamp, partitioner: Partitioner) -> Mutation {
        let n = self.first + index;
        let rng = &mut Rng::with_seed(!n);
        let (number, deletes) = match self.shape.kind {
            Kind::Overwrite => (rng.u64(..(self.total / 10).max(1)), false),
            Kind::DeleteHeavy if n % 5 >= 3 => (rng.u64(..=n / 5) * 5 + rng.u64(..3), true),
            kind => (n, kind == Kind::Delete),
        };
        let (partition_number, row_number) = self.place(number);
        let table = &*self.table;
        let mut value = |column, number| self.key_value(column, number, now, rng);
        let key: smallvec::SmallVec<[Bytes; 2]> =
            table.partition_key().iter().map(|column| value(column, partition_number)).collect();
        let mut partition = Partition::new(partitioner.key(table.join_key(&key)));
        let mut row = Row::new(table.clustering().iter().map(|column| value(column, row_number)).collect());
        let deletion = Some(Deletion { timestamp: now, at: now.seconds() });
        match deletes {
            true if table.clustering().is_empty() => partition.deletion = deletion,
            true => row.deletion = deletion,
            false => self.fill(&mut row, n, now, rng),
        }
        partition.rows.extend((!row.is_empty()).then(|| Rc::new(row)));
        Mutation { table: self.table.clone(), partition }
    }

    /// A SELECT of the row that write number `index` makes, or of its `whole` partition.
    pub fn query(&self, index: u64, whole: bool, now: Timestamp) -> String {
        let (table, n) = (&*self.table, self.first + index);
        let (partition_number, row_number) = self.place(n);
        let rng = &mut Rng::with_seed(!n);
        let key = table.partition_key().iter().map(|column| (column, partition_number));
        let clustering = table.clustering().iter().filter(|_| !whole).map(|column| (column, row_number));
        let conditions = key.chain(clustering).map(|(column, number)| {
            let value = self.key_value(column, number, now, rng);
            format!("{} = {}", quote_name(&column.name), column.ty.literal(&value))
        });
        let (keyspace, name) = (quote_name(&table.keyspace), quote_name(&table.name));
        format!("SELECT * FROM {keyspace}.{name} WHERE {}", conditions.collect::<Vec<_>>().join(" AND "))
    }

    fn source(&self, column: &Column) -> Option<&Source> {
        self.sources.iter().find(|(id, _)| *id == column.id).map(|(_, source)| source)
    }

    fn key_value(&self, column: &Column, n: u64, now: Timestamp, rng: &mut Rng) -> Bytes {
        let chosen = self.source(column).and_then(|source| source.value(column, n, now));
        chosen.unwrap_or_else(|| sample::value(column, n, rng))
    }

    /// The partition of a row, and its place there. A row is always in the same place.
    fn place(&self, number: u64) -> (u64, u64) {
        if self.shape.skew > 0.0 && Rng::with_seed(number).f64() < self.shape.skew {
            return (0, number);
        }
        match self.shape.partitions {
            Some(count) => (number % count, number / count),
            None if self.table.clustering().is_empty() => (number, 0),
            // Chosen keys come round again, and each turn must add a row.
            None if self.table.partition_key().iter().any(|key| self.source(key).is_some()) => {
                (number, number)
            }
            None => (number / ROWS_PER_PARTITION, number % ROWS_PER_PARTITION),
        }
    }

    /// Collections are left unset: writing one whole would add a tombstone to every row.
    fn fill(&self, row: &mut Row, n: u64, timestamp: Timestamp, rng: &mut Rng) {
        let life = Life::with_ttl(self.ttl, timestamp.seconds());
        row.marker = self.table.has_markers().then_some(Marker { timestamp, life });
        let columns = self.table.regulars().iter().filter(|column| !column.ty.is_multi_cell());
        row.cells = columns
            .map(|column| match self.value(column, n, timestamp, rng) {
                Some(value) => Cell { column: column.id, path: None, value, timestamp, life },
                None => Cell::tombstone(column.id, None, timestamp, timestamp.seconds()),
            })
            .collect();
        row.normalize(&self.table);
    }

    fn value(&self, column: &Column, n: u64, now: Timestamp, rng: &mut Rng) -> Option<Bytes> {
        if let Some(source) = self.source(column) {
            return source.value(column, n, now);
        }
        Some(match (&column.ty, self.shape.value_bytes) {
            _ if self.shape.nulls => return None,
            (CqlType::Counter, _) => counter::delta(1),
            (CqlType::Text | CqlType::Ascii | CqlType::Blob, Some(length)) => letters(length.into(), rng),
            _ => sample::value(column, n, rng),
        })
    }
}
