//! `BEGIN BATCH`. Its statements have no order: they share one timestamp and are merged into one
//! mutation for each partition.

use std::collections::BTreeSet;

use super::statement::Prepared;
use super::using::Stamp;
use super::{Collector, Write, deferred};
use crate::cql::ast::{Batch, BatchKind};
use crate::data::Mutation;
use crate::error::{Error, Result};
use crate::query::{Context, Plan, WriteKind, WritePlan, java};
use crate::schema::Table;

pub fn plan(batch: &Batch, cx: &mut Context) -> Result<Plan> {
    let mut stamp = Ok(None);
    if let (Some(first), Some(_)) = (batch.statements.first(), &batch.using.timestamp) {
        let table = cx.table(&first.table)?;
        stamp = Stamp::read(&batch.using, cx.now, table, cx).map(|stamp| Some((stamp, table)));
    }
    let timestamp = if let Ok(Some((stamp, _))) = &stamp { stamp.timestamp } else { cx.now };
    let is_conditional = batch.statements.iter().any(|own| own.condition.is_some());
    let statements = batch.statements.iter().map(|own| Prepared::new(own, timestamp, is_conditional, cx));
    let statements = statements.collect::<Result<Vec<_>>>()?;
    let stamp = stamp?;
    check(batch, &statements)?;
    statements.iter().try_for_each(Prepared::validate)?;
    if is_conditional {
        return deferred::conditional(statements, true, cx);
    }
    if let Some((stamp, table)) = stamp {
        stamp.check(&batch.using, table)?;
        cx.notes.extend(stamp.remark());
    }

    let logged = batch.kind == BatchKind::Logged;
    let mut writes = Vec::new();
    let bound = bind_all(statements, &mut writes, cx);
    let reads_first = writes.iter().any(Write::reads_first);
    if let Err(refusal) = bound {
        return if reads_first {
            deferred::list_edits(writes, logged, Some(refusal), cx)
        } else {
            Err(refusal)
        };
    }
    if logged {
        warn_of_no_grace(&writes, cx);
    }
    let kept = if reads_first { writes.clone() } else { Vec::new() };
    let mut collector = Collector::default();
    for mut write in writes.drain(..) {
        write.changes.list_edits.clear();
        write.emit(&mut || None, &mut |mutation| collector.add(mutation))?;
    }
    let plan = collector.finish(logged);
    check_size(&plan, logged, cx)?;
    if reads_first { deferred::list_edits(kept, logged, None, cx) } else { Ok(plan.into()) }
}

/// Works out all the partition keys, then fills `writes` until a statement is refused.
fn bind_all(statements: Vec<Prepared>, writes: &mut Vec<Write>, cx: &mut Context) -> Result<()> {
    for statement in &statements {
        statement.keys(cx).map_err(|error| error.at(statement.statement.span))?;
    }
    let mut bulk = 0;
    for statement in statements {
        let write = statement.bind(false, cx)?;
        if let Some(error) = write.changes.late_error.clone()
            && write.keys.len() * write.target.len() > 0
        {
            writes.extend(Some(write).filter(Write::reads_first));
            return Err(error);
        }
        bulk += write.bulk();
        super::check_bulk(bulk)?;
        writes.push(write);
    }
    Ok(())
}

fn check(batch: &Batch, statements: &[Prepared]) -> Result<()> {
    const COUNTERS: &str = "A logged batch may be replayed, and a replayed addition would count twice. Counters go in a \
                            batch of their own: BEGIN COUNTER BATCH.";
    const PAXOS: &str =
        "Paxos runs on one partition of one table, and stamps the writes with the time of its ballot.";
    let find = |test: &dyn Fn(&Prepared) -> bool| {
        statements.iter().find(|own| test(own)).map(|own| own.statement.span)
    };
    let (counter, plain) = (find(&|own| own.table.is_counter()), find(&|own| !own.table.is_counter()));
    let conditional = find(&|own| own.statement.condition.is_some());
    let stamped = batch.using.timestamp.as_ref().map(|timestamp| timestamp.span);
    let is = |kind| (batch.kind == kind).then_some(());

    let rules = [
        (
            batch.using.ttl.as_ref().map(|ttl| ttl.span),
            "Global TTL on the BATCH statement is not supported.",
            "Put USING TTL on each statement.",
        ),
        (conditional.and(stamped), "Cannot provide custom timestamp for conditional BATCH", PAXOS),
        (is(BatchKind::Counter).and(stamped), "Cannot provide custom timestamp for counter BATCH", COUNTERS),
        (
            stamped.and(find(&|own| own.statement.using.timestamp.is_some())),
            "Timestamp must be set either on BATCH or individual statements",
            "Remove one of the two.",
        ),
        (counter.and(stamped), "Cannot provide custom timestamp for a BATCH containing counters", COUNTERS),
        (
            is(BatchKind::Counter).and(plain),
            "Cannot include non-counter statement in a counter batch",
            COUNTERS,
        ),
        (plain.and(counter), "Counter and non-counter mutations cannot exist in the same batch", COUNTERS),
        (
            is(BatchKind::Logged).and(counter),
            "Cannot include a counter statement in a logged batch",
            COUNTERS,
        ),
        (
            conditional.and(find(&|own| own.table.id != statements[0].table.id)),
            "Batch with conditions cannot span multiple tables",
            PAXOS,
        ),
    ];
    match rules
        .into_iter()
        .find_map(|(span, message, hint)| Some(Error::invalid(message).hint(hint).at(span?)))
    {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

fn warn_of_no_grace(writes: &[Write], cx: &mut Context) {
    let graceless =
        writes.iter().map(|write| &*write.table).filter(|table| table.options.gc_grace_seconds == 0);
    if graceless.clone().next().is_some() {
        let (noun, tables) = table_list(graceless);
        cx.warnings.push(format!(
            "Executing a LOGGED BATCH on {noun} {tables}, configured with a gc_grace_seconds of 0. The gc_grace_seconds is \
             used to TTL batchlog entries, so setting gc_grace_seconds too low on tables involved in an atomic batch might \
             cause batchlog entries to expire before being replayed."
        ));
    }
}

/// A batch over one partition is a single write, so only a wider one is measured.
fn check_size(plan: &WritePlan, logged: bool, cx: &mut Context) -> Result<()> {
    if plan.kind == WriteKind::Simple || plan.mutations.len() < 2 {
        return Ok(());
    }
    let tables = || table_list(plan.mutations.iter().map(|mutation| &*mutation.table));
    let size: u64 = plan.mutations.iter().map(|mutation| mutation.data_size()).sum();
    let (warn, fail) = (cx.settings.batch_size_warn_threshold.0, cx.settings.batch_size_fail_threshold.0);
    if size > warn && size > fail {
        return Err(Error::invalid("Batch too large").hint(format!(
            "It holds {size} bytes for several partitions, and batch_size_fail_threshold is {fail}. A batch is for writes \
             that must all happen, and is slower than sending them one by one."
        )));
    }
    if size > warn {
        let (tables, excess) = (tables().1, size - warn);
        cx.warnings.push(format!(
            "Batch for {tables} is of size {size}, exceeding specified threshold of {warn} by {excess}."
        ));
    }
    let keys: BTreeSet<_> = plan.mutations.iter().map(|Mutation { partition, .. }| &partition.key).collect();
    if !logged && keys.len() > cx.settings.unlogged_batch_across_partitions_warn_threshold as usize {
        let (noun, tables) = tables();
        cx.warnings.push(format!(
            "Unlogged batch covering {} partitions detected against {noun} {tables}. You should use a logged batch for \
             atomicity, or asynchronous writes for performance.",
            keys.len()
        ));
    }
    Ok(())
}

/// "table" or "tables", and their names in the order in which Java prints a small hash set.
fn table_list<'t>(tables: impl Iterator<Item = &'t Table>) -> (&'static str, String) {
    let mut names: Vec<String> = Vec::new();
    for name in tables.map(Table::to_string) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let listed = java::in_order(names.iter().map(String::as_str), |name| java::string_hash(name)).join(", ");
    (if names.len() == 1 { "table" } else { "tables" }, format!("[{listed}]"))
}
