//! What follows `SET` in an `UPDATE`, and the columns that a `DELETE` names.

use super::changes::{Changes, ListAction, field_path};
use crate::Bytes;
use crate::cql::ast::{Assignment, Name, Operation, Target, Term, TermKind};
use crate::cql::quote_name;
use crate::data::counter;
use crate::error::{Error, Result};
use crate::protocol::{ErrorKind, Span};
use crate::query::operand::{Operand, Part};

use crate::query::term::{self, Receiver};
use crate::query::{Context, advice, lookup};
use crate::schema::{Column, Table};
use crate::types::{CqlType, number};

const FROZEN: &str = "A frozen value is one cell, and can only be replaced whole.";

/// The column of a target in `SET`, `DELETE` or `IF`.
pub fn column_of<'t, 's>(target: &'s Target, table: &'t Table) -> Result<(&'t Column, &'s Name<'s>)> {
    match target {
        Target::Column(name) | Target::Element(name, _) | Target::Field(name, _) => {
            Ok((lookup::column(table, name)?, name))
        }
        _ => Err(Error::syntax("Tuples and token() belong only in a WHERE clause")),
    }
}

impl Changes {
    pub fn assign(&mut self, assignment: &Assignment, table: &Table, cx: &mut Context) -> Result<()> {
        let (column, name) = column_of(&assignment.target, table)?;
        if column.is_primary_key() {
            return Err(Error::invalid(format!("PRIMARY KEY part {name} found in SET part")).hint(
                "The key is the row's address, so it cannot change. INSERT a row under the new key, and DELETE the old.",
            ));
        }
        match (&assignment.target, assignment.operation) {
            (Target::Element(_, key), _) => self.set_element(column, key, assignment, table, cx),
            (Target::Field(_, field), _) => self.set_field(column, field, assignment, table, cx),
            (_, Operation::Set) => {
                let value = Operand::whole(column).evaluate(&assignment.value, table, cx)?;
                if column.ty == CqlType::Counter {
                    return Err(value.map_or_else(null_increment, |_| set_counter(assignment, name)));
                }
                self.check_braces(column, &assignment.value);
                self.set(column, value, cx);
                Ok(())
            }
            (_, Operation::Prepend) => self.prepend_to(column, assignment, table, cx),
            (_, operation) if column.ty == CqlType::Counter => {
                self.count(column, operation, Operand::whole(column).evaluate(&assignment.value, table, cx)?)
            }
            _ => self.add_or_remove(column, assignment, table, cx),
        }
    }

    /// A tuple passes Cassandra's checks for a column of a user type, and then trips up the write.
    pub fn check_braces(&mut self, column: &Column, value: &Term) {
        if matches!((&column.ty, &value.kind), (CqlType::User { .. }, TermKind::Tuple(_))) {
            let [given, needed] =
                ["Tuples", "UserTypes"].map(|name| format!("org.apache.cassandra.cql3.{name}$Value"));
            let message = format!(
                "java.lang.ClassCastException: class {given} cannot be cast to class {needed} ({given} and {needed} \
                 are in unnamed module of loader 'app')"
            );
            let hint =
                "A value of a user type goes in braces, with the names of its fields: {field: value, …}.";
            self.fail_later(column, Error::new(ErrorKind::ServerError, message).hint(hint).at(value.span));
        }
    }

    fn count(&mut self, column: &Column, operation: Operation, amount: Option<Bytes>) -> Result<()> {
        let amount = number::integer(&amount.ok_or_else(null_increment)?);
        match if operation == Operation::Add { Some(amount) } else { amount.checked_neg() } {
            Some(amount) => self.put(column, None, Some(counter::delta(amount))),
            None => {
                let message = format!(
                    "The negation of {amount} overflows supported counter precision (signed 8 bytes integer)"
                );
                self.fail_later(column, Error::invalid(message).hint("Subtract it in two steps."));
            }
        }
        Ok(())
    }

    fn add_or_remove(
        &mut self,
        column: &Column,
        assignment: &Assignment,
        table: &Table,
        cx: &mut Context,
    ) -> Result<()> {
        let adds = assignment.operation == Operation::Add;
        match column.ty {
            CqlType::Tuple(_) | CqlType::User { .. } if adds => {
                let hint =
                    "Set the whole value, or one field of a user type that is not frozen: column.field = ….";
                return Err(invalid(assignment, "tuple", column).hint(hint));
            }
            _ if adds && self.has_condition && !column.ty.is_collection() => {
                return self.add_to_stored(column, assignment, table, cx);
            }
            _ if !column.ty.is_collection() => {
                return Err(invalid(assignment, "non counter", column).hint(
                    "A write does not read the old value, so it has nothing to add to. Use a counter, in a table of \
                     its own, or read the value and write it back with IF column = the old value.",
                ));
            }
            _ if !column.ty.is_multi_cell() => {
                return Err(invalid(assignment, "frozen collection", column).hint(FROZEN));
            }
            _ => self.row_of(column),
        };
        let (ty, value) = collection_operand(column, assignment, table, cx)?;
        match (value, &column.ty) {
            (packed, CqlType::List { .. }) if !adds => {
                self.edit_list(column, ListAction::Discard(packed), assignment.span)
            }
            (None, _) => {}
            (Some(packed), _) if adds => self.add(column, &packed, cx),

            (Some(packed), _) => ty.unpack(&packed).into_iter().for_each(|key| self.put(column, key, None)),
        }
        Ok(())
    }

    fn add_to_stored(
        &mut self,
        column: &Column,
        assignment: &Assignment,
        table: &Table,
        cx: &mut Context,
    ) -> Result<()> {
        if !column.ty.is_number() && !column.ty.is_string() {
            let mut error = invalid(assignment, "non-numeric and non-text", column);
            error.message = error.message.replace("non-text column", "non-text type");
            return Err(
                error.hint("A conditional update can add to a number or a text, and to nothing else.")
            );
        }
        self.row_of(column);
        let more = Operand::whole(column).evaluate(&assignment.value, table, cx)?;
        if let Some(more) = more.filter(|more| column.ty.is_string() || !more.is_empty()) {
            self.edit_list(column, ListAction::Add(more), assignment.span);
        }
        Ok(())
    }

    fn prepend_to(
        &mut self,
        column: &Column,
        assignment: &Assignment,
        table: &Table,
        cx: &mut Context,
    ) -> Result<()> {
        let value = Operand::whole(column).evaluate(&assignment.value, table, cx)?;
        match column.ty {
            CqlType::List { frozen: false, .. } => self.row_of(column),
            CqlType::List { .. } => return Err(invalid(assignment, "frozen list", column).hint(FROZEN)),
            _ => {
                let hint =
                    format!("Only a list has a front to add to. Otherwise write {0} = {0} + ….", column.name);
                return Err(invalid(assignment, "non list", column).hint(hint));
            }
        };
        if let Some(packed) = value {
            self.prepend(column, &packed, cx);
        }
        Ok(())
    }

    fn set_element(
        &mut self,
        column: &Column,
        key: &Term,
        assignment: &Assignment,
        table: &Table,
        cx: &mut Context,
    ) -> Result<()> {
        let part = match column.ty {
            _ if !column.ty.is_collection() => {
                return Err(invalid(assignment, "non collection", column).hint(no_elements(column)));
            }
            _ if !column.ty.is_multi_cell() => {
                return Err(invalid(assignment, "frozen collection", column).hint(FROZEN));
            }
            CqlType::Set { .. } => {
                let hint = format!(
                    "A set has no positions. Use {0} = {0} + {{…}} and {0} = {0} - {{…}}.",
                    column.name
                );
                return Err(invalid(assignment, "set", column).hint(hint));
            }
            CqlType::List { .. } => Part::Index,
            _ => Part::Key,
        };
        let key = Operand::new(column, part).evaluate(key, table, cx)?;
        let value = Operand::new(column, Part::Value).evaluate(&assignment.value, table, cx)?;
        match key {
            index if part == Part::Index => {
                self.edit_list(column, ListAction::Set(index, value), assignment.span)
            }
            None => self.fail_later(column, null_element(part, assignment.span)),
            key => self.put(column, key, value),
        }
        Ok(())
    }

    fn set_field(
        &mut self,
        column: &Column,
        field: &Name,
        assignment: &Assignment,
        table: &Table,
        cx: &mut Context,
    ) -> Result<()> {
        match column.ty {
            CqlType::User { frozen: false, .. } => {}
            CqlType::User { .. } => return Err(invalid(assignment, "frozen UDT", column).hint(FROZEN)),
            _ => return Err(invalid(assignment, "non-UDT", column).hint(no_fields(column))),
        }
        let place = field_of(column, field, &missing_field)?;
        let value = Operand::new(column, Part::Field(place)).evaluate(&assignment.value, table, cx)?;
        self.put(column, Some(field_path(place)), value);
        Ok(())
    }

    /// One of the things that a `DELETE` names before `FROM`.
    pub fn remove(&mut self, target: &Target, table: &Table, cx: &mut Context) -> Result<()> {
        let (column, name) = column_of(target, table)?;
        let refuse = |message: String, hint: &str| Err(Error::invalid(message).hint(hint).at(name.span));
        match (target, &column.ty) {
            _ if column.is_primary_key() => {
                let message =
                    format!("Invalid identifier {name} for deletion (should not be a PRIMARY KEY part)");
                return refuse(
                    message,
                    "A row cannot lose its key. To delete the row, name no column: DELETE FROM ….",
                );
            }
            (Target::Element(..), ty) if !ty.is_collection() => {
                return refuse(
                    format!("Invalid deletion operation for non collection column {name}"),
                    &no_elements(column),
                );
            }
            (Target::Element(..), ty) if !ty.is_multi_cell() => {
                return refuse(
                    format!("Invalid deletion operation for frozen collection column {name}"),
                    FROZEN,
                );
            }
            (Target::Element(_, key), ty) => {
                let part = match ty {
                    CqlType::List { .. } => Part::Index,
                    CqlType::Set { .. } => Part::Value,
                    _ => Part::Key,
                };
                match Operand::new(column, part).evaluate(key, table, cx)? {
                    index if part == Part::Index => {
                        self.edit_list(column, ListAction::Delete(index), key.span)
                    }
                    None => self.fail_later(column, null_element(part, key.span)),
                    path => self.put(column, path, None),
                }
            }
            (Target::Field(_, field), CqlType::User { frozen: false, .. }) => {
                self.put(column, Some(field_path(field_of(column, field, &missing_field)?)), None);
            }
            (Target::Field(..), CqlType::User { .. }) => {
                return refuse(format!("Frozen UDT column {name} does not support field deletions"), FROZEN);
            }
            (Target::Field(..), _) => {
                return refuse(
                    format!("Invalid field deletion operation for non-UDT column {name}"),
                    &no_fields(column),
                );
            }
            _ => self.delete(column),
        }
        Ok(())
    }
}

/// What is added to or taken from a collection, with its type. A map loses entries by a set of keys.
fn collection_operand(
    column: &Column,
    assignment: &Assignment,
    table: &Table,
    cx: &mut Context,
) -> Result<(CqlType, Option<Bytes>)> {
    let (ty, rule) = match (&column.ty, assignment.operation) {
        (CqlType::Map { .. }, Operation::Add) => (column.ty.clone(), "addition has to be a map"),
        (CqlType::Map { key, .. }, _) => {
            (CqlType::set(CqlType::clone(key), false), "substraction has to be a set")
        }
        (ty, _) => return Ok((ty.clone(), Operand::whole(column).evaluate(&assignment.value, table, cx)?)),
    };
    let value = term::evaluate(&assignment.value, Receiver::new(&column.name, &ty), table, cx).map_err(|cause| {
        if cause.kind != ErrorKind::Invalid {
            return cause;
        }
        Error::invalid(format!("Value for a map {rule}, but was: '{}'", term::text(&assignment.value)))
            .hint(format!(
                "Add entries as {{key: value}}, and remove them by key as {{key}}. This must be a {ty}. {cause}."
            ))
            .at(assignment.value.span)
    })?;
    Ok((ty, value))
}

/// The place of a field in a column of a user type. `message` is for a field that it does not have.
pub fn field_of(column: &Column, field: &Name, message: &dyn Fn(&str, &str) -> String) -> Result<usize> {
    let CqlType::User { definition, .. } = &column.ty else {
        return Err(Error::invalid(message(&column.name, field)).hint(no_fields(column)).at(field.span));
    };
    definition.field_index(field).ok_or_else(|| {
        let known: Vec<&str> = definition.fields.iter().map(|(name, _)| name.as_str()).collect();
        let what = format!("fields of {}", definition.name);
        lookup::suggest(Error::invalid(message(&column.name, field)), field, &what, &known)
    })
}

fn missing_field(column: &str, field: &str) -> String {
    format!("UDT column {column} does not have a field named {field}")
}

pub fn no_elements(column: &Column) -> String {
    format!("{} is of type {}. Only a list has positions, and only a map has keys.", column.name, column.ty)
}

fn no_fields(column: &Column) -> String {
    format!("{} is of type {}. Only a user type has named fields.", column.name, column.ty)
}

fn invalid(assignment: &Assignment, kind: &str, column: &Column) -> Error {
    let target = match &assignment.target {
        Target::Element(name, key) => format!("{name}[{}]", term::text(key)),
        Target::Field(name, field) => format!("{name}.{field}"),
        _ => column.name.clone(),
    };
    let value = term::text(&assignment.value);
    let written = match assignment.operation {
        Operation::Set => format!("{target} = {value}"),
        Operation::Add => format!("{target} = {target} + {value}"),
        Operation::Subtract => format!("{target} = {target} - {value}"),
        // The minus is Cassandra's.
        Operation::Prepend => format!("{target} = {value} - {target}"),
    };
    Error::invalid(format!("Invalid operation ({written}) for {kind} column {}", column.name))
}

fn null_element(part: Part, span: Span) -> Error {
    let message = if part == Part::Key { "Invalid null map key" } else { "Invalid null set element" };
    Error::invalid(message).hint(advice::NULL_ELEMENT).at(span)
}

fn null_increment() -> Error {
    Error::invalid("Invalid null value for counter increment/decrement")
        .hint("To remove a counter, DELETE it.")
}

fn set_counter(assignment: &Assignment, name: &Name) -> Error {
    let rule = "counters can only be incremented/decremented, not set";
    let sum = format!("{0} = {0} + {1}", quote_name(name), term::text(&assignment.value));
    Error::invalid(format!("Cannot set the value of counter column {name} ({rule})"))
        .hint("A counter is the sum of what each node has added to it. One that was never written starts from 0.")
        .fix("Add instead", assignment.span, sum)
}
