//! What follows from a blow or a loss of HP: the shield, death, triggers and potions.

use super::driver::{Driver, Impact};
use super::game::{FighterId, Game, Hp, Scope};
use super::halt::{Flow, Halt, assigned};
use super::task::Task;
use super::{Referee, remember};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Interval, Rational};
use crate::model::{Assignment, Key, Side};
use crate::rules::limit::check_limit;
use crate::rules::program::{Attribute, Folded, StatBlockId, Striker, Trigger};
use crate::rules::schedule::share_kept;
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Whom a blow strikes, unless it is lost.
    #[inline(always)]
    pub(super) fn victim_of(&self, game: &Game, striker: Striker, scope: Scope) -> Option<FighterId> {
        let victim = game.named(self.program.stat_block(striker.stat_block).side.other(), scope)?;
        let can_strike = !game.is_broken_off && !scope.owner.is_some_and(|who| game[who].has_fallen());
        (can_strike && game[victim].stands).then_some(victim)
    }

    /// The usual attack: its `hits` are rolled once, and each is a blow of its own.
    #[inline(always)]
    pub(super) fn attack(&mut self, game: &mut Game, striker: Striker, scope: Scope) -> Flow<()> {
        let hits = match self.program.stat_block(striker.stat_block).hits {
            Folded::Constant(hits) => hits,
            rolled => match self.victim_of(game, striker, scope) {
                Some(victim) => self.drawn(game, rolled, scope_of_blow(game, scope, victim))?,
                None => 0,
            },
        };
        self.then(game, Task::Blows(striker, scope, hits))
    }

    #[inline(always)]
    pub(super) fn strike_usual_blows(
        &mut self,
        game: &mut Game,
        striker: Striker,
        scope: Scope,
        mut left: i64,
    ) -> Flow<()> {
        while left > 0
            && let Some(victim) = self.victim_of(game, striker, scope)
        {
            self.count(game, 1)?;
            let blow = self.program.blow(striker.stat_block, game[victim].stat_block);
            let damage = self.roll(game, blow, scope_of_blow(game, scope, victim))?;
            self.strike(game, striker, scope, victim, damage)?;
            left -= 1;
            if left > 0 {
                self.resume_at(game, Task::Blows(striker, scope, left))?;
            }
        }
        Ok(())
    }

    /// One blow of `damage`, which is 0 for a miss. Most only take HP.
    #[inline(always)]
    pub(super) fn strike(
        &mut self,
        game: &mut Game,
        striker: Striker,
        scope: Scope,
        victim: FighterId,
        mut damage: <Self as Driver>::Roll,
    ) -> Flow<()> {
        if !game.reductions.is_empty() && game[victim].side == Side::Hero {
            damage = Self::scaled(damage, &self.share_kept(game)?)?;
        }
        if self.program.has_reactions || game[victim].shield > 0 || game[victim].potions > 0 {
            return self.strike_with_reactions(game, striker, scope, victim, damage);
        }
        let stands = self.change_hp(game, victim, Assignment::Subtract, &damage)?;
        self.record_blow(game, scope.owner, victim, Self::least(&damage))?;
        self.note_hp_left(game, victim, stands)
    }

    /// If the blow takes HP, then come `on_death`, the victim's `on_hurt`, the attacker's `on_hit` and the victim's potions.
    /// The roll is drawn only as far as those depend on it, since an exact solver can subtract a whole roll at once.
    #[inline(never)]
    fn strike_with_reactions(
        &mut self,
        game: &mut Game,
        striker: Striker,
        scope: Scope,
        victim: FighterId,
        mut damage: <Self as Driver>::Roll,
    ) -> Flow<()> {
        let (side, shield, may_drink) = (game[victim].side, game[victim].shield, game[victim].potions > 0);
        let full_damage = Self::least(&damage);
        let attacker = self.program.stat_block(striker.stat_block);
        let on_hurt = self.program.stat_block(game[victim].stat_block).trigger(Trigger::Hurt);
        let on_hurt = on_hurt.filter(|_| striker.sets_off_triggers);
        // The triggers of a step that is a fight are its monster's, and its `do` runs outside that fight.
        let is_own_trigger = scope.owner.is_some() || !attacker.is_fighter;
        let on_hit = attacker.trigger(Trigger::Hit).filter(|_| striker.sets_off_triggers && is_own_trigger);
        let resets_regen = self.program.regen_resets && side == Side::Hero && attacker.interrupts;

        if shield > 0 || on_hurt.is_some() || on_hit.is_some() || may_drink || resets_regen {
            damage = match self.meet_shield(game, damage, shield)? {
                Impact::GetsThrough(rest) => rest,
                Impact::Absorbed(absorbed) => {
                    game[victim].shield -= absorbed;
                    return Ok(self.record_blow(game, scope.owner, victim, full_damage)?);
                }
            };
        }
        let mut dealt = 0;
        if on_hurt.into_iter().chain(on_hit).any(|script| script.reads_dealt) {
            dealt = self.draw(game, &damage)?;
            damage = Self::fixed(dealt);
            if self.hp_is_within(game, victim, Interval::new(0, dealt))? {
                dealt = self.attribute(game, victim, Attribute::Hp)?;
            }
        }
        let stands = self.change_hp(game, victim, Assignment::Subtract, &damage)?;

        game[victim].shield = 0;
        if resets_regen {
            self.restart_regeneration(game, victim)?;
        }
        self.record_blow(game, scope.owner, victim, full_damage)?;
        let (between, victims_stat_block) = (scope_of_blow(game, scope, victim), game[victim].stat_block);
        self.note_hp_left(game, victim, stands)?;
        if on_hurt.is_some() {
            let scope = between.owned_by(victim);
            self.then(game, Task::Reaction(Trigger::Hurt, victims_stat_block, scope, dealt))?;
        }
        if on_hit.is_some() {
            self.then(game, Task::Reaction(Trigger::Hit, striker.stat_block, between, dealt))?;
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

    #[inline(never)]
    pub(super) fn react(
        &mut self,
        game: &mut Game,
        trigger: Trigger,
        stat_block: StatBlockId,
        scope: Scope,
        dealt: i64,
    ) -> Flow<()> {
        match self.program.stat_block(stat_block).trigger(trigger) {
            Some(script) if !scope.owner.is_some_and(|who| game[who].has_fallen()) => {
                self.start_script(game, script, scope, if script.reads_dealt { dealt } else { 0 })
            }
            _ => Ok(()),
        }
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
        if let Some(log) = &mut self.log
            && fighter.side == Side::Hero
            && after < before
        {
            let lost = if how == Assignment::Subtract { amount } else { before - after };
            log.lost = log.lost.saturating_add(lost);
            log.lowest = log.lowest.min(before - lost);
        }
        Ok(after > 0)
    }

    /// After a change of HP. It must be the first thing that a task names.
    #[inline(always)]
    pub(super) fn note_hp_left(&mut self, game: &mut Game, who: FighterId, stands: bool) -> Flow<()> {
        if game[who].stands == stands { Ok(()) } else { self.rise_or_sink(game, who) }
    }

    /// At 0 HP, `on_death` runs at once, unless it is running already.
    #[inline(never)]
    fn rise_or_sink(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        self.count(game, (game.fighters.len() / super::fights::FIGHTERS_PER_TASK) as u64)?;
        game[who].stands ^= true;
        game.line_up(game[who].side);
        if game[who].stands || game[who].is_dying {
            return Ok(());
        }
        game[who].is_dying = true;
        self.start_trigger(game, who, Trigger::Death)?;
        self.then(game, Task::Fall(who))
    }

    /// Whoever has no HP when its `on_death` has ended is dead.
    pub(super) fn fall(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        if game[who].side == Side::Hero && game.lineup(Side::Hero).standing == 0 {
            return self.fail(game, Halt::Died);
        }
        let fighter = &mut game[who];
        fighter.is_dying = false;
        if !fighter.stands {
            fighter.hp = Hp::Known(0);
        }
        if fighter.side == Side::Monster { self.then(game, Task::Regroup) } else { Ok(()) }
    }

    /// A fighter drinks for as long as HP is at most `drink_at` and a potion is left.
    #[inline(never)]
    pub(super) fn drink(&mut self, game: &mut Game, who: FighterId) -> Flow<()> {
        while game[who].stands
            && let Some(threshold) = self.healing(game[who].gains)?.drinking_threshold(game[who].potions)
            && self.hp_is_within(game, who, Interval::new(0, threshold))?
        {
            self.count(game, 1)?;
            let amount = self.rolled(game, self.program.potion_heal, game.scope_of(who))?;
            self.change_hp(game, who, Assignment::Add, &amount)?;
            game[who].potions -= 1;
            self.record(game, None, || Happening::Potion { amount: Self::least(&amount) })?;
            self.resume_at(game, Task::Drink(who))?;
        }
        Ok(())
    }
}

/// The keys of a blow name the two between whom it is, and see no `each`.
#[inline(always)]
fn scope_of_blow(game: &Game, scope: Scope, victim: FighterId) -> Scope {
    let side = game[victim].side;
    let of_attacker = |attacker| Scope::OF_STEP.owned_by(attacker).naming(side.other(), attacker);
    scope.owner.map_or(Scope::OF_STEP, of_attacker).naming(side, victim)
}
