//! Sentences for a request in trouble, and for what mends it.

use super::Weight::{Aside, Decisive, Main};
use super::{Line, line, listed, opening};
use crate::protocol::{ClusterEvent, ErrorKind, LossReason, NoHintReason, plural};

pub(super) fn describe(event: &ClusterEvent) -> Option<Line> {
    match event {
        ClusterEvent::Lost(message, reason) => line(
            Decisive,
            format!("The {} message never reaches {}.", message.verb.label(), message.to),
            match reason {
                LossReason::NodeDown => format!("{} is down.", opening(message.to)),
                LossReason::NetworkSplit => {
                    format!("The network between {} and {} is cut.", message.from, message.to)
                }
                LossReason::Dropped => "It was dropped on the way.".to_owned(),
            },
            "Nobody tells the sender. It can only wait, and give up when its timeout runs out.",
        ),
        ClusterEvent::Unavailable { coordinator, level, needed, alive } => line(
            Decisive,
            format!("{coordinator} refuses the request as Unavailable."),
            format!("{level} needs {}, and it knows of {alive} up.", plural((*needed).into(), "replica")),
            "The coordinator checks before it sends anything, so nothing is written and no hint is kept.",
        ),
        ClusterEvent::TimedOut(tally) => line(
            Decisive,
            format!("{} gives up waiting for {}.", tally.coordinator, listed(&tally.awaited)),
            format!("{} needs {}, and {} answered in time.", tally.level, tally.needed, tally.answered.len()),
            "A timeout is not a rollback. Replicas that took a write keep it, so it may well show up later.",
        ),
        ClusterEvent::Speculated { coordinator, replica } => line(
            Decisive,
            format!("A replica is slow, so {coordinator} also asks {replica}."),
            "",
            "This is speculative retry: one extra request, to hide a replica that is slow or has died unnoticed.",
        ),
        ClusterEvent::DigestMismatch { coordinator } => line(
            Decisive,
            format!("The digests differ, so {coordinator} asks for full data."),
            "",
            "One of the replicas missed a write. A digest says that they disagree, but not which is newer.",
        ),
        ClusterEvent::ReadRepair { coordinator, stale } => line(
            Decisive,
            format!("{coordinator} merges the versions and repairs {}.", listed(stale)),
            "For each cell, the newest timestamp wins.",
            "The client waits until the repair is acknowledged, so that a later read at this level cannot go back in time.",
        ),
        ClusterEvent::SearchesDiffer { coordinator } => line(
            Decisive,
            format!("The indexes list different rows, so {coordinator} asks for those by key."),
            "",
            "A replica that does not list a row may have a newer version, which no longer matches. This is replica filtering protection.",
        ),
        ClusterEvent::ShortRead { coordinator } => line(
            Decisive,
            format!("Merging left too few rows, so {coordinator} asks for more."),
            "",
            "A replica filled its limit with rows that another knows to be deleted. This is short read protection.",
        ),
        ClusterEvent::Answered { error: Some(kind), .. } => {
            line(Main, format!("The client gets an error: {kind:?}."), aftermath(*kind), "")
        }
        ClusterEvent::Retried { coordinator, level, lowered } => line(
            Decisive,
            if *lowered {
                format!("The driver lowers the level to {level} and tries again.")
            } else {
                format!("The driver tries again through {coordinator}.")
            },
            "",
            "Another coordinator may see more replicas. `sim retry` chooses the driver's policy.",
        ),
        _ => hints(event),
    }
}

fn aftermath(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Unavailable => "Nothing was read or written.",
        ErrorKind::WriteTimeout | ErrorKind::OperationTimedOut | ErrorKind::CasWriteUnknown => {
            "It cannot know whether the write took effect."
        }
        ErrorKind::NoHostAvailable => "Its coordinator is down.",
        _ => "The console has the details.",
    }
}

fn hints(event: &ClusterEvent) -> Option<Line> {
    match event {
        ClusterEvent::HintStored { holder, target } => line(
            Aside,
            format!("{holder} keeps a hint for {target}, which missed the write."),
            "",
            "A hint is the write itself, kept by the coordinator until the replica is back. It does not count \
             toward the consistency level.",
        ),
        ClusterEvent::HintNotStored { holder, target, reason } => {
            let reason = match reason {
                NoHintReason::Disabled => "hinted handoff is off",
                NoHintReason::WindowPassed => "it has been away for longer than the hint window",
                NoHintReason::NoGrace => "with gc_grace_seconds at 0 it would expire at once",
            };
            line(
                Aside,
                format!("{holder} keeps no hint for {target}: {reason}."),
                "",
                "Only a repair, or a read that repairs, will bring it this write.",
            )
        }
        ClusterEvent::HintsSent { holder, target, count, expired } => line(
            Decisive,
            format!("{holder} hands {target} {}.", plural(*count, "hint")),
            if *expired > 0 {
                format!("{expired} had expired, and will never be delivered.")
            } else {
                String::new()
            },
            "Hints are tried every ten seconds once their target is seen up. One older than gc_grace_seconds is \
             thrown away, because it could bring back deleted data.",
        ),
        _ => None,
    }
}
