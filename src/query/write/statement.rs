//! One `INSERT`, `UPDATE` or `DELETE`: checked against the schema, then bound to its keys.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::changes::Changes;
use super::condition::Condition;
use super::using::Stamp;
use super::{Target, Write, insert};
use crate::cql::ast::{self, Action, Modification, Name, Term};
use crate::data::{Cell, Life};
use crate::error::{Error, Result};
use crate::protocol::{ErrorKind, Timestamp};
use crate::query::restrictions::{
    Purpose, Restrictions, check_key_bytes, check_key_length, check_product, partition_key,
};
use crate::query::{Context, advice, compact, select, system};
use crate::ring::PartitionKey;
use crate::schema::{ColumnKind, Index, IndexKind, IndexTarget, Table};
use crate::types::CqlType;

const COUNTER: &str =
    "A counter is a sum of additions, which are neither stamped by the client nor repeatable.";

pub struct Prepared<'a> {
    pub statement: &'a Modification<'a>,
    pub table: &'a Rc<Table>,
    address: Address<'a>,
    changes: Changes,
    condition: Option<Condition>,
    /// Of a function in the key or the condition.
    failed_call: Option<Error>,
}

enum Address<'t> {
    Inserted(insert::Key),
    Where(Restrictions<'t>),
}

impl<'a> Prepared<'a> {
    /// `timestamp` is for a statement that names none, and for any in a batch that has a condition.
    pub fn new<'c: 'a>(
        statement: &'a Modification<'a>,
        timestamp: Timestamp,
        in_conditional_batch: bool,
        cx: &mut Context<'c>,
    ) -> Result<Self> {
        let table = cx.table(&statement.table)?;
        let mut stamp = Stamp::read(&statement.using, timestamp, table, cx)?;
        if in_conditional_batch {
            (stamp.timestamp, stamp.is_explicit) = (timestamp, false);
        }
        let mut changes = Changes::new(stamp, statement.condition.is_some());
        if matches!(statement.condition, Some(ast::Condition::Columns(_))) {
            check_unstamped(statement)?;
        }
        let condition =
            statement.condition.as_ref().map(|own| Condition::read(own, table, cx)).transpose()?;
        let failed_in_condition = cx.failed_call.take();
        let address = match &statement.action {
            Action::Insert { columns, values } => {
                insert::values(columns, values, &mut changes, table, cx).map(Address::Inserted)
            }
            Action::InsertJson { json, default_unset } => {
                insert::json(json, *default_unset, &mut changes, table, cx).map(Address::Inserted)
            }
            Action::Update(assignments) => {
                for assignment in assignments {
                    let edits = changes.list_edits.len();
                    changes.assign(assignment, table, cx).map_err(|error| error.at(assignment.span))?;
                    changes.stop_at_failure(edits, cx);
                }
                clause(statement, Purpose::Update, &changes, condition.as_ref(), table, cx)
                    .map(Address::Where)
            }
            Action::Delete(targets) => {
                for target in targets {
                    let edits = changes.list_edits.len();
                    changes.remove(target, table, cx)?;
                    changes.stop_at_failure(edits, cx);
                }
                changes.touches_regulars |= targets.is_empty();
                clause(statement, Purpose::Delete, &changes, condition.as_ref(), table, cx)
                    .map(Address::Where)
            }
        };
        if compact::is_static(table) && address.is_ok() {
            compact::check_static_write(statement, table).map_err(|error| error.at(statement.span))?;
        }
        let prepared = Self {
            statement,
            table,
            address: address.map_err(|e| e.at(statement.span))?,
            changes,
            condition,
            failed_call: cx.failed_call.take().or(failed_in_condition),
        };
        if prepared.condition.is_some() && table.is_counter() {
            let error = Error::invalid("Conditional updates are not supported on counter tables");
            return Err(error.hint(COUNTER).at(statement.span));
        }
        if prepared.condition.is_some() {
            check_unstamped(statement)?;
        }
        Ok(prepared)
    }

    /// In a batch, these checks wait until the batch has passed its own.
    pub fn validate(&self) -> Result<()> {
        let (using, is_counter) = (&self.statement.using, self.table.is_counter());
        let (message, hint) = if is_counter && using.timestamp.is_some() {
            ("Cannot provide custom timestamp for counter updates", COUNTER)
        } else if is_counter && using.ttl.is_some() {
            (
                "Cannot provide custom TTL for counter updates",
                "A counter cannot expire. Put a day or an hour in the key, and delete the old partitions.",
            )
        } else if let Some(view) = &self.table.view {
            return Err(Error::invalid("Cannot directly modify a materialized view")
                .hint(format!("Write to its base table, {}, and the view follows.", view.base_name))
                .at(self.statement.span));
        } else {
            return Ok(());
        };
        Err(Error::invalid(message).hint(hint).at(self.statement.span))
    }

    fn is_delete(&self) -> bool {
        matches!(self.statement.action, Action::Delete(_))
    }

    /// Refuses an `IN` on this kind of column, since a Paxos round is about one partition and named rows.
    pub fn check_no_in(&self, kind: ColumnKind) -> Result<()> {
        if !matches!(&self.address, Address::Where(clause) if clause.has_in(kind)) {
            return Ok(());
        }
        let part = if kind == ColumnKind::PartitionKey { "partition key" } else { "clustering key columns" };
        let action = if self.is_delete() { "deletions" } else { "updates" };
        Err(Error::invalid(format!("IN on the {part} is not supported with conditional {action}"))
            .hint("A condition is about one row. For several rows of one partition, put a statement for each in a batch.")
            .at(self.statement.span))
    }

    /// `under_paxos`: it, or another statement of its batch, has a condition.
    pub fn bind(mut self, under_paxos: bool, cx: &mut Context) -> Result<Write> {
        let (table, span) = (self.table, self.statement.span);
        let keys = self.keys(cx).map_err(|error| error.at(span))?;
        self.failed_call.take().map_or(Ok(()), Err)?;
        let target = self.target(keys.is_empty(), under_paxos).map_err(|error| error.at(span))?;
        check_product(keys.len(), target.len()).map_err(|error| error.at(span))?;
        let stamp = self.changes.stamp;
        match stamp.check(&self.statement.using, table) {
            Err(error) if under_paxos => self.changes.fail_at_once(error),
            Err(_) if matches!(&target, Target::Rows(rows) if rows.is_empty()) => {}
            checked => checked?,
        }
        if target.len() > 0 && !under_paxos {
            keys.iter().try_for_each(|key| check_key_bytes(key, table)).map_err(|error| error.at(span))?;
        }
        if self.changes.touches_statics {
            self.changes.repeat_statics(target.len(), table, cx);
        }
        system::read_only(table)?;
        for index in &table.indexes {
            let mut cells = self.changes.row.cells.iter().chain(&self.changes.static_row.cells);
            cells
                .try_for_each(|cell| check_indexed(cell, index, table, cx))
                .map_err(|error| error.at(span))?;
        }
        if stamp.is_explicit && cx.notes.is_empty() {
            cx.notes.extend(stamp.remark());
        }
        if table.is_counter() && self.is_delete() && cx.notes.is_empty() {
            let note = "Do not use a deleted counter again. What it then shows is undefined: it stays null, or its \
                        old total comes back, depending on flushes and compactions.";
            cx.notes.push(note.to_owned());
        }
        Ok(Write { table: table.clone(), keys, target, changes: self.changes, condition: self.condition })
    }

    pub fn keys(&self, cx: &Context) -> Result<SmallVec<[PartitionKey; 1]>> {
        self.failed_call.iter().find(|error| self.is_in_key(error)).cloned().map_or(Ok(()), Err)?;
        match &self.address {
            Address::Inserted(key) => {
                Ok(smallvec![partition_key(&key.partition(self.table)?, self.table, cx.partitioner)?])
            }
            Address::Where(clause) => clause.keys(cx.partitioner),
        }
    }

    /// Whether an error points at the value of a partition key column.
    fn is_in_key(&self, error: &Error) -> bool {
        let is_blamed = |name: &Name, value: &Term| {
            error.span.is_some_and(|span| (value.span.start..value.span.end).contains(&span.start))
                && self.table.column(name).is_some_and(|column| column.kind == ColumnKind::PartitionKey)
        };
        match &self.statement.action {
            Action::Insert { columns, values } => columns.iter().zip(values).any(|(name, value)| is_blamed(name, value)),
            _ => self.statement.relations.iter().any(
                |relation| matches!(&relation.target, ast::Target::Column(name) if is_blamed(name, &relation.value)),
            ),
        }
    }

    fn target(&mut self, no_keys: bool, under_paxos: bool) -> Result<Target> {
        let deletes_rows = matches!(&self.statement.action, Action::Delete(targets) if targets.is_empty());
        let clusterings = match &self.address {
            Address::Inserted(key) if key.names_row(self.table) => smallvec![key.clustering(self.table)?],
            Address::Inserted(_) => return Ok(Target::Statics),
            Address::Where(clause) if deletes_rows && !clause.restricts_clustering() => {
                return Ok(Target::Partition);
            }
            Address::Where(clause) if clause.names_rows() => clause.clusterings()?,
            Address::Where(clause) if deletes_rows => return clause.slices().map(Target::Ranges),
            Address::Where(_) if !self.changes.touches_regulars => return Ok(Target::Statics),
            Address::Where(clause) if clause.slices()?.is_empty() || no_keys => SmallVec::new(),
            Address::Where(_) => {
                let error =
                    Error::invalid("Range deletions are not supported for specific columns").hint(format!(
                        "A range tombstone covers whole rows. To delete a column, name its row: WHERE {}.",
                        advice::equalities(self.table.primary_key())
                    ));
                if !under_paxos {
                    return Err(error);
                }
                self.changes.fail_at_once(error.at(self.statement.span));
                return Ok(Target::Partition);
            }
        };
        clusterings.iter().try_for_each(|clustering| check_key_length(clustering))?;
        if self.table.is_compact {
            match compact::check_rows(&clusterings, self.changes.touches_regulars, self.table) {
                Err(error) if under_paxos => self.changes.fail_at_once(error.at(self.statement.span)),
                checked => checked?,
            }
        }
        match self.table.regulars() {
            [value] if deletes_rows && self.table.is_compact => self.changes.delete(value),
            _ if deletes_rows => self.changes.row.deletion = Some(self.changes.stamp.deletion()),
            _ => {}
        }
        Ok(Target::Rows(clusterings))
    }
}

fn check_unstamped(conditional: &Modification) -> Result<()> {
    let Some(timestamp) = &conditional.using.timestamp else { return Ok(()) };
    Err(Error::invalid("Cannot provide custom timestamp for conditional updates")
        .hint("Paxos puts conditional writes in order, and stamps each with the time of its ballot.")
        .at(timestamp.span))
}

fn clause<'t>(
    statement: &Modification,
    purpose: Purpose,
    changes: &Changes,
    condition: Option<&Condition>,
    table: &'t Table,
    cx: &mut Context,
) -> Result<Restrictions<'t>> {
    let tests_regulars = condition.is_some_and(|own| own.tests(ColumnKind::Regular));
    let mut clause = Restrictions::read(&statement.relations, table, purpose, statement.span, cx)?;
    clause.check(!changes.touches_regulars && !tests_regulars)?;
    if condition.is_some()
        && !table.is_counter()
        && !clause.names_rows()
        && (changes.touches_regulars || tests_regulars)
    {
        check_unstamped(statement)?;
        let aim = if changes.touches_regulars { "delete" } else { "use IF condition on" };
        let rule = "DELETE statements must restrict all PRIMARY KEY columns with equality relations";
        return Err(Error::invalid(format!("{rule} in order to {aim} non static columns")).hint(format!(
            "A condition is about one row, so name it: WHERE {}.",
            advice::equalities(table.primary_key())
        )));
    }
    Ok(clause)
}

/// Refuses a value that an index on its column cannot hold.
fn check_indexed(cell: &Cell, index: &Index, table: &Table, cx: &Context) -> Result<()> {
    const LONGEST: usize = u16::MAX as usize;
    let is_indexed = cell.column == index.column && !matches!(cell.life, Life::Deleted { .. });
    let Some(column) = table.column_by_id(cell.column).filter(|_| is_indexed) else { return Ok(()) };
    let is_in_path =
        index.target == IndexTarget::Keys || matches!(column.ty, CqlType::Set { frozen: false, .. });
    let size = cell.path.as_ref().filter(|_| is_in_path).unwrap_or(&cell.value).len();
    match (index.kind, &column.ty) {
        (IndexKind::Sai(options), CqlType::Vector { .. }) => {
            select::check_vector(&cell.value, options.similarity, ErrorKind::WriteFailure, cx)
        }
        (IndexKind::Legacy, _) if size > LONGEST => Err(Error::invalid(format!(
            "Cannot index value of size {size} for index {} on {table}({}) (maximum allowed size={LONGEST})",
            index.name, column.name
        ))
        .hint("An indexed value is the partition key of the index's own table, and has the same limit.")),
        _ => Ok(()),
    }
}
