//! A schema to try things on, beside a cluster that stays as it is.

use std::rc::Rc;

use crate::Rng;
use crate::cluster::World;
use crate::cql::ast::{Change, QualifiedName, Statement};
use crate::cql::{self, quote_name, quote_string};
use crate::error::Result;
use crate::protocol::{Consistency, NodeId};
use crate::query::{self, Context, Plan};
use crate::ring::Token;
use crate::schema::{Keyspace, Schema, Table};

/// Where a typed table goes when no keyspace is in use.
const OWN_KEYSPACE: &str = "lab";

#[derive(Clone)]
pub struct Workbench<'a> {
    pub world: &'a World,
    pub schema: Schema,
    pub keyspace: Option<String>,
    /// The statements that would bring the cluster's schema to this one.
    pub script: Vec<String>,
    /// The cluster's tables and types that others of the same name stand in for.
    pub displaced: Vec<String>,
}

impl<'a> Workbench<'a> {
    pub fn new(world: &'a World, keyspace: Option<&str>) -> Self {
        let keyspace = keyspace.map(str::to_owned);
        Self { world, schema: world.schema().clone(), keyspace, script: Vec::new(), displaced: Vec::new() }
    }

    /// Plans a statement as a coordinator would, with Cassandra's warnings.
    pub fn plan(&self, statement: &Statement) -> Result<(Plan, Vec<String>)> {
        let mut warnings = Vec::new();
        let plan = self.with_context(&mut warnings, &mut |cx| query::plan(statement, cx))?;
        Ok((plan, warnings))
    }

    pub fn table(&self, name: &QualifiedName) -> Result<Rc<Table>> {
        self.with_context(&mut Vec::new(), &mut |cx| cx.table(name).cloned())
    }

    fn with_context<R>(&self, warnings: &mut Vec<String>, act: &mut dyn FnMut(&mut Context) -> R) -> R {
        act(&mut Context {
            schema: &self.schema,
            keyspace: self.keyspace.as_deref(),
            settings: &self.world.settings,
            partitioner: self.world.ring().partitioner,
            now: self.world.now(),
            // Each new table must draw another id.
            rng: &mut Rng::with_seed(self.script.len() as u64),
            uuid_clock: &mut 0,
            paged: true,
            page_size: crate::client::DEFAULT_PAGE_SIZE,
            consistency: Consistency::One,
            cluster: &self.world.seen_from(NodeId::default()),
            warnings,
            notes: &mut Vec::new(),
            failed_call: None,
        })
    }

    /// Carries out a definition or a `USE`, and passes over any other statement. A pasted table
    /// gets the keyspace that it lacks, and stands in for the cluster's table of the same name.
    pub fn define(&mut self, text: &str) -> Result<()> {
        let statement = cql::parse(text)?;
        match &statement {
            Statement::Use(keyspace) => self.provide(keyspace)?,
            Statement::Define(definition) => match &definition.change {
                Change::CreateKeyspace(name, _) if self.schema.keyspace(name).is_some() => return Ok(()),
                Change::CreateTable(table) => self.make_room(&table.name)?,
                Change::CreateView(view) => self.make_room(&view.name)?,
                Change::CreateType(name, _) => self.make_room_for_type(name)?,
                _ => {}
            },
            _ => return Ok(()),
        }
        match self.plan(&statement)?.0 {
            Plan::Schema(schema) => self.schema = schema,
            Plan::Use(keyspace) => self.keyspace = Some(keyspace),
            _ => {}
        }
        self.script.push(super::words::terminated(text));
        Ok(())
    }

    fn provide(&mut self, keyspace: &str) -> Result<()> {
        if self.schema.keyspace(keyspace).is_some() {
            return Ok(());
        }
        let ring = self.world.ring();
        let datacenter = &ring.location(ring.members()[0]).datacenter;
        let nodes = ring.members().iter().filter(|node| ring.location(**node).datacenter == *datacenter);
        self.define(&format!(
            "CREATE KEYSPACE {} WITH replication = {{'class': 'NetworkTopologyStrategy', {}: {}}}",
            quote_name(keyspace),
            quote_string(datacenter),
            nodes.count().min(3)
        ))
    }

    fn home_of(&mut self, name: &QualifiedName) -> Result<String> {
        if name.keyspace.is_none() && self.keyspace.is_none() {
            self.define(&format!("USE {OWN_KEYSPACE}"))?;
        }
        let home = name.keyspace.as_deref().or(self.keyspace.as_deref()).unwrap_or_default().to_owned();
        self.provide(&home).map(|()| home)
    }

    fn make_room(&mut self, name: &QualifiedName) -> Result<()> {
        let home = self.home_of(name)?;
        if let Some(keyspace) = self.schema.keyspace(&home)
            && let Some(old) = keyspace.tables.get(&*name.name).filter(|old| self.is_stored(old))
        {
            self.displaced.push(old.to_string());
            let mut keyspace = Keyspace::clone(keyspace);
            keyspace.tables.retain(|_, table| {
                table.id != old.id && table.view.as_ref().is_none_or(|view| view.base != old.id)
            });
            self.schema.put_keyspace(keyspace);
        }
        Ok(())
    }

    fn make_room_for_type(&mut self, name: &QualifiedName) -> Result<()> {
        let home = self.home_of(name)?;
        let stored = self.world.schema().keyspace(&home).and_then(|own| own.types.get(&*name.name));
        if let Some((keyspace, stored)) = self.schema.keyspace(&home).zip(stored) {
            let mut keyspace = Keyspace::clone(keyspace);
            keyspace.types.retain(|_, own| !Rc::ptr_eq(own, stored));
            self.displaced.push(format!("{}.{}", quote_name(&home), quote_name(&name.name)));
            self.schema.put_keyspace(keyspace);
        }
        Ok(())
    }

    /// Whether the cluster has this table, and not only the workbench.
    pub fn is_stored(&self, table: &Table) -> bool {
        self.world.schema().table_by_id(table.id).is_some()
    }

    pub fn replicas(&self, table: &Table, token: Token) -> Vec<NodeId> {
        let keyspace = self.schema.keyspace(&table.keyspace);
        keyspace.map(|own| own.replication.replicas(self.world.ring(), token).to_vec()).unwrap_or_default()
    }

    /// How a statement must name a table that stands beside `neighbour`.
    pub fn name_beside(&self, neighbour: &Table, name: &str) -> String {
        if self.keyspace.as_ref() == Some(&neighbour.keyspace) {
            quote_name(name).into_owned()
        } else {
            format!("{}.{}", quote_name(&neighbour.keyspace), quote_name(name))
        }
    }
}
