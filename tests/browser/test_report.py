"""Reports in a real browser."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from visitor import ONEHP, ROOT

SCRIPT = "<script>alert(1)</script>"

ODD_SCENARIOS = {
    "markup": {
        "name": SCRIPT,
        "hero": {"max_hp": 20},
        "step": [{"name": SCRIPT, "damage": "4d6"}, {"name": '"><img src=x>', "damage": 2}],
    },
    "scripted-markup": {
        "hero": {
            "max_hp": 20,
            "attack": "1d6",
            "counters": {SCRIPT: 1},
            "move": [{"name": SCRIPT, "when": "hero.hp <= 6", "do": f"end # {SCRIPT}"}],
        },
        "step": [
            {"pack": [{"name": SCRIPT, "hp": 15, "move": [{"name": "W" * 300, "do": "hit 1d8"}]}], "gives": "key"},
            {"name": "Gate", "takes": "key"},
            {"name": "Stairs", "damage": "1d4"},
        ],
    },
    "map-markup": {
        "map": '@a&."',
        "hero": {"max_hp": 20},
        "step": [{"name": SCRIPT, "tile": "a", "damage": 3}, {"tile": "&"}, {"tile": '"', "goal": True}],
    },
    "many-moves": {
        "hero": {
            "max_hp": 90,
            "move": [
                {"name": name, "when": False, "do": f"if d20 <= {chance} {{ hit {damage} }}"}
                for name, chance, damage in [
                    ("Jab", 20, 1),
                    ("W" * 300, 18, 3),
                    ("Cut", 16, 5),
                    ("Chop", 14, 7),
                    ("Slam", 12, 9),
                    (SCRIPT, 3, 30),  # It covers most of the map, so the legend names it.
                ]
            ],
        },
        "step": [{"name": SCRIPT, "hp": "1..30", "damage": "1d40"}],
    },
    "cooldown": {
        "hero": {"max_hp": 100, "counters": {"charge": 1}},
        "step": [
            {"name": "Ward", "at": 0, "every": 5, "until": 20, "optional": True, "takes": "charge", "gain_shield": 20},
            {"name": "Meteor", "at": 12, "every": 10, "times": 2, "damage": "40..70"},
        ],
    },
    "dip": {
        "hero": {"max_hp": 13, "potions": {"count": 1, "heal": 10, "drink_at": 5}},
        "step": [{"damage": 7, "times": 2}],
    },
    "crowd": {
        "hero": [{"name": name, "count": 9, "max_hp": 9, "attack": "1d4"} for name in (SCRIPT, "W" * 300, "Archer")],
        "step": [{"name": f"{n} {SCRIPT}", "hp": 9, "count": 9, "damage": "1d8"} for n in range(7)],
    },
    "dies-at-once": {"hero": {"max_hp": 5, "hp": 0}, "step": [{"damage": 1}]},
    "no-occurrence": {"hero": {"max_hp": 5}, "step": [{"damage": 1, "times": 0}]},
    "stuck": {"hero": {"max_hp": 30, "attack": 2}, "step": [{"damage": 4}, {"hp": 9, "attack": 3, "defense": 5}]},
    "unlimited": {"hero": {"max_hp": "unlimited", "hp": 9}, "step": [{"damage": 12}, {"heal": 20}, {"damage": 5}]},
    "huge": {"hero": {"max_hp": 10**18}, "step": [{"name": "W" * 300, "damage": "2d6"}, {"damage": 10**17}]},
    "long": {"hero": {"max_hp": 500}, "step": [{"damage": n * n % 97, "heal": 48} for n in range(10_000)]},
    "attrition": {"hero": {"max_hp": 40}, "step": [{"damage": "2d10", "heal": 11}] * 40},
    "dice-attack": {"hero": {"max_hp": 30, "attack": "2d6"}, "step": [{"hp": 25, "attack": "1d12", "times": 2}]},
    "timeline": {
        "hero": {"max_hp": 100, "regen": {"amount": 2}},
        "step": [
            {"name": "Swing", "at": 3, "every": 6, "until": 120, "damage": "8..16"},
            {"name": "Meteor", "at": 45, "every": 50, "times": 2, "damage": "30..60"},
        ],
    },
}
SAMPLED = ("siege", "crowd")
FILES = {path.stem: path for path in sorted((ROOT / "examples").glob("*.toml"))}
GAME = ROOT / "tests/data/campaign"
CLASSES = [word for name in ("warrior", "mage", "rogue") for word in ("--hero", GAME / f"{name}.toml")]
CAMPAIGNS = {
    "campaign": [GAME / "stages.csv", "--by", "Stage", "--set", "level={Level}", *CLASSES],
    "campaign-markup": ["-", "--by", "zone", "--set", "max_hp=20"],
}
ODD_SCENARIOS["campaign-markup"] = [
    {"zone": zone, "name": SCRIPT, "damage": f"{dice}d6"} for dice, zone in enumerate([SCRIPT, "W" * 300, "동굴"], 4)
]

# Names every label that leaves its panel, lies over another, or is too small to read.
FAULTS = """() => {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const chart of document.querySelectorAll(".chart")) {
    const panel = chart.closest(".panel").getBoundingClientRect();
    const labels = [...chart.querySelectorAll(".label, .chart-head span, figcaption")]
      .map(label => [label, label.getBoundingClientRect()]).filter(([, box]) => box.width > 0);
    labels.forEach(([label, a], index) => {
      if (a.left < panel.left || a.right > panel.right) faults.push(`cut off: ${label.textContent}`);
      if (parseFloat(getComputedStyle(label).fontSize) < 12) faults.push(`small: ${label.textContent}`);
      for (const [other, b] of labels.slice(0, index)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 3) faults.push(`overlap: ${label.textContent}, ${other.textContent}`);
      }
    });
  }
  return faults;
}"""


@pytest.fixture
def show_report(browser, tmp_path):
    """Makes and opens a report. Any console message, dialog or request for another file fails the test."""
    page, out, events = browser.new_page(), tmp_path / "report.html", []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: request.url == out.as_uri() or events.append(request.url))

    def open_report(name):
        command = [ONEHP, "report", *CAMPAIGNS.get(name, [FILES.get(name, "-")]), "-o", out, "--time-limit", "3"]
        # The run itself must fit in that time, also in a debug build on a busy machine.
        command += ["--runs", "2000"] if name in SAMPLED else []
        ran = subprocess.run(
            command, input=json.dumps(ODD_SCENARIOS.get(name)), text=True, capture_output=True, check=False
        )
        assert ran.returncode == 0, ran.stderr
        page.goto(out.as_uri())
        assert page.inner_text("#answer") == ran.stdout.splitlines()[0]
        return page

    yield open_report
    page.close()
    assert events == []


@pytest.mark.parametrize("name", [*FILES, *ODD_SCENARIOS, "campaign"])
def test_every_label_can_be_read(show_report, name):
    page = show_report(name)
    assert page.locator(".chart svg path.line").count() > 0
    for width, scheme in [(1200, "light"), (1200, "dark"), (760, "light"), (390, "dark"), (320, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}-{scheme}.png"), full_page=True)
        assert page.evaluate(FAULTS) == [], width


def test_every_chart_is_there_and_shows_details_on_hover(show_report):
    page = show_report("den")
    charts = [page.locator(f"#{part} .chart").count() for part in ("course", "final-hp", "curves")]
    assert charts == [1, 1, 4]
    assert "고블린 ×3" in page.inner_text("#toll")
    strip = page.locator("#course .tips > div").nth(2)
    assert not strip.locator("p").is_visible()
    strip.hover()
    assert strip.locator("p").is_visible()
    assert "고블린" in strip.inner_text()


def test_a_campaign_has_a_line_for_each_hero(show_report):
    page = show_report("campaign")
    assert page.locator("#survival .key").all_inner_texts() == ["target", "warrior", "mage", "rogue"]
    colours = page.locator("#survival path.line").evaluate_all(
        "lines => lines.map(line => getComputedStyle(line).stroke)"
    )
    assert len(set(colours)) == 3
    strip = page.locator("#survival .tips > div").first
    strip.hover()
    assert "warrior 8.0%, mage 5.3%, rogue 9.9%" in strip.inner_text()


def test_the_names_of_groups_are_text(show_report):
    page = show_report("campaign-markup")
    assert page.locator("script").count() == 0
    assert SCRIPT in page.inner_text("#groups")


def test_names_are_text(show_report):
    page = show_report("markup")
    assert page.locator("script, img").count() == 0
    assert SCRIPT in page.title()
    for part in ("header", "#course", "#toll", "#steps"):
        assert SCRIPT in page.inner_text(part)


def test_moves_counters_and_scripts_are_text(show_report):
    page = show_report("scripted-markup")
    assert page.locator("script").count() == 0
    for part in ("#moves", "#counters", "#steps", "#inputs"):
        assert SCRIPT in page.inner_text(part)


def test_tiles_are_text(show_report):
    page = show_report("map-markup")
    assert page.locator("script").count() == 0
    assert SCRIPT in page.inner_text("#floors dl")
    assert page.locator("#floors .taken").count() == 3


def test_the_map_shows_the_best_move_where_its_axes_say(show_report):
    page = show_report("duel")
    assert "75.4%" in page.inner_text("#best .headline")
    page.locator("#move-map .plot").scroll_into_view_if_needed()
    colour_at = """([x, y]) => document.elementsFromPoint(x, y).filter(found => found.matches("path.region"))
      .map(path => getComputedStyle(path).fill)"""
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours = set()
        for hero_hp, monster_hp, move in [(10, 40, "Drink"), (20, 40, "Power attack"), (20, 10, "usual attack")]:
            row = page.locator("#move-map .label.y", has_text=str(hero_hp)).bounding_box()
            column = page.locator("#move-map .ticks .label", has_text=str(monster_hp)).bounding_box()
            swatch = page.locator("#move-map .key", has_text=move).locator("i")
            colour = swatch.evaluate("swatch => getComputedStyle(swatch).backgroundColor")
            point = [column["x"] + column["width"] / 2, row["y"] + row["height"] / 2]
            assert page.evaluate(colour_at, point) == [colour], move
            colours.add(colour)
        assert len(colours) == 3


def test_advice_and_its_map_are_text(show_report):
    page = show_report("many-moves")
    assert page.locator("script").count() == 0
    assert SCRIPT in page.inner_text("#move-map .caption")
    assert "<script>" in page.inner_text("#move-map .chart-head")


def test_being_stuck_is_marked_at_its_step(show_report):
    page = show_report("scripted-markup")
    mark = page.locator("#course .label", has_text="Stuck: Gate").bounding_box()
    last_step = page.locator("#course .tips > div").last.bounding_box()
    assert mark["x"] < last_step["x"]
