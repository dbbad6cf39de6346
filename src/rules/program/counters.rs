//! The counters of a scenario, and how much of each the rules need to remember.
//!
//! Every value of a counter makes games of its own. But one that nothing reads, such as a count of kills, changes
//! no run. And one that only grows and is only compared with numbers, as in `monster.rounds >= 10`, may as well
//! stop at 11. Such a counter gets a *ceiling*, which also makes many endless runs come round to the same game.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Measure;
use crate::diagnostic::Holder;
use crate::math::Rational;
use crate::model::{
    Amount, AmountForm, Assignment, Expr, Fields, GroupBase, Intrinsic, Key, Name, Property, Scenario, Script, Side,
    StateName, Statement, Value, Who,
};

/// A counter's index among those of its side. One that may be meant on either has the same on both.
pub type CounterId = usize;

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
    /// Whether the measure has a group, and so may read any fighter.
    pub measures_groups: bool,
    /// Whether it may tell which monsters have fallen.
    pub measures_places: bool,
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
    /// Whether it is named as this side's, and not only by a prefix such as `target` that may be on either.
    is_named: bool,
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

impl<'s> SideCounters<'s> {
    /// It must have all of `first`.
    fn put_first(&mut self, first: &BTreeSet<&'s str>) {
        if first.is_empty() {
            return;
        }
        let rest = self.names.iter().filter(|name| !first.contains(*name));
        self.names = first.iter().chain(rest).copied().collect();
        self.usages = self.names.iter().map(|name| self.usages[self.indices[name]].clone()).collect();
        self.indices = self.names.iter().copied().zip(0..).collect();
    }
}

/// The index of each counter, and how the scenario uses it.
pub struct CounterTable<'s> {
    scenario: &'s Scenario,
    measure: Option<Measure<'s>>,
    sides: [SideCounters<'s>; 2],
    /// Those that some prefix may mean on either side.
    shared: BTreeSet<&'s str>,
    intrinsics: Vec<Intrinsic>,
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
            sides: Default::default(),
            shared: BTreeSet::new(),
            intrinsics: if scenario.is_plain() && measure.is_none() {
                Vec::new()
            } else {
                scenario.counters().intrinsics
            },
            steps_with_max_hp: FxHashSet::default(),
            defines: FxHashSet::default(),
        };
        for (section, fields) in scenario.sections().with_moves() {
            let owner = match section.holder {
                Holder::Hero(_) => Who::Side(Side::Hero),
                Holder::Summoned(_) => Who::Own,
                _ => Who::Side(Side::Monster),
            };
            counters.read_fields(fields, &owner, section.step());
        }
        let measured = measure.map_or(&[][..], |measure| measure.amount.names());
        for (who, name) in measured.iter().filter_map(counter_named) {
            counters.note(who, name, |usage| usage.is_measured = true);
        }
        if measured.iter().any(reads_monster_max_hp) {
            counters.steps_with_max_hp.insert(None);
        }
        counters.sides.iter_mut().for_each(|side| side.put_first(&counters.shared));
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
            ceilings: [
                ceilings(&self.sides[0], tallies.all_of_hero),
                ceilings(&self.sides[1], tallies.all_of_monsters),
            ],
            counts_fight_time: measured.contains(&Name::FightTime) || self.scenario.reads(&Name::FightTime),
            keeps_last_fight: measured.iter().any(|name| {
                name.is_of(&Who::Side(Side::Monster)) || *name == Name::Group(GroupBase::Side(Side::Monster))
            }),
            measures_groups: measured.iter().any(|name| matches!(name, Name::Group(_))),
            measures_places: measure.is_some_and(|measure| {
                let reads_a_place =
                    measured.iter().filter_map(counter_named).any(|(_, word)| self.intrinsic(word).is_some());
                reads_a_place || matches!(measure.amount.form(), AmountForm::Expr(expr) if expr.names_the_fallen())
            }),
            measures_failures: measure.is_some_and(|measure| measure.is_of_all_runs),
        }
    }

    fn table(&self, side: Side) -> &SideCounters<'s> {
        &self.sides[side as usize]
    }

    /// What `word` stands for after a dot, if it is no counter.
    pub fn intrinsic(&self, word: &str) -> Option<Intrinsic> {
        self.intrinsics.iter().copied().find(|intrinsic| intrinsic.name() == word)
    }

    pub fn id(&self, who: &Who, name: &str) -> CounterId {
        self.index(who.side().unwrap_or(Side::Hero), name)
    }

    /// False for a counter that may as well be only the monsters'.
    pub fn is_named_as_a_heros(&self, index: usize) -> bool {
        self.table(Side::Hero).usages[index].is_named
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

    /// Has `change` note something of the counter `name`, on each side that `who` may be on.
    fn note(&mut self, who: &Who, name: &'s str, change: impl Fn(&mut Usage)) {
        if self.intrinsic(name).is_some() {
            return;
        }
        self.shared.extend(who.side().is_none().then_some(name));
        for side in Side::BOTH.into_iter().filter(|&side| who.may_be_on(side)) {
            let table = &mut self.sides[side as usize];
            let index = *table.indices.entry(name).or_insert(table.names.len());
            if index == table.names.len() {
                table.names.push(name);
                table.usages.push(Usage::default());
            }
            table.usages[index].is_named |= who.side().is_some();
            change(&mut table.usages[index]);
        }
    }

    /// `owner` is whose `counters` they hold, and `step` where they stand.
    fn read_fields(&mut self, fields: &'s Fields, owner: &Who, step: Option<usize>) {
        let hero = &Who::Side(Side::Hero);
        for (key, who) in [(Key::Counters, owner), (Key::Gives, hero), (Key::Takes, hero)] {
            for item in fields.items(key) {
                self.note(who, &item.name, |_| {});
                self.read_amount(&item.count, false, step);
            }
        }
        for item in fields.items(Key::Takes) {
            self.note(hero, &item.name, |usage| usage.alike_from = i64::MAX);
        }
        for (key, value) in fields.iter() {
            if let Value::Amount(amount) = value {
                self.read_amount(amount, matches!(key, Key::Needs | Key::When | Key::While), step);
            }
            if let Some(script) = fields.script(key) {
                self.read_script(script, step);
            }
        }
    }

    fn read_script(&mut self, script: &'s Script, step: Option<usize>) {
        let mut amounts = Vec::new();
        script.walk(&mut |statement| {
            let is_condition = matches!(statement, Statement::If { .. });
            amounts.extend(statement.amounts().map(|part| (&part.amount, is_condition)));
            match statement {
                Statement::Assign { target, how, lasts, .. } => match &target.name.property {
                    Property::Counter(name) => {
                        let is_lowered = *how == Assignment::Subtract || lasts.is_some();
                        self.note(&target.name.who, name, |usage| usage.is_lowered |= is_lowered);
                    }
                    Property::Hp if target.name.who.may_be_on(Side::Monster) && *how != Assignment::Subtract => {
                        self.steps_with_max_hp.insert(step);
                    }
                    _ => {}
                },
                Statement::Revive(_) => _ = self.steps_with_max_hp.insert(step),
                _ => {}
            }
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
                if let Some((who, name)) = counter_named(name) {
                    self.note(who, name, |usage| {
                        usage.alike_from = usage.alike_from.max(alike_from.unwrap_or(i64::MAX))
                    });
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
    matches!(name, Name::State(StateName { who, property: Property::MaxHp, .. }) if who.may_be_on(Side::Monster))
}

fn counter_named(name: &Name) -> Option<(&Who, &str)> {
    let state = name.as_state()?;
    Some((&state.who, state.counter()?))
}
