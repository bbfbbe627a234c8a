//! Arithmetic on decimals. Their scale shows in the result, so it follows Cassandra's rules exactly:
//! 1.50 + 1 is 2.50.

use bigdecimal::BigDecimal;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::failure;
use crate::cql::ast::Arithmetic;
use crate::error::Result;
use crate::limits;

pub const DIVISION_BY_ZERO: &str = "BigInteger divide by zero";

/// Sums and products are rounded to this many digits.
const MAX_PRECISION: i64 = 10_000;
/// Quotients and logarithms get at least this many digits, and at most this many.
const INEXACT_DIGITS: (i64, i64) = (32, 1_000);

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Down,
    HalfUp,
    HalfEven,
}

fn power_of_ten(exponent: i64) -> Result<BigInt> {
    match u32::try_from(exponent) {
        Ok(exponent) if exponent as usize <= limits::DIGITS.count() => Ok(BigInt::from(10).pow(exponent)),
        _ => Err(limits::DIGITS.error()),
    }
}

fn scale(value: &BigDecimal) -> i64 {
    value.fractional_digit_count()
}

/// The number of digits before the point, which is negative below 0.1.
fn magnitude(value: &BigDecimal) -> i64 {
    value.digits() as i64 - scale(value)
}

/// The quotient with `scale` digits after the point.
pub fn divide(left: &BigDecimal, right: &BigDecimal, scale: i64, rounding: Rounding) -> Result<BigDecimal> {
    let ((left, left_scale), (right, right_scale)) =
        (left.as_bigint_and_scale(), right.as_bigint_and_scale());
    if right.is_zero() {
        return Err(failure(DIVISION_BY_ZERO));
    }
    let shift = scale - left_scale + right_scale;
    let (dividend, divisor) =
        (&*left * power_of_ten(shift.max(0))?, &*right * power_of_ten((-shift).max(0))?);
    let quotient = &dividend / &divisor;
    let half = ((&dividend % &divisor).magnitude() * 2_u32).cmp(divisor.magnitude());
    let away = match rounding {
        Rounding::Down => false,
        Rounding::HalfUp => half.is_ge(),
        Rounding::HalfEven => half.is_gt() || half.is_eq() && quotient.bit(0),
    };
    Ok(BigDecimal::new(if away { quotient + dividend.signum() * divisor.signum() } else { quotient }, scale))
}

pub fn rescale(value: &BigDecimal, scale: i64, rounding: Rounding) -> Result<BigDecimal> {
    divide(value, &1.into(), scale, rounding)
}

/// The value times ten to the `scale`, less any fraction.
fn unscaled(value: &BigDecimal, scale: i64) -> Result<BigInt> {
    Ok(rescale(value, scale, Rounding::Down)?.into_bigint_and_scale().0)
}

pub fn truncate(value: &BigDecimal) -> Result<BigInt> {
    unscaled(value, 0)
}

fn round_to_digits(value: BigDecimal, digits: i64, rounding: Rounding) -> Result<BigDecimal> {
    match value.digits() as i64 - digits {
        ..=0 => Ok(value),
        // Rounding 9.99 up adds a digit, so look again.
        excess => round_to_digits(rescale(&value, scale(&value) - excess, rounding)?, digits, rounding),
    }
}

pub fn operate(left: &BigDecimal, operator: Arithmetic, right: &BigDecimal) -> Result<BigDecimal> {
    let common = scale(left).max(scale(right));
    let exact = match operator {
        Arithmetic::Add => BigDecimal::new(unscaled(left, common)? + unscaled(right, common)?, common),
        Arithmetic::Subtract => BigDecimal::new(unscaled(left, common)? - unscaled(right, common)?, common),
        Arithmetic::Multiply => BigDecimal::new(
            unscaled(left, scale(left))? * unscaled(right, scale(right))?,
            scale(left) + scale(right),
        ),
        Arithmetic::Divide => {
            let (least, most) = INEXACT_DIGITS;
            let scale = (least - (magnitude(left) - magnitude(right))).max(common).clamp(least, most);
            return Ok(divide(left, right, scale, Rounding::HalfUp)?.normalized());
        }
        Arithmetic::Remainder if right.is_zero() => {
            return Err(failure(if left.is_zero() { "Division undefined" } else { "Division by zero" }));
        }
        Arithmetic::Remainder => {
            // The whole quotient sheds trailing zeros down to the difference of the scales.
            let whole = divide(left, right, 0, Rounding::Down)?;
            let preferred = scale(left) - scale(right);
            let kept = if whole.is_zero() { preferred } else { preferred.max(scale(&whole.normalized())) };
            let product = operate(&rescale(&whole, kept, Rounding::Down)?, Arithmetic::Multiply, right)?;
            return operate(left, Arithmetic::Subtract, &product);
        }
    };
    round_to_digits(exact, MAX_PRECISION, Rounding::HalfUp)
}

/// Series are summed in fixed point: as whole numbers of a tiny unit.
struct FixedPoint {
    /// The digits that the result keeps.
    digits: i64,
    scale: i64,
    one: BigInt,
}

impl FixedPoint {
    fn for_argument(value: &BigDecimal) -> Result<Self> {
        const GUARD_DIGITS: i64 = 30;
        let digits = (value.digits() as i64).clamp(INEXACT_DIGITS.0, INEXACT_DIGITS.1);
        // The logarithm of a number near 1 starts with as many zeros as that number has digits.
        let scale = 2 * digits + GUARD_DIGITS;
        Ok(Self { digits, scale, one: power_of_ten(scale)? })
    }

    /// For `x` from 1 to 10: twice the sum of `z^n / n` over odd `n`, where `z = (x - 1) / (x + 1)`.
    fn ln(&self, x: &BigInt) -> BigInt {
        let z = (x - &self.one) * &self.one / (x + &self.one);
        let square = &z * &z / &self.one;
        let (mut sum, mut power, mut n) = (BigInt::zero(), z, 1_u32);
        while !power.is_zero() {
            sum += &power / n;
            (power, n) = (power * &square / &self.one, n + 2);
        }
        sum * 2
    }

    fn ln_ten(&self) -> BigInt {
        self.ln(&(&self.one * 10))
    }

    fn result(&self, fixed: BigInt, exponent: i64) -> Result<BigDecimal> {
        round_to_digits(BigDecimal::new(fixed, self.scale - exponent), self.digits, Rounding::HalfEven)
    }
}

pub fn exp(value: &BigDecimal) -> Result<BigDecimal> {
    if value.is_zero() {
        return Ok(1.into());
    }
    if magnitude(value) > 9 {
        return Err(limits::DIGITS.error());
    }
    let fixed = FixedPoint::for_argument(value)?;
    let (x, ln_ten) = (unscaled(value, fixed.scale)?, fixed.ln_ten());
    let (tens, rest) = (&x / &ln_ten, &x % &ln_ten);
    let (mut sum, mut term, mut n) = (BigInt::zero(), fixed.one.clone(), 1_u32);
    while !term.is_zero() {
        sum += &term;
        (term, n) = (term * &rest / &fixed.one / n, n + 1);
    }
    fixed.result(sum, i64::try_from(tens).map_err(|_| limits::DIGITS.error())?)
}

/// The natural logarithm, or the one to base ten.
pub fn log(value: &BigDecimal, base_ten: bool) -> Result<BigDecimal> {
    if !value.is_positive() {
        return Err(failure(if base_ten {
            "Log10 of number zero or less"
        } else {
            "Natural log of number zero or less"
        }));
    }
    let fixed = FixedPoint::for_argument(value)?;
    let (tens, ln_ten) = (magnitude(value) - 1, fixed.ln_ten());
    let ln = fixed.ln(&unscaled(value, fixed.scale - tens)?) + &ln_ten * tens;
    if ln.is_zero() {
        // Cassandra's zero has an odd scale when it comes from a division.
        return Ok(BigDecimal::new(ln, if base_ten { -fixed.digits - 1 } else { 0 }));
    }
    if base_ten && ln == &ln_ten * tens {
        // It divides two rounded logarithms, so only some powers of ten come out without trailing zeros.
        let rounded = |ln: &BigInt| {
            round_to_digits(BigDecimal::new(ln.clone(), fixed.scale), fixed.digits + 2, Rounding::HalfEven)
        };
        let (dividend, divisor, whole) = (rounded(&ln)?, rounded(&ln_ten)?, BigDecimal::from(tens));
        if dividend == &divisor * &whole {
            let kept = (scale(&dividend) - scale(&divisor)).max(scale(&whole.normalized()));
            return rescale(&whole, kept, Rounding::Down);
        }
    }
    fixed.result(if base_ten { ln * &fixed.one / ln_ten } else { ln }, 0)
}
