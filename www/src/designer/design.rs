//! The choices for a new cluster, and the command that makes it.

use ringlab_protocol::{ClusterView, shell_word};

use crate::partitioner::{PARTITIONERS, Partitioner};
use crate::widgets::{datacenters, distinct, members};

const STOCK_NAME: &str = "datacenter1";

#[derive(Clone, PartialEq)]
pub struct Design {
    /// Names and node counts.
    pub datacenters: Vec<(String, usize)>,
    pub racks: usize,
    pub tokens: usize,
    /// An index into [`PARTITIONERS`].
    pub partitioner: usize,
    pub placing: Placing,
    /// For [`Placing::Chosen`], as typed.
    pub chosen: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    Even,
    Random,
    Chosen,
}

impl Design {
    fn new(datacenters: &[(&str, usize)], racks: usize, tokens: usize, partitioner: &str) -> Self {
        Self {
            datacenters: datacenters.iter().map(|(name, nodes)| ((*name).to_owned(), *nodes)).collect(),
            racks,
            tokens,
            partitioner: Partitioner::index(partitioner),
            placing: Placing::Even,
            chosen: String::new(),
        }
    }

    pub fn of(cluster: &ClusterView) -> Self {
        let size = |name| (name, members(cluster).filter(|node| node.datacenter == name).count());
        let sizes: Vec<_> = datacenters(cluster).into_iter().map(size).collect();
        let racks = distinct(members(cluster).map(|node| node.rack.as_str())).len();
        let tokens = members(cluster).next().map_or(1, |node| node.token_count.max(1) as usize);
        Self::new(&sizes, racks, tokens, &cluster.partitioner)
    }

    pub fn examples() -> [(&'static str, Self); 5] {
        [
            ("Toy ring", Self::new(&[(STOCK_NAME, 4)], 1, 1, "toy")),
            ("Vnodes", Self::new(&[(STOCK_NAME, 6)], 1, 16, "murmur3")),
            ("Three racks", Self::new(&[(STOCK_NAME, 6)], 3, 1, "murmur3")),
            ("Two sites", Self::new(&[("east", 3), ("west", 3)], 1, 1, "murmur3")),
            ("Large", Self::new(&[(STOCK_NAME, 48)], 3, 256, "murmur3")),
        ]
    }

    pub fn nodes(&self) -> usize {
        self.datacenters.iter().map(|(_, nodes)| nodes).sum()
    }

    /// One more of the same size. A lone stock name gives way to a short one that goes with the new.
    pub fn add_datacenter(&mut self) {
        if let [(name, _)] = &mut self.datacenters[..]
            && name == STOCK_NAME
        {
            "dc1".clone_into(name);
        }
        let mut names = (self.datacenters.len() + 1..).map(|number| format!("dc{number}"));
        let name = names.find(|name| self.datacenters.iter().all(|(other, _)| other != name));
        self.datacenters.push((name.unwrap_or_default(), self.datacenters[0].1));
    }

    /// Chosen tokens start out evenly spaced, for the user to change.
    pub fn place(&mut self, placing: Placing) {
        self.placing = placing;
        let (partitioner, nodes) = (&PARTITIONERS[self.partitioner], self.nodes());
        let token = |node| partitioner.token(partitioner.stop_at(node as f64 / nodes as f64));
        self.chosen = (1..=nodes).map(token).collect::<Vec<_>>().join(", ");
    }

    pub fn command(&self) -> String {
        let mut command = "sim cluster".to_owned();
        match &self.datacenters[..] {
            [(name, nodes)] if name == STOCK_NAME => command += &format!(" --nodes {nodes}"),
            all => {
                for (name, nodes) in all {
                    command += &format!(" --dc {}", shell_word(&format!("{}:{nodes}", name.trim())));
                }
            }
        }
        if self.placing == Placing::Chosen {
            let tokens: Vec<_> = self.chosen.split([',', ' ']).filter(|token| !token.is_empty()).collect();
            command += &format!(" --initial-tokens {}", shell_word(&tokens.join(",")));
        } else if self.tokens > 1 {
            command += &format!(" --tokens {}", self.tokens);
        }
        if self.placing == Placing::Random {
            command += " --allocation random";
        }
        if self.racks > 1 {
            command += &format!(" --racks {}", self.racks);
        }
        if self.partitioner > 0 {
            command += &format!(" --partitioner {}", PARTITIONERS[self.partitioner].name);
        }
        command
    }
}
