//! The selected node in numbers, its power switch, and a menu of all else that can be done to it.

use ringlab_protocol::{NodeView, shell_word};
use yew::prelude::*;

use super::hand::{Gesture, is_movable};
use super::picture::Scene;
use crate::deferred::deferred;
use crate::icon::{self, icon};
use crate::widgets::{button, members, node_colour, percent};

pub fn view(scene: &Scene, opener: &NodeRef) -> Option<Html> {
    let node = members(scene.cluster).find(|node| node.id == scene.frame.node)?;
    let id = node.id;
    let tokens =
        if node.token_count == 1 { String::new() } else { format!(" in {} ranges", node.token_count) };
    let table = scene.frame.table.as_ref();
    let holds = table.map(|_| format!(", replicates {}", percent(node.effective_share)));
    let switch = |picture, verb: &'static str| {
        let onclick = scene.dispatch.run(format!("sim {} {id}", verb.to_ascii_lowercase()));
        html! {
            <button type="button" class="button small" aria-label={format!("{verb} {id}")} {onclick}>
                { icon(picture) }{ verb }
            </button>
        }
    };
    let open = scene.hand.menu;
    Some(html! {
        <div class={if tokens.is_empty() { "node-bar" } else { "node-bar wordy" }} style={node_colour(id)}>
            <p>
                <strong>{ id.to_string() }</strong>
                <span>{ format!(" owns {} of the ring{tokens}", percent(node.share)) }</span><span class="optional">{ holds }</span>
            </p>
            { switch(icon::POWER, if node.running { "Stop" } else { "Start" }) }
            if node.running { { switch(icon::BOLT, "Crash") } }
            <button type="button" class="button small" ref={opener} aria-label={format!("More for {id}")}
                aria-expanded={open.to_string()}
                onclick={scene.gesture(if open { Gesture::Cancel } else { Gesture::OpenMenu })}>
                { "More" }{ icon(icon::CHEVRON) }
            </button>
            if open {
                <div class="backdrop" onclick={scene.gesture(Gesture::Cancel)} />
                { deferred(|| menu(scene, node)) }
            }
        </div>
    })
}

fn menu(scene: &Scene, node: &NodeView) -> Html {
    let id = node.id;
    let item =
        |label: &str, command: String| button("", None, label, Some(scene.gesture(Gesture::Choose(command))));
    let tool = |label, words: &str| item(label, format!("nodetool -h {id} {words}"));
    let mut add = "sim add".to_owned();
    if members(scene.cluster).any(|other| (&other.datacenter, &other.rack) != (&node.datacenter, &node.rack))
    {
        add += &format!(" --dc {} --rack {}", shell_word(&node.datacenter), shell_word(&node.rack));
    }
    let mut ring = vec![item("Add a node", add)];
    let faults = if node.running {
        let own = scene.cluster.tokens.iter().find(|(_, owner)| *owner == id).filter(|_| is_movable(node));
        let aim = own.map(|(position, _)| Gesture::Aim(id, scene.partitioner().stop_at((*position).into())));
        ring.extend([
            button("", None, "Move its token", aim.map(|aim| scene.gesture(aim))),
            tool("Decommission", "decommission"),
            tool("Clean up", "cleanup"),
            tool("Repair in full", "repair -full"),
        ]);
        vec![
            item("Cut off", cut_off(scene, node)),
            item("Slow by 3 s", format!("sim slow {id} 3s")),
            item("Drop its writes", format!("sim drop writes {id}")),
            item("Drop its reads", format!("sim drop reads {id}")),
            item("Set its clock back", format!("sim skew {id} -1m")),
        ]
    } else {
        ring.push(item("Replace", format!("sim add --replace {id}")));
        let survivor = members(scene.cluster).find(|other| other.running);
        ring.extend(
            survivor.map(|other| item("Remove", format!("nodetool -h {} removenode {id}", other.id))),
        );
        vec![item("Wipe its disk", format!("sim wipe {id}"))]
    };
    html! {
        <div class="card popover node-menu" role="group" aria-label={format!("Actions on {id}")}>
            <div><h2 class="card-title">{ format!("Break {id}") }</h2>{ faults }</div>
            <div><h2 class="card-title">{ "Look after it" }</h2>{ ring }</div>
        </div>
    }
}

/// The node is left alone, or joins those that are already cut off.
fn cut_off(scene: &Scene, node: &NodeView) -> String {
    let first = members(scene.cluster).map(|other| other.side).min().unwrap_or_default();
    let is_split = members(scene.cluster).any(|other| other.side != first);
    let joins = is_split && node.side != first;
    let side = members(scene.cluster).filter(|other| other.id == node.id || joins && other.side == first);
    format!("sim split {}", side.map(|other| other.id.to_string()).collect::<Vec<_>>().join(","))
}
