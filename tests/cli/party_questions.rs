//! `best`, `min`, `sweep`, `check` and `plan` with parties, and with their rules for one hero.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::best::assert_close;
use crate::support::{onehp, onehp_in};

const DUO: &str = r#"
step = [{ name = "Ogre", hp = 18, damage = "1d6" }]

[[hero]]
name = "Knight"
max_hp = 10
attack = "1d4"
move = [{ name = "Dance", when = false, do = "self.hp -= 1" }]

[[hero]]
name = "Cleric"
max_hp = 6
attack = 1
counters = { slots = 2 }
move = [
  { name = "Mend", needs = "self.slots", when = false, target = "lowest(allies, it.hp)", do = "self.slots -= 1; target.hp += 7" },
  { name = "Raise", needs = "self.slots", when = false, target = "fallen(allies)", do = "self.slots -= 1; revive 3" },
]"#;
/// By a recursion over both HPs, the slots and the ogre's HP, in fractions.
const DUO_BEST: f64 = 0.712633460928165;

/// The wall strikes one archer in each round, and takes 1 from each. So n archers deal n + (n - 1) + … + 1.
const SIEGE: &str = r#"
hero = [{ name = "Archer", count = 2, max_hp = 1, attack = 1 }, { name = "Squire", count = 0, max_hp = 1, attack = 1 }]
step = [{ name = "Wall", hp = 10, damage = 1 }]"#;

/// Gives what `best` finds, having checked that a run of the scenario and one of the written advice agree with it.
#[track_caller]
fn best_and_written(scenario: &str) -> Value {
    let folder = TempDir::new().unwrap();
    let best = onehp_in(folder.path(), "best - --json --write advised.toml", scenario).json();
    for (file, figure) in [("-", "as_written"), ("advised.toml", "advised")] {
        let run = onehp_in(folder.path(), &format!("run {file} --exact --json"), scenario).json();
        assert_close(&run["survival"], best[figure].as_f64().unwrap());
    }
    best
}

#[test]
fn best_play_chooses_the_moves_of_every_hero() {
    let best = best_and_written(DUO);
    assert_close(&best["value"], DUO_BEST);
    assert!((0.7..DUO_BEST).contains(&best["advised"].as_f64().unwrap()), "{best}");
    let screen = onehp("best -", DUO);
    for part in ["the party survives", "Cleric: Mend when", "Knight.hp", "Cleric: Otherwise make the usual attack."] {
        assert!(screen.answer().contains(part), "{part} is not in {}", screen.out);
    }
}

#[test]
fn copies_share_their_advice_and_a_needless_move_names_its_hero() {
    let band = r#"
step = [{ hp = 12, damage = 1, target = "foes" }]
[[hero]]
name = "Absent"
count = 0
max_hp = 1
move = [{ name = "Hide", do = "self.hp -= 1" }]
[[hero]]
name = "Imp"
count = 2
max_hp = 1
attack = 1
move = [{ name = "Sulk", do = "self.hp -= 1" }, { name = "Blast", when = false, do = "hit 4" }]"#;
    let best = best_and_written(band);
    assert_eq!((&best["value"], &best["as_written"], &best["advised"]), (&json!(1.0), &json!(0.0), &json!(1.0)));
    assert_eq!(best["advice"], json!(["Imp: Blast whenever possible"]));
    assert_eq!(best["never_worth_taking"], json!(["Imp: Sulk"]));
}

#[test]
fn best_play_follows_a_target_as_it_is_written() {
    // The hero lives only by felling the archer first.
    let fight = |target: &str| {
        format!(
            "hero = {{ max_hp = 5, attack = 1, move = [{{ name = 'Smash', target = '{target}', do = 'hit 4' }}] }}
            step = [{{ pack = [{{ hp = 8, damage = 0 }}, {{ hp = 4, damage = 3 }}] }}]"
        )
    };
    assert_eq!(best_and_written(&fight("foes"))["value"], 0.0);
    assert_eq!(best_and_written(&fight("last(foes)"))["value"], 1.0);
}

#[test]
fn advice_for_a_step_reads_what_the_party_has() {
    let inns = r#"
hero = [{ max_hp = 6, counters = { gold = 1 } }, { max_hp = 6 }]
step = [
  { damage = "1d4" },
  { name = "Inn", optional = true, takes = "gold", heal = 4 },
  { damage = "1d4" },
  { name = "Hut", optional = true, takes = "gold", heal = 2 },
  { damage = "1d6" },
]"#;
    let advice = best_and_written(inns)["advice"].to_string();
    assert!(advice.contains("sum(heroes, it.hp)") && advice.contains("Skip Hut when party.gold == 0"), "{advice}");
}

#[test]
fn best_play_goes_on_when_the_first_hero_starts_fallen() {
    let best = best_and_written(&DUO.replace("max_hp = 10", "max_hp = 10\nhp = 0").replace("hp = 18", "hp = 6"));
    assert!(best["advice"].to_string().contains("Cleric: Raise"), "{best}");
    assert!(best["advised"].as_f64() > best["as_written"].as_f64(), "{best}");
}

#[test]
fn one_hero_is_advised_on_summons_and_on_moves_with_a_cooldown() {
    let ranger = r#"
monsters.Wolf = { hp = 4, damage = 2 }
step = [{ hp = 16, damage = "1d4" }]
[hero]
max_hp = 8
attack = 2
move = [
  { name = "Call", when = false, cooldown = 9, do = "summon Wolf" },
  { name = "Bolt", when = false, cooldown = 2, do = "hit 1d4 + 1" },
]"#;
    assert_eq!(best_and_written(ranger)["advice"], json!(["Call whenever possible", "Bolt whenever possible"]));
    assert!(onehp("best -", ranger).answer().contains("Otherwise make the usual attack."));
}

#[test]
fn advice_for_a_timeline_keeps_to_the_cooldown() {
    let timeline = |blows: &str| {
        format!(
            "hero.max_hp = 100
            step = [{{ name = 'Wall', at = 0, every = 5, until = 50, optional = true, cooldown = 30, reduce = '50%', lasts = 4 }}, {blows}]"
        )
    };
    let best =
        best_and_written(&timeline("{ at = 1, damage = 20 }, { at = 11, damage = 90 }, { at = 46, damage = 60 }"));
    assert_eq!(best["advice"], json!(["Take Wall only at 10 s and 45 s"]));

    // Whoever skips the first is dead, so until its cooldown is over nobody is asked.
    let best =
        best_and_written(&timeline("{ at = 1, damage = 100 }, { at = 11, damage = '1d40' }, { at = 36, damage = 40 }"));
    assert_close(&best["value"], 29.0 / 40.0);
    assert_eq!(best["advice"], json!(["Take Wall only at 0 s and 35 s"]));
}

#[test]
fn a_party_maximizes_a_total() {
    let folder = TempDir::new().unwrap();
    let best = onehp_in(folder.path(), "best - --maximize 'sum(heroes, it.hp)' --write out.toml --json", DUO).json();
    let run = onehp_in(folder.path(), "run out.toml --json", "").json();
    assert_close(&best["advised"], run["survival"].as_f64().unwrap() * run["mean_hp"].as_f64().unwrap());
    assert!(best["advised"].as_f64() > best["as_written"].as_f64(), "{best}");
    onehp("best - --maximize hero.hp", DUO).refuses(&["which hero"]);
}

#[test]
fn a_report_maps_the_best_move_only_where_two_hps_tell_the_state() {
    let has_a_map = |scenario: &str| {
        let folder = TempDir::new().unwrap();
        onehp_in(folder.path(), "report - -o page.html", scenario).answer();
        let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
        assert!(page.contains("Best play survives"));
        page.contains("The best move for each HP")
    };
    let duel = |moves: &str| {
        format!("hero = {{ max_hp = 9, attack = 2, move = [{moves}] }}\nstep = [{{ hp = 12, damage = '1d4' }}]")
    };
    let bolt = "{ name = 'Bolt', cooldown = 2, when = false, do = 'hit 1d6' }";
    assert!(has_a_map(&duel(bolt)));
    assert!(!has_a_map(&duel(&format!("{bolt}, {{ name = 'Jab', when = false, do = 'hit 1d4' }}"))));
    assert!(!has_a_map(DUO));
}

#[test]
fn min_finds_the_least_of_one_heros_key() {
    for (flags, command, figure) in [("", "run", "survival"), ("--best", "best", "value")] {
        let least = onehp(&format!("min Cleric.max_hp - --chance 70% --json {flags}"), DUO).json();
        assert_eq!((&least["key"], &least["proved"]), (&json!("Cleric.max_hp"), &json!(true)));
        let value = least["value"].as_i64().unwrap();
        for max_hp in 1..=value {
            let answer = onehp(&format!("{command} - --json --set Cleric.max_hp={max_hp}"), DUO).json();
            assert_eq!(answer[figure].as_f64().unwrap() >= 0.7, max_hp == value, "{flags} at {max_hp}");
        }
    }
    assert!(onehp("min Cleric.hp - --chance 1%", DUO).answer().contains("1 is the least from 1 up"));
    onehp("min max_hp -", DUO).refuses(&["Knight.max_hp"]);
    onehp("min Cleric.shield=-2..2 -", DUO).refuses(&["cannot be negative"]);
}

#[test]
fn min_finds_how_many_heroes_are_needed() {
    let least = |args: &str| onehp(&format!("min {args} - --json"), SIEGE).json();
    assert_eq!(least("Archer.count")["searched"], json!([1, 4]));
    assert_eq!(least("Squire.count")["searched"], json!([0, 2]));
    assert_eq!(least("Squire.count --set Archer.count=4")["value"], 0);
    assert_eq!(least("Archer.count --chance 50% --runs 100")["value"], 4);
}

#[test]
fn min_does_not_take_it_that_more_hp_helps_a_party() {
    // The ogre strikes whoever has less HP, and only the mage can win.
    let bait = r#"
hero = [{ name = "Bait", max_hp = 20, defense = 9 }, { name = "Mage", max_hp = 5, attack = 3 }]
step = [{ hp = 12, attack = 5, target = "lowest(foes, it.hp)" }]"#;
    let least = onehp("min Bait.max_hp - --json", bait).json();
    assert_eq!((&least["value"], &least["fails_above"][0][0]), (&json!(1), &json!(6)));
}

#[test]
fn a_sampled_min_tells_of_runs_that_were_cut_off() {
    let stalemate = "hero = { max_hp = 9, attack = 0, on_turn = 'hero.rage += 1d6; hero.hp += hero.rage' }
        step = [{ hp = 9, damage = 0 }]";
    let least = onehp("min attack=0..1 - --chance 50% --runs 20 --json", stalemate).json();
    assert!(least["value"] == 1 && least["notices"].to_string().contains("cut off"), "{least}");
    assert_eq!(onehp("min attack=1..2 - --chance 50% --runs 20 --json", stalemate).json()["notices"], json!([]));
}

#[test]
fn a_sweep_varies_the_keys_of_two_heroes() {
    let sweep = onehp("sweep - Archer.count=1..4 Squire.count=0..2 --json", SIEGE).json();
    assert_eq!(sweep["keys"], json!(["Archer.count", "Squire.count"]));
    for row in sweep["rows"].as_array().unwrap() {
        let heroes = row["Archer.count"].as_i64().unwrap() + row["Squire.count"].as_i64().unwrap();
        assert_eq!(row["survival"] == 1.0, heroes >= 4, "{row}");
    }
}

#[test]
fn a_heros_name_stays_text_in_a_sweep() {
    let named = |name: &str| SIEGE.replace("\"Archer\"", name);
    let csv = onehp(r#"sweep - '@A, "B".count=1..2' --csv"#, named(r#"'@A, "B"'"#));
    assert!(csv.answer().starts_with(r#""'@A, ""B"".count",outcome,"#), "{}", csv.out);
    let screen = onehp("sweep - 'A\u{1b}[2J.count=1..2'", named(r#""A\u001b[2J""#));
    assert!(!screen.answer().contains('\u{1b}'), "{}", screen.out);
}

#[test]
fn a_check_and_a_table_take_a_party() {
    let folder = TempDir::new().unwrap();
    let party = format!("expect = {{ survival = 1, hp = 1 }}\n{}", SIEGE.replace("count = 2", "count = 4"));
    fs::write(folder.path().join("party.toml"), party).unwrap();
    assert!(onehp_in(folder.path(), "check party.toml", "").answer().contains("1 passed"));

    fs::write(folder.path().join("keep.csv"), "name,hp,damage\nGate,15,1\n").unwrap();
    let least = onehp_in(folder.path(), "min Archer.count keep.csv --hero party.toml --json", "").json();
    assert_eq!(least["value"], 5);
}

#[test]
fn no_order_is_planned_for_a_party() {
    onehp("plan -", DUO).refuses(&["this is a party"]);
    onehp("min Knight.max_hp - --any-order", DUO).refuses(&["this is a party"]);
}

/// In each route the order matters only by the rule that its name tells.
#[test]
fn a_plan_for_one_hero_is_the_best_of_all_orders() {
    let fights = ["hp = 4, damage = 3", "hp = 10, damage = 2", "hp = 6, damage = 5"];
    let with_rest = [fights[1], fights[2], "wait = 9"];
    let routes = [
        ("a cooldown", "move = [{ cooldown = 9, do = 'hit 8' }]", "", with_rest),
        ("a timed shield", "on_start = 'self.shield += 9 * (self.hp == 40) for 3'", "", fights),
        (
            "turns of rage",
            "on_hit = 'if not target.hp { self.rage = 1 for 2 turns }', on_turn = 'hit 3 * self.rage'",
            "",
            fights,
        ),
        (
            "an ally",
            "on_start = 'if self.hp == 40 { summon Wolf }'",
            "rules.target = 'foes'\nmonsters.Wolf = { hp = 1, damage = 4 }",
            fights,
        ),
        (
            "a rule on death",
            "hp = 12",
            "rules.on_death = 'if self.is_hero and not self.used { self.used = 1; self.hp = 30 }'",
            fights,
        ),
        (
            "an ally who revives",
            "hp = 5, on_start = 'summon Imp'",
            "rules.target = 'foes'\nmonsters.Imp = { hp = 50, damage = 0, on_turn = 'each fallen(allies) { revive 7 }' }",
            fights,
        ),
    ];
    for (name, hero, more, steps) in routes {
        let in_order = |order: [usize; 3]| {
            let steps = order.map(|step| format!("{{ {} }}", steps[step])).join(", ");
            format!("hero = {{ max_hp = 40, attack = 2, {hero} }}\n{more}\nstep = [{steps}]")
        };
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let hps = orders.map(|order| onehp("run - --json", in_order(order)).json()["hp"].as_i64());
        let worst = (0..orders.len()).min_by_key(|&index| hps[index]).unwrap();
        let plan = onehp("plan - --json", in_order(orders[worst])).json();
        assert_eq!((plan["hp"].as_i64(), &plan["proved"]), (hps.into_iter().max().unwrap(), &json!(true)), "{name}");
        assert!(plan["hp"].as_i64() > hps[worst], "{name}: {hps:?}");
    }
}
