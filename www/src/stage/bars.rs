//! A bar for each node, against a line at the average.

use ringlab_protocol::NodeId;
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::widgets::{node_colour, percent};

pub struct Bar {
    pub node: NodeId,
    pub value: u64,
    pub words: String,
    pub hot: bool,
}

/// `tallest` is the value that fills the chart. The style sheet drops the words where they have no room.
pub fn view(name: &str, bars: &[Bar], tallest: u64) -> Html {
    let height = |value: f64| percent(value / tallest.max(1) as f64);
    let mean = bars.iter().map(|bar| bar.value).sum::<u64>() as f64 / bars.len().max(1) as f64;
    let every = bars.len() / 12;
    let near_hot =
        |index: usize| bars[index.saturating_sub(every / 2)..].iter().take(every + 1).any(|bar| bar.hot);
    let items = bars.iter().enumerate().map(|(index, bar)| {
        let label = format!("{}: {}{}", bar.node, bar.words, if bar.hot { ", hot" } else { "" });
        let named = bars.len() <= 24 || bar.hot || (index + 1) % every == 0 && !near_hot(index);
        html! {
            <li class={classes!("bar", bar.hot.then_some("hot"))} style={node_colour(bar.node)} title={label.clone()}
                aria-label={label} data-node={bar.node.to_string()} data-value={bar.value.to_string()}>
                <i style={format!("height:{}", height(bar.value as f64))}>
                    <b>{ bar.hot.then(|| icon(icon::FLAME)) }<span>{ &bar.words }</span></b>
                </i>
                if named { <small><span>{ "node" }</span>{ bar.node.0 + 1 }</small> }
            </li>
        }
    });
    html! { <ul class="bars" aria-label={name.to_owned()} style={format!("--mean:{}", height(mean))}>{ for items }</ul> }
}

/// "1.8×".
pub fn times(ratio: f64) -> String {
    format!("{}×", super::geometry::Units(ratio))
}
