//! The two ways to work with no network: a service worker, and the whole playground in one file.

use std::path::Path;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Map, Value};
use xshell::{Cmd, Shell};

/// What the page may fetch, besides the lessons. A quick build makes no `-rest` files.
const FETCHED: [&str; 5] = ["worker.js", "worker.wasm", "worker-rest.wasm", "page.wasm", "page-rest.wasm"];
const LINKED: [&str; 3] = ["index.html", "main.js", "main.css"];

/// `esbuild` bundles into `pkg/`.
pub fn service_worker(sh: &Shell, esbuild: Cmd) -> Result<()> {
    let fetched = fetched_files(sh)?;
    let cached: Vec<&str> = fetched.iter().map(String::as_str).chain(LINKED).collect();
    let mut release = crc32fast::Hasher::new();
    for file in &cached {
        release.update(&sh.read_binary_file(Path::new("pkg").join(file))?);
    }
    Ok(esbuild
        .args(["www/service-worker/service-worker.ts", "--format=iife"])
        .arg(format!("--define:RELEASE=\"{:08x}\"", release.finalize()))
        .arg(format!("--define:FILES={}", Value::from(cached)))
        .run()?)
}

fn fetched_files(sh: &Shell) -> Result<Vec<String>> {
    let mut files = FETCHED.map(str::to_owned).to_vec();
    files.retain(|file| sh.path_exists(Path::new("pkg").join(file)));
    for lesson in sh.read_dir("pkg/lessons")? {
        files.extend(lesson.file_name().map(|name| format!("lessons/{}", name.display())));
    }
    Ok(files)
}

pub fn single_file(sh: &Shell, esbuild: Cmd) -> Result<()> {
    esbuild.args(["www/js/offline.ts", "--outdir=target/bindings"]).run()?;
    let mut files = Map::new();
    for file in fetched_files(sh)? {
        let bytes = sh.read_binary_file(Path::new("pkg").join(&file))?;
        files.insert(file, BASE64_STANDARD.encode(bytes).into());
    }
    let style = format!("<style>{}</style>", sh.read_file("pkg/main.css")?);
    let script = format!(
        "<script type=\"module\">const RINGLAB_FILES = {};\n{}</script>",
        Value::Object(files),
        sh.read_file("target/bindings/offline.js")?
    );
    let page = sh.read_file("index.html")?;
    let mut page: String =
        page.split_inclusive('\n').filter(|line| !line.contains(r#"rel="preload""#)).collect();
    for (link, inline) in [
        (r#"<link rel="stylesheet" href="main.css" />"#, style),
        (r#"<script type="module" src="main.js"></script>"#, script),
    ] {
        ensure!(page.contains(link), "index.html no longer has {link}");
        page = page.replacen(link, &inline, 1);
    }
    Ok(sh.write_file("pkg/ringlab-offline.html", page)?)
}
