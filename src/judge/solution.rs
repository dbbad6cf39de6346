//! A right answer, and its text as the judge expects it.

use std::fmt;

use serde::Serialize;

use super::problem::Problem;
use super::remark::Remark;
use crate::catalogue::Language;

/// An order is written this many moves at a time, so that the text stays in the processor's cache.
const MOVES_PER_WRITE: usize = 1 << 13;

/// A right answer: a number, or an order for a battle royale that can be survived.
///
/// It is displayed exactly as the judge expects it, and serializes as `problem` and `answer`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    pub(super) problem: Problem,
    pub(super) answer: ContestAnswer,
    #[serde(skip)]
    pub(super) notice: Option<Remark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum ContestAnswer {
    Number(i64),
    Order(Vec<i32>),
}

impl Solution {
    /// The answer, unless it is an order. A bandage that kills gives -1, and a battle royale that
    /// no order survives gives 0.
    pub fn number(&self) -> Option<i64> {
        match self.answer {
            ContestAnswer::Number(number) => Some(number),
            ContestAnswer::Order(_) => None,
        }
    }

    /// An order that survives a battle royale: `-i` for enemy `i` and `j` for item `j`, both
    /// counted from 1. Other orders may be right too.
    pub fn order(&self) -> Option<&[i32]> {
        match &self.answer {
            ContestAnswer::Number(_) => None,
            ContestAnswer::Order(moves) => Some(moves),
        }
    }

    /// How the input is outside the judge's bounds, if it is.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(Remark::english)
    }

    /// The [`notice`](Self::notice) in `language`.
    pub fn notice_in(&self, language: Language) -> Option<String> {
        self.notice.as_ref().map(|notice| notice.phrase.text(language))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            ContestAnswer::Number(number) => writeln!(f, "{number}"),
            ContestAnswer::Order(moves) => write_order(moves, f),
        }
    }
}

/// A move on each line. With 200,000 moves, `writeln!` would take longer than solving does.
fn write_order(moves: &[i32], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut lines = String::new();
    let mut digits = itoa::Buffer::new();
    for chunk in moves.chunks(MOVES_PER_WRITE) {
        lines.clear();
        for &number in chunk {
            lines.push_str(digits.format(number));
            lines.push('\n');
        }
        f.write_str(&lines)?;
    }
    Ok(())
}
