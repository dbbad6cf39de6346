//! The steps of a route or a timeline.

use serde_json::{Value, json};

use super::Maker;
use super::amounts::{HERO_COUNTERS, Reach};
use super::groups::Voice;
use super::scripts::Owner;

impl Maker<'_> {
    pub fn steps(&mut self) -> Vec<Value> {
        let count = if self.has_fights { self.rng.int(1, 3) } else { self.rng.int(2, 4) };
        let sure_fight = self.rng.int(1, count);
        let step = |number| {
            let is_fight = self.has_fights && (number == sure_fight || self.rng.percent(25));
            self.in_voice(self.once(), |maker| maker.step(is_fight))
        };
        (1..=count).map(step).collect()
    }

    fn step(&mut self, is_fight: bool) -> Value {
        let mut step = if is_fight { self.fight() } else { json!({}) };
        // All else of a step happens outside a fight, where it is a slip to speak of a monster.
        let has_fights = std::mem::replace(&mut self.has_fights, false);
        if !is_fight {
            step = self.event();
            if self.style.has_groups && step.get("do").is_none() && self.rng.percent(50) {
                step["target"] = self.aim();
            }
        }
        if self.often() {
            self.add_script(&mut step, Owner::Step, "do");
        }
        if self.seldom() && self.rng.percent(70) {
            step["takes"] = self.items();
        }
        if self.rng.percent(if self.style.has_choices { 45 } else { 4 }) {
            step["optional"] = true.into();
        }
        if self.style.is_timeline {
            self.schedule(&mut step);
        } else {
            self.repeats(&mut step);
        }
        // Gains would have no cap in a step that may repeat without end.
        if step.get("while").is_none() || step.get("times").is_some() {
            self.gains(&mut step);
        }
        self.has_fights = has_fights;
        step
    }

    /// Blows, healing or a script, without a fight.
    fn event(&mut self) -> Value {
        let mut step = json!({});
        match self.rng.int(0, 9) {
            0 | 1 => step["heal"] = self.for_each_hero(&Reach::ANY, 4),
            2 | 3 => self.add_script(&mut step, Owner::Step, "do"),
            _ => self.in_voice(Voice::AIMED, |maker| {
                maker.offense(&mut step, Owner::Step);
                if maker.often() {
                    maker.add_script(&mut step, Owner::Step, "on_hit");
                }
            }),
        }
        step
    }

    /// An amount that is worked out for each hero who gets it.
    fn for_each_hero(&mut self, reach: &Reach, most: i64) -> Value {
        self.in_voice(Voice::AIMED, |maker| maker.key(reach, 1, most))
    }

    fn fight(&mut self) -> Value {
        let mut step = match self.rng.int(0, 9) {
            0 | 1 => json!({ "pack": [self.entry(), self.entry()] }),
            2 => json!({ "pack": format!("{}: {}, {}", self.described(), self.rng.int(1, 2), self.described()) }),
            _ => self.entry(),
        };
        if self.often() {
            step["first"] = if self.by_chance(50) { "40%".into() } else { true.into() };
        }
        if self.seldom() {
            step["heal"] = self.for_each_hero(&Reach::ANY.hero_only(), 4);
        }
        step
    }

    /// Monsters of one kind, for a step or its pack.
    fn entry(&mut self) -> Value {
        let mut entry = if self.rng.percent(20) { json!({ "monster": self.described() }) } else { self.monster() };
        if entry.get("monster").is_some() && self.rng.percent(30) {
            entry["hp"] = self.rng.int(2, 5).into();
        }
        if self.often() {
            entry["count"] = self.few(&Reach::ANY.hero_only());
        }
        entry
    }

    /// Adds a monster to `[monsters]`, and names it.
    fn described(&mut self) -> String {
        let monster = self.monster();
        let name = format!("Beast{}", self.monsters.len() + 1);
        self.monsters.insert(name.clone(), monster);
        name
    }

    /// For `takes` and `gives`.
    fn items(&mut self) -> Value {
        if self.rng.percent(30) {
            return self.rng.pick(&HERO_COUNTERS).into();
        }
        let names = &HERO_COUNTERS[self.rng.int(0, 1) as usize..];
        names.iter().map(|&name| (name, self.small_gain())).collect()
    }

    /// From 0 to 2, without rolls.
    fn small_gain(&mut self) -> Value {
        if self.rng.percent(50) {
            format!("min(2, {})", self.reading(&Reach::without_rolls())).into()
        } else {
            1.into()
        }
    }

    fn gains(&mut self, step: &mut Value) {
        for key in ["gain_attack", "gain_defense", "gain_max_hp", "gain_potions"] {
            if self.seldom() {
                step[key] = self.in_voice(Voice::AIMED, Self::small_gain);
            }
        }
        if self.seldom() {
            step[self.rng.pick(&["gain_attack", "gain_defense"])] = (-1).into();
        }
        if self.often() {
            step["gives"] = self.items();
        }
        if self.seldom() && step.get("lasts").is_none() {
            step["gain_shield"] = self.for_each_hero(&Reach::ANY, 2);
        }
    }

    /// A route step's `wait`, `times` and `while`.
    fn repeats(&mut self, step: &mut Value) {
        if self.often() {
            step["wait"] = self.value(&["1", "2", "0.5", "2.5"]);
        }
        let has_while = self.rng.percent(18);
        if self.rng.percent(if has_while { 40 } else { 15 }) {
            step["times"] = self.rng.pick(&[0, 2, 2, 3, 3]).into();
        }
        if !has_while {
            return;
        }
        let (hero, purse) = (self.a_hero(), self.purse());
        step["while"] = match self.rng.int(0, 4) {
            0 => {
                step["gives"] = "rage".into();
                format!("{purse}.rage < 2").into()
            }
            1 => {
                step["takes"] = "gold".into();
                format!("{purse}.gold").into()
            }
            2 | 3 if step.get("heal").is_some() => format!("{hero}.hp < {hero}.max_hp - 1").into(),
            2 | 3 => format!("{hero}.hp > {}", self.rng.int(3, 6)).into(),
            _ => self.condition(&Reach::without_rolls()).into(),
        };
    }

    /// A timeline step's times and reduction.
    fn schedule(&mut self, step: &mut Value) {
        let at = self.rng.pick(&[0.0, 1.0, 1.0, 1.5, 2.0, 3.0, 4.0]);
        step["at"] = at.into();
        if self.rng.percent(50) {
            step["every"] = self.value(&["1", "2", "1.5"]);
            if self.rng.percent(50) {
                step["until"] = (at + 3.0).into();
            }
        }
        if step.get("until").is_none() && (step.get("every").is_some() || self.seldom()) {
            step["times"] = self.rng.int(2, 3).into();
        }
        if self.style.has_groups && step.get("every").is_some() && self.rng.percent(50) {
            (step["optional"], step["cooldown"]) = (true.into(), self.value(&["2", "3", "1.5", "2.5"]));
        }
        if self.rng.percent(30) {
            step["reduce"] = self.value(&["50%", "30%", "100%"]);
            step["lasts"] = self.value(&["1", "2", "2.5"]);
        }
    }
}
