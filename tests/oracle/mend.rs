//! Takes the slips out of a random scenario, which the library would refuse.

use std::collections::HashMap;

use onehp::answer::Answer;
use onehp::{Loader, Scenario};
use serde_json::Value;

/// Each key that has a slip is left out or, if the scenario needs it, is 1. `None` if neither mends it.
pub fn without_slips(mut scenario: Value) -> Option<Value> {
    while let Some(line) = line_of_slip(&scenario) {
        let stand_ins = ["null", "1"].map(|value| with_value_at(&scenario, line, value));
        let is_valid =
            |mended: &Value| Scenario::from_json(&mended.to_string()).is_ok() || line_of_slip(mended).is_some();
        scenario = stand_ins.into_iter().flatten().find(|mended| *mended != scenario && is_valid(mended))?;
    }
    Some(scenario)
}

/// The line of the first slip, in the text that has one key on each. A slip is refused, and yet can be shown.
fn line_of_slip(scenario: &Value) -> Option<usize> {
    let draft = Loader::new().load("a.json", &mut HashMap::from([("a.json", format!("{scenario:#}"))])).ok()?;
    let error = draft.clone().build().err()?;
    let location = error.diagnostic().location()?;
    let is_marked = draft.show().ok()?.diagnostics().iter().any(|notice| notice.location() == Some(location));
    location.line().filter(|_| is_marked)
}

fn with_value_at(scenario: &Value, line: usize, value: &str) -> Option<Value> {
    let mut lines: Vec<String> = format!("{scenario:#}").lines().map(str::to_owned).collect();
    let (key, old) = lines[line - 1].split_once("\": ")?;
    // A table ends on the next line that is no deeper.
    let depth = |text: &str| text.len() - text.trim_start().len();
    let end = if old == "{" { (line..lines.len()).find(|&next| depth(&lines[next]) == depth(key))? + 1 } else { line };
    let comma = if lines[end - 1].ends_with(',') { "," } else { "" };
    let new = format!("{key}\": {value}{comma}");
    lines.splice(line - 1..end, [new]);
    let mut changed = serde_json::from_str(&lines.concat()).ok()?;
    drop_nulls(&mut changed);
    Some(changed)
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(drop_nulls),
        Value::Object(table) => {
            table.retain(|_, entry| !entry.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
