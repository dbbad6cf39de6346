//! Whom a script is aimed at, and whom its blows strike.

use super::Referee;
use super::driver::Driver;
use super::game::Game;
use super::halt::Flow;
use super::task::Task;
use crate::model::{Gives, Side};
use crate::rules::program::{Candidates, CompiledScript, FighterId, GroupId, Scope, StatBlock};

/// What a running script has picked. Where [no pick](crate::model::PartyRules::picks_targets) can differ from the first
/// foe that stands, scripts have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Aim {
    pub target: Option<FighterId>,
    /// Whom blows go to while the target is an ally.
    foe: Option<FighterId>,
    /// The `target` of the move, if it has its own.
    by: Option<GroupId>,
}

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// That with which `script` starts. `by` is its move's own `target`.
    #[inline(always)]
    pub(super) fn take_aim(
        &mut self,
        game: &mut Game,
        script: &CompiledScript,
        scope: Scope,
        by: Option<GroupId>,
    ) -> Flow<Option<Aim>> {
        let Some(who) = scope.owner().filter(|_| self.program.party_rules.picks_targets) else { return Ok(None) };
        if scope.fixed().is_some() || !script.needs_a_target[game[who].side as usize] {
            return Ok(script.strikes.then(Aim::default));
        }
        Ok(Some(Aim { target: self.pick_target(game, who, by)?, foe: None, by }))
    }

    /// That of the attack that `who`, who has these `keys`, falls back on. Without a `target`, the first blow may as well pick.
    #[inline(always)]
    pub(super) fn aim_usual_attack(&mut self, game: &mut Game, who: FighterId, keys: &StatBlock) -> Flow<Option<Aim>> {
        if !self.program.party_rules.picks_targets {
            return Ok(None);
        }
        let picks_now = keys.attacks_by_default && keys.target.is_some();
        let target = if picks_now { self.pick_target(game, who, None)? } else { None };
        Ok(Some(Aim { target, ..Aim::default() }))
    }

    /// Names what `task` makes of `scope`, to be done with `aim`. It must be the first thing that a task names.
    #[inline(always)]
    pub(super) fn then_aiming(
        &mut self,
        game: &mut Game,
        aim: Option<Aim>,
        scope: Scope,
        task: impl FnOnce(Scope) -> Task,
    ) -> Flow<()> {
        let outer = aim.map(|aim| std::mem::replace(&mut game.aim, aim));
        self.then(game, task(if aim.is_some() { scope.with_aim() } else { scope }))?;
        if let Some(outer) = outer { self.then(game, Task::RestoreAim(outer)) } else { Ok(()) }
    }

    /// By a move's own `target`; or else a foe, by the key of `who`.
    #[inline(never)]
    fn pick_target(&mut self, game: &mut Game, who: FighterId, by: Option<GroupId>) -> Flow<Option<FighterId>> {
        let (side, scope) = (game[who].side, game.scope_of(who));
        let Some(group) = by.or(self.program.stat_block(game[who].stat_block).target) else {
            let foes = game.standing(side.other());
            let index = if side == Side::Hero { 0 } else { self.pick_evenly(game, foes.len())? };
            return Ok(foes.get(index).copied());
        };
        let first = self.first_member(game, group, scope)?;
        Ok(first.filter(|&first| by.is_some() || game[first].side != side))
    }

    /// Whom the next blow strikes, unless it is lost. If that takes a new pick, the present task goes on as `again`.
    #[inline(always)]
    pub(super) fn victim(&mut self, game: &mut Game, scope: Scope, again: Task) -> Flow<Option<FighterId>> {
        if game.is_broken_off || scope.owner().is_some_and(|who| game[who].has_fallen()) {
            return Ok(None);
        }
        let foes = game.side_of(scope).other();
        if !scope.may_have_a_target() {
            return Ok(game.standing(foes).first().copied());
        }
        let target = scope.fixed().or(game.picked(scope));
        let is_on_ally = match target {
            Some(target) if game[target].side != foes => true,
            Some(target) if game[target].stands || scope.fixed().is_some() => {
                return Ok(game[target].stands.then_some(target));
            }
            _ => false,
        };
        let Some(who) = scope.owner().filter(|_| scope.has_aim()) else {
            // What has no `self` strikes the hero that an `each` has reached, also from an `each` of the monsters within it.
            let reached = scope.named(foes).filter(|_| scope.owner().is_none());
            return Ok(reached.or(game.standing(foes).first().copied()).filter(|&foe| game[foe].stands));
        };
        if let Some(foe) = game.aim.foe.filter(|&foe| is_on_ally && game[foe].stands) {
            return Ok(Some(foe));
        }
        let picked = self.pick_target(game, who, game.aim.by.filter(|_| !is_on_ally))?;
        let Some(victim) = picked.filter(|&picked| game[picked].stands && game[picked].side == foes) else {
            return Ok(None);
        };
        *(if is_on_ally { &mut game.aim.foe } else { &mut game.aim.target }) = Some(victim);
        self.resume_at(game, again)?;
        Ok(Some(victim))
    }

    /// Whether `group` has a member. Nothing is drawn for that.
    #[inline(never)]
    pub(super) fn has_a_member(&mut self, game: &mut Game, group: GroupId, scope: Scope) -> Flow<bool> {
        if let Some(side) = game.whole_side(self.program.group(group), scope).filter(|_| !self.is_weighted(group)) {
            return Ok(!side.is_empty());
        }
        let found = &mut Candidates::default();
        self.candidates(game, group, scope, found)?;
        Ok(!found.members.is_empty())
    }

    /// It takes no longer for a large side than for a small one.
    #[inline(always)]
    fn first_member(&mut self, game: &mut Game, group: GroupId, scope: Scope) -> Flow<Option<FighterId>> {
        let term = self.program.group(group);
        let Some(side) = game.whole_side(term, scope).filter(|_| !self.is_weighted(group)) else {
            let found = &mut Candidates::default();
            return Ok(self.members(game, group, scope, found)?.first().copied());
        };
        let index = if matches!(term.gives, Gives::Members) { 0 } else { self.pick_evenly(game, side.len())? };
        Ok(side.get(index).copied())
    }

    fn is_weighted(&self, group: GroupId) -> bool {
        matches!(self.program.group(group).gives, Gives::Random(Some(_)))
    }

    /// Of a `random`, the one that is drawn. They are kept in `found`, which must be empty.
    #[inline(never)]
    pub(super) fn members<'f>(
        &mut self,
        game: &mut Game,
        group: GroupId,
        scope: Scope,
        found: &'f mut Candidates,
    ) -> Flow<&'f [FighterId]> {
        self.candidates(game, group, scope, found)?;
        let Candidates { members, weights } = found;
        if !matches!(self.program.group(group).gives, Gives::Random(_)) || members.len() <= 1 {
            return Ok(members);
        }
        let drawn = if weights.is_empty() { self.pick_evenly(game, members.len())? } else { self.pick(game, weights)? };
        Ok(&members[drawn..=drawn])
    }
}
