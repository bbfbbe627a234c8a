//! `CREATE`, `ALTER` and `DROP`: from a statement and a schema to the next schema.
//!
//! Each change works on a copy of one keyspace, so a refusal leaves nothing half done. The checks
//! come in Cassandra's order, because the first one to fail picks the message.
//!
//! Left out: transient replication, and classes of the user's own.

mod alter_table;
mod compaction;
mod compression;
mod create_table;
mod index;
mod java_code;
mod keyspace;
mod options;
mod properties;
mod sai;
mod user_type;
mod view;

use std::rc::Rc;

pub use compaction::COMPACTION_CLASSES;
pub use keyspace::{KEYSPACE_OPTIONS, REPLICATION_CLASSES};

use super::lookup::suggest;
use super::{Context, Plan};
use crate::cql::ast::{Change, Definition, Name, QualifiedName};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::ErrorKind;
use crate::schema::system::{self, Kind};
use crate::schema::{Keyspace, Schema, Table};

pub fn plan(definition: &Definition, cx: &mut Context) -> Result<Plan> {
    let mut edit = Edit { schema: cx.schema.clone(), cx, lenient: definition.lenient };
    let outcome = match &definition.change {
        Change::CreateKeyspace(name, properties) => edit.create_keyspace(name, properties),
        Change::AlterKeyspace(name, properties) => edit.alter_keyspace(name, properties),
        Change::DropKeyspace(name) => edit.drop_keyspace(name),
        Change::CreateTable(table) => edit.create_table(table),
        Change::AlterTable(name, alteration) => edit.alter_table(name, alteration),
        Change::DropTable(name) => edit.drop_table(name),
        Change::CreateType(name, fields) => edit.create_type(name, fields),
        Change::AlterType(name, alteration) => edit.alter_type(name, alteration),
        Change::DropType(name) => edit.drop_type(name),
        Change::CreateIndex(index) => edit.create_index(index),
        Change::DropIndex(name) => edit.drop_index(name),
        Change::CreateView(view) => edit.create_view(view),
        Change::AlterView(name, properties) => edit.alter_view(name, properties),
        Change::DropView(name) => edit.drop_view(name),
        Change::DropFunction(drop) => edit.drop_function(drop),
        Change::DropTrigger(name, table) => edit.drop_trigger(name, table),
    };
    Ok(match outcome? {
        Outcome::Changed => Plan::Schema(edit.schema),
        Outcome::Unchanged => Plan::Nothing,
    })
}

/// A change under way. `cx.schema` is the schema before it.
struct Edit<'e, 'a> {
    cx: &'e mut Context<'a>,
    schema: Schema,
    /// `IF EXISTS` or `IF NOT EXISTS`.
    lenient: bool,
}

/// What a permission is asked for.
enum Scope {
    Table,
    AllTables,
}

enum Outcome {
    Changed,
    Unchanged,
}

impl<'a> Edit<'_, 'a> {
    fn commit(&mut self, keyspace: Keyspace) -> Result<Outcome> {
        limits::TABLES.check(keyspace.tables.len().max(keyspace.types.len()))?;
        self.schema.put_keyspace(keyspace);
        Ok(Outcome::Changed)
    }

    fn commit_table(&mut self, keyspace: &Keyspace, mut table: Table) -> Result<Outcome> {
        table.revision = keyspace.tables.values().map(|other| other.revision + 1).max().unwrap_or(0);
        let mut keyspace = keyspace.clone();
        keyspace.put_table(table);
        self.commit(keyspace)
    }

    /// Refuses with `error`, unless the statement says `IF EXISTS` or `IF NOT EXISTS`.
    fn unless_lenient(&self, error: Error) -> Result<Outcome> {
        if self.lenient { Ok(Outcome::Unchanged) } else { Err(error) }
    }

    /// The name of the keyspace in which `verb` is done to `name`, if users may do that there.
    fn home<'n>(&self, name: &'n QualifiedName, verb: &str, scope: Scope) -> Result<&'n str>
    where
        'a: 'n,
    {
        let keyspace = self.cx.keyspace_of(name)?;
        let object = match scope {
            Scope::AllTables => format!("all tables in {keyspace}"),
            Scope::Table => format!("table {keyspace}.{}", name.name),
        };
        check_modifiable(keyspace, Some(format!("{verb} <{object}>")))
            .map_err(|error| error.at(name.span()))?;
        Ok(keyspace)
    }

    /// The same for an index or a view, which has no permissions of its own.
    fn home_of_part<'n>(&self, name: &'n QualifiedName) -> Result<&'n str>
    where
        'a: 'n,
    {
        let keyspace = self.cx.keyspace_of(name)?;
        check_not_local(keyspace).map_err(|error| error.at(name.span()))?;
        Ok(keyspace)
    }

    /// The keyspace that a new object called `name` goes into.
    fn existing_home(&self, name: &QualifiedName, verb: &str) -> Result<&'a Rc<Keyspace>> {
        let scope = if verb == "CREATE" { Scope::AllTables } else { Scope::Table };
        let keyspace = self.home(name, verb, scope)?;
        let written = Name { text: keyspace.into(), span: name.keyspace.as_ref().unwrap_or(&name.name).span };
        self.cx.schema.keyspace(keyspace).ok_or_else(|| match name.keyspace {
            Some(_) => self.no_keyspace(&written),
            None => Error::invalid(format!("Keyspace '{keyspace}' doesn't exist"))
                .hint("The keyspace in use has been dropped. USE another."),
        })
    }

    fn no_keyspace(&self, name: &Name) -> Error {
        self.suggest_keyspace(Error::invalid(format!("Keyspace '{name}' doesn't exist")), name)
    }

    fn suggest_keyspace(&self, error: Error, name: &Name) -> Error {
        let known: Vec<_> = self.cx.schema.keyspaces().map(|keyspace| keyspace.name.as_str()).collect();
        suggest(error, name, "keyspaces", &known)
    }

    /// The error for a `name` that is not among the `what` that `known` finds in its keyspace.
    fn missing(
        &self,
        message: String,
        name: &QualifiedName,
        what: &str,
        known: fn(&Keyspace) -> Vec<&str>,
    ) -> Error {
        let error = Error::invalid(message);
        let keyspace = self.cx.keyspace_of(name).ok().and_then(|name| self.cx.schema.keyspace(name));
        match (keyspace, &name.keyspace) {
            (Some(found), _) => {
                suggest(error, &name.name, &format!("{what} in {}", found.name), &known(found))
            }
            (None, Some(written)) => self.suggest_keyspace(error, written),
            (None, None) => error.at(name.span()),
        }
    }

    /// The table or view called `name`, with its keyspace.
    fn find_table(&self, keyspace: &str, name: &Name) -> Option<(&'a Rc<Keyspace>, &'a Rc<Table>)> {
        let keyspace = self.cx.schema.keyspace(keyspace)?;
        Some((keyspace, keyspace.tables.get(&**name)?))
    }
}

fn table_names(keyspace: &Keyspace) -> Vec<&str> {
    keyspace.tables.values().filter(|table| table.view.is_none()).map(|table| table.name.as_str()).collect()
}

/// Local system keyspaces take no change at all, and replicated ones refuse `action`.
fn check_modifiable(keyspace: &str, action: Option<String>) -> Result<()> {
    let message = match (system::kind(keyspace), action) {
        (Some(Kind::Local | Kind::Virtual), _) => format!("{keyspace} keyspace is not user-modifiable."),
        (Some(Kind::Replicated(_)), Some(action)) => format!("Cannot {action}"),
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Unauthorized, message)
        .hint("Cassandra keeps its own records there. Make a keyspace of your own with CREATE KEYSPACE."))
}

fn check_not_local(keyspace: &str) -> Result<()> {
    match system::kind(&keyspace.to_ascii_lowercase()) {
        Some(Kind::Local | Kind::Virtual) => {
            Err(Error::invalid(format!("System keyspace '{keyspace}' is not user-modifiable")))
        }
        _ => Ok(()),
    }
}

/// For a mistake that Cassandra has no check for, so that its own code trips.
fn java_exception(exception: &str) -> Error {
    Error::new(ErrorKind::ServerError, format!("java.lang.{exception}"))
}

/// Keyspaces, tables and indexes become the names of directories and files.
fn is_file_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

const FILE_NAME_HINT: &str = "The name is used for files on each node, so even in quotes it takes only letters \
    from A to Z, digits and underscores.";
const IF_NOT_EXISTS_HINT: &str = "Add IF NOT EXISTS to let this pass, or DROP the old one first.";
