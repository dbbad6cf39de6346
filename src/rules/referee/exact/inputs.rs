//! What an amount or a group reads of a game, and the questions that it takes to know that.

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use smallvec::SmallVec;

use super::Exact;
use super::amounts::{Case, Evaluated, EvaluatedId};
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::Rational;
use crate::model::{Amount, Group, Key, Name, Owner, Side, Stat, State, Who};
use crate::rules::healing_rules::HealingRules;
use crate::rules::program::{
    Attribute, Candidates, Fault, FighterId, Formula, FormulaId, GameInput, GroupId, LONGEST_CHAIN_OF_STATS, Program,
    Scope, Subject, Throw,
};
use crate::rules::referee::fighter::Hp;
use crate::rules::referee::game::Game;
use crate::rules::referee::halt::{Flow, Probe};
use crate::rules::referee::names::View;
use crate::rules::referee::{Driver, Referee};
use crate::rules::roll::Roll;

/// The keys that a blow reads of the attacker, of the defender and of `[rules]`.
const ATTACKER_KEYS: [Key; 7] =
    [Key::Attack, Key::Damage, Key::Accuracy, Key::HitChance, Key::CritChance, Key::AttackFormula, Key::HitFormula];
pub const DEFENDER_KEYS: [Key; 3] = [Key::Defense, Key::Evasion, Key::DodgeChance];
const FORMULA_KEYS: [Key; 2] = [Key::AttackFormula, Key::HitFormula];

/// Such an amount is never remembered, and takes a copy of the game.
const WORK_PER_AMOUNT_WITH_GROUPS: u64 = 200 * WorkMeter::SCALAR;

/// A name that a formula reads.
pub struct Input {
    pub name: Name,
    /// Whether it stands in a key of the defender of a blow.
    pub is_defenders: bool,
    reads: Reads,
}

#[derive(Clone, Copy, PartialEq)]
enum Reads {
    Game(GameInput),
    Stat(Subject, Stat),
    /// Whatever its members have, which only working it out tells.
    Group,
}

impl Input {
    pub fn is_stat(&self) -> bool {
        matches!(self.reads, Reads::Stat(..))
    }
}

pub fn inputs_of<'s>(formula: &Formula<'s>, program: &Program<'s>) -> Vec<Input> {
    let scenario = program.scenario;
    let names_in =
        |amounts: &[Option<&Amount>]| amounts.iter().flatten().flat_map(|amount| amount.names()).cloned().collect();
    let key_of = |owner: Owner| move |key| scenario.fields_of(owner).amount(key);
    let (own, defenders): (Vec<Name>, Vec<Name>) = match *formula {
        Formula::Whole(ref source, _) | Formula::Exact(ref source) => (source.amount.names().into(), Vec::new()),
        Formula::Holds(_, part) => (part.contents().names.into(), Vec::new()),
        Formula::Stat(owner, stat) => (names_in(&[stat.key()].map(key_of(owner))), Vec::new()),
        Formula::Blow { attacker, defender } => {
            let of_rules = FORMULA_KEYS.map(|key| scenario.rules().amount(key));
            let attackers = [&ATTACKER_KEYS.map(key_of(attacker))[..], &of_rules].concat();
            (names_in(&attackers), names_in(&DEFENDER_KEYS.map(key_of(defender))))
        }
    };
    let mut inputs = Vec::new();
    for (mut names, is_defenders) in [(own, false), (defenders, true)] {
        names.retain(|name| name.is_state() && !name.is_of(&Who::It));
        names.sort_unstable();
        names.dedup();
        inputs.extend(names.into_iter().map(|name| {
            let reads = match (&name, name.as_stat_of_fighter()) {
                (Name::Group(_), _) => Reads::Group,
                (_, Some((who, stat))) => Reads::Stat(program.subject(who), stat),
                (_, None) => Reads::Game(program.input(&name, formula.locals())),
            };
            Input { name, is_defenders, reads }
        }));
    }
    inputs
}

/// What working out groups has come across.
#[derive(Default)]
struct Findings {
    unknown_hp: Cell<Option<FighterId>>,
    work: Cell<u64>,
}

impl Findings {
    fn of<T>(&self, program: &Program, game: &Game, scope: Scope, work_out: impl FnOnce(&mut Throw<View>) -> T) -> T {
        let (view, no_rolls) = (View::new(program, game), &mut Rng::with_seed(0));
        let mut throw = Throw::new(&view, no_rolls, scope);
        // The limit on work is then one for the whole amount.
        throw.work = self.work.get();
        let value = work_out(&mut throw);
        self.work.set(throw.work);
        self.unknown_hp.set(self.unknown_hp.get().or(view.unknown_hp.get()));
        value
    }
}

impl<'s> Referee<'s, Exact> {
    /// All that `formula` can come to in `game`.
    pub(super) fn answer(&mut self, game: &mut Game, formula: FormulaId, scope: Scope) -> Flow<EvaluatedId> {
        let inputs = self.driver.amounts.inputs_of(formula, self.program);
        let has_groups = inputs.iter().any(|input| input.reads == Reads::Group);
        let scopes = [scope, game.scope_in_blow(scope.fixed(), scope.owner())];
        let hero = &game[game.named(Side::Hero, scope).expect("there is always a hero")];
        let max_hp = hero.max_hp.unwrap_or(HealingRules::UNCAPPED);
        let mut case = Case { formula, gains: hero.gains, max_hp, values: SmallVec::new() };
        // One tracked HP can be left open, and the solver then groups its values by the answer.
        let mut open = None;
        for (slot, input) in inputs.iter().enumerate() {
            let scope = scopes[usize::from(input.is_defenders)];
            let value = match input.reads {
                Reads::Game(GameInput::Whole(subject, attribute)) => match game.subject(subject, scope) {
                    Some(who)
                        if attribute == Attribute::Hp
                            && game[who].hp == Hp::Tracked
                            && open.is_none()
                            && !has_groups =>
                    {
                        open = Some((who, slot));
                        Rational::ZERO
                    }
                    Some(who) => Rational::int(self.attribute(game, who, attribute)?),
                    None => Rational::ZERO,
                },
                Reads::Game(input) => game.read(input, scope, self.program),
                Reads::Stat(subject, stat) => Rational::int(self.answer_of_stat(game, subject, stat, scope)?.0 as i64),
                Reads::Group => Rational::ZERO,
            };
            case.values.push(value);
        }
        if has_groups {
            return self.answer_with_totals(game, &case, scopes);
        }
        let Some((who, slot)) = open else {
            return Ok(self.driver.amounts.answer(case, self.program, &mut self.resolver, &mut self.workspace)?);
        };
        let probe = Probe::Amount(self.driver.amounts.leave_open(case, slot));
        Ok(EvaluatedId(self.look_at(game, who, probe)? as usize))
    }

    fn answer_of_stat(&mut self, game: &mut Game, subject: Subject, stat: Stat, scope: Scope) -> Flow<EvaluatedId> {
        let Some(who) = game.subject(subject, scope) else {
            return Ok(self.driver.amounts.id_of(Evaluated::Whole(Roll::ZERO)));
        };
        let formula = self.keys_of(game, who).stats[stat as usize];
        if self.driver.open_stats == LONGEST_CHAIN_OF_STATS {
            let error = self.program.formula(formula).blame(Fault::StatReadsItself.into());
            return Err(error.into());
        }
        self.driver.open_stats += 1;
        let answer = self.answer(game, formula, game.scope_of_key(who, scope));
        self.driver.open_stats -= 1;
        answer
    }

    fn answer_with_totals(&mut self, game: &mut Game, case: &Case, scopes: [Scope; 2]) -> Flow<EvaluatedId> {
        let program = self.program;
        let locals = program.formula(case.formula).locals();
        self.with_hps_as_needed(game, |this, game, findings| {
            let game = Rc::new(game.clone());
            let states = scopes.map(|scope| {
                let (game, findings) = (game.clone(), findings.clone());
                let totals = move |group: &Group, blow_stats, arguments: &[Rational]| {
                    findings.of(program, &game, scope, |throw| {
                        throw.blow_stats = blow_stats;
                        throw.total_alone(&program.lower_group(group, locals), arguments)
                    })
                };
                State { values: Vec::new(), totals: Some(Box::new(totals)) }
            });
            this.workspace.meter.charge(WORK_PER_AMOUNT_WITH_GROUPS)?;
            this.driver.amounts.answer_anew(case, states, program, &mut this.resolver, &mut this.workspace)
        })
    }

    pub(super) fn list_candidates(&mut self, game: &mut Game, group: GroupId, scope: Scope) -> Flow<Candidates> {
        let program = self.program;
        self.with_hps_as_needed(game, |_, game, findings| {
            let mut found = Candidates::default();
            let listed = findings.of(program, game, scope, |throw| throw.candidates(program.group(group), &mut found));
            listed.map(|()| found).map_err(|error| program.blame_group(group, error))
        })
    }

    /// What `work_out` gives, once the game that it is shown holds each HP that it reads.
    fn with_hps_as_needed<T>(
        &mut self,
        game: &mut Game,
        mut work_out: impl FnMut(&mut Self, &Game, &Rc<Findings>) -> Result<T>,
    ) -> Flow<T> {
        let mut with_hps: Option<Game> = None;
        loop {
            let findings = Rc::default();
            let result = work_out(self, with_hps.as_ref().unwrap_or(game), &findings);
            self.workspace.meter.charge(findings.work.get())?;
            let Some(who) = findings.unknown_hp.get() else { return Ok(result?) };
            let hp = self.attribute(game, who, Attribute::Hp)?;
            let fighter = &mut with_hps.get_or_insert_with(|| game.clone())[who];
            (fighter.hp, fighter.max_hp) = (Hp::Known(hp), game[who].max_hp);
        }
    }
}
