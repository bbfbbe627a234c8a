//! A counter update. "Add 1" cannot be repeated safely, so one replica leads: it adds to its own
//! shard, and then replicates that shard's new total like any other write.

use std::rc::Rc;

use super::write::Targets;
use crate::cluster::context::Context;
use crate::cluster::message::{Call, Reply};
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Failure, WriteType};
use crate::data::Mutation;
use crate::protocol::Consistency;

#[derive(Clone)]
pub struct CounterWrite {
    deltas: Rc<Mutation>,
    level: Consistency,
    needed: u32,
}

impl CounterWrite {
    pub fn new(deltas: Rc<Mutation>, level: Consistency) -> Self {
        Self { deltas, level, needed: 0 }
    }

    fn ask_leader(&mut self, cx: &mut Context) -> Progress {
        let Targets { live, tally, .. } =
            Targets::find(&self.deltas.table, self.deltas.partition.key.token, self.level, cx)?;
        self.needed = tally.needed();
        let mut candidates = cx.live_nearest_first(&live);
        let ring = cx.ring();
        let nearest = candidates.first().map(|node| ring.datacenter_of(*node));
        candidates.retain(|node| Some(ring.datacenter_of(*node)) == nearest);
        let pick = cx.rng().u32(..(candidates.len() as u32).max(1));
        if let Some(leader) = candidates.get(pick as usize) {
            cx.send(*leader, Call::LeadCounter { deltas: self.deltas.clone(), level: self.level });
        }
        cx.set_alarm(cx.settings().counter_write_request_timeout);
        Ok(())
    }
}

impl Protocol for CounterWrite {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match signal {
            Signal::Proceed => return self.ask_leader(cx),
            Signal::Reply(_, Reply::Relayed(answer)) => cx.finish(answer),
            Signal::Alarm => {
                let (level, needed) = (self.level, self.needed);
                return Err(Box::new(Failure::WriteTimeout {
                    level,
                    received: 0,
                    needed,
                    kind: WriteType::Counter,
                }));
            }
            Signal::Reply(..) | Signal::Child(..) => {}
        }
        Ok(())
    }
}
