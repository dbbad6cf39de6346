//! Whose turn comes next in a fight, and where the pulses of regeneration fall between the turns.

use super::intervals::TurnIntervals;
use crate::rules::regen::{LastPulse, QuietTime};

/// Who acts in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Hero,
    /// All the monsters that stand.
    Monsters,
    /// All the monsters, in the opening attack that a step's `first` gives them.
    OpeningMonsters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// What passes between the turn before and this one.
    pub wait: QuietTime,
    pub actor: Actor,
}

/// The turns of a fight, one after another without end.
///
/// 1. An opening attack, if there is one, comes at time 0.
/// 2. Each side has a turn at every multiple of its interval, starting with one interval.
/// 3. On a tie the hero goes first.
/// 4. The pulse of an instant comes after the turns of that instant.
/// 5. The turn in which the last monster falls is the last. The pulse of its instant still comes.
///
/// With the hero's interval 2, the monsters' 3 and an opening attack:
///
/// ```text
/// time   0         2     3         4     6     6         8
/// turn   opening   hero  monsters  hero  hero  monsters  hero
/// ```
///
/// The order knows nothing of HP. Whoever follows it lets each [`Turn::wait`] pass, plays the turn,
/// and lets [`TurnOrder::AFTER_LAST_TURN`] pass for a hero who has won.
#[derive(Clone, Copy, Debug)]
pub struct TurnOrder {
    intervals: TurnIntervals,
    opening_attack_due: bool,
    // Counted from the last turn, so that they stay small however long the fight lasts.
    ticks_to_hero: i128,
    ticks_to_monsters: i128,
}

impl TurnOrder {
    /// What passes once the fight is won: no time, but the pulse of that instant (rule 5).
    pub const AFTER_LAST_TURN: QuietTime = QuietTime { ticks: 0, last_pulse: LastPulse::Included };

    /// What passes before a turn that is `ticks` away: not yet the pulse of its instant (rule 4).
    #[inline]
    pub fn before_turn(ticks: i128) -> QuietTime {
        QuietTime { ticks, last_pulse: LastPulse::Deferred }
    }

    pub fn new(intervals: TurnIntervals, has_opening_attack: bool) -> Self {
        Self {
            intervals,
            opening_attack_due: has_opening_attack,
            ticks_to_hero: intervals.hero,
            ticks_to_monsters: intervals.monsters,
        }
    }

    #[inline]
    pub fn next_turn(&mut self) -> Turn {
        if self.opening_attack_due {
            self.opening_attack_due = false;
            return Turn { wait: Self::before_turn(0), actor: Actor::OpeningMonsters };
        }
        let ticks = self.ticks_to_hero.min(self.ticks_to_monsters);
        self.ticks_to_hero -= ticks;
        self.ticks_to_monsters -= ticks;
        let actor = if self.ticks_to_hero == 0 {
            self.ticks_to_hero = self.intervals.hero;
            Actor::Hero
        } else {
            self.ticks_to_monsters = self.intervals.monsters;
            Actor::Monsters
        };
        Turn { wait: Self::before_turn(ticks), actor }
    }

    /// The time from the last turn to the monsters' next. After two turns of the hero's at which
    /// this is the same, the same turns follow.
    pub fn ticks_to_monsters(&self) -> i128 {
        self.ticks_to_monsters
    }
}
