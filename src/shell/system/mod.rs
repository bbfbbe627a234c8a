//! Lines for the operating system's shell, as lab sheets have them: `docker exec cassandra-2 nodetool
//! status`, `./node3/bin/nodetool flush`, `ccm node2 stop`, `cqlsh -e "…"`.
//!
//! The wrappers are peeled off until a program is left that the console has. Each may name a node,
//! and the console says which one it took. Nothing here starts a process.

mod containers;
mod dsbulk;
mod target;

use target::Target;

use super::arguments::Arguments;
use super::script::{Command, Dialect, Script, program};
use super::session::Work;
use super::{CommandResult, Session, nodetool};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{NodeId, Span};

/// These print the same on any node of a healthy cluster, and change nothing.
const ABOUT_THE_CLUSTER: [&str; 7] =
    ["status", "ring", "version", "help", "describecluster", "describering", "getendpoints"];
const CQLSH_OPTIONS: [&str; 11] = [
    "-u",
    "--username",
    "-p",
    "--password",
    "--cqlshrc",
    "--credentials",
    "--cqlversion",
    "--encoding",
    "--connect-timeout",
    "--request-timeout",
    "--protocol-version",
];

/// Where the user has gone, with `docker exec -it … bash` or `cqlsh`. `EXIT` comes back.
#[derive(Clone, Default)]
pub(super) struct Visit {
    pub terminal: Option<NodeId>,
    pub in_cqlsh: bool,
}

/// A line on its way to being understood.
struct Line<'a> {
    session: &'a mut Session,
    result: &'a mut CommandResult,
    text: &'a str,
    words: Arguments,
    target: Target,
}

pub(super) fn run(session: &mut Session, command: &Command, result: &mut CommandResult) -> Result<Work> {
    let world = &session.world;
    let inside =
        session.visit.terminal.map(|node| Target::named(&node.to_string(), "the shell that is open", world));
    let prompted = command.host().and_then(|host| Target::if_node_like(host, world));
    let target = prompted.or(inside).unwrap_or(Target::Unnamed);
    let mut line = Line { session, result, text: command.text(), words: Arguments::from(&[][..]), target };
    // A path for Windows, whose backslashes escape nothing.
    let (first, rest) = command.text().split_at(command.text().find(' ').unwrap_or(0));
    line.read(&(first.replace('\\', "/") + rest))?;
    for _ in 0..limits::WRAPPERS.most {
        if let Some(work) = line.peel()? {
            return Ok(work);
        }
    }
    Err(limits::WRAPPERS.error())
}

fn no_shell(what: &str) -> Error {
    Error::not_simulated(format!("Ringlab has no operating system to run {what}"))
        .hint("It runs cqlsh, nodetool and the SSTable tools, also through docker, kubectl or ccm. HELP lists more.")
}

impl Line<'_> {
    fn read(&mut self, text: &str) -> Result<()> {
        let (text, piped) = text.split_at(pipe_in(text));
        if !piped.is_empty() && !piped.starts_with("2>") {
            self.note(format!("Left out `{piped}`: Ringlab has no pipes."));
        }
        let words = Arguments::new(text.trim_end_matches([' ', '&']))?.rest();
        limits::SHELL_WORDS.check(words.len())?;
        self.words = Arguments::from(&words[..]);
        Ok(())
    }

    fn note(&mut self, note: String) {
        self.result.remarks.notes.push(note);
    }

    /// Takes off one wrapper, or else runs the program.
    fn peel(&mut self) -> Result<Option<Work>> {
        let path = self.words.required("a program to run")?;
        if let Some(target) = Target::in_path(&path, &self.session.world) {
            self.target = target;
        }
        Ok(Some(match program(&path) {
            "sudo" | "winpty" => return self.operand(&["-u"]).map(|first| self.put_back(first)),
            "docker" | "podman" | "docker-compose" => return self.docker(),
            "kubectl" => return self.kubectl(),
            "ccm" => return self.ccm(),
            "bash" | "sh" => match self.words.option(&["-c", "-lc"])? {
                Some(inner) if Script::new(&inner).count() > 1 => {
                    return Err(no_shell("several commands in one"));
                }
                Some(inner) => return self.read(&inner).map(|()| None),
                None => {
                    self.words.finish().map_err(|_| no_shell("a shell script")).and_then(|()| self.enter())?
                }
            },
            tool @ ("nodetool" | "sstabledump" | "sstablemetadata") => self.tool(tool)?,
            "cqlsh" => self.cqlsh()?,
            "dsbulk" => return Err(dsbulk::refusal(self.whole(), &mut self.words)),
            "cassandra" => self.power("start")?,
            "systemctl" | "service" => {
                let is_verb = |word: &&String| ["start", "stop", "restart"].contains(&word.as_str());
                let words = self.words.rest();
                let is_ours = words.iter().any(|word| word.starts_with("cassandra"));
                self.power(words.iter().find(is_verb).filter(|_| is_ours).ok_or_else(|| no_shell(&path))?)?
            }
            "kill" | "pkill" => {
                return Err(no_shell(&path)
                    .hint("`sim stop node2` shuts a node down, and `sim crash node2` is kill -9."));
            }
            "sleep" => {
                let time = self.words.required("a time")?;
                let unit = if time.ends_with(char::is_alphabetic) { "" } else { "s" };
                self.console(&joined(&["sim", "wait", &(time + unit)]))?
            }
            "cassandra-stress" => {
                return Err(no_shell(&path).hint("`sim load TABLE --rows 10000` writes generated rows."));
            }
            other => return Err(no_shell(other)),
        }))
    }

    /// The next word that is no option. `valued` are the options that take a word of their own.
    fn operand(&mut self, valued: &[&str]) -> Result<String> {
        loop {
            match self.words.required("more words")? {
                option if valued.contains(&option.as_str()) => drop(self.words.next()),
                option if option.starts_with('-') => {}
                operand => return Ok(operand),
            }
        }
    }

    fn put_back(&mut self, word: String) -> Option<Work> {
        self.words = Arguments::from(&[vec![word], self.words.rest()].concat()[..]);
        None
    }

    fn whole(&self) -> Span {
        Span { start: 0, end: self.text.len() as u32 }
    }

    /// The node to act on. `on_first` is the console's command for node1, which a refusal offers.
    fn node(&mut self, on_first: &str) -> Result<NodeId> {
        let (node, why) = self
            .target
            .node(&self.session.world)
            .map_err(|error| error.fix("Use node1", self.whole(), on_first))?;
        self.note(format!("On {node}, {why}."));
        Ok(node)
    }

    /// Runs a command of the console in this one's place.
    fn console(&mut self, text: &str) -> Result<Work> {
        self.script(Script::new(text))
    }

    /// A lone command gives this line's result. Several follow it, each with its own.
    fn script(&mut self, script: Script) -> Result<Work> {
        let mut rest = script.clone();
        let Some(only) = rest.next().filter(|_| rest.is_finished()) else {
            self.session.add_script(script);
            return Ok(Work::Done);
        };
        self.session.execute(&only, self.result).map_err(|mut error| {
            let inside = self.text.find(&format!("\"{}", only.text())).map(|at| at as u32 + 1);
            let moved = |span: Span| inside.map(|by| Span { start: span.start + by, end: span.end + by });
            error.span = error.span.and_then(moved);
            let fix = error.fix.take().filter(|fix| !fix.replacement.contains('"'));
            error.fix = fix.and_then(|fix| Some(crate::protocol::Fix { span: moved(fix.span)?, ..fix }));
            error.cluster_fix = None;
            error
        })
    }

    fn tool(&mut self, tool: &str) -> Result<Work> {
        let host = self.words.option(&["-h", "--host"])?;
        let words = self.words.rest();
        let on = |node: &str| {
            joined(
                &[tool, "-h", node].into_iter().chain(words.iter().map(String::as_str)).collect::<Vec<_>>(),
            )
        };
        let world = &self.session.world;
        self.target.connect_to(host.as_deref(), world);
        let is_general = words
            .iter()
            .find(|word| !word.starts_with('-'))
            .is_none_or(|name| ABOUT_THE_CLUSTER.contains(&name.as_str()));
        let text = match &self.target {
            _ if host.as_deref() == Some("all") => on("all"),
            Target::Unnamed if self.result.command.dialect != Dialect::System => on("node1"),
            Target::Unnamed => {
                self.note("On node1, because nothing here names a node.".to_owned());
                on("node1")
            }
            Target::Unclear(why) if is_general && tool == "nodetool" => {
                self.note(format!("{why}, so node1 answers."));
                on("node1")
            }
            _ => on(&self.node(&on("node1"))?.to_string()),
        };
        let command = Script::new(&text).next().ok_or_else(|| no_shell(tool))?;
        nodetool::run(self.session, &command, self.result).map_err(Error::unplaced)
    }

    fn cqlsh(&mut self) -> Result<Work> {
        let text = self.words.option(&["-e", "--execute"])?;
        let file = self.words.option(&["-f", "--file", "<"])?;
        let keyspace = self.words.option(&["-k", "--keyspace"])?;
        while self.words.option(&CQLSH_OPTIONS)?.is_some() {}
        self.words.flag(&[
            "--ssl",
            "--debug",
            "--no-color",
            "--color",
            "-C",
            "--tty",
            "-t",
            "--disable-history",
        ]);
        if self.words.flag(&["--version"]) {
            return self.console("SHOW VERSION");
        }
        let (host, port) = (self.words.next(), self.words.next());
        if let Some(odd) = host.iter().chain(&port).find(|word| word.starts_with(['-', '<', '–', '—'])) {
            return Err(Error::shell(format!("cqlsh has no option {odd}"))
                .hint("It takes -e, -f and -k, after a plain hyphen."));
        }
        self.words.finish()?;
        self.target.connect_to(host.as_deref(), &self.session.world);
        if let Some(port) = port.filter(|port| port != "9042") {
            self.target = Target::Unclear(format!("Ringlab cannot tell which node has the port {port}"));
        }
        let node = match &self.target {
            Target::Unnamed => None,
            Target::Unclear(why) => {
                self.note(format!("{why}, so the driver chooses the coordinator."));
                None
            }
            _ => Some(self.node("cqlsh")?),
        };
        let script = match (text, file) {
            (Some(text), _) => Some(Script::new(&text)),
            (_, Some(path)) => Some(self.session.read_script(&path, self.result)?),
            _ => None,
        };
        if script.is_some() {
            self.session.open_subshell(node, self.result)?;
        } else if node.is_some() {
            (self.session.driver.pinned, self.session.visit.in_cqlsh) = (node, true);
            self.note("It coordinates every request until EXIT.".to_owned());
        } else {
            self.note("This console is cqlsh already.".to_owned());
        }
        if let Some(name) = keyspace {
            let exists = self.session.world.schema().keyspace(&name).is_some();
            self.console(&format!(
                "USE {};",
                crate::cql::quote_name(&if exists { name } else { name.to_lowercase() })
            ))?;
        }
        script.map_or(Ok(Work::Done), |script| self.script(script))
    }

    /// A shell on the node, in which `nodetool` means that node.
    fn enter(&mut self) -> Result<Work> {
        if let Target::Unclear(why) = &self.target {
            self.note(format!("{why}. nodetool acts on node1 unless -h names another."));
        } else if !matches!(self.target, Target::Unnamed) {
            self.session.visit.terminal = Some(self.node("bash")?);
            self.note("nodetool and cqlsh mean that node until EXIT.".to_owned());
        }
        Ok(Work::Done)
    }

    fn power(&mut self, verb: &str) -> Result<Work> {
        let node = self
            .node(&format!("sim {} node1", if verb == "restart" { "stop node1; sim start" } else { verb }))?;
        self.power_nodes(verb, &node.to_string())
    }

    fn power_nodes(&mut self, verb: &str, nodes: &str) -> Result<Work> {
        match verb {
            "restart" => self.console(&format!("sim stop {nodes}\nsim start {nodes}")),
            _ => self.console(&format!("sim {verb} {nodes}")),
        }
    }
}

/// Where the first pipe or redirection outside quotes starts, or else the line's length.
fn pipe_in(line: &str) -> usize {
    let (mut quote, mut escaped) = (None, false);
    let is_sign = |(at, byte): &(usize, u8)| {
        match (quote, *byte) {
            _ if std::mem::take(&mut escaped) => {}
            (None | Some(b'"'), b'\\') => escaped = true,
            (None, b'\'' | b'"') => quote = Some(*byte),
            (None, _) => return matches!(line.as_bytes()[*at..], [b'|' | b'>', ..] | [b'2', b'>', ..]),
            (Some(open), _) => quote = Some(open).filter(|open| open != byte),
        }
        false
    };
    line.bytes().enumerate().find(is_sign).map_or(line.len(), |(at, _)| at)
}

/// Words as one line, from which a shell gets them back.
fn joined(words: &[&str]) -> String {
    shlex::try_join(words.iter().copied()).unwrap_or_default()
}
