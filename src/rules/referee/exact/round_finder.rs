//! Finding out that a run without chance never ends.

use crate::rules::referee::Game;

/// Tells when a run has come round to a state that it was in before, by Brent's method: it remembers one
/// state, and moves on to a later one after twice as many pauses each time.
#[derive(Default)]
pub struct RoundFinder {
    remembered: Option<(i64, Game)>,
    pauses: u64,
}

impl RoundFinder {
    /// To be asked at each pause, with the HP of the monster if that is tracked.
    pub fn has_come_round(&mut self, monster_hp: i64, game: &Game) -> bool {
        if self.remembered.as_ref().is_some_and(|(known_hp, known)| *known_hp == monster_hp && known == game) {
            return true;
        }
        self.pauses += 1;
        if self.pauses.is_power_of_two() {
            self.remembered = Some((monster_hp, game.clone()));
        }
        false
    }
}
