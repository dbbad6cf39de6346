"""Moving in the grid, and pasting into it."""

import pytest
from playwright.sync_api import expect
from visitor import FOREST, assert_same, command_json, names

WIDE = "hero = { max_hp = 900, attack = 9 }\n" + "".join(
    f"""[[step]]
name = "Monster {number}"
hp = 5
attack = "1d4+1"
hits = 1
hit_chance = "90%"
crit_chance = "5%"
dodge_chance = "5%"
gain_attack = 0
gain_max_hp = 0
"""
    for number in range(1, 41)
)
READ_AS_TOLD = """steps_file = "cave.csv"
hero = { max_hp = 30, attack = "2d6" }

[columns]
attack = "{ATK} * 2" # In halves.

[where]
Stage = 2

[expect]
survival = ">= 20%"
"""
CAVE = "Stage,Name,HP,ATK\n1,Rat,5,1\n2,Wolf,30,4\n"


def is_uncovered(field):
    return field.evaluate(
        """field => {
          const { x, y, width, height } = field.getBoundingClientRect();
          return document.elementFromPoint(x + width / 2, y + height / 2) === field;
        }"""
    )


def test_tab_goes_on_in_the_next_row_and_escape_leaves(user):
    user.field("Heal, step 5").focus()
    user.page.keyboard.press("Tab")
    user.page.keyboard.type("Giant rat")
    user.page.keyboard.press("Shift+Tab")
    expect(user.field("Heal, step 5")).to_be_focused()
    user.page.keyboard.press("Escape")
    user.page.keyboard.press("Space")
    user.page.keyboard.press("Tab")
    expect(user.button("Insert")).to_be_focused()
    assert names(user)[4:] == ["Troll", "Giant rat"]


@pytest.mark.parametrize("width", [1360, 390])
def test_names_and_headers_stay_with_their_cells(new_visitor, width):
    user = new_visitor(viewport={"width": width, "height": 900})
    user.page.get_by_label("Files to open").set_input_files({"name": "w.toml", "mimeType": "", "buffer": WIDE.encode()})
    user.field("Gain max HP, step 2").focus()
    user.page.get_by_role("grid").evaluate("grid => grid.scrollIntoView({ block: 'center' })")
    assert user.page.get_by_role("grid").evaluate("grid => grid.scrollLeft") > 0
    assert is_uncovered(user.field("Name, step 2"))
    assert is_uncovered(user.field("Gain max HP, step 2"))
    edges = "row => [...row.children].map(cell => Math.round(cell.getBoundingClientRect().right))"
    rows = user.page.get_by_role("grid").get_by_role("row")
    assert rows.nth(0).evaluate(edges) == rows.nth(1).evaluate(edges)
    assert rows.nth(0).evaluate("row => [...row.children].every(cell => cell.scrollWidth <= cell.clientWidth)")


def test_a_moved_row_stays_in_view(user):
    user.open_text(WIDE)
    user.field("Name, step 10").focus()
    for _ in range(12):
        user.button("Move down").click()
    expect(user.field("Name, step 22")).to_have_value("Monster 10")
    assert is_uncovered(user.field("Name, step 22"))


def test_edited_steps_still_follow_their_monsters_and_their_filter(user):
    text = "steps_file = 'a.csv'\nmonsters_file = 'b.csv'\nhero = { max_hp = 99, attack = 10 }\nwhere.Stage = 1\n"
    steps, monsters = "Stage,Monster\n1,Wolf\n2,Bear", "Name,HP,ATK\nWolf,20,9\nBear,20,30"
    user.open_files(("a.toml", text), ("a.csv", steps), ("b.csv", monsters))
    user.field("Monster, step 1").fill("Bear")
    expect(user.answer).to_have_text("Survives with 69 HP.")
    user.open_files(("a.csv", steps), ("b.csv", monsters.replace("20,9", "30,9")))
    expect(user.answer).to_have_text("Survives with 81 HP.")


def test_a_pasted_figure_with_a_point_may_be_thousands(user):
    user.paste("HP, step 4", "1.000\n45\n")
    expect(user.field("HP, step 4")).to_have_attribute("aria-invalid", "true")
    expect(user.alert).to_contain_text("in doubt")


@pytest.mark.parametrize("how", ["paste", "drop"])
def test_a_new_table_is_read_as_the_scenario_says(user, tmp_path, how):
    changed = CAVE.replace("30,4", "32,4")
    (tmp_path / "cave.csv").write_text(changed)
    (tmp_path / "cave.toml").write_text(READ_AS_TOLD)
    user.open_files(("cave.toml", READ_AS_TOLD), ("cave.csv", CAVE))
    expect(user.field("Table of steps")).to_contain_text("Only the rows with “2” under “Stage”")
    if how == "paste":
        user.paste("Name, step 1", changed.replace(",", "\t"))
    else:
        user.open_files(("next.csv", changed))
    expect(user.field("HP, step 1")).to_have_value("32")
    assert_same(user.json(), command_json("run", tmp_path / "cave.toml"))
    assert user.text().endswith(READ_AS_TOLD[READ_AS_TOLD.index("[columns]") :])

    user.button("Remove the choice of Stage").click()
    expect(user.field("Name, step 2")).to_have_value("Wolf")


def test_plain_rows_of_words_are_cells(user):
    user.paste("Name, step 6", "Lone wolf\tWolf\nOld bear\tBear\n")
    expect(user.field("Name, step 7")).to_have_value("Old bear")
    expect(user.field("Name, step 1")).to_have_value("Wolves")


@pytest.mark.parametrize(
    "text", ["Lone wolf\tWolf\nPack\t3\n", "Heal\tlevel\nPack\tlevel\n", "Title\tMight\nPack\t3\n"]
)
def test_a_paste_that_may_have_a_header_is_asked_about(user, text):
    user.paste("Name, step 6", text)
    expect(user.page.get_by_role("dialog")).to_contain_text(text.split("\t")[0])
    user.page.keyboard.press("Escape")
    assert user.text() == FOREST

    user.paste("Name, step 6", text)
    user.choose("Cells")
    expect(user.field("Name, step 7")).to_have_value("Pack")
    user.paste("Name, step 6", text)
    user.choose("A table with a header")
    expect(user.field("Table of steps")).to_be_visible()


def test_bad_cells_of_a_pasted_table_are_marked_and_mended_one_by_one(user):
    rows = [("Rat", "12x", "5"), ("Bat", "8", "2024-10-14"), ("Orc", "45/30", "9"), ("Imp", "6", "4")]
    user.paste("Name, step 1", "Name\tHP\tATK\n" + "".join("\t".join(row) + "\n" for row in rows))
    expect(user.field("HP, step 1")).to_have_value("12x")
    for left, (label, mended) in enumerate([("HP, step 1", "12"), ("Attack, step 2", "10..14"), ("HP, step 3", "45")]):
        expect(user.page.locator("[aria-invalid=true]")).to_have_count(3 - left)
        expect(user.field(label)).to_have_attribute("aria-invalid", "true")
        user.field(label).fill(mended)
    expect(user.alert).to_have_count(0)
    assert names(user) == ["Rat", "Bat", "Orc", "Imp"]
