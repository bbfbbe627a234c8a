//! The Bloom filter: a few bits for each key that can say "certainly not here" without a seek.

use crate::ring::murmur3;

/// Spare bits, which keep a tiny filter honest.
const EXCESS_BITS: u64 = 20;
const MOST_BITS_PER_KEY: u32 = 20;

/// Sized and hashed as Cassandra's is. With no hashes it says "maybe" to everything.
pub struct Bloom {
    words: Vec<u64>,
    pub hashes: u32,
}

/// The two halves of a key's Murmur3 hash, from which every filter derives its bits.
#[derive(Clone, Copy)]
pub struct KeyHash(i64, i64);

impl KeyHash {
    pub fn of(key: &[u8]) -> Self {
        let (step, start) = murmur3(key);
        Self(start, step)
    }
}

impl Bloom {
    pub fn new(keys: u64, false_positive_chance: f64) -> Self {
        if false_positive_chance >= 1.0 {
            return Self { words: Vec::new(), hashes: 0 };
        }
        let (bits_per_key, hashes) = shape(false_positive_chance);
        Self { words: vec![0; (keys * u64::from(bits_per_key) + EXCESS_BITS).div_ceil(64) as usize], hashes }
    }

    pub fn bit_count(&self) -> u64 {
        self.words.len() as u64 * 64
    }

    pub fn bits_of(&self, KeyHash(start, step): KeyHash) -> impl Iterator<Item = u64> + use<> {
        let count = self.bit_count();
        (0..i64::from(self.hashes))
            .map(move |n| start.wrapping_add(step.wrapping_mul(n)).unsigned_abs() % count)
    }

    pub fn is_set(&self, bit: u64) -> bool {
        self.words[(bit / 64) as usize] >> (bit % 64) & 1 == 1
    }

    pub fn add(&mut self, hash: KeyHash) {
        for bit in self.bits_of(hash) {
            self.words[(bit / 64) as usize] |= 1 << (bit % 64);
        }
    }

    pub fn may_hold(&self, hash: KeyHash) -> bool {
        self.bits_of(hash).all(|bit| self.is_set(bit))
    }
}

/// The fewest bits for each key, and then the fewest hashes, that meet `chance`.
fn shape(chance: f64) -> (u32, u32) {
    let meets = |&(bits, hashes): &(u32, u32)| {
        libm::pow(1.0 - libm::exp(-f64::from(hashes) / f64::from(bits)), hashes.into()) <= chance
    };
    let mut shapes = (2..=MOST_BITS_PER_KEY).flat_map(|bits| (1..=bits).map(move |hashes| (bits, hashes)));
    shapes.find(meets).unwrap_or((MOST_BITS_PER_KEY, 14))
}
