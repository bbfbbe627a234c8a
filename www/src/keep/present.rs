//! Present mode: a bar with the command on show, the whole screen, and a clicker's keys.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::click;
use crate::icon::{self, icon};
use crate::state::{Action, Keep, Panel, State};
use crate::widgets::{Dispatch, button, shortened};

const QR: &str = "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5H11M13.5 9.5v2h-2v2M13.5 13.5v.01";
const PROMPT: &str = "M3 4l4 4-4 4M8.5 12.5H13";

pub fn view(state: &State, dispatch: &Dispatch, root: &NodeRef) -> Html {
    let end = state.playhead.running.map_or(state.playhead.commands, |running| running + 1);
    let command = state.transcript.recent(end, 1).0.last();
    let has_table = state.frame.as_ref().is_some_and(|frame| frame.table.is_some());
    let inserts = has_table && !state.keeping.presenting_console && state.course.sitting.is_none();
    html! {
        <Presenter root={root.clone()} dispatch={dispatch.clone()}>
            <code>{ command.map(|entry| shortened(&entry.text, 160)) }</code>
            if inserts { { button("button", Some(icon::PLUS), "Insert a row", Some(dispatch.click(Action::InsertRow))) } }
            <button type="button" class="button" aria-pressed={state.keeping.presenting_console.to_string()}
                onclick={click(dispatch, Keep::ToggleConsole)}>{ icon(PROMPT) }<span>{ "Console" }</span></button>
            { button("button", Some(QR), "QR code", click(dispatch, Keep::Show(Some(Panel::Qr)))) }
            { button("button", Some(icon::CROSS), "Exit", click(dispatch, Keep::Present(false))) }
        </Presenter>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    root: NodeRef,
    dispatch: Dispatch,
    children: Html,
}

#[component]
fn Presenter(Props { root, dispatch, children }: &Props) -> Html {
    let bar = use_node_ref();
    let (focus, root, dispatch) = (bar.clone(), root.clone(), dispatch.clone());
    use_effect_with((), move |()| {
        let root = root.cast::<Element>();
        let document = root.as_ref().and_then(|root| root.owner_document());
        // Where the whole screen is not to be had, the playground's own room does.
        root.as_ref().map(Element::request_fullscreen);
        focus.cast::<HtmlElement>().map(|bar| bar.focus());
        // A clicker knows nothing of the focus, so the whole document is heard.
        let keys = document.as_ref().map(|document| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(document, "keydown", options, move |event| {
                if let Some(action) = action_of(event.unchecked_ref()) {
                    event.prevent_default();
                    dispatch.send(action);
                }
            })
        });
        move || {
            drop(keys);
            document
                .filter(|document| document.fullscreen_element().is_some())
                .inspect(|all| all.exit_fullscreen());
            let opener = root.and_then(|root| root.query_selector(".start-present").ok()?);
            opener.map(|opener| opener.unchecked_into::<HtmlElement>().focus());
        }
    });
    html! { <section class="presenter" aria-label="Presenting" tabindex="-1" ref={bar}>{ children.clone() }</section> }
}

fn action_of(event: &KeyboardEvent) -> Option<Action> {
    let target: Element = event.composed_path().get(0).dyn_into().ok()?;
    let within = |selector| matches!(target.closest(selector), Ok(Some(_)));
    if event.default_prevented()
        || event.ctrl_key()
        || event.alt_key()
        || event.meta_key()
        || within("dialog")
    {
        return None;
    }
    let is_typing = within("input, select, textarea, [contenteditable]");
    Some(match event.key().as_str() {
        "PageDown" => Action::Step,
        "PageUp" => Action::Back,
        _ if is_typing => return None,
        "ArrowRight" | "ArrowDown" => Action::Step,
        "ArrowLeft" | "ArrowUp" => Action::Back,
        " " if !within("button") => Action::Step,
        // A clicker's third button sends one of these, to blank the screen.
        "b" | "." | "p" => Action::TogglePause,
        "q" => Action::Keep(Keep::Show(Some(Panel::Qr))),
        "Escape" => Action::Keep(Keep::Present(false)),
        _ => return None,
    })
}
