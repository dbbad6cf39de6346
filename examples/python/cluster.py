"""A large sample and a sweep, dealt out to a Dask cluster. It needs pandas and dask[distributed].

python cluster.py [ADDRESS]    # that of a scheduler, or none for a cluster on this machine

The workers need the package, but no file: a scenario travels with its tables.
"""

import sys
from pathlib import Path

import onehp
import pandas as pd
from distributed import Client

EXAMPLES = Path(__file__).parents[1]
RUNS = 2_000_000
# Several for each worker, so that a slow one does not keep the others waiting.
PARTS = 16
LEVELS = range(8, 16)


def sample_all(client: Client, scenario: onehp.Scenario) -> onehp.Run:
    """The very answer of `scenario.run(runs=RUNS)`."""
    sample = scenario.sample(runs=RUNS)
    return sample.merge(client.gather(client.map(sample.play, sample.split(PARTS))))


def sweep_level(level: int, stage: onehp.Scenario) -> onehp.Sweep:
    """One task. It makes many runs, so that sending it costs little beside them."""
    return stage.set(level=level).sweep("potions.count=0..3", defense=range(0, 9, 2))


def sweep_all(client: Client, stage: onehp.Scenario) -> pd.DataFrame:
    sweeps = client.gather(client.map(sweep_level, LEVELS, stage=stage))
    tables = [pd.DataFrame(sweep.rows).assign(level=level) for level, sweep in zip(LEVELS, sweeps, strict=True)]
    return pd.concat(tables, ignore_index=True)


if __name__ == "__main__":
    # Each task uses all of a machine's cores by itself, so a worker takes one at a time.
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with Client(sys.argv[1]) if len(sys.argv) > 1 else Client(**local) as cluster:
        rows = sweep_all(cluster, onehp.load(EXAMPLES / "stage.toml"))
        run = sample_all(cluster, onehp.load(EXAMPLES / "party.toml"))
    print(rows[rows.defense == 4].pivot_table("survival", "level", "potions.count").round(3))
    print(f"\n{run}")
