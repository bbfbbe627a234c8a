//! `INSERT`, `UPDATE` and `DELETE`, alone or in a batch.
//!
//! All three are the same thing underneath: timestamped cells and tombstones, sent to the rows that
//! the key names without a look at what is there. The exceptions read first, and are in `deferred`.
//!
//! A statement goes through two stages, as in Cassandra, and that decides which of two mistakes is
//! reported: `statement` checks it against the schema, then binds it to its keys as a [`Write`].

mod assignment;
mod batch;
mod changes;
mod condition;
mod deferred;
mod insert;
mod question;
mod statement;
mod using;

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

pub use batch::plan as plan_batch;
pub use deferred::ReadThenWrite;

use self::changes::Changes;
use self::condition::Condition;
use self::statement::Prepared;
use super::restrictions::check_bulk;
use super::{Context, Plan, WriteKind, WritePlan, consistency, system};
use crate::cql::ast::{Modification, QualifiedName};
use crate::data::{Clustering, Mutation, Partition, RangeTombstone, Row, Slice, add_range};
use crate::error::{Error, Result};
use crate::ring::PartitionKey;
use crate::schema::{Table, TableId};

pub fn plan(statement: &Modification, cx: &mut Context) -> Result<Plan> {
    let prepared = Prepared::new(statement, cx.now, false, cx)?;
    prepared.validate()?;
    if statement.condition.is_some() {
        return deferred::conditional(vec![prepared], false, cx);
    }
    consistency::check_write(cx.consistency, prepared.table)?;
    let write = prepared.bind(false, cx)?;
    check_bulk(write.bulk())?;
    if write.reads_first() {
        return deferred::list_edits(vec![write], false, None, cx);
    }
    let mut mutations = SmallVec::new();
    write.emit(&mut || None, &mut |mutation| mutations.push(mutation))?;
    Ok(WritePlan::new(mutations, false).into())
}

pub fn plan_truncate(name: &QualifiedName, cx: &Context) -> Result<Plan> {
    let table = cx.table(name)?;
    if let Some(view) = &table.view {
        return Err(Error::invalid(
            "Cannot TRUNCATE materialized view directly; must truncate base table instead",
        )
        .hint(format!("TRUNCATE {} empties its views too.", view.base_name))
        .at(name.span()));
    }
    system::read_only(table)?;
    Ok(Plan::Truncate(table.clone()))
}

/// One statement, with its keys and values worked out.
#[derive(Clone)]
struct Write {
    table: Rc<Table>,
    keys: SmallVec<[PartitionKey; 1]>,
    target: Target,
    changes: Changes,
    condition: Option<Condition>,
}

#[derive(Clone)]
enum Target {
    /// Only static columns change.
    Statics,
    Rows(SmallVec<[Clustering; 1]>),
    /// These are deleted.
    Ranges(Vec<Slice>),
    /// It is deleted.
    Partition,
}

impl Target {
    /// How many rows or ranges it writes in each partition.
    fn len(&self) -> usize {
        match self {
            Self::Rows(clusterings) => clusterings.len(),
            Self::Ranges(slices) => slices.len(),
            Self::Statics | Self::Partition => 1,
        }
    }
}

impl Write {
    fn reads_first(&self) -> bool {
        !self.changes.list_edits.is_empty()
    }

    /// About the memory that its rows take, if `IN` makes it several.
    fn bulk(&self) -> u64 {
        const ROW_OVERHEAD: u64 = 200;
        match (self.keys.len() * self.target.len()) as u64 {
            0 | 1 => 0,
            rows => {
                let key = self.keys[0].bytes.len() as u64;
                rows * (ROW_OVERHEAD
                    + key
                    + self.changes.row.data_size()
                    + self.changes.static_row.data_size())
            }
        }
    }

    fn clusterings(&self) -> &[Clustering] {
        if let Target::Rows(clusterings) = &self.target { clusterings } else { &[] }
    }

    /// Makes a mutation for each key. `stored` gives what was read for each in turn.
    fn emit<'p>(
        self,
        stored: &mut dyn FnMut() -> Option<&'p Partition>,
        out: &mut dyn FnMut(Mutation),
    ) -> Result<()> {
        let Self { table, mut keys, target, changes, .. } = self;
        let mut emit = |key, target, changes| {
            let partition = update(key, target, changes, stored(), &table)?;
            if !partition.is_empty() {
                out(Mutation { table: table.clone(), partition });
            }
            Ok(())
        };
        let Some(last) = keys.pop() else { return Ok(()) };
        keys.iter().try_for_each(|key| emit(key.clone(), target.clone(), changes.clone()))?;
        emit(last, target, changes)
    }
}

fn update(
    key: PartitionKey,
    target: Target,
    changes: Changes,
    stored: Option<&Partition>,
    table: &Table,
) -> Result<Partition> {
    let mut partition = Partition::new(key);
    let Changes { row, static_row, list_edits, stamp, late_error, .. } = changes;
    let late_error = late_error.filter(|_| target.len() > 0);
    let finish = |mut row: Row, stored: Option<&Rc<Row>>, is_static| -> Result<Option<Rc<Row>>> {
        if !list_edits.is_empty() {
            changes::edit_lists(&mut row, &list_edits, is_static, stored, stamp, table)?;
        }
        row.normalize(table);
        Ok((!row.is_empty()).then(|| Rc::new(row)))
    };
    match target {
        Target::Statics => {}
        Target::Rows(mut clusterings) => {
            partition.rows = Vec::with_capacity(clusterings.len());
            let Some(last) = clusterings.pop() else { return Ok(partition) };
            let mut add = |row: Row| {
                let stored = stored.and_then(|partition| partition.row(&row.clustering, table));
                finish(row, stored, false).map(|row| partition.rows.extend(row))
            };
            clusterings.iter().try_for_each(|own| add(Row { clustering: own.clone(), ..row.clone() }))?;
            add(Row { clustering: last, ..row })?;
        }
        Target::Ranges(slices) => {
            for slice in slices {
                add_range(
                    &mut partition.ranges,
                    &RangeTombstone { slice, deletion: stamp.deletion() },
                    table,
                );
            }
        }
        Target::Partition => partition.deletion = Some(stamp.deletion()),
    }
    if !table.statics().is_empty() {
        partition.static_row = finish(static_row, stored.and_then(|own| own.static_row.as_ref()), true)?;
    }
    late_error.map_or(Ok(partition), Err)
}

/// Gathers the mutations of several statements into one for each table and key.
#[derive(Default)]
struct Collector {
    mutations: SmallVec<[Mutation; 1]>,
    places: BTreeMap<(TableId, PartitionKey), usize>,
}

impl Collector {
    fn add(&mut self, new: Mutation) {
        let place =
            *self.places.entry((new.table.id, new.partition.key.clone())).or_insert(self.mutations.len());
        match self.mutations.get_mut(place) {
            Some(earlier) => earlier.partition.absorb(&new.partition, &new.table),
            None => self.mutations.push(new),
        }
    }

    fn finish(mut self, logged: bool) -> WritePlan {
        for Mutation { table, partition } in &mut self.mutations {
            partition.drop_hidden(table);
        }
        WritePlan::new(self.mutations, logged)
    }
}

impl WritePlan {
    fn new(mutations: SmallVec<[Mutation; 1]>, logged: bool) -> Self {
        // Tables of one keyspace share their replicas, so one key is one atomic write across them all.
        let together = |a: &Mutation, b: &Mutation| {
            a.partition.key == b.partition.key && a.table.keyspace == b.table.keyspace
        };
        let kind = match mutations.as_slice() {
            [first, ..] if first.table.is_counter() => WriteKind::Counter,
            all if all.windows(2).all(|pair| together(&pair[0], &pair[1])) => WriteKind::Simple,
            _ if logged => WriteKind::Logged,
            _ => WriteKind::Unlogged,
        };
        Self { mutations, kind }
    }
}

impl From<WritePlan> for Plan {
    fn from(plan: WritePlan) -> Self {
        if plan.mutations.is_empty() { Self::Nothing } else { Self::Write(plan) }
    }
}
