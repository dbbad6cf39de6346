//! One run of the tested program on one input, and whether it was right.

use std::time::Duration;

use super::case::Case;
use super::process::{Execution, Exit, Stop};
use onehp::Control;
use onehp::judge::{Input, Verdict};

/// The tested program: it takes the text of an input and a time limit.
pub type Program<'a> = dyn FnMut(&str, Duration) -> Result<Execution, Stop> + 'a;

/// What the program did with an input.
pub struct Trial {
    pub case: Case,
    pub text: String,
    pub input: Input,
    pub execution: Execution,
    /// The verdict on the answer, if the program ended well and gave a wrong one.
    pub mistake: Option<Verdict>,
}

impl Trial {
    /// Runs `program` on `case`, unless the judge is not known to allow that input. Every input
    /// passes through here, so no verdict and no hint can rest on such a one.
    pub fn run(program: &mut Program, case: &Case, limit: Duration) -> Result<Option<Self>, Stop> {
        let text = case.text();
        let Ok(input) = case.problem.in_library().read("the input", text.as_bytes()) else { return Ok(None) };
        if input.notice().is_some() || case.is_unconfirmed() {
            return Ok(None);
        }
        let execution = program(&text, limit)?;
        let mut mistake = None;
        if execution.exit == Exit::Success {
            mistake = Some(input.verify(&execution.stdout, &Control::new())?).filter(|verdict| !verdict.passed());
        }
        Ok(Some(Self { case: case.clone(), text, input, execution, mistake }))
    }

    pub fn failed(&self) -> bool {
        self.execution.exit != Exit::Success || self.mistake.is_some()
    }

    /// What the program printed, if that is one whole number.
    pub fn printed_number(&self) -> Option<i128> {
        std::str::from_utf8(&self.execution.stdout).ok()?.trim().parse().ok()
    }
}
