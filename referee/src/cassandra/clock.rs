//! The time of day that the real nodes see. `ScriptClock.java` reads the other end.

use std::fs::{File, OpenOptions};
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::Result;

use crate::START_MILLIS;

const DAY_MILLIS: i64 = 86_400_000;

/// It only moves forward, since Cassandra never hands out a timestamp below its last.
pub struct Clock {
    file: File,
    millis: i64,
}

impl Clock {
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::write(path, (START_MILLIS - DAY_MILLIS).to_be_bytes())?;
        Self::open(path)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut file = OpenOptions::new().read(true).write(true).open(path)?;
        let mut millis = [0; 8];
        file.read_exact(&mut millis)?;
        Ok(Self { file, millis: i64::from_be_bytes(millis) })
    }

    pub fn advance(&mut self, millis: i64) -> Result<()> {
        self.millis += millis;
        self.file.rewind()?;
        Ok(self.file.write_all(&self.millis.to_be_bytes())?)
    }

    /// Moves to the next time of day at which scripts start, so that TWCS windows fall alike in each run.
    pub fn next_start(&mut self) -> Result<i64> {
        self.advance(DAY_MILLIS - (self.millis - START_MILLIS).rem_euclid(DAY_MILLIS))?;
        Ok(self.millis)
    }
}
