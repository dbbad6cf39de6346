//! Help with a text that is not a script: how to write what it most likely means.

use super::Statement;
use crate::diagnostic::Error;
use crate::model::amount::{Property, Side, StateName, Who, first_token, is_name};
use crate::spelling::nearest;
use crate::text::brief;

pub const IF_NEEDS_BRACES: &str = "write `if hero.hp < 10 { … }`, with the `{` on the same line";

pub const EACH: &str =
    "write `each foes { … }`, with the `{` on the same line; inside it, `target` is each one in turn";
pub const REPEAT: &str = "write `repeat 3 { … }`, with the `{` on the same line";
pub const REVIVE: &str = "write `revive 10`, which gives a fallen target that HP";
pub const SUMMON: &str = "write `summon Slime` or `summon \"Acid slime\"`; for several, `repeat 2 { summon Slime }`";
pub const DURATION: &str = "seconds are written without a unit, as in `for 2`, and turns as in `for 2 turns`";

/// No entry of `[scripts]` can have these names.
pub const RESERVED_WORDS: [&str; 7] = ["attack", "hit", "let", "if", "else", "each", "end"];
const KEYWORDS: [&str; 9] = ["attack", "hit", "let", "if", "each", "end", "repeat", "revive", "summon"];
const STATEMENTS: &str = "the statements are `attack`, `hit 2d6`, `hero.X = …` (or += or -=), `let`, `if`, `each`, \
                          `repeat`, `revive`, `summon`, `end` and the names under [scripts]";
const SEPARATE: &str = "part statements with `;` or a line end";
const ELSE_IF: &str = "write `else if`";
const COMMENTS: &str = "a comment starts with `#`";

/// The help for `rest`, which should start with a statement or the name of one of `scripts`.
pub fn for_unknown_statement<'a>(rest: &str, scripts: impl IntoIterator<Item = &'a str>) -> String {
    let word = first_token(rest);
    let after = rest[word.len()..].trim_start_matches(' ');
    if word == "target" && after.starts_with('=') {
        return "to strike another, write `each Knight { attack }`; a move picks by its key `target`".to_owned();
    }
    let is_assigned = ["=", "+=", "-=", "++", "--"].iter().any(|sign| after.starts_with(sign));
    if is_name(word) && is_assigned {
        return for_bare_target(word);
    }
    if let Some(script) = nearest(word, scripts) {
        return format!("did you mean `{}`?", brief(script));
    }
    let help = match word.to_lowercase().as_str() {
        "repeat" => REPEAT,
        "revive" | "resurrect" | "raise" => REVIVE,
        "summon" | "spawn" => SUMMON,
        "hero" | "monster" => "write `hero.X` or `monster.X` without spaces, where X is a name such as `hp`",
        "else" => "`else` follows the `}` of an `if`, with no `;` between them",
        "elif" | "elseif" | "elsif" => ELSE_IF,
        "heal" | "restore" => {
            "to heal, write `hero.hp += 5` or `monster.hp += 5`; for a move's patient, `target.hp += 5`"
        }
        "damage" | "deal" | "hurt" | "strike" => "a blow is `hit 5`, and `hero.hp -= 5` takes HP without one",
        "kill" | "die" => "write `monster.hp = 0` or `hero.hp = 0`",
        "flee" | "retreat" | "escape" | "stop" | "break" | "return" => {
            "`end` breaks the fight off; to skip statements, put them in an `if`"
        }
        "skip" | "stun" | "wait" => "to put off a turn, write `monster.next += 1` or `hero.next += 1`",
        "for" | "foreach" | "while" | "loop" => "the loops are `each foes { … }` and `repeat 3 { … }`",
        "var" | "const" | "local" | "set" => {
            "write `let blast = 8d6` to name a value, or `hero.rage = 1` to set a counter"
        }
        "and" | "or" | "+" | "*" => "an amount goes on over a line end only inside parentheses",
        "/" | "-" if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with("--") => COMMENTS,
        "{" => "a block follows `if`, `else`, `each` or `repeat`, on the same line",
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
            "an amount alone does nothing; a blow is `hit 2d6`"
        }
        _ => {
            return nearest(word, KEYWORDS).map_or(STATEMENTS.to_owned(), |likely| format!("did you mean `{likely}`?"));
        }
    };
    help.to_owned()
}

/// The help for `hp -= 3`.
fn for_bare_target(word: &str) -> String {
    let word = brief(word);
    match Property::built_in(&word) {
        Some(property) if !property.belongs_to(&Who::Side(Side::Monster)) => format!("say whose it is: `hero.{word}`"),
        Some(_) => format!("say whose it is: `hero.{word}` or `monster.{word}`"),
        None => format!(
            "a counter is `hero.{word}` or `monster.{word}`, and `let {word} = …` names a value; vars never change"
        ),
    }
}

/// The help for `rest`, which follows `statement` on its line.
pub fn after_statement(statement: &Statement, rest: &str) -> &'static str {
    match (statement, first_token(rest)) {
        (_, "elif" | "elseif" | "elsif") => ELSE_IF,
        (_, "else") => "`else` follows the `}` of an `if`, and comes last",
        (_, "/") => COMMENTS,
        (_, "if") if !matches!(statement, Statement::If { .. }) => {
            "the condition comes first, as in `if hero.rage { attack }`"
        }
        (Statement::Attack(_), "=" | "+" | "-") => {
            "to change an attack, let it read a counter: attack = \"1d8 + hero.rage\""
        }
        (Statement::Summon(_), _) => SUMMON,
        (Statement::Attack(_), token) if !KEYWORDS.contains(&token) && !matches!(token, "," | "hero" | "and") => {
            "`attack` stands alone, and strikes the other side; a blow of another damage is `hit 2d6`"
        }
        (_, "{") => "a block follows only `if`, `else`, `each` or `repeat`",
        _ => SEPARATE,
    }
}

/// The help for `rest`, which follows `target` and is no assignment.
pub fn after_target(target: &StateName, rest: &str) -> String {
    match rest.as_bytes() {
        [b'+', b'+', ..] => format!("write `{target} += 1`"),
        [b'-', b'-', ..] => format!("write `{target} -= 1`"),
        [sign @ (b'*' | b'/'), b'=', ..] => format!("write `{target} = {target} {} 2`", char::from(*sign)),
        [b'=', b'=', ..] => format!("`==` compares, as in `if {target} == 1 {{ … }}`; one `=` sets"),
        [b'<' | b'>' | b'!', ..] => format!("a condition follows `if`, as in `if {target} > 1 {{ … }}`"),
        _ if target.property == Property::Attack => "the usual attack is just `attack`".to_owned(),
        _ => format!("write `{target} = 1`, `{target} += 1` or `{target} -= 1`"),
    }
}

/// The help for an assignment to what only a key can give.
pub fn for_fixed_target(target: &StateName) -> String {
    let side = brief(target.who.word());
    let owner = if matches!(target.who, Who::Side(_)) { &*side } else { "self" };
    let key = target.property.name();
    match target.property {
        Property::Potions => {
            "potions are drunk by `drink_at`; to drink by a script, keep a counter: `hero.flasks -= 1; hero.hp += 20`"
                .to_owned()
        }
        Property::Count => "a monster falls with `monster.hp = 0`, and joins with `summon`".to_owned(),
        Property::MaxHp if target.who.side() == Some(Side::Hero) => "a step's `gain_max_hp` raises it".to_owned(),
        Property::MaxHp => "it is the HP that the monster started with".to_owned(),
        _ => format!(
            "change a counter, as in `{side}.bonus += 1`, and let the key read it: {key} = \"10 + {owner}.bonus\""
        ),
    }
}

/// `error`, which the amount `text` gave, with other help if what went wrong is the script around it.
pub fn in_amount(error: Error, text: &str) -> Error {
    let Some(words) = error.diagnostic().words() else { return error };
    let (before, rest) = text.split_at(words.start);
    let is_in_parentheses = before.matches('(').count() > before.matches(')').count();
    let starts_statement = |word: &str| KEYWORDS.contains(&word) || Who::of_word(word).is_some();
    let is_whole_word = first_token(rest).len() == words.len();
    let help = match first_token(rest) {
        _ if is_in_parentheses && (rest.is_empty() || before.trim_end_matches(' ').ends_with('\n')) => {
            "close each `(` with a `)`"
        }
        "then" | "do" | ":" if !is_in_parentheses => IF_NEEDS_BRACES,
        "else" | "elif" => "write `if x { … } else { … }`, with braces around each block",
        "=" if before.ends_with(['+', '-']) => "part statements with `;`, and put those of an `if` in braces",
        "/" if before.ends_with('/') => "a comment starts with `#`; to divide and round down, write `floor(a / b)`",
        "," if !is_in_parentheses && starts_statement(first_token(rest[1..].trim_start())) => SEPARATE,
        "," if is_in_parentheses && text.starts_with('(') => IF_NEEDS_BRACES,
        "times" => REPEAT,
        "if" => "write `if x { … }` before a statement, or `if(x, a, b)` in an amount",
        word if is_whole_word && starts_statement(word) => {
            "part statements with `;`, and put those of an `if` in braces"
        }
        _ => return error,
    };
    error.with_help(help)
}
