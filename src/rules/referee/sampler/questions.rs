//! How the sampler answers each question.

use smallvec::SmallVec;

use super::rollers::{Roller, exact_answer};
use super::{Sampler, WORK_PER_TASK};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::{Exactly, Fraction, Interval, Number, Rational};
use crate::model::Assignment;
use crate::rules::program::{
    Attribute, Candidates, FighterId, FormulaId, GroupId, Program, Scope, Term, Throw, pick_by_weight,
};
use crate::rules::referee::Referee;
use crate::rules::referee::driver::{Driver, Impact};
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;
use crate::rules::referee::halt::{Choice, Flow, Mark};
use crate::rules::referee::names::View;
use crate::rules::referee::turns::WORK_PER_FRACTION;
use crate::rules::roll::Floor;
use crate::rules::vitals::Absorption;
use crate::text::quoted;

/// The exact evaluation gets about a second to say what is wrong with an amount.
const WORK_FOR_A_MESSAGE: u64 = WorkMeter::SECOND;

/// The work of an amount that looks at some dozens of fighters.
const LONG_AMOUNT: u64 = 16 * WORK_PER_TASK;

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
        match self.driver.rollers.get(formula, self.program, game, scope) {
            Roller::Table(table) => Ok(table.draw(self.driver.rng.u64(..))),
            Roller::Between(low, high) => Ok(self.driver.rng.i64(low..=high)),
            Roller::Term(term) => {
                Ok(self.throw(game, formula, scope, term)?.into_rational().as_int().expect("the formula is rounded"))
            }
        }
    }

    #[inline(always)]
    fn draw(&mut self, _: &Game, roll: &i64) -> Flow<i64> {
        Ok(*roll)
    }

    #[inline(always)]
    fn number(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Rational> {
        let value = self.comparable(game, formula, scope)?.into_rational();
        self.note_work(if value.as_int().is_some() { 0 } else { WORK_PER_FRACTION });
        Ok(value)
    }

    #[inline(always)]
    fn comparable(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Exactly> {
        match self.driver.rollers.get(formula, self.program, game, scope) {
            Roller::Term(term) => self.throw(game, formula, scope, term),
            _ => self.roll(game, formula, scope).map(|whole| Exactly::Small(Fraction::int(whole))),
        }
    }

    #[inline(always)]
    fn candidates(&mut self, game: &mut Game, group: GroupId, scope: Scope, found: &mut Candidates) -> Flow<()> {
        let view = View::new(self.program, game);
        let mut throw = Throw::new(&view, &mut self.driver.rng, scope);
        throw.candidates(self.program.group(group), found).map_err(|error| self.program.blame_group(group, error))?;
        let work = throw.work;
        self.count_work(game, work)
    }

    #[inline(always)]
    fn pick_evenly(&mut self, _: &Game, count: usize) -> Flow<usize> {
        // A `usize` would roll otherwise on the page.
        Ok(if count > 1 { self.driver.rng.u32(..count as u32) as usize } else { 0 })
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
        self.healing(game.hero())?;
        let work_before = self.workspace.meter.work_done();
        let played = self.play_fixed_fight(game, &fight);
        self.driver.work_beside_tasks += 10 * WORK_PER_TASK + self.workspace.meter.work_done() - work_before;
        played.map(|()| true)
    }

    #[inline(always)]
    fn chooses(&self) -> bool {
        self.driver.trial.is_some()
    }

    fn choose(&mut self, game: &Game, chooser: Option<FighterId>, choices: &[Choice]) -> Flow<Option<usize>> {
        Ok(self.driver.trial.as_ref().and_then(|trial| (trial.player)(game, chooser, choices)))
    }

    #[inline(always)]
    fn begin(&mut self, game: &Game, who: Option<FighterId>) {
        if let Some(trial) = &mut self.driver.trial {
            self.driver.rng.seed(trial.luck(self.driver.first_state, game.position, who));
        }
    }

    #[inline(always)]
    fn count(&mut self, game: &Game, tasks: u64) -> Flow<()> {
        self.driver.tasks_to_review -= tasks as i64;
        if self.driver.tasks_to_review >= 0 { Ok(()) } else { self.review(game) }
    }

    #[inline(always)]
    fn note_work(&mut self, work: u64) {
        self.driver.work_beside_tasks += work;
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
            Mark::Fall { hero, by } => *counts.falls.entry(hero).or_default().entry(by).or_default() += 1,
            Mark::FirstFall => counts.first_falls += 1,
            Mark::Measured(value) => counts.measured = Some(value),
        }
    }
}

impl<'s> Referee<'s, Sampler<'s>> {
    #[inline(never)]
    fn throw(&mut self, game: &Game, formula: FormulaId, scope: Scope, term: &Term) -> Flow<Exactly> {
        let view = View::new(self.program, game);
        let mut throw = Throw::new(&view, &mut self.driver.rng, scope);
        let value = throw.exactly(term);
        let work = throw.work;
        match value {
            // Taken apart, it stays in registers.
            Some(Exactly::Small(small)) => self.count_work(game, work).map(|()| Exactly::Small(small)),
            Some(Exactly::Large(large)) => self.count_work(game, work).map(|()| Exactly::Large(large)),
            None => {
                let known = throw.fault().map(|error| self.program.formula(formula).blame(error));
                Err(known.unwrap_or_else(|| fault_of(formula, self.program, game, scope)).into())
            }
        }
    }

    /// Counts the `work` of an amount or a group. So that a run of those is cut off in time, long ones count as tasks.
    #[inline(always)]
    fn count_work(&mut self, game: &Game, work: u64) -> Flow<()> {
        if self.program.party_rules.has_allies && work > LONG_AMOUNT {
            return self.count(game, work / WORK_PER_TASK);
        }
        self.driver.work_beside_tasks += work;
        Ok(self.workspace.meter.charge(work)?)
    }
}

/// The exact evaluation names the cause and the values that lead to it, unless the rolls are too wide for it.
#[cold]
fn fault_of(formula: FormulaId, program: &Program, game: &Game, scope: Scope) -> Error {
    let names_the_cause = |error: &Error| error.kind() == ErrorKind::Invalid || error.is_overflow();
    exact_answer(formula, program, game, scope, WORK_FOR_A_MESSAGE).err().filter(names_the_cause).unwrap_or_else(|| {
        let formula = program.formula(formula);
        let subject = formula.source().map_or("a blow".to_owned(), |source| quoted(&source.amount.to_string()));
        let help = "look for a division by zero, a range that runs backwards, or a number past the limit of 1e18";
        formula.blame(Error::invalid(format!("{subject} has no value for one of its rolls")).with_help(help))
    })
}
