//! Anti-entropy repair. For each table, and each set of ranges with the same replicas: every replica
//! builds Merkle trees, every pair is compared, and each pair streams its differing leaves both ways.
//! An incremental repair compares only unrepaired SSTables, and then marks them repaired.
//!
//! Left out: the pending-repair state between those two steps, previews, and sequential validation.

mod merkle;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub use merkle::{MerkleTree, validate};

use super::stream::{Streams, Transfer};
use crate::cluster::context::Context;
use crate::cluster::message::{Call, Reply};
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{PlantedBug, Response, Ticket, World};
use crate::error::{Error, Result};
use crate::protocol::{ClusterEvent, Comparison, NodeId, plural};
use crate::ring::{Replicas, TokenRange};
use crate::schema::Table;
use crate::settings::Micros;
use crate::types::calendar::instant_text;

const SILENCE: Micros = Micros(60_000_000);
const MAX_LEAVES_SHOWN: usize = 16;

#[derive(Clone, Default)]
pub struct RepairOptions {
    pub full: bool,
    /// Only the ranges whose first replica in its datacenter, or in the cluster, is this node.
    pub primary_range: bool,
    pub local_datacenter: bool,
    /// Go on without the replicas that are down.
    pub force: bool,
}

/// One table's ranges that have the same replicas.
#[derive(Clone)]
struct Job {
    table: Rc<Table>,
    ranges: Rc<[TokenRange]>,
    replicas: Replicas,
    /// Only a repair among all replicas may mark anything repaired.
    incremental: bool,
}

#[derive(Clone)]
struct Repair {
    /// The first is under way.
    jobs: VecDeque<Job>,
    log: String,
    phase: Phase,
}

#[derive(Clone)]
enum Phase {
    Between,
    Validating(Vec<(NodeId, Vec<MerkleTree>)>),
    /// One pair at each step.
    Comparing {
        trees: Vec<(NodeId, Vec<MerkleTree>)>,
        pair: (usize, usize),
        transfers: Vec<Rc<Transfer>>,
    },
    Streaming,
    Marking {
        awaited: usize,
    },
}

impl World {
    pub fn repair(&mut self, node: NodeId, tables: &[Rc<Table>], options: &RepairOptions) -> Result<Ticket> {
        let (mut jobs, mut log) = (VecDeque::new(), String::new());
        let now = log_time(self.clock_of(node).millis());
        for tables in tables.chunk_by(|one, other| one.keyspace == other.keyspace) {
            let (name, before) = (&tables[0].keyspace, jobs.len());
            let groups = self.ranges_by_replicas(node, &tables[0], options)?;
            for ((replicas, whole), ranges) in groups {
                let (ranges, incremental): (Rc<[_]>, _) = (ranges.into(), whole && !options.full);
                jobs.extend(tables.iter().map(|table| Job {
                    table: table.clone(),
                    ranges: ranges.clone(),
                    replicas: replicas.clone(),
                    incremental,
                }));
            }
            log += &if jobs.len() == before {
                format!("{now} Replication factor is 1. No repair is needed for keyspace '{name}'\n")
            } else {
                let RepairOptions { full, primary_range, .. } = options;
                format!(
                    "{now} Starting repair command, repairing keyspace {name} with repair options (parallelism: parallel, primary range: {primary_range}, incremental: {})\n",
                    !full
                )
            };
        }
        Ok(self.operate(node, Box::new(Repair { jobs, log, phase: Phase::Between })))
    }

    /// The ranges to repair, by the replicas that take part and whether those are all there are.
    fn ranges_by_replicas(
        &self,
        node: NodeId,
        table: &Table,
        options: &RepairOptions,
    ) -> Result<BTreeMap<(Replicas, bool), Vec<TokenRange>>> {
        let (ring, replication) = (self.ring(), &self.keyspace_of(table)?.replication);
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for index in 0..ring.tokens().len() {
            let mut replicas = replication.replicas_of_range(ring, index);
            let count = replicas.len();
            replicas.retain(|other| {
                !options.local_datacenter || ring.datacenter_of(*other) == ring.datacenter_of(node)
            });
            if !replicas.contains(&node) || (options.primary_range && replicas[0] != node) {
                continue;
            }
            if let Some(down) =
                replicas.iter().find(|other| !options.force && !self.node(node).believes_up(**other))
            {
                return Err(Error::shell(format!(
                    "error: Repair job has failed with the error message: Endpoint not alive: /{}:7000",
                    down.address()
                ))
                .hint(format!("Repair needs every replica. Start {down}, or go on without it by --force.")));
            }
            replicas.retain(|other| self.node(node).believes_up(*other));
            replicas.sort_unstable();
            if replicas.len() > 1 {
                let whole = replicas.len() == count;
                groups.entry((replicas, whole)).or_default().push(ring.range(index));
            }
        }
        Ok(groups)
    }
}

fn log_time(millis: i64) -> String {
    format!("[{}]", instant_text(millis, ' ').trim_end_matches('Z').replace('.', ","))
}

impl Repair {
    fn note(&mut self, text: &str, cx: &Context) {
        self.log += &format!("{} {text}\n", log_time(cx.clock().millis()));
    }

    fn start_job(&mut self, cx: &mut Context) {
        cx.next_round();
        let Some(job) = self.jobs.front() else {
            self.note("Repair completed successfully", cx);
            return cx.finish(Ok(Response::Report(std::mem::take(&mut self.log))));
        };
        let call = Call::Validate {
            table: job.table.clone(),
            ranges: job.ranges.clone(),
            incremental: job.incremental,
        };
        job.replicas.iter().for_each(|replica| cx.send(*replica, call.clone()));
        cx.set_alarm(SILENCE);
        self.phase = Phase::Validating(Vec::new());
    }

    /// Compares the next pair of replicas. After the last pair, streaming starts.
    fn compare_next(&mut self, job: &Job, cx: &mut Context) {
        let Phase::Comparing { trees, pair, transfers } = &mut self.phase else { return };
        if pair.1 == trees.len() {
            cx.start_child(0, Box::new(Streams::new(std::mem::take(transfers))));
            self.phase = Phase::Streaming;
            return;
        }
        let (one, other) = (&trees[pair.0], &trees[pair.1]);
        let (nodes, ranges) = ([one.0, other.0], compare(job, one, other, cx));
        *pair = if pair.0 + 1 == pair.1 { (0, pair.1 + 1) } else { (pair.0 + 1, pair.1) };
        cx.pause();
        if !ranges.is_empty() {
            let ways = if cx.has(PlantedBug::OneWayRepair) { 1 } else { 2 };
            transfers.extend([nodes, [nodes[1], nodes[0]]].into_iter().take(ways).map(|[from, to]| {
                Rc::new(Transfer {
                    from,
                    to,
                    table: job.table.clone(),
                    ranges: ranges.clone(),
                    unrepaired_only: job.incremental,
                })
            }));
            let ([one, other], count) = (nodes.map(NodeId::address), ranges.len());
            self.note(
                &format!(
                    "Endpoints /{one}:7000 and /{other}:7000 have {count} range(s) out of sync for {}",
                    job.table.name
                ),
                cx,
            );
        }
    }

    fn end_job(&mut self, cx: &mut Context) {
        self.jobs.pop_front();
        self.start_job(cx);
    }
}

fn compare(
    job: &Job,
    one: &(NodeId, Vec<MerkleTree>),
    other: &(NodeId, Vec<MerkleTree>),
    cx: &mut Context,
) -> Vec<TokenRange> {
    let partitioner = cx.ring().partitioner;
    let pairs = || one.1.iter().zip(&other.1);
    let ranges: Vec<TokenRange> =
        pairs().flat_map(|(own, theirs)| own.differences(theirs, partitioner)).collect();
    cx.emit(|_, _| {
        let (own, theirs) =
            pairs().find(|(own, theirs)| own.top(1) != theirs.top(1)).unwrap_or((&one.1[0], &other.1[0]));
        let shown = own.shared_leaves(theirs).min(MAX_LEAVES_SHOWN);
        ClusterEvent::Compared(Comparison {
            table: job.table.table_name(),
            nodes: [one.0, other.0],
            arc: own.range.arc(partitioner),
            hashes: [own.top(shown), theirs.top(shown)],
            leaves: pairs().map(|(own, theirs)| own.shared_leaves(theirs) as u64).sum(),
            differing_leaves: ranges.len() as u64,
        })
    });
    ranges
}

impl Protocol for Repair {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        let Some(job) = self.jobs.front().cloned() else {
            cx.finish(Ok(Response::Report(std::mem::take(&mut self.log))));
            return Ok(());
        };
        match (&mut self.phase, signal) {
            (_, Signal::Alarm) => {
                return Err(Error::shell("error: Repair job has failed with the error message: Did not get replies from all endpoints.")
                    .hint("A replica is down or cut off, and the failure detector has not said so yet.")
                    .into());
            }
            (Phase::Between, _) => self.start_job(cx),
            (Phase::Validating(trees), Signal::Reply(replica, Reply::Trees(own))) => {
                trees.push((replica, own));
                if trees.len() == job.replicas.len() {
                    trees.sort_by_key(|(replica, _)| *replica);
                    self.phase = Phase::Comparing {
                        trees: std::mem::take(trees),
                        pair: (0, 1),
                        transfers: Vec::new(),
                    };
                    cx.clear_alarm();
                    cx.pause();
                }
            }
            (Phase::Comparing { .. }, _) => self.compare_next(&job, cx),
            (Phase::Streaming, Signal::Child(_, streamed)) => {
                if let Response::Written(partitions @ 1..) = streamed? {
                    self.note(
                        &format!("Streamed {} of {}", plural(partitions.into(), "partition"), job.table.name),
                        cx,
                    );
                }
                if job.incremental {
                    let call = Call::MarkRepaired { table: job.table.id, ranges: job.ranges.clone() };
                    job.replicas.iter().for_each(|replica| cx.send(*replica, call.clone()));
                    cx.set_alarm(SILENCE);
                    self.phase = Phase::Marking { awaited: job.replicas.len() };
                } else {
                    self.end_job(cx);
                }
            }
            (Phase::Marking { awaited: 1 }, Signal::Reply(..)) => self.end_job(cx),
            (Phase::Marking { awaited }, Signal::Reply(..)) => *awaited -= 1,
            _ => {}
        }
        Ok(())
    }
}
