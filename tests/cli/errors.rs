//! What is refused, and how the refusal reads.

use crate::support::onehp;

/// Asserts that each TOML inline step is refused with a message that has the given part and shows its line.
#[track_caller]
fn steps_are_refused(cases: &[(&str, &str)]) {
    for (step, part) in cases {
        let scenario = format!("hero = {{ max_hp = 100, attack = 5 }}\nstep = [\n{{ {step} }},\n]");
        onehp("run - --exact", scenario).refuses(&[part, "standard input:3:"]);
    }
}

#[test]
fn an_error_shows_the_line_and_the_fix() {
    let ran = onehp("run -", "[hero]\nmax_hp = 9\n\n[[step]]\nname = \"덫\"\ndamge = 3\n");
    let expected = "error: step 1 (\"덫\"): \"damge\" is not a key of a step\n  --> standard input:6:1\n 6 | damge = 3\n   | ^^^^^\n  help: did you mean `damage`?\n";
    assert_eq!((ran.status, &*ran.err), (2, expected));
    onehp("run -", "{\"hero\": {\"max_hp\": 9},\n \"step\": [{\"damage\": 1},\n {\"heal\": -3}]}")
        .refuses(&["step 2, heal", ":3:11"]);
}

#[test]
fn likely_slips_in_amounts() {
    steps_are_refused(&[
        ("damage = [10, 14]", "\"10..14\""),
        ("damage = '(10-14)'", "`10..14`"),
        ("damage = '14..10'", "`10..14`"),
        ("damage = '-2..2'", "negative end"),
        ("damage = -1", "negative"),
        ("damage = 0.25", "\"25%\""),
        ("damage = '10 + 5%'", "5% * max_hp"),
        ("damage = 'min(25%, 10)'", "25% * max_hp"),
        ("attack = '25%'", "share of nothing"),
        ("attack = 'max_hp'", "cannot read `max_hp`"),
        ("damage = 'atk'", "cannot read `atk`"),
        ("damage = 'levle'", "no var"),
        ("damage = 'flor(2)'", "`floor`"),
        ("damage = '1,500'", "separators"),
        ("damage = '2d0'", "one side"),
        ("damage = 'pick(1: 0)'", "weight"),
        ("damage = 2d6", "in quotes"),
        ("damage = 2024-01-02", "not an amount"),
        ("damage = nan", "nan"),
        ("gain_attack = '1d4'", "fixed amount"),
        ("damage = '6 / (1d4 - 2)'", "divides by zero"),
        ("attack = 3, attack_formula = 'atk / def'", "atk = 3, def = 0"),
        ("attack = '1d4', attack_formula = '9 / (atk - 3)'", "atk = 3"),
    ]);
}

#[test]
fn plain_values_out_of_range() {
    steps_are_refused(&[
        ("damage = 1, hit_chance = 35", "\"35%\""),
        ("damage = 1, crit_damage = '50%'", "100% to 1000%"),
        ("times = -1", "at least 0"),
        ("times = '1d4'", "fixed amount"),
        ("gain_potions = '1d4'", "must be a fixed amount"),
        ("optional = 'yes'", "true or false"),
        ("at = 0.0005", "millisecond"),
        ("at = '1:75'", "seconds"),
        ("hp = 1, damage = 1, interval = '1 - 1'", "above 0"),
        ("takes = 'key, key'", "twice"),
        ("gives = 'gold: 1,000'", "separators"),
    ]);
}

#[test]
fn keys_that_do_not_go_together() {
    steps_are_refused(&[
        ("attack = 1, damage = 1", "never both"),
        ("hp = 5", "needs `attack` or `damage`"),
        ("damage = 1, count = 2", "describes a monster"),
        ("at = 1, hp = 5, damage = 1", "for routes"),
        ("reduce = 0.5, lasts = 2", "for timelines"),
        ("at = 1, every = 2", "either `times` or `until`"),
        ("at = 1, every = 2, times = 2, until = 9", "not both"),
        ("at = 5, every = 2, until = 4", "before `at`"),
        ("at = 1, reduce = 0.5", "needs `lasts`"),
        ("after = 'nobody'", "no step is named"),
        ("name = 'a', after = 'a'", "cycle"),
        ("monster = 'Bat'", "monsters_file"),
    ]);
}

#[test]
fn the_hero_and_the_file_as_a_whole() {
    for (scenario, part) in [
        ("", "empty"),
        ("name = 'x'", "needs `max_hp`"),
        ("format = 2", "format 1"),
        ("[heros]", "`hero`"),
        ("max_hp = 3", "under [hero]"),
        ("hero.max_hp = 3\n[step]\nheal = 1", "[[step]]"),
        ("step = [{}]\n[[step]]", "already given"),
        ("hero.max_hp = 3\nstep = [{ heal = 1 }", "never closed"),
        ("hero.max_hp = 'unlimited'", "needs `hp`"),
        ("hero = { max_hp = 'unlimited', hp = 5 }\nstep = [{ heal = '5%' }]", "unlimited"),
        ("hero = { max_hp = 5, potions.count = 1 }", "`heal` and `drink_at`"),
        ("hero = { max_hp = 5, regen = { amount = 1, bonus = 1 } }", "`streak`"),
        ("hero = { max_hp = 5, regen = { amout = 1 } }", "`amount`"),
        ("hero.max_hp = 5\nstep = [{ hp = 1, damage = 1 }]", "no `attack`"),
        ("hero.max_hp = 5\nstep = [{ at = 1 }, {}]", "has no `at`"),
        ("hero.max_hp = 5\nstep = [{ name = 'a' }, { name = 'a' }, { after = 'a' }]", "step 1 or step 2"),
        ("vars.attack = 1", "already has a meaning"),
        ("vars.d20 = 1", "cannot name a var"),
        ("vars.level = 1.5", "whole number"),
        ("expect.survival = '> 5%'", ">= x"),
        ("{\"hero\": {\"max_hp\": 1, \"max_hp\": 2}}", "twice"),
        ("{\"hero\": {\"max_hp\": null}}", "null"),
        ("{\"hero\": {\"max_hp\": 1}} x", "not valid JSON"),
        ("{\"hero\": {\"max_hp\": 1", "file ends"),
    ] {
        onehp("run -", scenario).refuses(&[part]);
    }
    onehp("run missing.toml", "").refuses(&["cannot read missing.toml"]);
    onehp("run examples/crypt.toml --set atack=3", "").refuses(&["did you mean `attack`"]);
    onehp("run examples/crypt.toml --set attack=-3", "").refuses(&["negative", "--set attack=-3"]);
}

#[test]
fn limits_are_named_with_their_step() {
    steps_are_refused(&[
        ("damage = 1000000000000000001", "1e18"),
        ("damage = '1e18 * 2'", "1e18"),
        ("damage = 1e18, crit_chance = 0.5", "1e18"),
        ("gain_max_hp = 1e18", "1e18"),
        ("gain_shield = 1e18, times = 2", "1e18"),
        ("damage = '10001d6'", "1e4 dice"),
        ("damage = '1..10000001'", "1e7 values"),
        ("damage = '(1..10000) * (1..10000)'", "1e7 values"),
        (&format!("damage = '{}1{}'", "(".repeat(65), ")".repeat(65)), "64"),
        ("times = 100000001", "1e8 occurrences"),
        ("damage = 'd2', times = 1000001", "1e6 occurrences"),
    ]);
    onehp("run -", "hero = { max_hp = 'unlimited', hp = 1e18 }\nstep = [{ heal = 1 }]").refuses(&["step 1", "1e18"]);
    onehp("run -", format!("{{\"hero\": {}", "[".repeat(100_000))).refuses(&["not valid JSON"]);
    onehp("run -", format!("hero = {}", "[".repeat(100_000))).refuses(&["not valid TOML"]);
}

#[test]
fn steps_may_be_spread_over_the_file_in_any_toml_form() {
    let scenario = "[[step]]\ndamage = 1_0\n[step.gives]\nkey = 1\n[hero]\nmax_hp = 0x20\n[[ \"step\" ]]\nname = '''\n[[step]]'''\n\
                    damage = 2\n[hero.regen]\namount = 1\n[step.takes]\nkey = 1\n";
    let ran = onehp("run - --json", scenario).json();
    assert_eq!((ran["hp"].as_i64(), ran["steps"][1]["name"].as_str()), (Some(20), Some("[[step]]")));
}
