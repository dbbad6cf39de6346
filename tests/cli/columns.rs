//! What the columns of a table give: templates, row filters, remarks in headers and formats, and merged cells.
//!
//! `remarks.xlsx` was written by openpyxl, `remarks.xls` by xlwt, and `blank-formula.xls` by LibreOffice.

use crate::support::{Ran, onehp};
use crate::tables::{among, assert_notice};
use crate::workbooks::archive;

const HERO: &str = "--set max_hp=9000 --set attack=25";

fn run(input: impl AsRef<[u8]>, flags: &str) -> Ran {
    onehp(&format!("run - --json {HERO} {flags}"), input)
}

fn sheet(format: &str, name: &str) -> Ran {
    onehp(&format!("run tests/data/tables/remarks.{format} --sheet {name} --json {HERO}"), "")
}

/// Asserts that `ran` gave the answer of the TOML `steps`, and gives it back.
#[track_caller]
fn means(ran: Ran, steps: &str) -> Ran {
    assert_eq!(ran.figures(), run(format!("step = [{steps}]"), "").figures(), "{steps}\n{}", ran.err);
    ran
}

/// An ods file of one sheet. A cell is its text, or else its attributes and its text with a `|` between them.
fn ods(rows: &[&[&str]]) -> Vec<u8> {
    let mut xml = String::from("<table:table table:name='S'>");
    for row in rows {
        xml.push_str("<table:table-row>");
        for cell in *row {
            let (attributes, text) = cell.split_once('|').unwrap_or(("", cell));
            xml.push_str(&format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"));
        }
        xml.push_str("</table:table-row>");
    }
    archive(&[("content.xml", &(xml + "</table:table>"))])
}

#[test]
fn a_cell_in_a_template_is_one_value_as_it_would_be_alone() {
    for (table, template, step) in [
        ("a,b\n1+2,3", "damage={a} * {b}", "damage = 9"),
        ("a,b\n\"1,500\",2", "damage={a} + {b}", "damage = 1502"),
        ("a,b\n61-73,2", "damage={a} * {b}", "damage = '(61..73) * 2'"),
        ("a,b\n15 (2d6 + 8),2", "damage={a} * {b}", "damage = '(2d6 + 8) * 2'"),
        ("a,b\n2,6", "damage={a}d{b}", "damage = '2d6'"),
        ("a,b\n40,150%", "damage={a} * {b}", "damage = 60"),
        ("a (k),b\n1.5,2", "damage={a} * {b}", "damage = 3000"),
        ("Damage,b\n10%,2", "damage={Damage} + {b}", "damage = 902"),
        ("Damage,b\n4,2", "attack={Damage} + {b}", "attack = 6"),
        ("damage,Crit\n8,5", "crit_chance={Crit} + 1%", "damage = 8, crit_chance = 0.06"),
        ("damage,Crit\n8,5", "crit_chance={Crit}%", "damage = 8, crit_chance = 0.05"),
        ("damage,Crit\n8,5", "crit_chance={Crit} / 100", "damage = 8, crit_chance = 0.05"),
        ("damage,Crit\n8,16", "crit_chance=1 / {Crit}", "damage = 8, crit_chance = 0.0625"),
        ("damage,Crit\n8,25", "crit_chance={Crit} / ({Crit} + 75)", "damage = 8, crit_chance = 0.25"),
        ("damage,Wait (ms)\n8,1500", "heal={Wait (ms)} / 1000 * 2", "damage = 8, wait = 1.5, heal = 3"),
        ("a (k)\n3", "damage={a (k)} * 1000", "damage = 3000"),
        ("damage,Name,Lv\n8,Pit,2", "name={Name} Lv{Lv}", "damage = 8, name = 'Pit Lv2'"),
        ("damage,a,b\n8,,", "heal={a} + {b}", "damage = 8"),
        ("damage,hp,lv_hp\n8,0,0", "hp={hp} + 2 * {lv_hp}", "damage = 8"),
    ] {
        means(run(table, &format!("--column '{template}'")), &format!("{{ {step} }}"));
    }
}

#[test]
fn a_fault_is_in_the_cell_or_in_the_template() {
    let table = "name,damage,more\nPit,5,1)+(2";
    run(table, "--column 'damage={damage} * {more}'").refuses(&["cell C2"]);
    run(table, "--column 'damage={damage} * * 2'").refuses(&["row 2, through the template"]);
    run(table, "--column 'damage={damage} * lvl'").refuses(&["no var \"lvl\"", "through the template"]);
    run(table, "--column 'damage={damage} * {mroe}'").refuses(&["no column \"mroe\"", "mean \"more\""]);
    let header = means(run("damage,x2\n5,7", "--column 'damage={x} * 2'"), "{ damage = 7 }");
    assert_notice(&header, "not as a template");
}

#[test]
fn templates_and_filters_in_a_scenario() {
    let scenario = "steps_file = 'route.csv'\nmonsters_file = 'm.csv'\nvars.level = 3\nwhere.Stage = 2\n\
                    columns.hp = '{hp} + {lv_hp} * (level - 1)'\nhero = { max_hp = 100, attack = 10 }";
    let route = "Stage,Monster\n1,Rat\n2,Wolf";
    let files = [("s.toml", scenario), ("route.csv", route), ("m.csv", "name,hp,lv_hp,atk\nRat,10,5,1\nWolf,20,10,7")];
    assert_eq!(among(&files, "run s.toml --json").json()["hp"], 100 - 3 * 7);
    assert_eq!(among(&files, "run route.csv --hero s.toml --json").json()["hp"], 100 - 3 * 7);
    assert_eq!(among(&files, "run s.toml --json --where stage=1").json()["hp"], 100 - 1);
}

#[test]
fn where_keeps_the_rows_that_match() {
    let table = "Stage,Kind,damage,crit\n1,trap,1,50\n02,Trap,2,1\n2,boss,4,0\n-,trap,8,0";
    means(run(table, "--where Stage=2 --where kind=trap"), "{ damage = 2, crit_chance = 0.01 }");
    let with_gap = table.replace('-', "");
    run(&with_gap, "--where Stage=2").refuses(&["nothing under \"Stage\"", "row 5"]);
    means(run(&with_gap, "--where Stage="), "{ damage = 8 }");
    run(table, "--where Stag=2").refuses(&["no column \"Stag\"", "mean \"Stage\""]);
    run(table, "--where Stage=3").refuses(&["no row", "\"1\", \"02\""]);
    run(table, "--where Stage=1 --where stage=2").refuses(&["given twice"]);
    run("step = [{ damage = 1 }]", "--where Stage=1").refuses(&["--where", "table of steps"]);
    run("where.Stage = 1\nstep = [{ damage = 1 }]", "").refuses(&["[where]", "table of steps"]);
}

#[test]
fn a_unit_is_converted_or_refused() {
    for title in ["Interval (in ms)", "Interval [unit: ms]", "攻击间隔（毫秒）", "Interval\n,,ms"] {
        means(run(format!("HP,ATK,{title}\n300,8,1500"), ""), "{ hp = 300, attack = 8, interval = 1.5 }");
    }
    for unit in ["frames", "ticks", "1/100 s", "per second", "프레임"] {
        let table = format!("HP,ATK,Interval ({unit})\n300,8,90");
        run(&table, "").refuses(&[unit, "cell C1", "--column interval="]);
        means(run(&table, "--column 'interval={Interval} / 60'"), "{ hp = 300, attack = 8, interval = 1.5 }");
        means(run(&table, "--column interval=Interval"), "{ hp = 300, attack = 8, interval = 90 }");
    }
    run("Name,HP,ATK,Interval\n,,,frames\nRat,300,8,90", "").refuses(&["counts in \"frames\""]);
    run("Damage,Crit (/256)\n8,64", "").refuses(&["/256", "--column crit_chance="]);
    means(
        run("Damage,Crit (out of 16)\n8,4", "--column 'crit_chance={Crit} / 16'"),
        "{ damage = 8, crit_chance = 0.25 }",
    );
    means(run("HP,ATK,Interval\nint,int,int\n300,8,2", ""), "{ hp = 300, attack = 8, interval = 2 }");
    run("HP (M),ATK\n3,8", "").refuses(&["\"M\"", "--column hp="]);
    run("Damage,Time (h)\n3,8", "").refuses(&["{Time (h)} * N"]);
    for description in ["血量(万)", "Hit points (万)", "Hit points in 万"] {
        let table = format!("Name,HP,ATK\nThe name,{description},Attack power\nRat,0.01,8");
        means(run(table, ""), "{ name = 'Rat', hp = 100, attack = 8 }");
    }
    run("HP (x100),ATK\n3,8", "").refuses(&["x100", "--column hp="]);
}

#[test]
fn other_remarks_are_never_dropped() {
    let plain = "{ hp = 30, attack = 8 }";
    for (table, notice) in [
        ("HP,ATK,Crit (Resist)\n30,8,50%", "not used: \"Crit (Resist)\""),
        ("HP,ATK,ATK (per level)\n30,8,2", "not used: \"ATK (per level)\""),
        (",,Drop,\nHP,ATK,Item,Count\n30,8,Jelly,3", "\"Drop Count\""),
        ("HP,ATK,Count\nHit points,Attack power,Items dropped\n30,8,1", "without effect: \"Items dropped\""),
        ("HP,ATK,Item,Min Qty,Max Qty\n30,8,Jelly,1,3", "\"Min Qty\""),
        ("HP (Hard),ATK\n30,8", "without effect: \"Hard\""),
        (",Melee\nHP,ATK\n30,8", "without effect: \"Melee\""),
    ] {
        assert_notice(&means(run(table, ""), plain), notice);
    }
    run("Drop,,,\nItem,Count,HP,ATK\nJelly,1,30,8", "").refuses(&["\"Count\" may count the monsters"]);
    run("HP,ATK\n900/30,8", "").refuses(&["a pair of numbers or a division"]);
    assert_eq!(means(run("HP (int),ATK (공격력)\n30,8", ""), plain).err, "");
}

#[test]
fn min_and_max_are_a_range() {
    for header in ["HP,Min ATK,Max ATK", "HP,atk_min,atk_max", "HP,ATK (min),ATK (max)", "HP,Attack,\n,Min,Max"] {
        let table = format!("{header}\n30,6,10\n30,7,");
        means(run(table, ""), "{ hp = 30, attack = '6..10' }, { hp = 30, attack = 7 }");
    }
    means(run("HP,ATK,Min Damage,Max Damage\n30,8,6,10", ""), "{ hp = 30, attack = 8 }");
    run("Min Damage,Max Damage\n10,6", "").refuses(&["\"Min Damage\" and \"Max Damage\"", "backwards"]);
}

#[test]
fn headers_in_other_languages() {
    let decomposed = "\u{1112}\u{1161}\u{11ab},\u{110e}\u{1166}\u{1105}\u{1167}\u{11a8},ATK,DEF";
    for header in
        ["备注,生命值,攻击力,防御力", "備註,血量,攻擊,防禦", "メモ,HP,攻撃力,守備力", "-,HP,ATK,防御", decomposed]
    {
        means(run(format!("{header}\na,30,8,10"), ""), "{ hp = 30, attack = 8, defense = 10 }");
    }
    run("HP,Damage,AC\n30,8,15", "").refuses(&["rules.hit_formula", "--column evasion="]);
}

#[test]
fn a_second_column_for_a_key_is_unused_only_if_it_agrees() {
    assert_notice(&means(run("HP,ATK,攻击力\n30,8,8", ""), "{ hp = 30, attack = 8 }"), "columns not used");
    run("HP,ATK,攻击力\n30,8,99", "").refuses(&["both mean `attack`", "--column attack="]);
}

#[test]
fn a_cell_holds_any_amount() {
    means(
        run("HP,ATK,Damage,Hit Rate,Count\n61-73,4d6kh3,,2/3,1d4\n15 (2d6 + 8),,2,,", ""),
        "{ hp = '61..73', attack = '4d6kh3', hit_chance = '2/3', count = '1d4' }, { hp = '2d6 + 8', damage = 2 }",
    );
    let hero = "rules = { negative_stats = true, attack_formula = 'atk + acc' }\nhero.max_hp = 20";
    let files = [("h.toml", hero), ("t.csv", "ATK,Accuracy\n8,-3")];
    assert_eq!(among(&files, "run t.csv --hero h.toml --json").json()["hp"], 15);
}

#[test]
fn rows_that_are_no_steps() {
    let steps = "{ name = 'a', hp = 30, attack = 8 }, { name = 'b', hp = 50, attack = 12 }";
    for row in ["#Troll,500,40", "// Troll,500,40", "-- Troll,500,40", ";Troll,500,40", "Average stats,40,10"] {
        assert_notice(&means(run(format!("name,hp,atk\na,30,8\nb,50,12\n{row}"), ""), steps), "rows left out");
    }
    means(run("id,damage\n#A1,3\n#A2,4", ""), "{ damage = 3 }, { damage = 4 }");
    means(run("id,damage\n#1,3\n,4\nTotal,7", ""), "{ damage = 3 }, { damage = 4 }");
    for tags in [["#001", "Boss"], ["#ff0000", "none"]] {
        let ran = run(format!("tag,name,hp,atk\n{},a,30,8\n{},b,50,12", tags[0], tags[1]), "");
        assert_notice(&means(ran, steps), "start with a mark");
    }
    means(run("id,damage\n1,3\n#2,4", ""), "{ damage = 3 }");
    means(run(",name,damage\n,a,3\n#,b,4", ""), "{ name = 'a', damage = 3 }");
    run("Stat,Slime,Wolf\nHP,30,70\nMP,0,3\nATK,8,18", "").refuses(&["one monster or step per column"]);
}

#[test]
fn number_formats_and_merged_cells_of_excel() {
    for format in ["xlsx", "xls"] {
        let monster = |name: &str, hp: u32, rest: &str| format!("{{ name = '{name}', hp = {hp}, {rest} }},");
        let large = [("Slime", 2000), ("Bat", 3000), ("Rat", 1500), ("Ogre", 40)];
        means(sheet(format, "Thousands"), &large.map(|(name, hp)| monster(name, hp, "attack = 1")).concat());
        means(sheet(format, "Millis"), &monster("Slime", 30, "attack = 8, interval = 1.5"));
        sheet(format, "Frames").refuses(&["frames", "cell D2"]);
        assert_notice(&sheet(format, "Stars"), "without effect: \"stars\"");
        means(sheet(format, "Padded"), &["001", "Wave 2"].map(|name| monster(name, 30, "attack = 8")).concat());

        let across =
            monster("Slime", 300, "attack = 8, defense = 8") + &monster("Wolf", 70, "attack = 18, defense = 1");
        assert_notice(&means(sheet(format, "Across"), &across), "D3 is read as \"8\"");
        let drops = monster("Slime", 300, "attack = 8") + &monster("Wolf", 70, "attack = 18");
        assert_notice(&means(sheet(format, "Drops"), &drops), "left out, as merged");
        assert_notice(&means(sheet(format, "Waves"), &monster("Slime", 30, "attack = 8").repeat(2)), "although merged");
        means(sheet(format, "Groups"), &monster("Slime", 30, "attack = '6..10', crit_chance = 0.5, crit_damage = 3"));
        means(sheet(format, "Boxes"), &monster("Slime", 30, "attack = 8, first = true"));
    }
}

#[test]
fn number_formats_and_merged_cells_of_ods() {
    let number = |value: &str, shown: &str| format!("office:value-type='float' office:value='{value}'|{shown}");
    for (value, shown, damage) in
        [("2", "2k", "2000"), ("2000", "2.0k", "2000"), ("0.25", "25%", "'25%'"), ("25", "25%", "'25%'")]
    {
        means(run(ods(&[&["damage"], &[&number(value, shown)]]), ""), &format!("{{ damage = {damage} }}"));
    }
    let merged = ods(&[&["HP", "ATK", "DEF"], &["30", "table:number-columns-spanned='2'|8", ""]]);
    means(run(merged, ""), "{ hp = 30, attack = 8, defense = 8 }");
    for duration in ["PT1M30S", "PT90S", "P0DT0H1M30S"] {
        let time = format!("office:value-type='time' office:time-value='{duration}'|01:30");
        let flags = "--set regen.amount=1";
        assert_eq!(run(ods(&[&["time", "damage"], &["0", "500"], &[&time, "1"]]), flags).json()["hp"], 8589);
    }
}

#[test]
fn habits_of_other_programs() {
    let mean_hp = |file: &str| {
        let args = format!("run tests/data/tables/{file} --json --set max_hp=1000 --set attack=25");
        onehp(&args, "").json()["mean_hp"].as_f64().unwrap()
    };
    assert!((mean_hp("gnumeric-percent.ods") - 890.0).abs() < 1e-9);
    assert_eq!(mean_hp("blank-formula.xls"), 932.0);
    means(run(r#"{"$schema": "onehp.json", "step": [{"damage": 1}]}"#, ""), "{ damage = 1 }");
}
