//! An answer for each group and hero of a campaign.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::Streamed;
use crate::control::{Control, Progress};
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Naming, Result};
use crate::model::ExpectedRange;
use crate::parallel;
use crate::text::brief;

/// More notices than fit on a screen are only counted.
const MAX_NOTICES: usize = 30;

/// An answer for each group of a [`Campaign`](crate::Campaign) and each of its heroes. It serializes as `groups` and
/// `complete`.
#[derive(Clone, Debug)]
pub struct Groups<A> {
    pub(crate) by: Option<String>,
    pub(crate) groups: Vec<Group<A>>,
    /// Those, and the ones that were not done in time.
    pub(crate) total: usize,
    pub(crate) notices: Vec<Diagnostic>,
}

/// The answer for one group and one hero. It serializes as `group` and `hero`, and as its answer or else `error`.
#[derive(Clone, Debug)]
pub struct Group<A> {
    pub(crate) id: GroupId,
    /// Such as `Stage 7, mage`.
    label: String,
    /// The chances of survival that it is meant to have.
    pub(crate) target: Option<ExpectedRange>,
    pub(crate) answer: Result<A>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GroupId {
    pub group: Option<String>,
    pub hero: Option<String>,
}

/// What a question gives for one group.
pub(super) struct Answered<A> {
    pub answer: A,
    pub notices: Vec<Diagnostic>,
    pub target: Option<ExpectedRange>,
}

impl<A: Send> Groups<A> {
    /// Asks `question` about each of `ids`, by its index. It fails only if all of them fail alike.
    pub(super) fn ask(
        by: Option<&str>,
        ids: &[GroupId],
        control: &Control,
        question: impl Fn(usize, &Control) -> Result<Answered<A>> + Sync,
    ) -> Result<Self> {
        control.method()?;
        let total = ids.len();
        let for_each = match total {
            1 => control.clone(),
            _ if total >= parallel::threads() => control.quiet().on_one_core(),
            _ => control.quiet(),
        };
        let done = AtomicU64::new(0);
        let results = parallel::map_in_order(total, |index| {
            let control_of_group = for_each.with_time_anew();
            if control.is_told_to_stop() {
                return None;
            }
            control.report(Progress::Groups { done: done.load(Ordering::Relaxed), total: total as u64 });
            let result = question(index, &control_of_group);
            done.fetch_add(1, Ordering::Relaxed);
            Some((index, result))
        });
        let is_stopped = |result: &Result<_>| result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stopped);
        let has_several_heroes = ids.iter().any(|id| id.hero != ids[0].hero);
        let mut notices = NoticeTally::default();
        let mut groups = Vec::new();
        for (index, result) in results.into_iter().filter(|(_, result)| !is_stopped(result)) {
            let id = ids[index].clone();
            let label = id.label(by, has_several_heroes);
            groups.push(match result {
                Ok(Answered { answer, notices: own, target }) => {
                    notices.add(own, &label);
                    Group { id, label, target, answer: Ok(answer) }
                }
                Err(error) => Group { id, label, target: None, answer: Err(error) },
            });
        }
        let answers = Self { by: by.map(str::to_owned), groups, total, notices: notices.into_notices() };
        answers.common_error().map_or(Ok(answers), Err)
    }
}

impl<A> Groups<A> {
    fn common_error(&self) -> Option<Error> {
        let first = self.groups.first()?.answer.as_ref().err()?;
        let is_alike =
            |group: &Group<A>| group.answer.as_ref().is_err_and(|error| error.diagnostic() == first.diagnostic());
        self.groups.iter().all(is_alike).then(|| first.clone())
    }

    /// In the order of the sheet, and within a group in that of the heroes.
    pub fn iter(&self) -> impl Iterator<Item = &Group<A>> + Clone {
        self.groups.iter()
    }

    /// False if the question was stopped before all groups were done.
    pub fn is_complete(&self) -> bool {
        self.groups.len() == self.total
    }

    /// The same, with the caller's settings in its errors called what the front end calls them.
    #[must_use]
    pub fn named(mut self, naming: Naming) -> Self {
        for error in self.groups.iter_mut().filter_map(|group| group.answer.as_mut().err()) {
            *error = error.clone().named(naming);
        }
        self
    }

    /// The heroes, in their order. Where no hero was named, there is one without a name.
    pub(crate) fn heroes(&self) -> Vec<Option<&str>> {
        let mut heroes = Vec::new();
        for hero in self.iter().map(Group::hero) {
            if !heroes.contains(&hero) {
                heroes.push(hero);
            }
        }
        heroes
    }

    /// For each value of the column, the answers of its heroes.
    pub(crate) fn by_group(&self) -> impl Iterator<Item = &[Group<A>]> {
        self.groups.chunk_by(|one, next| one.name() == next.name())
    }

    /// The groups that have an answer, each with that.
    pub(crate) fn answered(&self) -> impl Iterator<Item = (&Group<A>, &A)> + Clone {
        self.iter().filter_map(|group| Some((group, group.answer.as_ref().ok()?)))
    }
}

impl<A> Group<A> {
    /// Its value in the column that makes the groups, if there is one.
    pub fn name(&self) -> Option<&str> {
        self.id.group.as_deref()
    }

    /// The name of the hero's file, without its folder and extension.
    pub fn hero(&self) -> Option<&str> {
        self.id.hero.as_deref()
    }

    /// What tells it from the others, such as `Stage 7, mage`. It is safe to print.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its answer.
    ///
    /// # Errors
    ///
    /// The one that this group would get alone.
    pub fn answer(&self) -> Result<&A, &Error> {
        self.answer.as_ref()
    }
}

impl GroupId {
    fn label(&self, by: Option<&str>, has_several_heroes: bool) -> String {
        let group = by.zip(self.group.as_deref()).map(|(by, group)| format!("{} {}", brief(by), brief(group)));
        let hero = self.hero.as_deref().filter(|_| has_several_heroes || group.is_none()).map(brief);
        group.into_iter().chain(hero).collect::<Vec<_>>().join(", ")
    }
}

/// Most notices are about the sheet, and come from every group.
#[derive(Default)]
struct NoticeTally {
    groups: usize,
    /// Each with the first group that has it, and how many do.
    notices: Vec<(Diagnostic, String, usize)>,
    positions: FxHashMap<String, usize>,
}

impl NoticeTally {
    fn add(&mut self, notices: Vec<Diagnostic>, label: &str) {
        self.groups += 1;
        for notice in notices {
            let position = *self.positions.entry(notice.summary()).or_insert(self.notices.len());
            if position == self.notices.len() {
                self.notices.push((notice, label.to_owned(), 0));
            }
            self.notices[position].2 += 1;
        }
    }

    fn into_notices(self) -> Vec<Diagnostic> {
        let left_out = self.notices.len().saturating_sub(MAX_NOTICES);
        let named = |(notice, first, count): (Diagnostic, String, usize)| match count {
            _ if count >= self.groups => notice,
            1 => notice.of_group(&first),
            _ => notice.of_group(&format!("{first} and {} more", count - 1)),
        };
        let rest = (left_out > 0).then(|| Diagnostic::new(format!("and {left_out} more notices")));
        self.notices.into_iter().take(MAX_NOTICES).map(named).chain(rest).collect()
    }
}

#[derive(Serialize)]
struct GroupJson<'a, A> {
    #[serde(flatten)]
    id: &'a GroupId,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<f64>,
    #[serde(flatten)]
    answer: Option<&'a A>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl<A: Serialize> Serialize for Group<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = GroupJson {
            id: &self.id,
            target: self.target.as_ref().map(|target| target.aim().to_f64()),
            answer: self.answer().ok(),
            error: self.answer().err().map(|error| error.diagnostic().summary()),
        };
        json.serialize(serializer)
    }
}

#[derive(Serialize)]
struct GroupsJson<List> {
    groups: List,
    complete: bool,
}

impl<A: Serialize> Serialize for Groups<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        GroupsJson { groups: Streamed(self.iter()), complete: self.is_complete() }.serialize(serializer)
    }
}
