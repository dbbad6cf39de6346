"""A sample that is played in parts is the one that the command plays whole."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import onehp
import pytest
from distributed import Client
from support import DATA, EXAMPLES, command, command_json

PARTY = EXAMPLES / "party.toml"
SAMPLES = [
    (PARTY, {}, []),
    (EXAMPLES / "hunt.toml", {"measure": "hero.kills"}, ["--measure=hero.kills"]),
    (DATA / "ordinary/jrpg-boss.toml", {"measure": "monster.hp", "all": True}, ["--measure=monster.hp", "--all"]),
]


@pytest.fixture(scope="module")
def cluster():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


@pytest.mark.parametrize(("path", "keywords", "flags"), SAMPLES)
def test_a_dask_cluster_gives_the_commands_answer(cluster, path, keywords, flags):
    scenario = onehp.load(path)
    sample = scenario.sample(runs=20_001, seed=7, **keywords)
    futures = cluster.map(sample.play, sample.split(7))
    merged_here = sample.merge(reversed(cluster.gather(futures)))
    merged_there = cluster.submit(sample.merge, futures).result()
    words = ["run", path, "--runs=20001", "--seed=7", *flags]
    for merged in (merged_here, merged_there):
        assert merged.to_dict() == command_json(*words)
        assert f"{merged}\n" == command(*words).stdout
        assert merged == scenario.run(runs=20_001, seed=7, **keywords)
    assert "<svg" in merged_there.to_html()


def test_runs_that_are_cut_off_are_counted_once():
    text = "hero.max_hp = 9\nstep = [{ do = 'hero.luck = 1d3' }, { while = 'hero.luck == 1', do = 'hero.gold += 1d2' }]"
    sample = onehp.loads(text).sample(runs=12)
    with ThreadPoolExecutor(2) as threads, pytest.warns(onehp.Notice, match="cut off"):
        merged = sample.merge(threads.map(sample.play, sample.split(100)))
    assert 0 < merged.stuck < 1 and merged.to_dict() == command_json("run", "-", "--runs=12", stdin=text)


def test_merging_raises_the_error_of_the_first_run_that_has_one():
    steps = [{"do": "hero.luck = 1d50"}, {"do": "hit 0 / (hero.luck - 1)"}, {"do": "hit 0 / (hero.luck - 2)"}]
    scenario = onehp.Scenario(hero={"max_hp": 9}, steps=steps)
    faulty_steps = set()
    for seed in range(8):
        sample = scenario.sample(runs=1000, seed=seed)
        parts = [sample.play(runs) for runs in reversed(sample.split(9))]
        with pytest.raises(onehp.Error) as merged:
            sample.merge(parts)
        with pytest.raises(onehp.Error) as whole:
            scenario.run(runs=1000, seed=seed)
        assert (type(merged.value), str(merged.value)) == (type(whole.value), str(whole.value))
        faulty_steps.add(whole.value.step)
    assert faulty_steps == {2, 3}


def test_parts_that_do_not_make_up_the_sample_are_refused():
    party = onehp.load(PARTY)
    sample = party.sample(runs=100)
    first = pickle.loads(pickle.dumps(sample.play(range(40))))
    rest = range(40, 100)
    seconds = {
        "another scenario": party.set({"Cleric.max_hp": 15}).sample(runs=100).play(rest),
        "another seed": party.sample(runs=100, seed=1).play(rest),
        "another measure": party.sample(runs=100, measure="Knight.hp").play(rest),
        "another limit on states": party.sample(runs=100, max_states=1e9).play(rest),
        "no part has runs 40 to 49": sample.play(range(50, 100)),
        "two parts have runs 0 to 39": first,
    }
    for why, second in seconds.items():
        with pytest.raises(onehp.InvalidError, match=why):
            sample.merge([first, second])
    assert sample.merge([first, party.sample(runs=200).play(rest)]) == party.run(runs=100)


def test_a_sample_that_makes_no_sense_is_refused():
    party = onehp.load(PARTY)
    for keywords in ({"runs": 0}, {"runs": 2e9}, {"seed": -1}, {"all": True}, {"measure": "1d6"}):
        with pytest.raises(onehp.InvalidError, match=next(iter(keywords))):
            party.sample(**{"runs": 10, **keywords})
    sample = party.sample(runs=10)
    for runs in (range(0), range(-1, 5), range(11), range(0, 10, 2)):
        with pytest.raises(onehp.InvalidError, match="consecutive runs"):
            sample.play(runs)
    with pytest.raises(onehp.InvalidError, match="parts"):
        sample.split(0)
    with pytest.raises(TypeError, match="play"):
        sample.merge(sample.split(2))
