//! The keyspaces that every Cassandra node starts with.
//!
//! Ringlab has the tables that describe the cluster, the schema and the roles, and knows the others by name.

use md5::{Digest, Md5};
use uuid::Uuid;

use super::{ColumnKind, Keyspace, Schema, Table, TableId};
use crate::cql::ast::{Change, Statement};
use crate::ring::Replication;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Each node stores its own.
    Local,
    /// Replicated like a user's keyspace, at first with this factor.
    Replicated(u32),
    /// Made up on demand, and absent from `system_schema`.
    Virtual,
}

/// Each keyspace with the names of all its tables, in the order of `DESCRIBE TABLES`.
const KEYSPACES: [(&str, Kind, &str); 7] = [
    (
        "system",
        Kind::Local,
        "available_ranges available_ranges_v2 batches built_views compaction_history IndexInfo local paxos \
         paxos_repair_history peer_events peer_events_v2 peers peers_v2 prepared_statements repairs \
         size_estimates sstable_activity sstable_activity_v2 table_estimates top_partitions \
         transferred_ranges transferred_ranges_v2 view_builds_in_progress",
    ),
    (
        "system_auth",
        Kind::Replicated(1),
        "cidr_groups cidr_permissions identity_to_role network_permissions resource_role_permissons_index \
         role_members role_permissions roles",
    ),
    (
        "system_distributed",
        Kind::Replicated(3),
        "parent_repair_history partition_denylist repair_history view_build_status",
    ),
    (
        "system_schema",
        Kind::Local,
        "aggregates column_masks columns dropped_columns functions indexes keyspaces tables triggers types \
         views",
    ),
    ("system_traces", Kind::Replicated(2), "events sessions"),
    (
        "system_views",
        Kind::Virtual,
        "batch_metrics caches cidr_filtering_metrics_counts cidr_filtering_metrics_latencies clients \
         coordinator_read_latency coordinator_scan_latency coordinator_write_latency cql_metrics \
         credentials_cache_keys disk_usage gossip_info internode_inbound internode_outbound \
         jmx_permissions_cache_keys local_read_latency local_scan_latency local_write_latency \
         max_partition_size max_sstable_duration max_sstable_size network_permissions_cache_keys \
         pending_hints permissions_cache_keys queries repair_jobs repair_participates repair_sessions \
         repair_validations repairs roles_cache_keys rows_per_read sai_column_indexes \
         sai_sstable_index_segments sai_sstable_indexes settings snapshots sstable_tasks streaming \
         system_logs system_properties thread_pools tombstones_per_read",
    ),
    ("system_virtual_schema", Kind::Virtual, "columns keyspaces tables"),
];

/// The columns in which tables and views alike keep their options.
const OPTIONS: &str = "additional_write_policy text, allow_auto_snapshot boolean, \
    bloom_filter_fp_chance double, caching frozen<map<text, text>>, cdc boolean, comment text, \
    compaction frozen<map<text, text>>, compression frozen<map<text, text>>, crc_check_chance double, \
    dclocal_read_repair_chance double, default_time_to_live int, extensions frozen<map<text, blob>>, \
    gc_grace_seconds int, id uuid, incremental_backups boolean, max_index_interval int, memtable text, \
    memtable_flush_period_in_ms int, min_index_interval int, read_repair text, read_repair_chance double, \
    speculative_retry text";
const PEERS: &str = "information about known peers in the cluster";

/// A table's name, its comment, how many of its columns are the primary key, and its columns.
type Definition = (&'static str, &'static str, usize, &'static [&'static str]);

const NODE: &str = "data_center text, host_id uuid, rack text, release_version text, schema_version uuid, \
    tokens set<text>";

#[rustfmt::skip]
const SYSTEM: [Definition; 5] = [
    ("IndexInfo", "built column indexes", 2, &["table_name text, index_name text, value blob"]),
    ("built_views", "built views", 2, &[IN_KEYSPACE, "view_name text, status_replicated boolean"]),
    ("local", "information about the local node", 1, &[
        "key text, bootstrapped text, broadcast_address inet, broadcast_port int, cluster_name text, \
         cql_version text, gossip_generation int, listen_address inet, listen_port int, \
         native_protocol_version text, partitioner text, rpc_address inet, rpc_port int, \
         truncated_at map<uuid, blob>", NODE]),
    ("peers", PEERS, 1, &["peer inet, preferred_ip inet, rpc_address inet", NODE]),
    ("peers_v2", PEERS, 2, &[
        "peer inet, peer_port int, native_address inet, native_port int, preferred_ip inet, \
         preferred_port int", NODE]),
];

#[rustfmt::skip]
const SYSTEM_AUTH: [Definition; 3] = [
    ("role_members", "role memberships lookup table", 2, &["role text, member text"]),
    ("role_permissions", "permissions granted to db roles", 2, &["role text, resource text, permissions set<text>"]),
    ("roles", "role definitions", 1, &[
        "role text, can_login boolean, is_superuser boolean, member_of set<text>, salted_hash text"]),
];

const IN_KEYSPACE: &str = "keyspace_name text";
const IN_TABLE: &str = "keyspace_name text, table_name text";

#[rustfmt::skip]
const SYSTEM_SCHEMA: [Definition; 11] = [
    ("aggregates", "user defined aggregate definitions", 3, &[IN_KEYSPACE,
        "aggregate_name text, argument_types frozen<list<text>>, final_func text, initcond text, \
         return_type text, state_func text, state_type text"]),
    ("column_masks", "column dynamic data masks", 3, &[IN_TABLE,
        "column_name text, function_argument_nulls frozen<list<boolean>>, \
         function_argument_types frozen<list<text>>, function_argument_values frozen<list<text>>, \
         function_keyspace text, function_name text"]),
    ("columns", "column definitions", 3, &[IN_TABLE,
        "column_name text, clustering_order text, column_name_bytes blob, kind text, position int, type text"]),
    ("dropped_columns", "dropped column registry", 3, &[IN_TABLE,
        "column_name text, dropped_time timestamp, kind text, type text"]),
    ("functions", "user defined function definitions", 3, &[IN_KEYSPACE,
        "function_name text, argument_types frozen<list<text>>, argument_names frozen<list<text>>, body text, \
         called_on_null_input boolean, language text, return_type text"]),
    ("indexes", "secondary index definitions", 3, &[IN_TABLE,
        "index_name text, kind text, options frozen<map<text, text>>"]),
    ("keyspaces", "keyspace definitions", 1, &[IN_KEYSPACE,
        "durable_writes boolean, replication frozen<map<text, text>>"]),
    ("tables", "table definitions", 2, &[IN_TABLE, "flags frozen<set<text>>", OPTIONS]),
    ("triggers", "trigger definitions", 3, &[IN_TABLE, "trigger_name text, options frozen<map<text, text>>"]),
    ("types", "user defined type definitions", 2, &[IN_KEYSPACE,
        "type_name text, field_names frozen<list<text>>, field_types frozen<list<text>>"]),
    ("views", "view definitions", 2, &[IN_KEYSPACE,
        "view_name text, base_table_id uuid, base_table_name text, include_all_columns boolean, \
         where_clause text", OPTIONS]),
];

pub fn kind(keyspace: &str) -> Option<Kind> {
    KEYSPACES.iter().find(|(name, ..)| *name == keyspace).map(|(_, kind, _)| *kind)
}

#[inline]
pub fn is_system(keyspace: &str) -> bool {
    keyspace.starts_with("system") && kind(keyspace).is_some()
}

/// The tables that a real node has in this keyspace, if it is a system keyspace.
pub fn table_names(keyspace: &str) -> impl Iterator<Item = &'static str> {
    let found = KEYSPACES.iter().find(|(name, ..)| *name == keyspace);
    found.map_or("", |(.., tables)| tables).split_ascii_whitespace()
}

/// The UUID that Java derives from a name.
pub fn uuid_from(name: &str) -> Uuid {
    uuid::Builder::from_md5_bytes(Md5::digest(name).into()).into_uuid()
}

pub(super) fn keyspaces(empty: &Schema) -> [Keyspace; 7] {
    // Their ids count down from the top, out of the way of the users' tables.
    let mut id = u32::MAX;
    KEYSPACES.map(|(name, kind, _)| {
        let replication = match kind {
            Kind::Replicated(factor) => Replication::Simple { factor },
            Kind::Local | Kind::Virtual => Replication::Local,
        };
        let (definitions, gc_grace_seconds): (&[Definition], _) = match name {
            "system" => (&SYSTEM, 0),
            "system_auth" => (&SYSTEM_AUTH, 7_776_000),
            "system_schema" => (&SYSTEM_SCHEMA, 604_800),
            _ => (&[], 0),
        };
        let mut keyspace = Keyspace::new(name, replication);
        for definition in definitions {
            id -= 1;
            let mut table = table(TableId(id), name, definition, empty);
            table.options.gc_grace_seconds = gc_grace_seconds;
            keyspace.put_table(table);
        }
        keyspace
    })
}

fn table(
    id: TableId,
    keyspace: &str,
    &(name, comment, key_length, columns): &Definition,
    empty: &Schema,
) -> Table {
    let mut table = Table::new(id, uuid_from(&format!("{keyspace}{name}")), keyspace, name);
    table.options.comment = comment.to_owned();
    table.options.memtable_flush_period_in_ms =
        if kind(keyspace) == Some(Kind::Local) { 3_600_000 } else { 0 };
    let text = format!("CREATE TYPE columns ({})", columns.join(", "));
    let Ok(Statement::Define(definition)) = crate::cql::parse(&text) else {
        unreachable!("the text is fixed")
    };
    let Change::CreateType(_, columns) = definition.change else { unreachable!("the text is fixed") };
    for (index, column) in columns.iter().enumerate() {
        let kind = match index {
            0 => ColumnKind::PartitionKey,
            _ if index < key_length => ColumnKind::Clustering,
            _ => ColumnKind::Regular,
        };
        let Ok(ty) = empty.resolve_type(&column.ty, keyspace) else { unreachable!("the text is fixed") };
        table.add_column(&column.name, ty, kind, false);
    }
    table
}
