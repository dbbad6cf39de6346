//! Makes advice easier to follow, and better, by trying small changes to it.
//!
//! A tactic has a *burden*: about the number of things that a person must keep in mind. A change is kept if it gains more
//! than the price of the burden that it adds, or loses less than that of the burden that it takes away.

use super::advisor::MAX_RULES_FOR_MOVES;
use super::learn::UNBOUNDED;
use super::tactic::{MoveRule, StepAdvice, Tactic, TacticCondition, TacticTest};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Interval;
use crate::model::{Fields, Key, Scenario};
use crate::rules::program::Program;

/// One more rule or comparison must gain this share of what is at stake.
pub const PRICE: f64 = 0.002;
/// The burden of each digit of a bound after its first, beside that of the comparison. A last 5 counts half.
const BURDEN_OF_A_DIGIT: f64 = 0.15;
/// Numbers up to this are all as easy to remember.
const SMALL_NUMBER: i64 = 20;
/// What is added for an HP that is bounded on both sides, which is mostly an accident of the numbers and seldom a reason.
const BURDEN_OF_A_WINDOW: f64 = 2.0;
/// A bound is moved by at most one part in so many, and by at least one in so many.
const PARTS_OF_A_MOVE: [i64; 2] = [3, 100];

/// Compares tactics with the best so far, the *champion*.
pub trait Judge {
    /// Whether `tactic` gives more than the champion and this `handicap`. If so, it is the champion from now on.
    fn prefers(&mut self, tactic: &Tactic, handicap: f64) -> Result<bool>;

    /// All that it has taken.
    fn work(&self) -> u64;
}

pub struct Contest<'s, J> {
    scenario: &'s Scenario,
    pub judge: J,
    pub champion: Tactic,
    /// That of a burden of 1.
    pub price: f64,
    /// Whether a tactic may win by being simpler alone. That gives up a step which nothing has yet been saved for.
    pub simplifies: bool,
    /// Those that have lost, which need not be tried again while the judge is the same.
    pub beaten: Vec<Tactic>,
}

impl<'s, J: Judge> Contest<'s, J> {
    /// The first champion of `judge` must be play as written.
    pub fn new(scenario: &'s Scenario, judge: J, price: f64) -> Self {
        Self { scenario, judge, champion: Tactic::default(), price, simplifies: true, beaten: Vec::new() }
    }

    /// Says whether `tactic` becomes the champion.
    pub fn enter(&mut self, tactic: Tactic) -> Result<bool> {
        let handicap = self.price * (self.burden(&tactic) - self.burden(&self.champion));
        self.enter_with(tactic, if self.simplifies { handicap } else { handicap.max(0.0) })
    }

    /// Restates the rules of each hero who plays as written, so that they can be changed, unless that loses anything.
    pub fn adopt_own_rules(&mut self, program: &Program) -> Result<()> {
        let heroes = self.scenario.heroes();
        for entry in (0..heroes.len()).filter(|&entry| heroes.copies(entry) > 0 && !heroes[entry].moves().is_empty()) {
            if !self.champion.heroes.contains_key(&entry) {
                let restated = Change::Hero(entry, MoveRule::like_those_of(program, entry));
                self.enter_with(restated.applied_to(&self.champion), -self.price)?;
            }
        }
        Ok(())
    }

    /// Enters the champion with a `new` rule for the hero at `entry`, and without an `old` one.
    pub fn amend(&mut self, entry: usize, old: Option<MoveRule>, new: MoveRule) -> Result<()> {
        let mut rules = self.champion.heroes[&entry].clone();
        rules.insert(rules.iter().position(|rule| rule.index == new.index).unwrap_or(0), new);
        if let Some(place) = rules.iter().position(|rule| Some(rule) == old.as_ref()) {
            rules.remove(place);
        }
        if rules.len() <= MAX_RULES_FOR_MOVES {
            self.enter(Change::Hero(entry, rules).applied_to(&self.champion))?;
        }
        Ok(())
    }

    fn enter_with(&mut self, mut tactic: Tactic, handicap: f64) -> Result<bool> {
        if tactic == self.champion || self.beaten.contains(&tactic) {
            return Ok(false);
        }
        let wins = self.judge.prefers(&tactic, handicap)?;
        if wins {
            std::mem::swap(&mut self.champion, &mut tactic);
        }
        self.beaten.push(tactic);
        Ok(wins)
    }

    /// Tries changes to the champion in turn, until none is kept or they have taken about so much `work`.
    pub fn polish(&mut self, work: u64) -> Result<()> {
        let end = self.judge.work().saturating_add(work);
        let mut changes = self.changes();
        let mut next = 0;
        let mut losses_in_a_row = 0;
        while losses_in_a_row < changes.len() && self.judge.work() < end {
            next %= changes.len();
            if self.enter(changes[next].applied_to(&self.champion))? {
                changes = self.changes();
                losses_in_a_row = 0;
            } else {
                next += 1;
                losses_in_a_row += 1;
            }
        }
        Ok(())
    }

    fn burden(&self, tactic: &Tactic) -> f64 {
        let of_hero = |(entry, hero): (usize, &Fields)| match tactic.heroes.get(&entry) {
            Some(rules) => rules.iter().map(|rule| 1.0 + burden_of(&rule.when)).sum::<f64>(),
            None => hero.moves().iter().map(|own| if own.has(Key::When) { 2.0 } else { 1.0 }).sum(),
        };
        let of_step = |advice: &StepAdvice| match advice {
            StepAdvice::SkipWhen(conditions) => conditions.iter().map(burden_of).sum(),
            StepAdvice::Never | StepAdvice::AtMost(_) | StepAdvice::OnlyAt(_) => 0.0,
        };
        self.scenario.heroes().iter().enumerate().map(of_hero).chain(tactic.steps.values().map(of_step)).sum()
    }

    fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (&entry, rules) in &self.champion.heroes {
            let others = other_rules(rules, self.scenario.heroes()[entry].moves().len());
            changes.extend(others.into_iter().map(|rules| Change::Hero(entry, rules)));
        }
        for (&step, advice) in &self.champion.steps {
            let StepAdvice::SkipWhen(conditions) = advice else { continue };
            let mut add = |advice| changes.push(Change::Step(step, advice));
            for (place, condition) in conditions.iter().enumerate() {
                let others = [&conditions[..place], &conditions[place + 1..]].concat();
                add((!others.is_empty()).then_some(StepAdvice::SkipWhen(others)));
                for when in variations(condition) {
                    let is_always = when == TacticCondition::ALWAYS;
                    add(Some(if is_always {
                        StepAdvice::Never
                    } else {
                        StepAdvice::SkipWhen(replaced(conditions, place, when))
                    }));
                }
            }
        }
        changes
    }
}

/// Other advice on one topic, or none.
enum Change {
    Hero(usize, Vec<MoveRule>),
    Step(usize, Option<StepAdvice>),
}

impl Change {
    fn applied_to(&self, tactic: &Tactic) -> Tactic {
        let mut changed = tactic.clone();
        match self {
            Self::Hero(entry, rules) => _ = changed.heroes.insert(*entry, rules.clone()),
            Self::Step(step, Some(advice)) => _ = changed.steps.insert(*step, advice.clone()),
            Self::Step(step, None) => _ = changed.steps.remove(step),
        }
        changed
    }
}

/// The `rules` of a hero with so many `moves`, with one left out or varied, a move first that was not, or one more move.
fn other_rules(rules: &[MoveRule], moves: usize) -> Vec<Vec<MoveRule>> {
    let mut all = Vec::new();
    for (place, rule) in rules.iter().enumerate() {
        all.push([&rules[..place], &rules[place + 1..]].concat());
        all.extend(variations(&rule.when).into_iter().map(|when| replaced(rules, place, MoveRule { when, ..*rule })));
    }
    for index in 0..moves {
        let (own, others): (Vec<_>, Vec<_>) = rules.iter().cloned().partition(|rule| rule.index == index);
        if !own.is_empty() {
            all.push([own, others].concat());
        } else if rules.len() < MAX_RULES_FOR_MOVES {
            let always = vec![MoveRule { index, when: TacticCondition::ALWAYS }];
            all.extend([[&others[..], &always].concat(), [always, others].concat()]);
        }
    }
    all
}

fn replaced<Item: Clone>(items: &[Item], place: usize, item: Item) -> Vec<Item> {
    let mut items = items.to_vec();
    items[place] = item;
    items
}

/// `condition` with one bound left out, or moved to a round number nearby.
fn variations(condition: &TacticCondition) -> Vec<TacticCondition> {
    let mut all = Vec::new();
    for (place, test) in condition.0.iter().enumerate() {
        let Interval { low, high } = test.bounds;
        let lows = instead_of(low, UNBOUNDED.low).map(|low| Interval::new(low, high));
        let highs = instead_of(high, UNBOUNDED.high).map(|high| Interval::new(low, high));
        // No part of the state is below 0.
        for bounds in lows.chain(highs).filter(|bounds| !bounds.is_empty() && bounds.high >= 0 && bounds.low != 0) {
            let mut tests = replaced(&condition.0, place, TacticTest { bounds, ..test.clone() });
            tests.retain(|test| test.bounds != UNBOUNDED);
            all.push(TacticCondition(tests));
        }
    }
    all
}

/// The bound that is `absent`, and the next multiples on each side of `bound` of 1, 5, 10, 50 and so on, the roundest first.
fn instead_of(bound: i64, absent: i64) -> impl Iterator<Item = i64> {
    let [most, least] = PARTS_OF_A_MOVE.map(|parts| bound / parts);
    let powers = (0..bound.max(1).ilog10()).rev().map(|exponent| 10_i64.pow(exponent));
    let units = powers.flat_map(|power| [10 * power, 5 * power]).chain([1]);
    let units = units.filter(move |&unit| unit >= least && unit <= most.max(1));
    let nearby =
        units.flat_map(move |unit| [(bound - 1).div_euclid(unit) * unit, (bound / unit + 1).saturating_mul(unit)]);
    let nearby = nearby.filter(|&near| near <= limits::AMOUNT);
    (bound != absent).then(|| [absent].into_iter().chain(nearby)).into_iter().flatten()
}

fn burden_of(condition: &TacticCondition) -> f64 {
    let of_test = |&TacticTest { part, bounds, .. }: &TacticTest| {
        let ends = [(bounds.low, UNBOUNDED.low), (bounds.high, UNBOUNDED.high)];
        let given = ends.into_iter().filter(|(end, absent)| end != absent).map(|(end, _)| end);
        let is_window = part.is_in_hp() && given.clone().count() == 2;
        given.map(|end| 1.0 + BURDEN_OF_A_DIGIT * further_digits(end)).sum::<f64>()
            + if is_window { BURDEN_OF_A_WINDOW } else { 0.0 }
    };
    condition.0.iter().map(of_test).sum()
}

/// 0 for 300, 0.5 for 350, 1 for 370 and 2 for 374.
fn further_digits(mut number: i64) -> f64 {
    if number <= SMALL_NUMBER {
        return 0.0;
    }
    while number % 10 == 0 {
        number /= 10;
    }
    f64::from(number.ilog10()) - if number > 10 && number % 5 == 0 { 0.5 } else { 0.0 }
}
