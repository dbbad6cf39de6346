//! What a player can see of a game, by the names that an amount gives it.

use super::fighter::{Fighter, Hp};
use super::game::Game;
use super::task::Task;
use crate::math::Interval;
use crate::model::{Name, Owner, Property, Side, StateName, Who, is_name};
use crate::rules::program::{Attribute, FighterId, OtherTest, Program, Subject, Tallies, Test};

/// One part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visible {
    Of(Whose, Gauge),
    Standing(Side),
    TotalHp(Side),
    MonsterMaxHp,
    /// Only where it is a whole number of seconds.
    MonsterNext,
}

/// What stands before the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// The only hero, or the one of a party who is to move.
    Chooser,
    /// The one in front.
    Monster,
    /// A hero by the name of that entry.
    Named {
        entry: usize,
        who: FighterId,
    },
    Party,
}

/// What follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    Hp,
    Shield,
    Potions,
    Counter(usize),
}

impl Visible {
    pub const HERO_HP: Self = Self::Of(Whose::Chooser, Gauge::Hp);
    pub const MONSTER_HP: Self = Self::Of(Whose::Monster, Gauge::Hp);

    /// Whether it measures HP, and does not count things.
    pub fn is_in_hp(self) -> bool {
        matches!(self, Self::Of(_, Gauge::Hp | Gauge::Shield) | Self::TotalHp(_))
    }
}

impl Program<'_> {
    /// All that games hold truly and that a condition can read, the more telling parts first. The condition is one of
    /// a move of the hero at the entry `chooser`, or else of a step.
    pub fn visible_parts(&self, chooser: Option<usize>) -> Vec<Visible> {
        let mut parts = vec![Visible::HERO_HP, Visible::MONSTER_HP];
        for (side, whose) in [(Side::Hero, Whose::Chooser), (Side::Monster, Whose::Monster)] {
            parts.extend(self.visible_counters(side).map(|index| Visible::Of(whose, Gauge::Counter(index))));
        }
        parts.extend([
            Visible::Of(Whose::Chooser, Gauge::Shield),
            Visible::Of(Whose::Chooser, Gauge::Potions),
            Visible::Standing(Side::Monster),
            Visible::MonsterMaxHp,
            Visible::MonsterNext,
            Visible::Of(Whose::Monster, Gauge::Shield),
        ]);
        if self.scenario.is_party() {
            parts.extend(self.parts_of_other_heroes(chooser));
        }
        if self.party_rules.has_allies {
            parts.extend(self.totals());
        }
        parts
    }

    /// What `test` bounds, in a move of the hero at the entry `chooser` or else in a step, if that is a visible part; and the bounds.
    pub fn bounds_in(&self, test: &Test, chooser: Option<usize>) -> Option<(Visible, Interval)> {
        let (subject, gauge, bounds) = match *test {
            Test::Hp(subject, bounds) => (subject, Gauge::Hp, bounds),
            Test::Counter(subject, index, bounds) => (subject, Gauge::Counter(index), bounds),
            Test::Other(ref other) => match **other {
                OtherTest::Within(Subject::Monster, Attribute::Standing, bounds) => {
                    return Some((Visible::Standing(Side::Monster), bounds));
                }
                OtherTest::Within(subject, Attribute::Shield, bounds) => (subject, Gauge::Shield, bounds),
                _ => return None,
            },
        };
        let is_it = |part: &Visible| match (*part, subject) {
            (Visible::Of(Whose::Chooser, of), Subject::Own | Subject::Hero) => of == gauge,
            (Visible::Of(Whose::Monster, of), Subject::Monster) => of == gauge,
            (Visible::Of(Whose::Party, of), Subject::Listed(FighterId::HERO)) => of == gauge,
            (Visible::Of(Whose::Named { who, .. }, of), Subject::Listed(listed)) => (who, of) == (listed, gauge),
            _ => false,
        };
        Some((self.visible_parts(chooser).into_iter().find(is_it)?, bounds))
    }

    /// No condition can read an item such as `yellow key`.
    fn visible_counters(&self, side: Side) -> impl Iterator<Item = usize> {
        let names = self.counters.names(side);
        let memory = self.counters.memory(Tallies::MEASURE);
        (0..names.len()).filter(move |&index| is_name(names[index]) && !memory.is_forgotten(side, index))
    }

    fn parts_of_other_heroes(&self, chooser: Option<usize>) -> Vec<Visible> {
        let (scenario, mut parts) = (self.scenario, Vec::new());
        let (heroes, names) = (scenario.heroes(), scenario.heroes().names());
        let is_shared = |index: usize| {
            let word = self.counters.names(Side::Hero)[index];
            let of_party = Name::State(StateName::new(Who::Party, Property::Counter(word.into())));
            scenario.reads(&of_party) || scenario.items().iter().any(|item| **item == *word)
        };
        for (place, entry) in heroes.entries_by_place().enumerate() {
            let has_a_prefix = heroes.copies(entry) == 1
                && heroes.name(entry).is_some_and(|name| names.contains(name) && Who::of_word(name).is_none());
            if heroes.copies(entry) == 1 && chooser == Some(entry) {
                continue;
            }
            let named = has_a_prefix.then_some(Whose::Named { entry, who: FighterId::at(place) });
            for gauge in [Gauge::Hp, Gauge::Shield, Gauge::Potions] {
                parts.extend(named.map(|whose| Visible::Of(whose, gauge)));
            }
            for index in self.visible_counters(Side::Hero) {
                let whose =
                    if place == 0 && (named.is_none() || is_shared(index)) { Some(Whose::Party) } else { named };
                parts.extend(whose.map(|whose| Visible::Of(whose, Gauge::Counter(index))));
            }
        }
        parts
    }

    /// A define may hide `count` or `sum`, and a hero's name a group.
    fn totals(&self) -> impl Iterator<Item = Visible> {
        let scenario = self.scenario;
        let totals = [
            (Visible::Standing(Side::Hero), "count", "heroes"),
            (Visible::TotalHp(Side::Hero), "sum", "heroes"),
            (Visible::TotalHp(Side::Monster), "sum", "monsters"),
        ];
        totals.into_iter().filter_map(move |(part, function, group)| {
            (!scenario.definitions().has(function) && scenario.heroes().entry_named(group).is_none()).then_some(part)
        })
    }

    /// As an amount writes it.
    pub fn name_of(&self, part: Visible) -> String {
        let name = match part {
            Visible::Of(whose, gauge) => return self.name_of_gauge(whose, gauge),
            Visible::Standing(Side::Hero) => "count(heroes)",
            Visible::Standing(Side::Monster) => "monster.count",
            Visible::TotalHp(Side::Hero) => "sum(heroes, it.hp)",
            Visible::TotalHp(Side::Monster) => "sum(monsters, it.hp)",
            Visible::MonsterMaxHp => "monster.max_hp",
            Visible::MonsterNext => "monster.next",
        };
        name.to_owned()
    }

    fn name_of_gauge(&self, whose: Whose, gauge: Gauge) -> String {
        let scenario = self.scenario;
        let (who, side) = match whose {
            Whose::Chooser if scenario.is_party() => (Who::Own, Side::Hero),
            Whose::Chooser => (Who::Side(Side::Hero), Side::Hero),
            Whose::Monster => (Who::Side(Side::Monster), Side::Monster),
            Whose::Named { entry, .. } => (Who::Named(scenario.heroes().label(entry).into()), Side::Hero),
            Whose::Party => (Who::Party, Side::Hero),
        };
        let property = match gauge {
            Gauge::Hp => Property::Hp,
            Gauge::Shield => Property::Shield,
            Gauge::Potions => Property::Potions,
            Gauge::Counter(index) => Property::Counter(self.counters.names(side)[index].into()),
        };
        StateName::new(who, property).to_string()
    }

    /// The entry of the hero `who` of `game`.
    pub fn entry_of(&self, game: &Game, who: FighterId) -> Option<usize> {
        if let Owner::Hero(entry) = self.stat_block(game[who].stat_block).owner { Some(entry) } else { None }
    }
}

impl Game {
    /// In a game that has halted for a choice of moves: the hero who makes it.
    pub fn chooser(&self) -> Option<FighterId> {
        if let Task::Moves(who) = *self.tasks.last()? { Some(who) } else { None }
    }

    /// The value of `part` for `chooser`, given by side the two HPs that an exact solver keeps. `None` if the game does
    /// not hold it.
    pub fn see(
        &self,
        part: Visible,
        chooser: Option<FighterId>,
        tracked_hps: [i64; 2],
        program: &Program,
    ) -> Option<i64> {
        let hp_of = |fighter: &Fighter| match fighter.hp {
            Hp::Known(hp) => Some(hp),
            Hp::Tracked => Some(tracked_hps[fighter.side as usize]),
            Hp::Unrolled(_) => None,
        };
        let monster = self.lineup(Side::Monster).front.map(|front| &self[front]);
        let (whose, gauge) = match part {
            Visible::Of(whose, gauge) => (whose, gauge),
            Visible::Standing(side) => return Some(self.standing(side).len() as i64),
            Visible::TotalHp(side) => {
                return self.standing(side).iter().try_fold(0_i64, |sum, &who| sum.checked_add(hp_of(&self[who])?));
            }
            Visible::MonsterMaxHp => return monster.map_or(Some(0), |monster| monster.max_hp),
            Visible::MonsterNext => return monster.map_or(Some(0), |monster| program.whole_seconds_in(&monster.next)),
        };
        let fighter = match whose {
            Whose::Chooser if program.scenario.is_party() => Some(&self[chooser?]),
            Whose::Chooser | Whose::Party => Some(self.hero()),
            Whose::Named { who, .. } => Some(&self[who]),
            Whose::Monster => monster,
        };
        fighter.map_or(Some(0), |fighter| match gauge {
            Gauge::Hp => hp_of(fighter),
            Gauge::Shield => Some(fighter.shield),
            Gauge::Potions => Some(fighter.potions as i64),
            Gauge::Counter(index) => Some(fighter.counters[index]),
        })
    }
}
