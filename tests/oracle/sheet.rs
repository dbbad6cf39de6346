//! Reads the keys of a scenario straight from its JSON, for the oracle.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use serde_json::Value;

use crate::amount::{Amount, Odds, certain, floor, gather};

/// Ticks in a second. Every time and interval of the tests is a whole number of them.
pub const SECOND: i64 = 1000 * 3 * 7 * 17;

/// A scenario, with what the hero has gained in it so far. None of that depends on a roll.
#[derive(Clone)]
pub struct Sheet<'a> {
    pub scenario: &'a Value,
    /// `None` if unlimited.
    pub max_hp: Option<i64>,
    pub attack_gained: i64,
    pub defense_gained: i64,
    pub items: BTreeMap<&'a str, i64>,
}

pub fn steps(scenario: &Value) -> &[Value] {
    scenario["step"].as_array().map_or(&[], Vec::as_slice)
}

fn count(value: &Value, default: i64) -> i64 {
    value.as_i64().unwrap_or(default)
}

/// The items of a `takes` or a `gives`.
pub fn items(value: &Value) -> Vec<(&str, i64)> {
    match value {
        Value::Object(table) => table.iter().map(|(name, number)| (name.as_str(), count(number, 1))).collect(),
        Value::String(text) => (text.split(',').map(|item| item.split_once(':').unwrap_or((item, "1"))))
            .map(|(name, number)| (name.trim(), number.trim().parse().expect("a count")))
            .collect(),
        _ => Vec::new(),
    }
}

fn parse(value: &Value, default: &str) -> Amount {
    match value {
        Value::Null => Amount::parse(default),
        Value::Bool(yes) => Amount::Number(u8::from(*yes).into()),
        Value::String(text) => Amount::parse(text),
        number if number.as_f64() < Some(0.0) => Amount::parse(&format!("0 {number}")),
        number => Amount::parse(&number.to_string()),
    }
}

fn only<T: Ord>(mut odds: Odds<T>) -> T {
    assert_eq!(odds.len(), 1, "this key cannot roll");
    odds.pop_first().expect("one value").0
}

fn whole(odds: Odds<RBig>) -> Odds<i64> {
    gather(odds.into_iter().map(|(value, chance)| (floor(&value).max(0), chance)))
}

impl<'a> Sheet<'a> {
    pub fn new(scenario: &'a Value) -> Self {
        let mut sheet = Self { scenario, max_hp: None, attack_gained: 0, defense_gained: 0, items: BTreeMap::new() };
        let max_hp = &sheet.hero()["max_hp"];
        sheet.max_hp = (max_hp != "unlimited").then(|| sheet.fixed(max_hp));
        sheet
    }

    pub fn hero(&self) -> &'a Value {
        &self.scenario["hero"]
    }

    fn name(&self, name: &str) -> i64 {
        if name == "max_hp" { self.max_hp } else { self.scenario["vars"][name].as_i64() }.expect("a known name")
    }

    fn odds(&self, amount: &Amount) -> Odds<RBig> {
        amount.odds(&|name| self.name(name)).expect("no division by zero")
    }

    /// An amount that is 0 if left out.
    pub fn rolled(&self, value: &Value) -> Odds<i64> {
        if value.is_null() {
            return certain(0);
        }
        whole(match parse(value, "0") {
            Amount::Percent(share) => certain(share * RBig::from(self.name("max_hp"))),
            amount => self.odds(&amount),
        })
    }

    pub fn fixed(&self, value: &Value) -> i64 {
        only(self.rolled(value))
    }

    /// A count that does not roll.
    pub fn count(&self, value: &Value, default: i64) -> i64 {
        if value.is_null() { default } else { self.fixed(value) }
    }

    /// A number of blows or of monsters.
    pub fn few(&self, value: &Value) -> Odds<i64> {
        if value.is_null() { certain(1) } else { self.rolled(value) }
    }

    /// A gain of attack or defense.
    pub fn signed(&self, value: &Value) -> i64 {
        floor(&self.share(value, "0"))
    }

    /// A monster's HP.
    pub fn at_least_one(&self, value: &Value) -> Odds<i64> {
        gather(self.rolled(value).into_iter().map(|(number, chance)| (number.max(1), chance)))
    }

    /// What a formula reads as `name`.
    fn stat(&self, name: &str, value: &Value, gain: i64) -> Odds<i64> {
        let least = if name == "atk" || self.scenario["rules"]["negative_stats"] == false { 0 } else { i64::MIN };
        let rolls = self.odds(&parse(value, "0")).into_iter();
        gather(rolls.map(|(value, chance)| ((floor(&value).max(least) + gain).max(least), chance)))
    }

    /// A chance or a factor that does not roll.
    pub fn share(&self, value: &Value, default: &str) -> RBig {
        only(self.odds(&parse(value, default)))
    }

    pub fn ticks(&self, value: &Value, default: &str) -> i64 {
        if let Some((minutes, seconds)) = value.as_str().and_then(|text| text.split_once(':')) {
            return 60 * self.ticks(&minutes.into(), "0") + self.ticks(&seconds.into(), "0");
        }
        floor(&(self.share(value, default) * RBig::from(1000))) * (SECOND / 1000)
    }

    /// The ticks between two attacks, which unlike any other time is not rounded to a millisecond.
    pub fn interval(&self, value: &Value) -> i64 {
        let ticks = self.share(value, "1") * RBig::from(SECOND);
        assert!(ticks.is_int(), "{value} is finer than a tick");
        floor(&ticks)
    }

    /// What one blow does before reductions and shields; a miss does 0.
    pub fn blow(&self, attacker: &Value, defender: &Value) -> Odds<i64> {
        let rule = |key: &str| attacker.get(key).unwrap_or(&self.scenario["rules"][key]);
        let chance = |source: &Value, default: &str| {
            let rolls = self.formula(source, default, attacker, defender);
            rolls.into_iter().fold(RBig::ZERO, |mean, (x, p)| mean + x.clamp(RBig::ZERO, RBig::ONE) * p)
        };
        let mut lands = chance(&attacker["hit_chance"], "1");
        let damage = if attacker["damage"].is_null() {
            lands *= RBig::ONE - chance(&defender["dodge_chance"], "0");
            lands *= chance(rule("hit_formula"), "1");
            whole(self.formula(rule("attack_formula"), "atk - def", attacker, defender))
        } else {
            self.rolled(&attacker["damage"])
        };
        let (crit, factor) = (chance(&attacker["crit_chance"], "0"), self.share(&attacker["crit_damage"], "2"));
        let mut entries = vec![(0, RBig::ONE - &lands)];
        for (damage, chance) in damage {
            entries.push((floor(&(RBig::from(damage) * &factor)), &chance * &lands * &crit));
            entries.push((damage, chance * &lands * (RBig::ONE - &crit)));
        }
        gather(entries)
    }

    /// A formula or a chance, for every roll of the four stats.
    fn formula(&self, source: &Value, default: &str, attacker: &Value, defender: &Value) -> Odds<RBig> {
        let formula = parse(source, default);
        let gained = |side: &Value, gain: i64| if std::ptr::eq(side, self.hero()) { gain } else { 0 };
        let stats = [
            ("atk", &attacker["attack"], gained(attacker, self.attack_gained)),
            ("def", &defender["defense"], gained(defender, self.defense_gained)),
            ("acc", &attacker["accuracy"], 0),
            ("eva", &defender["evasion"], 0),
        ];
        let mut rolls = vec![(Vec::new(), RBig::ONE)];
        // The define `edge` reads these two.
        let text = source.as_str().unwrap_or(default).replace("edge", "atk def");
        for (name, stat, gain) in stats.into_iter().filter(|stat| text.contains(stat.0)) {
            let odds = self.stat(name, stat, gain);
            let pairs = rolls.iter().flat_map(|roll| odds.iter().map(move |next| (roll, next)));
            rolls = pairs.map(|((known, p), (x, q))| ([known, &[(name, *x)][..]].concat(), p * q)).collect();
        }
        gather(rolls.into_iter().flat_map(|(known, share)| {
            let names = |name: &str| known.iter().find(|stat| stat.0 == name).map_or_else(|| self.name(name), |s| s.1);
            let odds = formula.odds(&names).expect("no division by zero");
            odds.into_iter().map(move |(value, chance)| (value, chance * &share))
        }))
    }
}
