"""Threads, signals, forks, the command, and the examples."""

import doctest
import multiprocessing
import re
import runpy
import signal
import subprocess
import sys
import threading

import onehp
import pytest
from support import COMMAND, DATA, EXAMPLES, ROOT, command

# No test is timed. This only ends one that would wait for ever.
PATIENCE = 120
# Each of these would take hours.
ENDLESS = [
    "onehp.load('slow/regen-5m.json').run(exact=True, max_states=1e12)",
    "onehp.load('slow/regen-5m.json').run(runs=1e9)",
    "onehp.load('slow/regen-5m.json').sample(runs=1e9).play(range(10**9))",
    "onehp.load('slow/regen-5m.json').check(chance=0.5, runs=1e9)",
    "onehp.load_campaign('slow/regen-5m.json').run(runs=1e9)",
    "(slow := onehp.load('slow/regen-5m.json')).diff(slow, runs=1e9)",
    "onehp.load('../../examples/growing.csv', hero={'max_hp': 1e6, 'attack': '1d6'}).tune('HP', chance=0.5, runs=1e9)",
    "onehp.load('slow/regen-5m.json').sweep(defense='0..999', exact=True, max_states=1e12)",
    "onehp.load('slow/regen-5m.json').report(time_limit=None, exact=True, max_states=1e12)",
    "onehp.loads('hero.max_hp = 9\\nstep = [{ do = \"hero.hp = 0\" }]').min('max_hp', time_limit=None)",
    "onehp.load('slow/plan-regen-30.json').plan(time_limit=None, max_states=1e9)",
]


@pytest.mark.parametrize("question", ENDLESS)
def test_other_threads_go_on_and_ctrl_c_ends_a_calculation(question):
    # The timer's thread can send the signal only if the calculation has let go of the GIL.
    program = f"""
import os, signal, threading, onehp
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {question}
except KeyboardInterrupt:
    print(onehp.Scenario(hero={{"max_hp": 8}}, steps=[{{"damage": 1}}]).run().hp)
"""
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=DATA, capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    assert ran.stdout == "7\n", ran.stderr


def test_a_time_limit_gives_the_best_so_far_or_an_error():
    assert not onehp.load(DATA / "slow/plan-regen-30.json").plan(time_limit=0.1).proved
    with pytest.raises(onehp.StoppedError, match="time_limit"):
        onehp.load(EXAMPLES / "duel.toml").set(size=900, foe=1600).best(time_limit=0)


def test_threads_share_a_scenario():
    den = onehp.load(EXAMPLES / "den.toml")
    runs = []
    threads = [threading.Thread(target=lambda: runs.extend(den.run() for _ in range(5))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert runs == [den.run()] * 20


def sweep_and_run(scenario):
    return scenario.sweep(level="1..9"), scenario.run()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    den = onehp.load(EXAMPLES / "den.toml")
    expected = sweep_and_run(den)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(sweep_and_run, [den]).get(PATIENCE) == expected


def test_the_command_has_its_exit_statuses():
    assert command("--version").stdout == f"onehp {onehp.__version__}\n"
    assert command("judge", "solve", "dungeon", EXAMPLES / "dungeon.txt").stdout == "49\n"
    assert command("judge", "verify", "dungeon", EXAMPLES / "dungeon.txt", "-", stdin="48").returncode == 1
    for words in (["run", "nowhere.toml"], ["nonsense"]):
        assert command(*words).returncode == 2
    as_module = subprocess.run([sys.executable, "-m", "onehp", "--help"], capture_output=True, text=True, check=True)
    assert "Usage: onehp" in as_module.stdout


def test_ctrl_c_ends_the_command():
    with subprocess.Popen([COMMAND, "run", EXAMPLES / "crypt.toml", "--watch"], stdout=subprocess.PIPE) as watch:
        watch.stdout.readline()
        watch.send_signal(signal.SIGINT)
        assert watch.wait(PATIENCE) in (0, 130, -signal.SIGINT)


def test_it_imports_nothing_but_the_standard_library():
    program = "import sys; before = set(sys.modules); import onehp; print(*set(sys.modules) - before)"
    imported = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"onehp"}


@pytest.mark.filterwarnings("ignore::onehp.Notice")
def test_the_docstrings_and_the_docs_are_true(monkeypatch):
    monkeypatch.chdir(ROOT)
    documented = [onehp, onehp.Scenario, onehp.Scenario.set, onehp.Sample, onehp.loads]
    texts = [item.__doc__ for item in documented]
    texts += [
        "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
        for page in ("README.md", "docs/python.md")
    ]
    for text in texts:
        test = doctest.DocTestParser().get_doctest(text, dict(vars(onehp)), "docs", None, 0)
        failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test)
        assert attempted > 0 and failed == 0


def test_the_waves_example_finds_least_levels(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["waves.py", str(tmp_path / "waves.png")])
    waves = runpy.run_path(str(EXAMPLES / "python/waves.py"))
    game = EXAMPLES / "campaign"
    assert waves["levels"].shape == (6, 2) and (tmp_path / "waves.png").stat().st_size > 0
    for stage, level in waves["levels"]["ranger"].items():
        alone = onehp.load(game / "stages.csv", hero=game / "ranger.toml", where={"Stage": stage})
        assert alone.min("level", chance="{Target}").value == level


def test_the_cluster_example_gives_the_local_answers():
    ran = subprocess.run(
        [sys.executable, EXAMPLES / "python/cluster.py"],
        capture_output=True,
        text=True,
        timeout=5 * PATIENCE,
        check=False,
    )
    assert ran.returncode == 0, ran.stderr
    with pytest.warns(onehp.Notice):
        stage = onehp.load(EXAMPLES / "stage.toml")
    sweep, _, run = ran.stdout.partition("\n\n")
    assert run == command("run", EXAMPLES / "party.toml", "--runs=2e6").stdout
    printed = {int(level): list(map(float, row)) for level, *row in map(str.split, sweep.splitlines()[2:])}
    assert printed == {
        level: [round(row.survival, 3) for row in stage.set(level=level).sweep("potions.count=0..3").rows]
        for level in range(8, 16)
    }
