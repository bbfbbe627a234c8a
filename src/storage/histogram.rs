//! Cassandra's estimated histogram: each bucket is about a fifth wider than the last.

const BUCKETS: usize = 150;

/// The largest value of each bucket: 1, 2, 3, … 8, 10, 12, 14, 17, 20, …
const LIMITS: [u64; BUCKETS] = {
    let mut limits = [1; BUCKETS];
    let mut bucket = 1;
    while bucket < BUCKETS {
        let (last, grown) = (limits[bucket - 1], (limits[bucket - 1] * 12 + 5) / 10);
        limits[bucket] = if grown == last { last + 1 } else { grown };
        bucket += 1;
    }
    limits
};

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    counts: Vec<u64>,
}

impl Histogram {
    pub fn add(&mut self, value: u64) {
        self.add_to(LIMITS[..BUCKETS - 1].partition_point(|&limit| limit < value), 1);
    }

    fn add_to(&mut self, bucket: usize, count: u64) {
        if self.counts.len() <= bucket {
            self.counts.resize(bucket + 1, 0);
        }
        self.counts[bucket] += count;
    }

    pub fn add_all(&mut self, other: &Self) {
        other.counts.iter().enumerate().for_each(|(bucket, &count)| self.add_to(bucket, count));
    }

    /// The limit and count of each bucket in use.
    pub fn buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        LIMITS.iter().copied().zip(self.counts.iter().copied()).filter(|(_, count)| *count > 0)
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn min(&self) -> u64 {
        let first = self.counts.iter().position(|&count| count > 0);
        first.and_then(|bucket| bucket.checked_sub(1)).map_or(0, |below| LIMITS[below] + 1)
    }

    pub fn max(&self) -> u64 {
        self.buckets().last().map_or(0, |(limit, _)| limit)
    }

    /// Not a number if the histogram is empty.
    pub fn mean(&self) -> f64 {
        self.buckets().map(|(limit, count)| limit as f64 * count as f64).sum::<f64>() / self.count() as f64
    }

    /// The figures that the tools print, with their names.
    pub fn summary(&self) -> [(&'static str, u64); 7] {
        let [a, b, c, d, e] = [50, 75, 95, 98, 99].map(|percent| self.percentile(percent));
        [
            ("50th", a),
            ("75th", b),
            ("95th", c),
            ("98th", d),
            ("99th", e),
            ("Min", self.min()),
            ("Max", self.max()),
        ]
    }

    fn percentile(&self, percent: u64) -> u64 {
        let mut left = (self.count() * percent).div_ceil(100);
        let reached = self.buckets().find(|(_, count)| {
            left = left.saturating_sub(*count);
            left == 0
        });
        reached.map_or(0, |(limit, _)| limit)
    }
}
