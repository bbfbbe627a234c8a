//! Which of a query's tests an index can look up, so that a replica need not read every row.

use super::operand::is_slice;
use crate::cql::ast::Operator;
use crate::data::{Search, Terms};
use crate::schema::{Index, IndexKind, IndexTarget, Predicate, Table};
use crate::types::CqlType;

/// Of the indexes of the chosen one's kind, one that is asked for a single term is best.
pub fn choose(chosen: &Index, predicates: &[Predicate], table: &Table) -> Option<Search> {
    let is_legacy = |index: &Index| index.kind == IndexKind::Legacy;
    let usable = table.indexes.iter().filter(|index| is_legacy(index) == is_legacy(chosen));
    usable.filter_map(|index| of(index, predicates, table)).min_by_key(|search| search.low != search.high)
}

fn of(index: &Index, predicates: &[Predicate], table: &Table) -> Option<Search> {
    let column = table.column_by_id(index.column)?;
    // Texts that are equal once folded do not lie side by side.
    let folds = |other: &Index| matches!(other.kind, IndexKind::Sai(own) if !own.case_sensitive || own.normalize || own.ascii);
    if table.indexes.iter().any(|other| other.column == column.id && folds(other)) {
        return None;
    }
    // Nor does a storage-attached index keep addresses in their type's order.
    if column.ty == CqlType::Inet && predicates.iter().any(|predicate| is_slice(predicate.operator)) {
        return None;
    }
    let in_cells = column.ty.is_multi_cell();
    let in_paths =
        in_cells && (index.target == IndexTarget::Keys || matches!(column.ty, CqlType::Set { .. }));
    let (mut low, mut high) = (None, None);
    for predicate in predicates.iter().filter(|predicate| predicate.columns == [column.id]) {
        match (index.target, predicate.operator, predicate.values.as_slice()) {
            (IndexTarget::Values, Operator::Contains, [term])
            | (IndexTarget::Keys, Operator::ContainsKey, [term])
            | (IndexTarget::Entries, Operator::Equal, [_, term])
                if in_cells =>
            {
                (low, high) = (Some(term), Some(term));
            }
            _ if in_cells => {}
            (_, Operator::Equal, [term]) => (low, high) = (Some(term), Some(term)),
            (_, Operator::Greater | Operator::GreaterOrEqual, [term]) => low = Some(term),
            (_, Operator::Less | Operator::LessOrEqual, [term]) => high = Some(term),
            _ => {}
        }
    }
    low.or(high).map(|_| Search {
        index: index.name.clone(),
        terms: Terms { column: column.clone(), in_paths },
        low: low.cloned(),
        high: high.cloned(),
    })
}
