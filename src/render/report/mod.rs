//! A [`Report`] in words, and as a page.

#[cfg(feature = "report")]
mod html;

use super::{plan, words};
use crate::answer::{CampaignReport, Report};

impl CampaignReport {
    /// What it finds, in a few sentences. The first is the headline of the page.
    pub fn verdict(&self) -> String {
        self.groups.findings().join("\n")
    }
}

impl Report {
    /// The answer of the run or of the plan in a sentence, such as `Survives with 16 HP.` It is the headline of the page.
    pub fn verdict(&self) -> String {
        match (self.result().leading_plan(), self.result().leading()) {
            (Some(plan), _) => plan::headline(plan),
            (None, account) => account.map(|account| words::verdict(self.scenario(), &account.run)).unwrap_or_default(),
        }
    }
}
