//! The amounts of a program: constants, conditions, and the formulas that a driver works out.

use std::ops::Range;
use std::sync::Arc;

use super::Program;
use super::counters::CounterId;
use super::lowering::{Lowering, Variety};
use super::scope::{FighterId, Subject};
use super::term::{Operator, Term};
use crate::diagnostic::{Error, Place};
use crate::limits;
use crate::math::{Interval, Rational};
use crate::model::{
    Amount, AmountForm, Comparison, Expr, Fields, Intrinsic, Key, Name, NamedScripts, Owner, Property, Side, Who,
};

/// The slot of `dealt` among a script's locals. The names of `let` follow it.
pub const DEALT_SLOT: usize = 0;

/// Where an amount or a script is written.
#[derive(Clone, Copy, Debug)]
pub enum Site<'s> {
    Key {
        owner: Owner,
        in_move: Option<usize>,
        key: Key,
    },
    Rule(Key),
    /// The entry of `[scripts]` with this name.
    Script(&'s str),
}

impl Site<'_> {
    pub fn of(owner: Owner, key: Key) -> Self {
        Self::Key { owner, in_move: None, key }
    }

    pub fn place(self) -> Place {
        match self {
            Self::Key { owner, in_move: Some(index), key } => owner.move_place(index, key),
            Self::Key { owner, key, .. } => owner.place(key),
            Self::Rule(key) => key.of_rules(),
            Self::Script(name) => NamedScripts::place_of(name),
        }
    }
}

/// An amount, and where it is written.
#[derive(Clone)]
pub struct WrittenAmount<'s> {
    pub amount: &'s Amount,
    /// `None` for an amount that is not in the scenario.
    pub site: Option<Site<'s>>,
    /// In a script: its bytes there, and the script's locals.
    pub in_script: Option<(&'s Range<usize>, Arc<[&'s str]>)>,
}

impl<'s> WrittenAmount<'s> {
    /// Makes `error` point at the amount.
    pub fn blame(&self, error: Error) -> Error {
        let Some(site) = self.site else { return error };
        match self.in_script {
            Some((span, _)) if error.diagnostic().place().is_none() => error.within(span.clone()).at(site.place()),
            _ => error.at(site.place()),
        }
    }

    pub fn locals(&self) -> &[&'s str] {
        self.in_script.as_ref().map_or(&[], |(_, locals)| locals)
    }
}

/// Something that a driver works out, since it rolls or reads the game.
pub enum Formula<'s> {
    /// An amount, rounded down and raised to at least this.
    Whole(WrittenAmount<'s>, i64),
    /// An amount, not rounded.
    Exact(WrittenAmount<'s>),
    /// Whether a part of an amount holds, as 1 or 0.
    Holds(WrittenAmount<'s>, &'s Expr),
    /// The damage of a blow of the usual attack, with 0 for a miss.
    Blow { attacker: Owner, defender: Owner },
    /// What `hero.attack` and its like come to.
    Stat(Owner, crate::model::Stat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FormulaId(u32);

impl FormulaId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An amount that is the same in every game, or else its formula.
#[derive(Clone, Copy, Debug)]
pub enum Folded<Constant> {
    Constant(Constant),
    Formula(FormulaId),
}

/// It holds if all its tests pass. They are tried one by one, so that an HP is looked at only where it decides.
#[derive(Default)]
pub struct Condition(pub Vec<Test>);

/// Most are whether a counter or an HP is within bounds, as in `hero.hp <= 12`, which is not worth a call.
pub enum Test {
    Counter(Subject, CounterId, Interval),
    Hp(Subject, Interval),
    Other(Box<OtherTest>),
}

pub enum OtherTest {
    Within(Subject, Attribute, Interval),
    Not(Condition),
    Any(Box<[Condition]>),
    Formula(FormulaId),
}

impl Condition {
    fn constant(holds: bool) -> Self {
        if holds { Self::default() } else { OtherTest::Any([].into()).into() }
    }
}

impl From<OtherTest> for Condition {
    fn from(test: OtherTest) -> Self {
        Self(vec![Test::Other(test.into())])
    }
}

/// What a name in an amount reads of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameInput {
    Whole(Subject, Attribute),
    Next(Subject),
    Initiative(Subject),
    FightTime,
    /// A local of the running script, by its slot.
    Local(u32),
}

/// A whole number that a fighter has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Hp,
    MaxHp,
    Shield,
    Potions,
    /// How many stand on its side.
    Standing,
    Counter(CounterId),
    Place,
    IsHero,
    GainedAttack,
    GainedDefense,
}

impl<'s> Formula<'s> {
    pub fn source(&self) -> Option<&WrittenAmount<'s>> {
        match self {
            Self::Whole(source, _) | Self::Exact(source) | Self::Holds(source, _) => Some(source),
            Self::Blow { .. } | Self::Stat(..) => None,
        }
    }

    /// Makes `error` point at where it is written.
    pub fn blame(&self, error: Error) -> Error {
        match self {
            Self::Whole(source, _) | Self::Exact(source) | Self::Holds(source, _) => source.blame(error),
            Self::Blow { attacker, .. } => error.at(attacker.section().place(None)),
            Self::Stat(owner, stat) => error.at(owner.place(stat.key())),
        }
    }

    pub fn locals(&self) -> &[&'s str] {
        self.source().map_or(&[], WrittenAmount::locals)
    }

    pub fn lower(&self, program: &Program<'s>) -> (Term, Variety) {
        let mut lowering = Lowering::new(program, self.locals());
        let term = match *self {
            Self::Whole(ref source, least) => lowering.whole(source.amount, least),
            Self::Exact(ref source) => lowering.amount(source.amount),
            Self::Holds(_, part) => Term::If([lowering.expr(part), Term::int(1), Term::int(0)].into()),
            Self::Blow { attacker, defender } => lowering.blow(attacker, defender),
            Self::Stat(owner, stat) => lowering.stat(owner, stat),
        };
        (term, lowering.variety)
    }
}

impl<'s> Program<'s> {
    pub fn formula(&self, id: FormulaId) -> &Formula<'s> {
        &self.formulas[id.index()]
    }

    pub fn formula_count(&self) -> usize {
        self.formulas.len()
    }

    /// What `name` reads in a script with these `locals`. It must be no var, stat or group.
    pub fn input(&self, name: &Name, locals: &[&str]) -> GameInput {
        let state = match name {
            Name::State(state) => state,
            Name::FightTime => return GameInput::FightTime,
            Name::MaxHp => return GameInput::Whole(Subject::Hero, Attribute::MaxHp),
            _ => {
                return GameInput::Local(slot_of(name, locals).expect("a settled amount reads only what it may") as u32);
            }
        };
        let subject = self.subject(&state.who);
        let attribute = match &state.property {
            Property::Next => return GameInput::Next(subject),
            Property::Hp => Attribute::Hp,
            Property::MaxHp => Attribute::MaxHp,
            Property::Shield => Attribute::Shield,
            Property::Potions => Attribute::Potions,
            Property::Count => Attribute::Standing,
            Property::Counter(word) => match self.counters.intrinsic(word) {
                Some(Intrinsic::Initiative) => return GameInput::Initiative(subject),
                Some(Intrinsic::Place) => Attribute::Place,
                Some(Intrinsic::IsHero) => Attribute::IsHero,
                None => Attribute::Counter(self.counters.id(&state.who, word)),
            },
            Property::Attack | Property::Defense | Property::Accuracy | Property::Evasion => {
                unreachable!("a stat is rolled from its key, and is no input")
            }
        };
        GameInput::Whole(subject, attribute)
    }

    pub fn subject(&self, who: &Who) -> Subject {
        match who {
            Who::Side(Side::Hero) => Subject::Hero,
            Who::Side(Side::Monster) => Subject::Monster,
            Who::Own => Subject::Own,
            Who::Target => Subject::Target,
            Who::It => Subject::It,
            Who::Party => Subject::Listed(FighterId::HERO),
            Who::Named(name) => Subject::Listed(FighterId::at(self.heroes_named(name).start)),
        }
    }

    /// Their indices among the listed heroes.
    pub(super) fn heroes_named(&self, name: &str) -> Range<usize> {
        let heroes = self.scenario.heroes();
        let Some(entry) = heroes.entry_named(name) else { return 0..0 };
        let first = (0..entry).map(|earlier| heroes.copies(earlier)).sum();
        first..first + heroes.copies(entry)
    }

    /// The key at `site`, and those among which it stands. It must not be an entry of `[scripts]`.
    pub(super) fn key_at(&self, site: Site) -> (&'s Fields, Key) {
        match site {
            Site::Key { owner, in_move: Some(index), key } => (&self.scenario.fields_of(owner).moves()[index], key),
            Site::Key { owner, key, .. } => (self.scenario.fields_of(owner), key),
            Site::Rule(key) => (self.scenario.rules(), key),
            Site::Script(_) => unreachable!("a named script is found by its name"),
        }
    }

    pub(super) fn add_formula(&mut self, formula: Formula<'s>) -> FormulaId {
        self.formulas.push(formula);
        FormulaId(self.formulas.len() as u32 - 1)
    }

    /// The amount at `site`, if one is given.
    pub(super) fn source(&self, site: Site<'s>) -> Option<WrittenAmount<'s>> {
        let (fields, key) = self.key_at(site);
        Some(WrittenAmount { amount: fields.amount(key)?, site: Some(site), in_script: None })
    }

    /// A value that `accept` does not take stays a formula, so that it is an error only in a run that comes to it.
    pub(super) fn fold<T>(&mut self, formula: Formula<'s>, accept: impl FnOnce(&Rational) -> Option<T>) -> Folded<T> {
        let may_be_constant = formula.source().is_some_and(|source| !source.amount.rolls());
        let term = may_be_constant.then(|| formula.lower(self).0);
        match term.as_ref().and_then(Term::as_number).and_then(accept) {
            Some(constant) => Folded::Constant(constant),
            None => Folded::Formula(self.add_formula(formula)),
        }
    }

    /// An amount rounded down, and at least `least`.
    pub(super) fn whole(&mut self, source: WrittenAmount<'s>, least: i64) -> Folded<i64> {
        match source.amount.as_whole() {
            Some(value @ ..=limits::AMOUNT) => Folded::Constant(value.max(least)),
            _ => self.fold(Formula::Whole(source, least), Rational::as_int),
        }
    }

    /// The same for a key that is at least 0, and is `default` if it is left out.
    pub(super) fn whole_key(&mut self, site: Site<'s>, default: i64) -> Folded<i64> {
        let (fields, key) = self.key_at(site);
        match self.source(site) {
            Some(source) => self.whole(source, 0),
            None => Folded::Constant(fields.count(key).map_or(default, |count| count as i64)),
        }
    }

    pub(super) fn exact(&mut self, source: WrittenAmount<'s>) -> Folded<Rational> {
        self.fold(Formula::Exact(source), |value| Some(value.clone()))
    }

    /// Seconds, as ticks if they are a constant that `is_valid`.
    pub(super) fn duration(&mut self, source: WrittenAmount<'s>, is_valid: fn(&Rational) -> bool) -> Folded<Rational> {
        let ticks_per_second = self.ticks_per_second();
        self.fold(Formula::Exact(source), |seconds| is_valid(seconds).then(|| seconds * &ticks_per_second))
    }

    /// The same for seconds from 0 up.
    pub(super) fn time(&mut self, source: WrittenAmount<'s>) -> Folded<Rational> {
        self.duration(source, |seconds| *seconds >= Rational::ZERO)
    }

    /// The condition at `site`, which holds if it is left out.
    pub(super) fn condition_key(&mut self, site: Site<'s>) -> Condition {
        self.source(site).map_or_else(Condition::default, |source| self.condition(&source))
    }

    pub(super) fn condition(&mut self, source: &WrittenAmount<'s>) -> Condition {
        match source.amount.form() {
            AmountForm::Whole(value) => Condition::constant(value != 0),
            AmountForm::Expr(expr) => self.part_of_condition(source, expr),
        }
    }

    fn part_of_condition(&mut self, source: &WrittenAmount<'s>, part: &'s Expr) -> Condition {
        match part {
            Expr::And(parts) => {
                Condition(parts.iter().flat_map(|part| self.part_of_condition(source, part).0).collect())
            }
            Expr::Or(parts) => {
                OtherTest::Any(parts.iter().map(|part| self.part_of_condition(source, part)).collect()).into()
            }
            Expr::Not(inner) => OtherTest::Not(self.part_of_condition(source, inner)).into(),
            _ => simple_condition(&Lowering::new(self, source.locals()).expr(part))
                .unwrap_or_else(|| OtherTest::Formula(self.add_formula(Formula::Holds(source.clone(), part))).into()),
        }
    }
}

/// The slot of `dealt` or of a name of `let`, in a script that gives these `locals`.
pub fn slot_of(name: &Name, locals: &[&str]) -> Option<usize> {
    match name {
        Name::Dealt => Some(DEALT_SLOT),
        Name::Let(name) => slot_of_let(name, locals),
        _ => None,
    }
}

/// `locals` are sorted.
pub fn slot_of_let(name: &str, locals: &[&str]) -> Option<usize> {
    locals.binary_search(&name).ok().map(|index| DEALT_SLOT + 1 + index)
}

/// A constant, a whole number of the game, or a comparison of the two.
fn simple_condition(term: &Term) -> Option<Condition> {
    let (left, comparison, right) = match term {
        Term::Number(..) => return Some(Condition::constant(term.as_int()? != 0)),
        Term::Input(_) => (term, Comparison::Greater, &Term::int(0)),
        Term::Chain(left, rest) => match &rest[..] {
            [(Operator::Compare(comparison), right)] => (&**left, *comparison, right),
            _ => return None,
        },
        _ => return None,
    };
    let Term::Input(GameInput::Whole(subject, attribute)) = *left else { return None };
    let bound = right.as_number().filter(|bound| bound.abs() <= Rational::int(limits::AMOUNT))?;
    let (floor, ceiling) = (bound.floor().as_int()?, bound.ceil().as_int()?);
    let (low, high) = comparison.whole_numbers(floor, ceiling);
    let bounds = Interval::new(low, high);
    let within = match attribute {
        Attribute::Counter(counter) => Condition(vec![Test::Counter(subject, counter, bounds)]),
        Attribute::Hp => Condition(vec![Test::Hp(subject, bounds)]),
        _ => OtherTest::Within(subject, attribute, bounds).into(),
    };
    Some(if comparison == Comparison::Unequal { OtherTest::Not(within).into() } else { within })
}
