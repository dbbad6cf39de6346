//! What has changed between two versions, and what does that do to survival?

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::changes::{Version, changes};
use super::groups::{Answered, GroupId, Groups};
use super::summary::Precision;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, Message, Result, Setting};
use crate::load::{Campaign, Part};
use crate::solve::result::{Detail, RunResult, Sample};
use crate::solve::run::RunQuery;

impl Campaign {
    /// Compares each group and hero with those of the same names in `new`. A group that only one of the two has is a
    /// difference too. Sampled runs of the two have the same luck.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and if only one of the two has groups.
    pub fn diff(&self, new: &Self, control: &Control) -> Result<Groups<Difference>> {
        if self.by.is_some() != new.by.is_some() {
            let error = Error::unsupported("only one of the two is parted into groups");
            return Err(error.with_advice(Message::from("part both with ") + Setting::By));
        }
        let mut old_parts: FxHashMap<_, _> = self.parts.iter().map(|part| (part.identity(), part)).collect();
        let mut pairs: Vec<_> = new.parts.iter().map(|part| (old_parts.remove(&part.identity()), Some(part))).collect();
        let removed = self.parts.iter().filter(|part| old_parts.contains_key(&part.identity()));
        pairs.extend(removed.map(|part| (Some(part), None)));
        let ids: Vec<_> = pairs.iter().filter_map(|(old, new)| new.or(*old)).map(GroupId::of).collect();
        Groups::ask(new.by.as_deref(), &ids, control, |index, control| compare(pairs[index].0, pairs[index].1, control))
    }

    /// Compares its only scenario with that of `new`, whatever their groups and heroes are called.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and if either has several.
    pub fn diff_as_scenarios(&self, new: &Self, control: &Control) -> Result<Groups<Difference>> {
        let ([old], [new]) = (&self.parts[..], &new.parts[..]) else {
            return Err(Error::unsupported("this compares one scenario with one, and there are several"));
        };
        Groups::ask(None, &[GroupId::of(new)], control, |_, control| compare(Some(old), Some(new), control))
    }
}

fn compare(old: Option<&Part>, new: Option<&Part>, control: &Control) -> Result<Answered<Difference>> {
    let (old, new) = (old.map(Version::of).transpose()?, new.map(Version::of).transpose()?);
    let differences = match (&old, &new) {
        (Some(old), Some(new)) => changes(old, new),
        (None, _) => vec!["added".to_owned()],
        (_, None) => vec!["removed".to_owned()],
    };
    let run = |version: &Version| {
        version.scenario.check_listed_order()?;
        RunQuery::listed(&version.scenario, Detail::default()).answer(control)
    };
    let new_run = new.as_ref().map(run).transpose()?;
    let old_run = if differences.is_empty() { new_run.clone() } else { old.as_ref().map(run).transpose()? };

    let of_files = old.iter().chain(&new).flat_map(|version| version.scenario.diagnostics());
    let mut notices: Vec<Diagnostic> = Vec::new();
    for notice in of_files.chain(old_run.iter().chain(&new_run).flat_map(|run| &run.notices)) {
        if notices.iter().all(|known| known.summary() != notice.summary()) {
            notices.push(notice.clone());
        }
    }
    Ok(Answered { answer: Difference { old: old_run, new: new_run, differences }, notices, target: None })
}

/// How two versions of one scenario differ.
#[derive(Clone, Debug)]
pub struct Difference {
    pub(crate) old: Option<RunResult>,
    pub(crate) new: Option<RunResult>,
    differences: Vec<String>,
}

impl Difference {
    /// The chance of survival in the old version. `None` for a group that has been added.
    pub fn old_survival(&self) -> Option<f64> {
        Some(self.old.as_ref()?.survival)
    }

    /// The same in the new version. `None` for a group that has been removed.
    pub fn new_survival(&self) -> Option<f64> {
        Some(self.new.as_ref()?.survival)
    }

    /// The new chance less the old.
    pub fn change(&self) -> Option<f64> {
        Some(self.new_survival()? - self.old_survival()?)
    }

    /// A text for each value that differs, which is safe to print. Their wording may change between releases.
    pub fn differences(&self) -> &[String] {
        &self.differences
    }

    pub(crate) fn sample(&self) -> Option<Sample> {
        Sample::smallest(self.old.iter().chain(&self.new).filter_map(|run| run.sample))
    }
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    old: Option<f64>,
    new: Option<f64>,
    change: Option<f64>,
    differences: &'a [String],
    #[serde(flatten)]
    precision: Precision,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<Json>,
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [old, new] = [&self.old, &self.new].map(|run| run.as_ref().map(RunResult::interval));
        let json = DifferenceJson {
            old: self.old_survival(),
            new: self.new_survival(),
            change: self.change(),
            differences: &self.differences,
            precision: Precision::of(self.sample()),
            interval: self.sample().map(|_| json!({ "old": old, "new": new })),
        };
        json.serialize(serializer)
    }
}
