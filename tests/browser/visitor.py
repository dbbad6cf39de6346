"""Uses the page as a person would, by the labels of its controls, and asks the command for the right answers."""

import base64
import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
ONEHP = os.environ.get("ONEHP", ROOT / "target/debug/onehp")
PAGE = (ROOT / "web/dist/onehp.html").as_uri()
EXAMPLES = ROOT / "examples"
DATA = ROOT / "tests/data"
FOREST = (EXAMPLES / "forest.toml").read_text()
# It is too large to be exact, and even the fewest sampled runs take most of a minute.
SLOW = (DATA / "slow/long-duel.json").read_text()


def command(*words, stdin=""):
    ran = subprocess.run([ONEHP, *map(str, words)], input=stdin, text=True, capture_output=True, check=False)
    assert ran.returncode < 2, ran.stderr
    return ran.stdout


def command_json(*words, stdin=""):
    return json.loads(command(*words, "--json", stdin=stdin))


def names(user):
    return [step["name"] for step in command_json("run", "-", stdin=user.text())["steps"]]


def verdict(text, *flags):
    return command("run", "-", *flags, stdin=text).splitlines()[0]


def assert_same(found, expected, where=""):
    """Whole numbers must be equal. Chances may differ within their error bound, since the vector code differs."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), where
        for key in expected.keys() - {"notices"}:
            assert_same(found[key], expected[key], f"{where}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, (one, other) in enumerate(zip(found, expected, strict=True)):
            assert_same(one, other, f"{where}[{index}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=2e-9, abs=1e-280 if "distribution" not in where else 1e-12), where
    else:
        assert found == expected, where


def unpacked(url):
    """The work in a link."""
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(url.split("#v1=")[1] + "==")))


def link(text="", packed=None):
    """A link of version 1, made without the page."""
    packed = packed or gzip.compress(json.dumps({"name": "linked", "text": text, "tables": []}).encode())
    return f"{PAGE}#v1={base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


class Visitor:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.set_default_timeout(60_000)
        self.events = []
        for event in ("console", "pageerror", "dialog"):
            self.page.on(event, lambda what: self.events.append(what))
        # A worker's script is a blob, which is in memory.
        own = (url.split("#")[0], "blob:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.events.append(request.url))
        self.page.goto(url)
        self.page.get_by_role("navigation").wait_for()

    @property
    def answer(self):
        return self.page.locator("#answer")

    @property
    def alert(self):
        return self.page.get_by_role("alert")

    @property
    def panel(self):
        """That of the chosen question."""
        return self.page.get_by_role("region", name="Results").get_by_role("tabpanel")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def choose(self, title):
        """Presses the card of a dialog that has this title."""
        card = self.page.get_by_role("dialog").get_by_role("button")
        card.filter(has=self.page.get_by_text(title, exact=True)).last.click()

    def saved_work(self):
        """Opens the list of it."""
        self.button("My work").click()
        expect(self.page.get_by_role("dialog")).to_be_visible()
        return self.field("Saved scenarios")

    def example(self, title):
        self.button("Examples").click()
        self.choose(title)

    def settle(self):
        """Waits until the main answer is that of the scenario as it is now."""
        expect(self.page.locator(".main-answer > .dated")).to_have_attribute("aria-busy", "false")

    def open_files(self, *files):
        """Each is a path, or a name and its content."""
        files = [(file.name, file.read_bytes()) if isinstance(file, Path) else file for file in files]
        payloads = [
            {"name": name, "mimeType": "text/plain", "buffer": data.encode() if isinstance(data, str) else data}
            for name, data in files
        ]
        self.field("Files to open").set_input_files(payloads)

    def open_text(self, text, name="test.toml"):
        """Opens a scenario, and waits until it is in the place of the one before."""
        self.page.locator(".main-answer > *").first.evaluate(
            "() => { window.formBefore = document.querySelector('.form') }"
        )
        self.open_files((name, text))
        self.page.locator("body").evaluate(
            "() => new Promise(done => { const look = () => formBefore.isConnected ? setTimeout(look, 5) : done(); look() })"
        )

    def paste(self, label, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.field(label).focus()
        self.page.keyboard.press("Control+V")

    def copy_link(self):
        self.button("Copy link").click()
        expect(self.page.get_by_role("dialog")).to_contain_text("Link copied")
        self.page.keyboard.press("Escape")
        return self.clipboard()

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, start):
        # Chromium drops downloads past ten in a second.
        self.page.wait_for_timeout(110)
        with self.page.expect_download() as download:
            start()
        return Path(download.value.path()).read_bytes()

    def download_choice(self, title):
        self.button("Download").click()
        return self.download(lambda: self.choose(title))

    def text(self):
        """The scenario, once the last edit is in it."""
        expect(self.page.locator(".form[aria-busy=true]")).to_have_count(0)
        return self.download_choice("Scenario").decode()

    def json(self, within=None, so_far=False):
        """That of the main answer, or of the answer `within` a panel: its last, unless the one `so_far` will do."""
        within = within or self.page.get_by_role("region", name="Answer")
        button = within.get_by_role("button", name="JSON")
        expect(button).to_be_enabled()
        if not so_far:
            expect(within).not_to_have_attribute("aria-busy", "true")
        return json.loads(self.download(button.click))
