//! What the rules ask of whoever drives them.

use smallvec::SmallVec;

use super::Referee;
use super::fighter::Hp;
use super::game::Game;
use super::halt::{Choice, Flow, Mark};
use crate::diagnostic::Result;
use crate::math::{Chance, Exactly, Interval, Rational};
use crate::model::Assignment;
use crate::rules::program::{
    Attribute, Candidates, Condition, FighterId, Folded, FormulaId, GroupId, OtherTest, Scope, Test,
};

/// A blow, as far as it has been drawn to tell whether a shield holds.
pub enum Impact<Roll> {
    /// So much, which may be 0, and no HP.
    Absorbed(i64),
    /// The shield is gone, and this is left for HP. It is above 0.
    GetsThrough(Roll),
}

/// Settles all that the rules leave to chance. Each method that gives a [`Flow`] is a question.
pub trait Driver {
    /// Whether a question can halt the game.
    const HALTS: bool;

    /// A whole number that need not have been drawn yet.
    type Roll;

    fn fixed(value: i64) -> Self::Roll;

    /// The least that `roll` can be, which in a run that is traced is what it is.
    fn least(roll: &Self::Roll) -> i64;

    /// `roll` times `share`, rounded down.
    fn scaled(roll: Self::Roll, share: &Rational) -> Result<Self::Roll>;

    /// A formula whose values are whole.
    fn roll(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Self::Roll>;

    fn draw(&mut self, game: &Game, roll: &Self::Roll) -> Flow<i64>;

    /// Draws a formula that is not rounded.
    fn number(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Rational>;

    /// The same, for a number that is mostly compared with others.
    fn comparable(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Exactly> {
        self.number(game, formula, scope).map(Exactly::from)
    }

    /// Fills in `found`, which is empty, with those who are in `group`.
    fn candidates(&mut self, game: &mut Game, group: GroupId, scope: Scope, found: &mut Candidates) -> Flow<()>;

    /// Draws an index below `count`, or gives 0 if that is at most 1.
    fn pick_evenly(&mut self, game: &Game, count: usize) -> Flow<usize>;

    /// Draws the index of one of `weights`, of which some are above 0.
    fn pick(&mut self, game: &Game, weights: &[f64]) -> Flow<usize>;

    fn meet_shield(&mut self, game: &Game, damage: Self::Roll, shield: i64) -> Flow<Impact<Self::Roll>>;

    /// What each of `count` new monsters has, whose `hp` is a formula.
    fn starting_hps(&mut self, game: &mut Game, hp: FormulaId, count: usize) -> Flow<SmallVec<[Hp; 4]>>;

    fn attribute(&mut self, game: &mut Game, who: FighterId, attribute: Attribute) -> Flow<i64>;

    fn hp_is_within(&mut self, game: &mut Game, who: FighterId, bounds: Interval) -> Flow<bool>;

    /// Says whether any HP is left. It must be a task's last question.
    fn change_hp(&mut self, game: &mut Game, who: FighterId, how: Assignment, roll: &Self::Roll) -> Flow<bool>;

    /// Plays the step's fight by a fast path and says so, if it `may`; or leaves it to be played turn by turn.
    fn fight_in_one_go(&mut self, game: &mut Game, may: bool) -> Flow<bool>;

    /// Whether the heroes' moves and optional steps are left to it.
    fn chooses(&self) -> bool;

    /// The index of one of `choices`, or `None` for what the scenario says. A step has no `chooser`.
    fn choose(&mut self, game: &Game, chooser: Option<FighterId>, choices: &[Choice]) -> Flow<Option<usize>>;

    /// A turn of `who` begins, or else an occurrence.
    fn begin(&mut self, _: &Game, _who: Option<FighterId>) {}

    /// Fighters have come, or one has fallen or risen.
    fn regroup(&mut self, _: &mut Game) -> Flow<()> {
        Ok(())
    }

    /// A fight is over in which monsters still stand.
    fn let_monsters_go(&mut self, _: &mut Game) -> Flow<()> {
        Ok(())
    }

    /// Time has passed, or something repeats. Every endless run pauses again and again.
    fn pause(&mut self, _: &mut Game) -> Flow<()> {
        Ok(())
    }

    /// Counts so many statements, blows or turns against the limits.
    fn count(&mut self, game: &Game, tasks: u64) -> Flow<()>;

    /// Tells of `work` that a task takes beyond the usual. The exact solvers count it by the size of their games.
    fn note_work(&mut self, _work: u64) {}

    fn mark(&mut self, mark: Mark);
}

/// The same questions, for amounts that may be constants.
impl<D> Referee<'_, D>
where
    Self: Driver,
{
    #[inline(always)]
    pub(super) fn rolled(
        &mut self,
        game: &mut Game,
        amount: Folded<i64>,
        scope: Scope,
    ) -> Flow<<Self as Driver>::Roll> {
        match amount {
            Folded::Constant(value) => Ok(Self::fixed(value)),
            Folded::Formula(formula) => self.roll(game, formula, scope),
        }
    }

    #[inline(always)]
    pub(super) fn drawn(&mut self, game: &mut Game, amount: Folded<i64>, scope: Scope) -> Flow<i64> {
        let roll = self.rolled(game, amount, scope)?;
        self.draw(game, &roll)
    }

    #[inline(always)]
    pub(super) fn unrounded(&mut self, game: &mut Game, amount: &Folded<Rational>, scope: Scope) -> Flow<Rational> {
        match amount {
            Folded::Constant(value) => Ok(value.clone()),
            Folded::Formula(formula) => self.number(game, *formula, scope),
        }
    }

    /// A time in ticks. `check` is given the seconds that a formula comes to, and gives those that count.
    #[inline(always)]
    pub(super) fn ticks(
        &mut self,
        game: &mut Game,
        time: &Folded<Rational>,
        scope: Scope,
        check: fn(Rational) -> Result<Rational>,
    ) -> Flow<Rational> {
        match *time {
            Folded::Constant(ref ticks) => Ok(ticks.clone()),
            Folded::Formula(formula) => {
                Ok(&self.checked(game, formula, scope, check)? * &self.program.ticks_per_second())
            }
        }
    }

    /// Draws a formula that is not rounded. An error of `check` points at it.
    pub(super) fn checked<T>(
        &mut self,
        game: &mut Game,
        formula: FormulaId,
        scope: Scope,
        check: fn(Rational) -> Result<T>,
    ) -> Flow<T> {
        let value = self.number(game, formula, scope)?;
        Ok(check(value).map_err(|error| self.program.formula(formula).blame(error))?)
    }

    #[inline]
    pub(super) fn happens(&mut self, game: &Game, chance: Chance) -> Flow<bool> {
        Ok(chance.certain() || (chance.possible() && self.pick(game, &[chance.no, chance.yes])? == 1))
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, game: &mut Game, condition: &Condition, scope: Scope) -> Flow<bool> {
        self.all_pass(game, &condition.0, scope)
    }

    #[inline(always)]
    pub(super) fn all_pass(&mut self, game: &mut Game, tests: &[Test], scope: Scope) -> Flow<bool> {
        for test in tests {
            let passes = match *test {
                Test::Counter(subject, counter, bounds) => bounds.contains(
                    game.subject(subject, scope).map_or(0, |who| game.attribute(who, Attribute::Counter(counter))),
                ),
                Test::Hp(subject, bounds) => match game.subject(subject, scope) {
                    Some(who) => self.hp_is_within(game, who, bounds)?,
                    None => bounds.contains(0),
                },
                Test::Other(ref test) => self.passes(game, test, scope)?,
            };
            if !passes {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn passes(&mut self, game: &mut Game, test: &OtherTest, scope: Scope) -> Flow<bool> {
        match *test {
            OtherTest::Within(subject, attribute, bounds) => {
                let value = game.subject(subject, scope).map(|who| self.attribute(game, who, attribute)).transpose()?;
                Ok(bounds.contains(value.unwrap_or(0)))
            }
            OtherTest::Not(ref part) => Ok(!self.holds(game, part, scope)?),
            OtherTest::Any(ref parts) => {
                for part in parts {
                    if self.holds(game, part, scope)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            OtherTest::Formula(formula) => Ok(self.drawn(game, Folded::Formula(formula), scope)? == 1),
        }
    }
}
