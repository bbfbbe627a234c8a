//! What the user must hear about their work: above all, that it is not being saved.

use yew::prelude::*;

use super::click;
use crate::icon::{self, icon};
use crate::state::{Action, Keep, Note, State, Trouble};
use crate::widgets::{Dispatch, button, shortened};

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let note = state.keeping.note.as_ref().map(|told| note(told, state, dispatch));
    html! { <>{ trouble(state, dispatch).unwrap_or_default() }{ note.unwrap_or_default() }</> }
}

fn banner(is_warning: bool, headline: &str, detail: &str, buttons: Html) -> Html {
    let (class, role, picture) = if is_warning {
        ("keep-banner warning", "alert", icon::WARNING)
    } else {
        ("keep-banner", "status", icon::INFO)
    };
    html! { <div {class} {role}>{ icon(picture) }<p><strong>{ headline }</strong>{ " " }{ detail }</p>{ buttons }</div> }
}

fn trouble(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let held = state.library.unsaved()?;
    let reason = match state.library.trouble.as_ref()? {
        Trouble::Full => "This browser's storage is full. Download it, or delete a playground to make room.",
        Trouble::Denied => {
            "This browser does not let Ringlab store anything. Download it before you close the tab."
        }
    };
    let download =
        button("button small", Some(icon::FLUSH), "Download", click(dispatch, Keep::Download(held.key)));
    Some(banner(true, &format!("“{}” is not being saved.", held.name), reason, download))
}

fn note(note: &Note, state: &State, dispatch: &Dispatch) -> Html {
    let (is_warning, headline, detail, offer) = match note {
        Note::Failed(message) => (true, message.clone(), "Your saved work is untouched.".to_owned(), None),
        Note::Reset(tip) => {
            let undo = ("Undo", Action::Keep(Keep::Recover(*tip)));
            (
                false,
                "Reset.".to_owned(),
                "What you had done is kept as an abandoned future.".to_owned(),
                Some(undo),
            )
        }
        Note::Copied(name) => {
            let detail = format!("This tab's work is saved as “{name}”, so that you keep both.");
            (false, "Another tab has changed this playground.".to_owned(), detail, None)
        }
        Note::Diverged(command) => {
            let text = state.transcript.entry(*command).map(|entry| shortened(&entry.text, 100));
            let headline = format!("Command {} answers differently than when it was saved:", command + 1);
            (true, headline, text.unwrap_or_default(), Some(("Go there", Action::Seek(command + 1))))
        }
    };
    let buttons = html! {
        <>
            { offer.map(|(label, action)| button("button small", None, label, Some(dispatch.click(action)))) }
            { button("button small", None, "Dismiss", click(dispatch, Keep::Dismiss)) }
        </>
    };
    banner(is_warning, &headline, &detail, buttons)
}
