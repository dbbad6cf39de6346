//! A crowd in a few numbers.

use std::borrow::Cow;

use super::crowd::Crowd;
use crate::error::Result;
use crate::math::{Mass, Workspace};
use crate::solve::run::{Bin, Spread};

/// A distribution with more values than this is put in bins.
const MOST_VALUES: usize = 1000;
const BINS: i64 = 200;
/// A weight below this has lost its accuracy, and with it any mean.
const LIGHTEST: f64 = 1e-290;

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub alive: f64,
    pub hp: Option<Spread>,
    pub potions: f64,
    pub shield: f64,
}

impl Crowd {
    /// HP alone.
    fn hp(&self, ws: &mut Workspace) -> Result<Cow<'_, Mass>> {
        match self.groups.values().next() {
            Some(only) if self.groups.len() == 1 => Ok(Cow::Borrowed(only)),
            _ => Mass::sum(self.groups.values(), ws).map(Cow::Owned),
        }
    }

    pub fn summary(&self, ws: &mut Workspace) -> Result<Summary> {
        let hp = self.hp(ws)?;
        let (alive, weighted) = hp.moments(ws);
        let mut summary = Summary { alive, ..Summary::default() };
        if let Some((lowest, highest)) = hp.bounds().filter(|_| alive > LIGHTEST) {
            let [p90, median, p10] = hp.quantiles_from_top([0.1, 0.5, 0.9].map(|share| share * alive), ws);
            summary.hp =
                Some(Spread { mean: (weighted / alive).clamp(lowest as f64, highest as f64), p10, median, p90 });
            for (side, mass) in self.groups.iter().filter(|(side, _)| side.potions > 0 || side.shield > 0) {
                let share = if self.groups.len() == 1 { 1.0 } else { mass.total(ws) / alive };
                summary.potions += share * side.potions as f64;
                summary.shield += share * side.shield as f64;
            }
        }
        if let Cow::Owned(hp) = hp {
            hp.recycle(ws);
        }
        Ok(summary)
    }

    pub fn distribution(&self, ws: &mut Workspace) -> Result<Vec<Bin>> {
        let hp = self.hp(ws)?;
        let (lowest, highest) = hp.bounds().unwrap_or_default();
        let width = if hp.points().nth(MOST_VALUES).is_some() { (highest - lowest) / BINS + 1 } else { 1 };
        let mut bins: Vec<Bin> = Vec::new();
        for (value, chance) in hp.points() {
            match bins.last_mut() {
                Some(bin) if value <= bin.to => bin.chance += chance,
                _ => {
                    let from = value - (value - lowest) % width;
                    bins.push(Bin { from, to: highest.min(from + width - 1), chance });
                }
            }
        }
        Ok(bins)
    }
}
