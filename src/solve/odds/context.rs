//! What one pass carries along beside the living heroes: the dead, what was dropped, and its caches.

use std::sync::{Arc, Mutex, PoisonError};

use super::roll_cache::{KernelCache, Shift};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::limits;
use crate::math::{Distribution, Kernel, Mass, Workspace};
use crate::parallel;
use crate::rules::{Roll, Vitals};

/// Blows that are expected to pass the limit on blows are still followed this far, in case the hero dies early.
const BLOWS_BEFORE_GIVING_UP: u64 = 100_000;
/// The work of one blow, beside that on its vectors.
const WORK_PER_BLOW: u64 = 20 * WorkMeter::SCALAR;
/// The work around a convolution, on memory and on the maps of groups. It outweighs that on a short vector.
const WORK_PER_CONVOLUTION: u64 = 100 * WorkMeter::SCALAR;
/// The weights of a search are 0 or at least 1, so this cut drops just the zeros.
const SEARCH_CUT: f64 = 0.5;

/// Jobs on fewer states than this, which take about 0.2 ms, are not worth waking other threads for.
const STATES_WORTH_SHARING: usize = 150_000;

/// How a run can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Death,
    /// Alive at the end, or where the hero is stuck.
    Finish,
}

/// What the weights of a pass mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// They are probabilities. Less than `cut` may be dropped at a time.
    Probabilities { cut: f64 },
    /// They are 1 for whatever can happen, in a search for this ending.
    Search(Ending),
}

/// What only a search uses.
#[derive(Default)]
pub struct SearchState {
    /// Whether the hero may yet find potions.
    pub potions_ahead: bool,
    /// How many rounds the hero may waste on misses in one fight.
    pub spare_rounds: f64,
    /// Whether that has left out a state.
    pub cut_a_fight_short: bool,
}

/// What every operation on a distribution of heroes is given.
///
/// An operation often works on one branch of the run, such as "the monsters got an opening attack",
/// and multiplies by the chance of that branch only afterwards. It does so inside
/// [`Self::in_branch`], so that the deaths and the cuts on the way count for what they are worth.
pub struct OddsContext {
    pub workspace: Workspace,
    mode: Mode,
    /// What the weights in hand are multiplied by to give probabilities.
    scale: f64,
    /// The probability of the deaths counted so far.
    pub died: f64,
    /// At least the probability that has been left out.
    pub dropped: f64,
    /// The states that are held beside the distribution in hand, and count against the same limit.
    pub states_elsewhere: usize,
    /// Whether to work out how many rounds a fight of uncertain length lasts.
    pub wants_rounds: bool,
    /// The mean rounds of the last fight, if they are known.
    pub rounds: Option<f64>,
    pub search: SearchState,

    rolls: KernelCache,
    /// The idle contexts for jobs that are [shared out](Self::share_out). `None` in such a context itself.
    helpers: Option<Vec<Self>>,
}

/// What a job that was shared out has counted.
struct Counted {
    died: f64,
    dropped: f64,
    meter: WorkMeter,
}

impl OddsContext {
    pub fn new(mode: Mode, control: &Control) -> Self {
        Self {
            workspace: Workspace::new(control),
            mode,
            scale: 1.0,
            died: 0.0,
            dropped: 0.0,
            states_elsewhere: 0,
            wants_rounds: false,
            rounds: None,
            search: SearchState::default(),

            rolls: KernelCache::default(),
            helpers: Some(Vec::new()),
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn is_search(&self) -> bool {
        matches!(self.mode, Mode::Search(_))
    }

    /// Whether this is a search for a death and it has found one, so that all work can stop.
    pub fn found_death(&self) -> bool {
        self.mode == Mode::Search(Ending::Death) && self.died > 0.0
    }

    /// The weight in hand that may be dropped at a time.
    pub fn cut(&self) -> f64 {
        match self.mode {
            Mode::Probabilities { cut } => cut / self.scale,
            Mode::Search(_) => SEARCH_CUT,
        }
    }

    /// The weight in this pass of something with `probability`, which may be `possible` even if that is 0.
    pub fn weight(&self, probability: f64, possible: bool) -> f64 {
        if self.is_search() { f64::from(possible) } else { probability }
    }

    /// Does `work` on weights that will be multiplied by `weight` afterwards.
    pub fn in_branch<T>(&mut self, weight: f64, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer_scale = self.scale;
        self.scale = (outer_scale * weight).max(f64::MIN_POSITIVE);
        let result = work(self);
        self.scale = outer_scale;
        result
    }

    /// Does `work` on each of `jobs`, and on all cores if the `states` that they hold are many.
    ///
    /// Each job counts on its own and the counts are added in order, so no result depends on the threads.
    #[inline]
    pub fn share_out<Job: Send>(
        &mut self,
        jobs: impl ExactSizeIterator<Item = Job>,
        states: usize,
        work: impl Fn(&mut Job, &mut Self) -> Result<()> + Sync,
    ) -> Result<()> {
        if states >= STATES_WORTH_SHARING && jobs.len() > 1 && self.helpers.is_some() && !self.is_search() {
            return self.give_to_helpers(jobs.collect(), work);
        }
        for mut job in jobs {
            work(&mut job, self)?;
        }
        Ok(())
    }

    fn give_to_helpers<Job: Send>(
        &mut self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Job, &mut Self) -> Result<()> + Sync,
    ) -> Result<()> {
        let idle = Mutex::new(self.helpers.take().unwrap_or_default());
        let idle_helpers = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let Self { mode, scale, states_elsewhere, .. } = *self;
        let meter = &self.workspace.meter;
        let mut jobs: Vec<_> = jobs.into_iter().map(|job| (job, None)).collect();
        parallel::for_each_mut(&mut jobs, |_, (job, result)| {
            let known = idle_helpers().pop();
            let mut helper = known.unwrap_or_else(|| Self { helpers: None, ..Self::new(mode, meter.control()) });
            helper.workspace.meter = meter.fork();
            helper.scale = scale;
            helper.states_elsewhere = states_elsewhere;
            helper.died = 0.0;
            helper.dropped = 0.0;
            let done = work(job, &mut helper);
            let counted = Counted { died: helper.died, dropped: helper.dropped, meter: helper.workspace.meter.fork() };
            *result = Some(done.map(|()| counted));
            idle_helpers().push(helper);
        });
        self.helpers = Some(std::mem::take(&mut idle_helpers()));

        let counts: Vec<Counted> = jobs.into_iter().filter_map(|(_, result)| result).collect::<Result<_>>()?;
        self.died += counts.iter().map(|counted| counted.died).sum::<f64>();
        self.dropped += counts.iter().map(|counted| counted.dropped).sum::<f64>();
        self.workspace.meter.join(counts.iter().map(|counted| &counted.meter))
    }

    /// Does `work` that the hero's fate does not rest on, so that what it drops does not count.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let dropped = self.dropped;
        let result = work(self);
        self.dropped = dropped;
        result
    }

    pub fn count_dead(&mut self, weight: f64) {
        self.died += weight * self.scale;
    }

    pub fn count_dropped(&mut self, weight: f64) {
        self.dropped += weight * self.scale;
    }

    /// Takes the dead out of a vector over HP, and counts them.
    pub fn remove_dead(&mut self, hp: &mut Mass) {
        let dead = hp.remove_to(Vitals::DEAD_AT, &self.workspace);
        self.count_dead(dead);
    }

    /// Drops the negligible edges of `mass`. In a search it also sets every weight back to 0 or 1.
    pub fn trim(&mut self, mass: &mut Mass) {
        if self.is_search() {
            mass.reweigh(|_, weight| f64::from(weight > 0.0));
        }
        let dropped = mass.trim(self.cut());
        self.count_dropped(dropped);
    }

    /// Counts one more blow against the limits. It is number `done` of about `expected` in a row.
    pub fn count_blow(&mut self, done: u64, expected: f64) -> Result<()> {
        if done > BLOWS_BEFORE_GIVING_UP && expected > limits::OCCURRENCES as f64 {
            return Err(WorkMeter::too_many_blows());
        }
        self.workspace.meter.charge(WORK_PER_BLOW)?;
        self.workspace.meter.blows(1)
    }

    /// The values of `roll`, with the weights of this pass.
    pub fn weighted(&mut self, roll: &Roll) -> Arc<Distribution> {
        if self.is_search() { self.rolls.support(roll.dist()) } else { roll.dist() }
    }

    pub fn kernel(&mut self, roll: &Roll, shift: Shift) -> Arc<Kernel> {
        let dist = self.weighted(roll);
        let cut = match self.mode {
            Mode::Probabilities { cut } => cut,
            Mode::Search(_) => 0.0,
        };
        self.rolls.kernel(dist, shift, cut)
    }

    /// `mass` moved by `roll`.
    pub fn convolve(&mut self, mass: &Mass, roll: &Roll, shift: Shift) -> Result<Mass> {
        let kernel = self.kernel_for(mass, roll, shift)?;
        mass.convolve(&kernel, &mut self.workspace)
    }

    /// The same for a vector over HP, with the dead counted and left out. It is faster than to remove them afterwards.
    pub fn convolve_living(&mut self, hp: &Mass, roll: &Roll, shift: Shift) -> Result<Mass> {
        let kernel = self.kernel_for(hp, roll, shift)?;
        let (living, dead) = hp.convolve_above(&kernel, Vitals::DEAD_AT, &mut self.workspace)?;
        self.count_dead(dead);
        Ok(living)
    }

    /// The kernel, with the share of `mass` that its trimmed edges will lose counted as dropped.
    fn kernel_for(&mut self, mass: &Mass, roll: &Roll, shift: Shift) -> Result<Arc<Kernel>> {
        self.workspace.meter.charge(WORK_PER_CONVOLUTION)?;
        let kernel = self.kernel(roll, shift);
        if kernel.trimmed > 0.0 {
            self.count_dropped(kernel.trimmed * mass.total(&self.workspace));
        }
        Ok(kernel)
    }

    /// Puts `new` in the place of `mass`, whose memory is kept for the next result.
    pub fn replace(&mut self, mass: &mut Mass, new: Mass) {
        std::mem::replace(mass, new).recycle(&mut self.workspace);
    }
}
