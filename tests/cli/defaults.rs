//! Input that has one sensible reading is read so, and any other is refused with a fix that works.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, onehp, onehp_in};
use crate::tables::assert_notice;

const HERO: &str = "--set max_hp=50 --set attack=10";

fn on_case(args: &str) -> Ran {
    onehp_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/defaults"), args, "")
}

fn run(input: impl AsRef<[u8]>) -> Ran {
    onehp(&format!("run - --json {HERO}"), input)
}

#[test]
fn each_case_has_its_answer_or_its_refusal() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/defaults-answers.json")).expect("JSON");
    for case in cases {
        let words = case["args"].as_array().unwrap().iter().chain([&case["file"]]).map(|word| word.as_str().unwrap());
        let args = shlex::try_join(words).unwrap();
        let ran = on_case(&format!("{args} --json"));
        let refusal = case["refusal_mentions"].as_str();
        if let Some(cause) = refusal.or(case["or_a_refusal_that_mentions"].as_str().filter(|_| ran.status == 2)) {
            assert!(ran.status == 2 && ran.err.contains(cause), "{args}: {}", ran.err);
            continue;
        }
        for (field, expected) in case["answer"].as_object().unwrap() {
            let found = ran.json()[field].as_f64().unwrap();
            assert!((found - expected.as_f64().unwrap()).abs() < 1e-9, "{args}: {field} is {found}");
        }
    }
}

#[test]
fn each_flag_that_a_refusal_names_mends_the_table() {
    for (file, fixes) in [
        ("hidden-row.xlsx", &["--hidden-rows use", "--hidden-rows skip"][..]),
        ("damage-column-skips-defense.csv --set defense=10", &["--column attack=DMG", "--column damage=DMG"]),
        ("armour-class-unread.csv", &["--set rules.hit_formula=\"if(d20 + acc >= eva, 1, 0)\" --column attack=Damage"]),
        (
            "shares-or-percents.csv",
            &["--column hit_chance=\"{Hit Rate}%\"", "--column hit_chance=\"{Hit Rate} * 100%\""],
        ),
        ("nearly-a-key.csv", &["--column defense=defnse", "--column defense="]),
        ("unknown-factor.csv", &["--column damage=\"Damage (x2)\""]),
        ("two-sheets.xlsx", &["--sheet \"当前\""]),
        ("quantity-after-drop.xlsx", &["--column count=Qty", "--column count="]),
    ] {
        on_case(&format!("run {file} {HERO}")).refuses(fixes);
        on_case(&format!("show {file} {HERO}")).answer();
        for fix in fixes {
            on_case(&format!("run {file} {HERO} {fix}")).answer();
        }
    }
}

#[test]
fn a_column_is_about_its_key_if_any_cell_suits_that() {
    assert_notice(&run("HP,ATK,Armor\n20,4,hide\n20,4,plate"), "not used: \"Armor\"");
    run("HP,ATK,Armor\n20,4,2\n20,4,plate").refuses(&["cell C3", "--column defense="]);
    run("HP,ATK,First\n20,4,Chapter 1").refuses(&["--column first="]);
    run("HP,ATK,Pack\n20,4,3").refuses(&["--column pack="]);
    run("HP,ATK,Armor\n20,4,12 (hide").refuses(&["cell C2"]);
    run("Name,HP,ATK\nRat,20,high").refuses(&["\"ATK\" is not read as `attack`"]);
    let of_vars = "HP,ATK,Armor\n20,4,hide";
    assert_eq!(onehp(&format!("run - --json {HERO} --set hide=5"), of_vars).json()["hp"], 38);
    assert_eq!(onehp(&format!("min hide - --json {HERO}"), of_vars).json()["value"], 0);
    assert_eq!(run("Name,do\nPit,hero.hp -= 7").json()["hp"], 43);
}

#[test]
fn a_cell_that_would_be_lost_or_turned_around_is_refused() {
    run("Name,HP,ATK,Damage\nRat,20,4,\nPit,,,half").refuses(&["\"half\"", "cell D3"]);
    run("Name,HP,ATK,Count\nRat,20,4,none\nOrc,20,4,1").refuses(&["count", "cell D2"]);
    run("Name,HP,ATK,Dodge\nRat,20,4,0.5\nOrc,20,4,1").refuses(&["1% or 100%"]);
    run("Name,HP,ATK,on_turn\nRat,20,4,hp += 2").refuses(&["monster.hp"]);
    run("Name,HP,ATK,Time\nRat,20,4,5").refuses(&["--column at="]);
    for orc in [json!({ "hp": 20, "atack": 4 }), json!({ "hp": 20, "attack": { "dice": "2d6" } })] {
        run(json!([{ "hp": 20, "attack": 4 }, orc]).to_string()).refuses(&["no `attack`"]);
    }
}

#[test]
fn other_stats_are_not_taken_for_misspelt_keys() {
    assert_eq!(run("HP,ATK,MDEF,Heat,Head\n20,4,1,2,3").json()["hp"], 46);
}

#[test]
fn a_template_takes_cells_as_they_come() {
    let with = |table: &str, column: &str| onehp(&format!("run - --json {HERO} --column '{column}'"), table).json();
    assert_eq!(with("damage,a,b\n8,2,5", "damage={damage}+{a}-{b}")["hp"], 45);
    assert_eq!(with("damage,Hit\n8,100%\n4,100", "hit_chance={Hit}%")["hp"], 38);
}

#[test]
fn unlimited_hp_that_rises_in_a_fight_that_cannot_be_won_is_stuck() {
    let hero = "--set max_hp=unlimited --set hp=20 --set attack=1 --set regen.amount=10";
    let outcome = |keys: &str| {
        onehp(&format!("run - --json {hero}"), format!("step = [{{ hp = 5, defense = 9, {keys} }}]")).json()["outcome"]
            .clone()
    };
    assert_eq!([outcome("attack = 8"), outcome("attack = '1..10'")], ["stuck", "stuck"]);
    assert_eq!([outcome("attack = 11"), outcome("attack = 25, interval = 3, first = true")], ["dies", "dies"]);
}

#[test]
fn an_explanation_shows_losses_and_zeros() {
    let steps = "step = [{ gain_attack = -3 }, { hp = 9, attack = 1, count = 0 }, { damage = 5, hits = 0 }, { hp = 9, attack = 2, defense = 7 }]";
    for (step, part) in [(2, "10 - 3 lost"), (2, "won at once"), (3, "strikes 0"), (4, "The monster's blow")] {
        let ran = onehp(&format!("run - {HERO} --explain {step}"), steps);
        assert!(ran.answer().contains(part) && !ran.out.contains("Stuck"), "{}", ran.out);
    }
}

#[test]
fn a_json_list_is_a_table() {
    let list = json!([null, { "name": "Rat", "stats": { "hp": 20 }, "params": [4, 0] }]).to_string();
    let ran = onehp(&format!("run - --json {HERO} --column hp=stats.hp --column attack=params.0"), list);
    assert_eq!(ran.json()["hp"], 46);
}

#[test]
fn a_fight_without_monsters_has_no_triggers_and_still_rewards() {
    let steps = "step = [{ damage = 9 }, { hp = 5, damage = 1, count = 0, first = true, heal = 2 }]";
    assert_eq!(run(steps).json()["hp"], 43);
    assert_eq!(run(format!("hero.on_start = 'hero.hp -= 20'\n{steps}")).json()["hp"], 43);
}

#[test]
fn a_fight_that_cannot_be_won_ends_alike_with_and_without_a_script_elsewhere() {
    for (hero, attack, outcome) in [("", 3, "dies"), ("", 0, "stuck"), ("hero.regen.amount = 3", 3, "stuck")] {
        for other in ["{ heal = 0 }", "{ do = 'hero.hp += 0' }"] {
            let file = format!("{hero}\nstep = [{other}, {{ hp = 5, defense = 99, attack = {attack} }}]");
            assert_eq!(run(&file).json()["outcome"], outcome, "{file}");
            let screen = onehp(&format!("run - {HERO}"), &file);
            assert!(screen.answer().contains("no blow of the hero's can hurt it"), "{}", screen.out);
        }
    }
}

#[test]
fn a_written_order_keeps_the_only_reader_of_a_stat() {
    let file = "hero = { max_hp = 9, evasion = 1 }\n\
                step = [{ damage = 1 }, { attack = 5, hit_formula = 'eva > 0', optional = true }]";
    let folder = tempfile::tempdir().unwrap();
    onehp_in(folder.path(), "plan - --write best.toml", file).answer();
    assert_eq!(onehp_in(folder.path(), "run best.toml --json", "").json()["hp"], 8);
}

#[test]
fn a_long_sum_of_dice_is_answered_or_refused() {
    let sum = |terms: usize| format!("step = [{{ damage = '{}' }}]", vec!["1d6"; terms].join(" + "));
    let mean_hp = onehp("run - --json --set max_hp=40000", sum(5000)).json()["mean_hp"].as_f64().unwrap();
    assert!((mean_hp - (40_000.0 - 5000.0 * 3.5)).abs() < 1e-6, "{mean_hp}");
    onehp("run - --exact --set max_hp=40000", sum(200_000)).refuses(&["limit"]);
}

#[test]
fn a_count_after_a_name_is_refused_unless_it_is_part_of_the_name() {
    let trade = |gives: &str, takes: &str| run(json!({ "step": [{ "gives": gives }, { "takes": takes }] }).to_string());
    for gives in ["gold 5", "gold x5", "gold x 5", "gold×5", "gold：5"] {
        trade(gives, "gold: 5").refuses(&["step 1", "with no count"]);
    }
    trade("gold: 5", "gold 5").refuses(&["step 2", "with no count"]);
    trade("gold 9", "gold 5").refuses(&["with no count"]);
    trade("\"gold\": 5", "gold").refuses(&["quotes"]);
    run("hero.counters = 'flasks 3'\nstep = [{ heal = 'hero.flasks', do = 'hero.flasks -= 1' }]")
        .refuses(&["no count"]);
    trade("Key 1, Key 2", "Key 1").answer();
}

#[test]
fn a_monster_of_a_table_needs_its_hp_unless_the_step_has_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.csv"), "Name,HP,ATK\nWolf,,9\nRat,5,1").unwrap();
    let run = |steps: &str| {
        std::fs::write(folder.path().join("a.toml"), format!("monsters_file = 'all.csv'\nstep = [{steps}]")).unwrap();
        onehp_in(folder.path(), &format!("run a.toml {HERO}"), "")
    };
    run("{ monster = 'Wolf', hp = 5 }, { monster = 'Wolf' }").refuses(&["step 2", "its hp is empty", "row 2"]);
    run("{ monster = 'Wolf', hp = 5 }").answer();
    run("{ monster = 'Wolf', at = 1 }").answer();
}

#[test]
fn a_row_that_is_filtered_out_is_not_said_to_be_a_step() {
    let table = "Stage,Name,HP,ATK\n1,A,10,4\n1,C,5,1\n2,B,15,5";
    let notices =
        |stage| onehp(&format!("run - --json {HERO} --where Stage={stage}"), table).answer().contains("taken as");
    assert_eq!([1, 2].map(notices), [false, true]);
}
