//! Testing rows one by one: `ALLOW FILTERING`, an index search, and the `WHERE` of a view.

use std::cmp::Ordering;
use std::net::Ipv4Addr;
use std::rc::Rc;

use super::operand::{Operand, Part, is_slice, map_value, members, satisfies};
use super::selection::{Source, column_value};
use super::{analyzer, java};
use crate::Bytes;
use crate::cql::ast::Operator;
use crate::cql::quote_name;
use crate::data::{FiledRow, Row, RowFilter};
use crate::ring::PartitionKey;
use crate::schema::{Column, Index, IndexKind, IndexTarget, Predicate, SaiOptions, Table};
use crate::types::{CqlType, number};

pub struct Filter {
    pub table: Rc<Table>,
    pub predicates: Vec<Predicate>,
    /// Those on static collections that no index tests. A replica takes a deleted element of such a
    /// collection for a live one.
    pub on_stored_statics: Vec<Predicate>,
    /// See [`views::has_strict_liveness`](super::views::has_strict_liveness).
    pub needs_marker: bool,
    /// The index that is searched. If it is storage-attached, so are all the others of that kind.
    pub index: Option<Index>,
}

/// Who tests a row. Each has its own idea of which values are equal.
#[derive(Clone, Copy, PartialEq)]
pub enum Tester {
    Filter,
    /// The value is the partition key of the index's table, so it goes by bytes: 1.5 is not 1.50.
    Legacy,
    /// It tests the conditions that it has no index for as well, all but `IN`.
    Sai,
}

impl Filter {
    fn tester(&self, predicate: &Predicate) -> Tester {
        match &self.index {
            Some(index) if index.kind != IndexKind::Legacy && predicate.operator != Operator::In => {
                Tester::Sai
            }
            Some(index) if searches(index, predicate) && !is_slice(predicate.operator) => Tester::Legacy,
            _ => Tester::Filter,
        }
    }
}

impl RowFilter for Filter {
    fn matches(&self, key: &PartitionKey, static_row: Option<&Row>, row: Option<&Row>) -> bool {
        if self.needs_marker && row.is_none_or(|row| row.marker.is_none()) {
            return false;
        }
        let source = Source { key, key_parts: &self.table.split_key(&key.bytes), static_row, row };
        self.predicates.iter().all(|predicate| holds(predicate, &self.table, &source, self.tester(predicate)))
    }

    fn admits(&self, key: &PartitionKey, static_row: Option<&Row>) -> bool {
        let source = Source { key, key_parts: &[], static_row, row: None };
        self.on_stored_statics.iter().all(|predicate| holds(predicate, &self.table, &source, Tester::Filter))
    }

    fn index(&self) -> Option<&Index> {
        self.index.as_ref()
    }

    fn is_searched_for(&self, key: &PartitionKey, row: &Row) -> bool {
        let key_parts = &self.table.split_key(&key.bytes);
        let source = Source { key, key_parts, static_row: None, row: Some(row) };
        let mut searched =
            self.predicates.iter().filter(|predicate| self.tester(predicate) == Tester::Legacy);
        searched.all(|predicate| holds(predicate, &self.table, &source, Tester::Legacy))
    }

    fn is_found(&self, filed: &dyn Fn(&str) -> Vec<FiledRow>) -> bool {
        let leads_there = |predicate, FiledRow { key, row, is_static }: &FiledRow| {
            let (static_row, row) = if *is_static { (Some(&**row), None) } else { (None, Some(&**row)) };
            let source = Source { key, key_parts: &self.table.split_key(&key.bytes), static_row, row };
            holds(predicate, &self.table, &source, Tester::Sai)
        };
        self.predicates.iter().filter(|predicate| self.tester(predicate) == Tester::Sai).all(|predicate| {
            let mut attached = self.table.indexes.iter().filter(|index| index.kind != IndexKind::Legacy);
            let index = attached.find(|index| searches(index, predicate));
            index.is_none_or(|index| filed(&index.name).iter().any(|row| leads_there(predicate, row)))
        })
    }

    fn conditions(&self) -> Vec<String> {
        self.on_stored_statics
            .iter()
            .chain(&self.predicates)
            .filter_map(|predicate| text(predicate, &self.table))
            .collect()
    }
}

fn searches(index: &Index, predicate: &Predicate) -> bool {
    let answers = match (predicate.operator, predicate.values.len()) {
        (Operator::Contains, _) => index.target == IndexTarget::Values,
        (Operator::ContainsKey, _) => index.target == IndexTarget::Keys,
        (Operator::Equal, 2) => index.target == IndexTarget::Entries,
        (operator, _) => operator != Operator::In,
    };
    answers && predicate.columns == [index.column]
}

pub fn holds(predicate: &Predicate, table: &Table, source: &Source, tester: Tester) -> bool {
    let found = predicate.columns.iter().map(|id| {
        let column = table.column_by_id(*id)?;
        Some((column, column_value(column, source)?))
    });
    let Some(found) = found.collect::<Option<smallvec::SmallVec<[(&Column, Bytes); 2]>>>() else {
        return false;
    };
    let by_sai = tester == Tester::Sai;
    let (column, value) = &found[0];
    let is_searched = by_sai && analyzer_of(column, IndexTarget::Simple, table).is_some();
    let order = |ty: &CqlType, own: &[u8], wanted: &[u8]| match ty {
        _ if tester == Tester::Legacy => own.cmp(wanted),
        CqlType::Varint if is_searched => by_length(own).cmp(&by_length(wanted)),
        CqlType::Float | CqlType::Double if is_searched => {
            number::floating(own).total_cmp(&number::floating(wanted))
        }
        CqlType::Inet if by_sai => as_ipv6(own).cmp(&as_ipv6(wanted)),
        _ if by_sai && !ty.is_native() && !is_slice(predicate.operator) => own.cmp(wanted),
        _ => ty.compare(own, wanted),
    };
    let compare = |wanted: &[Bytes]| {
        let mut orders =
            found.iter().zip(wanted).map(|((column, own), wanted)| order(&column.ty, own, wanted));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    // It has its own order of long numbers, and of a NaN with a minus sign. A row must pass by both orders.
    if by_sai
        && matches!(column.ty, CqlType::Varint | CqlType::Float | CqlType::Double)
        && !holds(predicate, table, source, Tester::Filter)
    {
        return false;
    }
    // It leaves out an empty value of a type that has none, such as `int`, and of any that is sorted `DESC`.
    let has_empty = !column.descending && (column.ty.is_string() || column.ty == CqlType::Blob);
    if is_searched && value.is_empty() && !has_empty {
        return false;
    }
    let same = |part, target, own: &[u8], wanted: &[u8]| {
        let ty = Operand::new(column, part).ty();
        match analyzer_of(column, target, table).filter(|_| by_sai) {
            Some(options) if ty.is_string() => analyzer::same_term(own, wanted, options),
            Some(_) if *ty == CqlType::Varint => own == wanted,
            _ if target == IndexTarget::Values && tester == Tester::Filter && !column.ty.is_multi_cell() => {
                java::equals(ty, own, wanted)
            }
            _ if by_sai && target == IndexTarget::Entries => own == wanted,
            _ => order(ty, own, wanted).is_eq(),
        }
    };
    let contains =
        |part, target, wanted| members(&column.ty, value, part).any(|own| same(part, target, own, wanted));
    match (predicate.operator, predicate.values.as_slice()) {
        (Operator::In, choices) => choices.chunks(found.len()).any(|choice| compare(choice).is_eq()),
        // It compares the whole of a frozen collection with the element that is wanted.
        (Operator::Contains | Operator::ContainsKey, [wanted]) if by_sai && !column.ty.is_multi_cell() => {
            value == wanted
        }
        (Operator::Contains, [wanted]) => contains(Part::Value, IndexTarget::Values, wanted),
        (Operator::ContainsKey, [wanted]) => contains(Part::Key, IndexTarget::Keys, wanted),
        (Operator::Equal, [wanted]) => same(Part::Whole, IndexTarget::Simple, value, wanted),
        // An index holds a key and its value as one term of bytes.
        (Operator::Equal, [key, _])
            if tester != Tester::Filter && members(&column.ty, value, Part::Key).all(|own| *own != **key) =>
        {
            false
        }
        (Operator::Equal, [key, wanted]) => map_value(Operand::whole(column), value, key)
            .is_some_and(|own| same(Part::Value, IndexTarget::Entries, own, wanted)),
        (operator, wanted) => satisfies(operator, compare(wanted)),
    }
}

/// Sorts numbers rightly unless one has more bytes than it needs, as an `int` that was put in a `varint` has.
fn by_length(number: &[u8]) -> (isize, &[u8]) {
    let sign = if number.first().is_some_and(|first| *first >= 0x80) { -1 } else { 1 };
    (sign * number.len().cast_signed(), number)
}

fn as_ipv6(address: &[u8]) -> Vec<u8> {
    <[u8; 4]>::try_from(address)
        .map_or_else(|_| address.to_vec(), |v4| Ipv4Addr::from(v4).to_ipv6_mapped().octets().into())
}

fn analyzer_of(column: &Column, target: IndexTarget, table: &Table) -> Option<SaiOptions> {
    table.indexes.iter().find_map(|index| match index.kind {
        IndexKind::Sai(options) if index.column == column.id && index.target == target => Some(options),
        _ => None,
    })
}

fn text(predicate: &Predicate, table: &Table) -> Option<String> {
    let column = table.column_by_id(*predicate.columns.first()?)?;
    let (name, symbol) = (quote_name(&column.name), predicate.operator.symbol());
    let literal = |part, value: &Bytes| Operand::new(column, part).ty().literal(value);
    Some(match (predicate.operator, predicate.values.as_slice()) {
        (Operator::Contains, [value]) => format!("{name} {symbol} {}", literal(Part::Value, value)),
        (Operator::ContainsKey, [key]) => format!("{name} {symbol} {}", literal(Part::Key, key)),
        (Operator::Equal, [key, value]) if matches!(column.ty, CqlType::Map { .. }) => {
            format!("{name}[{}] = {}", literal(Part::Key, key), literal(Part::Value, value))
        }
        (Operator::In, choices) => {
            let choices: Vec<String> = choices.iter().map(|choice| literal(Part::Whole, choice)).collect();
            format!("{name} IN ({})", choices.join(", "))
        }
        (_, values) => format!("{name} {symbol} {}", literal(Part::Whole, values.first()?)),
    })
}
