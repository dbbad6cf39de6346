//! An amount as a compiled tree, and what that comes to for one set of rolls.
//!
//! This is the sampler's way through an amount, and how constants are folded. The exact solvers need all that an
//! amount can come to, and have [`Evaluation`](crate::model::Evaluation) for that.

use std::sync::Arc;

use fastrand::Rng;
use smallvec::SmallVec;

use super::formula::{Attribute, GameInput};
use super::group::{GroupTerm, Members, Source};
use super::scope::{FighterId, Scope, Subject, Viewpoint};
use crate::control::WorkMeter;
use crate::diagnostic::Error;
use crate::limits;
use crate::math::{Dice, Exactly, Fraction, Number, Rational, Suffix};
use crate::model::{Comparison, Stat};

/// An evaluation is given up after about a second, since nobody can stop it.
const MOST_WORK: u64 = 20_000_000_000;

/// The work of one plain die, and of each of its suffixes.
const WORK_PER_DIE: u64 = WorkMeter::SCALAR / 3;
const WORK_PER_SUFFIX: u64 = 2 * WorkMeter::SCALAR;

/// So many keys may read one another in a row. One hero and one monster have 8 stats between them.
pub const LONGEST_CHAIN_OF_STATS: u32 = 16;

/// A part of an amount, with vars and constants worked out, and each name turned into a place in the game.
/// A tag of its own is quicker to read than one that is packed into a field.
#[derive(Debug)]
#[repr(u8)]
pub enum Term {
    /// Also as a small fraction, if it fits.
    Number(Rational, Option<Fraction>),
    Input(GameInput),
    /// `hero.attack`, which is rolled anew at each reading.
    StatOf(Subject, Stat),
    /// In a blow, a key of the defender's.
    OfDefender(Box<Term>),
    /// `count` or `sum`.
    Total(Box<GroupTerm>),
    /// `atk`, as the enclosing [`Term::WithStats`] has rolled it.
    BlowStat(Stat),
    /// In the body of a define, its argument with this index.
    Argument(usize),
    Range(Box<[Term; 2]>),
    Dice(Box<DicePool>),
    /// Each entry, and its weight.
    Pick(Box<[[Term; 2]]>),
    /// 1 with this chance, and else 0.
    Chance(Box<Term>),
    /// The first operand, and what is then done to it from left to right.
    Chain(Box<Term>, Box<[(Operator, Term)]>),
    Function(Function, Box<Term>),
    /// The value and its two bounds.
    Clamp(Box<[Term; 3]>),
    /// The condition, and the value if it holds and if not.
    If(Box<[Term; 3]>),
    /// The body of a define, and its arguments.
    Call(Arc<Term>, Box<[Term]>),
    /// A formula, after the stats that it reads.
    WithStats(Box<[(Stat, Term)]>, Box<Term>),
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Min,
    Max,
    Compare(Comparison),
    And,
    Or,
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Abs,
    Floor,
    Ceil,
    Round,
    Not,
    /// Rounds down, raises to at least this, and keeps to the limit on amounts.
    Whole(i64),
}

#[derive(Debug)]
pub struct DicePool {
    pub count: Term,
    pub lowest_face: i64,
    pub highest_face: Term,
    pub suffixes: Vec<Suffix>,
    /// What a die must show, if the dice are counted.
    pub success: Option<(Comparison, Term)>,
}

impl Term {
    pub fn number(exact: Rational) -> Self {
        let small = Fraction::try_from(&exact);
        Self::Number(exact, small)
    }

    pub fn int(value: i64) -> Self {
        Self::number(Rational::int(value))
    }

    pub fn as_number(&self) -> Option<&Rational> {
        if let Self::Number(exact, _) = self { Some(exact) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        self.as_number()?.as_int()
    }
}

/// What a term reads of a run.
pub trait Surroundings {
    fn read<N: Number>(&self, input: GameInput, viewpoint: Viewpoint) -> Option<N>;

    fn attribute(&self, who: FighterId, attribute: Attribute) -> Option<i64>;

    /// What a stat is rolled from, and the scope of that key. `None` if there is no such fighter.
    fn stat(&self, subject: Subject, stat: Stat, viewpoint: Viewpoint) -> Option<(&Term, Scope)>;

    /// That of the defender's keys, in the blow whose attacker's keys have `scope`.
    fn scope_of_defender(&self, scope: Scope) -> Scope;

    /// Adds to `members` those of `source` who stand, or who have fallen. Gives the work of that.
    fn list(&self, source: &Source, is_of_the_fallen: bool, scope: Scope, members: &mut Members) -> u64;

    /// All who stand on a side, if those are the members of `group`.
    fn whole_side(&self, group: &GroupTerm, scope: Scope) -> Option<&[FighterId]>;
}

/// Why a term has no value, where that is no matter of arithmetic.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    RollInGroup,
    NegativeWeight,
    StatReadsItself,
    TooMuchWork,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::RollInGroup => Self::invalid("this group reads a stat that rolls, and nothing in a group may")
                .with_help("give the fighters a counter with a fixed number, and read that"),
            Fault::NegativeWeight => {
                Self::invalid("a weight of this `random` is negative").with_help("guard it, as in `max(0, x)`")
            }
            Fault::StatReadsItself => {
                Self::invalid("a key cannot read itself, and here one does by way of other fighters")
                    .with_help("write its own value as a number or a define, and add a counter for what changes")
            }
            Fault::TooMuchWork => Self::limit("this is past the limit of about a second of work for one amount"),
        }
    }
}

/// Works terms out. Each method gives `None` for a fault, such as a division by zero, or a number that `N` cannot hold.
pub struct Throw<'a, S> {
    pub(super) surroundings: &'a S,
    rng: &'a mut Rng,
    pub(super) viewpoint: Viewpoint,
    pub blow_stats: [i64; Stat::ALL.len()],
    pub work: u64,
    /// How many keys of fighters are being worked out, each for the next.
    open_stats: u32,
    may_roll: bool,
    fault: Option<Fault>,
}

impl<'a, S: Surroundings> Throw<'a, S> {
    #[inline]
    pub fn new(surroundings: &'a S, rng: &'a mut Rng, scope: Scope) -> Self {
        let viewpoint = scope.into();
        Self { surroundings, rng, viewpoint, blow_stats: [0; _], work: 0, open_stats: 0, may_roll: true, fault: None }
    }

    /// In small fractions, or if they overflow, once more with the same rolls in numbers of any size.
    #[inline(always)]
    pub fn exactly(&mut self, term: &Term) -> Option<Exactly> {
        let rolls = self.rng.get_seed();
        match self.value::<Fraction>(term, &[]) {
            Some(value) => Some(Exactly::Small(value)),
            None => self.in_any_size(term, rolls).map(Exactly::from),
        }
    }

    #[cold]
    fn in_any_size(&mut self, term: &Term, rolls: u64) -> Option<Rational> {
        self.rng.seed(rolls);
        self.start_again();
        self.value(term, &[])
    }

    pub(super) fn start_again(&mut self) {
        self.fault = None;
    }

    /// Why the last term had no value, if that is known.
    pub fn fault(&self) -> Option<Error> {
        self.fault.map(Error::from)
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, fault: Fault) -> Option<T> {
        self.fault = Some(fault);
        None
    }

    #[inline(always)]
    pub(super) fn check_work(&mut self) -> Option<()> {
        if self.work > MOST_WORK { self.fail(Fault::TooMuchWork) } else { Some(()) }
    }

    /// The value of `term` where nothing may roll, and a group is testing `it`.
    #[inline(always)]
    pub(super) fn in_group<N: Number>(&mut self, it: Option<FighterId>, term: &Term, arguments: &[N]) -> Option<N> {
        let outer = (self.viewpoint.it, self.may_roll);
        (self.viewpoint.it, self.may_roll) = (it, false);
        let value = self.value(term, arguments);
        (self.viewpoint.it, self.may_roll) = outer;
        value
    }

    /// The value of a fighter's `key`, which has `scope`.
    #[inline(always)]
    fn of_key<N: Number>(&mut self, key: &Term, scope: Scope) -> Option<N> {
        if self.open_stats == LONGEST_CHAIN_OF_STATS {
            return self.fail(Fault::StatReadsItself);
        }
        let outer = std::mem::replace(&mut self.viewpoint, scope.into());
        self.open_stats += 1;
        let value = self.value(key, &[]);
        self.open_stats -= 1;
        self.viewpoint = outer;
        value
    }

    /// Most operands are leaves, which are not worth a call.
    #[inline(always)]
    fn value<N: Number>(&mut self, term: &Term, arguments: &[N]) -> Option<N> {
        match term {
            Term::Number(exact, small) => N::of(exact, *small),
            Term::Input(input) => self.read(input),
            _ => self.computed(term, arguments),
        }
    }

    #[inline(never)]
    fn read<N: Number>(&mut self, input: &GameInput) -> Option<N> {
        self.work += WorkMeter::SCALAR / 2;
        self.surroundings.read(*input, self.viewpoint)
    }

    fn computed<N: Number>(&mut self, term: &Term, arguments: &[N]) -> Option<N> {
        self.work += WorkMeter::SCALAR / 2;
        match term {
            Term::Number(exact, small) => N::of(exact, *small),
            Term::Input(input) => self.read(input),
            Term::StatOf(subject, stat) => match self.surroundings.stat(*subject, *stat, self.viewpoint) {
                Some((Term::Number(exact, small), _)) => N::of(exact, *small),
                Some((key, scope)) => self.of_key(key, scope),
                None => Some(N::int(0)),
            },
            Term::OfDefender(key) => self.of_key(key, self.surroundings.scope_of_defender(self.viewpoint.scope)),
            Term::Total(group) => self.total(group, arguments),
            Term::Range(_) | Term::Dice(_) | Term::Pick(_) if !self.may_roll => self.fail(Fault::RollInGroup),
            Term::BlowStat(stat) => Some(N::int(self.blow_stats[*stat as usize])),
            Term::Argument(index) => Some(arguments[*index].clone()),
            Term::Range(ends) => {
                let low = self.whole(&ends[0], arguments)?;
                let high = self.whole(&ends[1], arguments)?;
                (low <= high).then(|| N::int(self.rng.i64(low..=high)))
            }
            Term::Dice(pool) => self.dice(pool, arguments).map(N::int),
            Term::Pick(entries) => self.pick(entries, arguments),
            Term::Chance(share) => {
                let share = self.value(share, arguments)?.to_f64();
                Some(N::int((self.rng.f64() < share).into()))
            }
            Term::Chain(first, rest) => self.chain(first, rest, arguments),
            Term::Function(function, part) => apply(*function, self.value(part, arguments)?),
            Term::Clamp(parts) => {
                let value = self.value(&parts[0], arguments)?;
                let low = self.value(&parts[1], arguments)?;
                let high = self.value(&parts[2], arguments)?;
                low.compare(&high).is_le().then(|| lesser(greater(value, low), high))
            }
            Term::If(parts) => {
                let holds = truth(&self.value(&parts[0], arguments)?)?;
                self.value(if holds { &parts[1] } else { &parts[2] }, arguments)
            }
            Term::Call(body, given) => self.call(body, given, arguments),
            Term::WithStats(stats, formula) => {
                for (stat, key) in stats {
                    self.blow_stats[*stat as usize] = self.whole::<N>(key, &[])?;
                }
                self.value(formula, arguments)
            }
        }
    }

    #[inline(always)]
    fn whole<N: Number>(&mut self, term: &Term, arguments: &[N]) -> Option<i64> {
        within_limit(&self.value(term, arguments)?.floor())
    }

    #[inline(always)]
    fn chain<N: Number>(&mut self, first: &Term, rest: &[(Operator, Term)], arguments: &[N]) -> Option<N> {
        let mut left = self.value(first, arguments)?;
        for (operator, term) in rest {
            if matches!(operator, Operator::And | Operator::Or) && truth(&left)? == matches!(operator, Operator::Or) {
                return Some(N::int(truth(&left)?.into()));
            }
            let right = self.value(term, arguments)?;
            left = match operator {
                Operator::Plus => left.plus(&right)?,
                Operator::Minus => left.plus(&right.negated()?)?,
                Operator::Times => left.times(&right)?,
                Operator::Over => left.over(&right)?,
                Operator::Power => left.power(&right, &mut self.work)?,
                Operator::Min => lesser(left, right),
                Operator::Max => greater(left, right),
                Operator::Compare(comparison) => N::int(comparison.holds(left.compare(&right)).into()),
                Operator::And | Operator::Or => N::int(truth(&right)?.into()),
            };
            self.work += left.work();
            self.check_work()?;
        }
        Some(left)
    }

    #[inline(never)]
    fn call<N: Number>(&mut self, body: &Term, given: &[Term], arguments: &[N]) -> Option<N> {
        let mut values = SmallVec::<[N; 4]>::new();
        for argument in given {
            values.push(self.value(argument, arguments)?);
        }
        self.value(body, &values)
    }

    #[inline(never)]
    fn dice<N: Number>(&mut self, pool: &DicePool, arguments: &[N]) -> Option<i64> {
        let count = self.whole(&pool.count, arguments).filter(|count| (0..=limits::DICE).contains(count))?;
        let highest_face = self.whole(&pool.highest_face, arguments)?;
        if count == 0 || highest_face < 1 {
            return (count == 0).then_some(0);
        }
        let mut dice = Dice { count, lowest_face: pool.lowest_face, highest_face, suffixes: pool.suffixes.clone() };
        if let Some((comparison, target)) = &pool.success {
            let target = self.value(target, arguments)?;
            let ceiling = within_limit(&apply(Function::Ceil, target.clone())?)?;
            let (least, most) = comparison.whole_numbers(within_limit(&target.floor())?, ceiling);
            dice.suffixes.push(Suffix::Count(least, most));
        }
        self.work += count as u64 * (WORK_PER_DIE + WORK_PER_SUFFIX * dice.suffixes.len() as u64);
        dice.roll(self.rng)
    }

    #[inline(never)]
    fn pick<N: Number>(&mut self, entries: &[[Term; 2]], arguments: &[N]) -> Option<N> {
        let mut weights = SmallVec::<[f64; 8]>::new();
        for [_, weight] in entries {
            let weight = self.value(weight, arguments).filter(|weight| weight.compare(&N::int(0)).is_ge())?;
            self.work += weight.work();
            weights.push(weight.to_f64());
        }
        let [entry, _] = &entries[pick_by_weight(&weights, self.rng)?];
        self.value(entry, arguments)
    }
}

/// The index of one of `weights`, each as likely as its share of them all. `None` if all are 0.
#[inline]
pub fn pick_by_weight(weights: &[f64], rng: &mut Rng) -> Option<usize> {
    let total: f64 = weights.iter().sum();
    let drawn = rng.f64() * total;
    let mut passed = 0.0;
    weights.iter().position(|weight| {
        passed += weight;
        passed > drawn
    })
}

#[inline(always)]
fn apply<N: Number>(function: Function, value: N) -> Option<N> {
    match function {
        Function::Abs => Some(greater(value.negated()?, value)),
        Function::Floor => Some(value.floor()),
        Function::Ceil => value.negated()?.floor().negated(),
        Function::Round => Some(value.plus(&N::int(1).over(&N::int(2))?)?.floor()),
        Function::Not => Some(N::int((!truth(&value)?).into())),
        Function::Whole(least) => within_limit(&greater(value.floor(), N::int(least))).map(N::int),
    }
}

#[inline(always)]
fn within_limit(whole: &impl Number) -> Option<i64> {
    whole.as_int().filter(|value| value.unsigned_abs() <= limits::AMOUNT as u64)
}

/// A fraction is no condition.
#[inline(always)]
pub(super) fn truth<N: Number>(value: &N) -> Option<bool> {
    match value.as_int() {
        Some(whole) => Some(whole != 0),
        None => value.floor().compare(value).is_eq().then_some(true),
    }
}

#[inline(always)]
fn lesser<N: Number>(one: N, other: N) -> N {
    if one.compare(&other).is_le() { one } else { other }
}

#[inline(always)]
fn greater<N: Number>(one: N, other: N) -> N {
    if one.compare(&other).is_ge() { one } else { other }
}
