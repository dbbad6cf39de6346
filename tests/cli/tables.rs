//! Text tables, and the ways in which a scenario uses tables.

use std::fs;

use crate::support::{Ran, onehp, onehp_in};

const HERO: &str = "--set max_hp=9000 --set attack=120 --set defense=30";
const HEADER: &str = "name,hp,attack,defense\n";
const ROWS: &str = "Slime,200,60,0\nBat,350,90,10\nSkeleton,1500,140,20\nOgre,2400,210,45\n";
/// What `ROWS` leave of `HERO`.
const LEFT: i64 = 1670;

fn table(text: impl AsRef<[u8]>, flags: &str) -> Ran {
    onehp(&format!("run - --json {HERO} {flags}"), text)
}

/// The HP that a table costs `HERO`.
#[track_caller]
fn cost(text: &str) -> i64 {
    9000 - table(text, "").json()["hp"].as_i64().expect("certain survival")
}

/// Runs `onehp` in a new folder that holds `files`.
pub fn among(files: &[(&str, &str)], args: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    onehp_in(folder.path(), args, "")
}

#[track_caller]
pub fn assert_notice(ran: &Ran, part: &str) {
    ran.answer();
    assert!(ran.err.contains(part), "{part:?} is not in:\n{}", ran.err);
}

/// Asserts that a table gives the answer of the TOML steps `steps`.
#[track_caller]
fn assert_means(text: &str, steps: &str) {
    assert_eq!(table(text, "").figures(), table(format!("step = [{steps}]"), "").figures(), "{text}");
}

#[test]
fn saved_files_give_their_known_answers() {
    let run = |file: &str, hero: &str| onehp(&format!("run tests/data/tables/{file} --json {hero}"), "").json();
    for file in ["clean.csv", "korean-cp949.csv", "unicode-text.txt", "total-row.csv", "type-row.csv"] {
        assert_eq!(run(file, HERO)["hp"], LEFT, "{file}");
    }
    for file in ["crit-in-percent.csv", "crit-decimal-comma.csv"] {
        let answer = run(file, "--set max_hp=45 --set attack=10");
        assert!((answer["survival"].as_f64().unwrap() - 0.9940478515625).abs() < 1e-12, "{file}");
        assert!((answer["mean_hp"].as_f64().unwrap() - 13.071760134786643).abs() < 1e-9, "{file}");
    }
    assert_eq!(run("percent-cell.xlsx", "--set max_hp=1000")["hp"], 410);
    assert_eq!(run("clock-cell.xlsx", "--set max_hp=1000 --set regen.amount=5")["hp"], 205);
}

#[test]
fn the_example_sheet_is_the_same_in_every_role() {
    let survival = |args: &str| onehp(&format!("run --json {args}"), "").json()["survival"].as_f64().unwrap();
    let stage = survival("examples/stage.toml");
    assert_eq!(survival("examples/monsters.csv --hero examples/stage.toml"), stage);
    assert_eq!(survival("examples/monsters.xlsx --hero examples/stage.toml"), stage);
    assert!(survival("examples/stage.toml --set level=10") < 0.95);
    assert!(survival("examples/stage.toml --set level=11") > 0.95);
}

#[test]
fn separators_line_ends_and_layouts() {
    let clean = format!("{HEADER}{ROWS}");
    let shifted: String = clean.lines().map(|line| format!(",,{}\n", line.replacen(',', ",,", 1))).collect();
    let forms = [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        format!("sep=:\n{}", clean.replace(',', ":")),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        format!("Floor 1; draft; v2\nHP,100,ATK,12\n\n{}", clean.replace('\n', "\n,,,\n")),
        format!(",Stats,,\n{clean}"),
        format!("name,Stats,,\n,hp,attack,defense\n{ROWS}"),
        format!("이름,체력,공격력,방어력\n{HEADER}string,int32,int,float\n{ROWS}"),
        format!("{HEADER}Shown in game,Life at the start,Damage per blow,Taken off blows\n{ROWS}"),
        format!("```csv\n{clean}# the end\n```\n"),
        clean.replace("Skeleton", &format!("Floor 2\n{HEADER}Skeleton")),
        clean.replace("Ogre", "\"Ogre,\n\"\"the big\"\"\""),
        format!(",,,\n{shifted}"),
        format!("{HEADER},pts,pts/hit,-\n{ROWS}"),
        format!("{HEADER}:--,--:,--:,--:\n{ROWS}").replace(',', " | "),
    ];
    for form in forms {
        assert_eq!(table(&form, "").json()["hp"], LEFT, "{form}");
    }
}

#[test]
fn encodings() {
    let name = |bytes: &[u8], flags| table(bytes, flags).json()["steps"][0]["name"].clone();
    let text = |name: &str| format!("name,damage\r\n{name},5\r\n");
    let legacy = [
        (encoding_rs::EUC_KR, "해골 궁수와 슬라임"),
        (encoding_rs::SHIFT_JIS, "スライムの王"),
        (encoding_rs::WINDOWS_1252, "Araignée géante"),
        (encoding_rs::WINDOWS_1251, "Большой скелет"),
    ];
    for (encoding, word) in legacy {
        assert_eq!(name(&encoding.encode(&text(word)).0, ""), word);
    }
    assert_eq!(name(&encoding_rs::GBK.encode(&text("骷髅")).0, "--encoding cp936"), "骷髅");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>();
        assert_eq!(name(&wide(&text("쥐")), ""), "쥐");
        assert_eq!(name(&wide("[[step]]\nname = '쥐'"), ""), "쥐");
        assert_eq!(name(&wide(r#"{"step": [{"name": "쥐"}]}"#), ""), "쥐");
    }
    let unmarked: Vec<u8> = text("쥐").encode_utf16().flat_map(u16::to_le_bytes).collect();
    table(&unmarked, "").refuses(&["--encoding"]);
    assert_eq!(name(&unmarked, "--encoding utf-16le"), "쥐");
    let with_total = encoding_rs::GBK.encode("name,damage\n狼,20\n狼,30\n合计,50").0;
    table(&with_total, "").refuses(&["--encoding", "row 4"]);
    assert_eq!(table(&with_total, "--encoding gbk").json()["hp"], 9000 - 50);
    // So few letters can be guessed wrongly, which must not cost the column.
    let short = encoding_rs::GBK.encode("HP,ATK,防\n200,60,100").0;
    table(&short, "").refuses(&["--encoding"]);
    let short = encoding_rs::GBK.encode("HP,ATK,防御\n200,60,100").0;
    assert_eq!(table(&short, "--encoding gbk").json()["hp"], 9000 - 9 * 30);
    table(b"name,damage\n\xc1\xe3,5\n", "--encoding utf-8").refuses(&["line 2 is not UTF-8"]);
    table(b"[[step]]\n\nname = '\xc1\xe3'", "").refuses(&["line 3 is not UTF-8"]);
    table(text("Rat"), "--encoding klingon").refuses(&["no encoding \"klingon\""]);
}

#[test]
fn headers_in_common_spellings() {
    let headers = [
        "NAME,MaxHP,Atk_Power,Defence",
        "Monster,Health,Attack Power,Armor",
        "Monster Name,Hit Points,base-atk,DEF.",
        "이름,최대 체력,공격력,방어력",
        "몬스터,체력(HP),ＡＴＫ,방어력/DEF",
        "name:string,hp:int,atk:int,def:int",
    ];
    for header in headers {
        assert_eq!(table(format!("{header}\n{ROWS}"), "").json()["hp"], LEFT, "{header}");
    }
    assert_means("Time (ms),Damage,Heal %\n1500,3000,10", "{ at = 1.5, damage = 3000, heal = '10%' }");
    assert_means(
        "HP (k),ATK,Evasion,ATK+\n1.5,40,20%,3",
        "{ hp = 1500, attack = 40, dodge_chance = 0.2, gain_attack = 3 }",
    );
}

#[test]
fn columns_can_be_named() {
    let odd = format!("name,Vitality,attack,defense\n{ROWS}");
    table(&odd, "").refuses(&["no column is known to hold `hp`", "\"Vitality\"", "--column hp="]);
    assert_eq!(table(&odd, "--column hp=vitality").json()["hp"], LEFT);
    table(&odd, "--column hp=Vitalty --column defense=").refuses(&["no column \"Vitalty\"", "mean \"Vitality\""]);
    table(&odd, "--column health=Vitality").refuses(&["did you mean `hp`"]);
    let scenario = "steps_file = 'odd.csv'\ncolumns = { hp = 'Vitality' }";
    let ran = among(&[("a/odd.csv", &odd), ("a/s.toml", scenario)], &format!("run a/s.toml --json {HERO}"));
    assert_eq!(ran.json()["hp"], LEFT);

    let twice = "HP,MaxHP,ATK,Time\n120,240,40,3\n";
    table(twice, "").refuses(&["A (\"HP\") and B (\"MaxHP\") both mean `hp`", "row 1"]);
    let chosen = table(twice, "--column hp=MaxHP --column at=");
    assert_eq!(chosen.json()["hp"], 8990);
    assert_notice(&chosen, "columns not used: \"HP\", \"Time\"");
    table("Time,Pain\n3,50\n", "").refuses(&["no column is known to hold `damage`", "\"Pain\""]);
    table("Who,What\nRat,3\n", "").refuses(&["no header", "\"Who\", \"What\"", "--column"]);
}

#[test]
fn numbers_in_any_notation() {
    for (text, damage) in [
        ("damage,name\n\"1,500\",a", 1500),
        ("damage\tname\n1,500\ta", 1500),
        ("damage;name\n1.500;a", 1500),
        ("damage;name\n1.500,0;a", 1500),
        ("damage;name\n1\u{a0}500;a", 1500),
        ("damage;name\n1'500;a", 1500),
        ("damage;wait\n1,500;0.5", 1500),
        ("damage\twait\n1.500\t0,5", 1500),
        ("damage,wait\n12.000,0.5", 12),
        ("damage,name\n12.0,a", 12),
        ("damage,name\n1.5E+03,a", 1500),
        ("damage,name\n１５,a", 15),
        ("damage,name\n114.99999999999999,a", 115),
        ("damage,name\n\"min(1,500)\",a", 1),
    ] {
        assert_eq!(cost(text), damage, "{text}");
    }
    assert_means("time;damage\n1,500;1\n0:02,5;1\n3 s;1", "{at=1.5, damage=1}, {at=2.5, damage=1}, {at=3, damage=1}");
    assert_notice(&table("damage;name\n1.500;a", ""), "1.500 is 1500");
    for text in ["damage,name\n1.500,a", "damage;name\n1,500;a", "time\tdamage\n1,500\t3"] {
        table(text, "").refuses(&["could be 1500 or 1.5", "cell A2"]);
    }
}

#[test]
fn chances_are_decided_for_each_column() {
    let steps = "{ damage = 10, crit_chance = 0.01, crit_damage = 1.5 }, { damage = 20, crit_chance = 0.05 }";
    for rows in ["10,1%,150%\n20,5 %", "10,1,150\n20,5", "10,0.01,1.5\n20,.05", "10,0.01,x1.5\n20,5%"] {
        assert_means(&format!("damage,crit,crit damage\n{rows}"), steps);
    }
    assert_means("damage,crit (%)\n10,0.5", "{ damage = 10, crit_chance = 0.005 }");
    assert_means("damage,치명타 확률(만분율)\n10,50", "{ damage = 10, crit_chance = 0.005 }");
    assert_means(
        "name,damage,crit\na,10,0.5\nb,10,0.75\nTotal,20,1.25",
        "{ name = 'a', damage = 10, crit_chance = 0.5 }, { name = 'b', damage = 10, crit_chance = 0.75 }",
    );
    assert_notice(&table("damage,crit\n10,5", ""), "\"crit\" is read in percent: 5 is 5%");
    table("damage,crit\n10,1", "").refuses(&["could be 1% or 100%"]);
    table("damage,crit\n10,500", "").refuses(&["cell B2: \"500\"", "not from 0% to 100%"]);
}

#[test]
fn yes_and_no() {
    for (yes, no) in [("yes", "no"), ("Y", "N"), ("TRUE", "FALSE"), ("1", "0"), ("O", "X"), ("예", "아니오"), ("x", "")]
    {
        assert_eq!(cost(&format!("hp,atk,first\n1,31,{yes}\n1,50,{no}")), 1, "{yes}");
    }
    assert_eq!(cost("체력,공격력,선공\n1,31,X"), 0);
    table("hp,atk,first\n1,31,x", "").refuses(&["could be yes or no"]);
}

#[test]
fn a_zero_that_does_not_apply_is_left_out() {
    let header =
        "time,hp,atk,damage,def,count,times,interval,hits,first,heal,crit,crit_damage,every,reduce,lasts,takes\n";
    assert_means(
        &format!(
            "{header}0,0,0,50,0,0,1,0,1,0,0,0,0,0,0,0,0\n0,240,40,0,0,1,1,0,1,no,0,0,0,0,0,0,-\n0,0,0,0,0,0,1,0,0,0,7"
        ),
        "{ damage = 50 }, { hp = 240, attack = 40 }, { heal = 7 }",
    );
    assert_means(
        &format!("{header}0,0,0,0,0,0,1,0,0,0,0,0,0,0,50%,9,0\n5,0,0,50,0,0,1,0,1,0,0,0,0,0,0,0,0"),
        "{ at = 0, reduce = 0.5, lasts = 9 }, { at = 5, damage = 50 }",
    );
    assert_eq!(cost("damage,hit_chance\n50,0"), 0);
    // With this formula, an attack of 0 still hurts.
    let files =
        [("t.csv", "hp,atk,damage,heal\n30,0,0,0\n0,0,0,0"), ("h.toml", "rules.attack_formula = 'max(1, atk)'")];
    assert_eq!(among(&files, "run t.csv --hero h.toml --set max_hp=9 --set attack=10 --json").json()["hp"], 7);
}

#[test]
fn totals_are_not_steps_and_one_that_does_not_add_up_is_refused() {
    for totals in [
        "합계,4450,500,75",
        "Total,4450\nMin,200,60,0",
        "Max,2400,210,45",
        "Total,4450,,\nAverage,1112.5,125,19",
        ",4450,500,75",
        "Sum,=SUM(B2:B5),,",
    ] {
        let ran = table(format!("{HEADER}{ROWS}{totals}"), "");
        assert_eq!(ran.json()["hp"], LEFT, "{totals}");
        assert_notice(&ran, "left out, as totals: 6");
    }
    assert_eq!(cost("name,damage\na,1\nb,2\nFloor 1 total,3\nc,10\nFloor 2 total,10\nGrand total,13"), 13);
    assert_eq!(cost("name,damage\na,1\nTotal Eclipse,50"), 51);
    table(format!("{HEADER}{ROWS}Total,240,40,0"), "").refuses(&["could be a total or a step", "row 6"]);
    table(format!("{HEADER}{ROWS}Total,4400,490,75"), "").refuses(&["could be a total or a step", "row 6"]);
}

#[test]
fn after_lists_names() {
    let text = "name,damage,after\na,1,\"b, c\"\nb,1,\"d, e\"\nc,1,\"b; d, e\"\n\"d, e\",,";
    let plan = onehp(&format!("plan - --json {HERO}"), text).json();
    assert_eq!(plan["order"], serde_json::json!([4, 2, 3, 1]));
    table("name,damage,after\nGuard,1,\nb,1,\"Guard, Gaurd\"", "").refuses(&["no step is named \"Gaurd\"", "cell C3"]);
}

#[test]
fn an_error_names_the_cell_and_its_text() {
    for (cell, cause) in [
        ("12x", "is not an amount"),
        ("#REF!", "error of a formula"),
        ("=B1*2", "formula without a saved value"),
        ("14-Oct", "is a date"),
        ("2024-10-14", "is a date"),
        ("10/14/24", "is a date"),
        ("10월 14일", "is a date"),
        ("10/14", "is a date"),
        ("(10-14)", "10..14"),
        ("2 * lvl", "there is no var"),
        ("5/(d2-1)", "zero"),
    ] {
        table(format!("Traps\n\nname,damage\nPit,{cell}\n"), "").refuses(&[
            cause,
            "Pit",
            &format!("cell B4: \"{cell}\""),
        ]);
    }
}

#[test]
fn broken_files_are_refused_with_their_cause() {
    table(format!("{HEADER}Ogre,2,400,210,45\n"), "").refuses(&["5 fields", "row 2"]);
    table("hp,atk,note\n20,4,\n2,400,210,\n", "").refuses(&["4 fields", "row 3"]);
    table("damage,name\n1,\"Pit\n2,Dart\n", "").refuses(&["quote in row 2"]);
    table("damage,name\n1,\"Pit\n2,\"Dart\"\n", "").refuses(&["quote in row 2"]);
    table(format!("HP,ATK\n100,12\n\n{HEADER}{ROWS}"), "").refuses(&["second header", "row 4"]);
    table(",".repeat(2_000_000), "").refuses(&["limit of 1e6 fields"]);
    table(HEADER, "").refuses(&["no rows"]);
    table("name,Rat,Bat\nhp,20,30\natk,5,6\n", "").refuses(&["run down a column"]);
    among(&[("t.csv", "")], "run t.csv").refuses(&["t.csv is empty"]);
    among(&[("t.xls", "<html><table>")], "run t.xls").refuses(&["web page"]);
}

#[test]
fn a_flag_without_meaning_is_refused() {
    for flag in ["--hero examples/stage.toml", "--sheet 1", "--encoding cp949", "--column hp=HP"] {
        onehp(&format!("run examples/crypt.toml {flag}"), "").refuses(&[flag.split(' ').next().unwrap()]);
    }
    onehp("run examples/stage.toml --sheet 1", "").refuses(&["--sheet is for workbooks"]);
    onehp("run examples/monsters.xlsx --encoding cp949", "").refuses(&["--encoding is for CSV"]);
    onehp("run examples/monsters.csv --hero examples/monsters.csv", "").refuses(&["--hero takes a scenario"]);
    onehp("run - --hero -", "").refuses(&["both be standard input"]);
}

const MONSTERS: &str = "id,name,hp,atk,def,interval,gain_attack\n1,Rat,20,5,0,1,9\n2,Wolf,40,9,5,1,9\n3,Twin,1,1\n4,Twin,2,2\n5,Draft,??,1\n";

fn with_monsters(steps: &str) -> Ran {
    let scenario = format!("monsters_file = 'm.csv'\nhero = {{ max_hp = 100, attack = 10 }}\n{steps}");
    let files =
        [("m.csv", MONSTERS), ("s.toml", &scenario), ("route.csv", "monster,count,damage\nRat,2,0\n0,0,4\n2,1,0")];
    among(&files, "run s.toml --json")
}

#[test]
fn steps_take_what_they_lack_from_a_monster() {
    let answer = with_monsters("step = [{ monster = 'Rat' }, { monster = 2, name = 'Alpha', damage = 1 }]").json();
    assert_eq!(answer["hp"], 100 - 5 - 7);
    assert_eq!([&answer["steps"][0]["name"], &answer["steps"][1]["name"]], ["Rat", "Alpha"]);
    assert_eq!(with_monsters("step = [{ monster = 'Wolf', at = 3 }]").json()["hp"], 91);
    assert_eq!(with_monsters("steps_file = 'route.csv'").json()["hp"], 100 - 20 - 4 - 63);

    with_monsters("step = [{ monster = 'Wulf' }]").refuses(&["no monster \"Wulf\"", "mean \"Wolf\"", "s.toml:3"]);
    with_monsters("step = [{ monster = 'Twin' }]").refuses(&["row 4 or row 5 of m.csv"]);
    with_monsters("step = [{ monster = 'Draft' }]").refuses(&["m.csv, cell C6: \"??\""]);
    among(&[("s.toml", "steps_file = 'gone.csv'")], "run s.toml").refuses(&["cannot read gone.csv", "s.toml:1"]);
}

#[test]
fn hero_lends_everything_but_its_steps() {
    let hero = "monsters_file = 'm.csv'\ncolumns.times = 'Waves'\nvars.level = 2\nrules.attack_formula = '2 * atk'\n\
                hero = { max_hp = '50 * level', attack = 5.5 }\nstep = [{ damage = 99 }]";
    let files = [("a/m.csv", MONSTERS), ("a/hero.toml", hero), ("t.csv", "Enemy,Waves\nRat,3")];
    let ran = among(&files, "run t.csv --hero a/hero.toml --json");
    assert_eq!(ran.json()["hp"], 70);
    assert_notice(&ran, "5.5 is rounded down");
}

#[test]
fn a_long_table_is_read_whole() {
    assert_eq!(table(format!("name,damage\n{}", "Thorn,1\n".repeat(100_000)), "--set max_hp=100001").json()["hp"], 1);
}

#[test]
fn a_first_row_of_vars_is_a_step() {
    assert_eq!(table("name,damage\nPit,str\n#2 Dart,str", "--set str=7").json()["hp"], 9000 - 14);
}

#[test]
fn scenario_files_as_people_save_them() {
    assert_eq!(table("[[step]]\rdamage = 5\r", "").json()["hp"], 8995);
    assert_eq!(table("\u{feff}{\"step\": [{\"damage\": 5}]}", "").json()["hp"], 8995);
    table("```toml\n[[step]]\n```", "").refuses(&["delete the ```"]);
    table("[[step]]\ndamage =\u{a0}5", "").refuses(&["no-break"]);
    table("{“step”: []}", "").refuses(&["curly quotes"]);
    table("\n", "").refuses(&["standard input: it is empty"]);
}

#[test]
fn summaries_under_other_names_and_above_the_rows() {
    for text in [format!("{ROWS}전체,4450,500,75"), format!("{ROWS}Min,200,60,0"), format!("Total,4450,500,75\n{ROWS}")]
    {
        assert_eq!(table(format!("{HEADER}{text}"), "").json()["hp"], LEFT, "{text}");
    }
    table(format!("{HEADER}{ROWS}Everything,4450,500,75"), "").refuses(&["sums up those above", "row 6", "brackets"]);
    assert_eq!(table(format!("{HEADER}{ROWS}Everything,(4450),(500),(75)"), "").json()["outcome"], "dies");
    assert_notice(&table("name,hp,atk\na,10,1\nb,20,2\nc,30,3", ""), "sum up the rows above: 4");
}

#[test]
fn cells_that_may_not_do_what_they_seem_to() {
    table("name,hp,atk,count\nOgre,200,60,0", "").refuses(&["count", "write (0)"]);
    table("name,damage,times\nTrap,5,0", "").refuses(&["times", "write (0)"]);
    assert_eq!(cost("name,damage,times\nTrap,5,(0)\nPit,3,"), 3);
    table("name,hp,atk,Evasion\nBat,200,60,20", "").refuses(&["--column dodge_chance=Evasion"]);
    assert_means("hp,atk,first\n200,60,no\n200,60,x", "{ hp = 200, attack = 60 }, { hp = 200, attack = 60 }");
}
