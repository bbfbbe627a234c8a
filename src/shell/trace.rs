//! `TRACING ON`: the events that drive the animation, in the words of Cassandra's traces.

use super::script::Dialect;
use super::{CommandResult, print_rows};
use crate::Bytes;
use crate::cluster::World;
use crate::protocol::storage::{ReadReport, StorageEvent};
use crate::protocol::{ClusterEvent, Event, MessageView, NodeId, Party, PaxosStage, Timestamp, Verb};
use crate::query::{ResultColumn, ResultSet};
use crate::types::{CqlType, print_timestamp, timeuuid};

const MAX_LINES: usize = 2_000;

/// The activities since the last statement finished.
#[derive(Clone, Default)]
pub struct Trace {
    lines: Vec<(String, Timestamp, NodeId)>,
    began: Option<(Timestamp, NodeId)>,
}

impl Trace {
    pub fn record(&mut self, world: &World) {
        for event in world.events.iter().flatten() {
            if let Event::Cluster(ClusterEvent::Delivered(MessageView {
                verb: Verb::Query,
                to: Party::Node(node),
                ..
            })) = event
            {
                self.began.get_or_insert((world.now(), *node));
            }
            if self.began.is_some() && self.lines.len() < MAX_LINES {
                let (source, activities) = activities(event);
                self.lines.extend(activities.into_iter().map(|activity| (activity, world.now(), source)));
            }
        }
    }

    /// Appends the trace to a statement's output, and starts afresh.
    pub fn finish(&mut self, result: &mut CommandResult, world: &World) {
        let Self { lines, began } = std::mem::take(self);
        let Some((began, coordinator)) = began.filter(|_| result.command.dialect == Dialect::Cql) else {
            return;
        };
        let opening = [
            "Execute CQL3 query".to_owned(),
            format!("Parsing {}", result.input()),
            "Preparing statement".to_owned(),
        ];
        let all = (opening.into_iter().map(|activity| (activity, began, coordinator)).chain(lines))
            .chain([("Request complete".to_owned(), world.now(), coordinator)]);
        let mut first_seen: Vec<Option<Timestamp>> = vec![None; world.nodes().len()];
        let cells = all.flat_map(|(activity, at, source)| {
            let elapsed = at.0 - first_seen[source.index()].get_or_insert(at).0;
            [activity, print_timestamp(at), source.address(), elapsed.to_string(), "127.0.0.1".to_owned()]
        });
        let names = ["activity", "timestamp", "source", "source_elapsed", "client"];
        let table = ResultSet {
            columns: names.map(|name| ResultColumn { name: name.into(), ty: CqlType::Text }).into(),
            cells: cells.map(|text| Some(Bytes::new(text.as_bytes()))).collect(),
            ..ResultSet::default()
        };
        let session =
            CqlType::Timeuuid.label(&timeuuid::from_ticks(began.0 * 10, 1 << 63 | u64::from(result.number)));
        result.output = format!("\nTracing session: {session}\n{}", print_rows(&table));
        result.remarks.notes.push("The times in this trace are simulated.".to_owned());
    }
}

fn activities(event: &Event) -> (NodeId, Vec<String>) {
    let (source, activity) = match event {
        Event::Storage(node, StorageEvent::Read(report)) => return (*node, read_activities(report)),
        Event::Storage(node, StorageEvent::Logged { .. }) => (*node, "Appending to commitlog".to_owned()),
        Event::Storage(node, StorageEvent::Memorized { table, .. }) => {
            (*node, format!("Adding to {} memtable", table.table))
        }
        Event::Cluster(event) => match cluster_activity(event) {
            Some(found) => found,
            None => return (NodeId::default(), Vec::new()),
        },
        Event::Storage(node, _) => return (*node, Vec::new()),
    };
    (source, vec![activity])
}

fn cluster_activity(event: &ClusterEvent) -> Option<(NodeId, String)> {
    let at = |node: &NodeId| format!("/{}:7000", node.address());
    Some(match event {
        ClusterEvent::Sent(MessageView {
            from: Party::Node(from), to: Party::Node(to), verb, bytes, ..
        }) if from != to => {
            (*from, format!("Sending {} message to {} message size {bytes} bytes", wire_name(*verb), at(to)))
        }
        ClusterEvent::Delivered(MessageView {
            from: Party::Node(from), to: Party::Node(to), verb, ..
        }) if from != to => (*to, format!("{} message received from {}", wire_name(*verb), at(from))),
        ClusterEvent::Hashed { coordinator, key, .. } => {
            (*coordinator, format!("Determining replicas for token {}", key.token))
        }
        ClusterEvent::Scanning { coordinator, replicas, .. } => (
            *coordinator,
            format!("Enqueuing request to {}", replicas.iter().map(at).collect::<Vec<_>>().join(", ")),
        ),
        ClusterEvent::Unavailable { coordinator, .. } => (*coordinator, "Unavailable".to_owned()),
        ClusterEvent::TimedOut(tally) => (
            tally.coordinator,
            format!("Timed out; received {} of {} responses", tally.answered.len(), tally.needed),
        ),
        ClusterEvent::Speculated { coordinator, replica } => {
            (*coordinator, format!("speculating read retry on {}", at(replica)))
        }
        ClusterEvent::DigestMismatch { coordinator } => (*coordinator, "Digest mismatch".to_owned()),
        ClusterEvent::SearchesDiffer { coordinator } => {
            (*coordinator, "Requesting rows for replica filtering protection".to_owned())
        }
        ClusterEvent::ShortRead { coordinator } => {
            (*coordinator, "Requesting extra rows for short read protection".to_owned())
        }
        ClusterEvent::HintStored { holder, target } => {
            (*holder, format!("Adding hints for [{}]", at(target)))
        }
        ClusterEvent::Paxos { coordinator, stage } => {
            let activity = match stage {
                PaxosStage::Prepare => "Preparing ballot",
                PaxosStage::FinishEarlier => "Finishing incomplete paxos round",
                PaxosStage::Read => "Reading existing values for CAS precondition",
                PaxosStage::Propose { applies: true } => {
                    "CAS precondition is met; proposing client-requested updates"
                }
                PaxosStage::Propose { applies: false } => "CAS precondition does not match current values",
                PaxosStage::Commit => "Committing proposal",
                PaxosStage::Contended => {
                    "Some replicas have already promised a higher ballot than ours; aborting"
                }
            };
            (*coordinator, activity.to_owned())
        }
        _ => return None,
    })
}

fn read_activities(report: &ReadReport) -> Vec<String> {
    let mut lines = vec![match report.key {
        Some(_) => format!("Executing single-partition query on {}", report.table.table),
        None => format!("Executing seq scan across {} sstables", report.files_read),
    }];
    if let Some(hit) = report.row_cache_hit {
        lines.push(format!("Row cache {}", if hit { "hit" } else { "miss" }));
    }
    if report.key.is_some() && report.row_cache_hit != Some(true) {
        lines.push("Acquiring sstable references".to_owned());
        lines.extend(report.files.iter().map(|file| format!("{}: {}", file.id, file.verdict)));
        lines.push(format!("Merged data from memtables and {} sstables", report.files_read));
    }
    lines.push(format!("Read {} live rows and {} tombstone cells", report.live_rows, report.tombstones));
    lines
}

fn wire_name(verb: Verb) -> &'static str {
    match verb {
        Verb::Write | Verb::Delete => "MUTATION_REQ",
        Verb::ReadData | Verb::ReadDigest => "READ_REQ",
        Verb::Data | Verb::Digest => "READ_RSP",
        Verb::ReadRepair => "READ_REPAIR_REQ",
        Verb::Hint => "HINT_REQ",
        Verb::Truncate => "TRUNCATE_REQ",
        Verb::BatchLog => "BATCH_STORE_REQ",
        Verb::BatchDone => "BATCH_REMOVE_REQ",
        Verb::Counter => "COUNTER_MUTATION_REQ",
        Verb::Prepare => "PAXOS_PREPARE_REQ",
        Verb::Promise => "PAXOS_PREPARE_RSP",
        Verb::Propose => "PAXOS_PROPOSE_REQ",
        Verb::Accept | Verb::Refuse => "PAXOS_PROPOSE_RSP",
        Verb::Commit => "PAXOS_COMMIT_REQ",
        Verb::Failure | Verb::Error => "FAILURE_RSP",
        _ => "MUTATION_RSP",
    }
}
