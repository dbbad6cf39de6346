//! Answers that are sampled: when they are, what they say, and how they say it. `tests/oracle` holds their figures.

use serde_json::{Value, json};

use crate::support::{onehp, onehp_on};

const BOSS: &str = "tests/data/ordinary/jrpg-boss.toml";

/// It survives 3 times in 4. The gold makes it far too large for the exact method.
const WIDE: &str = "hero.max_hp = 4\nstep = [{ do = 'hero.gold = 1..1e12; if hero.gold > 75e10 { hero.hp = 0 }' }]\n";

fn ordinary_cases() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/ordinary-answers.json")).expect("JSON")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn a_sample_of_each_ordinary_scenario_has_its_answer() {
    for case in ordinary_cases() {
        let run = onehp(&format!("run tests/data/ordinary/{} --runs 5000 --json", case["file"]), "").json();
        let [low, high] = [0, 1].map(|end| number(&run["interval"]["survival"][end]));
        let slack = case["within"].as_f64().unwrap_or(0.0) + high - low;
        assert!((number(&run["survival"]) - number(&case["survival"])).abs() <= slack, "{case}: {}", run["survival"]);
    }
}

#[test]
fn ordinary_scenarios_that_can_be_exact_are() {
    for case in ordinary_cases().iter().filter(|case| case["exact"] == true) {
        let run = onehp(&format!("run tests/data/ordinary/{} --json", case["file"]), "").json();
        let error = number(&run["survival"]) / number(&case["survival"]) - 1.0;
        assert!(run["exact"] == true && error.abs() < 1e-9, "{case}: {}", run["survival"]);
    }
}

#[test]
fn what_is_too_large_is_sampled_unless_it_must_be_exact() {
    let run = onehp("run - --json", WIDE).json();
    let fields = ["outcome", "exact", "runs", "seed", "unit", "hp"].map(|field| run[field].clone());
    assert_eq!(json!(fields), json!(["chance", false, 1_000_000, 0, 1, null]));
    assert!(
        (number(&run["survival"]) - 0.75).abs() < 0.002 && run["interval"]["mean_hp"] == json!([4.0, 4.0]),
        "{run}"
    );
    onehp("run - --exact", WIDE).refuses(&["1e7 values", "leave out --exact"]);
    assert_eq!(onehp("run examples/crypt.toml --estimate --json", "").json()["exact"], true);
}

#[test]
fn neither_threads_nor_detail_change_a_digit() {
    for question in ["run --runs 30000", "run --runs 9000 --measure monster.hp --all", "sweep level=19..21 --runs 3000"]
    {
        let (command, rest) = question.split_once(' ').expect("flags");
        let on = |threads| onehp_on(threads, &format!("{command} {BOSS} {rest} --seed 7 --json")).json();
        assert!(on(1) == on(2) && on(1) == on(5), "{question}");
    }
    let survival =
        |flags: &str| onehp(&format!("run {BOSS} --json --runs 3000 {flags}"), "").json()["survival"].clone();
    let sweep = onehp(&format!("sweep {BOSS} level=20..21 --json --runs 3000"), "").json();
    assert_eq!([&survival("--measure hero.mp"), &sweep["rows"][0]["survival"]], [&survival(""); 2]);
    assert_ne!(survival("--seed 1"), survival(""));
}

#[test]
fn the_screen_gives_the_margin_and_never_certainty() {
    let rolled = onehp("run - --runs 10000", WIDE);
    assert!(rolled.answer().starts_with("Survives 74.9% ± 0.9 of the time"), "{}", rolled.out);
    for (max_hp, verdict) in [(100, "No death in 5,000 runs"), (1, "No survivor in 5,000 runs")] {
        let ran = onehp(&format!("run - --runs 5000 --set max_hp={max_hp}"), "step = [{ damage = '1d6' }]");
        let table = ran.answer().split("final HP").next().expect("a part");
        assert!(table.starts_with(verdict), "{table}");
        assert!([" 0%", "100%", "100.0%", "certain"].iter().all(|claim| !table.contains(claim)), "{table}");
    }
}

#[test]
fn a_trace_follows_the_first_run_or_the_first_that_dies() {
    assert!(onehp(&format!("run {BOSS} --trace"), "").answer().contains("This is run 1,"));
    let rare = "hero.max_hp = 100\nstep = [{ damage = '1..100' }]";
    let death = onehp("run - --trace=death", rare);
    assert!(death.answer().contains("which dies") && death.out.contains("blow of 100"), "{}", death.out);
    assert!(onehp("run - --trace=death --set max_hp=101 --runs 500", rare).answer().contains("none to trace"));
}

#[test]
fn a_run_without_headway_is_cut_off_and_counts_as_stuck() {
    let stalemate = "hero = { max_hp = 9, attack = 0, on_turn = 'hero.rage += 1d6; hero.hp += hero.rage' }
        step = [{ hp = 9, damage = 0 }]";
    let run = onehp("run - --runs 3 --json", stalemate).json();
    assert!(run["stuck"] == 1.0 && run["notices"][0].to_string().contains("cut off"), "{run}");
    onehp("run - --runs 3 --measure hero.hp --all", stalemate).refuses(&["--all", "for ever"]);
}

#[test]
fn a_long_run_that_ends_is_not_cut_off() {
    let farm = "hero.max_hp = 20\nstep = [{ while = 'hero.gold < 300000', do = 'hero.gold += 1d2' }]";
    let rare_hit = "hero = { max_hp = 20, attack = 1, hit_chance = 0.00001 }\nstep = [{ hp = 1, damage = 0 }]";
    for scenario in [farm, rare_hit] {
        assert_eq!(onehp("run - --runs 12 --json", scenario).json()["survival"], 1.0, "{scenario}");
    }
}

#[test]
fn an_error_that_a_sampled_run_meets_is_an_error() {
    let scenario = "hero.max_hp = 1e6\nstep = [{ do = 'hero.luck = 1..1e9; hit 100 / floor(hero.luck / 1e6)' }]";
    onehp("run -", scenario).refuses(&["step 1", "zero", "standard input:2:"]);
}

#[test]
fn all_runs_are_measured_as_they_end() {
    let duel = "hero = { max_hp = 3, attack = 4 }\nstep = [{ hp = 10, damage = 'pick(0, 3)', interval = 2 }]";
    // Half die at second 2, when the monster has 2 HP left. The others win at second 3.
    for (amount, mean) in [("monster.hp", 1.0), ("fight.time", 2.5)] {
        for (method, error) in [("--exact", 1e-9), ("--runs 10000", 0.05)] {
            let run = onehp(&format!("run - --json --all --measure {amount} {method}"), duel).json();
            assert!((number(&run["measure"]["mean"]) - mean).abs() < error, "{amount} {method}: {}", run["measure"]);
        }
    }
}

#[test]
fn a_least_value_from_samples_is_not_proved() {
    let least = onehp(&format!("min level {BOSS} --chance 90% --runs 20000 --json"), "").json();
    assert_eq!([&least["value"], &least["proved"], &least["exact"]], [&json!(27), &json!(false), &json!(false)]);
    assert!(number(&least["interval"]["survival"][0]) > 0.9 && number(&least["interval"]["survival_below"][1]) < 0.9);
    onehp(&format!("min level {BOSS} --runs 1000"), "").refuses(&["certain survival", "--chance"]);
}

#[test]
fn a_check_goes_by_the_whole_interval() {
    let check = |expected: &str| onehp("check - --runs 2000", format!("{WIDE}expect.survival = '{expected}'"));
    assert_eq!([check(">= 70%").status, check(">= 80%").status], [0, 1]);
    // Only the further runs tell this one.
    assert_eq!(check(">= 73.9%").status, 0);
    let undecided = check(">= 75%");
    assert!(undecided.status == 1 && undecided.out.contains("undecided"), "{}", undecided.out);
}

#[test]
fn a_report_of_a_sample_is_marked_and_has_its_charts() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    onehp(&format!("report {BOSS} --runs 1000 --output {}", page.display()), "").answer();
    let html = std::fs::read_to_string(page).unwrap();
    assert!(html.contains("Sampled from 1,000 runs") && html.matches("<svg").count() >= 3);
}

#[test]
fn every_question_takes_rolls_that_are_too_wide_to_list() {
    let idle = "hero = { max_hp = 1e15, attack = '5e13..7e13' }\nstep = [{ hp = 1, damage = '1..2e15', first = true }]";
    let least = onehp("min max_hp - --chance 75% --runs 20000 --json", idle).json();
    assert!((number(&least["value"]) / 1.5e15 - 1.0).abs() < 0.02, "{least}");
    assert!(
        (number(&onehp("run - --each --json --runs 20000", idle).json()["steps"][0]["survival"]) - 0.5).abs() < 0.02
    );
    assert!(onehp("run - --explain 1 --runs 1000", idle).answer().contains("Sampled from 1,000 runs"));
    let folder = tempfile::tempdir().unwrap();
    let report = onehp(&format!("report - --runs 1000 --output {}", folder.path().join("idle.html").display()), idle);
    assert!(report.answer().starts_with("Survives "), "{}", report.out);
}

#[test]
fn an_endless_run_does_not_make_the_long_ones_count_as_stuck() {
    let half_endless = "hero = { max_hp = 10, attack = 1 }
        [[step]]
        do = 'hero.endless = d2 - 1'
        [[step]]
        hp = 1
        on_death = 'self.lives += 1; if hero.endless or self.lives < 60000 { self.hp = 1 }'";
    let run = onehp("run - --runs 6 --json", half_endless).json();
    let coins = onehp("run - --runs 6 --json", half_endless.replace("60000", "2")).json();
    assert!(run["survival"] != 0.0 && run["survival"] == coins["survival"], "{run}");
}

#[test]
fn one_long_run_at_the_start_is_no_reason_to_refuse() {
    // The first run of seed 0 rolls this number.
    let rare = "hero = { max_hp = 10, attack = 1 }
        step = [{ do = 'hero.x = d1000' }, { hp = 'if(hero.x == 739, 5000000, 1)', on_turn = 'self.n += 1' }]";
    let turns = |flags: &str| onehp(&format!("run - --json {flags}"), rare).json()["steps"][1]["rounds"].clone();
    assert_eq!(turns("--runs 1"), 5e6);
    assert!(turns("--estimate").as_f64().unwrap() < 1e5);
}

#[test]
fn a_trace_that_is_too_long_is_not_sampled() {
    let long = "hero.max_hp = 9000000\nstep = [{ damage = 1, times = 1100000 }]";
    onehp("run - --trace", long).refuses(&["trace", "lines"]);
}
