//! Help with a text that is not an amount: how to write what it most likely means.
//!
//! A hint must be right for every text that gets it. Where a text could mean two things, it names both.

use crate::model::amount::words::{JOINING_WORDS, continues_name, function_named, starts_name};

const EXAMPLES: &str = "amounts look like `12`, `2d6+3`, `10..14`, `25%` or `max(1, 80 + 12*level)`";
const ADVANTAGE: &str = "advantage is written `2d20kh`, and disadvantage `2d20kl`";
const DICE_WITHOUT_SPACES: &str = "dice have no spaces, and any name stands in brackets: `4d6kh3`, `(level)d(size)`";
const MULTIPLY: &str = "multiply with `*`";
const POWER: &str = "a power is written `a^b`";
const COMPARISONS: &str = "compare with < <= > >= == !=";

/// The help for a text that is an amount as far as `before`, and goes wrong at `rest`.
pub fn for_unexpected(before: &str, rest: &str) -> &'static str {
    let last = before.trim_end().chars().next_back();
    let last_word = before.trim_end().rsplit(|character| !continues_name(character)).next().unwrap_or_default();
    let Some(next) = rest.chars().next() else {
        return if function_named(last_word).is_some() {
            "a function needs brackets, as in `max(1, 2)`"
        } else {
            EXAMPLES
        };
    };
    if last_word == "not" {
        return "`not` binds more loosely than arithmetic and comparisons; put it in brackets: `1 + (not a)`";
    }
    if last_word.eq_ignore_ascii_case("not") {
        return "`and`, `or`, `not` and `to` are written in lower case";
    }
    if function_named(last_word).is_some() {
        return "a function needs brackets, as in `max(1, 2)`";
    }
    match (last, next) {
        (Some('*'), '*') | (_, '²' | '³') => POWER,
        (Some('/'), '/') => "to divide and round down, write `floor(a / b)`",
        (None, '=') => "leave out the `=`",
        (Some('='), '=') if before.ends_with("!=") => "`!=` is \"not equal\"; after exploding dice, write `1d6! == 6`",
        (Some(last), '=') if continues_name(last) && !rest.starts_with("=<") && !rest.starts_with("=>") => {
            "for \"equals\" write `==`; compare with < <= > >= == !="
        }
        (Some('<' | '>' | '='), '<' | '>' | '=') | (_, '=' | '≤' | '≥' | '≠') => COMPARISONS,
        (_, '&') => "write `a and b`",
        (_, '|') => "write `a or b`, or `abs(x)`",
        (_, '!') => "write `not a`; exploding dice are `1d6!`, without a space",
        (_, '?') if rest.trim_end() == "?" => "this figure is marked as in doubt; write what is meant, without the `?`",
        (_, '?') => "choose with `if(a >= b, x, y)`",
        (_, '√') => "a root is written `sqrt(x)`",
        (_, '·' | '⋅' | '∗') => MULTIPLY,
        (_, '±') => "write a range, as in `8..12`",
        (_, '[' | '{') => "brackets are round, and an amount has no labels",
        (_, ';') => "arguments are parted by commas",
        (_, ',') if rest[1..].starts_with(|next: char| next.is_ascii_digit()) => {
            "write numbers without separators, and decimals with a point"
        }
        (_, '%') | (Some('%'), '0'..='9') => {
            "only a number can be a percentage, as in `level * 1%`; a remainder is `a - b * floor(a / b)`"
        }
        (_, '~' | '.') if next == '~' || rest.starts_with("..") => {
            "a range has two ends, as in `10..14` or `0..(2*level)`"
        }
        (Some(last), '(') => for_bracket(before, last, rest),
        (_, '0'..='9') if last_word.eq_ignore_ascii_case("d") => DICE_WITHOUT_SPACES,
        (Some('0'..='9'), '0'..='9') => "write numbers without spaces, and an operator between two numbers",
        _ if starts_name(next) => for_word(rest),
        _ => EXAMPLES,
    }
}

/// A bracket directly after an amount.
fn for_bracket(before: &str, last: char, rest: &str) -> &'static str {
    let (inside, _) = rest.split_once(')').unwrap_or((rest, ""));
    let has_dice = inside.as_bytes().windows(2).any(|pair| matches!(pair, [b'd' | b'D', b'0'..=b'9']));
    if !has_dice || !last.is_ascii_digit() {
        "put an operator such as `*` before the bracket, or leave it out if it is a remark"
    } else if before.ends_with(char::is_whitespace) {
        "of a stat block's `15 (2d6 + 8)`, write only the dice: `2d6 + 8`"
    } else {
        "for twice one roll write `2 * 1d6`, and for two rolls `2d6`; leave out the average of a stat block"
    }
}

/// A word directly after an amount.
fn for_word(rest: &str) -> &'static str {
    let word = rest.split(|character| !continues_name(character)).next().unwrap_or_default().to_ascii_lowercase();
    let letters = word.trim_end_matches(|character: char| character.is_ascii_digit());
    match letters {
        "adv" | "advantage" | "dis" | "disadv" | "disadvantage" => ADVANTAGE,
        "x" => MULTIPLY,
        "d" | "df" | "kh" | "kl" | "dh" | "dl" | "ro" => DICE_WITHOUT_SPACES,
        "where" => "a group is no number; `count(allies where it.hp < 5)` is, and holds as a condition unless it is 0",
        "turn" | "turns" => "times are seconds, without a unit; turns are counted by `self.spent = 1 for 2 turns`",
        "mod" => "the remainder of a / b is `a - b * floor(a / b)`",
        "plus" => "add with `+`",
        _ if JOINING_WORDS.contains(&letters) => "`and`, `or` and `to` are written in lower case, between spaces",
        _ => {
            "put an operator before a name, as in `2 * level`, and brackets around one in dice, as in `2d(size)`; \
             leave out a unit or a type of damage"
        }
    }
}

/// The help for dice that go on with `rest`, which is no suffix.
pub fn for_suffix(rest: &str) -> &'static str {
    let letters_len = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (letters, after) = rest.split_at(letters_len);
    let has_number = after.starts_with(|next: char| next.is_ascii_digit());
    match letters.to_ascii_lowercase().as_str() {
        "" if after.starts_with('!') => "dice explode once, with `!` or `!!`",
        "" if has_number => "only the highest face explodes, and `!` takes no number",
        "k" | "kh" | "kl" | "dh" | "dl" | "ro" | "min" if after.contains('(') => {
            "the number of a suffix is written in digits"
        }
        "r" | "rr" => "to reroll once write `ro1` or `ro<=2`; a d6 that is rerolled until it is no 1 is `2..6`",
        "ro" => "`ro1` rerolls each 1, and `ro<=2` each 1 and 2",
        "cs" => "count the dice that meet a comparison as in `5d6cs>=5`, or `5d6cs>=(target)`",
        "kb" | "b" => "`kh3` keeps the highest three, and `kl3` the lowest",
        "d" => "`dl1` drops the lowest die; a rolled number of dice is written `(1d4)d6`",
        "min" | "mi" => "`min3` counts each die as at least 3",
        "max" | "ma" => "no suffix caps each die; `min(1d6, 4)` caps a roll",
        "x" | "e" => "`1d6!` explodes on its highest face; multiply with `*`",
        "adv" | "dis" => ADVANTAGE,
        _ => "the suffixes of dice are kh, kl, dh, dl, ro, min, `!`, `!!` and cs, as in `4d6kh3`",
    }
}
