//! The modeling lab, which takes the place of the stage. It only draws the engine's report.

mod advice;
mod layout;
mod parts;
mod queries;
mod size;
mod tables;

use ringlab_protocol::modeling::{Mistake, Report, Study};
use ringlab_protocol::{ClusterView, thousands};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::icon;
use crate::state::{Action, Lab, LabAction, State, Tab};
use crate::widgets::{Dispatch, button, picker};
use parts::{editor, mistake, note};

const TABS: [(Tab, &str); 5] = [
    (Tab::Layout, "Layout"),
    (Tab::Queries, "Queries"),
    (Tab::Tables, "Proposals"),
    (Tab::Size, "Size"),
    (Tab::Advice, "Advice"),
];

/// What each tab is drawn from.
struct Desk<'a> {
    lab: &'a Lab,
    report: &'a Report,
    study: &'a Study,
    cluster: &'a ClusterView,
    dispatch: &'a Dispatch,
}

impl Desk<'_> {
    /// A click that runs a script, after which the studied table is the cluster's.
    fn create(&self, script: &str) -> Option<Callback<MouseEvent>> {
        let (dispatch, script, table) =
            (self.dispatch.clone(), script.to_owned(), self.study.layout.table.clone());
        (self.report.clashes.is_empty() && self.report.mistake.is_none()).then(|| {
            Callback::from(move |_| {
                dispatch.send(Action::Run(script.clone()));
                dispatch.send(Action::Lab(LabAction::Pick(table.clone())));
                dispatch.send(Action::Lab(LabAction::Typing(false)));
            })
        })
    }
}

/// The clicked button goes with the lab, so the focus returns to the one that opened it.
fn close(dispatch: &Dispatch) -> Callback<MouseEvent> {
    fn focus_opener(event: &MouseEvent) -> Option<()> {
        let root = event.target_dyn_into::<Element>()?.closest(".ringlab").ok()??;
        root.query_selector(".open-lab").ok()??.unchecked_into::<HtmlElement>().focus().ok()
    }
    dispatch.0.reform(|event| {
        focus_opener(&event);
        Action::Lab(LabAction::Toggle)
    })
}

fn choice(label: &str, pressed: bool, action: LabAction, dispatch: &Dispatch) -> Html {
    html! {
        <button type="button" aria-pressed={pressed.to_string()} onclick={dispatch.click(Action::Lab(action))}>
            { label }
        </button>
    }
}

pub fn opener(state: &State, dispatch: &Dispatch) -> Html {
    html! {
        <button type="button" class="button open-lab" title="The modeling lab" aria-pressed={state.lab.open.to_string()}
            onclick={dispatch.click(Action::Lab(LabAction::Toggle))}>
            { icon::icon(icon::TABLE) }<span>{ "Model" }</span>
        </button>
    }
}

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let lab = &state.lab;
    let desk = lab.report.as_deref().and_then(|report| {
        Some(Desk {
            lab,
            report,
            study: report.study.as_ref()?,
            cluster: &state.frame.as_ref()?.cluster,
            dispatch,
        })
    });
    let tabs = TABS.iter().map(|(tab, label)| {
        let findings = desk.as_ref().map_or(0, |desk| desk.study.advice.len() as u64);
        let count = if *tab == Tab::Advice && findings > 0 {
            format!(" ({})", thousands(findings))
        } else {
            String::new()
        };
        choice(&format!("{label}{count}"), lab.tab == *tab, LabAction::Show(*tab), dispatch)
    });
    let body = match (&desk, lab.tab) {
        (Some(desk), Tab::Layout) => layout::view(desk),
        (Some(desk), Tab::Queries) => queries::view(desk),
        (Some(desk), Tab::Tables) => tables::view(desk),
        (Some(desk), Tab::Size) => size::view(desk),
        (Some(desk), Tab::Advice) => advice::view(desk),
        (None, _) if lab.report.is_none() => Html::default(),
        (None, _) if lab.typing => note("The lab opens as soon as the box holds a whole CREATE TABLE."),
        (None, _) => {
            note("The cluster has no table yet. Create one in the console, or choose Type or paste.")
        }
    };
    let refusal = lab.refusal.as_ref().map(|problem| {
        mistake(&Mistake { place: "Too much".into(), message: problem.message.clone(), ..Mistake::default() })
    });
    html! {
        <section class="card lab" aria-label="Modeling lab">
            <header>
                <h2>{ "Modeling lab" }</h2>
                <div class="tabs" role="group" aria-label="Which table">
                    { choice("In the cluster", !lab.typing, LabAction::Typing(false), dispatch) }
                    { choice("Type or paste", lab.typing, LabAction::Typing(true), dispatch) }
                </div>
                if let Some(desk) = &desk { { table_picker(desk) } }
                { button("button small lab-close", Some(icon::CROSS), "Back to the ring",
                    Some(close(dispatch))) }
            </header>
            <div class="lab-body" tabindex="0" role="group" aria-label="The lab in detail">
                if lab.typing { { definitions(lab, desk.as_ref(), dispatch) } }
                <div class="lab-tabs"><div class="tabs" role="group" aria-label="Parts of the lab">{ for tabs }</div></div>
                <div role="alert" class="lab-alert">{ refusal }</div>
                <div class="lab-part">{ body }</div>
            </div>
        </section>
    }
}

fn table_picker(desk: &Desk) -> Html {
    let tables = desk.report.tables.clone();
    let options: Vec<_> = tables.iter().map(ToString::to_string).collect();
    let chosen = tables.iter().position(|table| *table == desk.study.layout.table).unwrap_or_default();
    let on_pick =
        desk.dispatch.0.reform(move |index: usize| Action::Lab(LabAction::Pick(tables[index].clone())));
    picker("Table to study", &options, chosen, on_pick)
}

fn definitions(lab: &Lab, desk: Option<&Desk>, dispatch: &Dispatch) -> Html {
    let report = lab.report.as_deref();
    let remark = match report.and_then(|report| report.clashes.first()) {
        Some(table) => format!("The cluster already has {table}. Rename this one to create it."),
        None => "Nothing here changes the cluster until you create it.".to_owned(),
    };
    html! {
        <div class="lab-definitions">
            { editor("Table definitions", lab.definitions(), LabAction::Definitions, dispatch) }
            <div class="lab-stack">
                { button("button small", Some(icon::PLUS), "Create in the cluster",
                    desk.and_then(|desk| desk.create(&desk.report.script))) }
                { note(&remark) }
            </div>
            <div role="status" class="lab-alert">{ report.and_then(|report| report.mistake.as_ref()).map(mistake) }</div>
        </div>
    }
}
