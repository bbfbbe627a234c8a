//! Tokens, partition keys, and ranges of them.

use std::cmp::Ordering;

use crate::Bytes;

/// A place on the ring. Its [`Partitioner`](super::Partitioner) knows its range and how it prints.
///
/// Every row in memory has one, and the allocator is slow to find room that is aligned to 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub struct Token(pub i128);

/// A serialized partition key with its token. Partitions sort by token, then by unsigned bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartitionKey {
    pub token: Token,
    pub bytes: Bytes,
}

/// A gap between keys. No key is ever equal to one, so a range needs no "inclusive" flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RingPosition {
    BeforeToken(Token),
    BeforeKey(PartitionKey),
    AfterKey(PartitionKey),
    AfterToken(Token),
}

impl RingPosition {
    pub const START: Self = Self::BeforeToken(Token(i128::MIN));
    pub const END: Self = Self::AfterToken(Token(i128::MAX));

    pub fn token(&self) -> Token {
        self.rank().0
    }

    /// Whether this gap comes before `key`.
    pub fn precedes(&self, key: &PartitionKey) -> bool {
        match self {
            Self::BeforeToken(token) => *token <= key.token,
            Self::BeforeKey(own) => own <= key,
            Self::AfterKey(own) => own < key,
            Self::AfterToken(token) => *token < key.token,
        }
    }

    fn rank(&self) -> (Token, i8, &[u8], i8) {
        match self {
            Self::BeforeToken(token) => (*token, -1, &[], 0),
            Self::BeforeKey(key) => (key.token, 0, &key.bytes, -1),
            Self::AfterKey(key) => (key.token, 0, &key.bytes, 1),
            Self::AfterToken(token) => (*token, 1, &[], 0),
        }
    }
}

impl Ord for RingPosition {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for RingPosition {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The keys between two gaps. It never wraps around the ring.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRange {
    pub start: RingPosition,
    pub end: RingPosition,
}

impl KeyRange {
    pub const ALL: Self = Self { start: RingPosition::START, end: RingPosition::END };

    pub fn contains(&self, key: &PartitionKey) -> bool {
        self.start.precedes(key) && !self.end.precedes(key)
    }

    pub fn is_empty(&self) -> bool {
        self.start >= self.end
    }

    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        Self { start: (&self.start).max(&other.start).clone(), end: (&self.end).min(&other.end).clone() }
    }
}
