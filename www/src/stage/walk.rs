//! The clockwise walk from a token to its replicas.

use ringlab_protocol::{ClusterEvent, Verdict, WalkStep};
use yew::prelude::*;

use super::geometry::{Point, arrowhead, clockwise, point};
use super::layout::Ring;
use super::picture::{Scene, circle, glyph, path, text};
use super::placer::Placer;
use crate::icon;
use crate::widgets::node_colour;

/// How far outside the band the walk is drawn.
pub const OUT: f64 = 28.0;
const BEAD_RADIUS: f64 = 11.0;

pub fn is_walking(scene: &Scene) -> bool {
    scene.events().any(|event| matches!(event, ClusterEvent::Walked { .. }))
}

/// A style that makes the `index`th of `count` hops take its turn within the step.
pub fn turn(index: usize, count: usize) -> String {
    format!("--turn:{index};--turns:{}", count + 1)
}

pub fn view(scene: &Scene, placer: &mut Placer) -> Option<Html> {
    let request = scene.request()?;
    let from = request.key.as_ref()?.position;
    let mut hops = Vec::new();
    for (index, ring) in scene.layout.rings.iter().enumerate() {
        let steps =
            request.walk.iter().enumerate().filter(|(_, step)| scene.layout.seat(step.node).ring == index);
        // How far from the token the last hop was drawn.
        let mut walked = None;
        for (turn_index, step) in steps {
            let hop = hop(ring, from, &mut walked, step, placer);
            let style = format!("{};{}", node_colour(step.node), turn(turn_index, request.walk.len()));
            let taken = matches!(step.verdict, Verdict::Replica(_));
            hops.push(
                html! { <g class={classes!("hop", (!taken).then_some("skipped"))} {style}>{ hop }</g> },
            );
        }
    }
    let walking = is_walking(scene);
    Some(html! {
        <g key={scene.replay_key(walking)} class={classes!("walk", walking.then_some("walking"))}>{ for hops }</g>
    })
}

/// Tokens of vnodes can lie closer than a pixel, so each gets a bead, spread out along the walk and
/// tied to its true place. A node that stands on its token needs none.
fn hop(ring: &Ring, from: f64, walked: &mut Option<f64>, step: &WalkStep, placer: &mut Placer) -> Html {
    let track = ring.track;
    let beaded = ring.gathers_shares();
    let clearance =
        if beaded { track.span(BEAD_RADIUS + 2.0, OUT) } else { track.span(ring.node_radius + 2.0, 0.0) };
    let start = walked.map_or(0.0, |walked| walked + clearance);
    let mut distance = clockwise(from, step.position);
    if beaded {
        distance = distance.max(start + clearance + track.span(14.0, OUT));
    }
    *walked = Some(distance);
    if distance > 1.0 {
        return Html::default();
    }
    let end = distance - clearance;
    let head = track.span(9.0, OUT);
    let arrow = (end - start > head).then(|| html! {
        <>
            <path class="hop-line" d={track.arc(from + start, end - start - head * 0.8, OUT)} pathLength="1" />
            { path("hop-head", arrowhead(track.at(from + end - head / 20.0, OUT), track.at(from + end, OUT))) }
        </>
    });
    let bead = beaded.then(|| {
        let centre = track.at(from + distance, OUT);
        placer.take(centre, point(BEAD_RADIUS, BEAD_RADIUS) * 2.0);
        bead(step, centre, track.at(step.position, ring.half_band()))
    });
    html! { <>{ arrow }{ bead }</> }
}

fn bead(step: &WalkStep, centre: Point, token: Point) -> Html {
    let mark = match step.verdict {
        Verdict::Replica(number) => text("bead-number", Point::default(), &number.to_string()),
        _ => glyph(icon::CROSS, Point::default()),
    };
    html! {
        <g class="bead">
            { path("bead-tie", format!("M{centre}L{token}")) }
            <g transform={centre.translate()}>
                <title>{ format!("A token of {}", step.node) }</title>
                { circle("bead-disc", BEAD_RADIUS) }
                { mark }
            </g>
        </g>
    }
}
