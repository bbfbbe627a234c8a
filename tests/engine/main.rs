//! The engine's integration tests, in one binary so that they link once.

mod conformance;
mod copy;
mod export;
mod faults;
mod fuzz;
mod indexes;
mod language;
mod lessons;
mod limits;
mod modeling;
mod placement;
mod playhead;
mod queries;
mod scripts;
mod storage;
mod transcripts;
mod values;
