//! The words beside each node: its part in the request, its troubles, and its token or share.

use ringlab_protocol::{ClusterEvent, Membership, NodeView, Party, Verdict, duration_words, plural};
use yew::prelude::*;

use super::geometry::{Point, point};
use super::layout::SMALL;
use super::picture::{Scene, path, plate, text, text_width};
use super::placer::Placer;
use super::token::short_token;
use super::{nodes, walk};
use crate::widgets::{members, node_colour, percent, shortened};

const LINE_HEIGHT: f64 = 17.0;
const MOST_LABELS: usize = 16;

/// A line of a label, with its CSS class.
type Line = (&'static str, String);

pub fn roles(scene: &Scene, placer: &mut Placer) -> Html {
    let labels = members(scene.cluster).filter_map(|node| {
        let lines = lines(scene, node);
        let width = lines.iter().map(|(_, words)| text_width(words, 13.5)).reduce(f64::max)?;
        let size = point(width + 14.0, lines.len() as f64 * LINE_HEIGHT + 6.0);
        let centre = place(scene, node, size, true, placer)?;
        let top = (1.0 - lines.len() as f64) * LINE_HEIGHT / 2.0;
        let lines = lines.iter().enumerate();
        let lines = lines.map(|(row, (class, words))| text(class, point(0.0, top + row as f64 * LINE_HEIGHT), words));
        // While the walk is played, a verdict appears when the walk gets there.
        let walk = scene.request().map_or(&[][..], |request| &request.walk);
        let turn = walk.iter().position(|step| step.node == node.id).filter(|_| walk::is_walking(scene));
        let style = format!("{};{}", node_colour(node.id), turn.map(|index| walk::turn(index, walk.len())).unwrap_or_default());
        Some(html! {
            <g key={node.id.0} class={classes!("role", turn.map(|_| "awaiting"))} transform={centre.translate()} {style}
                data-role-of={node.id.to_string()}>
                { path("role-tie", format!("M0 0L{}", scene.layout.edge(Party::Node(node.id), centre) - centre)) }
                { plate(size, 7.0) }
                <>{ for lines }</>
            </g>
        })
    });
    labels.collect()
}

/// For a node with nothing else to say, where there is room: its token, or the share of its vnodes.
pub fn captions(scene: &Scene, placer: &mut Placer) -> Html {
    let quiet = members(scene.cluster)
        .filter(|node| scene.layout.seat(node.id).radius >= SMALL && lines(scene, node).is_empty());
    let captions = quiet.filter_map(|node| {
        let ring = &scene.layout.rings[scene.layout.seat(node.id).ring];
        let words = match ring.gathers_shares() {
            // In a small ring's middle, no one could tell whose share is whose.
            true if ring.track.bend > 0.0 && ring.hollow() < 66.0 => return None,
            true => percent(node.share),
            false => short_token(scene, &node.first_token),
        };
        let centre = place(scene, node, point(text_width(&words, 12.5), 16.0), false, placer)?;
        Some(text("node-caption", centre, &words))
    });
    captions.collect()
}

/// On the node's spoke: outside the ring, but for the share of a node that stands inside it.
fn place(scene: &Scene, node: &NodeView, size: Point, needed: bool, placer: &mut Placer) -> Option<Point> {
    let seat = scene.layout.seat(node.id);
    let ring = &scene.layout.rings[seat.ring];
    let outwards = ring.track.outwards(seat.position);
    match (ring.gathers_shares(), needed) {
        (false, _) => placer.place(seat.centre, seat.radius + 9.0, outwards, size, needed),
        (true, true) => {
            placer.place(ring.track.at(seat.position, 0.0), ring.half_band() + 9.0, outwards, size, true)
        }
        (true, false) => placer.place(seat.centre, seat.radius + 9.0, outwards * -1.0, size, false),
    }
}

fn lines(scene: &Scene, node: &NodeView) -> Vec<Line> {
    let mut lines = parts(scene, node);
    let changes: Vec<_> = changes(scene, node).map(|words| ("role-hint", words)).collect();
    // In a crowd, only the nodes that take part and the selected one have a label.
    let crowded = members(scene.cluster).count() > MOST_LABELS;
    if crowded && lines.is_empty() && changes.is_empty() && node.id != scene.frame.node {
        return lines;
    }
    lines.extend(troubles(scene, node).into_iter().map(|words| ("role-trouble", words)));
    lines.extend(changes);
    lines.extend(hints(node).map(|words| ("role-hint", words)));
    lines.extend(nodes::activity(scene, node.id).map(|activity| ("role-work", activity.words.to_owned())));
    if !lines.is_empty() && scene.layout.seat(node.id).radius < SMALL {
        lines.insert(0, ("role-aside", node.id.to_string()));
    }
    lines
}

/// What the node is to the request, or to the followed partition.
fn parts(scene: &Scene, node: &NodeView) -> Vec<Line> {
    let Some(request) = scene.request() else {
        let copy = scene
            .cluster
            .followed
            .as_ref()
            .and_then(|(_, replicas)| replicas.iter().position(|id| *id == node.id));
        return Vec::from_iter(copy.map(|index| ("role-part", format!("replica {}", index + 1))));
    };
    let mut lines = Vec::new();
    if request.coordinator == Some(node.id) {
        lines.push(("role-part", "coordinator".to_owned()));
    }
    let verdicts = || request.walk.iter().filter(|step| step.node == node.id).map(|step| step.verdict);
    match verdicts().find(|verdict| matches!(verdict, Verdict::Replica(_))).or(verdicts().next()) {
        Some(Verdict::Replica(number)) => lines.push(("role-part", format!("replica {number}"))),
        Some(Verdict::RackTaken) => {
            lines.push(("role-aside", "skipped:".to_owned()));
            lines.push(("role-aside", format!("{} has a copy", shortened(&node.rack, 10))));
        }
        Some(Verdict::DatacenterFull | Verdict::SameNode) | None => {}
    }
    lines
}

fn troubles(scene: &Scene, node: &NodeView) -> Vec<String> {
    let nodes = &scene.cluster.nodes;
    // The cracks of a split say enough of the doubts across them.
    let doubters = node.doubted_by.iter().filter(|other| nodes[other.index()].side == node.side).count();
    let unnoticed = node.doubted_by.is_empty() && members(scene.cluster).any(|other| other.running);
    let mut troubles = Vec::from_iter(match (node.running, doubters) {
        (true, 0) => None,
        (true, _) => Some(format!("looks down to {doubters}")),
        (false, _) if unnoticed => Some("down, unnoticed".to_owned()),
        (false, _) => Some("down".to_owned()),
    });
    troubles.extend((node.delay_micros > 0).then(|| format!("{} slow", duration_words(node.delay_micros))));
    troubles.extend(node.loses_writes.then(|| "loses writes".to_owned()));
    troubles.extend(node.loses_reads.then(|| "loses reads".to_owned()));
    if node.skew_micros != 0 {
        let way = if node.skew_micros < 0 { "behind" } else { "ahead" };
        troubles.push(format!("{} {way}", duration_words(node.skew_micros.abs())));
    }
    troubles
}

/// Joining or leaving, and the streams and hints that it sends.
fn changes(scene: &Scene, node: &NodeView) -> impl Iterator<Item = String> {
    let membership = match node.membership {
        Membership::Joining => Some("joining"),
        Membership::Moving => Some("moving"),
        Membership::Leaving => Some("leaving"),
        Membership::Normal | Membership::Left => None,
    };
    let stream = scene.cluster.streams.iter().find(|stream| stream.from == node.id);
    let replay = scene.events().find_map(|event| match event {
        ClusterEvent::HintsSent { holder, count, .. } if *holder == node.id => {
            Some(format!("delivers {}", plural(*count, "hint")))
        }
        _ => None,
    });
    let stream = stream.map(|stream| format!("streams to {}", stream.to));
    membership.map(str::to_owned).into_iter().chain(stream).chain(replay)
}

fn hints(node: &NodeView) -> Option<String> {
    let count = plural(node.hints.iter().map(|(_, count)| count).sum(), "hint");
    match node.hints[..] {
        [] => None,
        [(target, _)] => Some(format!("{count} for {target}")),
        _ => Some(count),
    }
}
