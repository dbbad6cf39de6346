//! The names by which an amount reads the state of a run: `hero.hp`, `monster.poison`.

use std::fmt;

use crate::diagnostic::{Error, Result};
use crate::model::key::Key;
use crate::text::brief;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Hero,
    Monster,
}

/// What follows the dot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Property {
    Hp,
    MaxHp,
    Attack,
    Defense,
    Accuracy,
    Evasion,
    /// The seconds until its next turn.
    Next,
    /// Only the hero's.
    Shield,
    /// Only the hero's.
    Potions,
    /// Only the monster's: how many stand.
    Count,
    Counter(Box<str>),
}

/// `hero.X` or `monster.X`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateName {
    pub side: Side,
    pub property: Property,
    text: Box<str>,
}

impl Side {
    /// As it stands before the dot.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hero => "hero",
            Self::Monster => "monster",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        [Self::Hero, Self::Monster].into_iter().find(|side| side.name() == word)
    }

    pub fn other(self) -> Self {
        match self {
            Self::Hero => Self::Monster,
            Self::Monster => Self::Hero,
        }
    }
}

impl Property {
    /// All but the counters.
    pub const BUILT_IN: &[Self] = &[
        Self::Hp,
        Self::MaxHp,
        Self::Attack,
        Self::Defense,
        Self::Accuracy,
        Self::Evasion,
        Self::Next,
        Self::Shield,
        Self::Potions,
        Self::Count,
    ];

    pub fn name(&self) -> &str {
        match self {
            Self::Hp => "hp",
            Self::MaxHp => "max_hp",
            Self::Attack => "attack",
            Self::Defense => "defense",
            Self::Accuracy => "accuracy",
            Self::Evasion => "evasion",
            Self::Next => "next",
            Self::Shield => "shield",
            Self::Potions => "potions",
            Self::Count => "count",
            Self::Counter(name) => name,
        }
    }

    pub fn built_in(word: &str) -> Option<Self> {
        Self::BUILT_IN.iter().find(|property| property.name() == word).cloned()
    }

    /// The built-in property that `word` is another word for, or is in other letter case.
    pub fn by_synonym(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        Some(match word.as_str() {
            "health" | "hitpoints" | "hit_points" | "current_hp" => Self::Hp,
            "maxhp" | "hp_max" | "max_health" => Self::MaxHp,
            "atk" => Self::Attack,
            "def" | "defence" => Self::Defense,
            "acc" => Self::Accuracy,
            "eva" | "ac" => Self::Evasion,
            _ => return Self::built_in(&word),
        })
    }

    /// The key of which it is a fresh roll, if it is one.
    pub fn stat_key(&self) -> Option<Key> {
        match self {
            Self::Attack => Some(Key::Attack),
            Self::Defense => Some(Key::Defense),
            Self::Accuracy => Some(Key::Accuracy),
            Self::Evasion => Some(Key::Evasion),
            _ => None,
        }
    }

    pub fn belongs_to(&self, side: Side) -> bool {
        match self {
            Self::Shield | Self::Potions => side == Side::Hero,
            Self::Count => side == Side::Monster,
            _ => true,
        }
    }
}

impl StateName {
    pub fn new(side: Side, property: Property) -> Self {
        let text = format!("{}.{}", side.name(), property.name()).into();
        Self { side, property, text }
    }

    /// What `before.after` names.
    pub fn parse(before: &str, after: &str) -> Result<Self> {
        let Some(side) = Side::named(before) else { return Err(unknown_side(before, after)) };
        let property = Property::built_in(after).unwrap_or_else(|| Property::Counter(after.into()));
        if !property.belongs_to(side) {
            let other = side.other().name();
            let help = format!("write `{other}.{after}`, or keep a counter by another name, such as `my_{after}`");
            return Err(Error::invalid(format!("the {} has no `{after}`", side.name())).with_help(help));
        }
        Ok(Self::new(side, property))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The name of the counter, if it is one.
    pub fn counter(&self) -> Option<&str> {
        if let Property::Counter(name) = &self.property { Some(name) } else { None }
    }
}

/// It is short enough for a message.
impl fmt::Display for StateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&brief(&self.text))
    }
}

fn unknown_side(before: &str, after: &str) -> Error {
    let after = brief(after);
    let help = match before.to_lowercase().as_str() {
        "hero" | "player" | "pc" => format!("write `hero.{after}`"),
        "monster" | "monsters" | "enemy" | "foe" | "mob" | "boss" => format!("write `monster.{after}`"),
        "fight" | "battle" | "combat" => "of a fight itself there is only `fight.time`".to_owned(),
        "vars" | "var" | "define" | "math" => format!("write just `{after}`"),
        _ => format!("write `hero.{after}` or `monster.{after}`; in a monster's keys and scripts, `monster` is itself"),
    };
    Error::invalid(format!("only `hero` and `monster` may stand before a dot, not `{}`", brief(before))).with_help(help)
}
