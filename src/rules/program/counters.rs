//! The counters of a scenario, and how much of each the rules need to remember.
//!
//! Every value of a counter makes games of its own. But one that nothing reads, such as a count of kills, changes
//! no run. And one that only grows and is only compared with numbers, as in `monster.rounds >= 10`, may as well
//! stop at 11. Such a counter gets a *ceiling*, which also makes many endless runs come round to the same game.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Measure;
use crate::math::Rational;
use crate::model::{
    Amount, AmountForm, Assignment, Expr, Fields, Key, Name, Property, Scenario, Script, Side, StateName, Statement,
    Value,
};

/// What a run must keep true, although the rules do not need it.
#[derive(Clone, Copy, Default)]
pub struct Tallies {
    /// What the program's measure reads.
    pub measure: bool,
    pub all_of_hero: bool,
    pub all_of_monsters: bool,
}

impl Tallies {
    pub const MEASURE: Self = Self { measure: true, all_of_hero: false, all_of_monsters: false };
    pub const ALL: Self = Self { measure: true, all_of_hero: true, all_of_monsters: true };
}

/// How much the games of one run remember.
pub struct Memory {
    /// By side and index, the value at which a counter stops.
    ceilings: [Vec<i64>; 2],
    pub counts_fight_time: bool,
    /// Whether the monsters of the last fight are kept as they ended.
    pub keeps_last_fight: bool,
    /// Whether a run that fails is measured too, as it ends.
    pub measures_failures: bool,
}

impl Memory {
    /// Whether it is enough to know what a fight does to those who win it.
    pub fn allows_fast_paths(&self) -> bool {
        !self.counts_fight_time && !self.keeps_last_fight && !self.measures_failures
    }

    /// What a game holds for a counter that has come to `value`.
    #[inline]
    pub fn of_counter(&self, side: Side, index: usize, value: i64) -> i64 {
        value.min(self.ceilings[side as usize][index])
    }

    /// Whether games hold the counter's true value.
    pub fn is_exact(&self, side: Side, index: usize) -> bool {
        self.ceilings[side as usize][index] == i64::MAX
    }

    /// Whether games hold 0 for it, whatever it is.
    #[inline]
    pub fn is_forgotten(&self, side: Side, index: usize) -> bool {
        self.ceilings[side as usize][index] == 0
    }
}

/// How a scenario uses one counter.
#[derive(Clone, Default)]
struct Usage {
    /// All values from this one up read alike. `i64::MAX` if there is no such value.
    alike_from: i64,
    is_lowered: bool,
    is_measured: bool,
}

impl Usage {
    fn ceiling(&self) -> i64 {
        if self.is_lowered && self.alike_from > 0 { i64::MAX } else { self.alike_from }
    }
}

/// The counters of the hero, or those of the monsters.
#[derive(Default)]
struct SideCounters<'s> {
    names: Vec<&'s str>,
    indices: FxHashMap<&'s str, usize>,
    usages: Vec<Usage>,
}

/// The index of each counter, and how the scenario uses it.
pub struct CounterTable<'s> {
    scenario: &'s Scenario,
    measure: Option<Measure<'s>>,
    hero: SideCounters<'s>,
    monsters: SideCounters<'s>,

    /// The steps in whose fights a monster's max HP matters; `None` stands for all.
    steps_with_max_hp: FxHashSet<Option<usize>>,
    /// The defines that have been read.
    defines: FxHashSet<&'s str>,
}

impl<'s> CounterTable<'s> {
    pub fn of(scenario: &'s Scenario, measure: Option<Measure<'s>>) -> Self {
        let mut counters = Self {
            scenario,
            measure,
            hero: SideCounters::default(),
            monsters: SideCounters::default(),

            steps_with_max_hp: FxHashSet::default(),
            defines: FxHashSet::default(),
        };
        counters.read_fields(scenario.hero(), Side::Hero, None);
        counters.read_fields(scenario.rules(), Side::Hero, None);
        for (index, step) in scenario.steps().iter().enumerate() {
            counters.read_fields(step, Side::Monster, Some(index));
        }
        let measured = measure.map_or(&[][..], |measure| measure.amount.names());
        for (side, name) in measured.iter().filter_map(counter_named) {
            counters.usage(side, name).is_measured = true;
        }
        if measured.iter().any(reads_monster_max_hp) {
            counters.steps_with_max_hp.insert(None);
        }
        counters
    }

    pub fn memory(&self, tallies: Tallies) -> Memory {
        let ceilings = |table: &SideCounters, keeps_all: bool| {
            let is_kept = |usage: &Usage| keeps_all || (tallies.measure && usage.is_measured);
            table.usages.iter().map(|usage| if is_kept(usage) { i64::MAX } else { usage.ceiling() }).collect()
        };
        let measure = self.measure.filter(|_| tallies.measure);
        let measured = measure.map_or(&[][..], |measure| measure.amount.names());
        Memory {
            ceilings: [ceilings(&self.hero, tallies.all_of_hero), ceilings(&self.monsters, tallies.all_of_monsters)],
            counts_fight_time: measured.contains(&Name::FightTime) || self.scenario.reads(&Name::FightTime),
            keeps_last_fight: measured
                .iter()
                .any(|name| matches!(name, Name::State(state) if state.side == Side::Monster)),
            measures_failures: measure.is_some_and(|measure| measure.is_of_all_runs),
        }
    }

    fn table(&self, side: Side) -> &SideCounters<'s> {
        if side == Side::Hero { &self.hero } else { &self.monsters }
    }

    /// By their index.
    pub fn names(&self, side: Side) -> &[&'s str] {
        &self.table(side).names
    }

    /// As an amount writes it: `hero.kills`.
    pub fn full_name(&self, side: Side, index: usize) -> String {
        format!("{}.{}", if side == Side::Hero { "hero" } else { "monster" }, self.names(side)[index])
    }

    /// `name` must stand in the scenario.
    pub fn index(&self, side: Side, name: &str) -> usize {
        self.table(side).indices[name]
    }

    /// Whether a monster's HP may be raised in the fights of `step`, or its maximum be read.
    pub fn monster_max_hp_matters(&self, step: usize) -> bool {
        self.steps_with_max_hp.contains(&None) || self.steps_with_max_hp.contains(&Some(step))
    }

    fn usage(&mut self, side: Side, name: &'s str) -> &mut Usage {
        let table = if side == Side::Hero { &mut self.hero } else { &mut self.monsters };
        let index = *table.indices.entry(name).or_insert(table.names.len());
        if index == table.names.len() {
            table.names.push(name);
            table.usages.push(Usage::default());
        }
        &mut table.usages[index]
    }

    /// `side` is whose `counters` they hold, and `step` where they stand.
    fn read_fields(&mut self, fields: &'s Fields, side: Side, step: Option<usize>) {
        for (items, side) in
            [(fields.counters(), side), (fields.items(Key::Gives), Side::Hero), (fields.items(Key::Takes), Side::Hero)]
        {
            for item in items {
                self.usage(side, &item.name);
                self.read_amount(&item.count, false, step);
            }
        }
        for item in fields.items(Key::Takes) {
            self.usage(Side::Hero, &item.name).alike_from = i64::MAX;
        }
        for (key, value) in fields.iter() {
            if let Value::Amount(amount) = value {
                self.read_amount(amount, matches!(key, Key::Needs | Key::When | Key::While), step);
            }
            if let Some(script) = fields.script(key) {
                self.read_script(script, step);
            }
        }
        for inner in fields.moves().iter().chain(fields.pack()) {
            self.read_fields(inner, side, step);
        }
    }

    fn read_script(&mut self, script: &'s Script, step: Option<usize>) {
        let mut amounts = Vec::new();
        script.walk(&mut |statement| match statement {
            Statement::Hit(amount) | Statement::Let { amount, .. } => amounts.push((&amount.amount, false)),
            Statement::If { arms, .. } => amounts.extend(arms.iter().map(|(condition, _)| (&condition.amount, true))),
            Statement::Assign { target, how, amount } => {
                amounts.push((&amount.amount, false));
                match &target.property {
                    Property::Counter(name) => self.usage(target.side, name).is_lowered |= *how == Assignment::Subtract,
                    Property::Hp if target.side == Side::Monster && *how != Assignment::Subtract => {
                        self.steps_with_max_hp.insert(step);
                    }
                    _ => {}
                }
            }
            Statement::Attack | Statement::Each(_) | Statement::End => {}
        });
        for (amount, is_condition) in amounts {
            self.read_amount(amount, is_condition, step);
        }
    }

    fn read_amount(&mut self, amount: &'s Amount, is_condition: bool, step: Option<usize>) {
        if amount.names().iter().any(reads_monster_max_hp) {
            self.steps_with_max_hp.insert(step);
        }
        if let AmountForm::Expr(expr) = amount.form()
            && amount.reads_state()
        {
            self.read_expr(expr, is_condition.then_some(1));
        }
    }

    /// `alike_from` is the least value from which all values of `expr` have the same effect, if there is one.
    fn read_expr(&mut self, expr: &'s Expr, alike_from: Option<i64>) {
        match expr {
            Expr::Name(name) => {
                if let Some((side, name)) = counter_named(name) {
                    let usage = self.usage(side, name);
                    usage.alike_from = usage.alike_from.max(alike_from.unwrap_or(i64::MAX));
                }
            }
            Expr::Compare { left, right, .. } => {
                self.read_expr(left, self.just_above(right));
                self.read_expr(right, self.just_above(left));
            }
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) => expr.for_each_part(|part| self.read_expr(part, Some(1))),
            Expr::If(choice) => {
                self.read_expr(&choice.condition, Some(1));
                self.read_expr(&choice.then, None);
                self.read_expr(&choice.otherwise, None);
            }
            Expr::Min(parts) => {
                let cap = parts.iter().filter_map(|part| self.just_above(part)).min();
                parts.iter().for_each(|part| self.read_expr(part, cap));
            }
            _ => {
                if let Expr::Call { define, .. } = expr
                    && self.defines.insert(&define.name)
                {
                    self.read_expr(&define.body, None);
                }
                expr.for_each_part(|part| self.read_expr(part, None));
            }
        }
    }

    /// The least whole number above `expr`, and at least 1, if `expr` is a number or a var.
    fn just_above(&self, expr: &Expr) -> Option<i64> {
        let number = match expr {
            Expr::Number(number) => number.floor(),
            Expr::Name(Name::Var(name)) => Rational::int(*self.scenario.vars().get(name)?),
            _ => return None,
        };
        Some(number.as_int()?.saturating_add(1).max(1))
    }
}

fn reads_monster_max_hp(name: &Name) -> bool {
    matches!(name, Name::State(StateName { side: Side::Monster, property: Property::MaxHp, .. }))
}

fn counter_named(name: &Name) -> Option<(Side, &str)> {
    match name {
        Name::State(StateName { side, property: Property::Counter(name), .. }) => Some((*side, name)),
        _ => None,
    }
}
