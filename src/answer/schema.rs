//! The JSON Schema of a scenario file, made from the table of keys.
//!
//! It accepts every valid file, and so requires no key: the caller and tables may supply what a file
//! lacks. Any number may also be written as text.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::model::{CountForm, Key, KeyScope, Kind, Scenario};

impl Scenario {
    /// The JSON Schema of scenario files, with which an editor completes keys and explains them.
    pub fn schema() -> impl Serialize {
        schema()
    }
}

fn schema() -> Json {
    let format = json!({ "type": ["integer", "string"], "minimum": 1, "maximum": 1 });
    let steps = json!({ "type": "array", "items": table(keys(KeyScope::Step, "")) });
    let map = json!({ "type": ["array", "string"], "minItems": 1, "items": { "type": "string" } });
    let vars = json!({ "type": "object", "additionalProperties": { "type": ["integer", "string"] } });
    let defines = json!({ "type": "object", "additionalProperties": { "type": ["number", "string"] } });
    let scripts = json!({ "type": "object", "additionalProperties": of_kind(Kind::Script) });
    let columns = Key::all_in(KeyScope::Step)
        .filter(|&key| key != Key::Move)
        .map(|key| (key.name(), text("The header of this key's column, or a template such as {Min}..{Max}.")));
    let monsters = json!({ "type": "object", "additionalProperties": table(keys(KeyScope::Monster, "")) });
    let filters = json!({ "type": "object", "additionalProperties": { "type": ["boolean", "number", "string"] } });
    let sheet = json!({ "type": ["integer", "string"] });
    let mut schema = table([
        ("name", text("Shown in reports.")),
        ("format", described(format, "The version of the file format: 1.")),
        ("hero", described(heroes(), "Who takes the steps: one hero, or as [[hero]] a party.")),
        ("step", described(steps, "A route, or a timeline if every step has `at`.")),
        ("map", described(map, "A text, or one for each floor: # wall, . floor, @ start, > and < stairs, and tiles.")),
        (
            "monsters",
            described(
                monsters,
                "Monsters that steps and packs call by name, with `monster`, and scripts with `summon`.",
            ),
        ),
        ("vars", described(vars, "Named whole numbers that any amount may read. \"{Level}\" reads a column.")),
        ("define", described(defines, "Named amounts that any other may use: `power`, or \"swing(d, bonus)\".")),
        ("scripts", described(scripts, "Named scripts that any other may run: `rest`, or \"bleed(n)\".")),
        ("rules", described(table(keys(KeyScope::Rules, "")), "What holds for every fighter.")),
        ("expect", described(expect(), "What a check of the scenario requires.")),
        ("steps_file", text("A table with a row for each step, relative to this file.")),
        ("monsters_file", text("A table of monsters that steps name with `monster`, relative to this file.")),
        ("steps_sheet", described(sheet.clone(), "The sheet of `steps_file`, by name or by number from 1.")),
        ("monsters_sheet", described(sheet, "The sheet of `monsters_file`, by name or by number from 1.")),
        ("encoding", text("The encoding of CSV and TSV tables, such as cp949.")),
        ("hidden_rows", described(json!({ "enum": ["use", "skip"] }), "What becomes of a workbook's hidden rows.")),
        ("columns", described(table(columns), "Which column of a table holds which key.")),
        ("where", described(filters, "Keeps only the rows of the table of steps that have these values, by header.")),
        ("by", text("The header of a column of the table of steps. Each of its values is a scenario of its own.")),
        ("$schema", text("Where an editor finds this schema.")),
    ]);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("onehp scenario");
    schema
}

/// The keywords for an object do not apply to a list, nor those for a list to an object.
fn heroes() -> Json {
    let mut heroes = hero();
    heroes["type"] = json!(["object", "array"]);
    heroes["minItems"] = json!(1);
    heroes["items"] = hero();
    heroes
}

fn hero() -> Json {
    let inner_table = |name: &'static str, about: &str| {
        let mut inner = described(table(keys(KeyScope::Hero, &format!("{name}."))), about);
        inner["minProperties"] = json!(1);
        (name, inner)
    };
    table(keys(KeyScope::Hero, "").chain([
        inner_table("regen", "Healing in pulses as time passes; needs `amount`."),
        inner_table("potions", "Drunk after a blow that leaves HP low; needs `heal` and `drink_at`."),
    ]))
}

fn expect() -> Json {
    let range = |about: &str| json!({ "description": about, "type": ["number", "string"], "minimum": 0 });
    table([
        (
            "survival",
            range("The chance to survive: a value, \">= x\", \"<= x\", \"a..b\" or \"x ± y\", as in \">= 95%\"."),
        ),
        ("hp", range("The mean final HP of survivors: a value, \">= x\", \"<= x\", \"a..b\" or \"x ± y\".")),
    ])
}

fn text(about: &str) -> Json {
    described(of_kind(Kind::Text), about)
}

/// An object with no other keys than these.
fn table(keys: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    let properties: Map<_, _> = keys.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

/// The keys of `scope` that stand directly under `prefix`.
fn keys(scope: KeyScope, prefix: &str) -> impl Iterator<Item = (&'static str, Json)> {
    Key::all_in(scope).filter_map(move |key| {
        let name = key.name().strip_prefix(prefix).filter(|name| !name.contains('.'))?;
        let values = if key.may_be_negative() { json!({ "type": ["number", "string"] }) } else { of_kind(key.kind()) };
        Some((name, described(values, &about(key, scope))))
    })
}

/// What `key` means where it stands.
fn about(key: Key, scope: KeyScope) -> String {
    let about = key.about();
    match (scope, key) {
        (KeyScope::Move, Key::Target) => {
            "The group, of either side, whose first member it is aimed at. It is open only if there is one.".to_owned()
        }
        (KeyScope::Step, Key::Target) => {
            format!("{about} For a step that is no fight: whom it is for. Default: heroes.")
        }
        (KeyScope::Rules, Key::Target | Key::Initiative) => format!("For every fighter that has none. {about}"),
        (KeyScope::Rules, _) if Key::TRIGGERS.contains(&key) => format!("For every fighter, before its own. {about}"),
        _ => about.to_owned(),
    }
}

fn described(mut schema: Json, about: &str) -> Json {
    schema["description"] = json!(about);
    schema
}

/// The values that a key of this kind takes.
fn of_kind(kind: Kind) -> Json {
    let number = ["number", "string"];
    match kind {
        Kind::MaxHp => json!({ "type": number, "minimum": 0, "examples": [100, "unlimited"] }),
        Kind::Stat { .. }
        | Kind::Hp { .. }
        | Kind::AttackFormula
        | Kind::HitFormula
        | Kind::Time { least: 0 }
        | Kind::Weight
        | Kind::Duration => {
            json!({ "type": number, "minimum": 0 })
        }
        Kind::Interval | Kind::Time { .. } => json!({ "type": number, "exclusiveMinimum": 0 }),
        Kind::Share { .. } => json!({ "type": number, "minimum": 0, "maximum": 1 }),
        Kind::CritDamage => json!({ "type": number, "minimum": 1, "maximum": 10 }),
        Kind::FlagOrShare => json!({ "type": ["boolean", "number", "string"], "minimum": 0, "maximum": 1 }),
        Kind::Flag => json!({ "type": ["boolean", "string"], "pattern": "^(true|false)$" }),
        Kind::Count { least, .. } => json!({ "type": ["integer", "string"], "minimum": least }),
        Kind::Text => json!({ "type": number }),
        Kind::Names => json!({ "type": ["array", "number", "string"], "items": of_kind(Kind::Text) }),
        Kind::Items => {
            let count = of_kind(Kind::Count { least: 0, form: CountForm::ReadsState });
            json!({ "type": ["object", "string"], "additionalProperties": count })
        }
        Kind::Condition => json!({ "type": ["boolean", "integer", "string"], "minimum": 0 }),
        Kind::Initiative => json!({ "type": number }),
        Kind::Script | Kind::Group => json!({ "type": "string" }),
        Kind::Moves => json!({ "type": "array", "items": table(keys(KeyScope::Move, "")) }),
        Kind::Pack => {
            json!({ "type": ["array", "number", "string"], "minItems": 1, "items": table(keys(KeyScope::PackEntry, "")) })
        }
    }
}
