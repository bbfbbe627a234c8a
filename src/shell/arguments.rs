//! The words of a one-line command. Options are taken out by name; what is left is positional.

use crate::cluster::World;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::NodeId;
use crate::settings::{self, Setting};

#[derive(Clone)]
pub struct Arguments {
    words: Vec<String>,
}

impl From<&[String]> for Arguments {
    fn from(words: &[String]) -> Self {
        Self { words: words.to_vec() }
    }
}

impl Arguments {
    /// Splits as a POSIX shell does.
    pub fn new(line: &str) -> Result<Self> {
        limits::COMMAND_WORDS.check(line.split_ascii_whitespace().count())?;
        let words = shlex::split(line.trim_end_matches(';'));
        Ok(Self { words: words.ok_or_else(|| Error::shell("A quotation mark is never closed"))? })
    }

    pub fn flag(&mut self, names: &[&str]) -> bool {
        let before = self.words.len();
        self.words.retain(|word| !names.contains(&word.as_str()));
        self.words.len() < before
    }

    /// `--name VALUE` or `--name=VALUE`.
    pub fn option(&mut self, names: &[&str]) -> Result<Option<String>> {
        let named =
            |word: &String| names.contains(&word.split_once('=').map_or(word.as_str(), |(name, _)| name));
        let Some(place) = self.words.iter().position(named) else { return Ok(None) };
        let word = self.words.remove(place);
        match word.split_once('=') {
            Some((_, value)) => Ok(Some(value.to_owned())),
            None if place < self.words.len() => Ok(Some(self.words.remove(place))),
            None => Err(Error::shell(format!("{word} needs a value"))),
        }
    }

    pub fn parsed<T: Setting>(&mut self, name: &str) -> Result<Option<T>> {
        self.option(&[name])?.map(|value| settings::read(name, &value)).transpose()
    }

    pub fn next(&mut self) -> Option<String> {
        (!self.words.is_empty()).then(|| self.words.remove(0))
    }

    pub fn required(&mut self, what: &str) -> Result<String> {
        self.next().ok_or_else(|| Error::shell(format!("This command needs {what}")))
    }

    pub fn node(&mut self, world: &World) -> Result<NodeId> {
        node_named(&self.required("a node, such as node2")?, world)
    }

    pub fn rest(&mut self) -> Vec<String> {
        std::mem::take(&mut self.words)
    }

    /// Refuses words that nothing has taken. Call it before changing anything.
    pub fn finish(&self) -> Result<()> {
        match self.words.first() {
            Some(word) if word.starts_with("--") => {
                Err(Error::shell(format!("Unknown or repeated option {word}")))
            }
            Some(word) => Err(Error::shell(format!("Unexpected '{word}'"))),
            None => Ok(()),
        }
    }
}

/// `node2` or `127.0.0.2`.
pub fn node_named(name: &str, world: &World) -> Result<NodeId> {
    let is_named = |id: &NodeId| {
        name.eq_ignore_ascii_case(&id.to_string())
            || name == id.address()
            || (name == "localhost" && id.0 == 0)
    };
    world.nodes().iter().map(|node| node.id).find(is_named).ok_or_else(|| {
        let last = NodeId(world.nodes().len() as u16 - 1);
        Error::shell(format!("There is no node '{name}'"))
            .hint(format!("The nodes are node1 to {last}, at 127.0.0.1 to {}.", last.address()))
    })
}

/// The value that `word` names among `choices`.
pub fn choice<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, value)| *value).ok_or_else(
        || {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            Error::shell(format!("{what} must be one of {}, not '{word}'", names.join(", ")))
        },
    )
}
