//! Groups of fighters, such as `lowest(allies where it.hp < 10, it.hp)`, and the amounts that are made of them.

use super::expr::Expr;
use super::state::{Side, Who};

/// A group as it was parsed. Its calls only ever wrap one other group, so it is a list and no tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub base: GroupBase,
    /// Whether it starts from those who have fallen, and not from those who stand.
    pub is_of_the_fallen: bool,
    /// The innermost first.
    pub filters: Vec<Filter<Expr>>,
    pub gives: Gives<Expr>,
}

/// The word from which a group starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GroupBase {
    Side(Side),
    Allies,
    Others,
    Foes,
    Own,
    Target,
    /// The heroes of this name.
    Named(Box<str>),
}

/// What narrows a group. `A` is the form in which it holds its amount.
#[derive(Clone, Debug, PartialEq)]
pub enum Filter<A> {
    Where(A),
    First(A),
    Last(A),
    Lowest(A),
    Highest(A),
}

/// What is made of the members.
#[derive(Clone, Debug, PartialEq)]
pub enum Gives<A> {
    Members,
    /// One of them, by this weight or else evenly.
    Random(Option<A>),
    Count,
    Sum(A),
}

impl GroupBase {
    /// All but the names of heroes.
    pub const WORDS: [Self; 7] = [
        Self::Side(Side::Hero),
        Self::Side(Side::Monster),
        Self::Allies,
        Self::Others,
        Self::Foes,
        Self::Own,
        Self::Target,
    ];

    pub fn of_word(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|base| base.word() == word)
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Side(Side::Hero) => "heroes",
            Self::Side(Side::Monster) => "monsters",
            Self::Allies => "allies",
            Self::Others => "others",
            Self::Foes => "foes",
            Self::Own => Who::Own.word(),
            Self::Target => Who::Target.word(),
            Self::Named(name) => name,
        }
    }

    /// Whether it has a meaning only in the keys and scripts of a fighter.
    pub fn needs_a_self(&self) -> bool {
        matches!(self, Self::Allies | Self::Others | Self::Own)
    }
}

impl<A> Filter<A> {
    pub fn amount(&self) -> &A {
        let (Self::Where(amount)
        | Self::First(amount)
        | Self::Last(amount)
        | Self::Lowest(amount)
        | Self::Highest(amount)) = self;
        amount
    }

    pub fn map<B>(&self, convert: impl FnOnce(&A) -> B) -> Filter<B> {
        let amount = convert(self.amount());
        match self {
            Self::Where(_) => Filter::Where(amount),
            Self::First(_) => Filter::First(amount),
            Self::Last(_) => Filter::Last(amount),
            Self::Lowest(_) => Filter::Lowest(amount),
            Self::Highest(_) => Filter::Highest(amount),
        }
    }
}

impl<A> Gives<A> {
    pub fn amount(&self) -> Option<&A> {
        match self {
            Self::Random(weight) => weight.as_ref(),
            Self::Sum(amount) => Some(amount),
            Self::Members | Self::Count => None,
        }
    }

    pub fn map<B>(&self, convert: impl FnOnce(&A) -> B) -> Gives<B> {
        match self {
            Self::Members => Gives::Members,
            Self::Random(weight) => Gives::Random(weight.as_ref().map(convert)),
            Self::Count => Gives::Count,
            Self::Sum(amount) => Gives::Sum(convert(amount)),
        }
    }
}

impl Group {
    pub fn amounts(&self) -> impl Iterator<Item = &Expr> {
        self.filters.iter().map(Filter::amount).chain(self.gives.amount())
    }

    /// Whether it is all who stand of `base`, and nothing is made of them.
    pub fn is_just(&self, base: &GroupBase) -> bool {
        self.base == *base && !self.is_of_the_fallen && self.filters.is_empty() && self.gives == Gives::Members
    }

    /// Those that are worked out once, and not for each member as `it`.
    pub fn sizes(&self) -> impl Iterator<Item = &Expr> {
        self.filters.iter().filter(|filter| matches!(filter, Filter::First(_) | Filter::Last(_))).map(Filter::amount)
    }
}
