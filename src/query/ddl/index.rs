//! `CREATE INDEX` and `DROP INDEX`.

use super::create_table::first_repeat;
use super::properties::{Properties, SubOptions};
use super::{Edit, FILE_NAME_HINT, IF_NOT_EXISTS_HINT, Outcome, is_file_name, sai, table_names};
use crate::cql::ast::{CreateIndex, IndexTarget, Name, QualifiedName};
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::limits;
use crate::query::{compact, lookup};
use crate::schema::{Column, ColumnKind, Index, IndexKind, Keyspace, Table};
use crate::types::CqlType;

const LEGACY: &str = "legacy_local_table";

impl Edit<'_, '_> {
    pub(super) fn create_index(&mut self, create: &CreateIndex) -> Result<Outcome> {
        let keyspace = self.existing_home(&create.table, "ALTER")?;
        let class = create.class.as_deref().unwrap_or(LEGACY);
        let is_custom = create.custom || !class.eq_ignore_ascii_case(LEGACY);
        let options = read_options(create, is_custom)?;
        if class == "org.apache.cassandra.index.sasi.SASIIndex" {
            return Err(Error::not_simulated(
                "Ringlab does not simulate SASI, an experimental index that a stock Cassandra 5.0 has switched off; \
                 USING 'sai' took its place.",
            ));
        }
        let Some(table) = keyspace.tables.get(&*create.table.name) else {
            return Err(self.missing(
                format!("Table '{}' doesn't exist", create.table.name),
                &create.table,
                "tables",
                table_names,
            ));
        };
        if let Some(name) = create.name.as_ref().filter(|name| keyspace.index(name).is_some()) {
            let error = Error::invalid(format!("Index '{name}' already exists"));
            return self.unless_lenient(error.at(name.span).hint(IF_NOT_EXISTS_HINT));
        }
        check_table(table).map_err(|error| error.at(create.table.span()))?;
        let (column, target) = only_target(create, table, is_custom)?;
        let name = create.name.as_ref().map_or_else(|| free_name(keyspace, table, column), Name::to_string);
        let mut index =
            Index { name, column: column.id, target, kind: IndexKind::Legacy, options: options.to_map() };
        if is_custom {
            index.options.insert("class_name".to_owned(), class.to_owned());
        }
        let same_target =
            || table.indexes.iter().filter(|other| (other.column, other.target) == (column.id, target));
        if let Some(twin) = same_target().find(|other| other.options == index.options) {
            let error = Error::invalid(format!(
                "Index {} is a duplicate of existing index {}",
                index.name, twin.name
            ));
            return self.unless_lenient(error.hint("The column already has such an index."));
        }
        if let Some(name) = create.name.as_ref().filter(|name| !is_file_name(name)) {
            return Err(Error::config(format!("Illegal index name {name}"))
                .at(name.span)
                .hint(FILE_NAME_HINT));
        }
        if is_custom {
            check_class(create, class)?;
            let has_one = same_target().any(|other| other.kind != IndexKind::Legacy);
            index.kind = IndexKind::Sai(sai::read(options, column, target, has_one)?);
        }
        let mut table = Table::clone(table);
        table.indexes.push(index);
        sai::warn_of_vectors(&table, self.cx.warnings);
        self.commit_table(keyspace, table)
    }

    pub(super) fn drop_index(&mut self, name: &QualifiedName) -> Result<Outcome> {
        let home = self.home_of_part(name)?;
        let found = self
            .cx
            .schema
            .keyspace(home)
            .and_then(|keyspace| Some((keyspace, keyspace.index(&name.name)?.0)));
        let Some((keyspace, table)) = found else {
            let message = format!("Index '{home}.{}' doesn't exist'", name.name);
            return self.unless_lenient(self.missing(message, name, "indexes", |keyspace| {
                keyspace
                    .tables
                    .values()
                    .flat_map(|table| &table.indexes)
                    .map(|index| index.name.as_str())
                    .collect()
            }));
        };
        let mut table = Table::clone(table);
        table.indexes.retain(|index| index.name != name.name.text);
        self.commit_table(keyspace, table)
    }
}

fn read_options<'c>(create: &'c CreateIndex, is_custom: bool) -> Result<SubOptions<'c>> {
    let properties = Properties(&create.properties);
    properties.check_names(&["options"], &[])?;
    let Some(options) = properties.map("options")? else { return Ok(SubOptions::empty(create.table.span())) };
    if !is_custom {
        let error = Error::invalid("Cannot specify options for a non-CUSTOM index").at(options.span);
        return Err(error.hint("A storage-attached index takes options: add USING 'sai' before WITH."));
    }
    match options.entries.iter().find(|(key, _)| key.text == "class_name" || key.text == "target") {
        Some((key, _)) => {
            Err(Error::invalid(format!("Cannot specify {key} as a CUSTOM option")).at(key.span))
        }
        None => Ok(options),
    }
}

fn check_table(table: &Table) -> Result<()> {
    if table.is_counter() {
        return Err(Error::invalid("Secondary indexes on counter tables aren't supported")
            .hint("No single write holds a counter's value, so an index could not follow it."));
    }
    if table.view.is_some() {
        return Err(Error::invalid("Secondary indexes on materialized views aren't supported")
            .hint("Index the base table."));
    }
    limits::INDEXES.check(table.indexes.len() + 1)
}

fn is_sai(class: &str) -> bool {
    class == "org.apache.cassandra.index.sai.StorageAttachedIndex"
        || ["sai", "StorageAttachedIndex"].iter().any(|alias| alias.eq_ignore_ascii_case(class))
}

fn check_class(create: &CreateIndex, class: &str) -> Result<()> {
    if is_sai(class) {
        return Ok(());
    }
    let error = Error::config(format!("Unable to find custom indexer class '{class}'"))
        .hint("Cassandra 5.0 comes with 'sai', the storage-attached index. Without CUSTOM and USING you get the older kind.");
    Err(match &create.class {
        Some(written) => error.at(written.span).fix("Use sai", written.span, "'sai'"),
        None => error,
    })
}

/// Neither kind of index covers more or less than one column.
fn only_target<'t>(
    create: &CreateIndex,
    table: &'t Table,
    is_custom: bool,
) -> Result<(&'t Column, IndexTarget)> {
    let names = || create.targets.iter().map(|(_, name)| name);
    let columns = names().map(|name| lookup::column(table, name)).collect::<Result<Vec<_>>>()?;
    let mut targets = Vec::new();
    for (column, (target, name)) in
        columns.iter().zip(&create.targets).filter(|_| is_custom || columns.len() == 1)
    {
        targets.push(
            check_target(table, column, *target, name, is_custom).map_err(|error| error.at(name.span))?,
        );
    }
    let message = match (&columns[..], &targets[..]) {
        ([column], [target]) => return Ok((column, *target)),
        ([], _) if is_custom => "Failed to retrieve target column for: ".to_owned(),
        ([], _) => "Only CUSTOM indexes can be created without specifying a target column".to_owned(),
        _ if !is_custom => "Only CUSTOM indexes support multiple columns".to_owned(),
        _ => match first_repeat(&mut names()) {
            Some(name) => format!("Duplicate column '{name}' in index target list"),
            None => {
                let listed = names().zip(&targets).map(|(name, target)| match target {
                    IndexTarget::Simple => quote_name(name).into_owned(),
                    part => format!("{}({})", part.name(), quote_name(name)),
                });
                let listed = listed.collect::<Vec<_>>().join(", ");
                format!("A storage-attached index cannot be created over multiple columns: {listed}")
            }
        },
    };
    Err(Error::invalid(message).hint(
        "An index covers one column. Create one for each: a query can use several SAI indexes together.",
    ))
}

fn check_target(
    table: &Table,
    column: &Column,
    written: IndexTarget,
    name: &Name,
    is_custom: bool,
) -> Result<IndexTarget> {
    use IndexTarget::{Entries, Full, Keys, Simple, Values};
    let (ty, quoted, part) = (&column.ty, quote_name(name), written.name());
    let is_frozen = ty.is_collection() && !ty.is_multi_cell();
    let message = match written {
        _ if is_custom && !is_file_name(name) => {
            format!("Column '{name}' contains non-alphanumeric-underscore characters")
        }
        _ if ty.holds_duration() => {
            let holder = match ty {
                CqlType::Tuple(_) => "tuples containing durations",
                CqlType::User { .. } => "UDTs containing durations",
                _ if ty.is_collection() => "collections containing durations",
                _ => "duration columns",
            };
            format!("Secondary indexes are not supported on {holder}")
        }
        _ if table.is_compact
            && let Err(error) = compact::check_index(table, column) =>
        {
            return Err(error);
        }
        _ if column.kind == ColumnKind::PartitionKey && table.partition_key().len() == 1 => {
            return Err(Error::invalid(format!(
                "Cannot create secondary index on the only partition key column {name}"
            ))
            .hint("Rows are already found by their partition key, faster than by any index."));
        }
        Simple | Values | Keys | Entries if is_frozen => {
            let part = if written == Simple && column.descending { "" } else { part };
            let error = Error::invalid(format!(
                "Cannot create {part}() index on frozen column {name}. Frozen collections are immutable and must be \
                 fully indexed by using the 'full({quoted})' modifier"
            ));
            return Err(if written == Simple {
                error.fix("Use FULL", name.span, format!("FULL({quoted})"))
            } else {
                error
            });
        }
        Full if !is_frozen => "full() indexes can only be created on frozen collections".to_owned(),
        Values | Keys | Entries if !ty.is_collection() => {
            format!(
                "Cannot create {part}() index on {name}. Non-collection columns only support simple indexes"
            )
        }
        Keys | Entries if !matches!(ty, CqlType::Map { .. }) => {
            format!("Cannot create index on {part} of column {name} with non-map type")
        }
        _ if matches!(ty, CqlType::User { frozen: false, .. }) => {
            format!("Cannot create index on non-frozen UDT column {name}")
        }
        Simple if ty.is_collection() => return Ok(Values),
        target => return Ok(target),
    };
    Err(Error::invalid(message))
}

/// `table_column_idx`, with a number after it if that is taken.
fn free_name(keyspace: &Keyspace, table: &Table, column: &Column) -> String {
    let mut base = format!("{}_{}_idx", table.name, column.name);
    base.retain(|c| c.is_ascii_alphanumeric() || c == '_');
    let (mut name, mut attempt) = (base.clone(), 0);
    while keyspace.index(&name).is_some() {
        attempt += 1;
        name = format!("{base}_{attempt}");
    }
    name
}
