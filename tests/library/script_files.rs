//! Scripted scenarios in files, tables and the builder: what they are read as, and how they are written back.

use std::collections::HashMap;

use onehp::{Amount, Draft, Error, Hero, Loader, Move, Scenario, Step};
use serde_json::{Value, json};

const CAVE: &str = include_str!("../data/scripted.toml");

fn as_json(scenario: &Scenario) -> Value {
    serde_json::to_value(scenario).unwrap()
}

/// The first of `files`, which may name the others.
fn load(files: &[(&str, &str)]) -> Result<Draft, Error> {
    Loader::new().load(files[0].0, &mut files.iter().copied().collect::<HashMap<_, _>>())
}

#[test]
fn all_that_is_scripted_is_written_back() {
    let cave = Scenario::from_toml(CAVE).unwrap();
    assert_eq!(cave.notices(), [""; 0]);
    let toml = cave.to_toml();
    assert_eq!(as_json(&Scenario::from_toml(&toml).unwrap()), as_json(&cave));
    assert_eq!(Scenario::from_json(&as_json(&cave).to_string()).unwrap().to_toml(), toml);
    for part in [
        "on_turn = \"\"\"\n# Poison",
        "\n[[hero.move]]\n",
        "when = false",
        "\n[[step.pack.move]]\n",
        "[monsters.Witch]",
    ] {
        assert!(toml.contains(part), "{part} is not in:\n{toml}");
    }
}

#[test]
fn a_called_monster_fills_in_what_its_caller_lacks() {
    let cave = as_json(&Scenario::from_toml(CAVE).unwrap());
    let rats = &cave["step"][0]["pack"][0];
    assert_eq!((&rats["name"], &rats["count"], &rats["hp"]), (&json!("Rat"), &json!("1d2"), &json!(4)));
    let old_troll = &cave["step"][2];
    assert_eq!((&old_troll["hp"], &old_troll["counters"]), (&json!(12), &json!({ "rage": "level" })));
    assert_eq!(old_troll["move"][0]["name"], "Smash");
}

#[test]
fn vars_keep_the_names_that_scripts_use() {
    for name in ["move", "counters", "on_turn", "dealt", "end", "hit", "let", "each", "hero", "monster", "pack", "time"]
    {
        let trap = format!("hero = {{ max_hp = 20 }}\nstep = [{{ damage = '{name}..{name} + 1' }}]");
        let scenario = Scenario::from_toml(&format!("{trap}\n[vars]\n{name} = 2")).unwrap();
        assert_eq!(scenario.run().unwrap().hp(), Some(17), "{name}");
        assert_eq!(scenario.with(name, 5).unwrap().run().unwrap().hp(), Some(14), "{name}");

        let mut draft = load(&[("trap.toml", &trap)]).unwrap();
        draft.set(name, 7).unwrap();
        assert_eq!(draft.build().unwrap().run().unwrap().hp(), Some(12), "{name}");
    }
}

#[test]
fn a_var_that_only_something_scripted_reads_can_be_set() {
    for keys in [
        "do = 'let a = 1; if a { hit n }'",
        "gives = { gold = 'n' }",
        "gain_potions = 'n'",
        "while = 'hero.hp > n'",
        "hp = 1, move = [{ time = 'n' }]",
        "hp = 1, damage = 'monster.rage', counters = 'rage: n'",
        "pack = [{ hp = 1, damage = 1, crit_damage = 'n' }]",
        "monster = 'Rat' }]\nmonsters.Rat = { hp = 1, on_turn = 'hit n' }\n#",
    ] {
        let hero = "hero = { max_hp = 9, attack = 1, potions = { heal = 1, drink_at = 1 } }";
        let file = format!("{hero}\nstep = [{{ {keys} }}]");
        let mut draft = load(&[("a.toml", &file)]).unwrap();
        assert!(draft.clone().build().unwrap_err().to_string().contains("there is no var \"n\""), "{keys}");
        assert!(draft.set("a", 2).is_err(), "{keys}");
        draft.set("n", 2).unwrap();
        let scenario = draft.build().unwrap();
        assert_eq!(scenario.with("n", 11).is_err(), keys.contains("crit_damage"), "{keys}");
    }
}

#[test]
fn the_builder_makes_what_a_file_does() {
    let amount = |text: &str| text.parse::<Amount>().unwrap();
    let drink = Move::new("Drink").needs("hero.flasks").when("false").time(0).does("hero.flasks -= 1");
    let hero = Hero::new(9).counter("flasks", 2).add_move(drink).add_move(Move::new("Wait").weight(amount("0.5")));
    let rat = Step::fight(3).count(2).on_start("").on_turn("hit 1").on_hurt("hit dealt").on_death("end");
    let steps = [Step::pack([rat]).first(1.0), Step::new().does("hero.hp += 1").repeat_while("hero.hp < 9")];
    let built = Scenario::builder(hero.on_hit("hit 2").on_second("hit 3")).steps(steps).build().unwrap();
    let expected = json!({
        "format": 1,
        "hero": {
            "max_hp": 9, "counters": { "flasks": 2 }, "on_hit": "hit 2", "on_second": "hit 3",
            "move": [
                { "name": "Drink", "needs": "hero.flasks", "when": false, "time": 0, "do": "hero.flasks -= 1" },
                { "name": "Wait", "weight": "0.5" },
            ],
        },
        "step": [
            {
                "first": "100%",
                "pack": [{
                    "hp": 3, "count": 2, "on_start": "", "on_turn": "hit 1", "on_hurt": "hit dealt", "on_death": "end",
                }],
            },
            { "do": "hero.hp += 1", "while": "hero.hp < 9" },
        ],
    });
    assert_eq!(as_json(&built), expected);

    let refusal = |step| Scenario::builder(Hero::new(9).attack(1)).step(step).build().unwrap_err().to_string();
    assert!(refusal(Step::pack([])).contains("at least one"));
    assert!(refusal(Step::pack([Step::fight(1).deals(1).heals(2)])).contains("pack[1].heal"));
    assert!(refusal(Step::fight(1).add_move(Move::new("Bite").does("bite"))).contains("move[1].do"));
}

#[cfg(feature = "tables")]
mod tables {
    use super::*;

    const HERO: &str = "hero = { max_hp = 30, attack = 5 }";

    fn steps(scenario: &str, table: &str) -> Result<Value, Error> {
        let scenario = load(&[("a.toml", &format!("{HERO}\n{scenario}")), ("a.csv", table)])?.build()?;
        Ok(as_json(&scenario)["step"].take())
    }

    #[test]
    fn a_column_feeds_a_scripted_key_if_its_cells_suit_it() {
        let table = "Name,HP,ATK,Move,on_turn,Do,While\nRat,4,2,30,hit 1,Kill it fast,It is dark";
        let rat = json!([{ "name": "Rat", "hp": 4, "attack": 2, "on_turn": "hit 1" }]);
        assert_eq!(steps("steps_file = 'a.csv'", table).unwrap(), rat);
        let error = steps("steps_file = 'a.csv'\ncolumns.move = 'Move'", table).unwrap_err();
        assert!(error.to_string().contains("cannot hold moves"), "{error}");
    }

    #[test]
    fn a_template_tells_cells_from_blocks() {
        let table = "Name,HP,Damage,Regen,slam\nTroll,40,5,1+2,6\nRat,4,1,,\nPit,0,3,0,0";
        for (template, filled) in [
            ("monster.hp += {Regen} * 2", "monster.hp += (1+2) * 2"),
            ("if {Regen} { attack } else {attack}; hit {slam}", "if (1+2) { attack } else {attack}; hit 6"),
            ("if monster.hp < 9 { hit {slam}d{slam} }; each { end }", "if monster.hp < 9 { hit 6d6 }; each { end }"),
        ] {
            let steps = steps(&format!("steps_file = 'a.csv'\ncolumns.on_turn = '{template}'"), table).unwrap();
            assert_eq!([0, 1, 2].map(|row| steps[row]["on_turn"].as_str()), [Some(filled), None, None]);
        }
    }

    #[test]
    fn rows_are_packs_and_rests() {
        let scenario = "steps_file = 'a.csv'\ncolumns = { pack = 'Foes', do = 'Then', while = 'As long as' }\n\
                        monsters.Rat = { hp = 4, damage = 1 }";
        let table =
            "Name,Foes,Then,As long as\nNest,\"Rat: 2; Rat\",0,\nRest,0,\"hero.hp += 1 # sip\nhit 0\",hero.hp < 9";
        let steps = steps(scenario, table).unwrap();
        let rat = json!({ "name": "Rat", "hp": 4, "damage": 1 });
        assert_eq!((&steps[0]["pack"][0]["count"], &steps[0]["pack"][1]), (&json!(2), &rat));
        assert_eq!(steps[1], json!({ "name": "Rest", "do": "hero.hp += 1 # sip\nhit 0", "while": "hero.hp < 9" }));
    }

    #[test]
    fn a_pack_calls_rows_after_the_monsters_of_the_file() {
        let scenario = "monsters_file = 'a.csv'\ncolumns = { on_hit = 'Effect', counters = 'rage: {Rage}' }\n\
                        monsters.Rat = { hp = 1, damage = 1 }\nstep = [{ pack = 'Rat, Wolf: 2' }]";
        let table = "Name,HP,ATK,Effect,Rage\nRat,4,2,,\nWolf,9,3,hit monster.rage,2";
        let wolves = json!({
            "name": "Wolf", "count": 2, "hp": 9, "attack": 3, "counters": { "rage": 2 }, "on_hit": "hit monster.rage",
        });
        assert_eq!(
            steps(scenario, table).unwrap()[0]["pack"],
            json!([{ "name": "Rat", "hp": 1, "damage": 1 }, wolves])
        );

        for fault in ["hit monster.rgae", "hit ?", "hit oops"] {
            let error = steps(scenario, &table.replace("hit monster.rage", fault)).unwrap_err();
            assert!(error.to_string().contains("a.csv, cell D3"), "{error}");
        }
    }

    #[test]
    fn an_error_in_a_cell_marks_its_word() {
        for source in ["steps_file = 'a.csv'", "monsters_file = 'a.csv'\nstep = [{ pack = 'Rat' }]"] {
            for (column, cell, excerpt) in [
                ("Effect", "hit 1\nhit oops + 1", "hit oops + 1\n   |     ^^^^\n"),
                ("Effect", " hit 1; bite 2", "hit 1; bite 2\n   |        ^^^^\n"),
                ("hit {Effect} + hero.x", "3", "hit 3 + hero.x\n   |         ^^^^^^\n"),
            ] {
                let table = format!("Name,HP,ATK,Effect\nRat,4,2,\"{cell}\"");
                let error = steps(&format!("{source}\ncolumns.on_hit = '{column}'"), &table).unwrap_err();
                assert!(error.to_string().contains(excerpt), "{error}");
            }
        }
    }

    #[test]
    fn a_row_of_paths_still_describes_the_columns() {
        let table = "Name,HP,ATK\nmonster.name,monster.health,monster.power\nRat,4,2";
        assert_eq!(steps("steps_file = 'a.csv'", table).unwrap(), json!([{ "name": "Rat", "hp": 4, "attack": 2 }]));
    }
}
