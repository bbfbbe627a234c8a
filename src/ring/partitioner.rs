//! The four ways to turn a key into a token.

use md5::{Digest, Md5};

use super::{PartitionKey, RingPosition, Token, murmur3};
use crate::Bytes;
use crate::error::{Error, Result};
use crate::types::CqlType;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Partitioner {
    #[default]
    Murmur3,
    /// The absolute value of MD5.
    Random,
    /// The key itself. A [`Token`] holds its first 16 bytes; the rest breaks ties, as for any key.
    ByteOrdered,
    /// Ringlab's own, for teaching: tokens 1 to 100.
    Toy,
}

impl Partitioner {
    pub const ALL: [Self; 4] = [Self::Murmur3, Self::Random, Self::ByteOrdered, Self::Toy];

    /// The name that `sim cluster --partitioner` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Murmur3 => "murmur3",
            Self::Random => "random",
            Self::ByteOrdered => "byteordered",
            Self::Toy => "toy",
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|each| each.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::shell(format!("The partitioner must be murmur3, random, byteordered or toy, not '{name}'"))
        })
    }

    pub fn class_name(self) -> &'static str {
        match self {
            Self::Murmur3 => "org.apache.cassandra.dht.Murmur3Partitioner",
            Self::Random => "org.apache.cassandra.dht.RandomPartitioner",
            Self::ByteOrdered => "org.apache.cassandra.dht.ByteOrderedPartitioner",
            Self::Toy => "ringlab.ToyPartitioner",
        }
    }

    pub fn key(self, bytes: Bytes) -> PartitionKey {
        PartitionKey { token: self.token(&bytes), bytes }
    }

    pub fn token(self, key: &[u8]) -> Token {
        if key.is_empty() {
            return self.minimum();
        }
        Token(match self {
            Self::Murmur3 => match murmur3(key).0 {
                i64::MIN => i64::MAX.into(),
                hash => hash.into(),
            },
            Self::Random => i128::from_be_bytes(Md5::digest(key).into()).saturating_abs(),
            Self::ByteOrdered => {
                let mut prefix = [0; 16];
                let length = key.len().min(16);
                prefix[..length].copy_from_slice(&key[..length]);
                i128::from_be_bytes(prefix) ^ i128::MIN
            }
            Self::Toy => match key.try_into().map(i32::from_be_bytes) {
                Ok(small @ 1..=100) => small.into(),
                _ => i128::from(murmur3(key).0.rem_euclid(100) + 1),
            },
        })
    }

    /// The token below every key. As the end of a range it means "to the end of the ring".
    pub fn minimum(self) -> Token {
        Token(match self {
            Self::Murmur3 => i64::MIN.into(),
            Self::Random => -1,
            Self::ByteOrdered => i128::MIN,
            Self::Toy => 0,
        })
    }

    pub fn maximum(self) -> Token {
        Token(match self {
            Self::Murmur3 => i64::MAX.into(),
            Self::Random | Self::ByteOrdered => i128::MAX,
            Self::Toy => 100,
        })
    }

    /// How far round the ring a token lies, from 0 to 1.
    pub fn position(self, token: Token) -> f64 {
        let lowest = self.minimum().0;
        (token.0.max(lowest).abs_diff(lowest) as f64 / self.maximum().0.abs_diff(lowest) as f64).min(1.0)
    }

    pub fn print(self, token: Token) -> String {
        if self != Self::ByteOrdered {
            return { token.0 }.to_string();
        }
        let bytes = (token.0 ^ i128::MIN).to_be_bytes();
        hex::encode(&bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(1, |last| last + 1)])
    }

    /// Reads a node's token as `print` writes it.
    pub fn parse(self, text: &str) -> Result<Token> {
        self.read(text).ok_or_else(|| {
            Error::shell(format!("'{text}' is not a token of the {} partitioner", self.name()))
        })
    }

    fn read(self, text: &str) -> Option<Token> {
        if self == Self::ByteOrdered {
            let bytes = hex::decode(text.trim_start_matches("0x")).ok()?;
            return (bytes.len() <= 16).then(|| self.token(&bytes));
        }
        let token = Token(text.parse().ok()?);
        let lowest = Token(self.minimum().0 + i128::from(self != Self::Murmur3));
        (lowest..=self.maximum()).contains(&token).then_some(token)
    }

    /// The type that CQL's `token()` returns.
    pub fn token_type(self) -> CqlType {
        match self {
            Self::Murmur3 | Self::Toy => CqlType::Bigint,
            Self::Random => CqlType::Varint,
            Self::ByteOrdered => CqlType::Blob,
        }
    }

    /// What CQL's `token()` returns for a serialized key.
    pub fn token_value(self, key: &[u8]) -> Bytes {
        match self {
            Self::Murmur3 | Self::Toy => Bytes::new(&(self.token(key).0 as i64).to_be_bytes()),
            Self::Random => Bytes::new(&num_bigint::BigInt::from(self.token(key).0).to_signed_bytes_be()),
            Self::ByteOrdered => Bytes::new(key),
        }
    }

    /// The gap just before, or just `after`, the keys whose `token()` is `value`.
    pub fn gap(self, value: &[u8], after: bool) -> RingPosition {
        if self == Self::ByteOrdered {
            let key = self.key(Bytes::new(value));
            return if after { RingPosition::AfterKey(key) } else { RingPosition::BeforeKey(key) };
        }
        let number = num_bigint::BigInt::from_signed_bytes_be(value);
        let nearest = if number < 0.into() { i128::MIN } else { i128::MAX };
        let token = Token(i128::try_from(&number).unwrap_or(nearest));
        if after { RingPosition::AfterToken(token) } else { RingPosition::BeforeToken(token) }
    }
}
