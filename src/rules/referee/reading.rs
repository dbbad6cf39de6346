//! Evaluating an amount in a game: what each `hero.X` and `monster.X` stands for.

use std::rc::Rc;

use super::Referee;
use super::amounts::{Answer, AnswerId, Case, Question, Site, Source};
use super::game::{Game, Who};
use super::halt::{Flow, Interrupt, Probe};
use super::questions::Hp;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::model::{Amount, AmountForm, Expr, Key, Name, Owner, Property, Side, StateName, Value};
use crate::rules::healing_rules::HealingRules;
use crate::rules::roll::{Floor, Roll};

/// An input of an amount.
enum Input {
    Known(Rational),
    Tracked(Side),
}

impl From<i64> for Input {
    fn from(value: i64) -> Self {
        Self::Known(Rational::int(value))
    }
}

/// In all that follows, `monster` is the index of the monster that `monster.X` reads, and `None` outside a fight.
impl<'s> Referee<'s> {
    /// Where the keys of `who` stand.
    pub(super) fn owner(&self, game: &Game, who: Who) -> Owner {
        match who {
            Who::Hero => Owner::Hero,
            Who::Monster(index) => game.monsters[index].owner,
            Who::Step => Owner::Step(self.step(game)),
        }
    }

    /// The amount at `site`, if one is given.
    pub(super) fn source(&self, site: Site) -> Option<Source<'s>> {
        let fields = self.scenario.fields_of(site.owner);
        let fields = site.in_move.map_or(fields, |index| &fields.moves()[index]);
        Some(Source { amount: fields.amount(site.key)?, site: Some(site), span: None })
    }

    pub(super) fn healing(&mut self, game: &Game) -> Result<Rc<HealingRules>> {
        self.amounts.resolver.healing(game.gains, &mut self.workspace)
    }

    pub(super) fn answer(&mut self, game: &mut Game, question: Question<'s>, monster: Option<usize>) -> Flow<AnswerId> {
        let (asked, inputs) = self.amounts.inputs_of(question, monster.map(|index| game.monsters[index].owner));
        let mut case = Case { asked, gains: game.gains, values: Default::default() };
        // One tracked HP can be left open, and the solver then groups its values by the answer.
        let mut open = None;
        for (slot, name) in inputs.iter().enumerate() {
            let value = match self.input(game, name, monster)? {
                Input::Known(value) => value,
                Input::Tracked(side) if open.is_some() || self.witness.is_some() => {
                    Rational::int(self.look_at(game, &Hp::Tracked(side), Probe::Exact)?)
                }
                Input::Tracked(side) => {
                    open = Some((side, slot));
                    Rational::ZERO
                }
            };
            case.values.push(value);
        }
        let Some((side, slot)) = open else { return Ok(self.amounts.answer(case, &mut self.workspace)?) };
        let probe = Probe::Amount(self.amounts.leave_open(case, slot));
        Ok(AnswerId(self.look_at(game, &Hp::Tracked(side), probe)? as usize))
    }

    fn input(&mut self, game: &mut Game, name: &Name, monster: Option<usize>) -> Flow<Input> {
        let script = game.scripts.last();
        Ok(match name {
            Name::State(state) => return self.state(game, state, monster),
            Name::Let(name) => {
                let named = script.and_then(|script| script.named.iter().find(|(given, _)| **given == **name));
                Input::Known(named.map_or(Rational::ZERO, |(_, value)| value.clone()))
            }
            _ => script.map_or(0, |script| script.dealt).into(),
        })
    }

    fn state(&mut self, game: &mut Game, name: &StateName, monster: Option<usize>) -> Flow<Input> {
        let who = match (name.side, monster) {
            (Side::Hero, _) => Who::Hero,
            (Side::Monster, Some(index)) => Who::Monster(index),
            (Side::Monster, None) => return Ok(0.into()),
        };
        Ok(match (&name.property, who) {
            (Property::Hp, _) => match self.hp_of(game, who)? {
                Hp::Known(hp) => hp.into(),
                Hp::Tracked(side) => Input::Tracked(side),
            },
            (Property::MaxHp, Who::Monster(index)) => {
                self.hp_of(game, who)?;
                game.monsters[index].max_hp.unwrap_or(0).into()
            }
            (Property::MaxHp, _) => self.healing(game)?.cap.into(),
            (Property::Next, _) => Input::Known(game.fighter_mut(who).next.clone()),
            (Property::Shield, _) => game.shield.into(),
            (Property::Potions, _) => (game.potions as i64).into(),
            (Property::Count, _) => {
                (game.monsters.iter().filter(|monster| monster.fighter.stands).count() as i64).into()
            }
            (Property::Counter(counter), _) => {
                game.fighter_mut(who).counters[self.counters.index(name.side, counter)].into()
            }
            (Property::Attack | Property::Defense | Property::Accuracy | Property::Evasion, _) => {
                unreachable!("a stat is rolled from its key, and is no input")
            }
        })
    }

    /// An amount rounded down, and at least `least`.
    pub(super) fn roll(
        &mut self,
        game: &mut Game,
        source: Source<'s>,
        least: i64,
        monster: Option<usize>,
    ) -> Flow<Roll> {
        if let Some(value) = source.amount.as_whole() {
            return Ok(Roll::of_number(&Rational::int(value.max(least))).map_err(|error| source.blame(error))?);
        }
        let answer = self.answer(game, Question::Whole(source, least), monster)?;
        Ok(self.amounts.get(answer).roll().clone())
    }

    /// The same for a key, which comes to `least` if it is left out.
    pub(super) fn roll_key(&mut self, game: &mut Game, site: Site, least: i64, monster: Option<usize>) -> Flow<Roll> {
        if let Some(Value::Count(count)) = self.scenario.fields_of(site.owner).get(site.key) {
            return Ok(Roll::fixed(*count));
        }
        match self.source(site) {
            Some(source) => self.roll(game, source, least, monster),
            None => Ok(Roll::fixed(least)),
        }
    }

    /// A number of blows or of monsters, which is 1 if its key is left out.
    pub(super) fn roll_count(&mut self, game: &mut Game, site: Site, monster: Option<usize>) -> Flow<Roll> {
        if !self.scenario.fields_of(site.owner).has(site.key) {
            return Ok(Roll::ONE);
        }
        self.roll_key(game, site, 0, monster)
    }

    /// A key that does not roll and may be negative, rounded down. It is 0 if it is left out.
    pub(super) fn signed_key(&mut self, game: &mut Game, site: Site) -> Flow<i64> {
        let Some(source) = self.source(site) else { return Ok(0) };
        let exact = self.exact(game, source, None)?;
        Ok(Floor::None.whole(&exact).map_err(|error| error.at(site.owner.place(site.key)))?)
    }

    /// Rolls an amount, and does not round it.
    pub(super) fn exact(&mut self, game: &mut Game, source: Source<'s>, monster: Option<usize>) -> Flow<Rational> {
        if let Some(value) = source.amount.as_whole() {
            return Ok(Rational::int(value));
        }
        let answer = self.answer(game, Question::Exact(source), monster)?;
        let Answer::Exact(points) = self.amounts.get(answer) else { unreachable!("an exact number was asked for") };
        let points = points.clone();
        let index = self.draw_index(game, points.iter().map(|&(_, chance)| chance))?;
        Ok(points[index].0.clone())
    }

    pub(super) fn holds(&mut self, game: &mut Game, source: Source<'s>, monster: Option<usize>) -> Flow<bool> {
        match source.amount.form() {
            AmountForm::Whole(value) => Ok(value != 0),
            AmountForm::Expr(condition) => self.part_holds(game, source, condition, monster),
        }
    }

    /// The parts of a condition are asked one by one, so that an HP is looked at only where it decides.
    fn part_holds(
        &mut self,
        game: &mut Game,
        source: Source<'s>,
        part: &'s Expr,
        monster: Option<usize>,
    ) -> Flow<bool> {
        match part {
            Expr::Not(inner) => Ok(!self.part_holds(game, source, inner, monster)?),
            Expr::And(parts) | Expr::Or(parts) => {
                let decisive = matches!(part, Expr::Or(_));
                for inner in parts {
                    if self.part_holds(game, source, inner, monster)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => {
                let answer = self.answer(game, Question::Holds(source, part), monster)?;
                let roll = self.amounts.get(answer).roll().clone();
                Ok(self.draw(game, &roll)? == 1)
            }
        }
    }

    /// The condition at `site`, which holds if it is left out.
    pub(super) fn key_holds(&mut self, game: &mut Game, site: Site, monster: Option<usize>) -> Flow<bool> {
        self.source(site).map_or(Ok(true), |source| self.holds(game, source, monster))
    }

    /// The time between two turns of `who`.
    pub(super) fn interval(&mut self, game: &mut Game, who: Who) -> Flow<Rational> {
        let Some(source) = self.source(Site::of(self.owner(game, who), Key::Interval)) else {
            return Ok(Rational::ONE);
        };
        let interval = self.exact(game, source, game.monster_of(who))?;
        Ok(crate::rules::resolver::checked_interval(interval).map_err(|error| source.blame(error))?)
    }

    /// What an amount without rolls comes to, rounded down, in a game that is over and for a hero with `hp`.
    pub fn final_value(&mut self, game: &mut Game, amount: &'s Amount, hp: i64) -> Result<i64> {
        let source = Source { amount, site: None, span: None };
        game.replies.clear();
        loop {
            self.replies_used = 0;
            match self.exact(game, source, None) {
                Ok(value) => return Floor::None.whole(&value),
                Err(Interrupt::Fault(error)) => return Err(error),
                Err(Interrupt::Ask(super::Halt::Look(_, probe))) => game.reply(self.look(probe, hp)?),
                Err(_) => return Err(Error::invalid("this amount must not roll")),
            }
        }
    }
}
