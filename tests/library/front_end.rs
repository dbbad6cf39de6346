//! What a front end with an editor and charts asks of the library.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use onehp::{Control, Loader, Min, Naming, Progress, Scenario};
use serde_json::{Value, json};

const PIT: &str = "hero.max_hp = 9\nstep = [{ name = '<b>', damage = '2d6' }]";

fn survey(table: &str) -> Value {
    let mut files = HashMap::from([("cave.csv", table)]);
    let tables = json!(Loader::new().survey_tables("cave.csv", &mut files).unwrap());
    tables[0]["columns"].as_array().unwrap().iter().map(|column| json!([column["header"], column["keys"]])).collect()
}

#[test]
fn columns_are_told_also_of_a_table_that_cannot_be_read() {
    assert_eq!(
        survey("Floor 1\nHP,Min ATK,Max ATK,Gold\n20,5,7,1"),
        json!([["HP", ["hp"]], ["Min ATK", ["attack"]], ["Max ATK", ["attack"]], ["Gold", []]])
    );
    assert_eq!(survey("HP,Health,ATK\n20,25,5"), json!([["HP", ["hp"]], ["Health", ["hp"]], ["ATK", ["attack"]]]));
    assert_eq!(survey("HP,ATK,defnse\n20,5,1")[2], json!(["defnse", ["defense"]]));
    assert_eq!(survey("Vitality,Might\n20,5"), json!([["Vitality", []], ["Might", []]]));
}

#[test]
fn a_scenario_has_a_text_and_a_table_has_none() {
    let in_utf_16: Vec<u8> = format!("\u{feff}{PIT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut files = HashMap::from([("pit.txt", in_utf_16), ("cave.txt", b"HP,ATK\n20,5".to_vec())]);
    assert_eq!(Loader::scenario_text("pit.txt", &mut files).unwrap().as_deref(), Some(PIT));
    assert_eq!(Loader::scenario_text("cave.txt", &mut files).unwrap(), None);
}

#[test]
fn the_page_of_an_answer_has_only_its_own_sections() {
    let pit = Scenario::from_toml(PIT).unwrap();
    let (naming, control) = (Naming::default(), Control::new());
    let run = pit.run().unwrap().to_html(naming, &control).unwrap();
    assert!(run.contains("Survives 72.2%") && run.contains("id=\"course\"") && run.contains("&#60;b&#62;"));
    assert!(!run.contains("id=\"least\"") && !run.contains("id=\"curves\""));

    let least = pit.min(&Min::new("max_hp")).unwrap().to_html(naming, &control).unwrap();
    assert!(least.contains("<h1 id=\"answer\">max_hp 13 is the least") && least.contains("id=\"course\""));
    let sweep = pit.sweep(&["max_hp=1..13"], &control).unwrap().to_html(naming, &control).unwrap();
    assert!(sweep.contains("<b>Max HP 9</b>Survives 72.2%"), "{sweep}");
}

#[test]
fn each_key_that_is_offered_has_a_least_value() {
    let hero = "hero = { max_hp = 9, attack = 1, regen.amount = 1, potions = { heal = 1, drink_at = 1 } }";
    let stroll = Scenario::from_toml(&format!("{hero}\nstep = [{{ damage = 0 }}]")).unwrap();
    assert_eq!(Min::hero_keys().filter(|key| stroll.min(&Min::new(key)).unwrap().value().is_some()).count(), 9);
}

#[test]
fn progress_has_words_and_a_share() {
    let last = Arc::new(Mutex::new(None));
    let told = last.clone();
    let control = Control::new().on_progress(move |progress| *told.lock().unwrap() = Some(progress));
    Scenario::from_toml(PIT).unwrap().sweep(&["max_hp=9..9"], &control).unwrap();
    let progress = last.lock().unwrap().unwrap();
    assert_eq!((progress.to_string().as_str(), progress.share()), ("run 0 of 1", Some(0.0)));
}

/// The survival and the margin of each figure that a run tells of. They must change no answer.
fn figures_told(scenario: &Scenario, control: Control) -> Vec<(f64, f64)> {
    let figures = Arc::new(Mutex::new(Vec::new()));
    let told = figures.clone();
    let listening = control.clone().on_progress(move |progress| {
        if let Progress::Figure { survival, margin, .. } = progress {
            told.lock().unwrap().push((survival, margin));
        }
    });
    assert_eq!(json!(scenario.run_with(&listening).unwrap()), json!(scenario.run_with(&control).unwrap()));
    figures.lock().unwrap().clone()
}

#[test]
fn only_a_slow_run_has_a_first_figure() {
    assert_eq!(figures_told(&Scenario::from_toml(PIT).unwrap(), Control::new()), []);

    let dragon = Scenario::from_toml(include_str!("../data/ordinary/dnd-dragon.toml")).unwrap();
    let (survival, margin) = figures_told(&dragon, Control::new())[0];
    assert!(margin < 0.03, "{margin}");
    assert!((survival - dragon.run().unwrap().survival()).abs() <= margin, "{survival} ± {margin}");
}

#[test]
fn the_figure_of_a_sample_sharpens_as_it_runs() {
    let party = Scenario::from_toml(include_str!("../../examples/party.toml")).unwrap();
    let exact = party.run().unwrap().survival();
    let figures = figures_told(&party, Control::new().runs(600_000));
    assert!(figures.len() > 2, "{figures:?}");
    assert!(figures.is_sorted_by(|earlier, later| earlier.1 > later.1), "{figures:?}");
    assert!(figures.iter().all(|(survival, margin)| (survival - exact).abs() <= 2.0 * margin), "{figures:?}");
}

/// The step, from 1, and the key of each.
fn mistakes(text: &str) -> Vec<String> {
    let proofread = Loader::new().proofread("a.toml", &mut HashMap::from([("a.toml", text)])).unwrap();
    let place = |error: &onehp::Error| {
        let diagnostic = error.diagnostic();
        assert!(diagnostic.location().is_some(), "{diagnostic}");
        format!("{} {}", diagnostic.step().map_or(0, |index| index + 1), diagnostic.key().unwrap_or_default())
    };
    proofread.mistakes.iter().map(place).collect()
}

#[test]
fn proofreading_finds_each_mistake_and_none_that_follows_from_one() {
    assert!(mistakes(PIT).is_empty());
    let of_each_kind = "vars.level = 'x'\nhero = { max_hp = '9..2', attack = 'level' }\nstep = [
        { hp = '12x', defense = 1, attack = '2d' }, { damage = 'lots' }, { damage = '10-14+8' }, { hp = 5 },
        { damage = 'lots' }, { heal = 'level' }]";
    let mut found = mistakes(of_each_kind);
    found.sort();
    assert_eq!(
        found,
        ["0 hero.max_hp", "0 vars.level", "1 attack", "1 hp", "2 damage", "3 damage", "4 hp", "5 damage"]
    );
    let by_way_of_a_monster =
        "hero.max_hp = 9\nmonsters.Rat = { hp = '1x', defense = 1 }\nstep = [{ monster = 'Rat' }]";
    assert_eq!(mistakes(by_way_of_a_monster), ["0 monsters.Rat.hp"]);
}

#[test]
fn a_search_goes_on_from_the_order_that_an_earlier_one_told_of() {
    let tower = Scenario::from_toml(include_str!("../../examples/tower.toml")).unwrap();
    let told = Arc::new(Mutex::new(Vec::new()));
    let listener = told.clone();
    let control = Control::new().on_best_order(move |order| *listener.lock().unwrap() = order.to_vec());
    let best = tower.plan_with(&control).unwrap();

    let stopped = Control::new().stop_when(|| true);
    assert!(tower.plan_with(&stopped).unwrap().hp() < best.hp());
    assert_eq!(tower.plan_onward(&told.lock().unwrap(), &stopped).unwrap().hp(), best.hp());
    for unfit in [&[usize::MAX][..], &[0, 0]] {
        assert_eq!(tower.plan_onward(unfit, &Control::new()).unwrap().hp(), best.hp());
    }
}
