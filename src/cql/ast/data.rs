//! Statements that read and write rows.

use super::{Name, QualifiedName, Term};
use crate::protocol::Span;

#[derive(Clone, Debug)]
pub struct Select<'a> {
    pub json: bool,
    pub distinct: bool,
    /// Empty for `*`.
    pub selectors: Vec<Selector<'a>>,
    pub table: QualifiedName<'a>,
    pub relations: Vec<Relation<'a>>,
    pub group_by: Vec<Term<'a>>,
    pub order_by: Vec<Ordering<'a>>,
    /// An integer constant or a bind marker.
    pub per_partition_limit: Option<Term<'a>>,
    /// An integer constant or a bind marker.
    pub limit: Option<Term<'a>>,
    pub allow_filtering: bool,
    /// Without the closing semicolon.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Selector<'a> {
    pub term: Term<'a>,
    pub alias: Option<Name<'a>>,
}

#[derive(Clone, Debug)]
pub struct Ordering<'a> {
    pub column: Name<'a>,
    pub descending: bool,
    /// The vector after `ANN OF`.
    pub ann_of: Option<Term<'a>>,
}

/// One part of a `WHERE` clause, or one condition after `IF`.
#[derive(Clone, Debug)]
pub struct Relation<'a> {
    pub target: Target<'a>,
    pub operator: Operator,
    /// After `IN`, a `TermKind::Tuple` of the choices (perhaps none) or a bind marker. Several columns
    /// are compared with a `Tuple` or a marker. `IS NOT NULL` has `Null`.
    pub value: Term<'a>,
    pub span: Span,
}

/// What a relation tests, an assignment sets, or a `DELETE` removes.
#[derive(Clone, Debug)]
pub enum Target<'a> {
    Column(Name<'a>),
    /// `column[key]`
    Element(Name<'a>, Box<Term<'a>>),
    /// `column.field`, anywhere but in `WHERE`.
    Field(Name<'a>, Name<'a>),
    /// `(a, b)`, only in `WHERE`.
    Columns(Vec<Name<'a>>),
    /// `token(a, b)`, only in `WHERE`.
    Token(Vec<Name<'a>>),
    /// `expr(index, value)`, only in `WHERE`. Its operator is `Equal`.
    CustomIndex(Box<QualifiedName<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Contains,
    ContainsKey,
    Like,
    IsNot,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::In => "IN",
            Self::Contains => "CONTAINS",
            Self::ContainsKey => "CONTAINS KEY",
            Self::Like => "LIKE",
            Self::IsNot => "IS NOT",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Modification<'a> {
    pub table: QualifiedName<'a>,
    pub action: Action<'a>,
    /// Empty for `INSERT`.
    pub relations: Vec<Relation<'a>>,
    pub using: Using<'a>,
    pub condition: Option<Condition<'a>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action<'a> {
    /// The two lists may differ in length.
    Insert {
        columns: Vec<Name<'a>>,
        values: Vec<Term<'a>>,
    },
    /// `json` is a string constant or a bind marker.
    InsertJson {
        json: Term<'a>,
        default_unset: bool,
    },
    Update(Vec<Assignment<'a>>),
    /// With no targets, whole rows are deleted.
    Delete(Vec<Target<'a>>),
}

/// Each value is an integer constant or a bind marker.
#[derive(Clone, Debug, Default)]
pub struct Using<'a> {
    pub timestamp: Option<Term<'a>>,
    pub ttl: Option<Term<'a>>,
}

#[derive(Clone, Debug)]
pub enum Condition<'a> {
    Exists,
    NotExists,
    Columns(Vec<Relation<'a>>),
}

#[derive(Clone, Debug)]
pub struct Assignment<'a> {
    /// An element or a field always has [`Operation::Set`].
    pub target: Target<'a>,
    pub operation: Operation,
    pub value: Term<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `c = v`
    Set,
    /// `c = c + v`, `c += v`, and `c = c -1` (which adds the integer `-1`).
    Add,
    /// `c = c - v` or `c -= v`
    Subtract,
    /// `c = v + c`
    Prepend,
}

#[derive(Clone, Debug)]
pub struct Batch<'a> {
    pub kind: BatchKind,
    pub using: Using<'a>,
    pub statements: Vec<Modification<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchKind {
    Logged,
    Unlogged,
    Counter,
}
