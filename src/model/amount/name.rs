//! The words in an amount that stand for numbers.

use super::group::GroupBase;
use super::state::{StateName, Who};
use crate::model::key::Key;

/// What [`Name::Dealt`] is written as. A var or a define may have this name too, and then it means that.
pub const DEALT: &str = "dealt";

/// A word in an amount that stands for a number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Name {
    /// The hero's max HP at the time.
    MaxHp,
    Stat(Stat),
    Var(Box<str>),
    State(StateName),
    /// The word from which a group starts. It is no number, but reads the state as one would.
    Group(GroupBase),
    /// The seconds since the present fight began, or the length of the last.
    FightTime,
    /// The HP that a blow took, in `on_hurt` and `on_hit`.
    Dealt,
    /// A value that a script has named with `let`.
    Let(Box<str>),
}

/// What a formula reads of the attacker and the defender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stat {
    /// The attacker's attack.
    Atk,
    /// The defender's defense.
    Def,
    /// The attacker's accuracy.
    Acc,
    /// The defender's evasion.
    Eva,
}

impl Stat {
    /// `stat as usize` is the index of `stat` in this.
    pub const ALL: [Self; 4] = [Self::Atk, Self::Def, Self::Acc, Self::Eva];

    /// The key that it reads.
    pub fn key(self) -> Key {
        match self {
            Self::Atk => Key::Attack,
            Self::Def => Key::Defense,
            Self::Acc => Key::Accuracy,
            Self::Eva => Key::Evasion,
        }
    }

    /// Whether a blow reads it of the attacker, and not of the defender.
    pub fn is_attackers(self) -> bool {
        matches!(self, Self::Atk | Self::Acc)
    }

    /// As a formula writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Atk => "atk",
            Self::Def => "def",
            Self::Acc => "acc",
            Self::Eva => "eva",
        }
    }
}

impl Name {
    /// What `word` stands for. Any word without a meaning of its own is a var.
    pub fn of(word: &str) -> Self {
        match Stat::ALL.into_iter().find(|stat| stat.name() == word) {
            Some(stat) => Self::Stat(stat),
            None if word == "max_hp" => Self::MaxHp,
            None => Self::Var(word.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::MaxHp => "max_hp",
            Self::Stat(stat) => stat.name(),
            Self::Var(name) | Self::Let(name) => name,
            Self::State(name) => name.as_str(),
            Self::Group(base) => base.word(),
            Self::FightTime => "fight.time",
            Self::Dealt => DEALT,
        }
    }

    /// Whose stat a name such as `hero.attack` rolls, and which.
    pub fn as_stat_of_fighter(&self) -> Option<(&Who, Stat)> {
        let Self::State(state) = self else { return None };
        let stat = Stat::ALL.into_iter().find(|stat| state.property.stat_key() == Some(stat.key()))?;
        Some((&state.who, stat))
    }

    pub fn as_state(&self) -> Option<&StateName> {
        if let Self::State(state) = self { Some(state) } else { None }
    }

    /// Whether it is `who.X`.
    pub fn is_of(&self, who: &Who) -> bool {
        self.as_state().is_some_and(|state| state.who == *who)
    }

    /// Whether it has a meaning only in the keys and scripts of a fighter.
    pub fn needs_a_self(&self) -> bool {
        self.is_of(&Who::Own) || matches!(self, Self::Group(base) if base.needs_a_self())
    }

    /// Whether its value is known only while a run is under way.
    #[inline]
    pub fn is_state(&self) -> bool {
        matches!(self, Self::State(_) | Self::Group(_) | Self::FightTime | Self::Dealt | Self::Let(_))
    }
}
