//! Tasks: the running state machines of all coordinators.
//!
//! They are plain data and not futures, because rewinding needs to clone the whole world.

use slab::Slab;

use super::context::Context;
use super::message::{Body, Reply};
use super::queue::{Entry, Slot, Urgency};
use super::request::{Answer, Ticket};
use super::{Failure, World};
use crate::error::Error;
use crate::protocol::{NodeId, Party};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskId {
    serial: u64,
    /// Its key in [`Tasks`], which a later task will have too.
    key: u32,
}

/// One round of one task. A reply to an earlier round is ignored.
#[derive(Clone, Copy)]
pub struct Address {
    pub task: TaskId,
    pub round: u32,
}

pub enum Signal {
    /// The task is new, or asked to go on after a pause.
    Proceed,
    Reply(NodeId, Reply),
    Alarm,
    Child(u32, Answer),
}

/// An `Err` answers the task's caller with that failure, and ends the task.
pub type Progress = Result<(), Box<Failure>>;

pub trait Protocol: CloneProtocol {
    fn handle(&mut self, signal: Signal, cx: &mut Context) -> Progress;
}

pub trait CloneProtocol {
    fn boxed_clone(&self) -> Box<dyn Protocol>;
}

impl<P: Protocol + Clone + 'static> CloneProtocol for P {
    fn boxed_clone(&self) -> Box<dyn Protocol> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Protocol> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

/// Who waits for a task's answer.
#[derive(Clone, Copy)]
pub enum Caller {
    Client(Ticket),
    /// `nodetool`, which is not on the simulated network.
    Operator(Ticket),
    Parent(Address, u32),
    Remote(NodeId, Address),
    /// Background work, or a task that has answered and only tidies up.
    Nobody,
}

/// What every task has, whatever its protocol.
#[derive(Clone, Copy)]
pub struct Header {
    pub address: Address,
    pub node: NodeId,
    pub caller: Caller,
    pub alarm: Option<Slot>,
    pub ended: bool,
}

#[derive(Clone)]
struct Task {
    header: Header,
    /// Lent out while it runs.
    protocol: Option<Box<dyn Protocol>>,
}

#[derive(Clone, Default)]
pub struct Tasks {
    live: Slab<Task>,
    started: u64,
}

impl World {
    pub(super) fn spawn(&mut self, node: NodeId, caller: Caller, protocol: Box<dyn Protocol>) {
        self.tasks.started += 1;
        let task = TaskId { serial: self.tasks.started, key: self.tasks.live.vacant_key() as u32 };
        let header = Header { address: Address { task, round: 0 }, node, caller, alarm: None, ended: false };
        self.tasks.live.insert(Task { header, protocol: Some(protocol) });
        self.signal(task, None, Signal::Proceed);
    }

    /// Wakes a task, unless it has ended or has left `round` behind.
    pub(super) fn signal(&mut self, id: TaskId, round: Option<u32>, signal: Signal) {
        let key = id.key as usize;
        let Some(task) = self.tasks.live.get_mut(key) else { return };
        let mut header = task.header;
        let is_meant = header.address.task == id && round.is_none_or(|round| round == header.address.round);
        let Some(mut protocol) = task.protocol.take_if(|_| is_meant) else { return };
        let mut cx = Context::new(self, &mut header);
        if let Err(failure) = protocol.handle(signal, &mut cx) {
            cx.finish(Err(failure));
        }
        if !header.ended {
            self.tasks.live[key] = Task { header, protocol: Some(protocol) };
            return;
        }
        self.tasks.live.remove(key);
        if let Some(alarm) = header.alarm {
            self.queue.cancel(alarm);
        }
    }

    pub(super) fn answer(&mut self, node: NodeId, caller: Caller, answer: Answer) {
        match caller {
            Caller::Client(ticket) => {
                self.send(Party::Node(node), Party::Client, Body::Answer(ticket, answer))
            }
            Caller::Operator(ticket) => self.inbox.push_back((ticket, answer)),
            Caller::Remote(other, address) => self.reply(node, other, address, Reply::Relayed(answer)),
            Caller::Parent(parent, child) => {
                let entry = Entry::ChildDone { parent, child, answer: Box::new(answer) };
                self.queue.schedule(self.now(), Urgency::Foreground, entry);
            }
            Caller::Nobody => {}
        }
    }

    /// A node that goes down forgets its tasks, and its clients lose their connections.
    pub(super) fn abandon_tasks(&mut self, node: NodeId) {
        let waiting = |(_, task): (usize, &Task)| task.protocol.as_ref().map(|_| task.header);
        let mut lost: Vec<Header> =
            self.tasks.live.iter().filter_map(waiting).filter(|task| task.node == node).collect();
        lost.sort_unstable_by_key(|task| task.address.task);
        for task in lost {
            self.tasks.live.remove(task.address.task.key as usize);
            if let Some(alarm) = task.alarm {
                self.queue.cancel(alarm);
            }
            match task.caller {
                Caller::Client(ticket) => {
                    self.tell_client(ticket, Err(Box::new(Failure::ConnectionLost(node))))
                }
                Caller::Operator(_) => self.answer(
                    node,
                    task.caller,
                    Err(Error::shell(format!("{node} went down before it was done")).into()),
                ),
                _ => {}
            }
        }
    }
}
