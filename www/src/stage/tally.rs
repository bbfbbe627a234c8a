//! Replies counted against the consistency level.

use ringlab_protocol::{ClusterEvent, Consistency, NodeId, Tally};
use yew::prelude::*;

use super::picture::Scene;
use crate::icon::{self, icon};
use crate::widgets::node_colour;

/// With more replicas than this, the numbers speak alone.
const MOST_SLOTS: u32 = 6;

pub fn view(scene: &Scene) -> Option<Html> {
    let refusal = scene.events().find_map(|event| match event {
        ClusterEvent::Unavailable { level, needed, alive, .. } => Some(card(
            *level,
            "failed",
            &format!("needs {needed}, only {alive} up"),
            Html::default(),
            "unavailable",
        )),
        _ => None,
    });
    refusal.or_else(|| {
        let request = scene.request()?;
        let tally = request.tally.as_ref()?;
        let timed_out = scene.events().any(|event| matches!(event, ClusterEvent::TimedOut(_)));
        let (state, verdict) = match tally.needed.saturating_sub(tally.answered.len() as u32) {
            _ if tally.met => ("met", "met".to_owned()),
            _ if timed_out || request.answered => ("failed", "not met".to_owned()),
            0 => ("waiting", "waiting".to_owned()),
            missing => ("waiting", format!("{missing} to go")),
        };
        Some(card(
            tally.level,
            state,
            &format!("needs {} of {}", tally.needed, tally.replicas),
            slots(tally),
            &verdict,
        ))
    })
}

fn card(level: Consistency, state: &'static str, need: &str, slots: Html, verdict: &str) -> Html {
    html! {
        <div class="tally" data-state={state}>
            <p><strong>{ level.name() }</strong>{ " " }{ need }</p>
            <p class="tally-slots">{ slots }<span class="tally-verdict">{ verdict }</span></p>
        </div>
    }
}

/// A slot for each replica. Those that the level needs come first, in a tray.
fn slots(tally: &Tally) -> Html {
    if tally.replicas > MOST_SLOTS {
        return Html::default();
    }
    let slot = |index: u32| match tally.answered.get(index as usize) {
        Some(&node) => answered(node),
        None => html! { <span class="slot" /> },
    };
    let needed = tally.needed.min(tally.replicas);
    html! {
        <>
            <span class="tally-needed">{ for (0..needed).map(slot) }</span>
            { for (needed..tally.replicas).map(slot) }
        </>
    }
}

fn answered(node: NodeId) -> Html {
    let name = format!("{node} answered");
    html! {
        <span class="slot filled" style={node_colour(node)} role="img" aria-label={name.clone()} title={name}>
            { icon(icon::CHECK) }
        </span>
    }
}
