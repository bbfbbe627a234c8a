//! How alike two `vector<float, n>` values are. A higher score is more alike.

use crate::error::{Error, Result};
use crate::schema::Similarity;

pub fn score(similarity: Similarity, a: &[u8], b: &[u8]) -> f32 {
    let sum = |a: &[u8], b: &[u8], term: fn(f32, f32) -> f32| -> f32 {
        let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0);
        pairs.map(|(&a, &b)| term(f32::from_be_bytes(a), f32::from_be_bytes(b))).sum()
    };
    let dot = |a, b| sum(a, b, |a, b| a * b);
    match similarity {
        Similarity::Euclidean => 1.0 / (1.0 + sum(a, b, |a, b| (a - b) * (a - b))),
        Similarity::DotProduct => (1.0 + dot(a, b)) / 2.0,
        Similarity::Cosine => {
            let lengths = libm::sqrt(f64::from(dot(a, a)) * f64::from(dot(b, b)));
            (1.0 + (f64::from(dot(a, b)) / lengths) as f32) / 2.0
        }
    }
}

/// [`score`], for the function called `name`.
pub fn call(similarity: Similarity, a: &[u8], b: &[u8], name: &str) -> Result<f32> {
    let is_zero = |vector: &[u8]| vector.as_chunks().0.iter().all(|&x| f32::from_be_bytes(x) == 0.0);
    if similarity == Similarity::Cosine && (is_zero(a) || is_zero(b)) {
        return Err(Error::invalid(format!("Function system.{name} doesn't support all-zero vectors."))
            .hint("The cosine compares directions, and a zero vector has none."));
    }
    Ok(score(similarity, a, b))
}
