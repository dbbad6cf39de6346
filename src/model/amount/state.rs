//! The names by which an amount reads the state of a run: `hero.hp`, `target.poison`.

use std::fmt;

use super::vocabulary::HeroNames;
use crate::diagnostic::{Error, Result};
use crate::model::key::Key;
use crate::spelling::nearest;
use crate::text::brief;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Hero,
    Monster,
}

/// What stands before the dot.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Who {
    /// `hero` or `monster`.
    Side(Side),
    /// `self`.
    Own,
    Target,
    /// The fighter that a group is testing.
    It,
    /// The first hero, who carries the counters of all.
    Party,
    /// The hero of this name.
    Named(Box<str>),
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
    Shield,
    /// Only a hero's.
    Potions,
    /// Only the monster's: how many stand.
    Count,
    /// Or else a [`Intrinsic`](crate::model::Intrinsic), which a counter of its name hides.
    Counter(Box<str>),
}

/// `hero.X`, `target.X` and their like.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateName {
    pub who: Who,
    pub property: Property,
    text: Box<str>,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Hero, Self::Monster];

    /// As it stands before the dot.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hero => "hero",
            Self::Monster => "monster",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Hero => Self::Monster,
            Self::Monster => Self::Hero,
        }
    }
}

impl Who {
    /// All but the names of heroes.
    pub const WORDS: [Self; 6] =
        [Self::Side(Side::Hero), Self::Side(Side::Monster), Self::Own, Self::Target, Self::It, Self::Party];

    pub fn of_word(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|who| who.word() == word)
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Side(side) => side.name(),
            Self::Own => "self",
            Self::Target => "target",
            Self::It => "it",
            Self::Party => "party",
            Self::Named(name) => name,
        }
    }

    /// `None` if it may be on either.
    pub fn side(&self) -> Option<Side> {
        match self {
            Self::Side(side) => Some(*side),
            Self::Party | Self::Named(_) => Some(Side::Hero),
            Self::Own | Self::Target | Self::It => None,
        }
    }

    pub fn may_be_on(&self, side: Side) -> bool {
        self.side() != Some(side.other())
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

    pub fn belongs_to(&self, who: &Who) -> bool {
        match self {
            Self::Counter(_) => true,
            _ if *who == Who::Party => false,
            Self::Potions => who.may_be_on(Side::Hero),
            Self::Count => *who == Who::Side(Side::Monster),
            _ => true,
        }
    }
}

impl StateName {
    pub fn new(who: Who, property: Property) -> Self {
        let text = format!("{}.{}", who.word(), property.name()).into();
        Self { who, property, text }
    }

    /// `hero.X` or `monster.X`.
    pub fn of_side(side: Side, property: Property) -> Self {
        Self::new(Who::Side(side), property)
    }

    /// What `before.after` names. Until the `heroes` are known, any word may be the name of one.
    pub fn parse(before: &str, after: &str, heroes: Option<&HeroNames>) -> Result<Self> {
        let who = match (Who::of_word(before), heroes) {
            (_, Some(heroes)) if heroes.contains(before) => Who::Named(before.into()),
            (Some(Who::Party), None) if Property::built_in(after).is_some() => Who::Named(before.into()),
            (Some(who), _) => who,
            (None, Some(heroes)) => return Err(unknown_prefix(before, after, heroes)),
            (None, None) => Who::Named(before.into()),
        };
        let property = Property::built_in(after).unwrap_or_else(|| Property::Counter(after.into()));
        if property.belongs_to(&who) {
            return Ok(Self::new(who, property));
        }
        let own_counter = format!("or keep a counter by another name, such as `my_{after}`");
        let (whose, help) = match who {
            _ if property == Property::Count => {
                (format!("`{}`", brief(before)), format!("write `count(heroes)` or `monster.count`, {own_counter}"))
            }
            Who::Side(side) => {
                (format!("the {}", side.name()), format!("write `{}.{after}`, {own_counter}", side.other().name()))
            }
            _ => {
                ("the party".into(), format!("it has only counters; write `sum(heroes, it.{after})`, or a hero's name"))
            }
        };
        Err(Error::invalid(format!("{whose} has no `{after}`")).with_help(help))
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

fn unknown_prefix(before: &str, after: &str, heroes: &HeroNames) -> Error {
    let after = brief(after);
    let words = Who::WORDS;
    let help = match (before.to_lowercase().as_str(), nearest(before, heroes.iter().map(Box::as_ref))) {
        (_, Some(hero)) => format!("did you mean `{}.{after}`?", brief(hero)),
        ("hero" | "player" | "pc", _) => format!("write `hero.{after}`"),
        ("monster" | "enemy" | "foe" | "mob" | "boss", _) => format!("write `monster.{after}`"),
        (group @ ("heroes" | "monsters" | "allies" | "others" | "foes"), _) => {
            format!(
                "a group has many; write `sum({group}, it.{after})`, or `each {group} {{ … }}` with `target.{after}`"
            )
        }
        ("fight" | "battle" | "combat", _) => "of a fight itself there is only `fight.time`".to_owned(),
        ("vars" | "var" | "define" | "math", _) => format!("write just `{after}`"),
        _ => match nearest(before, words.iter().map(Who::word)) {
            Some(likely) => format!("did you mean `{likely}.{after}`?"),
            None => format!(
                "before a dot stands `self`, `target`, `hero`, `monster`, `it`, `party` or a hero's name; to pick out a \
                 monster, give it a counter: `sum(monsters where it.boss, it.{after})`"
            ),
        },
    };
    Error::invalid(format!("`{}` is no hero, and cannot stand before a dot", brief(before))).with_help(help)
}
