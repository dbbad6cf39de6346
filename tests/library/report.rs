//! `Scenario::report`, with a clock that the test turns.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use onehp::answer::Report;
use onehp::{Control, ErrorKind, Min, Progress, Scenario};
use serde_json::{Value, json};

/// As listed the hero dies in the second pit. With the well between the pits, 2 HP are left.
const PITS: &str = "hero.max_hp = 10\nstep = [{ name = 'Well', heal = 6 }, { name = 'Pit', damage = 7, times = 2 }]";
const DICE: &str = "hero.max_hp = 20\nstep = [{ damage = '2d6', heal = 3, times = 4 }]";

fn scenario(toml: &str) -> Scenario {
    Scenario::from_toml(toml).unwrap()
}

fn json_of(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

/// A limit of 100 seconds, on a clock that stands at 0 until `task` starts, and from then on at `seconds`.
fn clock_that_jumps(task: &'static str, seconds: u64) -> Control {
    let clock = Arc::new(AtomicU64::new(0));
    let reading = clock.clone();
    let elapsed = move || Duration::from_secs(reading.load(Ordering::Relaxed));
    Control::new().time_limit(Duration::from_secs(100), elapsed).on_progress(move |progress| {
        if matches!(progress, Progress::Report { task: started, .. } if started == task) {
            clock.store(seconds, Ordering::Relaxed);
        }
    })
}

#[test]
fn a_report_outlives_its_scenario_and_serializes_its_headline_figures() {
    fn shareable<T: Clone + std::fmt::Debug + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let report = shareable(scenario(PITS).report(&Control::new()).unwrap());
    assert_eq!(report.verdict(), "Dies in \"Pit\" (repeat 2).");
    let expected = json!({
        "outcome": "dies", "survival": 0.0, "death": 1.0, "stuck": 0.0, "hp": null, "mean_hp": null,
        "exact": true, "unit": 1,
        "least": [{ "key": "max_hp", "chance": 1.0, "value": 15, "proved": true, "error": null }],
        "worth": [{ "key": "max_hp", "step": "+1", "survival": 0.0, "mean_hp": null }],
        "plan": { "hp": 2, "proved": true },
        "best": null,
        "complete": true,
    });
    assert_eq!(json_of(&report), expected);
}

#[test]
fn with_chance_its_least_values_are_those_of_min() {
    let dice = scenario(DICE);
    let json = json_of(&dice.report(&Control::new()).unwrap());
    assert_eq!(json["survival"], dice.run().unwrap().survival());
    for (index, chance) in [0.5, 0.9, 0.99].into_iter().enumerate() {
        let value = dice.min(&Min::new("max_hp").chance(chance)).unwrap().value();
        let expected = json!({ "key": "max_hp", "chance": chance, "value": value, "proved": true, "error": null });
        assert_eq!(json["least"][index], expected);
    }
}

#[test]
fn it_tells_of_its_own_tasks_and_not_of_its_inner_solvers() {
    let tasks_of = |toml| {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = heard.clone();
        let control = Control::new().on_progress(move |progress| match progress {
            Progress::Report { task, .. } => log.lock().unwrap().push(task),
            other => panic!("{other:?} is from an inner solver"),
        });
        scenario(toml).report(&control).unwrap();
        let mut tasks = heard.lock().unwrap().clone();
        // The searches start in any order.
        tasks.sort_unstable();
        tasks.dedup();
        tasks
    };
    assert_eq!(
        tasks_of(PITS),
        ["the best order", "the curves", "the least max_hp", "the run", "what each stat is worth"]
    );
    assert_eq!(
        tasks_of(DICE),
        ["the curves", "the least max_hp", "the run", "what each stat is worth", "where the odds turn"]
    );
}

#[test]
fn time_that_runs_out_in_the_curves_keeps_what_the_searches_found() {
    let report = scenario(PITS).report(&clock_that_jumps("the curves", 100)).unwrap();
    assert!(!report.is_complete());
    let json = json_of(&report);
    assert_eq!(json["complete"], false);
    assert_eq!(json["least"][0]["proved"], true);
    assert_eq!(json["plan"]["proved"], true);
}

#[test]
fn a_search_stops_at_its_share_of_the_time_and_leaves_the_rest_to_the_curves() {
    // The searches may take 60 of the 100 seconds.
    let dice = scenario(DICE);
    let report = dice.report(&clock_that_jumps("the least max_hp", 70)).unwrap();
    assert!(!report.is_complete());
    assert_eq!(json_of(&report)["least"][0]["proved"], false);
    #[cfg(feature = "report")]
    {
        let page = report.to_html(&[], onehp::Naming::default()).unwrap();
        assert!(page.contains("not proved") && !page.contains("Coarse") && !page.contains("time ran out"));
    }
}

#[test]
fn best_play_stops_at_its_share_of_the_time_and_leaves_the_rest() {
    // It may take 40 of the 100 seconds. The clock is turned when it is first read after that share is set.
    let readings = Arc::new(AtomicU64::new(0));
    let counter = readings.clone();
    let elapsed = move || match counter.load(Ordering::Relaxed) {
        0 => Duration::ZERO,
        _ if counter.fetch_add(1, Ordering::Relaxed) == 1 => Duration::ZERO,
        _ => Duration::from_secs(50),
    };
    let control = Control::new().time_limit(Duration::from_secs(100), elapsed).on_progress(move |progress| {
        if matches!(progress, Progress::Report { task: "best play", .. }) {
            readings.store(1, Ordering::Relaxed);
        }
    });
    let report = scenario(include_str!("../../examples/duel.toml")).report(&control).unwrap();
    let json = json_of(&report);
    assert_eq!((&json["best"], &json["complete"]), (&Value::Null, &json!(false)));
    assert_eq!(json["least"][0]["proved"], true);
    #[cfg(feature = "report")]
    assert!(report.to_html(&[], onehp::Naming::default()).unwrap().contains("Not available: time ran out."));
}

#[test]
fn a_run_that_is_stopped_gives_no_report() {
    let long = scenario("hero.max_hp = 100000\nstep = [{ damage = '10d100', heal = 500, times = 10000 }]");
    let error = long.report(&clock_that_jumps("the run", 100)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stopped);
}

#[test]
fn the_notices_of_the_run_say_where_they_stand() {
    let file = "step = [{ at = 1, damage = 1 }]\n[hero]\nmax_hp = 10\nregen.amount = '5%'";
    let report = scenario(file).report(&Control::new()).unwrap();
    let [notice] = report.diagnostics() else { panic!("expected one notice: {:?}", report.diagnostics()) };
    assert_eq!(notice.location().unwrap().line(), Some(4));
}

#[cfg(feature = "report")]
#[test]
fn the_page_has_the_verdict_and_is_titled_after_its_first_source() {
    let report = scenario(DICE).report(&Control::new()).unwrap();
    let sources = ["<dice>.toml".to_owned(), "hero.toml".to_owned()];
    let page = report.to_html(&sources, onehp::Naming::default()).unwrap();
    assert!(page.contains(&format!("<h1 id=\"answer\">{}</h1>", report.verdict())));
    assert!(page.contains("<title>&#60;dice&#62;.toml · onehp report</title>"));
    assert!(page.contains("From &#60;dice&#62;.toml, hero.toml"));
}

/// The report under the usual time limit, on a machine so fast that no time passes.
fn in_no_time(toml: &str) -> onehp::answer::Report {
    let control = Control::new().time_limit(Duration::from_secs(10), || Duration::ZERO);
    Scenario::from_toml(toml).unwrap().report(&control).unwrap()
}

#[test]
fn a_large_scenario_gets_every_figure_within_its_budget() {
    let report = in_no_time(include_str!("../data/ordinary/jrpg-boss.toml"));
    let answer = serde_json::to_value(&report).unwrap();
    assert!(report.is_complete() && answer["best"]["advised"].as_f64() > Some(0.9), "{answer}");
    let found = answer["least"].as_array().unwrap().iter().filter(|least| least["value"].is_i64());
    assert_eq!(found.count(), 6, "{answer}");
}

#[cfg(feature = "report")]
#[test]
fn a_schedule_is_drawn_with_its_names_as_text() {
    let report = in_no_time(&include_str!("../../examples/raid.toml").replace("Brace", "<i>Brace"));
    let page = report.to_html(&[], onehp::Naming::default()).unwrap();
    let section = &page[page.find("id=\"timetable\"").unwrap()..];
    assert!(section.contains("<td>Shield Wall</td><td>Crush at ") && !page.contains("<i>Brace"));
    assert!(report.is_complete() && !page.contains("Coarse"));
}
