//! A sweep of one key: a sentence for each grade, and a line for each value.

use super::grades::{BEST_TO_WORST, has_chance, meaning, measure, stretches};
use super::{MAX_ROWS, name};
use crate::diagnostic::{Naming, Setting};
use crate::render::table::{folded, table};
use crate::render::words;
use crate::solve::sweep::{Grade, SweepAxis, SweepCell, SweepResult, position};

/// The changes of grade around which a long list stays unfolded. Each keeps five lines.
const MAX_NOTABLE_CHANGES: usize = MAX_ROWS / 5;

pub fn text(cells: &[SweepCell], grades: &[Grade], axis: &SweepAxis, measured: Option<&str>, naming: Naming) -> String {
    let shows_chances = has_chance(grades);
    let line = |index: usize| {
        let run = cells[index].run();
        let outcome = if shows_chances && grades[index] != Grade::Stuck {
            words::survival_with_margin(&run)
        } else {
            meaning(grades[index]).to_owned()
        };
        vec![axis.text(index), outcome, words::final_hp(&run), measure(&cells[index]), change_of_grade(grades, index)]
    };
    let every_hp_is_certain = cells.iter().map(SweepCell::run).all(|run| run.hp.is_some() || run.survival == 0.0);
    let header = [
        &*name(axis),
        if shows_chances { "survival" } else { "outcome" },
        if every_hp_is_certain { "final HP" } else { "mean HP" },
        &words::label(measured.unwrap_or_default()),
        "",
    ];
    let sentences = sentences(grades, axis);
    if axis.len <= MAX_ROWS {
        return format!("{sentences}\n{}", table(&header, (0..axis.len).map(line).collect()));
    }
    let changes = (1..axis.len).filter(|&index| grades[index] != grades[index - 1]);
    let notable: Vec<_> = changes.take(MAX_NOTABLE_CHANGES).collect();
    let table = table(&header, folded(axis.len, &notable, line));
    format!("{sentences}\n{table}{} lists every row.\n", naming.of(Setting::Csv))
}

/// The runs that are done, of a sweep that was stopped.
pub fn unfinished(sweep: &SweepResult) -> String {
    let done: Vec<_> = sweep.done().collect();
    let line = |row: usize| {
        let (index, cell) = done[row];
        let values = position(&sweep.axes, index).map(|(axis, index)| axis.text(index));
        values.chain([words::survival_with_margin(&cell.run()), words::final_hp(&cell.run()), measure(cell)]).collect()
    };
    let keys: Vec<_> = sweep.axes.iter().map(name).collect();
    let header: Vec<_> = keys.iter().map(String::as_str).chain(["survival", "mean HP", "measure"]).collect();
    format!(
        "Stopped after {} of {} runs.\n\n{}",
        done.len(),
        sweep.cells.len(),
        table(&header, folded(done.len(), &[], line))
    )
}

/// `Survives with attack 12 to 14.`, for each grade that occurs.
fn sentences(grades: &[Grade], axis: &SweepAxis) -> String {
    let mut text = String::new();
    for grade in BEST_TO_WORST {
        if let Some(values) = stretches(axis, grades, |found| found == grade) {
            let (initial, rest) = meaning(grade).split_at(1);
            text += &format!("{}{rest} with {} {values}.\n", initial.to_uppercase(), name(axis));
        }
    }
    text
}

/// A remark for a line whose grade is not that of the line above.
fn change_of_grade(grades: &[Grade], index: usize) -> String {
    if index == 0 || grades[index] == grades[index - 1] {
        return String::new();
    }
    // Being stuck is not called worse than dying.
    let is_worse = grades[index].max(Grade::Dies) < grades[index - 1];
    format!("← {}: {}", if is_worse { "worse" } else { "flips" }, meaning(grades[index]))
}
