//! `onehp schema`, `completions` and `man`.

use serde_json::{Value, json};

use crate::support::onehp;

/// Whether `value` meets `schema`, by the keywords that onehp's schema has for types, bounds and keys.
fn accepts(schema: &Value, value: &Value) -> bool {
    let is = |kind: &Value| match kind.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "number" => value.is_number(),
        _ => value.as_f64().is_some_and(|number| number.fract() == 0.0),
    };
    let within = |bound: &str, holds: fn(&f64, &f64) -> bool| {
        value.as_f64().zip(schema[bound].as_f64()).is_none_or(|(value, bound)| holds(&value, &bound))
    };
    let member =
        |(key, value)| accepts(schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]), value);
    schema.is_object()
        && schema["type"].as_array().map_or_else(|| is(&schema["type"]), |kinds| kinds.iter().any(is))
        && within("minimum", f64::ge)
        && within("exclusiveMinimum", f64::gt)
        && within("maximum", f64::le)
        && value.as_object().into_iter().flatten().all(member)
        && value.as_array().into_iter().flatten().all(|item| accepts(&schema["items"], item))
}

#[test]
fn the_schema_accepts_whatever_the_reader_does() {
    let schema = onehp("schema", "").json();
    let values = json!([0, 1, 0.5, 2.0, 2.5, 12, "1", "25%", "2d6", "1:30", "true", true, ["1"], [1], { "gold": 2 }]);
    let hero = json!({ "max_hp": 9, "attack": 1, "regen": { "amount": 1, "streak": 2 }, "potions": { "heal": 1, "drink_at": 1 } });
    let timeline = json!({ "at": 0, "every": 1, "until": 99, "reduce": 0, "lasts": 1 });
    let mut valid = 0;
    for steps in [json!([{}, { "hp": 1, "attack": 1 }]), json!([{ "at": 0 }, timeline])] {
        let base = json!({ "hero": hero, "step": steps, "rules": {}, "expect": {} });
        for table in ["", "/hero", "/hero/regen", "/hero/potions", "/step/1", "/rules", "/expect"] {
            let place = table.replace('/', "/properties/").replace("properties/1", "items") + "/properties";
            for key in schema.pointer(&place).unwrap().as_object().unwrap().keys() {
                for value in values.as_array().unwrap() {
                    let mut file = base.clone();
                    file.pointer_mut(table).unwrap()[key] = value.clone();
                    if onehp::Scenario::from_json(&file.to_string()).is_ok() {
                        assert!(accepts(&schema, &file), "{table}/{key} = {value}");
                        valid += 1;
                    }
                }
            }
            let mut file = base.clone();
            file.pointer_mut(table).unwrap()["colour"] = json!(1);
            assert!(!accepts(&schema, &file), "an unknown key in {table}");
        }
    }
    assert!(valid > 500, "{valid}");
}

#[test]
fn the_schema_knows_scripts_moves_and_packs() {
    let schema = onehp("schema", "").json();
    let cave = onehp("show --json tests/data/scripted.toml", "").json();
    assert!(accepts(&schema, &cave));
    for table in ["/hero/move/0", "/monsters/Witch", "/step/0/pack/0", "/step/0/pack/0/move/1"] {
        let mut file = cave.clone();
        file.pointer_mut(table).unwrap()["heal"] = json!(1);
        assert!(!accepts(&schema, &file), "an unknown key in {table}");
    }
}

#[test]
fn the_schema_knows_parties_and_named_scripts() {
    let schema = onehp("schema", "").json();
    let mend = json!({ "target": "fallen(allies)", "cooldown": 2.5, "do": "revive 3" });
    let party = json!({
        "hero": [
            { "name": "Archer", "count": 2, "max_hp": 9, "attack": 1, "target": "lowest(foes, it.hp)", "initiative": -1 },
            { "name": "Cleric", "max_hp": 9, "move": [mend], "on_fallen_turn": "revive d2 - 1" },
        ],
        "scripts": { "sting(n)": "hit n" },
        "rules": { "initiative": "d20", "target": "foes", "on_turn_end": "sting(1)", "on_round": "hit 1" },
        "step": [{ "hp": 9, "damage": 1, "shield": 2 }, { "target": "random(heroes)", "damage": 1 }],
    });
    assert!(onehp::Scenario::from_json(&party.to_string()).is_ok() && accepts(&schema, &party));
    for table in ["/hero/1", "/hero/1/move/0", "/scripts", "/rules"] {
        let mut file = party.clone();
        file.pointer_mut(table).unwrap()["heal"] = json!(1);
        assert!(!accepts(&schema, &file), "a wrong key in {table}");
    }
    let about = |key: &str| schema.pointer(&format!("/properties/{key}/description")).unwrap().to_string();
    assert!(about("hero/items/properties/move/items/properties/target").contains("either side"));
    assert!(about("rules/properties/on_turn").contains("every fighter"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let ran = onehp(&format!("completions {shell}"), "");
        assert!(ran.answer().contains("sweep") && ran.out.contains("max-states"), "{shell}");
    }
    onehp("completions dos", "").refuses(&["bash"]);
}

#[test]
fn the_man_page_has_every_command_with_its_flags() {
    let page = onehp("man", "");
    for part in [".TH onehp 1", ".SH \"ONEHP SWEEP\"", r"\-\-csv", ".SH \"ONEHP JUDGE VERIFY\"", "Exit status"] {
        assert!(page.answer().contains(part), "{part}");
    }
}
