//! From what the choices are worth in many states to a few rules.
//!
//! What a tactic gains or loses is the sum, over the states that it comes to, of how often it comes there times what its
//! choice there is worth. Rules lead to other states than those that they were fitted to. So the states come in
//! *lessons*, each from playing the rules before, and the rules are fitted to them all.

use std::collections::BTreeMap;

use super::learn::{self, AdvicePrices, Example, UNBOUNDED};
use super::tactic::{MoveRule, Occasion, StepAdvice, Tactic, TacticCondition, TacticTest, Topic};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::rules::program::Program;
use crate::rules::referee::{Choice, Visible};

/// A person can keep about so many rules for one hero's moves in mind, and so many for one step.
pub const MAX_RULES_FOR_MOVES: usize = 8;
const MAX_RULES_FOR_STEP: usize = 2;
/// To leave out a step altogether is easy to follow, so any gain that is not rounding is worth it. This is its price,
/// beside that of a comparison.
const PRICE_OF_SKIPPING: f64 = 1e-6;
/// Where the hero must take a move, to have no rule counts as this share of the worst, so that one is made.
const WORTH_WITHOUT_A_RULE: f64 = 0.98;
/// The work of one feature of one example.
const WORK_PER_FEATURE: u64 = WorkMeter::SCALAR;

/// One choice in one state.
pub struct Observation {
    pub occasion: Occasion,
    /// The value of each of the topic's [parts](Advisor::parts), if the state has one.
    pub seen: Vec<Option<i64>>,
    /// What each choice is worth there, times how often that state comes up.
    pub worths: Vec<(Choice, f64)>,
}

impl Observation {
    /// What the worst and the best choice are worth.
    fn extremes(&self) -> (f64, f64) {
        self.worths.iter().fold((f64::INFINITY, 0.0), |(worst, best), &(_, worth)| (worst.min(worth), best.max(worth)))
    }

    pub fn stake(&self) -> f64 {
        stake(self.worths[0].0, self.extremes())
    }
}

pub struct Advisor<'p> {
    program: &'p Program<'p>,
    control: &'p Control,
    observations: BTreeMap<Topic, Vec<Observation>>,
    /// The lessons that those add up to.
    lessons: f64,
    /// That of fitting rules, since the caller last took it.
    pub work: u64,
}

/// How much can be lost among choices with this `first`, of which the worst and the best are worth so much.
pub fn stake(first: Choice, (worst, best): (f64, f64)) -> f64 {
    best - if matches!(first, Choice::Move(_)) { worst * WORTH_WITHOUT_A_RULE } else { worst }
}

/// About `count` of some items, each given with its stake: evenly spaced ones stand for their neighbours, and more where
/// more is at stake. Each comes with the number of items that it stands for.
pub fn thinned<Item>(items: impl Iterator<Item = (Item, f64)> + Clone, count: usize) -> Vec<(Item, f64)> {
    let stakes = items.clone().map(|(_, stake)| stake);
    let are_few = stakes.clone().filter(|&stake| stake > 0.0).nth(count).is_none();
    let spacing = if are_few { 0.0 } else { stakes.sum::<f64>() / count as f64 };
    let mut kept = Vec::new();
    let mut passed = spacing / 2.0;
    for (item, stake) in items {
        if stake > spacing {
            kept.push((item, 1.0));
        } else if passed + stake > spacing {
            kept.push((item, spacing / stake));
            passed += stake - spacing;
        } else {
            passed += stake;
        }
    }
    kept
}

impl<'p> Advisor<'p> {
    pub fn new(program: &'p Program, control: &'p Control) -> Self {
        Self { program, control, observations: BTreeMap::new(), lessons: 0.0, work: 0 }
    }

    /// What a rule on `topic` may read.
    pub fn parts(program: &Program, topic: Topic) -> Vec<Visible> {
        program.visible_parts(if let Topic::Moves(entry) = topic { Some(entry) } else { None })
    }

    pub fn add_lesson(&mut self, observations: impl IntoIterator<Item = Observation>) {
        self.lessons += 1.0;
        for observation in observations {
            self.observations.entry(observation.occasion.topic).or_default().push(observation);
        }
    }

    pub fn forget_all(&mut self) {
        self.lessons = 0.0;
        self.observations.clear();
    }

    /// Lets the lessons so far count half, by keeping every second observation.
    pub fn forget_half(&mut self) {
        self.lessons /= 2.0;
        for observations in self.observations.values_mut() {
            let mut indices = 0..;
            observations.retain(|_| indices.next().is_some_and(|index| index % 2 == 0));
        }
    }

    /// The tactic that does best on all lessons, if each rule and each comparison has this `price`. Where the worths are
    /// sampled it is at least so many times their `noise`, or luck alone would make rules.
    pub fn tactic(&mut self, price: f64, noise: f64) -> Result<Tactic> {
        let mut tactic = Tactic::default();
        for topic in Vec::from_iter(self.observations.keys().copied()) {
            self.control.check()?;
            let price = self.price_on(topic, price, noise);
            match topic {
                Topic::Moves(entry) => _ = tactic.heroes.insert(entry, self.rules_for_moves(entry, price)),
                Topic::Step(step) => {
                    tactic.steps.extend(self.advice_for_step(step, price).map(|advice| (step, advice)))
                }
            }
        }
        Ok(tactic)
    }

    /// Changes to the `rules` of the hero at `entry` that each seem to gain: a rule to take out, and one to put in.
    pub fn amendments(
        &mut self,
        entry: usize,
        rules: &[MoveRule],
        price: f64,
        noise: f64,
    ) -> Result<Vec<(Option<MoveRule>, MoveRule)>> {
        self.control.check()?;
        let topic = Topic::Moves(entry);
        if !self.observations.contains_key(&topic) {
            return Ok(Vec::new());
        }
        let price = self.price_on(topic, price, noise);
        let is_unused = |&index: &usize| rules.iter().all(|rule| rule.index != index);
        let mut order: Vec<_> =
            (0..self.moves_of(entry)).filter(is_unused).chain(rules.iter().map(|rule| rule.index)).collect();
        order.dedup();
        let parts = self.telling_parts(topic);
        let for_the_learner = |rule: &MoveRule| {
            let bounds_of = |&(_, part): &(usize, Visible)| {
                rule.when.0.iter().filter(|test| test.part == part).fold(UNBOUNDED, |all, test| all.meet(test.bounds))
            };
            let option = order.iter().position(|&index| index == rule.index).expect("the order has all moves");
            learn::Rule { option, bounds: parts.iter().map(bounds_of).collect() }
        };
        let examples = self.examples(topic, &order, |observed| features(observed, &parts));
        let present: Vec<_> = rules.iter().map(for_the_learner).collect();
        let (amendments, effort) = learn::amendments(&examples, &present, AdvicePrices { rule: price, bound: price });
        self.work += effort * WORK_PER_FEATURE;
        let in_moves = |learn::Amendment { replaced, rule }| {
            let new = MoveRule { index: order[rule.option], when: self.condition(&parts, &rule) };
            (replaced.map(|index| rules[index].clone()), new)
        };
        Ok(amendments.into_iter().map(in_moves).collect())
    }

    fn price_on(&self, topic: Topic, price: f64, noise: f64) -> f64 {
        let extremes = self.observations[&topic].iter().map(Observation::extremes);
        (price * self.lessons).max(noise * extremes.map(|(worst, best)| (best - worst).powi(2)).sum::<f64>().sqrt())
    }

    fn moves_of(&self, entry: usize) -> usize {
        self.program.scenario.heroes()[entry].moves().len()
    }

    /// An earlier rule hides a later one, so the moves are also tried with those first that are least often the best.
    fn rules_for_moves(&mut self, entry: usize, price: f64) -> Vec<MoveRule> {
        let topic = Topic::Moves(entry);
        let parts = self.telling_parts(topic);
        let listed: Vec<_> = (0..self.moves_of(entry)).collect();
        let mut by_rarity = listed.clone();
        by_rarity.sort_by_cached_key(|&index| {
            let is_best =
                |observed: &&Observation| observed.worths.contains(&(Choice::Move(index), observed.extremes().1));
            self.observations[&topic].iter().filter(is_best).count()
        });
        let mut orders = vec![listed, by_rarity];
        orders.dedup();

        let mut best = (f64::NEG_INFINITY, Vec::new());
        for order in orders {
            let examples = self.examples(topic, &order, |observed| features(observed, &parts));
            let fit = learn::fit(&examples, MAX_RULES_FOR_MOVES, AdvicePrices { rule: price, bound: price });
            self.work += fit.effort * WORK_PER_FEATURE;
            if fit.profit > best.0 + price {
                let in_moves =
                    |rule: &learn::Rule| MoveRule { index: order[rule.option], when: self.condition(&parts, rule) };
                best = (fit.profit, fit.rules.iter().map(in_moves).collect());
            }
        }
        best.1
    }

    fn advice_for_step(&mut self, step: usize, price: f64) -> Option<StepAdvice> {
        let topic = Topic::Step(step);
        let parts = self.telling_parts(topic);
        let prices = AdvicePrices { rule: PRICE_OF_SKIPPING * price, bound: price };
        let fit =
            learn::fit(&self.examples(topic, &[0], |observed| features(observed, &parts)), MAX_RULES_FOR_STEP, prices);
        let by_count = learn::fit(&self.examples(topic, &[0], |observed| vec![observed.occasion.repeat]), 1, prices);
        self.work += (fit.effort + by_count.effort) * WORK_PER_FEATURE;
        let conditions: Vec<_> = fit.rules.iter().map(|rule| self.condition(&parts, rule)).collect();
        match by_count.rules.first().map(|rule| rule.bounds[0].low) {
            Some(first_skipped @ 2..) if by_count.profit >= fit.profit => {
                Some(StepAdvice::AtMost(first_skipped as u64 - 1))
            }
            _ if conditions.is_empty() => None,
            _ if conditions.contains(&TacticCondition::ALWAYS) => Some(StepAdvice::Never),
            _ => Some(StepAdvice::SkipWhen(conditions)),
        }
    }

    /// The parts that are known in all observations, and are not the same in all. Each comes with its index there.
    fn telling_parts(&self, topic: Topic) -> Vec<(usize, Visible)> {
        let observations = &self.observations[&topic];
        let is_telling = |&(index, _): &(usize, Visible)| {
            let mut values = observations.iter().map(|observed| observed.seen[index]);
            values.clone().all(|value| value.is_some()) && values.any(|value| value != observations[0].seen[index])
        };
        Self::parts(self.program, topic).into_iter().enumerate().filter(is_telling).collect()
    }

    /// The options are the hero's moves in this `order`, or for a step just to skip it.
    fn examples(&self, topic: Topic, order: &[usize], features_of: impl Fn(&Observation) -> Vec<i64>) -> Vec<Example> {
        let example = |observed: &Observation| {
            let worth_of = |choices: [Choice; 2]| {
                observed.worths.iter().find(|(choice, _)| choices.contains(choice)).map(|&(_, worth)| worth)
            };
            Example {
                features: features_of(observed),
                worths: order.iter().map(|&index| worth_of([Choice::Move(index), Choice::SkipStep])).collect(),
                usual_worth: worth_of([Choice::FallBack, Choice::TakeStep])
                    .unwrap_or_else(|| observed.extremes().0 * WORTH_WITHOUT_A_RULE),
            }
        };
        self.observations[&topic].iter().map(example).collect()
    }

    fn condition(&self, parts: &[(usize, Visible)], rule: &learn::Rule) -> TacticCondition {
        let bounded = parts.iter().zip(&rule.bounds).filter(|&(_, &bounds)| bounds != UNBOUNDED);
        let test = |(&(_, part), &bounds)| TacticTest { part, name: self.program.name_of(part), bounds };
        TacticCondition(bounded.map(test).collect())
    }
}

fn features(observed: &Observation, parts: &[(usize, Visible)]) -> Vec<i64> {
    parts.iter().filter_map(|&(index, _)| observed.seen[index]).collect()
}
