//! Random INSERTs, UPDATEs, DELETEs and batches.

use super::dice::{Dice, commas};
use super::schema::{Column, Table, names};
use super::select;
use super::types::Type;

/// One statement, without its semicolon.
pub fn any(dice: &Dice, table: &Table) -> String {
    match dice.range(0, 9) {
        _ if table.is_counter() && dice.percent(95) => update(dice, table),
        0..5 => insert(dice, table),
        8.. if !table.is_counter() => delete(dice, table),
        _ => update(dice, table),
    }
}

pub fn batch(dice: &Dice, table: &Table) -> String {
    let kind = if table.is_counter() != dice.slips() { "COUNTER " } else { dice.pick(&["", "UNLOGGED "]) };
    let statements: String = (0..dice.range(1, 3)).map(|_| any(dice, table) + "; ").collect();
    format!("BEGIN {kind}BATCH{} {statements}APPLY BATCH;", dice.maybe(10, || using(dice, false)))
}

fn using(dice: &Dice, allows_ttl: bool) -> String {
    let timestamp = format!("TIMESTAMP {}", dice.favour(&["10", "11", "12", "-5", "4000000000000000"]));
    let ttl = format!("TTL {}", dice.favour(&["150", "450", "86450", "0", "-1", "630720001"]));
    match dice.range(0, 4) {
        0 | 1 if allows_ttl || dice.slips() => format!(" USING {ttl}"),
        2 if allows_ttl => format!(" USING {ttl} AND {timestamp}"),
        _ => format!(" USING {timestamp}"),
    }
}

fn value(dice: &Dice, ty: &Type) -> String {
    if dice.percent(8) { "null".into() } else { ty.term(dice) }
}

fn insert(dice: &Dice, table: &Table) -> String {
    let (mut key, mut values) = (table.key(), table.values());
    if !table.statics.is_empty() && dice.percent(15) {
        (key, values) = (table.partition.clone(), table.statics.clone());
    }
    key.retain(|_| !dice.percent(1));
    values.retain(|_| dice.percent(75));
    values.extend(dice.slips().then(|| table.column(dice)));
    let columns = [&key[..], &values].concat();
    let row = if dice.percent(10) {
        let fields =
            commas(columns.iter().map(|column| format!("\"{}\": {}", column.name, column.ty.json(dice))));
        format!("JSON '{{{fields}}}'{}", dice.pick(&["", "", " DEFAULT UNSET", " DEFAULT NULL"]))
    } else {
        let terms = key.iter().map(|c| c.ty.term(dice)).chain(values.iter().map(|c| value(dice, &c.ty)));
        format!("({}) VALUES ({})", names(&columns), commas(terms))
    };
    format!(
        "INSERT INTO t {row}{}{}",
        dice.maybe(8, || " IF NOT EXISTS".into()),
        dice.maybe(dice.lean(20, 40), || using(dice, true))
    )
}

/// Usually distinct columns.
fn targets(dice: &Dice, table: &Table) -> Vec<Column> {
    let mut columns = vec![table.value_column(dice), table.value_column(dice)];
    columns.truncate(if columns[0].name == columns[1].name && dice.percent(90) {
        1
    } else {
        dice.index(2) + 1
    });
    columns
}

/// The key of the row, or perhaps only of the partition if all the `targets` are static.
fn row(dice: &Dice, table: &Table, targets: &[Column]) -> String {
    let all_static =
        targets.iter().all(|target| table.statics.iter().any(|column| column.name == target.name));
    let key = if all_static && dice.percent(85) { table.partition.clone() } else { table.key() };
    let mut relations = select::equalities(dice, &key);
    relations
        .extend((relations.is_empty() || dice.slips()).then(|| select::relation(dice, &table.column(dice))));
    relations.join(" AND ")
}

fn update(dice: &Dice, table: &Table) -> String {
    let targets = targets(dice, table);
    let rarely = if table.is_counter() { 2 } else { 18 };
    format!(
        "UPDATE t{} SET {} WHERE {}{}",
        dice.maybe(rarely, || using(dice, true)),
        commas(targets.iter().map(|column| assignment(dice, column))),
        row(dice, table, &targets),
        dice.maybe(rarely, || conditions(dice, table)),
    )
}

fn assignment(dice: &Dice, Column { name, ty }: &Column) -> String {
    let ty = &if dice.slips() { Type::any(dice) } else { ty.clone() };
    let shape = if dice.percent(10) { ty.thawed() } else { ty };
    match (shape, dice.range(0, 5), element(dice, name, shape)) {
        (Type::Native("counter"), 0..3, _) => format!("{name} = {name} + {}", dice.range(0, 9)),
        (Type::Native("counter"), _, _) => format!("{name} {} {}", dice.pick(&["+=", "-="]), ty.term(dice)),
        (_, 0 | 1, Some((element, ty))) if !matches!(shape, Type::Set(_)) => {
            format!("{element} = {}", value(dice, &ty))
        }
        (Type::List(_), 2, _) => format!("{name} = {} + {name}", ty.term(dice)),
        (Type::Map(key, _), 3, _) => format!("{name} = {name} - {}", Type::Set(key.clone()).term(dice)),
        (Type::List(_) | Type::Set(_), 3, _) => format!("{name} = {name} - {}", ty.term(dice)),
        (Type::List(_) | Type::Set(_) | Type::Map(..), 0..5, _) => {
            format!("{name} = {name} + {}", ty.term(dice))
        }
        _ => format!("{name} = {}", value(dice, ty)),
    }
}

/// A part of a collection or user type, and that part's type.
fn element(dice: &Dice, name: &str, ty: &Type) -> Option<(String, Type)> {
    Some(match ty {
        Type::List(element) => (format!("{name}[{}]", dice.favour(&[0, 0, 1, 2, -1])), (**element).clone()),
        Type::Set(element) => (format!("{name}[{}]", element.term(dice)), (**element).clone()),
        Type::Map(key, value) => (format!("{name}[{}]", key.term(dice)), (**value).clone()),
        Type::Pair => dice.pick(&[(format!("{name}.x"), Type::INT), (format!("{name}.y"), Type::TEXT)]),
        _ => return None,
    })
}

pub fn delete(dice: &Dice, table: &Table) -> String {
    let (columns, relations) = if dice.percent(45) {
        let targets = targets(dice, table);
        let part = |column: &Column| match element(dice, &column.name, &column.ty) {
            Some((element, _)) if dice.percent(50) => element,
            _ => column.name.clone(),
        };
        (commas(targets.iter().map(part)) + " ", row(dice, table, &targets))
    } else {
        let relations = [select::equalities(dice, &table.partition), select::clustering(dice, table)];
        (String::new(), relations.concat().join(" AND "))
    };
    let (using, conditions) =
        (dice.maybe(15, || using(dice, false)), dice.maybe(15, || conditions(dice, table)));
    format!("DELETE {columns}FROM t{using} WHERE {relations}{conditions}")
}

fn conditions(dice: &Dice, table: &Table) -> String {
    let condition = |column: &Column| match element(dice, &column.name, column.ty.thawed()) {
        Some((element, ty)) if dice.percent(40) => select::comparison(dice, &element, &ty),
        _ if dice.percent(25) => format!("{} {} null", column.name, dice.favour(&["=", "!=", "=", ">"])),
        _ => select::relation(dice, column),
    };
    match dice.range(0, 3) {
        0 => " IF EXISTS".into(),
        _ => format!(" IF {}", targets(dice, table).iter().map(condition).collect::<Vec<_>>().join(" AND ")),
    }
}
