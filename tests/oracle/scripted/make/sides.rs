//! The hero and monsters, with their keys, triggers and moves.

use serde_json::{Value, json};

use super::Maker;
use super::amounts::{HERO_COUNTERS, MONSTER_COUNTER, Reach};
use super::groups::Voice;
use super::scripts::{Owner, Place, TRIGGERS, change};
use crate::scripted::script::{Change, Script, Statement};

impl Maker<'_> {
    pub fn hero(&mut self) -> Value {
        // A hero who can choose, or has company, gets by with less.
        let max_hp =
            if self.style.has_choices || self.style.is_party { self.rng.int(4, 8) } else { self.rng.int(7, 14) };
        let mut hero = json!({ "max_hp": max_hp });
        if self.has_names && self.rng.percent(50) {
            hero["max_hp"] = format!("{} + level", max_hp - 1).into();
        }
        if self.often() {
            hero["hp"] = (max_hp - self.rng.int(1, 3)).into();
        }
        if self.often() {
            hero["shield"] = self.rng.int(1, 3).into();
        }
        if self.often() {
            let (count, heal) = (self.rng.int(1, 2), self.key(&Reach::ANY, 2, 4));
            hero["potions"] = json!({ "count": count, "heal": heal, "drink_at": self.value(&["3", "5", "50%"]) });
        }
        if self.often() || (self.style.is_timeline && self.often()) {
            hero["regen"] = self.regeneration();
        }
        for name in HERO_COUNTERS {
            if self.rng.percent(50) {
                hero["counters"][name] = self.value(if self.has_names { &["2", "min(level, 2)"] } else { &["1", "2"] });
            }
        }
        self.defenses(&mut hero);
        if self.has_fights {
            self.fighting(&mut hero, Owner::Hero);
            if self.by_chance(8) {
                hero["on_second"] = self.standstill();
            }
        } else {
            for key in ["on_hurt", "on_death", "on_second"] {
                if self.often() {
                    self.add_script(&mut hero, Owner::Hero, key);
                }
            }
        }
        hero
    }

    /// An `on_second` that puts off every turn for ever at one HP, which only some runs come to.
    fn standstill(&mut self) -> Value {
        let monsters = Statement::Each(String::new(), vec![change("monster.next", Change::Add, "1")]);
        let body = vec![change("hero.next", Change::Add, "1"), monsters];
        let condition = format!("hero.hp == {}", self.rng.int(3, 7));
        self.print(&vec![Statement::If(condition, body, Script::new())])
    }

    fn regeneration(&mut self) -> Value {
        let mut regen = json!({ "amount": self.value(&["1", "1", "15%"]), "every": self.value(&["1", "2", "1.5"]) });
        if self.rng.percent(30) {
            regen["delay"] = self.value(&["1", "0.5"]);
        }
        if self.rng.percent(35) {
            (regen["streak"], regen["bonus"]) = (2.into(), self.rng.int(1, 2).into());
        }
        if self.rng.percent(50) {
            regen["reset_on_hit"] = true.into();
        }
        regen
    }

    /// A monster's own keys, which are all but `count` and `first`.
    pub fn monster(&mut self) -> Value {
        // Without chance, a longer fight costs little.
        let most = if self.style.has_groups && !self.style.has_chance { 14 } else { 6 };
        let hp = self.in_voice(self.once(), |maker| maker.key(&Reach::ANY.hero_only(), most / 2, most));
        let mut monster = json!({ "hp": hp });
        if self.often() {
            let name = if self.style.has_groups { HERO_COUNTERS[0] } else { MONSTER_COUNTER };
            monster["counters"][name] = self.rng.int(1, 2).into();
        }
        if self.style.has_groups && self.often() {
            monster["shield"] = self.rng.int(1, 3).into();
        }
        self.in_voice(Voice::FIGHTER, |maker| {
            maker.defenses(&mut monster);
            maker.fighting(&mut monster, Owner::Monster);
        });
        monster
    }

    fn defenses(&mut self, side: &mut Value) {
        for key in ["defense", "evasion"] {
            if self.seldom() {
                side[key] = self.stat(key, 1, 1);
            }
        }
        if self.seldom() {
            side["dodge_chance"] = self.chance(&["25%", "1/3"]);
        }
    }

    /// The keys of a usual attack.
    pub fn offense(&mut self, side: &mut Value, owner: Owner) {
        let (low, high) = if owner == Owner::Monster { (1, 2) } else { (2, 3) };
        if owner != Owner::Hero && self.rng.percent(50) {
            side["damage"] = if self.seldom() { "20%".into() } else { self.key(&Reach::ANY, low, high) };
        } else {
            side["attack"] = self.stat("attack", low, high);
            if self.seldom() {
                side["attack_formula"] = self.attack_formula();
            }
            if self.seldom() {
                side["hit_formula"] = self.hit_formula();
            }
            if self.often() {
                side["accuracy"] = self.stat("accuracy", 1, 2);
            }
        }
        if self.seldom() {
            side["hits"] = self.few(&Reach::ANY);
        }
        if self.by_chance(35) || self.rng.percent(4) {
            side["hit_chance"] = self.chance(&["75%", "2/3", "0.5"]);
        }
        if self.seldom() {
            side["crit_chance"] = self.chance(&["25%", "0.1"]);
            side["crit_damage"] = self.value(&["150%", "2", "3"]);
        }
        if owner != Owner::Hero && self.often() {
            side["interrupts"] = false.into();
        }
    }

    /// A number of blows or of monsters, which may be 0.
    pub fn few(&mut self, reach: &Reach) -> Value {
        if self.by_chance(40) {
            return self.value(&["d2", "0..2"]);
        }
        if self.often() { format!("min(2, {})", self.reading(reach)).into() } else { 2.into() }
    }

    /// What a side does in a fight. One without a usual attack has a move.
    fn fighting(&mut self, side: &mut Value, owner: Owner) {
        let is_armed = self.rng.percent(92);
        if is_armed {
            self.offense(side, owner);
        }
        if self.often() {
            side["interval"] = self.seconds();
        }
        for key in TRIGGERS {
            if self.rng.percent(self.density * 2 / 3) {
                self.add_script(side, owner, key);
            }
        }
        if self.style.has_groups {
            self.tactics(side, owner);
        }
        let chooses = owner == Owner::Hero && self.style.has_choices;
        if !is_armed || self.often() || chooses || (self.style.has_groups && self.often()) {
            let are_weighted = self.rng.percent(40);
            let mut moves: Vec<_> = (0..self.rng.int(1, 3)).map(|_| self.one_move(side, owner, are_weighted)).collect();
            if self.rng.percent(25) {
                moves.last_mut().expect("a move")["name"] = "attack".into();
            }
            side["move"] = moves.into();
        }
    }

    fn one_move(&mut self, side: &mut Value, owner: Owner, is_weighted: bool) -> Value {
        let mut taken = json!({});
        let mut script = Script::new();
        let is_free = self.rng.percent(20);
        // A free move that costs nothing is mostly taken for ever.
        if self.rng.percent(if is_free { 85 } else { 35 }) {
            let counter = self.charges(side, owner);
            script.push(change(&counter, Change::Subtract, "1"));
            taken["needs"] = counter.into();
        } else if self.rng.percent(35) {
            taken["needs"] = self.condition(&Reach::without_rolls()).into();
        }
        if self.rng.percent(45) {
            taken["when"] =
                if self.rng.percent(20) { false.into() } else { self.condition(&Reach::without_rolls()).into() };
        }
        if is_weighted && self.style.has_chance && self.rng.percent(80) {
            let by_state = self.reading(&Reach::without_rolls());
            taken["weight"] = self.value(&["1", "2", "0.5", &by_state]);
        } else if is_weighted && self.seldom() {
            taken["weight"] = 0.into();
        }
        if is_free {
            taken["time"] = 0.into();
        } else if self.rng.percent(35) {
            taken["time"] = self.seconds();
        }
        if self.style.has_groups && self.rng.percent(40) {
            taken["cooldown"] = if self.rng.percent(50) { self.value(&["2", "3", "2.5"]) } else { self.seconds() };
        }
        if self.style.has_groups && self.rng.percent(12) {
            taken["target"] = "fallen(allies)".into();
            script.push(Statement::Revive(self.amount(&Reach::ANY, 2)));
        } else if self.style.has_groups && self.rng.percent(45) {
            taken["target"] = self.aim();
        }

        let mut place = Place::new(side, owner, "do");
        match self.rng.int(0, 9) {
            0..=2 => script.push(Statement::Hit(self.amount(&Reach::ANY, 3))),
            3 | 4 if side.get("attack").is_some() => script.extend([self.statement(&mut place), Statement::Attack]),
            5 => script.push(change(&format!("{}.hp", self.own(owner)), Change::Add, self.amount(&Reach::ANY, 3))),
            6 if taken.get("when").is_some() => {}
            _ => script.extend(self.block(&mut place)),
        }
        if !script.is_empty() {
            taken["do"] = self.print(&script);
        }
        taken
    }
}
