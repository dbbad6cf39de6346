//! How the sampler answers each question.

use smallvec::SmallVec;

use super::rollers::{Roller, View};
use super::{Sampler, WORK_PER_TASK};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::{Fraction, Interval, Number, Rational};
use crate::model::Assignment;
use crate::rules::program::{Attribute, FormulaId, Term, Throw, pick_by_weight};
use crate::rules::referee::Referee;
use crate::rules::referee::driver::{Driver, Impact};
use crate::rules::referee::game::{FighterId, Game, Hp, Scope};
use crate::rules::referee::halt::{Flow, Mark};
use crate::rules::roll::Floor;
use crate::rules::vitals::Absorption;
use crate::text::quoted;

/// The exact evaluation gets about a second to say what is wrong with an amount.
const WORK_FOR_A_MESSAGE: u64 = WorkMeter::SECOND;

impl<'s> Driver for Referee<'s, Sampler<'s>> {
    const HALTS: bool = false;
    type Roll = i64;

    #[inline(always)]
    fn fixed(value: i64) -> i64 {
        value
    }

    #[inline(always)]
    fn least(roll: &i64) -> i64 {
        *roll
    }

    fn scaled(roll: i64, share: &Rational) -> Result<i64> {
        let quickly = || Fraction::try_from(share)?.times(&Fraction::int(roll))?.floor().as_int();
        quickly().map_or_else(|| Floor::Zero.whole(&(share * &Rational::int(roll))), Ok)
    }

    #[inline(always)]
    fn roll(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<i64> {
        match self.driver.rollers.get(formula, self.program, game) {
            Roller::Table(table) => Ok(table.draw(self.driver.rng.u64(..))),
            Roller::Between(low, high) => Ok(self.driver.rng.i64(low..=high)),
            Roller::Term(term) => Ok(self.throw(game, formula, scope, term)?.as_int().expect("the formula is rounded")),
        }
    }

    #[inline(always)]
    fn draw(&mut self, _: &Game, roll: &i64) -> Flow<i64> {
        Ok(*roll)
    }

    fn number(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Rational> {
        match self.driver.rollers.get(formula, self.program, game) {
            Roller::Term(term) => self.throw(game, formula, scope, term),
            _ => self.roll(game, formula, scope).map(Rational::int),
        }
    }

    #[inline(always)]
    fn pick(&mut self, _: &Game, weights: &[f64]) -> Flow<usize> {
        Ok(pick_by_weight(weights, &mut self.driver.rng).expect("some weight is above 0"))
    }

    #[inline(always)]
    fn meet_shield(&mut self, _: &Game, damage: i64, shield: i64) -> Flow<Impact<i64>> {
        Ok(match Absorption::of(shield, damage).hp_lost {
            0 => Impact::Absorbed(damage),
            hp_lost => Impact::GetsThrough(hp_lost),
        })
    }

    fn starting_hps(&mut self, game: &mut Game, hp: FormulaId, count: usize) -> Flow<SmallVec<[Hp; 4]>> {
        (0..count).map(|_| self.roll(game, hp, Scope::OF_STEP).map(Hp::Known)).collect()
    }

    #[inline(always)]
    fn attribute(&mut self, game: &mut Game, who: FighterId, attribute: Attribute) -> Flow<i64> {
        Ok(game.attribute(who, attribute))
    }

    #[inline(always)]
    fn hp_is_within(&mut self, game: &mut Game, who: FighterId, bounds: Interval) -> Flow<bool> {
        Ok(bounds.contains(game[who].known_hp()))
    }

    #[inline(always)]
    fn change_hp(&mut self, game: &mut Game, who: FighterId, how: Assignment, roll: &i64) -> Flow<bool> {
        Ok(self.change_known_hp(game, who, how, *roll)?)
    }

    /// A fight without chance may have 1e12 rounds.
    fn fight_in_one_go(&mut self, game: &mut Game, may: bool) -> Flow<bool> {
        if !may || !self.encounter(game).has_no_chance {
            return Ok(false);
        }
        let Some(fight) = self.plain_fight(self.program.agenda[game.position].step, game.hero().gains)? else {
            return Ok(false);
        };
        self.healing(game.hero().gains)?;
        let work_before = self.workspace.meter.work_done();
        let played = self.play_fixed_fight(game, &fight);
        self.driver.work_beside_tasks += 10 * WORK_PER_TASK + self.workspace.meter.work_done() - work_before;
        played.map(|()| true)
    }

    #[inline(always)]
    fn count(&mut self, game: &Game, tasks: u64) -> Flow<()> {
        self.driver.tasks_to_review -= tasks as i64;
        if self.driver.tasks_to_review >= 0 { Ok(()) } else { self.review(game) }
    }

    #[inline(always)]
    fn mark(&mut self, mark: Mark) {
        let counts = &mut self.driver.counts;
        match mark {
            Mark::Occurrence => counts.occurrences += 1,
            Mark::Fight | Mark::PlainFight => counts.fights += 1,
            Mark::HeroTurns(turns) => counts.hero_turns += u128::from(turns),
            Mark::Retreat => counts.retreats += 1,
            Mark::Move(index) => counts.moves[index as usize] += 1,
            Mark::Measured(value) => counts.measured = Some(value),
        }
    }
}

impl<'s> Referee<'s, Sampler<'s>> {
    #[inline(never)]
    fn throw(&mut self, game: &Game, formula: FormulaId, scope: Scope, term: &Term) -> Flow<Rational> {
        let view = View { program: self.program, rollers: self.driver.rollers, game, scope };
        let mut throw = Throw::new(&view, &mut self.driver.rng);
        let value = throw.exactly(term);
        self.driver.work_beside_tasks += throw.work;
        self.workspace.meter.charge(throw.work)?;
        Ok(value.ok_or_else(|| fault_of(view, formula))?)
    }
}

/// The exact evaluation names the cause and the values that lead to it, unless the rolls are too wide for it.
#[cold]
fn fault_of(view: View, formula: FormulaId) -> Error {
    let names_the_cause = |error: &Error| error.kind() == ErrorKind::Invalid || error.is_overflow();
    view.exact_answer(formula, WORK_FOR_A_MESSAGE).err().filter(names_the_cause).unwrap_or_else(|| {
        let formula = view.program.formula(formula);
        let subject = formula.source().map_or("a blow".to_owned(), |source| quoted(&source.amount.to_string()));
        let help = "look for a division by zero, a range that runs backwards, or a number past the limit of 1e18";
        formula.blame(Error::invalid(format!("{subject} has no value for one of its rolls")).with_help(help))
    })
}
