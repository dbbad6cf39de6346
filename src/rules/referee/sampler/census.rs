//! How many different games the exact method would meet, going by how often a few sampled runs meet the same.
//!
//! If hardly any game comes up in two runs, far more are yet unseen. Chao's estimator makes a number of that, which
//! tends to be too low.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::model::Side;
use crate::rules::program::{FighterId, Memory};
use crate::rules::referee::game::Game;

pub struct Census {
    /// That of the exact method.
    memory: Memory,
    /// By position and hash: the last run that has met the game, and how many have.
    games: FxHashMap<(usize, u64), (u64, u32)>,
    /// The least memory of a game in a fight, in states.
    least_states: usize,
    /// The number of the present run.
    pub run: u64,
    /// The fighters that have been looked at, which is what takes the time.
    pub effort: usize,
}

impl Census {
    pub fn new(memory: Memory) -> Self {
        Self { memory, games: FxHashMap::default(), least_states: usize::MAX, run: 0, effort: 0 }
    }

    pub(super) fn note(&mut self, game: &Game) {
        self.least_states = self.least_states.min(game.states());
        let (last_run, runs) = self.games.entry((game.position, self.hash(game))).or_insert((self.run, 1));
        *runs += u32::from(std::mem::replace(last_run, self.run) != self.run);
    }

    /// Of only what the exact method is sure to tell games apart by. It keeps two HPs itself, and puts off rolling others.
    fn hash(&self, game: &Game) -> u64 {
        let hasher = &mut FxHasher::default();
        let tracked = [Some(FighterId::HERO), game.lineup(Side::Monster).front];
        for (who, fighter) in game.all().filter(|(_, fighter)| fighter.stands) {
            let is_held = !tracked.contains(&Some(who)) && Some(fighter.known_hp()) != fighter.max_hp;
            is_held.then_some(fighter.hp).hash(hasher);
            (fighter.stat_block, fighter.shield, &fighter.next, &fighter.initiative).hash(hasher);
            for (index, &value) in fighter.counters.iter().enumerate() {
                self.memory.of_counter(fighter.side, index, value).hash(hasher);
            }
        }
        hasher.finish()
    }

    /// About the memory of the games of the occurrence that has the most, in states.
    pub fn states(&self) -> f64 {
        // By position, how many games were met in one run, in two, and in more.
        let mut met = FxHashMap::<usize, [f64; 3]>::default();
        for (&(position, _), &(_, runs)) in &self.games {
            met.entry(position).or_default()[runs.min(3) as usize - 1] += 1.0;
        }
        let in_all =
            |&[once, twice, often]: &[f64; 3]| once + twice + often + once * (once - 1.0) / (2.0 * (twice + 1.0));
        met.values().map(in_all).fold(0.0, f64::max) * self.least_states as f64
    }
}
