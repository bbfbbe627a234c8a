//! The nodetool commands that describe the ring, as the node that is asked believes it to be.

use std::fmt::Write as _;

use crate::cluster::World;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::storage::size_words;
use crate::protocol::{Membership, NodeId};
use crate::query::system::{CLUSTER_NAME, RELEASE_VERSION, schema_version};
use crate::ring::Replication;
use crate::schema::system;
use crate::shell::arguments::Arguments;
use crate::shell::columns;

const MEANINGLESS: &str = "Note: Non-system keyspaces don't have the same replication settings, effective ownership information is meaningless";

/// `None` if `name` is not one of these commands.
pub(super) fn run(
    world: &World,
    node: NodeId,
    name: &str,
    arguments: &mut Arguments,
) -> Option<Result<String>> {
    let report = Report { world, asked: node };
    let output = match name {
        "status" => report.ownership(arguments).map(|shares| report.status(shares.as_deref())),
        "ring" => report.ownership(arguments).map(|shares| report.ring(shares.as_deref())),
        "getendpoints" => report.endpoints(&arguments.rest()),
        "describering" => {
            arguments.required("a keyspace").and_then(|keyspace| report.describe_ring(&keyspace))
        }
        "describecluster" => Ok(report.describe_cluster()),
        "netstats" => Ok(report.netstats()),
        "gossipinfo" => Ok(report.gossip_info()),
        _ => return None,
    };
    Some(output.and_then(|output| arguments.finish().map(|()| output)))
}

struct Report<'a> {
    world: &'a World,
    asked: NodeId,
}

impl Report<'_> {
    fn is_up(&self, node: NodeId) -> bool {
        self.world.node(self.asked).believes_up(node)
    }

    fn state(&self, node: NodeId) -> String {
        format!("{:?}", self.world.node(node).membership)
    }

    /// The nodes of the ring, and one that is joining it.
    fn known(&self) -> impl Iterator<Item = NodeId> {
        self.world.nodes().iter().filter(|node| node.membership != Membership::Left).map(|node| node.id)
    }

    /// A joining node is listed with the tokens that it has announced.
    fn tokens_of(&self, node: NodeId) -> Vec<String> {
        let is_joining = self.world.node(node).membership == Membership::Joining;
        let ring = self.world.next_ring().filter(|_| is_joining).unwrap_or(self.world.ring());
        ring.tokens_of(node).map(|token| ring.partitioner.print(token)).collect()
    }

    fn netstats(&self) -> String {
        let node = self.world.node(self.asked);
        let line = |[pool, active, pending, completed, dropped]: [&str; 5]| {
            format!("{pool:25}{active:>10}{pending:>10}{completed:>15}{dropped:>10}\n")
        };
        format!("Mode: {}\nNot sending any streams.\n", self.state(self.asked).to_uppercase())
            + &line(["Pool Name", "Active", "Pending", "Completed", "Dropped"])
            + &line(["Small messages", "n/a", "0", &node.served.to_string(), &node.shed.to_string()])
    }

    fn load(&self, node: NodeId) -> String {
        size_words(self.world.node(node).store.load_bytes())
    }

    /// Each datacenter with its nodes, in the order of their names.
    fn datacenters(&self) -> Vec<(&str, Vec<NodeId>)> {
        let ring = self.world.ring();
        let nodes_of =
            |name: &str| self.known().filter(|node| ring.location(*node).datacenter == name).collect();
        let mut all: Vec<(&str, Vec<NodeId>)> =
            ring.datacenters().iter().map(|each| (&*each.name, nodes_of(&each.name))).collect();
        all.retain(|(_, nodes)| !nodes.is_empty());
        all.sort_unstable();
        all
    }

    fn replication(&self, keyspace: &str) -> Result<&Replication> {
        let found = self.world.schema().keyspace(keyspace).map(|keyspace| &keyspace.replication);
        found.ok_or_else(|| Error::shell(format!("Error: The keyspace {keyspace}, does not exist")))
    }

    /// The replication that all of the user's keyspaces share, if they do.
    fn common_replication(&self) -> Option<Replication> {
        // With no keyspace of the user's, Cassandra reports on system_traces.
        let mut all = self.world.schema().keyspaces().map(|keyspace| &keyspace.replication);
        let first = all.next().cloned().unwrap_or(Replication::Simple { factor: 2 });
        all.all(|other| *other == first).then_some(first)
    }

    fn ownership(&self, arguments: &mut Arguments) -> Result<Option<Vec<f64>>> {
        arguments.flag(&["-r", "--resolve-ip", "--"]);
        let replication = match arguments.next() {
            Some(keyspace) => Some(self.replication(&keyspace)?.clone()),
            None => self.common_replication(),
        };
        Ok(replication.map(|replication| self.world.ring().effective_shares(&replication)))
    }

    fn status(&self, shares: Option<&[f64]>) -> String {
        let ring = self.world.ring();
        // The real tool shows the token itself only when each datacenter has but one.
        let one_token_each = ring.tokens().len() == self.datacenters().len();
        let line = |[state, address, load, count, owns, id, token, rack]: [String; 8]| {
            if one_token_each {
                vec![state, address, load, owns, id, token, rack]
            } else {
                vec![state, address, load, count, owns, id, rack]
            }
        };
        let mut sections = Vec::new();
        for (name, nodes) in self.datacenters() {
            let owns = if shares.is_some() { "Owns (effective)" } else { "Owns" };
            let mut rows = vec![line(
                ["--", "Address", "Load", "Tokens", owns, "Host ID", "Token", "Rack"].map(str::to_owned),
            )];
            rows.extend(nodes.into_iter().map(|node| {
                line([
                    format!("{}{}", if self.is_up(node) { "U" } else { "D" }, &self.state(node)[..1]),
                    node.address(),
                    self.load(node),
                    self.tokens_of(node).len().to_string(),
                    shares
                        .filter(|_| ring.members().contains(&node))
                        .map_or("?".to_owned(), |shares| format!("{:.1}%", 100.0 * shares[node.index()])),
                    self.world.node(node).host_id.to_string(),
                    self.tokens_of(node).swap_remove(0),
                    ring.location(node).rack.clone(),
                ])
            }));
            let title = format!("Datacenter: {name}");
            let (rule, table) = ("=".repeat(title.chars().count()), columns(&rows, "  ").join("\n"));
            sections.push(format!(
                "{title}\n{rule}\nStatus=Up/Down\n|/ State=Normal/Leaving/Joining/Moving\n{table}\n\n"
            ));
        }
        sections.concat() + if shares.is_some() { "" } else { MEANINGLESS }
    }

    fn ring(&self, shares: Option<&[f64]>) -> String {
        let ring = self.world.ring();
        let line = |[address, rack, status, state, load, owns, token]: [&str; 7]| {
            format!("{address:16}{rack:12}{status:7}{state:8}{load:16}{owns:20}{token:44}\n")
        };
        let mut out = String::from("\n");
        for (name, nodes) in self.datacenters() {
            let _ = writeln!(out, "Datacenter: {name}\n==========");
            out += &line(["Address", "Rack", "Status", "State", "Load", "Owns", "Token"]);
            let tokens: Vec<_> = ring.tokens().iter().filter(|(_, node)| nodes.contains(node)).collect();
            match tokens[..] {
                [_, .., (last, _)] => out += &line(["", "", "", "", "", "", &ring.partitioner.print(*last)]),
                _ => out.push('\n'),
            }
            for &(token, node) in tokens {
                let owns =
                    shares.map_or("?".to_owned(), |shares| format!("{:.2}%", 100.0 * shares[node.index()]));
                let (status, rack) =
                    (if self.is_up(node) { "Up" } else { "Down" }, &ring.location(node).rack);
                out += &line([
                    &node.address(),
                    rack,
                    status,
                    &self.state(node),
                    &self.load(node),
                    &owns,
                    &ring.partitioner.print(token),
                ]);
            }
            out.push('\n');
        }
        if ring.tokens().len() > ring.members().len() {
            out += "  Warning: \"nodetool ring\" is used to output all the tokens of a node.\n  \
                    To view status related info of a node use \"nodetool status\" instead.\n\n";
        }
        out + "\n  " + if shares.is_some() { "" } else { MEANINGLESS }
    }

    fn endpoints(&self, words: &[String]) -> Result<String> {
        let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| *word != "--").collect();
        let [keyspace, table, key] = words[..] else {
            return Err(Error::shell(
                "nodetool: getendpoints requires keyspace, table and partition key arguments",
            ));
        };
        let schema = self.world.schema();
        let found = schema
            .keyspace(keyspace)
            .ok_or_else(|| Error::shell(format!("nodetool: Unknown keyspace '{keyspace}'")))?;
        let table = schema.table(keyspace, table).ok_or_else(|| {
            Error::shell(format!("nodetool: Unknown table '{table}' in keyspace '{keyspace}'"))
        })?;
        let columns = table.partition_key();
        let parts = if columns.len() == 1 { vec![key.to_owned()] } else { split_key(key) };
        if parts.len() != columns.len() {
            return Err(Error::shell(format!("The partition key of {table} has {} columns", columns.len()))
                .hint("Join their values with colons, and write a colon inside a value as '\\:'."));
        }
        let values = columns.iter().zip(&parts).map(|(column, part)| column.ty.from_text(part));
        let values =
            values.collect::<Result<Vec<_>>>().map_err(|error| Error::shell(format!("error: {error}")))?;
        let ring = self.world.ring();
        let replicas = found.replication.replicas(ring, ring.partitioner.token(&table.join_key(&values)));
        Ok(replicas.iter().map(|node| node.address() + "\n").collect())
    }

    fn describe_ring(&self, keyspace: &str) -> Result<String> {
        let missing = |_| Error::shell(format!("error: No such keyspace: {keyspace}"));
        let (ring, replication) = (self.world.ring(), self.replication(keyspace).map_err(missing)?);
        let replicas = ring.members().len().min(replication.total() as usize);
        limits::DESCRIBED_REPLICAS.check(ring.tokens().len() * replicas)?;
        let mut out = format!("Schema Version:{}\nTokenRange: \n", schema_version(self.world.schema()));
        for (index, (end, _)) in ring.tokens().iter().enumerate() {
            let replicas = replication.replicas_of_range(ring, index);
            let addresses = replicas.iter().map(|node| node.address()).collect::<Vec<_>>().join(", ");
            let details = replicas.iter().map(|node| {
                let at = ring.location(*node);
                format!(
                    "EndpointDetails(host:{}, datacenter:{}, rack:{})",
                    node.address(),
                    at.datacenter,
                    at.rack
                )
            });
            let _ = writeln!(
                out,
                "\tTokenRange(start_token:{}, end_token:{}, endpoints:[{addresses}], rpc_endpoints:[{addresses}], endpoint_details:[{}])",
                ring.partitioner.print(ring.range(index).start),
                ring.partitioner.print(*end),
                details.collect::<Vec<_>>().join(", "),
            );
        }
        Ok(out)
    }

    fn describe_cluster(&self) -> String {
        let ring = self.world.ring();
        let (up, down): (Vec<NodeId>, Vec<NodeId>) =
            ring.members().iter().partition(|node| self.is_up(**node));
        let list = |nodes: &[NodeId], port: &str| {
            nodes.iter().map(|node| node.address() + port).collect::<Vec<_>>().join(", ")
        };
        let mut out = format!(
            "Cluster Information:\n\tName: {CLUSTER_NAME}\n\tSnitch: org.apache.cassandra.locator.{}\n\
             \tDynamicEndPointSnitch: enabled\n\tPartitioner: {}\n\tSchema versions:\n\t\t{}: [{}]\n\n",
            if ring.is_flat() { "SimpleSnitch" } else { "GossipingPropertyFileSnitch" },
            ring.partitioner.class_name(),
            schema_version(self.world.schema()),
            list(&up, ""),
        );
        if !down.is_empty() {
            let _ = writeln!(out, "\t\tUNREACHABLE: [{}]\n", list(&down, ""));
        }
        let [joining, moving, leaving] = [Membership::Joining, Membership::Moving, Membership::Leaving]
            .map(|state| self.world.nodes().iter().filter(|node| node.membership == state).count());
        let (live, unreachable) = (up.len(), down.len());
        let _ = writeln!(
            out,
            "Stats for all nodes:\n\tLive: {live}\n\tJoining: {joining}\n\tMoving: {moving}\n\tLeaving: {leaving}\n\tUnreachable: {unreachable}\n\nData Centers: "
        );
        for (name, nodes) in self.datacenters() {
            let _ = writeln!(
                out,
                "\t{name} #Nodes: {} #Down: {}",
                nodes.len(),
                nodes.iter().filter(|node| down.contains(node)).count()
            );
        }
        let _ = writeln!(
            out,
            "\nDatabase versions:\n\t{RELEASE_VERSION}: [{}]\n\nKeyspaces:",
            list(ring.members(), ":7000")
        );
        let stored = self.world.schema().all_keyspaces().into_iter();
        for keyspace in stored.filter(|keyspace| system::kind(&keyspace.name) != Some(system::Kind::Virtual))
        {
            let class = match &keyspace.replication {
                Replication::Local => "LocalStrategy {}".to_owned(),
                Replication::Simple { factor } => format!("SimpleStrategy {{replication_factor={factor}}}"),
                Replication::NetworkTopology(factors) => {
                    let factors: Vec<_> =
                        factors.iter().map(|(name, factor)| format!("{name}={factor}")).collect();
                    format!("NetworkTopologyStrategy {{{}}}", factors.join(", "))
                }
            };
            let _ = writeln!(out, "\t{} -> Replication class: {class}", keyspace.name);
        }
        if self.common_replication().is_none() { format!("{out}\n{MEANINGLESS}") } else { out }
    }

    fn gossip_info(&self) -> String {
        let ring = self.world.ring();
        let mut out = String::new();
        for &id in ring.members() {
            let (node, at, address) = (self.world.node(id), ring.location(id), id.address());
            let last_heard = self.world.node(self.asked).marked_down(id).unwrap_or(self.world.now());
            let beat = 26 + (last_heard.seconds().0 - node.started.seconds().0).max(0);
            let token = self.tokens_of(id).swap_remove(0);
            let _ = writeln!(
                out,
                "/{address}\n  generation:{}\n  heartbeat:{beat}\n  STATUS:24:NORMAL,{token}\n  LOAD:{beat}:{}.0\n  SCHEMA:12:{}\n  DC:8:{}\n  RACK:10:{}\n  \
                 RELEASE_VERSION:5:{RELEASE_VERSION}\n  RPC_ADDRESS:4:{address}\n  NET_VERSION:1:12\n  HOST_ID:2:{}\n  RPC_READY:26:{}\n  \
                 NATIVE_ADDRESS_AND_PORT:3:{address}:9042\n  STATUS_WITH_PORT:23:NORMAL,{token}\n  SSTABLE_VERSIONS:6:big-nb\n  TOKENS:22:<hidden>",
                node.started.seconds().0,
                node.store.load_bytes(),
                schema_version(self.world.schema()),
                at.datacenter,
                at.rack,
                node.host_id,
                self.is_up(id),
            );
        }
        out
    }
}

/// Splits `a:b` at each colon that is not written `\:`.
fn split_key(key: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for piece in key.split(':') {
        match parts.last_mut() {
            Some(open) if open.ends_with('\\') => open.replace_range(open.len() - 1.., &format!(":{piece}")),
            _ => parts.push(piece.to_owned()),
        }
    }
    parts
}
