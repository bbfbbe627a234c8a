//! Which node a container, pod, folder or host stands for.

use crate::cluster::World;
use crate::error::{Error, Result};
use crate::protocol::NodeId;
use crate::shell::node_named;

/// The words that a node's number follows.
const NODE_WORDS: [&str; 6] = ["node", "cassandra", "cass", "cas", "dse", "scylla"];

pub enum Target {
    Unnamed,
    /// A node that may not exist, and what named it.
    Named(String, String),
    /// Why, as a sentence without its full stop.
    Unclear(String),
}

/// Each number in a name, with the word before it.
fn numbers(name: &str) -> Vec<(&str, &str)> {
    let (mut found, mut rest) = (Vec::new(), name);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |length| start + length);
        let word =
            rest[..start].trim_end_matches(['-', '_']).rsplit(|c: char| !c.is_ascii_alphabetic()).next();
        found.push((word.unwrap_or_default(), &rest[start..end]));
        rest = &rest[end..];
    }
    found
}

/// The number of the node in `cassandra-2`, `lab3_node2_1` or `db2`. A version, an address, a
/// container's ID and a place within a datacenter are no such number.
fn node_number(name: &str) -> Option<u32> {
    let name = name.to_ascii_lowercase();
    let numbers = numbers(&name);
    let is_id = name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_within = |(word, number): &(&str, &str)| {
        ["dc", "rack", "seed"].contains(word) && (*number != "1" || *word == "seed")
    };
    if is_id || name.contains('.') || numbers.iter().any(is_within) {
        return None;
    }
    match &numbers[..] {
        [(word, only)] if !["dc", "rack"].contains(word) && name.ends_with(only) => only.parse().ok(),
        _ => {
            NODE_WORDS.iter().find_map(|known| numbers.iter().find(|(word, _)| word == known))?.1.parse().ok()
        }
    }
}

impl Target {
    /// `by` is what has the name, such as "the container db2".
    pub fn named(name: &str, by: &str, world: &World) -> Self {
        let number = node_number(name).filter(|number| *number > 0);
        match (node_named(name, world), number) {
            (Ok(node), _) => Self::Named(node.to_string(), format!("for {by}")),
            (_, Some(number)) => Self::Named(format!("node{number}"), format!("for {by}")),
            _ if world.nodes().len() == 1 => Self::Named("node1".to_owned(), "the only node".to_owned()),
            _ => Self::Unclear(format!("Ringlab cannot tell which node {by} is")),
        }
    }

    /// Kubernetes counts from 0.
    pub fn pod(name: &str, world: &World) -> Self {
        let is_first_set =
            numbers(name).iter().all(|(word, number)| !["dc", "rack"].contains(word) || *number == "1");
        match name
            .rsplit_once('-')
            .and_then(|(_, ordinal)| ordinal.parse::<u16>().ok())
            .filter(|_| is_first_set)
        {
            Some(ordinal) => Self::Named(
                format!("node{}", u32::from(ordinal) + 1),
                format!("for the pod {name}, since pods count from 0"),
            ),
            None => Self::named("", &format!("the pod {name}"), world),
        }
    }

    /// A prompt's machine is as likely to be someone's laptop.
    pub fn if_node_like(host: &str, world: &World) -> Option<Self> {
        let is_like = numbers(&host.to_ascii_lowercase()).iter().any(|(word, _)| NODE_WORDS.contains(word));
        is_like.then(|| Self::named(host, &format!("the prompt's {host}"), world))
    }

    /// The innermost folder such as `node2`. `apache-cassandra-5` is a version.
    pub fn in_path(path: &str, world: &World) -> Option<Self> {
        let is_node = |folder: &&str| {
            let word = folder.trim_end_matches(|c: char| c.is_ascii_digit());
            word.len() < folder.len()
                && NODE_WORDS
                    .iter()
                    .any(|known| word.trim_end_matches(['-', '_']).eq_ignore_ascii_case(known))
        };
        let folder = path.rsplit('/').skip(1).find(is_node)?;
        Some(Self::named(folder, &format!("the folder {folder}"), world))
    }

    /// A program's own host option decides, unless it means the machine that the program runs on.
    pub fn connect_to(&mut self, host: Option<&str>, world: &World) {
        let is_itself =
            |host: &&str| ["localhost", "127.0.0.1"].contains(host) && !matches!(self, Self::Unnamed);
        if let Some(host) = host.filter(|host| !is_itself(host)) {
            *self = Self::named(host, &format!("the host {host}"), world);
        }
    }

    /// The node, and why that one.
    pub fn node(&self, world: &World) -> Result<(NodeId, String)> {
        let unclear = |why: &str| {
            Error::shell(why)
                .hint("A name such as node2 or cassandra-2 says which. So does `nodetool -h node2 …`.")
        };
        match self {
            Self::Named(name, why) => Ok((node_named(name, world)?, why.clone())),
            Self::Unnamed if world.nodes().len() == 1 => Ok((NodeId(0), "the only node".to_owned())),
            Self::Unnamed => Err(unclear("Nothing here says which node is meant")),
            Self::Unclear(why) => Err(unclear(why)),
        }
    }
}
