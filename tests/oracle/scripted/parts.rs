//! Holds a sample that is played in parts to the one that is played whole.

use onehp::answer::{Answer, Sample, SamplePart};
use onehp::{Control, Error, Naming, Run, Scenario};
use serde_json::{Value, json};

use super::make::{self, final_tally, with_groups};
use crate::ensure;
use crate::harness::{Checked, Rng, hold_asking, load, stop_after};
use crate::mend::without_slips;

#[derive(Debug)]
struct Split {
    runs: u64,
    seed: u64,
    measure: Option<(String, bool)>,
    /// The start and the end of each part, in the order in which they are merged.
    parts: Vec<[u64; 2]>,
}

impl Split {
    fn any(rng: &mut Rng, runs: i64, amount: Option<String>) -> Self {
        let mut cuts: Vec<_> = (0..rng.int(0, 5)).map(|_| rng.int(0, runs) as u64).chain([0, runs as u64]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut parts: Vec<_> = cuts.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        parts.sort_by_cached_key(|_| rng.int(0, 99));
        let measure = amount.map(|amount| (amount, rng.percent(50)));
        Self { runs: runs as u64, seed: rng.int(0, 99) as u64, measure, parts }
    }

    fn whole(&self, scenario: &Scenario) -> Result<Run, Error> {
        let control = &Control::new().runs(self.runs).seed(self.seed);
        match &self.measure {
            None => scenario.run_with(control),
            Some((amount, false)) => scenario.measure(amount, control),
            Some((amount, true)) => scenario.measure_all(amount, control),
        }
    }

    fn merged(&self, scenario: &Scenario) -> Result<Run, Error> {
        let control = &Control::new();
        let mut sample = Sample::new(scenario, self.runs, self.seed)?;
        if let Some((amount, of_all_runs)) = &self.measure {
            sample = sample.measure(amount, *of_all_runs)?;
        }
        let sent = |&[start, end]: &[u64; 2]| SamplePart::from_bytes(&sample.play(start..end, control)?.to_bytes());
        sample.merge(&self.parts.iter().map(sent).collect::<Result<Vec<_>, _>>()?, control)
    }

    fn changes_nothing(&self, scenario: &Scenario) -> Checked {
        let [whole, merged] = [self.whole(scenario), self.merged(scenario)].map(|answer| match answer {
            Ok(run) => json!([run, run.to_text(Naming::default()), run.diagnostics()]),
            Err(error) => json!(error),
        });
        ensure!(whole == merged, "merged it is {merged}, and whole {whole}");
        Ok(())
    }
}

/// `with_chance` makes a scenario, and `amount_of` something to measure in it.
fn hold_for_any_split(with_chance: fn(&mut Rng, bool) -> Value, amount_of: fn(&mut Rng, &Value) -> String) {
    let make = |rng: &mut Rng| {
        let scenario = std::iter::repeat_with(|| with_chance(rng, true)).find_map(without_slips);
        let scenario = scenario.expect("there is no end");
        let amount = rng.percent(50).then(|| amount_of(rng, &scenario));
        // A run that is cut off takes very many turns first.
        let few = load(&scenario).ok().and_then(|scenario| scenario.run_with(&Control::new().runs(3)).ok());
        let most_runs = if few.is_some_and(|run| run.diagnostics().is_empty()) { 300 } else { 3 };
        let runs = rng.int(1, most_runs);
        (scenario, Split::any(rng, runs, amount))
    };
    hold_asking(150, make, |scenario, split| split.changes_nothing(&load(scenario)?));
}

#[test]
fn any_split_gives_the_whole_answer_for_a_hero() {
    hold_for_any_split(make::any_with, make::final_amount);
}

#[test]
fn any_split_gives_the_whole_answer_for_a_party() {
    hold_for_any_split(with_groups, final_tally);
}

/// With each, what a run comes to depends on other runs, or its figures are too many to count one by one.
#[test]
fn long_runs_errors_and_wide_figures_merge_too() {
    const LONG: &str = "{ while = 'hero.luck == 1 and hero.gold < 300000', do = 'hero.gold += 1d2' }";
    const ENDLESS: &str = "{ while = 'hero.luck == 2', do = 'hero.gold += 1d2' }";
    const FAULTY: &str = "{ do = 'if hero.luck == 3 { hit 1 / hero.none }; hero.none = 0' }";
    const OTHER_FAULT: &str = "{ do = 'if hero.luck == 4 { hit 2 / hero.none }' }";
    const WIDE: &str = "{ do = 'hero.gold = 1..1e12' }, { damage = '1..1e9' }";
    let cases: [(&[&str], i64); 6] = [
        (&[LONG], 25),
        (&[ENDLESS], 25),
        (&[LONG, ENDLESS], 25),
        (&[FAULTY, OTHER_FAULT], 25),
        (&[LONG, ENDLESS, FAULTY], 25),
        (&[WIDE], 40_000),
    ];
    for (steps, runs) in cases {
        let text =
            format!("hero.max_hp = 9e8\nstep = [{{ do = 'hero.luck = 1d9; hero.gold = 0' }}, {}]", steps.join(", "));
        let scenario = Scenario::from_toml(&text).unwrap();
        for seed in 0..4 {
            let split = Split::any(&mut Rng::new(seed), runs, Some("hero.gold".to_owned()));
            split.changes_nothing(&scenario).unwrap_or_else(|fault| panic!("{text}\n{split:?}\n{fault:?}"));
        }
    }
}

fn pit(damage: &str) -> Scenario {
    Scenario::from_toml(&format!("hero.max_hp = 9\nstep = [{{ damage = '{damage}' }}]")).unwrap()
}

#[test]
fn merging_plays_no_run_again() {
    let sample = Sample::new(&pit("2d6"), 300_000, 0).unwrap();
    let parts = [0..7, 7..123_456, 123_456..300_000].map(|runs| sample.play(runs, &Control::new()).unwrap());
    assert!(sample.play(0..300_000, &stop_after(3)).is_err());
    assert_eq!(sample.merge(&parts, &stop_after(3)).unwrap().runs(), Some(300_000));
}

#[test]
fn parts_that_do_not_make_up_the_sample_are_refused() {
    let control = &Control::new();
    let of = |damage, runs, seed| Sample::new(&pit(damage), runs, seed).unwrap();
    let sample = of("2d6", 100, 0);
    let first = sample.play(0..40, control).unwrap();
    let seconds = [
        (of("3d6", 100, 0).play(40..100, control), "runs 40 to 99: it was played with another scenario"),
        (of("2d6", 100, 1).play(40..100, control), "another seed"),
        (sample.clone().measure("hero.hp", false).unwrap().play(40..100, control), "another measure"),
        (sample.play(40..100, &Control::new().max_states(1 << 30)), "another limit on states"),
        (of("2d6", 200, 0).play(40..200, control), "has runs 0 to 99, and not runs 40 to 199"),
        (sample.play(41..100, control), "no part has run 40"),
        (sample.play(40..90, control), "no part has runs 90 to 99"),
        (sample.play(30..100, control), "two parts have runs 30 to 39"),
    ];
    for (second, why) in seconds {
        let refusal = sample.merge([&second.unwrap(), &first], control).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
    assert!(sample.merge([], control).is_err() && sample.play(5..5, control).is_err());

    let bytes = first.to_bytes();
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        assert!(SamplePart::from_bytes(&damaged).is_err() && SamplePart::from_bytes(&bytes[..index]).is_err());
    }
}
