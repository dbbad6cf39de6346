//! With how much, at most?

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::least::{Least, LeastJson, ends};
use super::plan::Plan;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::model::Scenario;
use crate::solve::min::{MaxResult, Min, max};

impl Scenario {
    /// Finds the greatest whole value of a hero key or a var with which the hero survives. It takes the question of
    /// [`min`](Self::min), and gives the evidence of [`min_with_evidence`](Self::min_with_evidence).
    ///
    /// Where more may help again, the answer is proved only by settling every higher value. So give a
    /// [range](Min::range) for a proof in a scenario with scripts.
    ///
    /// ```
    /// use onehp::{Control, Min, Scenario};
    ///
    /// let stairs = Scenario::from_toml("vars.floors = 1\nhero.max_hp = 50\nstep = [{ damage = '7 * floors' }]")?;
    /// let greatest = stairs.max(&Min::new("floors"), &Control::new())?;
    /// assert_eq!((greatest.value(), greatest.proved()), (Some(7), true));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `min`. When stopped, it gives the best value found, not proved.
    pub fn max(&self, query: &Min, control: &Control) -> Result<Greatest> {
        let query = &query.about(self)?;
        let (MaxResult { mut found, survives_to, fails_below }, evidence) = max(self, query, control)?;
        self.plan_at_the_value(&mut found, query, control)?;
        Ok(Greatest { found: Least::new(self, query, found, evidence, control)?, survives_to, fails_below })
    }
}

/// The greatest value that survives.
#[derive(Clone, Debug)]
pub struct Greatest {
    /// All that it has in common with a least value.
    pub(crate) found: Least,
    survives_to: Option<i64>,
    fails_below: Vec<RangeInclusive<i64>>,
}

impl Greatest {
    /// The greatest value found to survive. `None` if none was, or if there is [no end to them](Self::survives_to).
    pub fn value(&self) -> Option<i64> {
        self.found.value()
    }

    /// Whether the value is certain to be the greatest, or certain not to exist.
    pub fn proved(&self) -> bool {
        self.found.proved()
    }

    /// False if the search went by [samples](crate::Control::exact).
    pub fn is_exact(&self) -> bool {
        self.found.is_exact()
    }

    /// If every value that was tried survives, or without a range the highest of them does: that highest one.
    pub fn survives_to(&self) -> Option<i64> {
        self.survives_to
    }

    /// Lower values that were seen to fail, since less is not always easier. There may be others.
    pub fn fails_below(&self) -> &[RangeInclusive<i64>] {
        &self.fails_below
    }

    /// For [`Min::any_order`]: an order that survives with the value.
    pub fn plan(&self) -> Option<&Plan> {
        self.found.plan()
    }

    /// The values that are settled, if any are: all fail, but for the answer if it is among them.
    fn settled(&self) -> Option<RangeInclusive<i64>> {
        let values = &self.found.result.values;
        let failing = self.found.fails_above().first();
        match self.value() {
            Some(value) => Some(value..=failing.map_or(value, |failing| *failing.end())),
            None if self.proved() && self.survives_to.is_none() => Some(values.clone()),
            None => failing.cloned(),
        }
    }
}

#[derive(Serialize)]
struct GreatestJson<'a> {
    #[serde(flatten)]
    common: LeastJson<'a>,
    survival_above: Option<f64>,
    survives_to: Option<i64>,
    fails_below: Vec<[i64; 2]>,
}

impl Serialize for Greatest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut common = self.found.json();
        common.searched = self.settled().filter(|_| self.is_exact()).as_ref().map(ends);
        let json = GreatestJson {
            common,
            survival_above: self.found.evidence.above.as_ref().map(|run| run.survival),
            survives_to: self.survives_to,
            fails_below: self.fails_below.iter().map(ends).collect(),
        };
        json.serialize(serializer)
    }
}
