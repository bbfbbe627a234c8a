//! Stretches of the ring between two tokens, and how they change hands.

use super::{KeyRange, Partitioner, Replicas, Replication, Ring, RingPosition, Token};

/// The tokens after `start`, up to and including `end`. It may wrap; equal ends are the whole ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenRange {
    pub start: Token,
    pub end: Token,
}

impl TokenRange {
    pub fn contains(self, token: Token) -> bool {
        if self.start < self.end {
            self.start < token && token <= self.end
        } else {
            self.start < token || token <= self.end
        }
    }

    /// The same keys as one or two ranges that do not wrap.
    pub fn key_ranges(self) -> impl Iterator<Item = KeyRange> {
        let (start, end) = (RingPosition::AfterToken(self.start), RingPosition::AfterToken(self.end));
        let pieces = if self.start < self.end {
            [Some(KeyRange { start, end }), None]
        } else {
            [
                Some(KeyRange { start, end: RingPosition::END }),
                Some(KeyRange { start: RingPosition::START, end }),
            ]
        };
        pieces.into_iter().flatten()
    }

    /// The part of the whole ring that it covers.
    pub fn width(self, partitioner: Partitioner) -> f64 {
        let width = partitioner.position(self.end) - partitioner.position(self.start);
        if self.start < self.end { width } else { width + 1.0 }
    }

    /// Where it starts and ends in the picture.
    pub fn arc(self, partitioner: Partitioner) -> (f64, f64) {
        (partitioner.position(self.start), partitioner.position(self.end))
    }

    /// The token that lies `part` of the way through it.
    pub fn token_at(self, part: f64, partitioner: Partitioner) -> Token {
        let (lowest, highest) = (partitioner.minimum().0, partitioner.maximum().0);
        let to_the_top = highest.abs_diff(self.start.0);
        let length = if self.start < self.end {
            self.end.0.abs_diff(self.start.0)
        } else {
            to_the_top.saturating_add(self.end.0.abs_diff(lowest))
        };
        let step = ((length as f64 * part) as u128).clamp(1, length.max(1));
        Token(match step.checked_sub(to_the_top) {
            Some(past @ 1..) => lowest.saturating_add_unsigned(past),
            _ => self.start.0.saturating_add_unsigned(step),
        })
    }
}

/// A range whose replicas differ between two rings.
pub struct Handover {
    pub range: TokenRange,
    pub before: Replicas,
    pub after: Replicas,
}

pub fn handovers(replication: &Replication, before: &Ring, after: &Ring) -> Vec<Handover> {
    let mut cuts: Vec<Token> =
        before.tokens().iter().chain(after.tokens()).map(|(token, _)| *token).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let starts = cuts.last().into_iter().chain(&cuts);
    let each = starts.zip(&cuts).map(|(&start, &end)| Handover {
        range: TokenRange { start, end },
        before: replication.replicas(before, end),
        after: replication.replicas(after, end),
    });
    each.filter(|change| change.after.iter().any(|node| !change.before.contains(node))).collect()
}
