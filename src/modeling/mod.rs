//! The modeling lab: what a table's design will cost, before or after it holds data.
//!
//! Everything happens on a [`Workbench`], a private copy of the schema beside a cluster that is only
//! looked at. Verdicts come from the real planner, measured sizes from the real SSTable writer, and
//! evidence from a [`Survey`] of the stored rows.
//!
//! Left out: compression, which makes real files smaller than any figure here.

mod advice;
mod bind;
mod check;
mod figures;
mod growth;
mod layout;
mod measure;
pub mod print;
mod propose;
mod report;
mod size;
mod survey;
mod typed;
mod words;
mod workbench;

pub use advice::Case;
pub use check::check;
pub use layout::layout;
pub use propose::propose;
pub use report::{Brief, report};
pub use size::sheet;
pub use survey::Survey;
pub use typed::Typed;
pub use workbench::Workbench;
