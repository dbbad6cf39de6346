//! The syntax tree of an amount.

use std::cmp::Ordering;
use std::sync::Arc;

use super::group::Group;
pub use super::name::{Name, Stat};
use super::state::Who;
use crate::math::{Rational, Suffix};

/// An amount as it was parsed. Nothing in it is worked out yet.
///
/// `2d6 - level` is a `Sum` of two terms: `Dice`, and a subtracted `Name`. Sums and products are flat
/// lists, so that only brackets make the tree deeper and a long sum cannot overflow the stack.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Rational),
    /// A number written with `%`: `25%` holds 0.25.
    Percent(Rational),
    Name(Name),
    /// In the body of a define, its parameter with this index.
    Parameter(usize),
    /// `2d6`, in digits and without suffixes.
    Dice {
        count: i64,
        sides: i64,
    },
    /// Any other dice: `4d6kh3`, `(level)d6`, `4dF`.
    DiceTerm(Box<DiceTerm>),
    /// `10..14`, in digits, with both ends included.
    Range {
        low: i64,
        high: i64,
    },
    /// Any other range: `0..atk`.
    ComputedRange {
        low: Box<Expr>,
        high: Box<Expr>,
    },
    /// One or more terms; `-x` is a sum of one.
    Sum(Vec<Addend>),
    /// Two or more factors, of which the first never divides.
    Product(Vec<Factor>),
    /// `a^b`; `sqrt(a)` is `a^0.5`.
    Power {
        base: Box<Expr>,
        exponent: Box<Expr>,
    },
    Abs(Box<Expr>),
    Clamp(Box<Clamp>),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    Floor(Box<Expr>),
    Ceil(Box<Expr>),
    Round(Box<Expr>),
    /// `a >= b`. Like `not`, `and` and `or`, it is 1 or 0.
    Compare {
        left: Box<Expr>,
        comparison: Comparison,
        right: Box<Expr>,
        /// Whether its sign touches several dice, as in `5d6>=5`, where other rollers count successes.
        touches_dice: bool,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<Conditional>),
    /// `pick(4: 10, 2d8: 1)`: one of the entries, at random.
    Pick(Vec<PickEntry>),
    /// `count(G)` or `sum(G, x)`; or as the whole of a `target` or after `each`, a group itself.
    Group(Box<Group>),
    /// A use of a define, with an argument for each of its parameters.
    Call {
        define: Arc<Define>,
        arguments: Box<[Expr]>,
    },
    /// A call that was parsed before the defines were known. No amount of a scenario has one.
    UnsettledCall(Box<UnsettledCall>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiceTerm {
    pub count: Expr,
    pub faces: Faces,
    pub suffixes: Vec<Suffix>,
    /// Present if the dice are counted, and not added up.
    pub success: Option<Success>,
}

/// `cs>=5`: what a die must show to count. It is never [`Comparison::Unequal`].
#[derive(Clone, Debug, PartialEq)]
pub struct Success {
    pub comparison: Comparison,
    pub target: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Faces {
    /// From 1 to this.
    UpTo(Expr),
    /// −1, 0 and 1.
    Fudge,
}

/// `clamp(value, low, high)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clamp {
    pub value: Expr,
    pub low: Expr,
    pub high: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnsettledCall {
    pub name: Box<str>,
    pub arguments: Vec<Expr>,
}

/// An amount that `[define]` names. All its uses share it.
///
/// What an amount has to know of the defines that it uses is worked out once and kept here, so that
/// no question about a tree has to look into the bodies.
#[derive(Debug, PartialEq)]
pub struct Define {
    pub name: Box<str>,
    pub parameters: Box<[Box<str>]>,
    pub body: Expr,
    pub contents: Contents,
    /// [`Expr::reads_of`] each stat in the body, in the order of [`Stat::ALL`].
    stat_reads: [usize; Stat::ALL.len()],
    /// The same for each parameter.
    pub parameter_reads: Box<[usize]>,
    pub size: Size,
    /// [`Expr::loose_it`] of the body. Such a define can be used only in a group.
    loose_it: Option<Name>,
}

/// How large an amount would be with its defines written out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub nesting: usize,
    pub bytes: usize,
}

/// What an amount has in it, or in the defines that it uses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// Whether it has dice, a range or a pick.
    pub rolls: bool,
    pub has_percentage: bool,
    /// The names that it reads: sorted, each once.
    pub names: Box<[Name]>,
}

/// A part of a sum.
#[derive(Clone, Debug, PartialEq)]
pub struct Addend {
    pub subtracted: bool,
    pub expr: Expr,
}

/// A part of a product.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub divides: bool,
    pub expr: Expr,
}

/// `if(condition, then, otherwise)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    pub condition: Expr,
    pub then: Expr,
    pub otherwise: Expr,
}

/// An entry of a pick. Its chance is its weight over the total of all weights.
#[derive(Clone, Debug, PartialEq)]
pub struct PickEntry {
    pub expr: Expr,
    pub weight: Weight,
}

/// Nearly all weights are plain numbers, and a table of damage rolls has many.
#[derive(Clone, Debug, PartialEq)]
pub enum Weight {
    Plain(Rational),
    /// It does not roll.
    Computed(Box<Expr>),
}

impl Weight {
    pub fn computed(&self) -> Option<&Expr> {
        if let Self::Computed(expr) = self { Some(expr) } else { None }
    }
}

/// How two amounts are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl Comparison {
    /// The least and the greatest whole number on its left for which it holds, or for `!=` does not. The number on
    /// its right is given rounded down and rounded up.
    pub fn whole_numbers(self, floor: i64, ceiling: i64) -> (i64, i64) {
        match self {
            Self::Less => (i64::MIN, ceiling - 1),
            Self::AtMost => (i64::MIN, floor),
            Self::Greater => (floor + 1, i64::MAX),
            Self::AtLeast => (ceiling, i64::MAX),
            Self::Equal | Self::Unequal => (ceiling, floor),
        }
    }

    /// Whether it holds when `left.cmp(right)` is `order`.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
        }
    }
}

impl Expr {
    /// `left * right`.
    pub(super) fn product(left: Self, right: Self) -> Self {
        Self::Product(vec![Factor { divides: false, expr: left }, Factor { divides: false, expr: right }])
    }

    /// Shows each direct part to `visit`, from left to right. The body of a define is no part of a call.
    pub fn for_each_part<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match self {
            Self::Number(_) | Self::Percent(_) | Self::Name(_) | Self::Parameter(_) => {}
            Self::Dice { .. } | Self::Range { .. } => {}
            Self::DiceTerm(dice) => {
                visit(&dice.count);
                if let Faces::UpTo(sides) = &dice.faces {
                    visit(sides);
                }
                if let Some(success) = &dice.success {
                    visit(&success.target);
                }
            }
            Self::ComputedRange { low: left, high: right }
            | Self::Power { base: left, exponent: right }
            | Self::Compare { left, right, .. } => {
                visit(left);
                visit(right);
            }
            Self::Sum(terms) => terms.iter().for_each(|term| visit(&term.expr)),
            Self::Product(factors) => factors.iter().for_each(|factor| visit(&factor.expr)),
            Self::Min(parts) | Self::Max(parts) | Self::And(parts) | Self::Or(parts) => parts.iter().for_each(visit),
            Self::Abs(part) | Self::Floor(part) | Self::Ceil(part) | Self::Round(part) | Self::Not(part) => visit(part),
            Self::Clamp(clamp) => [&clamp.value, &clamp.low, &clamp.high].into_iter().for_each(visit),
            Self::If(choice) => [&choice.condition, &choice.then, &choice.otherwise].into_iter().for_each(visit),
            Self::Pick(entries) => {
                for entry in entries {
                    visit(&entry.expr);
                    if let Weight::Computed(weight) = &entry.weight {
                        visit(weight);
                    }
                }
            }
            Self::Group(group) => group.amounts().for_each(visit),
            Self::Call { arguments, .. } => arguments.iter().for_each(visit),
            Self::UnsettledCall(call) => call.arguments.iter().for_each(visit),
        }
    }

    /// Shows this and every expression inside it to `visit`, but not the bodies of the defines that it uses.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.for_each_part(|part| part.walk(visit));
    }

    pub(crate) fn contents(&self) -> Contents {
        let mut contents = Contents::default();
        let mut names = Vec::new();
        self.walk(&mut |part| match part {
            Self::Dice { .. } | Self::DiceTerm(_) | Self::Range { .. } | Self::ComputedRange { .. } | Self::Pick(_) => {
                contents.rolls = true;
            }
            Self::Percent(_) => contents.has_percentage = true,
            Self::Name(name) => names.push(name.clone()),
            Self::Group(group) => names.push(Name::Group(group.base.clone())),
            Self::Call { define, .. } => {
                contents.rolls |= define.contents.rolls;
                contents.has_percentage |= define.contents.has_percentage;
                names.extend(define.contents.names.iter().cloned());
            }
            _ => {}
        });
        names.sort_by(|left, right| (left.as_str(), left).cmp(&(right.as_str(), right)));
        names.dedup();
        Contents { names: names.into(), ..contents }
    }

    /// Whether it has `fallen(…)`, be it in a define.
    pub fn names_the_fallen(&self) -> bool {
        let mut names_them = false;
        self.walk(&mut |part| match part {
            Self::Group(group) => names_them |= group.is_of_the_fallen,
            Self::Call { define, .. } => names_them = names_them || define.body.names_the_fallen(),
            _ => {}
        });
        names_them
    }

    /// The first `it.X` that stands in no group.
    pub fn loose_it(&self) -> Option<&Name> {
        let mut first = match self {
            Self::Name(name) => return name.is_of(&Who::It).then_some(name),
            Self::Group(group) => return group.sizes().find_map(Self::loose_it),
            Self::Call { define, .. } => define.loose_it.as_ref(),
            _ => None,
        };
        self.for_each_part(|part| first = first.or_else(|| part.loose_it()));
        first
    }

    /// The most times that one evaluation reads `stat`. It takes only one branch of an `if` or a pick.
    ///
    /// A roll that is read once can be worked with as a whole distribution, and any other has to be
    /// tried value by value. So has one in a group or the weight of a pick, where a reading counts twice.
    pub fn reads_of(&self, stat: Stat) -> usize {
        self.count_reads(&|part| match part {
            Self::Name(name) => usize::from(*name == Name::Stat(stat)),
            Self::Call { define, .. } => define.stat_reads[stat as usize],
            _ => 0,
        })
    }

    /// `own_reads` counts the readings of one node, without its parts.
    fn count_reads(&self, own_reads: &impl Fn(&Self) -> usize) -> usize {
        let reads = |part: &Self| part.count_reads(own_reads);
        match self {
            Self::If(choice) => reads(&choice.condition) + reads(&choice.then).max(reads(&choice.otherwise)),
            Self::Group(group) => 2 * group.amounts().map(reads).sum::<usize>(),
            Self::Pick(entries) => {
                let in_weights: usize = entries.iter().filter_map(|entry| entry.weight.computed()).map(reads).sum();
                2 * in_weights + entries.iter().map(|entry| reads(&entry.expr)).max().unwrap_or(0)
            }
            _ => {
                let mut total = own_reads(self);
                self.for_each_part(|part| total += reads(part));
                total
            }
        }
    }

    /// What it stands for: the body, if it is just the name of a define, and else itself.
    pub(super) fn behind_names(&self) -> &Self {
        match self {
            Self::Call { define, arguments } if arguments.is_empty() => define.body.behind_names(),
            _ => self,
        }
    }
}

impl Define {
    pub(super) fn new(name: Box<str>, parameters: Box<[Box<str>]>, body: Expr, size: Size) -> Self {
        let reads_of_parameter = |index| body.count_reads(&|part| usize::from(*part == Expr::Parameter(index)));
        let parameter_reads = (0..parameters.len()).map(reads_of_parameter).collect();
        let stat_reads = Stat::ALL.map(|stat| body.reads_of(stat));
        let loose_it = body.loose_it().cloned();
        Self { name, parameters, contents: body.contents(), body, stat_reads, parameter_reads, size, loose_it }
    }
}
