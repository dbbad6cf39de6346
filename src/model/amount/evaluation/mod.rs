//! The walk over the syntax tree of one amount.
//!
//! Every die, range and pick is rolled anew, so the parts of a tree are independent, and the
//! outcomes of a node follow from those of its children. [`cases`] deals with the exceptions.

mod cases;
mod outcomes;
mod points;
mod rolled_dice;
mod rolls;
mod sums;

use cases::check_case_count;
pub use cases::{Cases, Mixture};
pub use outcomes::Outcomes;
use outcomes::Outcomes::Fixed;
pub use rolled_dice::RolledDice;

use super::expr::{Clamp, Comparison, Conditional, Define, Expr, Factor, Name, Stat};
use super::group::Group;
use super::vocabulary::{Vars, unknown_var};
use super::{Amount, AmountForm};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Dice, DiceCache, Distribution, NoPower, Rational, Workspace};
use crate::text::{quoted, shortened};

/// The work of multiplying one value by a factor.
const WORK_PER_PRODUCT: u64 = 10 * WorkMeter::SCALAR;
/// The work of going into the body of a define once.
const WORK_PER_CASE: u64 = 30 * WorkMeter::SCALAR;
/// A message shows so many characters of a number.
const MAX_DIGITS_SHOWN: usize = 30;
/// The message about a fault shows the values of at most this many names.
const MAX_NAMES_SHOWN: usize = 8;

/// What a formula reads as `atk`, `def`, `acc` and `eva`. Each is 0 until it is set.
#[derive(Clone, Default)]
pub struct FormulaStats {
    rolls: [Outcomes; Stat::ALL.len()],
}

impl FormulaStats {
    pub fn get(&self, stat: Stat) -> &Outcomes {
        &self.rolls[stat as usize]
    }

    pub fn set(&mut self, stat: Stat, roll: impl Into<Outcomes>) {
        self.rolls[stat as usize] = roll.into();
    }
}

/// Gives what `count` or `sum` comes to, from the stats of a blow and the arguments of the enclosing define.
pub type Totals<'s> = dyn Fn(&Group, [i64; Stat::ALL.len()], &[Rational]) -> Result<Rational> + 's;

/// What an amount reads of a run.
#[derive(Default)]
pub struct State<'s> {
    /// The values of the names that [are state](Name::is_state). An error is raised only if its name is read.
    pub values: Vec<(Name, Result<Outcomes>)>,
    pub totals: Option<Box<Totals<'s>>>,
}

/// One amount, and all that it takes to evaluate it but the stats.
pub struct Evaluation<'a, 's> {
    pub amount: &'a Amount,
    pub max_hp: i64,
    pub vars: &'a Vars,
    pub state: &'a State<'a>,
    pub dice: &'a mut RolledDice<'s>,
    pub workspace: &'a mut Workspace,
}

impl Amount {
    /// The value, not rounded, of an amount that does not roll and reads only vars.
    pub(crate) fn exact(&self, vars: &Vars) -> Result<Rational> {
        if let Some(value) = self.as_whole() {
            return Ok(Rational::int(value));
        }
        let no_dice = DiceCache::default();
        let dice = &mut RolledDice::new(&no_dice);
        let workspace = &mut Workspace::new(&Control::new());
        Evaluation { amount: self, max_hp: 0, vars, state: &State::default(), dice, workspace }.exact()
    }
}

/// What a part of an amount reads, beside the vars, the state and max HP.
#[derive(Clone, Copy)]
struct Frame<'f> {
    stats: &'f FormulaStats,
    /// The define whose body the part is in.
    define: Option<&'f Define>,
    /// The value of each of its parameters.
    arguments: &'f [Outcomes],
    /// How many times the calls around the part evaluate it, at most.
    repeats: usize,
}

/// An operation that joins two independent parts.
type Join = fn(Outcomes, Outcomes, &mut Workspace) -> Result<Outcomes>;

/// A part of a sum, a `max` or a `min`.
struct Operand<'e> {
    expr: &'e Expr,
    negated: bool,
}

impl Evaluation<'_, '_> {
    /// What the amount can come to. Each reading of a stat counts as a roll of its own.
    pub fn outcomes(&mut self, stats: &FormulaStats) -> Result<Outcomes> {
        match self.amount.form() {
            AmountForm::Whole(value) => Ok(Fixed(Rational::int(value))),
            AmountForm::Expr(expr) => self.evaluate(expr, Frame { stats, define: None, arguments: &[], repeats: 1 }),
        }
    }

    /// The value, not rounded, of an amount that does not roll and reads no stat.
    pub fn exact(&mut self) -> Result<Rational> {
        match self.outcomes(&FormulaStats::default())? {
            Fixed(number) => Ok(number),
            _ => Err(Error::invalid("this amount must not roll")),
        }
    }

    /// The chance that `part` of the amount holds as a condition. It reads no stat.
    pub fn truth_of(&mut self, part: &Expr) -> Result<Chance> {
        self.truth(part, Frame { stats: &FormulaStats::default(), define: None, arguments: &[], repeats: 1 })
    }

    fn evaluate(&mut self, expr: &Expr, frame: Frame) -> Result<Outcomes> {
        let outcomes = match expr {
            Expr::Number(number) | Expr::Percent(number) => return Ok(Fixed(number.clone())),
            Expr::Name(name) => self.value_of(name, frame)?,
            Expr::Parameter(index) => frame.arguments[*index].clone(),
            Expr::Dice { count, sides } => {
                Outcomes::whole(self.dice.total(Dice::plain(*count, *sides), self.workspace)?)
            }
            Expr::DiceTerm(term) => self.dice_term(term, frame)?,
            Expr::ComputedRange { low, high } => self.range(low, high, frame)?,
            Expr::Range { low, high } => Outcomes::whole(Distribution::uniform(*low, *high)?.into()),
            Expr::Sum(terms) if terms.len() > sums::FEW_TERMS => self.long_sum(terms, frame)?,
            Expr::Sum(terms) => {
                let operands = terms.iter().map(|term| Operand { expr: &term.expr, negated: term.subtracted });
                self.join_all(operands, Outcomes::plus, frame)?
            }
            Expr::Product(factors) => self.product(factors, frame)?,
            Expr::Power { base, exponent } => self.power(base, exponent, frame)?,
            Expr::Abs(part) => self.evaluate(part, frame)?.abs()?,
            Expr::Clamp(clamp) => self.clamp(clamp, frame)?,
            Expr::Max(parts) => {
                let operands = parts.iter().map(|expr| Operand { expr, negated: false });
                self.join_all(operands, Outcomes::max, frame)?
            }
            Expr::Min(parts) => {
                // min(a, b) = −max(−a, −b)
                let operands = parts.iter().map(|expr| Operand { expr, negated: true });
                self.join_all(operands, Outcomes::max, frame)?.negated()
            }
            Expr::Floor(part) => self.evaluate(part, frame)?.floor(),
            Expr::Ceil(part) => self.evaluate(part, frame)?.ceil(),
            Expr::Round(part) => self.evaluate(part, frame)?.round(self.workspace)?,
            Expr::Compare { .. } | Expr::Not(_) | Expr::And(_) | Expr::Or(_) => {
                Outcomes::of_truth(self.truth(expr, frame)?)
            }
            Expr::If(conditional) => self.conditional(conditional, frame)?,
            Expr::Pick(entries) => self.pick(entries, frame)?,
            Expr::Group(group) => Fixed(self.total(group, frame)?),
            Expr::Call { define, arguments } => self.call(define, arguments, frame)?,
            Expr::UnsettledCall(call) => {
                return Err(Error::invalid(format!("there is no function {}", quoted(&call.name))));
            }
        };
        self.workspace.meter.charge(outcomes.len() as u64 * WorkMeter::SCALAR)?;
        Ok(outcomes)
    }

    fn value_of(&self, name: &Name, frame: Frame) -> Result<Outcomes> {
        Ok(match name {
            Name::MaxHp => Fixed(Rational::int(self.max_hp)),
            Name::Stat(stat) => frame.stats.get(*stat).clone(),
            Name::Var(name) => match self.vars.get(name) {
                Some(&value) => Fixed(Rational::int(value)),
                None => return Err(unknown_var(name, self.vars)),
            },
            Name::State(_) | Name::Group(_) | Name::FightTime | Name::Dealt | Name::Let(_) => {
                match self.state.values.iter().find(|(known, _)| known == name) {
                    Some((_, value)) => value.clone()?,
                    None => return Err(Error::invalid(format!("{} has no value here", quoted(name.as_str())))),
                }
            }
        })
    }

    /// The stats and arguments that a group reads are tried value by value, so those that still roll are not read.
    fn total(&self, group: &Group, frame: Frame) -> Result<Rational> {
        let totals = self.state.totals.as_ref().ok_or_else(|| Error::invalid("a group has no members here"))?;
        let fixed = |outcomes: &Outcomes| if let Fixed(value) = outcomes { value.clone() } else { Rational::ZERO };
        let stats = Stat::ALL.map(|stat| fixed(frame.stats.get(stat)).as_int().unwrap_or(0));
        totals(group, stats, &frame.arguments.iter().map(fixed).collect::<Vec<_>>())
    }

    /// Joins the operands from left to right.
    fn join_all<'e>(
        &mut self,
        mut operands: impl Iterator<Item = Operand<'e>>,
        join: Join,
        frame: Frame,
    ) -> Result<Outcomes> {
        let Some(first) = operands.next() else { return Ok(Fixed(Rational::ZERO)) };
        let mut joined = self.operand(first, frame)?;
        for operand in operands {
            let next = self.operand(operand, frame)?;
            self.workspace.meter.charge(joined.len() as u64 * WorkMeter::SCALAR)?;
            joined = join(joined, next, self.workspace)?;
        }
        Ok(joined)
    }

    fn operand(&mut self, operand: Operand, frame: Frame) -> Result<Outcomes> {
        let outcomes = self.evaluate(operand.expr, frame)?;
        Ok(if operand.negated { outcomes.negated() } else { outcomes })
    }

    fn product(&mut self, factors: &[Factor], frame: Frame) -> Result<Outcomes> {
        let mut product = self.evaluate(&factors[0].expr, frame)?;
        for Factor { divides, expr } in &factors[1..] {
            let mut factor = self.evaluate(expr, frame)?;
            if *divides {
                factor = factor.inverted(self.workspace)?.ok_or_else(|| self.division_by_zero(frame))?;
            }
            self.workspace.meter.charge(product.len() as u64 * WORK_PER_PRODUCT)?;
            product = product.times(factor, self.workspace)?;
        }
        Ok(product)
    }

    fn power(&mut self, base: &Expr, exponent: &Expr, frame: Frame) -> Result<Outcomes> {
        let base = self.evaluate(base, frame)?;
        let exponent = self.evaluate(exponent, frame)?;
        base.power(exponent, self.workspace)?.map_err(|reason| match reason {
            NoPower::DivisionByZero => self
                .fault("divides by zero, as a negative power of 0,", frame)
                .with_help("guard the base, as in `max(1, x)^-1`"),
            NoPower::EvenRootOfNegative => self
                .fault("takes a root of a negative number", frame)
                .with_help("guard the number, as in `sqrt(max(0, x))`"),
            NoPower::TooLong => Error::limit(
                "a power in this amount is past the limit of about 5,000 digits, or 300 in it and its base if it is not exact",
            ),
        })
    }

    fn clamp(&mut self, clamp: &Clamp, frame: Frame) -> Result<Outcomes> {
        let value = self.evaluate(&clamp.value, frame)?;
        let low = self.evaluate(&clamp.low, frame)?;
        let high = self.evaluate(&clamp.high, frame)?;
        if low.clone().compare(Comparison::Greater, high.clone(), self.workspace)?.possible() {
            let help = "the order is `clamp(x, low, high)`; to let the low bound win, write `max(low, min(x, high))`";
            return Err(self.fault("has a clamp whose low bound is above its high one", frame).with_help(help));
        }
        let raised = value.max(low, self.workspace)?;
        // min(a, b) = −max(−a, −b)
        Ok(raised.negated().max(high.negated(), self.workspace)?.negated())
    }

    /// The chance that a condition holds.
    fn truth(&mut self, condition: &Expr, frame: Frame) -> Result<Chance> {
        match condition {
            Expr::Compare { left, comparison, right, .. } => {
                let left = self.evaluate(left, frame)?;
                let right = self.evaluate(right, frame)?;
                left.compare(*comparison, right, self.workspace)
            }
            Expr::Not(part) => Ok(self.truth(part, frame)?.not()),
            Expr::And(parts) => self.all(parts, |holds| holds, frame),
            // One holds unless all fail.
            Expr::Or(parts) => Ok(self.all(parts, Chance::not, frame)?.not()),
            _ => self.truth_of_number(condition, frame),
        }
    }

    /// The chance that all `conditions` turn out as `wanted` says. One that is never reached is not evaluated.
    fn all(&mut self, conditions: &[Expr], wanted: fn(Chance) -> Chance, frame: Frame) -> Result<Chance> {
        let mut so_far = Chance::ALWAYS;
        for condition in conditions {
            if so_far.possible() {
                so_far = so_far.and(wanted(self.truth(condition, frame)?));
            }
        }
        Ok(so_far)
    }

    fn truth_of_number(&mut self, condition: &Expr, frame: Frame) -> Result<Chance> {
        let points = self.evaluate(condition, frame)?.into_points(self.workspace)?;
        if let Some(fraction) = points.iter().find(|point| !point.value.is_whole()) {
            let problem = format!("has a fraction, {}, as a condition", shown(&fraction.value));
            let help =
                "for a chance, compare a roll: `d3 == 1` holds one time in three, and `d100 <= 30` 30% of the time";
            return Err(self.fault(&problem, frame).with_help(help));
        }
        let truth = |value: &Rational| if *value == Rational::ZERO { Chance::NEVER } else { Chance::ALWAYS };
        Ok(Chance::mean(points.iter().map(|point| (truth(&point.value), point.weight))))
    }

    fn conditional(&mut self, conditional: &Conditional, frame: Frame) -> Result<Outcomes> {
        let Conditional { condition, then, otherwise } = conditional;
        let holds = self.truth(condition, frame)?;
        self.one_of([(then, holds.yes), (otherwise, holds.no)].into_iter(), frame)
    }

    /// Each argument is rolled once, so one that the body reads twice is tried value by value.
    fn call(&mut self, define: &Define, given: &[Expr], frame: Frame) -> Result<Outcomes> {
        let mut arguments = Vec::with_capacity(given.len());
        let mut by_value = Vec::new();
        for (index, argument) in given.iter().enumerate() {
            arguments.push(self.evaluate(argument, frame)?);
            if define.parameter_reads[index] > 1 && !arguments[index].is_fixed() {
                by_value.push(index);
            }
        }
        let cases = Cases::of(by_value.iter().map(|&index| &arguments[index]), self.workspace)?;
        let repeats = check_case_count(frame.repeats.saturating_mul(cases.count()))?;
        let mut mixture = Mixture::default();
        for case in 0..cases.count() {
            let probability = cases.enter(case, |roll, value| arguments[by_value[roll]] = value);
            let outcomes =
                self.evaluate(&define.body, Frame { define: Some(define), arguments: &arguments, repeats, ..frame })?;
            self.workspace.meter.charge(WORK_PER_CASE)?;
            mixture.add(outcomes, probability, self.workspace)?;
        }
        mixture.finish(self.workspace)
    }

    /// One of `choices`, each with the probability beside it. One that cannot be taken is not
    /// evaluated, so it can be no error.
    fn one_of<'e>(
        &mut self,
        choices: impl ExactSizeIterator<Item = (&'e Expr, f64)>,
        frame: Frame,
    ) -> Result<Outcomes> {
        let mut parts = Vec::with_capacity(choices.len());
        let mut values = 0;
        for (expr, probability) in choices.filter(|&(_, probability)| probability > 0.0) {
            let part = self.evaluate(expr, frame)?;
            values += part.len();
            parts.push((part, probability));
            if values > limits::VALUES {
                // Mixing merges equal values, which bounds the memory.
                parts = vec![(Outcomes::mix(parts, self.workspace)?, 1.0)];
                values = 0;
            }
        }
        Outcomes::mix(parts, self.workspace)
    }

    fn division_by_zero(&self, frame: Frame) -> Error {
        self.fault("divides by zero", frame).with_help("guard the divisor, as in `x / max(1, y)`")
    }

    /// The error that says of the amount that it has this `problem`, with the values that lead to it.
    fn fault(&self, problem: &str, frame: Frame) -> Error {
        let mut subject = quoted(&self.amount.to_string());
        let mut values = Vec::new();
        if let Some(define) = frame.define {
            subject = format!("the define {}, as used in {subject},", quoted(&define.name));
            values.extend(define.parameters.iter().map(Box::as_ref).zip(frame.arguments.iter().cloned()));
        }
        let names = frame.define.map_or(self.amount.names(), |define| &define.contents.names);
        for name in names {
            values.extend(self.value_of(name, frame).ok().map(|value| (name.as_str(), value)));
        }
        let known = values.iter().filter_map(|(name, value)| match value {
            Fixed(value) => Some(format!("{name} = {}", shown(value))),
            _ => None,
        });
        let known = known.take(MAX_NAMES_SHOWN).collect::<Vec<_>>().join(", ");
        if known.is_empty() {
            return Error::invalid(format!("{subject} {}", problem.trim_end_matches(',')));
        }
        Error::invalid(format!("{subject} {problem} with {known}"))
    }
}

/// A number, short enough for a message.
fn shown(number: &Rational) -> String {
    shortened(&number.to_string(), MAX_DIGITS_SHOWN)
}
