//! Lessons: Markdown files with commands to run, and goals that are checked against the cluster.
//!
//! A lesson asks everything in the console's own language. A goal, a figure or a chart is a *probe*:
//! some commands, run on a copy of the session so that asking changes nothing. The page and
//! [`check`] take the same probes, so what passes the one passes the other.
//! `docs/writing-lessons.md` describes the format.

mod blocks;
mod check;
mod draft;
mod expectation;
mod markup;
mod probe;
mod read;

pub use check::{Report, check};
pub use draft::draft;
pub use probe::observe;
pub use read::read;

use crate::protocol::lesson::{LessonAnswer, LessonRequest};
use crate::shell::Session;

#[inline(never)]
pub fn answer(request: LessonRequest, session: &Session) -> LessonAnswer {
    match request {
        LessonRequest::Read(bytes) => LessonAnswer::Read(read(&bytes)),
        LessonRequest::Observe(probes) => {
            LessonAnswer::Observed(probes.iter().map(|probe| observe(&probe.question, session)).collect())
        }
        LessonRequest::Draft(history) => LessonAnswer::Draft(draft(&history)),
    }
}
