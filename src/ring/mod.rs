//! Where data lives: a partitioner turns a key into a token, the ring says which node owns the
//! token, and a replication strategy walks on from there to find the other replicas.
//!
//! Left out: transient replication, and Cassandra's own search for balanced tokens, whose result
//! [`allocate`] imitates.

pub mod allocate;
mod key;
mod murmur3;
mod partitioner;
mod range;
mod replication;
mod spread;
mod token_ring;

pub use key::{KeyRange, PartitionKey, RingPosition, Token};
pub use murmur3::murmur3;
pub use partitioner::Partitioner;
pub use range::{Handover, TokenRange, handovers};
pub use replication::{Replicas, Replication};
pub use token_ring::{Datacenter, DatacenterId, Location, Ring};
