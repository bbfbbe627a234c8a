//! The whole lab for one question of the page.

use std::rc::Rc;

use super::advice::Case;
use super::{Survey, Typed, Workbench, check, layout, propose, sheet};
use crate::cql::quote_name;
use crate::protocol::modeling::{Question, Report, Study};
use crate::schema::{Column, Table, TableId};

/// A question, with its texts cut into statements.
pub struct Brief<'a> {
    pub question: &'a Question,
    pub definitions: &'a [Typed],
    pub statements: &'a [Typed],
    /// The table to study if the question names none and defines none.
    pub usual: Option<&'a Rc<Table>>,
    pub widest_in: &'a dyn Fn(TableId) -> u64,
}

pub fn report(brief: &Brief, mut bench: Workbench) -> Report {
    let mistake = brief
        .definitions
        .iter()
        .find_map(|typed| bench.define(&typed.text).err().map(|error| typed.mistake(&error, &typed.text)));
    let is_typed = brief.question.typed.is_some();
    let tables: Vec<_> =
        bench.schema.tables().filter(|table| bench.is_stored(table) != is_typed).cloned().collect();
    let named = tables.iter().find(|table| Some(table.table_name()) == brief.question.table);
    let table = named.or(brief.usual.filter(|_| !is_typed)).or(tables.iter().min_by_key(|table| table.id));
    if let Some(table) = table.filter(|table| bench.keyspace.as_ref() != Some(&table.keyspace)) {
        // Queries may name the studied table without its keyspace, and the script must then say USE.
        bench.keyspace = Some(table.keyspace.clone());
        bench.script.push(format!("USE {};", quote_name(&table.keyspace)));
    }
    Report {
        study: table.map(|table| study(table, brief, &bench)),
        tables: tables.iter().map(|table| table.table_name()).collect(),
        mistake,
        script: bench.script.join("\n"),
        clashes: bench.displaced,
    }
}

fn study(table: &Rc<Table>, brief: &Brief, bench: &Workbench) -> Study {
    let survey = &Survey::of(table, bench);
    let (examples, is_own) = (examples(table), brief.question.queries.is_some());
    let offered = Typed::all(&examples, &mut examples.lines().map(str::to_owned)).unwrap_or_default();
    let wanted = if is_own { brief.statements } else { &offered };
    let statements: Vec<_> = wanted.iter().map(|typed| check(typed, bench)).collect();
    let evidence = if is_own { &statements[..] } else { &[] };
    let case = Case { table, survey, statements: evidence, widest_in: (brief.widest_in)(table.id), bench };
    Study {
        layout: layout(table, survey, bench),
        examples,
        proposal: propose(wanted, bench),
        size: sheet(table, &brief.question.figures, survey, bench),
        advice: case.advice(),
        examined: case.examined(),
        checks: statements.into_iter().map(|checked| checked.check).collect(),
    }
}

/// Queries that between them meet each verdict.
fn examples(table: &Table) -> String {
    let test = |column: &Column, operator: &str| format!("{} {operator}", quote_name(&column.name));
    let mut key: Vec<_> = table.partition_key().iter().map(|column| test(column, "= ?")).collect();
    let mut conditions = vec![key.join(" AND ")];
    conditions.extend(
        table.clustering().first().map(|first| format!("{} AND {}", conditions[0], test(first, "> ?"))),
    );
    key.pop();
    key.extend(table.partition_key().last().map(|last| test(last, "IN (?, ?, ?)")));
    conditions.push(key.join(" AND "));
    let regulars = || table.regulars().iter().filter(|_| !table.is_counter());
    let collection = regulars().find(|column| column.ty.is_collection());
    conditions.extend(collection.map(|column| test(column, "CONTAINS ?")));
    let plain = regulars().find(|column| column.ty.is_native() && !column.ty.holds_duration());
    conditions.extend(plain.map(|column| test(column, "= ?")));
    conditions.extend(plain.map(|column| test(column, "= ? ALLOW FILTERING")));
    conditions.iter().map(|own| format!("SELECT * FROM {} WHERE {own};\n", quote_name(&table.name))).collect()
}
