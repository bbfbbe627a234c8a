//! Keeps the real server's answers to generated scripts in `target/referee/answers/`. Playing the
//! same seeds again after a fix then takes seconds, and starts no server.

use anyhow::Result;

use crate::{Answer, Cassandra, Player, Script, recording};

pub struct Remembered<Start> {
    start: Start,
    cassandra: Option<Cassandra>,
}

impl<Start: Fn() -> Result<Cassandra>> Remembered<Start> {
    pub fn new(start: Start) -> Self {
        Self { start, cassandra: None }
    }

    pub fn play(&mut self, script: &Script) -> Result<Vec<Answer>> {
        let sh = xshell::Shell::new()?;
        let name = format!(
            "{}-{:08x}.{}",
            script.name,
            crc32fast::hash(script.source().as_bytes()),
            recording::EXTENSION
        );
        let path = crate::root().join("target/referee/answers").join(name);
        if let Some(answers) = sh.read_file(&path).ok().and_then(|text| recording::read(script, &text).ok()) {
            return Ok(answers);
        }
        // An earlier script can break a node for good, say by a memtable that cannot be flushed.
        let answers = match self.cassandra.as_mut().map(|cassandra| cassandra.play(script)) {
            Some(Ok(answers)) => answers,
            _ => {
                self.cassandra = None;
                self.cassandra.insert((self.start)()?).play(script)?
            }
        };
        sh.write_file(path, recording::write(script, &answers))?;
        Ok(answers)
    }
}
