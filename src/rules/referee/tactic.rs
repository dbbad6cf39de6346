//! What a player can see of a game, by the names that an amount gives it.

use super::Referee;
use super::game::{Game, MonsterHp};
use crate::model::{Side, is_name};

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

impl Referee<'_> {
    /// All that a condition can read and that games hold truly, the more telling parts first.
    pub fn visible_parts(&self) -> Vec<Visible> {
        let mut parts = vec![Visible::HeroHp, Visible::MonsterHp];
        for side in [Side::Hero, Side::Monster] {
            let names = self.counters.names(side);
            // No condition can read an item such as `yellow key`.
            let indices = (0..names.len()).filter(|&index| is_name(names[index]));
            let indices = indices.filter(|&index| !self.counters.is_forgotten(side, index));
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
            Visible::Counter(side, index) => return self.counters.full_name(side, index),
        };
        name.to_owned()
    }
}

impl Game<'_> {
    /// The value of `part` for the hero, given the two HPs that the solver keeps. `None` if the game does not hold it.
    pub fn see(&self, part: Visible, hero_hp: i64, tracked_hp: i64) -> Option<i64> {
        let monster = self.front().map(|index| &self.monsters[index]);
        match (part, monster) {
            (Visible::HeroHp, _) => Some(hero_hp),
            (Visible::Shield, _) => Some(self.shield),
            (Visible::Potions, _) => Some(self.potions as i64),
            (Visible::Counter(Side::Hero, index), _) => Some(self.hero.counters[index]),
            (_, None) => Some(0),
            (Visible::MonsterHp, Some(monster)) => match monster.hp {
                MonsterHp::Tracked => Some(tracked_hp),
                MonsterHp::Exactly(hp) => Some(hp),
                MonsterHp::Unrolled(_) => None,
            },
            (Visible::MonsterMaxHp, Some(monster)) => monster.max_hp,
            (Visible::MonsterCount, _) => {
                Some(self.monsters.iter().filter(|monster| monster.fighter.stands).count() as i64)
            }
            (Visible::MonsterNext, Some(monster)) => monster.fighter.next.as_int(),
            (Visible::Counter(Side::Monster, index), Some(monster)) => Some(monster.fighter.counters[index]),
        }
    }
}
