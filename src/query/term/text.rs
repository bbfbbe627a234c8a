//! Terms as Cassandra writes them back, in messages and in the names of result columns.

use std::fmt::{self, Display, Formatter};

use super::Compiler;
use super::resolve::counts_rows;
use crate::cql::ast::{CellMetadata, ConstantKind, Term, TermKind, TypeKind, TypeName};

use crate::query::functions::operation_name;
use crate::query::java::columns_in_order;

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

impl<'t> Text<'t> {
    fn of(&self, term: &'t Term<'t>) -> Self {
        Self { term, selection: self.selection }
    }

    fn list(&self, items: &'t [Term<'t>]) -> String {
        join(&mut items.iter().map(|item| self.of(item).to_string()))
    }

    fn type_name(&self, name: &TypeName) -> String {
        self.selection.map_or_else(|| name.to_string(), |compiler| qualified(name, &compiler.table.keyspace))
    }

    fn write_call(&self, f: &mut Formatter) -> fmt::Result {
        match (&self.term.kind, self.selection) {
            (TermKind::Call(call), None) if call.function.name.starts_with('_') => {
                write!(f, "system.\"{}\"({})", call.function.name, self.list(&call.arguments))
            }
            (TermKind::Call(call), None) => write!(f, "{}({})", call.function, self.list(&call.arguments)),
            (TermKind::Call(call), Some(_)) if let Some(ty) = call.function.name.strip_prefix("cast_as_") => {
                write!(f, "cast({} as {ty})", self.list(&call.arguments))
            }
            (TermKind::Call(call), Some(_)) if !counts_rows(call) => {
                write!(f, "system.{}({})", call.function.name, self.list(&call.arguments))
            }
            (TermKind::Cast(inner, name), None) => write!(f, "system.cast_as_{name}({})", self.of(inner)),
            (TermKind::Cast(inner, _), Some(compiler)) if compiler.is_idle_cast(self.term) => {
                self.of(inner).fmt(f)
            }
            (TermKind::Cast(inner, name), Some(_)) => write!(f, "cast({} as {name})", self.of(inner)),
            (TermKind::Negate(inner), None) => write!(f, "system.\"_negate\"({})", self.of(inner)),
            (TermKind::Negate(inner), Some(_)) => write!(f, "-{}", self.of(inner)),
            (TermKind::Arithmetic(left, operator, right), None) => {
                write!(f, "system.\"{}\"({}, {})", operation_name(*operator), self.of(left), self.of(right))
            }
            (TermKind::Arithmetic(left, operator, right), Some(_)) => {
                write!(f, "{} {} {}", self.of(left), operator.symbol(), self.of(right))
            }
            _ => f.write_str("count"),
        }
    }
}

/// A type's name, with the keyspace before each user type.
pub fn qualified(name: &TypeName, keyspace: &str) -> String {
    qualified_part(name, keyspace, false)
}

/// All that is inside something frozen is written as frozen.
fn qualified_part(name: &TypeName, keyspace: &str, frozen: bool) -> String {
    let inner = |name| qualified_part(name, keyspace, frozen);
    let plain = match &name.kind {
        TypeKind::Frozen(inside) => return qualified_part(inside, keyspace, true),
        TypeKind::User(user) if user.keyspace.is_none() => format!("{keyspace}.{user}"),
        TypeKind::User(user) => user.to_string(),
        TypeKind::List(element) => format!("list<{}>", inner(element)),
        TypeKind::Set(element) => format!("set<{}>", inner(element)),
        TypeKind::Map(key, value) => format!("map<{}, {}>", inner(key), inner(value)),
        TypeKind::Tuple(parts) => {
            return format!(
                "tuple<{}>",
                join(&mut parts.iter().map(|part| qualified_part(part, keyspace, true)))
            );
        }
        _ => return name.to_string(),
    };
    if frozen { format!("frozen<{plain}>") } else { plain }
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
                let fields = columns_in_order(fields, |(name, _)| name);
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
