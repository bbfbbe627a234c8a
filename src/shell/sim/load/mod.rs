//! `sim load`: many generated writes, each through the driver and the ordinary write path.
//! `sim read` reads the same rows back.

mod source;
mod workload;

use std::collections::BTreeMap;
use std::rc::Rc;

use workload::Workload;

use crate::client::{Driver, Exchange, Remarks};
use crate::cluster::{Answer, Operation, Ticket, World};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Timestamp, duration_words, plural};
use crate::query::Plan;
use crate::schema::Table;
use crate::settings::Micros;
use crate::shell::arguments::Arguments;
use crate::shell::{CommandResult, Session};

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Write,
    ReadRow,
    ReadPartition,
}

#[derive(Clone)]
pub struct Load {
    workload: Workload,
    verb: Verb,
    total: u64,
    sent: u64,
    written: u64,
    rows_found: u64,
    concurrency: usize,
    /// The time between writes, and when the next may go.
    every: i64,
    next_at: Timestamp,
    began: Timestamp,
    /// By ticket, with the time that each was sent.
    in_flight: BTreeMap<Ticket, (Exchange, Timestamp)>,
    slowest_micros: i64,
    failed: u64,
    first_failure: Option<Error>,
}

impl Load {
    pub(super) fn new(session: &mut Session, arguments: &mut Arguments, reads: bool) -> Result<Self> {
        let verb = match reads {
            true if arguments.flag(&["--whole"]) => Verb::ReadPartition,
            true => Verb::ReadRow,
            false => Verb::Write,
        };
        let total: u64 = arguments.parsed("--rows")?.ok_or_else(|| {
            Error::shell(format!(
                "sim {} needs --rows, such as --rows 1000",
                if reads { "read" } else { "load" }
            ))
        })?;
        let concurrency: u32 = arguments.parsed("--concurrency")?.unwrap_or(1);
        limits::LOAD_ROWS.check(total)?;
        limits::LOAD_CONCURRENCY.check(concurrency)?;
        let every: Option<Micros> = arguments.parsed("--every")?;
        let from: Option<u32> = arguments.parsed("--from")?;
        let shape = workload::Shape::read(arguments)?;
        let table = table_named(&arguments.required("a table")?, session)?;
        arguments.finish()?;
        if table.view.is_some() && !reads {
            return Err(Error::invalid("Cannot directly modify a materialized view"));
        }

        let adds_rows = shape.adds_rows() && !reads;
        let loaded = session.loaded.get(&table.id).copied().unwrap_or(0);
        let first = from.map_or(if adds_rows { loaded } else { 0 }, u64::from);
        let workload = Workload::new(table.clone(), shape, first, total)?;
        let every = every.map_or(workload.usual_pause_micros(), |every| every.0);
        let began = session.world.now();
        super::within_time(began.plus_micros(every.saturating_mul(total as i64)))?;
        if adds_rows {
            session.loaded.insert(table.id, loaded.max(first + total));
        }
        session.use_table(&table);
        Ok(Self {
            workload,
            verb,
            total,
            sent: 0,
            written: 0,
            rows_found: 0,
            concurrency: concurrency.max(1) as usize,
            every,
            next_at: began,
            began,
            in_flight: BTreeMap::new(),
            slowest_micros: 0,
            failed: 0,
            first_failure: None,
        })
    }

    pub fn progress(&self) -> (u64, u64) {
        (self.written, self.total)
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.in_flight.contains_key(&ticket)
    }

    /// Sends the next write if it may go, and otherwise moves the cluster on. Returns whether it is over.
    pub fn advance(
        &mut self,
        driver: &mut Driver,
        world: &mut World,
        result: &mut CommandResult,
    ) -> Result<bool> {
        let wants_more = self.sent < self.total && self.first_failure.is_none();
        if wants_more && self.in_flight.len() < self.concurrency {
            world.idle_until(self.next_at);
            if world.now() >= self.next_at {
                return self.send(driver, world).map(|()| false);
            }
        } else if self.in_flight.is_empty() && world.is_settled() {
            result.output = self.report(world);
            return self.first_failure.take().map_or(Ok(true), Err);
        }
        world.tick();
        Ok(false)
    }

    fn send(&mut self, driver: &mut Driver, world: &mut World) -> Result<()> {
        let now = driver.timestamp(world, driver.next_in_turn(world)?.1);
        let exchange = if self.verb == Verb::Write {
            let mutation = self.workload.mutation(self.sent, now, world.ring().partitioner);
            Exchange::start(driver.request(Operation::Write(Rc::new(mutation))), driver, world)?
        } else {
            let query = self.workload.query(self.sent, self.verb == Verb::ReadPartition, now);
            let statement = crate::cql::parse(&query).map_err(Error::unplaced)?;
            match driver.plan(&statement, world, &mut Remarks::default()).map_err(Error::unplaced)? {
                Plan::Select(plan) => Exchange::select(plan, driver, world)?,
                _ => return Err(Error::shell("sim read needs a table that holds data")),
            }
        };
        self.in_flight.insert(exchange.ticket, (exchange, world.now()));
        self.sent += 1;
        self.next_at = self.next_at.plus_micros(self.every);
        Ok(())
    }

    /// After a failure no more is sent, but the writes on their way are seen to their end.
    pub fn receive(&mut self, ticket: Ticket, answer: Answer, driver: &mut Driver, world: &mut World) {
        let Some((mut exchange, sent)) = self.in_flight.remove(&ticket) else { return };
        match exchange.receive(answer, driver, world, &mut Remarks::default()) {
            Ok(false) => drop(self.in_flight.insert(exchange.ticket, (exchange, sent))),
            Ok(true) => {
                self.written += 1;
                self.rows_found += exchange.rows.map_or(0, |set| set.rows().len() as u64);
                self.slowest_micros = self.slowest_micros.max(world.now().0 - sent.0);
            }
            Err(error) => {
                self.failed += 1;
                self.first_failure.get_or_insert(error);
            }
        }
    }

    fn report(&self, world: &World) -> String {
        let (noun, found) = match self.verb {
            Verb::Write => ("write", String::new()),
            _ => ("read", format!(" They found {}.", plural(self.rows_found, "row"))),
        };
        let failures = if self.failed > 0 {
            format!(" Stopped after {} failed.", plural(self.failed, noun))
        } else {
            String::new()
        };
        format!(
            "Made {} in {} of simulated time; the slowest took {}.{found}{failures}",
            plural(self.written, &format!("generated {noun}")),
            duration_words(world.now().0 - self.began.0),
            duration_words(self.slowest_micros),
        )
    }
}

/// The shell has taken off any quotes, so the exact name is tried before the one in lower case.
pub fn table_named(name: &str, session: &Session) -> Result<Rc<Table>> {
    let in_use = session.driver.keyspace.as_deref().unwrap_or_default();
    let find = |name: &str| {
        let (keyspace, table) = name.split_once('.').unwrap_or((in_use, name));
        session.world.schema().tables().find(|each| each.keyspace == keyspace && each.name == table).cloned()
    };
    find(name).or_else(|| find(&name.to_lowercase())).ok_or_else(|| {
        Error::shell(format!("There is no table '{name}'"))
            .hint("Name it as keyspace.table, or USE its keyspace.")
    })
}
