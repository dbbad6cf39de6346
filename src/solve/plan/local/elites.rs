//! The best orders that a local search has found, from which it starts again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fastrand::Rng;

/// Enough to keep several unlike ways through a map, and few enough that each gets its turn.
const MOST_ELITES: usize = 8;

/// An order of groups that survives.
#[derive(Clone)]
pub struct Elite {
    pub order: Vec<usize>,
    pub hp: i64,
}

/// The best first. No two end with the same HP, since such orders mostly differ in nothing that matters.
#[derive(Clone, Default)]
pub struct Elites {
    list: Vec<Elite>,
}

impl Elites {
    pub fn best(&self) -> Option<&Elite> {
        self.list.first()
    }

    /// One of them, and the likelier the better it is.
    pub fn pick(&self, rng: &mut Rng) -> Option<&Elite> {
        let mut any_place = || rng.usize(..self.list.len().max(1));
        self.list.get(any_place().min(any_place()))
    }

    pub fn add(&mut self, elite: &Elite) {
        if let Err(place) = self.list.binary_search_by(|other| elite.hp.cmp(&other.hp)) {
            self.list.insert(place, elite.clone());
            self.list.truncate(MOST_ELITES);
        }
    }
}

/// The elites of all threads.
#[derive(Default)]
pub struct Showcase(Mutex<Elites>);

impl Showcase {
    pub fn elites(&self) -> Elites {
        self.lock().clone()
    }

    pub fn add(&self, elites: &Elites) {
        let mut all = self.lock();
        elites.list.iter().for_each(|elite| all.add(elite));
    }

    fn lock(&self) -> MutexGuard<'_, Elites> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
