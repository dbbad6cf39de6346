//! Finding out that a run without chance never ends.

use super::game::Game;

/// Tells when a run has come round to a state that it was in before, by Brent's method: it remembers one
/// state, and moves on to a later one after twice as many pauses each time.
#[derive(Default)]
pub struct RoundFinder<'s> {
    remembered: Option<([i64; 2], Game<'s>)>,
    pauses: u64,
}

impl<'s> RoundFinder<'s> {
    /// To be asked at each pause, with the HP of the hero and of the tracked monster.
    pub fn has_come_round(&mut self, hps: [i64; 2], game: &Game<'s>) -> bool {
        if self.remembered.as_ref().is_some_and(|(known_hps, known)| *known_hps == hps && known == game) {
            return true;
        }
        self.pauses += 1;
        if self.pauses.is_power_of_two() {
            self.remembered = Some((hps, game.clone()));
        }
        false
    }
}
