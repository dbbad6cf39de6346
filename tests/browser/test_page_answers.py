"""The page gives the command's answers."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from visitor import DATA, EXAMPLES, FOREST, ROOT, assert_same, command, command_json, verdict

# These pass 2^32, where an engine with 32-bit addresses could go wrong without a word.
WIDE = [
    {"hero": {"max_hp": 10**18}, "step": [{"damage": "4294967296 * 3d6"}, {"damage": "10^17 * (1..10)"}]},
    {"hero": {"max_hp": 2**33 + 9}, "step": [{"damage": "2^32 * d2 + 1..20"}, {"heal": "2^32 * d2"}]},
    {"hero": {"max_hp": 2**34, "attack": 1}, "step": [{"hp": 2**32 + 5, "attack": 3}]},
    {
        "hero": {"max_hp": 2**33, "attack": "d2"},
        "step": [{"hp": 3, "damage": "2^32 * d2 - 1", "on_hit": "hero.hp += d4"}],
    },
]


def test_it_opens_on_an_example_with_its_answer_and_charts(user):
    expect(user.answer).to_have_text(verdict(FOREST))
    for part in ("#course", "#least", "#curves", "#steps"):
        expect(user.panel.locator(part)).to_be_visible()
    least = command_json("min", "max_hp", "--chance", "90%", EXAMPLES / "forest.toml")["value"]
    expect(user.panel.locator("#least-max_hp-90 b")).to_have_text(str(least))


def test_it_works_from_a_static_host(new_visitor):
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "web/dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        user = new_visitor(f"http://127.0.0.1:{server.server_port}/onehp.html")
        server.shutdown()
    user.field("Defense").fill("4")
    expect(user.answer).to_have_text(verdict(FOREST, "--set", "defense=4"))


def test_every_example_of_the_gallery_has_the_commands_json(user):
    files = sorted(EXAMPLES.glob("*.toml"), key=lambda file: (file.stem != "forest", file.name))
    for index, file in enumerate(files):
        user.button("Examples").click()
        user.page.get_by_role("list", name="Examples").get_by_role("button").nth(index).click()
        assert user.text() == file.read_text()
        assert_same(user.json(), command_json("plan" if file.stem == "tower" else "run", file), file.name)


def test_hard_and_wide_scenarios_have_the_commands_json(user):
    known = [
        case["scenario"] for case in json.loads((DATA / "known-answers.json").read_text()) if case["command"] == "run"
    ]
    texts = [json.dumps(scenario) for scenario in WIDE + known]
    texts += [file.read_text() for file in [*(DATA / "encounters").iterdir(), DATA / "slow/shield-10k.json"]]
    for text in texts:
        user.open_text(text)
        assert_same(user.json(), command_json("run", "-", stdin=text), text[:200])


@pytest.mark.parametrize(
    ("example", "file", "choices", "words"),
    [
        ("Forest road", "forest", {}, ["max_hp", "--chance", "90%"]),
        (
            "Forest road",
            "forest",
            {"Stat": "level", "Chance": "99%", "Values to try": "1..60"},
            ["level=1..60", "--chance=99%"],
        ),
        ("Crypt", "crypt", {"Stat": "potions.count"}, ["potions.count"]),
        ("Duel", "duel", {"Stat": "size", "Played": "best_play"}, ["size", "--chance=90%", "--best"]),
        ("The bell tower", "tower", {}, ["hp", "--any-order"]),
    ],
)
def test_the_least_value(user, example, file, choices, words):
    user.example(example)
    user.settle()
    user.tab("Least value")
    for label, value in choices.items():
        control = user.panel.get_by_label(label)
        control.select_option(value) if label in ("Stat", "Played") else control.fill(value)
    expected = command_json("min", *words, EXAMPLES / f"{file}.toml")
    expect(user.panel.locator(".headline")).to_have_text(
        command("min", *words, EXAMPLES / f"{file}.toml").splitlines()[0]
    )
    found = user.json(user.panel)
    for field in ("key", "value", "proved", "survival", "survival_below", "hp"):
        assert_same(found[field], expected[field], field)


def test_the_best_order_is_drawn_on_its_map_and_opens_as_a_route(user):
    plan = command_json("plan", EXAMPLES / "tower.toml")
    user.example("The bell tower")
    user.tab("Best order")
    expect(user.panel.locator(".floor")).to_have_count(2)
    assert user.panel.locator(".tile.taken").count() == len(set(plan["order"]))
    user.button("Open in this order").click()
    expect(user.answer).to_have_text(f"Survives with {plan['hp']} HP.")
    expect(user.panel.locator(".headline")).to_have_text(f"The best order ends with {plan['hp']} HP (proved).")


def test_a_map_has_numbers_on_its_edges_and_one_for_each_visit(user):
    user.open_text(
        """map = "$@k"
        hero = { max_hp = "unlimited", hp = 9, counters = "gold: 2" }
        step = [{ tile = "$", times = 2, takes = "gold", heal = 1 }, { tile = "k", goal = true }]"""
    )
    expect(user.panel.locator(".ruler text")).to_have_text(["1", "2", "3", "1"])
    expect(user.panel.locator(".turn")).to_have_text(["1×2", "2"])

    user.open_text(
        """map = "$@gDgDgDk"
        hero = { max_hp = "unlimited", hp = 9 }
        step = [{ tile = "$", times = 3, takes = "gold", gives = "key" }, { tile = "g", gives = "gold" },
          { tile = "D", takes = "key" }, { tile = "k", goal = true }]"""
    )
    expect(user.panel.locator(".turn").first).to_have_text("2,5,8")


def test_a_route_is_planned_unless_it_has_chance(user):
    user.tab("Best order")
    expect(user.alert).to_contain_text("has chance")
    user.open_files(DATA / "tower-floor.toml")
    assert_same(user.json(user.panel), command_json("plan", DATA / "tower-floor.toml"))
    user.tab("Charts")
    expect(user.panel.locator(".headline")).to_contain_text("The best order ends with 242 HP")


def test_best_play_and_its_advice(user):
    best = command_json("best", EXAMPLES / "duel.toml")
    user.example("Duel")
    user.tab("Best play")
    assert_same(user.json(user.panel), best)
    expect(user.panel.locator("#best li").first).to_have_text(best["advice"][0] + ".")
    expect(user.panel.locator("#move-map")).to_be_visible()

    user.field("Maximize").fill("hero.hp")
    assert_same(user.json(user.panel), command_json("best", EXAMPLES / "duel.toml", "--maximize", "hero.hp"))
    user.field("Maximize").fill("")
    user.button("Open with this advice").click()
    assert_same(user.json()["survival"], best["advised"])


def test_a_pinned_variant_stands_beside_the_next(user):
    before, after = (command_json("run", "-", f"--set=level={level}", stdin=FOREST) for level in (5, 7))
    user.button("Pin").click()
    user.field("level").fill("7")
    expect(user.field("Now")).to_contain_text(verdict(FOREST, "--set=level=7"))
    expect(user.field("Pinned")).to_contain_text(verdict(FOREST))
    points, hp = 100 * (after["survival"] - before["survival"]), after["mean_hp"] - before["mean_hp"]
    expect(user.page.locator(".difference")).to_contain_text(f"{points:+.1f} points of survival, {hp:+.1f} HP left")
    expect(user.field("What has changed")).to_contain_text("level: 5 → 7")
    expect(user.panel.locator(".chart")).to_have_count(2)
    user.button("Move down").click()
    expect(user.field("What has changed")).to_contain_text("The order of the steps")
    user.button("Go back to the pinned one").click()
    expect(user.field("level")).to_have_value("5")


def test_a_comparison_names_each_changed_step_and_has_one_scale(user):
    user.button("Pin").click()
    user.field("Max HP").fill("400")
    user.field("HP, step 4").fill("33")
    user.field("Name, step 3").focus()
    user.button("Delete").click()
    changes = user.field("What has changed").get_by_role("listitem")
    expect(changes).to_have_text(
        [re.compile("^Hero, Max HP"), "Deleted: Campfire", re.compile("^Bandits, HP: .* → 33$")]
    )
    expect(user.field("Now").locator(".chart")).not_to_contain_text("Campfire")
    pinned, now = (user.field(title).locator(".label.y").all_inner_texts() for title in ("Pinned", "Now"))
    assert pinned == now
    assert now[-1] == "400"


def test_the_answer_is_copied_as_one_line_and_the_report_is_downloaded(user):
    user.button("Copy answer").click()
    expect(user.page.get_by_text("The answer is copied")).to_be_visible()
    assert user.clipboard() == "Forest road: " + " ".join(command("run", "-", stdin=FOREST).splitlines()[:2])
    report = user.download_choice("Report").decode()
    assert f'<h1 id="answer">{verdict(FOREST)}</h1>' in report
    assert 'id="curves"' in report
