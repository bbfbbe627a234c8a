//! Snapshots away from home: as a file to download, and as data for a table other than their own.
//!
//! A snapshot file is `MAGIC`, a version byte, a CRC-32 of the rest, and a `postcard` [`Archive`].

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::sstable::{self, SsTable, Writer};
use super::{Context, Folder, Snapshot, Store};
use crate::Bytes;
use crate::data::{Cell, Life, Partition, Row, Slice, counter};
use crate::error::{Error, Result};
use crate::protocol::storage::{FileId, SnapshotCause};
use crate::protocol::{Seconds, TableName};
use crate::ring::KeyRange;
use crate::schema::{Column, ColumnId, ColumnKind, Table};
use crate::types::CqlType;

const MAGIC: &[u8] = b"Ringlab snapshot\n";
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
pub struct Archive<'a> {
    pub table: TableName,
    pub tag: &'a str,
    partitioner: &'a str,
    layout: Layout,
    /// The generation and the packed partitions of each SSTable.
    #[serde(borrow)]
    files: Vec<(u32, Vec<&'a [u8]>)>,
}

/// What two tables must agree on to share SSTables.
#[derive(PartialEq, Serialize, Deserialize)]
struct Layout {
    /// The types of the key, such as `((text), int DESC)`.
    key: String,
    /// The id, name and type of each other column.
    columns: Vec<(u16, String, String)>,
}

fn type_of(column: &Column) -> String {
    let suffix = if column.descending {
        " DESC"
    } else if column.kind == ColumnKind::Static {
        " static"
    } else {
        ""
    };
    format!("{}{suffix}", column.ty)
}

impl Layout {
    fn of(table: &Table) -> Self {
        let types = |columns: &[Column]| columns.iter().map(type_of).collect::<Vec<_>>().join(", ");
        let columns = table.statics().iter().chain(table.regulars());
        Self {
            key: format!("({}) ({})", types(table.partition_key()), types(table.clustering())),
            columns: columns.map(|column| (column.id.0, column.name.clone(), type_of(column))).collect(),
        }
    }

    /// For each column, its id in `table`. Columns that `table` has dropped are left out.
    fn ids_in(&self, table: &Table) -> Result<Vec<(ColumnId, ColumnId)>> {
        let refuse = |why: String| {
            Error::shell(format!("These SSTables do not fit {table}: {why}"))
                .hint("Create the table as it was when the snapshot was taken. Nothing has been changed.")
        };
        let key = Self::of(table).key;
        if self.key != key {
            return Err(refuse(format!("their key has the types {}, and the table's has {key}", self.key)));
        }
        let mut ids = Vec::new();
        for (id, name, ty) in &self.columns {
            match table.column(name).filter(|column| !column.is_primary_key()) {
                Some(column) if type_of(column) == *ty => ids.push((ColumnId(*id), column.id)),
                Some(column) => {
                    return Err(refuse(format!("their column {name} is {ty}, not {}", type_of(column))));
                }
                None if table.dropped_columns.iter().any(|dropped| dropped.column.name == *name) => {}
                None => return Err(refuse(format!("it has no column {name}"))),
            }
        }
        Ok(ids)
    }
}

fn partitions<'a>(sstable: &'a SsTable, table: &'a Table) -> impl Iterator<Item = Partition> + 'a {
    sstable.range(&KeyRange::ALL).map(|(key, fragment)| fragment.slice(&key, &Slice::all(), table))
}

/// The SSTables of a folder, rewritten if `table` numbers their columns differently.
pub(super) fn convert(folder: &Folder, table: &Table, cx: &Context) -> Result<Vec<Rc<SsTable>>> {
    let sstables = folder.links.iter().map(|link| link.sstable.clone());
    if folder.table.id == table.id {
        return Ok(sstables.collect());
    }
    let ids = Layout::of(&folder.table).ids_in(table)?;
    let whole = ids.len() + folder.table.primary_key().len() == folder.table.columns_created();
    if whole && ids.iter().all(|(old, new)| old == new) {
        return Ok(sstables.collect());
    }
    let mut converted = Vec::new();
    for sstable in sstables {
        converted.extend(rewrite(&mut partitions(&sstable, &folder.table).map(Ok), &ids, table, cx)?);
    }
    Ok(converted)
}

/// Writes partitions to a new SSTable under new column ids, and checks each as it goes.
fn rewrite(
    partitions: &mut dyn Iterator<Item = Result<Partition>>,
    ids: &[(ColumnId, ColumnId)],
    table: &Table,
    cx: &Context,
) -> Result<Option<Rc<SsTable>>> {
    let renumber =
        |id: &mut ColumnId| ids.iter().find(|(old, _)| old == id).map(|(_, new)| *id = *new).is_some();
    let (mut writer, mut last_key) = (Writer::new(table, cx), None);
    for partition in partitions {
        let mut partition = partition?;
        for row in partition.static_row.iter_mut().chain(&mut partition.rows).map(Rc::make_mut) {
            row.cells.retain_mut(|cell| renumber(&mut cell.column));
            row.column_deletions.retain_mut(|(column, _)| renumber(column));
        }
        if last_key.replace(partition.key.clone()) >= last_key || !is_sound(&partition, table) {
            return Err(damaged());
        }
        partition
            .static_row
            .iter_mut()
            .chain(&mut partition.rows)
            .for_each(|row| Rc::make_mut(row).normalize(table));
        partition.static_row.take_if(|row| row.is_empty());
        let rows = std::mem::take(&mut partition.rows);
        writer.append(&partition, &mut rows.into_iter().filter(|row| !row.is_empty()));
    }
    Ok(writer.finish().map(Rc::new))
}

/// Whether all in a partition is something that CQL could have written to `table`.
fn is_sound(partition: &Partition, table: &Table) -> bool {
    let fit = |values: &[Bytes], columns: &[Column]| {
        values.len() <= columns.len()
            && values.iter().zip(columns).all(|(value, column)| column.ty.validate(value).is_ok())
    };
    let row_fits = |row: &Row, values: usize, kind| {
        let fits = |cell: &Cell| {
            table.column_by_id(cell.column).is_some_and(|own| own.kind == kind && cell_fits(cell, &own.ty))
        };
        row.clustering.len() == values
            && fit(&row.clustering, table.clustering())
            && row.cells.iter().all(fits)
    };
    let key = table.split_key(&partition.key.bytes);
    let bounds = || partition.ranges.iter().flat_map(|range| [&range.slice.start, &range.slice.end]);
    let is_sane =
        |life: Life| life.end().is_none_or(|end| (Seconds(-(1 << 42))..Seconds(1 << 42)).contains(&end));
    key.len() == table.partition_key().len()
        && fit(&key, table.partition_key())
        && partition.stamps().all(|(_, life)| is_sane(life))
        && partition.static_row.iter().all(|row| row_fits(row, 0, ColumnKind::Static))
        && partition.rows.iter().all(|row| row_fits(row, table.clustering().len(), ColumnKind::Regular))
        && partition.rows.is_sorted_by(|a, b| table.compare_clustering(&a.clustering, &b.clustering).is_lt())
        && bounds().all(|bound| fit(&bound.prefix, table.clustering()))
        && bounds().is_sorted_by(|a, b| a.compare(b, table).is_le())
}

fn cell_fits(cell: &Cell, ty: &CqlType) -> bool {
    cell.path.is_some() == ty.is_multi_cell()
        && cell.path.iter().all(|path| ty.path_type().validate(path).is_ok())
        && match cell.value_type(ty) {
            _ if cell.is_tombstone() => true,
            Some(CqlType::Counter) => counter::shards(&cell.value).is_sorted_by(|a, b| a.node < b.node),
            Some(ty) => ty.validate(&cell.value).is_ok(),
            None => cell.value.is_empty(),
        }
}

fn damaged() -> Error {
    Error::shell("This snapshot file is damaged")
        .hint("Download the snapshot again. Nothing has been changed.")
}

/// The bytes of a snapshot file.
pub fn export(folder: &Folder, cx: &Context) -> Result<Vec<u8>> {
    let pack =
        |sstable| partitions(sstable, &folder.table).map(|partition| sstable::pack(&partition)).collect();
    let packed: Vec<Vec<Vec<u8>>> = folder.links.iter().map(|link| pack(&link.sstable)).collect();
    let files = folder
        .links
        .iter()
        .zip(&packed)
        .map(|(link, packed)| (link.id.0, packed.iter().map(Vec::as_slice).collect()));
    let archive = Archive {
        table: folder.table.table_name(),
        tag: folder.name(),
        partitioner: cx.partitioner.name(),
        layout: Layout::of(&folder.table),
        files: files.collect(),
    };
    let body = postcard::to_allocvec(&archive)
        .map_err(|_| Error::limit("This snapshot is too large to download"))?;
    Ok([MAGIC, &[VERSION], &crc32fast::hash(&body).to_be_bytes(), &body].concat())
}

impl<'a> Archive<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let not_ours =
            || Error::shell("This is not a Ringlab snapshot file").hint("`sim download` makes one.");
        let (header, body) =
            bytes.strip_prefix(MAGIC).ok_or_else(not_ours)?.split_first_chunk().ok_or_else(damaged)?;
        let [version, checksum @ ..]: [u8; 5] = *header;
        if version != VERSION {
            let message =
                format!("This snapshot file has format {version}, and this Ringlab reads format {VERSION}");
            return Err(Error::shell(message));
        }
        if crc32fast::hash(body) != u32::from_be_bytes(checksum) {
            return Err(damaged());
        }
        postcard::from_bytes(body).map_err(|_| damaged())
    }
}

impl Store {
    /// Makes a snapshot of `table` from a snapshot file. It is not live until it is imported.
    pub fn load_archive(
        &mut self,
        archive: &Archive,
        table: &Rc<Table>,
        tag: &str,
        cx: &mut Context,
    ) -> Result<()> {
        if archive.partitioner != cx.partitioner.name() {
            let (theirs, ours) = (archive.partitioner, cx.partitioner.name());
            return Err(Error::shell(format!(
                "This snapshot is sorted by the {theirs} partitioner, not by {ours}"
            )));
        }
        let ids = archive.layout.ids_in(table)?;
        let mut sstables = Vec::new();
        for (generation, packed) in &archive.files {
            let mut partitions = packed.iter().map(|&bytes| {
                Some(sstable::unpack(bytes, cx.partitioner))
                    .filter(|partition| sstable::pack(partition) == bytes)
                    .ok_or_else(damaged)
            });
            sstables.extend(
                rewrite(&mut partitions, &ids, table, cx)?.map(|sstable| (FileId(*generation), sstable)),
            );
        }
        let links = sstables.into_iter().map(|(id, sstable)| self.disk.create(id, sstable)).collect();
        let snapshot =
            Snapshot { tag: tag.to_owned(), cause: SnapshotCause::Loaded, created: cx.now, expires: None };
        self.add_snapshot(table.clone(), snapshot, links, cx);
        Ok(())
    }
}
