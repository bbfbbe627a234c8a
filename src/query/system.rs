//! The rows of the system tables. A real node stores them; here they are made afresh for each query.

use std::collections::BTreeMap;
use std::rc::Rc;

use uuid::Uuid;

use super::{Context, NodeInfo, compact, describe};
use crate::Bytes;
use crate::data::{Cell, Life, Marker, Partition, Row};
use crate::error::{Error, Result};
use crate::schema::system::{self, Kind};
use crate::schema::{Column, ColumnKind, IndexKind, Keyspace, OptionMap, OptionValue, Schema, Table};
use crate::types::CqlType;
use crate::types::number::{double_bytes, integer_bytes};

pub const CLUSTER_NAME: &str = "Test Cluster";
pub const RELEASE_VERSION: &str = "5.0.9";
pub const CQL_VERSION: &str = "3.4.7";
const STORAGE_PORT: i64 = 7000;
const NATIVE_PORT: i64 = 9042;

/// A row's values under their columns' names. A name that the table lacks is ignored.
type Values = Vec<(&'static str, Bytes)>;

/// The refusal for a table that a real node has and Ringlab does not.
pub fn unfilled(keyspace: &str, name: &str) -> Option<Error> {
    system::table_names(keyspace).any(|known| known == name).then(|| {
        Error::not_simulated(format!(
            "Ringlab does not fill {keyspace}.{name}; SELECT keyspace_name, table_name FROM system_schema.tables lists those that it has."
        ))
    })
}

pub fn read_only(table: &Table) -> Result<()> {
    if system::is_system(&table.keyspace) {
        return Err(Error::not_simulated(format!(
            "Ringlab fills {table} from the state of the cluster, so it cannot be written."
        )));
    }
    Ok(())
}

/// The same on all nodes that agree on the schema.
pub fn schema_version(schema: &Schema) -> Uuid {
    system::uuid_from(&describe::schema_text(schema))
}

/// All of a system table, in token order, as the coordinator has it.
pub fn partitions(table: &Table, cx: &Context) -> Option<Vec<Partition>> {
    let rows = match table.keyspace.as_str() {
        "system" if matches!(&*table.name, "IndexInfo" | "built_views") => built_rows(&table.name, cx.schema),
        "system_auth" => Vec::from_iter((table.name == "roles").then(first_role)),
        "system" => {
            let (own, version) = (cx.cluster.coordinator(), schema_version(cx.schema));
            let nodes =
                cx.cluster.nodes().into_iter().filter(|node| (node.id == own) == (table.name == "local"));
            nodes.map(|node| node_row(&node, version, cx)).collect()
        }
        "system_schema" => {
            let stored = cx
                .schema
                .all_keyspaces()
                .into_iter()
                .filter(|keyspace| system::kind(&keyspace.name) != Some(Kind::Virtual));
            stored.flat_map(|keyspace| schema_rows(&table.name, keyspace)).collect::<Vec<_>>()
        }
        _ => return None,
    };
    let mut partitions = BTreeMap::new();
    for values in rows {
        let key = cx.partitioner.key(value_of(&values, &table.columns[0])?.clone());
        let partition = partitions.entry(key.clone()).or_insert_with(|| Partition::new(key));
        let row = row(table, &values, cx)?;
        let place = partition
            .rows
            .partition_point(|other| table.compare_clustering(&other.clustering, &row.clustering).is_lt());
        partition.rows.insert(place, Rc::new(row));
    }
    Some(partitions.into_values().collect())
}

fn value_of<'v>(values: &'v Values, column: &Column) -> Option<&'v Bytes> {
    values.iter().find(|(name, _)| *name == column.name).map(|(_, value)| value)
}

fn row(table: &Table, values: &Values, cx: &Context) -> Option<Row> {
    let (timestamp, life) = (cx.now, Life::Forever);
    let mut row = Row::new(
        table.clustering().iter().map(|column| value_of(values, column).cloned()).collect::<Option<_>>()?,
    );
    row.marker = Some(Marker { timestamp, life });
    for column in table.regulars() {
        let Some(value) = value_of(values, column) else { continue };
        let cell = |path, value| Cell { column: column.id, path, value, timestamp, life };
        if column.ty.is_multi_cell() {
            row.cells
                .extend(column.ty.unpack(value).into_iter().map(|element| cell(element, Bytes::new(&[]))));
        } else {
            row.cells.push(cell(None, value.clone()));
        }
    }
    row.normalize(table);
    Some(row)
}

fn text(text: &str) -> Bytes {
    Bytes::new(text.as_bytes())
}

fn int(number: i64) -> Bytes {
    integer_bytes(number, 4)
}

fn boolean(flag: bool) -> Bytes {
    Bytes::new(&[flag.into()])
}

fn uuid(uuid: Uuid) -> Bytes {
    Bytes::new(uuid.as_bytes())
}

/// A list or a set.
fn texts(texts: &[String]) -> Bytes {
    CqlType::list(CqlType::Text, true).pack(texts.iter().map(|text| Some(text.as_bytes())))
}

fn map(options: &OptionMap) -> Bytes {
    let parts = options.iter().flat_map(|(key, value)| [Some(key.as_bytes()), Some(value.as_bytes())]);
    CqlType::map(CqlType::Text, CqlType::Text, true).pack(parts)
}

/// All that `local`, `peers` and `peers_v2` say of a node.
fn node_row(node: &NodeInfo, schema_version: Uuid, cx: &Context) -> Values {
    let address = CqlType::Inet.from_text(&node.id.address()).unwrap_or_default();
    let tokens: Vec<_> = node.tokens.iter().map(|token| cx.partitioner.print(*token)).collect();
    let mut values = vec![
        ("key", text("local")),
        ("bootstrapped", text("COMPLETED")),
        ("cluster_name", text(CLUSTER_NAME)),
        ("cql_version", text(CQL_VERSION)),
        ("data_center", text(&node.datacenter)),
        ("host_id", uuid(node.host_id)),
        ("native_protocol_version", text("5")),
        ("partitioner", text(cx.partitioner.class_name())),
        ("rack", text(&node.rack)),
        ("release_version", text(RELEASE_VERSION)),
        ("schema_version", uuid(schema_version)),
        ("tokens", texts(&tokens)),
    ];
    let addresses = ["peer", "broadcast_address", "listen_address", "native_address", "rpc_address"];
    values.extend(addresses.map(|name| (name, address.clone())));
    values.extend(["peer_port", "broadcast_port", "listen_port"].map(|name| (name, int(STORAGE_PORT))));
    values.extend(["native_port", "rpc_port"].map(|name| (name, int(NATIVE_PORT))));
    values
}

/// The indexes, or else the views. A command in Ringlab ends only when they are built.
fn built_rows(name: &str, schema: &Schema) -> Vec<Values> {
    let mut rows = Vec::new();
    for table in schema.tables() {
        let keyspace = text(&table.keyspace);
        if name == "IndexInfo" {
            // The column called `table_name` holds the keyspace.
            let row = |name| vec![("table_name", keyspace.clone()), ("index_name", text(name))];
            rows.extend(table.indexes.iter().map(|index| row(&index.name)));
        } else if table.view.is_some() {
            let (view, done) = (text(&table.name), boolean(true));
            rows.push(vec![("keyspace_name", keyspace), ("view_name", view), ("status_replicated", done)]);
        }
    }
    rows
}

/// The role that a new cluster makes for itself. No password is kept, since nobody logs in.
fn first_role() -> Values {
    vec![("role", text("cassandra")), ("can_login", boolean(true)), ("is_superuser", boolean(true))]
}

/// What the table of `system_schema` called `name` says of one keyspace.
fn schema_rows(name: &str, keyspace: &Keyspace) -> Vec<Values> {
    let mut rows = match name {
        "keyspaces" => {
            vec![vec![
                ("durable_writes", boolean(keyspace.durable_writes)),
                ("replication", map(&keyspace.replication_options())),
            ]]
        }
        "types" => keyspace
            .types
            .values()
            .map(|definition| {
                let (names, types): (Vec<_>, Vec<_>) =
                    definition.fields.iter().map(|(name, ty)| (name.clone(), ty.to_string())).unzip();
                vec![
                    ("type_name", text(&definition.name)),
                    ("field_names", texts(&names)),
                    ("field_types", texts(&types)),
                ]
            })
            .collect(),
        _ => keyspace.tables.values().flat_map(|table| table_rows(name, table, keyspace)).collect(),
    };
    rows.iter_mut().for_each(|row| row.push(("keyspace_name", text(&keyspace.name))));
    rows
}

fn table_rows(name: &str, table: &Table, keyspace: &Keyspace) -> Vec<Values> {
    let mut rows = Vec::new();
    match (name, &table.view) {
        ("tables", None) => {
            let is_compound = !table.is_compact || table.clustering().len() > 1;
            let is_dense = table.is_compact && !compact::is_static(table);
            let flags = [("compound", is_compound), ("counter", table.is_counter()), ("dense", is_dense)];
            let flags = Vec::from_iter(flags.iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
            rows.push([option_values(table), vec![("flags", texts(&flags))]].concat());
        }
        ("views", Some(view)) => {
            let mut values = option_values(table);
            values
                .extend(keyspace.tables.get(&view.base_name).map(|base| ("base_table_id", uuid(base.uuid))));
            values.extend([
                ("view_name", text(&table.name)),
                ("base_table_name", text(&view.base_name)),
                ("include_all_columns", boolean(view.all_columns)),
                ("where_clause", text(&view.where_clause)),
            ]);
            rows.push(values);
        }
        ("columns", _) => {
            let stored =
                |column: &Column| Column { kind: compact::stored_kind(column, table), ..column.clone() };
            rows.extend(table.columns.iter().map(|column| column_values(&stored(column))));
            rows.extend(hidden_columns(table));
        }
        ("dropped_columns", _) => {
            for dropped in &table.dropped_columns {
                let time = ("dropped_time", integer_bytes(dropped.dropped_at.millis(), 8));
                rows.push([column_values(&dropped.column), vec![time]].concat());
            }
        }
        ("indexes", _) => {
            for index in &table.indexes {
                let mut options = index.options.clone();
                options.insert("target".to_owned(), index.target_text(table));
                let kind = if index.kind == IndexKind::Legacy { "COMPOSITES" } else { "CUSTOM" };
                rows.push(vec![
                    ("index_name", text(&index.name)),
                    ("kind", text(kind)),
                    ("options", map(&options)),
                ]);
            }
        }
        _ => {}
    }
    rows.iter_mut().for_each(|row| row.push(("table_name", text(&table.name))));
    rows
}

/// The columns that the real server adds to a compact table.
fn hidden_columns(table: &Table) -> Vec<Values> {
    let hidden = |name: &str, kind, ty: &str| {
        let column = Column { name: name.to_owned(), kind, ..table.columns[0].clone() };
        [vec![("type", text(ty))], column_values(&column)].concat()
    };
    if compact::is_static(table) {
        let value = hidden("value", ColumnKind::Regular, if table.is_counter() { "counter" } else { "blob" });
        vec![hidden(compact::HIDDEN_CLUSTERING, ColumnKind::Clustering, "text"), value]
    } else if table.is_compact && table.regulars().is_empty() {
        vec![hidden("value", ColumnKind::Regular, "empty")]
    } else {
        Vec::new()
    }
}

fn column_values(column: &Column) -> Values {
    let order = match column.kind {
        ColumnKind::Clustering if column.descending => "desc",
        ColumnKind::Clustering => "asc",
        _ => "none",
    };
    vec![
        ("column_name", text(&column.name)),
        ("column_name_bytes", text(&column.name)),
        ("clustering_order", text(order)),
        ("kind", text(column.kind.name())),
        ("position", int(if column.is_primary_key() { column.position as i64 } else { -1 })),
        ("type", text(&column.ty.to_string())),
    ]
}

fn option_values(table: &Table) -> Values {
    let removed = ["dclocal_read_repair_chance", "read_repair_chance"].map(|name| (name, double_bytes(0.0)));
    let mut values = [&removed[..], &[("id", uuid(table.uuid))]].concat();
    for (name, value) in table.options.listed() {
        let value = match (name, value) {
            // The newer options are stored only when they differ from their defaults.
            ("memtable", _) | ("cdc", OptionValue::Boolean(_)) => continue,
            ("allow_auto_snapshot" | "incremental_backups", OptionValue::Boolean(true)) => continue,
            (_, OptionValue::Text(value)) => text(&value),
            (_, OptionValue::Boolean(flag)) => boolean(flag),
            (_, OptionValue::Integer(number)) => int(number.into()),
            (_, OptionValue::Double(number)) => double_bytes(number),
            (_, OptionValue::Map(entries)) => map(&entries),
        };
        values.push((name, value));
    }
    values
}
