//! Whom each prefix and each side of a group stands for, and so what an amount sees of a game.

use std::cell::Cell;

use super::fighter::{Fighter, Hp};
use super::game::Game;
use crate::control::WorkMeter;
use crate::math::{Number, Rational};
use crate::model::{Side, Stat};
use crate::rules::program::{
    Attribute, FighterId, GameInput, GroupTerm, Members, Program, Scope, Source, Subject, Surroundings, Term, Viewpoint,
};

/// The work of looking at one fighter for a group.
const WORK_PER_CANDIDATE: u64 = WorkMeter::SCALAR / 16;

impl Game {
    /// That of the keys and scripts of `who`.
    #[inline(always)]
    pub(super) fn scope_of(&self, who: FighterId) -> Scope {
        Scope::of(who, self[who].side)
    }

    /// A step is on the side of the monsters.
    #[inline(always)]
    pub(super) fn side_of(&self, scope: Scope) -> Side {
        scope.owner().map_or(Side::Monster, |who| self[who].side)
    }

    /// `None` if there is nobody, as for `monster` outside a fight.
    #[inline(always)]
    pub(super) fn subject(&self, subject: Subject, viewpoint: impl Into<Viewpoint>) -> Option<FighterId> {
        let Viewpoint { scope, it } = viewpoint.into();
        scope.says(subject).or_else(|| if subject == Subject::It { it } else { self.search_for(subject, scope) })
    }

    #[inline(never)]
    fn search_for(&self, subject: Subject, scope: Scope) -> Option<FighterId> {
        match subject {
            Subject::Hero => self.named(Side::Hero, scope),
            Subject::Monster => self.named(Side::Monster, scope),
            Subject::Target => self.target(scope),
            Subject::Listed(who) => Some(who),
            Subject::Own | Subject::It => None,
        }
    }

    /// Whom `hero` or `monster` stands for.
    #[inline(always)]
    pub(super) fn named(&self, side: Side, scope: Scope) -> Option<FighterId> {
        let target = || {
            let target = scope.fixed().or_else(|| self.picked(scope).filter(|&picked| self[picked].stands));
            target.filter(|&target| self[target].side == side)
        };
        scope
            .named(side)
            .or_else(|| if scope.may_have_a_target() { target() } else { None })
            .or(self.lineup(side).front)
    }

    #[inline(always)]
    pub(super) fn picked(&self, scope: Scope) -> Option<FighterId> {
        self.aim.target.filter(|_| scope.has_aim())
    }

    #[inline(always)]
    pub(super) fn target(&self, scope: Scope) -> Option<FighterId> {
        scope.fixed().or(self.picked(scope)).or_else(|| self.standing(self.side_of(scope).other()).first().copied())
    }

    /// That of a key of `who`, which is read through a prefix in `scope`.
    #[inline(always)]
    pub(super) fn scope_of_key(&self, who: FighterId, scope: Scope) -> Scope {
        let (own, other_side) = (self.scope_of(who), self[who].side.other());
        let own = scope.named(other_side).map_or(own, |other| own.naming(other_side, other));
        match scope.owner() {
            Some(reader) if reader == who => own.with_target_of(scope),
            Some(reader) => own.fixed_on(reader),
            None => own,
        }
    }

    /// That of the keys of `who` in a blow between it and `other`. They see no `each`. `None` is a step.
    #[inline(always)]
    pub(super) fn scope_in_blow(&self, who: Option<FighterId>, other: Option<FighterId>) -> Scope {
        let own = who.map_or(Scope::OF_STEP, |who| self.scope_of(who));
        other.map_or(own, |other| own.fixed_on(other))
    }

    /// What an amount reads for `input`. An HP must be known.
    pub(super) fn read(&self, input: GameInput, viewpoint: impl Into<Viewpoint>, program: &Program) -> Rational {
        let of = |subject, read: &dyn Fn(FighterId) -> Rational| {
            self.subject(subject, viewpoint).map_or(Rational::ZERO, read)
        };
        match input {
            GameInput::Whole(subject, attribute) => of(subject, &|who| Rational::int(self.attribute(who, attribute))),
            GameInput::Next(subject) => of(subject, &|who| program.seconds_in(&self[who].next)),
            GameInput::Initiative(subject) => of(subject, &|who| self[who].initiative.to_rational()),
            GameInput::FightTime => program.seconds_in(&self.fight_time),
            GameInput::Local(slot) => self.local(slot as usize).clone(),
        }
    }

    /// The side that `source` is all of, or all but oneself.
    #[inline(always)]
    fn side_in(&self, source: &Source, scope: Scope) -> Option<Side> {
        match source {
            Source::Side(side) => Some(*side),
            Source::Allies | Source::Others => Some(self.side_of(scope)),
            Source::Foes => Some(self.side_of(scope).other()),
            Source::One(_) | Source::Heroes(_) => None,
        }
    }

    /// All who stand on a side, if those are the members of `group`.
    #[inline(always)]
    pub(super) fn whole_side(&self, group: &GroupTerm, scope: Scope) -> Option<&[FighterId]> {
        let is_whole = group.filters.is_empty() && !group.is_of_the_fallen && !matches!(group.source, Source::Others);
        self.side_in(&group.source, scope).filter(|_| is_whole).map(|side| self.standing(side))
    }
}

/// What a compiled amount sees of a game.
pub struct View<'a> {
    program: &'a Program<'a>,
    game: &'a Game,
    /// A fighter whose HP was read, and is not in the game. The amount then has no value.
    pub unknown_hp: Cell<Option<FighterId>>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(program: &'a Program<'a>, game: &'a Game) -> Self {
        Self { program, game, unknown_hp: Cell::new(None) }
    }
}

impl Surroundings for View<'_> {
    #[inline(always)]
    fn read<N: Number>(&self, input: GameInput, viewpoint: Viewpoint) -> Option<N> {
        let (subject, attribute) = match input {
            GameInput::Whole(subject, attribute) => (subject, attribute),
            GameInput::Local(slot) => return N::of_rational(self.game.local(slot as usize).clone()),
            _ => return N::of_rational(self.game.read(input, viewpoint, self.program)),
        };
        self.game.subject(subject, viewpoint).map_or(Some(0), |who| self.attribute(who, attribute)).map(N::int)
    }

    #[inline(always)]
    fn attribute(&self, who: FighterId, attribute: Attribute) -> Option<i64> {
        if let (Attribute::Hp, Hp::Tracked) | (Attribute::Hp | Attribute::MaxHp, Hp::Unrolled(_)) =
            (attribute, self.game[who].hp)
        {
            self.unknown_hp.set(Some(who));
            return None;
        }
        Some(self.game.attribute(who, attribute))
    }

    #[inline(always)]
    fn stat(&self, subject: Subject, stat: Stat, viewpoint: Viewpoint) -> Option<(&Term, Scope)> {
        let who = self.game.subject(subject, viewpoint)?;
        let key = self.program.stat_term(self.game[who].stat_block, stat);
        Some((
            key,
            if key.as_number().is_some() { Scope::OF_STEP } else { self.game.scope_of_key(who, viewpoint.scope) },
        ))
    }

    #[inline(always)]
    fn scope_of_defender(&self, scope: Scope) -> Scope {
        self.game.scope_in_blow(scope.fixed(), scope.owner())
    }

    #[inline(always)]
    fn list(&self, source: &Source, is_of_the_fallen: bool, scope: Scope, members: &mut Members) -> u64 {
        let game = self.game;
        let is_member = |fighter: &Fighter| if is_of_the_fallen { fighter.has_fallen() } else { fighter.stands };
        let mut looked_at = 0;
        match (game.side_in(source, scope), source) {
            (Some(side), _) if !is_of_the_fallen => members.extend(game.standing(side).iter().copied()),
            (Some(side), _) if game.standing(side).len() < game.lineup(side).size.into() => {
                looked_at = game.fighters.len();
                members.extend(game.on_side(side).filter(|(_, fighter)| is_member(fighter)).map(|(who, _)| who));
            }
            (_, Source::One(subject)) => {
                members.extend(game.subject(*subject, scope).filter(|&who| is_member(&game[who])))
            }
            (_, Source::Heroes(indices)) => {
                looked_at = indices.len();
                members.extend(indices.clone().map(FighterId::at).filter(|&who| is_member(&game[who])));
            }
            _ => {}
        }
        if matches!(source, Source::Others) {
            members.retain(|who| Some(*who) != scope.owner());
        }
        WorkMeter::SCALAR + WORK_PER_CANDIDATE * looked_at.max(members.len()) as u64
    }

    #[inline(always)]
    fn whole_side(&self, group: &GroupTerm, scope: Scope) -> Option<&[FighterId]> {
        self.game.whole_side(group, scope)
    }
}
