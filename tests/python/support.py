"""These tests use the package as it is installed, and hold it to its own command: `pytest tests/python`."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
DATA = ROOT / "tests/data"
COMMAND = Path(sys.executable).with_name("onehp")


def command(*words, stdin=""):
    return subprocess.run(
        [COMMAND, *map(str, words)], input=stdin, text=True, capture_output=True, check=False, cwd=ROOT
    )


def command_json(*words, stdin="", status=0):
    ran = command(*words, "--json", stdin=stdin)
    assert ran.returncode == status, ran.stderr
    return json.loads(ran.stdout)
