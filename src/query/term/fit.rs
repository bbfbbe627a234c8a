//! What type a term has, and how well it would do as a value of another.

use super::Compiler;
use crate::cql::ast::{CellMetadata, ConstantKind, Term, TermKind, TypeName};
use crate::error::{Error, Result};
use crate::query::functions::{self, Family};
use crate::query::lookup;
use crate::types::{CqlType, number};

/// An exact fit decides between overloads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Weak,
    Exact,
}

impl Fit {
    fn weak_if(condition: bool) -> Self {
        if condition { Self::Weak } else { Self::No }
    }

    pub fn of_type(value: &CqlType, receiver: &CqlType) -> Self {
        if value == receiver { Self::Exact } else { Self::weak_if(can_hold(receiver, value)) }
    }
}

/// Whether the bytes of any `value` also make sense as a `receiver`.
fn can_hold(receiver: &CqlType, value: &CqlType) -> bool {
    use CqlType::*;
    let parts_fit = |count| {
        (0..count).all(|index| match (receiver.part_type(index), value.part_type(index)) {
            (Some(receiver), Some(value)) => can_hold(&receiver.freeze(), &value.freeze()),
            _ => false,
        })
    };
    match (receiver, value) {
        (Blob, _)
        | (Text, Ascii)
        | (Uuid, Timeuuid)
        | (Date, Int)
        | (Bigint, Timestamp)
        | (Timestamp | Time, Bigint)
        | (Varint, Int | Bigint | Timestamp) => true,
        (List { frozen: a, .. }, List { frozen: b, .. })
        | (Set { frozen: a, .. }, Set { frozen: b, .. })
        | (Map { frozen: a, .. }, Map { frozen: b, .. }) => a == b && parts_fit(2),
        (Tuple(_), Tuple(fields)) => parts_fit(fields.len()),

        _ => receiver == value,
    }
}

/// Whether a type has literals of this kind.
pub fn takes_constant(ty: &CqlType, kind: ConstantKind) -> bool {
    use CqlType::*;
    match kind {
        // Cassandra lets any constant through to a tuple, which reads it as text.
        _ if matches!(ty, Tuple(_)) => true,
        ConstantKind::String => matches!(ty, Text | Ascii | Timestamp | Date | Time | Inet),
        ConstantKind::Integer => ty.is_number() || matches!(ty, Timestamp | Date | Time | Duration),
        ConstantKind::Float => matches!(ty, Float | Double | Decimal),
        ConstantKind::Boolean => *ty == Boolean,
        ConstantKind::Uuid => matches!(ty, Uuid | Timeuuid),
        // Cassandra mixes up its two types of nearly one name, for bytes and for a byte.
        ConstantKind::Hex => matches!(ty, Blob | Tinyint),
        ConstantKind::Duration => *ty == Duration,
    }
}

/// The type that a constant takes when nothing else decides.
fn natural_type(kind: ConstantKind, text: &str) -> CqlType {
    match kind {
        ConstantKind::String if text.is_ascii() => CqlType::Ascii,
        ConstantKind::String => CqlType::Text,
        ConstantKind::Integer if text.parse::<i32>().is_ok() => CqlType::Int,
        ConstantKind::Integer if text.parse::<i64>().is_ok() => CqlType::Bigint,
        ConstantKind::Integer => CqlType::Varint,
        ConstantKind::Float => {
            let read =
                |text: &str| CqlType::Decimal.from_text(text).ok().map(|value| number::decimal(&value));
            let as_double = CqlType::Double.label(&CqlType::Double.from_text(text).unwrap_or_default());
            if read(text) == read(&as_double) { CqlType::Double } else { CqlType::Decimal }
        }
        ConstantKind::Boolean => CqlType::Boolean,
        ConstantKind::Uuid if text.as_bytes()[14] == b'1' => CqlType::Timeuuid,
        ConstantKind::Uuid => CqlType::Uuid,
        ConstantKind::Hex => CqlType::Tinyint,
        ConstantKind::Duration => CqlType::Duration,
    }
}

pub fn not_a_list(ty: &CqlType) -> Error {
    Error::invalid(format!("Unexpected receiver type '{ty}'; only list and vector are expected"))
}

impl Compiler<'_> {
    pub fn fits(&self, term: &Term, ty: &CqlType) -> Result<bool> {
        // Every constant that fits at all fits weakly, which is quicker to see.
        if let TermKind::Constant(kind, _) = term.kind {
            return Ok(takes_constant(ty, kind));
        }
        Ok(self.fit(term, ty)? != Fit::No)
    }

    pub(super) fn fit(&self, term: &Term, ty: &CqlType) -> Result<Fit> {
        Ok(match (&term.kind, ty) {
            (TermKind::Constant(kind, _), _) if !takes_constant(ty, *kind) => Fit::No,
            (TermKind::Constant(kind, text), _) => {
                Fit::of_type(&natural_type(*kind, text), ty).max(Fit::Weak)
            }
            (TermKind::Null, _) => Fit::weak_if(*ty != CqlType::Counter),
            (TermKind::Marker { .. }, _) => Fit::Weak,
            (TermKind::Tuple(items), _) if self.is_parenthesis(items, ty) => self.fit(&items[0], ty)?,
            (TermKind::List(items), CqlType::Vector { dimension, .. })
                if items.len() != *dimension as usize && !self.selecting =>
            {
                Fit::No
            }
            (TermKind::List(items), CqlType::List { .. } | CqlType::Vector { .. })
            | (TermKind::Set(items), CqlType::Set { .. }) => self.fit_parts(&mut items.iter(), ty)?,
            (TermKind::Tuple(items), _) if self.takes_tuple(ty) => self.fit_parts(&mut items.iter(), ty)?,
            (TermKind::List(_), _) => return Err(not_a_list(ty).at(term.span)),
            (TermKind::Set(items), CqlType::Map { .. }) => Fit::weak_if(items.is_empty()),
            (TermKind::Map(entries), CqlType::Map { .. }) => {
                self.fit_parts(&mut entries.iter().flat_map(|(key, value)| [key, value]), ty)?
            }
            (TermKind::Map(_) | TermKind::UserType(_), CqlType::User { definition, .. }) => {
                let Some(fields) = self.fields(term) else { return Ok(Fit::No) };
                // An unknown field gets a refusal of its own later.
                let known =
                    fields.iter().filter_map(|(name, value)| Some((definition.field_index(name)?, value)));
                let mut fits = known.map(|(index, value)| self.fits(value, &definition.fields[index].1));
                Fit::weak_if(fits.try_fold(true, |all, fits| fits.map(|fits| all && fits))?)
            }
            (TermKind::Map(entries), _) if self.selecting => {
                entries.iter().try_for_each(|(key, value)| self.look_up(key).and(self.look_up(value)))?;
                Fit::No
            }
            (TermKind::Set(_) | TermKind::Map(_) | TermKind::Tuple(_) | TermKind::UserType(_), _) => Fit::No,
            (TermKind::TypeHint(name, _), _) if !self.selecting => Fit::of_type(&self.hinted_type(name)?, ty),
            // A call that is generic, or cannot be resolved, is let through, to be refused in its own words.
            _ if !self.selecting => match self.resolve(term, Some(ty)) {
                Ok(function) if !matches!(functions::family(&function.name), Some(Family::Generic(_))) => {
                    Fit::of_type(&function.returns, ty)
                }
                _ => Fit::Weak,
            },
            _ => self.type_of(term)?.map_or(Fit::No, |own| Fit::of_type(&own.freeze(), &ty.freeze())),
        })
    }

    fn fit_parts(&self, parts: &mut dyn Iterator<Item = &Term>, ty: &CqlType) -> Result<Fit> {
        let mut worst = None;
        for (index, part) in parts.enumerate() {
            let fit = ty.part_type(index).map_or(Ok(Fit::No), |ty| self.fit(part, ty))?;
            worst = Some(fit.min(worst.unwrap_or(fit)));
        }
        Ok(worst.unwrap_or(Fit::Weak))
    }

    pub(super) fn hinted_type(&self, name: &TypeName) -> Result<CqlType> {
        let ty = self.schema.resolve_type(name, &self.table.keyspace)?;
        Ok(if self.selecting { ty.freeze() } else { ty })
    }

    /// The type of a term, if that does not depend on where it stands.
    pub fn type_of(&self, term: &Term) -> Result<Option<CqlType>> {
        self.infer(term, false)
    }

    /// Like [`type_of`](Self::type_of), but a constant counts as its natural type.
    pub(super) fn likely_type(&self, term: &Term) -> Result<Option<CqlType>> {
        self.infer(term, true)
    }

    fn infer(&self, term: &Term, guess: bool) -> Result<Option<CqlType>> {
        Ok(match &term.kind {
            TermKind::Constant(kind, text) => guess.then(|| natural_type(*kind, text)),
            TermKind::TypeHint(name, _) | TermKind::Cast(_, name) => Some(self.hinted_type(name)?),
            TermKind::Call(_) | TermKind::Negate(_) | TermKind::Arithmetic(..) => {
                match self.resolve(term, None) {
                    Err(_) if !self.selecting => None,
                    function => Some(function?.returns.clone()),
                }
            }
            // It could be a tuple or a mere pair of parentheses.
            TermKind::Tuple(items) if items.len() == 1 || !self.selecting => None,
            TermKind::Tuple(items) => {
                let types =
                    items.iter().map(|item| Ok(self.infer(item, guess)?.as_ref().map(CqlType::freeze)));
                types.collect::<Result<Option<Vec<_>>>>()?.map(|types| CqlType::Tuple(types.into()))
            }
            TermKind::Map(entries) if guess && !self.selecting => {
                let key = self.element_type(&mut entries.iter().map(|(key, _)| key), guess)?;
                let value = self.element_type(&mut entries.iter().map(|(_, value)| value), guess)?;
                key.zip(value).map(|(key, value)| CqlType::map(key, value, true))
            }
            TermKind::List(_) if !self.selecting => None,
            TermKind::List(items) => {
                self.element_type(&mut items.iter(), guess)?.map(|ty| CqlType::list(ty, true))
            }
            TermKind::Set(items) => {
                self.element_type(&mut items.iter(), guess)?.map(|ty| CqlType::set(ty, true))
            }
            TermKind::Column(name) => Some(lookup::column(self.table, name)?.ty.clone()),
            TermKind::CountRows => Some(CqlType::Bigint),
            TermKind::CellMetadata(kind, of) => {
                let one = if *kind == CellMetadata::Ttl { CqlType::Int } else { CqlType::Bigint };
                let many = *kind != CellMetadata::MaxWriteTime
                    && self.type_of(of)?.is_some_and(|ty| ty.is_multi_cell());
                Some(if many { CqlType::list(one, true) } else { one })
            }
            TermKind::Field(of, _) | TermKind::Element(of, _) | TermKind::Slice { of, .. } => {
                // A list is refused only later. Until then its element passes for the path of a cell.
                self.type_of(of)?.and_then(|whole| match (&term.kind, &whole) {
                    (TermKind::Element(..), CqlType::List { .. }) => Some(whole.path_type().clone()),
                    (TermKind::Slice { .. }, CqlType::List { .. }) => Some(whole),
                    _ => self.picked_type(term, of, whole).ok(),
                })
            }
            _ => None,
        })
    }

    /// The first type that is certain. A guess must be a type that can hold every element.
    fn element_type(&self, items: &mut dyn Iterator<Item = &Term>, guess: bool) -> Result<Option<CqlType>> {
        let types = items.map(|item| self.infer(item, guess)).collect::<Result<Vec<_>>>()?;
        let known = || types.iter().flatten();
        let chosen = known().reduce(|chosen, ty| if guess && can_hold(ty, chosen) { ty } else { chosen });
        Ok(chosen.filter(|chosen| !guess || known().all(|ty| can_hold(chosen, ty))).map(CqlType::freeze))
    }

    /// Outside a select clause, a tuple also does for a user type.
    pub(super) fn takes_tuple(&self, ty: &CqlType) -> bool {
        matches!(ty, CqlType::Tuple(_)) || matches!(ty, CqlType::User { .. }) && !self.selecting
    }

    /// `(x)` is a tuple only where one is expected.
    pub(super) fn is_parenthesis(&self, items: &[Term], ty: &CqlType) -> bool {
        items.len() == 1 && !self.takes_tuple(ty)
    }

    /// Like [`type_of`](Self::type_of), but it says why there is none.
    pub fn known_type(&self, term: &Term) -> Result<CqlType> {
        match &term.kind {
            TermKind::Field(of, _) | TermKind::Element(of, _) | TermKind::Slice { of, .. } => {
                self.picked_type(term, of, self.whole_type(term, of)?)
            }
            _ => self.type_of(term)?.ok_or_else(|| self.cannot_infer(term)),
        }
    }
}
