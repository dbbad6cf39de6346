//! How the exact driver answers each question: by the game's next reply, or else by halting it.

use smallvec::{SmallVec, smallvec};

use super::Exact;
use super::amounts::Evaluated;
use super::inputs::DEFENDER_KEYS;
use crate::diagnostic::Result;
use crate::math::{Distribution, Interval, Rational};
use crate::model::{Amount, Assignment, Key};
use crate::rules::program::{Attribute, Candidates, FighterId, FormulaId, GroupId, Scope, fights_plainly};
use crate::rules::referee::driver::Impact;
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;
use crate::rules::referee::halt::{Choice, Flow, Halt, Interrupt, Mark, Probe, TURN_BY_TURN};
use crate::rules::referee::task::Task;
use crate::rules::referee::{Driver, Referee, Style};
use crate::rules::roll::Roll;
use crate::rules::vitals::Absorption;

impl Driver for Referee<'_, Exact> {
    const HALTS: bool = true;
    type Roll = Roll;

    fn fixed(value: i64) -> Roll {
        Roll::fixed(value)
    }

    fn least(roll: &Roll) -> i64 {
        roll.low
    }

    fn scaled(roll: Roll, share: &Rational) -> Result<Roll> {
        roll.times(share)
    }

    fn roll(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Roll> {
        let answer = self.answer(game, formula, scope)?;
        Ok(self.driver.amounts.get(answer).roll().clone())
    }

    fn draw(&mut self, game: &Game, roll: &Roll) -> Flow<i64> {
        if roll.is_fixed() { Ok(roll.low) } else { self.ask(game, || Halt::Draw(roll.clone())) }
    }

    fn number(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<Rational> {
        let answer = self.answer(game, formula, scope)?;
        let Evaluated::Exact(values, index) = self.driver.amounts.get(answer) else {
            unreachable!("the formula is not rounded")
        };
        let (values, index) = (values.clone(), index.clone());
        Ok(values[self.draw(game, &index)? as usize].clone())
    }

    fn candidates(&mut self, game: &mut Game, group: GroupId, scope: Scope, found: &mut Candidates) -> Flow<()> {
        *found = self.list_candidates(game, group, scope)?;
        Ok(())
    }

    fn pick_evenly(&mut self, game: &Game, count: usize) -> Flow<usize> {
        if count > 1 { self.pick(game, &vec![1.0; count]) } else { Ok(0) }
    }

    fn pick(&mut self, game: &Game, weights: &[f64]) -> Flow<usize> {
        let total: f64 = weights.iter().sum();
        let possible = (0..).zip(weights).filter(|&(_, &weight)| weight > 0.0);
        let chances = possible.map(|(index, weight)| (index, (weight / total).max(f64::MIN_POSITIVE)));
        let index = Roll::of_dist(Distribution::from_points(chances.collect()).into())?;
        Ok(self.draw(game, &index)? as usize)
    }

    fn meet_shield(&mut self, game: &Game, damage: Roll, shield: i64) -> Flow<Impact<Roll>> {
        let split = self.driver.splits.at(&damage, Absorption::capacity(shield))?;
        Ok(match Absorption::of(shield, self.draw(game, &split.lots)?) {
            Absorption { hp_lost: 0, shield_left } => Impact::Absorbed(shield - shield_left),
            _ => Impact::GetsThrough(split.excess),
        })
    }

    fn starting_hps(&mut self, game: &mut Game, hp: FormulaId, count: usize) -> Flow<SmallVec<[Hp; 4]>> {
        let answer = self.answer(game, hp, Scope::OF_STEP)?;
        let roll = self.driver.amounts.get(answer).roll();
        Ok(smallvec![if roll.is_fixed() { Hp::Known(roll.low) } else { Hp::Unrolled(answer) }; count])
    }

    fn attribute(&mut self, game: &mut Game, who: FighterId, attribute: Attribute) -> Flow<i64> {
        match attribute {
            Attribute::Hp => return self.look_at(game, who, Probe::Exact),
            Attribute::MaxHp => _ = self.known_hp(game, who)?,
            _ => {}
        }
        Ok(game.attribute(who, attribute))
    }

    fn hp_is_within(&mut self, game: &mut Game, who: FighterId, bounds: Interval) -> Flow<bool> {
        Ok(self.look_at(game, who, Probe::Within(bounds))? == 1)
    }

    fn change_hp(&mut self, game: &mut Game, who: FighterId, how: Assignment, roll: &Roll) -> Flow<bool> {
        self.change_any_hp(game, who, how, roll)
    }

    fn fight_in_one_go(&mut self, game: &mut Game, may: bool) -> Flow<bool> {
        let (step, gains) = (self.program.agenda[game.position].step, game.hero().gains);
        let fight = if may { self.plain_fight(step, gains)? } else { None };
        let Some(fight) = fight else {
            self.note_if_unhurt(game, step);
            return Ok(false);
        };
        let healing = self.healing(game.hero())?;
        if self.log.is_some() && fight.is_fixed() && (healing.potion.is_fixed() || game.hero().potions == 0) {
            return self.play_fixed_fight(game, &fight).map(|()| true);
        }
        let reply = self.ask(game, || Halt::Fight(fight, healing))?;
        if reply != TURN_BY_TURN {
            game[FighterId::HERO].set_vitals(&self.driver.vitals_after_fights[reply as usize]);
        }
        Ok(reply != TURN_BY_TURN)
    }

    fn chooses(&self) -> bool {
        self.style == Style::Chosen
    }

    fn choose(&mut self, game: &Game, _: Option<FighterId>, choices: &[Choice]) -> Flow<Option<usize>> {
        Ok(Some(self.ask(game, || Halt::Choose(choices.to_vec()))? as usize))
    }

    fn regroup(&mut self, game: &mut Game) -> Flow<()> {
        self.track_first_standing(game)
    }

    fn let_monsters_go(&mut self, game: &mut Game) -> Flow<()> {
        if self.log.is_some() { Ok(()) } else { self.set_tracked_hp_of_monster(game, Roll::ZERO) }
    }

    fn pause(&mut self, game: &mut Game) -> Flow<()> {
        if game.tasks.last() == Some(&Task::Fight) && !self.keeps_the_fallen() {
            game.clear_away_the_fallen();
        }
        Err(Interrupt::Tell(Halt::Pause).into())
    }

    fn count(&mut self, game: &Game, tasks: u64) -> Flow<()> {
        Ok(self.count_tasks(game, tasks)?)
    }

    fn mark(&mut self, mark: Mark) {
        self.driver.marks.push(mark);
    }
}

impl Referee<'_, Exact> {
    /// Notes the step if only the hero's usual blow could hurt its monster, and does not.
    fn note_if_unhurt(&mut self, game: &Game, step: usize) {
        let scenario = self.program.scenario;
        let fields = &scenario.steps()[step];
        let is_by_usual_blows =
            !self.program.party_rules.are_used() && fights_plainly(scenario.hero()) && fights_plainly(scenario.rules());
        let reads_state = |key| fields.amount(key).is_some_and(Amount::reads_state);
        if !is_by_usual_blows || fields.has(Key::Pack) || DEFENDER_KEYS.into_iter().any(reads_state) {
            return;
        }
        let attack = self.resolver.hero_attack_on(step, game.hero().gains, &mut self.workspace);
        if attack.is_ok_and(|attack| attack.blow.high == 0) {
            self.driver.unhurt_steps.insert(step);
        }
    }
}
