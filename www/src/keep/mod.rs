//! Keeping and sharing: the header's buttons, the dialogs behind them, and Present mode.

mod banner;
mod errands;
mod futures;
mod modal;
mod playgrounds;
mod present;
mod share;

pub use banner::view as banner;
pub use errands::{connect, first_action, new_playground, perform};
use yew::prelude::*;

use crate::deferred::deferred;
use crate::host::Host;
use crate::icon::{self, icon};
use crate::state::{Action, Keep, Panel, State};
use crate::widgets::Dispatch;
pub use modal::Modal;

pub const SHARE: &str = "M8 10V2M5 5l3-3 3 3M3 8.5V14h10V8.5";
pub const SCREEN: &str = "M2 3h12v8H2zM8 11v3M5.5 14h5";
pub const BRANCH: &str = "M1.5 11h13M4 11c3 0 2-6 6-6h4.5M12.5 3l2 2-2 2";
pub const RESET: &str = "M3 8a5 5 0 1 0 1.6-3.7L2.5 6.2M2.5 2.7v3.5H6";

pub fn click(dispatch: &Dispatch, action: Keep) -> Option<Callback<MouseEvent>> {
    Some(dispatch.click(Action::Keep(action)))
}

/// For the header.
pub fn buttons(state: &State, dispatch: &Dispatch) -> Html {
    let library = &state.library;
    let (picture, saved) = match library.trouble.as_ref().and(library.unsaved()) {
        Some(_) => (icon::WARNING, "failed"),
        None if library.is_behind() => (icon::FOLDER, "false"),
        None => (icon::FOLDER, "true"),
    };
    let name = if library.current.key == 0 { "Playground" } else { &library.current.name };
    let button = |class: &'static str, picture, label: &str, title: &'static str, action| {
        html! {
            <button type="button" {class} {title} onclick={click(dispatch, action)}>
                { icon(picture) }<span>{ label }</span>
            </button>
        }
    };
    html! {
        <div class="keep-buttons" data-saved={saved}>
            { button("button playground-name", picture, name, "Your playgrounds", Keep::Show(Some(Panel::Playgrounds))) }
            { button("button", SHARE, "Share", "Link, embed, export or save a picture", Keep::Show(Some(Panel::Link))) }
            { button("button start-present", SCREEN, "Present", "Large type for a projector", Keep::Present(true)) }
        </div>
    }
}

/// For the style sheet.
pub fn present_mode(state: &State) -> Option<&'static str> {
    state.keeping.presenting.then_some(if state.keeping.presenting_console { "console" } else { "picture" })
}

/// The presenter's bar, while presenting.
pub fn presenter(state: &State, dispatch: &Dispatch, root: &NodeRef) -> Html {
    if state.keeping.presenting { deferred(|| present::view(state, dispatch, root)) } else { Html::default() }
}

/// The dialog that is open, if any.
pub fn dialog(state: &State, dispatch: &Dispatch, host: &Host, root: &NodeRef) -> Html {
    let Some(panel) = state.keeping.panel else { return Html::default() };
    let (title, class, body) = match panel {
        Panel::Playgrounds => ("Playgrounds", "", playgrounds::view(state, dispatch)),
        Panel::Futures => ("Abandoned futures", "", futures::view(state, dispatch)),
        Panel::Qr => ("Open this cluster", "for-the-room", share::for_the_room(state)),
        tab => ("Share", "", share::view(tab, state, dispatch, host, root)),
    };
    let close = dispatch.0.reform(|()| Action::Keep(Keep::Show(None)));
    html! { <Modal {title} {class} {close}>{ body }</Modal> }
}

/// A line of a list: what it is, and what can be done with it.
fn item(title: &str, detail: Html, buttons: Html) -> Html {
    html! { <li><div><strong>{ title }</strong><p class="muted">{ detail }</p></div>{ buttons }</li> }
}

/// A small button whose accessible name also says what it acts on.
fn button_for(label: &'static str, subject: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! {
        <button type="button" class="button small" aria-label={format!("{label}: {subject}")} {onclick}>{ label }</button>
    }
}
