//! `cargo xtask bench`: bundles the two halves of `bench/` and runs them on the optimised build.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::build::{self, Profile};
use crate::setup::{self, npx};

pub fn measure(sh: &Shell, parts: &[&str]) -> Result<()> {
    build::package(sh, Profile::Release)?;
    setup::chromium(sh)?;
    let esbuild = || {
        npx(sh, "esbuild").args(["--bundle", "--format=esm", "--outdir=target/bench", "--log-level=warning"])
    };
    esbuild().arg("bench/browser.ts").run()?;
    esbuild().args(["bench/main.ts", "--platform=node", "--packages=external"]).run()?;
    Ok(cmd!(sh, "node target/bench/main.js {parts...}").quiet().run()?)
}
