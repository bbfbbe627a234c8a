//! Copies of the playhead to rewind to. SSTables and the unchanged parts of memtables are shared.

use super::head::Head;

/// Of 10,000 commands, any is then at most about 100 from the nearest.
const MAX_CHECKPOINTS: usize = 200;
/// Each copies every node's record of every table and peer, so a huge cluster has fewer.
const MAX_RECORDS: usize = 200_000;
const MIN_CHECKPOINTS: usize = 8;
/// The most memory that goes to data which only checkpoints still hold.
const MAX_RETAINED_BYTES: u64 = 512 << 20;
/// Replaying this many ticks is too quick to be worth a copy.
const MIN_GAP_TICKS: u64 = 1_000;
/// In the middle of a long script, a copy is made each time the work done grows by this part.
const GROWTH: u64 = 150;

/// In order. The first is the start of the journal.
pub struct Checkpoints(Vec<Head>);

impl Checkpoints {
    pub fn new(start: &Head) -> Self {
        Self(vec![start.clone()])
    }

    /// The last of the leading checkpoints that `fit`, or else the start.
    pub fn latest(&self, fits: impl Fn(&Head) -> bool) -> &Head {
        &self.0[self.0.partition_point(fits).saturating_sub(1)]
    }

    /// Keeps a copy where a command has just ended. In the middle of a long script the gaps grow
    /// with the work done, so that copying stays a fixed part of it.
    pub fn consider(&mut self, head: &Head, is_last_input: bool) {
        if head.is_at_step() && head.session.running().is_none() {
            let last = self.latest(|other| other.ticks <= head.ticks);
            let (ticks, commands) =
                (head.ticks - last.ticks, head.session.commands() - last.session.commands());
            let has_grown = ticks * GROWTH >= head.ticks
                || u64::from(commands) * GROWTH >= head.session.commands().into();
            if ticks >= MIN_GAP_TICKS && (is_last_input || has_grown) {
                self.keep(head);
            }
        }
    }

    pub fn keep(&mut self, head: &Head) {
        self.0.insert(self.0.partition_point(|other| other.ticks < head.ticks), head.clone());
        let nodes = head.session.world.nodes();
        let records: usize = nodes.iter().map(|node| node.store.tables.len() + nodes.len()).sum();
        while self.0.len() > (MAX_RECORDS / records).clamp(MIN_CHECKPOINTS, MAX_CHECKPOINTS) {
            let gap_without = |place: &usize| self.0[place + 1].ticks - self.0[place - 1].ticks;
            if let Some(least_needed) = (1..self.0.len() - 1).min_by_key(gap_without) {
                self.0.remove(least_needed);
            }
        }
        while let Some(costliest) = self.over_budget() {
            self.0.remove(costliest);
        }
    }

    /// The checkpoint that retains the most, if together they retain too much.
    fn over_budget(&self) -> Option<usize> {
        let retained = |pair: &[Head]| pair[0].session.world.footprint_beyond(&pair[1].session.world);
        let retained: Vec<u64> = self.0.windows(2).map(retained).collect();
        let costliest = (1..retained.len()).max_by_key(|place| retained[*place]);
        costliest.filter(|_| retained.iter().sum::<u64>() > MAX_RETAINED_BYTES)
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.0.retain(|head| head.ticks <= tick);
    }
}
