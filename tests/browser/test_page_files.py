"""Files that are opened or dropped."""

import gzip
import re

import pytest
from playwright.sync_api import expect
from visitor import DATA, EXAMPLES, FOREST, ROOT, assert_same, command_json

MARKUP = "<img src=x onerror=alert(1)>"
WITH_THE_HERO = ["--hero", EXAMPLES / "forest.toml"]


def test_a_dropped_table_becomes_the_steps(user):
    drop = """([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    user.page.evaluate(drop, ["monsters.csv", (EXAMPLES / "monsters.csv").read_text()])
    expect(user.field("Read ATK as")).to_have_value("attack")
    expect(user.field("Read Gold as")).to_have_value("")
    expect(user.field("Name, step 6")).to_have_value("Goblin Chief")
    assert_same(user.json(), command_json("run", EXAMPLES / "monsters.csv", *WITH_THE_HERO))


@pytest.mark.parametrize(
    "file", [EXAMPLES / "monsters.xlsx", DATA / "tables/korean-cp949.csv", DATA / "tables/unicode-text.txt"]
)
def test_tables_are_read_as_the_command_reads_them(user, file):
    user.open_files(file)
    expect(user.field("Table of steps")).to_contain_text(file.name)
    assert_same(user.json(), command_json("run", file, *WITH_THE_HERO))
    assert user.download_choice(file.name) == file.read_bytes()


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_the_sheet_of_a_workbook_is_chosen(user, extension):
    file = DATA / f"tables/cells.{extension}"
    user.open_files(file)
    expect(user.alert).to_contain_text("several sheets")
    user.page.get_by_label("Sheet").select_option(index=1)
    assert_same(user.json(), command_json("run", file, "--sheet=1", *WITH_THE_HERO))


def test_steps_take_monsters_from_another_sheet_also_once_it_is_opened_again(user, tmp_path):
    file = DATA / "tables/sheets.xlsx"
    user.open_files(file)
    user.page.get_by_label("Sheet").select_option("Route")
    user.button("Take monsters from another sheet").click()
    scenario = tmp_path / "hero.toml"
    scenario.write_text(f"monsters_file = '{file}'\n{FOREST}")
    expected = command_json("run", file, "--hero", scenario)
    assert_same(user.json(), expected)
    user.open_files(file)
    expect(user.field("Messages")).to_contain_text("Read sheets.xlsx")
    assert_same(user.json(), expected)


def test_the_encoding_of_a_table_is_named(user):
    user.open_files(("cave.csv", "Name,Damage\nЁж,3\n".encode("cp1251")))
    user.page.get_by_label("Encoding").select_option("windows-1251")
    expect(user.field("Name, step 1")).to_have_value("Ёж")


def test_a_column_is_read_as_the_user_says(user, tmp_path):
    file = tmp_path / "odd.csv"
    file.write_text("Title,Vitality,Might,Rage\nRat,20,5,9\nWolf,40,9,14\n")
    user.open_files(file)
    expect(user.alert).to_contain_text("Found no header")
    user.field("Read Vitality as").select_option("hp")
    user.field("Read Might as").select_option("attack")
    columns = ["--column=hp=Vitality", *WITH_THE_HERO]
    assert_same(user.json(), command_json("run", file, "--column=attack=Might", *columns))

    user.field("Read Rage as").select_option("attack")
    expect(user.field("Read Might as")).to_have_value("")
    user.field("Read Might as").select_option("defense")
    user.field("Read Might as").select_option("heal")
    assert_same(user.json(), command_json("run", file, "--column=attack=Rage", "--column=heal=Might", *columns))
    user.field("Read Might as").select_option("")
    assert_same(user.json(), command_json("run", file, "--column=attack=Rage", *columns))


def test_hidden_rows_are_asked_about(user):
    file = DATA / "tables/marks.xlsx"
    user.open_files(file)
    user.page.get_by_label("Sheet").select_option("Hidden")
    expect(user.alert).to_contain_text("hidden or filtered out")
    user.page.get_by_label("Hidden rows").select_option("skip")
    assert_same(user.json(), command_json("run", file, "--sheet=Hidden", "--hidden-rows=skip", *WITH_THE_HERO))


@pytest.mark.parametrize(
    ("table", "header", "key", "flag"),
    [
        ("Name,HP,ATK,defnse\nRat,40,9,5", "defnse", "defense", "defense=defnse"),
        ("Name,HP,ATK,defnse\nRat,40,9,5", "defnse", "", "defense="),
        ("Name,HP,ATK,Drop,Qty\nRat,40,9,Fur,2", "Qty", "count", "count=Qty"),
        ("Name,HP,DMG\nRat,40,9", "DMG", "damage", "damage=DMG"),
    ],
)
def test_a_column_in_doubt_is_settled_before_its_rows_can_be_edited(user, tmp_path, table, header, key, flag):
    file = tmp_path / "doubt.csv"
    file.write_text(table)
    user.open_files(file)
    expect(user.field(f"Read {header} as")).to_have_value("?")
    user.field("Name, step 1").fill("Mouse")
    expect(user.field("Messages")).to_contain_text(header)
    user.field(f"Read {header} as").select_option(key)
    assert_same(user.json(), command_json("run", file, f"--column={flag}", *WITH_THE_HERO))


def test_a_scenario_without_steps_asks_for_one(user):
    user.open_text("hero.max_hp = 30")
    expect(user.alert).to_contain_text("no steps yet")
    user.field("Damage, step 1").fill("4")
    expect(user.answer).to_contain_text("Survives with 26 HP")


def test_a_slip_opens_whole_and_is_marked(user):
    user.open_text('hero.max_hp = 30\nstep = [{ damage = 1 }, { damage = "10-14+8" }]')
    expect(user.alert).to_contain_text("10..14")
    expect(user.field("Damage, step 2")).to_have_attribute("aria-invalid", "true")
    user.field("Damage, step 2").fill("10..14+8")
    expect(user.answer).to_contain_text("Survives for certain, with 9 HP")


def test_an_order_that_is_broken_can_still_be_planned(user):
    user.open_text('hero.max_hp = 9\nstep = [{ heal = 1, after = "b" }, { name = "b", damage = 5 }]')
    expect(user.alert).to_contain_text("must come after")
    user.tab("Best order")
    expect(user.panel).to_contain_text("ends with 5 HP")


def test_a_scenario_opens_with_its_table_or_before_it(user):
    expected = command_json("run", EXAMPLES / "stage.toml")
    user.open_files(EXAMPLES / "stage.toml")
    expect(user.alert).to_contain_text("monsters.csv is not here")
    user.button("Copy link").click()
    expect(user.field("Messages")).to_contain_text("monsters.csv is not here")
    user.open_files(EXAMPLES / "monsters.csv")
    assert_same(user.json(), expected)

    user.example("Crypt")
    user.open_files(EXAMPLES / "monsters.csv", EXAMPLES / "stage.toml")
    expect(user.field("Table of steps")).to_be_visible()
    whole = user.download_choice("Scenario with its tables written in").decode()
    assert_same(command_json("run", "-", stdin=whole), expected)


def test_editing_a_row_of_a_table_writes_the_table_in(user):
    user.example("Stage 1")
    user.field("HP, step 6").fill("300")
    expect(user.field("Messages")).to_contain_text("written into the scenario")
    steps = command_json("show", EXAMPLES / "stage.toml")["step"]
    steps[5]["hp"] = 300
    text = user.text()
    assert text.startswith("# Stage 1: the hero grows")
    assert command_json("show", "-", stdin=text)["step"] == steps


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_that_windows_saved_opens_as_a_clean_one(user, encoding):
    text = (EXAMPLES / "den.toml").read_text()
    user.open_text(text.replace("\n", "\r\n").encode(encoding), "den.txt")
    assert user.text() == text.replace("\n", "\r\n")
    assert_same(user.json(), command_json("run", EXAMPLES / "den.toml"))


def test_a_scenario_in_json_is_edited_in_the_form(user):
    user.open_text('{"hero": {"max_hp": 999999999999999999}, "step": [{"damage": 1}]}', "wide.json")
    user.field("Damage, step 1").fill("2")
    expect(user.answer).to_have_text("Survives with 999999999999999997 HP.")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ([("empty.toml", "")], "it is empty"),
        ([("latin.toml", b"name = '\xe9'")], "not UTF-8"),
        ([("huge.csv", b"0" * 33_000_000)], "limit of 32 MB"),
        ([EXAMPLES / "den.toml", EXAMPLES / "crypt.toml"], "several scenarios"),
        ([("cut.xlsx", (EXAMPLES / "monsters.xlsx").read_bytes()[:900])], "damaged"),
        ([DATA / "tables/malformed.xls"], "malformed.xls may be damaged"),
        ([("notes.md", "# Notes\n\nThe troll is too hard.\n")], "was not opened"),
        ([("list.csv", "Milk,Eggs\nTea,Jam\n")], "was not opened"),
        ([("half.toml", "[hero\nmax_hp = 5")], "because of line 1"),
        ([("package.json", '{"name": "a", "version": "1"}')], "was not opened"),
        ([("header.csv", "Name,HP,ATK\n")], "was not opened"),
    ],
    ids=["empty", "not text", "huge", "two", "cut", "crash", "prose", "no figures", "broken", "other keys", "no rows"],
)
def test_what_cannot_be_opened_leaves_the_work_as_it_is(user, files, words):
    user.open_files(*files)
    expect(user.alert).to_contain_text(words)
    assert user.text() == FOREST
    expect(user.saved_work().get_by_role("listitem")).to_have_count(0)


def test_names_stay_text_from_a_file_or_a_paste(user):
    user.open_files((f"{MARKUP}.csv", f"Name,Damage,{MARKUP}\n{MARKUP},20d6,{MARKUP}\nPit,1,\n"))
    expect(user.field("Table of steps")).to_contain_text(MARKUP)
    for part in ("#steps", "#toll"):
        expect(user.panel.locator(part)).to_contain_text(MARKUP)
    user.button("Pin").click()
    user.paste("Name, step 2", f"{MARKUP}2\t\t\t3\n")
    expect(user.field("What has changed")).to_contain_text(f"{MARKUP}2")
    user.field("Heal, step 1").fill(MARKUP)
    expect(user.alert).to_contain_text(MARKUP)
    expect(user.saved_work()).to_contain_text(MARKUP)
    assert user.page.locator("#app img").count() == 0


@pytest.mark.parametrize(
    ("file", "label", "choice"),
    [("cells.xlsx", "Sheet", 2), ("korean-cp949.csv", "Encoding", 3)],
)
def test_the_command_gives_the_pages_answer_for_what_is_downloaded(user, tmp_path, file, label, choice):
    user.open_files(DATA / "tables" / file)
    user.page.get_by_label(label).select_option(index=choice)
    (tmp_path / "a.toml").write_text(user.text())
    assert ("steps_sheet = " if label == "Sheet" else 'encoding = "cp949"') in (tmp_path / "a.toml").read_text()
    (tmp_path / file).write_bytes(user.download(user.button("Download it too").click))
    assert_same(user.json(), command_json("run", tmp_path / "a.toml"))


@pytest.mark.parametrize(("unused", "used"), [("HP", "Health"), ("Health", "HP")])
def test_one_of_two_columns_that_mean_the_same_is_left_out(user, tmp_path, unused, used):
    file = tmp_path / "twins.csv"
    file.write_text("Name,HP,Health,ATK\nRat,20,60,9\n")
    user.open_files(file)
    user.field(f"Read {unused} as").select_option("")
    assert_same(user.json(), command_json("run", file, f"--column=hp={used}", *WITH_THE_HERO))
    expect(user.field(f"Read {used} as")).to_have_value("hp")


def test_a_table_is_removed(user):
    user.open_files(EXAMPLES / "monsters.csv", ("spare.csv", "Name,Damage\nPit,3\n"))
    user.button("Remove spare.csv").click()
    user.button("Remove the table of steps").click()
    expect(user.alert).to_contain_text("no steps yet")
    user.button("Download").click()
    expect(user.page.get_by_role("dialog")).not_to_contain_text(".csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.toml", "step = [{ damage = 1 }]"),
        ("a.toml", "hero.max_hp = 9\nstep = [{ hp = 1, damage = 1 }]"),
        ("a.toml", 'hero.max_hp = 9\nstep = [{ heal = 1, after = "b" }, { name = "b", damage = 15 }]'),
        ("a.toml", "hero.max_hp = 9\nstep = [{ dmg = 1 }]"),
        ("a.csv", "Name,Vitality,Might\nRat,20,5"),
        ("a.csv", "Name,Vitality,ATK,DEF\nRat,20,5,1"),
        ("a.csv", "Name,HP,Health,ATK\nRat,20,30,5"),
        ("a.csv", "Name,HP,ATK,defnse\nRat,40,9,5"),
        ("a.csv", "Name,HP,DMG\nRat,40,9"),
        ("a.csv", "Name,HP,ATK,Crit\nRat,40,9,1"),
        ("a.csv", "Name,HP,ATK,To Hit\nRat,40,9,+6"),
        ("a.xlsx", (DATA / "tables/marks.xlsx").read_bytes()),
    ],
    ids=range(12),
)
def test_a_message_speaks_of_fields_and_not_of_the_command(user, name, content):
    user.open_files((name, content))
    expect(user.alert).to_be_visible()
    user.tab("Best order")
    if "after" in str(content):
        expect(user.panel).to_contain_text("would be enough")
    shown = user.page.get_by_role("region", name="Results").inner_text()
    assert not re.search(r"`|--[a-z]|\w=|\b(pass|min|plan|command|onehp schema|FILE|HEADER)\b", shown), shown


def test_the_page_is_within_two_megabytes_gzipped():
    assert len(gzip.compress((ROOT / "web/dist/onehp.html").read_bytes())) <= 2_000_000
