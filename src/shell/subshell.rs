//! `SOURCE`, `cqlsh -e` and `cqlsh -f`. Each is another cqlsh: its keyspace, consistency level and
//! node last only as long as its commands.

use super::script::Script;
use super::session::Work;
use super::{CommandResult, Session, files};
use crate::cql::{self, TokenKind};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Consistency, NodeId};

/// What the shell outside had.
#[derive(Clone)]
struct Outer {
    /// How many scripts were waiting.
    scripts: usize,
    keyspace: Option<String>,
    level: Consistency,
    /// Only if the subshell has a node of its own.
    pinned: Option<Option<NodeId>>,
}

#[derive(Clone, Default)]
pub(super) struct Subshells {
    /// The innermost last.
    open: Vec<Outer>,
    opened: u32,
    /// How many commands had started before those of the outermost, and how many will have after.
    span: (u64, u64),
}

pub(super) fn source(session: &mut Session, text: &str, result: &mut CommandResult) -> Result<Work> {
    let argument = text["source".len()..].trim_end_matches(';').trim();
    let mut tokens = cql::tokens(argument);
    let path = match (tokens.next(), tokens.next()) {
        (Some(only), None) if matches!(only.kind, TokenKind::String | TokenKind::QuotedName) => {
            cql::unquote(only.text(argument))
        }
        _ => {
            return Err(
                Error::shell("Improper SOURCE command.").hint("Name a file in quotes: SOURCE 'lab.cql'")
            );
        }
    };
    let script = session.read_script(&path, result)?;
    session.open_subshell(None, result)?;
    session.add_script(script);
    Ok(Work::Done)
}

impl Session {
    pub(super) fn read_script(&self, path: &str, result: &mut CommandResult) -> Result<Script> {
        let script = Script::new(files::text(path, &self.read_file(path, &mut result.remarks.notes)?)?);
        if script.is_finished() {
            result.remarks.notes.push("The file has no commands.".to_owned());
        }
        Ok(script)
    }

    /// It lasts until the running command, and the scripts that this adds, are over.
    pub(super) fn open_subshell(&mut self, node: Option<NodeId>, result: &mut CommandResult) -> Result<()> {
        let commands = self.commands().into();
        let Subshells { open, opened, span } = &mut self.subshells;
        if open.is_empty() {
            *span = (commands, commands);
        }
        *opened = if open.is_empty() { 1 } else { *opened + 1 };
        if let Err(error) = limits::SOURCE_DEPTH.check(open.len() + 1).and(limits::SOURCES.check(*opened)) {
            self.scripts.truncate(open[0].scripts);
            return Err(
                error.hint("A file may be running itself. The rest of each open script was left out.")
            );
        }
        let driver = &mut self.driver;
        let level = std::mem::replace(&mut driver.level, Consistency::One);
        if level != driver.level {
            result
                .remarks
                .notes
                .push(format!("As in cqlsh, these commands start at consistency ONE, not {level}."));
        }
        let pinned = node.map(|node| driver.pinned.replace(node));
        open.push(Outer { scripts: self.scripts.len(), keyspace: driver.keyspace.clone(), level, pinned });
        Ok(())
    }

    /// Its commands come next.
    pub(super) fn add_script(&mut self, script: Script) {
        self.subshells.span.1 += script.clone().count() as u64;
        self.scripts.extend(Some(script).filter(|script| !script.is_finished()));
    }

    /// Commands started, and commands in all, while a file runs.
    pub fn script_progress(&self) -> Option<(u64, u64)> {
        let (first, end) = self.subshells.span;
        self.is_sourcing().then(|| (u64::from(self.commands()) - first, end - first))
    }

    /// Whether commands of a `SOURCE` are still to start.
    pub fn is_sourcing(&self) -> bool {
        self.subshells.open.first().is_some_and(|outermost| self.scripts.len() > outermost.scripts)
    }

    pub(super) fn is_in_subshell(&self) -> bool {
        !self.subshells.open.is_empty()
    }

    /// `EXIT` leaves out the rest of the innermost script. Returns whether there was one.
    pub(super) fn exit_subshell(&mut self) -> bool {
        self.subshells.open.last().map(|outer| self.scripts.truncate(outer.scripts)).is_some()
    }

    /// Call it between commands. A keyspace that was chosen inside stays if there was none before,
    /// where real cqlsh could only refuse what follows.
    pub(super) fn close_subshells(&mut self, notes: &mut Vec<String>) {
        while let Some(outer) = self.subshells.open.pop_if(|outer| self.scripts.len() <= outer.scripts) {
            let (driver, world) = (&mut self.driver, &self.world);
            driver.level = outer.level;
            if let Some(pinned) = outer.pinned {
                driver.pinned = pinned.filter(|node| node.index() < world.nodes().len());
            }
            let before = outer.keyspace.filter(|name| world.schema().keyspace(name).is_some());
            if let Some(before) = before.filter(|before| driver.keyspace.as_ref() != Some(before)) {
                let inner = driver.keyspace.replace(before.clone()).unwrap_or_default();
                notes.push(format!(
                    "As in cqlsh, USE {inner} ends with its script, and {before} is in use again."
                ));
            }
        }
    }
}
