//! A mangled script or group gets an answer or an error, and neither a panic nor a wait without end.

use onehp::Scenario;
use serde_json::Value;

use super::{party, script};
use crate::harness::{Rng, scaled, stop_after};
use crate::mend::without_slips;

/// A mangled script may have lost its cap. Far more than a small scenario asks whether to stop.
const POLLS: u32 = 20;

/// The scripts and groups in `value`. With `is_code`, that is all its texts.
fn code(value: &mut Value, is_code: bool) -> Vec<&mut String> {
    let holds_code = |key: &str| script::is_key(key) || key == "target";
    match value {
        Value::String(text) if is_code => vec![text],
        Value::Array(entries) => entries.iter_mut().flat_map(|entry| code(entry, is_code)).collect(),
        Value::Object(table) => table.iter_mut().flat_map(|(key, it)| code(it, is_code || holds_code(key))).collect(),
        _ => Vec::new(),
    }
}

/// Words, numbers and single signs, each with the spaces after it.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::<String>::new();
    for next in text.chars() {
        let is_in_word = |last: &str| next.is_alphanumeric() && last.ends_with(char::is_alphanumeric);
        match tokens.last_mut() {
            Some(last) if next == ' ' || is_in_word(last) => last.push(next),
            _ => tokens.push(next.into()),
        }
    }
    tokens
}

fn mangle(rng: &mut Rng, text: &mut String) {
    let mut tokens = tokens(text);
    let [one, other] = [(); 2].map(|()| rng.int(1, tokens.len() as i64) as usize - 1);
    match rng.int(0, 3) {
        0 => drop(tokens.remove(one)),
        1 => tokens.insert(one, tokens[one].clone()),
        2 => tokens.swap(one, other),
        _ => tokens[one] = tokens[other].clone(),
    }
    *text = tokens.concat();
}

#[test]
fn mangled_scripts_and_groups_are_answered_or_refused() {
    let (mut answered, mut refused) = (0, 0);
    for seed in 0..scaled(400) {
        let rng = &mut Rng::new(seed);
        let Some(mut sound) = without_slips(party::any(rng)) else { continue };
        for index in 0..code(&mut sound, false).len() {
            let mut scenario = sound.clone();
            mangle(rng, code(&mut scenario, false).swap_remove(index));
            let answer = std::panic::catch_unwind(|| {
                let scenario = Scenario::from_json(&scenario.to_string())?;
                let sampled = scenario.run_with(&stop_after(POLLS).runs(2));
                scenario.run_with(&stop_after(POLLS).exact(true)).and(sampled)
            });
            match answer.unwrap_or_else(|_| panic!("seed {seed}: {scenario}")) {
                Ok(_) => answered += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(20 * answered > refused && refused > answered, "{answered} are answered, and {refused} refused");
}
