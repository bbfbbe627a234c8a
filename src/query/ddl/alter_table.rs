//! `ALTER TABLE`. It changes only the schema: no SSTable is rewritten.

use std::rc::Rc;

use super::create_table::{COUNTERS_APART, check_column_count, check_counter_ttl, check_nesting, kind_of};
use super::properties::Properties;
use super::view::{self, UNDELIVERED};
use super::{Edit, Outcome, Scope, java_exception, options, user_type};
use crate::cql::ast::{Alteration, ColumnDefinition, Name, QualifiedName};
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::query::compact;
use crate::query::java::columns_in_order;
use crate::query::lookup::{self, suggest};
use crate::schema::{Column, ColumnKind, DroppedColumn, Keyspace, Table};
use crate::types::CqlType;

const KEY_IS_FIXED: &str = "Every row is placed and sorted by its primary key. For another key, create a new table \
    and copy the data.";

impl Edit<'_, '_> {
    pub(super) fn alter_table(&mut self, name: &QualifiedName, alteration: &Alteration) -> Result<Outcome> {
        let home = self.home(name, "ALTER", Scope::Table)?;
        if let Alteration::With(properties) = alteration {
            options::check_values(Properties(properties))?;
        }
        let Some((keyspace, old)) = self.find_table(home, &name.name) else {
            return self.unless_lenient(self.no_table(home, name));
        };
        if old.view.is_some() {
            let message =
                "Cannot use ALTER TABLE on a materialized view; use ALTER MATERIALIZED VIEW instead";
            return Err(Error::invalid(message).at(name.span()));
        }
        let mut table = Table::clone(old);
        let mut views: Vec<Table> = self.schema.views_of(old).map(|view| Table::clone(view)).collect();
        match alteration {
            Alteration::Add { columns, lenient } => {
                check_column_count(table.columns_created() + columns.len())?;
                for column in columns {
                    let ty = self.column_type(&column.ty, keyspace)?;
                    add_column(&mut table, &mut views, column, ty, *lenient)?;
                }
                super::sai::warn_of_vectors(&table, self.cx.warnings);
            }
            Alteration::Drop { columns, lenient, timestamp } => {
                let columns = columns.iter().filter(|name| !lenient || old.column(name).is_some());
                for name in columns_in_order(columns, |name| name) {
                    drop_column(&mut table, old, name, timestamp.map_or(self.cx.now, Timestamp))?;
                }
            }
            Alteration::Rename { pairs, .. } => {
                columns_in_order(pairs, |(from, _)| from)
                    .into_iter()
                    .try_for_each(|(from, to)| rename_column(&mut table, old, &mut views, from, to))?;
            }
            Alteration::With(properties) => set_options(&mut table, Properties(properties))?,
            Alteration::Retype(column) => {
                return Err(Error::invalid("Altering column types is no longer supported").at(column.span).hint(
                    "SSTables hold the old values as they were written. Add a column of the new type and copy them.",
                ));
            }
            Alteration::DropCompactStorage => {
                return Err(Error::invalid(
                    "DROP COMPACT STORAGE is disabled. Enable in cassandra.yaml to use.",
                ));
            }
        }
        let mut keyspace = Keyspace::clone(keyspace);
        views.into_iter().for_each(|view| keyspace.put_table(view));
        self.commit_table(&keyspace, table)
    }
}

fn add_column(
    table: &mut Table,
    views: &mut [Table],
    column: &ColumnDefinition,
    ty: CqlType,
    lenient: bool,
) -> Result<()> {
    let name = &column.name;
    if table.column(name).is_some() {
        let error = Error::invalid(format!("Column with name '{name}' already exists")).at(name.span);
        return if lenient { Ok(()) } else { Err(error.hint("Write ADD IF NOT EXISTS to let this pass.")) };
    }
    if table.is_compact {
        return compact::refuse("Cannot add new column to a COMPACT STORAGE table");
    }
    check_nesting(&ty, &column.ty, &format!(" for column {name}"))?;
    let kind = kind_of(column, table)?;
    if let Some(dropped) = table.dropped_columns.iter().find(|dropped| dropped.column.name == name.text) {
        check_return(&dropped.column, &ty, kind).map_err(|error| {
            error
                .at(name.span)
                .hint("SSTables may still hold cells of the dropped column. Choose another name.")
        })?;
    }
    if table.is_counter() != (ty == CqlType::Counter) {
        let (this, that) =
            if table.is_counter() { ("non counter", "counter") } else { ("counter", "non counter") };
        let message =
            format!("{}: Cannot have a {this} column (\"{name}\") in a {that} table", table.table_name());
        return Err(Error::config(message).at(name.span).hint(COUNTERS_APART));
    }
    let takes_it =
        |view: &&mut Table| kind == ColumnKind::Regular && view.view.as_ref().is_some_and(|v| v.all_columns);
    views.iter_mut().filter(takes_it).for_each(|view| view.add_column(name, ty.clone(), kind, false));
    table.add_column(name, ty, kind, false);
    Ok(())
}

/// A dropped name may come back only if what was written under it can still be read.
fn check_return(dropped: &Column, ty: &CqlType, kind: ColumnKind) -> Result<()> {
    let (name, old) = (&dropped.name, &dropped.ty);
    let same_layout = ty.is_multi_cell() == old.is_multi_cell() && ty.fixed_length() == old.fixed_length();
    let message = if !same_layout || !can_read(ty, old) {
        format!(
            "Cannot add a column '{name}' of type {ty}, incompatible with previously dropped column '{name}' of type {old}"
        )
    } else if kind != dropped.kind {
        let [new, old] = [kind, dropped.kind].map(|kind| kind.name().to_ascii_uppercase());
        format!(
            "Cannot re-add previously dropped column '{name}' of kind {new}, incompatible with previous kind {old}"
        )
    } else if *old == CqlType::Counter {
        format!("Cannot re-add previously dropped counter column {name}")
    } else {
        return Ok(());
    };
    Err(Error::invalid(message))
}

/// Whether every value of `old` is also a value of `new`.
fn can_read(new: &CqlType, old: &CqlType) -> bool {
    use CqlType::{Bigint, Blob, Int, List, Map, Set, Timestamp, Timeuuid, Tuple, Uuid, Varint};
    match (new, old) {
        (Blob, _) => !old.is_collection() && !matches!(old, CqlType::Vector { .. }),
        (Bigint, Timestamp) | (Timestamp, Bigint) | (Uuid, Timeuuid) | (Varint, Int | Bigint) => true,
        (List { element: new, .. }, List { element: old, .. }) => can_hold(new, old),
        (Set { element: new, .. }, Set { element: old, .. }) => sorts_alike(new, old),
        (Map { key, value, .. }, Map { key: old_key, value: old_value, .. }) => {
            sorts_alike(key, old_key) && can_hold(value, old_value)
        }
        (Tuple(new), Tuple(old)) => {
            new.len() >= old.len() && new.iter().zip(old.iter()).all(|(new, old)| can_read(new, old))
        }
        _ => sorts_alike(new, old),
    }
}

fn can_hold(new: &CqlType, old: &CqlType) -> bool {
    new.fixed_length() == old.fixed_length() && can_read(new, old)
}

fn sorts_alike(new: &CqlType, old: &CqlType) -> bool {
    new == old
        || matches!(
            (new, old),
            (CqlType::Text, CqlType::Ascii) | (CqlType::Blob, CqlType::Ascii | CqlType::Text)
        )
}

/// Like Cassandra, this looks the name up in the table as it was before the statement.
fn drop_column(table: &mut Table, old: &Table, name: &Name, dropped_at: Timestamp) -> Result<()> {
    let refuse = |message: String, hint: &str| Err(Error::invalid(message).at(name.span).hint(hint));
    let Some(column) = old.column(name) else {
        let known: Vec<_> = old.columns.iter().map(|column| column.name.as_str()).collect();
        return Err(suggest(
            Error::invalid(format!("Column {name} was not found in table '{old}'")),
            name,
            "columns",
            &known,
        ));
    };
    if column.is_primary_key() {
        return refuse(format!("Cannot drop PRIMARY KEY column {name}"), KEY_IS_FIXED);
    }
    if old.is_compact && !compact::is_static(old) {
        return Err(java_exception("AssertionError").hint("A COMPACT STORAGE table needs this column."));
    }
    if matches!(column.ty, CqlType::User { frozen: false, .. }) {
        let why = "Its old cells could not be read if the type were dropped later.";
        return refuse(format!("Cannot drop non-frozen column {name} of user type {}", column.ty), why);
    }
    check_not_indexed(old, column, "Cannot drop").map_err(|error| error.at(name.span))?;
    if old.has_views {
        let message = format!("Cannot drop column {name} on base table {} with materialized views", old.name);
        return refuse(
            message,
            "Drop the views first. Any column of the base may be what keeps a view's row alive.",
        );
    }
    // The record of a dropped column must outlive any user type in it.
    let ty = user_type::rewrite(&column.ty, &|definition, _| {
        Some(CqlType::Tuple(definition.fields.iter().map(|(_, ty)| ty.freeze()).collect::<Rc<[_]>>()))
    });
    table.remove_column(column.id);
    table.dropped_columns.retain(|dropped| dropped.column.name != column.name);
    table.dropped_columns.push(DroppedColumn { column: Column { ty, ..column.clone() }, dropped_at });
    Ok(())
}

fn check_not_indexed(table: &Table, column: &Column, refusal: &str) -> Result<()> {
    let indexes = table.indexes.iter().filter(|index| index.column == column.id);
    let names = indexes.map(|index| index.name.as_str()).collect::<Vec<_>>().join(", ");
    if names.is_empty() {
        return Ok(());
    }
    let message =
        format!("{refusal} column {} because it has dependent secondary indexes ({names})", column.name);
    Err(Error::invalid(message).hint(format!("First DROP INDEX {names}.")))
}

fn rename_column(table: &mut Table, old: &Table, views: &mut [Table], from: &Name, to: &Name) -> Result<()> {
    let column = lookup::column(old, from)?;
    if !column.is_primary_key() {
        return Err(Error::invalid(format!("Cannot rename non PRIMARY KEY column {from}")).at(from.span).hint(
            "SSTables know the other columns by name, and key columns only by position. Add a column and copy the values.",
        ));
    }
    if old.column(to).is_some() {
        let message = format!(
            "Cannot rename column {from} to {to} in table '{old}'; another column with that name already exists"
        );
        return Err(Error::invalid(message).at(to.span));
    }
    check_not_indexed(old, column, "Can't rename").map_err(|error| error.at(from.span))?;
    if table.column(to).is_some_and(|other| other.id != column.id) {
        return Err(java_exception("IllegalArgumentException")
            .at(to.span)
            .hint("Two columns cannot share a name."));
    }
    let current = table.column_by_id(column.id).map(|column| column.name.clone()).unwrap_or_default();
    views.iter_mut().for_each(|view| view::rename_in_filter(view, &current, to));
    for column in views.iter_mut().chain([table]).flat_map(|table| &mut table.columns) {
        if column.name == current {
            column.name = to.to_string();
        }
    }
    Ok(())
}

fn set_options(table: &mut Table, properties: Properties) -> Result<()> {
    options::alter(properties, &mut table.options)?;
    check_counter_ttl(table, properties)?;
    if table.has_views && table.options.gc_grace_seconds == 0 {
        return Err(Error::invalid(format!(
            "Cannot alter gc_grace_seconds of the base table of a materialized view to 0, {UNDELIVERED}"
        )));
    }
    Ok(())
}
