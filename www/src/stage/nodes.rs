//! The nodes and the client.

use ringlab_protocol::storage::StorageEvent;
use ringlab_protocol::{ClusterEvent, Event, Membership, NodeId, NodeView, Party, Watch};
use yew::prelude::*;

use super::geometry::{Point, Units, point};
use super::hand::{Gesture, is_movable};
use super::layout::CLIENT_SIZE;
use super::picture::{Scene, circle, glyph, plate, pressable, text, text_width};
use super::split;
use crate::icon;
use crate::state::Action;
use crate::widgets::{members, node_colour, shortened};

/// What a node's storage does in this step.
#[derive(Clone, Copy)]
pub struct Activity {
    pub picture: &'static str,
    pub words: &'static str,
    /// It goes on after the step.
    lasting: bool,
}

pub fn activity(scene: &Scene, node: NodeId) -> Option<Activity> {
    let mut events = scene.playing?.step.events.iter().rev();
    let event = events.find_map(|event| match event {
        Event::Storage(id, event) if *id == node => Some(event),
        _ => None,
    })?;
    let (picture, words, lasting) = match event {
        StorageEvent::Logged { .. } => (icon::PENCIL, "commit log", false),
        StorageEvent::Memorized { .. } => (icon::PENCIL, "memtable", false),
        StorageEvent::FlushStarted { .. } => (icon::FLUSH, "flushing", true),
        StorageEvent::FlushFinished { .. } => (icon::FLUSH, "flushed", false),
        StorageEvent::Read(_) => (icon::SEARCH, "reading", false),
        StorageEvent::CompactionStarted { .. } | StorageEvent::Merged(_) => (icon::MERGE, "compacting", true),
        StorageEvent::CompactionFinished { .. } => (icon::MERGE, "compacted", false),
        StorageEvent::SnapshotTaken { .. } => (icon::CAMERA, "snapshot", false),
        StorageEvent::Replayed { .. } => (icon::PLAY, "log replayed", false),
        _ => return None,
    };
    Some(Activity { picture, words, lasting })
}

pub fn view(scene: &Scene) -> Html {
    html! { <>{ client(scene) }<>{ for members(scene.cluster).map(|node| node_view(scene, node)) }</></> }
}

fn node_view(scene: &Scene, node: &NodeView) -> Html {
    let seat = scene.layout.seat(node.id);
    let (id, radius) = (node.id, seat.radius);
    let selected = scene.frame.node == id;
    let has_copy = scene.cluster.followed.as_ref().is_some_and(|(_, replicas)| replicas.contains(&id));
    let activity = activity(scene, id);
    let name = if radius < 20.0 { (id.0 + 1).to_string() } else { id.to_string() };
    let font_size = (radius * 1.72 / text_width(&name, 1.0)).min(15.0).min(radius * 1.1);
    let shape = html! {
        <>
            if has_copy { { circle("node-glow", radius + 12.0) } }
            { circle("node-ring", radius + (radius * 0.3).min(6.0)) }
            <g>{ ripple(scene, Party::Node(id), radius) }</g>
            if activity.is_some_and(|activity| activity.lasting) { { circle("node-work", radius + 11.0) } }
            { circle("node-disc", radius) }
            if radius >= 7.0 {
                <text class="node-name" style={format!("font-size:{}px", Units(font_size))}>{ name }</text>
            }
            if radius >= 16.0 {
                { (scene.layout.rings[seat.ring].racks > 1).then(|| rack(&node.rack, radius)) }
                { split::side(scene.cluster, node).map(|side| side_badge(&side, radius)) }
            }
            if let Some(activity) = activity { { badge(activity.picture, point(radius, -radius) * 0.78) } }
        </>
    };
    // Pressing the pinned node again lets the inspector follow the action.
    let watch = scene.watch.clone();
    let press = scene.dispatch.0.reform(move |()| {
        Action::Watch(Watch { node: (watch.node != Some(id)).then_some(id), ..Watch::clone(&watch) })
    });
    let grab = is_movable(node).then(|| scene.feel.reform(move |event| Gesture::Grab(id, event)));
    let class = classes!(
        "node",
        (!node.running).then_some("down"),
        has_copy.then_some("has-copy"),
        (radius < 16.0).then_some("crowd-node"),
        grab.is_some().then_some("movable"),
        scene.hand.pointed.contains(&id).then_some("pointed"),
        (node.membership == Membership::Joining).then_some("joining")
    );
    // Nodes glide to their new places when the ring changes.
    let glides = scene.events().any(|event| matches!(event, ClusterEvent::MembershipChanged { .. }));
    let label = format!("{id}, {}", if node.running { "up" } else { "down" });
    html! {
        <g key={id.0} class={classes!(glides.then_some("gliding"))} data-node={id.to_string()} onpointerdown={grab}
            style={format!("{};translate:{}", node_colour(id), seat.centre.css())}>
            { pressable(class, label, Some(selected), press, shape) }
        </g>
    }
}

/// A ripple where a message arrives or a node changes.
fn ripple(scene: &Scene, party: Party, radius: f64) -> Option<Html> {
    let touched = scene.events().any(|event| match event {
        ClusterEvent::Delivered(message) => message.to == party,
        ClusterEvent::NodeChanged { node, .. } | ClusterEvent::HintStored { holder: node, .. } => {
            Party::Node(*node) == party
        }
        _ => false,
    });
    touched.then(|| html! { <g key={scene.replay_key(true)}>{ circle("ripple", radius) }</g> })
}

fn rack(name: &str, radius: f64) -> Html {
    let name = shortened(name, 8);
    html! {
        <g class="rack" transform={point(0.0, radius - 1.0).translate()}>
            { plate(point(text_width(&name, 11.0) + 10.0, 15.0), 4.0) }
            { text("rack-name", Point::default(), &name) }
        </g>
    }
}

fn side_badge(side: &str, radius: f64) -> Html {
    html! {
        <g class="side-badge" transform={(point(-radius, -radius) * 0.78).translate()}>
            { circle("badge-disc", 10.0) }{ text("side-name", Point::default(), side) }
        </g>
    }
}

fn badge(picture: &'static str, centre: Point) -> Html {
    html! {
        <g transform={centre.translate()}>
            <g class="node-badge">{ circle("badge-disc", 12.0) }{ glyph(picture, Point::default()) }</g>
        </g>
    }
}

fn client(scene: &Scene) -> Html {
    let failed = scene.events().find_map(|event| match event {
        ClusterEvent::Answered { error, .. } => Some(error.is_some()),
        _ => None,
    });
    let verdict =
        failed.map(|failed| if failed { ("failed", icon::CROSS) } else { ("answered", icon::CHECK) });
    html! {
        <g class={classes!("client", verdict.map(|(class, _)| class))} transform={scene.layout.client.translate()}>
            { plate(CLIENT_SIZE, CLIENT_SIZE.y / 2.0) }
            { text("client-name", Point::default(), "client") }
            { verdict.map(|(_, picture)| badge(picture, point(CLIENT_SIZE.x, -CLIENT_SIZE.y) * 0.42)) }
        </g>
    }
}
