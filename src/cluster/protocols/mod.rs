//! One state machine for each thing that a coordinator does. Phases are listed in story order.

pub(super) mod batch;
mod counter;
pub(super) mod hints;
pub(super) mod paxos;
mod read;
mod read_then_write;
mod reception;
mod reconcile;
pub(super) mod repair;
mod select;
pub(super) mod stream;
mod truncate;
mod write;

pub(super) use reception::Reception;
pub(super) use write::Write;
