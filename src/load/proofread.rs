//! What proofreading a scenario and its tables gives.

use std::collections::BTreeMap;

use crate::diagnostic::Error;
use crate::model::{Draft, RowTexts};

/// A scenario's mistakes. [`Loader::proofread`](super::Loader::proofread) makes it.
// The hidden fields are for the page, and no part of the stable API.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proofread {
    /// Empty just if the scenario can be built. Otherwise up to 200, and at most one for each value.
    pub mistakes: Vec<Error>,
    /// The rows of the table of steps: each key with its value as a scenario file would write it. Only `after` and
    /// `after_any` may have several. A figure that cannot be read, or is in doubt, has a `?` after it.
    #[doc(hidden)]
    pub steps: Vec<RowTexts>,
    /// The rows of the table of monsters that the steps call, by the names that they call.
    #[doc(hidden)]
    pub monsters: BTreeMap<String, RowTexts>,
    /// The first doubt about a table that those rows do not show, such as what a column means.
    #[doc(hidden)]
    pub hidden_doubt: Option<Error>,
}

impl Proofread {
    pub(super) fn of(mut draft: Draft) -> Self {
        let mut proofs = draft.proofs.take().unwrap_or_default();
        let mistakes = draft.mistakes(&mut proofs);
        Self { mistakes, steps: proofs.steps, monsters: proofs.monsters, hidden_doubt: proofs.hidden_doubt }
    }
}
