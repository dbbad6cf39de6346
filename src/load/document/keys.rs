//! From a key as it is written to the model's [`Key`], or to an error that suggests what was meant.

use crate::diagnostic::{Error, Message, Result};
use crate::model::{Key, KeyScope};
use crate::spelling::nearest;
use crate::text::quoted;

/// The keys at the top of a scenario file.
const TOP_KEYS: [&str; 20] = [
    "name",
    "format",
    "hero",
    "step",
    "map",
    "monsters",
    "vars",
    "define",
    "scripts",
    "rules",
    "expect",
    "steps_file",
    "monsters_file",
    "steps_sheet",
    "monsters_sheet",
    "encoding",
    "hidden_rows",
    "columns",
    "where",
    "by",
];

/// The tables inside `[hero]`. The model names their keys with a dot, as in `regen.amount`.
pub const HERO_GROUPS: [&str; 2] = ["regen", "potions"];

/// A key of any scope but the hero's.
pub fn of(scope: KeyScope, name: &str) -> Result<Key> {
    undotted(scope, name).ok_or_else(|| {
        let error = unknown(name, owner_of(scope), Key::nearest(scope, name));
        match (scope, Key::named(KeyScope::Step, name)) {
            (KeyScope::Move, Some(Key::Damage | Key::Attack | Key::Heal | Key::Takes)) => {
                error.with_help("a move does all by its script, as in do = \"hit 2d6; hero.hp += 5; hero.mana -= 1\"")
            }
            (KeyScope::Monster | KeyScope::PackEntry, Some(_)) => error.with_help(format!("`{name}` goes on the step")),
            _ => error,
        }
    })
}

/// What messages call a table of the keys of `scope`.
pub fn owner_of(scope: KeyScope) -> &'static str {
    match scope {
        KeyScope::Hero => "the hero",
        KeyScope::Step => "a step",
        KeyScope::Rules => "[rules]",
        KeyScope::Move => "a move",
        KeyScope::Monster => "a monster",
        KeyScope::PackEntry => "an entry of a pack",
    }
}

/// A key that stands directly in `[hero]`.
pub fn of_hero(name: &str) -> Result<Key> {
    undotted(KeyScope::Hero, name).ok_or_else(|| {
        let likely = Key::nearest(KeyScope::Hero, name).and_then(|dotted| dotted.split('.').next());
        unknown(name, owner_of(KeyScope::Hero), likely)
    })
}

/// A key of one of the [`HERO_GROUPS`].
pub fn of_hero_group(group: &str, name: &str) -> Result<Key> {
    let prefix = format!("{group}.");
    Key::named(KeyScope::Hero, &format!("{prefix}{name}")).ok_or_else(|| {
        let names_in_group = Key::all_in(KeyScope::Hero).filter_map(|key| key.name().strip_prefix(&prefix));
        unknown(name, group, nearest(name, names_in_group))
    })
}

/// The error for a key at the top of the file that does not belong there.
pub fn unknown_at_top(name: &str) -> Error {
    let error = unknown(name, "a scenario", nearest(name, TOP_KEYS));
    if matches!(name, "heroes" | "party") { error.with_help("start each hero of a party with [[hero]]") } else { error }
}

/// A file nests tables where the model has a dot, so `"regen.amount"` in quotes is no key.
fn undotted(scope: KeyScope, name: &str) -> Option<Key> {
    if name.contains('.') { None } else { Key::named(scope, name) }
}

/// The error for a key `name` that `owner` does not have. It may be a slip for `likely`, or be in the wrong table.
fn unknown(name: &str, owner: &str, likely: Option<&str>) -> Error {
    let error = Error::invalid(format!("{} is not a key of {owner}", quoted(name)));
    let help = match (likely, proper_place(name)) {
        (Some(likely), Some(place)) => format!("did you mean `{likely}`? `{name}` goes {place}"),
        (Some(likely), None) => format!("did you mean `{likely}`?"),
        (None, Some(place)) => format!("`{name}` goes {place}"),
        (None, None) => {
            let advice = Message::from("docs/scenario.md and `onehp schema` list the keys");
            return error.with_advice(advice.or_in_a_form("in the text, Ctrl+Space lists the keys"));
        }
    };
    error.with_help(help)
}

/// Where in a file the key `name` belongs, if anywhere.
fn proper_place(name: &str) -> Option<&'static str> {
    if TOP_KEYS.contains(&name) {
        Some("at the top of the file, before any table")
    } else if name == Key::Move.name() {
        Some("under its owner, as [[hero.move]] or [[step.move]]")
    } else if Key::named(KeyScope::Hero, name).is_some() || HERO_GROUPS.contains(&name) {
        Some("under [hero]")
    } else if Key::named(KeyScope::Step, name).is_some() {
        Some("under [[step]]")
    } else if Key::named(KeyScope::Move, name).is_some() {
        Some("in a move")
    } else if Key::named(KeyScope::Rules, name).is_some() {
        Some("under [rules]")
    } else {
        None
    }
}
