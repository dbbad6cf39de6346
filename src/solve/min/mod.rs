//! With how little?

#[cfg(feature = "cli")]
mod evidence;
mod obstacle;
mod plateau;
mod probe;
mod query;
mod search;

use std::sync::atomic::{AtomicU32, Ordering};

#[cfg(feature = "cli")]
pub(crate) use evidence::Evidence;
pub(crate) use obstacle::Obstacle;
use probe::Prober;
pub use query::{Least, Min};
use search::Search;
#[cfg(feature = "cli")]
pub(crate) use search::first_where;

use super::run::{Detail, run_if_fixed};
use super::target::Target;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::math::{Num, Workspace};
use crate::model::{Key, Knob, Name, Scenario};
use crate::rules::{Influence, Lowerer, Order, Stats, Trend};

/// How many values, or half-milliseconds of work on them, go to warning of failures above the answer.
const EFFORT_ABOVE: u32 = 3000;

impl Scenario {
    /// Finds the least whole value of a hero key or a var with which the hero survives.
    ///
    /// More is not always better: with potions, a little more HP can put off a drink until it is
    /// too late. This bisects only where it has shown that more cannot hurt, and otherwise tries
    /// every value. Such a scan can take very long if nothing survives, so give a
    /// [range](Min::range) or use [`min_with`](Self::min_with) and a time limit.
    ///
    /// # Errors
    ///
    /// If the key cannot be searched or holds a roll, and as for [`run`](Self::run) at a value that is tried.
    pub fn min(&self, query: &Min) -> Result<Least> {
        self.min_with(query, &Control::new())
    }

    /// [`min`](Self::min), under the caller's control. When stopped, it gives the best value found, not proved.
    ///
    /// # Errors
    ///
    /// As for `min`.
    pub fn min_with(&self, query: &Min, control: &Control) -> Result<Least> {
        least(self, query, control).map_err(|error| self.locate(error))
    }

    /// The value that the scenario gives a hero key or a var, if that is a fixed number.
    pub(crate) fn value_of(&self, knob: &Knob) -> Option<i64> {
        match knob {
            Knob::Var(name) => self.vars().get(name).copied(),
            Knob::Hero(key) => {
                let ws = &mut Workspace::new(&Control::new());
                let amount = Lowerer::new(self, ws).ok()?.hero_amount(*key, ws).ok()?;
                self.hero()
                    .count(*key)
                    .map(|count| count as i64)
                    .or(amount.filter(|amount| amount.is_fixed()).map(|amount| amount.low))
            }
        }
    }
}

fn least(given: &Scenario, query: &Min, control: &Control) -> Result<Least> {
    let (knob, share) = (query.knob(given)?, query.share()?);
    if query.any_order && *share != Num::ONE {
        return Err(Error::unsupported(
            "an order is planned only without chance, so any order and a chance do not go together",
        ));
    }
    let mut values = query.values(&knob)?;
    let scenario = &given.turned(&knob, values.start())?;
    if knob == Knob::Hero(Key::StartHp) {
        // HP at the start is cut to max HP, so higher values are all the same.
        let ws = &mut Workspace::new(control);
        let cap = Lowerer::new(scenario, ws)?.kit(Stats::default(), ws)?.cap;
        values = *values.start()..=cap.clamp(*values.start(), *values.end());
    }
    let least = Least {
        value: None,
        proved: false,
        fails_above: Vec::new(),
        plan: None,
        knob: knob.clone(),
        fails_below: *values.start(),
        values,
        checked_to: None,
        obstacle: None,
    };
    let influence = Influence::of(scenario, &knob, &least.values);
    let target = (*share != Num::ONE).then(|| Target::new(share));
    let prober = Prober {
        scenario,
        knob: &knob,
        target,
        any_order: query.any_order,
        control: control.clone(),
        found: None.into(),
        margins: [(0, f64::NAN); 2].into(),
    };
    let mut search = Search { prober, least, orderly: influence.is_orderly() };
    match find(&mut search, query, &influence) {
        Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
        _ => {}
    }
    if influence.overall(scenario) == Trend::Unknown
        && let Some(value) = search.least.value
    {
        let nearby = value.saturating_add(value.abs().max(100)).max(given.value_of(&knob).unwrap_or(0));
        let (end, effort) = if query.range.is_some() { (i64::MAX, 10 * EFFORT_ABOVE) } else { (nearby, EFFORT_ABOVE) };
        let spent = AtomicU32::new(0);
        search.prober.control = control.clone().stop_when(move || spent.fetch_add(1, Ordering::Relaxed) > effort);
        // This only adds warnings, so neither an error nor the end of its effort withholds the answer.
        let _ = search.scan_above(end.min(*search.least.values.end()));
    }
    search.least.plan = search.prober.found.take().map(|found| found.1);
    Ok(search.least)
}

fn find(search: &mut Search, query: &Min, influence: &Influence) -> Result<()> {
    let Prober { scenario, knob, target, .. } = search.prober;
    let control = &search.prober.control.quiet();
    let has_obstacles = !query.any_order && query.chance != Some(Num::ZERO);
    let full_hero = *knob == Knob::Hero(Key::MaxHp) && !scenario.hero().has(Key::StartHp);
    if has_obstacles && full_hero && one_pass(&mut search.least, scenario, query, control)? {
        return Ok(());
    }
    let obstacle =
        |scenario: &Scenario| has_obstacles.then(|| Obstacle::find(scenario, target.is_none(), control)).flatten();
    search.least.obstacle = obstacle(scenario).filter(|obstacle| obstacle.stays(influence));
    if search.least.obstacle.is_some() {
        search.least.proved = true;
        return Ok(());
    }
    match influence.overall(scenario) {
        Trend::Up => search.bisect()?,
        Trend::Flat | Trend::Down if query.chance != Some(Num::ZERO) => search.try_lowest()?,
        _ => {
            if scenario.has_potions() && influence.hurts_only_through_potions(scenario) {
                search.skip_hopeless()?;
            }
            search.scan()?;
        }
    }
    if search.least.value.is_none() {
        let highest = (search.least.fails_below - 1).max(*search.least.values.start());
        search.least.obstacle = scenario.turned(knob, highest).ok().and_then(|scenario| obstacle(&scenario));
    }
    Ok(())
}

/// The least max HP from one run, if that is valid. A hero who starts full, has no potions and
/// meets nothing that reads `max_hp` loses the same at any max HP; so it is the deepest wound plus 1.
fn one_pass(least: &mut Least, scenario: &Scenario, query: &Min, control: &Control) -> Result<bool> {
    if scenario.has_potions() || scenario.reads(&Name::MaxHp) {
        return Ok(false);
    }
    let ws = &mut Workspace::new(control);
    let Ok(gains) = Lowerer::new(scenario, ws)?.all_gains(ws) else { return Ok(false) };
    let greatest = limits::AMOUNT - gains.max_hp;
    let run = run_if_fixed(&scenario.turned(&least.knob, greatest)?, Order::Listed, Detail::default(), control)?;
    let Some(run) = run.filter(|run| run.stuck_at.is_none() && greatest > 0) else { return Ok(false) };
    if let Some(death) = run.closest.filter(|closest| closest.hp <= 0 && query.range.is_none()) {
        return Err(scenario.in_step(death.step, Error::overflow("the max HP that this needs")));
    }
    let lowest = run.closest.map_or(greatest, |closest| closest.hp.min(greatest));
    let needed = (greatest - lowest + 1).max(*least.values.start());
    (least.value, least.fails_below, least.proved) =
        (Some(needed).filter(|needed| lowest > 0 && least.values.contains(needed)), needed, true);
    Ok(true)
}
