//! The engine's integration tests, in one binary so that they link once.

mod conformance;
mod language;
mod queries;
mod storage;
mod values;
