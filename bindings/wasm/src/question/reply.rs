//! An answer in the forms that the page shows.

use onehp::answer::Answer;
use onehp::{Diagnostic, Error, Plan, Run};
use serde::Serialize;

use crate::invalid;
use crate::remark::{LABELS, Remark};
use crate::work::Work;

#[derive(Default, Serialize)]
pub struct Reply {
    /// The command's screen.
    pub text: String,
    /// The command's JSON. It stays a text, since JavaScript would round its largest numbers.
    pub json: String,
    pub html: Option<String>,
    pub figures: Option<Figures>,
    /// How each entry of a party fares, in words.
    pub fates: Vec<String>,
    /// The scenario with the best order or the advice written in.
    pub rewritten: Option<String>,
    pub tuned: Option<TunedSheet>,
    pub notices: Vec<Remark>,
    /// False if more time may give a better answer.
    pub is_complete: bool,
}

/// What two variants are compared by.
#[derive(Serialize)]
pub struct Figures {
    is_plan: bool,
    is_exact: bool,
    survival: f64,
    stuck: f64,
    /// The mean final HP of survivors.
    hp: Option<f64>,
}

/// The table of steps with its tuned numbers.
#[derive(Serialize)]
pub struct TunedSheet {
    pub name: String,
    pub base64: String,
    /// Whether it is CSV, though the table was not.
    pub is_converted: bool,
}

impl Reply {
    /// The notices from `reading` the work come before the answer's own.
    pub fn of(answer: &impl Answer, reading: &[Diagnostic], work: &Work) -> Result<Self, Error> {
        let notices = [reading, answer.diagnostics()].concat();
        Ok(Self { text: answer.to_text(LABELS), is_complete: true, ..Self::of_data(answer, &notices, work)? })
    }

    /// It has only the JSON and the notices.
    pub fn of_data(answer: &impl Serialize, notices: &[Diagnostic], work: &Work) -> Result<Self, Error> {
        #[derive(Serialize)]
        struct WithNotices<'a, Answer> {
            #[serde(flatten)]
            answer: &'a Answer,
            notices: Vec<String>,
        }
        let summaries = notices.iter().map(|notice| notice.clone().named(LABELS).summary()).collect();
        let json = serde_json::to_string(&WithNotices { answer, notices: summaries });
        Ok(Self {
            json: json.map_err(|error| invalid(error.to_string()))?,
            notices: notices.iter().map(|notice| Remark::of_notice(notice, Some(work))).collect(),
            ..Self::default()
        })
    }
}

impl Figures {
    pub fn of_run(run: &Run) -> Self {
        Self {
            is_plan: false,
            is_exact: run.is_exact(),
            survival: run.survival(),
            stuck: run.stuck(),
            hp: run.mean_hp(),
        }
    }

    pub fn of_plan(plan: &Plan) -> Self {
        let survival = if plan.hp().is_some() { 1.0 } else { 0.0 };
        Self { is_plan: true, is_exact: plan.proved(), survival, stuck: 0.0, hp: plan.hp().map(|hp| hp as f64) }
    }
}
