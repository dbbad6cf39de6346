//! What a name looks like, and the words that the language has for itself.

use std::ops::Range;

use crate::diagnostic::Error;

/// They may be written in any letter case.
pub const FUNCTIONS: [&str; 10] = ["min", "max", "floor", "ceil", "round", "if", "pick", "sqrt", "abs", "clamp"];

/// Those that give a group. A define may have such a name too.
pub const GROUP_FUNCTIONS: [&str; 6] = ["fallen", "first", "last", "lowest", "highest", "random"];

/// The operators that stand between two amounts and are words.
pub const JOINING_WORDS: [&str; 3] = ["and", "or", "to"];
/// Words that mean something where an amount may stand, beside the functions, the stats and `max_hp`.
const OTHER_WORDS: [&str; 4] = ["not", "unlimited", "true", "false"];
/// The letters of each suffix of dice.
const SUFFIX_WORDS: [&str; 8] = ["kh", "kl", "k", "dh", "dl", "ro", "min", "cs"];

/// The function that `word` names, in lower case.
pub fn function_named(word: &str) -> Option<&'static str> {
    FUNCTIONS.into_iter().find(|function| function.eq_ignore_ascii_case(word))
}

/// Whether `word` can be read as a name.
pub fn is_name(word: &str) -> bool {
    word.starts_with(starts_name) && word.chars().all(continues_name) && after_die(word) != Some("")
}

/// Names may be in any script, by Unicode's rules for identifiers.
pub fn starts_name(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

pub fn continues_name(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// What follows the die in a word such as `d20` or `d20kh`.
pub fn after_die(word: &str) -> Option<&str> {
    let from_sides = word.strip_prefix(['d', 'D'])?;
    let rest = without_digits(from_sides);
    if rest.len() < from_sides.len() { Some(rest) } else { None }
}

/// Whether `word` is a die, with or without suffixes: `d20`, `d20kh`, `d6ro1min2`, `dF`.
///
/// A lone `df` is not, since it is more likely a slip for `def`.
pub fn looks_like_dice(word: &str) -> bool {
    let Some(suffixes) = after_die(word).or(word.strip_prefix("dF")) else { return false };
    let suffixes = suffixes.to_ascii_lowercase();
    let mut rest = suffixes.as_str();
    while let Some(after) = SUFFIX_WORDS.iter().find_map(|suffix| rest.strip_prefix(suffix)) {
        rest = without_digits(after);
    }
    rest.is_empty()
}

/// The word that `text` starts with, or else its first character.
pub fn first_token(text: &str) -> &str {
    match text.char_indices().find(|&(_, character)| !continues_name(character)) {
        Some((0, character)) => &text[..character.len_utf8()],
        Some((end, _)) => &text[..end],
        None => text,
    }
}

/// Where `word` first stands in `text` as a whole name.
pub fn find_word(text: &str, word: &str) -> Option<Range<usize>> {
    let mut spans = text.match_indices(word).map(|(start, _)| start..start + word.len());
    spans.find(|span| {
        let before = &text[..span.start];
        let follows_dot = before.ends_with('.') && !before.ends_with("..");
        !follows_dot && !before.ends_with(continues_name) && !text[span.end..].starts_with(continues_name)
    })
}

/// Whether `word` is an operator or a value of the language.
pub fn is_keyword(word: &str) -> bool {
    JOINING_WORDS.contains(&word) || OTHER_WORDS.contains(&word)
}

/// The error for giving something the name `word`, which the language has for itself.
pub fn has_a_meaning(word: &str) -> Error {
    Error::invalid(format!("`{word}` already has a meaning"))
        .with_help(format!("choose another name, such as `my_{word}`"))
}

fn without_digits(text: &str) -> &str {
    text.trim_start_matches(|character: char| character.is_ascii_digit())
}
