//! The watched table's partitions at their tokens: named dots, or a density when there are many.

use ringlab_protocol::{KeyDot, NodeId, RingData};
use yew::prelude::*;

use super::geometry::{Point, Units, point, segment};
use super::layout::Ring;
use super::picture::{Scene, circle, glyph, text, text_width};
use super::placer::Placer;
use crate::icon;
use crate::state::Action;
use crate::widgets::{node_colour, shortened};

/// With more partitions than this, dots go without names.
const MOST_NAMES: usize = 30;

pub fn view(scene: &Scene, placer: &mut Placer) -> Html {
    let rings = scene.layout.rings.iter().map(|ring| match &scene.cluster.data {
        RingData::Density(counts) => density(ring, counts),
        RingData::Keys(dots) => {
            let named = dots.len() <= MOST_NAMES && scene.layout.rings.len() == 1 && !ring.gathers_shares();
            let centres: Vec<_> = dots.iter().map(|dot| centre(scene, ring, dot.key.position)).collect();
            for centre in centres.iter().filter(|_| named) {
                placer.take(*centre, point(8.0, 8.0));
            }
            let dots = dots.iter().zip(centres);
            dots.map(|(dot, centre)| partition(scene, ring, dot, centre, named.then_some(&mut *placer)))
                .collect()
        }
    });
    rings.collect()
}

/// Just inside the band, or further in where a node would hide it.
fn centre(scene: &Scene, ring: &Ring, position: f64) -> Point {
    let gap = if ring.gathers_shares() { 0.0 } else { 12.0 };
    let inside = ring.track.at(position, -ring.half_band() - 9.0);
    scene.layout.clear_of_nodes(inside, ring.track.outwards(position) * -1.0, gap)
}

/// It gets its name if there is a `placer` that finds room for it.
fn partition(scene: &Scene, ring: &Ring, dot: &KeyDot, centre: Point, placer: Option<&mut Placer>) -> Html {
    let key = &dot.key;
    let inwards = ring.track.outwards(key.position) * -1.0;
    let name = shortened(&key.text, 10);
    let size = point(text_width(&name, 12.0), 14.0);
    let name_at = placer.and_then(|placer| placer.place(centre, 8.0, inwards, size, false));
    let followed = scene.watch.key.as_ref() == Some(&key.bytes);
    let follow = scene.frame.table.clone().filter(|_| !followed).map(|table| (table, key.clone()));
    html! {
        <g key={key.token.clone() + &key.text} transform={centre.translate()} style={node_colour(owner(scene, ring, dot))}
            class={classes!("partition", dot.dead.then_some("dead"), followed.then_some("followed"))}
            data-key={key.text.clone()} onclick={scene.dispatch.click(Action::Follow(follow))}>
            <title>{ format!("{}{}: token {}", key.text, if dot.dead { " (deleted)" } else { "" }, key.token) }</title>
            { circle("partition-halo", 9.0) }
            { if dot.dead { glyph(icon::TOMBSTONE, Point::default()) } else { circle("partition-dot", 4.0) } }
            { name_at.map(|at| text("partition-name", at - centre, &name)) }
        </g>
    }
}

/// On another datacenter's ring, a partition takes the colour of the range that it lies by.
fn owner(scene: &Scene, ring: &Ring, dot: &KeyDot) -> NodeId {
    if scene.layout.rings.len() == 1 { dot.owner } else { ring.tokens.owner(dot.key.position) }
}

/// A bar for each arc, and one path for all the bars of a colour.
fn density(ring: &Ring, counts: &[u32]) -> Html {
    let fullest = f64::from(counts.iter().copied().max().unwrap_or(0).max(1));
    let tallest = if ring.gathers_shares() { 11.0 } else { ring.track.length / 45.0 };
    let (span, foot) = (1.0 / counts.len() as f64, -ring.half_band() - 3.0);
    let mut runs: Vec<(Option<NodeId>, String)> = Vec::new();
    for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let (middle, height) = ((index as f64 + 0.5) * span, (f64::from(count) / fullest * tallest).max(1.5));
        let bar = segment(ring.track.at(middle, foot), ring.track.at(middle, foot - height));
        // Among vnodes, a bar spans the ranges of many owners.
        let owner = (!ring.gathers_shares()).then(|| ring.tokens.owner(middle));
        match runs.last_mut() {
            Some((last, bars)) if *last == owner => *bars += &bar,
            _ => runs.push((owner, bar)),
        }
    }
    let width = Units(span * 0.75 / ring.track.span(1.0, foot - tallest));
    let paths = runs.into_iter().map(|(owner, bars)| {
        let colour = owner.map_or("--node:var(--muted)".to_owned(), node_colour);
        html! { <path class="density" d={bars} style={format!("{colour};stroke-width:{width}px")} /> }
    });
    paths.collect()
}
