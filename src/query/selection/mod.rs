//! The select clause: which columns a result has, and what each row puts in them.
//!
//! Replicas return cells. The coordinator puts them back together as values (`cells`), and only then
//! applies functions, aggregates and JSON, so none of those makes a read any cheaper.

mod cells;

use std::rc::Rc;

pub(super) use cells::{Pick, cell_metadata};
pub use cells::{Source, assemble, column_value};

use super::functions::{Accumulator, Action, Environment};
use super::term::{Compiler, Expr, Scope};
use super::{Context, ResultColumn};
use crate::cql::ast::{Select, Term, TermKind};
use crate::data::{Row, Stretch};
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::{ColumnId, Table};
use crate::types::{CqlType, json_key};
use crate::{Bytes, Rng};

const UNDECODED: &str = "Cassandra 5.0 gives this timeuuid a type that cqlsh does not know, so it prints the \
    bytes. Inside toTimestamp(…) it is readable.";

#[derive(Clone)]
pub struct Selection {
    evaluator: Evaluator,
    exprs: Vec<Expr>,
    columns: Vec<ResultColumn>,
    /// For `SELECT JSON`, the columns that are folded into the one that the result has.
    json_fields: Option<Vec<ResultColumn>>,
    fetched: Vec<ColumnId>,
    stretches: Vec<Stretch>,
    is_wildcard: bool,
    aggregates: Vec<(Accumulator, Expr)>,
    /// Columns outside an aggregate show the first row of their group.
    first_row: Option<KeptRow>,
}

#[derive(Clone)]
struct KeptRow {
    key: PartitionKey,
    key_parts: Vec<Bytes>,
    static_row: Option<Row>,
    row: Option<Row>,
}

impl Selection {
    pub fn new(select: &Select, table: &Rc<Table>, cx: &mut Context) -> Result<Self> {
        let mut compiler = Compiler::for_selection(table, cx);
        let is_wildcard = select.selectors.is_empty();
        let (mut exprs, mut columns) = (Vec::new(), Vec::new());
        if is_wildcard {
            exprs.extend((0..table.columns.len()).map(Expr::Column));
            compiler.columns.extend(table.columns.iter().map(|column| column.id));
            columns.extend(
                table
                    .columns
                    .iter()
                    .map(|column| ResultColumn { name: column.name.clone(), ty: column.ty.clone() }),
            );
        }
        for selector in &select.selectors {
            let (mut expr, mut ty) = compiler.compile_selector(&selector.term)?;
            let of_descending = matches!(&selector.term.kind, TermKind::Call(call)
                if call.arguments.iter().any(|argument| compiler.is_descending_column(argument)));
            let is_legacy = match &expr {
                Expr::Aggregate(_) => !of_descending,
                Expr::Call(function, _) => function.action == Action::Reinterpret,
                _ => false,
            };
            if ty == CqlType::Timeuuid && is_legacy && !select.json {
                (expr, ty) = (Expr::Undecoded(Box::new(expr)), CqlType::Text);
            }
            let name = selector.alias.as_deref().map_or_else(|| compiler.text(&selector.term), str::to_owned);
            exprs.push(expr);
            columns.push(ResultColumn { name, ty });
        }
        if exprs.iter().any(|expr| matches!(expr, Expr::Undecoded(_))) {
            cx.notes.push(UNDECODED.to_owned());
        }
        let json_column = || vec![ResultColumn { name: "[json]".to_owned(), ty: CqlType::Text }];
        let json_fields = select.json.then(|| std::mem::replace(&mut columns, json_column()));
        json_fields.iter().flatten().try_for_each(|field| field.ty.check_json_size())?;
        let (fetched, stretches, aggregates) = (compiler.columns, compiler.stretches, compiler.aggregates);
        cx.failed_call = cx.failed_call.take().or(compiler.late_error);
        let evaluator = Evaluator::new(table, cx);
        // Cassandra works out a call on constants before it reads, so it fails even if there is no row.
        for expr in exprs.iter().filter(|expr| matches!(expr, Expr::Call(..)) && is_constant(expr)) {
            let failure = expr.evaluate(&mut evaluator.clone().scope(None, &[])).err();
            cx.failed_call = cx.failed_call.take().or(failure);
        }
        Ok(Self {
            evaluator,
            exprs,
            columns,
            json_fields,
            fetched,
            stretches,
            is_wildcard,
            aggregates,
            first_row: None,
        })
    }

    pub fn columns(&self) -> &[ResultColumn] {
        &self.columns
    }

    pub fn into_columns(self) -> Vec<ResultColumn> {
        self.columns
    }

    /// The table's columns that it reads.
    pub fn fetched(&self) -> &[ColumnId] {
        &self.fetched
    }

    /// What it reads of those with many cells.
    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    pub fn is_aggregate(&self) -> bool {
        !self.aggregates.is_empty()
    }

    pub fn is_wildcard(&self) -> bool {
        self.is_wildcard
    }

    /// Appends the result row for one row of the table.
    pub fn project(&mut self, source: &Source, out: &mut Vec<Option<Bytes>>) -> Result<()> {
        self.append(Some(source), &[], out)
    }

    /// Takes a row into the current group.
    pub fn add(&mut self, source: &Source) -> Result<()> {
        self.first_row.get_or_insert_with(|| KeptRow {
            key: source.key.clone(),
            key_parts: source.key_parts.to_vec(),
            static_row: source.static_row.cloned(),
            row: source.row.cloned(),
        });
        let mut scope = self.evaluator.scope(Some(source), &[]);
        for (accumulator, argument) in &mut self.aggregates {
            if let Some(value) = argument.evaluate(&mut scope)? {
                accumulator.add(&value)?;
            }
        }
        Ok(())
    }

    /// Appends the result row for the current group, which may have no rows, and starts the next.
    pub fn finish_group(&mut self, out: &mut Vec<Option<Bytes>>) -> Result<()> {
        let results = self.aggregates.iter_mut().map(|(accumulator, _)| accumulator.finish());
        let results = results.collect::<Result<Vec<_>>>()?;
        let first = self.first_row.take();
        let source = first.as_ref().map(|first| Source {
            key: &first.key,
            key_parts: &first.key_parts,
            static_row: first.static_row.as_ref(),
            row: first.row.as_ref(),
        });
        self.append(source.as_ref(), &results, out)
    }

    fn append(
        &mut self,
        row: Option<&Source>,
        aggregates: &[Option<Bytes>],
        out: &mut Vec<Option<Bytes>>,
    ) -> Result<()> {
        let start = out.len();
        let mut scope = self.evaluator.scope(row, aggregates);
        for expr in &self.exprs {
            out.push(match (expr, row) {
                (Expr::Column(index), Some(row)) => column_value(&scope.env.table.columns[*index], row),
                _ => expr.evaluate(&mut scope)?,
            });
        }
        if let Some(fields) = &self.json_fields {
            let entries = fields.iter().zip(out.drain(start..)).map(|(field, value)| {
                let json = value.map_or("null".to_owned(), |value| field.ty.to_json(&value));
                format!("{}: {json}", json_key(&field.name))
            });
            let object = format!("{{{}}}", entries.collect::<Vec<_>>().join(", "));
            out.push(Some(object.into()));
        }
        Ok(())
    }
}

/// One expression over a row, as in `GROUP BY floor(time, 1h)`.
#[derive(Clone)]
pub struct Selector {
    evaluator: Evaluator,
    expr: Expr,
    columns: Vec<ColumnId>,
}

impl Selector {
    pub fn new(term: &Term, table: &Rc<Table>, cx: &mut Context) -> Result<Self> {
        let mut compiler = Compiler::for_selection(table, cx);
        let (expr, _) = compiler.compile_selector(term)?;
        let columns = compiler.columns;
        // Cassandra first asks for exactly one clustering column, and the caller does that.
        let is_clustering = |id: &ColumnId| table.clustering().iter().any(|column| column.id == *id);
        let refusal = match &expr {
            _ if !compiler.aggregates.is_empty() => {
                let text = Compiler::for_selection(table, cx).text(term);
                let name = text.split('(').next().unwrap_or_default();
                Some(format!("Aggregate functions are not supported within the GROUP BY clause, got: {name}"))
            }
            _ if !matches!(&columns[..], [only] if is_clustering(only)) => None,
            // The real server throws a ClassCastException.
            _ if matches!(term.kind, TermKind::Cast(..)) => {
                Some("A cast is not supported in the GROUP BY clause".to_owned())
            }
            _ => unordered_call(&expr).map(|call| {
                format!("Only monotonic functions are supported in the GROUP BY clause. Got: {call} ")
            }),
        };
        match refusal {
            None => Ok(Self { evaluator: Evaluator::new(table, cx), expr, columns }),
            Some(message) => Err(Error::invalid(message).at(term.span).hint(
                "A group is a run of neighbouring rows, so the function must keep their order, as floor(column, 1h) does.",
            )),
        }
    }

    pub fn columns(&self) -> &[ColumnId] {
        &self.columns
    }

    pub fn evaluate(&mut self, source: &Source) -> Result<Option<Bytes>> {
        self.expr.evaluate(&mut self.evaluator.scope(Some(source), &[]))
    }
}

fn is_constant(expr: &Expr) -> bool {
    !expr.any(&|part| matches!(part, Expr::Column(_) | Expr::Aggregate(_)))
}

/// The signature of the first function in `expr` that does not keep the order of its argument.
fn unordered_call(expr: &Expr) -> Option<String> {
    let Expr::Call(function, arguments) = expr else { return None };
    if function.is_monotonic() {
        return arguments.iter().find_map(unordered_call);
    }
    let notes: Vec<_> =
        arguments.iter().map(|argument| if is_constant(argument) { "(constant)" } else { "" }).collect();
    (!is_constant(expr)).then(|| function.signature(&notes))
}

/// Rows arrive after planning is over, so `now()` and `uuid()` need a clock and a seed of their own.
#[derive(Clone)]
struct Evaluator {
    table: Rc<Table>,
    partitioner: Partitioner,
    now: Timestamp,
    rng: Rng,
    uuid_clock: i64,
}

impl Evaluator {
    fn new(table: &Rc<Table>, cx: &mut Context) -> Self {
        Self {
            table: table.clone(),
            partitioner: cx.partitioner,
            now: cx.now,
            rng: cx.rng.fork(),
            uuid_clock: *cx.uuid_clock,
        }
    }

    fn scope<'a>(&'a mut self, row: Option<&'a Source<'a>>, aggregates: &'a [Option<Bytes>]) -> Scope<'a> {
        let Self { table, partitioner, now, rng, uuid_clock } = self;
        Scope {
            env: Environment { table, partitioner: *partitioner, now: *now, rng, uuid_clock },
            row,
            aggregates,
        }
    }
}
