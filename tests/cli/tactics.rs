//! `best`, `min` and `report` on scenarios that are past what the exact methods reach quickly.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::best::{DUEL, DUEL_BEST, assert_close};
use crate::support::{onehp, onehp_in};

const RAID: &str = include_str!("../../examples/raid.toml");
const BOSS: &str = include_str!("../data/ordinary/jrpg-boss.toml");

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[test]
fn millions_of_states_are_weighed_within_the_default_memory() {
    let deck = onehp("best tests/data/tactics/deck.toml --maximize hero.hp --json --time-limit 600", "").json();
    assert!((number(&deck["value"]) - 25.944136).abs() < 1e-6 && deck["proved"] == true, "{deck}");
    let small = onehp("best tests/data/ordinary/jrpg-small.toml --json --time-limit 600", "").json();
    assert_close(&small["value"], 0.156214617998);
    assert_eq!(small["proved"], true);
}

#[test]
fn a_win_that_is_too_rare_to_show_in_a_sweep_is_not_denied() {
    let best = onehp("best tests/data/tactics/rare-win.toml --json --time-limit 600", "").json();
    assert_eq!((&best["proved"], &best["never_worth_taking"]), (&json!(false), &json!([])));
    onehp("best tests/data/tactics/rare-win.toml --exact", "").refuses(&["does not settle", "leave out --exact"]);

    // Here the hero can stall for ever too, and gains nothing by it.
    let stalls = include_str!("../data/tactics/rare-win.toml").replace("; if pick(1: 1, 0: 10^16) { hit 99 }", "");
    let best = onehp("best - --json", stalls).json();
    assert_eq!((&best["value"], &best["proved"]), (&json!(0.25), &json!(true)));
}

#[test]
fn a_later_move_may_come_first_in_the_advice() {
    let folder = TempDir::new().unwrap();
    let pig = include_str!("../data/tactics/pig.toml");
    let best = onehp_in(folder.path(), "best - --json --write out.toml --time-limit 600", pig).json();
    assert_close(&best["value"], 0.478718648237);
    assert!(number(&best["advised"]) > 0.47, "{best}");
    assert!(best["advice"][0].as_str().unwrap().starts_with("Hold when "), "{best}");
    assert_close(&onehp_in(folder.path(), "run out.toml --json", "").json()["survival"], number(&best["advised"]));
}

#[test]
fn an_own_rule_that_can_never_apply_is_no_advice() {
    let moves = "[{ name = 'Smash', do = 'hit 9' }, { name = 'Poke', when = 'hero.hp < 5', do = 'hit 1' }]";
    let scenario = format!("hero = {{ max_hp = 9, move = {moves} }}\nstep = [{{ hp = 20, damage = 'd6' }}]");
    assert_eq!(onehp("best - --json", scenario).json()["advice"], json!(["Smash whenever possible"]));
}

#[test]
fn a_hero_whose_attack_is_a_move_waits_only_where_the_scenario_could() {
    // To strike in the first turn is fatal.
    let fight = |when: &str| {
        let moves = format!("[{{ name = 'attack', {when} do = 'hit 1' }}]");
        let monster =
            "{ hp = 1, damage = 0, on_turn = 'monster.calm = 1', on_death = 'if not monster.calm { hero.hp = 0 }' }";
        onehp("best - --json", format!("hero = {{ max_hp = 9, move = {moves} }}\nstep = [{monster}]")).json()
    };
    assert_eq!(fight("")["value"], 0.0);
    assert_eq!(fight("when = 'hero.hp > 1',")["value"], 1.0);
}

#[test]
fn advice_bounds_no_hp_on_both_sides_for_a_trifle() {
    let best = onehp("best examples/fighters-day.toml --json --time-limit 600", "").json();
    let rules = best["advice"].as_array().unwrap();
    assert!(rules.len() <= 3 && !best["advice"].to_string().contains("hp =="), "{best}");
    assert!(number(&best["advised"]) > 0.385, "{best}");
}

#[test]
fn too_many_states_get_advice_from_a_search() {
    let folder = TempDir::new().unwrap();
    let best = onehp_in(folder.path(), "best - --json --estimate --write out.toml --time-limit 600", BOSS).json();
    assert_eq!((&best["proved"], &best["exact"]), (&json!(false), &json!(false)));
    assert_eq!((&best["value"], &best["never_worth_taking"]), (&best["advised"], &json!([])));
    // A grid over its four thresholds gives 95.9%.
    assert!(number(&best["advised"]) > 0.95 && best["advice"].as_array().unwrap().len() <= 4, "{best}");
    let [low, high] = [0, 1].map(|end| number(&best["interval"]["advised"][end]));
    let other_luck = onehp_in(folder.path(), "run out.toml --json --seed 7 --runs 1e5", "").json();
    assert!((2.0 * low - high..2.0 * high - low).contains(&number(&other_luck["survival"])), "{other_luck}");

    onehp("best - --exact --max-states 1e5", BOSS).refuses(&["more states than the limit", "leave out --exact"]);
}

#[test]
fn a_search_says_that_it_is_one() {
    let screen = onehp("best - --runs 5000 --time-limit 600", DUEL).answer().to_owned();
    for part in [
        "The best play that was found survives 7",
        "not proved to be the best",
        "Sampled from 5,000 runs",
        "Drink when",
    ] {
        assert!(screen.contains(part), "{part:?} is not in {screen}");
    }
    let best = onehp("best - --max-states 1000 --json --time-limit 600", DUEL).json();
    assert!(best["proved"] == false && (0.73..DUEL_BEST + 0.01).contains(&number(&best["advised"])), "{best}");
}

#[test]
fn a_schedule_is_a_timetable_that_keeps_the_cooldowns() {
    let folder = TempDir::new().unwrap();
    let best = onehp_in(folder.path(), "best - --json --write out.toml --time-limit 600", RAID).json();
    assert_eq!((&best["proved"], &best["exact"]), (&json!(false), &json!(true)));
    assert!(number(&best["advised"]) > RAID_BEST * 0.99, "{best}");
    assert_close(&onehp_in(folder.path(), "run out.toml --json", "").json()["survival"], number(&best["advised"]));

    let presses = best["timetable"].as_array().unwrap();
    for (name, cooldown, lasts) in [("Shield Wall", 90.0, 15.0), ("Brace", 45.0, 6.0)] {
        let own: Vec<_> = presses.iter().filter(|press| press["name"] == name).collect();
        assert!(
            own.len() >= 2 && own.windows(2).all(|pair| number(&pair[1]["at"]) - number(&pair[0]["at"]) >= cooldown)
        );
        for press in own {
            let blow = &press["blows"][0];
            assert!((0.0..lasts).contains(&(number(&blow["at"]) - number(&press["at"]))), "{press}");
            assert_ne!(blow["name"], "Swing");
        }
    }
}

/// The most that any search has found for it.
const RAID_BEST: f64 = 0.871;

#[test]
fn the_least_value_under_best_play_comes_from_searches_too() {
    let least = onehp("min flasks=0..5 - --best --chance 89% --runs 2e4 --json --time-limit 600", DUEL).json();
    assert_eq!((&least["proved"], &least["exact"]), (&json!(false), &json!(false)));
    assert!(least["value"] == 4 && number(&least["survival_below"]) < 0.89, "{least}");
}

#[test]
fn a_sampled_least_value_is_confirmed_by_exact_runs() {
    let least = onehp("min level tests/data/ordinary/souls-boss.toml --chance 90% --json --time-limit 600", "").json();
    assert_eq!((&least["value"], &least["exact"], &least["proved"]), (&json!(4), &json!(true), &json!(true)));
    let run = onehp("run tests/data/ordinary/souls-boss.toml --set level=4 --json", "").json();
    assert_close(&least["survival"], number(&run["survival"]));

    let hurried = onehp("min level tests/data/ordinary/souls-boss.toml --chance 90% --json --estimate", "").json();
    assert_eq!(hurried["exact"], false);
}

#[test]
fn advice_names_nothing_that_was_given() {
    let screen = |arguments: &str| onehp(&format!("min {arguments} - --chance 50% --time-limit 0"), DUEL).out;
    assert!(screen("size").contains("--estimate") && screen("size").contains("size=A..B"));
    assert!(screen("size=1..99 --estimate").contains("Try a narrower range, or a longer"));
    assert!(!screen("size --exact").contains("--estimate"));
}

#[test]
fn a_search_finds_steps_that_pay_only_together() {
    let errand = "hero = { max_hp = 40, attack = '1d8 + 2', hit_chance = '80%' }\nstep = [
        { name = 'Rats', optional = true, times = 6, hp = 8, damage = '1d6', gives = { gold = 5 } },
        { name = 'Inn', optional = true, while = 'hero.gold >= 10', takes = { gold = 10 }, heal = 15 },
        { name = 'Smith', optional = true, times = 2, takes = { gold = 15 }, gain_attack = 3 },
        { name = 'Boss', hp = 45, damage = '2d6', hit_chance = '70%' }]";
    let exact = onehp("best - --json", errand).json();
    let searched = onehp("best - --json --runs 2e4 --time-limit 600", errand).json();
    assert!((number(&searched["advised"]) - number(&exact["value"])).abs() < 0.03, "{searched}, not {exact}");
    assert!(onehp("best -", errand).answer().contains("stuck at one that cannot be paid for"));
}

#[test]
fn an_ability_that_does_not_protect_is_for_no_blow() {
    let greed = "hero.max_hp = 10\nstep = [
        { at = 0, every = 1, times = 9, optional = true, cooldown = 2, damage = 2, gives = 'gold' }, { at = 4, damage = 5 }]";
    let best = onehp("best - --maximize hero.gold --json", greed).json();
    assert_eq!((&best["advised"], &best["timetable"][1]["blows"]), (&json!(2.0), &json!([])));
}
