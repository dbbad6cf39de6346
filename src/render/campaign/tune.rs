//! The tuned numbers, and the targets that they do not reach.

use super::{Listed, column, in_brackets, mention};
use crate::answer::{Answer, Group, Groups, Tuning};
use crate::diagnostic::{Diagnostic, Naming};
use crate::render::table::table;
use crate::render::{margins, words};
use crate::solve::result::Sample;

/// The changed cells that fit beside a row.
const CELLS_IN_A_ROW: usize = 5;

impl Answer for Tuning {
    fn to_text(&self, _: Naming) -> String {
        let header = words::label(&self.column.header);
        let [before, after] = [&self.result.before, &self.result.after].map(words::survival_with_margin);
        let target = words::exact_percent(&self.chance);
        let mut lines =
            Vec::from_iter(why_missed(self).map(|why| format!("The target of {target} is not reached: {why}.")));
        lines.push(match changes(self).next() {
            Some(_) => format!(
                "{header} × {} takes survival from {before} to {after}, for a target of {target}.",
                factor(self)
            ),
            None => format!("{header} stays as it is: survival is {after}, for a target of {target}."),
        });
        lines.extend(self.sample().map(margins::source));
        let rows: Vec<_> = changes(self).map(Vec::from).collect();
        let table = if rows.is_empty() { String::new() } else { format!("\n{}", table(&["row", "old", "new"], rows)) };
        lines.join("\n") + "\n" + &table
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.result.after.notices
    }
}

impl Listed for Tuning {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        let missed = mention(groups, |group| group.answer().is_ok_and(|tuning| !tuning.is_reached()));
        let reached = groups.answered().filter(|(_, tuning)| tuning.is_reached()).count();
        let gap = |tuning: &Self| (tuning.survival() - tuning.chance.to_f64()).abs();
        let on_target = groups.answered().max_by(|a, b| gap(a.1).total_cmp(&gap(b.1))).map(|(group, furthest)| {
            format!(
                "Tuning {} puts {} of {} on target. The furthest off is {} for {}{}.",
                words::label(&furthest.column.header),
                reached,
                groups.total,
                words::survival(&furthest.result.after),
                words::exact_percent(&furthest.chance),
                in_brackets(group),
            )
        });
        missed.map(|missed| format!("Target not reached: {missed}.")).into_iter().chain(on_target).collect()
    }

    fn cells(_: &Group<Self>, tuning: &Self) -> Vec<(String, String)> {
        let mut cells: Vec<_> =
            changes(tuning).take(CELLS_IN_A_ROW + 1).map(|[_, old, new]| format!("{old} → {new}")).collect();
        if let Some(one_too_many) = cells.get_mut(CELLS_IN_A_ROW) {
            *one_too_many = "…".to_owned();
        }
        vec![
            column("target", words::exact_percent(&tuning.chance)),
            column("before", words::survival(&tuning.result.before)),
            column("tuned", words::survival_with_margin(&tuning.result.after)),
            column("factor", factor(tuning)),
            column("", cells.join(", ")),
            column("", why_missed(tuning).map(|why| format!("← not reached: {why}")).unwrap_or_default()),
        ]
    }

    fn is_notable(_: &Group<Self>, tuning: &Self) -> bool {
        !tuning.is_reached()
    }

    fn sample(&self) -> Option<Sample> {
        self.result.after.sample
    }
}

fn factor(tuning: &Tuning) -> String {
    let factor = tuning.factor();
    if factor < 0.1 { format!("{factor:.4}") } else { format!("{factor:.2}") }
}

/// The row, the old number and the new one of each cell that changes.
fn changes(tuning: &Tuning) -> impl Iterator<Item = [String; 3]> {
    let cells = tuning.column.cells.iter().zip(&tuning.result.numbers);
    let changed = cells.filter(|(cell, new)| cell.number.as_int() != Some(**new));
    changed.map(|(cell, new)| [cell.row.to_string(), cell.number.to_string(), new.to_string()])
}

fn why_missed(tuning: &Tuning) -> Option<&'static str> {
    match tuning.result.is_within_reach {
        _ if tuning.is_reached() => None,
        _ if tuning.result.after.sample.is_some() && tuning.survival() == tuning.chance.to_f64() => {
            Some("no sample can show that")
        }
        true => Some("whole numbers jump past it"),
        false if tuning.column.cells.iter().all(|cell| cell.number.is_zero()) => Some("there is no number to tune"),
        false => Some("no factor gets there"),
    }
}
