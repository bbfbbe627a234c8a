//! Seeded choices.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::Location;

/// A place in the generator that makes a choice, and the highest roll that it asks for.
type Choice = (&'static Location<'static>, u32);

/// Rolls through a shared reference, so that choices can nest inside one expression.
pub struct Dice {
    rng: RefCell<fastrand::Rng>,
    /// Loaded dice keep a few favourite rolls for some choices. What is rare in most scripts is then
    /// common in a few, where it meets other rare things.
    favourites: Option<RefCell<BTreeMap<Choice, Vec<u32>>>>,
    first_favoured: usize,
}

impl Dice {
    pub fn fair(seed: u64) -> Self {
        Self { rng: RefCell::new(fastrand::Rng::with_seed(seed)), favourites: None, first_favoured: 0 }
    }

    pub fn loaded(seed: u64) -> Self {
        Self {
            favourites: Some(RefCell::default()),
            first_favoured: (seed % 2520) as usize,
            ..Self::fair(seed)
        }
    }

    /// Both ends are included.
    #[track_caller]
    pub fn range(&self, low: u32, high: u32) -> u32 {
        let rng = &mut *self.rng.borrow_mut();
        if let Some(favourites) = &self.favourites {
            let mut favourites = favourites.borrow_mut();
            let rolls = favourites.entry((Location::caller(), high)).or_insert_with(|| {
                let count = if rng.bool() { 0 } else { rng.u32(1..=2) + high / 100 };
                (0..count).map(|_| rng.u32(low..=high)).collect()
            });
            if !rolls.is_empty() && rng.u32(0..4) > 0 {
                return rolls[rng.u32(0..rolls.len() as u32) as usize];
            }
        }
        rng.u32(low..=high)
    }

    #[track_caller]
    pub fn index(&self, length: usize) -> usize {
        self.range(0, length as u32 - 1) as usize
    }

    /// The rarest choices are mistakes, which hide what follows them, and so are never a favourite.
    #[track_caller]
    pub fn percent(&self, chance: u32) -> bool {
        (if chance > 2 { self.range(0, 99) } else { self.rng.borrow_mut().u32(0..=99) }) < chance
    }

    /// Whether to make a mistake here.
    pub fn slips(&self) -> bool {
        self.percent(2)
    }

    /// One of two odds or bounds, by the kind of dice.
    pub fn lean(&self, fair: u32, loaded: u32) -> u32 {
        if self.favourites.is_some() { loaded } else { fair }
    }

    #[track_caller]
    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.index(choices.len())].clone()
    }

    /// Mostly one of the first few choices, or with loaded dice of some other few, so that the same ones come up again.
    #[track_caller]
    pub fn favour<T: Clone>(&self, choices: &[T]) -> T {
        let few = self.percent(85);
        let place = self.index(if few { choices.len().min(3) } else { choices.len() });
        choices[(place + self.first_favoured) % choices.len()].clone()
    }

    #[track_caller]
    pub fn maybe(&self, chance: u32, text: impl FnOnce() -> String) -> String {
        if self.percent(chance) { text() } else { String::new() }
    }

    /// From `low` to `high` items, with commas between.
    #[track_caller]
    pub fn list(&self, low: u32, high: u32, item: impl Fn() -> String) -> String {
        commas((0..self.range(low, high)).map(|_| item()))
    }
}

pub fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
