//! Sentences for changes to the cluster itself: its nodes, network, schema and clock.

use super::Weight::{Aside, Decisive};
use super::{Line, line, listed};
use crate::protocol::{
    ClusterEvent, Comparison, Membership, NodeChange, NodeId, StreamView, duration_words, plural,
};

pub(super) fn describe(event: &ClusterEvent, step: &[&ClusterEvent]) -> Option<Line> {
    match event {
        ClusterEvent::NodeChanged { node, change } => {
            let alike = step.iter().filter_map(|other| match other {
                ClusterEvent::NodeChanged { node, change: same } if same == change => Some(*node),
                _ => None,
            });
            let alike: Vec<_> = alike.collect();
            // A rack that stops gets one sentence.
            let mut told = node_changed(*node, *change).filter(|_| alike[0] == *node)?;
            if let Some(together) = together(*change).filter(|_| alike.len() > 1) {
                (told.caption.headline, told.caption.detail) =
                    (format!("{} {together}.", listed(&alike)), String::new());
            }
            Some(told)
        }
        ClusterEvent::Judged { node, up, observers } => line(
            Aside,
            format!(
                "{} now {} {node} as {}.",
                listed(observers),
                if observers.len() == 1 { "sees" } else { "see" },
                if *up { "up" } else { "down" }
            ),
            "",
            "Each node judges alone, from the heartbeats that gossip brings it. About 18 seconds of silence mark \
             a node down; one answer marks it up.",
        ),
        ClusterEvent::NetworkChanged { sides } if sides.len() < 2 => {
            line(Decisive, "The network is whole again.", "", "")
        }
        ClusterEvent::NetworkChanged { sides } => line(
            Decisive,
            "The network is split.",
            format!("{}.", sides.iter().map(|side| listed(side)).collect::<Vec<_>>().join(" | ")),
            "To a node, being cut off looks just like the others having crashed. Both sides go on serving what they can.",
        ),
        ClusterEvent::ClusterCreated { nodes, tokens } => line(
            Decisive,
            format!("A new cluster of {}.", plural((*nodes).into(), "node")),
            format!("Each has {} on the ring.", plural((*tokens).into(), "token")),
            "A node owns the range from the token before its own, up to and including its own.",
        ),
        ClusterEvent::SchemaChanged { table } => line(
            Aside,
            table
                .as_ref()
                .map_or("The schema has changed.".to_owned(), |table| format!("The table {table} exists.")),
            "Every node has the whole schema.",
            "Data is spread over the ring, but the schema is not: any node must be able to check any statement.",
        ),
        ClusterEvent::MembershipChanged { node, membership, failed } => {
            membership_changed(*node, *membership, *failed)
        }
        ClusterEvent::Compared(Comparison { nodes: [one, other], leaves, differing_leaves, .. }) => line(
            Decisive,
            match differing_leaves {
                0 => format!("The Merkle trees of {one} and {other} agree."),
                _ => format!(
                    "The Merkle trees of {one} and {other} differ in {differing_leaves} of {leaves} leaves."
                ),
            },
            "",
            "Each leaf hashes the partitions of a small range, and each parent its children. Equal roots mean equal \
             data; otherwise only the differing leaves are streamed, whole and both ways.",
        ),
        ClusterEvent::StreamStarted(StreamView { from, to, table, .. }) => line(
            Decisive,
            format!("{from} streams ranges of {table} to {to}."),
            "",
            "Streamed data lands as new SSTables, past the commit log and the memtable. The sender keeps its copy.",
        ),
        ClusterEvent::StreamFinished { from, to, partitions } => {
            line(Aside, format!("{from} has sent {to} {}.", plural(*partitions, "partition")), "", "")
        }
        ClusterEvent::ClockJumped { micros } => line(
            Decisive,
            format!("The clock has moved on by {}.", duration_words(*micros)),
            "",
            "Time alone changes no file. An expired cell or an old tombstone stays on disk until a compaction meets it.",
        ),
        _ => None,
    }
}

fn together(change: NodeChange) -> Option<&'static str> {
    match change {
        NodeChange::Stopped => Some("shut down"),
        NodeChange::Crashed => Some("lose power"),
        NodeChange::Started => Some("start"),
        NodeChange::Wiped => Some("lose their data files"),
        NodeChange::Slowed { .. } => None,
    }
}

fn node_changed(node: NodeId, change: NodeChange) -> Option<Line> {
    match change {
        NodeChange::Stopped => line(
            Decisive,
            format!("{node} shuts down."),
            "It tells the others first.",
            "A node that is down keeps its ranges. The other replicas serve them, and coordinators keep hints for it.",
        ),
        NodeChange::Crashed => line(
            Decisive,
            format!("{node} loses power."),
            "The others still believe that it is up.",
            "Until their failure detectors convict it, they send it requests and wait in vain.",
        ),
        NodeChange::Started => line(
            Decisive,
            format!("{node} starts."),
            "It has missed whatever was written meanwhile.",
            "It serves reads at once, old data and all. Hints, read repair and repair bring it up to date.",
        ),
        NodeChange::Wiped => line(
            Decisive,
            format!("{node}'s data files are gone."),
            "It keeps its tokens.",
            "When it starts it will answer reads with nothing, until a repair fills it again.",
        ),
        NodeChange::Slowed { micros } => {
            line(Decisive, format!("Calls to {node} now take {} longer.", duration_words(micros)), "", "")
        }
    }
}

fn membership_changed(node: NodeId, membership: Membership, failed: bool) -> Option<Line> {
    const PENDING: &str =
        "Until the change is done, writes go to the old replicas and the new, and reads only to the old.";
    const LEFTOVERS: &str = "A node that gives up a range keeps its data on disk until `nodetool cleanup`.";
    let (headline, detail, why) = match membership {
        _ if failed => (format!("The change to {node} has failed."), "The ring stays as it was.", ""),
        Membership::Joining => {
            (format!("{node} announces its tokens."), "It waits 30 seconds for all to hear.", PENDING)
        }
        Membership::Leaving => {
            (format!("{node} is leaving."), "Its ranges pass to the next nodes clockwise.", PENDING)
        }
        Membership::Moving => {
            (format!("{node} announces a new token."), "It waits 30 seconds for all to hear.", PENDING)
        }
        Membership::Normal => {
            (format!("{node} now owns its new ranges."), "It serves reads for them.", LEFTOVERS)
        }
        Membership::Left => {
            (format!("{node} has left the ring."), "Every range has its full number of replicas.", "")
        }
    };
    line(Decisive, headline, detail, why)
}
