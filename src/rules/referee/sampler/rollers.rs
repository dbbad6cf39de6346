//! Each formula in the quickest form in which it can be rolled.

use std::sync::OnceLock;

use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{DiceCache, Distribution, RollTable};
use crate::rules::program::{FormulaId, Function, Program, Scope, Tallies, Term};
use crate::rules::referee::exact::Evaluated;
use crate::rules::referee::game::Game;
use crate::rules::referee::{Referee, Style};

/// The values in all the tables of one program, which take about 20 bytes each.
const VALUES_IN_ALL_TABLES: usize = 1 << 22;

/// A table is given up after about a millisecond.
const WORK_FOR_A_TABLE: u64 = WorkMeter::SECOND / 1000;

pub enum Roller {
    /// A range whose ends are constants.
    Between(i64, i64),
    /// Several rolls that read nothing, such as a whole blow with its misses and critical hits.
    Table(RollTable),
    Term(Term),
}

/// Those of one program. Each is made when a run first needs it, and depends on its formula alone. Threads share them.
pub struct Rollers(Vec<OnceLock<Roller>>);

impl Rollers {
    pub fn of(program: &Program) -> Self {
        Self(std::iter::repeat_with(OnceLock::new).take(program.formula_count()).collect())
    }

    /// `formula` is to be rolled in `game`, with `scope`.
    #[inline(always)]
    pub fn get(&self, formula: FormulaId, program: &Program, game: &Game, scope: Scope) -> &Roller {
        let roller = &self.0[formula.index()];
        roller.get().unwrap_or_else(|| roller.get_or_init(|| make_roller(formula, program, game, scope)))
    }
}

#[cold]
fn make_roller(formula: FormulaId, program: &Program, game: &Game, scope: Scope) -> Roller {
    let (term, variety) = program.formula(formula).lower(program);
    if let Some((low, high)) = constant_range(&term) {
        return Roller::Between(low, high);
    }
    let most_values = (VALUES_IN_ALL_TABLES / program.formula_count()).min(RollTable::MOST_VALUES);
    let suits_a_table = !variety.reads_state && (1..=most_values as u64).contains(&variety.widest_roll);
    // A fault is left for a run that rolls it.
    let answer = suits_a_table.then(|| exact_answer(formula, program, game, scope, WORK_FOR_A_TABLE).ok()).flatten();
    match answer.and_then(whole_values) {
        Some(values) if values.len() <= most_values => Roller::Table(RollTable::of(&values)),
        _ => Roller::Term(term),
    }
}

/// All that `formula` can come to, if that takes no more than `work`.
pub fn exact_answer(formula: FormulaId, program: &Program, game: &Game, scope: Scope, work: u64) -> Result<Evaluated> {
    let own_dice = DiceCache::default();
    let mut exact = Referee::exact(program, Style::AsWritten, Tallies::default(), &Control::new().within_work(work))?;
    exact.resolver.keep_dice_in(&own_dice);
    exact.answer_in(game, formula, scope)
}

/// The ends of a term that is just one valid range, which no rounding changes.
fn constant_range(term: &Term) -> Option<(i64, i64)> {
    match term {
        Term::Range(ends) => ends[0]
            .as_int()
            .zip(ends[1].as_int())
            .filter(|&(low, high)| 0 <= low && low <= high && high <= limits::AMOUNT),
        Term::Function(Function::Whole(least), range) => constant_range(range).filter(|(low, _)| low >= least),
        _ => None,
    }
}

fn whole_values(answer: Evaluated) -> Option<Distribution> {
    match answer {
        Evaluated::Whole(roll) => Some(Distribution::clone(&roll.dist())),
        Evaluated::Fault(_) => None,
        Evaluated::Exact(values, index) => {
            let points = index
                .dist()
                .values()
                .into_iter()
                .map(|(index, chance)| Some((values[index as usize].as_int()?, chance)));
            Some(Distribution::from_points(points.collect::<Option<_>>()?))
        }
    }
}
