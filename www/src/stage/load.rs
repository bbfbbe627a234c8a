//! Requests and data by node, with the hot spots marked.

use ringlab_protocol::{ClusterView, NodeView};
use yew::prelude::*;

use super::bars::{self, Bar, times};
use super::picture::Scene;
use crate::icon::{self, icon};
use crate::widgets::{button, members, percent, size, thousands};

/// A node is hot at this many times its datacenter's average.
const HOT: f64 = 1.3;
/// Below these averages, chance alone makes such differences.
const FEWEST_REQUESTS: f64 = 30.0;
const FEWEST_BYTES: f64 = 1_000.0;

type Measure = fn(&NodeView) -> u64;

const REQUESTS: Measure = |node| node.requests;
const BYTES: Measure = |node| node.table_bytes;
const SHARE: Measure = |node| (node.effective_share * 1e6) as u64;

#[inline(never)]
pub fn view(scene: &Scene) -> Html {
    let cluster = scene.cluster;
    let table = scene.frame.table.as_ref().map_or("the table".to_owned(), ToString::to_string);
    let chart = |name: &str, measure: Measure, least: f64, words: fn(u64) -> String| {
        let bar = |node: &NodeView| Bar {
            node: node.id,
            value: measure(node),
            words: words(measure(node)),
            hot: ratio(cluster, node, measure, least) >= HOT,
        };
        let bars: Vec<_> = members(cluster).map(bar).collect();
        let tallest = bars.iter().map(|bar| bar.value).max().unwrap_or(0);
        html! {
            <section class="load-chart">
                <h2 class="subject">{ name }<span class="minor">{ format!("tallest {}", words(tallest)) }</span></h2>
                { bars::view(name, &bars, tallest) }
            </section>
        }
    };
    html! {
        <>
            { verdict(cluster) }
            { chart("Reads and writes served", REQUESTS, FEWEST_REQUESTS, thousands) }
            { chart(&format!("Data of {table}"), BYTES, FEWEST_BYTES, size) }
            { chart("Share of the ring, with copies", SHARE, 0.0, |share| percent(share as f64 / 1e6)) }
            <div class="moves">
                { load_button(scene, "Write 5,000 evenly", "") }
                { load_button(scene, "Write 5,000, most to one key", " --skew 0.9") }
            </div>
        </>
    }
}

pub fn load_button(scene: &Scene, label: &str, options: &str) -> Html {
    let table = scene.cluster.tables.iter().find(|table| Some(&table.name) == scene.frame.table.as_ref());
    let run =
        table.map(|table| scene.dispatch.run(format!("sim load {} --rows 5000{options}", table.cql_name)));
    button("button small", Some(icon::PLUS), label, run)
}

/// The node's measure against its datacenter's average, or 1 while that is below `least`.
fn ratio(cluster: &ClusterView, node: &NodeView, measure: Measure, least: f64) -> f64 {
    let peers = members(cluster).filter(|other| other.datacenter == node.datacenter);
    let mean = peers.clone().map(measure).sum::<u64>() as f64 / peers.count() as f64;
    if mean > least { measure(node) as f64 / mean } else { 1.0 }
}

fn verdict(cluster: &ClusterView) -> Html {
    let heat = |node: &NodeView| ratio(cluster, node, REQUESTS, FEWEST_REQUESTS);
    let hot: Vec<_> = members(cluster).filter(|node| heat(node) >= HOT).collect();
    let Some(hottest) = hot.iter().copied().max_by_key(|node| node.requests) else {
        let quiet = members(cluster).all(|node| node.requests as f64 <= FEWEST_REQUESTS);
        let words = if quiet {
            "Too few requests so far to tell."
        } else {
            "No node serves much more than the average."
        };
        return html! { <p class="verdict"><span><strong>{ "No hot spot. " }</strong>{ words }</span></p> };
    };
    let names: Vec<_> = hot.iter().map(|node| node.id.to_string()).collect();
    let names = if names.len() > 4 { format!("{} nodes", names.len()) } else { names.join(", ") };
    let cause = if ratio(cluster, hottest, SHARE, 0.0) * 1.15 >= heat(hottest) {
        "It holds that much more of the ring: move tokens, or use vnodes."
    } else {
        "Its share of the ring does not explain that. A busy key stays on its replicas, however many nodes there are."
    };
    html! {
        <p class="verdict hot">
            { icon(icon::FLAME) }
            <span>
                <strong>{ format!("Hot spot: {names}. ") }</strong>
                { format!("{} has served {} the average. {cause}", hottest.id, times(heat(hottest))) }
            </span>
        </p>
    }
}
