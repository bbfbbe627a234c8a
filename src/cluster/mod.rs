//! Nodes that exchange messages on a seeded event queue.
//!
//! A [`World`] does nothing on its own. [`World::tick`] takes the next entry off the queue, moves
//! the clock to it, and handles it: a message arrives, an alarm rings, a flush finishes. A
//! coordinator's work is a *task*, one of the state machines in [`protocols`]. A task sees only what
//! its node believes, and can only send, set its alarm, start other tasks and answer.
//!
//! Left out: schema changes reach every node at once; gossip is its outcome (who is believed up, and
//! from when) and not its messages; replicas are ranked by distance, never by measured latency.

mod context;
mod design;
mod failure;
mod faults;
mod footprint;
mod gossip;
mod message;
mod meter;
mod network;
mod node;
pub mod protocols;
mod queue;
mod replica;
mod request;
mod tally;
mod task;
mod topology;
mod views;
mod world;

pub use design::Design;
pub use failure::{Failure, WriteType};
pub use footprint::Room;
pub use meter::Meter;
pub use network::Traffic;
pub use node::{Node, PlantedBug};
pub use protocols::repair::RepairOptions;
pub use request::{Answer, Cost, Cursor, Operation, Page, Request, Response, Ticket};
pub use world::World;
