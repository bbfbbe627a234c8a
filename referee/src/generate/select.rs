//! Random SELECTs, and the relations that writes share with them.

use super::dice::{Dice, commas};
use super::schema::{Column, Table, names};
use super::selector;
use super::types::Type;

pub fn any(dice: &Dice, table: &Table) -> String {
    let (mut relations, filters) = restrictions(dice, table);
    let groups = dice.percent(10);
    let selection = match dice.range(0, 19) {
        0 => {
            relations.retain(|relation| !relation.starts_with(['c', 'v', '(']) || dice.percent(20));
            format!("DISTINCT {}", names(&[&table.partition[..], prefix(dice, &table.statics)].concat()))
        }
        1..8 if !groups => "*".into(),
        _ => dice.list(1, 3, || selector::any(dice, table, groups)),
    };
    let mut text = format!("SELECT {}{selection} FROM t", dice.maybe(7, || "JSON ".into()));
    if !relations.is_empty() {
        text += &format!(" WHERE {}", relations.join(" AND "));
    }
    if groups {
        let columns = [&table.partition[..], prefix(dice, &table.clustering)].concat();
        text += &format!(
            " GROUP BY {}",
            if dice.percent(15) { table.column(dice).name } else { names(&columns) }
        );
    }
    text += &dice.maybe(if table.clustering.is_empty() || relations.is_empty() { 2 } else { 20 }, || {
        order(dice, table)
    });
    let limit =
        || if dice.slips() { dice.pick(&["0", "-1", "1.5"]).into() } else { dice.range(1, 4).to_string() };
    text += &dice.maybe(10, || format!(" PER PARTITION LIMIT {}", limit()));
    text += &dice.maybe(20, || format!(" LIMIT {}", limit()));
    text + &dice.maybe(if filters { dice.lean(70, 95) } else { 8 }, || " ALLOW FILTERING".into()) + ";"
}

fn prefix<'a>(dice: &Dice, columns: &'a [Column]) -> &'a [Column] {
    &columns[..dice.index(columns.len() + 1)]
}

fn order(dice: &Dice, table: &Table) -> String {
    let mut columns = prefix(dice, &table.clustering).to_vec();
    if columns.is_empty() {
        columns.push(
            table
                .clustering
                .first()
                .filter(|_| dice.percent(70))
                .cloned()
                .unwrap_or_else(|| table.column(dice)),
        );
    }
    format!(
        " ORDER BY {}",
        commas(columns.iter().map(|c| format!("{}{}", c.name, dice.pick(&["", " ASC", " DESC", " DESC"]))))
    )
}

/// The relations, and whether they probably need filtering.
fn restrictions(dice: &Dice, table: &Table) -> (Vec<String>, bool) {
    let mut relations = match dice.range(0, 9) {
        0..5 => [equalities(dice, &table.partition), clustering(dice, table)].concat(),
        5 => (0..dice.range(1, 2)).map(|_| token(dice, table)).collect(),
        _ => Vec::new(),
    };
    let extra = dice.pick(&[0, 0, 0, 1, 1, 2]);
    for _ in 0..extra {
        let column = match dice.range(0, 9) {
            0..5 if !table.indexed.is_empty() => dice.pick(&table.indexed),
            0..7 if !relations.is_empty() => table.value_column(dice),
            _ => table.column(dice),
        };
        relations.push(relation(dice, &column));
    }
    (relations, extra > 0)
}

/// `=` or `IN` for each column; a slip leaves one out or restricts it some other way.
pub fn equalities(dice: &Dice, columns: &[Column]) -> Vec<String> {
    let restrict = |column: &Column| match dice.range(0, 99) {
        0 => None,
        1 => Some(relation(dice, column)),
        2..17 => Some(membership(dice, &column.name, &column.ty)),
        _ => Some(format!("{} = {}", column.name, column.ty.term(dice))),
    };
    columns.iter().filter_map(restrict).collect()
}

/// Fixes some clustering columns, and may slice the next.
pub fn clustering(dice: &Dice, table: &Table) -> Vec<String> {
    let fixed = prefix(dice, &table.clustering);
    let rest = &table.clustering[fixed.len()..];
    let mut relations = equalities(dice, fixed);
    if rest.is_empty() {
        return relations;
    }
    let is_multi_column = dice.percent(35);
    let bound = |operators: &[&str]| {
        let (columns, operator) = (&rest[..=dice.index(rest.len())], dice.pick(operators));
        let tuple = || format!("({})", commas(columns.iter().map(|column| column.ty.term(dice))));
        match operator {
            _ if !is_multi_column => format!("{} {operator} {}", rest[0].name, rest[0].ty.term(dice)),
            "IN" => format!("({}) IN ({})", names(columns), dice.list(1, 3, tuple)),
            _ => format!("({}) {operator} {}", names(columns), tuple()),
        }
    };
    if is_multi_column && dice.percent(25) {
        relations.push(bound(&["=", "IN"]));
    } else {
        relations
            .extend([[">", ">="], ["<", "<="]].iter().filter(|_| dice.percent(50)).map(|side| bound(side)));
    }
    relations
}

fn token(dice: &Dice, table: &Table) -> String {
    let bound = match dice.range(0, 2) {
        0 => dice.pick(&["0", "-4069959284402364209", "-9223372036854775808", "9223372036854775807"]).into(),
        _ => format!("token({})", commas(table.partition.iter().map(|column| column.ty.term(dice)))),
    };
    let columns = if dice.slips() { table.column(dice).name } else { names(&table.partition) };
    format!("token({columns}) {} {bound}", dice.pick(&["=", "<", "<=", ">", ">="]))
}

fn membership(dice: &Dice, target: &str, ty: &Type) -> String {
    format!("{target} IN ({})", dice.list(u32::from(dice.percent(95)), 3, || ty.term(dice)))
}

pub fn comparison(dice: &Dice, target: &str, ty: &Type) -> String {
    match dice.pick(&["=", "=", "=", "=", "=", "=", "<", "<=", ">", ">=", "IN", "IN", "!="]) {
        "IN" => membership(dice, target, ty),
        operator => format!("{target} {operator} {}", ty.term(dice)),
    }
}

/// Any relation that suits the column's type.
pub fn relation(dice: &Dice, Column { name, ty }: &Column) -> String {
    match (ty.thawed(), dice.range(0, 3)) {
        _ if dice.slips() => {
            format!("{name} {} {}", dice.pick(&["CONTAINS", "CONTAINS KEY", "LIKE"]), ty.term(dice))
        }
        (Type::Map(key, _), 0) => format!("{name} CONTAINS KEY {}", key.term(dice)),
        (Type::Map(key, value), 1) => comparison(dice, &format!("{name}[{}]", key.term(dice)), value),
        (Type::List(element) | Type::Set(element) | Type::Map(_, element), 0..3) => {
            format!("{name} CONTAINS {}", element.term(dice))
        }
        _ => comparison(dice, name, ty),
    }
}
