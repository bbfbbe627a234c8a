//! Expressions and type names.

use std::borrow::Cow;

use super::{Name, QualifiedName};
use crate::protocol::Span;

/// A value, or in a select clause an expression over columns.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub kind: TermKind<'a>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind<'a> {
    /// A string has lost its quotes and escapes. Any other constant is as written, with its sign or
    /// `0x`, except that the special floats are spelt `NaN`, `-NaN`, `Infinity` and `-Infinity`.
    Constant(ConstantKind, Cow<'a, str>),
    Null,
    /// A bind marker: `?` or `:name`. `index` counts the statement's markers from 0.
    Marker {
        index: u32,
        name: Option<Name<'a>>,
    },
    /// `[a, b]`: a list or a vector.
    List(Vec<Term<'a>>),
    /// `{a, b}`. An empty `{}` is parsed as a set, and may stand for an empty map.
    Set(Vec<Term<'a>>),
    /// `{k: v}`. In a select clause the keys may be [`TermKind::Column`]s, which are field names if a
    /// user type is expected.
    Map(Vec<(Term<'a>, Term<'a>)>),
    /// `(a, b)`. With one element it may be a mere pair of parentheses.
    Tuple(Vec<Term<'a>>),
    /// `{field: v}`, outside a select clause.
    UserType(Vec<(Name<'a>, Term<'a>)>),
    /// `f(a, b)`, including `token(..)` and `count(x)`.
    Call(Box<Call<'a>>),
    /// `(type) term`
    TypeHint(Box<TypeName<'a>>, Box<Term<'a>>),
    /// `CAST(term AS type)`, always to a native type.
    Cast(Box<Term<'a>>, Box<TypeName<'a>>),
    Negate(Box<Term<'a>>),
    Arithmetic(Box<Term<'a>>, Arithmetic, Box<Term<'a>>),

    // The rest occur only in a select clause or GROUP BY.
    Column(Name<'a>),
    /// `count(*)`
    CountRows,
    /// `writetime(c)`, `maxwritetime(c)` or `ttl(c)`, of a column or of a field, element or slice of one.
    CellMetadata(CellMetadata, Box<Term<'a>>),
    /// `term.field`
    Field(Box<Term<'a>>, Name<'a>),
    /// `term[key]`
    Element(Box<Term<'a>>, Box<Term<'a>>),
    /// `term[from..to]`, where one end may be missing.
    Slice {
        of: Box<Term<'a>>,
        from: Option<Box<Term<'a>>>,
        to: Option<Box<Term<'a>>>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantKind {
    String,
    Integer,
    Float,
    Boolean,
    Uuid,
    Hex,
    Duration,
}

#[derive(Clone, Debug)]
pub struct Call<'a> {
    pub function: QualifiedName<'a>,
    pub arguments: Vec<Term<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    pub fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
            Self::Remainder => '%',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellMetadata {
    WriteTime,
    MaxWriteTime,
    Ttl,
}

/// A type as written. `Schema::resolve_type` turns it into a `CqlType`.
#[derive(Clone, Debug)]
pub struct TypeName<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind<'a> {
    /// In lower case, such as `int` or `varchar`.
    Native(&'static str),
    List(Box<TypeName<'a>>),
    Set(Box<TypeName<'a>>),
    Map(Box<TypeName<'a>>, Box<TypeName<'a>>),
    Tuple(Vec<TypeName<'a>>),
    Vector(Box<TypeName<'a>>, i32),
    Frozen(Box<TypeName<'a>>),
    User(QualifiedName<'a>),
    /// The name of a Java class, in single quotes.
    Custom(Cow<'a, str>),
}
