//! Cassandra's variable-length integers: the first byte's leading ones count the bytes that follow.

pub fn write(value: u64, out: &mut Vec<u8>) {
    let extra = ((63 - (value | 1).leading_zeros()) / 7).min(8) as usize;
    let bytes = u128::from(value).to_be_bytes();
    out.push(bytes[15 - extra] | !(0xff_u16 >> extra) as u8);
    bytes[16 - extra..].iter().for_each(|byte| out.push(*byte));
}

pub fn read(input: &mut &[u8]) -> Option<u64> {
    let first = *input.split_off_first()?;
    let extra = first.leading_ones() as usize;
    let high = u64::from(first) & (0xff >> extra);
    Some(input.split_off(..extra)?.iter().fold(high, |value, &byte| value << 8 | u64::from(byte)))
}

/// Zigzag encoding keeps small negative numbers short.
pub fn write_signed(value: i64, out: &mut Vec<u8>) {
    write(((value << 1) ^ (value >> 63)) as u64, out);
}

pub fn read_signed(input: &mut &[u8]) -> Option<i64> {
    read(input).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}
