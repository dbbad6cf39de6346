"""The form, the grid and the text are views of one document."""

import pytest
from playwright.sync_api import expect
from visitor import EXAMPLES, FOREST, command_json, names, verdict

COMMENTED = """# About the file.
[hero]
# Above.
max_hp = 20  # Beside.

# The first.
[[step]]
name = "Pit"
damage = 3 # Deep.
"""


def test_the_answer_follows_the_form_and_the_sliders(user):
    user.field("Defense").fill("4")
    user.field("level, slider").press("ArrowRight")
    user.field("HP, step 5").fill("60")
    edited = (
        FOREST.replace("defense = 2", "defense = 4").replace("level = 5", "level = 6").replace("hp = 45", "hp = 60")
    )
    expect(user.answer).to_have_text(verdict(edited))
    assert user.text() == edited


def test_a_value_that_is_typed_anew_keeps_its_place_and_comments(user):
    user.open_text(COMMENTED)
    for label, typed in [("Max HP", "35"), ("Damage, step 1", "2d6 + 1")]:
        user.field(label).select_text()
        user.page.keyboard.press("Delete")
        user.page.keyboard.type(typed, delay=20)
    assert user.text() == COMMENTED.replace("20", "35").replace("= 3 ", '= "2d6 + 1" ')


def test_a_scenario_is_made_without_seeing_its_text(user):
    user.example("New scenario")
    user.button("Add a var").click()
    user.page.keyboard.type("tier\n")
    user.field("tier").fill("3")
    user.field("Max HP").fill("10 * tier")
    user.button("Add a stat").click()
    user.page.keyboard.type("absorbs")
    user.choose("Shield")
    expect(user.field("Shield")).to_be_focused()
    user.page.keyboard.type("4")

    user.field("Name, step 1").focus()
    for typed in ("Rat", "25", "6"):
        user.page.keyboard.type(typed)
        user.page.keyboard.press("Tab")
    user.field("Damage, step 2").fill("5")
    user.button("Add a column").click()
    user.choose("Times")
    expect(user.field("Times, step 2")).to_be_focused()
    user.page.keyboard.type("2")
    # The rat strikes twice.
    expect(user.answer).to_have_text(f"Survives with {30 + 4 - 2 * 6 - 2 * 5} HP.")

    user.button("Add a move").click()
    expect(user.field("Move 1").get_by_label("Name")).to_be_focused()
    user.field("Do").fill("hit 25")
    expect(user.answer).to_have_text(f"Survives with {30 + 4 - 2 * 5} HP.")


def test_steps_are_moved_inserted_and_deleted(user):
    user.field("Name, step 2").focus()
    user.button("Move down").click()
    user.button("Move down").click()
    assert names(user) == ["Wolves", "Campfire", "Bandits", "Snare", "Troll"]
    user.button("Delete").click()
    user.button("Insert").click()
    expect(user.field("Name, step 5")).to_have_value("Troll")
    user.field("Name, step 4").fill("Bridge")
    assert names(user) == ["Wolves", "Campfire", "Bandits", "Bridge", "Troll"]


def test_the_keyboard_moves_through_the_grid(user):
    user.field("Name, step 1").focus()
    for key, label in [
        ("ArrowDown", "Name, step 2"),
        ("Enter", "Name, step 3"),
        ("Tab", "Count, step 3"),
        ("ArrowRight", "HP, step 3"),
        ("PageDown", "HP, step 6"),
        ("ArrowUp", "HP, step 5"),
    ]:
        user.page.keyboard.press(key)
        expect(user.field(label)).to_be_focused()


def test_pasted_cells_run_on_past_the_last_row(user):
    user.paste("Name, step 5", 'Ogre\t\t60\t9\r\n"Imp ""Red"""\t2\t8\t1d4\r\nRat\t\t3\t1\r\n')
    expect(user.field("Name, step 7")).to_have_value("Rat")
    steps = command_json("show", "-", stdin=user.text())["step"]
    assert steps[5] == {"name": 'Imp "Red"', "count": 2, "hp": 8, "attack": "1d4"}
    assert (steps[4]["hp"], steps[4]["defense"], len(steps)) == (60, 1, 7)
    user.paste("Heal, step 1", "1\t2\t3\n")
    expect(user.alert).to_contain_text("past the last column")


def test_pasted_blank_cells_keep_their_rows_and_vars_are_no_header(user):
    user.paste("Defense, step 1", "\n\n\n3\n\n")
    expect(user.field("Defense, step 4")).to_have_value("3")
    expect(user.field("Defense, step 5")).to_have_value("")
    user.paste("HP, step 4", "level\tlevel\n45\t2d6\n")
    expect(user.field("Attack, step 5")).to_have_value("2d6")
    assert len(names(user)) == 5


def test_quick_typing_loses_nothing(user):
    user.button("Add a var").click()
    user.field("level").select_text()
    user.page.keyboard.type("12", delay=30)
    user.field("Defense").fill("3")
    user.page.keyboard.press("Control+Z")
    expect(user.answer).to_have_text(verdict(FOREST, "--set=level=12"))
    user.field("Name, step 6").focus()
    for name, next_row in [("Orc", 7), ("Imp", 8)]:
        user.page.keyboard.type(name + "\n")
        expect(user.field(f"Name, step {next_row}")).to_be_focused()
    user.field("Name, step 1").focus()
    user.button("Insert").click()
    expect(user.field("Name, step 1")).to_be_focused()
    user.page.keyboard.type("Giant Rat")
    assert names(user) == ["Giant Rat", "Wolves", "Snare", "Campfire", "Bandits", "Troll", "Orc", "Imp"]


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_pasted_table_is_read_as_a_file_would_be(user, separator):
    user.paste("Name, step 1", (EXAMPLES / "monsters.csv").read_text().replace(",", separator))
    expect(user.field("Read Hit Rate as")).to_have_value("hit_chance")
    expected = command_json("run", EXAMPLES / "monsters.csv", "--hero", EXAMPLES / "forest.toml")
    assert [step["name"] for step in user.json()["steps"]] == [step["name"] for step in expected["steps"]]
    user.field("Messages").get_by_role("button", name="Undo").click()
    assert user.text() == FOREST


def test_a_mistake_in_the_form_is_marked_at_its_field(user):
    user.field("Attack, step 4").fill("9..2")
    user.field("Defense").focus()
    expect(user.alert).to_contain_text("runs backwards")
    expect(user.field("Attack, step 4")).to_have_attribute("aria-invalid", "true")
    user.button("Show me").click()
    expect(user.field("Attack, step 4")).to_be_focused()


def test_the_text_completes_explains_and_underlines(user):
    user.open_text(COMMENTED.replace("About", "고블린 😀"))
    user.tab("Text")
    line = user.page.locator(".cm-line")
    expect(user.page.locator(".tok-comment").first).to_contain_text("고블린")
    line.get_by_text("max_hp").hover()
    expect(user.page.locator(".cm-tooltip")).to_contain_text("Healing stops here")

    line.last.click()
    user.page.keyboard.type("gain_sh")
    user.page.get_by_role("option", name="gain_shield").click()
    user.page.keyboard.type('"5..2"')
    expect(user.page.locator(".cm-lintRange-error")).to_have_text('"5..2"')
    user.page.keyboard.press("Shift+Home")
    user.page.keyboard.type("times = 2")
    expect(user.answer).to_have_text("Survives with 14 HP.")
    expect(user.page.locator(".cm-lintRange-error")).to_have_count(0)
    user.tab("Form")
    expect(user.field("Times, step 1")).to_have_value("2")


def test_completion_knows_which_table_it_is_in(user):
    user.example("New scenario")
    user.tab("Text")
    for text, offered, not_offered in [
        ("[hero]\npotions = { count = 1, ", "drink_at", "max_hp"),
        ("[[step]]\nname = '[hero] {'\n[[step.move]]\n", "needs", "hp"),
        ("step = [{ hp = 1 }, { pack = [{ ", "monster", "heal"),
        ("[", "hero", "name"),
    ]:
        user.page.keyboard.press("Escape")
        user.field("The scenario's text").focus()
        user.page.keyboard.press("Control+A")
        user.page.keyboard.press("Delete")
        user.page.keyboard.insert_text(text + " ")
        user.page.keyboard.press("Control+Space")
        expect(user.page.get_by_role("option", name=offered, exact=True)).to_be_attached()
        expect(user.page.get_by_role("option", name=not_offered, exact=True)).to_have_count(0)


def test_broken_text_is_kept_and_has_no_form(user):
    user.open_files(("broken.toml", "[hero\nmax_hp = 5"))
    user.button("Open it anyway").click()
    expect(user.alert).to_contain_text("Not valid TOML")
    user.tab("Form")
    user.button("Show the text").click()
    expect(user.field("The scenario's text")).to_contain_text("[hero")


def test_what_a_cell_cannot_hold_is_reached_in_the_text(user):
    user.open_text(COMMENTED + "[[step]]\ndo = '''\nhit 1\nhit 2'''\n")
    user.button("In the text…").click()
    expect(user.page.locator(".cm-activeLine")).to_have_text("do = '''")


def test_undo_redo_and_reset_span_the_form_and_the_text(user):
    user.field("Defense").press_sequentially("00", delay=30)
    first = user.text()
    user.tab("Text")
    user.page.locator(".cm-line").last.click()
    user.page.keyboard.insert_text("heal = 5")
    second = user.text()
    assert second == first + "heal = 5"

    user.field("The scenario's text").press("Control+Z")
    assert user.text() == first
    user.button("Undo").click()
    assert user.text() == FOREST
    user.page.keyboard.press("Control+Shift+Z")
    user.button("Redo").click()
    expect(user.field("The scenario's text")).to_contain_text("heal = 5")
    user.button("Reset").click()
    assert user.text() == FOREST
    user.page.keyboard.press("Control+Z")
    assert user.text() == second


def test_a_sheet_of_5000_rows_is_scrolled_and_edited(user):
    rows = "".join(f"Trap {number},1,1\n" for number in range(1, 5001))
    user.open_files(("long.csv", "Name,Damage,Heal\n" + rows))
    expect(user.answer).to_have_text("Survives with 70 HP.")
    user.page.get_by_role("grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
    expect(user.field("Name, step 5000")).to_have_value("Trap 5000")
    assert user.page.get_by_role("grid").get_by_role("row").count() < 40
    user.field("Damage, step 5000").press_sequentially("1")
    expect(user.answer).to_have_text("Survives with 60 HP.")


def test_a_double_click_deletes_one_thing(user):
    user.field("Name, step 2").focus()
    user.button("Delete").dblclick()
    assert names(user) == ["Wolves", "Campfire", "Bandits", "Troll"]
    user.example("Duel")
    user.button("Delete size").dblclick(delay=150)
    assert "size = 32" not in user.text().replace("# size", "")
    expect(user.field("foe")).to_have_value("58")


def test_comments_and_line_ends_stay_through_edits_of_the_form(user):
    def file(var="spare = 1 # Unused.", flasks=2, steps=("Pit", "Well")):
        rows = "".join(f'  # Above {name}.\n  {{ name = "{name}", damage = 1 }}, # Beside {name}.\n' for name in steps)
        text = (
            f"step = [\n{rows}]\n[vars]\n{var}\n[hero]\nmax_hp = 9\n[hero.counters]\n# Red.\nflasks = {flasks} # Few.\n"
        )
        return text.replace("\n", "\r\n")

    user.open_text(file(steps=("Pit", "Rope", "Well")))
    user.field("Counters").fill("")
    user.field("Counters").press_sequentially("flasks = 3")
    user.field("Name, step 2").focus()
    user.button("Delete").click()
    user.button("Move up").click()
    user.button("Delete spare").click()
    assert user.text() == file("# spare = 1 # Unused.", 3, ("Well", "Pit"))


@pytest.mark.parametrize("typed", ["flasks = 3", "{ flasks = flasks + 1 }", '{ flasks = "3" } ', "flasks: 3 "])
def test_counters_and_items_are_read_however_they_are_typed(user, typed):
    duel = (EXAMPLES / "duel.toml").read_text()
    user.example("Duel")
    user.field("Counters").fill("")
    user.field("Counters").press_sequentially(typed, delay=40)
    expect(user.answer).to_have_text(verdict(duel, "--set=flasks=3"))
    expect(user.field("Counters")).to_have_value(typed)

    user.open_text('vars.flasks = 2\nhero.max_hp = 9\nstep = [{ gives = "a" }, { takes = "flasks: 3", damage = 1 }]')
    user.field("Gives, step 1").fill(typed)
    expect(user.answer).to_have_text("Survives with 8 HP.")


def test_a_party_stays_whole_through_an_edit_of_its_steps(user):
    party = (EXAMPLES / "party.toml").read_text()
    user.open_text(party)
    user.field("HP, step 1").fill("30")
    weaker = party.replace("hp = 45", "hp = 30")
    expect(user.answer).to_have_text(verdict(weaker))
    assert user.text() == weaker


def test_a_move_made_of_the_placeholders_spends_what_it_needs(user):
    user.button("Add a move").first.click()
    move = user.field("Move 1")
    for field in [
        user.field("Counters"),
        *(move.get_by_label(label, exact=True) for label in ("Name", "Needs", "When", "Do")),
    ]:
        field.fill(field.get_attribute("placeholder").removeprefix("e.g. "))
    left = command_json("run", "-", "--measure=hero.bandages", stdin=user.text())["measure"]["mean"]
    assert 0 < left < 3


def test_a_flag_is_typed_as_a_spreadsheet_writes_it(user):
    user.open_text("hero = { max_hp = 9, attack = 5 }\nstep = [{ hp = 5, damage = 2, first = false }]")
    user.field("First, step 1").fill("TRUE")
    expect(user.answer).to_have_text("Survives with 7 HP.")


def test_every_mistake_is_marked_at_once(user):
    wrong = {"Max HP": "2d", "HP, step 1": "lots", "Damage, step 2": "10-14+8", "Attack, step 4": "9..2"}
    for label, typed in wrong.items():
        user.field(label).fill(typed)
    expect(user.page.locator("[aria-invalid=true]")).to_have_count(4)
    for label in wrong:
        expect(user.field(label)).to_have_attribute("aria-invalid", "true")
    expect(user.field("Other mistakes").get_by_role("listitem")).to_have_count(3)
    user.tab("Text")
    expect(user.page.locator(".cm-lintRange-error")).to_have_count(4)
