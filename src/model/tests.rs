//! What the solvers ask of a scripted scenario.

use super::*;
use crate::diagnostic::Error;

const CAVE: &str = include_str!("../../tests/data/scripted.toml");

fn cave() -> Scenario {
    Scenario::from_toml(CAVE).unwrap()
}

#[test]
fn a_scenario_knows_whether_it_is_plain() {
    for (keys, is_plain, has_scripts_or_state) in [
        ("damage = '1d6', gives = 'gold: 2', gain_potions = 1", true, false),
        ("gives = 'gold: 1 + 1'", false, false),
        ("gain_potions = '1 + 1'", false, false),
        ("hp = 1, damage = 'monster.rage', counters = 'rage'", false, true),
        ("while = false", false, false),
        ("takes = 'gold: hero.hp'", false, true),
        ("damage = 'hero.hp'", false, true),
        ("do = ''", false, true),
        ("pack = [{ hp = 1, damage = 1 }]", false, true),
    ] {
        let hero = "hero = { max_hp = 9, attack = 1, potions = { heal = 1, drink_at = 1 } }";
        let scenario = Scenario::from_toml(&format!("{hero}\nstep = [{{ {keys} }}]")).unwrap();
        assert_eq!((scenario.is_plain(), scenario.has_scripts_or_state()), (is_plain, has_scripts_or_state), "{keys}");
    }
    assert!(cave().has_potions());
    assert!(cave().reads(&Name::of("level")));
}

#[test]
fn a_fault_in_a_run_points_at_the_words_of_its_script() {
    let cave = cave();
    let rat = Owner::PackEntry(0, 1);
    let script = cave.fields_of(rat).moves()[1].script(Key::Do).unwrap();
    let [Statement::Assign { amount, how: Assignment::Set, .. }] = script.statements() else { panic!("{script}") };
    let error = cave.locate(Error::invalid("fault").within(amount.span.clone()).at(rat.move_place(1, Key::Do)));
    let span = error.diagnostic().location().unwrap().span().unwrap();
    assert!(CAVE[..span.start].ends_with("hero.poison = ") && &CAVE[span] == "2", "{error}");
}

#[test]
fn a_final_amount_reads_only_the_state_and_does_not_roll() {
    let cave = cave();
    assert!(cave.final_amount("level * hero.gold - hero.hp").unwrap().reads_state());
    for (text, part) in [
        ("1d6", "rolls"),
        ("hero.attack", "rolls"),
        ("hero.glod", "`hero.gold`"),
        ("monster.glod", "`monster.glod`"),
        ("leech", "cannot read `dealt`"),
        ("max_hp", "`hero.max_hp`"),
        ("gold", "`hero.gold`"),
        ("50%", "share of nothing"),
    ] {
        let error = cave.final_amount(text).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn a_counter_stays_readable_when_the_step_that_sets_it_is_left_out() {
    let file = "hero = { max_hp = 9, attack = 'hero.sword + monster.weak' }\n\
                step = [{ gives = 'sword', hp = 1, on_turn = 'monster.weak = 1' }]";
    let without_steps = Scenario::from_toml(file).unwrap().with_steps(Vec::new()).unwrap();
    Scenario::from_toml(&without_steps.to_toml()).unwrap();
}

#[test]
fn a_condition_that_is_written_into_a_move_is_checked() {
    let cave = cave();
    let with_condition = |condition: &str| {
        let mut hero = cave.hero().clone();
        let mut moves = hero.moves().to_vec();
        moves[1].set(Key::When, &condition.into()).unwrap();
        hero.set_moves(moves);
        cave.with_fields(cave.heroes().with_entry(0, hero), cave.steps().to_vec())
    };
    assert!(with_condition("monster.count > level").unwrap().to_toml().contains("when = \"monster.count > level\""));
    assert!(with_condition("monster.fleas").is_err());
}
