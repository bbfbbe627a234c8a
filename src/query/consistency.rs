//! The consistency levels that make no sense for a kind of statement.

use super::Context;
use crate::error::{Error, Result};
use crate::protocol::Consistency;
use crate::ring::Replication;
use crate::schema::Table;

const ANY_CANNOT_READ: &str = "ANY is satisfied by a hint on the coordinator, and a hint cannot be read. Use CONSISTENCY ONE or higher.";
const SERIAL_IS_FOR_PAXOS: &str = "SERIAL is a level for reads, and for the Paxos rounds of a write with IF, which \
    SERIAL CONSISTENCY sets. For the write itself use a level such as CONSISTENCY QUORUM.";

pub fn check_read(level: Consistency) -> Result<()> {
    if level == Consistency::Any {
        return Err(Error::invalid("ANY ConsistencyLevel is only supported for writes").hint(ANY_CANNOT_READ));
    }
    Ok(())
}

pub fn check_write(level: Consistency, table: &Table) -> Result<()> {
    if level.is_serial() {
        let message = match table.is_counter() {
            true => "Counter operations are inherently non-serializable",
            false => "You must use conditional updates for serializable writes",
        };
        return Err(Error::invalid(message).hint(SERIAL_IS_FOR_PAXOS));
    }
    if level == Consistency::Any && table.is_counter() {
        return Err(Error::invalid(format!(
            "Consistency level ANY is not yet supported for counter table {}",
            table.name
        ))
        .hint("A replica must read a counter to add to it, so a hint will not do. Use CONSISTENCY ONE."));
    }
    Ok(())
}

pub fn check_read_before_write(level: Consistency) -> Result<()> {
    if level == Consistency::Any {
        return Err(Error::invalid(
            "Write operation require a read but consistency ANY is not supported on reads",
        )
        .hint(format!(
            "To change a list by position or by value, Cassandra reads it first. {ANY_CANNOT_READ}"
        )));
    }
    Ok(())
}

/// The level of the write that follows a successful Paxos round.
pub fn check_commit(table: &Table, cx: &Context) -> Result<()> {
    let level = cx.consistency;
    if level.is_serial() {
        return Err(Error::invalid(format!(
            "{level} is not supported as conditional update commit consistency. Use ANY if you mean \"make sure it is \
             accepted but I don't care how many replicas commit it for non-SERIAL reads\""
        ))
        .hint(SERIAL_IS_FOR_PAXOS));
    }
    let is_simple = |keyspace: &str| {
        cx.schema.keyspace(keyspace).is_some_and(|own| matches!(own.replication, Replication::Simple { .. }))
    };
    if level == Consistency::EachQuorum && is_simple(&table.keyspace) {
        let strategy = "org.apache.cassandra.locator.SimpleStrategy";
        return Err(Error::invalid(format!(
            "consistency level {level} not compatible with replication strategy ({strategy})"
        ))
        .hint("SimpleStrategy knows no datacenters. Use QUORUM, or NetworkTopologyStrategy."));
    }
    Ok(())
}
