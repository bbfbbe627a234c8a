//! The band of token ranges, each in its owner's colour.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use ringlab_protocol::NodeId;
use yew::prelude::*;

use super::geometry::{Point, Track, Units, point, range_span, segment};
use super::layout::Ring;
use super::picture::{Scene, glyph, path, plate, pressable, text, text_width};
use super::placer::Placer;
use super::places::Place;
use super::tokens::Tokens;
use crate::icon;
use crate::state::Action;
use crate::widgets::{NODE_COLOURS, members, node_colour, shortened};

const THINNEST_RANGE: f64 = 2.5;
/// An unrolling band keeps one sample of its ranges, so that it does not shimmer.
const MOVING_SLICES: usize = 240;

pub fn view(scene: &Scene, placer: &mut Placer) -> Html {
    let rings = scene.layout.rings.iter().map(|ring| {
        html! {
            <g class={classes!("ring", ring.gathers_shares().then_some("vnodes"), is_fine(&ring.track, &ring.tokens).then_some("fine"))}
                data-datacenter={ring.name.clone()} style={format!("--band:{}px", Units(ring.half_band() * 2.0))}>
                { band(scene, ring) }
                { landing(scene, ring).unwrap_or_default() }
                { scan(scene, ring).unwrap_or_default() }
                { pending(ring) }
                if ring.gathers_shares() { { shares(scene, ring) }{ own_tokens(scene, ring) } }
                { legend(scene, ring, placer) }
            </g>
        }
    });
    rings.collect()
}

/// Each node with its share, and the class of its arcs.
fn owners(scene: &Scene, ring: &Ring) -> impl Iterator<Item = (NodeId, f64, &'static str)> {
    members(scene.cluster).filter(|node| node.datacenter == ring.name).map(|node| {
        let class = match (ring.gathers_shares() && node.id == scene.frame.node, node.running) {
            (true, true) => "selected",
            (true, false) => "selected down",
            (false, true) => "",
            (false, false) => "down",
        };
        (node.id, node.share, class)
    })
}

/// Arcs that look alike make one path, named for its first owner: each element costs the browser time.
#[derive(Default)]
struct Arcs(Vec<(NodeId, &'static str, String)>);

impl Arcs {
    fn add(&mut self, owner: NodeId, class: &'static str, arc: &str) {
        let is_alike = |other: NodeId| other.index() % NODE_COLOURS == owner.index() % NODE_COLOURS;
        match self.0.iter_mut().find(|(other, own, _)| is_alike(*other) && *own == class) {
            Some((.., data)) => *data += arc,
            None => self.0.push((owner, class, arc.to_owned())),
        }
    }

    fn view(self, kind: &'static str) -> Html {
        let paths = self.0.into_iter().map(|(owner, class, data)| {
            html! { <path class={classes!(kind, class)} d={data} style={node_colour(owner)} data-owner={owner.to_string()} /> }
        });
        paths.collect()
    }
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
    pub owners: Vec<(NodeId, &'static str)>,
}

/// There can be tens of thousands of ranges, so this is a component, which is not drawn again with
/// every tick of the clock.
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
    let is_moving = 0.0 < track.bend && track.bend < 1.0;
    let slices = if is_moving { MOVING_SLICES } else { (track.length / THINNEST_RANGE) as usize };
    if is_fine(track, tokens) {
        let span = 1.0 / slices as f64;
        for start in (0..slices).map(|slice| slice as f64 * span) {
            draw(start, span, tokens.owner(start + span / 2.0));
        }
    } else {
        tokens.ranges().for_each(|(start, span, owner)| draw(start, span, owner));
    }
    let mut arcs = Arcs::default();
    for (node, class) in owners {
        arcs.add(*node, class, &data[node.index()]);
    }
    arcs.view("range")
}

/// A tick outside the band at each token of the selected node.
fn own_tokens(scene: &Scene, ring: &Ring) -> Html {
    let at = |position, out| ring.track.at(position, ring.half_band() + out);
    let ticks = ring.tokens.of(scene.frame.node).map(|token| segment(at(token, 2.0), at(token, 9.0)));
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
    let mut arcs = Arcs::default();
    for (start, span, owner) in ring.tokens.moving_to(&ring.next_tokens) {
        arcs.add(
            owner,
            "",
            &ring.track.arc(start, span.max(ring.track.span(1.5, 0.0)), ring.half_band() + 9.0),
        );
    }
    arcs.view("pending")
}

fn scan(scene: &Scene, ring: &Ring) -> Option<Html> {
    let range = scene.request().filter(|request| !request.answered)?.scanning?;
    let data = ring.track.arc(range.0, range_span(range), ring.half_band() + 7.0);
    Some(html! { <path key={data.clone()} class="scan" d={data.clone()} pathLength="1" /> })
}

/// Each node's ranges laid end to end, so that vnodes read as ownership.
fn shares(scene: &Scene, ring: &Ring) -> Html {
    let gap = ring.track.span(3.0, ring.nodes_out);
    let (mut start, mut arcs) = (0.0, Arcs::default());
    for (node, share, class) in owners(scene, ring) {
        arcs.add(node, class, &ring.track.arc(start + gap / 2.0, (share - gap).max(0.0), ring.nodes_out));
        start += share;
    }
    arcs.view("share")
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
            let tick = segment(track.at(position, 0.0), track.at(position, drop * 0.75));
            html! { <>{ path("axis", tick) }{ text("axis-label", centre, token) }</> }
        });
        Html::from_iter(ends)
    });
    html! { <>{ ends }{ (scene.layout.rings.len() > 1).then(|| datacenter(scene, ring, placer)) }</> }
}

/// Its name is its power switch.
fn datacenter(scene: &Scene, ring: &Ring, placer: &mut Placer) -> Html {
    let name = shortened(&ring.name, 14);
    let size = point(text_width(&name, 15.0) + 44.0, 34.0);
    // Where nodes fill the middle of a ring, its name stands at the top left.
    let is_filled = ring.hollow() < size.x / 2.0 + 24.0 && ring.gathers_shares();
    let reach = ring.track.length / TAU * FRAC_1_SQRT_2 + 12.0;
    let aside = if is_filled { point(-reach, -reach) - size * 0.4 } else { Point::default() };
    let centre = placer.on_stage(ring.track.centre + point(0.0, -66.0).towards(aside, ring.track.bend), size);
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
