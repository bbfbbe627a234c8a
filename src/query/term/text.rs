//! Terms as Cassandra writes them back, in messages and in the names of result columns.

use std::fmt::{self, Display, Formatter};

use super::Compiler;
use super::resolve::counts_rows;
use crate::cql::ast::{Arithmetic, CellMetadata, ConstantKind, Term, TermKind, TypeKind, TypeName};

pub struct Text<'t> {
    pub term: &'t Term<'t>,
    /// In a select clause, functions and types are written in full, as they were resolved.
    pub selection: Option<&'t Compiler<'t>>,
}

pub fn metadata_name(kind: CellMetadata) -> &'static str {
    match kind {
        CellMetadata::WriteTime => "writetime",
        CellMetadata::MaxWriteTime => "maxwritetime",
        CellMetadata::Ttl => "ttl",
    }
}

/// The function behind an operator.
fn operation_name(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "_add",
        Arithmetic::Subtract => "_substract",
        Arithmetic::Multiply => "_multiply",
        Arithmetic::Divide => "_divide",
        Arithmetic::Remainder => "_modulo",
    }
}

impl<'t> Text<'t> {
    fn of(&self, term: &'t Term<'t>) -> Self {
        Self { term, selection: self.selection }
    }

    fn list(&self, items: &'t [Term<'t>]) -> String {
        join(&mut items.iter().map(|item| self.of(item).to_string()))
    }

    fn type_name(&self, name: &TypeName) -> String {
        match (&name.kind, self.selection) {
            (TypeKind::User(user), Some(compiler)) if user.keyspace.is_none() => {
                format!("{}.{user}", compiler.table.keyspace)
            }
            (TypeKind::Frozen(inner), Some(_)) => format!("frozen<{}>", self.type_name(inner)),
            _ => name.to_string(),
        }
    }

    fn write_call(&self, f: &mut Formatter) -> fmt::Result {
        match (&self.term.kind, self.selection) {
            (TermKind::Call(call), None) => write!(f, "{}({})", call.function, self.list(&call.arguments)),
            (TermKind::Call(call), Some(_)) if !counts_rows(call) => {
                write!(f, "system.{}({})", call.function.name, self.list(&call.arguments))
            }
            (TermKind::Cast(inner, name), None) => write!(f, "system.cast_as_{name}({})", self.of(inner)),
            (TermKind::Cast(inner, name), Some(compiler)) => {
                match (compiler.type_of(inner), compiler.hinted_type(name)) {
                    (Ok(Some(from)), Ok(to)) if from == to => self.of(inner).fmt(f),
                    (_, Ok(to)) => write!(f, "cast({} as {to})", self.of(inner)),
                    _ => write!(f, "cast({} as {name})", self.of(inner)),
                }
            }
            (TermKind::Negate(inner), None) => write!(f, "system._negate({})", self.of(inner)),
            (TermKind::Negate(inner), Some(_)) => write!(f, "-{}", self.of(inner)),
            (TermKind::Arithmetic(left, operator, right), None) => {
                write!(f, "system.{}({}, {})", operation_name(*operator), self.of(left), self.of(right))
            }
            (TermKind::Arithmetic(left, operator, right), Some(_)) => {
                write!(f, "{} {} {}", self.of(left), operator.symbol(), self.of(right))
            }
            _ => f.write_str("count"),
        }
    }
}

fn join(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let entry = |key: &dyn Display, value| format!("{key}: {}", self.of(value));
        match &self.term.kind {
            TermKind::Constant(ConstantKind::String, text) => write!(f, "'{text}'"),
            TermKind::Constant(_, text) => f.write_str(text),
            TermKind::Null => f.write_str("NULL"),
            TermKind::Marker { .. } => f.write_str("?"),
            TermKind::List(items) => write!(f, "[{}]", self.list(items)),
            TermKind::Set(items) => write!(f, "{{{}}}", self.list(items)),
            TermKind::Tuple(items) => write!(f, "({})", self.list(items)),
            TermKind::Map(entries) => {
                write!(f, "{{{}}}", join(&mut entries.iter().map(|(key, value)| entry(&self.of(key), value))))
            }
            TermKind::UserType(fields) => {
                write!(f, "{{{}}}", join(&mut fields.iter().map(|(name, value)| entry(name, value))))
            }
            TermKind::TypeHint(name, inner) => write!(f, "({}){}", self.type_name(name), self.of(inner)),
            TermKind::Column(name) => name.fmt(f),
            TermKind::CellMetadata(kind, of) => write!(f, "{}({})", metadata_name(*kind), self.of(of)),
            TermKind::Field(of, field) => write!(f, "{}.{field}", self.of(of)),
            TermKind::Element(of, key) => write!(f, "{}[{}]", self.of(of), super::text(key)),
            TermKind::Slice { of, from, to } => {
                let [from, to] = [from, to].map(|end| end.as_deref().map(super::text).unwrap_or_default());
                write!(f, "{}[{from}..{to}]", self.of(of))
            }
            TermKind::Call(_)
            | TermKind::Cast(..)
            | TermKind::Negate(_)
            | TermKind::Arithmetic(..)
            | TermKind::CountRows => self.write_call(f),
        }
    }
}
