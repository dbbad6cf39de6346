//! Random scripts, as syntax trees.

use serde_json::Value;

use super::Maker;
use super::amounts::Reach;
use crate::scripted::script::{Change, Layout, Script, Statement};

pub const TRIGGERS: [&str; 6] = ["on_start", "on_turn", "on_hurt", "on_hit", "on_death", "on_second"];

/// The triggers that only scenarios with groups have.
pub const TURN_TRIGGERS: [&str; 2] = ["on_turn_end", "on_fallen_turn"];

/// Blocks nest no deeper, so that a script can still be read when it fails a test.
const MAX_DEPTH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Hero,
    Monster,
    /// Every fighter, for a trigger of `[rules]`.
    Anyone,
    Step,
}

/// Where a statement stands.
#[derive(Clone)]
pub struct Place {
    pub reach: Reach,
    /// Whether the script's owner has a usual attack that it may use here.
    pub may_attack: bool,
    depth: usize,
}

impl Place {
    /// The top of the script that `table` is to have under `key`.
    pub fn new(table: &Value, owner: Owner, key: &str) -> Self {
        let locals = if ["on_hurt", "on_hit"].contains(&key) { vec!["dealt"] } else { Vec::new() };
        let is_armed = owner == Owner::Anyone || table.get("attack").or(table.get("damage")).is_some();
        let may_attack = is_armed && (owner != Owner::Step || key != "do");
        Self { reach: Reach { locals, ..Reach::ANY }, may_attack, depth: 0 }
    }

    pub fn may_nest(&self) -> bool {
        self.depth < MAX_DEPTH
    }

    pub fn inner(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }
}

pub fn change(target: &str, change: Change, amount: impl Into<String>) -> Statement {
    Statement::Change(target.into(), change, amount.into())
}

impl Maker<'_> {
    /// The prefix of the HP and counters that are the owner's to spend.
    pub fn own(&self, owner: Owner) -> &'static str {
        match owner {
            _ if self.style.has_groups => "self",
            Owner::Monster => "monster",
            _ => "hero",
        }
    }

    pub fn add_script(&mut self, table: &mut Value, owner: Owner, key: &str) {
        let mut place = Place::new(table, owner, key);
        let script = if key == "on_death" && owner != Owner::Anyone && self.rng.percent(60) {
            self.revive(table, owner, &place)
        } else if key == "on_fallen_turn" && self.rng.percent(60) {
            self.death_saves(&place)
        } else {
            self.block(&mut place)
        };
        table[key] = self.print(&script);
    }

    pub fn print(&mut self, script: &Script) -> Value {
        self.rng.pick(&[Layout::ONE_LINE, Layout::ONE_LINE, Layout::LINES, Layout::COMMENTED]).print(script).into()
    }

    /// Gives the owner of `table` one or two charges of a counter, and names it.
    pub fn charges(&mut self, table: &mut Value, owner: Owner) -> String {
        let counter = self.counter(self.own(owner));
        table["counters"][counter.split_once('.').expect("a side").1] = self.rng.int(1, 2).into();
        counter
    }

    /// An `on_death` that spends a charge to go on, and does something else before or after.
    fn revive(&mut self, table: &mut Value, owner: Owner, place: &Place) -> Script {
        let counter = self.charges(table, owner);
        let rise = change(&format!("{}.hp", self.own(owner)), Change::Set, self.amount(&place.reach, 3));
        let mut body = vec![change(&counter, Change::Subtract, "1"), rise];
        if self.rng.percent(60) {
            body.insert(self.rng.int(1, 2) as usize, self.statement(&mut place.inner()));
        }
        vec![Statement::If(counter, body, Script::new())]
    }

    pub fn block(&mut self, place: &mut Place) -> Script {
        let mut block = Script::new();
        for _ in 0..self.rng.pick(if place.depth == 0 { &[1, 2, 3] } else { &[1, 1, 2] }) {
            block.push(self.statement(place));
            if matches!(block.last(), Some(Statement::Let(..))) {
                block.push(self.statement(place));
            }
        }
        block
    }

    pub fn statement(&mut self, place: &mut Place) -> Statement {
        if self.style.has_groups && self.rng.percent(45) {
            return self.effect(place);
        }
        match self.basic_statement(place) {
            hit @ Statement::Hit(_) if !self.voice.has_hero => Statement::Each(self.group(&place.reach), vec![hit]),
            statement => statement,
        }
    }

    /// One that needs no groups.
    fn basic_statement(&mut self, place: &mut Place) -> Statement {
        let side = self.side(&place.reach);
        let size = self.rng.int(1, 2);
        let amount = self.amount(&place.reach, size);
        match self.rng.int(0, 19) {
            0 | 1 if place.may_attack => Statement::Attack,
            2..=5 if place.may_nest() => self.branches(place),
            6 | 7 if place.may_nest() && self.has_fights => {
                Statement::Each(String::new(), self.block(&mut place.inner()))
            }
            8 if !self.has_fights => Statement::Hit(amount),
            8 if place.depth > 0 => Statement::End,
            8 => Statement::If(self.condition(&place.reach), vec![Statement::End], Script::new()),
            9 | 10 => {
                let name = self.rng.pick(&["roll", "lead"]);
                place.reach.locals.push(name);
                Statement::Let(name.into(), if self.rng.percent(30) { format!("({amount}) * 3 / 2") } else { amount })
            }
            11..=13 => {
                let how = self.rng.pick(&[Change::Add, Change::Add, Change::Subtract, Change::Subtract, Change::Set]);
                // An amount below 0 counts as 0.
                change(
                    &format!("{side}.hp"),
                    how,
                    if self.seldom() { format!("{amount} + {} - 2", self.shield(side)) } else { amount },
                )
            }
            14 | 15 => {
                let counter = self.counter(side);
                self.capped_change(&counter, &amount)
            }
            16 => self.capped_change(&self.shield(side), &amount),
            17 => {
                let delay =
                    self.rng.pick(if self.style.has_chance { &["1", "1/3", "d2 / 2"] } else { &["1", "1/3", "0.5"] });
                let next = format!("{side}.next");
                Statement::If(format!("{next} <= 1"), vec![change(&next, Change::Add, delay)], Script::new())
            }
            _ => Statement::Hit(amount),
        }
    }

    /// A change that leaves its target at 3 or less, unless it was higher.
    fn capped_change(&mut self, target: &str, amount: &str) -> Statement {
        match self.rng.int(0, 3) {
            0 => change(target, Change::Subtract, amount),
            1 => change(target, Change::Set, format!("min({amount}, 3)")),
            _ => change(target, Change::Add, format!("min({amount}, 2 - {target})")),
        }
    }

    /// An `if`. A name that both branches give may be read after it.
    fn branches(&mut self, place: &mut Place) -> Statement {
        let condition = self.condition(&place.reach);
        let (mut first, mut second) = (place.inner(), place.inner());
        let then = self.block(&mut first);
        let otherwise = match self.rng.int(0, 3) {
            0 => self.block(&mut second),
            1 if second.may_nest() => vec![self.branches(&mut second)],
            _ => Script::new(),
        };
        place.reach.locals = first.reach.locals.into_iter().filter(|name| second.reach.locals.contains(name)).collect();
        Statement::If(condition, then, otherwise)
    }
}
