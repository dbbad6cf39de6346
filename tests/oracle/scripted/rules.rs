//! A scenario as the oracle holds it, and what its amounts come to in a state.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::cast::Table;
use super::state::{Actor, State};
use crate::amount::{Amount, Odds, certain, floor, gather, holds};
use crate::sheet::SECOND;
use crate::weight::Weight;

/// The amounts that the oracle works out, and the blows that it follows, before it gives a scenario up.
/// They take about a tenth of a second; the few larger scenarios would take longer than all the others.
const PATIENCE: usize = 50_000;

pub struct Rules<'a> {
    pub hero: Table,
    pub steps: Vec<Table>,
    /// On a route each step once; on a timeline each occurrence, in order.
    pub agenda: Vec<Stop>,
    pub is_timeline: bool,

    /// The scenario's `[rules]`.
    /// The amount that is asked about at the end.
    pub measure: &'a str,
    pub reads_fight_time: bool,
    common: Table,
    vars: &'a Value,
    defines: Vec<(&'a str, &'a str)>,
    parsed: RefCell<FxHashMap<String, Rc<Parsed>>>,
    work: Cell<usize>,
}

pub struct Stop {
    pub step: usize,
    /// Ticks from the start of a timeline.
    pub time: i64,
}

/// An amount, with its odds for the values that its names have had so far.
struct Parsed {
    amount: Amount,
    names: Vec<String>,
    known: RefCell<FxHashMap<Vec<Odds<RBig>>, Odds<RBig>>>,
}

impl<'a> Rules<'a> {
    pub fn new(scenario: &'a Value) -> Self {
        let defines = scenario["define"].as_object().into_iter().flatten();
        let steps = Table::steps(scenario);
        let mut rules = Self {
            hero: Table::new(&scenario["hero"]),
            is_timeline: steps.iter().any(|step| step.get("at").is_some()),
            steps,
            agenda: Vec::new(),
            measure: "",
            reads_fight_time: scenario.to_string().contains("fight.time"),
            common: Table::new(&scenario["rules"]),
            vars: &scenario["vars"],
            defines: defines.map(|(key, body)| (key.as_str(), body.as_str().expect("text"))).collect(),
            parsed: RefCell::default(),
            work: Cell::new(0),
        };
        rules.agenda = rules.stops();
        rules
    }

    fn stops(&self) -> Vec<Stop> {
        let nowhere = State::default();
        let view = self.view(&nowhere, None);
        let mut stops = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let (at, every) = (view.ticks(step.get_or("at", "0")), view.ticks(step.get_or("every", "0")));
            let occurrences = match step.get("until") {
                Some(until) => (view.ticks(until) - at) / every + 1,
                None if self.is_timeline => view.whole(step.get_or("times", "1")),
                None => 1,
            };
            stops.extend((0..occurrences).map(|repeat| Stop { step: index, time: at + repeat * every }));
        }
        stops.sort_by_key(|stop| (stop.time, stop.step));
        stops
    }

    pub fn tire(&self) {
        self.work.set(self.work.get() + 1);
    }

    /// Whether the oracle has given up, after which scripts and blows do nothing.
    /// Starts the count of work again.
    pub fn rest(&self) {
        self.work.set(0);
    }

    pub fn is_tired(&self) -> bool {
        self.work.get() > PATIENCE
    }

    pub fn step(&self, state: &State) -> &Table {
        &self.steps[self.agenda[state.stop].step]
    }

    pub fn table(&self, state: &State, actor: Actor) -> &Table {
        match actor {
            Actor::Hero => &self.hero,
            Actor::Monster(place) => &self.step(state).pack[state.monsters[place].entry],
            Actor::Step => self.step(state),
        }
    }

    /// A view in which `monster` is the one at `place`, or else the first one standing.
    pub fn view<'v>(&'v self, state: &'v State, place: Option<usize>) -> View<'v, 'a> {
        let first_standing = || state.monsters.iter().position(|monster| monster.stands());
        let monster = place.or_else(first_standing).or(state.monsters.len().checked_sub(1));
        View { rules: self, state, monster, stats: &[] }
    }

    fn parse(&self, text: &str) -> Rc<Parsed> {
        if let Some(parsed) = self.parsed.borrow().get(text) {
            return parsed.clone();
        }
        let amount = Amount::parse(text);
        let names = amount.names(&self.defines).into_iter().collect();
        let parsed = Rc::new(Parsed { amount, names, known: RefCell::default() });
        self.parsed.borrow_mut().insert(text.into(), parsed.clone());
        parsed
    }
}

/// A state as an amount reads it.
#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    rules: &'v Rules<'a>,
    state: &'v State,
    /// The place of `monster`; `None` outside a fight.
    pub monster: Option<usize>,
    /// What a formula's `atk`, `def`, `acc` and `eva` were rolled as.
    stats: &'v [(&'v str, RBig)],
}

pub fn weighed<T>(odds: Odds<T>) -> Vec<(T, f64)> {
    odds.into_iter().map(|(value, chance)| (value, chance.float())).collect()
}

/// Rounds each value down, and raises it to `least`.
fn rounded(odds: Odds<RBig>, least: i64) -> Odds<i64> {
    gather(odds.into_iter().map(|(value, chance)| (floor(&value).max(least), chance)))
}

/// Seconds that are not rounded, in ticks.
pub fn exact_ticks(seconds: RBig) -> i64 {
    let ticks = seconds * RBig::from(SECOND);
    assert!(ticks.is_int() && ticks >= RBig::ZERO, "{ticks} is no number of ticks");
    floor(&ticks)
}

impl View<'_, '_> {
    /// The view of `actor`'s own keys: to a monster, `monster` is itself.
    pub fn of(self, actor: Actor) -> Self {
        if let Actor::Monster(place) = actor { Self { monster: Some(place), ..self } } else { self }
    }

    pub fn odds(self, text: &str) -> Odds<RBig> {
        self.rules.tire();
        let parsed = self.rules.parse(text);
        let values: Vec<_> = parsed.names.iter().map(|name| self.read(name)).collect();
        let mut known = parsed.known.borrow_mut();
        let odds = known.entry(values).or_insert_with_key(|values| {
            let value = |name: &str| values[parsed.names.iter().position(|own| own == name).expect("a name")].clone();
            parsed.amount.odds_with(&value, &self.rules.defines).unwrap_or_else(|| panic!("{text} is an error"))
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
            Amount::Percent(share) => certain(floor(&(share * RBig::from(self.state.hero.max_hp)))),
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

    fn read(self, name: &str) -> Odds<RBig> {
        if name == "fight.time" {
            return certain(RBig::from(self.state.fight_time.expect("it is counted")) / RBig::from(SECOND));
        }
        if let Some((side, key)) = name.split_once('.') {
            let actor = if side == "hero" { Some(Actor::Hero) } else { self.monster.map(Actor::Monster) };
            return actor.map_or(certain(RBig::ZERO), |actor| self.read_state(actor, key));
        }
        let stat = self.stats.iter().find(|stat| stat.0 == name).map(|stat| &stat.1);
        certain(match stat.or(self.state.locals.get(name)) {
            Some(value) => value.clone(),
            None if name == "max_hp" => self.state.hero.max_hp.into(),
            None => self.rules.vars[name].as_i64().unwrap_or_else(|| panic!("{name} is unknown")).into(),
        })
    }

    fn read_state(self, actor: Actor, key: &str) -> Odds<RBig> {
        let fighter = self.state.fighter(actor).expect("a fighter");
        certain(match (actor, key) {
            (_, "attack" | "defense" | "accuracy" | "evasion") => return self.stat(actor, key),
            (_, "hp") => fighter.hp.into(),
            (_, "max_hp") => fighter.max_hp.into(),
            (_, "next") => RBig::from(fighter.next) / RBig::from(SECOND),
            (Actor::Hero, "shield") => self.state.shield.into(),
            (Actor::Hero, "potions") => self.state.potions.into(),
            (Actor::Monster(_), "count") => self.state.monsters_standing().into(),
            _ => fighter.counter(key).into(),
        })
    }

    /// A fresh roll of `attack`, `defense`, `accuracy` or `evasion`, with gains.
    fn stat(self, actor: Actor, key: &str) -> Odds<RBig> {
        let may_be_negative = key != "attack" && self.rules.common.get("negative_stats") != Some("0");
        let least = if may_be_negative { i64::MIN } else { 0 };
        let gained = match (actor, key) {
            (Actor::Hero, "attack") => self.state.attack_gained,
            (Actor::Hero, "defense") => self.state.defense_gained,
            _ => 0,
        };
        let rolls = self.of(actor).odds(self.rules.table(self.state, actor).get_or(key, "0"));
        gather(rounded(rolls, least).into_iter().map(|(value, chance)| ((value + gained).max(least).into(), chance)))
    }

    /// A formula or a chance, with each stat that it reads rolled once.
    fn formula(self, text: &str, attacker: Actor, defender: Actor) -> Odds<RBig> {
        let stats = [
            ("atk", attacker, "attack"),
            ("def", defender, "defense"),
            ("acc", attacker, "accuracy"),
            ("eva", defender, "evasion"),
        ];
        let parsed = self.rules.parse(text);
        let is_read = |name: &str| parsed.names.iter().any(|read| read == name);
        let is_rolled = |name: &str| self.stats.iter().any(|stat| stat.0 == name);
        let Some((name, owner, key)) = stats.into_iter().find(|stat| is_read(stat.0) && !is_rolled(stat.0)) else {
            return self.odds(text);
        };
        gather(self.stat(owner, key).into_iter().flat_map(|(value, share)| {
            let stats = [self.stats, &[(name, value)]].concat();
            let odds = View { stats: &stats, ..self }.formula(text, attacker, defender);
            odds.into_iter().map(move |(value, chance)| (value, chance * &share))
        }))
    }

    /// What one blow of a usual attack does before reductions and shields; a miss does 0.
    pub fn blow(self, attacker: Actor, defender: Actor) -> Odds<i64> {
        let view = self.of(attacker).of(defender);
        let (ours, theirs) = (self.rules.table(self.state, attacker), self.rules.table(self.state, defender));
        let rule = |key: &str, default| ours.get_or(key, self.rules.common.get_or(key, default));
        let chance = |text: &str| {
            let rolls = view.formula(text, attacker, defender);
            rolls.into_iter().fold(RBig::ZERO, |mean, (x, p)| mean + x.clamp(RBig::ZERO, RBig::ONE) * p)
        };
        let mut lands = chance(ours.get_or("hit_chance", "1"));
        let damage = if let Some(damage) = ours.get("damage") {
            view.roll(damage)
        } else {
            lands *= RBig::ONE - chance(theirs.get_or("dodge_chance", "0"));
            lands *= chance(rule("hit_formula", "1"));
            rounded(view.formula(rule("attack_formula", "atk - def"), attacker, defender), 0)
        };
        let critical = &lands * chance(ours.get_or("crit_chance", "0"));
        let factor = view.exact(ours.get_or("crit_damage", "2"));
        let mut entries = vec![(0, RBig::ONE - &lands)];
        for (damage, chance) in damage {
            entries.push((floor(&(RBig::from(damage) * &factor)), &chance * &critical));
            entries.push((damage, chance * (&lands - &critical)));
        }
        gather(entries)
    }
}
