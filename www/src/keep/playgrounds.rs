//! The dialog of the user's playgrounds: the open one's name, files, and the others.

use ringlab_protocol::{MAX_SAVED_BYTES, plural};
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::errands::new_playground;
use super::{RESET, button_for, click, item};
use crate::icon;
use crate::state::{Action, Card, Keep, Library, State};
use crate::upload;
use crate::widgets::{Dispatch, button};

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let library = &state.library;
    let rename = dispatch.0.reform(|event: Event| {
        Action::Keep(Keep::Rename(event.target_unchecked_into::<HtmlInputElement>().value()))
    });
    let in_memory = library.closed.iter().filter(|held| held.id.is_none()).map(|held| {
        let detail = format!("{} · only in this tab", plural(held.inputs.into(), "command"));
        item(
            &held.name,
            detail.into(),
            button_for("Open", &held.name, click(dispatch, Keep::Reopen(held.key))),
        )
    });
    let stored = library.cards.iter().filter(|card| Some(card.id) != library.current.id);
    let others: Vec<Html> = in_memory.chain(stored.map(|card| stored_item(card, state, dispatch))).collect();
    html! {
        <>
            <label class="keep-field">
                { "This playground's name" }
                <Name name={library.current.name.clone()} onchange={rename} />
            </label>
            <p class="muted" role="status">{ standing(library) }</p>
            <div class="keep-row">
                { button("button small", Some(icon::FLUSH), "Save to a file", click(dispatch, Keep::Download(library.current.key))) }
                { button("button small", Some(RESET), "Reset", click(dispatch, Keep::Reset)) }
            </div>
            <h3 class="card-title">{ "Other playgrounds" }</h3>
            <div class="keep-row">
                { button("button small", Some(icon::PLUS), "New playground", Some(dispatch.0.reform(|_| new_playground()))) }
                { upload::button(icon::FOLDER, "Open a file", false, open_file(dispatch.clone())) }
            </div>
            if !others.is_empty() { <ul class="keep-list">{ others }</ul> }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct NameProps {
    name: String,
    onchange: Callback<Event>,
}

/// It sets its text only when the name changes, so that a new frame does not undo the typing.
#[component]
fn Name(NameProps { name, onchange }: &NameProps) -> Html {
    let input = use_node_ref();
    let element = input.clone();
    use_effect_with(name.clone(), move |name| {
        element.cast::<HtmlInputElement>().inspect(|input| input.set_value(name));
    });
    html! { <input type="text" maxlength="80" ref={input} {onchange} /> }
}

fn standing(library: &Library) -> &'static str {
    if !library.has_shelf {
        "An embedded playground is not stored. Save it to a file to keep it."
    } else if library.is_scratch() {
        "A lesson's cluster is not saved, unless you give it a name."
    } else if library.trouble.is_some() {
        "This browser is not storing your work. Save it to a file to keep it."
    } else if library.current.id.is_some() {
        "It is saved in this browser as you work."
    } else {
        "It will be saved in this browser from your first command."
    }
}

fn stored_item(card: &Card, state: &State, dispatch: &Dispatch) -> Html {
    let Card { id, name, inputs, changed } = card;
    let doomed = state.keeping.deleting == Some(*id);
    let (detail, first, second) = if doomed {
        (
            "Deleting cannot be undone.".to_owned(),
            ("Delete for good", Keep::Delete(*id)),
            ("Keep", Keep::Confirm(None)),
        )
    } else {
        let detail = format!("{} · {changed}", plural((*inputs).into(), "command"));
        (detail, ("Open", Keep::Open(*id)), ("Delete", Keep::Confirm(Some(*id))))
    };
    let buttons = [first, second].map(|(label, action)| button_for(label, name, click(dispatch, action)));
    item(name, detail.into(), buttons.into_iter().collect())
}

fn open_file(dispatch: Dispatch) -> Callback<Vec<File>> {
    Callback::from(move |files: Vec<File>| {
        let (file, dispatch) = (files[0].clone(), dispatch.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let action = if file.size() > MAX_SAVED_BYTES as f64 {
                Keep::Failed(format!(
                    "This file is larger than the {} MiB that a playground can be.",
                    MAX_SAVED_BYTES >> 20
                ))
            } else if let Some(bytes) = upload::bytes(&file).await {
                Keep::OpenFile(file.name(), bytes)
            } else {
                Keep::Failed("The browser could not read that file.".to_owned())
            };
            dispatch.send(Action::Keep(action));
        });
    })
}
