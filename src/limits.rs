//! Ringlab's own limits, which keep a tab alive whatever is typed. They lie well above classroom
//! use, and are not Cassandra's. Past one comes a `Limit` error, and the playground stays usable.
//!
//! A test holds the table in `docs/limits.md` to this list.

use crate::error::{Error, Result};
use crate::protocol::thousands;

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Limit {
    pub most: u64,
    /// It follows the figure. A leading "bytes" is printed in MiB where that is exact.
    what: &'static str,
}

macro_rules! limits {
    ($($(#[doc = $doc:literal])* $name:ident = $most:expr, $what:literal;)*) => {
        $($(#[doc = $doc])* pub const $name: Limit = Limit { most: $most, what: $what };)*

        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    LAB_TEXT = MIB, "bytes in one box of the modeling lab";
    LAB_STATEMENTS = 100, "statements in one box of the modeling lab";
}

impl Limit {
    #[inline]
    pub fn check(self, amount: u64) -> Result<()> {
        if amount > self.most { Err(self.error()) } else { Ok(()) }
    }

    #[cold]
    pub fn error(self) -> Error {
        Error::limit(format!("This is past Ringlab's limit of {}", self.words()))
    }

    /// Such as "128 nodes" or "40 MiB in one command".
    pub fn words(self) -> String {
        match self.what.strip_prefix("bytes") {
            Some(rest) if self.most.is_multiple_of(MIB) => {
                format!("{} MiB{rest}", thousands(self.most / MIB))
            }
            _ => format!("{} {}", thousands(self.most), self.what),
        }
    }
}
