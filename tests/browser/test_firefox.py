"""The page's main path in Firefox. Playwright drives only a build of its own, so this uses Firefox's own Marionette."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from visitor import EXAMPLES, FOREST, PAGE, command, verdict

# No test is timed. This only ends one that would wait for ever.
PATIENCE_SECONDS = 60


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    assert program, "firefox is not on PATH"
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    browser = Marionette(bin=program, app="fxdesktop", headless=True, port=port, gecko_log=str(tmp_path / "gecko.log"))
    browser.start_session()
    browser.timeout.implicit = PATIENCE_SECONDS
    browser.set_window_rect(width=1360, height=900)
    yield browser
    browser.cleanup()


def test_the_page_answers_saves_links_and_reads_a_workbook(firefox):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def await_text(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent"
        Wait(firefox, PATIENCE_SECONDS).until(
            lambda _: firefox.execute_script(script, [selector]) == text, message=text
        )

    firefox.navigate(PAGE)
    await_text("#answer", verdict(FOREST))
    assert find("#course .chart").is_displayed()

    find("#field-hero-defense").send_keys("0")
    find("#hero-title").click()
    edited = verdict(FOREST, "--set=defense=20")
    await_text("#answer", edited)
    await_text("#hint", "Saved in this browser.")
    firefox.refresh()
    await_text("#answer", edited)

    firefox.execute_script("arguments[0].hidden = false", [find("input[type=file]")])
    find("input[type=file]").send_keys(str(EXAMPLES / "monsters.xlsx"))
    of_workbook = command("run", EXAMPLES / "monsters.xlsx", "--hero", EXAMPLES / "forest.toml", "--set=defense=20")
    await_text("#answer", of_workbook.splitlines()[0])
    find("button.primary").click()
    link = find("input[aria-label=Link]").get_property("value")
    firefox.navigate("about:blank")
    firefox.navigate(link)
    await_text("#answer", of_workbook.splitlines()[0])
    assert find("#field-step-5-name").get_property("value") == "Goblin Chief"
