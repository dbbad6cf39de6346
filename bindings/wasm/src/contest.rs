//! The three contest problems.

use std::collections::BTreeMap;

use onehp::catalogue::phrase;
use onehp::judge::{Explanation, Input, Problem, StepsTable};
use onehp::{Error, Language};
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
    /// Those of the answer, unless a notice says why there are none.
    steps: Option<Steps>,
    /// The same for the user's order, if the hero dies in it.
    fatal_steps: Option<Steps>,
    verdict: Option<Verdict>,
    notices: Vec<String>,
}

#[derive(PartialEq, Serialize)]
struct Steps {
    lead: String,
    table: StepsTable,
}

impl Steps {
    fn of(explanation: &Explanation, language: Language) -> Option<Self> {
        Some(Self { lead: explanation.lead_in(language)?, table: explanation.table_in(language)? })
    }
}

#[derive(Serialize)]
struct Verdict {
    passed: bool,
    text: String,
}

/// The labels of the contest view, by their names.
pub fn labels(language: Language) -> BTreeMap<&'static str, String> {
    phrase!("page").attributes(language).into_iter().collect()
}

impl Submission {
    fn read(&self) -> Result<Input, Error> {
        let problems = [Problem::Bandage, Problem::BattleRoyale, Problem::Dungeon];
        let problem = problems.into_iter().find(|problem| problem.name() == self.problem);
        problem.ok_or_else(|| invalid("there is no such problem"))?.read("input", self.input.as_bytes())
    }

    pub fn judge(&self, language: Language) -> Result<Judgement, Error> {
        let input = self.read()?;
        let control = Deadline::after(None).control();
        let output = self.output.as_bytes();
        let verdict = (!self.output.trim().is_empty()).then(|| input.verify(output, &control)).transpose()?;
        let explanation = input.explain(&control)?;
        let steps = Steps::of(&explanation, language);
        let is_wrong = verdict.as_ref().is_some_and(|verdict| !verdict.passed());
        // Only an order has steps of its own.
        let is_a_wrong_order = is_wrong && self.problem == Problem::BattleRoyale.name();
        let of_mistake = is_a_wrong_order.then(|| input.explain_mistake(output, &control)).transpose()?;
        Ok(Judgement {
            answer: explanation.solution().to_string(),
            fatal_steps: of_mistake
                .and_then(|mistake| Steps::of(&mistake, language))
                .filter(|own| Some(own) != steps.as_ref()),
            steps,
            verdict: verdict.map(|verdict| Verdict { passed: verdict.passed(), text: verdict.text_in(language) }),
            notices: input.notice_in(language).into_iter().chain(explanation.notice_in(language)).collect(),
        })
    }

    pub fn to_toml(&self) -> Result<String, Error> {
        Ok(self.read()?.convert()?.to_toml())
    }
}
