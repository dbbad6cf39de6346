//! A group of fighters, compiled, and who is in it.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::num::NonZeroU32;
use std::ops::Range;

use smallvec::SmallVec;

use super::Program;
use super::formula::{Attribute, GameInput, Site, WrittenAmount};
use super::lowering::Lowering;
use super::scope::{FighterId, Subject};
use super::stat_block::weight_as_float;
use super::term::{Fault, Surroundings, Term, Throw, truth};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::math::{Fraction, Number, Rational};
use crate::model::{Filter, Gives, Side};

/// In listed order. Most groups fit without an allocation.
pub type Members = SmallVec<[FighterId; 16]>;

#[derive(Debug)]
pub struct GroupTerm {
    pub source: Source,
    pub is_of_the_fallen: bool,
    pub filters: Box<[Filter<Term>]>,
    pub gives: Gives<Term>,
}

/// Those from whom a group starts.
#[derive(Debug)]
pub enum Source {
    Side(Side),
    Allies,
    Others,
    Foes,
    One(Subject),
    /// The listed heroes with these indices.
    Heroes(Range<usize>),
}

/// A `target`, or the group of an `each`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupId(NonZeroU32);

/// Who is in a group before anything is drawn.
#[derive(Default)]
pub struct Candidates {
    pub members: Members,
    /// If one is drawn by weight, that of each. All are above 0.
    pub weights: Vec<f64>,
}

impl<'s> Program<'s> {
    #[inline]
    pub fn group(&self, id: GroupId) -> &GroupTerm {
        &self.groups[id.0.get() as usize - 1].0
    }

    pub(super) fn add_group(&mut self, source: WrittenAmount<'s>) -> GroupId {
        let group = source.amount.as_group().expect("the key holds a group");
        let term = Lowering::new(self, source.locals()).group(group);
        self.groups.push((term, source));
        GroupId(NonZeroU32::new(self.groups.len() as u32).expect("one has been added"))
    }

    /// The group at `site`, if one is given.
    pub(super) fn group_key(&mut self, site: Site<'s>) -> Option<GroupId> {
        self.source(site).map(|source| self.add_group(source))
    }

    /// Makes `error` point at the group.
    pub fn blame_group(&self, id: GroupId, error: Error) -> Error {
        self.groups[id.0.get() as usize - 1].1.blame(error)
    }
}

impl<S: Surroundings> Throw<'_, S> {
    /// Fills in `found`, which must be empty.
    #[inline]
    pub fn candidates(&mut self, group: &GroupTerm, found: &mut Candidates) -> Result<()> {
        if self.candidates_in::<Fraction>(group, found).is_some() {
            return Ok(());
        }
        *found = Candidates::default();
        self.start_again();
        self.candidates_in::<Rational>(group, found).ok_or_else(|| self.fault_in_group())
    }

    /// What `count` or `sum` comes to, by itself.
    pub fn total_alone(&mut self, group: &GroupTerm, arguments: &[Rational]) -> Result<Rational> {
        self.total(group, arguments).ok_or_else(|| self.fault_in_group())
    }

    #[cold]
    fn fault_in_group(&self) -> Error {
        self.fault().unwrap_or_else(|| {
            Error::invalid("an amount in this group has no value for one of its members")
                .with_help("look for a division by zero, a fraction as a condition, or a number past the limit of 1e18")
        })
    }

    #[inline(always)]
    fn candidates_in<N: Number>(&mut self, group: &GroupTerm, found: &mut Candidates) -> Option<()> {
        let Candidates { members, weights } = found;
        self.list::<N>(group, &[], members)?;
        let Gives::Random(Some(weight)) = &group.gives else { return Some(()) };
        self.keep(members, |this, who| {
            let weight: N = this.value_for(who, weight, &[])?;
            match weight.compare(&N::int(0)) {
                Ordering::Less => return this.fail(Fault::NegativeWeight),
                Ordering::Equal => return Some(false),
                Ordering::Greater => {}
            }
            weights
                .push(weight.as_int().map_or_else(|| weight_as_float(&weight.into_rational()), |whole| whole as f64));
            Some(true)
        })
    }

    #[inline(never)]
    pub(super) fn total<N: Number>(&mut self, group: &GroupTerm, arguments: &[N]) -> Option<N> {
        let Gives::Sum(amount) = &group.gives else { return self.count(group, arguments) };
        let mut members = Members::new();
        self.list(group, arguments, &mut members)?;
        members.iter().try_fold(N::int(0), |sum, &who| sum.plus(&self.value_for(who, amount, arguments)?))
    }

    fn count<N: Number>(&mut self, group: &GroupTerm, arguments: &[N]) -> Option<N> {
        if let Some(side) = self.surroundings.whole_side(group, self.viewpoint.scope) {
            return Some(N::int(side.len() as i64));
        }
        let mut members = Members::new();
        self.list(group, arguments, &mut members)?;
        Some(N::int(members.len() as i64))
    }

    #[inline(always)]
    fn list<N: Number>(&mut self, group: &GroupTerm, arguments: &[N], members: &mut Members) -> Option<()> {
        self.work += self.surroundings.list(&group.source, group.is_of_the_fallen, self.viewpoint.scope, members);
        for filter in &group.filters {
            match filter {
                Filter::Where(condition) => {
                    self.keep(members, |this, who| truth(&this.value_for(who, condition, arguments)?))?;
                }
                Filter::First(size) => members.truncate(self.size(size, arguments)?),
                Filter::Last(size) => {
                    let dropped = members.len().saturating_sub(self.size(size, arguments)?);
                    members.drain(..dropped);
                }
                Filter::Lowest(amount) => self.keep_extremes(members, amount, arguments, Ordering::Less)?,
                Filter::Highest(amount) => self.keep_extremes(members, amount, arguments, Ordering::Greater)?,
            }
        }
        self.check_work()
    }

    #[inline(always)]
    fn keep(
        &mut self,
        members: &mut Members,
        mut test: impl FnMut(&mut Self, FighterId) -> Option<bool>,
    ) -> Option<()> {
        let (all, mut kept) = (members.as_mut_slice(), 0);
        for index in 0..all.len() {
            all[kept] = all[index];
            kept += usize::from(test(self, all[index])?);
        }
        members.truncate(kept);
        Some(())
    }

    /// Keeps those for whom no other's `amount` is `better`.
    #[inline(always)]
    fn keep_extremes<N: Number>(
        &mut self,
        members: &mut Members,
        amount: &Term,
        arguments: &[N],
        better: Ordering,
    ) -> Option<()> {
        // Most go by a counter or the HP of each member, which are each worth a loop of their own.
        let (surroundings, size) = (self.surroundings, members.len() as u64);
        match *amount {
            Term::Input(GameInput::Whole(Subject::It, Attribute::Counter(counter))) => {
                keep_best(members, better, |who| surroundings.attribute(who, Attribute::Counter(counter)), i64::cmp)?;
            }
            Term::Input(GameInput::Whole(Subject::It, Attribute::Hp)) => {
                keep_best(members, better, |who| surroundings.attribute(who, Attribute::Hp), i64::cmp)?;
            }
            _ => keep_best(members, better, |who| self.value_for(who, amount, arguments), N::compare)?,
        }
        self.work += size * WorkMeter::SCALAR / 2;
        Some(())
    }

    #[inline(always)]
    fn size<N: Number>(&mut self, size: &Term, arguments: &[N]) -> Option<usize> {
        let size = self.in_group(self.viewpoint.it, size, arguments)?.floor().as_int()?;
        Some(usize::try_from(size.max(0)).unwrap_or(usize::MAX))
    }

    #[inline(always)]
    fn value_for<N: Number>(&mut self, who: FighterId, amount: &Term, arguments: &[N]) -> Option<N> {
        self.in_group(Some(who), amount, arguments)
    }
}

#[inline(always)]
fn keep_best<V>(
    members: &mut Members,
    better: Ordering,
    mut value_of: impl FnMut(FighterId) -> Option<V>,
    compare: impl Fn(&V, &V) -> Ordering,
) -> Option<()> {
    let all = members.as_mut_slice();
    let Some(&first) = all.first() else { return Some(()) };
    let (mut best, mut kept) = (value_of(first)?, 1);
    for index in 1..all.len() {
        let value = value_of(all[index])?;
        let order = compare(&value, &best);
        // Which it is cannot be foreseen, so this is written to need no branch.
        kept = select_unpredictable(order == better, 0, kept);
        best = select_unpredictable(order == better, value, best);
        all[kept] = all[index];
        kept += usize::from(order != better.reverse());
    }
    members.truncate(kept);
    Some(())
}
