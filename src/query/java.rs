//! The order of Java's small hash tables, which decides what Cassandra meets first and how it lists things.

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

/// The items as a table of the default size holds them.
pub fn in_order<T>(items: impl IntoIterator<Item = T>, hash: impl Fn(&T) -> u32) -> Vec<T> {
    let mut buckets: [Vec<T>; 16] = Default::default();
    for item in items {
        buckets[bucket(hash(&item), 16) as usize].push(item);
    }
    buckets.into_iter().flatten().collect()
}
