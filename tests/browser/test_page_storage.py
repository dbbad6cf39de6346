"""Links and saved work. `released` in tests/data has one of each version, which must open in every release."""

import base64
import gzip
import json
import random

import openpyxl
import pytest
from playwright.sync_api import expect
from visitor import DATA, EXAMPLES, FOREST, PAGE, Visitor, assert_same, command_json, link, unpacked, verdict

MARKUP = "<img src=x onerror=alert(1)>"
PIT = 'name = "Pit"\nhero.max_hp = 9\nstep = [{ damage = 2 }]\n'
PUT = """([key, record]) => new Promise(done => {
  indexedDB.open("onehp").onsuccess = ({ target: { result } }) => {
    const transaction = result.transaction("scenarios", "readwrite");
    transaction.objectStore("scenarios").put(record, key);
    transaction.oncomplete = () => done();
  };
})"""


def set_defense(user, defense):
    user.field("Defense").fill(str(defense))
    expect(user.answer).to_have_text(verdict(FOREST, f"--set=defense={defense}"))
    await_saving(user)


def await_saving(user):
    user.page.get_by_role("heading", name="Hero").click()
    expect(user.page.get_by_text("Saved in this browser.")).to_be_visible()


def saved_titles(user):
    titles = user.saved_work().locator("b").all_inner_texts()
    user.page.keyboard.press("Escape")
    return titles


def test_a_link_holds_the_scenario_with_its_tables_and_choices(new_visitor):
    sender = new_visitor()
    sender.open_files(DATA / "tables/cells.xlsx")
    sender.page.get_by_label("Sheet").select_option(index=1)
    sender.field("level").fill("9")
    expected = sender.json()
    assert_same(new_visitor(sender.copy_link()).json(), expected)


def test_a_link_holds_only_the_cells_that_are_used(new_visitor, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ("Stage", "Monster", "Notes"),
        (1, "Rat", "secret"),
        (2, "secret", ""),
        (1, "secret", ""),
        (1, "Rat", ""),
    ]:
        book.active.append(row)
    book.active.row_dimensions[4].hidden = True
    for title, rows in [
        ("All", [("Name", "HP", "ATK"), ("Rat", 40, "4d6"), ("secret", 1, 1)]),
        ("Plans", [("secret",)]),
    ]:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    sheet.sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    keys = "steps_file = 'a.xlsx'\nmonsters_file = 'a.xlsx'\nsteps_sheet = 'Sheet'\nmonsters_sheet = 'All'\nwhere.Stage = 1\n"

    sender = new_visitor()
    scenario = ("a.toml", f"# Mine.\n{keys}hero = {{ max_hp = 90, attack = 11 }}")
    sender.open_files(scenario, tmp_path / "a.xlsx", ("old.csv", "Name,Damage\nsecret,1"))
    expect(sender.alert).to_contain_text("hidden or filtered")
    sender.button("Copy link").click()
    expect(sender.field("Messages")).to_contain_text("which cells")
    sender.page.get_by_label("Hidden rows").first.select_option("skip")
    url = sender.copy_link()
    assert unpacked(url)["tables"] == []
    assert unpacked(url)["text"].startswith("# Mine.")
    assert "secret" not in unpacked(url)["text"]
    assert_same(new_visitor(url).json(), sender.json())


def test_no_keystroke_is_lost_to_a_reload(user):
    rows = "".join(f"Trap {number},1,1\n" for number in range(3000))
    user.open_files(("long.csv", "Name,Damage,Heal\n" + rows))
    await_saving(user)
    # No worker gets the edits, so the reload surely comes before them.
    user.field("Heal, step 1").select_text()
    user.page.evaluate("() => { Worker.prototype.postMessage = () => {} }")
    user.page.keyboard.type("444")
    user.page.get_by_role("heading", name="Hero").click()
    expect(user.page.get_by_text("Saving…")).to_be_visible()

    user.page.once("dialog", lambda dialog: dialog.accept())
    user.page.reload()
    assert [event.type for event in user.events] == ["beforeunload"]
    user.events.clear()
    expect(user.field("Heal, step 1")).to_have_value("444")
    await_saving(user)
    expect(Visitor(user.page.context, PAGE).field("Heal, step 1")).to_have_value("444")


def test_each_tab_has_its_own_scenario_after_a_reload(user):
    set_defense(user, 5)
    second = Visitor(user.page.context, PAGE)
    set_defense(second, 6)
    third = Visitor(user.page.context, PAGE)
    third.example("Crypt")
    expect(third.answer).to_have_text("Survives with 16 HP.")
    for tab in (user, second, third):
        tab.page.reload()
    expect(user.field("Defense")).to_have_value("5")
    expect(second.field("Defense")).to_have_value("6")
    expect(third.answer).to_have_text("Survives with 16 HP.")


def test_saved_scenarios_of_one_name_are_told_apart_and_not_deleted_by_a_double_click(user):
    for defense in (5, 6):
        user.example("Forest road")
        expect(user.field("Defense")).to_have_value("2")
        set_defense(user, defense)
    for _ in range(2):
        user.example("Crypt")
        expect(user.field("Name of the scenario")).to_have_value("Crypt")
        user.open_text(PIT)
        await_saving(user)
    cards = user.saved_work().get_by_role("listitem")
    expect(cards).to_contain_text(["Pit", "defense = 6", "defense = 5"])
    user.button("Delete Forest road").last.dblclick()
    expect(user.button("Really delete Forest road")).to_be_visible()
    user.page.keyboard.press("Escape")
    assert saved_titles(user) == ["Pit", "Forest road", "Forest road"]


def test_work_is_saved_and_is_still_reset_after_a_reload(user):
    set_defense(user, 5)
    user.page.reload()
    expect(user.field("Defense")).to_have_value("5")
    user.button("Reset").click()
    await_saving(user)
    user.page.reload()
    assert user.text() == FOREST


@pytest.mark.parametrize("by_reload", [True, False])
def test_opening_a_link_never_destroys_saved_work(user, by_reload):
    set_defense(user, 5)
    if by_reload:
        user.page.goto("about:blank")
    user.page.goto(link(PIT))
    expect(user.answer).to_have_text("Survives with 7 HP.")
    assert saved_titles(user) == ["Forest road"]

    user.field("Max HP").fill("20")
    expect(user.answer).to_have_text("Survives with 18 HP.")
    await_saving(user)
    user.page.reload()
    expect(user.answer).to_have_text("Survives with 18 HP.")
    user.saved_work().get_by_text("Forest road").click()
    expect(user.field("Defense")).to_have_value("5")


def test_going_back_to_a_pin_keeps_the_later_edits(user):
    user.button("Pin").click()
    set_defense(user, 5)
    user.example("Crypt")
    user.button("Go back to the pinned one").click()
    await_saving(user)
    assert saved_titles(user) == ["Forest road"] * 2


def test_two_tabs_do_not_overwrite_each_other(user):
    set_defense(user, 5)
    other = Visitor(user.page.context, PAGE)
    set_defense(other, 6)
    set_defense(user, 7)
    assert saved_titles(user) == ["Forest road"] * 2
    user.saved_work()
    user.button("Delete Forest road").click()
    user.button("Really delete Forest road").click()
    expect(user.field("Saved scenarios").get_by_role("listitem")).to_have_count(1)
    user.page.reload()
    expect(user.field("Defense")).to_have_value("7")


def flipped(url):
    middle = len(url) - 30
    return url[:middle] + ("A" if url[middle] != "A" else "B") + url[middle + 1 :]


@pytest.mark.parametrize(
    ("url", "words"),
    [
        (link(PIT)[:-9], "damaged"),
        (flipped(link(PIT)), "damaged"),
        (link(packed=gzip.compress(b'{"text": 5}')), "damaged"),
        (PAGE + "#%%%", "damaged"),
        (link(packed=gzip.compress(b" " * 200_000_000, 1)), "limit of 32 MB"),
        (link(PIT).replace("#v1=", "#v2="), "later version"),
    ],
    ids=["cut", "changed", "no work", "no link", "oversize", "later"],
)
def test_a_bad_link_gives_a_message_and_the_saved_work(user, url, words):
    set_defense(user, 5)
    user.page.goto("about:blank")
    user.page.goto(url)
    expect(user.alert).to_contain_text(words)
    expect(user.field("Defense")).to_have_value("5")


def test_a_scenario_too_large_for_a_link_says_so(user):
    user.open_text(PIT + "# " + random.Random(1).randbytes(1_000_000).hex())
    user.button("Copy link").click()
    expect(user.alert).to_contain_text("too large for a link")


def test_saved_work_that_crashes_the_engine_gives_a_message_and_a_way_back(user):
    set_defense(user, 5)
    table = {"name": "a.xls", "base64": base64.b64encode((DATA / "tables/malformed.xls").read_bytes()).decode()}
    work = {"name": "a", "text": "steps_file = 'a.xls'", "tables": [table]}
    user.page.evaluate(PUT, ["crash", {"version": 1, "savedAt": 9e12, "work": work, "original": work}])
    user.page.goto("about:blank")
    user.page.goto(PAGE)
    expect(user.alert).to_contain_text("crashed")
    user.button("Open another scenario").click()
    user.field("Saved scenarios").get_by_text("Forest road").click()
    expect(user.answer).to_have_text(verdict(FOREST, "--set=defense=5"))


def test_a_damaged_record_is_left_alone(user):
    user.page.evaluate(PUT, ["odd", {"version": 1, "work": None}])
    user.page.reload()
    expect(user.alert).to_contain_text("Some saved work is damaged")
    set_defense(user, 5)


def test_a_browser_that_saves_nothing_says_so(user):
    user.page.add_init_script("indexedDB.open = () => { throw new DOMException('denied', 'SecurityError') }")
    user.page.reload()
    user.field("Defense").fill("5")
    expect(user.alert).to_contain_text("does not let the page save")
    expect(user.answer).to_have_text(verdict(FOREST, "--set=defense=5"))


def test_version_1_opens(user):
    released = json.loads((DATA / "released/page-1.json").read_text())
    user.page.evaluate(PUT, ["old", released["record"]])
    for url in (PAGE, PAGE + released["fragment"]):
        user.page.goto("about:blank")
        user.page.goto(url)
        choices = 'encoding = "cp949"\nmonsters_sheet = "Stage 1"\n'
        assert user.text() == released["record"]["work"]["text"].replace("\n[hero]", choices + "\n[hero]")
        for table in released["record"]["work"]["tables"]:
            assert user.download_choice(table["name"]) == base64.b64decode(table["base64"])
        assert_same(user.json()["survival"], released["survival"])


def test_names_stay_text_from_a_link(new_visitor):
    scenario = command_json("show", EXAMPLES / "duel.toml")
    scenario["name"] = scenario["step"][0]["name"] = scenario["hero"]["move"][0]["name"] = MARKUP
    user = new_visitor(link(json.dumps(scenario)))
    expect(user.panel.locator("#steps")).to_contain_text(MARKUP)
    assert user.page.title() == f"{MARKUP} · onehp"
    user.tab("Best play")
    expect(user.panel.locator("#best")).to_contain_text(MARKUP)
    user.tab("Text")
    expect(user.field("The scenario's text")).to_contain_text(MARKUP)
    assert user.page.locator("#app img:not(.cm-widgetBuffer)").count() == 0
