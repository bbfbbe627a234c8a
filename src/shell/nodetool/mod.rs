//! `nodetool`, and the tools that read SSTables. Each acts on one node, as the real ones do.

mod operations;
mod ring;
mod tuning;

use std::collections::BTreeMap;

pub(super) use operations::Operation;
use uuid::Uuid;

use super::arguments::{Arguments, node_named};
use super::help::{self, Entry};
use super::script::{Command, Dialect};
use super::session::Work;
use super::{CommandResult, Notice, Session, storage as storage_commands};
use crate::Bytes;
use crate::cluster::World;
use crate::error::{Error, Result};
use crate::protocol::{NodeId, Timestamp};
use crate::ring::Token;
use crate::schema::Schema;
use crate::storage::{self, Store};

pub const COMMANDS: &[Entry] = &[
    ("cleanup [KEYSPACE [TABLE…]]", "Drop the data of ranges that this node no longer replicates"),
    ("decommission [--force]", "Hand this node's ranges to others and leave the ring"),
    ("describecluster", "Print the name, snitch, partitioner and keyspaces of the cluster"),
    ("describering KEYSPACE", "Print each token range with its replicas"),
    ("disablehandoff", "Stop storing hints on this node"),
    ("drain", "Flush everything and leave the cluster, ready to be stopped"),
    ("enablehandoff", "Store hints on this node again"),
    ("getcompactionthroughput", "Print how fast compaction may write"),
    ("getendpoints KEYSPACE TABLE KEY", "Print the replicas of a partition key"),
    ("getmaxhintwindow", "Print for how many ms a down node gets hints"),
    ("gettimeout TYPE", "Print a timeout in ms"),
    ("gossipinfo", "Print what this node has heard of each node"),
    ("help", "List these commands"),
    ("listpendinghints", "Print the hints that this node holds"),
    ("move TOKEN", "Move this node to another token"),
    ("netstats", "Print this node's mode and its dropped messages"),
    ("pausehandoff", "Hold back the delivery of hints"),
    ("rebuild [DATACENTER]", "Stream this node's ranges to it from other replicas"),
    ("rebuild_index KEYSPACE TABLE INDEX", "Check that the index exists; here it has no files to rebuild"),
    ("removenode ID", "Take a dead node out of the ring, by its host ID or name"),
    ("repair [KEYSPACE [TABLE…]]", "Compare replicas and stream what differs: -full, -pr, -local, --force"),
    ("repair_admin list", "List the repairs under way"),
    ("resumehandoff", "Deliver hints again"),
    ("ring [KEYSPACE]", "Print every token with its node"),
    ("setmaxhintwindow MS", "Set for how long a down node gets hints"),
    ("settimeout TYPE MS", "Set a timeout"),
    ("status [KEYSPACE]", "Print each node's state, load and share of the data"),
    ("statusbinary", "Print whether this node takes clients"),
    ("statusgossip", "Print whether this node gossips"),
    ("statushandoff", "Print whether this node stores hints"),
    ("stopdaemon", "Shut this node down"),
    ("truncatehints [NODE]", "Throw away the hints that this node holds"),
    ("upgradesstables [KEYSPACE [TABLE…]]", "Rewrite SSTables of an older format, of which there are none"),
    ("version", "Print the version of Cassandra that is simulated"),
];

/// Real commands that Ringlab has no counterpart for.
const NOT_SIMULATED: &str = "assassinate bootstrap cidrfilteringstats clientstats datapaths disableauditlog \
    disablebinary disablefullquerylog disablegossip disablehintsfordc enableauditlog enablebinary \
    enablefullquerylog enablegossip enablehintsfordc failuredetector gcstats getbatchlogreplaythrottle \
    getcolumnindexsize getconcurrency getconcurrentcompactors getdefaultrf getlogginglevels getseeds \
    getstreamthroughput gettraceprobability invalidatecountercache invalidatekeycache invalidaterowcache join \
    profileload proxyhistograms rangekeysample recompress_sstables refresh refreshsizeestimates reloadlocalschema \
    reloadseeds reloadssl reloadtriggers relocatesstables replaybatchlog resetlocalschema scrub setcachecapacity \
    setcompactionthreshold setcompactionthroughput setconcurrentcompactors setdefaultrf sethintedhandoffthrottlekb \
    setlogginglevel setstreamthroughput settraceprobability sjk stop toppartitions tpstats verify viewbuildstatus";

/// One node, as the commands that work on its storage see it.
pub struct Tool<'a, 'b> {
    pub node: NodeId,
    pub host_id: Uuid,
    pub datacenter: &'a str,
    pub rack: &'a str,
    pub tokens: &'a [Token],
    pub started: Timestamp,
    pub store: &'a mut Store,
    pub cx: &'a mut storage::Context<'b>,
    pub schema: &'a Schema,
    /// The keyspace chosen with `USE`.
    pub keyspace: Option<&'a str>,
    /// Files that the user gave or saved.
    pub files: &'a mut BTreeMap<String, Bytes>,
    pub downloads: &'a mut Vec<(String, Vec<u8>)>,
}

pub(super) fn with_tool<R>(session: &mut Session, node: NodeId, action: impl FnOnce(&mut Tool) -> R) -> R {
    let Session { world, driver, files, notices, .. } = session;
    let (location, tokens) =
        (world.ring().location(node).clone(), world.ring().tokens_of(node).collect::<Vec<_>>());
    let (host_id, started) = (world.node(node).host_id, world.node(node).started);
    let mut downloads = Vec::new();
    let outcome = world.with_store(node, |store, cx, schema| {
        action(&mut Tool {
            node,
            host_id,
            datacenter: &location.datacenter,
            rack: &location.rack,
            tokens: &tokens,
            started,
            store,
            cx,
            schema,
            keyspace: driver.keyspace.as_deref(),
            files,
            downloads: &mut downloads,
        })
    });
    notices.extend(downloads.into_iter().map(|(name, bytes)| Notice::Download(name, bytes)));
    outcome
}

/// Takes out `-h`. Without it the node is node1; `all` is every running node.
pub(super) fn hosts(session: &Session, arguments: &mut Arguments) -> Result<Vec<NodeId>> {
    match arguments.option(&["-h", "--host"])?.as_deref() {
        None => Ok(vec![NodeId(0)]),
        Some("all") => match session.world.running_nodes().collect::<Vec<_>>() {
            none if none.is_empty() => {
                Err(Error::shell("No node is running").hint("`sim start node1` starts one."))
            }
            running => Ok(running),
        },
        Some(name) => Ok(vec![node_named(name, &session.world)?]),
    }
}

/// Runs `action` on each node. With several, each one's output stands under its name.
pub(super) fn on_each(
    nodes: &[NodeId],
    result: &mut CommandResult,
    mut action: impl FnMut(NodeId) -> Result<String>,
) -> Result<Work> {
    for &node in nodes {
        let output = action(node)?;
        if nodes.len() == 1 {
            result.output = output;
        } else if !output.is_empty() {
            result.output.push_str(&format!("== {node} ==\n{}\n", output.trim_end_matches('\n')));
        }
    }
    Ok(Work::Settling)
}

pub(super) fn run(session: &mut Session, command: &Command, result: &mut CommandResult) -> Result<Work> {
    let mut arguments = Arguments::new(command.text())?;
    let tool = arguments.required("a name")?.to_lowercase();
    let nodes = hosts(session, &mut arguments)?;
    if command.dialect == Dialect::SstableTool {
        let words = arguments.rest();
        return on_each(&nodes, result, |node| {
            with_tool(session, node, |on| storage_commands::offline(&tool, &words, on))
        });
    }
    let mut name = arguments.next().unwrap_or_else(|| "help".to_owned());
    while ["-p", "--port", "-u", "--username", "-pw", "--password"].contains(&name.as_str()) {
        if arguments.next().is_some_and(|port| port != "7199") && ["-p", "--port"].contains(&name.as_str()) {
            return Err(Error::shell("Every node's JMX port is 7199")
                .hint("Name the node instead: nodetool -h node2 …"));
        }
        name = arguments.required("a command")?;
    }
    if name == "help" {
        result.output = help::nodetool();
        return Ok(Work::Done);
    }
    nodes.iter().try_for_each(|node| connect(&session.world, *node))?;
    if name == "removenode" && arguments.clone().rest() == ["status"] {
        // A removal holds the console until it ends.
        return on_each(&nodes, result, |_| Ok("RemovalStatus: No token removals in process.".to_owned()));
    }
    if let Some(operation) = Operation::start(&mut session.world, &nodes, &name, &arguments) {
        return Ok(Work::Operation(Box::new(operation?)));
    }
    on_each(&nodes, result, |node| run_on(session, node, &name, arguments.clone()))
}

fn connect(world: &World, node: NodeId) -> Result<()> {
    if !world.node(node).running {
        let message = format!(
            "nodetool: Failed to connect to '{}:7199' - ConnectException: 'Connection refused'.",
            node.address()
        );
        return Err(Error::shell(message)
            .hint(format!("{node} is down. Ask another node with -h, or run `sim start {node}`.")));
    }
    Ok(())
}

fn run_on(session: &mut Session, node: NodeId, name: &str, mut arguments: Arguments) -> Result<String> {
    let world = &mut session.world;
    match name {
        "cleanup" => return operations::cleanup(world, node, &mut arguments),
        "upgradesstables" => return operations::tables(world, &mut arguments).map(|_| String::new()),
        "rebuild_index" => return operations::rebuild_index(world, &mut arguments),
        _ => {}
    }
    if let Some(output) = ring::run(world, node, name, &mut arguments)
        .or_else(|| tuning::run(world, node, name, &mut arguments))
    {
        return output;
    }
    let words = arguments.rest();
    with_tool(session, node, |tool| storage_commands::nodetool(name, &words, tool))
        .unwrap_or_else(|| Err(unknown(name, &words)))
}

fn unknown(name: &str, words: &[String]) -> Error {
    if NOT_SIMULATED.split(' ').any(|known| known == name) {
        return Error::not_simulated(format!("nodetool {name} is not simulated"))
            .hint("`nodetool help` lists what is.");
    }
    let hint = match name {
        "cfstats" | "cfhistograms" => format!("Cassandra 5.0 calls it `nodetool table{}`.", &name[2..]),
        _ => help::suggestion("nodetool", name),
    };
    let all = [&[name.to_owned()], words].concat().join(", ");
    Error::shell(format!("nodetool: Found unexpected parameters: [{all}]")).hint(hint)
}
