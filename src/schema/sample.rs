//! Made-up values for "Insert a row" and `sim load`, chosen to read well in a picture.

use crate::cql::quote_name;
use crate::schema::{Column, ColumnKind, Table};
use crate::types::CqlType;
use crate::{Bytes, Rng};

const NAMES: [&str; 48] = [
    "Anna", "Ben", "Chloe", "David", "Elena", "Felix", "Greta", "Hugo", "Ines", "Jakob", "Kenji", "Lena",
    "Mateo", "Nora", "Omar", "Priya", "Quinn", "Rosa", "Sami", "Tara", "Umar", "Vera", "Wei", "Ximena",
    "Yusuf", "Zoe", "Amir", "Bianca", "Carlos", "Dara", "Emil", "Fatima", "Gustav", "Hana", "Ivan", "Jia",
    "Kofi", "Lucia", "Milan", "Nadia", "Oskar", "Pia", "Rafael", "Sofia", "Theo", "Una", "Viktor", "Yara",
];
const CITIES: [&str; 11] =
    ["Linz", "Oslo", "Lima", "Porto", "Kyoto", "Accra", "Quito", "Perth", "Graz", "Pune", "Cork"];

/// A value for `column`. In a key column, different `n` give different values.
pub fn value(column: &Column, n: u64, rng: &mut Rng) -> Bytes {
    if !matches!(column.ty, CqlType::Text | CqlType::Ascii) {
        return column.ty.sample(n, rng);
    }
    let words: &[&str] = if column.name.contains("city") { &CITIES } else { &NAMES };
    let (round, word) = (n / words.len() as u64, words[(n % words.len() as u64) as usize]);
    if round == 0 || !column.is_primary_key() {
        return Bytes::new(word.as_bytes());
    }
    Bytes::fused(word.as_bytes(), itoa::Buffer::new().format(round + 1).as_bytes())
}

/// A statement that writes row `n`. With clustering columns, three rows share a partition.
pub fn write_statement(table: &Table, keyspace_in_use: Option<&str>, n: u64) -> String {
    let mut rng = Rng::with_seed(n);
    let mut literal = |column: &Column| {
        let shared = column.kind == ColumnKind::PartitionKey && !table.clustering().is_empty();
        column.ty.literal(&value(column, if shared { n / 3 } else { n }, &mut rng))
    };
    let name = if keyspace_in_use == Some(&table.keyspace) {
        quote_name(&table.name).into_owned()
    } else {
        table.to_string()
    };
    if table.is_counter() {
        let counters = table.columns.iter().filter(|column| !column.is_primary_key());
        let additions: Vec<_> =
            counters.map(|column| format!("{0} = {0} + 1", quote_name(&column.name))).collect();
        let key: Vec<_> = table
            .primary_key()
            .iter()
            .map(|column| format!("{} = {}", quote_name(&column.name), literal(column)))
            .collect();
        return format!("UPDATE {name} SET {} WHERE {};", additions.join(", "), key.join(" AND "));
    }
    let names: Vec<_> = table.columns.iter().map(|column| quote_name(&column.name)).collect();
    let values: Vec<_> = table.columns.iter().map(literal).collect();
    format!("INSERT INTO {name} ({}) VALUES ({});", names.join(", "), values.join(", "))
}
