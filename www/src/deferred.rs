//! Views that are closed at first, and whose code is downloaded later.
//!
//! The build moves [`draw`], with all that only it reaches, to `page-rest.wasm`. That file belongs
//! to the wasm instance and so to every playground of a document, which makes this the page's one
//! global.

use std::cell::{Cell, RefCell};

use wasm_bindgen_futures::JsFuture;
use yew::Html;

use crate::host::Host;
use crate::state::{Action, Keep};
use crate::widgets::Dispatch;

#[derive(Clone, Copy, PartialEq)]
enum Code {
    Unasked,
    Loading,
    Loaded,
    Failed,
}

thread_local! {
    /// A quick build is not split.
    static CODE: Cell<Code> = const { Cell::new(if cfg!(debug_assertions) { Code::Loaded } else { Code::Unasked }) };
    /// The playgrounds to draw again when the code has come.
    static WAITING: RefCell<Vec<(Host, Dispatch)>> = const { RefCell::new(Vec::new()) };
}

/// Draws nothing until the code has come.
pub fn deferred(view: impl FnOnce() -> Html) -> Html {
    if load() { draw(view) } else { Html::default() }
}

#[inline(never)]
fn draw(view: impl FnOnce() -> Html) -> Html {
    view()
}

pub fn redraw_when_loaded(host: &Host, dispatch: &Dispatch) {
    if CODE.get() != Code::Loaded {
        WAITING.with_borrow_mut(|waiting| waiting.push((host.clone(), dispatch.clone())));
    }
}

pub fn is_loading() -> bool {
    CODE.get() == Code::Loading
}

/// Returns whether the code is there, and asks for it if not.
pub fn load() -> bool {
    if CODE.get() == Code::Unasked
        && let Some((host, dispatch)) = WAITING.with_borrow(|waiting| waiting.last().cloned())
    {
        CODE.set(Code::Loading);
        wasm_bindgen_futures::spawn_local(async move {
            if JsFuture::from(host.load_rest()).await.is_ok() {
                CODE.set(Code::Loaded);
                WAITING.take().into_iter().for_each(|(_, dispatch)| dispatch.send(Action::Redraw));
            } else {
                CODE.set(Code::Failed);
                let trouble = "A part of Ringlab did not load. Check the connection, and reload the page.";
                dispatch.send(Action::Keep(Keep::Failed(trouble.to_owned())));
            }
        });
    }
    CODE.get() == Code::Loaded
}
