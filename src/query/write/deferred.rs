//! Writes that read first: those with a condition, and those that edit a list by position or value.

use std::rc::Rc;

use super::question::Question;
use super::statement::Prepared;
use super::{Collector, Write};
use crate::data::{Partition, ReadCommand, RowSelection};
use crate::error::{Error, Result};
use crate::protocol::{ErrorKind, Timestamp};
use crate::query::{Context, Plan, ResultSet, WritePlan, consistency};
use crate::ring::PartitionKey;
use crate::schema::ColumnKind;

#[derive(Clone)]
pub struct ReadThenWrite {
    /// With a condition, these are all of one partition.
    pub reads: Vec<(Rc<ReadCommand>, PartitionKey)>,
    /// Read and write under Paxos.
    pub conditional: bool,
    /// What the conditions ask. Its read is then the only one.
    question: Option<Rc<Question>>,
    writes: Rc<[Write]>,
    logged: bool,
    /// Of a later statement in the batch. It is reported only if the edits of lists before it succeed.
    refusal: Option<Error>,
}

impl ReadThenWrite {
    fn new(writes: Vec<Write>, question: Option<Question>, logged: bool, cx: &Context) -> Self {
        let now = cx.now.seconds();
        let mut reads: Vec<_> = question.iter().map(|question| question.read(now)).collect();
        for write in writes.iter().filter(|write| question.is_none() && write.reads_first()) {
            let rows = RowSelection::Names(write.clusterings().to_vec());
            let command = Rc::new(ReadCommand { rows, ..ReadCommand::all(write.table.clone(), now) });
            reads.extend(write.keys.iter().map(|key| (command.clone(), key.clone())));
        }
        Self {
            reads,
            conditional: question.is_some(),
            question: question.map(Rc::new),
            writes: writes.into(),
            logged,
            refusal: None,
        }
    }

    /// `live` has one partition for each of `reads`, empty where nothing was found. A conditional
    /// write takes `timestamp`, and comes with its `[applied]` row. If the condition fails there are
    /// no mutations.
    pub fn decide(&self, live: &[Partition], timestamp: Timestamp) -> Result<(WritePlan, Option<ResultSet>)> {
        let mut live = live.iter();
        let mut collector = Collector::default();
        let mut answer = None;
        let seen = self.question.as_ref().map(|question| question.seen(live.next()));
        if let Some((question, seen)) = self.question.as_ref().zip(seen.as_ref()) {
            let (applies, result) = question.answer(seen)?;
            answer = Some(result);
            if !applies {
                return Ok((collector.finish(false), answer));
            }
        }
        for write in self.writes.iter() {
            let (write, reads_first) = (write.clone(), write.reads_first());
            let mut stored = || if reads_first { seen.as_ref().or_else(|| live.next()) } else { None };
            write.emit(&mut stored, &mut |own| collector.add(own))?;
        }
        self.refusal.clone().map_or(Ok(()), Err)?;
        if self.conditional {
            collector.mutations.iter_mut().for_each(|mutation| restamp(&mut mutation.partition, timestamp));
        }
        Ok((collector.finish(self.logged), answer))
    }
}

/// Moves everything to the time of a Paxos ballot. Tombstones go one microsecond before it,
/// so a conditional batch can delete a partition and fill it again.
fn restamp(partition: &mut Partition, ballot: Timestamp) {
    let before = ballot.plus_micros(-1);
    let ranges = partition.ranges.iter_mut().map(|range| &mut range.deletion);
    partition.deletion.iter_mut().chain(ranges).for_each(|deletion| deletion.timestamp = before);
    for row in partition.static_row.iter_mut().chain(&mut partition.rows).map(Rc::make_mut) {
        let of_columns = row.column_deletions.iter_mut().map(|(_, deletion)| deletion);
        row.deletion.iter_mut().chain(of_columns).for_each(|deletion| deletion.timestamp = before);
        row.marker.iter_mut().for_each(|marker| marker.timestamp = ballot);
        for cell in &mut row.cells {
            cell.timestamp = if cell.is_tombstone() { before } else { ballot };
        }
    }
}

pub fn list_edits(writes: Vec<Write>, logged: bool, refusal: Option<Error>, cx: &Context) -> Result<Plan> {
    consistency::check_read_before_write(cx.consistency)?;
    if writes.iter().any(|write| write.reads_first() && write.keys.is_empty()) {
        return Err(no_key_to_read());
    }
    Ok(Plan::ReadThenWrite(ReadThenWrite { refusal, ..ReadThenWrite::new(writes, None, logged, cx) }))
}

fn no_key_to_read() -> Error {
    Error::new(ErrorKind::ServerError, "java.lang.IndexOutOfBoundsException: Index 0 out of bounds for length 0")
        .hint("This write must read first, and its WHERE clause leaves no partition to read. Cassandra trips over that.")
}

/// Statements on one table, of which at least one has a condition.
pub fn conditional(statements: Vec<Prepared>, is_batch: bool, cx: &mut Context) -> Result<Plan> {
    let mut writes: Vec<Write> = Vec::new();
    for statement in statements {
        match bind_conditional(statement, writes.first(), is_batch, cx) {
            Ok(write) => writes.push(write),
            Err(error) if writes.is_empty() => return Err(error),
            // A clash between earlier conditions is noticed first.
            Err(error) => return Question::new(&writes, is_batch).and(Err(error)),
        }
    }
    let question = Question::new(&writes, is_batch)?;
    consistency::check_commit(&writes[0].table, cx)?;
    Ok(Plan::ReadThenWrite(ReadThenWrite::new(writes, Some(question), false, cx)))
}

fn bind_conditional(
    statement: Prepared,
    first: Option<&Write>,
    is_batch: bool,
    cx: &mut Context,
) -> Result<Write> {
    const ONE_PARTITION: &str = "Paxos is run by the replicas of one partition, and there is no transaction across two. \
                                 Make a conditional write for each.";
    let span = statement.statement.span;
    let keys = statement.keys(cx).map_err(|error| error.at(span))?;
    let alone = statement.check_no_in(ColumnKind::PartitionKey);
    if is_batch && alone.is_err() {
        let message = "java.lang.IllegalArgumentException: Batch with conditions cannot span multiple partitions \
                           (you cannot use IN on the partition key)";
        return Err(Error::new(ErrorKind::ServerError, message).hint(ONE_PARTITION).at(span));
    }
    alone?;
    if keys.is_empty() {
        return Err(no_key_to_read().at(span));
    }
    if first.is_some_and(|first| first.keys != keys) {
        return Err(Error::invalid("Batch with conditions cannot span multiple partitions")
            .hint(ONE_PARTITION)
            .at(span));
    }
    statement.check_no_in(ColumnKind::Clustering)?;
    statement.bind(true, cx)
}
