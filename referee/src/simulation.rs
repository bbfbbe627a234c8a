//! Ringlab's side: plays scripts on the engine, keeping to the real server's timetable.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow};
use ringlab::protocol::Timestamp;
use ringlab::shell::{Options, Session};

use crate::answer::complaint;
use crate::script::{Audience, FOLDER, files_under};
use crate::{Answer, Command, Player, START_MILLIS, Script};

#[derive(Default)]
pub struct Simulation {
    session: Option<Session>,
    /// What the real server's clock would show.
    millis: i64,
}

impl Player for Simulation {
    fn begin(&mut self, script: &Script) -> Result<i64> {
        let options =
            Options { start: Timestamp(START_MILLIS * 1000), ..Options::with_nodes(script.nodes() as u32) };
        let mut session = Session::new(options).map_err(|error| anyhow!("{}", error.message))?;
        session.run("sim coordinator node1");
        // cqlsh runs in the repository's top folder.
        for file in files_under(&crate::root().join(FOLDER).join("copy/files"))? {
            let name = file.strip_prefix(crate::root())?.to_string_lossy().into_owned();
            session.files.insert(name, std::fs::read(file)?.into());
        }
        *self = Self { session: Some(session), millis: START_MILLIS };
        Ok(START_MILLIS)
    }

    fn run(&mut self, command: &Command) -> Result<Answer> {
        let session = self.session.as_mut().context("no script has begun")?;
        self.millis += 1 + command.wait_millis().unwrap_or(0);
        let millis = self.millis;
        let answer = catch_unwind(AssertUnwindSafe(|| answer(session, command, millis)));
        Ok(answer.unwrap_or_else(|_| Answer::Refused {
            kind: "Panic".into(),
            message: "see standard error".into(),
        }))
    }
}

fn answer(session: &mut Session, command: &Command, millis: i64) -> Answer {
    // Most commands take the engine less than the real server's millisecond, and a flush takes more.
    let behind = (millis - session.world.now().0 / 1000).max(0);
    let mut results = session.run(&format!("sim wait {behind}ms"));
    if command.wait_millis().is_none() && !command.text.starts_with("sim cluster") {
        results = session.run(&command.text);
    }
    match results.iter().find_map(|result| result.error.as_ref()) {
        Some(error) => {
            let is_tool = command.audience() == Audience::Tool;
            let message = if is_tool { complaint(&error.message) } else { &error.message };
            Answer::Refused { kind: format!("{:?}", error.kind), message: message.to_owned() }
        }
        None if command.audience() == Audience::Simulator => Answer::Printed(String::new()),
        None => Answer::Printed(results.iter().map(|result| result.cqlsh_text()).collect()),
    }
}
