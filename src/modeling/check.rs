//! How much of a table a statement touches, read off the plan that the real planner makes.

use std::rc::Rc;

use super::words::{names, terminated};
use super::{Typed, Workbench, bind};
use crate::cql;
use crate::cql::ast::Statement;
use crate::data::{Mutation, RowSelection};
use crate::error::{Error, Result};
use crate::protocol::modeling::{Check, Reach};
use crate::protocol::{NodeId, counted};
use crate::query::{Plan, SelectPlan, Source, WriteKind, WritePlan};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::Table;

/// A verdict, and the plan behind it for the advice to look at.
pub struct Checked {
    pub check: Check,
    pub place: String,
    pub plan: Plan,
}

pub fn check(typed: &Typed, bench: &Workbench) -> Checked {
    let statement = bind::fill(&typed.text, bench);
    let mut check = Check {
        statement: terminated(&statement),
        reach: Reach::Refused,
        verdict: "Refused".to_owned(),
        why: Vec::new(),
        nodes: Vec::new(),
        refusal: None,
    };
    let plan = judge(&statement, &mut check, bench).unwrap_or_else(|error| {
        check.refusal = Some(typed.mistake(&error, &statement));
        Plan::Nothing
    });
    Checked { check, place: typed.place(), plan }
}

fn judge(text: &str, check: &mut Check, bench: &Workbench) -> Result<Plan> {
    let statement = cql::parse(text)?;
    if !matches!(statement, Statement::Select(_) | Statement::Modify(_) | Statement::Batch(_)) {
        return Err(Error::shell("Only SELECT, INSERT, UPDATE, DELETE and batches can be checked"));
    }
    let (plan, warnings) = bench.plan(&statement)?;
    match &plan {
        Plan::Select(select) => read(select, check, bench),
        Plan::Write(write) => self::write(write, check, bench),
        Plan::ReadThenWrite(_) => read_then_write(&statement, check, bench)?,
        _ => {
            (check.reach, check.verdict) = (Reach::Nothing, "No partition".to_owned());
            check.why.push(
                "The coordinator answers by itself: no row can match, or the table is a system table."
                    .to_owned(),
            );
        }
    }
    check.why.extend(warnings.into_iter().map(|warning| format!("Cassandra warns: {warning}")));
    Ok(plan)
}

impl Workbench<'_> {
    /// The nodes that hold any of these partitions, in order.
    pub fn holders(&self, partitions: &[(&Rc<Table>, &PartitionKey)]) -> Vec<NodeId> {
        let mut holds = vec![false; self.world.nodes().len()];
        for (table, key) in partitions {
            self.replicas(table, key.token).iter().for_each(|node| holds[node.index()] = true);
        }
        self.world.nodes().iter().map(|node| node.id).filter(|node| holds[node.index()]).collect()
    }
}

fn set_partitions(check: &mut Check, partitions: &[(&Rc<Table>, &PartitionKey)], bench: &Workbench) {
    check.nodes = bench.holders(partitions);
    (check.reach, check.verdict) = match partitions.len() {
        1 => (Reach::One, "One partition".to_owned()),
        count => (Reach::Several, counted(count as u64, "partition")),
    };
}

fn read(plan: &SelectPlan, check: &mut Check, bench: &Workbench) {
    let (table, ring) = (&plan.command.table, bench.world.ring());
    let key = names(table.partition_key());
    match &plan.source {
        Source::Keys(keys) => {
            set_partitions(check, &keys.iter().map(|key| (table, key)).collect::<Vec<_>>(), bench);
            check.why.push(match keys.len() {
                1 => format!("It gives the whole partition key, {key}, so the coordinator knows which replicas to ask."),
                _ => "IN names several keys. One coordinator reads each from its own replicas, and waits for the slowest."
                    .to_owned(),
            });
        }
        Source::Range(range) => {
            let is_whole = *range == KeyRange::ALL;
            let met = |index: &usize| {
                ring.range(*index).key_ranges().any(|own| !own.intersection(range).is_empty())
            };
            let ends = (0..ring.tokens().len())
                .filter(met)
                .map(|index| PartitionKey { token: ring.tokens()[index].0, bytes: crate::Bytes::new(&[]) });
            let ends: Vec<_> = ends.collect();
            check.nodes = bench.holders(&ends.iter().map(|key| (table, key)).collect::<Vec<_>>());
            check.reach = Reach::Scan;
            check.verdict = match (&plan.index, is_whole) {
                (Some(_), _) => "A scan of an index",
                (None, true) => "A scan of the table",
                (None, false) => "A scan of part of the ring",
            }
            .to_owned();
            check.why.push(format!(
                "It does not give the whole partition key, {key}, so the coordinator goes through {} until it has enough rows.",
                counted(ends.len() as u64, "token range")
            ));
        }
    }
    check.why.extend(rows(plan));
}

fn rows(plan: &SelectPlan) -> Vec<String> {
    let (command, mut why) = (&plan.command, Vec::new());
    let direction = if command.reversed { "backwards" } else { "in stored order" };
    let conditions = command.filter.iter().flat_map(|filter| filter.conditions()).collect::<Vec<_>>();
    if !command.table.clustering().is_empty() && plan.index.is_none() {
        why.push(match &command.rows {
            RowSelection::Names(rows) => {
                format!("There it seeks {} by key.", counted(rows.len() as u64, "row"))
            }
            RowSelection::Slices(slices) if slices.iter().all(|slice| slice.is_all()) => {
                format!("There it reads the rows {direction}, to the end or to its LIMIT.")
            }
            RowSelection::Slices(slices) => {
                format!(
                    "There it reads {} of neighbouring rows, {direction}.",
                    counted(slices.len() as u64, "slice")
                )
            }
        });
    }
    let conditions = super::words::clipped(&conditions.join(" AND "), 200);
    match &plan.index {
        Some(index) => why.push(format!("Each replica searches its own part of the index {index}.")),
        None if conditions.is_empty() => {}
        None => why.push(format!("It filters: rows that fail {conditions} are read, then thrown away.")),
    }
    why
}

/// How many tombstones of any kind a write holds.
fn tombstones(mutation: &Mutation) -> u64 {
    let stamps = mutation.partition.stamps();
    stamps.filter(|(_, life)| matches!(life, crate::data::Life::Deleted { .. })).count() as u64
}

fn write(plan: &WritePlan, check: &mut Check, bench: &Workbench) {
    let partitions: Vec<_> = plan.mutations.iter().map(|own| (&own.table, &own.partition.key)).collect();
    set_partitions(check, &partitions, bench);
    let how = match plan.kind {
        WriteKind::Simple => "It goes to the replicas of one key, which apply it at once and read nothing.",
        WriteKind::Logged => {
            "It goes to the batch log first, so in the end all its parts are applied, or none."
        }
        WriteKind::Unlogged => "Each partition is written on its own: some may fail while others succeed.",
        WriteKind::Counter => "A replica reads the counter before it writes, and a retry may count twice.",
    };
    check.why.push(how.to_owned());
    let tombstones: u64 = plan.mutations.iter().map(tombstones).sum();
    check.why.extend((tombstones > 0).then(|| format!("It writes {}.", counted(tombstones, "tombstone"))));
}

fn read_then_write(statement: &Statement, check: &mut Check, bench: &Workbench) -> Result<()> {
    let mut parts = match statement {
        Statement::Modify(modification) => vec![modification.clone()],
        Statement::Batch(batch) => batch.statements.clone(),
        _ => Vec::new(),
    };
    let is_conditional = parts.iter().any(|part| part.condition.is_some());
    // A plain write to the same keys is planned at once, and so names the partitions.
    let mut mutations: Vec<Mutation> = Vec::new();
    for part in &mut parts {
        part.condition = None;
        if !part.relations.is_empty() {
            let table = bench.table(&part.table)?;
            let is_key = |name: &str| table.partition_key().iter().any(|column| column.name == name);
            part.relations
                .retain(|own| matches!(&own.target, cql::ast::Target::Column(name) if is_key(name)));
            (part.action, part.using) = (cql::ast::Action::Delete(Vec::new()), Default::default());
        }
    }
    let batch =
        cql::ast::Batch { kind: cql::ast::BatchKind::Unlogged, using: Default::default(), statements: parts };
    if let Plan::Write(write) = bench.plan(&Statement::Batch(batch))?.0 {
        mutations.extend(write.mutations);
    }
    set_partitions(
        check,
        &mutations.iter().map(|own| (&own.table, &own.partition.key)).collect::<Vec<_>>(),
        bench,
    );
    let why = if is_conditional {
        "IF makes it a lightweight transaction: the replicas agree by Paxos, in four round trips instead of one."
    } else {
        "It must read the list before it can write, to find the elements."
    };
    check.why.push(why.to_owned());
    Ok(())
}
