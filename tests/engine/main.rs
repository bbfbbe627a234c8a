//! The engine's integration tests, in one binary so that they link once.

mod conformance;
mod copy;
mod faults;
mod language;
mod placement;
mod playhead;
mod queries;
mod storage;
mod transcripts;
mod values;
