//! Words and small shapes that several pictures share.

use std::fmt::Write;

use ringlab_protocol::storage::{DiskView, Source};
use ringlab_protocol::{Seconds, Timestamp, duration_words};
use yew::prelude::*;

use crate::icon::icon;
use crate::widgets::{percent, size, thousands};

pub const LINK: &str = "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1";
pub const UPLOAD: &str = "M8 10V2.5M5 5.5l3-3 3 3M3 13h10";
pub const COPIES: &str = "M2 3h3v10H2zM6.5 3h3v10h-3zM11 3h3v10h-3z";
pub const LOCK: &str = "M3.5 7.5h9V14h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5";

pub fn span(class: &'static str, text: &str) -> Html {
    html! { <span {class}>{ text }</span> }
}

pub fn block(class: &'static str, children: impl IntoIterator<Item = Html>) -> Html {
    fn wrap(class: &'static str, children: Vec<Html>) -> Html {
        html! { <div {class}>{ children }</div> }
    }
    wrap(class, children.into_iter().collect())
}

pub fn note(text: &str) -> Html {
    html! { <p class="minor">{ text }</p> }
}

pub fn heading(text: &str) -> Html {
    html! { <h3 class="subject">{ text }</h3> }
}

/// Words after an icon that says the same.
pub fn signed(class: &'static str, picture: &'static str, text: &str) -> Html {
    html! { <span class={classes!("signed", class)}>{ icon(picture) }<span>{ text }</span></span> }
}

/// A bar that is filled to `share`, from 0 to 1. Words beside it say the same.
pub fn meter(share: f64) -> Html {
    html! { <span class="gauge"><i style={format!("width:{}", percent(share.min(1.0)))}></i></span> }
}

/// A large figure with its name.
pub fn figure(class: &'static str, value: &str, name: &str) -> Html {
    html! { <div {class}><b>{ value }</b>{ " " }{ span("", name) }</div> }
}

/// A figure such as "2 files skipped".
pub fn tallied(class: &'static str, number: u64, noun: &str, verb: &str) -> Html {
    figure(class, &thousands(number), &format!("{noun}{} {verb}", if number == 1 { "" } else { "s" }))
}

pub fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub fn seconds_words(seconds: i64) -> String {
    duration_words(seconds.saturating_mul(1_000_000))
}

/// "in 4 days" or "2 minutes ago".
pub fn relative(then: Seconds, now: Timestamp) -> String {
    match then.0.saturating_sub(now.seconds().0) {
        0 => "just now".to_owned(),
        ahead @ 1.. => format!("in {}", seconds_words(ahead)),
        behind => format!("{} ago", seconds_words(behind.saturating_neg())),
    }
}

/// A source's short name, which is also its identity in motion.
pub fn source_name(source: Source) -> String {
    match source {
        Source::Memtable => "memtable".to_owned(),
        Source::Flushing(file) | Source::File(file) => file.to_string(),
    }
}

pub fn list(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

/// How many partitions lie in each arc of the ring, unrolled to a line.
pub fn density(arcs: &[u32]) -> Html {
    let most = arcs.iter().copied().max().unwrap_or(0).max(1);
    let mut bars = String::new();
    for (index, partitions) in arcs.iter().enumerate() {
        let height = (u64::from(*partitions) * 100).div_ceil(most.into());
        write!(bars, "M{} 100v-{height}h4v{height}", index * 5).ok();
    }
    html! {
        <svg class="spread" viewBox={format!("0 0 {} 100", arcs.len() * 5)} preserveAspectRatio="none"
            role="img" aria-label="Partitions by token">
            <path d={bars} />
        </svg>
    }
}

/// What the table's bytes on disk are.
pub fn disk(disk: DiskView) -> Html {
    let parts = [
        ("data", disk.data, "data"),
        ("dead", disk.tombstones, "tombstones"),
        ("held", disk.snapshots_only, "only in snapshots"),
        ("new", disk.compacting, "being compacted"),
    ];
    // The bar leaves room beside the live files, so that it is seen to fill up and to empty again.
    let total =
        parts.iter().map(|(_, bytes, _)| bytes).sum::<u64>().max((disk.data + disk.tombstones) * 5 / 2);
    let bar = parts.iter().map(|(class, bytes, _)| {
        html! { <i class={*class} style={format!("width:{}", percent(share(*bytes, total)))}></i> }
    });
    let legend =
        parts.iter().filter(|(class, bytes, _)| *bytes > 0 || *class != "new").map(|(class, bytes, name)| {
            html! { <span><i class={*class}></i>{ format!("{} {name}", size(*bytes)) }</span> }
        });
    html! {
        <div class="disk" data-testid="disk" data-live={disk.data.to_string()}
            data-tombstones={disk.tombstones.to_string()}
            data-snapshot-only={disk.snapshots_only.to_string()}>
            { block("disk-bar", bar) }
            { block("disk-legend", legend) }
        </div>
    }
}
