//! Seeded runs of random faults, most of them in mid-request, checked against what Cassandra promises.
//! `FAULT_RUNS=10000 cargo test --release faults` runs more; a failure prints its seed and script.

use ringlab::Rng;
use ringlab::cluster::PlantedBug;
use ringlab::protocol::NodeId;
use ringlab::ring::KeyRange;
use ringlab::shell::{CommandResult, Notice, Options, Session};

const KEYS: usize = 3;
const REPAIR: &str = "nodetool -h all repair -pr -full";

struct Run {
    session: Session,
    rng: Rng,
    nodes: u32,
    script: Vec<String>,
    /// Every write has a value of its own, greater than those before it.
    last_value: u32,
    /// By key: the last write that was acknowledged, or value that was read.
    floor: [u32; KEYS],
    /// For each conditional write that did or may have applied: what it expected and what it wrote.
    swaps: Vec<(u32, u32)>,
    /// The values that the register was seen to hold, in the order of the requests.
    sightings: Vec<u32>,
}

impl Run {
    fn new(seed: u64, bug: Option<PlantedBug>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let nodes = rng.u32(3..=5);
        let session = Session::new(Options::default()).unwrap();
        let mut run = Self {
            session,
            rng,
            nodes,
            script: vec![],
            last_value: 0,
            floor: [0; KEYS],
            swaps: vec![],
            sightings: vec![0],
        };
        // No retries: a conditional write can be decided and then be Unavailable at its commit, and a driver
        // that sent it again would be told that it did not apply. That is so of Cassandra too.
        let setup = format!(
            "sim cluster --nodes {nodes} --tokens {} --seed {seed}; sim retry never; sim set commitlog_sync batch; sim set hinted_handoff_enabled {}
             CREATE KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': 3}}; USE ks;
             CREATE TABLE t (k int PRIMARY KEY, v int); CREATE TABLE register (k int PRIMARY KEY, v int);
             INSERT INTO register (k, v) VALUES (0, 0) IF NOT EXISTS; CONSISTENCY QUORUM",
            run.rng.u32(1..4),
            run.rng.bool(),
        );
        assert!(run.session.run(&setup).iter().all(|result| result.error.is_none()));
        (0..nodes).for_each(|node| run.session.world.node_mut(NodeId(node as u16)).planted_bug = bug);
        run
    }

    fn fault(&mut self) -> String {
        let node = self.rng.u32(1..=self.nodes);
        let in_flight = self.session.world.in_flight().last();
        match (self.rng.u32(..12), in_flight) {
            (0, _) => format!("sim stop node{node}"),
            (1, _) => format!("sim crash node{node}"),
            (2, _) => format!("sim split node{node}"),
            (3, _) => format!("sim slow node{node} {}ms", self.rng.u32(..3000)),
            (4..=6, Some(message)) => format!("sim drop {}", message.id),
            (7 | 8, _) => "sim heal".to_owned(),
            _ => {
                let down = self.session.world.nodes().iter().find(|node| !node.running);
                down.map_or("sim heal".to_owned(), |node| format!("sim start {}", node.id))
            }
        }
    }

    /// Runs statements with faults striking at random ticks, and returns the statements' results.
    fn under_faults(&mut self, text: &str) -> Vec<CommandResult> {
        self.script.push(text.to_owned());
        self.session.enqueue(text);
        let mut ticks = 0;
        while self.session.tick() {
            ticks += 1;
            if self.rng.u32(..14) == 0 {
                let fault = self.fault();
                self.script.push(format!("  after {ticks} ticks: {fault}"));
                self.session.interrupt(&fault);
            }
        }
        let finished = self.session.notices.drain(..).filter_map(|notice| match notice {
            Notice::Finished(result)
                if result.input().ends_with(';') && !result.input().starts_with("sim") =>
            {
                Some(*result)
            }
            _ => None,
        });
        finished.collect()
    }

    fn step(&mut self) -> Result<(), String> {
        let key = self.rng.u64(..KEYS as u64) as usize;
        match self.rng.u32(..10) {
            0..=2 => {
                self.last_value += 1;
                let results =
                    self.under_faults(&format!("INSERT INTO t (k, v) VALUES ({key}, {});", self.last_value));
                if results[0].error.is_none() {
                    self.floor[key] = self.last_value;
                }
            }
            3..=5 => {
                let result = self.under_faults(&format!("SELECT v FROM t WHERE k = {key};")).remove(0);
                if result.error.is_none() {
                    let value = last_number(&result).unwrap_or(0);
                    if value < self.floor[key] {
                        return Err(format!("stale read: {value} after {}", self.floor[key]));
                    }
                    self.floor[key] = value;
                }
            }
            6..=8 => self.race(),
            _ => {
                let chore =
                    ["sim wait 25s", "nodetool -h all flush", "nodetool repair"][self.rng.u64(..3) as usize];
                self.under_faults(chore);
            }
        }
        Ok(())
    }

    /// Two clients try to move the register on from the value that was last seen.
    fn race(&mut self) {
        let expected = *self.sightings.last().unwrap();
        let values = [self.last_value + 1, self.last_value + 2];
        self.last_value += 2;
        let [one, other] =
            values.map(|value| format!("UPDATE register SET v = {value} WHERE k = 0 IF v = {expected};"));
        for (result, value) in self.under_faults(&format!("sim parallel 2\n{one} {other}")).iter().zip(values)
        {
            match (&result.error, last_number(result)) {
                (None, Some(found)) => self.sightings.push(found),
                (None, None) => {
                    self.swaps.push((expected, value));
                    self.sightings.push(value);
                }
                (Some(_), _) => self.swaps.push((expected, value)),
            }
        }
    }

    /// The register is linearizable if one chain of swaps runs through all its sightings in order.
    fn check_register(&self) -> Result<(), String> {
        let predecessor =
            |value: &u32| self.swaps.iter().find(|(_, wrote)| wrote == value).map(|(expected, _)| *expected);
        for pair in self.sightings.windows(2) {
            if !std::iter::successors(Some(pair[1]), predecessor).any(|earlier| earlier == pair[0]) {
                return Err(format!("not linearizable: {} cannot follow {}", pair[1], pair[0]));
            }
        }
        Ok(())
    }

    fn heal_and_compare(&mut self) -> Result<(), String> {
        let down: String = self
            .session
            .world
            .nodes()
            .iter()
            .filter(|node| !node.running)
            .map(|node| format!("sim start {}\n", node.id))
            .collect();
        let results = self.session.run(&format!(
            "sim heal\n{down}sim wait 1m\n{REPAIR}\nCONSISTENCY SERIAL\nSELECT v FROM register WHERE k = 0;"
        ));
        if let Some(error) = results.iter().find_map(|result| result.error.as_ref()) {
            return Err(format!("after healing: {error}"));
        }
        self.sightings.extend(last_number(results.last().unwrap()));
        let world = &self.session.world;
        let table = world.schema().table("ks", "t").unwrap();
        for partition in world.nodes().iter().flat_map(|node| node.store.scan(table, &KeyRange::ALL)) {
            let replicas =
                world.keyspace_of(table).unwrap().replication.replicas(world.ring(), partition.key.token);
            if replicas
                .iter()
                .any(|node| world.node(*node).store.peek(table, &partition.key).as_ref() != Some(&partition))
            {
                return Err("replicas differ".to_owned());
            }
        }
        Ok(())
    }

    fn play(mut self) -> Result<(), String> {
        let outcome = (0..40).try_for_each(|_| self.step()).and_then(|()| self.heal_and_compare());
        outcome
            .and_then(|()| self.check_register())
            .map_err(|fault| format!("{fault}\n{}", self.script.join("\n")))
    }
}

fn last_number(result: &CommandResult) -> Option<u32> {
    result.printed_rows().next()?.pop()??.parse().ok()
}

#[test]
fn quorums_paxos_and_repair_keep_their_promises() {
    let seeds = 0..std::env::var("FAULT_RUNS").map_or(150, |runs| runs.parse().unwrap());
    let failed: Vec<_> = seeds
        .filter_map(|seed| Some(format!("seed {seed}: {}", Run::new(seed, None).play().err()?)))
        .collect();
    assert!(failed.is_empty(), "{} runs failed:\n{}", failed.len(), failed.join("\n\n"));
}

#[test]
fn the_checks_catch_each_planted_bug() {
    for (bug, complaint) in [
        (PlantedBug::QuorumOneTooSmall, "stale read"),
        (PlantedBug::BrokenPromise, "not linearizable"),
        (PlantedBug::OneWayRepair, "replicas differ"),
    ] {
        let caught = |seed| Run::new(seed, Some(bug)).play().is_err_and(|found| found.starts_with(complaint));
        let seed = (0..300).find(|&seed| caught(seed)).unwrap_or_else(|| panic!("{bug:?} went unseen"));
        println!("{bug:?} shows at seed {seed}");
    }
}
