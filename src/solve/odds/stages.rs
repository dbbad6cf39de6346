//! How far the hero has got with a pack, and how one blow of the hero's moves heroes on.

use std::collections::BTreeMap;

use super::context::OddsContext;
use super::hero_distribution::HeroDistribution;
use super::monster_chain::MonsterChain;
use crate::diagnostic::Result;
use crate::math::{Mass, Workspace};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    pub fallen: u64,
    /// The blows that have landed on the next monster.
    pub landed: u64,
}

/// The heroes at each stage.
pub type Stages = BTreeMap<Stage, HeroDistribution>;

/// The weights of what a blow does at one stage.
#[derive(Clone, Copy)]
struct StageBlow {
    misses: f64,
    wounds: f64,
    fells: f64,
}

/// One vector of one stage, and what the blow does there.
struct StruckVector {
    stage: Stage,
    blow: StageBlow,
    vector: Mass,
}

/// The vectors that one group or product has at all the stages.
///
/// A blow of the hero's mixes just these. Taken together they stay in the processor's cache, and are a job for one core.
#[derive(Default)]
struct StageVectors {
    /// By rising stage.
    before: Vec<StruckVector>,
    after: BTreeMap<Stage, Mass>,
}

impl StageVectors {
    /// From the last stage down, so that each vector can become its own share of misses in place.
    fn strike(&mut self, workspace: &mut Workspace) -> Result<()> {
        while let Some(StruckVector { stage, blow, mut vector }) = self.before.pop() {
            let wounded = Stage { landed: stage.landed + 1, ..stage };
            let felled = Stage { fallen: stage.fallen + 1, landed: 0 };
            for (next, weight) in [(wounded, blow.wounds), (felled, blow.fells)] {
                if weight > 0.0 {
                    self.after.entry(next).or_default().add_scaled(&vector, weight, workspace)?;
                }
            }
            if blow.misses > 0.0 {
                vector.scale(blow.misses, workspace)?;
                self.after.insert(stage, vector);
            } else {
                vector.recycle(workspace);
            }
        }
        Ok(())
    }
}

/// One blow of the hero's, which misses, lands or fells a monster.
pub fn strike(stages: &mut Stages, chain: &mut MonsterChain, context: &mut OddsContext) -> Result<()> {
    let states = stages.values().map(HeroDistribution::states).sum();
    let mut of_groups: BTreeMap<_, StageVectors> = BTreeMap::new();
    let mut of_products: BTreeMap<_, StageVectors> = BTreeMap::new();
    for (stage, heroes) in std::mem::take(stages) {
        let hazard = chain.hazard(stage.landed, context)?;
        let blow =
            StageBlow { misses: chain.miss, wounds: chain.land * hazard.stands, fells: chain.land * hazard.falls };
        for (state, vector) in heroes.groups {
            of_groups.entry(state).or_default().before.push(StruckVector { stage, blow, vector });
        }
        for (factor, vector) in heroes.products {
            of_products.entry(factor).or_default().before.push(StruckVector { stage, blow, vector });
        }
    }

    let columns: Vec<_> = of_groups.values_mut().chain(of_products.values_mut()).collect();
    context.share_out(columns.into_iter(), states, |column, context| column.strike(&mut context.workspace))?;

    for (state, column) in of_groups {
        for (stage, hp) in column.after {
            stages.entry(stage).or_default().groups.insert(state, hp);
        }
    }
    for (factor, column) in of_products {
        for (stage, shields) in column.after {
            stages.entry(stage).or_default().products.insert(factor.clone(), shields);
        }
    }
    Ok(())
}
