//! Writes `pkg/`, which is both the static site and the npm package.
//!
//! Each wasm file goes through rustc, wasm-bindgen and wasm-opt. Its generated bindings stay in
//! `target/bindings/`, where `package.json` names them `#wasm/NAME`, and esbuild folds them into the
//! scripts that import them.

use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET, npx};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

struct Module {
    /// Names the bindings, and the file in `pkg/`.
    name: &'static str,
    package: &'static str,
    /// The Cargo profile of an optimised build.
    profile: &'static str,
    wasm_opt_level: &'static str,
}

/// The engine is built twice: for speed behind `engine.js`, and for size in the page's worker.
const MODULES: [Module; 3] = [
    Module { name: "engine", package: "ringlab", profile: "release", wasm_opt_level: "-O2" },
    Module { name: "worker", package: "ringlab", profile: "small", wasm_opt_level: "-Oz" },
    Module { name: "page", package: "ringlab-www", profile: "small", wasm_opt_level: "-Oz" },
];

const BROWSER_ENTRIES: [&str; 4] =
    ["www/js/main.ts", "www/js/worker.ts", "www/styles/main.css", "js/engine.ts"];

pub fn package(sh: &Shell, profile: Profile) -> Result<()> {
    setup::wasm_target(sh)?;
    setup::npm_packages(sh)?;
    sh.create_dir("pkg")?;
    for module in &MODULES {
        wasm(sh, module, profile)?;
    }
    scripts(sh, profile)?;
    for file in ["index.html", "LICENSE"] {
        sh.copy_file(file, "pkg")?;
    }
    sh.copy_file("js/package.template.json", "pkg/package.json")?;
    Ok(())
}

fn wasm(sh: &Shell, module: &Module, profile: Profile) -> Result<()> {
    let Module { name, package, .. } = *module;
    let (cargo_profile, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => (module.profile, module.profile),
    };
    let target = sh.current_dir().join("target");
    cmd!(sh, "cargo rustc --package {package} --lib --crate-type cdylib --profile {cargo_profile}")
        .args(["--target", WASM_TARGET, "--target-dir", "target"])
        .quiet()
        .run()?;

    let folder = target.join(WASM_TARGET).join(folder);
    let compiled = folder.join(package.replace('-', "_")).with_extension("wasm");
    let finished = folder.join("bound").join(package).with_extension("wasm");
    if setup::is_stale(&finished, &compiled) {
        bind(sh, module, profile, &compiled, &finished)?;
    }
    sh.create_dir("target/bindings")?;
    for (extension, place) in [("js", "target/bindings"), ("d.ts", "target/bindings"), ("wasm", "pkg")] {
        sh.copy_file(finished.with_extension(extension), format!("{place}/{name}.{extension}"))?;
    }
    Ok(())
}

/// Turns rustc's output into the `finished` file, with its bindings beside it.
fn bind(sh: &Shell, module: &Module, profile: Profile, compiled: &Path, finished: &Path) -> Result<()> {
    let unoptimised = finished.with_file_name(format!("{}_bg.wasm", module.package));
    Bindgen::new()
        .input_path(compiled)
        .out_name(module.package)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(finished.with_file_name(""))?;
    match profile {
        Profile::Dev => std::fs::rename(unoptimised, finished)?,
        Profile::Release => npx(sh, "wasm-opt")
            .args([module.wasm_opt_level, "--strip-debug", "--strip-producers", "--output"])
            .args([finished, &unoptimised])
            .run()?,
    }
    Ok(())
}

fn scripts(sh: &Shell, profile: Profile) -> Result<()> {
    let esbuild = || {
        npx(sh, "esbuild")
            .args(["--bundle", "--format=esm", "--outdir=pkg", "--entry-names=[name]", "--log-level=warning"])
            .args((profile == Profile::Release).then_some("--minify"))
    };
    esbuild().args(BROWSER_ENTRIES).run()?;
    esbuild().args(["js/cli.ts", "--platform=node", "--external:./engine.js"]).run()?;
    if profile == Profile::Release {
        npx(sh, "tsc").args(["--project", "js/tsconfig.declarations.json"]).run()?;
    }
    Ok(())
}
