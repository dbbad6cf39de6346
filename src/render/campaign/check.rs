//! The checks of a campaign: which groups fail.

use super::{Listed, column, mention};
use crate::answer::{Answer, Check, Group, Groups};
use crate::diagnostic::Naming;
use crate::solve::result::Sample;

impl Listed for Check {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        let checked = groups.answered().count();
        let failed = groups.answered().filter(|(_, check)| !check.passed()).count();
        match mention(groups, |group| group.answer().is_ok_and(|check| !check.passed())) {
            Some(which) => vec![format!("{failed} of {checked} failed: {which}.")],
            None => vec![format!("{checked} of {checked} passed.")],
        }
    }

    fn cells(_: &Group<Self>, check: &Self) -> Vec<(String, String)> {
        let finding = check.to_text(Naming::default());
        vec![column("status", if check.passed() { "ok" } else { "FAILED" }), column("", finding.trim_end())]
    }

    fn is_notable(_: &Group<Self>, check: &Self) -> bool {
        !check.passed()
    }

    /// Each row names its own runs.
    fn sample(&self) -> Option<Sample> {
        None
    }
}
