//! Checks Ringlab against a real Apache Cassandra 5.0.9.
//!
//! A [`Script`] of console commands is played by a [`Player`], either [`Cassandra`] or
//! [`Simulation`], and each command gives an [`Answer`]. What varies between two real runs is masked
//! in both. Cassandra's answers are kept beside the script as its [`recording`], so the engine's
//! tests need no Java.

pub mod answer;
pub mod cassandra;
pub mod generate;
pub mod hunt;
pub mod mask;
pub mod recording;
mod remembered;
pub mod script;
mod simulation;

use std::path::Path;

use anyhow::{Context, Result};

pub use answer::Answer;
pub use cassandra::Cassandra;
pub use remembered::Remembered;
pub use script::{Command, Script};
pub use simulation::Simulation;

/// 2031-03-07 09:17 UTC. Scripts start at this time of day, on this date or a later one.
pub const START_MILLIS: i64 = 1_930_641_420_000;

pub trait Player {
    /// Starts afresh for `script`, and gives the time in milliseconds since 1970.
    fn begin(&mut self, script: &Script) -> Result<i64>;

    /// `Err` is a fault of the referee. A refused command is an [`Answer`].
    fn run(&mut self, command: &Command) -> Result<Answer>;

    /// The masked answer to each command.
    fn play(&mut self, script: &Script) -> Result<Vec<Answer>> {
        let mask = mask::Mask::new(script, self.begin(script)?);
        let mut answer = |command| self.run(command).map(|answer| mask.apply(command, answer));
        script.commands.iter().map(|c| answer(c).with_context(|| script.place_of(c))).collect()
    }
}

/// The repository's top folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the referee is in a workspace")
}
