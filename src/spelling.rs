//! Suggestions for a misspelt word.

use crate::text::shortened;

/// The least Jaro-Winkler similarity at which a candidate is suggested. Below it, unrelated words start to match.
const MIN_SIMILARITY: f64 = 0.78;
/// Only this many characters are compared, since the comparison takes quadratic time.
const COMPARED_CHARS: usize = 60;
/// Among words this short, one other letter makes another word, as in `hp` and `xp`.
const SHORT_WORD_CHARS: usize = 3;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = comparable(word);
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &comparable(candidate)), candidate))
        .filter(|(similarity, candidate)| *similarity > MIN_SIMILARITY || has_two_letters_swapped(&word, candidate))
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, candidate)| candidate)
}

/// Jaro-Winkler does not see that in a word as short as `Rta`.
fn has_two_letters_swapped(word: &str, other: &str) -> bool {
    let other = comparable(other);
    word.len() == other.len() && strsim::osa_distance(word, &other) == 1 && strsim::levenshtein(word, &other) == 2
}

/// Whether `word` is one slip of the fingers away from `other`. This is much stricter than [`nearest`], for a word
/// that may well be meant as it is.
pub fn is_slip_for(word: &str, other: &str) -> bool {
    let [word, other] = [word, other].map(comparable);
    let differs_in_digits = word.trim_end_matches(char::is_numeric) == other.trim_end_matches(char::is_numeric);
    let are_short_twins = word.len() == other.len() && word.chars().count() <= SHORT_WORD_CHARS;
    word == other || (!differs_in_digits && !are_short_twins && strsim::osa_distance(&word, &other) == 1)
}

fn comparable(text: &str) -> String {
    shortened(text, COMPARED_CHARS).to_lowercase()
}
