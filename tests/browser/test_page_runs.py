"""The log of a run, a measure, a greatest value and a timetable, against the command."""

import re

import pytest
from playwright.sync_api import expect
from visitor import DATA, EXAMPLES, assert_same, command, command_json

PARTY = EXAMPLES / "party.toml"


def select(user, name, label):
    user.panel.get_by_role("combobox", name=name).select_option(label=label)


def rows(user):
    return [row.split() for row in user.panel.locator("#listing tbody tr").all_inner_texts()]


@pytest.mark.parametrize("file", [PARTY, EXAMPLES / "forest.toml"])
def test_the_log_is_that_of_the_command(user, file):
    def shows(*flags):
        opening, table = command("run", file, *flags).split("\n\n")
        expect(user.panel.locator(".dated[aria-busy=false] .headline")).to_have_text(opening.splitlines()[-1])
        assert user.json(user.panel) == command_json("run", file, *flags)
        assert rows(user) == [line.split() for line in table.splitlines()[1:]]

    user.open_text(file.read_text())
    user.tab("Log")
    shows("--trace")
    select(user, "Show", "A run that is lost")
    shows("--trace=death")
    user.button("Roll again").click()
    shows("--trace=death", "--seed=1")


def test_a_log_without_chance_has_nothing_to_roll_and_a_long_one_keeps_its_end(user):
    user.open_text("hero.max_hp = 5000\nstep = [{ name = '<b>', damage = 1, times = 5000 }]")
    user.tab("Log")
    expect(user.panel).to_contain_text("Left out after the first 1000: 3000 events.")
    expect(user.panel.locator("#listing tr").last).to_contain_text(re.compile("<b>.*fatal"))
    expect(user.button("Roll again")).to_have_count(0)


@pytest.mark.parametrize(("file", "amount"), [(PARTY, "5 - fight.time"), (DATA / "parties/ambush.toml", "fight.time")])
def test_a_measure(user, file, amount):
    user.open_text(file.read_text())
    user.tab("Measure")
    user.field("Amount").fill(amount)
    for over, flags in [("Those that survive", []), ("All runs", ["--all"])]:
        select(user, "Over", over)
        expect(user.panel.locator(".lead")).to_contain_text("Over all runs" if flags else "For wins")
        found, expected = user.json(user.panel), command_json("run", file, "--measure", amount, *flags)
        assert_same(found, expected)
        assert found["exact"] or found == expected
    expect(user.panel.locator("#measure .chart")).to_contain_text(amount)
    user.field("Amount").fill("d6")
    expect(user.alert).to_contain_text("“Amount”")


def test_the_greatest_value(user):
    text = "vars.bite = 1\nhero = { max_hp = 30, attack = 5 }\nstep = [{ hp = 20, damage = 'bite' }]"
    user.open_text(text)
    user.tab("Least value")
    select(user, "Find", "The greatest")
    select(user, "Stat", "bite")
    expect(user.panel).to_contain_text(command("max", "bite", "-", stdin=text).splitlines()[0])
    assert user.json(user.panel) == command_json("max", "bite", "-", stdin=text)


def test_a_cooldown_timetable(user):
    text = """
        hero.max_hp = 100
        step = [
          { name = "Wall", at = 0, every = 1, until = 30, optional = true, cooldown = 20, reduce = "50%", lasts = 2 },
          { name = "Slam", at = 7, damage = "60..90" },
          { name = "Crush", at = 29, damage = "60..90" },
        ]
    """
    user.open_text(text)
    user.field("Cooldown, step 1").fill("15")
    user.tab("Best play")
    expected = command_json("best", "-", stdin=user.text())
    expect(user.panel.locator("#timetable tbody tr")).to_have_count(len(expected["timetable"]))
    expect(user.panel.locator("#timetable tbody")).to_contain_text("Crush at 0:29")
    assert_same(user.json(user.panel), expected)


def test_a_seed_does_not_outlast_the_dice(user):
    user.open_text("hero.max_hp = 5\nstep = [{ damage = 'd6' }]")
    user.tab("Log")
    user.button("Roll again").click()
    user.field("Damage, step 1").fill("2")
    expect(user.panel.locator(".headline")).to_have_text("Survives with 3 HP.")


def test_a_chosen_method_can_be_left(user):
    user.open_files(DATA / "parties/ambush.toml")
    user.button("Calculate exactly").click()
    user.button("Go back to the usual method").click()
    expect(user.button("Calculate exactly")).to_be_visible()
    user.settle()
