//! The sentence for the step on screen, which screen readers hear too, and its "Why?".

use ringlab_protocol::{Caption, Status, plural};
use yew::prelude::*;

use crate::state::{Action, State};
use crate::widgets::{Dispatch, members, shortened};

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let at_rest;
    let caption = match &state.playing {
        Some(playing) => &playing.step.caption,
        None => {
            at_rest = without_step(state);
            &at_rest
        }
    };
    let open = state.explaining && !caption.why.is_empty();
    let serial = state.playing.as_ref().map_or(0, |playing| playing.serial);
    html! {
        <div class="card caption">
            <div class="caption-text">
                <p role="status">
                    <span key={serial}><strong>{ &caption.headline }</strong>{ " " }{ &caption.detail }</span>
                </p>
                if !caption.why.is_empty() {
                    <button type="button" class="button small why" aria-expanded={open.to_string()}
                        onclick={dispatch.click(Action::ToggleWhy)}>{ "Why?" }</button>
                }
            </div>
            <div aria-live="polite">
                if open { <p class="card caption-why">{ &caption.why }</p> }
            </div>
        </div>
    }
}

fn without_step(state: &State) -> Caption {
    let caption = |headline: &str, detail: &str| Caption {
        headline: headline.into(),
        detail: detail.into(),
        why: String::new(),
    };
    let Some(frame) = &state.frame else { return caption("Starting the cluster.", "") };
    let next = state.transcript.entry(state.playhead.commands).filter(|_| state.playhead.in_past);
    if state.playhead.status == Status::Seeking {
        return caption("Replaying the journal.", "");
    } else if state.playhead.running.is_some() || state.playhead.backlog {
        return caption("Working.", "Bulk work and long scripts run without animation.");
    } else if let Some(next) = next {
        let text = shortened(&next.text, 70);
        return caption("Rewound.", &format!("Play or Step runs {text}"));
    }
    let count = members(&frame.cluster).count();
    let up = members(&frame.cluster).filter(|node| node.running).count();
    let all = plural(count as u64, "node");
    let headline = if up == count {
        format!("A cluster of {all} is running.")
    } else {
        format!("{up} of {all} running.")
    };
    let detail = match &frame.table {
        Some(table) => {
            format!("Press “Insert a row” to follow a write into {table}, or select a node to look inside.")
        }
        None => "It has no table yet. Press “Create a table”, or type your own.".to_owned(),
    };
    caption(&headline, &detail)
}
