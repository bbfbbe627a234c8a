//! Writes the statements that would create a keyspace and what it holds.

use std::collections::BTreeSet;

use super::layout::by_name;
use crate::cql::{quote_name, quote_string};
use crate::query::compact::HIDDEN_CLUSTERING;
use crate::query::java;
use crate::schema::system::{self, Kind};
use crate::schema::{
    Column, ColumnKind, DroppedColumn, Index, Keyspace, OptionValue, Schema, Table, View, map_literal,
};
use crate::types::number::double_bytes;
use crate::types::{CqlType, UserType};

pub struct Script<'s> {
    pub schema: &'s Schema,
    /// Whether to show table ids and dropped columns.
    pub internals: bool,
    /// Whether to leave out what cqlsh puts round a compact table, which would keep it from being run.
    pub is_runnable: bool,
    pub text: String,
}

impl Script<'_> {
    fn add(&mut self, statement: &str) {
        self.text.extend(["\n", statement, "\n"]);
    }

    pub fn keyspace(&mut self, keyspace: &Keyspace) {
        let name = quote_name(&keyspace.name);
        if system::kind(&keyspace.name) == Some(Kind::Virtual) {
            return self.add(&format!(
                "/*\nWarning: Keyspace {name} is a virtual keyspace and cannot be recreated with CQL.\nStructure, for \
                 reference:\nVIRTUAL KEYSPACE {name};\n*/"
            ));
        }
        let mut options = keyspace.replication_options();
        let class = options.remove("class").unwrap_or_default();
        // The class comes first, without its package.
        let class = class.rsplit('.').next().unwrap_or_default();
        let others =
            if options.is_empty() { "}".to_owned() } else { map_literal(&options).replacen('{', ", ", 1) };
        let (replication, durable) = (format!("{{'class': '{class}'{others}"), keyspace.durable_writes);
        self.add(&format!(
            "CREATE KEYSPACE {name} WITH replication = {replication}  AND durable_writes = {durable};"
        ));
    }

    pub fn contents(&mut self, keyspace: &Keyspace) {
        let mut written = BTreeSet::new();
        for definition in keyspace.types.values() {
            self.type_after_its_parts(definition, &mut written);
        }
        for table in
            by_name(keyspace.tables.values().filter(|table| table.view.is_none()), |table| &table.name)
        {
            self.table_and_dependents(table);
        }
    }

    fn type_after_its_parts(&mut self, definition: &UserType, written: &mut BTreeSet<String>) {
        if written.insert(definition.name.clone()) {
            definition.fields.iter().for_each(|(_, ty)| self.types_inside(ty, written));
            self.user_type(definition);
        }
    }

    fn types_inside(&mut self, ty: &CqlType, written: &mut BTreeSet<String>) {
        let parts = match ty {
            CqlType::User { definition, .. } => return self.type_after_its_parts(definition, written),
            CqlType::Tuple(fields) => fields.len(),
            CqlType::Map { .. } => 2,
            _ => 1,
        };
        (0..parts).filter_map(|index| ty.part_type(index)).for_each(|part| self.types_inside(part, written));
    }

    pub fn user_type(&mut self, definition: &UserType) {
        let fields: Vec<_> =
            definition.fields.iter().map(|(name, ty)| format!("    {} {ty}", quote_name(name))).collect();
        let (keyspace, name) = (quote_name(&definition.keyspace), quote_name(&definition.name));
        self.add(&format!("CREATE TYPE {keyspace}.{name} (\n{}\n);", fields.join(",\n")));
    }

    pub fn table_and_dependents(&mut self, table: &Table) {
        self.table(table);
        by_name(&table.indexes, |index| &index.name).for_each(|index| self.index(table, index));
        by_name(self.schema.views_of(table), |view| &view.name).for_each(|view| self.table(view));
    }

    pub fn index(&mut self, table: &Table, index: &Index) {
        let (name, target) = (quote_name(&index.name), index.target_text(table));
        let mut options = index.options.clone();
        let Some(class) = options.remove("class_name") else {
            return self.add(&format!("CREATE INDEX {name} ON {table} ({target});"));
        };
        let with = if options.is_empty() {
            String::new()
        } else {
            format!(" WITH OPTIONS = {}", map_literal(&options))
        };
        self.add(&format!(
            "CREATE CUSTOM INDEX {name} ON {table} ({target}) USING {}{with};",
            quote_string(&class)
        ));
    }

    /// A table or a view.
    pub fn table(&mut self, table: &Table) {
        let head = match &table.view {
            Some(view) => view_head(table, view),
            None => self.table_head(table),
        };
        let mut statement = format!("{head} WITH {};", self.options(table).join("\n    AND "));
        for dropped in dropped_in_order(table).into_iter().filter(|_| self.internals) {
            let (name, timestamp) = (quote_name(&dropped.column.name), dropped.dropped_at.0);
            statement += &format!("\nALTER TABLE {table} DROP {name} USING TIMESTAMP {timestamp};");
            if let Some(again) = table.column(&dropped.column.name) {
                statement += &format!("\nALTER TABLE {table} ADD {};", column_definition(again));
            }
        }
        if table.is_compact && !self.is_runnable {
            statement = format!(
                "/*\nWarning: Table {table} omitted because it has constructs not compatible with CQL (was created \
                 via legacy API).\nApproximate structure, for reference:\n(this should not be used to reproduce this \
                 schema)\n\n{statement}\n*/"
            );
        }
        self.add(&statement);
    }

    fn table_head(&self, table: &Table) -> String {
        let mut columns: Vec<&Column> = table.primary_key().iter().collect();
        // Within each kind, the columns of one cell come first, as they do in a row.
        for kind in [table.statics(), table.regulars()] {
            for multi_cell in [false, true] {
                columns.extend(kind.iter().filter(|column| column.ty.is_multi_cell() == multi_cell));
            }
        }
        if self.internals {
            let dropped = dropped_in_order(table).into_iter().map(|dropped| &dropped.column);
            columns.retain(|column| dropped.clone().all(|dropped| dropped.name != column.name));
            columns.extend(dropped);
        }
        let mut lines: Vec<_> = columns.into_iter().map(column_definition).collect();
        match table.primary_key() {
            [_] if !table.is_compact => lines[0] += " PRIMARY KEY",
            _ => lines.push(primary_key(table)),
        }
        format!("CREATE TABLE {table} (\n    {}\n)", lines.join(",\n    "))
    }

    fn options(&self, table: &Table) -> Vec<String> {
        let mut options = Vec::new();
        if table.is_compact {
            options.push("COMPACT STORAGE".to_owned());
        }
        if self.internals {
            options.push(format!("ID = {}", table.uuid));
        }
        if !table.clustering().is_empty() {
            let order = |column: &Column| {
                format!("{} {}", quote_name(&column.name), if column.descending { "DESC" } else { "ASC" })
            };
            let order: Vec<_> = table.clustering().iter().map(order).collect();
            options.push(format!("CLUSTERING ORDER BY ({})", order.join(", ")));
        } else if table.is_compact && !self.is_runnable {
            options.push(format!("CLUSTERING ORDER BY ({HIDDEN_CLUSTERING} ASC)"));
        }
        for (name, value) in table.options.listed() {
            let value = match value {
                _ if name == "default_time_to_live" && table.view.is_some() => continue,
                OptionValue::Text(text) => quote_string(&text),
                OptionValue::Boolean(flag) => flag.to_string(),
                OptionValue::Integer(number) => number.to_string(),
                OptionValue::Double(number) => CqlType::Double.label(&double_bytes(number)),
                OptionValue::Map(entries) => map_literal(&entries),
            };
            options.push(format!("{name} = {value}"));
        }
        options
    }
}

fn view_head(table: &Table, view: &View) -> String {
    let selected = if view.all_columns { "*".to_owned() } else { names(&table.columns) };
    let base = format!("{}.{}", quote_name(&table.keyspace), quote_name(&view.base_name));
    let (filter, key) = (&view.where_clause, primary_key(table));
    format!(
        "CREATE MATERIALIZED VIEW {table} AS\n    SELECT {selected}\n    FROM {base}\n    WHERE {filter}\n    {key}\n"
    )
}

fn column_definition(column: &Column) -> String {
    let kind = if column.kind == ColumnKind::Static { " static" } else { "" };
    format!("{} {}{kind}", quote_name(&column.name), column.ty)
}

fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| quote_name(&column.name)).collect::<Vec<_>>().join(", ")
}

fn primary_key(table: &Table) -> String {
    match (table.partition_key(), table.clustering()) {
        ([_], _) => format!("PRIMARY KEY ({})", names(table.primary_key())),
        (partition, []) => format!("PRIMARY KEY (({}))", names(partition)),
        (partition, clustering) => format!("PRIMARY KEY (({}), {})", names(partition), names(clustering)),
    }
}

fn dropped_in_order(table: &Table) -> Vec<&DroppedColumn> {
    java::columns_in_order(&table.dropped_columns, |dropped| &dropped.column.name)
}
