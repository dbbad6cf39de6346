//! Writes small random scenarios. Each uses a random few of the features, so that every feature is
//! met alone, where the solvers take shortcuts, and with every other.

use serde_json::{Value, json};

use self::Feature::*;
use crate::amount::DEFINES;
use crate::harness::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Fights,
    Packs,
    Intervals,
    Hits,
    Times,
    Potions,
    Shields,
    Regen,
    Formulas,
    Percents,
    Gems,
    Growth,
    Wounded,
    Unlimited,
    Items,
    Vars,
    Timeline,
    After,
    Optional,
    Rolls,
    RolledStats,
    Misses,
    Crits,
    /// Counts, times and shares that read vars.
    Derived,
    /// Defense, accuracy and evasion below 0, and gains that are losses. Now and then `negative_stats` is false.
    Negative,
    RolledCounts,
}

/// What a route without chance can have, except for `After` and `Optional`.
pub const ROUTE: &[Feature] = &[
    Fights, Packs, Intervals, Hits, Times, Potions, Shields, Regen, Formulas, Percents, Gems, Growth, Wounded,
    Unlimited, Items, Vars, Derived, Negative,
];
pub const CHANCE: &[Feature] = &[Rolls, RolledStats, Misses, Crits, RolledCounts];

const ATTACK_FORMULAS: &[&str] = &[
    "max(1, atk - def)",
    "atk * atk / (atk + def + 1)",
    "atk * 10 / (10 + def)",
    "round(atk * 1.5 - def / 2)",
    "ceil(atk / 2) + acc - eva",
    "if(atk > def, atk - def, 1)",
    "atk * 80% - def",
    // More attack is not always better, nor is more defense.
    "if(atk > 6, 1, atk)",
    "max(1, 9 - atk) + def",
    "1 + atk - 3 * floor(atk / 3)",
    "max(atk - def, def - atk)",
    "atk - if(def == 2, 0, def)",
    "3 * sqrt(atk) - def",
    "clamp(edge, 1, 5)",
    "atk^1.5 / 2 - abs(def)",
    "atk * 0.8^def",
    "swing(atk, -def) + (atk > 4 and not def)",
    "abs(edge - 3)",
    "(def - 1)^2 + third(atk)",
];
const ROLLED_ATTACK_FORMULAS: &[&str] = &[
    "atk - def + 0..1",
    "pick(atk: 3, 2 * atk - def, 0)",
    "if(d4 + acc > eva, atk, atk / 2)",
    "(atk - def) * d2",
    "0..atk - def",
    "(min(atk, 3))d2 - def",
    "d(atk + 1)",
    "pick(atk: 1 + abs(def), 1)",
    "(1 + min(atk, 3))d3kl",
    "both(edge)",
];
const SURE_HIT_FORMULAS: &[&str] =
    &["if(acc >= eva, 1, 0)", "min(1, 1 + acc - eva)", "100%", "if(atk != def, 1.5, -1)"];
const HIT_FORMULAS: &[&str] = &[
    "if(d6 + acc >= eva + 2, 1, 0)",
    "(acc + 2) / (acc + eva + 2)",
    "0.75 + (acc - eva) / 4",
    "80%",
    "0.5",
    "(atk - def + d2) / 4",
    "2d4kh + acc > eva + 2 or d6 == 6",
];

/// Chances that are amounts. Those that are sure give no chance, and so suit a plan.
const SURE_CHANCES: &[&str] =
    &["if(atk > def + 1, 1, 0)", "if(def > 1, 1, 0)", "min(1, 2 + acc - eva)", "min(1, def - 1)", "2 - def"];
const CHANCES: &[&str] = &["2/3", "d4 / 5", "50% + acc * 10% - def * 5%", "if(d6 + acc > eva + 2, 1, 0)", "1d3 - 1.5"];
const CHANCES_BY_LEVEL: &[&str] = &["50% + level * 10%", "1 - level / 8", "level / 6", "if(level == 3, 1, 0.5)"];
const ROLLED_COUNTS: &[&str] = &["d2", "1..3", "d4 - 2", "pick(1: 3, 3: 1)", "2..3"];
/// Each of these is valid for any `level` from 0 up.
const COUNTS_BY_LEVEL: &[&str] =
    &["1 + min(level, 5) / 2", "max(1, 3 - level)", "if(level == 2, 3, 1)", "min(2, 1 + level / 4)", "3 - level"];
const SECONDS_BY_LEVEL: &[&str] = &["1 + min(level, 6) / 3", "max(0.5, 3 - level / 2)", "if(level == 1, 2, 1)"];
const SHARES_BY_LEVEL: &[&str] = &["min(level, 4) * 25%", "1 / (1 + min(level, 9))"];

pub struct Maker<'a> {
    pub rng: &'a mut Rng,
    features: Vec<Feature>,
    /// The size of an ordinary blow.
    scale: i64,
}

impl<'a> Maker<'a> {
    /// With all of `always`, and a random few of `maybe`.
    pub fn new(rng: &'a mut Rng, always: &[Feature], maybe: &[&[Feature]]) -> Self {
        let (density, scale) = (rng.pick(&[15, 30, 60]), rng.pick(&[3, 6, 9]));
        let mut features = always.to_vec();
        features.extend(maybe.concat().into_iter().filter(|_| rng.percent(density)));
        if features.contains(&Unlimited) && features.contains(&Percents) {
            let dropped = if always.contains(&Unlimited) { Percents } else { Unlimited };
            features.retain(|&feature| feature != dropped);
        }
        if features.contains(&Timeline) {
            features.retain(|feature| ![Fights, Items, After, Optional].contains(feature));
        }
        if features.contains(&Derived) {
            features.push(Vars);
        }
        Self { rng, features, scale }
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn uses(&mut self, feature: Feature, percent: i64) -> bool {
        self.has(feature) && self.rng.percent(percent)
    }

    /// An amount that does not roll, roughly from `low` to `high`.
    fn fixed(&mut self, low: i64, high: i64) -> Value {
        let n = self.rng.int(low, high);
        if !self.uses(Vars, 30) {
            return n.into();
        }
        let forms = [
            format!("{n} + level"),
            format!("{n} + level / 2"),
            format!("{} - level", n + 2),
            format!("{} / (level + 2)", 4 * n),
            format!("{n} + min(level, 3) * 힘"),
            format!("if(level == 4, {low}, {n})"),
            format!("max({n} - level, level - {n})"),
            format!("{n} + sqrt(level)"),
            format!("{} * 0.8^min(level, 30)", n + 1),
            format!("clamp(level^2 / 4, {low}, {})", high.max(low)),
            format!("{n} + rank"),
            format!("{n} + (level > 1 and level != 4)"),
        ];
        self.rng.pick(&forms).into()
    }

    /// An amount that may roll if `feature` is on.
    fn rolled(&mut self, feature: Feature, low: i64, high: i64) -> Value {
        if !self.uses(feature, 60) {
            return self.fixed(low, high);
        }
        let (n, m) = (self.rng.int(low, high), self.rng.int(1, 4));
        let base = self.fixed(low, high);
        let base = base.as_str().map_or(base.to_string(), str::to_owned);
        let forms = [
            format!("{}..{}", (n - m).max(0), n + 1),
            format!("d{}", n + 2),
            format!("2d{}", n / 2 + 2),
            format!("{base} + d3 - 2"),
            format!("pick({n}, {base}, {m})"),
            format!("pick({base}: 3, 0, {n} + d2: {m})"),
            format!("max(d{0}, d{0})", n + 2),
            format!("{n} * 2..4 / 3"),
            format!("3d{}{}", n / 2 + 2, self.rng.pick(&["kh", "dl", "kl2", "dhro1", "ro<=2kh2", "min2dl"])),
            format!("min({n} + d2! - 1, {}) + dF", n + 4),
            format!("0..clamp({base}, 0, 12)"),
            format!("(clamp({base}, 0, 3))d{m}{}", self.rng.pick(&["", "", "kh", "kl"])),
            format!("pick({n}: abs({base}), {m})"),
            format!("swing(d{m}, {base}) + coin"),
        ];
        self.rng.pick(&forms).into()
    }

    /// `plain`, or an amount that reads max HP.
    fn or_percent(&mut self, plain: Value, most: i64) -> Value {
        if !self.uses(Percents, 45) {
            return plain;
        }
        let p = self.rng.int(1, most);
        let forms =
            [format!("{p}%"), format!("{p}.5%"), format!("1 + {p}% * max_hp"), format!("max_hp / {}", 100 / p + 1)];
        self.rng.pick(&forms).into()
    }

    /// An amount of the hero's HP that may roll.
    fn hp(&mut self, low: i64, high: i64) -> Value {
        let plain = self.rolled(Rolls, low, high);
        self.or_percent(plain, 55)
    }

    fn chance(&mut self, choices: &[&str]) -> Value {
        let text = self.rng.pick(choices);
        serde_json::from_str(text).unwrap_or(text.into())
    }

    /// `plain`, or one of `amounts` that read `level`.
    fn or_by_level(&mut self, plain: Value, amounts: &[&str]) -> Value {
        if self.uses(Derived, 30) { self.rng.pick(amounts).into() } else { plain }
    }

    /// A hit chance, a dodge chance or a critical chance: one of `plain`, or an amount.
    fn blow_chance(&mut self, plain: &[&str]) -> Value {
        let chance = if self.rng.percent(25) { self.chance(CHANCES) } else { self.chance(plain) };
        self.or_by_level(chance, CHANCES_BY_LEVEL)
    }

    /// A count that does not roll, mostly from 1 to `most`.
    fn count(&mut self, most: i64) -> Value {
        let plain = if self.rng.percent(6) { 0.into() } else { self.rng.int(1, most).into() };
        self.or_by_level(plain, COUNTS_BY_LEVEL)
    }

    /// Perhaps gives `side` a number of blows or of monsters under `key`.
    fn rolled_count(&mut self, side: &mut Value, key: &str, feature: Feature) {
        if self.uses(RolledCounts, 45) {
            let roll = self.chance(ROLLED_COUNTS);
            side[key] = self.or_by_level(roll, &["d2 + min(level, 4) / 2", "d3 - level"]);
        } else if self.uses(feature, 45) {
            side[key] = self.count(3);
        }
    }

    /// A defense, an accuracy or an evasion, up to about `most`.
    fn stat(&mut self, most: i64) -> Value {
        let stat = self.rolled(RolledStats, 0, most);
        if !self.uses(Negative, 50) {
            return stat;
        }
        let less = self.rng.int(1, 3);
        match stat.as_str() {
            Some(amount) => format!("({amount}) - {less}").into(),
            None => (-less).into(),
        }
    }

    fn seconds(&mut self, most: i64) -> Value {
        let plain = self.plain_seconds(most);
        self.or_by_level(plain, SECONDS_BY_LEVEL)
    }

    fn plain_seconds(&mut self, most: i64) -> Value {
        match self.rng.int(0, 5) {
            0 => json!(self.rng.int(1, 2 * most) as f64 / 2.0),
            1 => json!(self.rng.int(2, 5 * most) as f64 / 5.0),
            _ => self.rng.int(1, most).into(),
        }
    }

    /// One of `formulas`. With negative stats, one that divides by a sum of them gives way to a product,
    /// whose trend depends on their signs.
    fn formula(&mut self, formulas: &[&str]) -> Value {
        let formula = self.rng.pick(formulas);
        if self.has(Negative) && formula.contains("/ (") {
            return self.rng.pick(&["atk + acc * def", "min(def * def, 9)", "1 + acc * eva", "2 - atk * def"]).into();
        }
        formula.into()
    }

    fn formulas(&mut self, side: &mut Value, percent: i64) {
        if self.uses(Formulas, percent) {
            let formulas = if self.uses(Rolls, 30) { ROLLED_ATTACK_FORMULAS } else { ATTACK_FORMULAS };
            side["attack_formula"] = self.formula(formulas);
        }
        if self.uses(Formulas, percent / 2) {
            let formulas = if self.uses(Misses, 80) { HIT_FORMULAS } else { SURE_HIT_FORMULAS };
            side["hit_formula"] = self.formula(formulas);
        }
    }

    /// The keys of whoever deals blows, but for their size.
    fn offense(&mut self, side: &mut Value) {
        self.rolled_count(side, "hits", Hits);
        if self.uses(Misses, 50) {
            side["hit_chance"] =
                self.blow_chance(&["50%", "0.75", "90%", "62.5%", "0.4", "1", "80%", "95%", "0.6", "0"]);
        } else if self.uses(Formulas, 15) {
            // The first one reads `atk`, which a step with `damage` lacks.
            let choices = if side.get("attack").is_some() { SURE_CHANCES } else { &SURE_CHANCES[1..] };
            let key = self.rng.pick(&["hit_chance", "crit_chance"]);
            side[key] = self.chance(choices);
        }
        if self.uses(Crits, 50) {
            side["crit_chance"] = self.blow_chance(&["5%", "0.25", "50%", "100%"]);
        } else if self.uses(Hits, 10) {
            side["crit_chance"] = 1.into();
        }
        if side.get("crit_chance").is_some() && self.rng.percent(60) {
            let plain = self.chance(&["150%", "1.25", "3", "100%"]);
            side["crit_damage"] = self.or_by_level(plain, &["100% + min(level, 8) * 25%", "max(1, 3 - level)"]);
        }
        if side.get("attack").is_some() {
            self.formulas(side, 20);
            if self.uses(Formulas, 60) {
                side["accuracy"] = self.stat(3);
            }
        }
    }

    /// The keys of the hero and of monsters alone.
    fn defense(&mut self, side: &mut Value) {
        if self.uses(Fights, 50) || self.uses(Gems, 50) || self.uses(RolledStats, 50) {
            side["defense"] = self.stat(self.scale / 3);
        }
        if self.uses(Formulas, 50) {
            side["evasion"] = self.stat(2);
        }
        if self.uses(Misses, 30) {
            side["dodge_chance"] = self.blow_chance(&["10%", "0.25", "50%", "20%", "0.3", "0", "100%"]);
        } else if self.uses(Formulas, 10) {
            side["dodge_chance"] = self.chance(SURE_CHANCES);
        }
        if self.has(Fights) && self.uses(Intervals, 70) {
            side["interval"] = self.chance(&["2", "0.5", "1.5", "2.4", "1.2", "2/3", "4/3", "3", "10/7", "20/17"]);
        }
    }

    fn hero(&mut self, steps: i64) -> Value {
        let (scale, most) = (self.scale, self.scale * (steps + self.rng.int(0, 2)));
        let mut hero = json!({ "max_hp": self.fixed(scale / 2 + 1, most) });
        if self.has(Unlimited) {
            hero = json!({ "max_hp": "unlimited", "hp": self.fixed(scale / 2 + 1, most) });
        } else if self.has(Wounded) {
            let plain = self.fixed(scale / 2 + 1, most);
            hero["hp"] = self.or_percent(plain, 100);
        }
        if self.has(Fights) {
            hero["attack"] = self.rolled(Rolls, 2, 7);
            self.offense(&mut hero);
        }
        self.defense(&mut hero);
        if self.uses(Shields, 60) {
            let plain = self.fixed(0, 2 * scale);
            hero["shield"] = self.or_percent(plain, 40);
        }
        if self.has(Potions) {
            let highest = if self.rng.percent(15) { 2 * most } else { scale };
            let plain = self.fixed(0, highest);
            let (heal, drink_at) = (self.hp(0, 2 * scale), self.or_percent(plain, 70));
            let plain = self.rng.int(0, 3).into();
            let count = self.or_by_level(plain, &["min(level, 6)", "3 - level", "min(level, 9) / 2 - 1"]);
            hero["potions"] = json!({ "count": count, "heal": heal, "drink_at": drink_at });
        }
        if self.has(Regen) {
            hero["regen"] = self.regen();
        }
        hero
    }

    fn regen(&mut self) -> Value {
        let plain = self.fixed(0, self.scale / 3 + 1);
        let mut regen = json!({ "amount": self.or_percent(plain, 15), "reset_on_hit": self.rng.percent(50) });
        for key in ["every", "delay"] {
            if self.rng.percent(45) {
                regen[key] = self.seconds(3);
            }
        }
        if self.rng.percent(40) {
            let plain = self.fixed(1, self.scale);
            regen["streak"] = self.rng.int(1, 4).into();
            regen["bonus"] = self.or_percent(plain, 30);
        }
        regen
    }

    fn blows(&mut self, step: &mut Value) {
        let fight = self.uses(Fights, 65);
        let most = if fight { self.scale * 2 / 3 } else { self.scale * 3 / 2 };
        if [Fights, Gems, Formulas, RolledStats, Misses].iter().any(|&feature| self.has(feature))
            && self.rng.percent(60)
        {
            step["attack"] = self.rolled(Rolls, 1, most + 1);
        } else {
            step["damage"] = self.hp(i64::from(!fight), most);
        }
        self.offense(step);
        if self.uses(Regen, 25) {
            step["interrupts"] = false.into();
        }
        if fight {
            step["hp"] = self.rolled(RolledStats, 1, 12);
            self.defense(step);
            self.rolled_count(step, "count", Packs);
            if self.rng.percent(25) {
                step["first"] = if self.has(Misses) { self.chance(&["true", "30%", "0.5"]) } else { true.into() };
                let amounts =
                    if self.has(Misses) { SHARES_BY_LEVEL } else { &["min(level, 1)", "if(level < 3, 1, 0)"] };
                step["first"] = self.or_by_level(step["first"].clone(), amounts);
            }
        }
    }

    fn rewards(&mut self, step: &mut Value, percent: i64) {
        if self.rng.percent(percent) {
            step["heal"] = self.hp(1, self.scale * 3 / 2);
        }
        if self.uses(Shields, percent) {
            step["gain_shield"] = self.hp(0, self.scale);
        }
        for (feature, key, most) in [(Gems, "gain_attack", 3), (Gems, "gain_defense", 2), (Growth, "gain_max_hp", 9)] {
            if self.uses(feature, percent) {
                step[key] = self.fixed(0, most);
            }
            if feature == Gems && self.has(Gems) && self.uses(Negative, percent / 2) {
                step[key] = (-self.rng.int(1, 2 * most)).into();
            }
        }
        if self.uses(Potions, percent / 2) {
            step["gain_potions"] = self.rng.int(0, 2).into();
        }
    }

    fn items(&mut self) -> Value {
        let gold = self.rng.int(1, 3);
        let forms =
            [json!("red key"), json!("red key"), json!({ "gold": gold }), json!(format!("gold: {gold}, red key"))];
        self.rng.pick(&forms)
    }

    fn schedule(&mut self, step: &mut Value) {
        let at = self.rng.int(0, 9);
        step["at"] = self.rng.pick(&[json!(at), json!(at), json!(at as f64 + 0.5), json!(format!("0:0{at}"))]);
        step["at"] = self.or_by_level(step["at"].clone(), &[&format!("max(0, {at} - level / 3)")]);
        if self.uses(Times, 50) {
            step["every"] = self.seconds(3);
            match self.rng.percent(50) {
                true => step["times"] = self.count(4),
                false => {
                    let plain = (at + self.rng.int(1, 4)).into();
                    step["until"] = self.or_by_level(plain, &[&format!("{at} + 1 + min(level, 3)")]);
                }
            }
        } else if self.uses(Times, 30) {
            step["times"] = self.count(3);
        }
        if self.rng.percent(25) {
            let plain = self.chance(&["50%", "0.3", "25%", "12.5%", "100%"]);
            step["reduce"] = self.or_by_level(plain, SHARES_BY_LEVEL);
            step["lasts"] = self.seconds(6);
            step.as_object_mut().expect("a step").shift_remove("gain_shield");
        }
    }

    fn step(&mut self) -> Value {
        let mut step = json!({});
        if self.rng.percent(65) {
            self.blows(&mut step);
            let percent = self.rng.pick(&[0, 30]);
            self.rewards(&mut step, percent);
        }
        while step == json!({}) {
            self.rewards(&mut step, 40);
        }
        if self.has(Timeline) {
            self.schedule(&mut step);
            return step;
        }
        if self.uses(Times, 30) {
            step["times"] = self.count(3);
        }
        if self.uses(Regen, 40) {
            step["wait"] = self.seconds(6);
        }
        for (key, percent) in [("takes", 20), ("gives", 45)] {
            if self.uses(Items, percent) {
                step[key] = self.items();
            }
        }
        if self.uses(Optional, 45) {
            step["optional"] = true.into();
        }
        step
    }

    /// Names the steps and makes some wait for others, listed before them or not.
    fn link(&mut self, steps: &mut [Value]) {
        for (index, step) in steps.iter_mut().enumerate() {
            step["name"] = format!("s{index}").into();
            let earlier: Vec<_> = (0..index).filter(|_| self.rng.percent(22)).map(|i| format!("s{i}")).collect();
            match &earlier[..] {
                [] => {}
                [name] => step["after"] = json!(name),
                names => step["after"] = json!(names),
            }
        }
        for index in 1..steps.len() {
            steps.swap(index, self.rng.int(0, index as i64) as usize);
        }
    }

    /// A scenario of `fewest` to `most` steps.
    pub fn scenario(&mut self, fewest: i64, most: i64) -> Value {
        let length = self.rng.int(fewest, most);
        let mut steps = Vec::new();
        for _ in 0..length {
            let twin = !steps.is_empty() && self.uses(Times, 20);
            steps.push(if twin { self.rng.pick(&steps) } else { self.step() });
        }
        if self.has(After) {
            self.link(&mut steps);
        }
        let mut scenario = json!({ "hero": self.hero(length.min(5)), "step": steps, "rules": {} });
        self.formulas(&mut scenario["rules"], 70);
        if scenario["rules"].get("hit_formula").is_some() {
            // Without it, `damage` would be a slip.
            let steps = scenario["step"].as_array_mut().expect("steps").iter_mut();
            steps
                .filter(|step| step["hit_chance"].is_null() && !step["damage"].is_null())
                .for_each(|step| step["hit_chance"] = 1.into());
        }
        // A var can take a stat below 0, and a formula may divide by it.
        let may_divide_by_zero = self.has(Vars)
            && ["def + 1)", "(10 + def)", "eva + 2)"].iter().any(|sum| scenario.to_string().contains(sum));
        if self.uses(Negative, 20) || may_divide_by_zero {
            scenario["rules"]["negative_stats"] = false.into();
        }
        let text = scenario.to_string();
        let is_used = |name: &str| text.contains(name);
        if ["third", "swing", "coin", "both", "rank", "edge"].into_iter().any(is_used) {
            // Only `rank` reads a var.
            scenario["define"] = DEFINES.into_iter().filter(|&(name, _)| name != "rank" || is_used(name)).collect();
        }
        if self.has(Vars) {
            scenario["vars"] = json!({ "level": self.rng.int(0, 5), "힘": self.rng.int(-1, 2) });
        }
        scenario
    }
}
