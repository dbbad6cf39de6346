//! Runs that try a way of playing: a player makes the heroes' choices, and luck does not depend on them.
//!
//! In a usual run one more roll shifts all later ones. In a trial each turn and each occurrence has rolls of its own,
//! so the monster's third blow is the same whatever the hero has done. Far fewer runs then tell two ways apart.

use super::{Sampler, scrambled};
use crate::model::Side;
use crate::rules::program::FighterId;
use crate::rules::referee::{Choice, Game, Referee};

/// Gives what [`Driver::choose`](crate::rules::referee::Driver::choose) does.
pub type Player<'s> = &'s dyn Fn(&Game, Option<FighterId>, &[Choice]) -> Option<usize>;

pub struct Trial<'s> {
    pub player: Player<'s>,
    position: usize,
    /// The occurrences that have begun at that position, and then the turns of each fighter.
    begun: Vec<u32>,
}

impl Trial<'_> {
    pub fn restart(&mut self) {
        self.begun.clear();
    }

    /// The state of the dice for the next turn of `who`, or else the next occurrence, in the run that began with `first_state`.
    #[inline(never)]
    pub fn luck(&mut self, first_state: u64, position: usize, who: Option<FighterId>) -> u64 {
        if std::mem::replace(&mut self.position, position) != position {
            self.restart();
        }
        let index = who.map_or(0, |who| who.index() + 1);
        self.begun.resize(self.begun.len().max(index + 1), 0);
        self.begun[index] += 1;
        let turn = (index as u64) << u32::BITS | u64::from(self.begun[index]);
        scrambled(scrambled(first_state ^ position as u64) ^ turn)
    }
}

impl<'s> Referee<'s, Sampler<'s>> {
    /// Makes all later runs trials of `player`.
    pub fn leave_choices_to(&mut self, player: Player<'s>) {
        self.driver.trial = Some(Trial { player, position: 0, begun: Vec::new() });
    }
}

impl Game {
    /// The share of their HP that the monsters of the present fight have lost, or 0 outside a fight.
    pub fn share_of_fight_won(&self) -> f64 {
        let monsters = || self.on_side(Side::Monster).map(|(_, monster)| monster);
        let left: f64 = monsters().map(|monster| monster.known_hp() as f64).sum();
        let most: f64 = monsters().map(|monster| monster.max_hp.unwrap_or(0) as f64).sum();
        if most > 0.0 { 1.0 - left / most } else { 0.0 }
    }
}
