//! Everything that the engine and the page share: plain requests, events and views.
//!
//! The page sends a [`Request`] to the engine's worker and gets one [`Reply`]. Both travel as
//! `postcard` bytes. Nothing here has behaviour beyond naming and printing itself.

mod cluster;
mod consistency;
mod event;
mod ids;
mod import;
mod journal;
pub mod lesson;
pub mod modeling;
mod outcome;
mod picture;
mod request;
pub mod storage;

pub use cluster::*;
pub use consistency::*;
pub use event::*;
pub use ids::*;
pub use import::*;
pub use journal::*;
pub use outcome::*;
pub use picture::*;
pub use request::*;
