//! `onehp check`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{onehp, onehp_in};

/// A scenario that ends with 7 HP.
fn expecting(expect: &str) -> String {
    format!("hero.max_hp = 10\nstep = [{{ damage = 3 }}]\n[expect]\n{expect}")
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn each_form_of_expectation_is_compared() {
    for (expect, status) in [
        ("hp = 7", 0),
        ("hp = 7.000000000001", 1),
        ("hp = '>= 7'", 0),
        ("hp = '<= 6'", 1),
        ("hp = '5..7'", 0),
        ("hp = '8..9'", 1),
        ("survival = 1", 0),
        ("survival = '<= 99%'", 1),
        ("survival = '100%'\nhp = 6", 1),
    ] {
        assert_eq!(onehp("check -", expecting(expect)).status, status, "{expect}");
    }
}

#[test]
fn a_dead_hero_meets_no_expectation_of_hp() {
    let ran = onehp("check - --set max_hp=3", expecting("hp = '<= 5'"));
    assert_eq!(ran.status, 1);
    assert!(ran.out.contains("hp: expected <= 5, but found no survivor"), "{}", ran.out);
    assert_eq!(onehp("check - --set max_hp=3", expecting("survival = 0")).status, 0);
}

#[test]
fn folders_are_searched_in_order_for_scenarios_only() {
    let folder = folder(&[
        ("b/deep/drift.toml", &expecting("hp = 8")),
        ("a.json", r#"{"hero": {"max_hp": 6}, "step": [{"damage": 1}], "expect": {"hp": 5}}"#),
        ("c.toml", &expecting("hp = 7")),
        ("for-min.toml", "step = [{ hp = 5, attack = 3 }]"),
        (".hidden/broken.toml", "[hero"),
        ("Cargo.toml", "[package]\nname = 'game'\n[dependencies]\nhero = '1'"),
        ("package.json", r#"{"name": "game", "scripts": {"step": "x"}}"#),
        ("tsconfig.json", "{ // options\n\"compilerOptions\": {} }"),
        ("items.json", "[1, 2]"),
        ("notes.txt", "[hero"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("b/loop")).unwrap();
    let ran = onehp_in(folder.path(), "check . c.toml --json", "");
    let answer: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(ran.status, 1, "{}", ran.err);
    assert_eq!(json!(["passed", "failed", "skipped", "broken"].map(|count| &answer[count])), json!([2, 1, 1, 0]));
    let files =
        answer["files"].as_array().unwrap().iter().map(|file| file["file"].as_str().unwrap().replace('\\', "/"));
    assert_eq!(files.collect::<Vec<_>>(), ["./a.json", "./b/deep/drift.toml", "./c.toml"]);
}

#[test]
fn a_broken_scenario_fails_after_the_others_are_checked() {
    for (name, text) in [
        ("a.toml", "[hero\nmax_hp = 5"),
        ("a.toml", "[hero]\nmax_hp = 5\n[expcet]\nhp = 5"),
        ("a.toml", "[Hero]\nmax_hp = 5"),
        ("a.toml", "step = [{ hp = 5 }]"),
        ("a.toml", "neither this nor that"),
        ("a.json", r#"{"hero": {"max_hp": 5}, "expect": {"#),
    ] {
        let ran = onehp_in(folder(&[(name, text), ("b.toml", &expecting("hp = 7"))]).path(), "check .", "");
        assert_eq!(ran.status, 2, "{text}");
        assert!(ran.err.contains(name) && ran.out.ends_with("1 passed, 0 failed, 1 broken.\n"), "{}", ran.out);
    }
}

#[test]
fn having_nothing_to_check_is_an_error() {
    let folder = folder(&[("plain/a.toml", "hero.max_hp = 5"), ("none/notes.txt", "")]);
    onehp_in(folder.path(), "check none", "").refuses(&["nothing to check"]);
    onehp_in(folder.path(), "check plain", "").refuses(&["nothing to check", "1 scenario"]);
    for (path, cause) in [("plain/a.toml", "no [expect]"), ("missing.toml", "cannot read")] {
        let ran = onehp_in(folder.path(), &format!("check {path}"), "");
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn what_is_certain_goes_by_what_can_happen() {
    let status = |step: &str, expect: &str| {
        onehp("check -", format!("hero.max_hp = 10\nstep = [{{ {step} }}]\n[expect]\n{expect}")).status
    };
    let (rare_death, rare_escape) = ("damage = 10, hit_chance = 1e-31", "damage = 10, hit_chance = '90%', times = 400");
    for (step, expect, wanted) in [
        (rare_death, "survival = 1", 1),
        (rare_death, "survival = '>= 100%'", 1),
        (rare_death, "survival = '>= 99.9999999999999999999%'", 0),
        (rare_escape, "survival = 0", 1),
        (rare_escape, "survival = '<= 1e-100'", 0),
        ("damage = 'd10'", "survival = '90%'\nhp = 5", 0),
        ("damage = 'd10'", "survival = '>= 90.0000001%'", 1),
        ("damage = 'd10'", "survival = '<= 89.9999999%'", 1),
        ("damage = 'd10'", "hp = '5.0000001..6'", 1),
    ] {
        assert_eq!(status(step, expect), wanted, "{step}: {expect}");
    }
}
