//! What the page borrows from TypeScript. `www/js/host.ts` is the other side.

use js_sys::{Promise, Uint8Array};
use ringlab_protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

use crate::console::EditorHooks;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    #[derive(Clone, PartialEq)]
    pub type Host;

    /// Sends bytes to the worker, starting one if none runs. A crash ends the worker and rejects
    /// with its last words.
    #[wasm_bindgen(method)]
    fn call(this: &Host, request: &[u8]) -> Promise;

    #[wasm_bindgen(method, js_name = loadRest)]
    pub fn load_rest(this: &Host) -> Promise;

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(this: &Host, parent: &Element, hooks: EditorHooks, command: &str) -> Editor;

    /// Absent from an embedded playground, which stores nothing.
    #[wasm_bindgen(method, getter)]
    pub fn drafts(this: &Host) -> Option<Drafts>;

    pub type Drafts;

    #[wasm_bindgen(method)]
    pub fn read(this: &Drafts) -> Vec<String>;

    #[wasm_bindgen(method)]
    pub fn write(this: &Drafts, draft: Vec<String>);

    pub type Editor;

    /// Runs whatever is typed.
    #[wasm_bindgen(method)]
    pub fn run(this: &Editor);

    /// Replaces the text and takes the focus.
    #[wasm_bindgen(method)]
    pub fn edit(this: &Editor, text: &str);

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}

impl Host {
    /// The request leaves at once, and replies come in the order asked. An error is a crash.
    pub fn ask(&self, request: &Request) -> impl Future<Output = Result<Reply, String>> + use<> {
        let sent = postcard::to_allocvec(request).map(|bytes| JsFuture::from(self.call(&bytes)));
        async move {
            let reply = sent.map_err(|error| error.to_string())?.await;
            let bytes =
                reply.map_err(|error| String::from(error.unchecked_into::<js_sys::Error>().message()))?;
            postcard::from_bytes(&bytes.unchecked_into::<Uint8Array>().to_vec())
                .map_err(|error| error.to_string())
        }
    }
}
