//! A native dialog, which keeps the focus inside itself and closes on Escape.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::icon::{self, icon};

#[wasm_bindgen]
extern "C" {
    type Dialog;
    #[wasm_bindgen(method, js_name = showModal)]
    fn show_modal(this: &Dialog);
    #[wasm_bindgen(method)]
    fn close(this: &Dialog);
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: &'static str,
    pub class: &'static str,
    pub close: Callback<()>,
    pub children: Html,
}

pub struct Modal(NodeRef);

impl Modal {
    fn dialog(&self) -> Option<Dialog> {
        self.0.get().map(JsCast::unchecked_into)
    }
}

impl Component for Modal {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self(NodeRef::default())
    }

    fn rendered(&mut self, _: &Context<Self>, first: bool) {
        self.dialog().filter(|_| first).inspect(Dialog::show_modal);
    }

    /// Closing gives the focus back to the button that opened it.
    fn destroy(&mut self, _: &Context<Self>) {
        self.dialog().inspect(Dialog::close);
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { title, class, close, children } = context.props();
        html! {
            <dialog class={classes!("keep-dialog", *class)} aria-label={*title} closedby="any" ref={&self.0}
                onclose={close.reform(|_| ())}>
                <div class="card-head">
                    <h2>{ *title }</h2>
                    <button type="button" class="button square" aria-label="Close" onclick={close.reform(|_| ())}>
                        { icon(icon::CROSS) }
                    </button>
                </div>
                { children.clone() }
            </dialog>
        }
    }
}
