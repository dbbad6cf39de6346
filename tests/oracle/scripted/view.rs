//! What amounts come to in a state, and whom their prefixes mean.

use dashu_ratio::RBig;

use super::fighter::{Id, Side};
use super::rules::Rules;
use super::state::State;
use crate::amount::{Amount, Odds, certain, floor, gather, holds, is_tally};
use crate::sheet::SECOND;
use crate::weight::Weight;

/// The fighters that a key or a script speaks of.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// `self`, which a step and `on_round` lack.
    pub owner: Option<Id>,
    /// The target, if it is fixed.
    pub fixed: Option<Id>,
    /// The target otherwise, if one has been picked.
    pub picked: Option<Id>,
    /// For each side, the fighter of the innermost `each` over it.
    pub each: [Option<Id>; 2],
    pub it: Option<Id>,
}

impl Scope {
    pub fn of(owner: Id) -> Self {
        Self { owner: Some(owner), ..Self::default() }
    }

    /// That of the keys of a blow, and of the triggers that it sets off.
    pub fn facing(owner: Option<Id>, other: Option<Id>) -> Self {
        Self { owner, fixed: other, ..Self::default() }
    }

    /// Inside an `each` that has come to `member`.
    pub fn at(mut self, member: Id) -> Self {
        self.each[member.side as usize] = Some(member);
        Self { fixed: Some(member), ..self }
    }

    pub fn own_side(self) -> Side {
        self.owner.map_or(Side::Monsters, |owner| owner.side)
    }

    /// That of a key of `owner`'s which is read from here.
    fn in_key_of(mut self, owner: Id) -> Self {
        self.each[owner.side as usize] = None;
        if self.owner == Some(owner) { self } else { Self { each: self.each, ..Self::facing(Some(owner), self.owner) } }
    }
}

/// A state as an amount reads it.
#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    pub rules: &'v Rules<'a>,
    pub state: &'v State,
    pub scope: Scope,
    /// What a formula's `atk`, `def`, `acc` and `eva` were rolled as.
    pub stats: &'v [(&'v str, RBig)],
}

impl<'a> Rules<'a> {
    pub fn view<'v>(&'v self, state: &'v State, scope: Scope) -> View<'v, 'a> {
        View { rules: self, state, scope, stats: &[] }
    }
}

pub fn weighed<T>(odds: Odds<T>) -> Vec<(T, f64)> {
    odds.into_iter().map(|(value, chance)| (value, chance.float())).collect()
}

/// Rounds each value down, and raises it to `least`.
pub fn rounded(odds: Odds<RBig>, least: i64) -> Odds<i64> {
    gather(odds.into_iter().map(|(value, chance)| (floor(&value).max(least), chance)))
}

/// Seconds that are not rounded, in ticks.
pub fn exact_ticks(seconds: RBig) -> i64 {
    let ticks = seconds * RBig::from(SECOND);
    assert!(ticks.is_int() && ticks >= RBig::ZERO, "{ticks} is no number of ticks");
    floor(&ticks)
}

impl View<'_, '_> {
    pub fn odds(self, text: &str) -> Odds<RBig> {
        self.rules.tire();
        let parsed = self.rules.parse(text);
        let work_out = |value: &dyn Fn(&str) -> Odds<RBig>| {
            parsed.amount.odds_with(value, &self.rules.defines).unwrap_or_else(|| panic!("{text} is an error"))
        };
        // A tally in a define has no value until the arguments are known.
        if parsed.names.iter().any(|name| is_tally(name)) {
            return work_out(&|name| self.read(name));
        }
        let values: Vec<_> = parsed.names.iter().map(|name| self.read(name)).collect();
        let mut known = parsed.known.borrow_mut();
        let odds = known.entry(values).or_insert_with_key(|values| {
            work_out(&|name| values[parsed.names.iter().position(|own| own == name).expect("a name")].clone())
        });
        odds.clone()
    }

    /// An amount that does not roll and is not rounded.
    pub fn exact(self, text: &str) -> RBig {
        let mut odds = self.odds(text);
        assert_eq!(odds.len(), 1, "{text} cannot roll");
        odds.pop_first().expect("one value").0
    }

    pub fn holds(self, text: &str) -> bool {
        holds(&self.exact(text)).expect("a whole number")
    }

    /// An amount that is rounded down and at least 0. A lone percentage is a share of the hero's max HP.
    pub fn roll(self, text: &str) -> Odds<i64> {
        match &self.rules.parse(text).amount {
            Amount::Percent(share) => certain(floor(&(share * RBig::from(self.max_hp())))),
            _ => rounded(self.odds(text), 0),
        }
    }

    /// As [`Self::roll`], for an amount that does not roll.
    pub fn whole(self, text: &str) -> i64 {
        let mut odds = self.roll(text);
        assert_eq!(odds.len(), 1, "{text} cannot roll");
        odds.pop_first().expect("one value").0
    }

    /// A gain of attack or defense.
    pub fn signed(self, text: &str) -> i64 {
        floor(&self.exact(text))
    }

    /// A monster's HP.
    pub fn at_least_one(self, text: &str) -> Odds<i64> {
        rounded(self.odds(text), 1)
    }

    /// Seconds that are rounded down to a millisecond, in ticks.
    pub fn ticks(self, text: &str) -> i64 {
        if let Some((minutes, seconds)) = text.split_once(':') {
            return 60 * self.ticks(minutes) + self.ticks(seconds);
        }
        floor(&(self.exact(text) * RBig::from(1000))) * (SECOND / 1000)
    }

    /// The fighter that a prefix means, if there is one.
    pub fn whom(self, prefix: &str) -> Option<Id> {
        let (scope, state) = (self.scope, self.state);
        match prefix {
            "self" => scope.owner,
            "target" => scope.fixed.or(scope.picked).or(state.standing(scope.own_side().other()).next()),
            "hero" => self.one_of(Side::Heroes),
            "monster" => self.one_of(Side::Monsters),
            "it" => scope.it,
            "party" => Some(Id::LEADER),
            name => self.called(name).first().copied(),
        }
    }

    fn one_of(self, side: Side) -> Option<Id> {
        let (scope, state) = (self.scope, self.state);
        let target = scope.fixed.or(scope.picked.filter(|&picked| state[picked].stands()));
        let nearest = [scope.each[side as usize], scope.owner, target].into_iter().flatten().find(|id| id.side == side);
        nearest.or(state.standing(side).next()).or(state.side(side).last())
    }

    /// All copies of the hero of that name.
    pub fn called(self, name: &str) -> Vec<Id> {
        let heroes = self.state.side(Side::Heroes).zip(&self.rules.heroes);
        heroes.filter(|(_, hero)| hero.get("name") == Some(name)).map(|(id, _)| id).collect()
    }

    fn max_hp(self) -> i64 {
        self.state[self.whom("hero").expect("a hero")].max_hp
    }

    fn read(self, name: &str) -> Odds<RBig> {
        if is_tally(name) {
            return certain(self.tally(name));
        }
        if name == "fight.time" {
            return certain(RBig::from(self.state.fight_time.expect("it is counted")) / RBig::from(SECOND));
        }
        if let Some((prefix, key)) = name.split_once('.') {
            return self.whom(prefix).map_or(certain(RBig::ZERO), |id| self.read_state(id, key));
        }
        let stat = self.stats.iter().find(|stat| stat.0 == name).map(|stat| &stat.1);
        certain(match stat.or(self.state.frame.locals.get(name)) {
            Some(value) => value.clone(),
            None if name == "max_hp" => self.max_hp().into(),
            None => self.rules.vars[name].as_i64().unwrap_or_else(|| panic!("{name} is unknown")).into(),
        })
    }

    fn read_state(self, id: Id, key: &str) -> Odds<RBig> {
        let fighter = &self.state[id];
        certain(match key {
            "attack" | "defense" | "accuracy" | "evasion" => return self.stat(Some(id), key),
            "hp" => fighter.hp.into(),
            "max_hp" => fighter.max_hp.into(),
            "next" => RBig::from(fighter.next) / RBig::from(SECOND),
            "initiative" => fighter.initiative.clone(),
            "potions" => fighter.potions.into(),
            "place" => (id.place + 1).into(),
            "is_hero" => u8::from(id.side == Side::Heroes).into(),
            "count" => self.state.standing(Side::Monsters).count().into(),
            _ => fighter.counter(key).into(),
        })
    }

    /// A fresh roll of the `attack`, `defense`, `accuracy` or `evasion` of a fighter or the step, with gains.
    pub fn stat(self, owner: Option<Id>, key: &str) -> Odds<RBig> {
        let may_be_negative = key != "attack" && self.rules.common.get("negative_stats") != Some("0");
        let least = if may_be_negative { i64::MIN } else { 0 };
        let gained = match (owner, key) {
            (Some(id), "attack") => self.state[id].attack_gained,
            (Some(id), "defense") => self.state[id].defense_gained,
            _ => 0,
        };
        let scope = owner.map_or(self.scope, |id| self.scope.in_key_of(id));
        let rolls = Self { scope, ..self }.odds(self.rules.table(self.state, owner).get_or(key, "0"));
        gather(rounded(rolls, least).into_iter().map(|(value, chance)| ((value + gained).max(least).into(), chance)))
    }
}
