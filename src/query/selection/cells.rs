//! From a row's cells back to the values that CQL shows, and to parts of those values.

use crate::Bytes;
use crate::cql::ast::CellMetadata;
use crate::data::{Cell, Life, Row, counter};
use crate::protocol::Seconds;
use crate::ring::PartitionKey;
use crate::schema::{Column, ColumnKind};
use crate::types::{CqlType, number};

/// One live row, with what it shares with the rest of its partition.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub key: &'a PartitionKey,
    pub key_parts: &'a [Bytes],
    pub static_row: Option<&'a Row>,
    /// `None` for a partition that has only static columns.
    pub row: Option<&'a Row>,
}

impl<'a> Source<'a> {
    fn cells(&self, column: &Column) -> &'a [Cell] {
        let row = if column.kind == ColumnKind::Static { self.static_row } else { self.row };
        row.map_or(&[], |row| row.cells_of(column.id))
    }
}

#[inline]
pub fn column_value(column: &Column, source: &Source) -> Option<Bytes> {
    match column.kind {
        ColumnKind::PartitionKey => source.key_parts.get(column.position).cloned(),
        ColumnKind::Clustering => source.row?.clustering.get(column.position).cloned(),
        _ => assemble(&column.ty, source.cells(column)),
    }
}

/// The value that the live cells of one column make. With no cells it is null, which is why an
/// empty collection reads back as null.
#[inline]
pub fn assemble(ty: &CqlType, cells: &[Cell]) -> Option<Bytes> {
    let first = cells.first()?;
    Some(match ty {
        CqlType::Counter => number::integer_bytes(counter::total(&first.value), 8),
        CqlType::List { frozen: false, .. } => ty.pack(cells.iter().map(|cell| Some(&*cell.value))),
        CqlType::Set { frozen: false, .. } => ty.pack(cells.iter().map(|cell| cell.path.as_deref())),
        CqlType::Map { frozen: false, .. } => {
            ty.pack(cells.iter().flat_map(|cell| [cell.path.as_deref(), Some(&*cell.value)]))
        }
        CqlType::User { definition, frozen: false } => ty.pack(
            (0..definition.fields.len()).map(|index| field_cell(cells, index).map(|cell| &*cell.value)),
        ),
        _ => first.value.clone(),
    })
}

fn field_cell(cells: &[Cell], index: usize) -> Option<&Cell> {
    cells.iter().find(|cell| cell.path.as_deref() == Some(&(index as u16).to_be_bytes()))
}

/// `value.field`, `value[key]` or `value[from..to]`.
#[derive(Clone)]
pub enum Pick<Key> {
    Field(usize),
    Element(Key),
    Slice(Option<Key>, Option<Key>),
}

impl Pick<Bytes> {
    /// Whether it includes the element or field at `path`. A slice includes both its ends.
    fn covers(&self, ty: &CqlType, path: &[u8]) -> bool {
        match self {
            Self::Field(index) => path == (*index as u16).to_be_bytes(),
            Self::Element(key) => ty.compare_paths(path, key).is_eq(),
            Self::Slice(from, to) => {
                from.as_ref().is_none_or(|from| ty.compare_paths(path, from).is_ge())
                    && to.as_ref().is_none_or(|to| ty.compare_paths(path, to).is_le())
            }
        }
    }

    pub fn take(&self, ty: &CqlType, whole: &[u8]) -> Option<Bytes> {
        let parts: Vec<_> = ty.parts(whole).collect();
        let entries = parts.chunks_exact(if matches!(ty, CqlType::Map { .. }) { 2 } else { 1 });
        let mut covered = entries.filter(|entry| self.covers(ty, entry[0].unwrap_or_default())).peekable();
        match self {
            Self::Field(index) => parts.get(*index)?.map(Bytes::new),
            Self::Element(_) => covered.next()?.last()?.map(Bytes::new),
            Self::Slice(..) if ty.is_multi_cell() && covered.peek().is_none() => None,
            Self::Slice(..) => Some(ty.pack(covered.flatten().copied())),
        }
    }
}

/// `writetime`, `maxwritetime` or `ttl` of a column, or of what `picks` take from it in turn.
/// Where that is several cells, each has its own, so the answer is a list.
pub fn cell_metadata(
    kind: CellMetadata,
    column: &Column,
    picks: &[Pick<Bytes>],
    source: &Source,
    now: Seconds,
) -> Option<Bytes> {
    let of_cell = |cell: &Cell| match (kind, cell.life) {
        (CellMetadata::Ttl, Life::Expiring { expires, .. }) => {
            Some(number::integer_bytes(expires.0 - now.0, 4))
        }
        (CellMetadata::Ttl, _) => None,
        _ => Some(number::integer_bytes(cell.timestamp.0, 8)),
    };
    let (ty, all) = (&column.ty, source.cells(column));
    let (mut cells, mut many) = (Vec::from_iter(all), ty.is_multi_cell());
    for pick in picks {
        if many {
            cells.retain(|cell| pick.covers(ty, cell.path.as_deref().unwrap_or_default()));
            many = matches!(pick, Pick::Slice(..));
        }
    }
    if !many || kind == CellMetadata::MaxWriteTime {
        return of_cell(cells.into_iter().max_by_key(|cell| cell.timestamp)?);
    }
    let each: Vec<_> = match ty {
        CqlType::User { definition, .. } => {
            (0..definition.fields.len()).map(|index| field_cell(all, index).and_then(of_cell)).collect()
        }
        _ => cells.into_iter().map(of_cell).collect(),
    };
    Some(CqlType::list(CqlType::Bigint, true).pack_sorted(&each))
}
