//! Builds the wasm files.
//!
//! Each goes through rustc, wasm-bindgen and wasm-opt. Its generated bindings stay in
//! `target/bindings/`, where `package.json` names them `#wasm/NAME`, and esbuild folds them into the
//! scripts that import them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::build::Profile;
use crate::setup::{self, WASM_TARGET, npx};
use crate::split::{Index, instrument, is_unused, split};

struct Module {
    /// Names the bindings, and the file in `pkg/`.
    name: &'static str,
    package: &'static str,
    /// The Cargo profile of an optimised build.
    profile: &'static str,
    /// What an optimised build moves to `NAME-rest.wasm`.
    rest: Rest,
}

#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Nothing,
    /// The functions that `src/rehearsal.rs` does not run.
    Unrehearsed,
    /// Those behind `www/src/deferred.rs`.
    Deferred,
}

/// The engine is built twice: for speed behind `engine.js`, and for size in the page's worker.
const MODULES: [Module; 3] = [
    Module { name: "engine", package: "ringlab", profile: "release", rest: Rest::Nothing },
    Module { name: "worker", package: "ringlab", profile: "small", rest: Rest::Unrehearsed },
    Module { name: "page", package: "ringlab-www", profile: "small", rest: Rest::Deferred },
];

/// LLVM merges any function into its only caller, which would tie rare code to common code.
const KEEP_LARGE_FUNCTIONS_APART: &[&str] = &["--", "-Cllvm-args=-inline-max-stacksize=128"];

/// Otherwise each move of a large struct is a call out to the browser.
const COPY_INLINE: &[&str] =
    &["--", "-Ctarget-feature=+simd128", "-Cllvm-args=-max-store-memcpy=32 -max-store-memset=16"];

pub fn modules(sh: &Shell, profile: Profile) -> Result<()> {
    sh.create_dir("target/bindings")?;
    if profile == Profile::Dev {
        return MODULES.iter().try_for_each(|module| build(sh, module, profile));
    }
    // Link-time optimisation and wasm-opt each use one core.
    std::thread::scope(|scope| {
        let builds = MODULES.each_ref().map(|module| {
            let sh = sh.clone();
            scope.spawn(move || build(&sh, module, profile))
        });
        builds.into_iter().try_for_each(|build| build.join().expect("a build does not panic"))
    })
}

fn build(sh: &Shell, module: &Module, profile: Profile) -> Result<()> {
    let Module { name, package, .. } = *module;
    let (cargo_profile, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => (module.profile, module.profile),
    };
    cmd!(sh, "cargo rustc --package {package} --lib --crate-type cdylib --profile {cargo_profile}")
        .args(["--target", WASM_TARGET, "--target-dir", "target"])
        .args(match cargo_profile {
            "small" => KEEP_LARGE_FUNCTIONS_APART,
            "release" => COPY_INLINE,
            _ => &[],
        })
        .quiet()
        .run()?;

    let folder = sh.current_dir().join("target").join(WASM_TARGET).join(folder);
    let compiled = folder.join(package.replace('-', "_")).with_extension("wasm");
    let finished = folder.join("bound").join(package).with_extension("wasm");
    let inputs = [compiled.clone(), std::env::current_exe()?];
    let stale = inputs.into_iter().any(|input| setup::is_stale(&finished, &input));
    let bound = stale.then(|| bind(module, &compiled, &finished)).transpose()?;
    for extension in ["js", "d.ts"] {
        sh.copy_file(finished.with_extension(extension), format!("target/bindings/{name}.{extension}"))?;
    }
    if let Some(bound) = bound {
        match profile {
            Profile::Dev => std::fs::rename(bound, &finished)?,
            Profile::Release => optimise(sh, module, &bound, &finished)?,
        }
    }
    sh.copy_file(&finished, format!("pkg/{name}.wasm"))?;
    if profile == Profile::Release && module.rest != Rest::Nothing {
        sh.copy_file(finished.with_extension("rest"), format!("pkg/{name}-rest.wasm"))?;
    }
    Ok(())
}

/// Writes the bindings beside `finished`, and returns the path of the wasm that goes with them.
fn bind(module: &Module, compiled: &Path, finished: &Path) -> Result<PathBuf> {
    Bindgen::new()
        .input_path(compiled)
        .out_name(module.package)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(finished.with_file_name(""))?;
    if module.name == "page" {
        set_styles_as_properties(&finished.with_extension("js"))?;
    }
    Ok(finished.with_file_name(format!("{}_bg.wasm", module.package)))
}

/// Yew sets `style` as an attribute, which a host page's content security policy may forbid.
fn set_styles_as_properties(bindings: &Path) -> Result<()> {
    const SETTER: &str = "
function setAttribute(element, name, value) {
    if (name === 'style') element.style.cssText = value;
    else element.setAttribute(name, value);
}";
    let source = std::fs::read_to_string(bindings)?;
    source.find("arg0.setAttribute(").context("the page's bindings no longer call setAttribute")?;
    Ok(std::fs::write(bindings, source.replace("arg0.setAttribute(", "setAttribute(arg0, ") + SETTER)?)
}

fn optimise(sh: &Shell, module: &Module, bound: &Path, finished: &Path) -> Result<()> {
    let wasm_opt = |passes: &[&str], input: &Path, output: &Path| {
        npx(sh, "wasm-opt")
            .args(passes)
            .args(["--strip-debug", "--strip-producers", "--output"])
            .args([output, input])
            .run()
    };
    let wasm = sh.read_binary_file(bound)?;
    let halves = match module.rest {
        Rest::Nothing => return Ok(wasm_opt(&["-O1"], bound, finished)?),
        Rest::Unrehearsed => {
            let ran = rehearse(sh, &wasm)?;
            split(&wasm, &|function| is_unused(function, &ran), &["cluster_", "rehearse"])?
        }
        Rest::Deferred => {
            let is_deferred = |name: &String| name.starts_with("ringlab_www::deferred::draw");
            split(&wasm, &|function| function.name.iter().any(is_deferred), &[])?
        }
    };
    let rest = finished.with_extension("rest");
    sh.write_file(&rest, halves.rest)?;
    sh.write_file(bound, halves.first)?;
    wasm_opt(&["-O1"], &rest, &rest)?;
    // The lowest memory is the far end of the stack.
    Ok(wasm_opt(&["--low-memory-unused", "-Oz", "-Oz"], bound, finished)?)
}

/// Plays the rehearsal in Node, and returns the functions that it ran.
fn rehearse(sh: &Shell, wasm: &[u8]) -> Result<BTreeSet<Index>> {
    let (instrumented, player) = ("target/bindings/instrumented.wasm", "target/bindings/rehearse.mjs");
    sh.write_file(instrumented, instrument(wasm)?)?;
    npx(sh, "esbuild")
        .args(["www/js/rehearse.ts", "--bundle", "--format=esm", "--platform=node", "--log-level=warning"])
        .arg(format!("--outfile={player}"))
        .run()?;
    cmd!(sh, "node {player} {instrumented}").read()?.lines().map(|line| Ok(line.parse()?)).collect()
}
