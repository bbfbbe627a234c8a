//! The sentence for each step. Events are typed; only here do they become words.
//!
//! A step is all that one tick did. Its most telling event gives the headline, and the others add a
//! short sentence each.

mod failure;
mod membership;
mod request;
pub mod storage;

use crate::protocol::{Caption, ClusterEvent, Event, NodeId};
use crate::shell::CommandResult;

/// More than this many remarks would not be read before the next step.
const MAX_ASIDES: usize = 2;

/// How much of a step an event explains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// Worth a headline only if nothing else happened.
    Routine,
    /// The same, but before any routine.
    Progress,
    /// Worth a remark under another headline.
    Aside,
    Main,
    /// What the user did, or what went wrong.
    Decisive,
}

struct Line {
    weight: Weight,
    caption: Caption,
}

fn line(
    weight: Weight,
    headline: impl Into<String>,
    detail: impl Into<String>,
    why: impl Into<String>,
) -> Option<Line> {
    Some(Line {
        weight,
        caption: Caption { headline: headline.into(), detail: detail.into(), why: why.into() },
    })
}

/// `None` if nothing worth showing happened.
pub fn caption(events: &[Event]) -> Option<Caption> {
    let cluster: Vec<&ClusterEvent> = events.iter().filter_map(Event::of_cluster).collect();
    let of_cluster = |event: &&ClusterEvent| {
        request::describe(event, &cluster)
            .or_else(|| failure::describe(event))
            .or_else(|| membership::describe(event, &cluster))
    };
    let mut lines = storage_lines(events);
    lines.extend(cluster.iter().filter_map(of_cluster));
    lines.sort_by_key(|line| std::cmp::Reverse(line.weight));
    let mut lines = lines.into_iter();
    let mut caption = lines.next()?.caption;
    for aside in lines.filter(|line| line.weight >= Weight::Aside).take(MAX_ASIDES) {
        caption.detail = format!("{} {}", caption.detail, aside.caption.headline).trim_start().to_owned();
    }
    Some(caption)
}

fn storage_lines(events: &[Event]) -> Vec<Line> {
    let mut nodes: Vec<NodeId> = events.iter().filter_map(Event::of_storage).map(|(node, _)| node).collect();
    nodes.dedup();
    let describe = |node: NodeId| {
        let own = events.iter().filter_map(Event::of_storage).filter(|(other, _)| *other == node);
        let caption = storage::caption(node, &own.map(|(_, event)| event).collect::<Vec<_>>())?;
        Some(Line { weight: Weight::Main, caption })
    };
    nodes.into_iter().filter_map(describe).collect()
}

/// For a command whose end no event tells of.
pub fn conclusion(result: &CommandResult) -> Caption {
    match &result.error {
        Some(error) => Caption {
            headline: "That did not go through.".to_owned(),
            detail: error.message.chars().take(300).collect(),
            why: error.hint.clone().unwrap_or_default(),
        },
        None => {
            let is_one_line = result.output.len() < 160 && !result.output.trim_end().contains('\n');
            let detail = if is_one_line { result.output.trim_end() } else { "Its output is in the console." };
            Caption { headline: "Done.".to_owned(), detail: detail.to_owned(), why: String::new() }
        }
    }
}

/// "node1", "node1 and node2", "node1, node2 and node3", or a count past five.
fn listed<T: std::fmt::Display>(items: &[T]) -> String {
    match items {
        [] => "no node".to_owned(),
        [only] => only.to_string(),
        [_, _, _, _, _, _, ..] => format!("{} nodes", items.len()),
        [others @ .., last] => {
            format!("{} and {last}", others.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

/// The text with its first letter in upper case, unless it starts with a node's name.
fn opening(text: impl std::fmt::Display) -> String {
    text.to_string().replacen("the ", "The ", 1)
}
