//! `cargo xtask`: everything that a contributor runs. Each task installs what it lacks.

mod bench;
mod build;
mod check;
mod offline;
mod setup;
mod split;
mod wasm;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use build::Profile;

const USAGE: &str = "\
Usage: cargo xtask TASK

  build [--dev]              Write pkg/. With --dev: quickly, unoptimised
  serve [--dev] [--port N]   Build, then serve pkg/ on loopback
  test                       Format, lints, types, engine tests and browser tests
  conformance [--help]       Compare with a real Cassandra; needs Java, Maven and Python
  bench [PART...]            Measure size and speed, beside sql.js and PGlite";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    let sh = &shell_at_root()?;
    match arguments {
        ["build"] => build::package(sh, Profile::Release),
        ["build", "--dev"] => build::package(sh, Profile::Dev),
        ["serve", options @ ..] => serve(sh, options),
        ["bench", parts @ ..] => bench::measure(sh, parts),
        ["test"] => check::everything(sh),
        ["conformance", options @ ..] => {
            Ok(cmd!(sh, "cargo run --quiet --package ringlab-referee -- {options...}").quiet().run()?)
        }
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("`{}` is not a task\n\n{USAGE}", arguments.join(" ")),
    }
}

fn shell_at_root() -> Result<Shell> {
    let sh = Shell::new()?;
    let manifest = cmd!(sh, "cargo locate-project --workspace --message-format plain").read()?;
    sh.change_dir(Path::new(&manifest).parent().context("the workspace has no folder")?);
    Ok(sh)
}

fn serve(sh: &Shell, options: &[&str]) -> Result<()> {
    let (dev, server_options): (Vec<&str>, Vec<&str>) = options.iter().partition(|&&o| o == "--dev");
    build::package(sh, if dev.is_empty() { Profile::Release } else { Profile::Dev })?;
    Ok(cmd!(sh, "node pkg/cli.js serve {server_options...}").quiet().run()?)
}
