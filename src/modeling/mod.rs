//! The modeling lab: what a table's design will cost, before or after it holds data.
//!
//! Everything happens on a [`Workbench`], a private copy of the schema beside a cluster that is only
//! looked at. Verdicts come from the real planner, measured sizes from the real SSTable writer, and
//! evidence from a [`Survey`] of the stored rows.
//!
//! Left out: compression, which makes real files smaller than any figure here.

mod figures;
mod growth;
mod measure;
pub mod print;
mod size;
mod survey;
mod words;
mod workbench;

pub use size::sheet;
pub use survey::Survey;
pub use words::mistake;
pub use workbench::Workbench;
