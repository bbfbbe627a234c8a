//! The order in which Cassandra finds fault with a select clause, and whether it asks only for static columns.
//!
//! Names and function calls are resolved first, selector by selector, and the rest is checked after.
//! All that normally waits until `WHERE` has been read. But on a table with static columns, some
//! selectors are resolved beforehand, to see whether they ask for anything of a row.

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
        let mut selection = Selection::new(select, table, cx);
        let mut unresolved = None;
        if selection.is_err() {
            unresolved = select
                .selectors
                .iter()
                .enumerate()
                .find_map(|(place, selector)| Some((place, resolve(selector, select, table, cx).err()?)));
        }
        let (mut any_static, mut any_of_row) = (false, false);
        for (place, selector) in select.selectors.iter().enumerate() {
            if table.statics().is_empty() || any_static && any_of_row {
                break;
            }
            if let Some((_, error)) = unresolved.take_if(|(own, _)| *own == place) {
                return Err(error);
            }
            each_column(&selector.term, &mut |name| {
                let kind = lookup::column(table, name)?.kind;
                any_static |= kind == ColumnKind::Static;
                any_of_row |= matches!(kind, ColumnKind::Clustering | ColumnKind::Regular);
                Ok(())
            })?;
        }
        if let Some((_, error)) = unresolved {
            selection = Err(error);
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
