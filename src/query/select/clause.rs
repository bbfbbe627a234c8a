//! Whether a select clause asks only for static columns, and when its mistakes are reported.
//!
//! They normally wait until `WHERE` has been read. But on a table with static columns, Cassandra first
//! resolves the names and calls of some selectors, to see whether they ask for anything of a row.

use std::rc::Rc;

use crate::cql::ast::{Name, Select, Selector, Term, TermKind};
use crate::error::{Error, Result};
use crate::query::selection::Selection;
use crate::query::{Context, lookup};
use crate::schema::{ColumnKind, Table};

pub struct SelectClause {
    /// A failure here is reported only if `WHERE` has none.
    pub selection: Result<Selection>,
    pub only_statics: bool,
}

impl SelectClause {
    pub fn read(select: &Select, table: &Rc<Table>, cx: &mut Context) -> Result<Self> {
        let selection = Selection::new(select, table, cx);
        let (mut any_static, mut any_of_row) = (false, false);
        for selector in &select.selectors {
            if table.statics().is_empty() || any_static && any_of_row {
                break;
            }
            if selection.is_err() {
                resolve(selector, select, table, cx)?;
            }
            each_column(&selector.term, &mut |name| {
                let kind = lookup::column(table, name)?.kind;
                any_static |= kind == ColumnKind::Static;
                any_of_row |= matches!(kind, ColumnKind::Clustering | ColumnKind::Regular);
                Ok(())
            })?;
        }

        Ok(Self { selection, only_statics: any_static && !any_of_row })
    }
}

/// Fails if one selector has a name, or a call, that means nothing.
fn resolve(selector: &Selector, select: &Select, table: &Rc<Table>, cx: &mut Context) -> Result<()> {
    const OF_RESOLVING: [&str; 8] = [
        "Undefined column",
        "Unknown ",
        "Invalid call",
        "Invalid number of arguments",
        "Type error",
        "Ambiguous ",
        "Function ",
        "the '",
    ];
    let alone = Select {
        selectors: vec![selector.clone()],
        table: select.table.clone(),
        relations: Vec::new(),
        group_by: Vec::new(),
        order_by: Vec::new(),
        per_partition_limit: None,
        limit: None,
        ..*select
    };
    let is_of_resolving = |error: &Error| {
        OF_RESOLVING.iter().any(|start| error.message.starts_with(start))
            && !error.message.contains("system.cast_as_")
    };
    Selection::new(&alone, table, cx).err().filter(is_of_resolving).map_or(Ok(()), Err)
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
