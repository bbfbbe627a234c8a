//! Literals: constants, and the brackets that build collections, tuples and user types.

use super::fit::{not_a_list, takes_constant};
use super::{Compiler, Expr, Receiver, advice};
use crate::Bytes;
use crate::cql::ast::{ConstantKind, Name, Term, TermKind};

use crate::error::{Error, Result};
use crate::protocol::{Span, Timestamp};
use crate::query::java::columns_in_order;
use crate::types::{CqlType, UserType, number};

#[inline]
pub fn constant(
    kind: ConstantKind,
    text: &str,
    span: Span,
    receiver: Receiver,
    now: Timestamp,
) -> Result<Bytes> {
    let ty = receiver.ty;
    match kind {
        _ if !takes_constant(ty, kind) => Err(wrong_constant(kind, text, span, receiver)),
        ConstantKind::Float if text.contains(['e', 'E']) && text.parse().is_ok_and(f64::is_infinite) => {
            Err(Error::syntax(format!("{text} is too large for a floating-point literal"))
                .hint("Cassandra reads one as a double first, even for a decimal column. The largest is about 1.8e308."))
        }
        ConstantKind::Hex if matches!(ty, CqlType::Tuple(_)) => {
            CqlType::Blob.from_text(&text[2..]).map(|bytes| readable_fields(ty, &bytes))
        }
        ConstantKind::Hex if *ty == CqlType::Tinyint => {
            CqlType::Blob.from_text(&text[2..]).map(|bytes| Bytes::new(bytes.get(..1).unwrap_or(&[0])))
        }
        ConstantKind::Hex => ty.from_text(&text[2..]),
        ConstantKind::String if *ty == CqlType::Timestamp && text.eq_ignore_ascii_case("now") => {
            Ok(number::integer_bytes(now.millis(), 8))
        }
        _ => ty.from_text(text),
    }
    .map_err(|error| error.at(span))
}

/// Cassandra takes any bytes for a tuple, and fails when they are read. Ringlab keeps the fields that
/// make sense.
fn readable_fields(tuple: &CqlType, bytes: &[u8]) -> Bytes {
    let is_readable = |(index, field): &(usize, Option<&[u8]>)| {
        tuple.part_type(*index).is_some_and(|ty| field.is_none_or(|field| ty.validate(field).is_ok()))
    };
    tuple.pack(tuple.parts(bytes).enumerate().take_while(is_readable).map(|(_, field)| field))
}

#[cold]
fn wrong_constant(kind: ConstantKind, text: &str, span: Span, receiver: Receiver) -> Error {
    let label = match kind {
        ConstantKind::String => "STRING",
        ConstantKind::Integer => "INTEGER",
        ConstantKind::Float => "FLOAT",
        ConstantKind::Boolean => "BOOLEAN",
        ConstantKind::Uuid => "UUID",
        ConstantKind::Hex => "HEX",
        ConstantKind::Duration => "DURATION",
    };
    let Receiver { name, ty, .. } = receiver;
    let error = Error::invalid(format!("Invalid {label} constant ({text}) for \"{name}\" of type {ty}"));
    advice::mismatch(error, &Term { kind: TermKind::Constant(kind, text.into()), span }, ty)
}

impl Compiler<'_> {
    pub(super) fn packed(&mut self, term: &Term, receiver: Receiver) -> Result<Expr> {
        let Receiver { name, ty, .. } = receiver;
        let parts = match (&term.kind, ty) {
            (TermKind::List(items), CqlType::Vector { dimension, .. })
                if items.len() != *dimension as usize =>
            {
                let given = items.len();
                return Err(Error::invalid(match self.selecting {
                    true => format!("Unable to create a vector selector of type {ty} from {given} elements"),
                    false => format!(
                        "Invalid vector literal for {name} of type {ty}; expected {dimension} elements, but given {given}"
                    ),
                })
                .hint(format!("Every vector of this type has exactly {dimension} elements.")));
            }
            (TermKind::List(items), CqlType::Vector { .. }) => {
                self.elements("vector", &Vec::from_iter(items), receiver)?
            }
            (TermKind::List(items), CqlType::List { .. }) => {
                self.elements("list", &Vec::from_iter(items), receiver)?
            }
            (TermKind::Set(items), CqlType::Set { .. }) => {
                self.elements("set", &Vec::from_iter(items), receiver)?
            }
            (TermKind::Set(items), CqlType::Map { .. }) if items.is_empty() => Vec::new(),
            (TermKind::Map(entries), CqlType::Map { .. }) => self.elements(
                "map",
                &Vec::from_iter(entries.iter().flat_map(|(key, value)| [key, value])),
                receiver,
            )?,
            (TermKind::Tuple(items), _) if self.takes_tuple(ty) => self.components(items, receiver)?,
            (_, CqlType::User { definition, .. }) if let Some(fields) = self.fields(term) => {
                self.user_type(&fields, definition, receiver)?
            }
            (TermKind::List(_), _) => return Err(advice::mismatch(not_a_list(ty), term, ty)),
            (kind, _) => {
                let kind = match kind {
                    TermKind::Set(_) => "set",
                    TermKind::Map(_) => "map",
                    TermKind::Tuple(_) => "tuple type",
                    _ => "user type",
                };
                let error = Error::invalid(format!("Invalid {kind} literal for {name} of type {ty}"));
                return Err(advice::mismatch(error, term, ty));
            }
        };
        if matches!(ty, CqlType::Set { element, .. } if **element == CqlType::Duration) {
            return Err(Error::invalid(format!("Durations are not allowed inside sets: {ty}")));
        }
        let allow_null = match ty {
            CqlType::List { .. } | CqlType::Map { .. } => self.selecting,
            _ => matches!(ty, CqlType::Tuple(_) | CqlType::User { .. }),
        };
        Ok(Expr::Pack { ty: ty.clone(), parts, allow_null })
    }

    /// The fields of a user type's literal. A select clause parses one as a map from columns.
    pub(super) fn fields<'t>(&self, term: &'t Term) -> Option<Vec<(&'t Name<'t>, &'t Term<'t>)>> {
        match &term.kind {
            TermKind::UserType(fields) => Some(fields.iter().map(|(name, value)| (name, value)).collect()),
            TermKind::Map(entries) => entries
                .iter()
                .map(
                    |(key, value)| {
                        if let TermKind::Column(name) = &key.kind { Some((name, value)) } else { None }
                    },
                )
                .collect(),
            _ => None,
        }
    }

    fn check(&self, part: &Term, ty: &CqlType, refusal: &dyn Fn() -> String) -> Result<()> {
        if self.fits(part, ty)? {
            return Ok(());
        }
        Err(advice::mismatch(Error::invalid(format!("{} is not of type {ty}", refusal())), part, ty))
    }

    /// All parts are checked for their kind before any is read, as in Cassandra.
    fn elements(&mut self, kind: &str, parts: &[&Term], receiver: Receiver) -> Result<Vec<Expr>> {
        let name = receiver.name;
        let typed = || {
            let role = |index: usize| if kind == "map" && index.is_multiple_of(2) { "key" } else { "value" };
            parts
                .iter()
                .enumerate()
                .filter_map(move |(index, part)| Some((*part, role(index), receiver.ty.part_type(index)?)))
        };
        for (part, role, ty) in typed() {
            if let (TermKind::Constant(kind, text), true) = (&part.kind, self.selecting) {
                constant(*kind, text, part.span, Receiver::new(&"[selection]", ty), self.now)?;
            }
            self.check(part, ty, &|| {
                format!("Invalid {kind} literal for {name}: {role} {}", self.text(part))
            })?;
        }
        typed()
            .map(|(part, role, ty)| self.compile(part, Receiver::new(&format_args!("{role}({name})"), ty)))
            .collect()
    }

    fn components(&mut self, items: &[Term], receiver: Receiver) -> Result<Vec<Expr>> {
        let Receiver { name, ty, .. } = receiver;
        let mut types = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let component = ty.part_type(index).ok_or_else(|| {
                let given = items.len();
                Error::invalid(format!("Invalid tuple literal for {name}: too many elements. Type {ty} expects {index} but got {given}"))
            })?;
            self.check(item, component, &|| format!("Invalid tuple literal for {name}: component {index}"))?;
            types.push(component);
        }
        let typed = items.iter().zip(types).enumerate();
        typed
            .map(|(index, (item, ty))| {
                self.compile(item, Receiver::new(&format_args!("{name}[{index}]"), ty))
            })
            .collect()
    }

    fn user_type(
        &mut self,
        given: &[(&Name, &Term)],
        definition: &UserType,
        receiver: Receiver,
    ) -> Result<Vec<Expr>> {
        let name = receiver.name;
        let value_of =
            |field: &str| given.iter().rfind(|(name, _)| &***name == field).map(|(_, value)| *value);
        for (field, ty) in &definition.fields {
            if let Some(value) = value_of(field) {
                self.check(value, ty, &|| format!("Invalid user type literal for {name}: field {field}"))?;
            }
        }
        let parts = definition.fields.iter().map(|(field, ty)| match value_of(field) {
            Some(value) => self.compile(value, Receiver::new(&format_args!("{name}.{field}"), ty)),
            None => Ok(Expr::Value(None)),
        });
        let parts = parts.collect::<Result<_>>()?;
        let is_unknown = |(field, _): &&(&Name, &Term)| definition.field_index(field).is_none();
        let mut unknown = given.iter().find(is_unknown);
        if unknown.is_some() && !self.selecting {
            unknown = columns_in_order(given, |(field, _)| field).into_iter().find(is_unknown);
        }
        match unknown {
            None => Ok(parts),
            Some((field, _)) => {
                let ty = &definition.name;
                let error =
                    Error::invalid(format!("Unknown field '{field}' in value of user defined type {ty}"));
                Err(advice::unknown_field(error, field, definition))
            }
        }
    }
}
