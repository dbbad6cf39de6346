//! The section on best play: its figures, the advice, and the map of the best move.

use super::PARAGRAPH_LENGTH;
use super::labels::{excerpt, not_available};
use super::move_map::MapPanel;
use super::timetable::TimetablePanel;
use crate::answer::Best;
use crate::diagnostic::{Error, Naming};
use crate::render::best::Wording;

/// A route may have rules for thousands of steps. These many fill a screen.
const MAX_RULES: usize = 30;

#[derive(Default)]
pub struct BestPlaySection {
    /// `None` if best play is not available.
    pub headline: Option<String>,
    pub caption: String,
    /// What stands before the rules, if there are any.
    pub lead: String,
    pub rules: Vec<String>,
    /// Each a small paragraph under the rules.
    pub notes: Vec<String>,
    pub map: Option<MapPanel>,
    pub timetable: Option<TimetablePanel>,
}

impl BestPlaySection {
    pub fn of(best: &Best, naming: Naming) -> Self {
        let Wording { headline, remarks, advice, needless_moves } = Wording::of(best);
        let (lead, rules) = advice.map(|advice| (advice.lead, advice.rules)).unwrap_or_default();

        let mut notes = Vec::new();
        if rules.len() > MAX_RULES {
            notes.push(format!("These are the first {MAX_RULES} of {} rules; onehp best lists all.", rules.len()));
        }
        notes.extend(needless_moves);
        for notice in &best.result.notices {
            notes.push(format!("Notice: {}", notice.clone().named(naming).summary()));
        }

        let paragraph = |text: &String| excerpt(text, PARAGRAPH_LENGTH);
        Self {
            headline: Some(headline),
            caption: remarks.join(" "),
            lead,
            rules: rules.iter().take(MAX_RULES).map(paragraph).collect(),
            notes: notes.iter().map(paragraph).collect(),
            map: best.result.map.as_ref().and_then(|map| MapPanel::of(&best.scenario, map)),
            timetable: best.result.timetable.as_ref().map(|timetable| TimetablePanel::of(&best.scenario, timetable)),
        }
    }

    /// For a page that has other sections.
    pub fn in_a_report(best: &Best, naming: Naming) -> Self {
        let mut section = Self::of(best, naming);
        section.caption =
            format!("{} The rest of this page is about play as written.", section.caption).trim().to_owned();
        section
            .notes
            .extend((!best.proved()).then(|| "A report searches only briefly; onehp best may find better.".to_owned()));
        section
    }

    pub fn failed(error: &Error, naming: Naming) -> Self {
        Self { caption: not_available(error, naming), ..Self::default() }
    }
}
