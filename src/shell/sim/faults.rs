//! The `sim` commands that break and mend things. They can happen in the middle of a request.

use crate::cluster::{Traffic, World};
use crate::error::{Error, Result};
use crate::protocol::{NodeId, duration_words};
use crate::settings::{self, Micros};
use crate::shell::arguments::{Arguments, choice, node_named};

const FAULTS: [&str; 8] = ["stop", "crash", "start", "split", "heal", "slow", "drop", "cancel"];

/// Whether a command takes effect at once when it is given during another.
pub fn is_fault(text: &str) -> bool {
    let mut words = text.trim_end_matches(';').split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("sim"))
        && words.next().is_some_and(|word| FAULTS.iter().any(|fault| word.eq_ignore_ascii_case(fault)))
}

/// `None` if `name` is not one of these commands.
pub(super) fn run(world: &mut World, name: &str, arguments: &mut Arguments) -> Option<Result<String>> {
    Some(match name {
        "stop" => power(world, arguments, true, World::stop, "stopped"),
        "crash" => power(world, arguments, true, World::crash, "crashed"),
        "start" => power(world, arguments, false, World::start, "started"),
        "wipe" => power(world, arguments, false, World::wipe, "wiped"),
        "split" => split(world, arguments),
        "slow" => slow(world, arguments),
        "skew" => skew(world, arguments),
        "drop" => drop_messages(world, arguments),
        "heal" => arguments.finish().map(|()| {
            world.heal();
            "The network is whole".to_owned()
        }),
        _ => return None,
    })
}

fn list(text: &str, world: &World) -> Result<Vec<NodeId>> {
    text.split(',').filter(|name| !name.is_empty()).map(|name| node_named(name, world)).collect()
}

fn names(nodes: &[NodeId]) -> String {
    nodes.iter().map(NodeId::to_string).collect::<Vec<_>>().join(", ")
}

/// Does `action` to nodes that are all `running`, or all not. Otherwise it does nothing.
fn power(
    world: &mut World,
    arguments: &mut Arguments,
    running: bool,
    action: fn(&mut World, NodeId) -> Result<()>,
    done: &str,
) -> Result<String> {
    let (rack, datacenter) = (arguments.option(&["--rack"])?, arguments.option(&["--dc"])?);
    let mut nodes = Vec::new();
    if rack.is_some() || datacenter.is_some() {
        arguments.finish()?;
        nodes.extend(world.ring().members().iter().filter(|node| {
            let at = world.ring().location(**node);
            rack.as_ref().is_none_or(|rack| *rack == at.rack)
                && datacenter.as_ref().is_none_or(|name| *name == at.datacenter)
                && world.node(**node).running == running
        }));
    } else {
        nodes = list(&arguments.rest().join(","), world)?;
    }
    nodes.sort_unstable();
    nodes.dedup();
    if nodes.is_empty() {
        return Err(
            Error::shell(format!("That names no node that could be {done}")).hint("Name one, such as node2.")
        );
    }
    // A node in the wrong state goes first, so that its refusal comes before any change.
    nodes.sort_by_key(|node| world.node(*node).running == running);
    nodes.iter().try_for_each(|node| action(world, *node))?;
    Ok(format!("{} {done}", names(&nodes)))
}

fn split(world: &mut World, arguments: &mut Arguments) -> Result<String> {
    let sides = arguments.rest().iter().map(|side| list(side, world)).collect::<Result<Vec<_>>>()?;
    let mut named = sides.concat();
    named.sort_unstable();
    if let Some(pair) = named.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::shell(format!("{} is named twice", pair[0])));
    }
    let rest: Vec<NodeId> =
        world.ring().members().iter().copied().filter(|node| !named.contains(node)).collect();
    let all: Vec<String> =
        sides.iter().chain([&rest]).filter(|side| !side.is_empty()).map(|side| names(side)).collect();
    if all.len() < 2 {
        return Err(Error::shell("A split needs two sides, such as `sim split node1,node2 node3`"));
    }
    world.split(&sides);
    Ok(format!("The network is split: {}", all.join(" | ")))
}

fn slow(world: &mut World, arguments: &mut Arguments) -> Result<String> {
    let node = arguments.node(world)?;
    let Micros(micros) = settings::read("The delay", &arguments.rest().concat())?;
    world.slow(node, micros);
    Ok(format!("Calls to {node} take {} longer", duration_words(micros)))
}

fn skew(world: &mut World, arguments: &mut Arguments) -> Result<String> {
    let node = arguments.node(world)?;
    let text = arguments.rest().concat();
    let Micros(micros) = settings::read("The skew", text.strip_prefix(['+', '-']).unwrap_or(&text))?;
    let skew = if text.starts_with('-') { -micros } else { micros };
    if world.now().plus_micros(skew).0 < 0 {
        return Err(Error::limit("A clock cannot be set to before 1970"));
    }
    world.node_mut(node).skew_micros = skew;
    Ok(format!("{node}'s clock is {} {}", duration_words(micros), if skew < 0 { "behind" } else { "ahead" }))
}

fn drop_messages(world: &mut World, arguments: &mut Arguments) -> Result<String> {
    let what = arguments.required("a message's number, or writes or reads and a node")?;
    if let Ok(id) = what.parse() {
        arguments.finish()?;
        let message = world.drop_message(id)?;
        return Ok(format!("Dropped the {} from {} to {}", message.verb.label(), message.from, message.to));
    }
    let traffic = choice("What to drop", &what, &[("writes", Traffic::Writes), ("reads", Traffic::Reads)])?;
    let node = arguments.node(world)?;
    arguments.finish()?;
    world.drop_traffic(node, traffic);
    Ok(format!("{node} loses all {what} until `sim heal`"))
}
