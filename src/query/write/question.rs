//! The conditions of one Paxos round: what they must read, and the `[applied]` table that answers them.

use std::rc::Rc;

use super::condition::{ColumnCondition, Condition};
use super::{Target, Write};
use crate::Bytes;
use crate::data::{Clustering, Partition, ReadCommand, Row, RowFilter, RowSelection};
use crate::error::{Error, Result};
use crate::protocol::Seconds;
use crate::query::selection::{Source, column_value};
use crate::query::{ResultColumn, ResultSet, java};
use crate::ring::PartitionKey;
use crate::schema::{Column, ColumnId, ColumnKind, Table};
use crate::types::CqlType;

pub struct Question {
    table: Rc<Table>,
    key: PartitionKey,
    on_statics: Option<Condition>,
    /// In the order of storage.
    on_rows: Vec<(Clustering, Condition)>,
    fetched: Fetched,
    /// What a failure shows after `[applied]`.
    shown: Vec<Column>,
}

/// The columns that Cassandra reads: all of a kind if it writes one, and otherwise only those tested.
/// The rest show as null after a failure.
#[derive(Clone)]
struct Fetched(Vec<ColumnId>);

impl Fetched {
    fn visible(&self, row: &Row) -> Option<Row> {
        let mut row = row.clone();
        row.cells.retain(|cell| self.0.contains(&cell.column));
        (!row.is_empty()).then_some(row)
    }
}

impl RowFilter for Fetched {
    fn matches(&self, _: &PartitionKey, _: Option<&Row>, row: Option<&Row>) -> bool {
        row.is_none_or(|row| self.visible(row).is_some())
    }
}

impl Question {
    /// `writes` are all to one partition.
    pub fn new(writes: &[Write], is_batch: bool) -> Result<Self> {
        let table = &writes[0].table;
        let conditions = || writes.iter().filter_map(|write| write.condition.as_ref());
        let mut shown = if is_batch { table.primary_key().to_vec() } else { Vec::new() };
        let regulars_first = conditions().flat_map(|condition| {
            let of_kind = |kind| condition.columns().iter().filter(move |own| own.column.kind == kind);
            of_kind(ColumnKind::Regular).chain(of_kind(ColumnKind::Static))
        });
        for tested in regulars_first {
            if !shown.iter().any(|column| column.id == tested.column.id) {
                shown.push(tested.column.clone());
            }
        }
        if conditions().any(|condition| matches!(condition, Condition::Exists(_))) {
            shown.clone_from(&table.columns);
        }
        let writes_statics =
            writes.iter().any(|write| write.condition.is_some() && write.changes.touches_statics);
        let writes_rows = writes.iter().any(|write| !matches!(write.target, Target::Statics));
        let whole = [(writes_statics, table.statics()), (writes_rows, table.regulars())];
        let whole = whole.into_iter().filter(|(written, _)| *written).flat_map(|(_, columns)| columns);
        let fetched =
            whole.map(|column| column.id).chain(conditions().flat_map(Condition::column_ids)).collect();

        let (table, key) = (table.clone(), writes[0].keys[0].clone());
        let mut question =
            Self { table, key, on_statics: None, on_rows: Vec::new(), fetched: Fetched(fetched), shown };
        for write in writes {
            question.add(write)?;
        }
        Ok(question)
    }

    fn add(&mut self, write: &Write) -> Result<()> {
        let row = match &write.target {
            Target::Statics => None,
            _ => Some(write.clusterings().first().cloned().unwrap_or_default()),
        };
        match &write.condition {
            None => Ok(()),
            Some(exists @ Condition::Exists(_)) => self.ask(row, exists.clone()),
            Some(Condition::Columns(all)) => {
                let (statics, regulars): (Vec<_>, Vec<_>) =
                    all.iter().cloned().partition(|own| own.column.kind == ColumnKind::Static);
                let parts = [(row, regulars), (None, statics)];
                let mut parts = parts.into_iter().filter(|(_, conditions)| !conditions.is_empty());
                parts.try_for_each(|(row, conditions)| self.ask(row, Condition::Columns(conditions)))
            }
        }
    }

    /// Adds a condition on a row, or with `None` on the static row.
    fn ask(&mut self, row: Option<Clustering>, new: Condition) -> Result<()> {
        let earlier = match row {
            None => match &mut self.on_statics {
                Some(earlier) => earlier,
                vacant => {
                    *vacant = Some(new);
                    return Ok(());
                }
            },
            Some(row) => {
                match self.on_rows.binary_search_by(|(own, _)| self.table.compare_clustering(own, &row)) {
                    Ok(place) => &mut self.on_rows[place].1,
                    Err(place) => {
                        self.on_rows.insert(place, (row, new));
                        return Ok(());
                    }
                }
            }
        };
        let message = match (earlier, new) {
            (Condition::Columns(earlier), Condition::Columns(new)) => {
                earlier.extend(new);
                return Ok(());
            }
            (Condition::Exists(earlier), Condition::Exists(new)) if *earlier == new => return Ok(()),
            (Condition::Exists(_), Condition::Exists(_)) => {
                "Cannot mix IF EXISTS and IF NOT EXISTS conditions for the same row"
            }
            (_, Condition::Exists(true)) => "Cannot mix IF conditions and IF EXISTS for the same row",
            _ => "Cannot mix IF conditions and IF NOT EXISTS for the same row",
        };
        Err(Error::invalid(message).hint(
            "All the conditions of a batch are tested together, before any of its writes. Keep one kind for each row.",
        ))
    }

    /// The rows that have conditions. If none has, the first row is read, to tell a partition whose
    /// static columns are null from one that does not exist.
    pub fn read(&self, now: Seconds) -> (Rc<ReadCommand>, PartitionKey) {
        let mut command = ReadCommand::all(self.table.clone(), now);
        if self.on_rows.is_empty() {
            command.filter = Some(Rc::new(self.fetched.clone()));
            command.per_partition_limit = Some(1);
        } else {
            command.rows = RowSelection::Names(self.on_rows.iter().map(|(row, _)| row.clone()).collect());
        }
        (Rc::new(command), self.key.clone())
    }

    /// What Cassandra has of the live partition that was read. An edit of a list sees no more than this.
    pub fn seen(&self, stored: Option<&Partition>) -> Partition {
        let mut seen = Partition::new(self.key.clone());
        if let Some(stored) = stored {
            let visible = |row: &Rc<Row>| self.fetched.visible(row).map(Rc::new);
            seen.static_row = stored.static_row.as_ref().and_then(visible);
            seen.rows = stored.rows.iter().filter_map(visible).take(self.on_rows.len().max(1)).collect();
        }
        seen
    }

    /// Whether all the conditions hold, and the table that says so.
    pub fn answer(&self, seen: &Partition) -> Result<(bool, ResultSet)> {
        let statics = self.on_statics.iter().map(|condition| (seen.static_row.as_ref(), condition));
        let rows = self.on_rows.iter().map(|(row, condition)| (seen.row(row, &self.table), condition));
        for (row, condition) in statics.chain(rows) {
            if !holds(condition, row.map(Rc::as_ref))? {
                return Ok((false, self.result(false, seen)));
            }
        }
        Ok((true, self.result(true, &Partition::new(self.key.clone()))))
    }

    fn result(&self, applied: bool, seen: &Partition) -> ResultSet {
        let shown = if seen.is_empty() { &[] } else { self.shown.as_slice() };
        let mut result = ResultSet { table: Some(self.table.clone()), ..ResultSet::default() };
        result.columns.push(ResultColumn { name: "[applied]".into(), ty: CqlType::Boolean });
        result.columns.extend(
            shown.iter().map(|own| ResultColumn { name: own.name.as_str().into(), ty: own.ty.clone() }),
        );

        let key_parts = self.table.split_key(&self.key.bytes);
        let rows = seen.rows.iter().map(|row| Some(row.as_ref())).chain(seen.rows.is_empty().then_some(None));
        for row in rows {
            let source =
                Source { key: &self.key, key_parts: &key_parts, static_row: seen.static_row.as_deref(), row };
            result.cells.push(Some(Bytes::new(&[u8::from(applied)])));
            result.cells.extend(shown.iter().map(|column| column_value(column, &source)));
            result.keys.push(self.key.clone());
        }
        result
    }
}

fn holds(condition: &Condition, row: Option<&Row>) -> Result<bool> {
    match condition {
        Condition::Exists(wanted) => Ok(row.is_some() == *wanted),
        Condition::Columns(all) => {
            let ordered = java::in_order(all, |own| own.hash());
            let mut results = ordered.into_iter().map(|own| ColumnCondition::holds(own, row));
            results.find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
        }
    }
}
