//! The watched table under each partitioner, side by side.

use std::f64::consts::TAU;

use ringlab_protocol::{ClusterView, Spread};
use yew::prelude::*;

use super::bars::{self, Bar, times};
use super::geometry::{Point, Track, segment};
use super::load::load_button;
use super::picture::Scene;
use super::ranges::Band;
use super::tokens::Tokens;
use crate::partitioner::Partitioner;
use crate::widgets::{members, node_colour, percent, thousands};

const TRACK: Track = Track { centre: Point { x: 0.0, y: 0.0 }, length: 58.0 * TAU, bend: 1.0 };
const TALLEST: f64 = 34.0;

#[inline(never)]
pub fn view(scene: &Scene) -> Html {
    let spreads = &scene.cluster.spreads;
    let total: u64 =
        spreads.iter().take(1).flat_map(|spread| &spread.partitions).map(|count| u64::from(*count)).sum();
    let lead = match (&scene.frame.table, spreads.first()) {
        (Some(table), Some(spread)) if total > 0 => {
            let which = if spread.complete { "The" } else { "The first" };
            format!("{which} {} partition keys of {table}, by their first replica.", thousands(total))
        }
        _ => "Write some rows, and see where each partitioner would put them.".to_owned(),
    };
    // One scale for all, so that they can be compared by eye.
    let tallest = spreads.iter().flat_map(|spread| &spread.partitions).copied().max().unwrap_or(0);
    html! {
        <>
            <p class="verdict">{ lead }</p>
            <div class="spreads">{ for spreads.iter().map(|spread| column(scene, spread, total, tallest)) }</div>
            <div class="moves">{ load_button(scene, "Write 5,000 rows", "") }</div>
        </>
    }
}

fn column(scene: &Scene, spread: &Spread, total: u64, tallest: u32) -> Html {
    let partitioner = Partitioner::named(&spread.partitioner);
    let nodes = members(scene.cluster).count();
    let ratio = |count: u64| count as f64 * nodes as f64 / total.max(1) as f64;
    let bars = node_bars(scene.cluster, spread);
    let fullest = bars.iter().map(|bar| bar.value).max().unwrap_or(0);
    let in_use = spread.partitioner == scene.cluster.partitioner;
    html! {
        <section class={classes!("spread-column", in_use.then_some("in-use"))} data-partitioner={partitioner.name}>
            <h2>{ partitioner.title }<span class="minor">{ if in_use { "in use" } else { "what if" } }</span></h2>
            { ring(scene.cluster, spread) }
            { bars::view(&format!("Partitions under {}", partitioner.title), &bars, tallest.into()) }
            <p>
                { "Fullest: " }<strong>{ percent(fullest as f64 / total.max(1) as f64) }</strong>
                { format!(", {} a fair share", times(ratio(fullest))) }
            </p>
            <p class="minor">{ partitioner.effect }</p>
        </section>
    }
}

/// One spread by itself: the ring, and then a bar for each node.
pub fn spread_picture(cluster: &ClusterView, spread: &Spread, name: &str) -> Html {
    let tallest = spread.partitions.iter().copied().max().unwrap_or(0);
    html! { <>{ ring(cluster, spread) }{ bars::view(name, &node_bars(cluster, spread), tallest.into()) }</> }
}

/// A node is hot with twice its fair share.
fn node_bars(cluster: &ClusterView, spread: &Spread) -> Vec<Bar> {
    let total: u64 = spread.partitions.iter().map(|count| u64::from(*count)).sum();
    let nodes = members(cluster).count() as u64;
    let bar = |node: &ringlab_protocol::NodeView| {
        let value = spread.partitions.get(node.id.index()).copied().unwrap_or(0).into();
        Bar { node: node.id, value, words: thousands(value), hot: value >= 10 && value * nodes >= 2 * total }
    };
    members(cluster).map(bar).collect()
}

/// The band of ranges, with the partitions standing on it.
fn ring(cluster: &ClusterView, spread: &Spread) -> Html {
    let tokens = Tokens::new(&spread.tokens, |_| true);
    let fullest = f64::from(spread.density.iter().copied().max().unwrap_or(0).max(1));
    let span = 1.0 / spread.density.len() as f64;
    let stacks = spread.density.iter().enumerate().filter(|(_, count)| **count > 0).map(|(index, count)| {
        let (middle, height) =
            ((index as f64 + 0.5) * span, (f64::from(*count) / fullest * TALLEST).max(2.0));
        let data = segment(TRACK.at(middle, 7.0), TRACK.at(middle, 7.0 + height));
        html! { <path class="stack" d={data} style={node_colour(tokens.owner(middle))} /> }
    });
    let stacks: Html = stacks.collect();
    let owners: Vec<_> = members(cluster).map(|node| (node.id, "")).collect();
    html! {
        <svg class="small-ring" viewBox="-100 -100 200 200" aria-hidden="true">
            <Band track={TRACK} {tokens} {owners} />
            { stacks }
        </svg>
    }
}
