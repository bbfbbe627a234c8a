//! The scrolling log, which keeps the newest command in view.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The last command shown, and whether it is running. The log scrolls when this changes.
    pub newest: Option<(u32, bool)>,
    pub children: Html,
}

#[component]
pub fn Log(props: &Props) -> Html {
    let log = use_node_ref();
    let element = log.clone();
    use_effect_with(props.newest, move |_| {
        // The browser stops at the end, so a short outcome shows whole and a long one from its start.
        if let Some(log) = element.cast::<Element>()
            && let Some(last) = log.last_element_child()
        {
            log.set_scroll_top(last.unchecked_into::<HtmlElement>().offset_top());
        }
    });
    html! {
        <div class="log" role="log" aria-label="Console output" tabindex="0" ref={log}>{ props.children.clone() }</div>
    }
}
