//! A write that must read first, such as setting a list element by its index. Nothing stops
//! another write from slipping in between the two.

use std::rc::Rc;

use super::reception::protocol_for;
use super::select::Select;
use crate::cluster::context::Context;
use crate::cluster::task::{Progress, Protocol, Signal};
use crate::cluster::{Operation, Request, Response};
use crate::data::Partition;
use crate::protocol::Consistency;
use crate::query::ReadThenWrite;

/// The reads of a [`ReadThenWrite`], one after another.
#[derive(Clone, Default)]
pub struct Reads {
    /// One for each read started, empty where nothing was found.
    pub found: Vec<Partition>,
}

impl Reads {
    /// Takes in the last read's answer, if any, and starts the next. Returns whether all are done.
    pub fn advance(
        &mut self,
        plan: &ReadThenWrite,
        last: Option<Response>,
        level: Consistency,
        cx: &mut Context,
    ) -> bool {
        if let (Some(Response::Page(page)), Some((command, _))) =
            (last, plan.reads[..self.found.len()].last())
            && let Some(found) = self.found.last_mut()
        {
            page.partitions.iter().for_each(|part| found.merge(part, &command.table));
        }
        let Some((command, key)) = plan.reads.get(self.found.len()) else { return true };
        self.found.push(Partition::new(key.clone()));
        cx.start_child(0, Box::new(Select::whole(command.clone(), key.clone(), level)));
        false
    }
}

#[derive(Clone)]
pub struct ReadFirst {
    plan: Rc<ReadThenWrite>,
    level: Consistency,
    reads: Reads,
}

impl ReadFirst {
    pub fn new(plan: Rc<ReadThenWrite>, level: Consistency) -> Self {
        Self { plan, level, reads: Reads::default() }
    }
}

impl Protocol for ReadFirst {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress {
        let last = if let Signal::Child(_, answer) = signal { Some(answer?) } else { None };
        if self.reads.advance(&self.plan, last, self.level, cx) {
            let (write, _) = self.plan.decide(&self.reads.found, cx.clock())?;
            let request = Request {
                operation: Operation::write(write),
                level: self.level,
                serial_level: Consistency::Serial,
            };
            cx.hand_over(protocol_for(request));
        }
        Ok(())
    }
}
