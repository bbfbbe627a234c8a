//! Each statement with the planner's verdict.

use ringlab_protocol::counted;
use ringlab_protocol::modeling::{Check, Reach};
use yew::prelude::*;

use super::Desk;
use super::parts::{code, editor, mistake, node, note, sentences};
use crate::icon::{self, icon};
use crate::state::LabAction;
use crate::widgets::{button, members};

/// A larger cluster is counted, not drawn.
const MOST_NODES: usize = 16;
const SEVERAL: &str = "M2 8h4M6 8l7-5M6 8h8M6 8l7 5";

pub fn queries_editor(desk: &Desk, label: &'static str) -> Html {
    let text = desk.lab.queries.as_ref().unwrap_or(&desk.study.examples);
    editor(label, text, LabAction::Queries, desk.dispatch)
}

pub fn view(desk: &Desk) -> Html {
    html! {
        <>
            { queries_editor(desk, "Queries to check") }
            { note("Write ? for any value. The planner judges each statement, and none is run.") }
            { for desk.study.checks.iter().map(|check| verdict(check, desk)) }
        </>
    }
}

fn verdict(check: &Check, desk: &Desk) -> Html {
    let (tone, sign) = match check.reach {
        Reach::Nothing | Reach::One => ("good", icon::CHECK),
        Reach::Several => ("warn", SEVERAL),
        Reach::Scan => ("warn", icon::WARNING),
        Reach::Refused => ("bad", icon::CROSS),
    };
    let (close, run) = (super::close(desk.dispatch), desk.dispatch.run(&check.statement));
    let watch = Callback::from(move |event: MouseEvent| {
        close.emit(event.clone());
        run.emit(event);
    });
    let ring = members(desk.cluster);
    let size = ring.clone().count();
    html! {
        <article class="lab-item" data-tone={tone}>
            <header>
                <h3>{ icon(sign) }{ &check.verdict }</h3>
                if !check.nodes.is_empty() {
                    <div class="lab-nodes">
                        <small>{ format!("held by {} of {}", check.nodes.len(), counted(size as u64, "node")) }</small>
                        if size <= MOST_NODES { { for ring.map(|own| node(own.id, check.nodes.contains(&own.id))) } }
                    </div>
                }
                if check.reach != Reach::Refused && !desk.lab.typing {
                    { button("button small", Some(icon::PLAY), "Run on the ring", Some(watch)) }
                }
            </header>
            { code(&check.statement) }
            { sentences(&check.why) }
            { check.refusal.as_ref().map(mistake) }
        </article>
    }
}
