//! `DROP FUNCTION`, `AGGREGATE` and `TRIGGER`. None can be created, so there is never one to drop.

use super::{Edit, Outcome, Scope};
use crate::cql::ast::{DropFunction, Name, QualifiedName, TypeKind};
use crate::error::{Error, Result};

impl Edit<'_, '_> {
    pub(super) fn drop_function(&self, drop: &DropFunction) -> Result<Outcome> {
        let home = self.home_of_part(&drop.name)?;
        let arguments = drop.arguments.as_deref().unwrap_or_default();
        if self.schema.keyspace(home).is_some() {
            for ty in arguments {
                if matches!(&ty.kind, TypeKind::Frozen(inner) if !matches!(inner.kind, TypeKind::Tuple(_))) {
                    let message =
                        format!("Argument '{ty}' cannot be frozen; remove frozen<> modifier from '{ty}'");
                    return Err(Error::invalid(message).at(ty.span));
                }
            }
            arguments.iter().try_for_each(|ty| self.schema.resolve_type(ty, home).map(|_| ()))?;
        }
        let types = arguments.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let signature = if drop.arguments.is_some() { format!("({types})") } else { String::new() };
        let kind = if drop.is_aggregate { "Aggregate" } else { "Function" };
        let message = format!("{kind} '{home}.{}{signature}' doesn't exist", drop.name.name);
        self.unless_lenient(Error::invalid(message).at(drop.name.span()))
    }

    pub(super) fn drop_trigger(&self, name: &Name, table: &QualifiedName) -> Result<Outcome> {
        let home = self.home(table, "ALTER", Scope::Table)?;
        let message = format!("Trigger '{name}' on '{home}.{}' doesn't exist", table.name);
        self.unless_lenient(Error::invalid(message).at(name.span))
    }
}
