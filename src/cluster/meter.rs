//! What clients' requests cost, counted as their messages leave. Counting changes nothing.

use super::message::{Body, Reply};
use crate::protocol::{Party, Timestamp};

#[derive(Clone, Default)]
pub struct Meter {
    /// From the client to a coordinator. Each page and each retry is one.
    pub requests: u64,
    /// Those that crossed the network: a node's calls to itself do not.
    pub messages: u64,
    pub between_nodes: u64,
    /// The messages that each node sent or was sent, by node index.
    pub handled: Vec<u64>,
    /// How long the client had a request open.
    pub waited_micros: u64,
    /// These four are sums over every replica that read.
    pub sstables: u64,
    pub live_rows: u64,
    pub tombstones: u64,
    pub cached_rows: u64,
    open: u64,
    counted_until: Timestamp,
}

impl Meter {
    pub(super) fn count(&mut self, from: Party, to: Party, body: &Body, now: Timestamp) {
        match body {
            Body::Query(..) => {
                self.count_waiting(now);
                self.open += 1;
                self.requests += 1;
            }
            Body::Reply(_, Reply::Read { response, .. }) => {
                self.sstables += u64::from(response.sstables_read);
                self.live_rows += u64::from(response.live_rows);
                self.tombstones += u64::from(response.tombstones);
                self.cached_rows += u64::from(response.cached_rows);
            }
            _ => {}
        }
        if from == to {
            return;
        }
        self.messages += 1;
        self.between_nodes += u64::from(from != Party::Client && to != Party::Client);
        for party in [from, to] {
            if let Party::Node(node) = party {
                if self.handled.len() <= node.index() {
                    self.handled.resize(node.index() + 1, 0);
                }
                self.handled[node.index()] += 1;
            }
        }
    }

    pub fn reset(&mut self) {
        let mut handled = std::mem::take(&mut self.handled);
        handled.fill(0);
        *self = Self { handled, ..Self::default() };
    }

    pub(super) fn answered(&mut self, now: Timestamp) {
        self.count_waiting(now);
        self.open = self.open.saturating_sub(1);
    }

    fn count_waiting(&mut self, now: Timestamp) {
        if self.open > 0 {
            self.waited_micros += now.0.abs_diff(self.counted_until.0);
        }
        self.counted_until = now;
    }
}
