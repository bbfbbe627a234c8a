//! Fields, elements and slices in a select clause: `home.city`, `scores['a']`, `days[1..5]`.

use super::text::metadata_name;
use super::{Compiler, Expr, Receiver, advice};
use crate::cql::ast::{CellMetadata, Term, TermKind};
use crate::error::{Error, Result};
use crate::query::advice::NULL_ELEMENT;
use crate::query::lookup;
use crate::query::selection::Pick;
use crate::types::CqlType;

impl Compiler<'_> {
    pub(super) fn check_has_cells(&self, kind: CellMetadata, of: &Term) -> Result<()> {
        match &of.kind {
            TermKind::Field(of, _) | TermKind::Element(of, _) | TermKind::Slice { of, .. } => {
                self.check_has_cells(kind, of)
            }
            TermKind::Column(name) if lookup::column(self.table, name)?.is_primary_key() => {
                let function = metadata_name(kind);
                Err(Error::invalid(format!("Cannot use selection function {function} on PRIMARY KEY part {name}"))
                    .at(of.span)
                    .hint("Timestamps and TTLs belong to cells. The key only names the row, so ask about another column."))
            }
            _ => Ok(()),
        }
    }

    /// Whether this is the `writetime` or `ttl` of a part of a column of many cells. To choose an overload,
    /// Cassandra gives it the type that it would have for the whole column.
    pub(super) fn passes_for_list(&self, term: &Term) -> bool {
        let TermKind::CellMetadata(CellMetadata::WriteTime | CellMetadata::Ttl, part) = &term.kind else {
            return false;
        };
        let mut whole = &**part;
        while let TermKind::Field(of, _) | TermKind::Element(of, _) = &whole.kind {
            whole = of;
        }
        let is_multi_cell = |term| self.type_of(term).is_ok_and(|ty| ty.is_some_and(|ty| ty.is_multi_cell()));
        is_multi_cell(whole) && !is_multi_cell(part)
    }

    /// The type of what `term` picks from. Only a field can be picked from behind parentheses.
    pub(super) fn whole_type(&self, term: &Term, of: &Term) -> Result<CqlType> {
        match (&term.kind, &of.kind) {
            (TermKind::Field(..), TermKind::Tuple(items)) if items.len() == 1 => {
                self.type_of(&items[0])?.ok_or_else(|| self.cannot_infer(of))
            }
            _ => self.known_type(of),
        }
    }

    pub(super) fn pick(&mut self, term: &Term, of: &Term) -> Result<Expr> {
        let ty = self.whole_type(term, of)?;
        let whole = self.compile(of, Receiver::new(&"[selection]", &ty))?;
        self.picked_type(term, of, ty.clone())?;
        let name =
            format!("{}({})", if matches!(ty, CqlType::Map { .. }) { "key" } else { "value" }, self.text(of));
        let mut values = Self {
            selecting: false,
            resolutions: Default::default(),
            aggregates: Vec::new(),
            columns: Vec::new(),
            stretches: Vec::new(),
            late_error: None,
            ..*self
        };
        let mut has_null = false;
        let mut key = |key: &Term| {
            let key = values.compile(key, Receiver::new(&name, ty.path_type()));
            has_null |= matches!(key, Ok(Expr::Value(None)));
            key
        };
        let pick = match (&term.kind, &ty) {
            (TermKind::Element(_, element), _) => Pick::Element(key(element)?),
            (TermKind::Slice { from, to, .. }, _) => Pick::Slice(
                from.as_deref().map(&mut key).transpose()?,
                to.as_deref().map(&mut key).transpose()?,
            ),
            (TermKind::Field(_, field), CqlType::User { definition, .. }) => {
                Pick::Field(definition.field_index(field).unwrap_or_default())
            }
            _ => return Err(self.cannot_infer(term)),
        };
        if has_null {
            let what = if matches!(pick, Pick::Slice(..)) { "slice" } else { "element" };
            let error =
                Error::invalid(format!("Invalid null value for {what} selection on {}", self.text(of)));
            self.late_error.get_or_insert(error.hint(NULL_ELEMENT).at(term.span));
        }
        if let (Expr::Column(_), Some(stretch)) =
            (&whole, self.stretches.last_mut().filter(|_| ty.is_multi_cell()))
        {
            let constant = |key: &Expr| if let Expr::Value(value) = key { value.clone() } else { None };
            (stretch.from, stretch.to) = match &pick {
                Pick::Element(key) => (constant(key), constant(key)),
                Pick::Slice(from, to) => (from.as_ref().and_then(constant), to.as_ref().and_then(constant)),
                Pick::Field(_) => (None, None),
            };
        }
        Ok(Expr::Pick(Box::new(whole), ty, Box::new(pick)))
    }

    /// The type of a field, an element or a slice `of` a value of type `ty`.
    pub(super) fn picked_type(&self, term: &Term, of: &Term, ty: CqlType) -> Result<CqlType> {
        let list_refusal = |what| {
            Error::invalid(format!(
                "{what} selection is only allowed on sets and maps, but {} is a list",
                self.text(of)
            ))
            .hint("A list's cells are not stored by position, so Cassandra can only return the whole list.")
        };
        let error = match (&term.kind, &ty) {
            (TermKind::Field(_, field), CqlType::User { definition, .. }) => {
                match definition.field_index(field) {
                    Some(index) => return Ok(definition.fields[index].1.freeze()),
                    None => {
                        let error =
                            Error::invalid(format!("{} of type {ty} has no field {field}", self.text(of)));
                        advice::unknown_field(error, field, definition)
                    }
                }
            }
            (TermKind::Field(..), _) => Error::invalid(format!(
                "Invalid field selection: {} of type {ty} is not a user type",
                self.text(of)
            )),
            (
                TermKind::Element(..),
                CqlType::Set { element: part, .. } | CqlType::Map { value: part, .. },
            ) => {
                return Ok(part.freeze());
            }
            (TermKind::Element(..), CqlType::List { .. }) => list_refusal("Element"),
            (TermKind::Element(..), _) => Error::invalid(format!(
                "Invalid element selection: {} is of type {ty} is not a collection",
                self.text(of)
            )),
            (_, CqlType::Set { .. } | CqlType::Map { .. }) => return Ok(ty),
            (_, CqlType::List { .. }) => list_refusal("Slice"),
            _ => Error::invalid(format!(
                "Invalid slice selection: {} of type {ty} is not a collection",
                self.text(of)
            )),
        };
        Err(error.at(term.span))
    }
}
