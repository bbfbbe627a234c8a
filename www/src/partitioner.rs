//! How each partitioner is written, and the round tokens that a node can be dragged to.

pub struct Partitioner {
    /// As `sim cluster --partitioner` takes it.
    pub name: &'static str,
    pub title: &'static str,
    /// What it does to a key.
    pub function: &'static str,
    /// What that means for the data.
    pub effect: &'static str,
    /// The lowest and the highest token.
    pub ends: [&'static str; 2],
    /// The first and last round token, without their `zeros`.
    pub stops: [i32; 2],
    zeros: usize,
}

pub const PARTITIONERS: [Partitioner; 4] = [
    Partitioner {
        name: "murmur3",
        title: "Murmur3",
        function: "murmur3",
        effect: "A fast hash scatters the keys. It is the default.",
        ends: ["−2⁶³", "2⁶³−1"],
        stops: [-922, 922],
        zeros: 16,
    },
    Partitioner {
        name: "random",
        title: "Random (MD5)",
        function: "md5",
        effect: "MD5 scatters them as well, at more cost.",
        ends: ["0", "2¹²⁷"],
        stops: [0, 1701],
        zeros: 35,
    },
    Partitioner {
        name: "byteordered",
        title: "ByteOrdered",
        function: "bytes",
        effect: "The key is its own token, so like keys pile up.",
        ends: ["0x00", "0xff…"],
        stops: [0, 255],
        zeros: 0,
    },
    Partitioner {
        name: "toy",
        title: "Toy (1 to 100)",
        function: "toy",
        effect: "Ringlab’s own, with tokens that fit in the head.",
        ends: ["1", "100"],
        stops: [1, 100],
        zeros: 0,
    },
];

impl Partitioner {
    pub fn index(name: &str) -> usize {
        PARTITIONERS.iter().position(|each| each.name == name).unwrap_or_default()
    }

    pub fn named(name: &str) -> &'static Self {
        &PARTITIONERS[Self::index(name)]
    }

    pub fn is_ordered(&self) -> bool {
        self.name == "byteordered"
    }

    /// The stop that the top of the ring would have.
    fn origin(&self) -> f64 {
        self.stops[0].min(0).into()
    }

    pub fn stop_at(&self, position: f64) -> i32 {
        let stop = self.origin() + position * (f64::from(self.stops[1]) - self.origin());
        (stop.round() as i32).clamp(self.stops[0], self.stops[1])
    }

    pub fn position(&self, stop: i32) -> f64 {
        (f64::from(stop) - self.origin()) / (f64::from(self.stops[1]) - self.origin())
    }

    /// As `nodetool move` takes it.
    pub fn token(&self, stop: i32) -> String {
        match stop {
            _ if self.is_ordered() => format!("{stop:02x}"),
            0 => "0".to_owned(),
            _ => format!("{stop}{}", "0".repeat(self.zeros)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PARTITIONERS;

    #[test]
    fn a_place_on_the_ring_has_a_round_token() {
        let tokens = |position| PARTITIONERS.each_ref().map(|each| each.token(each.stop_at(position)));
        assert_eq!(tokens(0.0), ["-9220000000000000000", "0", "00", "1"]);
        assert_eq!(
            tokens(0.25),
            ["-4610000000000000000", "42500000000000000000000000000000000000", "40", "25"]
        );
    }
}
