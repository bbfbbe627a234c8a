//! Ringlab's engine: a deterministic simulation of a Cassandra 5.0 cluster.
//!
//! It has no DOM, no wall clock and no randomness but its seed. Each module uses only those
//! declared before it. `docs/architecture.md` gives the reasons.

mod bytes;

pub mod error;

pub mod limits;

pub mod settings;

pub mod cql;

pub mod types;

pub mod ring;

pub mod schema;

pub mod data;

pub mod storage;

pub mod query;

pub mod cluster;

pub mod client;

pub mod modeling;

pub mod shell;

pub mod lesson;

pub mod narrate;

pub mod view;

pub mod timeline;

#[cfg(target_arch = "wasm32")]
mod rehearsal;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use bytes::Bytes;
pub use ringlab_protocol as protocol;

/// A stream of random numbers that gives the same values on every platform.
pub type Rng = fastrand::Rng;
