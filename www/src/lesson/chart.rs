//! Bars of figures from the run. Each has its number beside it, so it is also a table.

use ringlab_protocol::lesson::{Reading, Series};
use yew::prelude::*;

use super::markup::impossible;
use super::parts::Scene;
use crate::widgets::node_colour;

pub fn view(title: &str, probe: u32, scene: &Scene) -> Html {
    let body = match scene.sitting.reading(probe) {
        Some(Reading::Chart(series)) => series.iter().map(bars).collect(),
        _ => impossible(probe, scene),
    };
    html! { <figure class="lesson-chart" data-figure={title.to_owned()}><figcaption>{ title }</figcaption>{ body }</figure> }
}

fn bars(series: &Series) -> Html {
    html! {
        <div class="series" role="table" aria-label={series.name.clone()}>
            <p class="series-name" aria-hidden="true">{ &series.name }</p>
            for bar in &series.bars {
                <div role="row" style={bar.node.map(node_colour)}>
                    <span role="rowheader">{ &bar.label }</span>
                    <span class="track" aria-hidden="true"><i style={format!("--permille:{}", bar.permille)} /></span>
                    <b role="cell">{ &bar.value }</b>
                </div>
            }
        </div>
    }
}
