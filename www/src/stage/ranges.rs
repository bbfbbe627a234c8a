//! The band of token ranges, each in its owner's colour.

use ringlab_protocol::NodeId;
use yew::prelude::*;

use super::geometry::{Placer, Track, Units, point, range_span};
use super::layout::{Ring, Tokens};
use super::picture::{Scene, glyph, path, plate, pressable, text, text_width};
use super::places::Place;
use crate::icon;
use crate::state::Action;
use crate::widgets::{members, node_colour, shortened};

const THINNEST_RANGE: f64 = 2.5;

pub fn view(scene: &Scene, placer: &mut Placer) -> Html {
    let rings = scene.layout.rings.iter().map(|ring| {
        html! {
            <g class={classes!("ring", ring.gathers_shares().then_some("vnodes"), is_fine(&ring.track, &ring.tokens).then_some("fine"))}
                data-datacenter={ring.name.clone()} style={format!("--band:{}px", Units(ring.half_band() * 2.0))}>
                { band(scene, ring) }
                { landing(scene, ring) }
                { scan(scene, ring) }
                { pending(ring) }
                if ring.gathers_shares() { { shares(scene, ring) }{ own_tokens(scene, ring) } }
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

fn is_fine(track: &Track, tokens: &Tokens) -> bool {
    tokens.count() as f64 * THINNEST_RANGE > track.length
}

fn band(scene: &Scene, ring: &Ring) -> Html {
    let owners: Vec<_> = owners(scene, ring).map(|(node, _, class)| (node, class)).collect();
    html! { <Band track={ring.track} tokens={ring.tokens.clone()} {owners} /> }
}

#[derive(Properties, PartialEq)]
pub struct BandProps {
    pub track: Track,
    pub tokens: Tokens,
    pub owners: Vec<(NodeId, Classes)>,
}

/// One path for each node, however many tokens it has. There can be tens of thousands, so this is a
/// component, which is not drawn again with every tick of the clock.
#[component]
pub fn Band(BandProps { track, tokens, owners }: &BandProps) -> Html {
    let parted = (owners.len() + 1..=128).contains(&tokens.count());
    let gap = if parted { track.span(1.2, 0.0) } else { 0.0 };
    let mut data = vec![String::new(); owners.last().map_or(0, |(node, _)| node.index() + 1)];
    let mut draw = |start, span: f64, owner: NodeId| {
        if let Some(data) = data.get_mut(owner.index()) {
            *data += &track.arc(start, (span - gap).max(span / 2.0), 0.0);
        }
    };
    // Ranges thinner than a pixel would blend to grey, so each slice takes the colour of the one in its middle.
    let slices = (track.length / THINNEST_RANGE) as usize;
    if is_fine(track, tokens) {
        let span = 1.0 / slices as f64;
        for start in (0..slices).map(|slice| slice as f64 * span) {
            draw(start, span, tokens.owner(start + span / 2.0));
        }
    } else {
        tokens.ranges().for_each(|(start, span, owner)| draw(start, span, owner));
    }
    let paths = owners.iter().map(|(node, class)| {
        html! {
            <path class={classes!("range", class.clone())} d={std::mem::take(&mut data[node.index()])}
                style={node_colour(*node)} data-owner={node.to_string()} />
        }
    });
    paths.collect()
}

/// A tick outside the band at each token of the selected node.
fn own_tokens(scene: &Scene, ring: &Ring) -> Html {
    let own = ring.tokens.ranges().filter(|(.., owner)| *owner == scene.frame.node);
    let at = |position, out| ring.track.at(position, ring.half_band() + out);
    let ticks = own.map(|(start, span, _)| format!("M{}L{}", at(start + span, 2.0), at(start + span, 9.0)));
    html! { <path class="own-tokens" d={ticks.collect::<String>()} style={node_colour(scene.frame.node)} /> }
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
        let arc = ring.track.arc(start, span.max(ring.track.span(1.5, 0.0)), ring.half_band() + 9.0);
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
    let range = scene.request().filter(|request| !request.answered)?.scanning?;
    let data = ring.track.arc(range.0, range_span(range), ring.half_band() + 7.0);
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
    let [lowest, highest] = scene.partitioner().ends;
    let ends = (track.bend == 0.0).then(|| {
        let ends = [(0.0, lowest), (1.0, highest)].map(|(position, token)| {
            let drop = if ring.gathers_shares() { 32.0 } else { -ring.node_radius - 22.0 };
            let centre = track.at(position, drop);
            placer.take(centre, point(44.0, 18.0));
            let tick = format!("M{}L{}", track.at(position, 0.0), track.at(position, drop * 0.75));
            html! { <>{ path("axis", tick) }{ text("axis-label", centre, token) }</> }
        });
        Html::from_iter(ends)
    });
    html! { <>{ ends }{ (scene.layout.rings.len() > 1).then(|| datacenter(scene, ring, placer)) }</> }
}

/// Its name is its power switch.
fn datacenter(scene: &Scene, ring: &Ring, placer: &mut Placer) -> Html {
    let name = shortened(&ring.name, 14);
    let centre = ring.track.centre - point(0.0, 66.0) * (1.0 - ring.track.bend);
    let size = point(text_width(&name, 15.0) + 44.0, 34.0);
    placer.take(centre, size);
    let place = Place::datacenter(scene, &ring.name);
    let command = place.command();
    let shape = html! {
        <>
            { plate(size, 9.0) }
            { glyph(icon::POWER, point(17.0 - size.x / 2.0, 0.0)) }
            { text("datacenter", point(10.0, 0.0), &name) }
        </>
    };
    let class = classes!("site", (!place.is_up()).then_some("off"));
    let press = scene.dispatch.0.reform(move |()| Action::Run(command.clone()));
    html! { <g transform={centre.translate()}>{ pressable(class, place.label(), None, press, shape) }</g> }
}
