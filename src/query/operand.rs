//! The value that a column, or a part of one, is compared with or set to.

use std::fmt;

use super::Context;
use super::term::{self, Receiver};
use crate::Bytes;
use crate::cql::ast::{ConstantKind, Operator, Term, TermKind};
use crate::error::{Error, Result};
use crate::schema::{Column, ColumnKind, Table};
use crate::types::CqlType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// A key of a map.
    Key,
    /// An element of a list or set, or a value of a map.
    Value,
    /// A position in a list.
    Index,
    Field(usize),
}

/// What receives a term. It prints as Cassandra names it in a type error, such as `key(m)`.
#[derive(Clone, Copy)]
pub struct Operand<'t> {
    pub column: &'t Column,
    pub part: Part,
}

impl<'t> Operand<'t> {
    pub fn new(column: &'t Column, part: Part) -> Self {
        Self { column, part }
    }

    pub fn whole(column: &'t Column) -> Self {
        Self::new(column, Part::Whole)
    }

    /// What `CONTAINS` or `CONTAINS KEY` looks for. Any other operator takes the whole column.
    pub fn tested_by(operator: Operator, column: &'t Column) -> Result<Self> {
        let (part, applies, wanted) = match operator {
            Operator::Contains => (Part::Value, column.ty.is_collection(), "collection"),
            Operator::ContainsKey => (Part::Key, matches!(column.ty, CqlType::Map { .. }), "map"),
            _ => return Ok(Self::whole(column)),
        };
        if applies && !column.descending {
            return Ok(Self::new(column, part));
        }
        let (name, symbol) = (&column.name, operator.symbol());
        let error = Error::invalid(format!("Cannot use {symbol} on non-{wanted} column {name}"));
        if applies {
            return Err(error.hint(format!(
                "{name} is one, but Cassandra does not see that in a column that is sorted DESC."
            )));
        }
        Err(error.hint(format!(
            "{name} is of type {}. CONTAINS looks for an element of a list or set, or a value of a map, and \
             CONTAINS KEY for a key of a map. Neither searches inside text.",
            column.ty
        )))
    }

    pub fn ty(self) -> &'t CqlType {
        match (self.part, &self.column.ty) {
            (Part::Index, _) => &CqlType::Int,
            (Part::Key, CqlType::Map { key, .. }) => key,
            (Part::Value, CqlType::Map { value, .. }) => value,
            (Part::Value, CqlType::List { element, .. } | CqlType::Set { element, .. }) => element,
            (Part::Field(place), CqlType::User { definition, .. }) => &definition.fields[place].1,
            (_, whole) => whole,
        }
    }

    #[inline]
    pub fn evaluate(self, value: &Term, table: &Table, cx: &mut Context) -> Result<Option<Bytes>> {
        if let TermKind::Constant(ConstantKind::Hex, text) = &value.kind
            && self.column.ty.takes_any_bytes()
            && self.column.kind == ColumnKind::PartitionKey
        {
            return CqlType::Blob.from_text(&text[2..]).map(Some).map_err(|error| error.at(value.span));
        }
        let descending = self.column.descending && self.part == Part::Whole;
        term::evaluate(value, Receiver { name: &self, ty: self.ty(), descending }, table, cx)
    }

    /// The choices after `IN`.
    pub fn choices(self, list: &Term, table: &Table, cx: &mut Context) -> Result<Vec<Option<Bytes>>> {
        if let TermKind::Tuple(choices) = &list.kind {
            return choices.iter().map(|choice| self.evaluate(choice, table, cx)).collect();
        }
        let ty = CqlType::list(self.ty().clone(), true);
        let packed = term::evaluate(list, Receiver::new(&format_args!("in({self})"), &ty), table, cx)?;
        let packed = packed.ok_or_else(|| Error::invalid(format!("Invalid null value for column {self}")))?;
        Ok(ty.unpack(&packed).into_vec())
    }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.column.name;
        match (self.part, &self.column.ty) {
            (Part::Key, _) => write!(f, "key({name})"),
            (Part::Value, _) => write!(f, "value({name})"),
            (Part::Index, _) => write!(f, "idx({name})"),
            (Part::Field(place), CqlType::User { definition, .. }) => {
                write!(f, "{name}.{}", definition.fields[place].0)
            }
            _ => f.write_str(name),
        }
    }
}

/// Whether `operator` holds between two values that compare as `order`.
pub fn satisfies(operator: Operator, order: std::cmp::Ordering) -> bool {
    match operator {
        Operator::NotEqual => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::LessOrEqual => order.is_le(),
        Operator::Greater => order.is_gt(),
        Operator::GreaterOrEqual => order.is_ge(),
        _ => order.is_eq(),
    }
}

pub fn is_slice(operator: Operator) -> bool {
    matches!(operator, Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual)
}

/// Refuses `<` and its kin where a duration would have to be ordered. `what` is "restrictions" or
/// "conditions".
pub fn check_ordered(ty: &CqlType, what: &str, bare_duration: &dyn Fn() -> String) -> Result<()> {
    if !ty.holds_duration() {
        return Ok(());
    }
    let holder = |kind| format!("Slice {what} are not supported on {kind} containing durations");
    let message = match ty {
        CqlType::Tuple(_) => holder("tuples"),
        CqlType::User { .. } => holder("UDTs"),
        _ if ty.is_collection() => holder("collections"),
        _ => bare_duration(),
    };
    Err(Error::invalid(message).hint(
        "Durations have no order: one month is neither longer nor shorter than 30 days. Store a number of \
         seconds if you need to compare.",
    ))
}

/// The keys or the values of a packed collection.
pub fn members<'v>(ty: &CqlType, packed: &'v [u8], part: Part) -> impl Iterator<Item = &'v [u8]> + use<'v> {
    let is_map = matches!(ty, CqlType::Map { .. });
    ty.parts(packed)
        .skip(usize::from(is_map && part == Part::Value))
        .step_by(1 + usize::from(is_map))
        .flatten()
}

/// The value under `key` in a packed map.
pub fn map_value<'v>(map: Operand, packed: &'v [u8], key: &[u8]) -> Option<&'v [u8]> {
    let (ty, key_type) = (&map.column.ty, Operand::new(map.column, Part::Key).ty());
    let mut entries = members(ty, packed, Part::Key).zip(members(ty, packed, Part::Value));
    entries.find(|(own, _)| key_type.compare(own, key).is_eq()).map(|(_, value)| value)
}
