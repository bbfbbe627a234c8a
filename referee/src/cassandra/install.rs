//! Fetches Cassandra and cqlsh into `target/referee/`, and makes the commands that run them.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::root;

const JAVA_SOURCES: [&str; 5] = [
    "referee/java/Aging.java",
    "referee/java/AgingMBean.java",
    "referee/java/Node.java",
    "referee/java/ScriptClock.java",
    "referee/java/Tools.java",
];

pub fn folder() -> PathBuf {
    root().join("target/referee")
}

pub fn everything() -> Result<()> {
    let sh = &Shell::new()?;
    sh.change_dir(root());
    let folder = &sh.create_dir(folder())?;
    when_changed(sh, "lib", &["referee/java/pom.xml"], || {
        cmd!(sh, "mvn --batch-mode --quiet --file referee/java/pom.xml dependency:copy-dependencies")
            .arg(format!("-DoutputDirectory={}/lib", folder.display()))
            .run()
    })
    .context("cannot fetch Cassandra; Maven is needed")?;
    when_changed(sh, "classes", &JAVA_SOURCES, || {
        cmd!(sh, "javac -proc:none -cp {folder}/lib/* -d {folder}/classes").args(JAVA_SOURCES).run()
    })
    .context("cannot compile the referee's Java; JDK 11 or 17 is needed")?;
    when_changed(sh, "venv", &["referee/python/requirements.txt"], || {
        cmd!(sh, "python3 -m venv {folder}/venv").run()?;
        cmd!(sh, "{folder}/venv/bin/pip install --quiet --requirement referee/python/requirements.txt").run()
    })
    .context("cannot install cqlsh; Python 3.10 or later is needed")
}

/// Remakes `output` unless it was last made from these very `inputs`.
fn when_changed(
    sh: &Shell,
    output: &str,
    inputs: &[&str],
    make: impl Fn() -> xshell::Result<()>,
) -> Result<()> {
    let stamp = folder().join(output).join("made-from");
    let contents = inputs.iter().map(|input| sh.read_file(input)).collect::<Result<String, _>>()?;
    if !sh.read_file(&stamp).is_ok_and(|last| last == contents) {
        sh.remove_path(folder().join(output))?;
        make()?;
        sh.write_file(stamp, contents)?;
    }
    Ok(())
}

/// A JVM that can run Cassandra. It still needs its settings and a main class.
pub fn java() -> Command {
    let (folder, sources) =
        (folder().display().to_string(), root().join("referee/java").display().to_string());
    let mut java = Command::new("java");
    java.args([
        format!("@{sources}/jvm.options"),
        format!("-Dlogback.configurationFile={sources}/logback.xml"),
        format!("-javaagent:{folder}/lib/jamm-0.4.0.jar"),
        format!("--class-path={folder}/classes:{folder}/lib/*"),
    ]);
    java
}

pub fn cqlsh() -> Command {
    let mut python = Command::new(folder().join("venv/bin/python"));
    python
        .arg(root().join("referee/python/player.py"))
        .current_dir(root())
        .envs([("TZ", "UTC"), ("PYTHONUTF8", "1")]);
    python
}
