//! What follows from a blow or a loss of HP: the shield, death, triggers and potions.

use super::driver::{Driver, Impact};
use super::fighter::Hp;
use super::game::Game;
use super::halt::{Flow, Mark, assigned};
use super::task::Task;
use super::{Referee, remember};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Interval, Rational};
use crate::model::{Assignment, Key, Side};
use crate::rules::limit::check_limit;
use crate::rules::program::{Attribute, FighterId, Folded, Scope, StatBlockId, Trigger};
use crate::rules::schedule::share_kept;
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// That of the fighter whose script has `scope`, or else of the step.
    #[inline(always)]
    fn striker(&self, game: &Game, scope: Scope) -> StatBlockId {
        scope.owner().map_or_else(|| self.program.step_at(game.position).stat_block, |who| game[who].stat_block)
    }

    /// The usual attack: its `hits` are rolled once, and each is a blow of its own.
    #[inline(always)]
    pub(super) fn attack(&mut self, game: &mut Game, scope: Scope) -> Flow<()> {
        let hits = match self.program.stat_block(self.striker(game, scope)).hits {
            Folded::Constant(hits) => hits,
            rolled => match self.victim(game, scope, Task::Attack(scope))? {
                Some(victim) => self.drawn(game, rolled, game.scope_in_blow(scope.owner(), Some(victim)))?,
                None => 0,
            },
        };
        self.then(game, Task::Blows(scope, hits))
    }

    #[inline(always)]
    pub(super) fn strike_usual_blows(&mut self, game: &mut Game, scope: Scope, mut left: i64) -> Flow<()> {
        let striker = self.striker(game, scope);
        while left > 0
            && let Some(victim) = self.victim(game, scope, Task::Blows(scope, left))?
        {
            self.count(game, 1)?;
            let blow = self.program.blow(striker, game[victim].side.other(), game[victim].stat_block);
            let damage = self.roll(game, blow, game.scope_in_blow(scope.owner(), Some(victim)))?;
            self.strike(game, scope, victim, damage)?;
            left -= 1;
            if left > 0 {
                self.resume_at(game, Task::Blows(scope, left))?;
            }
        }
        Ok(())
    }

    /// One blow of `damage`, which is 0 for a miss. Most only take HP.
    #[inline(always)]
    pub(super) fn strike(
        &mut self,
        game: &mut Game,
        scope: Scope,
        victim: FighterId,
        mut damage: <Self as Driver>::Roll,
    ) -> Flow<()> {
        if !game.reductions.is_empty() && game[victim].side == Side::Hero {
            damage = Self::scaled(damage, &self.share_kept(game)?)?;
        }
        if self.program.has_reactions || game[victim].shield > 0 || game[victim].potions > 0 {
            return self.strike_with_reactions(game, scope, victim, damage);
        }
        let stands = self.change_hp(game, victim, Assignment::Subtract, &damage)?;
        self.record_blow(game, scope.owner(), victim, Self::least(&damage))?;
        self.note_hp_left(game, victim, stands, scope)
    }

    /// If the blow takes HP, then come `on_death`, the victim's `on_hurt`, the attacker's `on_hit` and the victim's potions.
    /// The roll is drawn only as far as those depend on it, since an exact solver can subtract a whole roll at once.
    #[inline(never)]
    fn strike_with_reactions(
        &mut self,
        game: &mut Game,
        scope: Scope,
        victim: FighterId,
        mut damage: <Self as Driver>::Roll,
    ) -> Flow<()> {
        let (shield, may_drink) = (game[victim].shield, game[victim].potions > 0);
        let full_damage = Self::least(&damage);
        let stat_blocks = [game[victim].stat_block, self.striker(game, scope)];
        let [defender, attacker] = stat_blocks.map(|id| self.program.stat_block(id));
        // So thorns do not answer thorns.
        let on_hurt = if scope.is_reaction() { &[] } else { defender.trigger(Trigger::Hurt) };
        // The triggers of a step that is a fight are its monster's, and its `do` runs outside that fight.
        let is_own_trigger = scope.owner().is_some() || !attacker.is_fighter;
        let on_hit = if scope.is_reaction() || !is_own_trigger { &[] } else { attacker.trigger(Trigger::Hit) };
        let resets_regen = defender.regen_resets && attacker.interrupts;

        if shield > 0 || !on_hurt.is_empty() || !on_hit.is_empty() || may_drink || resets_regen {
            damage = match self.meet_shield(game, damage, shield)? {
                Impact::GetsThrough(rest) => rest,
                Impact::Absorbed(absorbed) => {
                    game[victim].lower_shield(absorbed);
                    return Ok(self.record_blow_on_shield(game, scope.owner(), victim, full_damage, shield)?);
                }
            };
        }
        let mut dealt = 0;
        if on_hurt.iter().chain(on_hit).any(|script| script.reads_dealt) {
            dealt = self.draw(game, &damage)?;
            damage = Self::fixed(dealt);
            if self.hp_is_within(game, victim, Interval::new(0, dealt))? {
                dealt = self.attribute(game, victim, Attribute::Hp)?;
            }
        }
        let stands = self.change_hp(game, victim, Assignment::Subtract, &damage)?;

        game[victim].lower_shield(shield);
        if resets_regen {
            self.restart_regeneration(game, victim)?;
        }
        self.record_blow_on_shield(game, scope.owner(), victim, full_damage, shield)?;
        let of_victim = game.scope_in_blow(Some(victim), scope.owner()).as_reaction();
        let of_attacker = game.scope_in_blow(scope.owner(), Some(victim)).as_reaction();
        self.note_hp_left(game, victim, stands, scope)?;
        for index in 0..on_hurt.len() as u8 {
            self.then(game, Task::Reaction(Trigger::Hurt, index, stat_blocks[0], of_victim, dealt))?;
        }
        for index in 0..on_hit.len() as u8 {
            self.then(game, Task::Reaction(Trigger::Hit, index, stat_blocks[1], of_attacker, dealt))?;
        }
        if may_drink { self.then(game, Task::Drink(victim)) } else { Ok(()) }
    }

    /// The share of a blow against the heroes that gets through the reductions in force.
    fn share_kept(&mut self, game: &Game) -> Result<Rational> {
        let steps: smallvec::SmallVec<_> = game.reductions.iter().map(|&(_, step)| step).collect();
        if let Some(known) = self.shares_kept.get(&steps) {
            return Ok(known.clone());
        }
        let shares = steps.iter().filter_map(|&step| self.program.scenario.steps()[step].share(Key::Reduce));
        let kept = share_kept(shares, &mut self.workspace.meter)?;
        Ok(if steps.spilled() { kept } else { remember(&mut self.shares_kept, steps, kept) })
    }

    /// Changes an HP that the game holds, and says whether any is left.
    #[inline(always)]
    pub(super) fn change_known_hp(
        &mut self,
        game: &mut Game,
        who: FighterId,
        how: Assignment,
        amount: i64,
    ) -> Result<bool> {
        let fighter = &mut game[who];
        let before = fighter.known_hp();
        let after = assigned(before, how, amount).min(fighter.max_hp.unwrap_or(limits::AMOUNT));
        check_limit(after, "the hero's HP")?;
        fighter.hp = Hp::Known(after);
        if self.log.is_some() && after < before {
            self.record_loss(game, who, if how == Assignment::Subtract { amount } else { before - after }, before);
        }
        Ok(after > 0)
    }

    /// After a change of HP by the script that has `scope`. It must be the first thing that a task names.
    #[inline(always)]
    pub(super) fn note_hp_left(&mut self, game: &mut Game, who: FighterId, stands: bool, scope: Scope) -> Flow<()> {
        if game[who].stands == stands { Ok(()) } else { self.rise_or_sink(game, who, scope) }
    }

    /// At 0 HP, `on_death` runs at once, unless it is running already.
    #[inline(never)]
    fn rise_or_sink(&mut self, game: &mut Game, who: FighterId, scope: Scope) -> Flow<()> {
        game.rise_or_sink(who);
        if game[who].stands || game[who].is_dying {
            return Ok(());
        }
        game[who].is_dying = true;
        let is_noted =
            self.program.party_rules.has_allies && who.index() < self.program.heroes && !game[who].has_ever_fallen;
        let by = is_noted.then(|| self.striker(game, scope));
        self.then_trigger(game, who, self.keys_of(game, who), Trigger::Death)?;
        self.then(game, Task::Fall(who, by))
    }

    /// Whoever has no HP when its `on_death` has ended has fallen.
    pub(super) fn fall(&mut self, game: &mut Game, who: FighterId, by: Option<StatBlockId>) -> Flow<()> {
        game[who].is_dying = false;
        if !game[who].stands {
            self.record_in_combat_log(game, None, who, Happening::Fall)?;
            if let Some(by) = by {
                game[who].has_ever_fallen = true;
                self.mark(Mark::Fall { hero: who, by });
                if !std::mem::replace(&mut game.has_had_a_fall, true) {
                    self.mark(Mark::FirstFall);
                }
            }
        }
        if game[who].side == Side::Monster {
            if !game[who].stands {
                game[who].hp = Hp::Known(0);
            }
            return self.then(game, Task::Regroup);
        }
        let is_lost = !game.a_hero_stands() && game.on_side(Side::Hero).all(|(_, hero)| hero.has_fallen());
        if is_lost { self.then(game, Task::Lose) } else { Ok(()) }
    }

    /// `who` has fallen.
    #[inline(never)]
    pub(super) fn revive(
        &mut self,
        game: &mut Game,
        who: FighterId,
        hp: &<Self as Driver>::Roll,
        scope: Scope,
    ) -> Flow<()> {
        if !self.change_hp(game, who, Assignment::Set, hp)? {
            return Ok(());
        }
        game.rise_or_sink(who);
        self.record_in_combat_log(game, scope.owner(), who, Happening::Revival)?;
        self.then(game, Task::Regroup)
    }

    /// A fighter drinks for as long as HP is at most `drink_at` and a potion is left.
    #[inline(never)]
    pub(super) fn drink(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        while game[who].stands
            && let Some(threshold) = self.healing(&game[who])?.drinking_threshold(game[who].potions)
            && self.hp_is_within(game, who, Interval::new(0, threshold))?
        {
            self.count(game, 1)?;
            let amount = self.rolled(game, self.keys_of(game, who).potion_heal, game.scope_of(who))?;
            self.change_hp(game, who, Assignment::Add, &amount)?;
            game[who].potions -= 1;
            self.record(game, Some(who), Some(who), || Happening::Potion { amount: Self::least(&amount) })?;
            self.resume_at(game, Task::Drink(who))?;
        }
        Ok(())
    }
}
