//! One fight without scripts, as a fast path for the solver of scenarios that have scripts elsewhere.

use super::context::{Mode, OddsContext};
use super::hero_distribution::{HeroDistribution, NonHpState};
use crate::diagnostic::Result;
use crate::math::{Mass, Workspace};
use crate::rules::{EffectTarget, Fight, HealingRules, Vitals};

/// A fight, and how it is to be played.
pub struct PlainFight<'a> {
    pub fight: &'a Fight,
    pub healing: &'a HealingRules,
    /// Less than this is dropped at a time.
    pub cut: f64,
    pub wants_rounds: bool,
}

pub struct PlayedFight {
    /// Their vitals but for HP, and their HP.
    pub survivors: Vec<(Vitals, Mass)>,
    pub died: f64,
    /// At least the probability that has been left out.
    pub dropped: f64,
    /// The mean number of attacks that the hero needs, if that was wanted and is known.
    pub rounds: Option<f64>,
}

impl PlainFight<'_> {
    /// Plays it for heroes who have `vitals`, but for their HP.
    pub fn play(&self, vitals: Vitals, hp: &Mass, workspace: &mut Workspace) -> Result<PlayedFight> {
        let mut context = OddsContext::new(Mode::Probabilities { cut: self.cut }, workspace.meter.control());
        context.wants_rounds = self.wants_rounds;
        // The fight's work counts against the caller's limit.
        std::mem::swap(workspace, &mut context.workspace);

        let survivors = self.survivors(vitals, hp, &mut context);

        std::mem::swap(workspace, &mut context.workspace);
        Ok(PlayedFight { survivors: survivors?, died: context.died, dropped: context.dropped, rounds: context.rounds })
    }

    fn survivors(&self, vitals: Vitals, hp: &Mass, context: &mut OddsContext) -> Result<Vec<(Vitals, Mass)>> {
        let mut heroes = HeroDistribution::default();
        heroes.insert_scaled(NonHpState::of(&vitals), hp, 1.0, &mut context.workspace)?;
        heroes.fight(self.fight, self.healing, context)?;
        heroes.multiply_out(context)?;

        Ok(heroes.groups.into_iter().map(|(state, hp)| (state.with_hp(0), hp)).collect())
    }
}
