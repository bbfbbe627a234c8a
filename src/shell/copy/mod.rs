//! cqlsh's `COPY`: rows from a CSV file into a table, and back.
//!
//! Where real cqlsh reads a file rightly, so does this. Where it would fail or misread, this works
//! out what the file means and says what it assumed, or else stops and names what is in doubt:
//!
//! 1. `records` cuts the text into fields, and `layout` finds the separator, the header, and each
//!    field's column.
//! 2. `survey` looks at every number and date, to learn how each column spells them.
//! 3. `import` has `values` read each row, and sends it as an ordinary `INSERT`.
//!
//! Left out: cqlsh's child processes, batches and retries, its file of failed rows, and reading or
//! writing several files at once.

mod assumed;
mod draft;
mod export;
mod formula;
mod import;
mod layout;
mod preview;
mod records;
mod rows;
mod spelling;
mod statement;
mod survey;
mod values;

use std::rc::Rc;

use export::Export;
use import::Import;
pub use preview::preview;
use statement::{Place, Statement};

use super::session::Work;
use super::{CommandResult, Session, files};
use crate::client::{Driver, Remarks};
use crate::cluster::{Answer, Ticket, World};
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::query::{Plan, lookup};
use crate::schema::Table;

/// A `COPY` that has started.
#[derive(Clone)]
pub enum Job {
    Import(Box<Import>),
    Export(Box<Export>),
}

#[inline(never)]
pub(super) fn start(session: &mut Session, text: &str, result: &mut CommandResult) -> Result<Work> {
    let statement = Statement::parse(text)?;
    let table = table_of(&statement, session)?;
    let skipped = &statement.options.skipped_columns;
    for name in statement.columns.iter().filter(|name| skipped.iter().all(|skipped| *skipped != ***name)) {
        lookup::column(&table, name).map_err(|mut error| {
            (error.kind, error.message) =
                (crate::protocol::ErrorKind::Shell, format!("Invalid column name {name}"));
            error
        })?;
    }
    session.use_table(&table);
    if !statement.imports {
        let export = Export::start(statement, &table, session, &mut result.remarks)?;
        return Ok(Work::Copy(Job::Export(Box::new(export))));
    }
    let file;
    let content = match &statement.place {
        Place::File(path) => {
            file = session.read_file(path, &mut result.remarks.notes)?;
            files::text(path, &file)?
        }
        Place::Console(rows) => rows,
    };
    let import = Import::new(&statement, table, content, session.world.now())?;
    Ok(Work::Copy(Job::Import(Box::new(import))))
}

/// A missing table gets the planner's refusal, which helps with a wrong name.
fn table_of(statement: &Statement, session: &mut Session) -> Result<Rc<Table>> {
    let name = &statement.table;
    let keyspace = name.keyspace.as_deref().or(session.driver.keyspace.as_deref()).unwrap_or_default();
    if let Some(table) = session.world.schema().table(keyspace, &name.name) {
        return Ok(table.clone());
    }
    let truncate = crate::cql::ast::Statement::Truncate(name.clone());
    let refusal = session.driver.plan(&truncate, &session.world, &mut Remarks::default()).err();
    Err(refusal.unwrap_or_else(|| Error::shell(format!("Column family '{name}' not found"))))
}

/// Plans a statement that was made here, and whose errors therefore point at nothing typed.
fn plan(text: &str, driver: &mut Driver, world: &World, remarks: &mut Remarks) -> Result<Plan> {
    crate::cql::parse(text).and_then(|parsed| driver.plan(&parsed, world, remarks)).map_err(Error::unplaced)
}

fn opening(table: &Table, columns: &[&str]) -> String {
    format!("\nStarting copy of {}.{} with columns [{}].\n\n", table.keyspace, table.name, columns.join(", "))
}

fn time_taken(began: Timestamp, world: &World) -> String {
    let millis = world.now().millis() - began.millis();
    format!("{}.{:03} seconds", millis / 1_000, millis % 1_000)
}

/// A value as a message shows it.
fn shown(text: &str) -> String {
    const LONGEST: usize = 60;
    let start = &text[..text.floor_char_boundary(LONGEST)];
    format!("'{}{}'", start.replace(char::is_control, " "), if start.len() < text.len() { "…" } else { "" })
}

impl Job {
    /// Rows done, and rows in all where that is known.
    pub fn progress(&self) -> (u64, u64) {
        match self {
            Self::Import(import) => import.progress(),
            Self::Export(_) => (0, 0),
        }
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        match self {
            Self::Import(import) => import.awaits(ticket),
            Self::Export(export) => export.awaits(ticket),
        }
    }

    /// Does one tick's work. Returns whether it is over.
    #[inline(never)]
    pub(super) fn advance(&mut self, session: &mut Session, result: &mut CommandResult) -> Result<bool> {
        match self {
            Self::Import(import) => import.advance(&mut session.driver, &mut session.world, result),
            Self::Export(export) => export.advance(session, result),
        }
    }

    #[inline(never)]
    pub(super) fn receive(&mut self, ticket: Ticket, answer: Answer, driver: &mut Driver, world: &mut World) {
        match self {
            Self::Import(import) => import.receive(ticket, answer, driver, world),
            Self::Export(export) => export.receive(answer, driver, world),
        }
    }
}
