//! The top bar: where to go on the left, and on the right what is running and what to do with it.

use ringlab_protocol::{Frame, Watch};
use web_sys::Element;
use yew::prelude::*;

use crate::designer::Designer;
use crate::icon::{self, icon};
use crate::shared::Shared;
use crate::state::{Action, State};
use crate::widgets::{Dispatch, media_matches, picker};

const STORE: &str = "M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0";

pub fn view(state: &State, dispatch: &Dispatch, root: &NodeRef) -> Html {
    let root = root.clone();
    let switch_theme = Callback::from(move |_| {
        root.cast::<Element>().and_then(|root| switch_theme(&root));
    });
    html! {
        <header class="header">
            <h1 class="brand">{ brand() }</h1>
            { crate::lesson::opener(dispatch) }
            { crate::lab::opener(state, dispatch) }
            <p class="tagline">{ "Apache Cassandra, simulated in this tab" }</p>
            if let Some(frame) = &state.frame {
                <Designer frame={frame.clone()} dispatch={dispatch.clone()} />
                { table_picker(frame, &state.watch, dispatch) }
            }
            { crate::keep::buttons(state, dispatch) }
            <button type="button" class="button square theme" aria-label="Switch between light and dark"
                title="Switch between light and dark" onclick={switch_theme}>
                { icon(icon::THEME) }
            </button>
        </header>
    }
}

pub fn brand() -> Html {
    html! {
        <>
            <svg viewBox="0 0 24 24" aria-hidden="true">
                <circle class="brand-ring" cx="12" cy="13" r="8.5" />
                <circle class="brand-node" cx="12" cy="4.5" r="3.8" />
            </svg>
            { "Ringlab" }
        </>
    }
}

/// Until this is first called, the page follows the system's theme.
fn switch_theme(root: &Element) -> Option<()> {
    let dark = match root.get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => media_matches("(prefers-color-scheme: dark)"),
    };
    root.set_attribute("data-theme", if dark { "light" } else { "dark" }).ok()
}

fn table_picker(frame: &Shared<Frame>, watch: &Shared<Watch>, dispatch: &Dispatch) -> Html {
    let tables = &frame.cluster.tables;
    if tables.is_empty() {
        return Html::default();
    }
    let mut options: Vec<_> =
        tables.iter().map(|table| format!("{} · RF {}", table.name, table.replication_factor)).collect();
    if watch.table.is_some() {
        options.push("Follow my commands".into());
    }
    let chosen =
        tables.iter().position(|table| Some(&table.name) == frame.table.as_ref()).unwrap_or_default();
    let (frame, watch) = (frame.clone(), watch.clone());
    let on_pick = dispatch.0.reform(move |index: usize| {
        let table = frame.cluster.tables.get(index).map(|table| table.name.clone());
        Action::Watch(Watch { table, key: None, ..Watch::clone(&watch) })
    });
    html! { <div class="table-picker">{ picker("Table to watch", &options, chosen, on_pick) }{ icon(STORE) }</div> }
}
