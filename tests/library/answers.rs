//! Every question of the command, asked of the library.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use onehp::answer::{Answer, Check, Each, Explanation, Sweep, Trace};
use onehp::{Control, Diagnostic, ErrorKind, Least, Min, Naming, Plan, Progress, Run, Scenario};
use serde::Serialize;
use serde_json::{Value, json};

/// The trap costs 10 HP, and the wolf strikes twice for 7.
const CAVE: &str = r#"
    hero = { max_hp = 30, attack = 10 }
    expect = { hp = ">= 7" }
    step = [{ name = "Trap", damage = 10 }, { name = "Wolf", hp = 25, attack = 7 }]
"#;

fn scenario(text: &str) -> Scenario {
    Scenario::from_toml(text).unwrap()
}

fn as_json(answer: &impl Serialize) -> Value {
    serde_json::to_value(answer).unwrap()
}

#[test]
fn a_run_gives_its_distribution() {
    let run = scenario("hero.max_hp = 4\nstep = [{ damage = 'd4' }]").run().unwrap();
    let bins: Vec<_> = run.distribution().iter().map(|bin| (bin.from, bin.to, bin.chance)).collect();
    assert_eq!(bins, [(1, 1, 0.25), (2, 2, 0.25), (3, 3, 0.25)]);
    assert_eq!(as_json(&run)["distribution"][0], json!({ "from": 1, "to": 1, "chance": 0.25 }));
    assert!(run.to_text(Naming::default()).starts_with("Survives 75.0% of the time"));
}

#[test]
fn an_amount_is_measured_at_the_end() {
    let chest = scenario("hero.max_hp = 2\nstep = [{ damage = 'd2' }, { do = 'hero.gold += d2' }]");
    let run = chest.measure("1 - 2 * hero.gold", &Control::new()).unwrap();
    let bins: Vec<_> = run.measured_distribution().iter().map(|bin| (bin.from, bin.chance)).collect();
    assert_eq!(bins, [(-3, 0.25), (-1, 0.25)]);
    assert_eq!((run.measured_mean(), run.mean_hp()), (Some(-2.0), Some(1.0)));
    assert_eq!(chest.run().unwrap().measured_mean(), None);
    assert_eq!(chest.measure("d6", &Control::new()).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn an_order_is_planned_with_scripts() {
    let chest = scenario("hero.max_hp = 2\nstep = [{ do = 'hero.hp += 1' }, { damage = 1 }]");
    assert_eq!((chest.plan().unwrap().order(), chest.plan().unwrap().hp()), (Some(&[1, 0][..]), Some(2)));
    assert_eq!(chest.min(&Min::new("max_hp").any_order(true)).unwrap().value(), Some(2));
    assert_eq!(chest.min(&Min::new("max_hp")).unwrap().value(), Some(2));
}

#[test]
fn a_trace_lists_every_blow() {
    let trace = scenario(CAVE).trace(&Control::new()).unwrap();
    assert_eq!(trace.run().hp(), Some(6));
    let json = as_json(&trace);
    let blows = json["trace"].as_array().unwrap().iter().filter(|event| event["event"] == "blow");
    assert_eq!(blows.map(|event| event["hp"].clone()).collect::<Vec<_>>(), [20, 13, 6]);
}

#[test]
fn a_step_is_explained_by_name_or_number() {
    let explain = |step| scenario(CAVE).explain(step, &Control::new());
    let by_name = as_json(&explain("Wolf").unwrap());
    assert_eq!(by_name, as_json(&explain("2").unwrap()));
    assert_eq!(by_name["explain"]["cheaper_at_attack"], 13);
    assert_eq!(explain("Wolff").unwrap_err().diagnostic().help().unwrap(), "did you mean \"Wolf\"?");
}

#[test]
fn each_step_is_tried_on_a_fresh_hero() {
    let each = as_json(&scenario(CAVE).each(&Control::new()).unwrap());
    assert_eq!([&each["steps"][0]["hp"], &each["steps"][1]["hp"]], [20, 16]);
}

#[test]
fn evidence_is_worked_out_only_on_request() {
    let query: Min = "max_hp=1..99".parse().unwrap();
    let bare = as_json(&scenario(CAVE).min(&query).unwrap());
    assert_eq!([&bare["value"], &bare["step"]], [&json!(25), &Value::Null]);
    let shown = as_json(&scenario(CAVE).min_with_evidence(&query, &Control::new()).unwrap());
    assert_eq!([&shown["value"], &shown["step"], &shown["hp"]], [25, 2, 1]);
}

#[test]
fn a_chance_as_text_keeps_all_its_nines() {
    // All 70 dice show 2 with a chance of 8e-22, and at least 69 of them with 6e-20.
    let dice = scenario("hero.max_hp = 1\nstep = [{ damage = '70d2' }]");
    let least = |chance| dice.min(&Min::new("max_hp").chance_from_text(chance).unwrap()).unwrap().value();
    assert_eq!(least("99.999999999999999999%"), Some(140));
    assert_eq!(least("100%"), Some(141));
    assert_eq!(Min::new("hp").chance_from_text("101%").unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_plan_is_compared_with_the_listed_order() {
    let plan = scenario("hero.max_hp = 20\nstep = [{ heal = 5 }, { damage = 10 }]").plan().unwrap();
    let expected =
        json!({ "objective": "final_hp", "order": [2, 1], "hp": 15, "proved": true, "bound": 15, "listed_hp": 10 });
    assert_eq!(as_json(&plan), expected);
}

#[test]
fn a_run_is_whole_or_stopped_whenever_the_stop_comes() {
    // Survival is known at once. Nearly all the work is for the counters, which no rule needs.
    let chests =
        scenario("hero.max_hp = 9\nstep = [{ damage = 'd2', times = 2, do = 'hero.gold += d12; hero.gems += d12' }]");
    let stopped_after = |polls: u64| {
        let asked = AtomicU64::new(0);
        chests.run_with(&Control::new().stop_when(move || asked.fetch_add(1, Ordering::Relaxed) >= polls))
    };
    let whole = as_json(&chests.run().unwrap());
    assert_eq!(whole["counters"][0]["median"], 13);
    assert_eq!(stopped_after(0).unwrap_err().kind(), ErrorKind::Stopped);
    for polls in (0..16).map(|power| 1 << power) {
        match stopped_after(polls) {
            Ok(run) => assert_eq!(as_json(&run), whole),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Stopped),
        }
    }
}

#[test]
fn a_sweep_reports_progress_and_can_be_stopped() {
    let runs = Arc::new(AtomicU64::new(0));
    let counted = runs.clone();
    let control = Control::new().on_progress(move |progress| {
        assert!(matches!(progress, Progress::Sweep { total: 4, .. }), "{progress:?}");
        counted.fetch_add(1, Ordering::Relaxed);
    });
    let ranges = ["max_hp=24..25", "attack=12..13"];
    let sweep = as_json(&scenario(CAVE).sweep(&ranges, &control).unwrap());
    let final_hp: Vec<_> = sweep["rows"].as_array().unwrap().iter().map(|row| row["hp"].as_i64()).collect();
    assert_eq!(final_hp, [None, Some(7), Some(1), Some(8)]);
    assert_eq!(runs.load(Ordering::Relaxed), 4);

    let stopped = scenario(CAVE).sweep(&ranges, &Control::new().stop_when(|| true));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn a_check_needs_something_to_check() {
    let check = scenario(CAVE).check(&Control::new()).unwrap();
    assert!(!check.passed());
    assert_eq!(check.to_text(Naming::default()), "hp: expected >= 7, but found 6\n");
    assert_eq!(scenario("hero.max_hp = 1").check(&Control::new()).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_scenario_reads_back_from_its_json() {
    let cave = scenario(CAVE);
    let read_back = Scenario::from_json(&serde_json::to_string(&cave).unwrap()).unwrap();
    assert_eq!(read_back.to_toml(), cave.to_toml());
}

#[test]
fn notices_have_their_places() {
    let text = "hero = { max_hp = 9, regen.amount = '5%' }\nstep = [{ damage = 2.5 }]";
    let marked = |notice: &Diagnostic| &text[notice.location().unwrap().span().unwrap()];
    let slips = scenario(text);
    let [rounded] = slips.diagnostics() else { panic!("{:?}", slips.notices()) };
    assert_eq!((rounded.step(), rounded.key().as_deref(), marked(rounded)), (Some(0), Some("damage"), "2.5"));
    assert_eq!(slips.notices(), [rounded.summary()]);

    let run = slips.run().unwrap();
    let [no_regen] = run.diagnostics() else { panic!("{:?}", run.notices()) };
    assert_eq!((no_regen.key().as_deref(), marked(no_regen)), (Some("hero.regen.amount"), "'5%'"));
}

#[test]
fn an_error_that_a_solver_finds_serializes_with_its_place() {
    let error = scenario("hero.max_hp = 9\nvars.x = 0\nstep = [{ damage = '1 / x' }]").run().unwrap_err();
    let expected = json!({
        "kind": "invalid",
        "message": "\"1 / x\" divides by zero with x = 0",
        "help": "guard the divisor, as in `x / max(1, y)`",
        "step": 1,
        "key": "damage",
        "location": { "file": "scenario", "sheet": null, "line": 3, "column": 20, "span": { "start": 46, "end": 53 } },
    });
    assert_eq!(as_json(&error), expected);
}

#[test]
fn the_front_end_names_its_own_settings() {
    let endless = scenario("hero = { max_hp = 9, attack = '0..1' }\nstep = [{ hp = 1, damage = 1 }]");
    let least = endless.min(&Min::new("max_hp")).unwrap();
    assert!(least.to_text(Naming::default()).ends_with("Try `chance` 99%.\n"));
    assert!(least.to_text(Naming::new(str::to_uppercase)).ends_with("Try CHANCE 99%.\n"));
}

/// Every answer owns its data and can move between threads.
const _: fn() = || {
    fn owned<T: Answer + Clone + Send + Sync + 'static>() {}
    owned::<Run>();
    owned::<Trace>();
    owned::<Explanation>();
    owned::<Each>();
    owned::<Least>();
    owned::<Plan>();
    owned::<Sweep>();
    owned::<Check>();
};
