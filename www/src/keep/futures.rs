//! The commands that were left behind by acting in the past, or by Reset.

use ringlab_protocol::{Future, plural};
use yew::prelude::*;

use super::{button_for, click, item};
use crate::state::{Keep, State};
use crate::widgets::Dispatch;

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let future = |Future { tip, inputs, first, last }: &Future| {
        let detail = html! {
            <>
                <code>{ first }</code>
                if *inputs > 2 { <code>{ "…" }</code> }
                if *inputs > 1 { <code>{ last }</code> }
            </>
        };
        item(
            &plural((*inputs).into(), "command"),
            detail,
            button_for("Recover", last, click(dispatch, Keep::Recover(*tip))),
        )
    };
    html! {
        <>
            <p class="muted">
                { "A command given in the past starts another future, and so does Reset. Recover one, and the \
                   commands that it replaces come here in its place." }
            </p>
            <ul class="keep-list">{ for state.keeping.futures.iter().map(future) }</ul>
        </>
    }
}
