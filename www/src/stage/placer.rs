//! Finds room for labels among what is already on the stage.

use std::f64::consts::PI;

use super::geometry::{Point, point};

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

    pub fn on_stage(&self, centre: Point, size: Point) -> Point {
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
