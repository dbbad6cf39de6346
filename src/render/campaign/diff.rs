//! What has changed between two versions of a scenario or a campaign.

use super::{Listed, column, in_brackets, mention};
use crate::answer::{Answer, Difference, Group, Groups};
use crate::diagnostic::Naming;
use crate::render::apart::{self, Odds};
use crate::render::{margins, words};
use crate::solve::result::{RunResult, Sample};

/// The differences that fit beside a row.
const DIFFERENCES_IN_A_ROW: usize = 3;

const NO_CHANGE: &str = "Nothing that is read has changed.";

impl Answer for Difference {
    fn to_text(&self, _: Naming) -> String {
        let [old, new] = survivals(self);
        let mut lines = vec![match self.differences() {
            [] => format!("{NO_CHANGE} Survival is {new}."),
            _ if self.change() == Some(0.0) => {
                format!("Survival stays at {new}{}.", hp_change(self).unwrap_or_default())
            }
            _ => format!("Survival goes from {old} to {new} ({}).", change(self)),
        }];
        lines.extend(self.sample().map(margins::source));
        lines.extend((!self.differences().is_empty()).then(String::new));
        lines.extend_from_slice(self.differences());
        lines.join("\n") + "\n"
    }
}

impl Listed for Difference {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        let Some(changed) = mention(groups, |group| group.answer().is_ok_and(Self::is_shown)) else {
            let all_are_known = groups.answered().count() == groups.total;
            return vec![if all_are_known { NO_CHANGE } else { "The others have not changed." }.to_owned()];
        };
        let changes =
            groups.answered().filter_map(|(group, difference)| Some((group, difference, difference.change()?.abs())));
        let largest = changes.filter(|&(.., size)| size > 0.0).max_by(|a, b| a.2.total_cmp(&b.2));
        let mut findings = vec![format!("Changed: {changed}.")];
        if let Some((group, difference, _)) = largest {
            let [old, new] = survivals(difference);
            findings.push(format!("Survival moves most from {old} to {new}{}.", in_brackets(group)));
        }
        findings
    }

    fn cells(_: &Group<Self>, difference: &Self) -> Vec<(String, String)> {
        let [old, new] = survivals(difference);
        let all = difference.differences();
        let mut shown = all[..all.len().min(DIFFERENCES_IN_A_ROW)].to_vec();
        shown.extend((all.len() > shown.len()).then(|| "…".to_owned()));
        vec![column("old", old), column("new", new), column("change", change(difference)), column("", shown.join("; "))]
    }

    fn is_notable(_: &Group<Self>, _: &Self) -> bool {
        false
    }

    fn is_shown(&self) -> bool {
        !self.differences().is_empty()
    }

    fn sample(&self) -> Option<Sample> {
        Difference::sample(self)
    }
}

fn survivals(difference: &Difference) -> [String; 2] {
    match (&difference.old, &difference.new) {
        (Some(old), Some(new)) if difference.sample().is_none() => apart::chances([old, new].map(Odds::of)),
        (old, new) => [old, new].map(|run| run.as_ref().map_or("–".to_owned(), words::survival_with_margin)),
    }
}

fn change(difference: &Difference) -> String {
    let margin = difference.old.iter().chain(&difference.new).map(RunResult::margin).fold(0.0, f64::hypot);
    difference.change().map(|change| words::points(change, margin)).unwrap_or_default()
}

/// For a change that leaves survival as it is.
fn hp_change(difference: &Difference) -> Option<String> {
    let [old, new] = [difference.old.as_ref()?.last?, difference.new.as_ref()?.last?].map(words::mean_of);
    (old != new).then(|| format!(", and final HP goes from {old} to {new}"))
}
