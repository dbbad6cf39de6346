//! What a player can see of a game, by the names that an amount gives it.

use super::Exact;
use crate::model::{Side, is_name};
use crate::rules::program::{Attribute, GameInput, Program, Scope, Subject};
use crate::rules::referee::Referee;
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;

/// One part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visible {
    HeroHp,
    MonsterHp,
    Shield,
    Potions,
    MonsterMaxHp,
    MonsterCount,
    /// Only where it is a whole number of seconds.
    MonsterNext,
    Counter(Side, usize),
}

impl Referee<'_, Exact> {
    /// All that a condition can read and that games hold truly, the more telling parts first.
    pub fn visible_parts(&self) -> Vec<Visible> {
        let mut parts = vec![Visible::HeroHp, Visible::MonsterHp];
        for side in [Side::Hero, Side::Monster] {
            let names = self.program.counters.names(side);
            // No condition can read an item such as `yellow key`.
            let indices = (0..names.len()).filter(|&index| is_name(names[index]));
            let indices = indices.filter(|&index| !self.memory.is_forgotten(side, index));
            parts.extend(indices.map(|index| Visible::Counter(side, index)));
        }
        parts.extend([
            Visible::Shield,
            Visible::Potions,
            Visible::MonsterCount,
            Visible::MonsterMaxHp,
            Visible::MonsterNext,
        ]);
        parts
    }

    /// As an amount writes it.
    pub fn name_of(&self, part: Visible) -> String {
        let name = match part {
            Visible::HeroHp => "hero.hp",
            Visible::MonsterHp => "monster.hp",
            Visible::Shield => "hero.shield",
            Visible::Potions => "hero.potions",
            Visible::MonsterMaxHp => "monster.max_hp",
            Visible::MonsterCount => "monster.count",
            Visible::MonsterNext => "monster.next",
            Visible::Counter(side, index) => return self.program.counters.full_name(side, index),
        };
        name.to_owned()
    }
}

impl Game {
    /// The value of `part` for the hero, given the two HPs that the solver keeps. `None` if the game does not hold it.
    pub fn see(&self, part: Visible, hero_hp: i64, tracked_hp: i64, program: &Program) -> Option<i64> {
        let monster = self.lineup(Side::Monster).front.map(|front| &self[front]);
        let input = match (part, monster) {
            (Visible::HeroHp, _) => return Some(hero_hp),
            (Visible::MonsterHp, Some(monster)) if monster.hp == Hp::Tracked => return Some(tracked_hp),
            (Visible::MonsterHp, Some(monster)) if matches!(monster.hp, Hp::Unrolled(_)) => return None,
            (Visible::MonsterMaxHp, Some(monster)) => return monster.max_hp,
            (Visible::MonsterHp | Visible::MonsterMaxHp, _) => GameInput::Whole(Subject::Monster, Attribute::Hp),
            (Visible::Shield, _) => GameInput::Whole(Subject::Hero, Attribute::Shield),
            (Visible::Potions, _) => GameInput::Whole(Subject::Hero, Attribute::Potions),
            (Visible::MonsterCount, _) => GameInput::Whole(Subject::Monster, Attribute::Standing),
            (Visible::MonsterNext, _) => {
                return monster.map_or(Some(0), |monster| program.whole_seconds_in(&monster.next));
            }
            (Visible::Counter(side, index), _) => {
                return Some(self.named(side, Scope::OF_STEP).map_or(0, |who| self[who].counters[index]));
            }
        };
        self.read(input, Scope::OF_STEP, program).as_int()
    }
}
