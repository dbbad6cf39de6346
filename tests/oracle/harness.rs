//! Runs a property over seeded scenarios, and shrinks the first that breaks it.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};

use onehp::{Control, Scenario};
use proptest::prelude::{ProptestConfig, Rng as _};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::mend::without_slips;
use crate::scripted::script;
use crate::sheet::steps;

#[derive(Debug)]
pub enum Fault {
    /// The oracle gave up, so the case shows nothing.
    TooLarge,
    /// The library gave an error.
    Refused(String),
    Wrong(String),
}

pub type Checked<T = ()> = Result<T, Fault>;

impl From<onehp::Error> for Fault {
    fn from(error: onehp::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

/// Returns [`Fault::Wrong`] with the message unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::harness::Fault::Wrong(format!($($message)+))),
        }
    };
}

pub struct Rng(TestRng);

impl Rng {
    pub fn new(seed: u32) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8)))
    }

    /// Both ends are included.
    pub fn int(&mut self, low: i64, high: i64) -> i64 {
        low + (self.0.next_u64() % (high - low + 1) as u64) as i64
    }

    pub fn percent(&mut self, chance: i64) -> bool {
        self.int(1, 100) <= chance
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.int(1, choices.len() as i64) as usize - 1].clone()
    }
}

pub fn load(scenario: &Value) -> Checked<Scenario> {
    Ok(Scenario::from_json(&scenario.to_string())?)
}

/// Stops a calculation once it has asked so often whether to stop.
pub fn stop_after(calls: u32) -> Control {
    let asked = AtomicU32::new(0);
    Control::new().stop_when(move || asked.fetch_add(1, Ordering::Relaxed) >= calls)
}

/// `PROPTEST_CASES`, by default 256, scales a number of cases.
pub fn scaled(cases: u32) -> u32 {
    (u64::from(cases) * u64::from(ProptestConfig::default().cases)).div_ceil(256) as u32
}

/// Checks `cases` scenarios, as [`scaled`], each with a question about it.
pub fn hold_asking<Q: Debug>(cases: u32, make: impl Fn(&mut Rng) -> (Value, Q), check: impl Fn(&Value, &Q) -> Checked) {
    let cases = scaled(cases);
    let mut skipped = 0;
    for seed in 0..cases {
        let (scenario, question) = make(&mut Rng::new(seed));
        let Some(scenario) = without_slips(scenario) else {
            skipped += 1;
            continue;
        };
        let check = |scenario: &Value| {
            catch_unwind(AssertUnwindSafe(|| check(scenario, &question))).unwrap_or(Err(Fault::Wrong("a panic".into())))
        };
        match check(&scenario) {
            Ok(()) => {}
            Err(Fault::TooLarge) => skipped += 1,
            Err(Fault::Refused(error)) => panic!("seed {seed}: {error}\n{question:?} {scenario}"),
            Err(Fault::Wrong(_)) => {
                let small = shrink(scenario, |scenario| matches!(check(scenario), Err(Fault::Wrong(_))));
                let Err(Fault::Wrong(why)) = check(&small) else { unreachable!("it failed a moment ago") };
                panic!("seed {seed}: {why}\n{question:?} {small}");
            }
        }
    }
    assert!(skipped <= cases.div_ceil(5), "the oracle gave up on {skipped} of {cases} cases");
}

pub fn hold(cases: u32, make: impl Fn(&mut Rng) -> Value, check: impl Fn(&Value) -> Checked) {
    hold_asking(cases, |rng| (make(rng), ()), |scenario, ()| check(scenario));
}

fn shrink(mut scenario: Value, fails: impl Fn(&Value) -> bool) -> Value {
    let is_valid = |next: &Value| !steps(next).is_empty() && load(next).is_ok();
    while let Some(smaller) = smaller(&scenario).into_iter().find(|next| is_valid(next) && fails(next)) {
        scenario = smaller;
    }
    scenario
}

/// Copies of `value` with one part left out or lowered.
fn smaller(value: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    let mut edited = |edit: &dyn Fn(&mut Value)| {
        all.push(value.clone());
        edit(all.last_mut().expect("the copy"));
    };
    match value {
        Value::Array(entries) => {
            for index in 0..entries.len() {
                edited(&|copy| drop(copy.as_array_mut().map(|entries| entries.remove(index))));
            }
            for (index, entry) in entries.iter().enumerate() {
                smaller(entry).iter().for_each(|part| edited(&|copy| copy[index] = part.clone()));
            }
        }
        Value::Object(entries) => {
            for (key, entry) in entries {
                edited(&|copy| drop(copy.as_object_mut().map(|entries| entries.shift_remove(key))));
                smaller(entry).iter().for_each(|part| edited(&|copy| copy[key] = part.clone()));
                if let Some(text) = entry.as_str().filter(|_| script::is_key(key)) {
                    script::shorter(text).iter().for_each(|part| edited(&|copy| copy[key] = part.as_str().into()));
                }
            }
        }
        _ => {
            if let Some(number) = value.as_i64().filter(|&number| number > 1) {
                all.extend([number / 2, number - 1].map(Value::from));
            }
        }
    }
    all
}
