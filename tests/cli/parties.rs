//! Parties with known answers, mistakes in them, and those that are too large. `tests/oracle` holds the rules at random.

use serde_json::Value;

use crate::support::{Ran, onehp};

/// Ann has 10 HP, and Bob 20.
const PAIR: &str =
    "hero = [{ name = 'Ann', max_hp = 10, attack = 2 }, { name = 'Bob', max_hp = 20, attack = 2, defense = '1d2' }]\n";

fn cases(json: &str) -> Vec<Value> {
    serde_json::from_str(json).expect("JSON")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn run_pair(flags: &str, rest: &str) -> Ran {
    onehp(&format!("run - --json {flags}"), format!("{PAIR}{rest}"))
}

#[test]
fn each_rule_has_its_exact_answer() {
    for case in cases(include_str!("../data/party-rules.json")) {
        let run = onehp("run - --json", case["scenario"].to_string()).json();
        assert_eq!(run["exact"], true, "{case}");
        for (field, known) in case["answer"].as_object().expect("fields") {
            assert!((number(&run[field]) - number(known)).abs() < 1e-12, "{case}: {}", run[field]);
        }
    }
}

#[test]
fn a_sample_of_each_game_has_its_answer() {
    /// Over four standard deviations of a share of 10,000 runs.
    const SLACK: f64 = 0.021;
    for case in cases(include_str!("../data/parties-answers.json")) {
        let measure = case.get("measure").map_or(String::new(), |amount| format!("--measure {amount} --all"));
        let run = onehp(&format!("run tests/data/parties/{} --runs 10000 --json {measure}", case["file"]), "").json();
        for field in ["survival", "nobody_falls"].into_iter().filter(|&field| case.get(field).is_some()) {
            assert!((number(&run[field]) - number(&case[field])).abs() < SLACK, "{case}: {}", run[field]);
        }
        if let Some(known) = case.get("measure_all") {
            let [low, high] = [0, 1].map(|end| number(&run["measure"]["interval"][end]));
            assert!((number(&run["measure"]["mean"]) - number(known)).abs() < high - low, "{case}: {}", run["measure"]);
        }
    }
}

#[test]
fn a_mistake_is_shown_at_its_word_with_the_fix() {
    let in_a_move = |keys: &str| format!("[[step]]\nhp = 9\nmove = [{{ {keys} }}]");
    let mistakes = [
        ("[[step]]\ndo = 'each heroes { self.hp += 1 }'".to_owned(), "self.hp", "`target` is each one"),
        ("[[step]]\ndamage = 'count(allies)'".to_owned(), "allies", "write `heroes`"),
        ("[[step]]\ndo = 'hero.hp += 1'".to_owned(), "hero.hp", "each heroes"),
        ("[[step]]\nwhile = 'hero.hp > 3'\ndamage = 1".to_owned(), "hero.hp", "sum(heroes, it.hp)"),
        ("[[step]]\ntarget = 'Bob'\nheal = 1\ndo = 'target.hp = 1'".to_owned(), "target.hp", "each random(heroes)"),
        (in_a_move("do = 'hit 2 * foes'"), "foes", "count(foes)"),
        (in_a_move("do = 'hit lowest(foes where it.hp, it.hp)'"), "lowest", "sum(lowest(…), it.hp)"),
        (in_a_move("do = 'hit Anne.hp'"), "Anne.hp", "`Ann.hp`"),
        (in_a_move("do = 'each Bobb { hit 1 }'"), "Bobb", "`Bob`"),
        (in_a_move("do = 'each foes { it.hp -= 1 }'"), "it.hp", "write `target`"),
        (in_a_move("do = 'hit it.hp'"), "it.hp", "foes where it.hp"),
        (in_a_move("target = 'foes where count(random(foes))'"), "random", "random(foes where"),
        (in_a_move("target = 'random(foes) where it.hp'"), "random", "random(foes where"),
        (in_a_move("target = 'foes where it.hp < d6'"), "it.hp < d6", "let n = d4"),
        (in_a_move("target = 'lowest(foes, hp)'"), "hp", "`it.hp`"),
        (in_a_move("do = 'target.hp -= 1 for 2'"), "for", "add to a counter"),
        (in_a_move("do = 'self.place = 2'"), "self.place", "counters = { place = 0 }"),
        (in_a_move("do = 'summon Rta'") + "\n[monsters.Rat]\nhp = 1\ndamage = 1", "Rta", "\"Rat\""),
        (in_a_move("do = 'bleeed'") + "\n[scripts]\nbleed = 'self.hp -= 1'", "bleeed", "`bleed`"),
        (in_a_move("do = 'ping'") + "\n[scripts]\nping = 'pong'\npong = 'hit 1; ping'", "ping", "repeat 3"),
    ];
    for (rest, word, fix) in mistakes {
        let refused = run_pair("", &rest);
        refused.refuses(&[fix]);
        let lines: Vec<_> = refused.err.lines().collect();
        let carets = lines.iter().position(|line| line.contains('^')).expect("a word is marked");
        let marked = lines[carets - 1].chars().zip(lines[carets].chars()).filter(|&(_, mark)| mark == '^');
        assert_eq!(marked.map(|(letter, _)| letter).collect::<String>(), word, "{}", refused.err);
    }
}

#[test]
fn what_only_a_run_shows_is_refused_by_both_methods() {
    let faults = [
        ("target = 'lowest(foes, it.defense)'", "nothing in a group may"),
        ("target = 'random(foes, it.hp - 15)'", "is negative"),
        ("target = 'foes where 1 / (it.hp - 10) > 0'", "division by zero"),
        ("count = 2\ndefense = 'sum(others, it.defense)'", "cannot read itself"),
    ];
    for (keys, cause) in faults {
        for method in ["--exact", "--runs 10"] {
            run_pair(method, &format!("[[step]]\nhp = 9\ndamage = 1\n{keys}")).refuses(&[cause]);
        }
    }
}

#[test]
fn a_name_of_the_file_hides_a_built_in_word() {
    let hp_after = |text: &str| number(&onehp("run - --json", format!("{text}\n")).json()["mean_hp"]);
    assert_eq!(
        hp_after(
            "vars.heroes = 2\ndefine.'sum(a, b)' = 'a + b'\nhero.max_hp = 9\nstep = [{ damage = 'sum(heroes, 3)' }]"
        ),
        4.0
    );
    assert_eq!(hp_after("vars.for = 2\nhero.max_hp = 9\nstep = [{ do = 'hero.hp -= 1 + for' }]"), 6.0);
    assert_eq!(
        hp_after(
            "hero.max_hp = 9\nstep = [{ do = 'hero.place += 3; hero.initiative = 2; hit hero.place + hero.initiative' }]"
        ),
        4.0
    );
    assert_eq!(hp_after("scripts.'revive(n)' = 'hero.hp -= n'\nhero.max_hp = 9\nstep = [{ do = 'revive(2)' }]"), 7.0);
    assert_eq!(
        hp_after("hero = [{ max_hp = 9 }, { name = 'party', max_hp = 5 }]\nstep = [{ damage = 'party.max_hp - 4' }]"),
        12.0
    );
}

#[test]
fn a_step_is_not_for_a_hero_who_is_revived_during_it() {
    let pair = "hero = [{ max_hp = 5, on_death = 'each fallen(others) { revive 6 }' }, { max_hp = 9, hp = 0 }]";
    for target in ["", "target = 'heroes'"] {
        let run = onehp("run - --json", format!("{pair}\n[[step]]\ndamage = 5\nheal = 2\n{target}")).json();
        assert_eq!(run["hp"], 6);
    }
}

#[test]
fn a_rule_strikes_the_hero_of_an_outer_each() {
    let run = run_pair(
        "",
        "rules.on_round = 'each Bob { each monsters { hit 1 } }'\nstep = [{ hp = 4, count = 2, damage = 0 }]",
    )
    .json();
    assert_eq!([&run["heroes"][0]["mean_hp"], &run["heroes"][1]["mean_hp"]], [10.0, 19.0]);
}

#[test]
fn the_summoned_who_fight_on_for_ever_are_stuck() {
    let text = "hero = { max_hp = 1, on_death = 'summon Imp' }\nmonsters.Imp = { hp = 1, defense = 1, damage = 0 }\n\
                step = [{ hp = 1, attack = 1 }]";
    let run = onehp("run - --json", text).json();
    assert_eq!([&run["stuck"], &run["death"], &run["heroes"][0]["falls"]], [1.0, 0.0, 1.0]);
}

#[test]
fn the_least_chance_that_nobody_falls_is_not_zero() {
    let run = run_pair("", "step = [{ target = 'Ann', damage = '10 * (d2 - 1)', times = 50 }]").json();
    assert!((number(&run["nobody_falls"]) / 0.5_f64.powi(50) - 1.0).abs() < 1e-9, "{}", run["nobody_falls"]);
}

#[test]
fn a_plan_keeps_a_step_that_it_leaves_out_if_only_that_has_an_initiative() {
    let text = "hero = { max_hp = 9, attack = '5 + self.initiative' }\n\
                step = [{ hp = 5, damage = 1, initiative = 1, optional = true }, { hp = 6, damage = 2 }]";
    assert_eq!(onehp("plan - --json", text).json()["hp"], 7);
}

#[test]
fn a_hero_falls_in_a_fight_that_never_ends() {
    // Ann cannot be hurt. Bob is likely to outlast the waves after which the exact method knows that the fight is endless.
    let text = "hero = [{ max_hp = 1, attack = 0, defense = 9 }, { max_hp = 3 }]\nstep = [{ hp = 1, attack = 1, hit_chance = '1%' }]";
    let run = onehp("run - --json --exact", text).json();
    assert_eq!(
        [&run["stuck"], &run["nobody_falls"], &run["heroes"][0]["falls"], &run["heroes"][1]["falls"]],
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn turns_without_end_are_stuck_and_summons_without_end_are_refused() {
    for method in ["--exact", "--runs 2"] {
        let again = run_pair(method, "[[step]]\nhp = 9\ndamage = 0\non_turn_end = 'self.next = 0'").json();
        assert_eq!(again["stuck"], 1.0);
        let swarm = "[monsters.Rat]\nhp = 9\ndamage = 0\non_start = 'self.next = 1e6'\n\
                     [[step]]\nhp = 99\non_turn = 'repeat 1e9 { summon Rat }'";
        run_pair(method, swarm).refuses(&["1e4 fighters", "count(allies) < 6"]);
    }
    onehp("run -", "hero = { max_hp = 1, count = 10001 }\nstep = [{ damage = 1 }]").refuses(&["1e4 heroes"]);
}

#[test]
fn a_column_of_a_new_key_that_is_about_something_else_is_unused() {
    let run =
        onehp("run - --json --set max_hp=20 --set attack=1", "Name,HP,ATK,Target,Cooldown\nRat,3,1,Single,2\n").json();
    assert_eq!(run["hp"], 18);
}
