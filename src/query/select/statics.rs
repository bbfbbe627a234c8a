//! Whether a `SELECT` asks only for what a partition has, and for nothing of its rows.

use crate::cql::ast::{Name, Select, Term, TermKind};
use crate::error::{Error, Result};
use crate::query::lookup;
use crate::schema::{ColumnKind, Table};

/// Cassandra settles this before it reads `WHERE`, and stops at the first column of a row. So a bad
/// name in the selectors up to there is reported first. Any other `failure` of the select clause waits.
pub fn only_statics(select: &Select, table: &Table, failure: Option<&Error>) -> Result<bool> {
    if table.statics().is_empty() {
        return Ok(false);
    }
    let unknown = failure.filter(|error| error.message.starts_with("Unknown "));
    let mut any_static = false;
    for selector in &select.selectors {
        let span = selector.term.span;
        if let Some(error) = unknown.filter(|error| error.span.is_some_and(|own| own.end <= span.end)) {
            return Err(error.clone());
        }
        let mut of_row = false;
        each_column(&selector.term, &mut |name| {
            let kind = lookup::column(table, name)?.kind;
            any_static |= kind == ColumnKind::Static;
            of_row |= matches!(kind, ColumnKind::Clustering | ColumnKind::Regular);
            Ok(())
        })?;
        if of_row {
            return Ok(false);
        }
    }
    Ok(any_static)
}

fn each_column(term: &Term, visit: &mut dyn FnMut(&Name) -> Result<()>) -> Result<()> {
    match &term.kind {
        TermKind::Column(name) => visit(name),
        TermKind::List(parts) | TermKind::Set(parts) | TermKind::Tuple(parts) => {
            parts.iter().try_for_each(|part| each_column(part, visit))
        }
        TermKind::Call(call) => call.arguments.iter().try_for_each(|argument| each_column(argument, visit)),
        // A bare name before the colon may be a field of a user type.
        TermKind::Map(entries) => entries.iter().try_for_each(|(_, value)| each_column(value, visit)),
        TermKind::Arithmetic(left, _, right) => {
            each_column(left, visit).and_then(|()| each_column(right, visit))
        }
        TermKind::TypeHint(_, of)
        | TermKind::Cast(of, _)
        | TermKind::Negate(of)
        | TermKind::CellMetadata(_, of)
        | TermKind::Field(of, _)
        | TermKind::Element(of, _)
        | TermKind::Slice { of, .. } => each_column(of, visit),
        _ => Ok(()),
    }
}
