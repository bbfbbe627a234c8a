//! Finding keyspaces, tables and columns by name, and helping with a name that finds nothing.

use std::rc::Rc;

use super::{Context, system};
use crate::cql::ast::{Name, QualifiedName};
use crate::cql::quote_name;
use crate::error::{Error, Result, closest};
use crate::schema::{Column, Table};

impl<'a> Context<'a> {
    /// The keyspace that a name is in: its own, or the one in use.
    pub fn keyspace_of<'n>(&self, name: &'n QualifiedName) -> Result<&'n str>
    where
        'a: 'n,
    {
        name.keyspace.as_deref().or(self.keyspace).ok_or_else(|| self.no_keyspace(name))
    }

    /// The table or view that a statement reads or writes.
    pub fn table(&self, name: &QualifiedName) -> Result<&'a Rc<Table>> {
        let keyspace = self.keyspace_of(name)?;
        self.schema.table(keyspace, &name.name).ok_or_else(|| self.no_table(keyspace, name))
    }

    #[cold]
    fn no_keyspace(&self, name: &QualifiedName) -> Error {
        let error = Error::invalid(
            "No keyspace has been specified. USE a keyspace, or explicitly specify keyspace.tablename",
        );
        let error = error.hint("Every table lives in a keyspace. DESCRIBE KEYSPACES lists them.");
        self.offer_namesake(error.at(name.span()), name)
    }

    #[cold]
    fn no_table(&self, keyspace: &str, name: &QualifiedName) -> Error {
        if let Some(error) = system::unfilled(keyspace, &name.name) {
            return error.at(name.span());
        }
        let Some(found) = self.schema.keyspace(keyspace) else {
            let error = Error::invalid(format!("keyspace {keyspace} does not exist"));
            return match &name.keyspace {
                Some(written) => suggest(error, written, "keyspaces", &self.keyspace_names()),
                None => error.hint("The keyspace in use has been dropped. USE another.").at(name.span()),
            };
        };
        let tables: Vec<&str> = found.tables.keys().map(String::as_str).collect();
        let error = Error::invalid(format!("table {} does not exist", name.name));
        self.offer_namesake(suggest(error, &name.name, &format!("tables in {keyspace}"), &tables), name)
    }

    /// Points to a table of this name in another keyspace.
    fn offer_namesake(&self, error: Error, name: &QualifiedName) -> Error {
        match self.schema.tables().find(|table| table.name == *name.name) {
            Some(table) => error
                .hint(format!("There is a table of that name in the keyspace {}.", table.keyspace))
                .fix(format!("Use {table}"), name.span(), table.to_string()),
            None => error,
        }
    }

    fn keyspace_names(&self) -> Vec<&'a str> {
        self.schema.keyspaces().map(|keyspace| keyspace.name.as_str()).collect()
    }
}

pub(super) fn keyspace_to_use(name: &Name, cx: &Context) -> Result<String> {
    if cx.schema.keyspace(name).is_none() {
        let error = Error::invalid(format!("Keyspace '{name}' does not exist"));
        return Err(suggest(error, name, "keyspaces", &cx.keyspace_names()));
    }
    Ok(name.to_string())
}

pub fn column<'t>(table: &'t Table, name: &Name) -> Result<&'t Column> {
    table.column(name).ok_or_else(|| no_column(table, name))
}

#[cold]
fn no_column(table: &Table, name: &Name) -> Error {
    let columns: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let error = Error::invalid(format!("Undefined column name {} in table {table}", quote_name(name)));
    suggest(error, name, &format!("columns in {}", table.name), &columns)
}

/// Offers the one of `known` that was probably meant, or else lists them. `what` is a plural, such
/// as "keyspaces".
pub fn suggest(error: Error, written: &Name, what: &str, known: &[&str]) -> Error {
    const MOST_LISTED: usize = 12;
    let error = error.at(written.span);
    let Some(meant) = closest(written, known.iter().copied()) else {
        let listed: Vec<_> = known.iter().take(MOST_LISTED).map(|name| quote_name(name)).collect();
        let more = if known.len() > MOST_LISTED { " and more" } else { "" };
        return error.hint(match known {
            [] => format!("There are no {what} yet."),
            _ => format!("The {what} are {}{more}.", listed.join(", ")),
        });
    };
    let quoted = quote_name(meant);
    let hint = if meant.eq_ignore_ascii_case(written) {
        format!("A name is folded to lower case unless it is in double quotes. This one is written {quoted}.")
    } else {
        format!("Did you mean {quoted}?")
    };
    error.hint(hint).fix(format!("Use {quoted}"), written.span, quoted)
}
