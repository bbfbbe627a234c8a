//! What is left of a clause once the key has done its part: the tests that each row must pass.

use super::{Member, Restriction, Restrictions, Test, Values, index};
use crate::Bytes;
use crate::cql::ast::Operator;
use crate::error::{Error, Result};
use crate::query::advice;
use crate::schema::{Column, ColumnKind, IndexKind, Predicate};

impl Restrictions<'_> {
    pub fn predicates(&self) -> Result<Vec<Predicate>> {
        let (mut next, mut predicates) = (0, Vec::new());
        for restriction in self.filtered() {
            let first = restriction.first();
            let is_settled = first.kind == ColumnKind::Clustering
                && first.position == next
                && !matches!(restriction.test, Test::Contains(_));
            if is_settled && !self.has_index_for(restriction) {
                next = if restriction.is_slice() { next } else { restriction.end() };
            } else {
                check_filterable(restriction)
                    .and_then(|()| self.check_searchable(restriction))
                    .and_then(|()| add(restriction, &mut predicates))
                    .map_err(|error| error.at(restriction.span))?;
            }
        }
        Ok(predicates)
    }

    /// Everything that a view's definition asks of a row of its base table.
    pub fn view_predicates(&self) -> Result<Vec<Predicate>> {
        let not_null = |column: &&Column| Predicate {
            columns: vec![column.id],
            operator: Operator::IsNot,
            values: Vec::new(),
        };
        let mut predicates: Vec<Predicate> = self.not_null.iter().map(not_null).collect();
        for restriction in &self.list {
            add(restriction, &mut predicates).map_err(|error| error.at(restriction.span))?;
        }
        Ok(predicates)
    }

    fn check_searchable(&self, restriction: &Restriction) -> Result<()> {
        let Test::Equal(values) = &restriction.test else { return Ok(()) };
        let is_long = values.iter().flatten().any(|value| value.len() > usize::from(u16::MAX));
        let mut legacy = self.table.indexes.iter().filter(|own| own.kind == IndexKind::Legacy);
        if is_long && legacy.any(|own| index::helps(own, restriction)) {
            return Err(Error::invalid("Index expression values may not be larger than 64K").hint(
                "An indexed value is the partition key of the index's own table, and has the same limit.",
            ));
        }
        Ok(())
    }
}

fn check_filterable(restriction: &Restriction) -> Result<()> {
    let message = match restriction.test {
        Test::Slice(_) if restriction.is_tuple => {
            "Multi-column slice restrictions cannot be used for filtering."
        }
        Test::In(_) if restriction.columns.len() > 1 => "Multicolumn IN filters are not supported",
        _ => return Ok(()),
    };
    Err(Error::invalid(message).hint(
        "A tuple names a place among a partition's rows, so every clustering column before it needs = or IN. To \
         filter, restrict the columns one by one.",
    ))
}

fn add(restriction: &Restriction, predicates: &mut Vec<Predicate>) -> Result<()> {
    let columns = restriction.columns;
    let mut push = |columns: &[Column], operator, values| {
        predicates.push(Predicate {
            columns: columns.iter().map(|column| column.id).collect(),
            operator,
            values,
        });
    };
    let present = |values: &Values| -> Result<Vec<Bytes>> {
        values.iter().zip(columns).map(|(value, column)| required(value, "value", column)).collect()
    };
    match &restriction.test {
        Test::Equal(values) => {
            for (column, value) in columns.chunks(1).zip(present(values)?) {
                push(column, Operator::Equal, vec![value]);
            }
        }
        Test::In(choices) => {
            let whole = choices.iter().take_while(|choice| choice.iter().all(Option::is_some));
            push(columns, Operator::In, whole.flatten().flatten().cloned().collect());
        }
        Test::Slice(edges) => {
            for edge in edges {
                push(&columns[..edge.values.len()], edge.operator, present(&edge.values)?);
            }
        }
        Test::Contains(members) => {
            for member in members {
                let column = restriction.first();
                let (operator, values) = match member {
                    Member::Value(value) => (Operator::Contains, vec![required(value, "value", column)?]),
                    Member::Key(key) => (Operator::ContainsKey, vec![required(key, "value", column)?]),
                    Member::Entry(key, value) => {
                        let entry =
                            vec![required(key, "map key", column)?, required(value, "map value", column)?];
                        (Operator::Equal, entry)
                    }
                };
                push(columns, operator, values);
            }
        }
        Test::Nearest => {}
    }
    Ok(())
}

pub fn required(value: &Option<Bytes>, what: &str, column: &Column) -> Result<Bytes> {
    value.clone().ok_or_else(|| {
        Error::invalid(format!("Unsupported null {what} for column {}", column.name))
            .hint(advice::NULL_FILTER)
    })
}
