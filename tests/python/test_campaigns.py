"""Campaigns, and the questions about a whole sheet, from files and from frames."""

import io
import pickle
import shutil

import onehp
import pandas as pd
import polars as pl
import pytest
import tomllib
from support import EXAMPLES, command, command_json

pytestmark = pytest.mark.filterwarnings("ignore::onehp.Notice")

GAME = EXAMPLES / "campaign"
STAGES, TUNED, KNIGHT, RANGER = (GAME / name for name in ("stages.csv", "tuned.csv", "knight.toml", "ranger.toml"))
READERS = {"file": lambda path: path, "pandas": pd.read_csv, "polars": pl.read_csv}

# Each is asked of a campaign or a scenario, and of its next version.
QUESTIONS = {
    "run OLD": lambda old, _: old.run(),
    "run OLD --measure hero.hp --all --runs 900": lambda old, _: old.run(measure="hero.hp", all=True, runs=900),
    "run OLD --set level={Level}+1": lambda old, _: old.set(level="{Level}+1").run(),
    "min level=1..30 OLD --chance {Target}": lambda old, _: old.min("level", range(1, 31), chance="{Target}"),
    "min level OLD --chance 0.5 --runs 300 --seed 3": lambda old, _: old.min("level", chance=0.5, runs=300, seed=3),
    "max level=1..20 OLD --chance {Target}": lambda old, _: old.max("level", "1..20", chance="{Target}"),
    "tune ATK OLD --chance {Target}": lambda old, _: old.tune("ATK", chance="{Target}"),
    "tune HP OLD --chance 0.8 --runs 400": lambda old, _: old.tune("HP", chance=0.8, runs=400),
    "diff OLD NEW": lambda old, new: old.diff(new),
    "diff OLD NEW --runs 700 --seed 2": lambda old, new: old.diff(new, runs=700, seed=2),
}


def words_of(line):
    return [{"OLD": STAGES, "NEW": TUNED}.get(word, word) for word in line.split()]


def as_dict(hero):
    return {"name": hero.stem, **tomllib.loads(hero.read_text())}


def without_notices(fields):
    """Those of a frame name no file."""
    return {**fields, "notices": len(fields["notices"])}


@pytest.mark.parametrize("line", QUESTIONS)
def test_a_campaign_answers_as_the_command_does(line):
    words = [*words_of(line), "--by=Stage", "--hero", KNIGHT, "--hero", RANGER]
    expected = command_json(*words)
    for kind, read in READERS.items():
        heroes = [KNIGHT, RANGER if kind == "file" else as_dict(RANGER)]
        old, new = (onehp.load_campaign(read(path), by="Stage", hero=heroes) for path in (STAGES, TUNED))
        answer = QUESTIONS[line](pickle.loads(pickle.dumps(old)), new)
        assert without_notices(answer.to_dict()) == without_notices(expected)
        assert len(pd.DataFrame(answer.groups)) == len(pl.DataFrame(answer.groups, infer_schema_length=None)) == 12
        if kind == "file":
            copy = pickle.loads(pickle.dumps(answer))
            assert copy == answer and copy.to_dict() == expected
            assert f"{copy}\n" == command(*words).stdout
            assert copy.to_csv() == command(*words, "--csv").stdout


@pytest.mark.parametrize("line", QUESTIONS)
def test_one_stage_answers_as_the_command_does(line):
    words = [*words_of(line), "--where=Stage=4", "--hero", KNIGHT]
    expected = command_json(*words)
    old, new = (onehp.load(path, hero=KNIGHT, where={"Stage": 4}) for path in (STAGES, TUNED))
    answer = pickle.loads(pickle.dumps(QUESTIONS[line](old, new)))
    assert answer.to_dict() == expected == {field: getattr(answer, field) for field in expected}
    assert f"{answer}\n" == command(*words).stdout


def test_any_order_and_best_play_are_searched_for_each_group():
    for name, key, keywords, flag in [
        ("tower", "hp", {"any_order": True}, "--any-order"),
        ("duel", "flasks", {"best": True, "chance": 0.8}, "--best --chance=0.8"),
    ]:
        path = EXAMPLES / f"{name}.toml"
        least = onehp.load_campaign(path).min(key, **keywords)
        assert least.to_csv() == command("min", key, path, *flag.split(), "--csv").stdout
    with pytest.raises(onehp.InvalidError, match="any_order and runs"):
        onehp.load_campaign(EXAMPLES / "tower.toml").max("hp", any_order=True, runs=5)


@pytest.mark.parametrize(
    ("path", "chance", "runs", "passes"),
    [(STAGES, "{Target}", None, False), (TUNED, "{Target} +- 2%", None, True), (TUNED, 0.5, 500, True)],
)
def test_a_campaign_is_checked(path, chance, runs, passes):
    checks = onehp.load_campaign(pd.read_csv(path), by="Stage", hero=KNIGHT).check(chance=chance, runs=runs)
    words = ["check", path, "--by=Stage", "--hero", KNIGHT, "--chance", chance, *([f"--runs={runs}"] if runs else [])]
    expected = command_json(*words, status=0 if passes else 1)
    assert [{**row, "file": str(path)} for row in checks.groups] == expected["groups"]
    assert bool(checks) is checks.passed is passes
    assert f"{checks}\n" == command(*words).stdout


@pytest.mark.parametrize(
    ("keywords", "passes"), [({}, True), ({"chance": 0.99}, False), ({"chance": "90%..99%", "runs": 2000}, True)]
)
def test_a_scenario_is_checked(keywords, passes):
    den = EXAMPLES / "den.toml"
    check = pickle.loads(pickle.dumps(onehp.load(den).check(**keywords)))
    flags = [f"--{name}={value}" for name, value in keywords.items()]
    [expected] = command_json("check", den, *flags, status=0 if passes else 1)["files"]
    assert {field: getattr(check, field) for field in expected.keys() - {"file"}} | {"file": str(den)} == expected
    assert bool(check) is check.passed is passes and str(check) in command("check", den, *flags).stdout


def test_there_must_be_something_to_check():
    for subject in (onehp.load(EXAMPLES / "potion.toml"), onehp.load_campaign(STAGES, by="Stage", hero=KNIGHT)):
        with pytest.raises(onehp.InvalidError, match="expect"):
            subject.check()


def test_a_broken_group_is_warned_of_fails_the_check_and_is_not_tuned():
    traps = pd.DataFrame({"Stage": [1, 2], "Damage": [5, 5], "Heal": ["1", "9..2"]})
    campaign = onehp.load_campaign(traps, by="Stage", hero={"max_hp": 20})
    with pytest.warns(onehp.Notice, match="1 of the groups"):
        checks = campaign.check(chance=0.5)
    assert not checks and [row.status for row in checks.groups] == ["passed", "broken"]
    [tuned, kept] = campaign.tune("Damage", chance=0).frame["Damage"]
    assert tuned >= 20 and kept == 5


@pytest.mark.parametrize("keywords", [{}, {"chance": "80%", "runs": 500}])
def test_a_campaigns_report_is_the_commands(keywords, tmp_path):
    campaign = onehp.load_campaign(STAGES, by="Stage", hero=KNIGHT)
    report = campaign.report(tmp_path / "module.html", time_limit=600, **keywords)
    flags = [f"--{name}={value}" for name, value in keywords.items()]
    page = tmp_path / "command.html"
    expected = command_json("report", STAGES, "--by=Stage", "--hero", KNIGHT, "-o", page, "--time-limit=600", *flags)
    assert {**report.to_dict(), "file": str(page)} == expected
    assert (tmp_path / "module.html").read_text() == page.read_text()
    assert "<svg" in pickle.loads(pickle.dumps(report))._repr_html_()


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_tuned_frame_is_the_file_that_the_command_writes(read, tmp_path):
    written = tmp_path / "command.csv"
    command_json("tune", "ATK", STAGES, "--by=Stage", "--hero", KNIGHT, "--chance={Target}", "--write", written)
    of_file = onehp.load_campaign(STAGES, by="Stage", hero=KNIGHT)
    assert of_file.tune("ATK", chance="{Target}", write=tmp_path / "file.csv").frame is None
    assert (tmp_path / "file.csv").read_bytes() == written.read_bytes() != STAGES.read_bytes()

    frame = read(STAGES)
    campaign = onehp.load_campaign(frame, by="Stage", hero=KNIGHT)
    tunings = pickle.loads(pickle.dumps(campaign.tune("ATK", chance="{Target}", write=tmp_path / "frame.csv")))
    assert tunings.frame.equals(read(written)) and frame.equals(read(STAGES))
    assert read(tmp_path / "frame.csv").equals(read(written))
    again = onehp.load_campaign(tunings.frame, by="Stage", hero=KNIGHT).run()
    assert [row.survival for row in again.groups] == [row.survival for row in tunings.groups]


TRAPS = {"Name": ['Pit, "deep"\nand wide', None, "Darts"], "Bonus": [2, None, 3], "Made": [1.125, None, 0.1]}


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(TRAPS, index=[7, 7, 2]),
        pd.DataFrame(TRAPS).set_index("Bonus"),
        pd.DataFrame(TRAPS).set_index(["Name", "Made"]),
        pd.DataFrame(TRAPS).astype({"Bonus": "Int8"}),
        pd.DataFrame(TRAPS).astype({"Bonus": "category"}),
        pd.DataFrame({**TRAPS, "Bonus": ["2", None, "3"]}),
        pl.DataFrame(TRAPS),
        pl.DataFrame(TRAPS).cast({"Bonus": pl.Int8}),
        pl.DataFrame(TRAPS).cast({"Bonus": pl.Float32}),
    ],
)
def test_a_tuned_frame_gives_what_was_tuned_whatever_its_types(frame):
    def traps(steps):
        return onehp.Scenario(hero={"max_hp": 900}, steps=steps, columns={"damage": "1d100 + {Bonus}"})

    tuning = traps(frame).tune("Bonus", chance=0.5)
    assert tuning.reached and [cell.row for cell in tuning.cells] == [2, 4] and tuning.cells[0].new > 127
    assert type(tuning.frame) is type(frame) and list(tuning.frame.columns) == list(frame.columns)
    assert traps(tuning.frame).run().survival == tuning.survival
    assert traps(frame).run().survival == tuning.before


def test_a_tuned_column_of_percentages_stays_one():
    frame = pd.read_csv(io.StringIO("Damage,Hit Rate\n9,80\n9,60"))
    tuning = onehp.load(frame, hero={"max_hp": 9}).tune("Hit Rate", chance=0.98)
    assert (
        onehp.load(tuning.frame, hero={"max_hp": 9}).run().survival == tuning.survival == pytest.approx(0.98, abs=0.015)
    )


def test_tuning_writes_over_no_input_and_no_other_kind_of_file(tmp_path):
    stages, knight = (shutil.copy(path, tmp_path) for path in (STAGES, KNIGHT))
    campaign = onehp.load_campaign(stages, by="Stage", hero=knight)
    for path, why in [(stages, "is an input"), (knight, "is an input"), (tmp_path / "new.XLSX", "is CSV")]:
        with pytest.raises(onehp.InvalidError, match=why):
            campaign.tune("ATK", chance=0.9, write=path)
    with pytest.raises(onehp.InvalidError, match="is an input"):
        campaign.report(knight)
    with pytest.raises(onehp.InvalidError, match="Might"):
        campaign.tune("Might", chance=0.9, write=tmp_path / "new.csv")
    both = onehp.load_campaign(pd.read_csv(STAGES), where={"Stage": 1}, hero=[KNIGHT, RANGER])
    with pytest.raises(onehp.InvalidError, match="one `hero`"):
        both.tune("ATK", chance=0.9, write=tmp_path / "new.csv")
    with pytest.raises(onehp.UnsupportedError, match="one `hero`"):
        _ = both.tune("ATK", chance=0.9).frame
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in (STAGES, KNIGHT)
    }


def test_two_heroes_on_one_table_are_compared():
    knight, ranger = (onehp.load(STAGES, hero=hero, where={"Stage": 4}) for hero in (KNIGHT, RANGER))
    difference = knight.diff(ranger)
    assert (difference.old, difference.new) == (knight.run().survival, ranger.run().survival)
    assert any("max_hp" in text for text in difference.differences)


def test_heroes_may_be_dicts():
    rats = pd.DataFrame({"Monster": ["Rat"], "Count": [2]})
    bestiary = pd.DataFrame({"Name": ["Rat"], "HP": [20], "ATK": [5]})
    fighter = {"max_hp": 30, "attack": 10}
    heroes = [
        {"hero": {**fighter, "name": "Mr. A/B"}, "monsters": bestiary},
        {"hero": [fighter, fighter], "monsters": {"Rat": {"hp": 10, "attack": 5}}},
    ]
    rows = onehp.load_campaign(rats, hero=heroes).run().groups
    assert [(row.hero, row.hp) for row in rows] == [("Mr. A/B", 10), ("hero 2", 60)]

    refused = {
        "two heroes are called 'knight'": [KNIGHT, as_dict(KNIGHT)],
        "reads no file": {"hero": fighter, "monsters_file": str(EXAMPLES / "monsters.csv")},
        "(?s)max_hq.*hero 1": {"max_hq": 9},
    }
    for why, hero in refused.items():
        with pytest.raises(onehp.InvalidError, match=why):
            onehp.load_campaign(STAGES, hero=hero)
    with pytest.raises(TypeError, match="a party is"):
        onehp.load(rats, hero=[fighter, fighter])


def test_a_tuned_frame_is_saved_safe_for_a_spreadsheet(tmp_path):
    frame = pd.DataFrame({"Name": ["=1+1", "-2+A1"], "HP": [9, 9], "ATK": [4, 4], "DEF": [-1, 0], "Hit Rate": "50%"})
    onehp.load(frame, hero={"max_hp": 9, "attack": 2}).tune("ATK", chance=0.5, write=tmp_path / "tuned.csv")
    written = pd.read_csv(tmp_path / "tuned.csv")
    assert written["Name"].tolist() == ["'=1+1", "'-2+A1"] and written["DEF"].tolist() == [-1, 0]
