"""Every view fits its screen and passes axe, in light and dark."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from test_report import FAULTS
from visitor import EXAMPLES, FOREST, ROOT, verdict

AXE = (ROOT / "web/node_modules/axe-core/axe.min.js").read_text()
VIOLATIONS = """async () => {
  await Promise.all(document.getAnimations().map(animation => animation.finished.catch(() => {})));
  // What is out of date is faint on purpose.
  const { violations } = await axe.run({ exclude: ".stale" }, { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(node => node.html.slice(0, 150))}`);
}"""


def views(user, is_phone):
    """Goes through the page, and yields the name of each view once it is there."""

    def results(tab, shows):
        if is_phone:
            user.tab("Results")
        user.tab(tab)
        expect(user.panel.locator(shows).first).to_be_visible()

    def dialog(button):
        user.button(button).click()
        expect(user.page.get_by_role("dialog")).to_be_visible()
        yield button
        user.page.keyboard.press("Escape")

    expect(user.answer).to_contain_text("Survives")
    yield "form"
    for button in ("My work", "Examples", "Add a stat", "Download", "Copy link"):
        yield from dialog(button)
    user.tab("Text")
    yield "text"
    results("Charts", "#curves")
    yield "charts"
    results("Least value", "#course")
    yield "least"
    user.button("Pin").click()
    user.open_files(EXAMPLES / "monsters.xlsx")
    expect(user.field("Name, step 6")).to_have_value("Goblin Chief")
    yield "table"
    results("Compare", "[aria-label=Now] .chart")
    yield "compare"
    user.example("Duel")
    results("Best play", "#move-map")
    yield "best-play"
    user.open_files(EXAMPLES / "party.toml")
    user.tab("Form")
    expect(user.page.locator(".fate").first).to_contain_text("Falls in")
    yield "party"
    user.button("Add a trigger").click()
    user.choose("Poison")
    yield "recipe"
    user.button("Add to my scenario").click()
    expect(user.field("On hit")).to_be_focused()
    yield "monster"
    results("Log", "#listing")
    yield "log"
    user.tab("Measure")
    user.button("fight.time").click()
    results("Measure", "#measure")
    yield "measure"
    user.example("A whole game")
    results("Charts", "#survival")
    yield "campaign"
    results("Tune", "#listing")
    yield "tune"
    user.open_files(EXAMPLES / "raid.toml")
    results("Best play", "#timetable")
    yield "timetable"
    user.example("The bell tower")
    results("Best order", "#floors")
    yield "best-order"
    user.tab("Form")
    user.field("Attack").fill("12x")
    expect(user.field("Attack")).to_have_attribute("aria-invalid", "true")
    yield "error"
    user.button("Contest problems").click()
    user.page.get_by_label("Your output").fill("4")
    expect(user.field("Verdict")).to_contain_text("Wrong")
    yield "contest"
    user.button("Manual").click()
    expect(user.page.get_by_role("article")).to_be_visible()
    yield "manual"


@pytest.mark.parametrize(("width", "scheme"), [(1360, "light"), (920, "dark"), (390, "dark"), (320, "light")])
def test_every_view_fits_and_is_accessible(new_visitor, width, scheme):
    is_phone = width < 900
    viewport = {"width": width, "height": 800}
    # An answer may arrive just as axe starts, which would then measure its contrast while it fades in.
    user = new_visitor(viewport=viewport, color_scheme=scheme, has_touch=is_phone, reduced_motion="reduce")
    user.page.evaluate(AXE)
    for view in views(user, is_phone):
        assert user.page.evaluate(VIOLATIONS) + user.page.evaluate(FAULTS) == [], view
        if folder := os.environ.get("SCREENSHOTS"):
            user.page.screenshot(path=Path(folder, f"page-{view}-{width}-{scheme}.png"))


def test_the_main_job_needs_no_pointer(user):
    def tab_to(control):
        for _ in range(60):
            user.page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail("the Tab key does not lead there")

    tab_to(user.field("level, slider"))
    user.page.keyboard.press("ArrowRight")
    expect(user.answer).to_have_text(verdict(FOREST, "--set=level=6"))
    tab_to(user.field("Name, step 1"))
    user.page.keyboard.press("Escape")
    tab_to(user.page.get_by_role("tab", name="Charts"))
    for _ in ["Log", "Measure", "Least value"]:
        user.page.keyboard.press("ArrowRight")
    expect(user.panel).to_contain_text("is the least that survives")
    tab_to(user.button("Examples"))
    user.page.keyboard.press("Enter")
    tab_to(user.field("Examples").get_by_role("button", name="Crypt"))
    user.page.keyboard.press("Enter")
    expect(user.answer).to_have_text("Survives with 16 HP.")
