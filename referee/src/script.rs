//! Console scripts: the `.cql` files under `tests/conformance/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use ringlab::cql;
use ringlab::shell::script::{self as console, Dialect};

pub const FOLDER: &str = "tests/conformance";

/// A comment of this form masks its pattern in the answer to the next command.
const VARIES: &str = "-- varies: ";

/// This comment says that the next command prints its lines in no fixed order.
const UNORDERED: &str = "-- unordered";

#[derive(Clone)]
pub struct Script {
    /// Its path under [`FOLDER`], without `.cql`.
    pub name: String,
    pub commands: Vec<Command>,
}

#[derive(Clone)]
pub struct Command {
    pub text: String,
    pub line: usize,
    /// What the script says differs from run to run in the answer.
    pub varies: Vec<Regex>,
    pub unordered: bool,
}

/// Who reads a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Server,
    Cqlsh,
    Tool,
    Simulator,
}

impl Command {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), line: 0, varies: Vec::new(), unordered: false }
    }

    pub fn audience(&self) -> Audience {
        match first_command(&self.text).map(|command| command.dialect) {
            Some(Dialect::Nodetool | Dialect::SstableTool) => Audience::Tool,
            Some(Dialect::Sim) => Audience::Simulator,
            Some(Dialect::Cqlsh | Dialect::Describe) => Audience::Cqlsh,
            _ if self.starts_with("USE") => Audience::Cqlsh,
            _ => Audience::Server,
        }
    }

    /// In either case.
    pub fn starts_with(&self, start: &str) -> bool {
        self.text.get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start))
    }

    /// The words of a tool's or the simulator's command.
    pub fn words(&self) -> Vec<String> {
        shlex::split(self.text.trim_end_matches(';')).unwrap_or_default()
    }

    /// How far a `sim wait` moves the clock.
    pub fn wait_millis(&self) -> Option<i64> {
        let span = self.text.strip_prefix("sim wait ")?.trim_end_matches(';');
        let (count, unit) = span.split_at(span.find(char::is_alphabetic)?);
        let units = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
        Some(count.parse::<i64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1)
    }
}

/// The command that `text` starts with.
fn first_command(text: &str) -> Option<console::Command> {
    console::Script::new(text).next().filter(|command| command.terminated)
}

impl Script {
    pub fn parse(name: &str, source: &str) -> Result<Self> {
        let mut commands = Vec::new();
        let (mut rest, mut line) = (source, 1);
        loop {
            let (blank, text) = rest.split_at(cql::skip_blank(rest));
            if text.is_empty() {
                return Ok(Self { name: name.to_owned(), commands });
            }
            line += blank.matches('\n').count();
            let patterns = blank.lines().filter_map(|comment| comment.strip_prefix(VARIES));
            let varies = patterns.map(Regex::new).collect::<Result<_, _>>();
            let varies = varies.with_context(|| format!("{name}.cql:{line}: bad pattern"))?;
            let command = first_command(text).filter(|command| text.starts_with(command.text()));
            let length =
                command.with_context(|| format!("{name}.cql:{line}: not a whole command"))?.text().len();
            let unordered = blank.lines().any(|comment| comment == UNORDERED);
            commands.push(Command { text: text[..length].to_owned(), line, varies, unordered });
            line += text[..length].matches('\n').count();
            rest = &text[length..];
        }
    }

    /// The scripts whose names contain any of `filters`; all of them if there are no filters.
    pub fn find(filters: &[String]) -> Result<Vec<Self>> {
        let mut scripts = Vec::new();
        for name in names("cql")? {
            if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
                scripts.push(Self::parse(&name, &std::fs::read_to_string(path(&name, "cql"))?)?);
            }
        }
        ensure!(!scripts.is_empty(), "no script under {FOLDER} is named like {filters:?}");
        Ok(scripts)
    }

    /// One node, unless the script opens with `sim cluster --nodes 3`.
    pub fn nodes(&self) -> usize {
        match self.commands.first() {
            Some(first) if first.text == "sim cluster --nodes 3" => 3,
            _ => 1,
        }
    }

    pub fn source(&self) -> String {
        self.commands.iter().flat_map(|command| [&command.text, "\n"]).collect()
    }

    pub fn place_of(&self, command: &Command) -> String {
        format!("{}.cql:{}", self.name, command.line)
    }
}

pub fn path(name: &str, extension: &str) -> PathBuf {
    crate::root().join(FOLDER).join(format!("{name}.{extension}"))
}

/// The names of all files under [`FOLDER`] with this extension, sorted.
pub fn names(extension: &str) -> Result<Vec<String>> {
    let folder = crate::root().join(FOLDER);
    let mut names = Vec::new();
    for file in files_under(&folder)? {
        if file.extension().is_some_and(|found| found == extension) {
            names.push(file.strip_prefix(&folder)?.with_extension("").to_string_lossy().replace('\\', "/"));
        }
    }
    names.sort();
    Ok(names)
}

pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
    }
    Ok(files)
}
