//! The smallest things that carry a timestamp, and which of two versions wins.

use std::cmp::Ordering;

use super::counter;
use crate::Bytes;
use crate::protocol::{Seconds, Timestamp};
use crate::schema::ColumnId;
use crate::types::CqlType;
use crate::types::number::integer;

/// Whether a cell or row marker lasts, expires, or is a tombstone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Forever,
    Expiring { ttl: u32, expires: Seconds },
    Deleted { at: Seconds },
}

impl Life {
    /// The life of something written `now`. A `ttl` of 0 means none.
    pub fn with_ttl(ttl: u32, now: Seconds) -> Self {
        if ttl == 0 {
            Self::Forever
        } else {
            Self::Expiring { ttl, expires: Seconds(now.0 + i64::from(ttl)) }
        }
    }

    pub fn is_live(self, now: Seconds) -> bool {
        match self {
            Self::Forever => true,
            Self::Expiring { expires, .. } => now < expires,
            Self::Deleted { .. } => false,
        }
    }

    pub fn ttl(self) -> Option<u32> {
        if let Self::Expiring { ttl, .. } = self { Some(ttl) } else { None }
    }

    /// When it died or will die: Cassandra's "local deletion time".
    pub fn end(self) -> Option<Seconds> {
        match self {
            Self::Forever => None,
            Self::Expiring { expires: at, .. } | Self::Deleted { at } => Some(at),
        }
    }

    /// Orders two lives written at the same timestamp: a tombstone beats a TTL, which beats a plain
    /// value; then the later end wins, then the shorter TTL.
    fn rank(self) -> (u8, i64, i64) {
        match self {
            Self::Forever => (0, 0, 0),
            Self::Expiring { ttl, expires } => (1, expires.0, -i64::from(ttl)),
            Self::Deleted { at } => (2, at.0, 0),
        }
    }
}

/// A tombstone over a collection, row, range or partition. Of two, the greater wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deletion {
    pub timestamp: Timestamp,
    /// The server's clock at the delete. `gc_grace_seconds` counts from here.
    pub at: Seconds,
}

impl Deletion {
    /// Whether `deletion` hides something written at `timestamp`. A delete wins a tie.
    pub fn hides(deletion: Option<Self>, timestamp: Timestamp) -> bool {
        deletion.is_some_and(|deletion| timestamp <= deletion.timestamp)
    }
}

/// What INSERT writes to say that a row exists even if all its columns are null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    pub timestamp: Timestamp,
    pub life: Life,
}

impl Marker {
    pub fn newer(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).max_by_key(|marker| (marker.timestamp, marker.life.rank()))
    }
}

/// One version of a column's value, or of one element of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: ColumnId,
    /// Which element of a collection, or field of a user type.
    pub path: Option<Bytes>,
    pub value: Bytes,
    pub timestamp: Timestamp,
    pub life: Life,
}

impl Cell {
    pub fn tombstone(column: ColumnId, path: Option<Bytes>, timestamp: Timestamp, at: Seconds) -> Self {
        Self { column, path, value: Bytes::new(&[]), timestamp, life: Life::Deleted { at } }
    }

    pub fn is_live(&self, now: Seconds) -> bool {
        self.life.is_live(now)
    }

    pub fn is_tombstone(&self) -> bool {
        matches!(self.life, Life::Deleted { .. })
    }

    /// The type of this cell's value in a column of type `ty`. An element of a set has none.
    pub fn value_type<'a>(&self, ty: &'a CqlType) -> Option<&'a CqlType> {
        match (&self.path, ty) {
            (None, _) => Some(ty),
            (Some(_), CqlType::List { element: ty, .. } | CqlType::Map { value: ty, .. }) => Some(ty),
            (Some(path), CqlType::User { .. }) => ty.part_type(integer(path) as usize),
            _ => None,
        }
    }

    /// The key, element or field name of this cell in a column of type `ty`.
    pub fn path_label(&self, ty: &CqlType) -> Option<String> {
        let path = self.path.as_ref()?;
        match ty {
            CqlType::User { definition, .. } => {
                definition.fields.get(integer(path) as usize).map(|(name, _)| name.clone())
            }
            _ => Some(ty.path_type().label(path)),
        }
    }

    /// Last write wins. The clock plays no part, so every replica picks the same version; if all
    /// else ties, the greater bytes win.
    pub fn precedence(&self, other: &Self) -> Ordering {
        (self.timestamp, self.life.rank(), &*self.value).cmp(&(
            other.timestamp,
            other.life.rank(),
            &*other.value,
        ))
    }

    /// Merges two versions of one cell.
    #[must_use]
    pub fn reconcile(&self, other: &Self, is_counter: bool) -> Self {
        let winner = if self.precedence(other).is_ge() { self } else { other };
        match (is_counter, self.is_tombstone(), other.is_tombstone()) {
            (true, false, false) => {
                Self { value: counter::merge(&self.value, &other.value), ..winner.clone() }
            }
            // A deleted counter stays deleted, whatever the timestamps.
            (true, true, false) => self.clone(),
            (true, false, true) => other.clone(),
            _ => winner.clone(),
        }
    }
}
