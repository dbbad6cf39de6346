//! A report, or a single answer, as one HTML page, which needs no script and no network.
//!
//! Each section of the page has a module here, which turns the report's numbers into the words and the
//! [`Chart`]s of that section. The files in `templates` only arrange those, and escape all text.
//!
//! The page and Python's notebooks show these sections with the same style sheet, so a change shows there too. The
//! browser test opens reports at four widths, and fails on a label that overlaps another or is cut off, on any console
//! message, and on any request.

mod answers;
mod best_order;
mod best_play;
mod campaign;
mod chart;
mod costly_steps;
mod course;
mod curves;
mod falls;
mod floors;
mod histogram;
mod inputs;
mod labels;
mod least_values;
mod listing;
mod move_map;
mod step_table;
mod story;
mod sweep;
mod timetable;
mod worth;

use askama::Template;

use self::best_order::OrderComparison;
use self::best_play::BestPlaySection;
use self::campaign::CampaignSections;
use self::chart::{Chart, rounded};
use self::costly_steps::CostlySteps;
use self::curves::CurvePanel;
use self::falls::Falls;
use self::floors::Floors;
use self::histogram::Histogram;
use self::inputs::InputGroup;
use self::labels::excerpt;
use self::least_values::LeastValueCard;
use self::listing::Listing;
use self::step_table::{StepLine, StepTable};
use self::story::StoryPanel;
use self::worth::WorthPanel;
use crate::answer::Report;
use crate::diagnostic::{Diagnostic, Error, Naming, Result, advice};
use crate::model::Scenario;
use crate::render::margins;
use crate::render::run::dies_here;
use crate::render::voice::Voice;
use crate::render::{plan, words};
use crate::solve::plan::PlanResult;
use crate::solve::report::Account;
use crate::solve::result::{Outcome, RunResult};

/// The most characters of the title, which is a line or two.
const TITLE_LENGTH: usize = 100;
/// The most characters of a notice or of the list of files, which is a short paragraph.
const PARAGRAPH_LENGTH: usize = 400;

impl Report {
    /// The report as one HTML page, with no script and nothing to load. It needs the feature `report`.
    ///
    /// `sources` are the names of the files that the scenario came from, its own first. The page lists them,
    /// and takes the first as its title if the scenario has no name. `naming` spells any setting that a
    /// message on the page mentions.
    pub fn to_html(&self, sources: &[String], naming: Naming) -> Result<String> {
        Page::new(self, sources, naming).to_html()
    }
}

/// All that the page shows, from top to bottom.
#[derive(Default, Template)]
#[template(path = "page.html", config = "src/render/report/html/askama.toml")]
struct Page {
    title: String,
    /// Such as `route of 5 steps`.
    subtitle: String,
    verdict: String,
    /// The line under the verdict. It may be empty.
    evidence: String,
    /// For a bar, if the hero may either survive or not.
    survival_percent: Option<f64>,
    /// For the end of that bar, if the hero may be stuck.
    stuck_percent: Option<f64>,
    /// The table of a sweep, as the screen has it. Empty for any other answer.
    text: String,
    sweep: Option<Chart>,
    listing: Option<Listing>,
    measure: Option<Histogram>,
    campaign: Option<CampaignSections>,
    worth_panels: Vec<WorthPanel>,
    floors: Option<Floors>,
    is_planned: bool,
    is_sampled: bool,
    /// Present for a party.
    falls: Option<Falls>,
    best_play: Option<BestPlaySection>,
    least_value_cards: Vec<LeastValueCard>,
    /// `None` if there is no run to tell of, since no order was found.
    course: Option<Chart>,
    costly_steps: Option<CostlySteps>,
    final_hp: Option<Histogram>,
    story_panels: Vec<StoryPanel>,
    vars_without_curve: usize,
    curve_panels: Vec<CurvePanel>,
    order_comparison: Option<OrderComparison>,
    has_chance: bool,
    steps: StepTable,
    sources: String,
    input_groups: Vec<InputGroup>,
    notices: Vec<String>,
}

impl Page {
    fn new(report: &Report, sources: &[String], naming: Naming) -> Self {
        let scenario = report.scenario();
        let result = report.result();
        let plan = result.leading_plan();
        let mut page = result.leading().map(|account| Self::of_account(account, naming)).unwrap_or_default();
        page.title = title(scenario, sources);
        page.subtitle = subtitle(scenario);
        page.verdict = report.verdict();
        page.sources = excerpt(&sources.join(", "), PARAGRAPH_LENGTH);
        page.input_groups = inputs::groups(scenario);
        page.notices = notices(scenario.diagnostics().iter().chain(report.diagnostics()), naming);
        if let (Some(listed), Some(best)) = (&result.listed, &result.best_order)
            && plan.is_none_or(|plan| plan.listed_run.is_some() && plan.hp().is_some())
        {
            page.order_comparison = OrderComparison::of(scenario, &listed.run, best, naming);
        }
        match plan {
            Some(plan) => page.lead_with(plan, result.leading(), naming),
            None => {
                page.best_play = report.best_play().map(|found| match found {
                    Ok(best) => BestPlaySection::in_a_report(&best, naming),
                    Err(error) => BestPlaySection::failed(error, naming),
                });
            }
        }
        page
    }

    fn to_html(&self) -> Result<String> {
        self.render().map_err(|error| Error::invalid(format!("cannot lay out the report: {error}")))
    }

    /// The parts that tell of one run.
    fn of_account(account: &Account, naming: Naming) -> Self {
        let Account { scenario, run, sensitivities, goals, worth, best_play: _ } = account;
        let vars_with_curve = sensitivities.iter().filter(|sensitivity| sensitivity.is_var()).count();
        Self {
            verdict: words::verdict(scenario, run),
            evidence: evidence(scenario, run),
            survival_percent: survival_percent(run),
            stuck_percent: (run.stuck > 0.0).then_some(100.0 * run.stuck),
            is_sampled: account.sample().is_some(),
            falls: Falls::of(scenario, run),
            least_value_cards: least_values::cards(scenario, sensitivities, naming),
            worth_panels: worth.iter().filter_map(|stats| WorthPanel::of(stats, String::new())).collect(),
            course: Some(course::hp_chart(scenario, run)),
            costly_steps: CostlySteps::of(scenario, run),
            final_hp: Histogram::of_final_hp(scenario, run),
            story_panels: story::panels(scenario, run, naming),
            vars_without_curve: scenario.vars().len() - vars_with_curve,
            curve_panels: curves::panels(sensitivities, goals),
            has_chance: run.rolled,
            steps: StepTable::detailed(scenario, run),
            ..Self::default()
        }
    }

    /// `account` is that of the best order of `plan`.
    fn lead_with(&mut self, plan: &PlanResult, account: Option<&Account>, naming: Naming) {
        let listed = plan.route.map().is_none().then(|| plan::listed_order(plan));
        let advice = naming.say(&advice::least_in_any_order());
        let evidence = if account.is_some() { std::mem::take(&mut self.evidence) } else { advice };
        let sentences = plan::doubt(plan).into_iter().chain([evidence]).chain(listed);
        self.verdict = plan::headline(plan);
        self.evidence = sentences.filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ");
        self.is_planned = true;
        self.floors = Floors::of(plan, account);
    }
}

fn title(scenario: &Scenario, sources: &[String]) -> String {
    let title = match scenario.name() {
        Some(name) if !name.trim().is_empty() => name,
        _ => sources.first().map_or("Scenario", String::as_str),
    };
    excerpt(title, TITLE_LENGTH)
}

fn subtitle(scenario: &Scenario) -> String {
    if let Some(map) = scenario.map() {
        return format!("map of {}", words::count(map.floors.len(), "floor"));
    }
    let kind = if scenario.is_timeline() { "timeline" } else { "route" };
    format!("{kind} of {}", words::count(scenario.steps().len(), "step"))
}

/// The closest call or, with chance, the deadliest step and what survivors have left.
fn evidence(scenario: &Scenario, run: &RunResult) -> String {
    if let Some(closest) = run.closest
        && closest.hp > 0
    {
        return format!(
            "The closest call is {} {}, {}.",
            closest.hp,
            Voice::of(scenario).hp,
            words::moment(scenario, &closest)
        );
    }
    let mut sentences = Vec::from_iter(run.sample.map(margins::source));
    if run.rolled
        && (run.steps.len() > 1 || !scenario.is_party())
        && let Some(deadliest) = run.deadliest()
    {
        let row = &run.steps[deadliest];
        let step = scenario.mention(row.step);
        sentences.push(format!("The deadliest step is {step}, which ends {} of all runs.", dies_here(run, row)));
    }
    sentences.extend(words::where_stuck(scenario, run));
    if run.outcome() == Outcome::Chance
        && let Some(hp) = run.last
    {
        let who_has = if scenario.is_party() { "After a win, the party has" } else { "Survivors have" };
        sentences.push(format!("{who_has} {} HP left on average.", words::mean_of(hp)));
    }
    sentences.join(" ")
}

fn survival_percent(run: &RunResult) -> Option<f64> {
    let is_in_doubt = run.outcome() == Outcome::Chance && run.survival > 0.0;
    is_in_doubt.then_some(100.0 * run.survival)
}

/// Those of the scenario, and then those of its run.
fn notices<'a>(all: impl Iterator<Item = &'a Diagnostic>, naming: Naming) -> Vec<String> {
    all.map(|notice| excerpt(&notice.clone().named(naming).summary(), PARAGRAPH_LENGTH)).collect()
}
