"""A whole game on the page: its curve, one of its stages, and Tune."""

import tomllib
from playwright.sync_api import expect
from visitor import EXAMPLES, assert_same, command, command_json, unpacked

CAMPAIGN = EXAMPLES / "campaign"
GAME = CAMPAIGN / "game.toml"


def first_line(*words):
    return command(*words).splitlines()[0]


def test_a_hero_and_a_sheet_become_a_campaign(user):
    user.open_files(CAMPAIGN / "knight.toml", CAMPAIGN / "stages.csv")
    expect(user.alert).to_contain_text("must agree")
    user.page.get_by_role("combobox", name="A scenario for each").select_option("Stage")
    expect(user.answer).to_have_text(first_line("run", GAME))
    assert_same(user.json(), command_json("run", GAME))
    expect(user.panel.locator("#survival .chart")).to_contain_text("sharpest drop")

    user.tab("Least value")
    expect(user.panel.locator("#listing")).to_be_visible()
    assert_same(user.json(user.panel), command_json("min", "level", "--chance={Target}", GAME))


def test_one_stage_answers_every_question(user):
    user.example("A whole game")
    user.tab("Log")
    expect(user.panel).to_contain_text("a campaign has several")
    user.field("Group to ask about").select_option("4")
    expect(user.panel.locator("#listing")).to_contain_text("Dire Wolf")
    (stage,) = command_json("run", GAME, "--where=Stage=4")["groups"]
    assert_same(user.json()["survival"], stage["survival"])
    user.field("Defense").fill("99")
    expect(user.answer).to_contain_text("Survives for certain")
    assert tomllib.loads(user.text())["by"] == "Stage"


def test_tune_gives_the_sheet_that_the_command_writes(user, tmp_path):
    user.example("A whole game")
    user.tab("Tune")
    tune = ["tune", "ATK", GAME, "--chance={Target}"]
    assert_same(user.json(user.panel), command_json(*tune, "--write", tmp_path / "tuned.csv"))
    assert user.download(user.button("Download the tuned sheet").click) == (tmp_path / "tuned.csv").read_bytes()

    user.button("Use these numbers").click()
    tuned = [tmp_path / "tuned.csv", "--by=Stage", "--hero", CAMPAIGN / "knight.toml"]
    expect(user.answer).to_have_text(first_line("run", *tuned))
    user.page.keyboard.press("Control+Z")
    expect(user.answer).to_have_text(first_line("run", GAME))


def test_a_workbook_is_tuned_into_csv(user):
    user.example("Stage 1")
    user.open_files(EXAMPLES / "monsters.xlsx")
    expect(user.page.get_by_role("heading", name="monsters.xlsx")).to_be_visible()
    user.tab("Tune")
    user.field("Chance").fill("60%")
    expect(user.panel.locator("#listing")).to_contain_text("60%")
    tuned = user.json(user.panel)
    flags = ["--hero", EXAMPLES / "stage.toml", "--chance=60%"]
    assert_same(tuned, command_json("tune", "ATK", EXAMPLES / "monsters.xlsx", *flags))
    user.button("Use these numbers").click()
    expect(user.page.get_by_role("heading", name="monsters-tuned.csv")).to_be_visible()
    user.settle()
    assert_same(user.json()["survival"], tuned["survival"])


def test_a_campaign_keeps_its_table_and_is_linked_only_at_the_users_word(user, new_visitor):
    user.example("A whole game")
    expect(user.answer).to_have_text(first_line("run", GAME))
    user.button("Add a stat").click()
    user.choose("Poison")
    user.button("Add to my scenario").click()
    expect(user.page.get_by_text("A campaign cannot do without its table")).to_be_visible()
    assert user.text() == GAME.read_text()

    user.button("Copy link").click()
    user.button("Copy it anyway").click()
    expect(user.page.get_by_role("dialog")).to_contain_text("the whole files")
    link = user.clipboard()
    assert [table["name"] for table in unpacked(link)["tables"]] == ["stages.csv"]
    expect(new_visitor(link).answer).to_have_text(first_line("run", GAME))


def test_two_stages_are_compared(user):
    user.example("A whole game")
    group = user.field("Group to ask about")
    group.select_option("1")
    user.button("Pin").click()
    group.select_option("4")
    expect(user.field("What has changed")).to_contain_text("Stage: 1 → 4")
    user.button("Go back to the pinned one").click()
    expect(group).to_have_value("1")
