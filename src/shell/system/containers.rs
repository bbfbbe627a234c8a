//! `docker`, `kubectl` and `ccm`: the programs that hold a course's nodes.

use super::{Line, Target, no_shell};
use crate::error::Result;
use crate::shell::session::Work;

const NEW_CLUSTER: &str = "The nodes are running already. `sim cluster --nodes 3` makes a new cluster, `sim add` adds \
    a node, and `nodetool status` lists them.";

impl Line<'_> {
    pub(super) fn docker(&mut self) -> Result<Option<Work>> {
        let mut verb = self.operand(&["-f", "--file", "-p"])?;
        if verb == "compose" || verb == "container" {
            verb = self.operand(&["-f", "--file", "-p"])?;
        }
        let verb = match verb.as_str() {
            "exec" => {
                let name = self.operand(&["-u", "--user", "-e", "--env", "-w", "--workdir"])?;
                self.target = Target::named(&name, &format!("the container {name}"), &self.session.world);
                return Ok(None);
            }
            "cp" => {
                self.note(
                    "There is nothing to copy: SOURCE and COPY find a file under any folder.".to_owned(),
                );
                return Ok(Some(Work::Done));
            }
            "kill" => "crash",
            verb @ ("stop" | "start" | "restart") => verb,
            "pause" | "unpause" => {
                let hint = "`sim split node2` cuts a node off as a pause does, and `sim heal` ends that.";
                return Err(no_shell(&format!("docker {verb}")).hint(hint));
            }
            _ => return Err(no_shell(&format!("docker {verb}")).hint(NEW_CLUSTER)),
        };
        let mut nodes = Vec::new();
        while let Ok(name) = self.operand(&["-t", "--time", "--timeout", "-s", "--signal"]) {
            self.target = Target::named(&name, &format!("the container {name}"), &self.session.world);
            let on_first =
                if verb == "restart" { "docker restart node1".into() } else { format!("sim {verb} node1") };
            nodes.push(self.node(&on_first)?.to_string());
        }
        self.power_nodes(verb, &nodes.join(" ")).map(Some)
    }

    pub(super) fn kubectl(&mut self) -> Result<Option<Work>> {
        const VALUED: [&str; 5] = ["-n", "--namespace", "-c", "--container", "--context"];
        let verb = self.operand(&VALUED)?;
        if verb != "exec" {
            return Err(no_shell(&format!("kubectl {verb}")).hint(NEW_CLUSTER));
        }
        self.target = Target::pod(&self.operand(&VALUED)?, &self.session.world);
        self.operand(&VALUED).map(|program| self.put_back(program))
    }

    pub(super) fn ccm(&mut self) -> Result<Option<Work>> {
        let mut verb = self.words.required("a node or a command")?;
        let is_for_one = verb.starts_with("node") && verb != "nodetool";
        if is_for_one {
            self.target = Target::named(&verb, &format!("ccm's {verb}"), &self.session.world);
            verb = self.words.required("a command")?;
        }
        match verb.as_str() {
            "stop" | "start" => {
                let is_start = verb == "start";
                let verb = if self.words.flag(&["--not-gently"]) { "crash" } else { &verb };
                if is_for_one {
                    return self.power(verb).map(Some);
                }
                let world = &self.session.world;
                let nodes =
                    world.ring().members().iter().filter(|node| world.node(**node).running != is_start);
                match nodes.map(ToString::to_string).collect::<Vec<_>>().join(" ") {
                    none if none.is_empty() => self.note(format!("There is no node left to {verb}.")),
                    nodes => return self.power_nodes(verb, &nodes).map(Some),
                }
                Ok(Some(Work::Done))
            }
            "cqlsh" | "nodetool" => {
                let words: Vec<String> = (self.words.rest().into_iter())
                    .filter(|word| word != "--")
                    .map(|word| if word == "-x" && verb == "cqlsh" { "-e".to_owned() } else { word })
                    .collect();
                self.words = words[..].into();
                Ok(self.put_back(verb))
            }
            "status" | "ring" | "flush" | "compact" | "repair" | "cleanup" | "drain" | "decommission"
            | "version" => {
                if !is_for_one && ["flush", "compact", "repair", "cleanup", "drain"].contains(&verb.as_str())
                {
                    self.put_back("--host=all".to_owned());
                }
                self.put_back(verb);
                self.tool("nodetool").map(Some)
            }
            _ => Err(no_shell(&format!("ccm {verb}")).hint(NEW_CLUSTER)),
        }
    }
}
