//! The nodetool commands that move data between nodes, or tidy up after it has moved.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::cluster::{Answer, RepairOptions, Response, Ticket, World};
use crate::error::{Error, Result};
use crate::protocol::NodeId;
use crate::schema::Table;
use crate::shell::CommandResult;
use crate::shell::arguments::{Arguments, node_named};

type Start = fn(&mut World, NodeId, &mut Arguments) -> Result<Ticket>;

/// A command that waits for a task. With `-h all` it goes from node to node.
#[derive(Clone)]
pub struct Operation {
    pub ticket: Ticket,
    further: VecDeque<(NodeId, Start, Arguments)>,
}

impl Operation {
    pub fn single(ticket: Ticket) -> Self {
        Self { ticket, further: VecDeque::new() }
    }

    /// `None` if `name` is not one of these commands.
    pub(super) fn start(
        world: &mut World,
        nodes: &[NodeId],
        name: &str,
        arguments: &Arguments,
    ) -> Option<Result<Self>> {
        let start: Start = match name {
            "repair" => repair,
            "rebuild" => rebuild,
            "decommission" | "removenode" | "move" if nodes.len() > 1 => {
                return Some(Err(Error::shell(format!("nodetool {name} runs on one node, not on all"))));
            }
            "decommission" => decommission,
            "removenode" => remove_node,
            "move" => move_node,
            _ => return None,
        };
        let further = nodes[1..].iter().map(|node| (*node, start, arguments.clone())).collect();
        Some(start(world, nodes[0], &mut arguments.clone()).map(|ticket| Self { ticket, further }))
    }

    /// Returns whether the command is over.
    pub fn receive(&mut self, answer: Answer, world: &mut World, result: &mut CommandResult) -> Result<bool> {
        if let Response::Report(report) = answer.map_err(|failure| failure.into_error())? {
            result.output += &report;
        }
        let Some((node, start, mut arguments)) = self.further.pop_front() else { return Ok(true) };
        world.require_running(node)?;
        self.ticket = start(world, node, &mut arguments)?;
        Ok(false)
    }
}

/// `[KEYSPACE [TABLE…]]`: all tables unless some are named.
pub(super) fn tables(world: &World, arguments: &mut Arguments) -> Result<Vec<Rc<Table>>> {
    arguments.flag(&["--"]);
    let words = arguments.rest();
    if let Some(option) = words.iter().find(|word| word.starts_with('-')) {
        return Err(Error::not_simulated(format!("The option {option} is not simulated"))
            .hint("`nodetool help` lists what is."));
    }
    let schema = world.schema();
    let Some((name, named)) = words.split_first() else { return Ok(schema.tables().cloned().collect()) };
    let keyspace = schema.keyspaces().find(|keyspace| keyspace.name == *name);
    let keyspace =
        keyspace.ok_or_else(|| Error::shell(format!("nodetool: Keyspace [{name}] does not exist.")))?;
    if named.is_empty() {
        return Ok(keyspace.tables.values().cloned().collect());
    }
    let unknown = |table: &str| Error::shell(format!("nodetool: Unknown keyspace/cf pair ({name}.{table})"));
    named.iter().map(|table| keyspace.tables.get(table).cloned().ok_or_else(|| unknown(table))).collect()
}

fn repair(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<Ticket> {
    let options = RepairOptions {
        full: arguments.flag(&["-full", "--full"]),
        primary_range: arguments.flag(&["-pr", "--partitioner-range"]),
        local_datacenter: arguments.flag(&["-local", "--in-local-dc"]),
        force: arguments.flag(&["-force", "--force"]),
    };
    world.repair(node, &tables(world, arguments)?, &options)
}

fn rebuild(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<Ticket> {
    arguments.flag(&["--"]);
    let datacenter = arguments.next();
    arguments.finish()?;
    world.require_steady()?;
    world.rebuild(node, datacenter.as_deref())
}

fn decommission(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<Ticket> {
    let force = arguments.flag(&["-f", "--force"]);
    arguments.finish()?;
    world.decommission(node, force)
}

fn remove_node(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<Ticket> {
    let id = arguments.required("the host ID of a dead node")?;
    arguments.finish()?;
    let by_id = world
        .nodes()
        .iter()
        .find(|other| other.host_id.to_string().eq_ignore_ascii_case(&id))
        .map(|other| other.id);
    let dead = by_id.or_else(|| node_named(&id, world).ok());
    world.remove_node(
        node,
        dead.ok_or_else(|| {
            Error::shell("nodetool: Host ID not found.").hint("`nodetool status` shows each node's.")
        })?,
    )
}

fn move_node(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<Ticket> {
    arguments.flag(&["--"]);
    let token = world.ring().partitioner.parse(&arguments.required("a token")?)?;
    arguments.finish()?;
    world.move_node(node, token)
}

pub(super) fn cleanup(world: &mut World, node: NodeId, arguments: &mut Arguments) -> Result<String> {
    let tables = tables(world, arguments)?;
    world.require_steady()?;
    let ring = world.ring().clone();
    for table in tables {
        let keyspace = world.keyspace_of(&table)?.clone();
        let replicates = |token| keyspace.replication.replicas(&ring, token).contains(&node);
        world.with_store(node, |store, cx, _| store.cleanup(table.id, &replicates, cx));
    }
    Ok(String::new())
}

/// An index has no files here, so there is only its name to check.
pub(super) fn rebuild_index(world: &World, arguments: &mut Arguments) -> Result<String> {
    let words = arguments.rest();
    if words.len() < 3 {
        return Err(Error::shell("nodetool: rebuild_index requires ks, cf and idx args"));
    }
    let table = tables(world, &mut Arguments::from(&words[..2]))?.swap_remove(0);
    match words[2..].iter().find(|name| table.indexes.iter().all(|index| index.name != **name)) {
        Some(name) => Err(Error::shell(format!("{table} has no index {name}"))),
        None => Ok(String::new()),
    }
}
