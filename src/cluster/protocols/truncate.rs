//! TRUNCATE. It writes no tombstones, so a node that missed it could never catch up: all must be up.

use crate::cluster::context::Context;
use crate::cluster::message::Call;
use crate::cluster::tally::Tally;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Failure, Response, WriteType};
use crate::protocol::Consistency;
use crate::schema::TableId;

#[derive(Clone)]
pub struct Truncate {
    table: TableId,
    tally: Option<Tally>,
}

impl Truncate {
    pub fn new(table: TableId) -> Self {
        Self { table, tally: None }
    }

    fn step(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        match (signal, &mut self.tally) {
            (_, None) => {
                let members = cx.ring().members().to_vec();
                let tally = self.tally.insert(Tally::all_of(Consistency::All, &members));
                tally.require_available(&cx.live_nearest_first(&members), cx)?;
                tally.expect(&members, cx);
                members.iter().for_each(|node| cx.send(*node, Call::Truncate(self.table)));
                cx.set_alarm(cx.settings().truncate_request_timeout);
            }
            (Signal::Reply(node, _), Some(tally)) => {
                tally.count(node, cx);
                if tally.awaited.is_empty() {
                    cx.finish(Ok(Response::Written(tally.needed())));
                }
            }
            (_, Some(tally)) => return Err(tally.write_timeout(WriteType::Simple, cx)),
        }
        Ok(())
    }
}

impl Protocol for Truncate {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        self.step(signal, cx).map_err(|cause| Box::new(Failure::Truncate(cause)))
    }
}
