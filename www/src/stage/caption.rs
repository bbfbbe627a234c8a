//! The sentence for the step on screen, which screen readers hear too, and its "Why?".

use ringlab_protocol::{Caption, Status, plural};
use yew::prelude::*;

use crate::state::{Action, State};
use crate::widgets::{Dispatch, members, shortened};

/// A caption of more bytes than this is set smaller, so that it does not push the picture up.
const LONG_CAPTION: usize = 170;

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let (caption, serial) = match &state.playing {
        Some(playing) => (playing.step.caption.clone(), playing.serial),
        None => (following(state).unwrap_or_else(|| without_step(state)), 0),
    };
    let long = caption.headline.len() + caption.detail.len() > LONG_CAPTION;
    let open = state.explaining && !caption.why.is_empty();

    html! {
        <div class="card caption">
            <div class="caption-text">
                <p role="status" class={classes!(long.then_some("long"))}>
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

/// At rest, the caption is about the partition that is lit up.
fn following(state: &State) -> Option<Caption> {
    let at_rest = state.playhead.status == Status::Idle;
    let (key, replicas) = state.frame.as_ref().filter(|_| at_rest)?.cluster.followed.as_ref()?;
    let names: Vec<_> = replicas.iter().map(ToString::to_string).collect();
    Some(Caption {
        headline: format!("Partition {} belongs on {}.", shortened(&key.text, 40), names.join(", ")),
        detail: format!(
            "Its token is {}. Select one of those nodes to see its copy.",
            shortened(&key.token, 40)
        ),
        why: "The first replica owns the range that the token falls in. The others are found by walking on \
              clockwise."
            .to_owned(),
    })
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
    let split = members(&frame.cluster).any(|node| super::split::side(&frame.cluster, node).is_some());
    let headline = if split {
        "The network is split.".to_owned()
    } else if up == count {
        format!("A cluster of {all} is running.")
    } else {
        format!("{up} of {all} running.")
    };
    let detail = match &frame.table {
        _ if state.course.sitting.is_some() => String::new(),
        Some(table) => {
            format!("Press “Insert a row” to follow a write into {table}, or select a node to look inside.")
        }
        None => "It has no table yet. Press “Create a table”, or type your own.".to_owned(),
    };
    caption(&headline, &detail)
}
