//! The strip along the top of an embedded playground.

use ringlab_protocol::{Answer, Link, Request};
use yew::prelude::*;

use super::cluster::Opening;
use crate::host::Host;
use crate::icon::icon;
use crate::state::{Action, Keep, State};
use crate::widgets::{Dispatch, button};
use crate::{header, keep};

const OUTWARD: &str = "M9.5 2.5h4v4M13.5 2.5 8 8M11.5 9.5v4h-9v-9h4";

pub(super) fn view(
    state: &State,
    dispatch: &Dispatch,
    host: &Host,
    opening: &Opening,
    restart: Callback<MouseEvent>,
) -> Html {
    let base = &state.keeping.base;
    let (href, onclick) = match opening {
        Opening::Lesson(lesson) => (format!("{base}?lesson={}", js_sys::encode_uri_component(lesson)), None),
        _ => (base.clone(), Some(open_this_moment(base.clone(), host.clone(), dispatch.clone()))),
    };
    html! {
        <div class="header embed-bar">
            <p class="brand">{ header::brand() }</p>
            { button("button small", Some(keep::RESET), "Start over", Some(restart)) }
            <a class="button small" {href} target="_blank" rel="noopener" {onclick}>
                { icon(OUTWARD) }{ "Full screen" }
            </a>
        </div>
    }
}

/// A history too long for a link comes as a file, which the page opens.
fn open_this_moment(base: String, host: Host, dispatch: Dispatch) -> Callback<MouseEvent> {
    Callback::from(move |click: MouseEvent| {
        click.prevent_default();
        let (reply, dispatch) = (host.ask(&Request::Link { base: base.clone() }), dispatch.clone());
        wasm_bindgen_futures::spawn_local(async move {
            match (reply.await.map(|reply| reply.answer), web_sys::window()) {
                (Ok(Some(Answer::Link(Link { url: Some(url), .. }))), Some(window)) => {
                    let _ = window.open_with_url_and_target_and_features(&url, "_blank", "noopener");
                }
                (Ok(_), _) => dispatch.send(Action::Keep(Keep::Show(Some(crate::state::Panel::Link)))),
                (Err(crash), _) => dispatch.send(Action::Crashed(crash)),
            }
        });
    })
}
