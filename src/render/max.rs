//! The text of a greatest value: the answer, what goes wrong with one more, and how far that is proved.

use super::min::{a_range, beside_the_answer, goal, key, list_of_ranges, own_value};
use super::{margins, plan};
use crate::answer::{Answer, Greatest, Least};
use crate::diagnostic::{Diagnostic, Naming, Setting};
use crate::limits;
use crate::math::Rational;

impl Answer for Greatest {
    fn to_text(&self, naming: Naming) -> String {
        let mut lines = vec![headline(self)];
        lines.extend(beside_the_answer(&self.found, 1));
        if !self.proved() && (!self.is_exact() || !survives_however_high(self)) {
            lines.push(why_unproved(self, naming));
        }
        if !self.fails_below().is_empty() {
            let lead = if self.survives_to().is_some() { "It" } else { "Less is not always easier: it" };
            lines.push(format!("{lead} fails at {}.", list_of_ranges(self.fails_below())));
        }
        lines.extend(certainty_may_be_out_of_reach(self, naming));
        lines.join("\n") + "\n" + &self.plan().map(plan::route).unwrap_or_default()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.found.notices
    }
}

/// The values end where they, or the amounts that read them, come near the limit on numbers.
fn survives_however_high(greatest: &Greatest) -> bool {
    const NEAR_THE_LIMIT: i64 = limits::AMOUNT / 1_000_000;
    greatest.found.query.range.is_none() && greatest.survives_to() >= Some(NEAR_THE_LIMIT)
}

/// Without chance, the scenario's own run is known.
fn certainty_may_be_out_of_reach(greatest: &Greatest, naming: Naming) -> Option<String> {
    let Least { query, evidence, .. } = &greatest.found;
    let has_chance = evidence.own_value.is_some() && evidence.at_own_value.as_ref().is_none_or(|run| run.rolled);
    let nothing_is_certain =
        greatest.value().or(greatest.survives_to()).is_none() && query.chance == Some(Rational::ONE);
    (nothing_is_certain && has_chance && !query.any_order)
        .then(|| format!("That asks for certain survival. Try {} 99%.", naming.of(Setting::Chance)))
}

fn headline(greatest: &Greatest) -> String {
    let found = &greatest.found;
    let (key, goal, now) = (key(found), goal(found), own_value(found));
    let range = found.query.range.as_ref().map(|range| format!(" from {} to {}", range.start(), range.end()));
    let range = range.unwrap_or_default();
    if let Some(highest) = greatest.survives_to() {
        let reach =
            if survives_however_high(greatest) { "however high".to_owned() } else { format!("up to {highest}") };
        return match greatest.fails_below() {
            _ if found.result.was_stopped => format!("No greatest {key} was found: {highest} still {goal}{now}."),
            [] => format!("There is no greatest {key}: every value that was tried {goal}, {reach}{now}."),
            _ => format!("There is no greatest {key}: it still {goal}, {reach}{now}."),
        };
    }
    match (greatest.value(), greatest.proved()) {
        (Some(value), true) => format!("{key} {value} is the greatest{range} that {goal}{now}."),
        (Some(value), false) if greatest.is_exact() => {
            format!("{key} {value} {goal}, but is not proved to be the greatest{now}.")
        }
        (Some(value), false) if found.result.is_unfinished() => {
            format!("The search is unfinished: {key} of about {value} {goal}, but far more may too{now}.")
        }
        (Some(value), false) => format!("{key} of about {value} {goal}, but is not proved to be the greatest{now}."),
        (None, true) => format!("No {key}{range} {goal}."),
        (None, false) => format!("No {key} was found that {goal}, but that is not proved."),
    }
}

fn why_unproved(greatest: &Greatest, naming: Naming) -> String {
    let result = &greatest.found.result;
    let mut sentences = Vec::from_iter(result.sample.map(margins::source));
    sentences
        .extend(result.fails_above.first().map(|_| format!("It fails at {}.", list_of_ranges(&result.fails_above))));
    let range = a_range(&greatest.found, "A..B", naming);
    if let Some(refusal) = &result.refusal {
        sentences.push(format!("The search stopped: {}.", refusal.clone().named(naming).diagnostic().summary()));
    } else if let Some(value) = result.undecided {
        sentences.push(format!("It could not be decided whether {value} {}.", goal(&greatest.found)));
    } else if result.was_stopped {
        sentences
            .push(format!("The search stopped early. Try {range}, or a longer {}.", naming.of(Setting::TimeLimit)));
    } else if result.sample.is_none() {
        sentences.push(format!("For a proof, give {range}."));
    }
    sentences.join(" ")
}
