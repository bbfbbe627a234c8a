//! `cargo xtask test`: every check that needs no Java.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::build::{self, Profile};
use crate::setup::{self, WASM_TARGET, npx};

pub fn everything(sh: &Shell) -> Result<()> {
    setup::lint_components(sh)?;
    setup::wasm_target(sh)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    page_knows_no_engine(sh)?;
    // Much of each runs on one core.
    std::thread::scope(|scope| {
        let other = sh.clone();
        let package = scope.spawn(move || build_and_check_typescript(&other));
        check_rust(sh).and(package.join().expect("a build does not panic"))
    })?;
    setup::chromium(sh)?;
    Ok(npx(sh, "playwright").args(["test", "--project=browser", "--project=package"]).run()?)
}

fn check_rust(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    cmd!(
        sh,
        "cargo clippy --package ringlab --package ringlab-www --target {WASM_TARGET} -- --deny warnings"
    )
    .run()?;
    cmd!(sh, "cargo test --workspace --exclude xtask").run()?;
    Ok(())
}

fn build_and_check_typescript(sh: &Shell) -> Result<()> {
    // TypeScript is checked against the bindings that the build generates.
    build::package(sh, Profile::Release)?;
    npx(sh, "tsc").run()?;
    npx(sh, "tsc").args(["--project", "www/service-worker"]).run()?;
    npx(sh, "eslint").args(["--max-warnings", "0"]).run()?;
    Ok(())
}

/// The page may draw only what the engine reports through `protocol`.
fn page_knows_no_engine(sh: &Shell) -> Result<()> {
    let tree = cmd!(sh, "cargo tree --package ringlab-www --target all --prefix none").read()?;
    ensure!(!tree.lines().any(|package| package.starts_with("ringlab v")), "www depends on the engine crate");
    Ok(())
}
