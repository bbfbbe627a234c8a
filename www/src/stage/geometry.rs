//! Points, boxes, and the track that a ring of tokens is drawn along.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::{Add, Mul, Sub};

/// A length that prints to a tenth of a unit, which also keeps float formatting out of the wasm.
pub struct Units(pub f64);

impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i32;
        let sign = if tenths < 0 { "-" } else { "" };
        write!(f, "{sign}{}.{}", tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10)
    }
}

/// A length as an attribute.
pub fn units(length: f64) -> String {
    Units(length).to_string()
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
            return format!("M{start}L{end}");
        }
        // SVG finds an arc's centre from its ends, which is inexact near half a turn and fails at a whole one.
        let radius = Units(self.radius() + out);
        let thirds = (1..=3).map(|third| self.at((from + (to - from) * f64::from(third) / 3.0).min(to), out));
        thirds.fold(format!("M{start}"), |path, next| format!("{path}A{radius} {radius} 0 0 1 {next}"))
    }
}

/// Finds room for labels among what is already on the stage.
#[derive(Clone)]
pub struct Placer {
    stage: Point,
    /// Centres and sizes.
    taken: Vec<(Point, Point)>,
}

impl Placer {
    pub fn new(stage: Point) -> Self {
        Self { stage, taken: Vec::new() }
    }

    pub fn take(&mut self, centre: Point, size: Point) {
        self.taken.push((centre, size));
    }

    /// The centre for a box that stands `distance` from `anchor`, in `direction` or as little turned
    /// from it as leaves it clear of all else. With nowhere clear, the box goes where it covers
    /// least if it is `needed`, and is left out if not.
    pub fn place(
        &mut self,
        anchor: Point,
        distance: f64,
        direction: Point,
        size: Point,
        needed: bool,
    ) -> Option<Point> {
        const TURNS: [f64; 9] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6, -1.6];
        let near = TURNS[..if needed { TURNS.len() } else { 5 }].iter().map(|turn| (distance, *turn));
        const FAR: [(f64, f64); 10] = [
            (40.0, 0.0),
            (70.0, 0.0),
            (25.0, 1.2),
            (25.0, -1.2),
            (0.0, PI),
            (0.0, 2.5),
            (0.0, -2.5),
            (70.0, 1.3),
            (70.0, -1.3),
            (45.0, PI),
        ];
        let far = FAR.iter().filter(|_| needed).map(|(further, turn)| (distance + further, *turn));
        let mut best = (f64::INFINITY, anchor);
        for (distance, turn) in near.chain(far) {
            let centre = self.on_stage(beside(anchor, distance, direction.turned(turn), size), size);
            let covered = self.covered(centre, size);
            if covered < best.0 {
                best = (covered, centre);
            }
        }
        let centre = (needed || best.0 == 0.0).then_some(best.1)?;
        self.take(centre, size);
        Some(centre)
    }

    /// The area that a box would share with those already placed.
    pub fn covered(&self, centre: Point, size: Point) -> f64 {
        self.taken.iter().map(|&other| overlap((centre, size), other)).sum()
    }

    fn on_stage(&self, centre: Point, size: Point) -> Point {
        let within = |value: f64, half: f64, limit: f64| value.min(limit - half - 2.0).max(half + 2.0);
        point(within(centre.x, size.x / 2.0, self.stage.x), within(centre.y, size.y / 2.0, self.stage.y))
    }
}

/// The centre of a box whose nearest side or corner is `distance` from `anchor` in `direction`.
fn beside(anchor: Point, distance: f64, direction: Point, size: Point) -> Point {
    let lean = direction * (1.0 / direction.x.abs().max(direction.y.abs()));
    anchor + direction * distance + point(lean.x * size.x, lean.y * size.y) * 0.5
}

fn overlap((a, a_size): (Point, Point), (b, b_size): (Point, Point)) -> f64 {
    let along = |gap: f64, a: f64, b: f64| ((a + b) / 2.0 - gap.abs()).min(a).min(b).max(0.0);
    along(a.x - b.x, a_size.x, b_size.x) * along(a.y - b.y, a_size.y, b_size.y)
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

    #[test]
    fn labels_give_way_to_each_other() {
        let mut placer = Placer::new(point(400.0, 400.0));
        let size = point(80.0, 20.0);
        let mut place = || placer.place(point(200.0, 200.0), 30.0, point(0.0, -1.0), size, true).unwrap();
        let (first, second) = (place(), place());
        assert_eq!(first.to_string(), "200.0 160.0");
        assert_eq!(overlap((first, size), (second, size)), 0.0);
    }
}
