//! `CREATE TABLE` and `DROP TABLE`.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::properties::{Properties, refuse};
use super::{
    Edit, FILE_NAME_HINT, IF_NOT_EXISTS_HINT, Outcome, Scope, is_file_name, java_exception, options,
    table_names, user_type,
};
use crate::cql::ast::{ColumnDefinition, CreateTable, Name, Ordering, PrimaryKey, QualifiedName, TypeName};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::ErrorKind;
use crate::query::compact;
use crate::query::java::columns_in_order;
use crate::query::lookup::suggest;
use crate::schema::{ColumnKind, Keyspace, Table};
use crate::types::{CqlType, timeuuid};

impl Edit<'_, '_> {
    pub(super) fn create_table(&mut self, create: &CreateTable) -> Result<Outcome> {
        let name = &create.name.name;
        check_outline(create)?;
        self.cx.keyspace_of(&create.name)?;
        let key = create.primary_keys.first().ok_or_else(|| no_key(&create.name))?;
        let properties = Properties(&create.with.properties);
        options::check_values(properties)?;
        let keyspace = self.existing_home(&create.name, "CREATE")?;
        if keyspace.tables.contains_key(&**name) {
            return self.unless_lenient(already_exists(keyspace, name));
        }
        let options = options::create(properties)?;
        let mut columns = Vec::new();
        for column in columns_in_order(&create.columns, |column| &column.name) {
            columns.push((column, self.column_type(&column.ty, keyspace)?));
        }
        columns.iter().try_for_each(|(column, ty)| check_nesting(ty, &column.ty, ""))?;
        let mut table = self.new_table(keyspace, name, properties)?;
        table.options = options;
        table.is_compact = create.with.compact_storage;
        add_primary_key(&mut table, key, &columns)?;
        set_clustering_order(&mut table, &create.with.clustering_order)?;
        add_other_columns(&mut table, &columns)?;
        check_counter_ttl(&table, properties)?;
        check_name(&table, name)?;
        self.commit_table(keyspace, table)
    }

    pub(super) fn drop_table(&mut self, name: &QualifiedName) -> Result<Outcome> {
        let home = self.home(name, "DROP", Scope::Table)?;
        let Some((keyspace, table)) = self.find_table(home, &name.name) else {
            return self.unless_lenient(self.no_table(home, name));
        };
        if table.view.is_some() {
            let message =
                "Cannot use DROP TABLE on a materialized view. Please use DROP MATERIALIZED VIEW instead.";
            return Err(Error::invalid(message).at(name.span()));
        }
        if table.has_views {
            let views: Vec<_> = self.schema.views_of(table).map(|view| view.name.as_str()).collect();
            return Err(Error::invalid(format!(
                "Cannot drop a table when materialized views still depend on it ({home})"
            ))
            .at(name.span())
            .hint(format!("First DROP MATERIALIZED VIEW {}.", views.join(", "))));
        }
        let mut keyspace = Keyspace::clone(keyspace);
        keyspace.tables.remove(&table.name);
        self.commit(keyspace)
    }

    pub(super) fn no_table(&self, keyspace: &str, name: &QualifiedName) -> Error {
        self.missing(format!("Table '{keyspace}.{}' doesn't exist", name.name), name, "tables", table_names)
    }

    /// A table or view with its ids, and no columns yet.
    pub(super) fn new_table(
        &mut self,
        keyspace: &Keyspace,
        name: &str,
        properties: Properties,
    ) -> Result<Table> {
        let uuid = match properties.text("id")? {
            Some(text) => read_id(text).ok_or_else(|| refuse(text, "Invalid table id".to_owned()))?,
            None => {
                let bytes = timeuuid::from_ticks(
                    self.cx.now.0.saturating_mul(10),
                    self.cx.rng.u64(..) >> 2 | 1 << 63,
                );
                Uuid::from_slice(&bytes).unwrap_or_default()
            }
        };
        if let Some(other) = self.schema.tables().find(|table| table.uuid == uuid) {
            let message = format!(
                "IllegalArgumentException: Multiple entries with same key: {uuid}={}.{name} and {uuid}={other}",
                keyspace.name
            );
            return Err(java_exception(&message).hint("Leave out the id to get a fresh one."));
        }
        Ok(Table::new(self.schema.new_table_id(), uuid, &keyspace.name, name))
    }

    pub(super) fn column_type(&self, name: &TypeName, keyspace: &Keyspace) -> Result<CqlType> {
        let ty = self.schema.resolve_type(name, &keyspace.name)?;
        user_type::check_size(&ty).map_err(|error| error.at(name.span))?;
        Ok(ty)
    }
}

/// `suffix` ends the message of a refusal.
pub(super) fn check_nesting(ty: &CqlType, name: &TypeName, suffix: &str) -> Result<()> {
    if let CqlType::User { definition, frozen: false } = ty
        && definition.fields.iter().any(|(_, field)| field.is_multi_cell())
    {
        let error = Error::invalid(format!(
            "Non-frozen UDTs with nested non-frozen collections are not supported{suffix}"
        ));
        return Err(offer_freezing(
            error.hint("Each field would be one cell, and a collection needs many."),
            name,
        ));
    }
    Ok(())
}

/// Java reads a UUID as five numbers, each of which may lack its leading zeros.
fn read_id(text: &str) -> Option<Uuid> {
    let parts: Vec<_> = text.split('-').collect();
    let [a, b, c, d, e] = parts[..] else { return None };
    Uuid::try_parse(&format!("{a:0>8}-{b:0>4}-{c:0>4}-{d:0>4}-{e:0>12}")).ok()
}

pub(super) fn offer_freezing(error: Error, ty: &TypeName) -> Error {
    error.at(ty.span).fix("Freeze it", ty.span, format!("frozen<{ty}>"))
}

pub(super) fn already_exists(keyspace: &Keyspace, name: &Name) -> Error {
    let message = format!("Cannot add already existing table \"{name}\" to keyspace \"{}\"", keyspace.name);
    Error::new(ErrorKind::AlreadyExists, message).at(name.span).hint(IF_NOT_EXISTS_HINT)
}

pub(super) fn check_column_count(count: usize) -> Result<()> {
    limits::COLUMNS.check(count)
}

/// The checks that Cassandra makes while it parses, before it looks at the schema.
fn check_outline(create: &CreateTable) -> Result<()> {
    let table = &create.name;
    check_column_count(create.columns.len())?;
    if let Some(column) = first_repeat(&mut create.columns.iter().map(|column| &column.name)) {
        return Err(Error::invalid(format!("Duplicate column '{column}' declaration for table '{table}'"))
            .at(column.span));
    }
    if let Some(second) = create.primary_keys.get(1) {
        return Err(Error::invalid(format!(
            "Multiple PRIMARY KEY specified for table '{table}' (exactly one required)"
        ))
        .at(second.span)
        .hint("A key of several columns is written once, after them: PRIMARY KEY (a, b)."));
    }
    check_order_has_no_repeat(&create.with.clustering_order, &format!("table '{table}'"))
}

fn no_key(table: &QualifiedName) -> Error {
    Error::invalid(format!("No PRIMARY KEY specifed for table '{table}' (exactly one required)"))
        .at(table.name.span)
        .hint("The primary key decides which nodes hold a row, so every table needs one.")
}

pub(super) fn check_order_has_no_repeat(order: &[Ordering], owner: &str) -> Result<()> {
    match first_repeat(&mut order.iter().map(|order| &order.column)) {
        Some(name) => Err(Error::invalid(format!(
            "Duplicate column '{name}' in CLUSTERING ORDER BY clause for {owner}"
        ))
        .at(name.span)),
        None => Ok(()),
    }
}

pub(super) fn first_repeat<'n>(names: &mut dyn Iterator<Item = &'n Name<'n>>) -> Option<&'n Name<'n>> {
    let mut seen = BTreeSet::new();
    Iterator::find(&mut &mut *names, |name| !seen.insert(&*name.text))
}

/// The columns of a primary key, each with its kind.
pub(super) fn key_columns<'k>(key: &'k PrimaryKey) -> impl Iterator<Item = (&'k Name<'k>, ColumnKind)> {
    let partition = key.partition.iter().map(|name| (name, ColumnKind::PartitionKey));
    partition.chain(key.clustering.iter().map(|name| (name, ColumnKind::Clustering)))
}

fn add_primary_key(
    table: &mut Table,
    key: &PrimaryKey,
    columns: &[(&ColumnDefinition, CqlType)],
) -> Result<()> {
    let owner = format!("table '{}'", table.name);
    for (name, kind) in key_columns(key) {
        let Some((column, ty)) = columns.iter().find(|(column, _)| column.name.text == name.text) else {
            let known: Vec<_> = columns.iter().map(|(column, _)| &*column.name).collect();
            return Err(suggest(unknown_key_column(name, &owner), name, "columns", &known));
        };
        if table.column(name).is_some() {
            return Err(repeated_key_column(name, &owner));
        }
        let label = match ty {
            CqlType::User { definition, .. } => format!("\"{}.{}\"", definition.keyspace, definition.name),
            _ => ty.to_string(),
        };
        check_key_type(name, ty, &label)
            .map_err(|error| if ty.is_multi_cell() { offer_freezing(error, &column.ty) } else { error })?;
        if column.is_static {
            return Err(Error::invalid(format!("Static column '{name}' cannot be part of the PRIMARY KEY"))
                .at(name.span));
        }
        table.add_column(name, ty.clone(), kind, false);
    }
    Ok(())
}

pub(super) fn unknown_key_column(name: &Name, owner: &str) -> Error {
    Error::invalid(format!("Unknown column '{name}' referenced in PRIMARY KEY for {owner}")).at(name.span)
}

pub(super) fn repeated_key_column(name: &Name, owner: &str) -> Error {
    Error::invalid(format!("Duplicate column '{name}' in PRIMARY KEY clause for {owner}")).at(name.span)
}

/// `label` is the type as a refusal shows it.
pub(super) fn check_key_type(name: &Name, ty: &CqlType, label: &str) -> Result<()> {
    let (problem, why) = if ty.is_multi_cell() {
        let kind = if ty.is_collection() { "collection" } else { "user-defined" };
        (
            format!("Invalid non-frozen {kind} type {label}"),
            "A key is one value that never changes, so it must be frozen.",
        )
    } else if *ty == CqlType::Counter {
        ("counter type is not supported".to_owned(), "A key never changes, and a counter does.")
    } else if ty.holds_duration() {
        (
            "duration type is not supported".to_owned(),
            "Keys are sorted, and durations have no order: 1mo may be more or less than 30d.",
        )
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("{problem} for PRIMARY KEY column '{name}'")).at(name.span).hint(why))
}

fn set_clustering_order(table: &mut Table, order: &[Ordering]) -> Result<()> {
    let is_clustering = |name: &str| table.clustering().iter().any(|column| column.name == name);
    let strangers: Vec<_> =
        order.iter().map(|order| &order.column).filter(|name| !is_clustering(name)).collect();
    if let Some(first) = strangers.first() {
        let names = strangers.iter().map(|name| &*name.text).collect::<Vec<_>>().join(", ");
        let rule = "Only clustering key columns can be defined in CLUSTERING ORDER directive";
        return Err(Error::invalid(format!("{rule}: [{names}] are not clustering columns")).at(first.span).hint(
            "Rows are sorted only inside a partition, by the columns that follow the partition key in PRIMARY KEY.",
        ));
    }
    let first = table.partition_key().len();
    for (column, Ordering { column: named, descending, .. }) in table.columns[first..].iter_mut().zip(order) {
        let due = &column.name;
        if named.text != *due {
            let message = if order.iter().any(|order| order.column.text == *due) {
                format!(
                    "The order of columns in the CLUSTERING ORDER directive must match that of the clustering columns \
                     ({due} must appear before {named})"
                )
            } else {
                format!("Missing CLUSTERING ORDER for column {due}")
            };
            return Err(Error::invalid(message)
                .at(named.span)
                .hint("List the clustering columns as PRIMARY KEY does."));
        }
        column.descending = *descending;
    }
    Ok(())
}

fn add_other_columns(table: &mut Table, columns: &[(&ColumnDefinition, CqlType)]) -> Result<()> {
    let others: Vec<_> = columns.iter().filter(|(column, _)| table.column(&column.name).is_none()).collect();
    if table.is_compact {
        compact::check_columns(table, &others)?;
    }
    for (column, ty) in &others {
        table.add_column(&column.name, ty.clone(), kind_of(column, table)?, false);
    }
    match others.iter().find(|(_, ty)| table.is_counter() && *ty != CqlType::Counter) {
        Some((column, _)) => {
            Err(Error::invalid("Cannot mix counter and non counter columns in the same table")
                .at(column.name.span)
                .hint(COUNTERS_APART))
        }
        None => Ok(()),
    }
}

pub(super) const COUNTERS_APART: &str = "Counters are written in a way of their own. Put them in a separate table, \
    or move the other columns into the primary key.";

pub(super) fn kind_of(column: &ColumnDefinition, table: &Table) -> Result<ColumnKind> {
    if column.is_static && table.clustering().is_empty() {
        return Err(Error::invalid("Static columns are only useful (and thus allowed) if the table has at least one clustering column")
            .at(column.name.span)
            .hint("A static column is shared by the rows of a partition, and here each partition has only one row."));
    }
    Ok(if column.is_static { ColumnKind::Static } else { ColumnKind::Regular })
}

pub(super) fn check_counter_ttl(table: &Table, properties: Properties) -> Result<()> {
    match properties.get("default_time_to_live") {
        Some(property) if table.is_counter() && table.options.default_time_to_live > 0 => {
            let error =
                Error::invalid("Cannot set default_time_to_live on a table with counters").at(property.span);
            Err(error.hint("Counters never expire.").fix("Remove default_time_to_live", property.removal, ""))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_name(table: &Table, name: &Name) -> Result<()> {
    const LONGEST: usize = 222;
    let rule = if !is_file_name(name) {
        format!("be empty or not contain non-alphanumeric-underscore characters (got \"{name}\")")
    } else if name.len() > LONGEST {
        format!("be more than {LONGEST} characters long (got {} characters for \"{name}\")", name.len())
    } else {
        return Ok(());
    };
    Err(Error::config(format!("{}.{name}: Table name must not {rule}", table.keyspace))
        .at(name.span)
        .hint(FILE_NAME_HINT))
}
