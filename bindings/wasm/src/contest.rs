//! The three contest problems.

use onehp::Error;
use onehp::judge::{Input, Problem};
use serde::{Deserialize, Serialize};

use crate::host::Deadline;
use crate::invalid;

/// A judge's input, and what the user's program printed for it.
#[derive(Deserialize)]
pub struct Submission {
    problem: String,
    input: String,
    /// Blank if there is nothing to verify.
    output: String,
}

#[derive(Serialize)]
pub struct Judgement {
    answer: String,
    /// Those of the answer: a sentence, a blank line and a table.
    steps: String,
    /// The same for the user's order, if the hero dies in it.
    fatal_steps: Option<String>,
    verdict: Option<Verdict>,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct Verdict {
    passed: bool,
    text: String,
}

impl Submission {
    fn read(&self) -> Result<Input, Error> {
        let problems = [Problem::Bandage, Problem::BattleRoyale, Problem::Dungeon];
        let problem = problems.into_iter().find(|problem| problem.name() == self.problem);
        problem.ok_or_else(|| invalid("there is no such problem"))?.read("input", self.input.as_bytes())
    }

    pub fn judge(&self) -> Result<Judgement, Error> {
        let input = self.read()?;
        let control = Deadline::after(None).control();
        let output = self.output.as_bytes();
        let verdict = (!self.output.trim().is_empty()).then(|| input.verify(output, &control)).transpose()?;
        let explanation = input.explain(&control)?;
        let steps = explanation.to_string();
        let is_wrong = verdict.as_ref().is_some_and(|verdict| !verdict.passed());
        // Only an order has steps of its own.
        let is_a_wrong_order = is_wrong && self.problem == Problem::BattleRoyale.name();
        let of_mistake = is_a_wrong_order.then(|| input.explain_mistake(output, &control)).transpose()?;
        Ok(Judgement {
            answer: explanation.solution().to_string(),
            fatal_steps: of_mistake.map(|mistake| mistake.to_string()).filter(|own| *own != steps),
            steps,
            verdict: verdict.map(|verdict| Verdict { passed: verdict.passed(), text: verdict.to_string() }),
            notices: input.notice().into_iter().chain(explanation.notice()).map(str::to_owned).collect(),
        })
    }

    pub fn to_toml(&self) -> Result<String, Error> {
        Ok(self.read()?.convert()?.to_toml())
    }
}
