//! The engine's two doors in WebAssembly: one for `engine.js`, one for the page's worker.

mod files;

use std::arch::wasm32::memory_size;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::protocol::Timestamp;
use crate::ring::Partitioner;
use crate::shell::{Options, Session, json_array};
use crate::{rehearsal, timeline};

/// Smaller and faster than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The allocator grows memory 64 KiB at a time, and each growth sets off the host's garbage
/// collector. After one, taking and freeing a large block spares the next few hundred.
fn keep_headroom() {
    static PAGES: AtomicUsize = AtomicUsize::new(0);
    if memory_size::<0>() != PAGES.load(Relaxed) {
        let quarter = memory_size::<0>() * (1 << 16) / 4;
        black_box(Vec::<u8>::with_capacity(quarter.clamp(4 << 20, 32 << 20)));
        PAGES.store(memory_size::<0>(), Relaxed);
    }
}

/// The last millisecond of the year 2999.
const LATEST_START_MILLIS: i64 = 32_503_679_999_999;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ClusterOptions {
    nodes: Option<u32>,
    seed: Option<u64>,
    tokens: Option<u32>,
    racks: Option<u32>,
    partitioner: Option<String>,
    start_time: Option<i64>,
}

#[wasm_bindgen]
pub struct Cluster(Session);

#[wasm_bindgen]
impl Cluster {
    #[wasm_bindgen(constructor)]
    pub fn new(options_json: &str) -> Result<Self, JsError> {
        console_error_panic_hook::set_once();
        let given: ClusterOptions = serde_json::from_str(options_json)?;
        let mut options = given.nodes.map_or_else(Options::default, Options::with_nodes);
        options.seed = given.seed.unwrap_or(options.seed);
        options.design.tokens_per_node = given.tokens.unwrap_or(1);
        options.design.racks = given.racks.unwrap_or(1);
        if let Some(name) = given.partitioner {
            options.design.partitioner = Partitioner::named(&name)?;
        }
        match given.start_time {
            Some(millis @ 0..=LATEST_START_MILLIS) => options.start = Timestamp(millis * 1_000),
            Some(_) => return Err(JsError::new("startTime must lie between the years 1970 and 2999")),
            None => {}
        }
        Ok(Self(Session::new(options)?))
    }

    /// Runs console text, and returns a JSON array with one item for each command.
    pub fn run(&mut self, text: &str) -> String {
        json_array(self.0.results(text).inspect(|_| keep_headroom()))
    }
}

/// Plays a lesson, and returns its `lesson::Report` as JSON.
#[wasm_bindgen(js_name = checkLesson)]
pub fn cluster_check_lesson(markdown: &[u8]) -> Result<String, JsError> {
    console_error_panic_hook::set_once();
    keep_headroom();
    Ok(serde_json::to_string(&crate::lesson::check(markdown))?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Playground(timeline::Playground);

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        Self::default()
    }

    /// Takes a `protocol::Request` and returns a `protocol::Reply`, both as `postcard` bytes.
    pub fn handle(&mut self, request: &[u8]) -> Result<Vec<u8>, JsError> {
        keep_headroom();
        Ok(postcard::to_allocvec(&self.0.handle(postcard::from_bytes(request)?))?)
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = loadRest)]
    fn load_rest();

    #[wasm_bindgen(typescript_type = "Playground")]
    pub type PlaygroundInJavaScript;

    #[wasm_bindgen(method)]
    fn handle(this: &PlaygroundInJavaScript, request: &[u8]) -> Vec<u8>;
}

/// The build makes each rarely used function call this first: see `xtask/src/split.rs`.
#[wasm_bindgen(js_name = needRest)]
pub fn need_rest() {
    load_rest();
}

/// Plays a visit through the same door as the worker, so that the build can see what it runs.
#[wasm_bindgen]
pub fn rehearse(playground: &PlaygroundInJavaScript) -> Result<(), JsError> {
    rehearsal::visit(&mut |request| {
        Ok(postcard::from_bytes(&playground.handle(&postcard::to_allocvec(&request)?))?)
    })
}
