//! Installs what the tasks need beyond Rust and Node.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn wasm_target(sh: &Shell) -> Result<()> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !sh.path_exists(libraries) {
        cmd!(sh, "rustup target add {WASM_TARGET}").run().context("cannot install Rust's wasm target")?;
    }
    Ok(())
}

pub fn npm_packages(sh: &Shell) -> Result<()> {
    let root = sh.current_dir();
    if is_stale(&root.join("node_modules/.package-lock.json"), &root.join("package-lock.json")) {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        // The package's own `prepare` script is this build, for installing from a git URL.
        cmd!(sh, "{npm} ci --ignore-scripts --include=dev")
            .run()
            .context("cannot install the npm packages; Node 20.16 or later is needed")?;
    }
    Ok(())
}

/// Whether `output` is missing, or older than the `input` that it was made from.
pub fn is_stale(output: &Path, input: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    modified(output) < modified(input)
}

/// A command that runs a program from an npm package.
pub fn npx<'a>(sh: &'a Shell, program: &str) -> xshell::Cmd<'a> {
    let extension = if cfg!(windows) { ".cmd" } else { "" };
    sh.cmd(sh.current_dir().join(format!("node_modules/.bin/{program}{extension}"))).quiet()
}

pub fn lint_components(sh: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(sh, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
            cmd!(sh, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// Installs Playwright's own Chromium, unless `js/chromium.ts` will find another.
pub fn chromium(sh: &Shell) -> Result<()> {
    let runs = |program: &str| cmd!(sh, "{program} --version").ignore_stderr().read().is_ok();
    if sh.var("CHROMIUM").is_err()
        && !["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].into_iter().any(runs)
    {
        let installed = npx(sh, "playwright").args(["install", "--only-shell", "chromium"]).run();
        installed.context("cannot install Chromium; put one on PATH, or its path in CHROMIUM")?;
    }
    Ok(())
}
