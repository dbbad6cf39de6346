//! A scenario, compiled once for the [referee](super::referee).
//!
//! Nothing in a [`Program`] is looked up by name. Counters and locals have indices, vars and constants are worked out,
//! and time is counted in whole ticks.
//!
//! | File | Compiles |
//! | --- | --- |
//! | [`step`] | A step, to a list of actions. |
//! | [`stat_block`] | The keys and moves of a fighter. |
//! | [`script`] | Statements, to instructions. |
//! | [`formula`] | An amount, to a constant, a condition or a formula. |
//! | [`lowering`], [`term`] | A formula, to a tree that can be rolled. |
//! | [`counters`] | Which counters there are, and how much of each the rules can tell. |

mod counters;
mod formula;
mod lowering;
mod script;
mod stat_block;
mod step;
mod term;

use std::sync::{Arc, Mutex};

pub use counters::{CounterTable, Memory, Tallies};
use formula::Site;
pub use formula::{
    Attribute, Condition, DEALT_SLOT, Folded, Formula, FormulaId, GameInput, OtherTest, Test, WrittenAmount,
};
use lowering::Variety;
use num_integer::Integer;
use rustc_hash::FxHashMap;
pub use script::{Block, CompiledScript, Instruction, LocalSlots, Operation, Striker};
pub use stat_block::{
    CompiledMove, CounterValues, StatBlock, StatBlockId, Trigger, attacks_by_default, weight_as_float,
};
pub use step::{CompiledPart, CompiledStep, Encounter, Gains, Items, fights_plainly};
pub use term::{Function, Surroundings, Term, Throw, pick_by_weight};

use super::regen::MILLIS_PER_SECOND;
use super::resolver::Resolver;
use super::schedule::{Appointment, Order, agenda};
use super::stat_gains::StatGains;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::math::{Rational, Workspace};
use crate::model::{Amount, Fields, Key, Millis, Owner, Scenario};

/// Ticks divide a millisecond into at least so many, so that the halves, thirds and fifths of formulas stay whole.
const LEAST_TICKS_PER_MILLI: i64 = 720;

/// With more, a day would not fit in 64 bits. A time that is no whole number of ticks is slower, but as exact.
const MOST_TICKS_PER_SECOND: i128 = 100_000_000_000_000;

/// The work of compiling a step.
const WORK_PER_STEP: u64 = 200 * WorkMeter::SCALAR;

/// An amount of the state in which a run ends.
#[derive(Clone, Copy)]
pub struct Measure<'s> {
    pub amount: &'s Amount,
    /// Whether those that die or are stuck count too.
    pub is_of_all_runs: bool,
}

impl<'s> Measure<'s> {
    pub fn of_survivors(amount: &'s Amount) -> Self {
        Self { amount, is_of_all_runs: false }
    }
}

type LoweredDefine = (Arc<Term>, Variety);

pub struct Program<'s> {
    pub scenario: &'s Scenario,
    pub order: Order<'s>,
    /// The occurrences in order. A game's position is an index into them.
    pub agenda: Vec<Appointment>,
    pub counters: CounterTable<'s>,
    pub ticks_per_milli: i64,
    pub potion_heal: Folded<i64>,
    /// Whether the hero regenerates, and whether a blow restarts that.
    pub regenerates: bool,
    pub regen_resets: bool,
    /// Whether it does, or anyone has an `on_hit` or an `on_hurt`.
    pub has_reactions: bool,
    /// The amount of the final state that is asked about, if one is.
    pub measure: Option<FormulaId>,
    /// The hero's, if no step raises it.
    constant_max_hp: Option<i64>,
    /// Whether any step changes the hero's attack or defense.
    has_stat_gains: bool,
    steps: Vec<CompiledStep>,
    /// For each row of the order, the index in `steps`.
    step_of_row: Vec<u32>,
    stat_blocks: Vec<StatBlock>,
    instructions: Vec<Instruction>,
    /// For errors. They are kept apart, so that the instructions lie close together.
    sources_of_instructions: Vec<Option<WrittenAmount<'s>>>,
    names_of_locals: Vec<Arc<[&'s str]>>,
    formulas: Vec<Formula<'s>>,
    /// The bodies that have been lowered, by name.
    defines: Mutex<FxHashMap<Box<str>, LoweredDefine>>,
}

impl<'s> Program<'s> {
    /// A fault in an amount is no error here, but only in a run that comes to it.
    pub fn compile(
        scenario: &'s Scenario,
        order: Order<'s>,
        measure: Option<Measure<'s>>,
        control: &Control,
    ) -> Result<Self> {
        let workspace = &mut Workspace::new(control);
        let steps = || order.rows(scenario).map(|row| &scenario.steps()[order.step(row)]);
        let any_step_has = |key| steps().any(|step| step.has(key));
        let max_hp = Resolver::new(scenario, workspace)?.max_hp(StatGains::default());
        let mut program = Self {
            scenario,
            order,
            agenda: agenda(scenario, order)?,
            counters: CounterTable::of(scenario, measure),
            ticks_per_milli: ticks_per_second(scenario, steps()) / MILLIS_PER_SECOND,
            potion_heal: Folded::Constant(0),
            regenerates: scenario.hero().has(Key::RegenAmount),
            regen_resets: scenario.hero().has(Key::RegenAmount) && scenario.hero().flag(Key::RegenReset) == Some(true),
            has_reactions: false,
            measure: None,
            constant_max_hp: max_hp.filter(|_| !any_step_has(Key::GainMaxHp)),
            has_stat_gains: any_step_has(Key::GainAttack) || any_step_has(Key::GainDefense),
            steps: Vec::new(),
            step_of_row: Vec::new(),
            stat_blocks: Vec::new(),
            instructions: Vec::new(),
            sources_of_instructions: Vec::new(),
            names_of_locals: Vec::new(),
            formulas: Vec::new(),
            defines: Mutex::default(),
        };
        program.add_stat_block(Owner::Hero, 0);
        program.potion_heal = program.whole_key(Site::of(Owner::Hero, Key::PotionHeal), 0);
        program.measure = measure.map(|Measure { amount, .. }| {
            program.add_formula(Formula::Exact(WrittenAmount { amount, site: None, in_script: None }))
        });

        let mut compiled = FxHashMap::default();
        for step in order.rows(scenario).map(|row| order.step(row)) {
            let index = *compiled.entry(step).or_insert(program.steps.len());
            if index == program.steps.len() {
                workspace.meter.charge(WORK_PER_STEP)?;
                let step = program.compile_step(step);
                program.steps.push(step);
            }
            program.step_of_row.push(index as u32);
        }
        let reacts = |keys: &StatBlock| keys.trigger(Trigger::Hit).or(keys.trigger(Trigger::Hurt)).is_some();
        program.has_reactions = program.regen_resets || program.stat_blocks.iter().any(reacts);
        Ok(program)
    }

    #[inline]
    pub fn step_in_row(&self, row: usize) -> &CompiledStep {
        &self.steps[self.step_of_row[row] as usize]
    }

    /// That of the occurrence at `position` in the agenda.
    #[inline]
    pub fn step_at(&self, position: usize) -> &CompiledStep {
        self.step_in_row(self.agenda[position].row)
    }

    pub fn rows(&self) -> usize {
        self.step_of_row.len()
    }

    #[inline]
    pub fn ticks_per_second(&self) -> Rational {
        Rational::int(self.ticks_per_milli * MILLIS_PER_SECOND)
    }

    #[inline]
    pub fn ticks_in(&self, time: Millis) -> Rational {
        &Rational::int(time) * &Rational::int(self.ticks_per_milli)
    }

    pub fn seconds_in(&self, ticks: &Rational) -> Rational {
        ticks.checked_div(&self.ticks_per_second()).expect("a second has ticks")
    }

    /// `None` if they are no whole number.
    pub fn whole_seconds_in(&self, ticks: &Rational) -> Option<i64> {
        match ticks.as_int().map(|ticks| ticks.div_rem(&(self.ticks_per_milli * MILLIS_PER_SECOND))) {
            Some((seconds, rest)) => (rest == 0).then_some(seconds),
            None => self.seconds_in(ticks).as_int(),
        }
    }

    fn fields_at(&self, site: Site) -> &'s Fields {
        let fields = self.scenario.fields_of(site.owner);
        site.in_move.map_or(fields, |index| &fields.moves()[index])
    }
}

/// So many that each constant `interval` and `time` is a whole number of ticks.
fn ticks_per_second<'s>(scenario: &'s Scenario, steps: impl Iterator<Item = &'s Fields>) -> i64 {
    let fighters = steps.flat_map(|step| step.pack().iter().chain([step])).chain([scenario.hero()]);
    let times = fighters.flat_map(|fighter| {
        fighter.moves().iter().filter_map(|fields| fields.amount(Key::Time)).chain(fighter.amount(Key::Interval))
    });
    let mut ticks = i128::from(LEAST_TICKS_PER_MILLI * MILLIS_PER_SECOND);
    for time in times.filter(|time| !time.reads_state()) {
        if let Some((_, denominator @ ..=MOST_TICKS_PER_SECOND)) =
            time.exact(scenario.vars()).ok().and_then(|time| time.parts())
            && ticks.lcm(&denominator) <= MOST_TICKS_PER_SECOND
        {
            ticks = ticks.lcm(&denominator);
        }
    }
    ticks as i64
}
