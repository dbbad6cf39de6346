//! The questions that the page asks of a scenario.

use onehp::answer::Answer;
use onehp::{Control, Diagnostic, Error, ErrorKind, Min, Plan, Run, Scenario};
use serde::{Deserialize, Serialize};

use crate::host::Deadline;
use crate::remark::{LABELS, Remark};
use crate::work::Work;
use crate::{document, invalid};

/// A search for an order may never end by itself, so it always has a time limit. This is the command's.
const SECONDS_OF_A_PLAN: f64 = 10.0;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// The run as listed or, for a map, the best order.
    Main {
        method: Method,
    },
    Report {
        method: Method,
    },
    /// `key` may have a range. Without a `chance` it asks for certainty.
    Least {
        key: String,
        chance: Option<String>,
        any_order: bool,
        best_play: bool,
        method: Method,
    },
    Plan,
    Best {
        maximize: Option<String>,
    },
}

/// As the command's default, `--estimate` and `--exact`.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Usual,
    Estimate,
    Exact,
}

impl Method {
    fn control(self, deadline: Deadline) -> Control {
        deadline.control().estimate(self == Self::Estimate).exact(self == Self::Exact)
    }
}

#[derive(Default, Serialize)]
pub struct Reply {
    /// The command's screen.
    text: String,
    /// The command's JSON. It stays a text, since JavaScript would round its largest numbers.
    json: String,
    html: Option<String>,
    figures: Option<Figures>,
    /// The scenario with the best order or the advice written in.
    rewritten: Option<String>,
    notices: Vec<Remark>,
    /// False if more time may give a better answer.
    is_complete: bool,
}

/// What two variants are compared by.
#[derive(Serialize)]
struct Figures {
    is_plan: bool,
    is_exact: bool,
    survival: f64,
    stuck: f64,
    /// The mean final HP of survivors.
    hp: Option<f64>,
}

impl Figures {
    fn of_run(run: &Run) -> Self {
        Self {
            is_plan: false,
            is_exact: run.is_exact(),
            survival: run.survival(),
            stuck: run.stuck(),
            hp: run.mean_hp(),
        }
    }

    fn of_plan(plan: &Plan) -> Self {
        let survival = if plan.hp().is_some() { 1.0 } else { 0.0 };
        Self { is_plan: true, is_exact: plan.proved(), survival, stuck: 0.0, hp: plan.hp().map(|hp| hp as f64) }
    }
}

impl Question {
    pub fn answer(&self, work: &Work, seconds: Option<f64>, order: &[usize]) -> Result<Reply, Error> {
        let draft = work.draft()?;
        let ask = |scenario| Asked { work, scenario, seconds, order };
        match self {
            Self::Main { method } => ask(draft.build()?).main(*method),
            Self::Report { method } => ask(draft.build()?).report(*method),
            Self::Least { key, chance, any_order, best_play, method } => {
                let mut query = key.parse::<Min>()?.any_order(*any_order).best_play(*best_play);
                if let Some(chance) = chance {
                    query = query.chance_from_text(chance)?;
                }
                ask(draft.build_for_min(&query)?).least(&query, *method)
            }
            Self::Plan => ask(draft.build()?).plan(),
            Self::Best { maximize } => ask(draft.build()?).best(maximize.as_deref()),
        }
    }
}

/// Those of HP, on the same scales.
pub fn charts([one, other]: &[Work; 2], method: Method) -> Result<[String; 2], Error> {
    let control = method.control(Deadline::after(None));
    one.draft()?.build()?.charts_beside(&other.draft()?.build()?, &control)
}

/// A scenario that is asked a question. The time limit starts once it has been read.
struct Asked<'a> {
    work: &'a Work,
    scenario: Scenario,
    seconds: Option<f64>,
    /// From which a search for an order goes on.
    order: &'a [usize],
}

impl Asked<'_> {
    fn control(&self, method: Method) -> Control {
        method.control(Deadline::after(self.seconds))
    }

    fn main(&self, method: Method) -> Result<Reply, Error> {
        if self.scenario.is_map() {
            return self.plan();
        }
        let run = self.scenario.run_with(&self.control(method)).map_err(|error| self.soften(error))?;
        Ok(Reply { figures: Some(Figures::of_run(&run)), ..self.reply(&run)? })
    }

    /// A new scenario has no steps, which is no mistake of its author's.
    fn soften(&self, error: Error) -> Error {
        if !document::lacks_steps(&self.work.text) {
            return error;
        }
        Error::new(ErrorKind::Unsupported, "there are no steps yet")
            .with_help("type one into the grid, or drop a table on this page")
    }

    fn report(&self, method: Method) -> Result<Reply, Error> {
        let report = self.scenario.report(&self.control(method))?;
        Ok(Reply {
            text: report.verdict(),
            html: Some(report.to_html(&[self.work.file_name()], LABELS)?),
            is_complete: report.is_complete(),
            ..self.json_and_notices(&report, report.diagnostics())?
        })
    }

    fn least(&self, query: &Min, method: Method) -> Result<Reply, Error> {
        let deadline = Deadline::after(self.seconds);
        let least = self.scenario.min_with_evidence(query, &self.control(method))?;
        // A sampled answer is never proved, however long it takes.
        let is_complete = (least.proved() || !least.is_exact()) && !deadline.has_passed();
        // The screen has the answer, even where there is no time for its charts.
        let html = least.to_html(LABELS, &self.control(Method::Usual)).ok();
        Ok(Reply { html, is_complete, ..self.reply(&least)? })
    }

    fn plan(&self) -> Result<Reply, Error> {
        let plan = self
            .scenario
            .plan_onward(self.order, &Deadline::after(self.seconds.or(Some(SECONDS_OF_A_PLAN))).control())?;
        Ok(Reply {
            // One run of the order is quick, and is wanted also when the search had no time.
            html: plan.to_html(LABELS, &Control::new()).ok(),
            figures: Some(Figures::of_plan(&plan)),
            rewritten: plan.scenario().ok().flatten().map(|planned| planned.to_toml()),
            is_complete: plan.proved(),
            ..self.reply(&plan)?
        })
    }

    fn best(&self, maximize: Option<&str>) -> Result<Reply, Error> {
        let deadline = Deadline::after(self.seconds);
        let best = match maximize {
            Some(amount) => self.scenario.maximize(amount, &deadline.control())?,
            None => self.scenario.best(&deadline.control())?,
        };
        Ok(Reply {
            html: Some(best.to_html(LABELS, &Control::new())?),
            rewritten: (best.advised() > best.as_written()).then(|| best.advised_scenario().to_toml()),
            is_complete: best.proved() && !deadline.has_passed(),
            ..self.reply(&best)?
        })
    }

    fn reply(&self, answer: &impl Answer) -> Result<Reply, Error> {
        Ok(Reply {
            text: answer.to_text(LABELS),
            is_complete: true,
            ..self.json_and_notices(answer, answer.diagnostics())?
        })
    }

    /// The scenario's notices come before the `own` ones of the answer.
    fn json_and_notices(&self, answer: &impl Serialize, own: &[Diagnostic]) -> Result<Reply, Error> {
        #[derive(Serialize)]
        struct WithNotices<'a, Answer> {
            #[serde(flatten)]
            answer: &'a Answer,
            notices: Vec<String>,
        }
        let all = || self.scenario.diagnostics().iter().chain(own);
        let summaries = all().map(|notice| notice.clone().named(LABELS).summary()).collect();
        let json = serde_json::to_string(&WithNotices { answer, notices: summaries });
        Ok(Reply {
            json: json.map_err(|error| invalid(error.to_string()))?,
            notices: all().map(|notice| Remark::of_notice(notice, Some(self.work))).collect(),
            ..Reply::default()
        })
    }
}
