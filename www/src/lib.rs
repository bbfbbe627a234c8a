//! Ringlab's page. It knows nothing of Cassandra: it sends console text to the engine's worker and
//! draws the frames and steps that come back.
//!
//! `state` owns everything that changes and has no DOM. `runtime` connects it to the worker and to
//! timers. The other modules draw it, in a `window` that `app` puts in the page and `embed` in another.
//! There are no element ids, so a document can hold several playgrounds.

mod app;
mod console;
mod controls;
mod deferred;
mod designer;
mod embed;
mod header;
mod host;
mod icon;
mod import;
mod inspector;
mod keep;
mod lab;
mod lesson;
mod partitioner;
mod runtime;
mod shared;
mod stage;
mod state;
mod upload;
mod widgets;
mod window;

use wasm_bindgen::prelude::*;

/// Draws a playground inside `root`.
#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: host::Host) {
    console_error_panic_hook::set_once();
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { host }).render();
}
