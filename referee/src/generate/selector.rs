//! Random items of a select clause.

use super::dice::Dice;
use super::schema::{Column, Table, names};
use super::types::{self, Type};

pub fn any(dice: &Dice, table: &Table, favour_aggregates: bool) -> String {
    let column = table.column(dice);
    let selector = match dice.range(if favour_aggregates { 0 } else { 10 }, 39) {
        0..13 => aggregate(dice, &column),
        13..16 => {
            let function = dice.pick(&["writetime", "ttl", "maxwritetime"]);
            format!("{function}({})", table.value_column(dice).name)
        }
        16 => format!("token({})", names(&table.partition)),
        17 => format!("{}({})", dice.pick(&["toJson", "to_json"]), column.name),
        18 => format!(
            "CAST({} AS {})",
            column.name,
            if dice.percent(60) { Type::TEXT } else { Type::native(dice) }
        ),
        19 => format!("({}) {}", column.ty, column.ty.literal(dice)),
        20 if dice.percent(50) => format!("({}, {})", column.name, table.column(dice).name),
        20..28 => function(dice, table, &column),
        _ => column.name,
    };
    selector + &dice.maybe(8, || format!(" AS {}", dice.pick(&["x", "Total", "\"My Name\""])))
}

fn aggregate(dice: &Dice, Column { name, ty }: &Column) -> String {
    let functions = ["count", "min", "max", "sum", "avg"];
    match dice.range(0, 3) {
        0 => dice.pick(&["count(*)", "COUNT(1)"]).into(),
        _ => format!(
            "{}({name})",
            dice.pick(if ty.is_number() || dice.slips() { &functions } else { &functions[..3] })
        ),
    }
}

/// A function, operator or accessor that suits the column's type; after a slip, some other type.
fn function(dice: &Dice, table: &Table, Column { name, ty }: &Column) -> String {
    let ty = &if dice.slips() { Type::any(dice) } else { ty.thawed().clone() };
    let call = |functions: &[&str]| format!("{}({name})", dice.pick(functions));
    match (ty, dice.range(0, 3)) {
        (_, 0) if ty.is_number() => call(&["abs", "round", "exp", "log", "log10", "-"]),
        (_, 1) if ty.is_number() => {
            format!("CAST({name} AS {})", dice.pick(&["int", "double", "decimal", "varint", "tinyint"]))
        }
        (_, 2) if ty.is_number() => format!("{name} {} {}", types::operator(dice), table.column(dice).name),
        _ if ty.is_number() => format!("{name} {} {}", types::operator(dice), ty.literal(dice)),
        (Type::Native("timestamp" | "date"), 0) => {
            format!("{name} {} {}", dice.pick(&["+", "-"]), Type::Native("duration").literal(dice))
        }
        (Type::Native("timestamp" | "date" | "timeuuid"), 1..) => {
            call(&["toDate", "to_date", "toTimestamp", "to_unix_timestamp", "minTimeuuid", "max_timeuuid"])
        }
        (Type::Native("text" | "ascii"), 0) => format!("{name} + {}", ty.literal(dice)),
        (Type::Native(native), _) => call(&[&format!("{native}AsBlob"), &format!("{native}_as_blob")]),
        (Type::Set(key) | Type::Map(key, _), 0) => format!("{name}[{}]", key.term(dice)),
        (Type::Set(key) | Type::Map(key, _), 1) => {
            format!(
                "{name}[{}..{}]",
                dice.maybe(70, || key.literal(dice) + " "),
                dice.maybe(70, || key.literal(dice))
            )
        }
        (Type::Map(..), _) => call(&["map_keys", "map_values", "collection_count"]),
        (Type::List(_) | Type::Set(_), _) => call(&[
            "collection_count",
            "collection_min",
            "collection_max",
            "collection_sum",
            "collection_avg",
        ]),
        (Type::Pair, _) => format!("{name}.{}", dice.favour(&["x", "y", "x", "z"])),
        (Type::Vector(_), _) => {
            format!(
                "similarity_{}({name}, {})",
                dice.pick(&["cosine", "euclidean", "dot_product"]),
                ty.literal(dice)
            )
        }
        _ => call(&["to_json"]),
    }
}
