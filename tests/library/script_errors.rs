//! Faults in scripts, moves, counters and packs: each is refused at its word, with the fix.

use std::time::{Duration, Instant};

use onehp::{ErrorKind, Scenario};
use serde_json::json;

/// Asserts that `file` is refused at the text `marked`, in words that have `part`.
#[track_caller]
fn assert_refused(file: &str, marked: &str, part: &str) {
    let read = if file.starts_with('{') { Scenario::from_json } else { Scenario::from_toml };
    let error = read(file).expect_err(file);
    let span = error.diagnostic().location().and_then(|location| location.span()).unwrap_or_else(|| panic!("{error}"));
    assert_eq!(&file[span], marked, "{error}");
    let said = format!("{} {}", error.diagnostic().summary(), error.diagnostic().help().unwrap_or_default());
    assert!(said.contains(part), "{part:?} is not in:\n{error}");
}

/// A fight, with these lines under `[hero]` and under `[[step]]`.
fn fight(hero: &str, step: &str) -> String {
    format!(
        "[vars]\nlevel = 3\n[define]\nleech = 'dealt / 2'\nsharp = 'hero.attack + 1'\n\
         [hero]\nmax_hp = 30\ncounters = {{ poison = 1, 'yellow key' = 1 }}\n{hero}\n[[step]]\n{step}\n"
    )
}

fn with_hero(lines: &str) -> String {
    fight(&format!("attack = '1d8'\n{lines}"), "hp = 20\ndamage = 3")
}

fn with_monster(lines: &str) -> String {
    fight("attack = 5", &format!("hp = 20\n{lines}"))
}

fn with_step(lines: &str) -> String {
    fight("attack = '1d8'", lines)
}

fn on_turn(script: &str) -> String {
    with_hero(&format!("on_turn = '''\n{script}'''"))
}

#[track_caller]
fn notices(file: &str) -> Vec<String> {
    Scenario::from_toml(file).unwrap_or_else(|error| panic!("{error}")).notices().to_vec()
}

#[test]
fn what_people_type_for_a_statement_gets_the_fix() {
    for (script, marked, part) in [
        ("hp -= 3", "hp", "`hero.hp` or `monster.hp`"),
        ("rage = 3", "rage", "`hero.rage`"),
        ("hero.poison++", "+", "`hero.poison += 1`"),
        ("hero.poison *= 2", "*", "`hero.poison = hero.poison * 2`"),
        ("hero.poison == 2", "=", "one `=` sets"),
        ("if hero.poison then hit 3", "then", "{ … }"),
        ("if hero.poison: hit 3", ":", "{ … }"),
        ("if hero.poison hit 3", "hit", "braces"),
        ("if hero.poison\n{ hit 3 }", "\n", "same line"),
        ("if(hero.poison, 1, 2)", ",", "{ … }"),
        ("if hero.poison { hit 3 } elif level { hit 2 }", "elif", "`else if`"),
        ("if hero.poison { hit 3 }; else { hit 2 }", "else", "no `;`"),
        ("if hero.poison && level { hit 3 }", "&", "`a and b`"),
        ("if !hero.poison { hit 3 }", "!", "`not a`"),
        ("if hero.poison = 1 { hit 3 }", "=", "write `==`"),
        ("if hero.poison { hit 3", "{", "never closed"),
        ("hit 3 }", "}", "closes no block"),
        ("hit max(1, 3\nhero.hp += 1", "hero", "close each `(`"),
        ("hit 3 hero.hp += 1", "hero", "`;`"),
        ("hit 3, hit 4", ",", "`;`"),
        ("hit 3 // ouch", "/", "`#`"),
        ("hit 3 if level", "if", "before a statement"),
        ("hit; end", ";", "needs its damage"),
        ("attack 2", "2", "stands alone"),
        ("Attack", "Attack", "did you mean `attack`"),
        ("heal 5", "heal", "`hero.hp += 5`"),
        ("me.hp += 1", "me.hp", "`self`, `target`"),
        ("hit enemy.hp", "enemy.hp", "write `monster.hp`"),
        ("let hero.rage = 1", ".", "without `let`"),
    ] {
        assert_refused(&on_turn(script), marked, part);
    }
}

#[test]
fn a_script_changes_only_what_it_may() {
    for (script, marked, part) in [
        ("hero.attack += 1", "hero.attack", "hero.bonus"),
        ("hero.potions -= 1", "hero.potions", "hero.flasks -= 1"),
        ("hero.max_hp += 1", "hero.max_hp", "gain_max_hp"),
        ("monster.count = 0", "monster.count", "cannot change"),
        ("monster.potions = 5", "monster.potions", "has no `potions`"),
        ("party.hp = 5", "party.hp", "has only counters"),
    ] {
        assert_refused(&on_turn(script), marked, part);
    }
}

#[test]
fn a_script_reads_only_what_has_a_value() {
    for (script, marked, part) in [
        ("hit 1 + levle", "levle", "`level`"),
        ("hit 1 + poison", "poison", "`hero.poison`"),
        ("hit 1 + hp", "hp", "`hero.hp`"),
        ("hit 1 + hero.posion", "hero.posion", "did you mean `hero.poison`"),
        ("hit 1 + monster.poison", "monster.poison", "separate counters"),
        ("hit 1 + hero.atk", "hero.atk", "`hero.attack`"),
        ("hit 1 + hero.level", "hero.level", "without `hero.`"),
        ("hit 1 + hero.yellow_key", "hero.yellow_key", "renamed"),
        ("hit 1 + monster.damage", "monster.damage", "[define]"),
        ("hit 1 + atk", "atk", "`hero.attack`"),
        ("hit max_hp / 2", "max_hp", "`hero.max_hp`"),
        ("hit 1 + dealt", "dealt", "`on_hurt` and `on_hit`"),
        ("hit 1 + leech", "1 + leech", "the define \"leech\""),
        ("hero.hp += 25%", "25%", "25% * hero.max_hp"),
        ("if hero.hp < 50% { end }", "hero.hp < 50%", "50% * hero.max_hp"),
        ("if 30% { end }", "30%", "d100 <= 30"),
        ("if 1/3 { end }", "1/3", "d3 == 1"),
        ("hit 1e19", "1e19", "1e18"),
        ("let level = 1", "level", "is a var"),
        ("hit 1 + x; let x = 1", "x", "may have no value"),
        ("let x = x + 1", "x", "may have no value"),
        ("if level { let x = 1 }; hit 2 * x", "x", "may have no value"),
        ("if level { let x = 1 } else if d2 == 1 { } else { let x = 2 }; hit x", "x", "may have no value"),
        ("each { let x = 1 }; hit x", "x", "may have no value"),
    ] {
        assert_refused(&on_turn(script), marked, part);
    }
}

#[test]
fn sound_scripts_get_no_notice() {
    for script in [
        "",
        "# only a remark; with { and é",
        "if level { let x = 1 } else if d2 == 1 { let x = 3 } else { let x = 2 }; hit x",
        "let x = 1d6; each { let x = x / 2; hit x }; hit x",
        "let atk = d20 + 5; let end = 2; let hit = atk >= 12; if hit { hit end }",
        "if level { attack }\n\n# otherwise\nelse { end };;",
        "hit max(1, # at least\n 2)\r\nhero.hp += 25% * hero.max_hp",
        "hero.next += 0.5; monster.slow = 1; hit (monster.slow)d6 + 0..hero.poison",
        "let x = 1; hit x - 2; hit hero.hp / 100; hit level - 5; hero.next += 1 / 2 - 1 / 4",
        "hero.xp += 10; hero.kills += 1; hero.poison2 = 1",
    ] {
        assert_eq!(notices(&on_turn(script)), [""; 0], "{script}");
    }
    assert_eq!(notices(&with_hero("on_hit = 'hero.hp += leech + dealt'")), [""; 0]);
    assert_eq!(
        notices(&with_monster("evasion = 12\naccuracy = 3\ndamage = 'monster.evasion + monster.accuracy'")),
        [""; 0]
    );
    let imp = "move = [{ do = 'each { hit monster.hp }; end' }]\non_hit = 'monster.hp += dealt - 1'";
    assert_eq!(notices(&with_monster(imp)), [""; 0]);
    assert_eq!(notices(&with_step("damage = '25% * hero.hp'\nheal = 'hero.hp / 16'")), [""; 0]);
}

#[test]
fn likely_slips_in_scripts_are_refused() {
    for (file, part) in [
        (on_turn("hero.hpp -= 3"), "did you mean `hero.hp`?"),
        (on_turn("hero.HP -= 3"), "did you mean `hero.hp`?"),
        (on_turn("hero.atk += 3"), "did you mean `hero.attack`?"),
        (on_turn("hero.posion = 3; hit hero.poison"), "did you mean `hero.poison`?"),
        (on_turn("monster.poison = 3; hit hero.poison"), "did you mean `hero.poison`?"),
        (on_turn("hero.hp += -3"), "`-=` lowers"),
        (on_turn("monster.next += -1"), "`-=`"),
        (on_turn("hero.hp += 1/16"), "rounded down"),
        (on_turn("hit 10-14+2"), "for a range write `10..14`"),
        (with_hero("move = [{ do = 'hit 1d4/1d4/1d8' }]"), "1d4 + 1d4 + 1d8"),
        (on_turn("monster.rage += 1"), "`monster.rage` is set but never read"),
        (with_step("do = 'monster.hp -= 1'"), "outside any fight"),
        (with_step("damage = '1 + monster.hp'"), "outside any fight"),
        (with_monster("damage = 1\ngives = { xp = 'monster.max_hp' }"), "outside any fight"),
        (with_monster("damage = 1\ndo = 'if hero.hp < 5 { end }'"), "outside any fight"),
        (with_step("gives = { gold = '1/2' }"), "rounded down"),
        (with_step("pack = [{ hp = 1, damage = '1d4/1d4/1d8' }]"), "pack[1].damage"),
    ] {
        let error = Scenario::from_toml(&file).expect_err(&file).to_string();
        assert!(error.contains(part), "{file}: {error}");
    }
    assert!(notices(&on_turn("hit 61-73"))[0].contains("`61..73`"));
    assert_eq!(notices(&on_turn("let max = 1; hit max(max, 2)")), [""; 0]);
}

#[test]
fn keys_read_only_the_state_that_they_may() {
    for (file, marked, part) in [
        (with_step("hp = '2 * monster.count'\ndamage = 1"), "monster.count", "only the heroes"),
        (with_monster("damage = 1\ncount = '1 + monster.hp'"), "monster.hp", "only the heroes"),
        (with_step("times = '1 + hero.poison'"), "hero.poison", "`while`"),
        (with_step("wait = 'hero.hp'"), "hero.hp", "before the run starts"),
        (with_hero("crit_damage = '2 + hero.poison'"), "hero.poison", "before the run starts"),
        (with_hero("shield = 'hero.hp'"), "hero.hp", "before the run starts"),
        (with_monster("damage = 1\ncounters = { rage = 'hero.hp' }"), "{ rage = 'hero.hp' }", "`on_start`"),
        (with_step("heal = '1 + dealt'"), "dealt", "`on_hurt` and `on_hit`"),
        (with_step("gives = { gold = 'hero.gems' }"), "{ gold = 'hero.gems' }", "nothing sets"),
        (with_step("takes = 'gems'\nheal = '1 + hero.gems'"), "hero.gems", "nothing sets"),
        (
            "hero = { max_hp = 'unlimited', hp = 5 }\nstep = [{ do = 'hit hero.max_hp' }]".into(),
            "hero.max_hp",
            "unlimited",
        ),
    ] {
        assert_refused(&file, marked, part);
    }
}

#[test]
fn nothing_rolls_where_it_must_not() {
    let rolling_pack = "pack = [{ hp = 1, attack = 2 }, { hp = 1, attack = '1d4' }]";
    for (file, marked, part) in [
        (with_hero("move = [{ when = 'd6 > 4' }]"), "'d6 > 4'", "`weight`"),
        (with_hero("move = [{ time = '1d4' }]"), "'1d4'", "hero.next += 1d4"),
        (with_hero("move = [{}, { weight = '2 * hero.attack' }]"), "hero.attack", "hero.move[2].weight"),
        (with_hero("move = [{ needs = 'sharp > 3' }]"), "sharp > 3", "\"1d8\""),
        (
            with_hero("defense = 'hero.attack'\ninterval = '1 + hero.defense'"),
            "hero.defense",
            "`hero.attack` is \"1d8\"",
        ),
        (fight("move = [{ when = 'monster.attack > 3' }]", rolling_pack), "monster.attack", "step 1"),
        (with_step("while = 'd2 == 1'"), "'d2 == 1'", "rolls"),
        (with_step("while = 'hero.attack > 3'"), "hero.attack", "rolls"),
        (with_step("gain_defense = 'hero.attack'"), "hero.attack", "rolls"),
        (with_step("gives = { gold = '2d6' }"), "{ gold = '2d6' }", "do = \"hero.gold += 2d6\""),
        (with_step("gain_potions = '1d2'"), "'1d2'", "rolls"),
        (with_monster("damage = 1\ncounters = 'rage: 1d4'"), "'rage: 1d4'", "on_start"),
    ] {
        assert_refused(&file, marked, part);
    }
}

#[test]
fn no_key_reads_itself() {
    assert_refused(&fight("attack = '1 + hero.attack'", ""), "hero.attack", "cannot read itself");
    assert_refused(&fight("attack = 'sharp'", ""), "sharp", "cannot read itself");
    let cycle = fight("attack = 'monster.defense'", "hp = 1\ndamage = 1\ndefense = '2 * hero.attack'");
    assert_refused(&cycle, "hero.attack", "`monster.defense` reads `hero.attack` reads `monster.defense`");

    // No one monster closes this chain.
    let pack = "pack = [{ hp = 1, attack = 'hero.attack' }, { hp = 1, attack = 1, defense = 'monster.attack' }]";
    assert_eq!(notices(&fight("attack = 'monster.defense'", pack)), [""; 0]);
}

#[test]
fn keys_stand_only_where_they_mean_something() {
    for (file, marked, part) in [
        (with_step("do = 'hit 1; attack'"), "attack", "outside any fight"),
        (with_monster("move = [{ do = 'if level { attack }' }]"), "attack", "no `attack` or `damage`"),
        (fight("on_hurt = 'attack'", ""), "attack", "the hero has no `attack`"),
        (with_step("damage = 1\non_turn = 'end'"), "'end'", "only `do` and `on_hit`"),
        (with_step("move = [{}]"), "[{}]", "no `hp`"),
        (with_step("at = 1\nwhile = true"), "true", "for routes"),
        (with_step("pack = [{ hp = 1, damage = 1 }]\ninterrupts = false"), "false", "has a `pack`"),
        (with_step("pack = 'Rat'\nmonster = 'Rat'\n[monsters.Rat]\nhp = 1\ndamage = 1"), "'Rat'", "has a `pack`"),
        (with_step("pack = [{ damage = 1 }]"), "{ damage = 1 }", "needs `hp`"),
        (with_step("pack = [{ hp = 7 }]"), "7", "needs `attack` or `damage`"),
        (with_step("pack = []"), "[]", "at least one"),
        (with_step("pack = ['Rat']"), "'Rat'", "one text"),
        (with_step("pack = [{ hp = 1, atack = 1 }]"), "atack", "`attack`"),
        (with_step("pack = [{ hp = 1, first = true }]"), "first", "on the step"),
        (with_step("pack = 'Rta: 2'\n[monsters.Rat]\nhp = 1"), "'Rta: 2'", "under [monsters]"),
        (with_step("[monsters.Rat]\ncount = 2"), "count", "on the step"),
        (with_step("[monsters.Rat]\non_turm = ''"), "on_turm", "`on_turn`"),
        (with_step("at = 0\nmonster = 'Rat'\n[monsters.Rat]\nmove = [{}]"), "'Rat'", "only moves"),
        (with_hero("move = [{ wehn = true }]"), "wehn", "`when`"),
        (with_hero("move = [{ damage = 3 }]"), "damage", "hit 2d6"),
        (with_hero("move = { do = 'end' }"), "{ do = 'end' }", "[[hero.move]]"),
        (with_hero("move = [{ time = -1 }]"), "-1", "free"),
        (with_hero("move = [{ weight = '1 - 2 * 3' }]"), "'1 - 2 * 3'", "negative"),
        (with_hero("move = [{ when = 0.5 }]"), "0.5", "`weight`"),
        (with_hero("move = [{ when = 'hero.hp = 3' }]"), "=", "`==`"),
        (with_hero("move = [{ needs = '1 + poison' }]"), "poison", "`hero.poison`"),
        (with_monster("damage = 1\ncounters = 'shield: 3'"), "'shield: 3'", "built in"),
    ] {
        assert_refused(&file, marked, part);
    }
    for file in [
        fight("on_start = ''", "hp = 1\non_death = ''"),
        fight("move = [{ weight = '30%', time = 0.25 }]", "hp = 1\nmove = [{}]"),
        with_step("damage = 1\non_hit = 'hero.poison += dealt'"),
        with_step("at = 1\noptional = true\ntakes = 'poison'\ngives = 'xp: max(1, hero.hp / 2), flasks'"),
    ] {
        assert_eq!(notices(&file), [""; 0]);
    }
}

#[test]
fn an_error_points_at_its_word_however_the_string_is_written() {
    let scripts = [
        r#""hit 1; # é\t\"\\ \u00e9 \U0001F600\n hit oops + 1""#,
        "'hit 1; hit oops # \\n'",
        "\"\"\"\n  hit 1 # \"é\"\n  hit \\\n     oops + 1\n\"\"\"",
        "'''\n\n  hit 1 # \\ ''é\n  hit oops'''",
    ];
    for script in scripts {
        for place in [
            "[hero]\nmax_hp = 1\non_turn",
            "[[hero.move]]\ndo",
            "[[step]]\n[[step.pack]]\n[[step.pack.move]]\ndo",
            "[monsters.Rat]\non_hit",
        ] {
            let file = format!("{place} = {script}\n");
            assert_refused(&file, "oops", "no var");
            assert_refused(&file.replace('\n', "\r\n"), "oops", "no var");
            assert_refused(&file.replace("oops", "?"), "?", "not an amount");
        }
    }
    assert_refused(r#"{"step": [{"do": " # \ud83d\ude00 \/ é\r\n hit oops"}]}"#, "oops", "no var");
    assert_refused(r#"{"step": [{"do": "hit \u006fops"}]}"#, r"\u006fops", "no var");
}

#[test]
fn an_error_in_a_called_monster_points_at_where_it_is_described() {
    let rat = "[monsters.Rat]\nhp = 3\nmove = [{}, { do = 'hit 1 + hero.fleas' }]";
    assert_refused(&with_step(&format!("monster = 'Rat'\n{rat}")), "hero.fleas", "step 1 (\"Rat\"), move[2].do");
    assert_refused(&with_step(&format!("pack = 'Rat: 2'\n{rat}")), "hero.fleas", "pack[1].move[2].do");
}

#[test]
fn the_checks_hold_for_another_value_too() {
    let file = fight("attack = 5\nmove = [{ when = 'hero.attack < hero.max_hp' }]\nhp = 9", "");
    let scenario = Scenario::from_toml(&file).unwrap();
    for (key, value, part) in [
        ("attack", "1d6", "rolls"),
        ("attack", "hero.attack", "itself"),
        ("defense", "hero.armor", "nothing sets"),
        ("max_hp", "unlimited", "unlimited"),
        ("on_turn", "hit oops", "no var"),
    ] {
        let error = scenario.with(key, value).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
    scenario.with("defense", "hero.poison").unwrap();
}

fn with_do(script: String) -> Result<Scenario, onehp::Error> {
    Scenario::from_json(&json!({ "hero": { "max_hp": 1 }, "step": [{ "do": script }] }).to_string())
}

#[test]
fn blocks_nest_64_deep() {
    let nested =
        |depth| format!("{}hit {}1{}{}", "if 1 { ".repeat(depth), "(".repeat(64), ")".repeat(64), "}".repeat(depth));
    with_do(nested(64)).unwrap();
    for depth in [65, 100_000] {
        assert_eq!(with_do(nested(depth)).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_pack_has_a_limit() {
    let error = Scenario::from_toml(&with_step(&format!("pack = 'Rat{}'", ", Rat".repeat(10_000)))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_script_of_a_megabyte_loads_without_a_hang() {
    let lines = |line: fn(usize) -> String| (0..30_000).map(line).collect::<String>();
    let start = Instant::now();
    with_do(lines(|n| format!("let a{n} = {n}; if a{n} {{ hit a{n} }}\n"))).unwrap();
    with_do(lines(|n| format!("hero.a{n} = hero.a{n}; hero.tally{n} = 1\n"))).unwrap();
    with_do(lines(|n| format!("if hero.hp == {n} {{ let a = 1 }} else ")) + "{ let a = 2 }; hit a").unwrap();
    with_do(lines(|n| format!("hero.a{n} = 1;")) + "hit 0" + &lines(|n| format!(" + hero.a{n}"))).unwrap();
    with_do(lines(|_| format!("if 1 {{}}{}", "\n".repeat(30))) + "?").unwrap_err();
    // In quadratic time, it would take many minutes.
    assert!(start.elapsed() < Duration::from_secs(60));
}
