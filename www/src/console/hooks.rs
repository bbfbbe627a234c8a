//! What the editor asks of Rust. JavaScript counts UTF-16 units, and the engine counts bytes.

use js_sys::{Array, Promise};
use ringlab_protocol::{Answer, Request};
use wasm_bindgen::prelude::*;

use super::highlight;
use crate::host::Host;
use crate::state::Action;
use crate::widgets::Dispatch;

#[wasm_bindgen]
pub struct EditorHooks {
    host: Host,
    dispatch: Dispatch,
}

#[wasm_bindgen]
impl EditorHooks {
    pub fn highlight(&self, text: &str) -> Array {
        let (mut bytes, mut units) = (0, 0);
        let mut advance = |to: usize| {
            units += utf16_length(&text[bytes..to]);
            bytes = to;
            JsValue::from(units)
        };
        let pieces = highlight::pieces(text).into_iter();
        pieces
            .map(|(range, class)| Array::of3(&advance(range.start), &advance(range.end), &class.into()))
            .collect()
    }

    pub fn complete(&self, text: &str, cursor: u32) -> Promise {
        let before = String::from_utf16_lossy(&text.encode_utf16().take(cursor as usize).collect::<Vec<_>>());
        let request = Request::Complete { text: text.to_owned(), cursor: before.len() as u32 };
        self.question(
            &request,
            Box::new(move |answer| {
                let Some(Answer::Completions(found)) = answer else {
                    return Array::of2(&cursor.into(), &Array::new()).into();
                };
                let from = before.get(..found.from as usize).map_or(cursor, utf16_length);
                let options = found
                    .options
                    .into_iter()
                    .map(|option| Array::of2(&option.text.into(), &option.detail.into()));
                Array::of2(&from.into(), &options.collect::<Array>()).into()
            }),
        )
    }

    #[wasm_bindgen(js_name = isRunnable)]
    pub fn is_runnable(&self, text: String) -> Promise {
        self.question(
            &Request::IsRunnable(text),
            Box::new(|answer| matches!(answer, Some(Answer::Runnable(true))).into()),
        )
    }

    pub fn run(&self, text: String) {
        self.dispatch.send(Action::Run(text));
    }
}

impl EditorHooks {
    pub fn new(host: Host, dispatch: Dispatch) -> Self {
        Self { host, dispatch }
    }

    /// A question changes nothing, so it goes straight to the worker, past the reducer's queue.
    fn question(&self, request: &Request, convert: Box<dyn FnOnce(Option<Answer>) -> JsValue>) -> Promise {
        let (reply, dispatch) = (self.host.ask(request), self.dispatch.clone());
        wasm_bindgen_futures::future_to_promise(async move {
            let reply = reply.await.map_err(|crash| dispatch.send(Action::Crashed(crash)));
            Ok(convert(reply.ok().and_then(|reply| reply.answer)))
        })
    }
}

fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
