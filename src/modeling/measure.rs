//! Measuring instead of estimating: a made-up partition goes through the real SSTable writer.

use std::rc::Rc;

use super::Workbench;
use super::figures::fixed_bytes;
use super::size::Partition;
use super::words::decimal_size;
use crate::data::{self, Cell, Life, Marker, Row, counter};
use crate::protocol::modeling::Measured;
use crate::protocol::{NodeId, Timestamp, counted};
use crate::schema::{Column, ColumnKind};
use crate::storage::{self, sstable::Writer};
use crate::types::CqlType;
use crate::{Bytes, Rng};

/// A larger partition is measured by its first rows.
const SAMPLE_BYTES: u64 = 16_000_000;
const SAMPLE_ROWS: u64 = 100_000;
/// A row or a head that is larger than this is not made at all.
const LARGEST_ROW_BYTES: u64 = 32 << 20;
/// The size of a collection's elements, where their type does not fix it.
const ELEMENT_BYTES: u64 = 10;
const MOST_ELEMENTS: u64 = 100;
const MICROS_BETWEEN_ROWS: i64 = 1_000_000;

pub fn sample(partition: &Partition, bench: &Workbench) -> Measured {
    let estimate = partition.bytes();
    if estimate.at(1) > LARGEST_ROW_BYTES {
        let why = format!("One row takes {}, too much for a sample.", decimal_size(estimate.at(1)));
        return Measured { bytes: 0, words: "not measured".to_owned(), why: vec![why] };
    }
    let rows = partition.rows.min(SAMPLE_ROWS).min((SAMPLE_BYTES / estimate.per_row.max(1)).max(1));
    let written = write(partition, rows, bench);
    let (bytes, scaling) = if rows == partition.rows {
        (written, String::new())
    } else {
        let head = write(partition, 0, bench);
        let rest = u128::from(written - head) * u128::from(partition.rows) / u128::from(rows);
        let whole = u64::try_from(rest).unwrap_or(u64::MAX).saturating_add(head);
        (whole, format!(", which is scaled up to {}", counted(partition.rows, "row")))
    };
    let formula = estimate.at(partition.rows);
    let permille = u128::from(bytes.abs_diff(formula)) * 1_000 / u128::from(formula.max(1));
    let (side, reason) = if bytes < formula {
        ("less", "the cells of a row share one timestamp, stored as a short difference")
    } else {
        ("more", "each row, cell and element also has a length and flags")
    };
    let why = vec![
        format!(
            "A sample of {} took {} in an SSTable{scaling}.",
            counted(rows, "row"),
            counted(written, "byte")
        ),
        format!("That is {}.{}% {side} than the newer formula: {reason}.", permille / 10, permille % 10),
        "This is one replica, before compression.".to_owned(),
    ];
    Measured { bytes, words: format!("{} ({})", counted(bytes, "byte"), decimal_size(bytes)), why }
}

/// The bytes of a partition with so many rows, written a second apart.
fn write(partition: &Partition, rows: u64, bench: &Workbench) -> u64 {
    let (table, world) = (partition.table, bench.world);
    let (now, partitioner) = (world.now(), world.ring().partitioner);
    let (jobs, shelf) = (&mut Vec::new(), &Default::default());
    let cx = storage::Context { now, settings: &world.settings, partitioner, events: None, jobs, shelf };
    let of_kind = |kind| {
        let sizes = partition.columns.iter().map(|sized| sized.bytes);
        table.columns.iter().zip(sizes).filter(move |(column, _)| column.kind == kind)
    };
    let key = |kind, n| of_kind(kind).map(|(column, bytes)| value(&column.ty, bytes, n)).collect();
    let row = |clustering: data::Clustering, kind, n: u64| {
        let timestamp = now.plus_micros(n as i64 * MICROS_BETWEEN_ROWS);
        let life = Life::with_ttl(table.options.default_time_to_live, timestamp.seconds());
        let marker =
            (kind == ColumnKind::Regular && table.has_markers()).then_some(Marker { timestamp, life });
        let cells = of_kind(kind).flat_map(|(column, bytes)| cells(column, bytes, timestamp, life)).collect();
        Rc::new(Row { marker, cells, ..Row::new(clustering) })
    };
    let key_values: data::Clustering = key(ColumnKind::PartitionKey, 0);
    let mut head = data::Partition::new(partitioner.key(table.join_key(&key_values)));
    head.static_row = Some(row(Default::default(), ColumnKind::Static, 0)).filter(|row| !row.is_empty());
    let mut writer = Writer::new(table, &cx);
    writer.append(&head, &mut (0..rows).map(|n| row(key(ColumnKind::Clustering, n), ColumnKind::Regular, n)));
    writer.bytes()
}

/// The writer never looks inside a value, so one of free length need only have that length.
fn value(ty: &CqlType, bytes: u64, n: u64) -> Bytes {
    match ty {
        CqlType::Counter => counter::increment(&[], &counter::delta(1), NodeId::default(), 0),
        _ if ty.is_native() && fixed_bytes(ty).is_some() => ty.sample(n, &mut Rng::with_seed(n)),
        _ => vec![b'a'; bytes as usize].into(),
    }
}

/// The cells of one column, which come to `bytes` together.
fn cells(column: &Column, bytes: u64, timestamp: Timestamp, life: Life) -> Vec<Cell> {
    let cell = |path, value| Cell { column: column.id, path, value, timestamp, life };
    let ty = &column.ty;
    if !ty.is_multi_cell() {
        return vec![cell(None, value(ty, bytes, 0))];
    }
    let size_of = |ty: &CqlType| fixed_bytes(ty).unwrap_or(ELEMENT_BYTES).max(1);
    let count = match ty {
        CqlType::User { definition, .. } => definition.fields.len() as u64,
        CqlType::Map { key, value, .. } => (bytes / (size_of(key) + size_of(value))).min(MOST_ELEMENTS),
        _ => (bytes / ty.part_type(0).map_or(1, size_of)).min(MOST_ELEMENTS),
    };
    let share = |n: u64| (bytes + n) / count.max(1);
    let element = |n| match ty {
        CqlType::Set { .. } | CqlType::Map { .. } => {
            cell(Some(value(&CqlType::Blob, share(n), n)), Bytes::new(&[]))
        }
        _ => cell(Some(value(ty.path_type(), 0, n)), value(&CqlType::Blob, share(n), n)),
    };
    (0..count.max(1)).map(element).collect()
}
