//! Whether the steps can be played in the order in which they are listed.

use crate::diagnostic::{Error, Message, Result, Setting};
use crate::model::key::Key;
use crate::model::scenario::Scenario;

/// How a form saves the best order.
const OPEN_THE_BEST_ORDER: &str = "find the best order, and open the scenario in that order";

impl Scenario {
    /// Refuses a question about the listed order, unless a plan could give that order.
    pub(crate) fn check_listed_order(&self) -> Result<()> {
        self.check_has_steps()?;
        if self.is_map() {
            let advice =
                Message::from("plan ") + Setting::Write + " FILE saves its best order, which any command takes";
            let error = Error::unsupported("this is a map, whose steps have no order until one is planned");
            return Err(error.with_advice(advice.or_in_a_form(OPEN_THE_BEST_ORDER)));
        }
        self.fault_in_listed_order().map_or(Ok(()), |fault| Err(self.locate(fault)))
    }

    pub(crate) fn check_has_steps(&self) -> Result<()> {
        if !self.steps().is_empty() {
            return Ok(());
        }
        let advice = Message::from("add a [[step]], or give a table of steps with this file as ") + Setting::Hero;
        Err(Error::invalid("the scenario has no steps").with_advice(advice.or_in_a_form("add one")))
    }

    /// The first link that the listed order breaks, or else the first step that it leaves out and must not.
    pub(crate) fn fault_in_listed_order(&self) -> Option<Error> {
        let fault = |step, key: Key, problem: String, fix: &str| {
            let plan_it = Message::from("let plan ") + Setting::Write + " FILE save the best order";
            let advice = Message::from(format!("{fix}, or ")) + plan_it.or_in_a_form(OPEN_THE_BEST_ORDER);
            Some(self.in_step(step, Error::unsupported(problem).with_advice(advice).at(key.of_step(step))))
        };
        for step in self.listed_steps() {
            let links = self.links(step);
            if let Some(&needed) = links.after.last().filter(|&&needed| needed >= step) {
                let problem = format!("this must come after {}, and is listed before it", self.mention(needed));
                return fault(step, Key::After, problem, "list it later");
            }
            if links.after_any.first().is_some_and(|&opener| opener >= step) {
                let problem = "this must come after one of these steps, and is listed before them all".to_owned();
                return fault(step, Key::AfterAny, problem, "list it later");
            }
        }
        let step = (self.listed_steps().end..self.steps().len())
            .find(|&step| !self.is_optional(step) && !self.steps()[step].is_absent())?;
        let problem = "this is not optional, and is listed after the goal, with which the run ends".to_owned();
        fault(step, Key::Optional, problem, "list it before the goal")
    }
}
