//! The text of a plan: the answer, how the listed order compares, and the route step by step.

use unicode_width::UnicodeWidthStr;

use super::run::{Supplies, hp_lost};
use super::table::{MAX_UNFOLDED_ROWS, cell, folded, table};
use super::visits::Visit;
use super::words;
use crate::answer::{Answer, Plan};
use crate::diagnostic::{ErrorKind, Message, Naming, Setting, advice};
use crate::limits;
use crate::model::{Key, Scenario};
use crate::solve::plan::{Hopeless, PlanResult};
use crate::solve::result::RunResult;
use crate::solve::review::{Review, Skipped};
use crate::text::quoted;

/// Skipped steps that are named; the rest are counted.
const MAX_SKIPPED: usize = 20;
/// What the other columns of a visit leave of a terminal that is 120 wide.
const STEPS_WIDTH: usize = 78;

impl Answer for Plan {
    fn to_text(&self, naming: Naming) -> String {
        let mut text = headline(&self.result);
        text.extend(doubt(&self.result).map(|doubt| format!(" {doubt}")));
        text.push('\n');
        if self.route().map().is_none() {
            text += &(listed_order(&self.result) + "\n");
        }
        if !self.proved() {
            let more_memory = Message::from(", or a higher ") + Setting::MaxStates + " if it stopped early";
            let advice =
                Message::from("A longer ") + Setting::TimeLimit + " may do better" + more_memory.or_in_a_form("");
            text += &naming.say(&(advice + ".\n"));
        } else if self.hp().is_none() {
            text += &naming.say(&(advice::least_in_any_order() + "\n"));
        }
        text + &route(self)
    }
}

pub(super) fn headline(plan: &PlanResult) -> String {
    match (plan.hp(), plan.proved()) {
        (Some(hp), true) => format!("The best order ends with {hp} HP (proved)."),
        (Some(hp), false) => format!("The best order found ends with {hp} HP."),
        (None, true) => match plan.hopeless {
            Some(why) => format!("No order survives (proved): {}.", hopeless(&plan.route, why)),
            None => "No order survives (proved).".to_owned(),
        },
        (None, false) => "No order was found that survives.".to_owned(),
    }
}

/// What follows the headline of a plan that is not proved.
pub(super) fn doubt(plan: &PlanResult) -> Option<String> {
    // A search without a bound gives the largest amount there is.
    let bound = plan.bound().filter(|&bound| bound < limits::AMOUNT);
    let limit = match (plan.hp(), bound) {
        (Some(_), Some(bound)) => format!(", and an order could end with up to {bound}"),
        (None, Some(bound)) => format!(", and one could end with up to {bound} HP"),
        (_, None) => String::new(),
    };
    (!plan.proved()).then(|| format!("Not proved: the search stopped{limit}."))
}

/// How the listed order of a route that is no map compares.
pub(super) fn listed_order(plan: &PlanResult) -> String {
    match (&plan.listed_run, plan.route.fault_in_listed_order().and_then(|fault| fault.diagnostic().key())) {
        (Some(run), _) if run.hp.is_some() && run.hp == plan.hp() => "The listed order does as well.".to_owned(),
        (Some(run), _) => format!("As listed: {}", words::verdict(&plan.route, run)),
        (None, Some(key)) if key == Key::Optional.name() => "The listed order ends before it is complete.".to_owned(),
        (None, Some(key)) => format!("The listed order breaks an `{key}`."),
        (None, None) => "It stopped before the listed order was played to its end.".to_owned(),
    }
}

fn hopeless(scenario: &Scenario, why: Hopeless) -> String {
    match why {
        Hopeless::NoHp => "the hero starts with no HP".to_owned(),
        Hopeless::NeverOpens { step } => format!("{} must be taken, and no order opens it", scenario.mention(step)),
        Hopeless::NeverHurt { step } => {
            format!("{} can never be hurt, even with every gain that can come before it", scenario.mention(step))
        }
        Hopeless::TooFew { step, item, found: 0, .. } => {
            format!("{} takes {}, which is never found", scenario.mention(step), quoted(&scenario.items()[item]))
        }
        Hopeless::TooFew { item, needed, found, .. } => {
            format!("the steps take {needed} {}, and only {found} can be found", quoted(&scenario.items()[item]))
        }
        Hopeless::TooStrong { step, damage, most } => {
            let step = scenario.mention(step);
            format!("{step} does at least {damage} damage, and the hero can never survive more than {most}")
        }
        Hopeless::Totals { damage, supply } => {
            format!("the steps do at least {damage} damage, and HP and all healing come to only {supply}")
        }
    }
}

/// After a blank line, the steps in their order and those that are left out. Nothing if there is no order.
pub(super) fn route(plan: &Plan) -> String {
    match plan.review() {
        None => String::new(),
        Some(Ok(review)) => format!("\n{}{}", steps(plan.route(), &review), skipped(plan.route(), &review.skipped)),
        Some(Err(error)) if error.kind() == ErrorKind::Stopped => {
            "\nThere is no table of its steps: there was no time to play them again.\n".to_owned()
        }
        Some(Err(error)) => format!("\nThere is no table of its steps: {}.\n", error.diagnostic().summary()),
    }
}

fn steps(scenario: &Scenario, Review { run, cheaper_at, .. }: &Review) -> String {
    if run.steps.len() > MAX_UNFOLDED_ROWS
        && let Some(visits) = Visit::all(scenario, run)
    {
        return by_floor(scenario, run, &visits);
    }
    let supplies = Supplies::of(scenario, run);
    let line = |index: usize| {
        let row = &run.steps[index];
        let [shield, potions] = supplies.cells(run, row);
        let lowest_point = run.closest.filter(|closest| closest.row == index);
        vec![
            (index + 1).to_string(),
            words::step(scenario, row.step),
            hp_lost(row),
            cell(row.hp.map(|hp| hp.median)),
            shield,
            potions,
            cell(cheaper_at.get(index).copied().flatten()),
            cell(lowest_point.map(|closest| format!("lowest point: {} HP", closest.hp))),
        ]
    };
    let header = ["#", "step", "HP lost", "HP after", "shield", "potions", "cheaper at attack", ""];
    let lowest_row = run.closest.map(|closest| closest.row);
    table(&header, folded(run.steps.len(), lowest_row.as_slice(), line))
}

/// A long route, with a few lines for each visit of a floor.
fn by_floor(scenario: &Scenario, run: &RunResult, visits: &[Visit]) -> String {
    let mut rows = Vec::new();
    for visit in visits {
        let mut cells = vec![visit.numbers(), visit.floor.clone(), visit.lost.to_string(), cell(visit.hp_after)];
        for line in wrapped(&visit.steps) {
            cells.push(line);
            rows.push(std::mem::replace(&mut cells, vec![String::new(); 4]));
        }
    }
    let lowest_point = run.closest.map(|closest| {
        format!(
            "\nThe lowest point is {} HP, at #{}, {}.\n",
            closest.hp,
            closest.row + 1,
            scenario.mention(closest.step)
        )
    });
    table(&["#", "floor", "HP lost", "HP after", "step"], rows) + &lowest_point.unwrap_or_default()
}

/// `names` with commas between them, in lines of at most [`STEPS_WIDTH`].
fn wrapped(names: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.width() + ", ,".len() + name.width() <= STEPS_WIDTH => *line += &format!(", {name}"),
            Some(line) => {
                line.push(',');
                lines.push(name.clone());
            }
            None => lines.push(name.clone()),
        }
    }
    lines
}

fn skipped(scenario: &Scenario, skipped: &[Skipped]) -> String {
    if skipped.is_empty() {
        return String::new();
    }
    let name = |&Skipped { step, times }: &Skipped| match scenario.steps()[step].count(Key::Times) {
        Some(all @ 2..) => format!("{} ({times} of {all})", scenario.mention(step)),
        _ => scenario.mention(step),
    };
    let mut names: Vec<_> = skipped.iter().take(MAX_SKIPPED).map(name).collect();
    if skipped.len() > MAX_SKIPPED {
        names.push(format!("and {} more", skipped.len() - MAX_SKIPPED));
    }
    format!("\nSkipped: {}.\n", names.join(", "))
}
