//! What follows from a blow or a loss of HP: the shield, death, triggers and potions.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Referee;
use super::amounts::{Question, Site};
use super::game::{Assault, Game, MonsterHp, Task, Who};
use super::halt::{Flow, Halt, Interrupt, Probe};
use super::questions::Hp;
use super::scripts::victim_of;
use crate::diagnostic::Result;
use crate::math::Distribution;
use crate::model::{Assignment, Key, Owner, Script, Side};
use crate::rules::roll::Roll;
use crate::rules::trace::Happening;
use crate::rules::vitals::Absorption;

/// The cache of splits is emptied once they have more values than this, which is about 16 MB.
const MAX_SPLIT_VALUES: usize = 1 << 20;

/// A roll in two stages: whether it is above some value, and if so by how much.
#[derive(Clone)]
pub struct Split {
    /// The roll, with one more than that value in place of all that are above it.
    pub lots: Roll,
    /// By how much it is above, given that it is.
    pub excess: Roll,
}

/// The splits that have been worked out, so that a solver meets the same distributions again.
#[derive(Default)]
pub struct Splits {
    /// By the address of the roll, which the entry keeps alive.
    known: FxHashMap<(*const Distribution, i64), (Split, Arc<Distribution>)>,
    values: usize,
}

impl Splits {
    pub fn at(&mut self, roll: &Roll, last: i64) -> Result<Split> {
        if roll.is_fixed() || roll.high <= last {
            return Ok(Split { lots: roll.clone(), excess: Roll::fixed((roll.low - last).max(0)) });
        }
        let dist = roll.dist();
        let key = (Arc::as_ptr(&dist), last);
        if let Some((split, _)) = self.known.get(&key) {
            return Ok(split.clone());
        }
        let above = dist.split(last).1.reweighed(|weight| weight.max(f64::MIN_POSITIVE));
        let total = above.total();
        let split = Split {
            lots: Roll::of_dist(Distribution::clone(&dist).at_most(last + 1).into())?,
            excess: Roll::of_dist(above.reweighed(|weight| weight / total).into())?.plus(-last)?,
        };
        if self.values > MAX_SPLIT_VALUES {
            *self = Self::default();
        }
        self.values += dist.len();
        self.known.insert(key, (split.clone(), dist));
        Ok(split)
    }
}

impl<'s> Referee<'s> {
    /// The usual attack: its `hits` are rolled once, and each is a blow of its own.
    pub(super) fn attack(&mut self, game: &mut Game<'s>, assault: Assault) -> Flow<()> {
        let Some(victim) = victim_of(game, assault) else { return Ok(()) };
        let site = Site::of(self.owner(game, assault.attacker), Key::Hits);
        let hits = self.roll_count(game, site, monster_between(assault.attacker, victim))?;
        let left = self.draw(game, &hits)?;
        game.tasks.extend((left > 0).then_some(Task::Blows { assault, left }));
        Ok(())
    }

    pub(super) fn strike_usual_blow(&mut self, game: &mut Game<'s>, assault: Assault, left: i64) -> Flow<()> {
        let Some(victim) = victim_of(game, assault) else { return Ok(()) };
        let blow = Question::Blow { attacker: self.owner(game, assault.attacker), defender: self.owner(game, victim) };
        let answer = self.answer(game, blow, monster_between(assault.attacker, victim))?;
        let earlier_tasks = game.tasks.len();
        self.strike(game, assault, victim, self.amounts.get(answer).roll().clone())?;
        if left > 1 {
            game.tasks.insert(earlier_tasks, Task::Blows { assault, left: left - 1 });
        }
        Ok(())
    }

    /// One blow of `damage`, which is 0 for a miss.
    ///
    /// If it takes HP, then come `on_death`, the victim's `on_hurt`, the attacker's `on_hit` and the hero's potions.
    /// The roll is drawn only as far as those depend on it, since the solver can subtract a whole roll at once.
    pub(super) fn strike(&mut self, game: &mut Game<'s>, assault: Assault, victim: Who, mut damage: Roll) -> Flow<()> {
        let is_on_hero = victim == Who::Hero;
        if is_on_hero && !game.reductions.is_empty() {
            damage = damage.times(&self.share_kept(game)?)?;
        }
        let full_damage = damage.low;
        let shield = if is_on_hero { game.shield } else { 0 };
        let on_hurt = self.reaction(game, assault, victim, Key::OnHurt);
        let on_hit = self.reaction(game, assault, assault.attacker, Key::OnHit);
        let may_drink = is_on_hero && game.potions > 0;
        let interrupts = self.scenario.fields_of(self.owner(game, assault.attacker)).interrupts();
        let regen = self.healing(game)?.regen_reset_by(is_on_hero && interrupts).copied();

        if shield > 0 || on_hurt.is_some() || on_hit.is_some() || may_drink || regen.is_some() {
            let split = self.splits.at(&damage, Absorption::capacity(shield))?;
            let absorption = Absorption::of(shield, self.draw(game, &split.lots)?);
            if absorption.hp_lost == 0 {
                game.shield -= shield - absorption.shield_left;
                return Ok(self.record_blow(game, assault.attacker, victim, full_damage)?);
            }
            damage = split.excess;
        }
        let mut dealt = 0;
        if on_hurt.into_iter().chain(on_hit).any(|script| self.counters.reads_dealt(script)) {
            damage = Roll::fixed(self.draw(game, &damage)?);
            let hp = self.hp_of(game, victim)?;
            let is_fatal = self.look_at(game, &hp, Probe::AtMost(damage.low))? == 1;
            dealt = if is_fatal { self.look_at(game, &hp, Probe::Exact)? } else { damage.low };
        }
        let stands = self.change_hp(game, victim, Assignment::Subtract, &damage)?;

        game.shield -= shield;
        if let Some(regen) = &regen {
            game.clock.restart(regen);
            game.clock.coarsen();
        }
        self.record_blow(game, assault.attacker, victim, full_damage)?;
        let foe = monster_between(assault.attacker, victim).map(|index| index as u32);
        game.tasks.extend(may_drink.then_some(Task::Drink));
        game.tasks.extend(on_hit.map(|_| Task::Reaction { key: Key::OnHit, who: assault.attacker, foe, dealt }));
        game.tasks.extend(on_hurt.map(|_| Task::Reaction { key: Key::OnHurt, who: victim, foe, dealt }));
        self.note_hp_left(game, victim, stands);
        Ok(())
    }

    /// The script under `key` of `who` that a blow would set off.
    fn reaction(&self, game: &Game, assault: Assault, who: Who, key: Key) -> Option<&'s Script> {
        let fields = self.scenario.fields_of(self.owner(game, who));
        // The triggers of a step that is a fight are its monster's, and its `do` runs outside that fight.
        let is_own = who != Who::Step || !fields.is_fight();
        fields.script(key).filter(|_| assault.sets_off_triggers && is_own)
    }

    pub(super) fn react(&mut self, game: &mut Game<'s>, key: Key, who: Who, foe: Option<u32>, dealt: i64) -> Flow<()> {
        if !game.has_fallen(who) {
            let site = Site::of(self.owner(game, who), key);
            self.start_script(game, who, site, foe.map(|index| index as usize), dealt);
        }
        Ok(())
    }

    /// After a change of HP. At 0, `on_death` runs at once, unless it is running already.
    pub(super) fn note_hp_left(&mut self, game: &mut Game<'s>, who: Who, stands: bool) {
        let fighter = game.fighter_mut(who);
        fighter.stands = stands;
        if !stands && !fighter.is_dying {
            fighter.is_dying = true;
            game.tasks.push(Task::Fall(who));
            self.start_trigger(game, who, Key::OnDeath);
        }
    }

    /// Whoever has no HP when its `on_death` has ended is dead.
    pub(super) fn fall(&mut self, game: &mut Game<'s>, who: Who) -> Flow<()> {
        game.fighter_mut(who).is_dying = false;
        match who {
            Who::Monster(index) => {
                if !game.stands(who) {
                    game.monsters[index].hp = MonsterHp::Exactly(0);
                }
                game.tasks.push(Task::Track);
                Ok(())
            }
            _ if game.hero.stands => Ok(()),
            _ => Err(Interrupt::Tell(Halt::Died)),
        }
    }

    /// The hero drinks for as long as HP is at most `drink_at` and a potion is left.
    pub(super) fn drink(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let Some(threshold) = self.healing(game)?.drinking_threshold(game.potions) else { return Ok(()) };
        if !game.hero.stands || self.look_at(game, &Hp::Tracked(Side::Hero), Probe::AtMost(threshold))? == 0 {
            return Ok(());
        }
        let amount = self.roll_key(game, Site::of(Owner::Hero, Key::PotionHeal), 0, game.front())?;
        self.change_hp(game, Who::Hero, Assignment::Add, &amount)?;
        game.potions -= 1;
        game.tasks.push(Task::Drink);
        Ok(self.record(game, || Happening::Potion { amount: amount.low })?)
    }
}

/// The monster that strikes or is struck.
fn monster_between(attacker: Who, victim: Who) -> Option<usize> {
    match (attacker, victim) {
        (Who::Monster(index), _) | (_, Who::Monster(index)) => Some(index),
        _ => None,
    }
}
