//! The questions about one scenario.

use onehp::answer::Answer;
use onehp::{Control, Draft, Error, ErrorKind, Scenario};

use super::reply::{Figures, Reply};
use super::{Extreme, Method, Question, SECONDS_OF_A_SEARCH};
use crate::host::Deadline;
use crate::remark::LABELS;
use crate::work::Work;
use crate::{document, invalid};

pub fn answer(
    question: &Question,
    draft: Draft,
    work: &Work,
    seconds: Option<f64>,
    order: &[usize],
) -> Result<Reply, Error> {
    let scenario = match question {
        Question::Extreme(extreme) => draft.build_for_min(&extreme.query()?)?,
        _ => draft.build()?,
    };
    let asked = Asked { work, scenario, seconds, order };
    match question {
        Question::Main { method } => asked.main(*method),
        Question::Report { method } => asked.report(*method),
        Question::Log { dies, seed } => asked.log(*dies, *seed),
        Question::Measure { amount, of_all_runs, method } => asked.measure(amount, *of_all_runs, *method),
        Question::Extreme(extreme) if extreme.is_greatest => asked.greatest(extreme),
        Question::Extreme(extreme) => asked.least(extreme),
        Question::Plan => asked.plan(),
        Question::Best { maximize } => asked.best(maximize.as_deref()),
        Question::Tune { .. } => Err(invalid("only a table can be tuned")),
    }
}

/// A scenario that is asked a question.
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

    fn deadline_of_a_search(&self) -> Deadline {
        Deadline::after(self.seconds.or(Some(SECONDS_OF_A_SEARCH)))
    }

    fn main(&self, method: Method) -> Result<Reply, Error> {
        if self.scenario.is_map() {
            return self.plan();
        }
        let run = self.scenario.run_with(&self.control(method)).map_err(|error| self.soften(error))?;
        Ok(Reply { figures: Some(Figures::of_run(&run)), fates: run.fates_in_words(), ..self.reply(&run)? })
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
        let notices = [self.scenario.diagnostics(), report.diagnostics()].concat();
        Ok(Reply {
            text: report.verdict(),
            html: Some(report.to_html(&[self.work.file_name()], LABELS)?),
            is_complete: report.is_complete(),
            ..Reply::of_data(&report, &notices, self.work)?
        })
    }

    fn log(&self, dies: bool, seed: Option<u64>) -> Result<Reply, Error> {
        let seed = seed.filter(|_| self.scenario.trace(&self.control(Method::Exact)).is_err());
        let control = seed.into_iter().fold(self.control(Method::Usual), Control::seed);
        let trace = if dies { self.scenario.trace_death(&control)? } else { self.scenario.trace(&control)? };
        Ok(Reply { html: Some(trace.to_html()?), figures: Some(Figures::of_run(trace.run())), ..self.reply(&trace)? })
    }

    fn measure(&self, amount: &str, of_all_runs: bool, method: Method) -> Result<Reply, Error> {
        let measure = if of_all_runs { Scenario::measure_all } else { Scenario::measure };
        let run = measure(&self.scenario, amount, &self.control(method))?;
        Ok(Reply { html: Some(run.to_html(LABELS, &Control::new())?), ..self.reply(&run)? })
    }

    fn least(&self, extreme: &Extreme) -> Result<Reply, Error> {
        let deadline = self.deadline_of_a_search();
        let least = self.scenario.min_with_evidence(&extreme.query()?, &extreme.method.control(deadline))?;
        // A sampled answer is never proved, however long it takes.
        let is_complete = (least.proved() || !least.is_exact()) && !deadline.has_passed();
        // The screen has the answer, even where there is no time for its charts.
        let html = least.to_html(LABELS, &self.control(Method::Usual)).ok();
        Ok(Reply { html, is_complete, ..self.reply(&least)? })
    }

    fn greatest(&self, extreme: &Extreme) -> Result<Reply, Error> {
        let deadline = self.deadline_of_a_search();
        let greatest = self.scenario.max(&extreme.query()?, &extreme.method.control(deadline))?;
        Ok(Reply { is_complete: !deadline.has_passed(), ..self.reply(&greatest)? })
    }

    fn plan(&self) -> Result<Reply, Error> {
        let deadline = self.deadline_of_a_search();
        let plan = self.scenario.plan_onward(self.order, &deadline.control())?;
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
        let deadline = self.deadline_of_a_search();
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
        Reply::of(answer, self.scenario.diagnostics(), self.work)
    }
}
