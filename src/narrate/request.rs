//! Sentences for a request that goes well: hashing, the walk, messages and their tally.

use super::Weight::{Aside, Decisive, Main, Progress, Routine};
use super::{Line, line, listed};
use crate::protocol::{ClusterEvent, MessageView, Party, PaxosStage, Tally, Verb, Verdict, WalkStep, plural};

/// `step` is everything else that happened between nodes in the same tick.
pub(super) fn describe(event: &ClusterEvent, step: &[&ClusterEvent]) -> Option<Line> {
    match event {
        ClusterEvent::Hashed { coordinator, key, partitioner, .. } => line(
            Main,
            format!("{coordinator} turns the key {} into a token.", key.text),
            format!("The {partitioner} partitioner gives {}.", key.token),
            "Only the partition key decides where a row lives. The same key always gives the same token, so any \
             node can find the row without asking.",
        ),
        ClusterEvent::Walked { steps, factor, .. } => walked(steps, *factor),
        ClusterEvent::Scanning { coordinator, from, to, replicas } => line(
            Main,
            format!("{coordinator} scans {:.0}% of the ring on {}.", 100.0 * (to - from), listed(replicas)),
            "",
            "With no partition key there is no one place to look, so the coordinator goes round the ring in \
             token order until it has enough rows.",
        ),
        ClusterEvent::Sent(message) => sent(message, step),
        ClusterEvent::Delivered(message) => delivered(message, step),
        ClusterEvent::Paxos { coordinator, stage } => {
            let (action, why) = paxos(*stage);
            line(Decisive, format!("{coordinator} {action}."), "", why)
        }
        ClusterEvent::Answered { error: None, rows } => line(
            Main,
            "The client has its answer.",
            rows.map_or("The write succeeded.".to_owned(), |rows| {
                format!("The replicas found {}.", plural(rows, "row"))
            }),
            "The coordinator answers as soon as the consistency level is met. Other replicas may still be catching up.",
        ),
        _ => None,
    }
}

fn walked(steps: &[WalkStep], factor: u32) -> Option<Line> {
    let with = |wanted: fn(Verdict) -> bool| {
        let mut nodes: Vec<_> =
            steps.iter().filter(|step| wanted(step.verdict)).map(|step| step.node).collect();
        nodes.dedup();
        nodes
    };
    let replicas = with(|verdict| matches!(verdict, Verdict::Replica(_)));
    let Some((first, others)) = replicas.split_first() else {
        return line(
            Main,
            "No node replicates this token.",
            "The keyspace asks for no replica in any datacenter that has nodes.",
            "",
        );
    };
    let mut detail = match others {
        [] if factor == 1 => "With a replication factor of 1, it is the only replica.".to_owned(),
        [] => format!("The replication factor is {factor}, but there is no other node to take a copy."),
        _ => format!(
            "For {} the walk goes on clockwise to {}.",
            plural(replicas.len() as u64, "replica"),
            listed(others)
        ),
    };
    let passed = with(|verdict| verdict == Verdict::RackTaken);
    if !passed.is_empty() {
        detail += &format!(" It passes {}, whose rack already has one.", listed(&passed));
    }
    line(
        Main,
        format!("The token falls to {first}."),
        detail,
        "A node owns the range that ends at its token. Further copies go to the next nodes clockwise; \
         NetworkTopologyStrategy passes over racks that already have one.",
    )
}

fn tally_in<'a>(step: &[&'a ClusterEvent]) -> Option<&'a Tally> {
    step.iter()
        .rev()
        .find_map(|event| if let ClusterEvent::Counted(tally) = event { Some(tally) } else { None })
}

fn requirement(tally: &Tally) -> String {
    format!("{} needs {} of {}", tally.level, tally.needed, tally.replicas)
}

/// All messages of one kind in a step make one sentence, which is told with the first of them.
fn sent(message: &MessageView, step: &[&ClusterEvent]) -> Option<Line> {
    let all_sent = || {
        step.iter().filter_map(|event| if let ClusterEvent::Sent(other) = event { Some(other) } else { None })
    };
    let receivers = |verb: Verb| {
        let name = |other: &MessageView| {
            if other.to == other.from { "itself".to_owned() } else { other.to.to_string() }
        };
        let mut names: Vec<String> = all_sent().filter(|other| other.verb == verb).map(name).collect();
        names.sort_by_key(|name| name == "itself");
        names.dedup();
        names
    };
    all_sent().find(|other| other.verb == message.verb).filter(|first| first.id == message.id)?;
    let (from, to) = (message.from, listed(&receivers(message.verb)));
    let needs = tally_in(step).map_or(String::new(), |tally| format!("{}.", requirement(tally)));
    match message.verb {
        Verb::Query => line(
            Aside,
            format!("The client sends the statement to {to}."),
            format!("{to} is the coordinator of this request."),
            "No node is special. Any node can coordinate any request, whether or not it holds the data.",
        ),
        Verb::Write | Verb::Delete => line(
            Aside,
            format!("{from} sends the {} to {to}.", message.verb.label()),
            needs,
            "A write goes to every live replica. The consistency level only says how many must acknowledge \
             it before the client is told.",
        ),
        Verb::ReadData => {
            let digests = receivers(Verb::ReadDigest);
            let others = if digests.is_empty() {
                String::new()
            } else {
                format!(", and {} for a digest", listed(&digests))
            };
            line(
                Aside,
                format!("{from} asks {to} for the data{others}."),
                needs,
                "A read asks only as many replicas as the level needs. One sends the data; the others send a \
                 digest, a hash of theirs, which is enough to tell whether they agree.",
            )
        }
        Verb::BatchLog => line(
            Aside,
            format!("{from} first copies the batch to {to}."),
            "",
            "If the coordinator dies half-way, the nodes with the batch log finish the job.",
        ),
        Verb::Counter => line(
            Aside,
            format!("{from} asks {to} to lead the counter update."),
            "",
            "One replica adds to its own share of the counter, then sends the new total of that share to the others.",
        ),
        Verb::Validate => line(
            Aside,
            format!("{from} asks {to} for Merkle trees."),
            "Each reads its whole copy of the ranges to build them.",
            "Replicas cannot know what they missed. Comparing hashes finds out without sending the data.",
        ),
        Verb::Truncate => {
            line(Aside, format!("{from} tells {to} to truncate."), "Every node must answer.", "")
        }
        Verb::Result => line(Routine, format!("{from} sends the result to the client."), "", ""),
        Verb::Error => line(Routine, format!("{from} sends an error to the client."), "", ""),
        Verb::Prepare | Verb::Propose | Verb::Commit => line(Aside, format!("It asks {to}."), needs, ""),
        verb => line(Routine, format!("{from} sends \"{}\" to {to}.", verb.label()), "", ""),
    }
}

fn delivered(message: &MessageView, step: &[&ClusterEvent]) -> Option<Line> {
    let MessageView { from, to, verb, .. } = *message;
    if !verb.is_reply() || to == Party::Client {
        let reply = step.iter().find_map(|event| match event {
            ClusterEvent::Sent(reply) if reply.verb.is_reply() => {
                Some(format!("It answers \"{}\".", reply.verb.label()))
            }
            _ => None,
        });
        return line(
            Routine,
            format!("The {} message reaches {to}.", verb.label()),
            reply.unwrap_or_default(),
            "",
        );
    }
    let noun = if verb == Verb::Ack { "acknowledgement" } else { verb.label() };
    let headline = if from == to {
        format!("{to} counts its own {noun}.")
    } else {
        format!("{to} has the {noun} from {from}.")
    };
    let counted = step
        .iter()
        .find_map(|event| if let ClusterEvent::Counted(tally) = event { Some(tally) } else { None });
    let Some(tally) = counted.filter(|tally| !tally.answered.is_empty()) else {
        return line(Routine, headline, "", "");
    };
    let (count, needs) = (tally.answered.len() as u32, requirement(tally));
    let detail = if !tally.met {
        format!("That makes {count}. {needs}, so it waits for {}.", listed(&tally.awaited))
    } else if count > tally.needed {
        format!("That makes {count}, more than the {} that {} needed.", tally.needed, tally.level)
    } else {
        format!("That makes {count}. {needs}, so that is enough.")
    };
    line(
        Progress,
        headline,
        detail,
        "If the replicas read and the replicas written add up to more than the replication factor, they overlap, and a read sees the latest write.",
    )
}

fn paxos(stage: PaxosStage) -> (&'static str, &'static str) {
    match stage {
        PaxosStage::Prepare => (
            "opens a round of Paxos with a new ballot",
            "A replica that promises will ignore every lower ballot, so two rounds cannot both succeed.",
        ),
        PaxosStage::FinishEarlier => (
            "finds an earlier round half done, and finishes it first",
            "Its client may already have been told that it was applied, so it must not be lost.",
        ),
        PaxosStage::Read => {
            ("reads the current row from a quorum", "The condition is checked against what a quorum holds.")
        }
        PaxosStage::Propose { applies: true } => (
            "finds the condition true, and proposes the write",
            "Once a quorum accepts a proposal, it is decided, whatever happens next.",
        ),
        PaxosStage::Propose { applies: false } => (
            "proposes an empty update",
            "Nothing is to be written, but the round must still be closed, so that no older proposal can win later.",
        ),
        PaxosStage::Commit => {
            ("commits the decision", "Only now is the write put into the table, where ordinary reads see it.")
        }
        PaxosStage::Contended => (
            "meets a higher ballot, and backs off",
            "Another client is working on the same partition. Each waits a random time and tries again.",
        ),
    }
}
