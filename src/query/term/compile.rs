//! Checks a term against its receiver, and builds the expression that gives its value.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::fit::Fit;
use super::resolve::{Resolutions, arguments};
use super::text::{Text, qualified};
use super::{Expr, Receiver, advice, literal};
use crate::Bytes;
use crate::cql::ast::{Term, TermKind, TypeName};
use crate::data::Stretch;
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::query::functions::{self, Accumulator, Action, Aggregate};
use crate::query::{Context, lookup};
use crate::ring::Partitioner;
use crate::schema::{Column, ColumnId, Schema, Table};
use crate::types::CqlType;

pub struct Compiler<'a> {
    pub(super) schema: &'a Schema,
    pub(super) table: &'a Table,
    pub(super) partitioner: Partitioner,
    pub(super) now: Timestamp,
    /// Whether the terms are in a select clause.
    pub(super) selecting: bool,
    /// By the term's address.
    pub(super) resolutions: RefCell<BTreeMap<usize, Resolutions>>,
    /// The aggregates met so far, each with its argument.
    pub aggregates: Vec<(Accumulator, Expr)>,
    /// The columns met so far.
    pub columns: Vec<ColumnId>,
    /// What is wanted of those that are sets or maps, once for each time that they were met.
    pub stretches: Vec<Stretch>,
    /// A mistake that Cassandra notices only when it starts to run the statement.
    pub late_error: Option<Error>,
}

impl<'a> Compiler<'a> {
    pub fn for_values(table: &'a Table, cx: &Context<'a>) -> Self {
        Self {
            schema: cx.schema,
            table,
            partitioner: cx.partitioner,
            now: cx.now,
            selecting: false,
            resolutions: RefCell::default(),
            aggregates: Vec::new(),
            columns: Vec::new(),
            stretches: Vec::new(),
            late_error: None,
        }
    }

    pub fn for_selection(table: &'a Table, cx: &Context<'a>) -> Self {
        Self { selecting: true, ..Self::for_values(table, cx) }
    }

    /// The term in a message. In a select clause this is also the name of its result column.
    pub fn text(&self, term: &Term) -> String {
        if let TermKind::Column(name) = &term.kind {
            return name.text.as_ref().to_owned();
        }
        Text { term, selection: self.selecting.then_some(self) }.to_string()
    }

    /// Looks up the columns, types and functions of a selector, from the inside out. Cassandra does that
    /// before it asks for the selector's type. What is in a map waits, as its keys may be fields.
    pub fn look_up(&self, term: &Term) -> Result<()> {
        match &term.kind {
            TermKind::Column(name) => lookup::column(self.table, name).map(drop),
            TermKind::Call(_) | TermKind::Negate(_) | TermKind::Arithmetic(..) => {
                arguments(term).into_iter().try_for_each(|argument| self.look_up(argument))?;
                self.resolve(term, None).map(drop)
            }
            TermKind::List(items) | TermKind::Set(items) | TermKind::Tuple(items) => {
                items.iter().try_for_each(|item| self.look_up(item))
            }
            TermKind::TypeHint(name, of) => self.look_up(of).and_then(|()| self.hinted_type(name).map(drop)),
            TermKind::Cast(of, _)
            | TermKind::CellMetadata(_, of)
            | TermKind::Field(of, _)
            | TermKind::Element(of, _)
            | TermKind::Slice { of, .. } => self.look_up(of),
            _ => Ok(()),
        }
    }

    /// One item of a select clause, which has only its own type to go by.
    pub fn compile_selector(&mut self, term: &Term) -> Result<(Expr, CqlType)> {
        if !matches!(term.kind, TermKind::Column(_)) {
            self.look_up(term)?;
        }
        if let TermKind::Field(of, _) | TermKind::Element(of, _) | TermKind::Slice { of, .. } = &term.kind
            && let TermKind::TypeHint(..) = of.kind
            && self.known_type(term).is_err()
        {
            self.compile_selector(of)?;
        }
        let ty = self.known_type(term)?;
        Ok((self.compile(term, Receiver::new(&"[selection]", &ty))?, ty))
    }

    pub fn compile(&mut self, term: &Term, receiver: Receiver) -> Result<Expr> {
        match &term.kind {
            TermKind::Constant(kind, text) => literal::constant(*kind, text, term.span, receiver, self.now)
                .map(|value| Expr::Value(Some(value))),
            TermKind::Null if *receiver.ty == CqlType::Counter => {
                Err(Error::invalid("Invalid null value for counter increment/decrement")
                    .hint("A counter is only ever added to or taken from: SET n = n + 1."))
            }
            TermKind::Null => Ok(Expr::Value(None)),
            TermKind::Marker { .. } => Err(Error::invalid("Invalid amount of bind variables").hint(
                "A marker is filled in by an application's driver. In the console, write the value itself.",
            )),
            TermKind::Tuple(items) if self.is_parenthesis(items, receiver.ty) => {
                self.compile(&items[0], receiver)
            }
            TermKind::List(_)
            | TermKind::Set(_)
            | TermKind::Map(_)
            | TermKind::Tuple(_)
            | TermKind::UserType(_) => self.packed(term, receiver),
            TermKind::TypeHint(name, inner) => self.hinted(name, inner, receiver),
            TermKind::Cast(inner, _) if self.selecting && self.is_idle_cast(term) => {
                self.compile(inner, receiver)
            }
            TermKind::Cast(inner, name) if self.selecting => self.selected_cast(term, inner, name),
            TermKind::Call(_) | TermKind::Cast(..) | TermKind::Negate(_) | TermKind::Arithmetic(..) => {
                self.call(term, receiver)
            }
            TermKind::Column(name) => {
                let Column { id, ref ty, .. } = *lookup::column(self.table, name)?;
                self.stretches.extend(ty.is_multi_cell().then_some(Stretch {
                    column: id,
                    from: None,
                    to: None,
                }));
                self.columns.extend((!self.columns.contains(&id)).then_some(id));
                Ok(Expr::Column(self.table.columns.iter().take_while(|column| column.id != id).count()))
            }
            TermKind::CountRows => self.aggregate(Aggregate::Count, CqlType::Blob, None),
            TermKind::CellMetadata(kind, of) => {
                self.check_has_cells(*kind, of)?;
                Ok(Expr::Metadata(*kind, Box::new(self.compile_selector(of)?.0)))
            }
            TermKind::Field(of, _) | TermKind::Element(of, _) | TermKind::Slice { of, .. } => {
                self.pick(term, of)
            }
        }
        .map_err(|error| error.at(term.span))
    }

    fn hinted(&mut self, name: &TypeName, inner: &Term, receiver: Receiver) -> Result<Expr> {
        let ty = self.hinted_type(name)?;
        // In a select clause the hinted type is frozen, so a column of many cells never fits it.
        let is_multi_cell =
            self.selecting && !ty.is_native() && self.type_of(inner)?.is_some_and(|own| own.is_multi_cell());
        let (fits_hint, name) =
            (self.fits(inner, &ty)? && !is_multi_cell, qualified(name, &self.table.keyspace));
        let text = format!("({name}){}", self.text(inner));
        let message = match (self.selecting, fits_hint) {
            (true, true) => return self.compile(inner, Receiver::new(&text, &ty)),
            (true, false) => format!("Cannot assign value {text} to {text} of type {ty}"),
            (false, false) => format!("Cannot cast value {} to type {name}", self.text(inner)),
            (false, true) if Fit::of_type(&ty, receiver.ty) != Fit::No => {
                return self.compile(inner, receiver);
            }
            (false, true) => {
                format!("Cannot assign value {text} to {} of type {}", receiver.name, receiver.ty)
            }
        };
        Err(Error::invalid(message)
            .hint("A type in parentheses only says how to read a value. CAST(x AS type) converts one."))
    }

    /// Whether a cast in a select clause is to the type that its value already has. To Cassandra, a
    /// descending column's type is not quite the one it was declared with.
    pub(super) fn is_idle_cast(&self, term: &Term) -> bool {
        let TermKind::Cast(inner, name) = &term.kind else { return false };
        !self.is_descending_column(inner) && self.type_of(inner) == self.hinted_type(name).map(Some)
    }

    pub fn is_descending_column(&self, term: &Term) -> bool {
        matches!(&term.kind, TermKind::Column(name) if self.table.column(name).is_some_and(|own| own.descending))
    }

    fn selected_cast(&mut self, term: &Term, inner: &Term, name: &TypeName) -> Result<Expr> {
        let (inner_expr, _) = self.compile_selector(inner)?;
        if !functions::casts(&name.to_string()).is_empty() {
            let function = self.resolve(term, None)?;
            return Ok(Expr::Call(function, vec![inner_expr]));
        }
        // Cassandra blames the first column of the whole clause.
        let first = self.columns.first().and_then(|&id| self.table.column_by_id(id));
        let blamed = first.map_or_else(|| self.text(inner), |column| column.name.clone());
        Err(Error::invalid(format!("{blamed} cannot be cast to {name}"))
            .hint("CAST converts between numbers, between kinds of time, and to text. For bytes, use int_as_blob and its kin."))
    }

    fn call(&mut self, term: &Term, receiver: Receiver) -> Result<Expr> {
        let function = match receiver.descending {
            true => Rc::new(self.choose(term, Some(receiver.ty), None)?),
            false => self.resolve(term, Some(receiver.ty))?,
        };
        if !self.selecting && matches!(function.action, Action::Aggregate(_)) {
            return Err(functions::misplaced_aggregate());
        }
        if !self.selecting && Fit::of_type(&function.returns, receiver.ty) == Fit::No {
            return Err(advice::wrong_result(&function, term, receiver));
        }
        let mut compiled = Vec::new();
        for (index, (argument, ty)) in arguments(term).into_iter().zip(&function.parameters).enumerate() {
            // A column is read as its own type, whatever the parameter is willing to take.
            let own = if self.selecting { self.type_of(argument)?.filter(|_| ty.is_native()) } else { None };
            let name = format_args!("arg{index}(system.{})", function.name);
            compiled.push(self.compile(argument, Receiver::new(&name, own.as_ref().unwrap_or(ty)))?);
        }
        match function.action {
            Action::Aggregate(aggregate) => self.aggregate(
                aggregate,
                function.parameters.first().cloned().unwrap_or(CqlType::Blob),
                compiled.pop(),
            ),
            _ => Ok(Expr::Call(function, compiled)),
        }
    }

    /// With no argument, every row counts.
    fn aggregate(&mut self, aggregate: Aggregate, ty: CqlType, argument: Option<Expr>) -> Result<Expr> {
        let argument = argument.unwrap_or(Expr::Value(Some(Bytes::new(&[]))));
        if argument.any(&|expr| matches!(expr, Expr::Aggregate(_))) {
            return Err(Error::invalid(
                "aggregate functions cannot be used as arguments of aggregate functions",
            ));
        }
        self.aggregates.push((Accumulator::new(aggregate, ty), argument));
        Ok(Expr::Aggregate(self.aggregates.len() - 1))
    }

    pub(super) fn cannot_infer(&self, term: &Term) -> Error {
        let text = self.text(term);
        let error = Error::invalid(format!(
            "Cannot infer type for term {text} in selection clause (try using a cast to force a type)"
        ));
        advice::needs_type(error, term, self.likely_type(term).ok().flatten())
    }
}
