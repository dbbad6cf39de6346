//! A distribution of heroes in a few numbers.

use super::hero_distribution::{HeroDistribution, NonHpState, highest};
use super::products::HpFactor;
use crate::diagnostic::Result;
use crate::math::{Mass, Profile, Workspace};
use crate::rules::Vitals;
use crate::solve::result::{Bin, HpSummary, Survivors};

/// Survivors whose chance is at most this have no mean HP and no other figure.
///
/// It is the deepest cut of a pass, 1e-300, over the share of 1e-10 that may be dropped: with less
/// weight, what was cut away could show in a mean. docs/sampling.md and the doc of the public
/// `Run::mean_hp` state this number.
const MEAN_HP_CUT_OFF: f64 = 1e-290;
/// A distribution of HP with more values than this is put in bins.
const MAX_UNBINNED_VALUES: usize = 1000;
/// It then has at most this many.
const MAX_BINS: i64 = 200;

/// The least and the greatest of some values.
struct Bounds {
    least: i64,
    greatest: i64,
}

impl Bounds {
    const EMPTY: Self = Self { least: i64::MAX, greatest: i64::MIN };

    fn include(&mut self, value: i64) {
        self.least = self.least.min(value);
        self.greatest = self.greatest.max(value);
    }

    /// Keeps rounding from taking a mean outside its values, least of all when they are all equal.
    fn clamp(&self, mean: f64) -> f64 {
        mean.clamp(self.least as f64, self.greatest as f64)
    }
}

impl HeroDistribution {
    /// Any values with their chances, as if they were HP, so that they have a summary and bins.
    pub fn of_values(mut values: Vec<(i64, f64)>) -> Self {
        values.sort_by_key(|&(value, _)| value);
        let group = (!values.is_empty()).then(|| (NonHpState::of(&Vitals::plain(0)), Mass::from_points(values)));
        Self { groups: group.into_iter().collect(), ..Self::default() }
    }

    pub fn summary(&self, workspace: &Workspace) -> Survivors {
        let shielded = self.shielded_hp(workspace);
        let mut profile = Profile::default();
        let mut weighted_potions = 0.0;
        let mut weighted_shield = 0.0;
        let mut hp_bounds = Bounds::EMPTY;
        let mut potion_bounds = Bounds::EMPTY;
        let mut shield_bounds = Bounds::EMPTY;
        for (factor, shields) in &self.products {
            let mut shield_profile = Profile::default();
            shield_profile.add(shields, workspace);
            weighted_shield += shield_profile.weighted * factor.hp.total(workspace);
            shield_bounds.include(highest(shields));
        }
        // The products stand among these with the shield 0, which is the least that theirs can be.
        for (state, hp) in self.groups.iter().chain(shielded.iter().map(|(state, hp)| (state, hp))) {
            let weight = profile.add(hp, workspace);
            weighted_potions += weight * state.potions as f64;
            weighted_shield += weight * state.shield as f64;
            let (lowest, highest) = hp.bounds().unwrap_or_default();
            hp_bounds.include(lowest);
            hp_bounds.include(highest);
            potion_bounds.include(state.potions as i64);
            shield_bounds.include(state.shield);
        }
        let alive = profile.total;
        if alive <= MEAN_HP_CUT_OFF {
            return Survivors { alive, ..Survivors::default() };
        }
        let mean = hp_bounds.clamp(profile.weighted / alive);
        let [p10, median, p90] = profile.quantiles([0.1, 0.5, 0.9]);
        Survivors {
            alive,
            hp: Some(HpSummary { mean, p10, median, p90, margin: 0.0 }),
            potions: potion_bounds.clamp(weighted_potions / alive),
            shield: shield_bounds.clamp(weighted_shield / alive),
        }
    }

    /// The state and the vector over HP of each product, whatever the shield.
    fn shielded_hp(&self, workspace: &Workspace) -> Vec<(NonHpState, Mass)> {
        let without_shield = |(factor, shields): (&HpFactor, &Mass)| {
            let weight = shields.total(workspace);
            let mut hp = factor.hp.clone();
            hp.reweigh(|_, share| share * weight);
            (factor.state, hp)
        };
        self.products.iter().map(without_shield).collect()
    }

    /// The chance of each HP, or of ranges of equal width if there are many values. Empty bins are left out.
    pub fn hp_bins(&self, workspace: &mut Workspace) -> Result<Vec<Bin>> {
        let shielded = self.shielded_hp(workspace);
        let all = Mass::sum(self.groups.values().chain(shielded.iter().map(|(_, hp)| hp)), workspace)?;
        let (lowest, highest) = all.bounds().unwrap_or_default();
        let has_many_values = all.points().nth(MAX_UNBINNED_VALUES).is_some();
        let width = if has_many_values { (highest - lowest) / MAX_BINS + 1 } else { 1 };
        let mut bins: Vec<Bin> = Vec::new();
        for (hp, chance) in all.points() {
            match bins.last_mut() {
                Some(bin) if hp <= bin.to => bin.chance += chance,
                _ => {
                    let from = hp - (hp - lowest) % width;
                    bins.push(Bin { from, to: highest.min(from + width - 1), chance });
                }
            }
        }
        Ok(bins)
    }
}
