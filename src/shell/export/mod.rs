//! `sim export`: the playground's data and topology, in files for a real Cassandra.

mod compose;
mod script;
mod value;

use super::arguments::{Arguments, choice};
use super::{Notice, Session};
use crate::cluster::World;
use crate::error::{Error, Result};

/// Gives the file's text, and words for what is in it.
type Writer = fn(&World) -> Result<(String, String)>;

pub(super) fn run(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let kinds: [(&str, (&str, Writer)); 2] =
        [("cql", ("ringlab.cql", script::write)), ("compose", ("ringlab-compose.yaml", compose::write))];
    let (name, write) = choice("What to export", &arguments.required("cql or compose")?, &kinds)?;
    arguments.finish()?;
    let (text, contents) = write(&session.world)?;
    if let Some(disk) = &session.disk {
        let refusal = |why| Error::shell(format!("Can't open '{name}' for writing: {why}"));
        disk.write(name, text.as_bytes()).map_err(refusal)?;
    } else {
        session.notices.push_back(Notice::Download(name.to_owned(), text.into_bytes()));
    }
    Ok(format!("Saved {name}: {contents}"))
}
