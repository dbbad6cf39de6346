//! Each formula in the quickest form in which it can be rolled.

use std::sync::OnceLock;

use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{DiceCache, Distribution, Number, RollTable};
use crate::model::{Side, Stat};
use crate::rules::program::{FormulaId, Function, GameInput, Program, Surroundings, Tallies, Term};
use crate::rules::referee::exact::Evaluated;
use crate::rules::referee::game::{Game, Scope};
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
pub struct Rollers {
    rollers: Vec<OnceLock<Roller>>,
    /// Those of the stats, which are parts of other terms.
    stats: Vec<OnceLock<Term>>,
}

impl Rollers {
    pub fn of(program: &Program) -> Self {
        fn empty<T>(count: usize) -> Vec<OnceLock<T>> {
            std::iter::repeat_with(OnceLock::new).take(count).collect()
        }
        Self { rollers: empty(program.formula_count()), stats: empty(program.formula_count()) }
    }

    #[inline(always)]
    pub fn get(&self, formula: FormulaId, program: &Program, game: &Game) -> &Roller {
        let make = || View { program, rollers: self, game, scope: Scope::OF_STEP }.make_roller(formula);
        let roller = &self.rollers[formula.index()];
        roller.get().unwrap_or_else(|| roller.get_or_init(make))
    }
}

/// What an amount sees of a sampled run.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub program: &'a Program<'a>,
    pub rollers: &'a Rollers,
    pub game: &'a Game,
    pub scope: Scope,
}

impl View<'_> {
    #[cold]
    fn make_roller(self, formula: FormulaId) -> Roller {
        let (term, variety) = self.program.formula(formula).lower(self.program);
        if let Some((low, high)) = constant_range(&term) {
            return Roller::Between(low, high);
        }
        let most_values = (VALUES_IN_ALL_TABLES / self.program.formula_count()).min(RollTable::MOST_VALUES);
        let suits_a_table = !variety.reads_state && (1..=most_values as u64).contains(&variety.widest_roll);
        // A fault is left for a run that rolls it.
        let answer = suits_a_table.then(|| self.exact_answer(formula, WORK_FOR_A_TABLE).ok()).flatten();
        match answer.and_then(whole_values) {
            Some(values) if values.len() <= most_values => Roller::Table(RollTable::of(&values)),
            _ => Roller::Term(term),
        }
    }

    /// All that `formula` can come to here, if that takes no more than `work`.
    pub fn exact_answer(self, formula: FormulaId, work: u64) -> Result<Evaluated> {
        let own_dice = DiceCache::default();
        let mut exact =
            Referee::exact(self.program, Style::AsWritten, Tallies::default(), &Control::new().within_work(work))?;
        exact.resolver.keep_dice_in(&own_dice);
        exact.answer_in(self.game, formula, self.scope)
    }
}

impl Surroundings for View<'_> {
    #[inline(always)]
    fn read<N: Number>(&self, input: GameInput) -> Option<N> {
        if let GameInput::Whole(side, attribute) = input {
            return Some(N::int(
                self.game.named(side, self.scope).map_or(0, |who| self.game.attribute(who, attribute)),
            ));
        }
        N::of_rational(self.game.read(input, self.scope, self.program))
    }

    fn stat(&self, side: Side, stat: Stat) -> Option<&Term> {
        let who = self.game.named(side, self.scope)?;
        let formula = self.program.stat_block(self.game[who].stat_block).stats[stat as usize];
        Some(self.rollers.stats[formula.index()].get_or_init(|| self.program.formula(formula).lower(self.program).0))
    }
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
