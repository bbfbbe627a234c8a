//! Version 1 UUIDs, which carry a time in ticks of 100 ns.

use crate::{Bytes, Rng};

pub const TICKS_PER_MILLI: i64 = 10_000;

/// UUID time starts on 15 October 1582, this many ticks before 1970.
const TICKS_BEFORE_1970: i64 = 122_192_928_000_000_000;

/// The UUID for a time in ticks since 1970. `low_bits` are its clock sequence and node.
pub fn from_ticks(ticks: i64, low_bits: u64) -> Bytes {
    let time = ticks.wrapping_add(TICKS_BEFORE_1970) as u64;
    let high_bits = time << 32 | (time >> 16) & 0xffff_0000 | 0x1000 | (time >> 48) & 0xffff;
    Bytes::new(&(u128::from(high_bits) << 64 | u128::from(low_bits)).to_be_bytes())
}

/// The lowest UUID of a millisecond. The low bytes compare as signed, so the least is 0x80.
pub fn first_of(millis: i64) -> Bytes {
    from_ticks(millis.wrapping_mul(TICKS_PER_MILLI), 0x8080_8080_8080_8080)
}

pub fn last_of(millis: i64) -> Bytes {
    from_ticks(millis.wrapping_add(1).wrapping_mul(TICKS_PER_MILLI).wrapping_sub(1), 0x7f7f_7f7f_7f7f_7f7f)
}

/// Milliseconds since 1970.
pub fn millis(uuid: &[u8]) -> i64 {
    ((time(halves(uuid).0) & 0x0fff_ffff_ffff_ffff) as i64 - TICKS_BEFORE_1970) / TICKS_PER_MILLI
}

/// A version 4 UUID, which carries no time.
pub fn random(rng: &mut Rng) -> Bytes {
    Bytes::new(uuid::Builder::from_random_bytes(rng.u128(..).to_be_bytes()).as_uuid().as_bytes())
}

pub fn version(uuid: &[u8]) -> u8 {
    uuid.get(6).map_or(0, |byte| byte >> 4)
}

pub(super) fn halves(uuid: &[u8]) -> (u64, u64) {
    let bits = uuid.try_into().map_or(0, u128::from_be_bytes);
    ((bits >> 64) as u64, bits as u64)
}

/// A UUID spells its time low part first. This puts the parts in order, under the version.
pub(super) fn time(high_bits: u64) -> u64 {
    high_bits << 48 | (high_bits << 16) & 0xffff_0000_0000 | high_bits >> 32
}
