//! Seeded choices.

use std::cell::RefCell;

/// Rolls through a shared reference, so that choices can nest inside one expression.
pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    /// Both ends are included.
    pub fn range(&self, low: u32, high: u32) -> u32 {
        self.0.borrow_mut().u32(low..=high)
    }

    pub fn index(&self, length: usize) -> usize {
        self.range(0, length as u32 - 1) as usize
    }

    pub fn percent(&self, chance: u32) -> bool {
        self.range(0, 99) < chance
    }

    /// Whether to make a mistake here.
    pub fn slips(&self) -> bool {
        self.percent(2)
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.index(choices.len())].clone()
    }

    /// Mostly one of the first few choices, so that the same ones come up again.
    pub fn favour<T: Clone>(&self, choices: &[T]) -> T {
        self.pick(if self.percent(85) { &choices[..choices.len().min(3)] } else { choices })
    }

    pub fn maybe(&self, chance: u32, text: impl FnOnce() -> String) -> String {
        if self.percent(chance) { text() } else { String::new() }
    }

    /// From `low` to `high` items, with commas between.
    pub fn list(&self, low: u32, high: u32, item: impl Fn() -> String) -> String {
        commas((0..self.range(low, high)).map(|_| item()))
    }
}

pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
