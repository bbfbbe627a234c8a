//! `abs`, `exp`, `log`, `log10` and `round`. Each returns the type it was given, so `log(10)` is 2.

use bigdecimal::BigDecimal;

use super::Operand;
use super::arithmetic::{from_double, from_long, from_varint, signed_nan};
use super::decimal::{self, Rounding};
use crate::Bytes;
use crate::error::Result;
use crate::types::{CqlType, number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Math {
    Abs,
    Exp,
    Log,
    Log10,
    Round,
}

impl Math {
    pub(super) fn apply(self, operand: Operand) -> Result<Bytes> {
        let (ty, x) = (operand.ty, operand.double());
        let inexact = |result| match from_double(result, ty) {
            whole if ty.is_integer() => whole,
            floating => signed_nan(floating, &[operand]),
        };
        Ok(match (self, ty) {
            (_, CqlType::Decimal) => number::decimal_bytes(&self.on_decimal(&operand.decimal()?)?)?,
            (_, CqlType::Varint) => from_varint(&decimal::truncate(&self.on_decimal(&operand.decimal()?)?)?)?,
            (Self::Abs, _) if ty.is_integer() => from_long(operand.long()?.wrapping_abs(), ty),
            (Self::Round, _) if ty.is_integer() => Bytes::new(operand.value),
            (Self::Abs, _) => from_double(x.abs(), ty),
            (Self::Exp, _) => inexact(libm::exp(x)),
            (Self::Log, _) => inexact(libm::log(x)),
            (Self::Log10, _) => inexact(libm::log10(x)),
            // Java rounds halves upwards, and to an `int` or a `long`, where large numbers are clamped.
            (Self::Round, _) => {
                let rounded = libm::floor(x) + f64::from(x - libm::floor(x) >= 0.5);
                from_double(
                    if *ty == CqlType::Float { (rounded as i32).into() } else { rounded as i64 as f64 },
                    ty,
                )
            }
        })
    }

    fn on_decimal(self, x: &BigDecimal) -> Result<BigDecimal> {
        match self {
            Self::Abs => Ok(x.abs()),
            Self::Exp => decimal::exp(x),
            Self::Log | Self::Log10 => decimal::log(x, self == Self::Log10),
            Self::Round => decimal::rescale(x, 0, Rounding::HalfUp),
        }
    }
}
