//! A sample that is played in parts, such as on several machines.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Run;
use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::model::Scenario;
use crate::rules::Order;
use crate::rules::program::{Measure, Program};
use crate::solve::result::Detail;
use crate::solve::run::RunQuery;
use crate::solve::sampled::Stretch;

/// A sampled run whose runs can be [played](Self::play) in any ranges, anywhere, and then [merged](Self::merge). The
/// answer is the one that a [`Control`] with these [`runs`](Control::runs) and this [`seed`](Control::seed) gives, digit
/// for digit.
///
/// ```
/// use onehp::answer::{Sample, SamplePart};
/// use onehp::{Control, Scenario};
///
/// let pit = Scenario::from_toml("hero.max_hp = 9\nstep = [{ damage = '2d6' }]")?;
/// let control = Control::new();
/// let sample = Sample::new(&pit, 5000, 7)?;
///
/// let sent = sample.play(2000..5000, &control)?.to_bytes();
/// let parts = [SamplePart::from_bytes(&sent)?, sample.play(0..2000, &control)?];
/// let merged = sample.merge(&parts, &control)?;
/// assert_eq!(merged.survival(), pit.run_with(&control.runs(5000).seed(7))?.survival());
/// # Ok::<(), onehp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sample {
    scenario: Scenario,
    runs: u64,
    seed: u64,
    /// Its text, and whether it is over all runs.
    measure: Option<(String, bool)>,
}

/// What some consecutive runs of a [`Sample`] add up to. Its size has a bound, however many they are.
#[derive(Clone)]
pub struct SamplePart(Played);

#[derive(Clone, Serialize, Deserialize)]
struct Played {
    origin: Origin,
    runs: Range<u64>,
    stretches: Vec<Stretch>,
}

/// All that decides how a run with a given number goes, and what is counted of it.
#[derive(Clone, Serialize, Deserialize)]
struct Origin {
    /// The fingerprint of its JSON.
    scenario: u128,
    seed: u64,
    measure: Option<(String, bool)>,
    max_states: usize,
}

impl Sample {
    /// A sample of so many `runs` with this `seed`. Nothing is played yet.
    ///
    /// # Errors
    ///
    /// Unless `runs` is from 1 to 1e9, and for a scenario whose steps cannot be taken as listed.
    pub fn new(scenario: &Scenario, runs: u64, seed: u64) -> Result<Self> {
        Control::new().runs(runs).method()?;
        scenario.check_listed_order()?;
        Ok(Self { scenario: scenario.clone(), runs, seed, measure: None })
    }

    /// The same sample for [`Scenario::measure`], or with `of_all_runs` for [`Scenario::measure_all`].
    ///
    /// # Errors
    ///
    /// If `amount` cannot be measured.
    pub fn measure(self, amount: &str, of_all_runs: bool) -> Result<Self> {
        self.scenario.amount_to_measure(amount)?;
        Ok(Self { measure: Some((amount.trim().to_owned(), of_all_runs)), ..self })
    }

    /// Plays the runs with these numbers, which start at 0. `control` does not choose the method.
    ///
    /// # Errors
    ///
    /// If the sample has no such runs, or if it is stopped. An error that a run meets comes from [`merge`](Self::merge).
    pub fn play(&self, runs: Range<u64>, control: &Control) -> Result<SamplePart> {
        self.check_has(&runs)?;
        let amount = self.measure.as_ref().map(|(text, _)| self.scenario.amount_to_measure(text)).transpose()?;
        let is_of_all_runs = matches!(self.measure, Some((_, true)));
        let measure = amount.as_ref().map(|amount| Measure { amount, is_of_all_runs });
        let stretches = Program::compile(&self.scenario, Order::Listed, measure, control)
            .and_then(|program| Stretch::play(&program, Detail::STEPS, self.seed, runs.clone(), control))
            .map_err(|error| self.scenario.locate(error))?;
        Ok(SamplePart(Played { origin: self.origin(control), runs, stretches }))
    }

    /// The answer of the whole sample, from `parts` in any order.
    ///
    /// That takes only a moment, but for two cases in which it plays runs again: up to the first error that one meets,
    /// and those of the parts with very long runs, if such runs turn out to end when they are given longer.
    ///
    /// # Errors
    ///
    /// Unless `parts` have each run just once, and were played with this scenario, seed and measure, and with the
    /// [`max_states`](Control::max_states) of `control`. Otherwise as for [`Scenario::run_with`].
    pub fn merge<'p>(&self, parts: impl IntoIterator<Item = &'p SamplePart>, control: &Control) -> Result<Run> {
        let mut parts: Vec<_> = parts.into_iter().map(|part| &part.0).collect();
        parts.sort_by_key(|part| (part.runs.start, part.runs.end));
        let origin = self.origin(control);
        for part in &parts {
            part.origin
                .check_is(&origin)
                .map_err(|error| error.context(format!("the part with {}", named(&part.runs))))?;
            self.check_has(&part.runs)?;
        }
        self.check_each_run_is_there_once(&parts)?;

        let played: Vec<_> = parts.iter().flat_map(|part| &part.stretches).collect();
        let query = RunQuery { played: &played, ..RunQuery::listed(&self.scenario, Detail::STEPS) };
        let control = &control.clone().repeating(Some((self.runs, self.seed)));
        match &self.measure {
            Some((amount, is_of_all_runs)) => Run::measuring(query, amount, *is_of_all_runs, control),
            None => Run::answering(query, control),
        }
    }

    fn origin(&self, control: &Control) -> Origin {
        let json = serde_json::to_vec(&self.scenario).expect("a scenario is JSON");
        let max_states = control.state_limit();
        Origin { scenario: fingerprint(&json), seed: self.seed, measure: self.measure.clone(), max_states }
    }

    fn check_has(&self, runs: &Range<u64>) -> Result<()> {
        if runs.is_empty() {
            return Err(Error::invalid("a part needs at least one run"));
        }
        if runs.end > self.runs {
            return Err(Error::invalid(format!("the sample has {}, and not {}", named(&(0..self.runs)), named(runs))));
        }
        Ok(())
    }

    /// `parts` ascend.
    fn check_each_run_is_there_once(&self, parts: &[&Played]) -> Result<()> {
        let mut next = 0;
        let past_the_end = self.runs..self.runs;
        for runs in parts.iter().map(|part| &part.runs).chain([&past_the_end]) {
            if runs.start > next {
                return Err(Error::invalid(format!("no part has {}", named(&(next..runs.start)))));
            }
            if runs.start < next {
                return Err(Error::invalid(format!("two parts have {}", named(&(runs.start..next.min(runs.end))))));
            }
            next = runs.end;
        }
        Ok(())
    }
}

impl Origin {
    fn check_is(&self, wanted: &Self) -> Result<()> {
        let differences = [
            (self.scenario != wanted.scenario, "scenario"),
            (self.seed != wanted.seed, "seed"),
            (self.measure != wanted.measure, "measure"),
            (self.max_states != wanted.max_states, "limit on states"),
        ];
        match differences.into_iter().find(|&(differs, _)| differs) {
            Some((_, what)) => Err(Error::invalid(format!("it was played with another {what}"))),
            None => Ok(()),
        }
    }
}

impl SamplePart {
    /// The numbers of its runs.
    pub fn runs(&self) -> Range<u64> {
        self.0.runs.clone()
    }

    /// For sending it to another process. Only this version of the library reads them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(&self.0).expect("a part is JSON");
        [&fingerprint(&json).to_le_bytes()[..], &json].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// If they are damaged, or from another version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let intact = bytes.split_first_chunk().filter(|(written, json)| fingerprint(json).to_le_bytes() == **written);
        let played = intact.and_then(|(_, json)| serde_json::from_slice(json).ok());
        played
            .map(Self)
            .ok_or_else(|| Error::invalid("this part of a sample is damaged, or from another version of onehp"))
    }
}

impl fmt::Debug for SamplePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SamplePart").field("runs", &self.0.runs).finish_non_exhaustive()
    }
}

/// Such as `runs 0 to 999`. There is at least one.
fn named(runs: &Range<u64>) -> String {
    match runs.end - 1 {
        last if last == runs.start => format!("run {last}"),
        last => format!("runs {} to {last}", runs.start),
    }
}

/// The FNV-1a hash of this library's version and `bytes`. Unlike the hashers of hash maps, it is the same on any machine.
fn fingerprint(bytes: &[u8]) -> u128 {
    /// These two define its form with 128 bits.
    const OFFSET_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let all = env!("CARGO_PKG_VERSION").as_bytes().iter().chain(bytes);
    all.fold(OFFSET_BASIS, |hash, &byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}
