//! The nodes and the client.

use ringlab_protocol::storage::StorageEvent;
use ringlab_protocol::{ClusterEvent, Event, Membership, NodeId, NodeView, Party, Watch};
use yew::prelude::*;

use super::geometry::{Point, Units, point};
use super::hand::{Gesture, is_movable};
use super::layout::{CLIENT_SIZE, SMALL};
use super::picture::{Scene, circle, glyph, plate, pressable, text, text_width};
use super::split;
use crate::icon;
use crate::shared::Shared;
use crate::state::Action;
use crate::widgets::{Dispatch, members, node_colour, shortened};

/// What a node's storage does in this step.
#[derive(Clone, Copy, PartialEq)]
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
    let (id, seat) = (node.id, scene.layout.seat(node.id));
    let is_large = seat.radius >= SMALL;
    let grab = is_movable(node).then(|| scene.feel.reform(move |event| Gesture::Grab(id, event)));
    let face = FaceProps {
        id,
        radius: seat.radius,
        running: node.running,
        selected: scene.frame.node == id,
        has_copy: scene.cluster.followed.as_ref().is_some_and(|(_, replicas)| replicas.contains(&id)),
        movable: grab.is_some(),
        pointed: scene.hand.pointed.contains(&id),
        joining: node.membership == Membership::Joining,
        ripple: is_touched(scene, id).then(|| scene.replay_key(true)),
        activity: activity(scene, id),
        rack: rack_badge(scene, node).map(|(name, ..)| name),
        side: is_large.then(|| split::side(scene.cluster, node)).flatten(),
        watch: scene.watch.clone(),
        dispatch: scene.dispatch.clone(),
    };
    // Nodes glide to their new places when the ring changes.
    let glides = scene.events().any(|event| matches!(event, ClusterEvent::MembershipChanged { .. }));
    html! {
        <g key={id.0} class={glides.then_some("gliding")} data-node={id.to_string()} onpointerdown={grab}
            style={format!("{};translate:{}", node_colour(id), seat.centre.css())}>
            <Face ..face />
        </g>
    }
}

#[derive(Properties, PartialEq)]
struct FaceProps {
    id: NodeId,
    radius: f64,
    running: bool,
    selected: bool,
    has_copy: bool,
    movable: bool,
    pointed: bool,
    joining: bool,
    /// The step that it ripples in.
    ripple: Option<u32>,
    activity: Option<Activity>,
    rack: Option<String>,
    side: Option<String>,
    watch: Shared<Watch>,
    dispatch: Dispatch,
}

/// A node about its own centre. It is a component, so that it is not drawn again when it only moves.
#[component]
fn Face(face: &FaceProps) -> Html {
    let FaceProps { id, radius, activity, .. } = *face;
    let fitted = |name: &str| (radius * 1.64 / text_width(name, 1.0)).min(15.0).min(radius * 1.1);
    // Where "node10" would be too small to read, all go by their numbers.
    let name = if radius < 23.0 { (id.0 + 1).to_string() } else { id.to_string() };
    let shape = html! {
        <>
            if face.has_copy { { circle("node-glow", radius + 12.0) } }
            { circle("node-ring", radius + (radius * 0.3).min(6.0)) }
            if let Some(step) = face.ripple { <g key={step}>{ circle("ripple", radius) }</g> }
            if activity.is_some_and(|activity| activity.lasting) { { circle("node-work", radius + 11.0) } }
            { circle("node-disc", radius) }
            if radius >= 7.0 {
                <text class="node-name" style={format!("font-size:{}px", Units(fitted(&name)))}>{ name }</text>
            }
            if let Some(name) = &face.rack { { rack(name, radius) } }
            if let Some(side) = &face.side { { side_badge(side, radius) } }
            if let Some(activity) = activity { { badge(activity.picture, point(radius, -radius) * 0.78) } }
        </>
    };
    // Pressing the pinned node again lets the inspector follow the action.
    let watch = face.watch.clone();
    let press = face.dispatch.0.reform(move |()| {
        Action::Watch(Watch { node: (watch.node != Some(id)).then_some(id), ..Watch::clone(&watch) })
    });
    let class = classes!(
        "node",
        (!face.running).then_some("down"),
        face.has_copy.then_some("has-copy"),
        (radius < SMALL).then_some("crowd-node"),
        face.movable.then_some("movable"),
        face.pointed.then_some("pointed"),
        face.joining.then_some("joining")
    );
    pressable(
        class,
        format!("{id}, {}", if face.running { "up" } else { "down" }),
        Some(face.selected),
        press,
        shape,
    )
}

/// Whether a message arrives at the node, or it changes.
fn is_touched(scene: &Scene, id: NodeId) -> bool {
    scene.events().any(|event| match event {
        ClusterEvent::Delivered(message) => message.to == Party::Node(id),
        ClusterEvent::NodeChanged { node, .. } | ClusterEvent::HintStored { holder: node, .. } => *node == id,
        _ => false,
    })
}

/// The text, centre and size of the badge that names a node's rack, if it has one.
pub fn rack_badge(scene: &Scene, node: &NodeView) -> Option<(String, Point, Point)> {
    let seat = scene.layout.seat(node.id);
    (scene.layout.rings[seat.ring].racks > 1 && seat.radius >= SMALL).then(|| {
        let name = shortened(&node.rack, 8);
        let size = rack_size(&name);
        (name, seat.centre + point(0.0, seat.radius), size)
    })
}

fn rack_size(name: &str) -> Point {
    point(text_width(name, 11.0) + 10.0, 15.0)
}

fn rack(name: &str, radius: f64) -> Html {
    html! {
        <g class="rack" transform={point(0.0, radius).translate()}>
            { plate(rack_size(name), 4.0) }
            { text("rack-name", Point::default(), name) }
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
