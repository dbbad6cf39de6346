//! The run that shows why an answer is right, or where an order dies.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::bandage::Bandage;
use super::battle_royale::BattleRoyale;
use super::dungeon::Dungeon;
use super::solution::Solution;
use crate::answer::{Run, Trace};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::render::run::TimeColumn;
use crate::render::{self, words};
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
    notice: Option<String>,
}

impl Explanation {
    pub(super) fn new(solution: Solution, steps: Result<ExplainedRun>) -> Self {
        match steps {
            Ok(steps) => Self { solution, steps: Some(steps), notice: None },
            Err(error) => {
                let notice = format!("there is no table of steps: {}", error.diagnostic().summary());
                Self { solution, steps: None, notice: Some(notice) }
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
        self.notice.as_deref()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.steps {
            Some(steps) => write!(f, "{}\n\n{}", steps.lead, steps.table()),
            None => Ok(()),
        }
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
    lead: String,
    layout: TableLayout,
}

/// A run, by what a row of its table is. It serializes as the run or the trace does.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum TableLayout {
    /// A blow, or a second of healing.
    Events(Box<Trace>),
    /// An attack. Its time is shown in seconds, as the problem gives it, and not as on a clock.
    Attacks {
        #[serde(flatten)]
        run: Run,
        #[serde(skip)]
        seconds: Vec<i64>,
    },
    /// A room or a move.
    Steps(Run),
}

impl ExplainedRun {
    pub fn of_bandage(bandage: &Bandage) -> Result<Self> {
        let seconds: Vec<i64> = bandage.attacks.iter().map(|attack| attack.second).collect();
        let trace = seconds.iter().all(|&second| second <= TRACED_SECONDS);
        let scenario = bandage.named_scenario()?;
        let run = Run::solve(&scenario, Order::Listed, Detail { trace, ..Detail::STEPS }, &Control::new())?;
        let result = &run.result;
        let lead = match result.closest {
            Some(death) if result.death > 0.0 && result.start_hp > 0 => {
                format!("Dies in {} at second {}.", scenario.mention(death.step), seconds[death.step])
            }
            _ => words::verdict(&scenario, result),
        };
        let layout = if result.trace.is_empty() {
            TableLayout::Attacks { run, seconds }
        } else {
            TableLayout::Events(Trace { run, sampled_run: None }.into())
        };
        Ok(Self { lead, layout })
    }

    pub fn of_dungeon(dungeon: &Dungeon) -> Result<Self> {
        let scenario = dungeon.named_scenario()?;
        let run = scenario.run()?;
        let lead = match &run.result.closest {
            Some(closest) => format!(
                "With max HP {}, the hero is down to 1 HP {}, so any less dies there.",
                run.result.start_hp,
                words::moment(&scenario, closest)
            ),
            None => "The hero is never hurt, so max HP 1 is enough.".to_owned(),
        };
        Ok(Self { lead, layout: TableLayout::Steps(run) })
    }

    pub fn of_right_order(battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        Self::of_moves(format!("That order, from {} HP:", battle.max_hp), battle, moves)
    }

    pub fn of_fatal_order(battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        Self::of_moves(format!("Your order, from {} HP:", battle.max_hp), battle, moves)
    }

    /// One attempt at a battle that no order survives.
    pub fn of_lost_battle(battle: &BattleRoyale) -> Result<Self> {
        let damage = battle.total_damage();
        let hp = battle.total_hp();
        let lead = if damage >= hp {
            format!("No order survives: the enemies deal {damage}, and max HP and the items add up to {hp}. One try:")
        } else {
            "No order survives, since healing stops at max HP. One try:".to_owned()
        };
        Self::of_moves(lead, battle, &battle.doomed_order())
    }

    fn of_moves(lead: String, battle: &BattleRoyale, moves: &[i32]) -> Result<Self> {
        let order: Vec<usize> = moves.iter().map(|&number| battle.step_of_move(number)).collect();
        let run = Run::solve(&battle.scenario()?, Order::Given(&order), Detail::STEPS, &Control::new())?;
        Ok(Self { lead, layout: TableLayout::Steps(run) })
    }

    fn table(&self) -> String {
        match &self.layout {
            TableLayout::Events(trace) => render::trace::events(trace),
            TableLayout::Attacks { run, seconds } => {
                let second = TimeColumn { heading: "second", of_step: &|step| seconds[step].to_string() };
                render::run::steps_with_times(&run.scenario, &run.result, second)
            }
            TableLayout::Steps(run) => render::run::steps(&run.scenario, &run.result),
        }
    }
}
