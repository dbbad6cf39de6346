//! Does a scenario meet its `[expect]`?

use super::run::{Detail, Run, run};
use super::target::{TOLERANCE, Target};
use crate::control::Control;
use crate::error::Result;
use crate::math::Num;
use crate::model::{Scenario, Wanted};
use crate::rules::Order;

pub struct Check {
    pub run: Run,
    pub survival: Option<Finding>,
    pub hp: Option<Finding>,
}

/// One expectation, and whether it is met.
pub struct Finding {
    pub wanted: Wanted,
    pub met: bool,
}

impl Check {
    pub fn passed(&self) -> bool {
        self.survival.iter().chain(&self.hp).all(|finding| finding.met)
    }
}

pub fn check(scenario: &Scenario, control: &Control) -> Result<Check> {
    let (run, expect) = (run(scenario, Order::Listed, Detail::default(), control)?, scenario.expect());
    let find = |wanted: &Option<Wanted>, meets: fn(&Run, &Wanted) -> bool| {
        wanted.clone().map(|wanted| Finding { met: meets(&run, &wanted), wanted })
    };
    Ok(Check { survival: find(&expect.survival, meets_survival), hp: find(&expect.hp, meets_hp), run })
}

fn meets_survival(run: &Run, Wanted { least, most, .. }: &Wanted) -> bool {
    least.iter().all(|least| Target::new(least).met_by(run))
        && most.iter().all(|most| !Target::new(most).exceeded_by(run))
}

/// A certain HP is compared exactly, and a mean within its error. Without survivors there is no HP to meet anything.
fn meets_hp(run: &Run, Wanted { least, most, .. }: &Wanted) -> bool {
    match (run.hp.map(Num::int), run.mean_hp()) {
        (Some(hp), _) => least.iter().all(|least| hp >= *least) && most.iter().all(|most| hp <= *most),
        (None, Some(mean)) => {
            least.iter().all(|least| mean >= least.to_f64() * (1.0 - TOLERANCE))
                && most.iter().all(|most| mean <= most.to_f64() * (1.0 + TOLERANCE))
        }
        (None, None) => false,
    }
}
