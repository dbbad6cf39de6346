"""Parties, monsters' moves and recipes are made in the form, and get the command's answers."""

import re

import pytest
import tomllib
from playwright.sync_api import expect
from visitor import DATA, EXAMPLES, FOREST, assert_same, command, command_json, verdict

PARTY = (EXAMPLES / "party.toml").read_text()


def card(user, name):
    return user.page.get_by_role("group", name=name, exact=True)


def fill(within, **values):
    for label, value in values.items():
        within.get_by_label(label.replace("_", " "), exact=True).first.fill(value)


def agrees_with_the_command(user):
    """Gives the scenario as data."""
    text = user.text()
    user.settle()
    assert_same(user.json(), command_json("run", "-", stdin=text))
    return tomllib.loads(text)


def test_a_party_is_made_without_the_text(user):
    user.open_text(
        "[hero]\nmax_hp = 24 # Tough.\nattack = '1d6 + 2'\n[[step]]\nname = 'Ogre'\nhp = 45\ndamage = '2d6'\n"
    )
    user.button("Add a hero").click()
    expect(card(user, "Ally").get_by_label("Name")).to_be_focused()
    user.page.keyboard.type("Cleric")
    cleric = card(user, "Cleric")
    fill(cleric, Max_HP="14", Attack="1d4")
    cleric.get_by_role("button", name="Add a move").click()
    heal = cleric.get_by_role("group", name="Move 1")
    fill(heal, Name="Heal", Needs="self.spells", Target="lowest(allies where it.hp <= 8, it.hp)")
    fill(heal, Do="self.spells -= 1; target.hp += 8")
    fill(cleric, Counters="spells: 2")
    expect(user.answer).to_have_text(verdict(PARTY))
    assert "# Tough." in user.text()

    rows = [row.split() for row in command("run", EXAMPLES / "party.toml").splitlines()[3:5]]
    for name, (_, falls, hp) in zip(["Leader", "Cleric"], rows, strict=True):
        expect(card(user, name).locator(".fate")).to_have_text(f"Falls in {falls}; {hp} HP after a win")

    user.button("Delete Cleric").click()
    assert len(agrees_with_the_command(user)["hero"]) == 1


def test_a_sampled_party_has_the_digits_of_the_command(user):
    user.open_files(DATA / "parties/ambush.toml")
    expect(user.page.locator(".main-answer")).to_contain_text("Sampled from")
    assert user.json() == command_json("run", DATA / "parties/ambush.toml")


def test_a_monster_gets_moves_and_triggers(user):
    user.open_text(PARTY)
    ogre = card(user, "Rules of Ogre")
    ogre.get_by_role("button", name="Add a move").click()
    fill(ogre, Name="Smash", Target="lowest(foes, it.hp)", Time="2", Cooldown="5", Do="hit 9")
    ogre.get_by_role("button", name="Add a trigger").click()
    user.choose("On hurt")
    expect(ogre.get_by_label("On hurt")).to_be_focused()
    user.page.keyboard.type("if self.hp < 10 { self.shield = 1 }")
    (step,) = agrees_with_the_command(user)["step"]
    assert step["move"] == [{"name": "Smash", "target": "lowest(foes, it.hp)", "time": 2, "cooldown": 5, "do": "hit 9"}]
    assert step["on_hurt"] == "if self.hp < 10 { self.shield = 1 }"
    expect(user.button("Rules, step 1: 1 move, on hurt")).to_be_visible()


@pytest.mark.parametrize(
    ("right", "wrong", "group", "label"),
    [
        ("max_hp = 9", "max_hp = '9x'", "Hero 1", "Max HP"),
        ("do = 'hit 1'", "do = 'hit'", "Mage", "Do"),
        ("do = 'hit 2'", "do = 'hit'", "Rat", "Do"),
        ("hp = 3", "hp = '3x'", "Acid v1.2", "HP"),
    ],
)
def test_a_mistake_leads_to_its_field_in_any_card(user, right, wrong, group, label):
    text = """
        hero = [{ max_hp = 9, attack = 1 }, { name = 'Mage', max_hp = 8, move = [{ do = 'hit 1' }] }]
        monsters = { Bat = { hp = 1, damage = 1 }, 'Acid v1.2' = { hp = 3, damage = 1 } }
        step = [{ damage = 1 }, { pack = [{ monster = 'Acid v1.2' }, { name = 'Rat', hp = 2, move = [{ do = 'hit 2' }] }] }]
    """
    user.open_text(text.replace(right, wrong))
    user.alert.get_by_role("button", name="Show me").click()
    field = card(user, group).get_by_label(label, exact=True)
    expect(field).to_be_focused()
    expect(field).to_have_attribute("aria-invalid", "true")


@pytest.mark.parametrize(
    ("word", "title", "statement"),
    [
        ("poison", "Poison", "target.poison += 2"),
        ("stun", "Stun", "target.next += 1"),
        ("potion", "A potion that costs the turn", "hero.flasks -= 1"),
        ("healer", "A healer", "target.hp += 10"),
    ],
)
def test_the_search_under_add_inserts_a_recipe(user, word, title, statement):
    user.button("Add a stat").click()
    user.field("Search the keys and recipes").fill(word)
    user.choose(title)
    user.button("Add to my scenario").click()
    expect(user.page.get_by_text(f"Added “{title}”")).to_be_visible()
    assert statement in user.text()
    assert len(agrees_with_the_command(user)["step"]) == FOREST.count("[[step]]")
    expect(user.answer).not_to_have_text(verdict(FOREST))


def test_a_recipe_goes_to_the_monster_that_is_chosen(user):
    user.button("Add a column").click()
    user.choose("Poison")
    user.page.get_by_role("combobox", name="Who gets its “On hit”").select_option(label="Bandits")
    user.button("Add to my scenario").click()
    assert [step["name"] for step in agrees_with_the_command(user)["step"] if "on_hit" in step] == ["Bandits"]


def test_a_monsters_poison_works_on_every_hero(user):
    user.open_text(PARTY)
    card(user, "Knight").get_by_role("button", name="Add a stat").click()
    user.choose("Poison")
    user.page.keyboard.press("Enter")
    expect(user.page.get_by_text("Added “Poison”")).to_be_visible()
    assert ["on_turn" in hero for hero in agrees_with_the_command(user)["hero"]] == [True, True]


def test_a_stun_goes_to_the_monster_on_whose_card_it_is_sought(user):
    card(user, "Rules of Wolves").get_by_role("button", name="Add a trigger").click()
    user.field("Search the keys and recipes").fill("freeze")
    user.choose("Stun")
    user.button("Add to my scenario").click()
    expect(user.page.get_by_text("Added “Stun”")).to_be_visible()
    scenario = agrees_with_the_command(user)
    assert "on_hit" in scenario["step"][0] and "on_hit" not in scenario["hero"]


DRAGON = """
hero = { max_hp = 30, attack = 10 }
monsters.Dragon = { hp = 40, damage = 2, on_hit = "self.hp += 1", move = [{ do = "hit 12" }] }
step = [{ monster = "Dragon" }, { pack = [{ name = "Chief", hp = 1, damage = 1 }] }, { pack = "Dragon: 2" }]
"""


def test_a_step_keeps_the_rules_of_its_named_monster(user):
    user.open_text(DRAGON)
    step = card(user, "Rules of Dragon")
    expect(step).to_contain_text("It has the rules of Dragon")
    step.get_by_role("button", name="Add a move").click()
    expect(step.get_by_role("group", name="Move 2")).to_be_visible()
    assert agrees_with_the_command(user)["step"][0]["move"] == [{"do": "hit 12"}, {"do": "attack"}]

    user.button("Add a column").click()
    user.choose("Poison")
    receivers = user.page.get_by_role("combobox", name="Who gets its “On hit”")
    expect(receivers.get_by_role("option")).to_have_text(["Chief", "Dragon", "A new step, as above"])
    receivers.select_option(label="Dragon")
    user.button("Add to my scenario").click()
    assert agrees_with_the_command(user)["monsters"]["Dragon"]["on_hit"] == "self.hp += 1\ntarget.poison += 2"


def test_a_pack_of_tables_is_no_empty_cell(user):
    user.open_text(DRAGON)
    expect(user.field("Pack, step 3")).to_be_visible()
    expect(user.field("Pack, step 2")).to_have_count(0)
    user.paste("Pack, step 1", "\n\nDragon: 1")
    expect(user.field("Pack, step 3")).to_have_value("Dragon: 1")
    assert agrees_with_the_command(user)["step"][1]["pack"][0]["name"] == "Chief"


def test_a_recipe_says_what_it_replaces(user):
    user.button("Add a stat").click()
    user.choose("Levelling up")
    expect(user.page.get_by_role("dialog")).to_contain_text("This replaces Attack (now 7 + level).")


def test_the_manual_is_in_the_page(user):
    user.field("Defense").fill("7")
    user.button("Add a stat").click()
    user.page.get_by_role("link", name="every key").click()
    article = user.page.get_by_role("article")
    expect(article.get_by_role("heading", name="Scenarios", exact=True)).to_be_visible()
    article.get_by_role("link", name="triggers", exact=True).first.click()
    expect(article.get_by_role("heading", name="Triggers")).to_be_in_viewport()
    user.page.reload()
    expect(article.get_by_role("heading", name="Triggers")).to_be_in_viewport()
    user.page.go_back()
    expect(user.page).to_have_url(re.compile("#manual/scenario$"))
    user.button("Scenario").click()
    expect(user.field("Defense")).to_have_value("7")


def test_the_least_value_of_one_hero_in_a_party(user):
    user.open_text(PARTY)
    user.tab("Least value")
    user.panel.get_by_role("combobox", name="Stat").select_option(label="Cleric, Max HP")
    expect(user.panel).to_contain_text("Cleric.max_hp")
    assert_same(user.json(user.panel), command_json("min", "Cleric.max_hp", "--chance=90%", "-", stdin=PARTY))
