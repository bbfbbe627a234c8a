//! One relation of a `WHERE` clause, checked against the columns that it names.

use smallvec::smallvec;

use super::{Edge, Member, Purpose, Restriction, Restrictions, Test, Values, merge};
use crate::cql::ast::{Name, Operator, QualifiedName, Relation, Target, Term, TermKind};
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::protocol::Span;
use crate::query::operand::{Operand, Part, check_ordered, is_slice};
use crate::query::term::{self, Receiver};
use crate::query::{Context, advice, lookup};
use crate::schema::{Column, ColumnKind, IndexKind, Table};
use crate::types::CqlType;

impl<'t> Restrictions<'t> {
    pub(super) fn add_relation(&mut self, relation: &Relation, cx: &mut Context) -> Result<()> {
        let table = self.table;
        self.check_operator(relation)?;
        let restriction = match &relation.target {
            Target::Column(name) if relation.operator == Operator::IsNot => {
                self.not_null.push(lookup::column(table, name)?);
                return Ok(());
            }
            Target::Column(name) | Target::Field(name, _) => single(name, None, relation, table, cx)?,
            Target::Element(name, key) => single(name, Some(key), relation, table, cx)?,
            Target::Columns(names) => tuple(names, relation, table, cx)?,
            Target::Token(names) => {
                let new = token(names, relation, table, cx)?;
                let merged = match self.token.take() {
                    Some(old) => merge::merge(*old, new, true)?,
                    None => new,
                };
                self.token = Some(Box::new(merged));
                return Ok(());
            }
            Target::CustomIndex(index) => return Err(custom_expression(index, table)),
        };
        self.add(restriction)
    }

    /// Counts `ORDER BY column ANN OF` among the restrictions.
    pub fn add_nearest(&mut self, column: &'t Column, span: Span) -> Result<()> {
        let columns = std::slice::from_ref(column);
        self.add(Restriction { columns, is_tuple: false, test: Test::Nearest, span })
    }

    fn check_operator(&self, relation: &Relation) -> Result<()> {
        match relation.operator {
            Operator::NotEqual => Err(Error::invalid(format!(
                "Unsupported \"!=\" relation: {}",
                relation_text(relation)
            ))
            .hint(
                "No key or index can find \"everything but one value\". Ask for the two ranges, < and >, or \
                     list the values that you want with IN. Only an IF condition takes !=.",
            )),
            Operator::IsNot if self.purpose != Purpose::View => Err(Error::invalid(format!(
                "Unsupported restriction: {}",
                relation_text(relation)
            ))
            .hint(
                "IS NOT NULL belongs only in the definition of a materialized view. Read the rows, and skip \
                     the nulls in the application.",
            )),
            Operator::Contains | Operator::ContainsKey if self.purpose.is_write() => {
                let (verb, symbol) = (self.purpose.verb(), relation.operator.symbol());
                Err(Error::invalid(format!("Cannot use {verb} with {symbol}"))
                    .hint(super::refusals::writes_do_not_search(self.table)))
            }
            _ => Ok(()),
        }
    }
}

fn single<'t>(
    name: &Name,
    key: Option<&Term>,
    relation: &Relation,
    table: &'t Table,
    cx: &mut Context,
) -> Result<Restriction<'t>> {
    let (column, operator) = (lookup::column(table, name)?, relation.operator);
    if is_slice(operator) {
        let bare = || "Slice restrictions are not supported on duration columns".to_owned();
        check_ordered(&column.ty, "restrictions", &bare)?;
    }
    let operand = Operand::tested_by(operator, column)?;
    let test = if let Some(key) = key {
        check_map_entry(column, operator)?;
        let key = Operand::new(column, Part::Key).evaluate(key, table, cx)?;
        let value = Operand::new(column, Part::Value).evaluate(&relation.value, table, cx)?;
        Test::Contains(vec![Member::Entry(key, value)])
    } else if operand.part == Part::Whole && column.ty.is_multi_cell() {
        return Err(multi_cell(column, operator));
    } else if operator == Operator::In {
        let choices = operand.choices(&relation.value, table, cx)?;
        one_of(choices.into_iter().map(|choice| smallvec![choice]).collect())
    } else {
        let value = operand.evaluate(&relation.value, table, cx)?;
        match operator {
            Operator::Contains => Test::Contains(vec![Member::Value(value)]),
            Operator::ContainsKey => Test::Contains(vec![Member::Key(value)]),
            Operator::Like => return Err(like(column, relation)),
            _ => compared(operator, smallvec![value]),
        }
    };
    Ok(Restriction { columns: std::slice::from_ref(column), is_tuple: false, test, span: relation.span })
}

fn compared(operator: Operator, values: Values) -> Test {
    if is_slice(operator) { Test::Slice(vec![Edge { operator, values }]) } else { Test::Equal(values) }
}

/// `IN` with one choice is `=` in every respect.
fn one_of(choices: Vec<Values>) -> Test {
    match <[Values; 1]>::try_from(choices) {
        Ok([only]) => Test::Equal(only),
        Err(choices) => Test::In(choices),
    }
}

fn check_map_entry(column: &Column, operator: Operator) -> Result<()> {
    let name = &column.name;
    let message = match column.ty {
        _ if column.descending => format!("Column {name} cannot be used as a map"),
        CqlType::List { .. } => {
            format!("Indexes on list entries ({name}[index] = value) are not currently supported.")
        }
        CqlType::Map { frozen: true, .. } => {
            format!("Map-entry equality predicates on frozen map column {name} are not supported")
        }
        CqlType::Map { .. } if operator == Operator::Equal => return Ok(()),
        CqlType::Map { .. } => "Only EQ relations are supported on map entries".to_owned(),
        _ => format!("Column {name} cannot be used as a map"),
    };
    Err(Error::invalid(message).hint(format!(
        "In WHERE, column[key] takes only =, and only a map that is not frozen; {name} is of type {}. CONTAINS \
         looks for an element of any collection.",
        column.ty
    )))
}

fn multi_cell(column: &Column, operator: Operator) -> Error {
    let (name, ty) = (&column.name, &column.ty);
    let (message, other_way) = if ty.is_collection() {
        let symbol = operator.symbol();
        let message =
            format!("Collection column '{name}' ({ty}) cannot be restricted by a '{symbol}' relation");
        (message, "Look for one element with CONTAINS, or declare")
    } else {
        (format!("Non-frozen UDT column '{name}' ({ty}) cannot be restricted by any relation"), "Declare")
    };
    Error::invalid(message).hint(format!(
        "Each part of {name} is a cell of its own, so there is no one value to compare. {other_way} the column \
         as frozen<{ty}> to compare it whole."
    ))
}

fn like(column: &Column, relation: &Relation) -> Error {
    let message = "LIKE restriction is only supported on properly indexed columns.";
    Error::invalid(format!("{message} {} is not valid.", relation_text(relation))).hint(format!(
        "In 5.0 only the experimental SASI index answers LIKE, and it is off by default. A prefix is a range: \
         {0} >= 'ab' AND {0} < 'ac' finds what starts with ab, cheaply if {0} is a clustering column.",
        quote_name(&column.name)
    ))
}

fn tuple<'t>(
    names: &[Name],
    relation: &Relation,
    table: &'t Table,
    cx: &mut Context,
) -> Result<Restriction<'t>> {
    let columns = clustering_run(names, relation, table)?;
    let test = match (&relation.value.kind, relation.operator) {
        (TermKind::Tuple(choices), Operator::In) => one_of(
            choices.iter().map(|choice| tuple_values(choice, columns, table, cx)).collect::<Result<_>>()?,
        ),
        (_, operator) => compared(operator, tuple_values(&relation.value, columns, table, cx)?),
    };
    Ok(Restriction { columns, is_tuple: true, test, span: relation.span })
}

/// The columns of a tuple, which must follow each other in the clustering.
fn clustering_run<'t>(names: &[Name], relation: &Relation, table: &'t Table) -> Result<&'t [Column]> {
    let mut run: Vec<&Column> = Vec::new();
    for name in names {
        let column = lookup::column(table, name)?;
        let message = if column.kind != ColumnKind::Clustering {
            format!(
                "Multi-column relations can only be applied to clustering columns but was applied to: {name}"
            )
        } else if run.iter().any(|earlier| earlier.id == column.id) {
            format!("Column \"{name}\" appeared twice in a relation: {}", relation_text(relation))
        } else if run.last().is_some_and(|last| last.position + 1 != column.position) {
            let rule = "Clustering columns must appear in the PRIMARY KEY order in multi-column relations";
            format!("{rule}: {}", relation_text(relation))
        } else {
            run.push(column);
            continue;
        };
        return Err(Error::invalid(message).at(name.span).hint(format!(
            "A tuple names a place in the order of a partition's rows, so it lists clustering columns in their \
             order, with no gap. {}",
            advice::layout(table)
        )));
    }
    let start = run.first().map_or(0, |first| first.position);
    Ok(&table.clustering()[start..start + run.len()])
}

fn tuple_values(tuple: &Term, columns: &[Column], table: &Table, cx: &mut Context) -> Result<Values> {
    let TermKind::Tuple(parts) = &tuple.kind else {
        let ty = CqlType::Tuple(columns.iter().map(|column| column.ty.clone()).collect());
        let name = format!("({})", advice::names(columns));
        let packed = term::evaluate(tuple, Receiver::new(&name, &ty), table, cx)?;
        let mut values: Values = packed.iter().flat_map(|packed| ty.unpack(packed)).collect();
        values.resize(columns.len(), None);
        return Ok(values);
    };
    if parts.len() != columns.len() {
        let (wanted, given, text) = (columns.len(), parts.len(), term::text(tuple));
        return Err(Error::invalid(format!(
            "Expected {wanted} elements in value tuple, but got {given}: {text}"
        ))
        .hint(format!("Give one value for each of {}.", advice::names(columns)))
        .at(tuple.span));
    }
    columns.iter().zip(parts).map(|(column, part)| Operand::whole(column).evaluate(part, table, cx)).collect()
}

fn token<'t>(
    names: &[Name],
    relation: &Relation,
    table: &'t Table,
    cx: &mut Context,
) -> Result<Restriction<'t>> {
    let key = table.partition_key();
    let given = names.iter().map(|name| lookup::column(table, name)).collect::<Result<Vec<_>>>()?;
    if !given.iter().map(|column| column.id).eq(key.iter().map(|column| column.id)) {
        let count = |column: &Column| given.iter().filter(|own| own.id == column.id).count();
        let message = if key.iter().any(|column| count(column) == 0) {
            "The token() function must be applied to all partition key components or none of them".to_owned()
        } else if given.iter().any(|column| count(column) > 1) {
            "The token() function contains duplicate partition key components".to_owned()
        } else if given.len() > key.len() {
            "The token() function must contains only partition key components".to_owned()
        } else {
            format!("The token function arguments must be in the partition key order: {}", advice::names(key))
        };
        let hint = format!("A token is the hash of the whole partition key: token({}).", advice::names(key));
        return Err(Error::invalid(message).hint(hint));
    }
    let ty = cx.partitioner.token_type();
    let value = term::evaluate(&relation.value, Receiver::new(&"partition key token", &ty), table, cx)?;
    let test = compared(relation.operator, smallvec![value]);
    Ok(Restriction { columns: key, is_tuple: false, test, span: relation.span })
}

fn custom_expression(index: &QualifiedName, table: &Table) -> Error {
    let name = &index.name;
    let message = match table.indexes.iter().find(|own| own.name == **name).map(|own| own.kind) {
        None => format!("Invalid index expression, index {name} not found for {table}"),
        Some(IndexKind::Legacy) => {
            format!("Only CUSTOM indexes may be used in custom index expressions, {name} is not valid")
        }
        Some(IndexKind::Sai(_)) => format!("Index {name} does not support custom expressions"),
    };
    Error::invalid(message)
        .hint("expr() is for indexes from other makers. Restrict the indexed column itself.")
}

fn target_text(target: &Target) -> String {
    let list = |names: &[Name]| names.iter().map(|name| quote_name(name)).collect::<Vec<_>>().join(", ");
    match target {
        Target::Column(name) => quote_name(name).into_owned(),
        Target::Element(name, key) => format!("{}[{}]", quote_name(name), term::text(key)),
        Target::Field(name, field) => format!("{}.{field}", quote_name(name)),
        Target::Columns(names) => format!("({})", list(names)),
        Target::Token(names) => format!("token({})", list(names)),
        Target::CustomIndex(index) => format!("expr({index})"),
    }
}

/// A relation as Cassandra prints it, in messages and in the definition of a view.
pub fn relation_text(relation: &Relation) -> String {
    format!(
        "{} {} {}",
        target_text(&relation.target),
        relation.operator.symbol(),
        term::text(&relation.value)
    )
}
