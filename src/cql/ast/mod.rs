//! The syntax tree. It borrows from the statement's text, and knows nothing of any schema.

mod data;
mod definition;
mod term;

use std::borrow::Cow;

pub use data::*;
pub use definition::*;
pub use term::*;

use crate::protocol::Span;

#[derive(Clone, Debug)]
pub enum Statement<'a> {
    Select(Select<'a>),
    /// `INSERT`, `UPDATE` or `DELETE`.
    Modify(Modification<'a>),
    Batch(Batch<'a>),
    Use(Name<'a>),
    Truncate(QualifiedName<'a>),
    /// `CREATE`, `ALTER` or `DROP`.
    Define(Box<Definition<'a>>),
    Describe(Describe<'a>),
}

/// An identifier: folded to lower case, or as written if it was in double quotes.
#[derive(Clone, Debug)]
pub struct Name<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
}

impl std::ops::Deref for Name<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// The name of a table, view, index, type or function, perhaps with its keyspace.
#[derive(Clone, Debug)]
pub struct QualifiedName<'a> {
    pub keyspace: Option<Name<'a>>,
    pub name: Name<'a>,
}

impl QualifiedName<'_> {
    pub fn span(&self) -> Span {
        Span { start: self.keyspace.as_ref().unwrap_or(&self.name).span.start, end: self.name.span.end }
    }
}

impl std::fmt::Display for QualifiedName<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.keyspace {
            Some(keyspace) => write!(f, "{keyspace}.{}", self.name),
            None => self.name.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Describe<'a> {
    pub subject: Subject<'a>,
    /// `WITH INTERNALS`: also show table ids and dropped columns.
    pub internals: bool,
}

/// What `DESCRIBE` is asked about.
#[derive(Clone, Debug)]
pub enum Subject<'a> {
    Cluster,
    /// `FULL SCHEMA` includes the system keyspaces.
    Schema {
        full: bool,
    },
    Keyspaces,
    /// `ONLY KEYSPACE` leaves out what the keyspace holds.
    Keyspace {
        name: Option<Name<'a>>,
        only: bool,
    },
    Tables,
    Table(QualifiedName<'a>),
    Index(QualifiedName<'a>),
    View(QualifiedName<'a>),
    Types,
    Type(QualifiedName<'a>),
    Functions,
    Function(QualifiedName<'a>),
    Aggregates,
    Aggregate(QualifiedName<'a>),
    /// A bare name: a keyspace, table, index or view.
    Any(QualifiedName<'a>),
}
