//! What a cluster's data looks like: keyspaces, tables, user types, indexes and views.
//!
//! A [`Schema`] is a value. A change makes a new one that shares every untouched keyspace and table
//! with the old, so whoever holds an `Rc<Table>` keeps a consistent picture of it. The rules about
//! which changes are legal are in `query::ddl`.
//!
//! All nodes share one schema: its spread by gossip is left out, and so are functions and triggers.

mod compaction;
mod index;
mod options;
mod resolve;
pub mod sample;
pub mod system;
mod table;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use compaction::{
    CompactionOptions, Leveled, OverlapInclusion, SizeTiered, Strategy, TimeWindow, Unified,
};
pub use index::{Index, IndexKind, IndexTarget, SaiOptions, Similarity};
pub use options::{Caching, OptionValue, ReadRepair, SpeculativeRetry, TableOptions};
pub use resolve::class_name;
pub use table::{Column, ColumnId, ColumnKind, DroppedColumn, Predicate, Table, TableId, View};

use crate::cql::quote_string;
use crate::ring::Replication;
use crate::types::UserType;

/// Options as Cassandra stores and prints them.
pub type OptionMap = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub struct Schema {
    system: Rc<BTreeMap<String, Rc<Keyspace>>>,
    keyspaces: Rc<BTreeMap<String, Rc<Keyspace>>>,
    tables_created: u32,
}

#[derive(Clone, Debug)]
pub struct Keyspace {
    pub name: String,
    pub replication: Replication,
    pub durable_writes: bool,
    /// Tables and materialized views, by name.
    pub tables: BTreeMap<String, Rc<Table>>,
    pub types: BTreeMap<String, Rc<UserType>>,
}

impl Keyspace {
    pub fn new(name: &str, replication: Replication) -> Self {
        let name = name.to_owned();
        Self { name, replication, durable_writes: true, tables: BTreeMap::new(), types: BTreeMap::new() }
    }

    /// Adds the table or view, or replaces the one of that name.
    pub fn put_table(&mut self, table: Table) {
        self.tables.insert(table.name.clone(), Rc::new(table));
    }

    /// The replication as Cassandra stores it.
    pub fn replication_options(&self) -> OptionMap {
        let (class, mut options) = match &self.replication {
            Replication::Local => ("Local", OptionMap::new()),
            Replication::Simple { factor } => {
                ("Simple", option_map(&[("replication_factor", &factor.to_string())]))
            }
            Replication::NetworkTopology(factors) => (
                "NetworkTopology",
                factors.iter().map(|(name, factor)| (name.clone(), factor.to_string())).collect(),
            ),
        };
        options.insert("class".to_owned(), format!("org.apache.cassandra.locator.{class}Strategy"));
        options
    }

    /// The index with this name, and the table that it is on.
    pub fn index(&self, name: &str) -> Option<(&Rc<Table>, &Index)> {
        self.tables.values().find_map(|table| Some((table, table.indexes.iter().find(|i| i.name == name)?)))
    }
}

impl Default for Schema {
    /// The system keyspaces, and no others.
    fn default() -> Self {
        let mut schema = Self { system: Rc::default(), keyspaces: Rc::default(), tables_created: 0 };
        for keyspace in system::keyspaces(&schema) {
            schema.put_keyspace(keyspace);
        }
        schema
    }
}

impl Schema {
    /// A user's keyspace, or a system keyspace.
    pub fn keyspace(&self, name: &str) -> Option<&Rc<Keyspace>> {
        self.keyspaces.get(name).or_else(|| self.system.get(name))
    }

    /// The users' keyspaces and the system's, by name.
    pub fn all_keyspaces(&self) -> Vec<&Rc<Keyspace>> {
        let mut all: Vec<_> = self.keyspaces().collect();
        for keyspace in self.system.values() {
            all.insert(all.partition_point(|other| other.name < keyspace.name), keyspace);
        }
        all
    }

    /// A table or a materialized view.
    pub fn table(&self, keyspace: &str, name: &str) -> Option<&Rc<Table>> {
        self.keyspace(keyspace)?.tables.get(name)
    }

    pub fn table_by_id(&self, id: TableId) -> Option<&Rc<Table>> {
        self.tables().find(|table| table.id == id)
    }

    /// The users' keyspaces, by name.
    pub fn keyspaces(&self) -> impl Iterator<Item = &Rc<Keyspace>> {
        self.keyspaces.values()
    }

    /// The users' tables and materialized views, by keyspace and name.
    pub fn tables(&self) -> impl Iterator<Item = &Rc<Table>> {
        self.keyspaces().flat_map(|keyspace| keyspace.tables.values())
    }

    pub fn views_of(&self, base: &Table) -> impl Iterator<Item = &Rc<Table>> + use<'_> {
        let id = base.id;
        let neighbours = self.keyspace(&base.keyspace).into_iter().flat_map(|k| k.tables.values());
        neighbours.filter(move |table| table.view.as_ref().is_some_and(|view| view.base == id))
    }

    /// An id that no table has had before.
    pub fn new_table_id(&mut self) -> TableId {
        self.tables_created += 1;
        TableId(self.tables_created)
    }

    /// Adds the keyspace, or replaces the one of that name.
    pub fn put_keyspace(&mut self, keyspace: Keyspace) {
        let home = if system::is_system(&keyspace.name) { &mut self.system } else { &mut self.keyspaces };
        Rc::make_mut(home).insert(keyspace.name.clone(), Rc::new(keyspace));
    }

    pub fn remove_keyspace(&mut self, name: &str) {
        Rc::make_mut(&mut self.keyspaces).remove(name);
    }
}

pub fn option_map(entries: &[(&str, &str)]) -> OptionMap {
    let mut map = OptionMap::new();
    for (key, value) in entries {
        map.insert((*key).to_owned(), (*value).to_owned());
    }
    map
}

/// Options as they are written in CQL.
pub fn map_literal(options: &OptionMap) -> String {
    let entries =
        options.iter().map(|(key, value)| format!("{}: {}", quote_string(key), quote_string(value)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}
