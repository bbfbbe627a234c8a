//! The band of token ranges, each in its owner's colour.

use ringlab_protocol::NodeId;
use yew::prelude::*;

use super::geometry::{Placer, Track, Units, point};
use super::layout::{Ring, Tokens};
use super::picture::{Scene, path, text, text_width};
use crate::widgets::{members, node_colour, shortened};

pub fn view(scene: &Scene, placer: &mut Placer) -> Html {
    let rings = scene.layout.rings.iter().map(|ring| {
        html! {
            <g class={classes!("ring", ring.gathers_shares().then_some("vnodes"))}
                data-datacenter={ring.name.clone()} style={format!("--band:{}px", Units(ring.half_band() * 2.0))}>
                { band(scene, ring) }
                { landing(scene, ring) }
                { scan(scene, ring) }
                { pending(ring) }
                if ring.gathers_shares() { { shares(scene, ring) } }
                { legend(scene, ring, placer) }
            </g>
        }
    });
    rings.collect()
}

fn owners(scene: &Scene, ring: &Ring) -> impl Iterator<Item = (NodeId, f64, Classes)> {
    members(scene.cluster).filter(|node| node.datacenter == ring.name).map(|node| {
        let selected = ring.gathers_shares() && node.id == scene.frame.node;
        (node.id, node.share, classes!(selected.then_some("selected"), (!node.running).then_some("down")))
    })
}

fn band(scene: &Scene, ring: &Ring) -> Html {
    let owners: Vec<_> = owners(scene, ring).map(|(node, _, class)| (node, class)).collect();
    html! { <Band track={ring.track} tokens={ring.tokens.clone()} {owners} /> }
}

#[derive(Properties, PartialEq)]
struct BandProps {
    track: Track,
    tokens: Tokens,
    owners: Vec<(NodeId, Classes)>,
}

/// One path for each node, however many tokens it has. There can be tens of thousands, so this is a
/// component, which is not drawn again with every tick of the clock.
#[component]
fn Band(BandProps { track, tokens, owners }: &BandProps) -> Html {
    let parted = (owners.len() + 1..=128).contains(&tokens.count());
    let gap = if parted { track.span(1.2, 0.0) } else { 0.0 };
    let mut data = vec![String::new(); owners.last().map_or(0, |(node, _)| node.index() + 1)];
    for (start, span, owner) in tokens.ranges() {
        if let Some(data) = data.get_mut(owner.index()) {
            *data += &track.arc(start, (span - gap).max(span / 2.0), 0.0);
        }
    }
    let paths = owners.iter().map(|(node, class)| {
        html! {
            <path class={classes!("range", class.clone())} d={std::mem::take(&mut data[node.index()])}
                style={node_colour(*node)} data-owner={node.to_string()} />
        }
    });
    paths.collect()
}

/// The range that the key's token falls in.
fn landing(scene: &Scene, ring: &Ring) -> Option<Html> {
    let (start, span, owner) = ring.tokens.range_at(scene.key()?.position)?;
    Some(
        html! { <path class="range landed" d={ring.track.arc(start, span, 0.0)} style={node_colour(owner)} /> },
    )
}

/// The ranges that are changing hands, dashed in the colour of their next owner.
fn pending(ring: &Ring) -> Html {
    let mut arcs: Vec<(NodeId, String)> = Vec::new();
    for (start, span, owner) in ring.tokens.moving_to(&ring.next_tokens) {
        let arc = ring.track.arc(start, span, ring.half_band() + 9.0);
        match arcs.iter_mut().find(|(node, _)| *node == owner) {
            Some((_, data)) => *data += &arc,
            None => arcs.push((owner, arc)),
        }
    }
    let paths = arcs.into_iter().map(|(owner, data)| {
        html! { <path class="pending" d={data} style={node_colour(owner)} data-owner={owner.to_string()} /> }
    });
    paths.collect()
}

fn scan(scene: &Scene, ring: &Ring) -> Option<Html> {
    let (from, to) = scene.request().filter(|request| !request.answered)?.scanning?;
    let span = if to > from { to - from } else { 1.0 - from + to };
    let data = ring.track.arc(from, span, ring.half_band() + 7.0);
    Some(html! { <path key={data.clone()} class="scan" d={data.clone()} pathLength="1" /> })
}

/// Each node's ranges laid end to end, so that vnodes read as ownership.
fn shares(scene: &Scene, ring: &Ring) -> Html {
    let gap = ring.track.span(3.0, ring.nodes_out);
    let mut start = 0.0;
    let arcs = owners(scene, ring).map(|(node, share, class)| {
        let data = ring.track.arc(start + gap / 2.0, (share - gap).max(0.0), ring.nodes_out);
        start += share;
        html! { <path class={classes!("share", class)} d={data} style={node_colour(node)} /> }
    });
    arcs.collect()
}

/// The datacenter's name, and the two ends of the token space.
fn legend(scene: &Scene, ring: &Ring, placer: &mut Placer) -> Html {
    let track = ring.track;
    let (lowest, highest) = match scene.cluster.partitioner.as_str() {
        "murmur3" => ("−2⁶³", "2⁶³−1"),
        "random" => ("0", "2¹²⁷"),
        "toy" => ("1", "100"),
        _ => ("0x00", "0xff…"),
    };
    let ends = (track.bend == 0.0).then(|| {
        let ends = [(0.0, lowest), (1.0, highest)].map(|(position, token)| {
            let drop = if ring.gathers_shares() { ring.nodes_out - 24.0 } else { -ring.node_radius - 22.0 };
            let centre = track.at(position, drop);
            placer.take(centre, point(44.0, 18.0));
            let tick = format!("M{}L{}", track.at(position, 14.0), track.at(position, drop + 10.0));
            html! { <>{ path("axis", tick) }{ text("axis-label", centre, token) }</> }
        });
        Html::from_iter(ends)
    });
    let name = (scene.layout.rings.len() > 1).then(|| {
        let name = shortened(&ring.name, 14);
        let centre = track.centre - point(0.0, 66.0) * (1.0 - track.bend);
        placer.take(centre, point(text_width(&name, 15.0), 20.0));
        text("datacenter", centre, &name)
    });
    html! { <>{ ends }{ name }</> }
}
