"""Each answer is the command's, and is at home in pandas, a notebook and a pickle."""

import json
import pickle
import re

import onehp
import pandas as pd
import polars as pl
import pytest
from support import DATA, EXAMPLES, command, command_json

QUESTIONS = [
    ("den", lambda s: s.run(), "run FILE"),
    ("hunt", lambda s: s.run(measure="hero.kills"), "run FILE --measure hero.kills"),
    ("spider", lambda s: s.run(trace=True), "run FILE --trace"),
    ("crypt", lambda s: s.run(explain=4), "run FILE --explain 4"),
    ("crypt", lambda s: s.run(each=True), "run FILE --each"),
    ("den", lambda s: s.min("level", range(1, 61), chance=0.99), "min level=1..60 FILE --chance 99%"),
    ("potion", lambda s: s.min("max_hp"), "min max_hp FILE"),
    ("tower", lambda s: s.min("hp", any_order=True), "min hp FILE --any-order"),
    ("duel", lambda s: s.min("flasks", chance="80%", best=True), "min flasks FILE --chance 80% --best"),
    ("party", lambda s: s.run(), "run FILE"),
    ("party", lambda s: s.set({"Cleric.max_hp": 9}).run(trace=True), "run FILE --set Cleric.max_hp=9 --trace"),
    ("party", lambda s: onehp.Scenario(s.to_dict()).run(runs=500), "run FILE --runs 500"),
    ("party", lambda s: s.min("Knight.count", chance=0.9), "min Knight.count FILE --chance 90%"),
    ("party", lambda s: s.max("Knight.max_hp", "1..30", chance=0.3), "max Knight.max_hp=1..30 FILE --chance 30%"),
    ("potion", lambda s: s.max("max_hp", range(1, 15)), "max max_hp=1..14 FILE"),
    ("tower", lambda s: s.plan(), "plan FILE"),
    ("duel", lambda s: s.best(), "best FILE"),
    ("duel", lambda s: s.best(maximize="hero.hp"), "best FILE --maximize hero.hp"),
    ("duel", lambda s: s.best(runs=2000, time_limit=600), "best FILE --runs 2000 --time-limit 600"),
    ("den", lambda s: s.sweep(level=range(3, 10, 2)), "sweep FILE level=3..9:2"),
    (
        "crypt",
        lambda s: s.sweep("attack=10..14", hit_chance="50%..100%:25%"),
        "sweep FILE attack=10..14 hit_chance=50%..100%:25%",
    ),
    ("hunt", lambda s: s.sweep(attack="3..4", measure="hero.kills"), "sweep FILE attack=3..4 --measure hero.kills"),
    (
        "den",
        lambda s: s.sweep(level="3..4", measure="hero.hp", all=True, runs=800),
        "sweep FILE level=3..4 --measure hero.hp --all --runs 800",
    ),
    ("crypt", lambda s: s.report(time_limit=None), "report FILE -o OUT --time-limit 600"),
]


def load(name):
    return onehp.load(EXAMPLES / f"{name}.toml")


@pytest.mark.parametrize(("name", "ask", "line"), QUESTIONS, ids=[line for *_, line in QUESTIONS])
def test_an_answer_is_the_commands_also_after_pickling(name, ask, line, tmp_path):
    words = [{"FILE": EXAMPLES / f"{name}.toml", "OUT": tmp_path / "out.html"}.get(word, word) for word in line.split()]
    expected = command_json(*words)
    expected.pop("file", None)
    answer = ask(pickle.loads(pickle.dumps(load(name))))
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(answer))))
    for found in (answer, copy):
        assert found.to_dict() == expected
        assert {field: getattr(found, field) for field in expected} == expected
        assert str(found).splitlines()[0] == command(*words).stdout.splitlines()[0]
    assert copy == answer
    assert copy._repr_html_() == answer._repr_html_()


def test_tables_go_into_frames():
    run = load("hunt").run(measure="hero.kills")
    for frame in (pd.DataFrame, pl.DataFrame):
        assert list(frame(run.steps)["name"]) == ["Giant"]
        assert frame(run.measure.distribution)["chance"].sum() == pytest.approx(run.survival)
        assert list(frame(load("crypt").sweep(attack="11..12").rows)["outcome"]) == ["dies", "survives"]
    assert run.steps[0].alive == run.steps[0]["alive"] == pytest.approx(run.survival)
    assert not hasattr(run.steps[0], "nothing") and not hasattr(run, "nothing")


def test_a_swept_column_has_one_type():
    sweep = load("crypt").sweep({"interval": "1..2:0.5"}, max_hp=range(200, 301))
    assert sorted(pl.DataFrame(sweep.rows, infer_schema_length=1)["interval"].unique()) == [1, 1.5, 2]


def test_to_dict_gives_a_copy():
    run = load("crypt").run()
    run.to_dict()["steps"].clear()
    assert len(run.to_dict()["steps"]) == len(run.steps) == 4


def test_a_sweep_is_the_commands_csv():
    assert (
        load("crypt").sweep(attack="10..14").to_csv()
        == command("sweep", EXAMPLES / "crypt.toml", "attack=10..14", "--csv").stdout
    )


def test_a_sample_has_the_digits_of_the_command():
    boss = DATA / "ordinary/jrpg-boss.toml"
    asked = {"measure": "monster.hp", "all": True, "runs": 5e3, "seed": 7}
    run = onehp.load(boss).run(**asked)
    assert run.to_dict() == command_json("run", boss, "--measure=monster.hp", "--all", "--runs=5e3", "--seed=7")
    assert not run.exact and run.runs == 5000 and run.interval.survival[0] < run.survival
    assert pickle.loads(pickle.dumps(run)).to_html() == run.to_html()
    assert onehp.load(boss).run(trace="death").trace[-1].hp <= 0
    assert load("crypt").run().runs is None


@pytest.mark.parametrize("asked", [{"runs": 0}, {"runs": 1.5}, {"seed": -1}, {"exact": True, "seed": 1}, {"all": True}])
def test_a_method_that_makes_no_sense_is_refused(asked):
    with pytest.raises(onehp.InvalidError, match=next(iter(asked))):
        load("crypt").run(**asked)


@pytest.mark.parametrize(
    ("name", "ask", "section"),
    [
        ("den", lambda s: s.run(), "course"),
        ("den", lambda s: s.min("level", chance=0.9), "course"),
        ("den", lambda s: s.sweep(level="1..9"), "sweep"),
        ("den", lambda s: s.report(), "curves"),
        ("tower", lambda s: s.plan(), "floors"),
        ("duel", lambda s: s.best(), "move-map"),
    ],
)
def test_a_notebook_shows_the_reports_charts(name, ask, section):
    cell = ask(load(name))._repr_html_()
    assert f'id="{section}"' in cell and "<svg" in cell
    assert not re.search(r":root|\bbody \{|<script|<html", cell)


def test_names_stay_text_in_a_notebook():
    markup = "</style></body><img src=x onerror=alert(1)>"
    scenario = onehp.Scenario(name=markup, hero={"max_hp": 9}, steps=[{"name": markup, "damage": "2d6"}])
    for answer in (scenario.run(), scenario.min("max_hp"), scenario.report()):
        cell = answer._repr_html_()
        assert "<img" not in cell and "onerror" in cell and cell.rstrip().endswith("</main>\n</div>")


def test_an_order_and_advice_are_scenarios_and_files(tmp_path):
    plan = load("tower").plan(write=tmp_path / "planned.json")
    assert plan.scenario.run().hp == onehp.load(tmp_path / "planned.json").run().hp == plan.hp
    assert json.loads((tmp_path / "planned.json").read_text())["step"]
    best = load("duel").best(write=tmp_path / "advised.toml")
    assert onehp.load(tmp_path / "advised.toml").run().survival == pytest.approx(best.advised, rel=1e-9)
    report = load("crypt").report(tmp_path / "crypt.html")
    assert (tmp_path / "crypt.html").read_text() == report.to_html()
    assert len(list(tmp_path.iterdir())) == 3


def test_no_input_is_written_over(tmp_path):
    path = tmp_path / "pit.toml"
    path.write_text(text := "hero.max_hp = 9\nstep = [{ damage = 2 }]")
    (tmp_path / "link.html").symlink_to(path)
    for write in (lambda s: s.plan(write=path), lambda s: s.report(tmp_path / "link.html")):
        with pytest.raises(onehp.InvalidError, match="is an input"):
            write(onehp.load(path))
    assert path.read_text() == text

    (tmp_path / "kept.html").touch(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        onehp.load(path).report(tmp_path / "kept.html")
