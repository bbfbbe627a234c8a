//! Points, paths, and the track that a ring of tokens is drawn along.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::{Add, Mul, Sub};

/// A length that prints to a tenth of a unit, which also keeps float formatting out of the wasm.
pub struct Units(pub f64);

impl Units {
    /// A large ring has thousands in each frame, for which `write!` is too slow.
    fn print(&self, text: &mut String) {
        fn digits(number: u32, text: &mut String) {
            if number >= 10 {
                digits(number / 10, text);
            }
            text.push(char::from(b'0' + (number % 10) as u8));
        }
        let tenths = (self.0 * 10.0).round() as i32;
        if tenths < 0 {
            text.push('-');
        }
        digits(tenths.unsigned_abs() / 10, text);
        text.push('.');
        digits(tenths.unsigned_abs() % 10, text);
    }
}

impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&units(self.0))
    }
}

/// A length as an attribute.
pub fn units(length: f64) -> String {
    let mut text = String::new();
    Units(length).print(&mut text);
    text
}

/// `y` grows downwards. It prints as SVG paths want it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// Turned clockwise.
    pub fn turned(self, radians: f64) -> Self {
        let (sin, cos) = radians.sin_cos();
        point(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
    }

    /// The point that is `part` of the way to `other`.
    pub fn towards(self, other: Self, part: f64) -> Self {
        self + (other - self) * part
    }

    /// A `transform` attribute that moves the origin here.
    pub fn translate(self) -> String {
        format!("translate({self})")
    }

    /// The same, as a CSS `translate` value.
    pub fn css(self) -> String {
        format!("{}px {}px", Units(self.x), Units(self.y))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Units(self.x), Units(self.y))
    }
}

/// A straight path.
pub fn segment(from: Point, to: Point) -> String {
    let mut path = String::with_capacity(32);
    for (before, length) in [('M', from.x), (' ', from.y), ('L', to.x), (' ', to.y)] {
        path.push(before);
        Units(length).print(&mut path);
    }
    path
}

/// A filled triangle with its tip at `tip`, pointing away from `behind`.
pub fn arrowhead(behind: Point, tip: Point) -> String {
    let back = (behind - tip).unit() * 10.0;
    format!("M{tip}L{}L{}Z", tip + back.turned(0.45), tip + back.turned(-0.45))
}

/// How far clockwise it is from one place on the ring to another.
pub fn clockwise(from: f64, to: f64) -> f64 {
    to - from - (to - from).floor()
}

/// How much of the ring a range covers. One that ends where it starts covers all.
pub fn range_span((from, to): (f64, f64)) -> f64 {
    if to > from { to - from } else { 1.0 - from + to }
}

/// The token space as a curve of even curvature: a circle that starts at the top and runs clockwise
/// when `bend` is 1, a line from left to right when it is 0, and each shape on the way between.
#[derive(Clone, Copy, PartialEq)]
pub struct Track {
    pub centre: Point,
    pub length: f64,
    pub bend: f64,
}

impl Track {
    fn radius(&self) -> f64 {
        self.length / TAU / self.bend.max(1e-6)
    }

    /// The point at `position`, `out` units outside the ring or above the line.
    pub fn at(&self, position: f64, out: f64) -> Point {
        let position = if (0.0..=1.0).contains(&position) { position } else { clockwise(0.0, position) };
        let radius = self.radius();
        let spoke = point(0.0, -radius - out).turned((position - 0.5) * self.length / radius);
        let hub = point(0.0, radius - self.length / TAU * self.bend);
        self.centre + (hub + spoke).turned(PI * self.bend)
    }

    pub fn outwards(&self, position: f64) -> Point {
        self.at(position, 1.0) - self.at(position, 0.0)
    }

    /// The position that lies nearest to `place`.
    pub fn nearest(&self, place: Point) -> f64 {
        let distance = |position: f64| (self.at(position, 0.0) - place).length();
        let positions = (1..=1_000).map(|step| f64::from(step) / 1_000.0);
        positions
            .fold(0.0, |best, position| if distance(position) < distance(best) { position } else { best })
    }

    /// The part of the ring that `distance` units cover, `out` units outside it.
    pub fn span(&self, distance: f64, out: f64) -> f64 {
        distance / (self.length + TAU * out * self.bend)
    }

    /// A path that runs clockwise from `from` for `span` of the ring, wrapping round past the end.
    pub fn arc(&self, from: f64, span: f64, out: f64) -> String {
        let from = clockwise(0.0, from);
        let end = from + span;
        let first = self.piece(from, end.min(1.0), out);
        if end > 1.0 { first + &self.piece(0.0, end - 1.0, out) } else { first }
    }

    fn piece(&self, from: f64, to: f64, out: f64) -> String {
        let (start, end) = (self.at(from, out), self.at(to, out));
        if (to - from) * self.bend < 0.004 {
            return segment(start, end);
        }
        // SVG finds an arc's centre from its ends, which is inexact near half a turn and fails at a whole one.
        let radius = Units(self.radius() + out);
        let thirds = (1..=3).map(|third| self.at((from + (to - from) * f64::from(third) / 3.0).min(to), out));
        thirds.fold(format!("M{start}"), |path, next| format!("{path}A{radius} {radius} 0 0 1 {next}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(bend: f64) -> Track {
        Track { centre: Point::default(), length: 100.0 * TAU, bend }
    }

    #[test]
    fn the_ring_starts_at_the_top_and_runs_clockwise() {
        let places = [0.0, 0.25, 0.5, 1.25].map(|position| track(1.0).at(position, 10.0).to_string());
        assert_eq!(places, ["0.0 -110.0", "110.0 0.0", "0.0 110.0", "110.0 0.0"]);
    }

    #[test]
    fn the_line_runs_left_to_right_and_a_range_wraps_round_its_end() {
        assert_eq!(track(0.0).arc(0.75, 0.5, 10.0), "M157.1 -10.0L314.2 -10.0M-314.2 -10.0L-157.1 -10.0");
    }
}
