//! Which partitions a clause reads or writes: a list of keys, or a stretch of the ring.

use smallvec::{SmallVec, smallvec};

use super::{Restriction, Restrictions, Test, Values};
use crate::Bytes;
use crate::data::Clustering;
use crate::error::{Error, Result};
use crate::limits;
use crate::query::advice;
use crate::ring::{KeyRange, PartitionKey, Partitioner, RingPosition};
use crate::schema::{Column, Table};
use crate::types::CqlType;

impl Restrictions<'_> {
    /// The keys that `=` and `IN` name, in the order of their values and not of their tokens.
    pub fn keys(&self, partitioner: Partitioner) -> Result<SmallVec<[PartitionKey; 1]>> {
        let within = self.token.as_ref().map(|_| self.token_bounds(partitioner)).transpose()?;
        let mut keys = SmallVec::new();
        for values in combinations(self.on_key())? {
            let excludes =
                |range: &KeyRange| !wrapping_contains(range, &partitioner.key(self.table.join_key(&values)));
            if within.as_ref().is_some_and(excludes) {
                continue;
            }
            match partition_key(&values, self.table, partitioner) {
                Ok(key) => keys.push(key),
                // A read looks at its rows before it looks at the length of a key.
                Err(_) if !self.purpose.is_write() && self.slices()?.is_empty() => {}
                Err(error) => return Err(error.at(self.on_key()[0].span)),
            }
        }
        Ok(keys)
    }

    /// The stretch of the ring to scan. An end at the lowest token means the end of the ring.
    pub fn key_range(&self, partitioner: Partitioner) -> Result<KeyRange> {
        let mut range = self.token_bounds(partitioner)?;
        if range.end.token() == partitioner.minimum() {
            range.end = RingPosition::END;
        }
        Ok(range)
    }

    fn token_bounds(&self, partitioner: Partitioner) -> Result<KeyRange> {
        let mut range = KeyRange::ALL;
        let Some(token) = &self.token else { return Ok(range) };
        let gap = |values: &Values, after| match &values[0] {
            Some(value) => Ok(partitioner.gap(value, after)),
            None => {
                Err(Error::invalid("Invalid null token value").hint("Every key has a token.").at(token.span))
            }
        };
        match &token.test {
            Test::Equal(values) => range = KeyRange { start: gap(values, false)?, end: gap(values, true)? },
            Test::Slice(edges) => {
                for edge in edges {
                    let end = if edge.is_lower() { &mut range.start } else { &mut range.end };
                    *end = gap(&edge.values, edge.is_lower() != edge.is_inclusive())?;
                }
            }
            _ => {}
        }
        Ok(range)
    }
}

/// A token range that ends before it starts is empty in a scan, but wraps around the ring when it
/// only sifts named keys.
fn wrapping_contains(range: &KeyRange, key: &PartitionKey) -> bool {
    if range.start.token() > range.end.token() {
        return range.start.precedes(key) || !range.end.precedes(key);
    }
    range.contains(key)
}

/// Every way to pick one choice from each of these `=` and `IN` restrictions, in the order of storage
/// and without repeats.
pub(super) fn combinations(restrictions: &[Restriction]) -> Result<SmallVec<[Clustering; 1]>> {
    let mut all: SmallVec<[Clustering; 1]> = smallvec![Clustering::new()];
    let mut longest = 0;
    for restriction in restrictions {
        let choices = restriction.choices().unwrap_or_default();
        longest += choices.iter().map(weight).max().unwrap_or(0);
        if let Some(place) = choices.iter().find_map(|choice| choice.iter().position(Option::is_none)) {
            return Err(null_choice(restriction, place).at(restriction.span));
        }
        if let [only] = choices {
            check_bulk(all.len() as u64 * longest)?;
            all.iter_mut().for_each(|prefix| prefix.extend(only.iter().flatten().cloned()));
            continue;
        }
        let choices = in_storage_order(choices, restriction.columns);
        check_product(all.len(), choices.len()).map_err(|error| error.at(restriction.span))?;
        check_bulk((all.len() * choices.len()) as u64 * longest)?;
        let extended = |prefix: &Clustering, choice: &Values| {
            prefix.iter().chain(choice.iter().flatten()).cloned().collect()
        };
        all = all
            .iter()
            .flat_map(|prefix| choices.iter().map(move |choice| extended(prefix, choice)))
            .collect();
        if all.is_empty() {
            break;
        }
    }
    Ok(all)
}

/// About the memory that these values take in a key.
fn weight(values: &Values) -> u64 {
    values.iter().flatten().map(|value| 24 + value.len() as u64).sum()
}

/// Bounds what the `IN` lists of one statement multiply to.
pub fn check_product(a: usize, b: usize) -> Result<()> {
    limits::IN_ROWS.check(a.saturating_mul(b)).map_err(multiplied)
}

/// Bounds the bytes of all the keys or rows that the `IN` lists of one statement name.
pub fn check_bulk(bytes: u64) -> Result<()> {
    limits::IN_BYTES.check(bytes).map_err(multiplied)
}

fn multiplied(error: Error) -> Error {
    error.hint("The lengths of the lists multiply. Split the statement.")
}

fn in_storage_order<'v>(choices: &'v [Values], columns: &[Column]) -> Vec<&'v Values> {
    let order = |a: &Values, b: &Values| {
        let pairs = columns.iter().zip(a.iter().flatten().zip(b.iter().flatten()));
        let mut orders = pairs.map(|(column, (a, b))| match column.descending {
            true => column.ty.compare(b, a),
            false => column.ty.compare(a, b),
        });
        orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    };
    let mut sorted: Vec<&Values> = choices.iter().collect();
    sorted.sort_by(|a, b| order(a, b));
    sorted.dedup_by(|a, b| order(a, b).is_eq());
    sorted
}

fn null_choice(restriction: &Restriction, place: usize) -> Error {
    let column = &restriction.columns[place];
    let message = match restriction.test {
        _ if !restriction.is_tuple => return null_key(column),
        Test::In(_) => {
            format!("Invalid null value in condition for columns: [{}]", advice::names(restriction.columns))
        }
        _ => format!("Invalid null value for column {}", column.name),
    };
    Error::invalid(message).hint(advice::NULL_KEY)
}

pub fn null_key(column: &Column) -> Error {
    Error::invalid(format!("Invalid null value in condition for column {}", column.name))
        .hint(advice::NULL_KEY)
}

pub fn partition_key(values: &[Bytes], table: &Table, partitioner: Partitioner) -> Result<PartitionKey> {
    check_key_length(values)?;
    let bytes = table.join_key(values);
    if bytes.is_empty() {
        return Err(Error::invalid("Key may not be empty")
            .hint("A partition key of one column needs at least one byte. Other columns may be empty."));
    }
    check_key_length(std::slice::from_ref(&bytes))?;
    Ok(partitioner.key(bytes))
}

/// Checks a partition key or a clustering: each value, then all together.
pub fn check_key_length(values: &[Bytes]) -> Result<()> {
    const LONGEST: usize = u16::MAX as usize;
    let lengths = || values.iter().map(|value| value.len());
    match lengths().chain([lengths().sum()]).find(|length| *length > LONGEST) {
        Some(length) => Err(Error::invalid(format!(
            "Key length of {length} is longer than maximum of {LONGEST}"
        ))
        .hint(
            "A key's length is stored in two bytes. Key the row by a hash, and keep the value in a column.",
        )),
        None => Ok(()),
    }
}

/// A `tinyint` or a tuple may be given as any bytes. Only in the partition key of a write are they checked.
pub fn check_key_bytes(key: &PartitionKey, table: &Table) -> Result<()> {
    for column in table.partition_key().iter().filter(|column| column.ty.takes_any_bytes()) {
        let value = &table.split_key(&key.bytes)[column.position];
        let fault = match &column.ty {
            CqlType::Tuple(fields) => tuple_fault(value, fields.len()),
            _ => (value.len() != 1).then(|| format!("Expected 1 byte for a tinyint ({})", value.len())),
        };
        if let Some(message) = fault {
            let hint =
                format!("{} is of type {}. Write it as such, and not as bytes.", column.name, column.ty);
            return Err(Error::invalid(message).hint(hint));
        }
    }
    Ok(())
}

fn tuple_fault(mut rest: &[u8], fields: usize) -> Option<String> {
    for place in 0..fields {
        let Some((size, after)) = rest.split_first_chunk() else {
            return (!rest.is_empty())
                .then(|| format!("Not enough bytes to read size of {place}th component"));
        };
        let Some(after) = after.get(usize::try_from(i32::from_be_bytes(*size)).unwrap_or(0)..) else {
            return Some(format!("Not enough bytes to read {place}th component"));
        };
        rest = after;
    }
    (!rest.is_empty()).then(|| "Invalid remaining data after end of tuple value".to_owned())
}
