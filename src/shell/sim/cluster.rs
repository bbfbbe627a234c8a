//! `sim cluster` makes a new, empty cluster with stock settings, and `sim add` grows it.

use crate::cluster::{Design, World};
use crate::error::{Error, Result};
use crate::protocol::{ClusterEvent, plural};
use crate::ring::allocate::Allocation;
use crate::ring::{Location, Partitioner};
use crate::settings::{self, Settings};
use crate::shell::arguments::{Arguments, choice, node_named};
use crate::shell::nodetool::Operation;
use crate::shell::session::Work;
use crate::shell::{CommandResult, Session};

pub(super) fn create(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let seed = arguments.parsed("--seed")?.unwrap_or(session.seed);
    let design = design(arguments)?;
    let mut world = World::new(&design, Settings::clone(&session.stock), session.world.now(), seed)?;
    let (nodes, tokens) = (world.nodes().len() as u32, design.tokens_per_node);
    world.events = session.world.events.take();
    world.emit(|_| ClusterEvent::ClusterCreated { nodes, tokens });

    (session.world, session.seed, session.table) = (world, seed, None);
    session.driver = session.driver.reconnected(seed);
    session.loaded.clear();
    session.prepared.clear();
    Ok(format!(
        "A new cluster of {}, with {} each",
        plural(nodes.into(), "node"),
        plural(tokens.into(), "token")
    ))
}

fn design(arguments: &mut Arguments) -> Result<Design> {
    let nodes: Option<u32> = arguments.parsed("--nodes")?;
    let mut design = Design::with_nodes(nodes.unwrap_or(3));
    let named = std::iter::from_fn(|| arguments.option(&["--dc"]).transpose());
    let named = named.map(|text| datacenter(&text?)).collect::<Result<Vec<_>>>()?;
    if !named.is_empty() {
        let total: u64 = named.iter().map(|(_, count)| u64::from(*count)).sum();
        if nodes.is_some_and(|nodes| u64::from(nodes) != total) {
            return Err(Error::shell(format!("--nodes disagrees with the {total} nodes that --dc gives")));
        }
        design.datacenters = named;
    }
    design.racks = arguments.parsed("--racks")?.unwrap_or(1);
    design.tokens_per_node = arguments.parsed("--tokens")?.unwrap_or(1);
    if let Some(name) = arguments.option(&["--partitioner"])? {
        design.partitioner = Partitioner::named(&name)?;
    }
    if let Some(name) = arguments.option(&["--allocation"])? {
        design.allocation = choice(
            "--allocation",
            &name,
            &[("balanced", Allocation::Balanced), ("random", Allocation::Random)],
        )?;
    }
    if let Some(list) = arguments.option(&["--initial-tokens"])? {
        design.initial_tokens =
            list.split(',').map(|text| design.partitioner.parse(text)).collect::<Result<_>>()?;
    }
    arguments.finish()?;
    Ok(design)
}

fn datacenter(text: &str) -> Result<(String, u32)> {
    match text.rsplit_once(':') {
        Some((name, count)) if (1..=64).contains(&name.len()) => {
            Ok((name.to_owned(), settings::read("The number of nodes", count)?))
        }
        _ => Err(Error::shell(format!(
            "--dc takes a name of up to 64 bytes and a number of nodes, such as east:3, not '{text}'"
        ))),
    }
}

pub(super) fn add(world: &mut World, arguments: &mut Arguments, result: &mut CommandResult) -> Result<Work> {
    let waits = !arguments.flag(&["--no-wait"]);
    let ticket = if let Some(name) = arguments.option(&["--replace"])? {
        arguments.finish()?;
        world.replace(node_named(&name, world)?)?
    } else {
        let first = world.ring().location(world.ring().members()[0]).clone();
        let datacenter = arguments.option(&["--dc"])?.unwrap_or(first.datacenter);
        let location = Location { datacenter, rack: arguments.option(&["--rack"])?.unwrap_or(first.rack) };
        if [&location.datacenter, &location.rack].iter().any(|name| !(1..=64).contains(&name.len())) {
            return Err(Error::shell("The name of a datacenter or a rack must have 1 to 64 bytes"));
        }
        let token =
            arguments.option(&["--token"])?.map(|text| world.ring().partitioner.parse(&text)).transpose()?;
        arguments.finish()?;
        world.bootstrap(location, token)?
    };
    if waits {
        return Ok(Work::Operation(Box::new(Operation::single(ticket))));
    }
    result.output = format!("node{} is joining; it will stream in 30 seconds", world.nodes().len());
    Ok(Work::Done)
}
