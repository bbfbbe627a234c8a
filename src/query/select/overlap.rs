//! Cassandra files the parts of a collection that a query selects by where they start, and keeps the first of
//! two that start alike. So in `SELECT m[1], m[1..5]` the replicas are asked for `m[1]` alone.

use std::rc::Rc;

use crate::Bytes;
use crate::data::{Cell, Partition, Row, Stretch};
use crate::schema::Table;

pub const NOTE: &str =
    "Cassandra 5.0.9 reads only the first of two parts of a collection that start at the same element.";

/// Those that are asked for. There are none for a column that is also wanted whole.
pub fn asked(selected: &[Stretch], is_whole: &dyn Fn(&Stretch) -> bool) -> Vec<Stretch> {
    let is_open = |own: &Stretch| own.from.is_none() && own.to.is_none();
    let mut asked: Vec<Stretch> = Vec::new();
    for new in selected.iter().filter(|new| !is_whole(new)) {
        if !selected.iter().any(|own| own.column == new.column && is_open(own))
            && !asked.iter().any(|own| own.column == new.column && own.from == new.from)
        {
            asked.push(new.clone());
        }
    }
    asked
}

pub fn loses_any(selected: &[Stretch], asked: &[Stretch]) -> bool {
    let is_lost = |own: &Stretch| {
        asked.iter().any(|kept| (kept.column, &kept.from) == (own.column, &own.from) && kept.to != own.to)
    };
    selected.iter().any(is_lost)
}

/// An element that was not asked for comes without its value, or not at all if it is older than the row's
/// marker. Static ones come only if the query may show a partition without rows.
pub fn as_sent(partition: &Partition, asked: &[Stretch], sends_statics: bool, table: &Table) -> Partition {
    let is_skipped = |cell: &Cell| {
        let mut own = asked.iter().filter(|own| own.column == cell.column).peekable();
        own.peek().is_some() && !own.any(|own| own.covers(cell.path.as_deref().unwrap_or_default(), table))
    };
    let trim = |row: &mut Rc<Row>, is_sent: bool| {
        let Row { marker, cells, .. } = Rc::make_mut(row);
        cells.retain(|cell| {
            !is_skipped(cell) || is_sent && marker.is_none_or(|own| cell.timestamp >= own.timestamp)
        });
        cells.iter_mut().filter(|cell| is_skipped(cell)).for_each(|cell| cell.value = Bytes::new(&[]));
    };
    let mut sent = partition.clone();
    sent.static_row.iter_mut().for_each(|row| trim(row, sends_statics));
    sent.rows.iter_mut().for_each(|row| trim(row, true));
    sent
}
