//! A real Cassandra cluster on loopback, which plays scripts.
//!
//! CQL and cqlsh's commands go to cqlsh (`python/player.py`), and the tools run in one warm JVM
//! (`java/Tools.java`). The nodes read the time of day from a file, through Cassandra's own
//! `cassandra.clock` setting: each command takes a millisecond, and `sim wait` really does age the
//! data. Of the other `sim` commands only `stop`, `crash`, `start` and `coordinator` have a real counterpart.

mod clock;
mod install;
mod node;
mod paths;
mod pipe;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::script::Audience;
use crate::{Answer, Command, Player, Script, answer};
use clock::Clock;
use node::Node;
use pipe::Pipe;

const POLL: Duration = Duration::from_millis(100);
const MAX_POLLS: u32 = 2400;

pub struct Cassandra {
    network: u8,
    nodes: Vec<Node>,
    clock: Clock,
    cqlsh: Pipe,
    /// Started when first needed.
    tools: Option<Pipe>,
}

#[derive(Deserialize)]
struct CqlshReply {
    kind: Option<String>,
    text: String,
}

#[derive(Deserialize)]
struct ToolReply {
    status: i32,
    printed: String,
}

fn network_folder(network: u8) -> PathBuf {
    install::folder().join(format!("127.{network}.0"))
}

fn wait_for(event: &str, mut has_happened: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..MAX_POLLS {
        if has_happened()? {
            return Ok(());
        }
        std::thread::sleep(POLL);
    }
    bail!("gave up waiting for {event}")
}

impl Cassandra {
    /// Starts `count` empty nodes at 127.`network`.0.1 and up. They end when this is dropped.
    pub fn start(network: u8, count: usize) -> Result<Self> {
        let mut nodes: Vec<_> = (1..=count as u8).map(|number| Node::new(network, number)).collect();
        if let Some(node) = nodes.iter().find(|node| node.is_listening()) {
            bail!("{} is in use; choose another with --network", node.address);
        }
        install::everything()?;
        let sh = xshell::Shell::new()?;
        sh.remove_path(network_folder(network))?;
        let clock = Clock::create(&sh.create_dir(network_folder(network))?.join("clock"))?;
        #[expect(clippy::disallowed_methods, reason = "the real server lives in real time")]
        let began = std::time::Instant::now();
        let seed = nodes[0].address;
        for (index, node) in nodes.iter_mut().enumerate() {
            let offset = ((index as u128) << 64) / count as u128;
            node.configure(seed, i64::MIN.wrapping_add_unsigned(offset as u64))?;
            node.start()?;
        }
        println!("Cassandra started in {:.1} s.", began.elapsed().as_secs_f64());
        Self::connect(network, nodes, clock)
    }

    /// Uses the node that `conformance serve` is running.
    pub fn attach(network: u8) -> Result<Self> {
        let node = Node::new(network, 1);
        let clock = Clock::open(&network_folder(network).join("clock")).ok().filter(|_| node.is_listening());
        let clock = clock
            .with_context(|| format!("run `cargo xtask conformance serve --network {network}` first"))?;
        Self::connect(network, vec![node], clock)
    }

    fn connect(network: u8, nodes: Vec<Node>, clock: Clock) -> Result<Self> {
        let cqlsh = Pipe::open(&mut install::cqlsh(), network_folder(network).join("cqlsh.log"))?;
        Ok(Self { network, nodes, clock, cqlsh, tools: None })
    }

    fn cqlsh(&mut self, action: &str, text: &str) -> Result<Answer> {
        let reply: CqlshReply = self.cqlsh.ask(&json!({ "action": action, "text": text }))?;
        Ok(match reply.kind {
            Some(kind) => Answer::Refused { kind, message: reply.text },
            None => Answer::Printed(reply.text),
        })
    }

    fn coordinate_with(&mut self, node: usize) -> Result<()> {
        self.cqlsh("connect", &self.nodes[node].address.to_string()).map(drop)
    }

    fn tool(&mut self, tool: &str, node: usize, arguments: &[String]) -> Result<ToolReply> {
        let tools = match &mut self.tools {
            Some(tools) => tools,
            absent => {
                let log = network_folder(self.network).join("tools.log");
                absent.insert(Pipe::open(self.nodes[0].java().arg("Tools"), log)?)
            }
        };
        tools.ask(&json!({ "tool": tool, "jmxPort": self.nodes[node].jmx_port, "arguments": arguments }))
    }

    fn order(&mut self, action: &str, node: usize) -> Result<()> {
        let reply = self.tool(action, node, &[])?;
        ensure!(reply.status == 0, "cannot {action}: {}", reply.printed);
        Ok(())
    }

    /// Waits for background flushes and compactions, as a command in Ringlab does.
    fn settle(&mut self, node: usize) -> Result<()> {
        if self.nodes[node].is_listening() { self.order("settle", node) } else { Ok(()) }
    }

    fn node_named(&self, name: &str) -> Result<usize> {
        let is_named = |n: &usize| name == format!("node{}", n + 1) || name == format!("127.0.0.{}", n + 1);
        (0..self.nodes.len()).find(is_named).with_context(|| format!("the real cluster has no {name}"))
    }

    fn run_tool(&mut self, mut words: Vec<String>) -> Result<Answer> {
        ensure!(!words.is_empty(), "unbalanced quotes");
        let tool = words.remove(0);
        let nodes = match words.windows(2).position(|pair| pair[0] == "-h") {
            Some(at) => match words.drain(at..at + 2).nth(1).unwrap_or_default().as_str() {
                "all" => (0..self.nodes.len()).collect(),
                name => vec![self.node_named(name)?],
            },
            None => vec![0],
        };
        let mut printed = String::new();
        for node in nodes {
            self.settle(node)?;
            for arguments in paths::calls(&self.nodes[node], &tool, &words)? {
                let reply = self.tool(&tool, node, &arguments)?;
                if reply.status != 0 {
                    let message = answer::complaint(&reply.printed).to_owned();
                    return Ok(Answer::Refused { kind: "Shell".into(), message });
                }
                printed.extend([reply.printed.trim_end(), "\n"]);
            }
            self.settle(node)?;
        }
        Ok(Answer::Printed(printed))
    }

    /// A node looks for compactions every minute, so a wait that long includes a look. Gossip and
    /// hints run on real time, so in a cluster a wait of 10 to 59 seconds really takes that long.
    fn wait(&mut self, millis: i64) -> Result<()> {
        self.clock.advance(millis)?;
        if self.nodes.len() > 1 && (10_000..60_000).contains(&millis) {
            std::thread::sleep(Duration::from_millis(millis.unsigned_abs()));
        }
        if millis >= 60_000 { self.order_all(&["lookForCompactions", "settle"]) } else { Ok(()) }
    }

    /// Does nothing until a script has needed the tools.
    fn order_all(&mut self, actions: &[&str]) -> Result<()> {
        for node in 0..self.nodes.len() {
            if self.tools.is_some() && self.nodes[node].is_listening() {
                actions.iter().try_for_each(|action| self.order(action, node))?;
            }
        }
        Ok(())
    }

    /// A change of schema flushes, which can set off a compaction. If that runs beside the build of an
    /// index, the index sometimes loses rows or fails, so it is made to wait its turn.
    fn run_cql(&mut self, command: &Command) -> Result<Answer> {
        let builds_index = command.starts_with("CREATE INDEX") || command.starts_with("CREATE CUSTOM");
        if builds_index {
            self.order_all(&["holdCompactions"])?;
        }
        let answer = self.cqlsh("cql", &command.text)?;
        if builds_index {
            self.order_all(&["releaseCompactions", "lookForCompactions"])?;
        }
        if ["CREATE", "ALTER", "DROP"].iter().any(|verb| command.starts_with(verb)) {
            self.order_all(&["settle"])?;
        }
        Ok(answer)
    }

    fn simulate(&mut self, command: &Command) -> Result<()> {
        if let Some(millis) = command.wait_millis() {
            return self.wait(millis);
        }
        match command.words().iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["sim", "cluster", "--nodes", count] if count == self.nodes.len().to_string() => return Ok(()),
            ["sim", "coordinator", name] => return self.coordinate_with(self.node_named(name)?),
            ["sim", "crash", name] => return self.node_named(name).and_then(|node| self.nodes[node].crash()),
            ["sim", "stop", name] => self.node_named(name).and_then(|node| self.nodes[node].stop())?,
            ["sim", "start", name] => self.node_named(name).and_then(|node| self.nodes[node].start())?,
            _ => bail!("a real cluster cannot play this command"),
        }
        self.await_gossip()
    }

    /// Waits until each running node knows which are running, and cqlsh has reconnected.
    fn await_gossip(&mut self) -> Result<()> {
        let running: Vec<_> = (0..self.nodes.len()).filter(|&node| self.nodes[node].is_listening()).collect();
        for &node in &running {
            wait_for("gossip", || {
                let status = self.tool("nodetool", node, &["status".into()])?.printed;
                Ok(status.lines().filter(|line| line.starts_with("UN")).count() == running.len())
            })?;
        }
        if running.is_empty() { Ok(()) } else { self.cqlsh("await_node", "").map(drop) }
    }
}

impl Player for Cassandra {
    fn begin(&mut self, script: &Script) -> Result<i64> {
        ensure!(script.nodes() == self.nodes.len(), "{} needs {} nodes", script.name, script.nodes());
        for node in self.nodes.iter_mut().filter(|node| !node.is_listening()) {
            node.start()?;
        }
        self.clock.advance(1)?;
        self.coordinate_with(0)?;
        if self.nodes.len() > 1 {
            self.await_gossip()?;
        }
        self.cqlsh("drop_keyspaces", "")?;
        if script.commands.iter().any(|command| command.audience() == Audience::Tool) {
            self.run_tool(Command::new("nodetool -h all clearsnapshot --all").words())?;
            self.nodes.iter().try_for_each(Node::sweep)?;
        }
        self.clock.next_start()
    }

    fn run(&mut self, command: &Command) -> Result<Answer> {
        self.clock.advance(1)?;
        let answer = match command.audience() {
            Audience::Server => self.run_cql(command)?,
            Audience::Cqlsh => self.cqlsh("cqlsh", &command.text)?,
            Audience::Tool => self.run_tool(command.words())?,
            Audience::Simulator => self.simulate(command).map(|()| Answer::Printed(String::new()))?,
        };
        Ok(answer.map_text(|text| text.replace(&format!("127.{}.0.", self.network), "127.0.0.")))
    }
}
