//! What amounts come to for given values of the state that they read. Each is worked out only once.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::math::{Distribution, Rational, Workspace};
use crate::model::{Amount, Key, Name, Outcomes, Owner, Scenario, Side};
use crate::rules::healing_rules::HealingRules;
use crate::rules::program::{Formula, FormulaId, GameInput, Program, WrittenAmount};
use crate::rules::resolver::Resolver;
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;

/// The keys that a blow reads of the attacker, of the defender and of `[rules]`.
const ATTACKER_KEYS: [Key; 7] =
    [Key::Attack, Key::Damage, Key::Accuracy, Key::HitChance, Key::CritChance, Key::AttackFormula, Key::HitFormula];
const DEFENDER_KEYS: [Key; 3] = [Key::Defense, Key::Evasion, Key::DodgeChance];
const FORMULA_KEYS: [Key; 2] = [Key::AttackFormula, Key::HitFormula];
/// The memory of a remembered case, and of each value of an answer, in states.
const STATES_PER_CASE: usize = 24;
const STATES_PER_VALUE: usize = 6;

#[derive(Clone)]
pub enum Evaluated {
    Whole(Roll),
    /// The values, ascending, and a roll for the index of one.
    Exact(Rc<[Rational]>, Roll),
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
    /// The index of the formula among those that have been asked.
    pub asked: usize,
    pub gains: StatGains,
    /// One for each of the formula's inputs.
    pub values: SmallVec<[Rational; 3]>,
}

/// A formula, as asked with a monster of one kind as `monster`.
struct Asked {
    formula: FormulaId,
    monster: Option<Owner>,
    /// What it reads of the game, itself or through a stat such as `hero.attack`.
    inputs: Rc<[(Name, GameInput)]>,
    /// The stats that it reads, each after those that the stat reads.
    stats: Vec<(Name, Option<Owner>, Key)>,
}

/// A case in which one of the values is an HP that a solver keeps.
struct OpenCase {
    case: Case,
    slot: usize,
    by_hp: FxHashMap<i64, EvaluatedId>,
}

#[derive(Default)]
pub struct Amounts {
    asked: Vec<Asked>,
    asked_indices: FxHashMap<(FormulaId, Option<Owner>), usize>,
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

    /// The index of a formula among those that have been asked, and what it reads of the game.
    pub fn inputs_of(
        &mut self,
        id: FormulaId,
        monster: Option<Owner>,
        program: &Program,
    ) -> (usize, Rc<[(Name, GameInput)]>) {
        let index = *self.asked_indices.entry((id, monster)).or_insert(self.asked.len());
        if index == self.asked.len() {
            let formula = program.formula(id);
            let mut asked = Asked { formula: id, monster, inputs: Rc::new([]), stats: Vec::new() };
            let mut names = Vec::new();
            for name in names_in(formula, program.scenario) {
                follow(&name, &mut asked, &mut names, program.scenario);
            }
            asked.inputs = names.iter().map(|name| (name.clone(), program.input(name, formula.locals()))).collect();
            self.asked.push(asked);
            self.states += 2 * STATES_PER_CASE;
        }
        (index, self.asked[index].inputs.clone())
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
        let answer = self.work_out(&case, program, resolver, workspace)?;
        let id = self.id_of(answer);
        self.cases.insert(case, id);
        self.states += STATES_PER_CASE;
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

    fn id_of(&mut self, answer: Evaluated) -> EvaluatedId {
        let content: Vec<_> = match &answer {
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

    fn work_out(
        &self,
        case: &Case,
        program: &Program,
        resolver: &mut Resolver,
        workspace: &mut Workspace,
    ) -> Result<Evaluated> {
        let asked = &self.asked[case.asked];

        let values = case.values.iter().map(|value| Ok(Outcomes::Fixed(value.clone())));
        *resolver.state() = asked.inputs.iter().map(|(name, _)| name.clone()).zip(values).collect();
        for (name, owner, key) in &asked.stats {
            let roll = owner.map_or(Ok(Roll::ZERO), |owner| resolver.stat_of(owner, *key, case.gains, workspace));
            resolver.state().push((name.clone(), roll.map(Outcomes::from)));
        }

        let max_hp = resolver.max_hp(case.gains).unwrap_or(HealingRules::UNCAPPED);
        let mut of_source = |source: &WrittenAmount, answer: &dyn Fn(Outcomes, &mut Workspace) -> Result<Evaluated>| {
            let outcomes = resolver.outcomes(source.amount, max_hp, workspace);
            outcomes.and_then(|outcomes| answer(outcomes, workspace)).map_err(|error| source.blame(error))
        };
        match *program.formula(asked.formula) {
            Formula::Whole(ref source, least) => {
                of_source(source, &|outcomes, _| Ok(Evaluated::Whole(Roll::of_outcomes(outcomes)?.at_least(least)?)))
            }
            Formula::Exact(ref source) => of_source(source, &|outcomes, workspace| {
                let points = outcomes.into_sorted_points(workspace)?;
                let chances = Distribution::from_points((0..).zip(points.iter().map(|point| point.weight)).collect());
                Ok(Evaluated::Exact(
                    points.into_iter().map(|point| point.value).collect(),
                    Roll::of_dist(chances.into())?,
                ))
            }),
            Formula::Stat(owner, stat) => {
                Ok(Evaluated::Whole(resolver.stat_of(owner, stat.key(), case.gains, workspace)?))
            }
            Formula::Holds(ref source, part) => {
                let holds = resolver.truth(source.amount, part, max_hp, workspace);
                Ok(Evaluated::Whole(Roll::either(
                    holds.map_err(|error| source.blame(error))?,
                    &Roll::ONE,
                    &Roll::ZERO,
                )?))
            }
            Formula::Blow { attacker, defender } => {
                let blow = resolver.blow_between(attacker, defender, case.gains, workspace)?;
                Ok(Evaluated::Whole(blow.damage(&Rational::ONE)?))
            }
        }
    }
}

fn names_in(formula: &Formula, scenario: &Scenario) -> Vec<Name> {
    match *formula {
        Formula::Whole(ref source, _) | Formula::Exact(ref source) => source.amount.names().to_vec(),
        Formula::Holds(_, part) => part.contents().names.into(),
        Formula::Stat(owner, stat) => {
            scenario.fields_of(owner).amount(stat.key()).map_or(&[][..], Amount::names).to_vec()
        }
        Formula::Blow { attacker, defender } => {
            let attacker = ATTACKER_KEYS.map(|key| scenario.fields_of(attacker).amount(key));
            let defender = DEFENDER_KEYS.map(|key| scenario.fields_of(defender).amount(key));
            let rules = FORMULA_KEYS.map(|key| scenario.rules().amount(key));
            let amounts = attacker.into_iter().chain(defender).chain(rules).flatten();
            amounts.flat_map(Amount::names).cloned().collect()
        }
    }
}

/// Lists `name` as an input, or as a stat with the inputs of its key. A valid scenario has no stat that reads itself.
fn follow(name: &Name, asked: &mut Asked, inputs: &mut Vec<Name>, scenario: &Scenario) {
    if !name.is_state() || inputs.contains(name) || asked.stats.iter().any(|(stat, _, _)| stat == name) {
        return;
    }
    let Some((side, stat)) = name.as_stat_of_fighter() else { return inputs.push(name.clone()) };
    let owner = if side == Side::Hero { Some(Owner::Hero) } else { asked.monster };
    let amount = owner.and_then(|owner| scenario.fields_of(owner).amount(stat.key()));
    for inner in amount.into_iter().flat_map(Amount::names) {
        follow(inner, asked, inputs, scenario);
    }
    asked.stats.push((name.clone(), owner, stat.key()));
}
