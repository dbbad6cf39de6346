//! Whom the names in an amount or a script stand for.

use std::num::NonZeroU16;

use crate::model::Side;

/// A fighter's place in the list of a game. The listed heroes come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct FighterId(NonZeroU16);

impl FighterId {
    /// The only hero, or the first of a party.
    pub const HERO: Self = Self::at(0);

    /// The limit on fighters keeps `index` small enough.
    #[inline(always)]
    pub const fn at(index: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index as u16))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0.get()) - 1
    }

    /// There may be no such fighter.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// What stands before a dot, compiled. The first four are in the order of the fields of a [`Scope`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Own,
    Hero,
    Monster,
    Target,
    It,
    /// A hero by name, or `party`.
    Listed(FighterId),
}

/// What a script or a key knows of who is who.
///
/// It is four fields of 16 bits in one word, which saves a sampled run a tenth of its time against a struct. Each field
/// holds a fighter or 0, and its top bit is a flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope(u64);

const OWNER: u32 = 0;
/// That of the heroes' side, which that of the monsters follows.
const NAMED: u32 = 16;
const FIXED: u32 = 48;
const FIGHTER: u64 = 0x7FFF;
const IS_REACTION: u64 = 1 << 15;
const IS_FALLEN_TURN: u64 = 1 << 31;
const HAS_AIM: u64 = 1 << 63;

impl Scope {
    /// That of a step's keys and scripts, and of `on_round`.
    pub const OF_STEP: Self = Self(0);

    /// That of the keys and scripts of `who`, who is on `side`.
    #[inline(always)]
    pub fn of(who: FighterId, side: Side) -> Self {
        Self::OF_STEP.with(OWNER, who).naming(side, who)
    }

    #[inline(always)]
    fn with(self, field: u32, who: FighterId) -> Self {
        Self(self.0 & !(FIGHTER << field) | u64::from(who.0.get()) << field)
    }

    #[inline(always)]
    fn get(self, field: u32) -> Option<FighterId> {
        NonZeroU16::new((self.0 >> field & FIGHTER) as u16).map(FighterId)
    }

    /// Whom `subject` stands for, if the scope itself says so. It mostly does.
    #[inline(always)]
    pub fn says(self, subject: Subject) -> Option<FighterId> {
        let field = match subject {
            Subject::Own => OWNER,
            Subject::Hero => NAMED,
            Subject::Monster => NAMED + u16::BITS,
            Subject::Target => FIXED,
            Subject::It | Subject::Listed(_) => return None,
        };
        self.get(field)
    }

    /// `self`.
    #[inline(always)]
    pub fn owner(self) -> Option<FighterId> {
        self.get(OWNER)
    }

    /// The same, with `hero` or `monster` standing for `who`.
    #[inline(always)]
    pub fn naming(self, side: Side, who: FighterId) -> Self {
        self.with(NAMED + u16::BITS * side as u32, who)
    }

    /// The fighter of an enclosing `each`, or else the owner, if that is on `side`.
    #[inline(always)]
    pub fn named(self, side: Side) -> Option<FighterId> {
        self.get(NAMED + u16::BITS * side as u32)
    }

    #[inline(always)]
    pub fn fixed_on(self, target: FighterId) -> Self {
        self.with(FIXED, target)
    }

    /// The target, if it is fixed.
    #[inline(always)]
    pub fn fixed(self) -> Option<FighterId> {
        self.get(FIXED)
    }

    /// The same, for the script whose aim the game holds.
    #[inline(always)]
    pub fn with_aim(self) -> Self {
        Self(self.0 | HAS_AIM)
    }

    #[inline(always)]
    pub fn has_aim(self) -> bool {
        self.0 & HAS_AIM != 0
    }

    /// Whether a target is fixed, or may have been picked.
    #[inline(always)]
    pub fn may_have_a_target(self) -> bool {
        self.0 >> FIXED != 0
    }

    /// The same, with the target of `other`. It must have none of its own.
    #[inline(always)]
    pub fn with_target_of(self, other: Self) -> Self {
        Self(self.0 | other.0 >> FIXED << FIXED)
    }

    /// The same in `on_hurt`, `on_hit` or `on_death`, whose blows set off neither of the first two.
    #[inline(always)]
    pub fn as_reaction(self) -> Self {
        Self(self.0 | IS_REACTION)
    }

    #[inline(always)]
    pub fn is_reaction(self) -> bool {
        self.0 & IS_REACTION != 0
    }

    /// The same in `on_fallen_turn`.
    pub fn as_fallen_turn(self) -> Self {
        Self(self.0 | IS_FALLEN_TURN)
    }

    pub fn is_fallen_turn(self) -> bool {
        self.0 & IS_FALLEN_TURN != 0
    }
}

/// A scope, and whom a group is testing.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub scope: Scope,
    pub it: Option<FighterId>,
}

impl From<Scope> for Viewpoint {
    #[inline(always)]
    fn from(scope: Scope) -> Self {
        Self { scope, it: None }
    }
}
