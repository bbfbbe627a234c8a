//! `COPY FROM`: each row goes through the driver and the ordinary write path.

use std::rc::Rc;

use super::rows::{self, Row, Rows};
use super::statement::Statement;
use crate::client::{Driver, Exchange, Remarks};
use crate::cluster::{Answer, Operation, Ticket, World};
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{ErrorKind, Timestamp, plural};
use crate::query::Plan;
use crate::schema::Table;
use crate::shell::CommandResult;
use crate::types::{CqlType, number};

const MAX_IN_FLIGHT: usize = 16;
/// Looking at this many rows takes about as long as any other tick.
const SURVEYED_EACH_TICK: usize = 4;
/// cqlsh's default for `MAXINSERTERRORS`.
const MOST_INSERT_ERRORS: u64 = 1_000;
/// From here on, the small memtables of a large `size_scale` make a load slow.
pub const MANY_ROWS: u64 = 2_000;
const FAILURES_SHOWN: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Surveying,
    Sending,
    /// Nothing more is sent, and the writes on their way are seen to their end.
    Ending,
}

#[derive(Clone)]
pub struct Import {
    rows: Rows,
    phase: Phase,
    began: Timestamp,
    /// Each with the line and the key of its row.
    in_flight: Vec<(Exchange, u64, u64)>,
    /// The primary key of each row that has been written.
    keys: Vec<u64>,
    unreadable: u64,
    unwritten: u64,
    /// The first few of each kind of failure.
    complaints: Vec<String>,
    first_refusal: Option<(u64, Error)>,
    gave_up: Option<String>,
    /// What goes before a row's values, and after them.
    frame: [String; 2],
}

impl Import {
    pub fn new(statement: &Statement, table: Rc<Table>, text: &str, began: Timestamp) -> Result<Self> {
        let rows = Rows::open(statement, table, text)?;
        let using = rows.options.ttl.map_or_else(String::new, |ttl| format!(" USING TTL {ttl}"));
        let names: Vec<_> = rows.columns().map(|(_, column)| quote_name(&column.name)).collect();
        let frame = match rows.table.is_counter() {
            true => [format!("UPDATE {}{using} SET ", rows.table), String::new()],
            false => {
                [format!("INSERT INTO {} ({}) VALUES (", rows.table, names.join(", ")), format!("){using}")]
            }
        };
        Ok(Self {
            rows,
            phase: Phase::Surveying,
            began,
            in_flight: Vec::new(),
            keys: Vec::new(),
            unreadable: 0,
            unwritten: 0,
            complaints: Vec::new(),
            first_refusal: None,
            gave_up: None,
            frame,
        })
    }

    pub fn progress(&self) -> (u64, u64) {
        (self.keys.len() as u64, self.rows.total - self.unreadable - self.unwritten)
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.in_flight.iter().any(|(exchange, ..)| exchange.ticket == ticket)
    }

    pub fn advance(
        &mut self,
        driver: &mut Driver,
        world: &mut World,
        result: &mut CommandResult,
    ) -> Result<bool> {
        match self.phase {
            Phase::Surveying if self.rows.total > limits::LOAD_ROWS.most => {
                return Err(limits::LOAD_ROWS.error());
            }
            Phase::Surveying if (0..SURVEYED_EACH_TICK).all(|_| self.rows.survey_next()) => {}
            Phase::Surveying => {
                self.rows.settle().map_err(super::survey::Doubt::into_error)?;
                self.phase = Phase::Sending;
            }
            Phase::Sending if self.in_flight.len() < MAX_IN_FLIGHT => self.send_next(driver, world),
            Phase::Ending if self.in_flight.is_empty() && world.is_settled() => {
                return self.report(world, result).map(|()| true);
            }
            _ => drop(world.tick()),
        }
        Ok(false)
    }

    fn send_next(&mut self, driver: &mut Driver, world: &mut World) {
        match self.rows.next() {
            None => self.phase = Phase::Ending,
            Some(Err(complaint)) => {
                self.unreadable += 1;
                if self.complaints.len() < FAILURES_SHOWN {
                    self.complaints.push(complaint);
                }
                self.give_up_past(self.rows.options.most_parse_errors, self.unreadable, "parse");
            }
            Some(Ok((line, row))) => {
                let key = rows::fingerprint(&row[..self.rows.table.primary_key().len()]);
                match self.send(&row, driver, world) {
                    Ok(Some(exchange)) => self.in_flight.push((exchange, line, key)),
                    Ok(None) => self.keys.push(key),
                    Err(error) => self.refused(line, error),
                }
            }
        }
    }

    fn send(&self, row: &Row, driver: &mut Driver, world: &mut World) -> Result<Option<Exchange>> {
        match super::plan(&self.statement(row), driver, world, &mut Remarks::default())? {
            Plan::Write(write) => {
                Exchange::start(driver.request(Operation::write(write)), driver, world).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// As in cqlsh, a null is written, and so is a tombstone. A counter is added to.
    fn statement(&self, row: &Row) -> String {
        let literal = |place: usize, ty: &CqlType| match (&row[place], ty) {
            (None, CqlType::Counter) => "0".to_owned(),
            (None, _) => "null".to_owned(),
            (Some(millis), CqlType::Timestamp) => number::integer(millis).to_string(),
            (Some(value), _) => ty.literal(value),
        };
        let [before, after] = &self.frame;
        if !self.rows.table.is_counter() {
            let values: Vec<_> =
                self.rows.columns().map(|(place, column)| literal(place, &column.ty)).collect();
            return [before, values.join(", ").as_str(), after].concat();
        }
        let (mut additions, mut key) = (Vec::new(), Vec::new());
        for (place, column) in self.rows.columns() {
            let (name, value) = (quote_name(&column.name), literal(place, &column.ty));
            match column.is_primary_key() {
                true => key.push(format!("{name} = {value}")),
                false => additions.push(format!("{name} = {name} + {value}")),
            }
        }
        format!("{before}{} WHERE {}", additions.join(", "), key.join(" AND "))
    }

    pub fn receive(&mut self, ticket: Ticket, answer: Answer, driver: &mut Driver, world: &mut World) {
        let Some(place) = self.in_flight.iter().position(|(exchange, ..)| exchange.ticket == ticket) else {
            return;
        };
        let (exchange, line, key) = &mut self.in_flight[place];
        let (line, key) = (*line, *key);
        match exchange.receive(answer, driver, world, &mut Remarks::default()) {
            Ok(false) => return,
            Ok(true) => self.keys.push(key),
            Err(error) => self.refused(line, error),
        }
        self.in_flight.swap_remove(place);
    }

    fn refused(&mut self, line: u64, error: Error) {
        self.unwritten += 1;
        self.first_refusal.get_or_insert((line, error));
        let most = self.rows.options.most_insert_errors.or(Some(MOST_INSERT_ERRORS));
        self.give_up_past(most, self.unwritten, "insert");
    }

    fn give_up_past(&mut self, most: Option<u64>, errors: u64, kind: &str) {
        if let Some(most) = most.filter(|most| errors > *most) {
            self.gave_up = Some(format!("Exceeded maximum number of {kind} errors {most}"));
            self.phase = Phase::Ending;
        }
    }

    fn report(&mut self, world: &World, result: &mut CommandResult) -> Result<()> {
        let (table, written) = (&self.rows.table, self.keys.len() as u64);
        let names: Vec<&str> = self.rows.columns().map(|(_, column)| column.name.as_str()).collect();
        result.output = format!(
            "{}{written} rows imported from 1 files in {} ({} skipped).",
            super::opening(table, &names),
            super::time_taken(self.began, world),
            self.rows.options.skipped_rows,
        );
        result.remarks.notes.extend(self.rows.assumed.notes());
        self.keys.sort_unstable();
        self.keys.dedup();
        let repeats = written - self.keys.len() as u64;
        if repeats > 0 && !table.is_counter() {
            let key: Vec<&str> = table.primary_key().iter().map(|column| column.name.as_str()).collect();
            result.remarks.notes.push(format!(
                "{} had the primary key ({}) of an earlier one and overwrote it, so the file leaves {}.",
                plural(repeats, "row"),
                key.join(", "),
                plural(written - repeats, "row"),
            ));
        }
        if written >= MANY_ROWS && world.settings.size_scale.get() > 1 {
            let note =
                "size_scale made the nodes flush often. After `sim set size_scale 1` a file loads faster.";
            result.remarks.notes.push(note.to_owned());
        }
        if self.rows.total == 0 {
            result.remarks.notes.push("The file has no rows of data.".to_owned());
        }
        self.failure(written).map_or(Ok(()), Err)
    }

    fn failure(&mut self, written: u64) -> Option<Error> {
        let mut lines = Vec::new();
        let mut error = Error::new(ErrorKind::Shell, "").hint(match written {
            0 => {
                "Check that the columns are in the file's order: COPY table (a, b) FROM … WITH HEADER = true;"
            }
            _ => "The other rows were imported, as in cqlsh. Importing a mended file again overwrites them.",
        });
        if self.unreadable > 0 {
            let more = if self.unreadable > self.complaints.len() as u64 { "\n…" } else { "" };
            let complaints = self.complaints.join("\n");
            lines.push(format!("Failed to import {} rows: ParseError - {complaints}{more}", self.unreadable));
        }
        if self.rows.table.is_counter() && written > 0 {
            error = error
                .hint("The other rows were imported, as in cqlsh. Importing them again adds them again.");
        }
        if let Some((line, refusal)) = self.first_refusal.take() {
            let (count, kind) = (self.unwritten, refusal.kind);
            lines.push(format!("Failed to import {count} rows: {kind:?} - line {line}: {}", refusal.message));
            error.hint = refusal.hint.clone().or(error.hint.take());
        }
        lines.extend(self.gave_up.take());
        error.message = lines.join("\n");
        (!lines.is_empty()).then_some(error)
    }
}
