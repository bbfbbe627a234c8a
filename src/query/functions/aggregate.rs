//! `count`, `min`, `max`, `sum` and `avg`. They skip nulls, and a sum or average keeps the type of
//! its column: the average of the ints 1 and 2 is 1.

use bigdecimal::BigDecimal;

use super::Operand;
use super::arithmetic::{from_double, from_long, from_varint};
use super::decimal::{self, Rounding};
use crate::Bytes;
use crate::cql::ast::Arithmetic;
use crate::error::Result;
use crate::types::{CqlType, number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aggregate {
    Count,
    Min,
    Max,
    Sum,
    Average,
}

impl Aggregate {
    pub(super) fn over_elements(self, ty: &CqlType, collection: &[u8]) -> Result<Option<Bytes>> {
        let Some(element) = ty.part_type(0).filter(|_| self != Self::Count) else {
            return Ok(collection.get(..4).map(Bytes::new));
        };
        let mut accumulator = Accumulator::new(self, element.clone());
        ty.parts(collection).flatten().try_for_each(|value| accumulator.add(value))?;
        accumulator.finish()
    }
}

#[derive(Clone)]
pub struct Accumulator {
    aggregate: Aggregate,
    ty: CqlType,
    state: State,
}

#[derive(Clone, Default)]
struct State {
    count: i64,
    extreme: Option<Bytes>,
    whole: i128,
    floating: FloatingSum,
    /// The sum of varints or decimals, or the running average of decimals.
    decimal: BigDecimal,
}

/// Kahan's summation, which carries each addition's rounding error into the next.
#[derive(Clone, Default)]
struct FloatingSum {
    sum: f64,
    error: f64,
    /// The plain sum, which can be infinite where the other is NaN.
    plain: f64,
    /// An average goes on in decimal once its sum has overflowed.
    overflowed: Option<BigDecimal>,
}

impl FloatingSum {
    fn add(&mut self, value: f64, is_average: bool) -> Result<()> {
        let exact = |value| Operand { ty: &CqlType::Double, value: &number::double_bytes(value) }.decimal();
        let corrected = value - self.error;
        let sum = self.sum + corrected;
        if is_average && self.overflowed.is_none() && sum.is_infinite() && value.is_finite() {
            self.overflowed = Some(exact(self.sum)?);
        }
        match &mut self.overflowed {
            Some(total) => *total = decimal::operate(total, Arithmetic::Add, &exact(value)?)?,
            None => {
                (self.sum, self.error, self.plain) = (sum, (sum - self.sum) - corrected, self.plain + value)
            }
        }
        Ok(())
    }

    fn divided_by(&self, count: i64) -> Result<f64> {
        if let Some(total) = &self.overflowed {
            let mean =
                decimal::divide(total, &count.into(), total.fractional_digit_count(), Rounding::HalfEven)?;
            return Ok(Operand { ty: &CqlType::Decimal, value: &number::decimal_bytes(&mean)? }.double());
        }
        let sum = self.sum + self.error;
        Ok(if sum.is_nan() && self.plain.is_infinite() { self.plain } else { sum } / count as f64)
    }
}

impl Accumulator {
    pub fn new(aggregate: Aggregate, ty: CqlType) -> Self {
        Self { aggregate, ty, state: State::default() }
    }

    pub fn add(&mut self, value: &[u8]) -> Result<()> {
        let (state, operand) = (&mut self.state, Operand { ty: &self.ty, value });
        if value.is_empty() && matches!(self.aggregate, Aggregate::Sum | Aggregate::Average) {
            return Ok(());
        }
        state.count += 1;
        match (self.aggregate, &self.ty) {
            (Aggregate::Count, _) => {}
            (Aggregate::Min | Aggregate::Max, ty) => {
                let order = state.extreme.as_ref().map(|extreme| ty.compare(value, extreme));
                if order
                    .is_none_or(|order| order.is_ne() && order.is_lt() == (self.aggregate == Aggregate::Min))
                {
                    state.extreme = Some(Bytes::new(value));
                }
            }
            (Aggregate::Average, CqlType::Decimal) => {
                // Each step is rounded to the scale of the values, so the order of rows matters.
                let gap = decimal::operate(&operand.decimal()?, Arithmetic::Subtract, &state.decimal)?;
                let step = decimal::divide(
                    &gap,
                    &state.count.into(),
                    gap.fractional_digit_count(),
                    Rounding::HalfEven,
                )?;
                state.decimal = decimal::operate(&state.decimal, Arithmetic::Add, &step)?;
            }
            (_, CqlType::Decimal | CqlType::Varint) => {
                state.decimal = decimal::operate(&state.decimal, Arithmetic::Add, &operand.decimal()?)?;
            }
            (_, CqlType::Float | CqlType::Double) => {
                state.floating.add(number::floating(value), self.aggregate == Aggregate::Average)?
            }
            _ => state.whole += i128::from(number::integer(value)),
        }
        Ok(())
    }

    /// The result so far. The accumulator is then ready for the next group.
    pub fn finish(&mut self) -> Result<Option<Bytes>> {
        let state = std::mem::take(&mut self.state);
        let divisor = if self.aggregate == Aggregate::Average { state.count.max(1) } else { 1 };
        Ok(Some(match (self.aggregate, &self.ty) {
            (Aggregate::Count, _) => number::integer_bytes(state.count, 8),
            (Aggregate::Min | Aggregate::Max, _) => return Ok(state.extreme),
            (_, CqlType::Decimal) => number::decimal_bytes(&state.decimal)?,
            (_, CqlType::Varint) => from_varint(&(decimal::truncate(&state.decimal)? / divisor))?,
            (_, ty @ (CqlType::Float | CqlType::Double)) => {
                from_double(state.floating.divided_by(divisor)?, ty)
            }
            (_, ty) => from_long((state.whole / i128::from(divisor)) as i64, ty),
        }))
    }
}
