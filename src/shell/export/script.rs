//! The schema and the live data as a CQL script.
//!
//! The rows are those that a read at ALL would give if every node were up. One statement has one
//! TTL, so a row whose cells expire at different times takes several.

use std::rc::Rc;

use super::value::{literal, of_parts};
use crate::cluster::World;
use crate::cql::quote_name;
use crate::data::{Cell, Life, Partition, Row, Slice, counter};
use crate::error::Result;
use crate::limits;
use crate::protocol::{Seconds, plural};
use crate::query::describe;
use crate::schema::{Column, Table};
use crate::storage::fragment::Walk;
use crate::types::{CqlType, number};

const PREFACE: &str = "\
-- The schema and data of a Ringlab playground. To load them: cqlsh -f ringlab.cql
-- Each TTL is the time that was left. Write times will be those of the load.
";
const VIEWS: &str = "-- The views need materialized_views_enabled: true in cassandra.yaml.\n";

pub fn write(world: &World) -> Result<(String, String)> {
    let schema = world.schema();
    let views = if schema.tables().any(|table| table.view.is_some()) { VIEWS } else { "" };
    let mut text = [PREFACE, views, &describe::creation_script(schema, false)].concat();
    let (now, mut tables, mut rows) = (world.now().seconds(), 0, 0);
    for table in schema.tables().filter(|table| table.view.is_none()) {
        tables += 1;
        text.push('\n');
        let mut writer = Writer { table, name: table.to_string(), now, text: &mut text };
        for partition in partitions(world, table)? {
            let partition = partition.live(now);
            rows += partition.rows.len().max(partition.static_row.iter().len()) as u64;
            writer.partition(&partition)?;
        }
    }
    Ok((text, format!("{} with {}", plural(tables, "table"), plural(rows, "row"))))
}

/// Each range of the ring, merged from its replicas. What other nodes have not cleaned up is stale.
fn partitions<'a>(world: &'a World, table: &'a Rc<Table>) -> Result<impl Iterator<Item = Partition>> {
    let (ring, replication) = (world.ring(), &world.keyspace_of(table)?.replication);
    let stretches = (0..ring.tokens().len()).flat_map(move |index| {
        ring.range(index).key_ranges().map(move |range| (range, replication.replicas_of_range(ring, index)))
    });
    let pieces = stretches.flat_map(|(range, replicas)| {
        let stores = replicas.iter().filter_map(|node| world.node(*node).store.table(table.id));
        Walk::new(stores.flat_map(|store| store.runs(&range)).collect())
    });
    Ok(pieces.map(|pieces| pieces.merged(&Slice::all(), table)))
}

/// A column's name, and CQL for its value.
type Pair = (String, String);

struct Writer<'a> {
    table: &'a Table,
    name: String,
    now: Seconds,
    text: &'a mut String,
}

impl Writer<'_> {
    fn partition(&mut self, partition: &Partition) -> Result<()> {
        let key = self.table.split_key(&partition.key.bytes);
        for row in partition.static_row.iter().chain(&partition.rows) {
            let values = self.table.primary_key().iter().zip(key.iter().chain(&row.clustering));
            self.row(
                row,
                &values.map(|(column, value)| pair(column, literal(&column.ty, value))).collect::<Vec<_>>(),
            );
            limits::FILE.check(self.text.len())?;
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, key: &[Pair]) {
        // Whole columns with their TTLs, and then the collections that expire bit by bit.
        let (mut whole, mut additions) = (Vec::new(), Vec::new());
        for cells in row.cells.chunk_by(|a, b| a.column == b.column) {
            let Some(column) = self.table.column_by_id(cells[0].column) else { continue };
            for run in cells.chunk_by(|a, b| a.life.end() == b.life.end()) {
                let ttl = self.ttl(run[0].life);
                if run.len() == cells.len() {
                    whole.push((ttl, pair(column, value(column, run))));
                } else {
                    additions.push((ttl, addition(column, run)));
                }
            }
        }
        // Only INSERT writes the marker, which keeps a row alive when its columns are null.
        if let Some(ttl) = row.marker.map(|marker| self.ttl(marker.life)) {
            let (names, values): (Vec<_>, Vec<_>) = key.iter().cloned().chain(take(&mut whole, ttl)).unzip();
            let (names, values, using) = (names.join(", "), values.join(", "), self.using(ttl));
            *self.text += &format!("INSERT INTO {} ({names}) VALUES ({values}){using};\n", self.name);
        }
        while let Some(&(ttl, _)) = whole.first() {
            self.update(ttl, &take(&mut whole, ttl), key);
        }
        additions.iter().for_each(|(ttl, pairs)| self.update(*ttl, pairs, key));
    }

    fn update(&mut self, ttl: i64, pairs: &[Pair], key: &[Pair]) {
        let listed = |pairs: &[Pair], between: &str| {
            pairs.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(between)
        };
        let (using, assignments, key) = (self.using(ttl), listed(pairs, ", "), listed(key, " AND "));
        *self.text += &format!("UPDATE {}{using} SET {assignments} WHERE {key};\n", self.name);
    }

    /// The seconds left, or 0 for no end.
    fn ttl(&self, life: Life) -> i64 {
        life.end().map_or(0, |end| end.0 - self.now.0)
    }

    fn using(&self, ttl: i64) -> String {
        let is_needed = ttl != 0 || self.table.options.default_time_to_live != 0;
        if is_needed { format!(" USING TTL {ttl}") } else { String::new() }
    }
}

fn take(columns: &mut Vec<(i64, Pair)>, ttl: i64) -> Vec<Pair> {
    columns.extract_if(.., |(own, _)| *own == ttl).map(|(_, pair)| pair).collect()
}

fn pair(column: &Column, value: String) -> Pair {
    (quote_name(&column.name).into_owned(), value)
}

fn value(column: &Column, cells: &[Cell]) -> String {
    let ty = &column.ty;
    match ty {
        CqlType::Counter => format!("{} + {}", quote_name(&column.name), counter::total(&cells[0].value)),
        _ if !ty.is_multi_cell() => literal(ty, &cells[0].value),
        CqlType::User { .. } => of_parts(ty, cells.iter().map(|cell| (field(cell), Some(&*cell.value)))),
        CqlType::Set { .. } => of_parts(ty, cells.iter().map(|cell| cell.path.as_deref()).enumerate()),
        CqlType::List { .. } => of_parts(ty, cells.iter().map(|cell| Some(&*cell.value)).enumerate()),
        _ => {
            of_parts(ty, cells.iter().flat_map(|cell| [cell.path.as_deref(), Some(&*cell.value)]).enumerate())
        }
    }
}

/// Assignments that add these cells to a column, and leave its others.
fn addition(column: &Column, cells: &[Cell]) -> Vec<Pair> {
    let name = quote_name(&column.name);
    let CqlType::User { definition, .. } = &column.ty else {
        return vec![pair(column, format!("{name} + {}", value(column, cells)))];
    };
    let assignment = |cell: &Cell| {
        let (field, ty) = definition.fields.get(field(cell))?;
        Some((format!("{name}.{}", quote_name(field)), literal(ty, &cell.value)))
    };
    cells.iter().filter_map(assignment).collect()
}

fn field(cell: &Cell) -> usize {
    number::integer(cell.path.as_deref().unwrap_or_default()) as usize
}
