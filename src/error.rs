//! The one error type. It is boxed, so that a `Result` costs little on the paths that succeed.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::protocol::{ErrorKind, Fix, Problem, Span};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Problem>);

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Problem {
            kind,
            message: message.into(),
            hint: None,
            span: None,
            fix: None,
            cluster_fix: None,
        }))
    }

    pub fn syntax(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::SyntaxError, message)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn config(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::ConfigError, message)
    }

    pub fn not_simulated(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotSimulated, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn shell(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Shell, message)
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Points at the spot, unless a deeper caller already has.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Offers to replace `span` of the command.
    #[must_use]
    pub fn fix(mut self, label: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix { label: label.into(), span, replacement: replacement.into() });
        self
    }

    /// Points nowhere, for an error in a text other than the command that was typed.
    #[must_use]
    pub fn unplaced(mut self) -> Self {
        (self.0.span, self.0.fix, self.0.cluster_fix) = (None, None, None);
        self
    }

    pub fn into_problem(self) -> Problem {
        *self.0
    }
}

impl Deref for Error {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Problem {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= word.len().div_ceil(4).min(3) && *distance < word.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
