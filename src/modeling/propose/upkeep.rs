//! The price of copies: the batches that keep them in step, shown for one made-up row.

use std::rc::Rc;

use super::Copy;
use super::design::{Design, Feed, spanned};
use crate::cql::ast::{Operator, Relation, Target, Term, TermKind};
use crate::cql::{self, quote_name};
use crate::modeling::Workbench;
use crate::modeling::bind::{SAMPLE_ROW, literal, literal_of, member_type};
use crate::modeling::words::{listed, names};
use crate::protocol::counted;
use crate::protocol::modeling::Upkeep;
use crate::query::Plan;
use crate::schema::{Column, ColumnId, Table};
use crate::types::{CqlType, number};

/// How many elements a collection has in the made-up row.
const ELEMENTS: usize = 3;

/// A row that the wanted queries find, as far as they agree with each other. All is in CQL literals.
pub struct SampleRow {
    pub table: Rc<Table>,
    /// By preference: the first for a column is used.
    values: Vec<(ColumnId, String)>,
    elements: Vec<Element>,
}

struct Element {
    of: ColumnId,
    /// Only in a map.
    key: Option<String>,
    value: String,
}

/// The columns and values of one row of one table. The first `key` of them are its primary key.
struct Write {
    table: String,
    cells: Vec<(String, String)>,
    key: usize,
}

/// A value just beyond a bound, for the types where that is plain.
fn beyond(bound: &Term, ty: &CqlType, step: i64) -> Option<String> {
    let TermKind::Constant(_, text) = &bound.kind else { return None };
    let step = match ty {
        CqlType::Timestamp => 1_000 * step,
        CqlType::Tinyint | CqlType::Smallint | CqlType::Int | CqlType::Bigint | CqlType::Date => step,
        _ if ty.is_number() => return Some((text.parse::<i64>().ok()?.checked_add(step)?).to_string()),
        _ => return None,
    };
    let bytes = ty.from_text(text).ok().filter(|bytes| !bytes.is_empty())?;
    Some(ty.literal(&number::integer_bytes(number::integer(&bytes).checked_add(step)?, bytes.len())))
}

impl SampleRow {
    pub fn new(table: Rc<Table>) -> Self {
        Self { table, values: Vec::new(), elements: Vec::new() }
    }

    pub fn satisfy(&mut self, relations: &[Relation], text: &str) {
        let table = self.table.clone();
        // A function such as now() would give each copy a value of its own.
        let written = |term: &Term| {
            (!matches!(term.kind, TermKind::Call(_))).then(|| spanned(text, term.span).to_owned())
        };
        for Relation { target, operator, value, .. } in relations {
            let (Target::Column(name) | Target::Element(name, _)) = target else { continue };
            let Some(column) = table.column(name) else { continue };
            match (target, operator, &value.kind) {
                (Target::Element(_, key), ..) => self.add_element(column, written(key), written(value)),
                (_, Operator::Contains, _) => self.add_element(column, None, written(value)),
                (_, Operator::ContainsKey, _) => self.add_element(column, written(value), None),
                (_, Operator::Greater, _) => self.prefer(column, beyond(value, &column.ty, 1), false),
                (_, Operator::Less, _) => self.prefer(column, beyond(value, &column.ty, -1), false),
                (_, Operator::In, TermKind::Tuple(choices)) => {
                    self.prefer(column, choices.first().and_then(written), false)
                }
                _ => self.prefer(column, written(value), *operator == Operator::Equal),
            }
        }
    }

    fn prefer(&mut self, column: &Column, value: Option<String>, is_exact: bool) {
        let place = if is_exact { 0 } else { self.values.len() };
        self.values.splice(place..place, value.map(|value| (column.id, value)));
    }

    fn elements_of(&self, column: &Column) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(move |element| element.of == column.id)
    }

    /// What is not given is made up. An element that repeats another is left out.
    fn add_element(&mut self, column: &Column, key: Option<String>, value: Option<String>) {
        let made_up = |is_key, n| member_type(&column.ty, is_key).map(|ty| literal_of(ty, n));
        for n in SAMPLE_ROW..SAMPLE_ROW + 2 * ELEMENTS as u64 {
            let key = key.clone().or_else(|| made_up(true, n));
            let Some(value) = value.clone().or_else(|| made_up(false, n)) else { return };
            if !self.elements_of(column).any(|own| own.value == value || (key.is_some() && own.key == key)) {
                return self.elements.push(Element { of: column.id, key, value });
            }
        }
    }

    fn value(&self, column: &Column) -> String {
        let element =
            |own: &Element| own.key.iter().map(|key| format!("{key}: ")).collect::<String>() + &own.value;
        let elements = self.elements_of(column).map(element).collect::<Vec<_>>().join(", ");
        match (&column.ty, self.values.iter().find(|(id, _)| *id == column.id)) {
            (CqlType::List { .. }, _) if !elements.is_empty() => format!("[{elements}]"),
            _ if !elements.is_empty() => format!("{{{elements}}}"),
            (_, Some((_, value))) => value.clone(),
            _ => literal(column, SAMPLE_ROW),
        }
    }

    fn cell(&self, column: &Column) -> (String, String) {
        (quote_name(&column.name).into_owned(), self.value(column))
    }

    fn writes_to(&self, design: &Design, table: &str) -> Vec<Write> {
        let write = |element: Option<&Element>| {
            let key = design.key().map(|part| {
                let value = match (part.feed, element) {
                    (Feed::Column(id), _) => self.table.column_by_id(id).map(|column| self.value(column)),
                    (Feed::Member { is_key: true, .. }, Some(element)) => element.key.clone(),
                    (Feed::Member { .. }, Some(element)) => Some(element.value.clone()),
                    _ => None,
                };
                (quote_name(&part.name).into_owned(), value.unwrap_or_else(|| "0".to_owned()))
            });
            let cells = key.chain(design.others().map(|column| self.cell(column))).collect();
            Write { table: table.to_owned(), cells, key: design.key().count() }
        };
        match design.unrolled() {
            Some(collection) => self.elements_of(collection).map(Some).map(write).collect(),
            None => vec![write(None)],
        }
    }

    fn write_to_source(&self, bench: &Workbench) -> Write {
        let (table, cells) =
            (&self.table, self.table.columns.iter().map(|column| self.cell(column)).collect());
        Write { table: bench.name_beside(table, &table.name), cells, key: table.primary_key().len() }
    }

    /// Running the batch must not overwrite a row of the user's.
    fn avoid_stored_partitions(&mut self, bench: &Workbench) {
        let table = self.table.clone();
        for n in (2..12).chain((3..10).map(|digits| 10_u64.pow(digits))) {
            let delete = self.write_to_source(bench).delete();
            let Ok((Plan::Write(plan), _)) = cql::parse(&delete).and_then(|own| bench.plan(&own)) else {
                return;
            };
            let key = &plan.mutations[0].partition.key;
            if !bench.world.nodes().iter().any(|node| node.store.may_hold(table.id, key)) {
                return;
            }
            table
                .partition_key()
                .iter()
                .for_each(|column| self.prefer(column, Some(literal(column, n)), true));
        }
    }

    /// `None` if the table has no copies.
    pub(super) fn upkeep(mut self, copies: &[Copy], bench: &Workbench) -> Option<Upkeep> {
        let source = self.table.clone();
        let copies = copies.iter().filter(|copy| copy.design.source.id == source.id);
        let copies: Vec<_> = copies.filter_map(|copy| Some((&copy.design, copy.table.as_ref()?))).collect();
        for collection in copies.iter().filter_map(|(design, _)| design.unrolled()) {
            (self.elements_of(collection).count()..ELEMENTS)
                .for_each(|_| self.add_element(collection, None, None));
        }
        self.avoid_stored_partitions(bench);
        let mut writes = vec![self.write_to_source(bench)];
        let mut shares = vec![format!("1 in {}", source.name)];
        for (design, table) in &copies {
            let own = self.writes_to(design, &bench.name_beside(table, &table.name));
            let each = design.unrolled().map(|column| format!(" (one for each element of {})", column.name));
            shares.push(format!("{} in {}{}", own.len(), table.name, each.unwrap_or_default()));
            writes.extend(own);
        }
        let replicas =
            bench.schema.keyspace(&source.keyspace).map_or(1, |keyspace| keyspace.replication.total());
        let mut why = vec![format!(
            "One row is written {}: {}. With a replication factor of {replicas}, that is {} on disk.",
            counted(writes.len() as u64, "time"),
            listed(&shares),
            counted(writes.len() as u64 * u64::from(replicas), "row")
        )];
        why.extend(cautions(&source, &copies.iter().map(|(design, _)| *design).collect::<Vec<_>>()));
        let has_rows = bench.world.nodes().iter().any(|node| node.store.table_bytes(source.id) > 0);
        why.extend(
            has_rows.then(|| format!("The rows already in {} must be copied over once.", source.name)),
        );
        let batch = |statement: fn(&Write) -> String| {
            let statements: String =
                writes.iter().map(|write| format!("  {};\n", statement(write))).collect();
            format!(
                "BEGIN {}BATCH\n{statements}APPLY BATCH;",
                if source.is_counter() { "COUNTER " } else { "" }
            )
        };
        (!copies.is_empty()).then(|| Upkeep {
            table: source.name.clone(),
            insert: batch(if source.is_counter() { Write::increment } else { Write::insert }),
            delete: batch(Write::delete),
            duplication: writes.len() as u32,
            why,
        })
    }
}

fn cautions(source: &Table, designs: &[&Design]) -> Vec<String> {
    if source.is_counter() {
        return vec![
            "A counter batch has no batch log, so after a failure the copies can drift apart.".to_owned(),
        ];
    }
    let mut cautions = vec![
        "A logged batch reaches every table in the end, though a reader may see one before another."
            .to_owned(),
    ];
    let feeds = |column: &Column, feed| matches!(feed, Feed::Column(id) | Feed::Member { of: id, .. } if id == column.id);
    let is_key = |column: &&Column| designs.iter().any(|own| own.key().any(|part| feeds(column, part.feed)));
    let movable: Vec<_> =
        source.columns.iter().filter(|column| !column.is_primary_key()).filter(is_key).collect();
    if !movable.is_empty() {
        cautions.push(format!(
            "A key cannot be updated or null. To change {}, delete the old copies and insert new ones.",
            names(movable)
        ));
    }
    let unrolled =
        source.columns.iter().filter(|column| designs.iter().any(|own| own.unrolled() == Some(column)));
    cautions.extend(
        unrolled.map(|column| format!("The factor grows with {}, so set a limit on its size.", column.name)),
    );
    cautions
}

impl Write {
    fn condition(&self) -> String {
        let parts = self.cells[..self.key].iter().map(|(name, value)| format!("{name} = {value}"));
        parts.collect::<Vec<_>>().join(" AND ")
    }

    fn insert(&self) -> String {
        let (names, values): (Vec<_>, Vec<_>) = self.cells.iter().cloned().unzip();
        format!("INSERT INTO {} ({})\n    VALUES ({})", self.table, names.join(", "), values.join(", "))
    }

    fn increment(&self) -> String {
        let sums: Vec<_> =
            self.cells[self.key..].iter().map(|(name, _)| format!("{name} = {name} + 1")).collect();
        format!("UPDATE {} SET {} WHERE {}", self.table, sums.join(", "), self.condition())
    }

    fn delete(&self) -> String {
        format!("DELETE FROM {} WHERE {}", self.table, self.condition())
    }
}
