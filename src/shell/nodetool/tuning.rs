//! The nodetool commands for hints, timeouts and shutting down.

use crate::cluster::World;
use crate::error::{Error, Result};
use crate::protocol::NodeId;
use crate::query::system::RELEASE_VERSION;
use crate::settings::{self, Micros, Settings};
use crate::shell::arguments::{Arguments, node_named};
use crate::shell::columns;

/// `None` if `name` is not one of these commands.
pub(super) fn run(
    world: &mut World,
    node: NodeId,
    name: &str,
    arguments: &mut Arguments,
) -> Option<Result<String>> {
    let command: fn(&mut World, NodeId, &str, &mut Arguments) -> Result<String> = match name {
        "gettimeout" | "settimeout" | "getmaxhintwindow" | "setmaxhintwindow" => duration,
        "truncatehints" => truncate_hints,
        "repair_admin" => repair_sessions,
        "statusgossip" | "statusbinary" | "getcompactionthroughput" => plain,
        "version" | "stopdaemon" | "drain" | "statushandoff" | "listpendinghints" | "enablehandoff"
        | "disablehandoff" | "pausehandoff" | "resumehandoff" => plain,
        _ => return None,
    };
    Some(command(world, node, name, arguments))
}

/// The commands that take no arguments.
fn plain(world: &mut World, node: NodeId, name: &str, arguments: &mut Arguments) -> Result<String> {
    arguments.finish()?;
    match name {
        "version" => return Ok(format!("ReleaseVersion: {RELEASE_VERSION}")),
        "statusgossip" | "statusbinary" => return Ok("running".to_owned()),
        "getcompactionthroughput" => {
            return Ok(format!(
                "Current compaction throughput: {} MB/s",
                world.settings.compaction_throughput.0 >> 20
            ));
        }
        "stopdaemon" => return world.stop(node).map(|()| "Cassandra has shutdown.".to_owned()),
        "drain" => world.stop(node)?,
        "statushandoff" => {
            let running = world.settings.hinted_handoff_enabled && world.node(node).stores_hints;
            return Ok(format!("Hinted handoff is {}", if running { "running" } else { "not running" }));
        }
        "listpendinghints" => return Ok(pending_hints(world, node)),
        "enablehandoff" | "disablehandoff" => world.node_mut(node).stores_hints = name == "enablehandoff",
        _ => {
            world.node_mut(node).hints.paused = name == "pausehandoff";
            world.plan_hint_delivery(node);
        }
    }
    Ok(String::new())
}

/// A repair holds the console until it ends, so none is ever under way.
fn repair_sessions(_: &mut World, _: NodeId, _: &str, arguments: &mut Arguments) -> Result<String> {
    match arguments.rest().join(" ").as_str() {
        "" | "list" => Ok("no sessions".to_owned()),
        _ => Err(Error::not_simulated("Of nodetool repair_admin, only `list` is simulated")),
    }
}

fn truncate_hints(world: &mut World, node: NodeId, _: &str, arguments: &mut Arguments) -> Result<String> {
    let only = arguments.next().map(|name| node_named(&name, world)).transpose()?;
    arguments.finish()?;
    let hints = &mut world.node_mut(node).hints;
    for (target, _) in
        hints.counts().into_iter().filter(|(target, _)| only.is_none_or(|only| only == *target))
    {
        hints.forget_target(target);
    }
    Ok(String::new())
}

/// Hints are counted, where a real node counts the files that hold them.
fn pending_hints(world: &World, node: NodeId) -> String {
    let counts = world.node(node).hints.counts();
    if counts.is_empty() {
        return "This node does not have any pending hints".to_owned();
    }
    let mut rows =
        vec![["Host ID", "Address", "Rack", "DC", "Status", "Total hints"].map(str::to_owned).to_vec()];
    for (target, count) in counts {
        let at = world.ring().location(target).clone();
        let status = if world.node(node).believes_up(target) { "UP" } else { "DOWN" };
        let id = world.node(target).host_id.to_string();
        rows.push(vec![id, target.address(), at.rack, at.datacenter, status.to_owned(), count.to_string()]);
    }
    columns(&rows, " ").join("\n")
}

/// Settings are the whole cluster's, so setting one on a node sets it on all.
fn duration(world: &mut World, _: NodeId, name: &str, arguments: &mut Arguments) -> Result<String> {
    let (label, setting) = if name.ends_with("timeout") {
        let kind = arguments.required("a timeout type, such as read or write")?;
        (format!("timeout for type {kind}"), timeout(&mut world.settings, &kind)?)
    } else {
        ("max hint window".to_owned(), &mut world.settings.max_hint_window)
    };
    if name.starts_with("get") {
        return arguments.finish().map(|()| format!("Current {label}: {} ms", setting.0 / 1_000));
    }
    let millis: u32 = settings::read("The time in ms", &arguments.required("a time in ms")?)?;
    arguments.finish()?;
    *setting = Micros(i64::from(millis) * 1_000);
    Ok(String::new())
}

fn timeout<'a>(settings: &'a mut Settings, kind: &str) -> Result<&'a mut Micros> {
    Ok(match kind {
        "read" => &mut settings.read_request_timeout,
        "range" => &mut settings.range_request_timeout,
        "write" => &mut settings.write_request_timeout,
        "counterwrite" => &mut settings.counter_write_request_timeout,
        "cascontention" => &mut settings.cas_contention_timeout,
        "truncate" => &mut settings.truncate_request_timeout,
        "misc" => &mut settings.request_timeout,
        "internodeconnect" | "internodeuser" | "internodestreaminguser" => {
            return Err(Error::not_simulated(
                "Connections between nodes, and their timeouts, are not simulated",
            ));
        }
        _ => {
            return Err(Error::shell(
                "nodetool: Timeout type requires one of (read, range, write, counterwrite, cascontention, truncate, \
                 internodeconnect, internodeuser, internodestreaminguser, misc (general rpc_timeout_in_ms))",
            ));
        }
    })
}
