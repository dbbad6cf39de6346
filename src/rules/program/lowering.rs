//! From the syntax tree of an amount, or the keys of a blow, to a [`Term`].

use std::sync::{Arc, PoisonError};

use fastrand::Rng;

use super::Program;
use super::formula::{Attribute, GameInput};
use super::group::{GroupTerm, Members, Source};
use super::scope::{FighterId, Scope, Subject, Viewpoint};
use super::term::{DicePool, Function, Operator, Surroundings, Term, Throw};
use crate::math::{Number, Rational, Suffix};
use crate::model::{Amount, AmountForm, Define, Expr, Faces, Fields, Group, GroupBase, Key, Name, Owner, Stat, Weight};
use crate::rules::blow::DEFAULT_CRIT_DAMAGE;

/// Constants are folded for no more than about 50 ms in one amount, which only a long sum of powers comes to.
const MOST_WORK_FOR_FOLDING: u64 = 1_000_000_000;

/// What a term has in it that can make its value differ.
#[derive(Clone, Copy, Default)]
pub struct Variety {
    pub reads_state: bool,
    /// The most values of any one of its rolls. 0 without rolls, and 1 if no number is known beforehand.
    pub widest_roll: u64,
    /// Whether it reads an argument of a define or a stat of a blow, which an enclosing term gives.
    reads_argument: bool,
    reads_blow_stat: bool,
}

impl Variety {
    fn include(&mut self, other: Self) {
        self.reads_state |= other.reads_state;
        self.widest_roll = self.widest_roll.max(other.widest_roll);
        self.reads_argument |= other.reads_argument;
        self.reads_blow_stat |= other.reads_blow_stat;
    }

    fn is_none(self) -> bool {
        !self.reads_state && self.widest_roll == 0 && !self.reads_argument && !self.reads_blow_stat
    }
}

/// Where constants are folded, nothing is read.
struct Nowhere;

impl Surroundings for Nowhere {
    fn read<N: Number>(&self, _: GameInput, _: Viewpoint) -> Option<N> {
        None
    }

    fn attribute(&self, _: FighterId, _: Attribute) -> Option<i64> {
        None
    }

    fn stat(&self, _: Subject, _: Stat, _: Viewpoint) -> Option<(&Term, Scope)> {
        None
    }

    fn scope_of_defender(&self, scope: Scope) -> Scope {
        scope
    }

    fn list(&self, _: &Source, _: bool, _: Scope, _: &mut Members) -> u64 {
        0
    }

    fn whole_side(&self, _: &GroupTerm, _: Scope) -> Option<&[FighterId]> {
        None
    }
}

/// In the keys of a blow, whose `self` and `target` are. Their constant stats are then folded in, so that a whole
/// `if(d20 >= target.evasion, 2d6, 0)` can be one table.
pub type Pairing = Option<[Owner; 2]>;

/// Makes the term of one amount or blow.
pub struct Lowering<'a, 's> {
    program: &'a Program<'s>,
    /// The names that the amount's script gives with `let`.
    locals: &'a [&'s str],
    /// That of all that has been lowered.
    pub variety: Variety,
    pairing: Pairing,
    work: u64,
}

impl<'a, 's> Lowering<'a, 's> {
    pub fn new(program: &'a Program<'s>, locals: &'a [&'s str]) -> Self {
        Self { program, locals, variety: Variety::default(), pairing: None, work: 0 }
    }

    pub fn amount(&mut self, amount: &Amount) -> Term {
        match amount.form() {
            AmountForm::Whole(value) => Term::int(value),
            AmountForm::Expr(expr) => self.expr(expr),
        }
    }

    /// `amount` rounded down, and at least `least`.
    pub fn whole(&mut self, amount: &Amount, least: i64) -> Term {
        self.folded(|this| function(Function::Whole(least), this.amount(amount)))
    }

    /// What `make` gives, as a number if nothing in it varies. A fault is left for a run that comes to it.
    fn folded(&mut self, make: impl FnOnce(&mut Self) -> Term) -> Term {
        let outer = std::mem::take(&mut self.variety);
        let mut term = make(self);
        if self.variety.is_none() && term.as_number().is_none() && self.work < MOST_WORK_FOR_FOLDING {
            let no_rolls = &mut Rng::with_seed(0);
            let mut throw = Throw::new(&Nowhere, no_rolls, Scope::OF_STEP);
            term = throw.exactly(&term).map_or(term, |value| Term::number(value.into_rational()));
            self.work += throw.work;
        }
        self.variety.include(outer);
        term
    }

    pub fn expr(&mut self, expr: &Expr) -> Term {
        self.folded(|this| this.unfolded(expr))
    }

    fn unfolded(&mut self, expr: &Expr) -> Term {
        let all_by =
            |operator, parts: &'_ [Expr], this: &mut Self| this.chain(parts.iter().map(|part| (operator, part)));
        match expr {
            Expr::Number(number) | Expr::Percent(number) => Term::number(number.clone()),
            Expr::Name(name) => self.name(name),
            Expr::Parameter(index) => {
                self.variety.reads_argument = true;
                Term::Argument(*index)
            }
            Expr::Dice { count: 1, sides } => self.range(Term::int(1), Term::int(*sides)),
            Expr::Dice { count, sides } => self.dice(Term::int(*count), 1, Term::int(*sides), &[], None),
            Expr::DiceTerm(dice) => {
                let count = self.expr(&dice.count);
                let (lowest_face, highest_face) = match &dice.faces {
                    Faces::UpTo(sides) => (1, self.expr(sides)),
                    Faces::Fudge => (-1, Term::int(1)),
                };
                let success = dice.success.as_ref().map(|success| (success.comparison, self.expr(&success.target)));
                self.dice(count, lowest_face, highest_face, &dice.suffixes, success)
            }
            Expr::Range { low, high } => self.range(Term::int(*low), Term::int(*high)),
            Expr::ComputedRange { low, high } => {
                let [low, high] = [low, high].map(|end| self.folded(|this| function(Function::Floor, this.expr(end))));
                self.range(low, high)
            }
            Expr::Sum(terms) => self.chain(
                terms.iter().map(|term| (if term.subtracted { Operator::Minus } else { Operator::Plus }, &term.expr)),
            ),
            Expr::Product(factors) => self.chain(
                factors
                    .iter()
                    .map(|factor| (if factor.divides { Operator::Over } else { Operator::Times }, &factor.expr)),
            ),
            Expr::Power { base, exponent } => pair(self.expr(base), Operator::Power, self.expr(exponent)),
            Expr::Compare { left, comparison, right, .. } => {
                pair(self.expr(left), Operator::Compare(*comparison), self.expr(right))
            }
            Expr::Min(parts) => all_by(Operator::Min, parts, self),
            Expr::Max(parts) => all_by(Operator::Max, parts, self),
            Expr::And(parts) => all_by(Operator::And, parts, self),
            Expr::Or(parts) => all_by(Operator::Or, parts, self),
            Expr::Abs(part) => function(Function::Abs, self.expr(part)),
            Expr::Floor(part) => function(Function::Floor, self.expr(part)),
            Expr::Ceil(part) => function(Function::Ceil, self.expr(part)),
            Expr::Round(part) => function(Function::Round, self.expr(part)),
            Expr::Not(part) => function(Function::Not, self.expr(part)),
            Expr::Clamp(clamp) => {
                Term::Clamp([&clamp.value, &clamp.low, &clamp.high].map(|part| self.expr(part)).into())
            }
            Expr::If(choice) => {
                Term::If([&choice.condition, &choice.then, &choice.otherwise].map(|part| self.expr(part)).into())
            }
            Expr::Pick(entries) => {
                self.note_roll(Some(entries.len() as u64));
                let weight = |this: &mut Self, weight: &Weight| match weight {
                    Weight::Plain(number) => Term::number(number.clone()),
                    Weight::Computed(expr) => this.expr(expr),
                };
                Term::Pick(entries.iter().map(|entry| [self.expr(&entry.expr), weight(self, &entry.weight)]).collect())
            }
            Expr::Group(group) => Term::Total(self.group(group).into()),
            Expr::Call { define, arguments } => {
                Term::Call(self.body_of(define), arguments.iter().map(|argument| self.expr(argument)).collect())
            }
            Expr::UnsettledCall(_) => unreachable!("the amounts of a scenario are settled"),
        }
    }

    pub fn group(&mut self, group: &Group) -> GroupTerm {
        self.variety.reads_state = true;
        let source = match &group.base {
            GroupBase::Side(side) => Source::Side(*side),
            GroupBase::Allies => Source::Allies,
            GroupBase::Others => Source::Others,
            GroupBase::Foes => Source::Foes,
            GroupBase::Own => Source::One(Subject::Own),
            GroupBase::Target => Source::One(Subject::Target),
            GroupBase::Named(name) => Source::Heroes(self.program.heroes_named(name)),
        };
        let filters = group.filters.iter().map(|filter| filter.map(|amount| self.expr(amount))).collect();
        GroupTerm {
            source,
            is_of_the_fallen: group.is_of_the_fallen,
            filters,
            gives: group.gives.map(|amount| self.expr(amount)),
        }
    }

    fn chain<'e>(&mut self, operands: impl Iterator<Item = (Operator, &'e Expr)>) -> Term {
        let mut rest: Vec<_> = operands.map(|(operator, expr)| (operator, self.expr(expr))).collect();
        let first = if matches!(rest[0].0, Operator::Minus) { Term::int(0) } else { rest.remove(0).1 };
        Term::Chain(first.into(), rest.into())
    }

    fn name(&mut self, name: &Name) -> Term {
        if let Name::Stat(stat) = name {
            self.variety.reads_blow_stat = true;
            return Term::BlowStat(*stat);
        }
        if let Name::Var(var) = name {
            return Term::int(self.program.scenario.vars()[var]);
        }
        if let Some((who, stat)) = name.as_stat_of_fighter() {
            return self.stat_of(self.program.subject(who), stat);
        }
        match (self.program.input(name, self.locals), self.program.constant_max_hp) {
            (GameInput::Whole(Subject::Hero, Attribute::MaxHp), Some(max_hp)) => Term::int(max_hp),
            (input, _) => self.input(input),
        }
    }

    fn stat_of(&mut self, subject: Subject, stat: Stat) -> Term {
        let owner = match (subject, self.pairing) {
            (Subject::Own, Some([owner, _])) | (Subject::Target, Some([_, owner])) => Some(owner),
            _ => None,
        };
        // A step that strikes is nobody's target.
        let fighter = owner.filter(|&owner| self.program.is_fighter(owner));
        let key = fighter.map(|owner| Self::new(self.program, &[]).stat(owner, stat));
        key.filter(|key| key.as_number().is_some()).unwrap_or_else(|| {
            self.variety.reads_state = true;
            Term::StatOf(subject, stat)
        })
    }

    fn input(&mut self, input: GameInput) -> Term {
        self.variety.reads_state = true;
        Term::Input(input)
    }

    fn note_roll(&mut self, values: Option<u64>) {
        self.variety.widest_roll = self.variety.widest_roll.max(values.unwrap_or(1).max(1));
    }

    fn range(&mut self, low: Term, high: Term) -> Term {
        self.note_roll(low.as_int().zip(high.as_int()).map(|(low, high)| high.abs_diff(low)));
        Term::Range([low, high].into())
    }

    fn dice(
        &mut self,
        count: Term,
        lowest_face: i64,
        highest_face: Term,
        suffixes: &[Suffix],
        success: Option<(crate::model::Comparison, Term)>,
    ) -> Term {
        self.note_roll(
            count.as_int().zip(highest_face.as_int()).map(|(count, sides)| count.saturating_mul(sides) as u64),
        );
        Term::Dice(DicePool { count, lowest_face, highest_face, suffixes: suffixes.to_vec(), success }.into())
    }

    /// All uses of a define share one term, since written out they could be far larger than the scenario.
    fn body_of(&mut self, define: &Define) -> Arc<Term> {
        let defines = || self.program.defines.lock().unwrap_or_else(PoisonError::into_inner);
        let reads_a_stat = define.contents.names.iter().any(|name| name.as_stat_of_fighter().is_some());
        let (name, pairing) = (define.name.clone(), self.pairing.filter(|_| reads_a_stat));
        let known = defines().get(&(name.clone(), pairing)).cloned();
        let (body, variety) = known.unwrap_or_else(|| {
            let mut lowering = Self { pairing, ..Self::new(self.program, &[]) };
            let lowered = (Arc::new(lowering.expr(&define.body)), lowering.variety);
            defines().insert((name, pairing), lowered.clone());
            lowered
        });
        self.variety.include(Variety { reads_argument: false, ..variety });
        body
    }

    /// The attack, defense, accuracy or evasion of `owner`, with what the hero has gained.
    pub fn stat(&mut self, owner: Owner, stat: Stat) -> Term {
        let scenario = self.program.scenario;
        let least = if scenario.lets_go_negative(stat.key()) { i64::MIN } else { 0 };
        let written = scenario.fields_of(owner).amount(stat.key()).map_or(Term::int(0), |key| self.whole(key, least));
        let gained = match stat {
            _ if !matches!(owner, Owner::Hero(_)) || !self.program.has_stat_gains => return written,
            Stat::Atk => Attribute::GainedAttack,
            Stat::Def => Attribute::GainedDefense,
            Stat::Acc | Stat::Eva => return written,
        };
        function(
            Function::Whole(least),
            pair(written, Operator::Plus, self.input(GameInput::Whole(Subject::Own, gained))),
        )
    }

    /// The damage of a blow of the usual attack, with 0 for a miss.
    pub fn blow(&mut self, attacker: Owner, defender: Owner) -> Term {
        let scenario = self.program.scenario;
        let keys = scenario.fields_of(attacker);
        let fields_with = |key| if keys.has(key) { keys } else { scenario.rules() };
        let sides = [attacker, defender];
        self.pairing = Some(sides);

        let mut lands = Vec::from_iter(self.chance(keys, Key::HitChance, sides));
        if !keys.has(Key::Damage) {
            let dodges = self.chance(scenario.fields_of(defender), Key::DodgeChance, sides);
            lands.extend(dodges.map(|dodges| function(Function::Not, dodges)));
            lands.extend(self.chance(fields_with(Key::HitFormula), Key::HitFormula, sides));
        }

        let mut damage = self.folded(|this| {
            let exact = match (keys.amount(Key::Damage), fields_with(Key::AttackFormula).amount(Key::AttackFormula)) {
                (Some(damage), _) => this.amount(damage),
                (None, Some(formula)) => this.formula(formula, Key::AttackFormula, sides),
                (None, None) => {
                    pair(this.stat_in_blow(Stat::Atk, sides), Operator::Minus, this.stat_in_blow(Stat::Def, sides))
                }
            };
            function(Function::Whole(0), exact)
        });
        if let Some(is_critical) = self.chance(keys, Key::CritChance, sides) {
            let factor = Term::number(keys.share(Key::CritDamage).unwrap_or(&DEFAULT_CRIT_DAMAGE).clone());
            let factor = Term::If([is_critical, factor, Term::int(1)].into());
            damage = function(Function::Whole(0), pair(damage, Operator::Times, factor));
        }
        lands.into_iter().rfold(damage, |damage, lands| Term::If([lands, damage, Term::int(0)].into()))
    }

    fn stat_in_blow(&mut self, stat: Stat, [attacker, defender]: [Owner; 2]) -> Term {
        if stat.is_attackers() { self.stat(attacker, stat) } else { self.of_defender(|this| this.stat(defender, stat)) }
    }

    /// What `make` gives, as a key of the defender's.
    fn of_defender(&mut self, make: impl FnOnce(&mut Self) -> Term) -> Term {
        let (pairing, outer) = (self.pairing, std::mem::take(&mut self.variety));
        self.pairing = pairing.map(|[attacker, defender]| [defender, attacker]);
        let key = make(self);
        let term = if self.variety.reads_state { Term::OfDefender(key.into()) } else { key };
        self.pairing = pairing;
        self.variety.include(outer);
        term
    }

    /// 1 with the chance under `key`, if there is one, and else 0.
    fn chance(&mut self, fields: &Fields, key: Key, sides: [Owner; 2]) -> Option<Term> {
        let share = match fields.amount(key) {
            Some(formula) => self.formula(formula, key, sides),
            None => Term::number(fields.share(key)?.clone()),
        };
        Some(match share.as_number() {
            Some(share) if *share <= Rational::ZERO => Term::int(0),
            Some(share) if *share >= Rational::ONE => Term::int(1),
            _ => {
                self.note_roll(Some(2));
                Term::Chance(share.into())
            }
        })
    }

    /// Each stat is rolled once for a formula, which is the value of `key`.
    fn formula(&mut self, formula: &Amount, key: Key, sides: [Owner; 2]) -> Term {
        self.folded(|this| {
            let read = Stat::ALL.into_iter().filter(|&stat| formula.reads(&Name::Stat(stat)));
            let stats = read.map(|stat| (stat, this.stat_in_blow(stat, sides))).collect();
            let body = if key == Key::DodgeChance {
                this.of_defender(|this| this.amount(formula))
            } else {
                this.amount(formula)
            };
            this.variety.reads_blow_stat = false;
            Term::WithStats(stats, body.into())
        })
    }
}

fn function(function: Function, part: Term) -> Term {
    Term::Function(function, part.into())
}

fn pair(left: Term, operator: Operator, right: Term) -> Term {
    Term::Chain(left.into(), [(operator, right)].into())
}
