//! From an expression to its value.
//!
//! A CQL literal has no type of its own: `1` is a fine `int`, `double` or `timestamp`. So a term is
//! always read for a [`Receiver`], the column or parameter that will hold it. The [`Compiler`] asks
//! how well a term fits a type (`fit`), chooses among a function's overloads by that (`resolve`), and
//! builds an [`Expr`], which needs only a row to give a value.
//!
//! A select clause goes through the same steps, but from the inside out, since its results have no
//! receiver. Cassandra words some refusals differently there.

mod advice;
mod compile;
mod expr;
mod fit;
mod json;
mod literal;
mod pick;
mod resolve;
mod text;

use std::fmt::Display;

pub(super) use compile::Compiler;
pub(super) use expr::{Expr, Scope};
pub use json::json_row;

use super::Context;
use super::functions::Environment;
use crate::cql::ast::{Term, TermKind};
use crate::error::Result;
use crate::schema::Table;
use crate::types::CqlType;
use crate::{Bytes, Rng};

/// Where a value is going.
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub name: &'a dyn Display,
    pub ty: &'a CqlType,
    /// Whether it is a clustering column in descending order.
    pub descending: bool,
}

impl<'a> Receiver<'a> {
    pub fn new(name: &'a dyn Display, ty: &'a CqlType) -> Self {
        Self { name, ty, descending: false }
    }
}

/// The value of a term. Collections come packed and sorted, even when they are empty.
pub fn evaluate(term: &Term, receiver: Receiver, table: &Table, cx: &mut Context) -> Result<Option<Bytes>> {
    if let TermKind::Constant(kind, text) = &term.kind {
        return literal::constant(*kind, text, term.span, receiver, cx.now).map(Some);
    }
    let expr = Compiler::for_values(table, cx).compile(term, receiver)?;
    match expr.evaluate(&mut Scope { env: environment(table, cx), row: None, aggregates: &[] }) {
        Err(error) if expr.any(&|part| matches!(part, Expr::Call(..))) => {
            cx.failed_call.get_or_insert(error.at(term.span));
            Ok(Some(receiver.ty.sample(1, &mut Rng::with_seed(0))))
        }
        value => value,
    }
}

/// A term as Cassandra quotes it in a message.
pub fn text(term: &Term) -> String {
    text::Text { term, selection: None }.to_string()
}

/// What `now()` gives: a timeuuid later than any before it.
pub fn timeuuid(cx: &mut Context) -> Bytes {
    super::functions::next_timeuuid(cx.now, cx.uuid_clock, cx.rng)
}

fn environment<'a>(table: &'a Table, cx: &'a mut Context) -> Environment<'a> {
    Environment { table, partitioner: cx.partitioner, now: cx.now, rng: cx.rng, uuid_clock: cx.uuid_clock }
}
