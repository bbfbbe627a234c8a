//! A child process that answers each line of JSON with another.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

/// Ends its process when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process has already ended.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Pipe {
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    log: PathBuf,
    _process: Process,
}

impl Pipe {
    pub fn open(command: &mut Command, log: PathBuf) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?).spawn();
        let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok(Self { requests, replies: BufReader::new(replies), log, _process: Process(child) })
    }

    pub fn ask<Reply: DeserializeOwned>(&mut self, request: &serde_json::Value) -> Result<Reply> {
        let mut exchange = || -> Result<Reply> {
            self.requests.write_all(format!("{request}\n").as_bytes())?;
            let mut line = String::new();
            self.replies.read_line(&mut line)?;
            Ok(serde_json::from_str(&line)?)
        };
        exchange().with_context(|| format!("no reply to {request}; see {}", self.log.display()))
    }
}
