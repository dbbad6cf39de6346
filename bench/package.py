"""Measures the Python package against the library that it wraps. The two take turns, and the medians are compared."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onehp

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
TURNS = 15
SECONDS_PER_TURN = 0.15


def seconds_per_run(scenario: onehp.Scenario, runs: int, threads: int) -> float:
    """Each thread makes `runs` runs."""

    def repeat(_: int) -> None:
        for _ in range(runs):
            scenario.run()

    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(repeat, range(threads)))
        return (time.perf_counter() - start) / (runs * threads)


def table(repeat: Path) -> Iterator[list[object]]:
    """`repeat` is the program of repeat.rs."""
    yield ["scenario", "`run` in Rust", "in Python", "Python ÷ Rust", "rate of two threads ÷ one"]
    for name in ["crypt", "forest", "adventuring-day", "den", "duel"]:
        file = EXAMPLES / f"{name}.toml"
        scenario = onehp.load(file)
        runs = round(SECONDS_PER_TURN / seconds_per_run(scenario, 50, 1))
        turns = []
        for _ in range(TURNS):
            in_rust = float(subprocess.run([repeat, file, str(runs)], capture_output=True, check=True).stdout)
            turns.append([in_rust, seconds_per_run(scenario, runs, 1), seconds_per_run(scenario, runs, 2)])
        rust, one, two = (statistics.median(column) for column in zip(*turns, strict=True))
        yield [name, f"{1e6 * rust:,.1f} µs", f"{1e6 * one:,.1f} µs", f"{one / rust:.2f}×", f"{one / two:.2f}×"]
