//! Everything that the engine and the page share: plain requests, events and views.
//!
//! The page sends a [`Request`] to the engine's worker and gets one [`Reply`]. Both travel as
//! `postcard` bytes. Nothing here has behaviour beyond naming and printing itself.

mod consistency;
mod ids;
mod outcome;
pub mod storage;

pub use consistency::*;
pub use ids::*;
pub use outcome::*;
