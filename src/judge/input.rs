//! An input of any of the problems, and the questions that can be asked of it.

use super::bandage::Bandage;
use super::battle_royale::BattleRoyale;
use super::dungeon::{self, Dungeon};
use super::explanation::{ExplainedRun, Explanation};
use super::problem::Problem;
use super::remark::Remark;
use super::scan::{self, InputScanner};
use super::solution::{ContestAnswer, Solution};
use super::verdict::Verdict;
use crate::catalogue::Language;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::Scenario;

/// A well-formed input of one of the problems, within the judge's bounds or not.
/// [`Problem::read`] makes one.
#[derive(Clone, Debug)]
pub struct Input {
    content: ProblemInput,
    notice: Option<Remark>,
}

#[derive(Clone, Debug)]
enum ProblemInput {
    Bandage(Bandage),
    BattleRoyale(BattleRoyale),
    Dungeon(Dungeon),
}

impl Problem {
    /// Reads an input in the judge's format. Errors call it `name`, and show the line at fault.
    pub fn read(self, name: &str, bytes: &[u8]) -> Result<Input> {
        let mut scanner = InputScanner::new(name, bytes);
        let content = match self {
            Self::Bandage => ProblemInput::Bandage(Bandage::read(&mut scanner)?),
            Self::BattleRoyale => ProblemInput::BattleRoyale(BattleRoyale::read(&mut scanner)?),
            Self::Dungeon => ProblemInput::Dungeon(Dungeon::read(&mut scanner)?),
        };
        Ok(Input { content, notice: scanner.finish()? })
    }

    /// The same as [`read`](Self::read) and then [`Input::solve`], but faster for a dungeon, which
    /// is solved as it is read.
    pub fn solve(self, name: &str, bytes: &[u8], control: &Control) -> Result<Solution> {
        if self != Self::Dungeon {
            return self.read(name, bytes)?.solve(control);
        }
        let mut scanner = InputScanner::new(name, bytes);
        let max_hp = dungeon::solve_while_reading(&mut scanner)?;
        Ok(Solution { problem: self, answer: ContestAnswer::Number(max_hp), notice: scanner.finish()? })
    }
}

impl Input {
    /// How the input is outside the judge's bounds, if it is. Only the first way is named.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(Remark::english)
    }

    /// The [`notice`](Self::notice) in `language`.
    pub fn notice_in(&self, language: Language) -> Option<String> {
        self.notice.as_ref().map(|notice| notice.phrase.text(language))
    }

    /// A right answer.
    pub fn solve(&self, control: &Control) -> Result<Solution> {
        let answer = match &self.content {
            ProblemInput::Bandage(bandage) => ContestAnswer::Number(bandage.solve()?),
            ProblemInput::BattleRoyale(battle) => match battle.solve(control)? {
                Some(moves) => ContestAnswer::Order(moves),
                None => ContestAnswer::Number(0),
            },
            ProblemInput::Dungeon(dungeon) => ContestAnswer::Number(dungeon.solve()?),
        };
        Ok(Solution { problem: self.problem(), answer, notice: self.notice.clone() })
    }

    /// Accepts any right answer, with any white space around its numbers.
    pub fn verify(&self, answer: &[u8], control: &Control) -> Result<Verdict> {
        let answer = scan::answer_text(answer);
        match &self.content {
            ProblemInput::Bandage(bandage) => Ok(Verdict::on_number(&answer, bandage.solve()?)),
            ProblemInput::BattleRoyale(battle) => battle.verify(&answer, control),
            ProblemInput::Dungeon(dungeon) => Ok(Verdict::on_number(&answer, dungeon.solve()?)),
        }
    }

    /// The input as a scenario. A dungeon's hero gets the least max HP that survives.
    pub fn convert(&self) -> Result<Scenario> {
        match &self.content {
            ProblemInput::Bandage(bandage) => bandage.scenario(),
            ProblemInput::BattleRoyale(battle) => battle.scenario(),
            ProblemInput::Dungeon(dungeon) => dungeon.scenario(),
        }
    }

    /// A right answer, with the steps that show why it is right.
    pub fn explain(&self, control: &Control) -> Result<Explanation> {
        let solution = self.solve(control)?;
        let steps = match (&self.content, solution.order()) {
            (ProblemInput::Bandage(bandage), _) => ExplainedRun::of_bandage(bandage),
            (ProblemInput::BattleRoyale(battle), Some(moves)) => ExplainedRun::of_right_order(battle, moves),
            (ProblemInput::BattleRoyale(battle), None) => ExplainedRun::of_lost_battle(battle),
            (ProblemInput::Dungeon(dungeon), _) => ExplainedRun::of_dungeon(dungeon),
        };
        Ok(Explanation::new(solution, steps))
    }

    /// As [`explain`](Self::explain), for someone who gave `answer`. If that is an order in which
    /// the hero dies, the steps follow it up to the death.
    pub fn explain_mistake(&self, answer: &[u8], control: &Control) -> Result<Explanation> {
        if let ProblemInput::BattleRoyale(battle) = &self.content
            && let Some(moves) = battle.moves_up_to_death(&scan::answer_text(answer))
        {
            return Ok(Explanation::new(self.solve(control)?, ExplainedRun::of_fatal_order(battle, &moves)));
        }
        self.explain(control)
    }

    fn problem(&self) -> Problem {
        match self.content {
            ProblemInput::Bandage(_) => Problem::Bandage,
            ProblemInput::BattleRoyale(_) => Problem::BattleRoyale,
            ProblemInput::Dungeon(_) => Problem::Dungeon,
        }
    }
}
