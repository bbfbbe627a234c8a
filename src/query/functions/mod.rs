//! Cassandra's built-in functions, operators and casts, on values whose types are already known.
//!
//! A name stands for a family of [`Function`]s. Most families are a fixed list of overloads
//! (`catalog`); the rest are made to measure from their arguments' types (`generic`). Choosing
//! within a family is the job of `term`.
//!
//! Left out: functions written in Java, and data masking.

mod aggregate;
mod arithmetic;
mod catalog;
mod decimal;
mod generic;
mod math;
mod similarity;
mod time;

pub use aggregate::{Accumulator, Aggregate};
pub use catalog::{Family, casts, count_rows, family, names, negations, operation_name, operations};
pub use generic::{Argument, Generic};
pub use similarity::score;

use crate::cql::ast::Arithmetic;
use crate::cql::quote_name;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{ErrorKind, Timestamp};
use crate::ring::Partitioner;
use crate::schema::{Similarity, Table};
use crate::types::{CqlType, Json, is_wrapped, number, timeuuid};
use crate::{Bytes, Rng};

/// What a function may consult besides its arguments.
pub struct Environment<'a> {
    pub table: &'a Table,
    pub partitioner: Partitioner,
    pub now: Timestamp,
    pub rng: &'a mut Rng,
    pub uuid_clock: &'a mut i64,
}

/// A timeuuid that is later than any before it, even while the clock stands still.
pub fn next_timeuuid(now: Timestamp, uuid_clock: &mut i64, rng: &mut Rng) -> Bytes {
    const VARIANT: u64 = 1 << 63;
    *uuid_clock = now.0.saturating_mul(10).max(uuid_clock.saturating_add(1));
    timeuuid::from_ticks(*uuid_clock, VARIANT | rng.u64(..) >> 2)
}

/// One overload.
#[derive(Clone)]
pub struct Function {
    /// As it was called, in either spelling.
    pub name: String,
    pub parameters: Vec<CqlType>,
    pub returns: CqlType,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// The present moment, as the return type.
    Now,
    Uuid,
    /// The same instant as the return type: `to_date` and its kin.
    ConvertTime,
    FirstTimeuuid,
    LastTimeuuid,
    Floor,
    Token,
    /// The same bytes as the return type: `int_as_blob`, `blob_as_int`.
    Reinterpret,
    Cast,
    Operate(Arithmetic),
    Negate,
    Math(math::Math),
    ToJson,
    FromJson,
    MapKeys,
    MapValues,
    Similarity(Similarity),
    /// Over the rows of a group.
    Aggregate(Aggregate),
    /// Over the elements of one collection.
    Fold(Aggregate),
}

impl Function {
    /// As in `system.abs : (int) -> int`, with any `notes` after the parameters' types.
    pub fn signature(&self, notes: &[&str]) -> String {
        let notes = notes.iter().chain(std::iter::repeat(&""));
        let parameters: Vec<_> =
            self.parameters.iter().zip(notes).map(|(ty, note)| format!("{ty}{note}")).collect();
        format!("system.{} : ({}) -> {}", quote_name(&self.name), parameters.join(", "), self.returns)
    }

    /// Whether a greater first argument never gives a lesser result, as `GROUP BY` requires.
    pub fn is_monotonic(&self) -> bool {
        matches!(self.action, Action::Floor | Action::ConvertTime)
    }

    pub fn call(&self, arguments: &[Option<Bytes>], env: &mut Environment) -> Result<Option<Bytes>> {
        let values: smallvec::SmallVec<[Bytes; 3]> = arguments.iter().flatten().cloned().collect();
        let is_nothing = |value: &Bytes| {
            value.is_empty() && !self.parameters[0].is_string() && self.parameters[0] != CqlType::Blob
        };
        if self.action == Action::ToJson && values.iter().all(is_nothing) {
            return Ok(Some(Bytes::new(b"null")));
        }
        // An empty number or time means nothing, and counts as null.
        let keeps_bytes = matches!(self.action, Action::Token | Action::Reinterpret | Action::ToJson);
        let is_void = |(value, ty): (&Bytes, &CqlType)| value.is_empty() && !keeps_bytes && !ty.is_string();
        if values.len() < arguments.len() || values.iter().zip(&self.parameters).any(is_void) {
            return Ok(None);
        }
        match self.action {
            Action::FromJson => self.parse_json(&values[0]),
            Action::Fold(aggregate) => aggregate.over_elements(&self.parameters[0], &values[0]),
            _ => {
                let result = self.compute(&values, env)?;
                limits::FUNCTION_RESULT.check(result.len()).map(|()| Some(result))
            }
        }
    }

    fn compute(&self, values: &[Bytes], env: &mut Environment) -> Result<Bytes> {
        let operand = |index: usize| Operand { ty: &self.parameters[index], value: &values[index] };
        Ok(match self.action {
            Action::Now if self.returns == CqlType::Timeuuid => {
                next_timeuuid(env.now, env.uuid_clock, env.rng)
            }
            Action::Now => time::from_millis(env.now.millis(), &self.returns),
            Action::Uuid => timeuuid::random(env.rng),
            Action::ConvertTime => time::from_millis(time::millis(operand(0)), &self.returns),
            Action::FirstTimeuuid => timeuuid::first_of(number::integer(&values[0])),
            Action::LastTimeuuid => timeuuid::last_of(number::integer(&values[0])),
            Action::Floor => {
                time::floor(operand(0), &values[1], (values.len() > 2).then(|| operand(2)), &self.returns)?
            }
            Action::Token => env.partitioner.token_value(&env.table.join_key(values)),
            Action::Reinterpret => self.reinterpret(&values[0])?,
            Action::Cast => arithmetic::cast(operand(0), &self.returns)?,
            Action::Operate(operator) => arithmetic::operate(operand(0), operator, operand(1), &self.returns)
                .map_err(|mut error| {
                    if error.kind != ErrorKind::Limit {
                        let (left, symbol, right) = (operand(0).ty, operator.symbol(), operand(1).ty);
                        error.message = format!("the operation '{left} {symbol} {right}' failed: {error}");
                        error.kind = ErrorKind::FunctionFailure;
                    }
                    error
                })?,
            Action::Negate => arithmetic::negate(operand(0))?,
            Action::Math(math) => math.apply(operand(0))?,
            Action::ToJson => Bytes::from(self.parameters[0].to_json(&values[0])),
            Action::MapKeys | Action::MapValues => {
                let parts = self.parameters[0].parts(&values[0]);
                self.returns.pack(parts.skip(usize::from(self.action == Action::MapValues)).step_by(2))
            }
            Action::Similarity(similarity) => {
                number::float_bytes(similarity::call(similarity, &values[0], &values[1], &self.name)?)
            }
            Action::FromJson | Action::Fold(_) | Action::Aggregate(_) => return Err(misplaced_aggregate()),
        })
    }

    fn reinterpret(&self, value: &Bytes) -> Result<Bytes> {
        match self.returns.validate(value) {
            Err(mut error) if error.kind == ErrorKind::Invalid => {
                error.message = format!("In call to function system.{}, value {error}", self.name);
                Err(error)
            }
            checked => checked.map(|()| value.clone()),
        }
    }

    fn parse_json(&self, text: &[u8]) -> Result<Option<Bytes>> {
        let text = CqlType::Text.label(text);
        let failure = |message| Error::new(ErrorKind::FunctionFailure, message);
        let json = Json::parse(&text).map_err(|error| {
            let name = &self.name;
            failure(format!(
                "execution of 'system.{name}[text]' failed: Could not decode JSON string '{text}': {error}"
            ))
        })?;
        self.returns.from_json(&json).map_err(|error| match is_wrapped(&error) {
            true => failure(format!("org.apache.cassandra.serializers.MarshalException: {error}")),
            false => error,
        })
    }
}

pub fn misplaced_aggregate() -> Error {
    Error::invalid("Aggregation function are not supported in the where clause")
        .hint("An aggregate sums up many rows, so it belongs between SELECT and FROM.")
}

/// The sum of two numbers, or two texts joined.
pub fn add(ty: &CqlType, left: &[u8], right: &[u8]) -> Result<Bytes> {
    arithmetic::operate(Operand { ty, value: left }, Arithmetic::Add, Operand { ty, value: right }, ty)
}

/// A value that knows its type.
#[derive(Clone, Copy)]
struct Operand<'a> {
    ty: &'a CqlType,
    value: &'a [u8],
}

/// Java's arithmetic exceptions reach the client as failures of the function.
fn failure(message: &str) -> Error {
    Error::new(ErrorKind::FunctionFailure, message)
}
