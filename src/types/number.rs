//! Numbers: between their bytes, their digits, and something to calculate with.

use bigdecimal::BigDecimal;
use num_bigint::{BigInt, Sign};

use crate::Bytes;
use crate::error::Result;
use crate::limits;

/// A signed big-endian integer of up to eight bytes.
#[inline]
pub fn integer(value: &[u8]) -> i64 {
    match *value {
        [a, b, c, d] => i32::from_be_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => i64::from_be_bytes([a, b, c, d, e, f, g, h]),
        [first, ref rest @ ..] => rest.iter().fold((first as i8).into(), |n, &byte| n << 8 | i64::from(byte)),
        [] => 0,
    }
}

/// The low `width` bytes of an integer.
#[inline]
pub fn integer_bytes(number: i64, width: usize) -> Bytes {
    match width {
        4 => Bytes::new(&(number as i32).to_be_bytes()),
        8 => Bytes::new(&number.to_be_bytes()),
        _ => Bytes::new(&number.to_be_bytes()[8 - width..]),
    }
}

/// A `float` or a `double`, told apart by size.
pub fn floating(value: &[u8]) -> f64 {
    match value.try_into() {
        Ok(float) => f32::from_be_bytes(float).into(),
        Err(_) => f64::from_bits(integer(value) as u64),
    }
}

/// NaN has many encodings, and which one a calculation gives depends on the processor.
pub fn float_bytes(number: f32) -> Bytes {
    Bytes::new(&if number.is_nan() { f32::NAN } else { number }.to_be_bytes())
}

pub fn double_bytes(number: f64) -> Bytes {
    Bytes::new(&if number.is_nan() { f64::NAN } else { number }.to_be_bytes())
}

pub fn varint(value: &[u8]) -> BigInt {
    BigInt::from_signed_bytes_be(value)
}

pub fn varint_bytes(number: &BigInt) -> Bytes {
    Bytes::new(&number.to_signed_bytes_be())
}

/// A decimal is a four-byte scale and a varint: 1.50 is 150 with scale 2.
pub fn decimal(value: &[u8]) -> BigDecimal {
    let (scale, unscaled) = value.split_at(value.len().min(4));
    BigDecimal::new(varint(unscaled), integer(scale))
}

pub fn decimal_bytes(number: &BigDecimal) -> Result<Bytes> {
    let (unscaled, scale) = number.as_bigint_and_scale();
    let scale = i32::try_from(scale).map_err(|_| limits::DIGITS.error())?;
    Ok(Bytes::fused(&scale.to_be_bytes(), &unscaled.to_signed_bytes_be()))
}

/// A decimal as Java and Python both write it: plainly, unless that needs added zeros before the
/// point or more than five after it.
pub fn decimal_text(number: &BigDecimal) -> String {
    let (unscaled, scale) = number.as_bigint_and_scale();
    let sign = if unscaled.sign() == Sign::Minus { "-" } else { "" };
    let digits = unscaled.magnitude().to_string();
    let exponent = digits.len() as i64 - 1 - scale;
    if scale >= 0 && exponent >= -6 {
        format!("{sign}{}", with_point(&digits, exponent))
    } else {
        format!("{sign}{}E{exponent:+}", with_point(&digits, 0))
    }
}

/// Writes `digits` so that the first one stands for that power of ten.
pub(super) fn with_point(digits: &str, exponent: i64) -> String {
    match usize::try_from(exponent) {
        Err(_) => format!("0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        Ok(exponent) if exponent + 1 >= digits.len() => {
            format!("{digits}{}", "0".repeat(exponent + 1 - digits.len()))
        }
        Ok(exponent) => format!("{}.{}", &digits[..=exponent], &digits[exponent + 1..]),
    }
}

/// Splits Rust's `1.50e3` into its digits, less trailing zeros, and its exponent.
pub(super) fn digits_and_exponent(scientific: &str) -> (String, i64) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let mut digits = mantissa.replace('.', "");
    digits.truncate(digits.trim_end_matches('0').len().max(1));
    (digits, exponent.parse().unwrap_or(0))
}
