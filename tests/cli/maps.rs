//! Maps, goals and steps with several ways in.

use serde_json::json;

use crate::support::{onehp, onehp_in};

const STEPS: &str = r#"
hero = { max_hp = 20, attack = 5 }
step = [
    { name = "Rat", tile = "r", hp = 9, damage = 3 },
    { name = "Bread", tile = "b", heal = 2 },
    { name = "Exit", tile = "E", goal = true },
]
"#;

/// A scenario file with these floors.
fn map(floors: &[&str]) -> String {
    let floors: Vec<_> = floors.iter().map(|floor| format!("'''\n{floor}\n'''")).collect();
    format!("map = [{}]{STEPS}", floors.join(", "))
}

#[test]
fn each_tile_is_a_step_in_reading_order() {
    let file = map(&["@rb\nr#>", "<rE"]);
    let shown = onehp("show - --json", &file).json();
    let names: Vec<_> = shown["step"].as_array().unwrap().iter().map(|step| &step["name"]).collect();
    assert_eq!(names, ["Rat (1F r1c2)", "Rat (1F r2c1)", "Rat (2F r1c2)", "Bread (1F r1c3)", "Exit (2F r1c3)"]);
    assert_eq!(shown["step"][2]["after_any"], json!(["Bread (1F r1c3)", "Exit (2F r1c3)"]));
    let plan = onehp("plan - --json", &file).json();
    assert_eq!((&plan["order"], &plan["hp"], &plan["listed_hp"]), (&json!([1, 4, 3, 5]), &json!(16), &json!(null)));
}

#[test]
fn a_map_is_the_same_however_it_was_saved() {
    let clean = map(&["#@rb#\n#r#.#\n##E.#"]);
    let expected = onehp("plan - --json", &clean).figures();
    assert_eq!(expected["hp"], 19);
    let emoji = clean.replace("\"r\"", "\"🐀\"").replace("#r", "#🐀").replace("@r", "@🐀").replace("\"b\"", "\"❤️\"");
    for file in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        map(&["\n    #@rb#\n    #r#.#\n    ##E.#\n    "]),
        map(&["#@rb#  \n#r#.#\n##E.# "]),
        map(&[" @rb \n r . \n  E. "]),
        emoji.replace("b#", "❤️#"),
    ] {
        assert_eq!(onehp("plan - --json", &file).figures(), expected, "{file}");
    }
}

#[test]
fn a_fault_in_a_map_has_its_row_and_column() {
    for (floors, parts) in [
        (&["@r.#\n.b.\n..E#"][..], &["row 2, column 4", "3 wide, and others are 4", ":3:3"][..]),
        (&["@r.#.\n.b.#\n..E#"], &["row 1, column 5", "5 wide, and others are 4"]),
        (&["@r\n\n.E"], &["row 2, column 1", "floors go in a list"]),
        (&["@r>", "<x\nE."], &["floor 2, row 1, column 2", "no step has the tile \"x\"", ":4:2"]),
        (&["@\tE"], &["row 1, column 2", "a tab"]),
        (&["@rE\n.@."], &["row 2, column 2", "a second start; the first is at row 1, column 1"]),
        (&[".rE"], &["no start"]),
        (&["@r#E"], &["row 1, column 4", "the goal \"Exit\" cannot be reached", ":2:4"]),
        (&["@r", ".E"], &["floor 2, row 1, column 2", "cannot be reached"]),
        (&["@EE"], &["row 1, column 3", "drawn a second time"]),
        (&["@r"], &["\"Exit\"", "not on the map"]),
        (&["@>", ".E"], &["floor 1, row 1, column 2", "floor 2 has no <"]),
        (&["@E>"], &["row 1, column 3", "no next floor"]),
        (&["@>>", "<E."], &["row 1, column 3", "a second >"]),
        (&["@E", " "], &["floor 2 is empty"]),
    ] {
        onehp("plan -", map(floors)).refuses(parts);
        onehp("plan -", map(floors).replace('\n', "\r\n")).refuses(parts);
    }
}

#[test]
fn a_fault_in_the_legend_points_at_its_step() {
    let file = map(&["@rbE"]);
    onehp("plan -", file.replace("\"r\"", "\"#\"")).refuses(&["\"Rat\"", "is a wall on every map"]);
    onehp("plan -", file.replace("\"r\"", "\"rr\"")).refuses(&["one character"]);
    onehp("plan -", file.replace("\"b\"", "\"r\"")).refuses(&["\"Bread\"", "already the tile of \"Rat\""]);
    onehp("plan -", STEPS).refuses(&["there is no map"]);
    onehp("plan -", file.replace("heal = 2", "goal = true")).refuses(&["a second goal"]);
    onehp("plan -", file.replace("goal = true", "goal = true, optional = true")).refuses(&["cannot be optional"]);
    onehp("plan -", map(&["@rrbE"]).replace("heal = 2", "heal = \"1d4\"")).refuses(&["has chance", ":7:"]);
}

#[test]
fn idle_tiles_get_a_notice() {
    let ran = onehp("plan -", map(&["@E#rr"]));
    assert!(ran.answer().starts_with("The best order ends with 20 HP (proved).\n\n"));
    assert!(ran.err.contains("row 1, column 4: this tile cannot be reached from the start, and neither can 1 more"));
    assert!(ran.err.contains("this tile is not on the map, so the step never happens"), "{}", ran.err);
}

#[test]
fn the_offers_of_a_shop_share_a_tile() {
    let file = r#"
        map = "@$E\n.r."
        hero = { max_hp = 20, attack = 3, counters = { gold = 5 } }
        step = [
            { name = "Blade", tile = "$", times = 2, takes = { gold = "2 + hero.n" }, gives = "n", gain_attack = 1 },
            { name = "Mail", tile = "$", times = 2, takes = { gold = "2 + hero.n" }, gives = "n", gain_defense = 1 },
            { name = "Rat", tile = "r", hp = 12, attack = 3 },
            { name = "Exit", tile = "E", goal = true },
        ]"#;
    let plan = onehp("plan - --json", file).json();
    assert_eq!((&plan["hp"], &plan["proved"]), (&json!(17), &json!(true)));
}

#[test]
fn questions_about_the_listed_order_point_to_a_plan() {
    let file = map(&["@rbE"]) + "expect.hp = 19";
    for command in ["run -", "run - --trace", "run - --each", "best -", "min max_hp -", "sweep - max_hp=5..6"] {
        onehp(command, &file).refuses(&["this is a map", "plan --write"]);
    }
    assert_eq!(onehp("min max_hp - --any-order --json", &file).json()["value"], 4);

    let folder = tempfile::tempdir().unwrap();
    onehp_in(folder.path(), "plan - --write route.toml", &file).answer();
    assert_eq!(onehp_in(folder.path(), "run route.toml --json", "").json()["hp"], 19);
}

#[test]
fn a_run_ends_with_the_goal() {
    let file = "hero.max_hp = 9\nstep = [{ damage = 1 }, { damage = 2, goal = true }, { damage = 50 }]";
    let ran = onehp("run - --json", file);
    assert_eq!(ran.json()["hp"], 6);
    assert!(ran.out.contains("the run ends with the goal step 2, and leaves out the step"), "{}", ran.out);
    assert_eq!(onehp("plan - --json", file).json()["order"], json!([2]));
    assert_eq!(onehp("best - --maximize hero.hp --json", file).json()["value"], 7.0);
    onehp("run - --explain 3", file).refuses(&["listed after the goal"]);
}

#[test]
fn a_step_that_never_opens_is_named() {
    let file = "hero.max_hp = 9\nstep = [{ name = 'A', after_any = 'B' }, { name = 'B', after_any = 'A' }]";
    let ran = onehp("plan -", file);
    assert!(ran.answer().starts_with("No order survives (proved): \"A\" must be taken, and no order opens it."));
    assert!(ran.out.contains("breaks an `after_any`"));
}

#[test]
fn a_table_gives_the_new_keys_by_named_columns() {
    let table = "name,damage,ways,end\nLeft,5,,\nRight,2,,\nExit,1,\"Left, Right\",yes\n";
    let plan = onehp("plan - --set max_hp=9 --column after_any=ways --column goal=end --json", table).json();
    assert_eq!((&plan["order"], &plan["hp"]), (&json!([2, 3]), &json!(6)));
}

#[test]
fn a_long_route_is_folded_by_floor() {
    let corridor = "r".repeat(35);
    let file = map(&[&format!("@{corridor}>"), &format!("<{corridor}E")]).replace("max_hp = 20", "max_hp = 500");
    let ran = onehp("plan -", file);
    assert!(ran.answer().contains("\n1–35       1F       105        395   Rat (r1c2), Rat (r1c3),"), "{}", ran.out);
    assert!(ran.out.contains("\n36–71      2F       105        290   Rat (r1c2),"), "{}", ran.out);
}

#[test]
fn a_report_leads_with_the_best_order() {
    let folder = tempfile::tempdir().unwrap();
    let report = |file: &str| {
        let json = onehp_in(folder.path(), "report - -o page.html --json", file).json();
        (json, std::fs::read_to_string(folder.path().join("page.html")).unwrap())
    };

    let (json, page) = report(&map(&["@r>", "<bE"]).replace("Rat", "<i>Rat"));
    assert_eq!((&json["hp"], &json["plan"]["hp"], &json["least"][0]["value"]), (&json!(19), &json!(19), &json!(4)));
    assert!(page.contains(">The best order ends with 19 HP (proved).</h1>") && !page.contains("<i>Rat"));
    assert_eq!(page.matches("<path class=\"trail\" d=\"M0.5 0.5L1.5 0.5M1.5 0.5L2.5 0.5\"").count(), 2);

    let (json, page) = report(&map(&["@rE"]).replace("max_hp = 20", "max_hp = 2"));
    assert_eq!(json["plan"], json!({ "hp": null, "proved": true }));
    assert!(page.contains(">No order survives (proved)") && page.contains("class=\"walls\""));

    // The JSON of a route that is no map stays about its listed order.
    let (json, page) = report(include_str!("../data/tower-floor.toml"));
    assert_eq!((&json["outcome"], &json["plan"]["hp"]), (&json!("stuck"), &json!(242)));
    assert!(page.contains(">The best order ends with 242 HP (proved).</h1>") && !page.contains("no value survives"));
}

#[test]
fn a_heal_that_must_be_taken_gets_one_of_its_ways_in() {
    let spring = "hero.max_hp = 9
        step = [
            { name = 'Thorns', damage = 5, optional = true },
            { name = 'Brook', damage = 3, optional = true },
            { name = 'Spring', heal = 1, after_any = ['Thorns', 'Brook'] },
        ]";
    let plan = onehp("plan - --json", spring).json();
    assert_eq!((&plan["order"], &plan["hp"], &plan["proved"]), (&json!([2, 3]), &json!(7), &json!(true)));
}
