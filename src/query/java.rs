//! Where Java shows through: its idea of equal values, and the order of its small hash tables, which decides
//! what Cassandra meets first and how it lists things.

use crate::types::CqlType;

/// How `CONTAINS` looks into a frozen collection: 1.5 is not 1.50, and tuples go by their bytes.
pub fn equals(ty: &CqlType, a: &[u8], b: &[u8]) -> bool {
    match ty {
        CqlType::Decimal | CqlType::Tuple(_) | CqlType::User { .. } => a == b,
        _ if ty.is_collection() => {
            let mut pairs = ty.parts(a).flatten().zip(ty.parts(b).flatten()).enumerate();
            ty.compare(a, b).is_eq()
                && pairs.all(|(index, (a, b))| ty.part_type(index).is_some_and(|ty| equals(ty, a, b)))
        }
        _ => ty.compare(a, b).is_eq(),
    }
}

fn hash(start: u32, units: &mut dyn Iterator<Item = u32>) -> u32 {
    units.fold(start, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit))
}

pub fn string_hash(text: &str) -> u32 {
    hash(0, &mut text.encode_utf16().map(u32::from))
}

/// Of a value, or of a column's name.
pub fn buffer_hash(bytes: &[u8]) -> u32 {
    hash(1, &mut bytes.iter().rev().map(|byte| *byte as i8 as u32))
}

pub fn pair_hash(left: u32, right: u32) -> u32 {
    hash(1, &mut [left, right].into_iter())
}

pub fn bucket(hash: u32, capacity: u32) -> u32 {
    (hash ^ (hash >> 16)) % capacity
}

/// The items as a table holds them that starts with 16 buckets, and doubles when three quarters full.
pub fn in_order<T>(items: impl IntoIterator<Item = T>, hash: impl Fn(&T) -> u32) -> Vec<T> {
    let items = Vec::from_iter(items);
    let capacity = (items.len() * 4).div_ceil(3).next_power_of_two().max(16);
    let mut buckets = Vec::from_iter(std::iter::repeat_with(Vec::new).take(capacity));
    for item in items {
        buckets[bucket(hash(&item), capacity as u32) as usize].push(item);
    }
    buckets.into_iter().flatten().collect()
}

/// The same for columns, whose names are hashed as bytes.
pub fn columns_in_order<T>(columns: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    in_order(columns, |column| buffer_hash(name(column).as_bytes()))
}
