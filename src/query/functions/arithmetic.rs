//! Operators and numeric casts, with Java's rules: whole numbers wrap round, and division truncates.

use std::ops::{Add, Div, Mul, Rem, Sub};

use bigdecimal::BigDecimal;
use num_bigint::BigInt;
use num_traits::Zero;

use super::{Operand, decimal, failure, time};
use crate::Bytes;
use crate::cql::ast::Arithmetic;
use crate::error::Result;
use crate::types::{CqlType, number};

/// The bytes in a number of fixed size.
pub fn width(ty: &CqlType) -> Option<usize> {
    match ty {
        CqlType::Tinyint => Some(1),
        CqlType::Smallint => Some(2),
        CqlType::Counter => Some(8),
        _ => ty.fixed_length(),
    }
}

impl Operand<'_> {
    fn is_floating(self) -> bool {
        matches!(self.ty, CqlType::Float | CqlType::Double)
    }

    /// The whole part. A float is clamped to the range; anything else keeps its low 64 bits.
    pub fn long(self) -> Result<i64> {
        Ok(match self.ty {
            _ if self.is_floating() => number::floating(self.value) as i64,
            CqlType::Decimal => {
                low_bits(&decimal::truncate(&number::decimal(self.value))?.to_signed_bytes_be())
            }
            _ => low_bits(self.value),
        })
    }

    pub fn double(self) -> f64 {
        match self.ty {
            _ if self.is_floating() => number::floating(self.value),
            CqlType::Decimal | CqlType::Varint => self.ty.label(self.value).parse().unwrap_or(f64::NAN),
            _ => number::integer(self.value) as f64,
        }
    }

    fn float(self) -> f32 {
        match self.ty {
            _ if self.is_floating() => number::floating(self.value) as f32,
            CqlType::Decimal | CqlType::Varint => self.ty.label(self.value).parse().unwrap_or(f32::NAN),
            _ => number::integer(self.value) as f32,
        }
    }

    /// A float becomes the decimal that it prints as.
    pub fn decimal(self) -> Result<BigDecimal> {
        match self.ty {
            CqlType::Decimal => Ok(number::decimal(self.value)),
            _ if !self.is_floating() => Ok(number::varint(self.value).into()),
            _ if self.double().is_nan() => Err(failure("A NaN cannot be converted into a decimal")),
            _ if self.double().is_infinite() => {
                Err(failure("An infinite number cannot be converted into a decimal"))
            }
            _ => Ok(number::decimal(&CqlType::Decimal.from_text(&self.ty.label(self.value))?)),
        }
    }

    /// An operator widens a number of fixed size to a double first, so the int 2 becomes 2.0.
    fn decimal_operand(self) -> Result<BigDecimal> {
        match width(self.ty) {
            Some(_) => {
                Operand { ty: &CqlType::Double, value: &number::double_bytes(self.double()) }.decimal()
            }
            None => self.decimal(),
        }
    }
}

fn low_bits(integer: &[u8]) -> i64 {
    number::integer(&integer[integer.len().saturating_sub(8)..])
}

/// A whole number as `ty`, which loses the bits that do not fit.
pub fn from_long(value: i64, ty: &CqlType) -> Bytes {
    width(ty).map_or_else(|| number::varint_bytes(&value.into()), |width| number::integer_bytes(value, width))
}

/// Java narrows a double to a `tinyint` or `smallint` by way of an `int`.
pub fn from_double(value: f64, ty: &CqlType) -> Bytes {
    match ty {
        CqlType::Float => number::float_bytes(value as f32),
        CqlType::Double => number::double_bytes(value),
        CqlType::Tinyint | CqlType::Smallint | CqlType::Int => from_long((value as i32).into(), ty),
        _ => from_long(value as i64, ty),
    }
}

/// Gives a result that is NaN the sign that an x86-64 processor gives it: that of the first operand
/// that is NaN, or else minus. The sign is not printed, but it makes another partition key.
pub fn signed_nan(result: Bytes, operands: &[Operand]) -> Bytes {
    let mut nans = operands.iter().filter(|own| own.is_floating() && own.double().is_nan());
    if number::floating(&result).is_nan() && nans.next().is_none_or(|first| first.value[0] >= 0x80) {
        return with_other_sign(&result);
    }
    result
}

fn with_other_sign(floating: &[u8]) -> Bytes {
    let (first, rest) = floating.split_first().unwrap_or((&0, &[]));
    Bytes::fused(&[first ^ 0x80], rest)
}

pub fn from_varint(value: &BigInt) -> Result<Bytes> {
    let bytes = number::varint_bytes(value);
    CqlType::Varint.validate(&bytes).map(|()| bytes)
}

pub fn cast(operand: Operand, to: &CqlType) -> Result<Bytes> {
    Ok(match to {
        CqlType::Text | CqlType::Ascii => Bytes::from(operand.ty.label(operand.value)),
        CqlType::Decimal => number::decimal_bytes(&operand.decimal()?)?,
        CqlType::Float => signed_nan(number::float_bytes(operand.float()), &[operand]),
        CqlType::Double => signed_nan(number::double_bytes(operand.double()), &[operand]),
        _ if operand.is_floating() => from_double(operand.double(), to),
        // Even a varint is reached through a long.
        _ => from_long(operand.long()?, to),
    })
}

pub fn negate(operand: Operand) -> Result<Bytes> {
    match operand.ty {
        CqlType::Decimal => number::decimal_bytes(&-operand.decimal()?),
        CqlType::Varint => from_varint(&-number::varint(operand.value)),
        _ if operand.is_floating() => Ok(with_other_sign(operand.value)),
        ty => Ok(from_long(operand.long()?.wrapping_neg(), ty)),
    }
}

pub fn operate(left: Operand, operator: Arithmetic, right: Operand, returns: &CqlType) -> Result<Bytes> {
    let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
    match returns {
        CqlType::Text | CqlType::Ascii => Ok(Bytes::fused(left.value, right.value)),
        CqlType::Timestamp | CqlType::Date => {
            time::shift(left, right.value, operator == Arithmetic::Subtract)
        }
        CqlType::Float => {
            Ok(signed_nan(number::float_bytes(apply(left.float(), operator, right.float())), &[left, right]))
        }
        CqlType::Double => Ok(signed_nan(
            number::double_bytes(apply(left.double(), operator, right.double())),
            &[left, right],
        )),
        CqlType::Decimal => number::decimal_bytes(&decimal::operate(
            &left.decimal_operand()?,
            operator,
            &right.decimal_operand()?,
        )?),
        CqlType::Varint => match number::varint(right.value) {
            divisor if divides && divisor.is_zero() => Err(failure(decimal::DIVISION_BY_ZERO)),
            right => from_varint(&apply(number::varint(left.value), operator, right)),
        },
        _ => match right.long()? {
            0 if divides => Err(failure("/ by zero")),
            right => Ok(from_long(apply(i128::from(left.long()?), operator, right.into()) as i64, returns)),
        },
    }
}

fn apply<T>(left: T, operator: Arithmetic, right: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder => left % right,
    }
}
