//! Parties, the keys that aim and order their turns, and `[rules]` for all fighters.

use serde_json::{Value, json};

use super::amounts::{HERO_COUNTERS, Reach, reads_turns};
use super::effects::TRAIL;
use super::groups::{NAMED, Voice};
use super::scripts::{Owner, TRIGGERS, TURN_TRIGGERS};
use super::{Maker, Style, add_last_blow, first_monster, scripted};
use crate::harness::Rng;
use crate::sheet::steps;

impl Maker<'_> {
    /// The scenario's `hero`.
    pub fn heroes(&mut self) -> Value {
        let mut named = self.hero();
        if !self.style.has_groups {
            return named;
        }
        named["name"] = NAMED.into();
        if !self.style.is_party {
            return if self.rng.percent(25) { json!([named]) } else { named };
        }
        let mut other = self.hero();
        if self.has_bob {
            other["name"] = "Bob".into();
        }
        if self.rng.percent(if self.style.has_chance { 10 } else { 35 }) {
            other["count"] = 2.into();
        }
        if self.rng.percent(8) {
            other["hp"] = 0.into();
        }
        let mut heroes = vec![named];
        heroes.insert(self.rng.int(0, 1) as usize, other);
        if self.rng.percent(8) {
            let absent = json!({ "name": "Cy", "count": 0, "max_hp": 9, "attack": 9 });
            heroes.insert(self.rng.int(0, 2) as usize, absent);
        }
        heroes.into()
    }

    /// Gives a fighter, or `[rules]`, the keys and triggers that go with groups.
    pub fn tactics(&mut self, table: &mut Value, owner: Owner) {
        if self.rng.percent(35) {
            table["target"] = self.foes(owner).into();
        }
        if self.rng.percent(30) {
            table["initiative"] = if self.by_chance(30) { self.value(&["d2", "d2 - 1.5"]) } else { self.rank() };
        }
        for key in TURN_TRIGGERS {
            if self.often() {
                self.add_script(table, owner, key);
            }
        }
    }

    /// An initiative that does not roll. It reads nothing of the turns, which are being set.
    fn rank(&mut self) -> Value {
        let reading = self.reading(&Reach { stats: &[], ..Reach::without_rolls() });
        if !reads_turns(&reading) && self.often() { reading.into() } else { self.value(&["1", "2", "-1", "0.5"]) }
    }

    /// A fighter's `target`.
    fn foes(&mut self, owner: Owner) -> String {
        let side = if owner == Owner::Hero { "monsters" } else { "heroes" };
        let named = if owner == Owner::Hero { "foes" } else { NAMED };
        let word = self.rng.pick(&["foes", "foes", "foes", "foes", "foes", "target", side, named]);
        let group = self.filtered(word, &Reach::ANY);
        self.drawn(group, &Reach::ANY)
    }

    /// The `target` of a move or of a step.
    pub fn aim(&mut self) -> Value {
        let group = self.group(&Reach::ANY);
        self.drawn(group, &Reach::ANY).into()
    }

    /// Adds what all fighters have in common to the scenario's `[rules]`.
    pub fn common_rules(&mut self, scenario: &mut Value) {
        let mut rules = if scenario["rules"].is_null() { json!({}) } else { scenario["rules"].take() };
        let triggers: &[_] = if self.has_fights { &TRIGGERS } else { &["on_hurt", "on_death", "on_second"] };
        for key in triggers {
            if self.rng.percent(self.density / 3) {
                self.add_script(&mut rules, Owner::Anyone, key);
            }
        }
        if self.has_fights && self.rng.percent(40) {
            self.tactics(&mut rules, Owner::Anyone);
        }
        if self.has_fights && self.often() {
            self.in_voice(Voice::AIMED, |maker| maker.add_script(&mut rules, Owner::Step, "on_round"));
        }
        // Monsters would pick at random.
        let has_several = self.style.is_party || self.summoned.is_some();
        if self.has_fights && has_several && !self.style.has_chance && rules["target"].is_null() {
            rules["target"] = self.value(&["foes", "last(foes)", "lowest(foes, it.hp)", "highest(foes, it.hp)"]);
        }
        scenario["rules"] = rules;
    }
}

/// The hero that every scenario with groups has, or the only one.
pub fn named_hero(scenario: &mut Value) -> &mut Value {
    match &mut scenario["hero"] {
        Value::Array(heroes) => heroes.iter_mut().find(|hero| hero["name"] == NAMED).expect("the named hero"),
        hero => hero,
    }
}

/// Makes sure that each side has each counter, and that there is an initiative if one is read.
pub fn declare_for_all(scenario: &mut Value) {
    let declare = |table: &mut Value| {
        for name in HERO_COUNTERS {
            table["counters"][name] = table["counters"][name].as_i64().unwrap_or(0).into();
        }
    };
    declare(named_hero(scenario));
    for table in ["step", "monsters"] {
        scenario.get_mut(table).and_then(first_monster).map(declare);
    }
    let text = scenario.to_string();
    if text.contains(".initiative") && !text.contains("\"initiative\"") {
        named_hero(scenario)["initiative"] = 1.into();
    }
}

/// A party, or one time in four a lone hero, with groups and all that goes with them.
pub fn with_groups(rng: &mut Rng, has_chance: bool) -> Value {
    let (is_timeline, is_party) = (rng.percent(12), rng.percent(75));
    let mut scenario = scripted(rng, Style { has_chance, is_timeline, has_groups: true, is_party, has_choices: false });
    if has_chance && rng.percent(30) {
        add_last_blow(&mut scenario);
    }
    scenario
}

/// An amount of the final state of a scenario with groups, which is never negative.
pub fn final_tally(rng: &mut Rng, scenario: &Value) -> String {
    let mut amounts =
        vec!["count(heroes)", "sum(heroes, it.hp + 10 * it.shield)", "sum(lowest(heroes, it.hp), it.max_hp)"];
    let counters = named_hero(&mut scenario.clone())["counters"].take();
    if HERO_COUNTERS.iter().all(|name| counters.get(name).is_some()) {
        amounts.push("Ann.hp + 10 * party.gold");
        amounts.push("sum(heroes, it.place * (it.rage + 5 * it.gold)) + sum(fallen(heroes), it.rage + 5 * it.gold)");
    }
    if steps(scenario).iter().any(|step| ["hp", "pack", "monster"].iter().any(|key| step.get(key).is_some())) {
        amounts.extend(["sum(monsters, it.hp + 10 * it.shield)", "count(monsters) + 10 * count(fallen(monsters))"]);
    }
    let amount = rng.pick(&amounts);
    if scenario.to_string().contains(TRAIL) { format!("{amount} + 1000 * {TRAIL}") } else { amount.into() }
}
