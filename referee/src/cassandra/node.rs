//! One real node: its address, its files and its process.

use std::fs::{self, File};
use std::io::Write;
use std::net::{Ipv4Addr, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::install;
use super::pipe::Process;

const NATIVE_PORT: u16 = 9042;

pub struct Node {
    pub address: Ipv4Addr,
    pub jmx_port: u16,
    folder: PathBuf,
    process: Option<Process>,
}

impl Node {
    /// Node `number`, from 1, at 127.`network`.0.`number`.
    pub fn new(network: u8, number: u8) -> Self {
        Self {
            address: Ipv4Addr::new(127, network, 0, number),
            jmx_port: 7400 + 10 * u16::from(network) + u16::from(number),
            folder: super::network_folder(network).join(format!("node{number}")),
            process: None,
        }
    }

    pub fn configure(&self, seed: Ipv4Addr, token: i64) -> Result<()> {
        let yaml = include_str!("../../java/cassandra.yaml")
            .replace("{seed}", &seed.to_string())
            .replace("{address}", &self.address.to_string())
            .replace("{token}", &token.to_string());
        fs::create_dir_all(&self.folder)?;
        Ok(fs::write(self.folder.join("cassandra.yaml"), yaml)?)
    }

    /// A JVM with this node's settings and clock.
    pub fn java(&self) -> Command {
        let mut java = install::java();
        let folder = self.folder.display();
        java.args([
            format!("-Dcassandra.config=file://{folder}/cassandra.yaml"),
            format!("-Dcassandra.storagedir={folder}"),
            format!("-Dcassandra.logdir={folder}"),
            format!("-Dreferee.clock={folder}/../clock"),
        ]);
        java
    }

    pub fn is_listening(&self) -> bool {
        TcpStream::connect((self.address, NATIVE_PORT)).is_ok()
    }

    /// Returns once the node accepts clients.
    pub fn start(&mut self) -> Result<()> {
        let log_path = self.folder.join("log");
        let log = File::create(&log_path)?;
        let mut java = self.java();
        java.arg(format!("-Dcassandra.jmx.local.port={}", self.jmx_port)).arg("Node");
        let child = java.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log).spawn();
        let mut process = Process(child.context("cannot start java")?);
        super::wait_for("the node to start", || {
            ensure!(process.0.try_wait()?.is_none(), "Cassandra ended:\n{}", fs::read_to_string(&log_path)?);
            Ok(self.is_listening())
        })?;
        self.process = Some(process);
        Ok(())
    }

    /// A clean shutdown.
    pub fn stop(&mut self) -> Result<()> {
        let Some(mut process) = self.process.take() else {
            bail!("this referee did not start {}", self.address)
        };
        process.0.stdin.as_mut().context("no pipe")?.write_all(b"\n")?;
        super::wait_for("the node to stop", || Ok(process.0.try_wait()?.is_some()))
    }

    pub fn crash(&mut self) -> Result<()> {
        self.process.take().map(drop).with_context(|| format!("this referee did not start {}", self.address))
    }

    /// The live `Data.db` files of a table, oldest first.
    pub fn sstables(&self, keyspace: &str, table: &str) -> Result<Vec<String>> {
        // A compaction's log goes last, after the files that it replaced.
        super::wait_for("old files to go", || {
            Ok(self.in_table_folders(keyspace, table, "*_txn_*.log")?.is_empty())
        })?;
        let mut files = self.in_table_folders(keyspace, table, "*-Data.db")?;
        files.sort_by_key(String::len);
        Ok(files)
    }

    /// What matches `pattern` in the folder of a table, or of a dropped one of that name.
    pub fn in_table_folders(&self, keyspace: &str, table: &str, pattern: &str) -> Result<Vec<String>> {
        let data = glob::Pattern::escape(&self.folder.join("data").to_string_lossy());
        let paths = glob::glob(&format!("{data}/{keyspace}/{table}-*/{pattern}"))?;
        paths.map(|path| Ok(path?.display().to_string())).collect()
    }

    /// Removes the folders that dropped keyspaces leave behind.
    pub fn sweep(&self) -> Result<()> {
        let entries = fs::read_dir(self.folder.join("data"))?.collect::<Result<Vec<_>, _>>()?;
        let is_users = |entry: &&fs::DirEntry| !entry.file_name().to_string_lossy().starts_with("system");
        Ok(entries.iter().filter(is_users).map(fs::DirEntry::path).try_for_each(fs::remove_dir_all)?)
    }
}
