//! A way of playing that a person can follow, and that a scenario file can hold.

use std::collections::BTreeMap;
use std::fmt;

use super::learn::UNBOUNDED;
use crate::limits;
use crate::math::Interval;
use crate::model::{Key, Millis, Owner};
use crate::rules::Appointment;
use crate::rules::program::{CompiledPart, FighterId, Folded, OtherTest, Program, Subject, Test};
use crate::rules::referee::{Choice, Game, Visible};

/// One part of the state lies within bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticTest {
    pub part: Visible,
    /// As an amount writes the part.
    pub name: String,
    pub bounds: Interval,
}

/// It holds if all its tests do, and so always if it has none. It is displayed as an amount.
#[derive(Clone, Debug, PartialEq)]
pub struct TacticCondition(pub Vec<TacticTest>);

impl fmt::Display for TacticCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comparisons = |TacticTest { name, bounds, .. }: &TacticTest| match *bounds {
            Interval { low, high } if low == high || high == 0 => format!("{name} == {high}"),
            Interval { low, high } if low == UNBOUNDED.low => format!("{name} <= {high}"),
            Interval { low, high } if high == UNBOUNDED.high => format!("{name} >= {low}"),
            Interval { low, high } => format!("{name} >= {low} and {name} <= {high}"),
        };
        f.write_str(&self.0.iter().map(comparisons).collect::<Vec<_>>().join(" and "))
    }
}

/// What to do about an optional step that is not just taken.
#[derive(Clone, Debug, PartialEq)]
pub enum StepAdvice {
    Never,
    /// On a route: skip it, and its other repeats, when any of these holds.
    SkipWhen(Vec<TacticCondition>),
    /// On a route: take it no more than so many times.
    AtMost(u64),
    /// On a timeline: take it only at these times.
    OnlyAt(Vec<Millis>),
}

/// When a hero takes the move with this index.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveRule {
    pub index: usize,
    pub when: TacticCondition,
}

/// Whatever it leaves out is played as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tactic {
    /// By the entry of a hero, and so for all its copies: its rules, of which the first that applies counts. Those of one
    /// move stand together.
    pub heroes: BTreeMap<usize, Vec<MoveRule>>,
    /// By the index of the step.
    pub steps: BTreeMap<usize, StepAdvice>,
}

/// What a choice is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// Those of the hero at this entry.
    Moves(usize),
    Step(usize),
}

/// Where in a scenario a choice comes up.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub topic: Topic,
    pub step: usize,
    /// Which occurrence of that step it lies in, from 1. Only on a route.
    pub repeat: i64,
}

impl Occasion {
    pub fn of(program: &Program, game: &Game, chooser: Option<FighterId>) -> Self {
        let Appointment { step, row_end, .. } = program.agenda[game.position];
        let later = (row_end - game.position - 1) as u64;
        let entry = chooser.and_then(|who| program.entry_of(game, who));
        let repeat = (program.scenario.steps()[step].occurrences() - later) as i64;
        Self { topic: entry.map_or(Topic::Step(step), Topic::Moves), step, repeat }
    }
}

impl TacticCondition {
    pub const ALWAYS: Self = Self(Vec::new());

    pub fn holds(&self, see: impl Fn(Visible) -> Option<i64>) -> bool {
        self.0.iter().all(|test| see(test.part).is_some_and(|value| test.bounds.contains(value)))
    }
}

impl TacticTest {
    /// `None` if `test` is no bound on a part of the state that `chooser` sees.
    fn like(test: &Test, program: &Program, chooser: Option<usize>) -> Option<Self> {
        let (part, bounds) = program.bounds_in(test, chooser)?;
        // No part is below 0, or above the greatest amount.
        let low = if bounds.low > 0 { bounds.low } else { UNBOUNDED.low };
        let high = if bounds.high < limits::AMOUNT { bounds.high } else { UNBOUNDED.high };
        let bounds = Some(Interval::new(low, high)).filter(|&bounds| bounds != UNBOUNDED)?;
        Some(Self { part, name: program.name_of(part), bounds })
    }
}

impl MoveRule {
    /// The own rules of the hero at `entry`, without their weights and all that is no bound on a part of the state.
    pub fn like_those_of(program: &Program, entry: usize) -> Vec<Self> {
        let restated = |test: &Test| TacticTest::like(test, program, Some(entry));
        let mut rules = Vec::new();
        for (index, own) in program.stat_block(program.stat_block_of_ally(Owner::Hero(entry))).moves.iter().enumerate()
        {
            let alternatives = match own.when() {
                tests @ [Test::Other(other)] => match &**other {
                    OtherTest::Any(parts) => parts.iter().map(|part| &part.0[..]).collect(),
                    _ => vec![tests],
                },
                tests => vec![tests],
            };
            let rule =
                |tests: &[Test]| Self { index, when: TacticCondition(tests.iter().filter_map(restated).collect()) };
            rules.extend(alternatives.into_iter().map(rule));
        }
        rules
    }
}

impl Tactic {
    /// Those of its rules on an `occasion` whose choice is among `choices`, each with the index of that, in the order in
    /// which they count.
    pub fn rules_on(&self, occasion: Occasion, choices: &[Choice]) -> impl Iterator<Item = (usize, &TacticCondition)> {
        const ALWAYS: &[TacticCondition] = &[TacticCondition::ALWAYS];
        let (for_moves, for_skipping): (&[MoveRule], &[TacticCondition]) = match occasion.topic {
            Topic::Moves(entry) => (self.heroes.get(&entry).map_or(&[], Vec::as_slice), &[]),
            Topic::Step(step) => match self.steps.get(&step) {
                Some(StepAdvice::Never) => (&[], ALWAYS),
                Some(&StepAdvice::AtMost(times)) if occasion.repeat as u64 > times => (&[], ALWAYS),
                Some(StepAdvice::SkipWhen(conditions)) => (&[], conditions),
                _ => (&[], &[]),
            },
        };
        let moves = for_moves.iter().map(|rule| (Choice::Move(rule.index), &rule.when));
        let rules = moves.chain(for_skipping.iter().map(|when| (Choice::SkipStep, when)));
        rules.filter_map(move |(choice, when)| Some((choices.iter().position(|&offered| offered == choice)?, when)))
    }

    /// The same with the advice of `other` on `topic`.
    pub fn with(&self, topic: Topic, other: &Self) -> Self {
        let mut mixed = self.clone();
        match topic {
            Topic::Moves(entry) => {
                mixed.heroes.remove(&entry);
                mixed.heroes.extend(other.heroes.get(&entry).map(|rules| (entry, rules.clone())));
            }
            Topic::Step(step) => {
                mixed.steps.remove(&step);
                mixed.steps.extend(other.steps.get(&step).map(|advice| (step, advice.clone())));
            }
        }
        mixed
    }

    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        self.heroes.keys().copied().map(Topic::Moves).chain(self.steps.keys().copied().map(Topic::Step))
    }

    /// For a route: to skip each optional step that the heroes cannot pay for.
    pub fn of_what_can_be_paid(program: &Program) -> Self {
        let payer = if program.scenario.is_party() { Subject::Listed(FighterId::HERO) } else { Subject::Hero };
        let too_few = |&(counter, count): &(usize, Folded<i64>)| {
            let Folded::Constant(count @ 1..) = count else { return None };
            let test = TacticTest::like(&Test::Counter(payer, counter, Interval::new(0, count - 1)), program, None)?;
            Some(TacticCondition(vec![test]))
        };
        let mut tactic = Self::default();
        for step in (0..program.rows()).map(|row| program.step_in_row(row)) {
            for action in &step.actions {
                let CompiledPart::Take(items) = action else { continue };
                let conditions: Vec<_> = items.iter().filter_map(too_few).collect();
                if program.scenario.is_optional(step.index) && !conditions.is_empty() {
                    tactic.steps.insert(step.index, StepAdvice::SkipWhen(conditions));
                }
            }
        }
        tactic
    }

    /// For a timeline, on which the optional occurrences are taken whose positions `are_wanted`, as far as their
    /// cooldowns allow.
    pub fn of_occurrences(program: &Program, are_wanted: impl Fn(usize) -> bool) -> Self {
        let mut offers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (position, appointment) in program.agenda.iter().enumerate() {
            if program.scenario.is_optional(appointment.step) {
                offers.entry(appointment.step).or_default().push(position);
            }
        }
        let advice = |(step, positions): (usize, Vec<usize>)| {
            let taken = off_cooldown(program, positions.iter().copied().filter(|&position| are_wanted(position)));
            let times: Vec<_> = taken.iter().map(|&position| program.agenda[position].at).collect();
            let advice = if times.is_empty() { StepAdvice::Never } else { StepAdvice::OnlyAt(times) };
            (taken != off_cooldown(program, positions.into_iter())).then_some((step, advice))
        };
        Self { heroes: BTreeMap::new(), steps: offers.into_iter().filter_map(advice).collect() }
    }
}

/// Those of the ascending `positions` of one step at which it is taken, if it is wanted at them all.
pub fn off_cooldown(program: &Program, positions: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut positions: Vec<_> = positions.collect();
    positions.dedup_by(|later, taken| {
        let (later, taken) = (program.agenda[*later], program.agenda[*taken]);
        later.at - taken.at < program.scenario.steps()[taken.step].time(Key::StepCooldown).unwrap_or(0)
    });
    positions
}
