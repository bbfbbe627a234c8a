//! Writes `pkg/`, which is both the static site and the npm package.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::value::RawValue;
use xshell::Shell;

use crate::setup::{self, npx};
use crate::{offline, wasm};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

const BROWSER_ENTRIES: [&str; 7] = [
    "www/js/main.ts",
    "www/js/ringlab.ts",
    "www/js/embedded.ts",
    "www/js/frame.ts",
    "www/styles/main.css",
    "www/styles/embedded.css",
    "js/engine.ts",
];

pub fn package(sh: &Shell, profile: Profile) -> Result<()> {
    setup::wasm_target(sh)?;
    setup::npm_packages(sh)?;
    sh.create_dir("pkg")?;
    wasm::modules(sh, profile)?;
    for file in ["index.html", "www/embed.html", "www/tutorial.html", "LICENSE"] {
        sh.copy_file(file, "pkg")?;
    }
    sh.remove_path("pkg/lessons")?;
    sh.create_dir("pkg/lessons")?;
    for lesson in sh.read_dir("lessons")? {
        sh.copy_file(lesson, "pkg/lessons")?;
    }
    manifest(sh)?;
    scripts(sh, profile)
}

/// The root's `package.json` as seen from `pkg/`, so that the folder is a package too.
fn manifest(sh: &Shell) -> Result<()> {
    let root = sh.read_file("package.json")?.replace("pkg/", "");
    let mut manifest: BTreeMap<&str, &RawValue> = serde_json::from_str(&root)?;
    manifest.retain(|key, _| !["files", "scripts", "imports", "devDependencies"].contains(key));
    Ok(sh.write_file("pkg/package.json", serde_json::to_string_pretty(&manifest)?)?)
}

fn scripts(sh: &Shell, profile: Profile) -> Result<()> {
    let esbuild = || {
        npx(sh, "esbuild")
            .args(["--bundle", "--format=esm", "--outdir=pkg", "--entry-names=[name]", "--log-level=warning"])
            .args((profile == Profile::Release).then_some("--minify"))
    };
    esbuild().args(BROWSER_ENTRIES).run()?;
    // Only a classic worker can start from a page on disk.
    esbuild().args(["www/js/worker.ts", "--format=iife"]).run()?;
    esbuild().args(["js/cli.ts", "--platform=node", "--external:./engine.js"]).run()?;
    if profile == Profile::Release {
        npx(sh, "tsc").args(["--project", "js/tsconfig.declarations.json"]).run()?;
        sh.copy_file("target/types/js/engine.d.ts", "pkg")?;
        let element = sh.read_file("target/types/www/js/ringlab.d.ts")?;
        sh.write_file("pkg/ringlab.d.ts", element.replace("../../js/engine.ts", "./engine.js"))?;
        offline::single_file(sh, esbuild())?;
    }
    offline::service_worker(sh, esbuild())
}
