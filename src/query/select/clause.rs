//! Whether a select clause asks only for static columns, and when its mistakes are reported.
//!
//! They normally wait until `WHERE` has been read. But on a table with static columns, Cassandra first
//! resolves the names and calls of some selectors, to see whether they ask for anything of a row.

use std::rc::Rc;

use crate::cql::ast::{Select, Term, TermKind};
use crate::error::Result;
use crate::query::selection::Selection;
use crate::query::term::Compiler;
use crate::query::{Context, lookup};
use crate::schema::{ColumnKind, Table};

type Wanted<'a> = &'a [ColumnKind];

pub struct SelectClause {
    /// A failure here is reported only if `WHERE` has none.
    pub selection: Result<Selection>,
    pub only_statics: bool,
}

impl SelectClause {
    pub fn read(select: &Select, table: &Rc<Table>, cx: &mut Context) -> Result<Self> {
        let selection = Selection::new(select, table, cx);
        let any = |wanted: Wanted| -> Result<bool> {
            for selector in &select.selectors {
                if selection.is_err() {
                    Compiler::for_selection(table, cx).look_up(&selector.term)?;
                }
                if selects(&selector.term, wanted, table)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let only_statics = !table.statics().is_empty()
            && any(&[ColumnKind::Static])?
            && !any(&[ColumnKind::Clustering, ColumnKind::Regular])?;
        Ok(Self { selection, only_statics })
    }
}

/// Whether Cassandra takes `term` to name a column of a wanted kind.
fn selects(term: &Term, wanted: Wanted, table: &Table) -> Result<bool> {
    let mut found = false;
    let mut look = |part: &Term| selects(part, wanted, table).map(|own| found |= own);
    match &term.kind {
        TermKind::Column(name) => return Ok(wanted.contains(&lookup::column(table, name)?.kind)),
        TermKind::List(parts) | TermKind::Set(parts) | TermKind::Tuple(parts) => {
            parts.iter().try_for_each(look)?
        }
        TermKind::Call(call) => call.arguments.iter().try_for_each(look)?,
        // A bare name before the colon may be a field. The test of what follows it is the wrong way round.
        TermKind::Map(entries) => {
            for (key, value) in entries {
                let is_name = matches!(key.kind, TermKind::Column(_));
                if !is_name && selects(key, wanted, table)? || !selects(value, wanted, table)? {
                    return Ok(true);
                }
            }
        }
        TermKind::Arithmetic(left, _, right) => look(left).and_then(|()| look(right))?,
        TermKind::TypeHint(_, of)
        | TermKind::Cast(of, _)
        | TermKind::Negate(of)
        | TermKind::CellMetadata(_, of)
        | TermKind::Field(of, _)
        | TermKind::Element(of, _)
        | TermKind::Slice { of, .. } => look(of)?,
        _ => {}
    }
    Ok(found)
}
