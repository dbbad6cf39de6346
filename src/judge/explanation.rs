//! The run that shows why an answer is right, or where an order dies.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::bandage::Bandage;
use super::battle_royale::BattleRoyale;
use super::dungeon::Dungeon;
use super::remark::Remark;
use super::solution::Solution;
use super::table::{StepKinds, StepsTable};
use crate::answer::{Run, Trace};
use crate::catalogue::{Language, Phrase, phrase};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::rules::Order;
use crate::solve::result::Detail;

/// A bandage that ends by this second is shown second by second, and a longer one attack by attack.
const TRACED_SECONDS: i64 = 60;

/// A right answer, with the steps behind it.
///
/// It is displayed as a sentence and a table of the steps, without the answer. It serializes as the
/// [`Solution`] does, with the run of those steps as `explain`.
#[derive(Clone, Debug)]
pub struct Explanation {
    solution: Solution,
    steps: Option<ExplainedRun>,
    notice: Option<Remark>,
}

impl Explanation {
    pub(super) fn new(solution: Solution, steps: Result<ExplainedRun>) -> Self {
        match steps {
            Ok(steps) => Self { solution, steps: Some(steps), notice: None },
            Err(error) => {
                let notice = phrase!("no-steps", reason = error.diagnostic().summary());
                Self { solution, steps: None, notice: Some(notice.into()) }
            }
        }
    }

    /// The right answer.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// Why there are no steps, if there are none. An input far outside the judge's bounds may have
    /// an answer and yet be no valid scenario.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(Remark::english)
    }

    /// The [`notice`](Self::notice) in `language`.
    pub fn notice_in(&self, language: Language) -> Option<String> {
        self.notice.as_ref().map(|notice| notice.phrase.text(language))
    }

    /// The sentence that introduces the steps, in `language`, if there are steps.
    pub fn lead_in(&self, language: Language) -> Option<String> {
        self.steps.as_ref().map(|steps| steps.lead.text(language))
    }

    /// The table in `language`, if there are steps.
    pub fn table_in(&self, language: Language) -> Option<StepsTable> {
        self.steps.as_ref().map(|steps| match &steps.layout {
            TableLayout::Events(trace) => StepsTable::of_events(trace, &steps.kinds, language),
            TableLayout::Steps(run) => StepsTable::of_steps(run, &steps.kinds, language),
        })
    }

    /// The displayed sentence and table in `language`.
    pub fn text_in(&self, language: Language) -> String {
        match self.lead_in(language).zip(self.table_in(language)) {
            Some((lead, table)) => format!("{lead}\n\n{table}"),
            None => String::new(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_in(Language::English))
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Explanation", 3)?;
        fields.serialize_field("problem", &self.solution.problem)?;
        fields.serialize_field("answer", &self.solution.answer)?;
        fields.serialize_field("explain", &self.steps.as_ref().map(|steps| &steps.layout))?;
        fields.end()
    }
}

/// A run of an input's scenario, and the sentence that introduces its table.
#[derive(Clone, Debug)]
pub(super) struct ExplainedRun {
    lead: Phrase,
    kinds: StepKinds,
    layout: TableLayout,
}

/// A run, by what a row of its table is. It serializes as the run or the trace does.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum TableLayout {
    /// A blow, or a second of healing.
    Events(Box<Trace>),
    /// An attack, a room or a move.
    Steps(Box<Run>),
}

impl ExplainedRun {
    pub fn of_bandage(bandage: &Bandage) -> Result<Self> {
        let seconds: Vec<i64> = bandage.attacks.iter().map(|attack| attack.second).collect();
        let trace = seconds.iter().all(|&second| second <= TRACED_SECONDS);
        let scenario = bandage.named_scenario()?;
        let run = Run::solve(&scenario, Order::Listed, Detail { trace, ..Detail::STEPS }, &Control::new())?;
        let result = &run.result;
        let lead = match (result.hp, result.closest) {
            (Some(hp), _) => phrase!("lead-survives", hp),
            (None, Some(death)) if result.start_hp > 0 => {
                phrase!("lead-dies", number = death.step + 1, second = seconds[death.step])
            }
            (None, _) => phrase!("lead-starts-dead"),
        };
        let layout = if result.trace.is_empty() {
            TableLayout::Steps(run.into())
        } else {
            TableLayout::Events(Trace { run, sampled_run: None }.into())
        };
        Ok(Self { lead, kinds: StepKinds::Attacks { seconds }, layout })
    }

    pub fn of_dungeon(dungeon: &Dungeon) -> Result<Self> {
        let run = dungeon.named_scenario()?.run()?;
        let kinds = StepKinds::Rooms { holds_monster: dungeon.holds_monster() };
        let lead = match &run.result.closest {
            Some(closest) => {
                phrase!("lead-least-max-hp", max_hp = run.result.start_hp, step = kinds.name(closest.step))
            }
            None => phrase!("lead-never-hurt"),
        };
        Ok(Self { lead, kinds, layout: TableLayout::Steps(run.into()) })
    }

    pub fn of_right_order(battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        Self::of_moves(phrase!("lead-right-order", hp = battle.max_hp), battle, moves)
    }

    pub fn of_fatal_order(battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        Self::of_moves(phrase!("lead-your-order", hp = battle.max_hp), battle, moves)
    }

    /// One attempt at a battle that no order survives.
    pub fn of_lost_battle(battle: &BattleRoyale) -> Result<Self> {
        let damage = battle.total_damage();
        let hp = battle.total_hp();
        let lead =
            if damage >= hp { phrase!("lead-too-much-damage", damage, hp) } else { phrase!("lead-healing-wasted") };
        Self::of_moves(lead, battle, &battle.doomed_order())
    }

    fn of_moves(lead: Phrase, battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        let order: Vec<usize> = moves.iter().map(|&number| battle.step_of_move(number)).collect();
        let run = Run::solve(&battle.scenario()?, Order::Given(&order), Detail::STEPS, &Control::new())?;
        let kinds = StepKinds::Moves { enemy_count: battle.enemy_count() };
        Ok(Self { lead, kinds, layout: TableLayout::Steps(run.into()) })
    }
}
