//! Read, write and space amplification, against the bytes flushed so far.

use std::fmt::Write;

use ringlab_protocol::storage::Amplification;
use yew::prelude::*;

use super::parts::{block, note, share, span};
use crate::widgets::size;

/// The plot is this many units wide and high, and is stretched to fit.
const SIDE: f64 = 1000.0;
const STRETCHES: u64 = 12;

pub struct Series<'a> {
    pub name: &'a str,
    pub points: &'a [Amplification],
}

pub struct Measure {
    pub name: &'static str,
    meaning: &'static str,
    of: fn(&Amplification) -> f32,
}

impl Measure {
    pub fn mean(&self, points: &[Amplification]) -> f32 {
        points.iter().map(self.of).sum::<f32>() / points.len().max(1) as f32
    }
}

pub const MEASURES: [Measure; 3] = [
    Measure { name: "Read", meaning: "files that hold a partition", of: |point| point.read },
    Measure { name: "Write", meaning: "bytes written per byte flushed", of: |point| point.write },
    Measure { name: "Space", meaning: "bytes on disk per live byte", of: |point| point.space },
];

/// "2.4×".
pub fn times(factor: f32) -> String {
    let tenths = (factor * 10.0).round() as u32;
    format!("{}.{}×", tenths / 10, tenths % 10)
}

/// A sample of the line that the series at `index` is drawn with.
pub fn swatch(index: usize) -> Html {
    html! {
        <svg class="swatch" viewBox="0 0 28 8" aria-hidden="true">{ line(index, "M1 4h26".to_owned()) }</svg>
    }
}

fn line(index: usize, path: String) -> Html {
    html! { <path class="series" data-series={(index % 6).to_string()} d={path} /> }
}

pub fn view(series: &[Series]) -> Html {
    let Some(flushed) = series.iter().flat_map(|series| series.points).map(|point| point.flushed).max()
    else {
        return note("The charts start with the first flush.");
    };
    block("charts", MEASURES.iter().map(|measure| chart(measure, series, flushed)))
}

/// A series as a point for each stretch of the axis. Each flush raises a measure and each compaction
/// lowers it, so many raw points are a blur; their means are the trend.
fn trend(measure: &Measure, points: &[Amplification], flushed: u64) -> Vec<(f64, f32)> {
    let stretch = |point: &Amplification| point.flushed.saturating_sub(1) * STRETCHES / flushed.max(1);
    let crowded = points.len() as u64 > 2 * STRETCHES;
    let stretches = points.chunk_by(|a, b| crowded && stretch(a) == stretch(b));
    stretches.map(|points| (share(points[points.len() - 1].flushed, flushed), measure.mean(points))).collect()
}

fn chart(measure: &Measure, series: &[Series], flushed: u64) -> Html {
    let trends: Vec<_> = series.iter().map(|series| trend(measure, series.points, flushed)).collect();
    let highest = trends.iter().flatten().map(|(_, factor)| *factor).fold(2.0, f32::max).ceil();
    let lines = trends.iter().enumerate().map(|(index, trend)| {
        let mut path = String::new();
        for (along, factor) in trend {
            let (x, y) = ((along * SIDE) as u32, (f64::from(1.0 - factor / highest) * SIDE) as u32);
            // A lone point is a line of no length, which its round cap shows as a dot.
            if path.is_empty() { write!(path, "M{x} {y}h0") } else { write!(path, "L{x} {y}") }.ok();
        }
        line(index, path)
    });
    let latest =
        |series: &Series| series.points.last().map(|point| times((measure.of)(point))).unwrap_or_default();
    let ends = super::parts::list(series.iter().map(|series| format!("{} {}", series.name, latest(series))));
    html! {
        <figure class="chart" data-measure={measure.name}>
            <figcaption>
                <b>{ measure.name }</b>
                if let [only] = series { { span("chart-value", &format!("{} now", latest(only))) } }
                { span("minor", measure.meaning) }
            </figcaption>
            { block("chart-y", [span("", &format!("{}×", highest as u32)), span("", "0")]) }
            <svg class="chart-plot" viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img"
                aria-label={format!("{} amplification now: {ends}", measure.name)}>
                { for lines }
            </svg>
            { span("chart-x", &format!("{} flushed", size(flushed))) }
        </figure>
    }
}
