//! `USING TIMESTAMP` and `USING TTL`.

use crate::cql::ast::{Term, Using};
use crate::data::{Deletion, Life};
use crate::error::{Error, Result};
use crate::protocol::{Seconds, Timestamp};
use crate::query::Context;
use crate::query::term::{self, Receiver};
use crate::schema::Table;
use crate::types::{CqlType, number};

/// Twenty years.
const LONGEST_TTL: i64 = 630_720_000;
/// A stock 5.0 server still writes files that keep a time of expiry in a signed 32-bit number.
const LAST_EXPIRY: i64 = i32::MAX as i64 - 1;

/// What every cell and tombstone of a statement is marked with.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub timestamp: Timestamp,
    /// As written, and so perhaps out of range until [`check`](Self::check) has passed.
    ttl: i64,
    pub now: Seconds,
    /// The statement has its own `USING TIMESTAMP`.
    pub is_explicit: bool,
}

impl Stamp {
    pub fn read(using: &Using, default: Timestamp, table: &Table, cx: &mut Context) -> Result<Self> {
        let mut integer = |term: &Option<Term>, name: &str, ty| match term {
            Some(term) => term::evaluate(term, Receiver::new(&name, ty), table, cx)
                .map(|value| Some(value.map(|value| number::integer(&value)))),
            None => Ok(None),
        };
        let timestamp = match integer(&using.timestamp, "[timestamp]", &CqlType::Bigint)? {
            Some(given) => Timestamp(given.ok_or_else(|| Error::invalid("Invalid null value of timestamp"))?),
            None => default,
        };
        let ttl = integer(&using.ttl, "[ttl]", &CqlType::Int)?;
        let ttl = ttl.map_or(i64::from(table.options.default_time_to_live), |given| given.unwrap_or(0));
        Ok(Self { timestamp, ttl, now: cx.now.seconds(), is_explicit: using.timestamp.is_some() })
    }

    pub fn check(self, using: &Using, table: &Table) -> Result<()> {
        let ttl = self.ttl;
        let (message, hint, term) = if ttl < 0 {
            let message = format!("A TTL must be greater or equal to 0, but was {ttl}");
            (message, "A TTL is in seconds from now, and 0 means never to expire.", &using.ttl)
        } else if ttl > LONGEST_TTL {
            let message = format!("ttl is too large. requested ({ttl}) maximum ({LONGEST_TTL})");
            (message, "A TTL is in seconds, up to 20 years. 0 means never to expire.", &using.ttl)
        } else if ttl > 0 && self.now.0 + ttl > LAST_EXPIRY {
            let default = if using.ttl.is_some() { "" } else { "default " };
            let message = format!(
                "Request on table {}.{} with {default}ttl of {ttl} seconds exceeds maximum supported expiration date of \
                 2038-01-19T03:14:06+00:00. In order to avoid this use a lower TTL, change the expiration date overflow \
                 policy or upgrade to a version where this limitation is fixed. See CASSANDRA-14092 and CASSANDRA-14227 \
                 for more details.",
                table.keyspace, table.name
            );
            (
                message,
                "A stock 5.0 server stores the second of expiry in 32 bits, which run out in 2038.",
                &using.ttl,
            )
        } else if self.timestamp.0 == i64::MIN {
            let message = format!("Out of bound timestamp, must be in [{}, {}]", i64::MIN + 1, i64::MAX);
            (message, "The lowest number is kept to mean \"no timestamp\".", &using.timestamp)
        } else {
            return Ok(());
        };
        let error = Error::invalid(message).hint(hint);
        Err(match term {
            Some(term) => error.at(term.span),
            None => error,
        })
    }

    /// A remark on a timestamp that was probably meant in seconds or milliseconds.
    pub fn remark(self) -> Option<String> {
        let looks_like =
            |per_second: i64| (self.timestamp.0 / per_second).abs_diff(self.now.0) < LONGEST_TTL as u64;
        let unit =
            [(1, "seconds"), (1_000, "milliseconds")].into_iter().find(|(size, _)| looks_like(*size))?.1;
        Some(format!(
            "This timestamp looks like {unit} since 1970, but Cassandra's own are in microseconds. It will lose to \
             every write or delete that was stamped the usual way, even an earlier one."
        ))
    }

    pub fn life(self) -> Life {
        Life::with_ttl(u32::try_from(self.ttl).unwrap_or(0), self.now)
    }

    pub fn deletion(self) -> Deletion {
        Deletion { timestamp: self.timestamp, at: self.now }
    }
}
