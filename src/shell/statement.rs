//! Running one CQL statement: parse, plan, and send whatever the plan needs of the cluster.

use std::rc::Rc;

use super::result::Effort;
use super::script::Dialect;
use super::session::Work;
use super::{CommandResult, Session};
use crate::client::{Driver, Exchange};
use crate::cluster::{Answer, Operation, World};
use crate::cql::ast::Statement;
use crate::error::Result;
use crate::protocol::ClusterEvent;
use crate::query::{Plan, Source};
use crate::schema::{Schema, Table};

pub(super) fn start(
    session: &mut Session,
    statement: &Statement,
    result: &mut CommandResult,
) -> Result<Work> {
    let operation = match session.driver.plan(statement, &session.world, &mut result.remarks)? {
        Plan::Truncate(table) => Operation::Truncate(table),
        Plan::Write(write) => Operation::write(write),
        Plan::ReadThenWrite(plan) => Operation::ReadThenWrite(Rc::new(plan)),
        Plan::Select(select) => {
            session.use_table(&select.command.table);
            if result.command.dialect == Dialect::Cql {
                session.last_select = Some(result.command.clone());
            }
            if let Source::Keys(keys) = &select.source
                && keys.len() > 1
            {
                let widest = session.driver.widest_in.entry(select.command.table.id).or_default();
                *widest = (keys.len() as u64).max(*widest);
            }
            let exchange = Exchange::select(select, &mut session.driver, &mut session.world)?;
            return Ok(Work::Exchange(Box::new(exchange)));
        }
        Plan::Schema(schema) => return Ok(change_schema(session, schema)),
        local => {
            match local {
                Plan::Use(keyspace) => session.driver.keyspace = Some(keyspace),
                Plan::Rows(rows) => result.rows = Some(rows),
                Plan::Text(text) => result.output = text,
                _ => {}
            }
            return Ok(Work::Done);
        }
    };
    match &operation {
        Operation::Truncate(table) => session.use_table(table),
        other => other.routing_key().into_iter().for_each(|(table, _)| session.use_table(table)),
    }
    let request = session.driver.request(operation);
    Ok(Work::Exchange(Box::new(Exchange::start(request, &mut session.driver, &mut session.world)?)))
}

/// Returns whether the statement is over.
pub(super) fn receive(
    exchange: &mut Exchange,
    answer: Answer,
    driver: &mut Driver,
    world: &mut World,
    result: &mut CommandResult,
) -> Result<bool> {
    if !exchange.receive(answer, driver, world, &mut result.remarks)? {
        return Ok(false);
    }
    result.rows = exchange.rows.take();
    if exchange.pages > 0 {
        result.effort =
            Some(Effort::Read { cost: Box::new(std::mem::take(&mut exchange.cost)), pages: exchange.pages });
    } else if exchange.acknowledged > 0 {
        let (coordinator, acknowledged) = (exchange.coordinator, exchange.acknowledged);
        result.effort = Some(Effort::Write { coordinator, level: exchange.level(), acknowledged });
    }
    Ok(true)
}

fn change_schema(session: &mut Session, schema: Schema) -> Work {
    let before = session.world.schema();
    let created = schema.tables().find(|table| before.table(&table.keyspace, &table.name).is_none()).cloned();
    if let Some(table) = &created {
        session.use_table(table);
    }
    session.world.emit(|_| ClusterEvent::SchemaChanged { table: created.map(|table| table.table_name()) });
    session.world.change_schema(schema);
    Work::Settling
}

impl Session {
    pub(super) fn use_table(&mut self, table: &Table) {
        if self.table.as_ref().is_none_or(|last| last.table != table.name || last.keyspace != table.keyspace)
        {
            self.table = Some(table.table_name());
        }
    }
}
