//! The library as the page's workers call it: one JSON request in, and one JSON reply out.
//!
//! `web/src/engine/protocol.ts` has the same types for the page. Nothing here states a rule or words an answer.
//!
//! | Module | Job |
//! | --- | --- |
//! | `work` | The scenario's text and its tables, as files for the library. |
//! | `question`, `review`, `contest` | Ask the library. |
//! | `document` | Reads the text for the form, and changes it without losing its comments. |
//! | `remark` | Errors and notices, with places that an editor can underline. |
//! | `host` | The clock, and what is told to the page on the way. |

mod contest;
mod document;
mod host;
mod question;
mod remark;
mod review;
mod work;

use onehp::{Error, ErrorKind, Language, Min, Scenario};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use contest::Submission;
use document::Edit;
use question::{Method, Question};
use remark::Remark;
use review::Review;
use work::{File, Work};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Request {
    /// The keys, for the form and the editor.
    Reference,
    /// The text of a file, or null for a table.
    Open {
        file: File,
    },
    Outline {
        work: Work,
    },
    Review {
        work: Work,
    },
    /// The text of stored work, with the choices that were kept beside its tables.
    Upgrade {
        work: Work,
    },
    /// The charts of HP of two works, on the same scales.
    Compare {
        works: [Work; 2],
        method: Method,
    },
    Edit {
        work: Work,
        edits: Vec<Edit>,
    },
    Question {
        work: Work,
        question: Question,
        seconds: Option<f64>,
        /// The best order that an earlier search has told of.
        #[serde(default)]
        order: Vec<usize>,
    },
    ContestLabels {
        language: Language,
    },
    Contest {
        submission: Submission,
        language: Language,
    },
    Convert {
        submission: Submission,
    },
}

/// Replies to `request` with `{ "value": … }` or `{ "error": … }`.
#[wasm_bindgen]
pub fn ask(request: &str) -> String {
    host::report_panics();
    let reply = match serde_json::from_str::<Request>(request) {
        Ok(request) => request.reply().map_err(|error| request.remark_on(error)),
        Err(error) => Err(Remark::of_error(invalid(format!("the request is not valid: {error}")), None)),
    };
    reply.map_or_else(|error| json!({ "error": error }), |value| json!({ "value": value })).to_string()
}

impl Request {
    fn reply(&self) -> Result<Json, Error> {
        Ok(match self {
            Self::Reference => json!({ "schema": Scenario::schema(), "least_keys": Vec::from_iter(Min::hero_keys()) }),
            Self::Open { file } => json!(file.scenario_text()?),
            Self::Outline { work } => json!(document::outline(&work.text)?),
            Self::Review { work } => json!(Review::of(work)),
            Self::Upgrade { work } => json!(document::with_its_choices(work)),
            Self::Compare { works, method } => json!(question::charts(works, *method)?),
            Self::Edit { work, edits } => json!(document::edit(work, edits)?),
            Self::Question { work, question, seconds, order } => json!(question.answer(work, *seconds, order)?),
            Self::ContestLabels { language } => json!(contest::labels(*language)),
            Self::Contest { submission, language } => json!(submission.judge(*language)?),
            Self::Convert { submission } => json!(submission.to_toml()?),
        })
    }

    fn remark_on(&self, error: Error) -> Remark {
        match self {
            Self::Contest { language, .. } => Remark::of_contest_error(error, *language),
            _ => Remark::of_error(error, self.work()),
        }
    }

    fn work(&self) -> Option<&Work> {
        match self {
            Self::Outline { work } | Self::Edit { work, .. } | Self::Question { work, .. } => Some(work),
            _ => None,
        }
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
