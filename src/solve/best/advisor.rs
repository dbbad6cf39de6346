//! From the values of all states to a few rules.
//!
//! What a tactic loses against best play is the sum, over the states that it comes to, of how often it comes there
//! times what its choice there loses. So the rules are fitted to the states that best play comes to. Rules lead to
//! other states than best play does, so those are then added, and the rules are fitted again.

use std::collections::BTreeMap;

use super::learn::{self, AdvicePrices, Example, UNBOUNDED};
use super::options::Options;
use super::space::{Space, State};
use super::tactic::{HeroMove, StepAdvice, Tactic, TacticCondition, TacticTest, repeat_at};
use super::traffic::Traffic;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::model::{Key, Millis};
use crate::rules::referee::{Choice, Visible};

/// A person can keep about so many rules for one hero's moves in mind, and so many for one step.
const MAX_RULES_FOR_MOVES: usize = 8;
const MAX_RULES_FOR_STEP: usize = 2;
/// A comparison or a rule for a move is given only if it gains this share of what is at stake.
const PRICE: f64 = 0.001;
/// To leave out a step altogether is easy to follow, so any gain that is not rounding is worth it.
const PRICE_OF_SKIPPING: f64 = 1e-9;
/// Each lesson adds about so many examples for each hero's moves, and for each step. More hardly move a bound.
const EXAMPLES_PER_LESSON: usize = 1500;
/// The work of one feature of one example, and that of weighing one state.
const WORK_PER_FEATURE: u64 = WorkMeter::SCALAR;
const WORK_PER_STATE: u64 = 2 * WorkMeter::SCALAR;

/// What a choice is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    /// Those of the hero at this entry.
    Moves(usize),
    Step(usize),
}

pub struct Advisor {
    /// The states that stand for all the visited ones, each with its weight.
    examples: BTreeMap<Topic, Vec<(State, f64)>>,
    lessons: usize,
    /// The value that advice is to save.
    stake: f64,
}

impl Advisor {
    pub fn new(stake: f64) -> Self {
        Self { examples: BTreeMap::new(), lessons: 0, stake }
    }

    /// Adds the states of `traffic` to those that it knows, and gives the tactic that does best on them all.
    pub fn learn(&mut self, space: &mut Space, options: &Options, traffic: &Traffic) -> Result<Tactic> {
        self.add_examples(space, options, traffic)?;
        let mut tactic = Tactic { moves: Vec::new(), steps: times_taken(space, traffic) };
        let price = PRICE * self.stake * self.lessons as f64;
        for (&topic, states) in &self.examples {
            let parts = telling_parts(space, topic, states);
            let see = |space: &Space, state| parts.iter().filter_map(|&part| space.see(state, part)).collect();
            let examples = examples_of(space, options, topic, states, see);
            let fit = match topic {
                Topic::Moves(_) => {
                    learn::fit(&examples, MAX_RULES_FOR_MOVES, AdvicePrices { rule: price, bound: price })
                }
                Topic::Step(_) => learn::fit(&examples, MAX_RULES_FOR_STEP, self.prices_for_steps(price)),
            };
            space.charge(fit.effort * WORK_PER_FEATURE)?;
            let rules = fit.rules.iter().map(|rule| (rule.option, condition_of(space, &parts, rule)));
            let step = match topic {
                Topic::Step(step) => step,
                Topic::Moves(entry) => {
                    tactic.moves.extend(rules.map(|(index, when)| (HeroMove { entry, index }, when)));
                    continue;
                }
            };

            let conditions: Vec<_> = rules.map(|(_, condition)| condition).collect();
            let repeats = examples_of(space, options, topic, states, |space, (slice, _)| vec![repeat_at(space, slice)]);
            let by_count = learn::fit(&repeats, 1, self.prices_for_steps(price));
            let advice = match by_count.rules.first().map(|rule| rule.bounds[0].low) {
                Some(first_skipped @ 2..) if by_count.profit >= fit.profit => {
                    StepAdvice::AtMost(first_skipped as u64 - 1)
                }
                _ if conditions.is_empty() => continue,
                _ if conditions.iter().any(|condition| condition.0.is_empty()) => StepAdvice::Never,
                _ => StepAdvice::SkipWhen(conditions),
            };
            tactic.steps.insert(step, advice);
        }
        Ok(tactic)
    }

    fn prices_for_steps(&self, bound: f64) -> AdvicePrices {
        AdvicePrices { rule: PRICE_OF_SKIPPING * self.stake, bound }
    }

    /// Where the states are many, evenly spaced ones stand for their neighbours, and more where more is at stake.
    fn add_examples(&mut self, space: &mut Space, options: &Options, traffic: &Traffic) -> Result<()> {
        self.lessons += 1;
        let mut slices_by_topic: BTreeMap<Topic, Vec<_>> = BTreeMap::new();
        for (slice, visits) in &traffic.visits {
            let topic = space.chooser(*slice).map_or(Topic::Step(space.step(*slice)), Topic::Moves);
            slices_by_topic.entry(topic).or_default().push((*slice, visits, options.worths(space, *slice).spreads()));
            space.charge(visits.len() as u64 * WORK_PER_STATE)?;
        }

        for (topic, slices) in slices_by_topic {
            let stakes = || {
                slices
                    .iter()
                    .flat_map(|(_, visits, spreads)| visits.iter().zip(spreads).map(|(visits, spread)| visits * spread))
            };
            let are_few = stakes().filter(|&stake| stake > 0.0).nth(EXAMPLES_PER_LESSON).is_none();
            let spacing = if are_few { 0.0 } else { stakes().sum::<f64>() / EXAMPLES_PER_LESSON as f64 };
            let examples = self.examples.entry(topic).or_default();
            let mut passed = spacing / 2.0;
            for (slice, visits, spreads) in &slices {
                for ((hp, &visits), &spread) in space.hps(*slice).values().zip(*visits).zip(spreads) {
                    let stake = visits * spread;
                    if stake > spacing {
                        examples.push(((*slice, hp), visits));
                    } else if passed + stake > spacing {
                        examples.push(((*slice, hp), spacing / spread));
                        passed += stake - spacing;
                    } else {
                        passed += stake;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The parts of the state that are known at all of `states`, and are not the same at all.
fn telling_parts(space: &Space, topic: Topic, states: &[(State, f64)]) -> Vec<Visible> {
    let chooser = if let Topic::Moves(entry) = topic { Some(entry) } else { None };
    let mut parts = space.graph.referee.visible_parts(chooser);
    parts.retain(|&part| {
        let see = |&(state, _): &(State, f64)| space.see(state, part);
        let first = states.first().and_then(see);
        states.iter().all(|state| see(state).is_some()) && states.iter().any(|state| see(state) != first)
    });
    parts
}

/// The options are the hero's moves, or for a step just to skip it.
fn examples_of(
    space: &Space,
    options: &Options,
    topic: Topic,
    states: &[(State, f64)],
    features_of: impl Fn(&Space, State) -> Vec<i64>,
) -> Vec<Example> {
    let option_count = match topic {
        Topic::Moves(entry) => space.graph.referee.program.scenario.heroes()[entry].moves().len(),
        Topic::Step(_) => 1,
    };
    let mut examples = Vec::with_capacity(states.len());
    for of_slice in states.chunk_by(|((first, _), _), ((second, _), _)| first == second) {
        let ((slice, _), _) = of_slice[0];
        let slice_worths = options.worths(space, slice);
        for &(state, weight) in of_slice {
            let worth_of = |choice: usize| weight * slice_worths.of(choice)[space.index(state)];
            let mut worths = vec![None; option_count];
            for (index, choice) in space.choices(slice).unwrap_or_default().iter().enumerate() {
                match *choice {
                    Choice::Move(option) => worths[option] = Some(worth_of(index)),
                    Choice::SkipStep => worths[0] = Some(worth_of(index)),
                    Choice::FallBack | Choice::TakeStep => {}
                }
            }
            examples.push(Example {
                features: features_of(space, state),
                worths,
                usual_worth: worth_of(slice_worths.usual),
            });
        }
    }
    examples
}

fn condition_of(space: &Space, parts: &[Visible], rule: &learn::Rule) -> TacticCondition {
    let bounded = parts.iter().zip(&rule.bounds).filter(|&(_, &bounds)| bounds != UNBOUNDED);
    TacticCondition(
        bounded.map(|(&part, &bounds)| TacticTest { part, name: space.graph.referee.name_of(part), bounds }).collect(),
    )
}

/// The advice for those steps of a timeline of which some occurrence is skipped that is taken as written.
fn times_taken(space: &Space, traffic: &Traffic) -> BTreeMap<usize, StepAdvice> {
    let program = space.graph.referee.program;
    let mut positions: BTreeMap<_, _> =
        traffic.skipped.iter().map(|&at| (program.agenda[at].step, Vec::new())).collect();
    for (position, appointment) in program.agenda.iter().enumerate() {
        if let Some(of_step) = positions.get_mut(&appointment.step) {
            of_step.push(position);
        }
    }
    let advice = |(step, positions): (usize, Vec<usize>)| {
        let cooldown = program.scenario.steps()[step].time(Key::StepCooldown).unwrap_or(0);
        let time = |&position: &usize| program.agenda[position].at;
        let taken = off_cooldown(positions.iter().filter(|at| !traffic.skipped.contains(at)).map(time), cooldown);
        let is_as_written = taken == off_cooldown(positions.iter().map(time), cooldown);
        (!is_as_written).then_some((step, if taken.is_empty() { StepAdvice::Never } else { StepAdvice::OnlyAt(taken) }))
    };
    positions.into_iter().filter_map(advice).collect()
}

/// Those of the ascending `times` at which a step is taken that is wanted at them all.
fn off_cooldown(times: impl Iterator<Item = Millis>, cooldown: Millis) -> Vec<Millis> {
    let mut times: Vec<_> = times.collect();
    times.dedup_by(|later, taken| *later - *taken < cooldown);
    times
}
