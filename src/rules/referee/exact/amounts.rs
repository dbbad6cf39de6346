//! What amounts come to for given values of the state that they read. Each is worked out only once.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::inputs::{Input, inputs_of};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::{Distribution, Rational, Workspace};
use crate::model::{Outcomes, State};
use crate::rules::program::{Formula, FormulaId, Program, WrittenAmount};
use crate::rules::resolver::Resolver;
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;

/// The memory of a remembered case, and of each value of an answer, in states.
const STATES_PER_CASE: usize = 24;
const STATES_PER_VALUE: usize = 6;

#[derive(Clone)]
pub enum Evaluated {
    Whole(Roll),
    /// The values, ascending, and a roll for the index of one.
    Exact(Rc<[Rational]>, Roll),
    /// That of a stat, which is an error only if an amount comes to read it.
    Fault(Error),
}

impl Evaluated {
    /// The roll, if the formula is rounded.
    pub fn roll(&self) -> &Roll {
        if let Self::Whole(roll) = self { roll } else { const { &Roll::ZERO } }
    }
}

/// Equal answers have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EvaluatedId(pub usize);

/// All that an answer depends on, beside the scenario.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Case {
    pub formula: FormulaId,
    /// Those of `hero`.
    pub gains: StatGains,
    pub max_hp: i64,
    /// One for each of the formula's inputs. That of a stat is the id of its answer.
    pub values: SmallVec<[Rational; 3]>,
}

/// A case in which one of the values is an HP that a solver keeps.
struct OpenCase {
    case: Case,
    slot: usize,
    by_hp: FxHashMap<i64, EvaluatedId>,
}

#[derive(Default)]
pub struct Amounts {
    inputs: FxHashMap<FormulaId, Rc<[Input]>>,
    answers: Vec<Evaluated>,
    /// By whether it is exact, and by its values with the bits of their probabilities.
    answer_ids: FxHashMap<(bool, Vec<(Rational, u64)>), EvaluatedId>,
    cases: FxHashMap<Case, EvaluatedId>,
    open_cases: Vec<OpenCase>,
    open_case_indices: FxHashMap<(Case, usize), usize>,
    states: usize,
}

impl Amounts {
    /// The memory held, in states.
    pub fn states(&self) -> usize {
        self.states
    }

    pub fn get(&self, id: EvaluatedId) -> &Evaluated {
        &self.answers[id.0]
    }

    pub fn inputs_of(&mut self, formula: FormulaId, program: &Program) -> Rc<[Input]> {
        let listed = || {
            self.states += 2 * STATES_PER_CASE;
            inputs_of(program.formula(formula), program).into()
        };
        self.inputs.entry(formula).or_insert_with(listed).clone()
    }

    pub fn answer(
        &mut self,
        case: Case,
        program: &Program,
        resolver: &mut Resolver,
        workspace: &mut Workspace,
    ) -> Result<EvaluatedId> {
        if let Some(&id) = self.cases.get(&case) {
            return Ok(id);
        }
        let id = self.answer_anew(&case, Default::default(), program, resolver, workspace)?;
        self.cases.insert(case, id);
        self.states += STATES_PER_CASE;
        Ok(id)
    }

    /// The same without remembering the case, which does not tell what the `totals` of the two `states` come to.
    pub fn answer_anew<'s>(
        &mut self,
        case: &Case,
        mut states: [State<'s>; 2],
        program: &Program,
        resolver: &mut Resolver<'s>,
        workspace: &mut Workspace,
    ) -> Result<EvaluatedId> {
        for (input, value) in self.inputs[&case.formula].iter().zip(&case.values) {
            let value = match value.as_int().filter(|_| input.is_stat()).map(|id| &self.answers[id as usize]) {
                Some(Evaluated::Fault(error)) => Err(error.clone()),
                Some(stat) => Ok(stat.roll().clone().into()),
                None => Ok(Outcomes::Fixed(value.clone())),
            };
            states[usize::from(input.is_defenders)].values.push((input.name.clone(), value));
        }
        resolver.set_states(states);
        let id = self.id_of(work_out(case, program, resolver, workspace)?);
        workspace.meter.admit(self.states as u128)?;
        Ok(id)
    }

    /// The index by which [`answer_at`](Self::answer_at) knows `case` with an HP as its value at `slot`.
    pub fn leave_open(&mut self, case: Case, slot: usize) -> usize {
        let index = *self.open_case_indices.entry((case.clone(), slot)).or_insert(self.open_cases.len());
        if index == self.open_cases.len() {
            self.open_cases.push(OpenCase { case, slot, by_hp: FxHashMap::default() });
            self.states += 2 * STATES_PER_CASE;
        }
        index
    }

    #[inline]
    pub fn answer_at(
        &mut self,
        index: usize,
        hp: i64,
        program: &Program,
        resolver: &mut Resolver,
        workspace: &mut Workspace,
    ) -> Result<EvaluatedId> {
        let open = &self.open_cases[index];
        if let Some(&id) = open.by_hp.get(&hp) {
            return Ok(id);
        }
        let mut case = open.case.clone();
        case.values[open.slot] = Rational::int(hp);
        let id = self.answer(case, program, resolver, workspace)?;
        self.open_cases[index].by_hp.insert(hp, id);
        Ok(id)
    }

    pub fn id_of(&mut self, answer: Evaluated) -> EvaluatedId {
        let content: Vec<_> = match &answer {
            Evaluated::Fault(_) => {
                self.states += STATES_PER_CASE;
                self.answers.push(answer);
                return EvaluatedId(self.answers.len() - 1);
            }
            Evaluated::Whole(roll) => {
                roll.dist().values().iter().map(|&(value, chance)| (Rational::int(value), chance.to_bits())).collect()
            }
            Evaluated::Exact(values, index) => {
                let chances = index.dist().values();
                values.iter().zip(chances).map(|(value, (_, chance))| (value.clone(), chance.to_bits())).collect()
            }
        };
        let states = STATES_PER_CASE + STATES_PER_VALUE * content.len();
        let is_exact = matches!(answer, Evaluated::Exact(..));
        *self.answer_ids.entry((is_exact, content)).or_insert_with(|| {
            self.states += states;
            self.answers.push(answer);
            EvaluatedId(self.answers.len() - 1)
        })
    }
}

/// The resolver must have the state of `case`.
fn work_out(case: &Case, program: &Program, resolver: &mut Resolver, workspace: &mut Workspace) -> Result<Evaluated> {
    let max_hp = case.max_hp;
    let mut of_source = |source: &WrittenAmount, answer: &dyn Fn(Outcomes, &mut Workspace) -> Result<Evaluated>| {
        let outcomes = resolver.outcomes(source.amount, max_hp, workspace);
        outcomes.and_then(|outcomes| answer(outcomes, workspace)).map_err(|error| source.blame(error))
    };
    match *program.formula(case.formula) {
        Formula::Whole(ref source, least) => {
            of_source(source, &|outcomes, _| Ok(Evaluated::Whole(Roll::of_outcomes(outcomes)?.at_least(least)?)))
        }
        Formula::Exact(ref source) => of_source(source, &|outcomes, workspace| {
            let points = outcomes.into_sorted_points(workspace)?;
            let chances = Distribution::from_points((0..).zip(points.iter().map(|point| point.weight)).collect());
            Ok(Evaluated::Exact(points.into_iter().map(|point| point.value).collect(), Roll::of_dist(chances.into())?))
        }),
        Formula::Stat(owner, stat) => match resolver.stat_of(owner, stat.key(), case.gains, workspace) {
            Err(error) if error.kind() != ErrorKind::Stopped => Ok(Evaluated::Fault(error)),
            roll => roll.map(Evaluated::Whole),
        },
        Formula::Holds(ref source, part) => {
            let holds = resolver.truth(source.amount, part, max_hp, workspace);
            Ok(Evaluated::Whole(Roll::either(holds.map_err(|error| source.blame(error))?, &Roll::ONE, &Roll::ZERO)?))
        }
        Formula::Blow { attacker, defender } => {
            let blow = resolver.blow_between([attacker, defender], case.gains, max_hp, workspace)?;
            Ok(Evaluated::Whole(blow.damage(&Rational::ONE)?))
        }
    }
}
