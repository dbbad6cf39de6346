"""Scenarios from files, texts, dicts and frames, and their errors and notices."""

import contextlib
import json
import pickle
import shutil
import warnings
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import onehp
import pandas as pd
import polars as pl
import pytest
from support import DATA, EXAMPLES, command, command_json

HERO = {"max_hp": 400, "attack": 25}
pytestmark = pytest.mark.filterwarnings("ignore::onehp.Notice")


def test_a_file_a_text_and_a_dict_are_one_scenario():
    den = onehp.load(EXAMPLES / "den.toml")
    assert den.to_toml() == command("show", EXAMPLES / "den.toml").stdout
    text = (EXAMPLES / "den.toml").read_text()
    for same in (onehp.loads(text), onehp.loads(text.encode("utf-16")), onehp.Scenario(den.to_dict())):
        assert same.run() == den.run()


def test_the_options_of_a_table():
    growing = onehp.load(
        EXAMPLES / "growing.csv",
        hero=EXAMPLES / "stage.toml",
        columns={"hp": "{hp} + {lv_hp} * (level - 1)"},
        where={"stage": 2},
        set={"level": 9},
    )
    flags = ["--hero", EXAMPLES / "stage.toml", "--column=hp={hp} + {lv_hp} * (level - 1)", "--where=stage=2"]
    assert growing.to_dict() == command_json("show", EXAMPLES / "growing.csv", *flags, "--set=level=9")
    assert onehp.load(DATA / "tables/cells.xlsx", sheet=1).to_dict() == command_json(
        "show", DATA / "tables/cells.xlsx", "--sheet=1"
    )
    with pytest.raises(onehp.InvalidError, match="not UTF-8"):
        onehp.load(DATA / "tables/korean-cp949.csv", encoding="utf-8")


@pytest.mark.parametrize(
    "read", [pd.read_csv, pl.read_csv, lambda path: pd.read_csv(path, index_col="Name").convert_dtypes()]
)
def test_a_frame_is_read_as_its_sheet(read):
    expected = command_json("run", EXAMPLES / "monsters.csv", "--set=max_hp=400", "--set=attack=25")
    with pytest.warns(onehp.Notice, match='not used: "Gold"'):
        run = onehp.Scenario(hero=HERO, steps=read(EXAMPLES / "monsters.csv")).run()
    assert (run.survival, run.steps) == (expected["survival"], expected["steps"])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, lambda rows: pd.DataFrame(rows).convert_dtypes()])
@pytest.mark.parametrize(
    "steps",
    [
        [
            {"name": 'Rat, "big"', "hp": 50, "attack": 5, "interval": 1.125, "hit_chance": 0.125},
            {"damage": 3},
            {"heal": 2},
        ],
        [{"name": "Imp", "hp": 60, "attack": 9, "first": True, "on_turn": "hit monster.rage", "counters": "rage: 1"}],
        [{"name": "a", "do": "hero.hp -= 1", "while": "hero.hp > 390"}, {"name": "b", "after_any": "a", "goal": True}],
        [{"name": "a, b", "gives": {"key": 1, "gold": 5}}, {"name": "c", "takes": {"key": 1}, "after": ["a, b"]}],
        [{"do": "hero.hp -= 1; hero.hp -= 2"}, {"do": "hero.hp -= 3; hero.hp -= 4"}],
        [{"hp": 75, "attack": 5, "interval": 2 / 3, "hit_chance": 1 / 3}],
    ],
)
def test_a_frame_of_dicts_is_those_dicts(frame, steps):
    of_frame, of_dicts = (onehp.Scenario(hero=HERO, steps=rows) for rows in (frame(steps), steps))
    assert of_frame.run().steps == of_dicts.run().steps
    assert [set(step) for step in of_frame.to_dict()["step"]] == [set(step) for step in steps]


def test_a_column_with_the_name_of_any_key_gives_that_key():
    keys = json.loads(command("schema").stdout)["properties"]["columns"]["properties"]
    suitable = {"target": {"target": "foes"}, "cooldown": {"cooldown": "1", "optional": True}}
    # Without a map, a tile is about something else.
    for key in keys.keys() - {"tile"}:
        cells = suitable.get(key, {key: "hit 1" if key.startswith(("on_", "do")) else "1"})
        frame = pd.DataFrame([{"name": "a", "damage": 1, **cells}])
        with contextlib.suppress(onehp.InvalidError):
            assert "not used" not in str(onehp.Scenario(hero=HERO, steps=frame).notices), key


def test_a_float_is_the_number_that_was_meant():
    duel = onehp.Scenario(hero={"max_hp": 10, "attack": 10, "interval": 2 / 3}, steps=[{"hp": 30, "attack": 5}])
    assert duel.run().hp == duel.set(interval="2/3").run().hp == 5
    rows = [{"at": 0.1, "reduce": 0.1, "lasts": 5.0}, {"at": 1.0, "damage": 100.0}]
    for pandas_type, polars_type in [("float32", pl.Float32), ("float16", pl.Float16)]:
        for steps in (pd.DataFrame(rows).astype(pandas_type), pl.DataFrame(rows).cast(polars_type)):
            scenario = onehp.Scenario(hero=HERO, steps=steps)
            assert (scenario.run().hp, scenario.to_dict()["step"][0]["reduce"]) == (310, "10%")


@pytest.mark.parametrize(
    "time", [np.timedelta64(1_125_000_000, "ns"), np.timedelta64(1125, "ms"), timedelta(seconds=1.125)]
)
def test_a_span_of_time_is_its_seconds(time):
    rows = [{"damage": 1, "wait": time}, {"damage": 1, "wait": None}]
    as_polars = pl.DataFrame({"damage": [1, 1], "wait": [timedelta(seconds=1.125), None]})
    expected = [{"wait": "1.125", "damage": 1}, {"damage": 1}]
    for steps in (rows, pd.DataFrame(rows), as_polars):
        assert onehp.Scenario(hero=HERO, steps=steps).to_dict()["step"] == expected


def test_a_text_or_a_dict_reads_only_inside_the_folder_that_it_is_given(tmp_path, monkeypatch):
    tables = tmp_path / "tables"
    tables.mkdir()
    (tables / "traps.csv").write_text("name,damage\nPit,7")
    secret = tmp_path / "secret.csv"
    secret.write_text("password,damage\nhunter2,hunter3")
    (tables / "link.csv").symlink_to(secret)
    monkeypatch.chdir(tables)

    def from_text(name, **folder):
        return onehp.loads(json.dumps({"hero": HERO, "steps_file": name}), **folder)

    def from_dict(name, **folder):
        return onehp.Scenario({"hero": HERO, "steps_file": name}, **folder)

    for read in (from_text, from_dict):
        assert pickle.loads(pickle.dumps(read("traps.csv", folder=tables))).run().hp == 393
        with pytest.raises(onehp.InvalidError, match="`folder`"):
            read("traps.csv")
        for name in (str(secret), "../secret.csv", "..\\secret.csv", "link.csv", "../missing.csv"):
            with pytest.raises(onehp.InvalidError, match="outside `folder`") as raised:
                read(name, folder=tables)
            assert "hunter" not in str(raised.value)
        with pytest.raises(onehp.InvalidError):
            read("a\0b.csv", folder=tables)


def test_a_slip_opens_with_a_notice_and_gets_no_answer():
    with pytest.warns(onehp.Notice, match="dash"):
        scenario = onehp.loads('hero.max_hp = 99\nstep = [{ damage = "10-14+8" }]')
    assert "10-14+8" in scenario.to_toml()
    with pytest.raises(onehp.InvalidError, match=r"10\.\.14"):
        scenario.run()


def test_hidden_rows_and_a_column_of_vars():
    marked = onehp.load(DATA / "tables/marks.xlsx", sheet="Hidden", hidden_rows="skip", set=HERO)
    assert [step["name"] for step in marked.run().steps] == ["Rat", "Bat"]
    assert onehp.loads("name,damage\nPit,depth", set={"max_hp": 9, "depth": 4}).run().hp == 5


def test_rows_and_columns_of_a_frame_are_chosen():
    frame = pd.DataFrame({"stage": [1.5, 1.125], "damage": [5, Decimal("50.500")], "heal": 1, "tags": [["x"], []]})
    assert onehp.Scenario(hero=HERO, steps=frame, where={"stage": 1.125}, columns={"heal": None}).run().hp == 350
    assert (
        onehp.Scenario(hero=pd.Series(HERO), steps=[frame.iloc[0][["damage"]]]).set(pd.Series({"max_hp": 9})).run().hp
        == 4
    )


def test_monsters_come_from_a_frame():
    waves = pd.DataFrame({"monster": ["Slime", "Goblin"], "count": [2, 1]})
    scenario = onehp.Scenario(hero=HERO, steps=waves, monsters=pl.read_csv(EXAMPLES / "monsters.csv"))
    assert [step["hp"] for step in scenario.to_dict()["step"]] == [24, 42]


@pytest.mark.parametrize(
    ("value", "hp"),
    [
        (np.int64(7), 7),
        (np.float32(7), 7),
        (7.0, 7),
        (1.15 * 100, 115),
        (Fraction(14, 2), 7),
        (Decimal(7), 7),
        (10**18, 10**18),
    ],
)
def test_numbers_of_any_type(value, hp):
    assert onehp.Scenario(hero={"max_hp": value}, steps=[{}]).run().hp == hp
    assert onehp.Scenario(hero={"max_hp": 1}, steps=[{}]).set(max_hp=value).run().hp == hp


def test_a_tiny_chance_keeps_its_digits():
    trap = onehp.Scenario(hero={"max_hp": 1}, steps=[{"damage": 1, "hit_chance": 1e-20}])
    assert trap.run().death == pytest.approx(1e-20, rel=1e-9, abs=0)
    assert trap.min("max_hp", chance=1 - 1e-16).value == 1


def test_set_gives_a_new_scenario():
    crypt = onehp.load(EXAMPLES / "crypt.toml")
    expected = command_json("run", EXAMPLES / "crypt.toml", "--set=potions.count=3", "--set=attack=14")
    assert crypt.set(potions={"count": 3}, attack=1).set(attack=14).run().to_dict() == expected
    assert crypt.set({"potions.count": 3}, attack="14").run().to_dict() == expected
    assert crypt.run().hp == 16


def test_what_a_question_supplies_may_be_missing():
    bare = onehp.load(EXAMPLES / "monsters.csv")
    with pytest.raises(onehp.InvalidError, match="max_hp"):
        bare.run()
    least = bare.set(attack=25).min("max_hp", chance=0.5).value
    assert (
        bare.set(attack=25, max_hp=least).run().survival >= 0.5 > bare.set(attack=25, max_hp=least - 1).run().survival
    )


def test_a_pickle_needs_no_file(tmp_path):
    for name in ("stage.toml", "monsters.csv"):
        shutil.copy(EXAMPLES / name, tmp_path)
    stage = onehp.load(tmp_path / "stage.toml").set(level=9)
    pickled = pickle.dumps(stage)
    shutil.rmtree(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert pickle.loads(pickled).set(defense=6).run() == stage.set(defense=6).run()


def test_an_error_carries_its_place_through_a_pickle(tmp_path):
    path = tmp_path / "pit.toml"
    path.write_text('hero.max_hp = 9\nstep = [{ damage = "14..10" }]')
    with pytest.raises(ValueError) as raised:
        onehp.load(path)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert type(error) is onehp.InvalidError
        assert (error.file, error.line, error.column, error.step, error.key) == (str(path), 2, 20, 1, "damage")
        assert (error.message, error.help) == ("the range `14..10` runs backwards", "write `10..14`")
        assert command("run", path).stderr == f"error: {error}\n"


def test_an_error_in_a_frame_names_the_cell():
    with pytest.raises(onehp.InvalidError) as raised:
        onehp.Scenario(hero=HERO, steps=pd.DataFrame({"Name": ["Rat", "Imp"], "HP": [5, "12x"], "ATK": 1}))
    assert (raised.value.step, raised.value.key, raised.value.line, raised.value.column) == (2, "hp", 3, 2)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda s: s.plan(), onehp.UnsupportedError, "has chance"),
        (lambda s: s.run(exact=True, max_states=10), onehp.LimitError, "`max_states`"),
        (lambda s: s.set(levle=3), onehp.InvalidError, "level"),
        (lambda s: s.set(level=None), TypeError, "None"),
        (lambda s: s.set(level=float("nan")), onehp.InvalidError, "nan"),
        (lambda s: s.set(max_hp=10**30), onehp.LimitError, "1e18"),
        (lambda s: s.min("level", chance=95), onehp.InvalidError, "95%"),
        (lambda s: s.min("level", time_limit=-1), onehp.InvalidError, "time_limit"),
        (lambda s: s.min("level", best=True, any_order=True), onehp.InvalidError, "together"),
        (lambda s: s.run(trace=True, each=True), onehp.InvalidError, "together"),
        (lambda s: s.sweep(level=[1, 2]), TypeError, "range"),
        (lambda s: s.min("level", range(1, 9, 2)), onehp.InvalidError, "no step"),
        (lambda _: onehp.Scenario(steps=[{"damage": 1}], columns={"hp": "HP"}), onehp.InvalidError, "there is none"),
        (
            lambda _: onehp.Scenario(steps=pd.DataFrame({"damage": [1]}), where={"damage": None}),
            TypeError,
            "where.damage",
        ),
        (lambda _: onehp.Scenario(steps=pd.DataFrame({"pack": [[{"hp": 1}]]})), onehp.InvalidError, "as dicts"),
        (lambda _: onehp.Scenario(steps=[{}, {"heal": object()}]), TypeError, r"step\[1\].heal"),
        (lambda _: onehp.loads(str(EXAMPLES / "den.toml")), onehp.InvalidError, "load()"),
        (lambda _: onehp.load("nowhere.toml"), FileNotFoundError, "nowhere"),
        (lambda _: onehp.loads("steps_file = 'nowhere.csv'"), onehp.InvalidError, "nowhere.csv"),
        (lambda _: onehp.Scenario("den.toml"), TypeError, "load"),
        (lambda _: onehp.Scenario(hero={"max_hq": 1}), onehp.InvalidError, "max_hp"),
        (lambda _: onehp.load(DATA / "tables/malformed.xls"), onehp.InvalidError, "damaged"),
    ],
)
def test_bad_input_is_an_exception_that_names_the_cause(ask, error, words):
    with pytest.raises(error, match=words):
        ask(onehp.load(EXAMPLES / "den.toml"))


def test_a_notice_is_one_warning_at_the_callers_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scenario = onehp.loads('hero.max_hp = 99\nstep = [{ damage = "61-73" }]')
        runs = [scenario.run(), scenario.set(max_hp=80).run(), scenario.min("max_hp")]
    assert [(warning.filename, warning.message.line, warning.message.key) for warning in caught] == [
        (__file__, 2, "damage")
    ]
    assert all(run.notices == scenario.notices == [str(caught[0].message)] for run in runs)
