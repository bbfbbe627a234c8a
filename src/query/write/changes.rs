//! The cells and tombstones that a statement writes to each row that it names.

use std::rc::Rc;

use super::using::Stamp;
use crate::Bytes;
use crate::data::{Cell, Deletion, Life, Row};
use crate::error::{Error, Result};
use crate::protocol::{Span, plural};
use crate::query::operand::{Part, members};
use crate::query::{Context, functions, term};
use crate::schema::{Column, ColumnId, ColumnKind, Table};
use crate::types::{CqlType, number, timeuuid};

#[derive(Clone)]
pub struct Changes {
    /// With no clustering yet, and its cells in the order of the statement.
    pub row: Row,
    pub static_row: Row,
    pub list_edits: Vec<ListEdit>,
    pub stamp: Stamp,
    pub touches_regulars: bool,
    pub touches_statics: bool,
    pub has_condition: bool,
    /// A bad value that Cassandra notices only when it comes to write: after the keys, and any condition.
    pub late_error: Option<Error>,
}

/// A change to a list that names an element by position or value. A cell is named by neither, so
/// the list must be read to find it.
#[derive(Clone)]
pub struct ListEdit {
    column: ColumnId,
    /// How many cells, and tombstones over collections, the statement had written by then. The edit sees those too.
    cells_before: usize,
    deletions_before: usize,
    action: ListAction,
    span: Span,
}

#[derive(Clone)]
pub enum ListAction {
    Set(Option<Bytes>, Option<Bytes>),
    Delete(Option<Bytes>),
    Discard(Option<Bytes>),
    /// Under a condition, Cassandra also reads a number or a text in order to add to it.
    Add(Bytes),
}

impl Changes {
    pub fn new(stamp: Stamp, has_condition: bool) -> Self {
        Self {
            row: Row::default(),
            static_row: Row::default(),
            list_edits: Vec::new(),
            stamp,
            touches_regulars: false,
            touches_statics: false,
            has_condition,
            late_error: None,
        }
    }

    /// The row that holds a column, which now counts as touched.
    pub fn row_of(&mut self, column: &Column) -> &mut Row {
        if column.kind == ColumnKind::Static {
            self.touches_statics = true;
            &mut self.static_row
        } else {
            self.touches_regulars = true;
            &mut self.row
        }
    }

    /// Writes one cell. A null is written as a tombstone.
    pub fn put(&mut self, column: &Column, path: Option<Bytes>, value: Option<Bytes>) {
        let cell = cell(column.id, path, value, self.stamp);
        self.row_of(column).cells.push(cell);
    }

    /// `column = value`. To replace a collection unread, a tombstone one microsecond older goes first.
    pub fn set(&mut self, column: &Column, value: Option<Bytes>, cx: &mut Context) {
        if !column.ty.is_multi_cell() {
            return self.put(column, None, value);
        }
        let deletion = Deletion { timestamp: self.stamp.timestamp.plus_micros(-1), at: self.stamp.now };
        self.row_of(column).column_deletions.push((column.id, deletion));
        if let Some(value) = value {
            self.add(column, &value, cx);
        }
    }

    pub fn delete(&mut self, column: &Column) {
        if column.ty.is_multi_cell() {
            let deletion = self.stamp.deletion();
            self.row_of(column).column_deletions.push((column.id, deletion));
        } else {
            self.put(column, None, None);
        }
    }

    /// Writes a cell for each element or field of a packed value.
    pub fn add(&mut self, column: &Column, packed: &[u8], cx: &mut Context) {
        let mut parts = column.ty.unpack(packed).into_iter().enumerate();
        while let Some((place, part)) = parts.next() {
            let (path, value) = match column.ty {
                CqlType::List { .. } => (Some(term::timeuuid(cx)), part),
                CqlType::Set { .. } => (part, Some(Bytes::default())),
                CqlType::Map { .. } => (part, parts.next().and_then(|(_, value)| value)),
                _ => (Some(field_path(place)), part),
            };
            if value.is_some() {
                self.put(column, path, value);
            }
        }
    }

    pub fn prepend(&mut self, column: &Column, packed: &[u8], cx: &mut Context) {
        for element in column.ty.unpack(packed).into_iter().rev() {
            self.put(column, Some(front_path(cx)), element);
        }
    }

    /// Cassandra runs a statement once for each row that it names, so with `IN` it adds to a static
    /// counter or list that many times.
    pub fn repeat_statics(&mut self, times: usize, table: &Table, cx: &mut Context) {
        let cells = &mut self.static_row.cells;
        let once = cells.len();
        for place in (1..times).flat_map(|_| 0..once) {
            let mut cell = cells[place].clone();
            match (table.column_by_id(cell.column).map(|column| &column.ty), &mut cell.path) {
                (Some(CqlType::Counter), _) => {}
                (Some(CqlType::List { .. }), Some(path)) if timeuuid::millis(path) < MIRROR_MILLIS => {
                    *path = front_path(cx)
                }
                (Some(CqlType::List { .. }), Some(path)) => *path = term::timeuuid(cx),
                _ => continue,
            }
            cells.push(cell);
        }
    }

    pub fn edit_list(&mut self, column: &Column, action: ListAction, span: Span) {
        let row = self.row_of(column);
        let (cells_before, deletions_before) = (row.cells.len(), row.column_deletions.len());
        self.list_edits.push(ListEdit { column: column.id, cells_before, deletions_before, action, span });
    }

    pub fn fail_later(&mut self, column: &Column, error: Error) {
        self.row_of(column);
        self.late_error.get_or_insert(error);
    }

    /// Call this after each assignment, with the number of edits of lists before it. Those are still tried if
    /// it fails, and may fail first.
    pub fn stop_at_failure(&mut self, edits: usize, cx: &mut Context) {
        self.take_failed_call(cx);
        if self.late_error.is_some() {
            self.list_edits.truncate(edits);
        }
    }

    pub fn fail_at_once(&mut self, error: Error) {
        self.list_edits.clear();
        self.late_error = Some(error);
    }

    /// A function among the values is called only if there is a row to write.
    pub fn take_failed_call(&mut self, cx: &mut Context) {
        self.late_error = self.late_error.take().or(cx.failed_call.take());
    }
}

/// The first moment of 2010.
const MIRROR_MILLIS: i64 = 1_262_304_000_000;

/// A list is ordered by the times in its cells' paths, so to prepend, time is run backwards from 2010.
fn front_path(cx: &mut Context) -> Bytes {
    term::timeuuid(cx);
    timeuuid::from_ticks(2 * MIRROR_MILLIS * timeuuid::TICKS_PER_MILLI - *cx.uuid_clock, cx.rng.u64(..))
}

pub fn field_path(place: usize) -> Bytes {
    Bytes::new(&(place as u16).to_be_bytes())
}

fn cell(column: ColumnId, path: Option<Bytes>, value: Option<Bytes>, stamp: Stamp) -> Cell {
    match value {
        Some(value) => Cell { column, path, value, timestamp: stamp.timestamp, life: stamp.life() },
        None => Cell::tombstone(column, path, stamp.timestamp, stamp.now),
    }
}

/// Adds to `row` the cells that the edits come to, given the live row that is `stored`.
pub fn edit_lists(
    row: &mut Row,
    edits: &[ListEdit],
    is_static: bool,
    stored: Option<&Rc<Row>>,
    stamp: Stamp,
    table: &Table,
) -> Result<()> {
    let written = row.cells.len();
    for edit in edits {
        let column =
            table.column_by_id(edit.column).filter(|own| (own.kind == ColumnKind::Static) == is_static);
        let Some(column) = column else { continue };
        let so_far = row.cells[..edit.cells_before].iter().chain(&row.cells[written..]);
        let stored = stored.iter().flat_map(|row| row.cells_of(column.id));
        let column_deletions = row.column_deletions[..edit.deletions_before].to_vec();
        let mut list = Row { column_deletions, ..Row::default() };
        list.cells.extend(stored.chain(so_far.filter(|cell| cell.column == column.id)).cloned());
        list.normalize(table);
        list.cells.retain(|cell| !matches!(cell.life, Life::Deleted { .. }));

        let mut put =
            |element: &Cell, value| row.cells.push(cell(column.id, element.path.clone(), value, stamp));
        let at = |index, verb| element_at(&list.cells, index, verb).map_err(|error| error.at(edit.span));
        match &edit.action {
            ListAction::Set(index, value) => put(at(index, "set an element on")?, value.clone()),
            ListAction::Delete(index) => put(at(index, "delete an element from")?, None),
            ListAction::Add(more) => {
                if let Some(old) =
                    list.cells.first().filter(|old| column.ty.is_string() || !old.value.is_empty())
                {
                    put(old, Some(functions::add(&column.ty, &old.value, more)?));
                }
            }
            ListAction::Discard(packed) => {
                // It goes by bytes: 1.5 does not remove 1.50.
                let mut unwanted: Vec<&[u8]> =
                    packed.iter().flat_map(|packed| members(&column.ty, packed, Part::Value)).collect();
                unwanted.sort_unstable();
                for element in &list.cells {
                    if unwanted.binary_search(&&*element.value).is_ok() {
                        put(element, None);
                    }
                }
            }
        }
    }
    Ok(())
}

fn element_at<'c>(list: &'c [Cell], index: &Option<Bytes>, verb: &str) -> Result<&'c Cell> {
    let null = || Error::invalid("Invalid null value for list index").hint("Positions count from 0.");
    let index = number::integer(index.as_ref().ok_or_else(null)?);
    if list.is_empty() {
        return Err(Error::invalid(format!("Attempted to {verb} a list which is null"))
            .hint("The list has no elements, and an empty list is null. Add one with list = list + […]."));
    }
    usize::try_from(index).ok().and_then(|index| list.get(index)).ok_or_else(|| {
        Error::invalid(format!("List index {index} out of bound, list has size {}", list.len())).hint(
            format!(
                "The list has {}, counted from 0. To make it longer, use list = list + […].",
                plural(list.len() as u64, "element")
            ),
        )
    })
}
