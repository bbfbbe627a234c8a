//! Reading the calculator's inputs, and refusing those that no table could have.

use super::words::{DAY_SECONDS, MONTH_SECONDS, YEAR_SECONDS, clipped, column_view, names};
use super::{Survey, Workbench};
use crate::error::closest;
use crate::protocol::modeling::{Field, Mistake, Origin, SizedColumn};
use crate::protocol::{counted, thousands};
use crate::schema::{Column, ColumnKind, Table};
use crate::types::CqlType;

const ASSUMED_VALUE_BYTES: u64 = 20;
const ASSUMED_COLLECTION_BYTES: u64 = 100;
const ASSUMED_ROWS: u64 = 1_000;
const LONGEST_KEY_BYTES: u64 = u16::MAX as u64;
const MOST_ROWS: u64 = 1_000_000_000_000;

const COUNT_UNITS: [(&str, u64); 6] = [
    ("", 1),
    ("k", 1_000),
    ("m", 1_000_000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("rows", 1),
];
const BYTE_UNITS: [(&str, u64); 7] =
    [("", 1), ("b", 1), ("bytes", 1), ("kb", 1_000), ("kib", 1 << 10), ("mb", 1_000_000), ("mib", 1 << 20)];
pub const PERIODS: [(&str, u64); 7] = [
    ("second", 1),
    ("minute", 60),
    ("hour", 3_600),
    ("day", DAY_SECONDS),
    ("week", 7 * DAY_SECONDS),
    ("month", MONTH_SECONDS),
    ("year", YEAR_SECONDS),
];

pub type Refusal = (Field, Box<Mistake>);

/// So many new rows in each period.
#[derive(Clone, Copy)]
pub struct Rate {
    pub rows: u64,
    pub period: (&'static str, u64),
}

pub fn refuse(field: Field, message: String, hint: &str) -> Refusal {
    let place = match &field {
        Field::Rows => "Rows".to_owned(),
        Field::Growth => "Growth".to_owned(),
        Field::Column(name) => format!("Column {}", clipped(name, 60)),
    };
    (field, Box::new(Mistake { place, message, hint: hint.to_owned(), excerpt: None }))
}

/// A whole number such as `40000`, `40,000` or `40k`. A point is refused, as is a comma that does
/// not mark thousands: either means one thing in some countries and another in the rest.
fn amount(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let groups: Vec<&str> = number.trim().split([',', '_', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3 && !groups[0].starts_with('0'));
    let digits = groups.concat();
    if groups[0].is_empty() || !is_grouped || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (_, size) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some(digits.parse().unwrap_or(u64::MAX).saturating_mul(*size))
}

fn row_count(text: &str, field: Field) -> Result<u64, Refusal> {
    match amount(text, &COUNT_UNITS) {
        Some(rows @ 1..=MOST_ROWS) => Ok(rows),
        Some(0) | None => Err(refuse(
            field,
            format!("'{}' is not a number of rows", clipped(text.trim(), 40)),
            "Give a whole number of at least 1, such as 40000, 40,000 or 40k.",
        )),
        Some(_) => {
            Err(refuse(field, format!("The calculator takes up to {}", counted(MOST_ROWS, "row")), ""))
        }
    }
}

/// How many different values these columns can take together, if their types make that few.
pub fn possible_values(columns: &[Column]) -> Option<u64> {
    columns.iter().try_fold(1_u64, |product, column| match column.ty {
        CqlType::Boolean => product.checked_mul(2),
        CqlType::Tinyint => product.checked_mul(1 << 8),
        CqlType::Smallint => product.checked_mul(1 << 16),
        CqlType::Int | CqlType::Float | CqlType::Date => product.checked_mul(1 << 32),
        _ => None,
    })
}

pub fn usual_rows(table: &Table, survey: &Survey) -> u64 {
    let assumed = ASSUMED_ROWS.min(possible_values(table.clustering()).unwrap_or(u64::MAX));
    survey.largest.as_ref().map_or(assumed, |largest| largest.rows)
}

pub fn rows(text: &str, table: &Table) -> Result<u64, Refusal> {
    let rows = row_count(text, Field::Rows)?;
    let Some(most) = possible_values(table.clustering()).filter(|most| rows > *most) else { return Ok(rows) };
    let message = format!("A partition of {} cannot hold {}", table.name, counted(rows, "row"));
    let hint = match table.clustering() {
        [] => "The table has no clustering column, so each partition is one row.".to_owned(),
        columns => {
            format!("Its rows differ by {}, which has only {}.", names(columns), counted(most, "value"))
        }
    };
    Err(refuse(Field::Rows, message, &hint))
}

pub fn rate(text: &str, table: &Table) -> Result<Rate, Refusal> {
    let (count, period) = text.split_once('/').or_else(|| text.split_once(" per ")).unwrap_or((text, "day"));
    let typed = period.trim().to_lowercase();
    let mut periods = PERIODS.into_iter().filter(|(name, _)| name.starts_with(&typed));
    let (Some(period), None) = (periods.next(), periods.next()) else {
        let hint = "Write 500/day, or use second, minute, hour, week, month or year.";
        return Err(refuse(Field::Growth, format!("'{}' is not a period", clipped(&typed, 40)), hint));
    };
    let rows = row_count(count, Field::Growth)?;
    if table.clustering().is_empty() {
        let hint = "The table has no clustering column, so each new row is a new partition.";
        return Err(refuse(Field::Growth, format!("A partition of {} cannot grow", table.name), hint));
    }
    Ok(Rate { rows, period })
}

/// The size of every value of a type, if they are all alike.
pub fn fixed_bytes(ty: &CqlType) -> Option<u64> {
    match ty {
        CqlType::Tinyint => Some(1),
        CqlType::Smallint => Some(2),
        CqlType::Date => Some(4),
        CqlType::Time | CqlType::Counter => Some(8),
        _ => ty.fixed_length().map(|length| length as u64),
    }
}

/// A column's size when none is given.
pub fn usual_size(column: &Column, survey: &Survey) -> SizedColumn {
    let stored = survey.column(column);
    let (bytes, origin) = match fixed_bytes(&column.ty) {
        Some(bytes) => (bytes, Origin::Type),
        None if stored.values > 0 => ((stored.bytes + stored.values / 2) / stored.values, Origin::Stored),
        None if column.ty == CqlType::Inet => (4, Origin::Assumed),
        None if column.ty.is_native() => (ASSUMED_VALUE_BYTES, Origin::Assumed),
        None => (ASSUMED_COLLECTION_BYTES, Origin::Assumed),
    };
    SizedColumn { column: column_view(column), bytes, origin }
}

/// The place of the named column in the table, and its size.
pub fn size(name: &str, text: &str, table: &Table, bench: &Workbench) -> Result<(usize, u64), Refusal> {
    let find = |name: &str| table.columns.iter().position(|column| column.name == name);
    let Some(place) = find(name).or_else(|| find(&name.to_lowercase())) else {
        let meant = closest(name, table.columns.iter().map(|column| column.name.as_str()));
        let hint = meant.map(|meant| format!("Did you mean {meant}?")).unwrap_or_default();
        return Err(refuse(
            Field::Column(name.to_owned()),
            format!("{} has no such column", table.name),
            &hint,
        ));
    };
    let column = &table.columns[place];
    let refuse = |message, hint| Err(refuse(Field::Column(column.name.clone()), message, hint));
    let Some(bytes) = amount(text, &BYTE_UNITS) else {
        let hint = "Give a whole number of bytes, such as 55, 2,340 or 2KB.";
        return refuse(format!("'{}' is not a size", clipped(text.trim(), 40)), hint);
    };
    let largest_write = bench.world.settings.max_mutation_size.0.min(i32::MAX as u64);
    match fixed_bytes(&column.ty) {
        Some(fixed) if fixed != bytes => refuse(
            format!("Every {} takes {}, not {}", column.ty, counted(fixed, "byte"), thousands(bytes)),
            "",
        ),
        _ if column.ty == CqlType::Inet && !(4..=16).contains(&bytes) => {
            refuse("An inet takes 4 bytes, or 16 for IPv6".to_owned(), "")
        }
        _ if column.is_primary_key() && bytes > LONGEST_KEY_BYTES => refuse(
            format!("A key can have at most {}", counted(LONGEST_KEY_BYTES, "byte")),
            "A key's length is stored in two bytes.",
        ),
        _ if column.kind == ColumnKind::PartitionKey && table.partition_key().len() == 1 && bytes == 0 => {
            refuse("A partition key cannot be empty".to_owned(), "")
        }
        _ if bytes > if column.ty.is_multi_cell() { i32::MAX as u64 } else { largest_write } => refuse(
            format!("A value of {} cannot be written", counted(bytes, "byte")),
            "It is larger than max_mutation_size. Split it over several rows.",
        ),
        _ => Ok((place, bytes)),
    }
}
