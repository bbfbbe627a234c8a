//! A network split, as cracks between the sides. They are dashed until the nodes have noticed.

use std::f64::consts::FRAC_PI_2;

use ringlab_protocol::{ClusterView, NodeView};
use yew::prelude::*;

use super::geometry::{Point, clockwise};
use super::layout::{CLIENT_SIZE, SMALL};
use super::picture::{Scene, path};
use crate::widgets::members;

/// The letter of the node's side, if there is a split.
pub fn side(cluster: &ClusterView, node: &NodeView) -> Option<String> {
    let first = members(cluster).map(|other| other.side).min()?;
    let letter = char::from_digit(u32::from(node.side - first) + 10, 36).unwrap_or('?').to_ascii_uppercase();
    members(cluster).any(|other| other.side != first).then(|| letter.into())
}

pub fn view(scene: &Scene) -> Option<Html> {
    let layout = &scene.layout;
    let mut cracks = String::new();
    // The ring before this one, if all its nodes are on one side.
    let mut whole = None;
    for (index, ring) in layout.rings.iter().enumerate() {
        let mut round: Vec<(f64, u16)> = Vec::new();
        for node in members(scene.cluster).filter(|node| layout.seat(node.id).ring == index) {
            let position = layout.seat(node.id).position;
            round.insert(round.partition_point(|(other, _)| *other < position), (position, node.side));
        }
        let uncracked = cracks.len();
        for (&(from, one), &(to, other)) in round.iter().zip(round.iter().cycle().skip(1)) {
            let middle = from + clockwise(from, to) / 2.0;
            let depth = (ring.track.length / std::f64::consts::TAU - CLIENT_SIZE.x * 0.6).max(30.0);
            // In a crowd, long cracks would run together.
            let (outer, inner) = match ring.node_radius {
                radius @ ..SMALL => (ring.nodes_out + radius * 2.0, ring.nodes_out - radius * 4.0),
                _ => (34.0, -depth),
            };
            if one != other {
                cracks += &crack(ring.track.at(middle, outer), ring.track.at(middle, inner));
            }
        }
        let side =
            round.first().map(|(_, side)| (ring.track.centre, *side)).filter(|_| cracks.len() == uncracked);
        if let Some(((there, one), (here, other))) = whole.zip(side)
            && one != other
        {
            let (middle, gap) = (Point::towards(there, here, 0.5), here - there);
            let along = gap.unit().turned(FRAC_PI_2) * (gap.length() * 0.42 + 150.0 * (1.0 - layout.bend));
            cracks += &crack(middle - along, middle + along);
        }
        whole = side;
    }
    let across = |node: &NodeView| {
        node.doubted_by.iter().any(|other| scene.cluster.nodes[other.index()].side != node.side)
    };
    let noticed = members(scene.cluster).any(|node| node.running && across(node));
    (!cracks.is_empty()).then(|| html! {
        <g class={classes!("split", noticed.then_some("noticed"))}>
            <title>{ if noticed { "A network split" } else { "A network split that no node has noticed yet" } }</title>
            { path("split-gap", cracks.clone()) }
            { path("split-crack", cracks) }
        </g>
    })
}

fn crack(from: Point, to: Point) -> String {
    let teeth = ((to - from).length() / 16.0).max(2.0) as u32;
    let aside = (to - from).unit().turned(FRAC_PI_2) * 5.0;
    let corner = |tooth: u32| {
        from.towards(to, f64::from(tooth) / f64::from(teeth))
            + aside * if tooth.is_multiple_of(2) { 1.0 } else { -1.0 }
    };
    (1..=teeth).fold(format!("M{}", corner(0)), |path, tooth| format!("{path}L{}", corner(tooth)))
}
