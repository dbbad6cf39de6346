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
//! | [`group`] | A group of fighters. |
//! | [`scope`] | Whom `self`, `target` and the other prefixes stand for. |
//! | [`counters`] | Which counters there are, and how much of each the rules can tell. |

mod counters;
mod formula;
mod group;
mod lowering;
mod scope;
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
pub use group::{Candidates, GroupId, GroupTerm, Members, Source};
use lowering::{Lowering, Pairing, Variety};
use num_integer::Integer;
use rustc_hash::FxHashMap;
pub use scope::{FighterId, Scope, Subject, Viewpoint};
pub use script::{Block, CompiledScript, Duration, Instruction, LocalSlots, Operation, Stock};
use stat_block::SharedKeys;
pub use stat_block::{
    CompiledMove, CounterValues, StatBlock, StatBlockId, Trigger, attacks_by_default, weight_as_float,
};
pub use step::{CompiledPart, CompiledStep, Encounter, Gains, Items, fights_plainly};
pub use term::{Fault, Function, LONGEST_CHAIN_OF_STATS, Surroundings, Term, Throw, pick_by_weight};

use super::regen::MILLIS_PER_SECOND;
use super::resolver::Resolver;
use super::schedule::{Appointment, Order, agenda};
use super::stat_gains::StatGains;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Rational, Workspace};
use crate::model::{Amount, Fields, Group, Key, Millis, Owner, PartyRules, Scenario};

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
    pub party_rules: PartyRules,
    /// How many heroes the scenario lists.
    pub heroes: usize,
    /// Whether any of them regenerates.
    pub regenerates: bool,
    /// Whether a blow restarts that, or anyone has an `on_hit` or an `on_hurt`.
    pub has_reactions: bool,
    pub on_round: Option<CompiledScript>,
    /// The amount of the final state that is asked about, if one is.
    pub measure: Option<FormulaId>,
    /// The hero's, if it is alone on its side and no step raises it.
    constant_max_hp: Option<i64>,
    /// Whether any step changes a hero's attack or defense.
    has_stat_gains: bool,
    steps: Vec<CompiledStep>,
    /// For each row of the order, the index in `steps`.
    step_of_row: Vec<u32>,
    stat_blocks: Vec<StatBlock>,
    shared: SharedKeys,
    /// The moves of all who can be on the heroes' side.
    moves_of_allies: Vec<(Owner, Option<usize>)>,
    named_scripts: FxHashMap<&'s str, CompiledScript>,
    groups: Vec<(GroupTerm, WrittenAmount<'s>)>,
    instructions: Vec<Instruction>,
    /// For errors. They are kept apart, so that the instructions lie close together.
    sources_of_instructions: Vec<Option<WrittenAmount<'s>>>,
    names_of_locals: Vec<Arc<[&'s str]>>,
    formulas: Vec<Formula<'s>>,
    /// The bodies that have been lowered, by name.
    defines: Mutex<FxHashMap<(Box<str>, Pairing), LoweredDefine>>,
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
        let party_rules = scenario.party_rules();
        check_matchups(scenario)?;
        let mut program = Self {
            scenario,
            order,
            agenda: agenda(scenario, order)?,
            counters: CounterTable::of(scenario, measure),
            ticks_per_milli: ticks_per_second(scenario, steps()) / MILLIS_PER_SECOND,
            party_rules,
            heroes: scenario.heroes().entries_by_place().count(),
            regenerates: scenario.heroes().iter().any(|hero| hero.has(Key::RegenAmount)),
            on_round: None,
            has_reactions: false,
            measure: None,
            constant_max_hp: max_hp.filter(|_| !party_rules.has_allies && !any_step_has(Key::GainMaxHp)),
            has_stat_gains: any_step_has(Key::GainAttack) || any_step_has(Key::GainDefense),
            steps: Vec::new(),
            step_of_row: Vec::new(),
            stat_blocks: Vec::new(),
            shared: SharedKeys::default(),
            moves_of_allies: Vec::new(),
            named_scripts: FxHashMap::default(),
            groups: Vec::new(),
            instructions: Vec::new(),
            sources_of_instructions: Vec::new(),
            names_of_locals: Vec::new(),
            formulas: Vec::new(),
            defines: Mutex::default(),
        };
        program.shared = program.compile_shared_keys();
        program.on_round = program.script(Site::Rule(Key::OnRound));
        let mut moves = Vec::new();
        for ally in program.allies() {
            program.add_stat_block(ally, &mut moves);
        }
        program.moves_of_allies = moves;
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
        let reacts = |keys: &StatBlock| {
            keys.regen_resets || !keys.trigger(Trigger::Hit).is_empty() || !keys.trigger(Trigger::Hurt).is_empty()
        };
        program.has_reactions = program.stat_blocks.iter().any(reacts);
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

    /// The moves that can be taken in a row, those of the heroes' side first. `None` is what their owner falls back on.
    pub fn moves_in_row(&self, row: usize) -> impl Iterator<Item = (Owner, Option<usize>)> {
        self.moves_of_allies.iter().chain(&self.step_in_row(row).moves).copied()
    }

    /// Whether any who can be on the heroes' side has such a script.
    pub fn allies_have(&self, trigger: Trigger) -> bool {
        self.allies().any(|ally| !self.stat_block(self.stat_block_of_ally(ally)).trigger(trigger).is_empty())
    }

    /// `group` stands in an amount of a script with these `locals`.
    pub fn lower_group(&self, group: &Group, locals: &[&'s str]) -> GroupTerm {
        Lowering::new(self, locals).group(group)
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
}

/// Refuses a party that has too many blows to compile.
fn check_matchups(scenario: &Scenario) -> Result<()> {
    let allies = scenario.heroes().len() + scenario.summoned().len();
    if allies > 1
        && allies.saturating_mul(scenario.sections().owners().count() - scenario.heroes().len()) > limits::MATCHUPS
    {
        let error = Error::limit("the kinds of heroes times the steps and kinds of monsters are past the limit of 1e6");
        return Err(error.with_help("give like fighters one entry, with a `count`, and repeat a step with `times`"));
    }
    Ok(())
}

/// So many that each constant `interval` and `time` is a whole number of ticks.
fn ticks_per_second<'s>(scenario: &'s Scenario, steps: impl Iterator<Item = &'s Fields>) -> i64 {
    let fighters = steps
        .flat_map(|step| step.pack().iter().chain([step]))
        .chain(scenario.heroes().iter())
        .chain(scenario.summoned());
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
