//! What follows `IF`.

use std::cmp::Ordering;

use super::assignment::{column_of, field_of, no_elements};
use crate::Bytes;
use crate::cql::ast::{self, Operator, Relation, Target};
use crate::data::Row;
use crate::error::{Error, Result};
use crate::protocol::Span;
use crate::query::operand::{Operand, Part, check_ordered, is_slice, map_value, members, satisfies};
use crate::query::selection::assemble;
use crate::query::{Context, advice, java};
use crate::schema::{Column, ColumnId, ColumnKind, Table};
use crate::types::{CqlType, number};

#[derive(Clone)]
pub enum Condition {
    /// Whether the row must exist, or must not.
    Exists(bool),
    Columns(Vec<ColumnCondition>),
}

#[derive(Clone)]
pub struct ColumnCondition {
    pub column: Column,
    access: Access,
    operator: Operator,
    /// One, or the choices after `IN`.
    values: Vec<Option<Bytes>>,
    span: Span,
}

#[derive(Clone)]
enum Access {
    Whole,
    /// By position in a list, or by key in a map.
    Element(Option<Bytes>),
    Field(usize),
}

impl Condition {
    pub fn read(written: &ast::Condition, table: &Table, cx: &mut Context) -> Result<Self> {
        let relations = match written {
            ast::Condition::Exists => return Ok(Self::Exists(true)),
            ast::Condition::NotExists => return Ok(Self::Exists(false)),
            ast::Condition::Columns(relations) => relations,
        };
        let each =
            relations.iter().map(|own| ColumnCondition::read(own, table, cx).map_err(|e| e.at(own.span)));
        each.collect::<Result<_>>().map(Self::Columns)
    }

    pub fn columns(&self) -> &[ColumnCondition] {
        if let Self::Columns(conditions) = self { conditions } else { &[] }
    }

    pub fn tests(&self, kind: ColumnKind) -> bool {
        self.columns().iter().any(|own| own.column.kind == kind)
    }

    pub fn column_ids(&self) -> impl Iterator<Item = ColumnId> + '_ {
        self.columns().iter().map(|own| own.column.id)
    }
}

impl ColumnCondition {
    fn read(relation: &Relation, table: &Table, cx: &mut Context) -> Result<Self> {
        let (column, operator) = (column_of(&relation.target, table)?.0, relation.operator);
        if column.ty == CqlType::Counter {
            return Err(Error::invalid("Conditions on counters are not supported")
                .hint("Counters and Paxos do not mix. For a number that is tested, use an int and write it with IF."));
        }
        let (access, operand) = match &relation.target {
            Target::Element(_, key) => {
                let key = Operand::new(column, element_key(column)?).evaluate(key, table, cx)?;
                (Access::Element(key), Operand::new(column, Part::Value))
            }
            Target::Field(_, field) => {
                let place = field_of(column, field, &|column, field| {
                    format!("Unknown field {field} for column {column}")
                })?;
                (Access::Field(place), Operand::new(column, Part::Field(place)))
            }
            _ => (Access::Whole, Operand::tested_by(operator, column)?),
        };
        if is_slice(operator) {
            let bare =
                || format!("Slice conditions ( {} ) are not supported on durations", operator.symbol());
            check_ordered(operand.ty(), "conditions", &bare)?;
        }
        let values = match operator {
            Operator::In => operand.choices(&relation.value, table, cx)?,
            _ => vec![operand.evaluate(&relation.value, table, cx)?],
        };
        if column.is_primary_key() {
            return Err(Error::invalid(format!(
                "PRIMARY KEY column '{}' cannot have IF conditions",
                column.name
            ))
            .hint("WHERE has already fixed the key. To ask whether the row is there, use IF EXISTS."));
        }
        Ok(Self { column: column.clone(), access, operator, values, span: relation.span })
    }

    /// Cassandra tests conditions in the order of their hashes, and stops at the first that is false.
    pub fn hash(&self) -> u32 {
        let element = if let Access::Element(Some(key)) = &self.access { java::buffer_hash(key) } else { 0 };
        java::pair_hash(java::buffer_hash(self.column.name.as_bytes()), element)
    }

    /// `row` is the live row, or static row, that holds the column.
    pub fn holds(&self, row: Option<&Row>) -> Result<bool> {
        let stored = row.and_then(|row| assemble(&self.column.ty, row.cells_of(self.column.id)));
        let (part, found) = self.find(stored.as_deref()).map_err(|error| error.at(self.span))?;
        let ty = Operand::new(&self.column, part).ty();
        let is_unpacked = part == Part::Whole && ty.is_multi_cell() && ty.is_collection();
        let operator = if self.operator == Operator::In { Operator::Equal } else { self.operator };
        for wanted in &self.values {
            let looked_for = match operator {
                Operator::Contains => Some(Part::Value),
                Operator::ContainsKey => Some(Part::Key),
                _ => None,
            };
            // A collection with no cells is null.
            let is_empty =
                |packed: &[u8]| is_unpacked && looked_for.is_none() && ty.parts(packed).next().is_none();
            let holds = match (found, wanted.as_deref().filter(|packed| !is_empty(packed)), looked_for) {
                (_, None, _) if !matches!(operator, Operator::Equal | Operator::NotEqual) => {
                    return Err(self.compared_with_nothing(wanted.is_some()));
                }
                (Some(found), Some(wanted), Some(part)) => {
                    let element = Operand::new(&self.column, part).ty();
                    members(ty, found, part).any(|own| {
                        if is_unpacked {
                            element.compare(own, wanted).is_eq()
                        } else {
                            java::equals(element, own, wanted)
                        }
                    })
                }
                (Some(found), Some(wanted), None) => satisfies(operator, self.compare(ty, found, wanted)),
                (None, None, _) => operator == Operator::Equal,
                _ => operator == Operator::NotEqual,
            };
            if holds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Cassandra orders the value of a map's entry as if it were of the type of the map's keys: with text
    /// keys, -1 is above 1.
    fn compare(&self, ty: &CqlType, found: &[u8], wanted: &[u8]) -> Ordering {
        match (&self.access, &self.column.ty) {
            (Access::Element(_), CqlType::Map { key, .. }) => key.compare_foreign(found, wanted),
            _ => None,
        }
        .unwrap_or_else(|| ty.compare(found, wanted))
    }

    /// The part of the stored value that is tested.
    fn find<'v>(&self, stored: Option<&'v [u8]>) -> Result<(Part, Option<&'v [u8]>)> {
        let ty = &self.column.ty;
        let nth = |place| stored.and_then(|packed| ty.parts(packed).nth(place)).flatten();
        let is_list = matches!(ty, CqlType::List { .. });
        Ok(match &self.access {
            Access::Whole => (Part::Whole, stored),
            Access::Field(place) => (Part::Field(*place), nth(*place)),
            Access::Element(None) => {
                let kind = if is_list { "list" } else { "map" };
                return Err(Error::invalid(format!("Invalid null value for {kind} element access"))
                    .hint(advice::NULL_ELEMENT));
            }
            Access::Element(Some(_)) if stored.is_none() && !ty.is_multi_cell() => (Part::Value, None),
            Access::Element(Some(index)) if is_list => {
                let index = number::integer(index);
                let negative = |_| {
                    Error::invalid(format!("Invalid negative list index {index}"))
                        .hint("Positions count from 0.")
                };
                (Part::Value, nth(usize::try_from(index).map_err(negative)?))
            }
            Access::Element(Some(key)) => {
                (Part::Value, stored.and_then(|packed| map_value(Operand::whole(&self.column), packed, key)))
            }
        })
    }

    fn compared_with_nothing(&self, is_empty_collection: bool) -> Error {
        let what = match self.column.ty {
            _ if !is_empty_collection => "null",
            CqlType::List { .. } => "an empty list",
            CqlType::Set { .. } => "an empty set",
            _ => "an empty map",
        };
        Error::invalid(format!("Invalid comparison with {what} for operator \"{}\"", self.operator.symbol()))
            .hint("Null, which an empty collection is too, can only be tested with = and !=.")
            .at(self.span)
    }
}

/// What goes between the brackets of `column[…]`.
fn element_key(column: &Column) -> Result<Part> {
    let kind = match column.ty {
        _ if column.descending => "non-collection",
        CqlType::List { .. } => return Ok(Part::Index),
        CqlType::Map { .. } => return Ok(Part::Key),
        CqlType::Set { .. } => "set",
        _ => "non-collection",
    };
    let message = format!("Invalid element access syntax for {kind} column {}", column.name);
    Err(Error::invalid(message).hint(no_elements(column)))
}
