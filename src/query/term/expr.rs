//! A checked expression, and its evaluation.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::Bytes;
use crate::cql::ast::CellMetadata;
use crate::error::{Error, Result};
use crate::query::functions::{Environment, Function};
use crate::query::selection::{Pick, Source, cell_metadata, column_value};
use crate::types::{CqlType, python_bytes};

#[derive(Clone)]
pub enum Expr {
    Value(Option<Bytes>),
    /// By its place among the table's columns.
    Column(usize),
    Call(Rc<Function>, Vec<Expr>),
    /// A collection, tuple, user type or vector, from its parts.
    Pack {
        ty: CqlType,
        parts: Vec<Expr>,
        allow_null: bool,
    },
    /// Part of a value of that type.
    Pick(Box<Expr>, CqlType, Box<Pick<Expr>>),
    /// Of a column, or of picks from one.
    Metadata(CellMetadata, Box<Expr>),
    /// By its place among the selection's aggregates.
    Aggregate(usize),
    /// The text that cqlsh makes of bytes whose type it does not know.
    Undecoded(Box<Expr>),
}

/// What an expression is evaluated against.
pub struct Scope<'a> {
    pub env: Environment<'a>,
    /// A term has no row, and neither has an aggregate over none.
    pub row: Option<&'a Source<'a>>,
    pub aggregates: &'a [Option<Bytes>],
}

impl Expr {
    pub fn evaluate(&self, scope: &mut Scope) -> Result<Option<Bytes>> {
        match self {
            Self::Value(value) => Ok(value.clone()),
            Self::Column(index) => {
                Ok(scope.row.and_then(|row| column_value(&scope.env.table.columns[*index], row)))
            }
            Self::Aggregate(index) => Ok(scope.aggregates[*index].clone()),
            Self::Undecoded(inner) => Ok(inner
                .evaluate(scope)?
                .map(|value| if value.is_empty() { value } else { python_bytes(&value).into() })),
            Self::Call(function, arguments) => {
                function.call(&evaluate_all(arguments, scope)?, &mut scope.env)
            }
            Self::Pack { ty, parts, allow_null } => {
                let parts = evaluate_all(parts, scope)?;
                let needs_bytes = ty.fixed_length().is_some();
                let is_null =
                    |part: &Option<Bytes>| part.as_ref().is_none_or(|part| needs_bytes && part.is_empty());
                if !allow_null && parts.iter().any(is_null) {
                    let inside = if ty.is_collection() { "collections" } else { "vectors" };
                    return Err(Error::invalid(format!("null is not supported inside {inside}"))
                        .hint("Leave the element out. Only a whole column, or a field, can be null."));
                }
                Ok(Some(ty.pack_sorted(&parts)))
            }
            Self::Pick(whole, ty, pick) => {
                let pick = pick.evaluate(scope)?;
                Ok(whole.evaluate(scope)?.and_then(|whole| pick.take(ty, &whole)))
            }
            Self::Metadata(kind, of) => {
                let (Some(row), Some(value)) = (scope.row, of.evaluate(scope)?) else { return Ok(None) };
                let (mut inner, mut picks) = (&**of, Vec::new());
                while let Self::Pick(whole, _, pick) = inner {
                    picks.insert(0, pick.evaluate(scope)?);
                    inner = whole;
                }
                let is_empty_slice = matches!(picks.last(), Some(Pick::Slice(..))) && *value == [0; 4];
                let (Self::Column(index), false) = (inner, is_empty_slice) else { return Ok(None) };
                Ok(cell_metadata(
                    *kind,
                    &scope.env.table.columns[*index],
                    &picks,
                    row,
                    scope.env.now.seconds(),
                ))
            }
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self)
            || match self {
                Self::Call(_, inner) | Self::Pack { parts: inner, .. } => {
                    inner.iter().any(|expr| expr.any(test))
                }
                Self::Pick(inner, ..) | Self::Metadata(_, inner) => inner.any(test),
                _ => false,
            }
    }
}

fn evaluate_all(exprs: &[Expr], scope: &mut Scope) -> Result<SmallVec<[Option<Bytes>; 4]>> {
    exprs.iter().map(|expr| expr.evaluate(scope)).collect()
}

impl Pick<Expr> {
    fn evaluate(&self, scope: &mut Scope) -> Result<Pick<Bytes>> {
        let mut key = |key: &Expr| {
            key.evaluate(scope)?.ok_or_else(|| Error::invalid("Invalid null value for element selection"))
        };
        Ok(match self {
            Self::Field(index) => Pick::Field(*index),
            Self::Element(element) => Pick::Element(key(element)?),
            Self::Slice(from, to) => {
                Pick::Slice(from.as_ref().map(&mut key).transpose()?, to.as_ref().map(&mut key).transpose()?)
            }
        })
    }
}
