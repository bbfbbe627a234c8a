//! Made-up values for the `?` of a statement, so that the planner can judge it and a user can run it.

use super::Workbench;
use crate::Rng;
use crate::cql;
use crate::cql::ast::{Action, Modification, Operator, Relation, Statement, Target, Term, TermKind};
use crate::protocol::Span;
use crate::schema::{Column, Table, sample};
use crate::types::CqlType;

/// The number of the made-up row that `=` finds, and that lies between the ends of a range.
pub const SAMPLE_ROW: u64 = 1;

pub fn literal(column: &Column, n: u64) -> String {
    column.ty.literal(&sample::value(column, n, &mut Rng::with_seed(n)))
}

pub fn literal_of(ty: &CqlType, n: u64) -> String {
    ty.literal(&ty.sample(n, &mut Rng::with_seed(n)))
}

/// The type of a map's keys, or of any collection's values.
pub fn member_type(ty: &CqlType, is_key: bool) -> Option<&CqlType> {
    match ty {
        CqlType::Map { key, value, .. } => Some(if is_key { key } else { value }),
        CqlType::List { element, .. } | CqlType::Set { element, .. } if !is_key => Some(element),
        _ => None,
    }
}

/// A marker that cannot be typed stays, and so does a statement that cannot be read: the planner
/// then says what is wrong.
pub fn fill(text: &str, bench: &Workbench) -> String {
    let mut fills = Fills(Vec::new());
    match cql::parse(text) {
        Ok(Statement::Select(select)) => {
            bench
                .table(&select.table)
                .iter()
                .for_each(|table| fills.relations(&select.relations, table, bench));
            select
                .per_partition_limit
                .iter()
                .chain(&select.limit)
                .for_each(|limit| fills.put(limit, &|| "10".into()));
        }
        Ok(Statement::Modify(modification)) => fills.modification(&modification, bench),
        Ok(Statement::Batch(batch)) => {
            batch.statements.iter().for_each(|each| fills.modification(each, bench))
        }
        _ => {}
    }
    let (mut filled, mut copied) = (String::new(), 0);
    for (span, value) in &fills.0 {
        let before = &text[copied..span.start as usize];
        filled.extend([before, if before.ends_with(char::is_alphanumeric) { " " } else { "" }, value]);
        copied = span.end as usize;
        filled += if text[copied..].starts_with(char::is_alphanumeric) { " " } else { "" };
    }
    filled + &text[copied..]
}

/// In the order of the text.
struct Fills(Vec<(Span, String)>);

impl Fills {
    fn put(&mut self, term: &Term, value: &dyn Fn() -> String) {
        if matches!(term.kind, TermKind::Marker { .. }) {
            let place = self.0.partition_point(|(span, _)| span.start < term.span.start);
            self.0.insert(place, (term.span, value()));
        }
    }

    fn modification(&mut self, modification: &Modification, bench: &Workbench) {
        let Ok(table) = bench.table(&modification.table) else { return };
        let mut set = |name: &str, term: &Term| {
            table.column(name).iter().for_each(|column| self.put(term, &|| literal(column, SAMPLE_ROW)));
        };
        match &modification.action {
            Action::Insert { columns, values } => {
                columns.iter().zip(values).for_each(|(name, term)| set(name, term))
            }
            Action::Update(assignments) => {
                for assignment in assignments {
                    if let Target::Column(name) = &assignment.target {
                        set(name, &assignment.value);
                    }
                }
            }
            _ => {}
        }
        modification.using.ttl.iter().for_each(|ttl| self.put(ttl, &|| "86400".into()));
        modification.using.timestamp.iter().for_each(|at| self.put(at, &|| bench.world.now().0.to_string()));
        self.relations(&modification.relations, &table, bench);
        if let Some(cql::ast::Condition::Columns(conditions)) = &modification.condition {
            self.relations(conditions, &table, bench);
        }
    }

    fn relations(&mut self, relations: &[Relation], table: &Table, bench: &Workbench) {
        for Relation { target, operator, value, .. } in relations {
            let n = match operator {
                Operator::Greater | Operator::GreaterOrEqual => SAMPLE_ROW - 1,
                Operator::Less | Operator::LessOrEqual => SAMPLE_ROW + 1,
                _ => SAMPLE_ROW,
            };
            match (&value.kind, operator) {
                (TermKind::Tuple(choices), Operator::In) => (n..)
                    .zip(choices)
                    .for_each(|(n, choice)| self.operand(target, *operator, choice, n, table, bench)),
                (_, Operator::In) => {
                    if let Some((first, second)) = whole(target, n, table).zip(whole(target, n + 1, table)) {
                        self.put(value, &|| format!("({first}, {second})"));
                    }
                }
                _ => self.operand(target, *operator, value, n, table, bench),
            }
        }
    }

    fn operand(
        &mut self,
        target: &Target,
        operator: Operator,
        term: &Term,
        n: u64,
        table: &Table,
        bench: &Workbench,
    ) {
        let mut member = |name: &str, is_key, term: &Term| {
            let ty = table.column(name).and_then(|column| member_type(&column.ty, is_key));
            ty.iter().for_each(|ty| self.put(term, &|| literal_of(ty, n)));
        };
        match (target, &term.kind) {
            (Target::Column(name), _) if matches!(operator, Operator::Contains | Operator::ContainsKey) => {
                member(name, operator == Operator::ContainsKey, term);
            }
            (Target::Element(name, key), _) => {
                member(name, true, key);
                member(name, false, term);
            }
            (Target::Columns(names), TermKind::Tuple(terms)) => {
                for (name, term) in names.iter().zip(terms) {
                    table.column(name).iter().for_each(|column| self.put(term, &|| literal(column, n)));
                }
            }
            (Target::Token(_), _) => self.put(term, &|| {
                let ring = bench.world.ring();
                let token = ring.tokens()[if n > SAMPLE_ROW { ring.tokens().len() - 1 } else { 0 }].0;
                let is_bytes = ring.partitioner == crate::ring::Partitioner::ByteOrdered;
                format!("{}{}", if is_bytes { "0x" } else { "" }, ring.partitioner.print(token))
            }),
            (_, TermKind::Marker { .. }) => {
                whole(target, n, table).iter().for_each(|value| self.put(term, &|| value.clone()));
            }
            _ => {}
        }
    }
}

/// A value for a column, or for several in parentheses.
fn whole(target: &Target, n: u64, table: &Table) -> Option<String> {
    let of = |name: &cql::ast::Name| table.column(name).map(|column| literal(column, n));
    match target {
        Target::Column(name) => of(name),
        Target::Columns(names) => {
            Some(format!("({})", names.iter().map(of).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => None,
    }
}
