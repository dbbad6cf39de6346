"""The fastest NumPy and SciPy found for each of `raid`, `dice` and `duels`, and for nothing else.

`numpy_peer.py FILE` prints the survival, and the CPU seconds without start-up or parsing. The running
sum of `raid` and the FFT of `duels` lose tiny probabilities, which onehp keeps.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

Table = dict[str, Any]
Vector = Any


def share(value: str | float) -> float:
    return float(value[:-1]) / 100 if isinstance(value, str) else float(value)


@cache
def pool(count: int, sides: int) -> Vector:
    return np.ones(1) if count == 0 else np.convolve(pool(count - 1, sides), np.full(sides, 1 / sides))


@cache
def blow(amount: str, defense: int, lands: float, crit: float) -> tuple[int, Vector]:
    """The least damage, and the chances from there."""
    if amount.startswith("pick"):
        v = np.array([int(n) for n in amount[5:-1].split(",")])
        p = np.full(len(v), 1 / len(v))
    else:
        count, rest = amount.split("d")
        sides, flat = rest.split("+")
        p = pool(int(count), int(sides))
        v = np.arange(len(p)) + (int(count) + int(flat))
    if defense:
        v = np.maximum(v - defense, 0)
    if crit:
        v, p = np.concatenate((v, 2 * v)), np.concatenate((p * (1 - crit), p * crit))
    least = int(v.min()) if lands == 1 else 0
    chances = np.bincount(v - least, p * lands)
    chances[0] += 1 - lands
    return least, chances


def step_blow(step: Table, hero: Table) -> tuple[int, Vector]:
    defense = hero.get("defense", 0) if "attack" in step else 0
    lands, crit = share(step.get("hit_chance", 1)), share(step.get("crit_chance", 0))
    return blow(step.get("damage") or step["attack"], defense, lands, crit)


def raid(scenario: Table) -> float:
    """One stride-2 running sum (a complex cumsum) serves the plain and the critical window."""
    size = scenario["hero"]["max_hp"]
    pad = 2 * max(int(step["damage"].split("..")[1]) for step in scenario["step"]) + 4
    x, sums, scratch, y = np.zeros(size), np.zeros(pad + size), np.empty(size), np.empty(size)
    x[0] = 1
    pairs = sums[pad:].view(complex)
    for step in scenario["step"]:
        lo, hi = map(int, step["damage"].split(".."))
        n, heal, lands, crit = hi - lo + 1, step["heal"], share(step["hit_chance"]), share(step["crit_chance"])
        np.cumsum(x.view(complex), out=pairs)
        np.multiply(x, 1 - lands, out=y)
        m = size - lo
        u = scratch[:m]
        np.subtract(sums[pad : pad + m], sums[pad - n : pad - n + m], out=u)
        u += sums[pad - 1 : pad - 1 + m]
        u -= sums[pad - n - 1 : pad - n - 1 + m]
        u *= lands * (1 - crit) / n
        y[lo:] += u
        m = size - 2 * lo
        u = scratch[:m]
        np.subtract(sums[pad : pad + m], sums[pad - 2 * n : pad - 2 * n + m], out=u)
        u *= lands * crit / n
        y[2 * lo :] += u
        x[: size - heal] = y[heal:]
        x[size - heal :] = 0
        x[0] += y[:heal].sum()
    return float(x.sum())


def dice(scenario: Table) -> float:
    """A row for each number of potions drunk; all rows go through one banded matrix product."""
    hero, block = scenario["hero"], 32
    size, belt = hero["max_hp"], hero["potions"]
    rows, low, potion = belt["count"] + 1, size - int(share(belt["drink_at"]) * size), belt["heal"]
    blows = [step_blow(step, hero) for step in scenario["step"]]
    width = -(-(size + max(lo + len(k) for lo, k in blows)) // block) * block
    x = np.zeros((rows, width))
    x[0, 0] = 1
    bands, lane = {}, np.arange(block)
    for _, k in blows:
        if id(k) not in bands:
            count = (len(k) + block - 2) // block + 1
            z = np.zeros((count + 1) * block)
            z[block : block + len(k)] = k
            bands[id(k)] = z[block + np.arange(count)[:, None, None] * block + lane[None, None] - lane[None, :, None]]
    death = 0.0
    for step, (lo, k) in zip(scenario["step"], blows, strict=True):
        flat, band = x.reshape(-1, block), bands[id(k)]
        y = flat @ band[0]
        for j in range(1, len(band)):
            y[j:] += flat[:-j] @ band[j]
        y = y.reshape(rows, width)  # column c is the wound c + lo
        a, b = low - lo, size - lo
        death += y[:, b:].sum()
        top = min(b, a + len(k) + lo)
        y[1:, a - potion : top - potion] += y[:-1, a:top]
        y[:-1, a:top] = 0
        d = step["heal"] - lo
        x.fill(0)
        if d >= 0:
            x[:, : b - d] = y[:, d:b]
            x[:, 0] += y[:, :d].sum(1)
        else:
            x[:, -d : b - d] = y[:, :b]
    return float(1 - death)


def duels(scenario: Table) -> float:
    """Powers in the frequency domain, tilted so that wrap-around is negligible."""
    hero = scenario["hero"]
    size = hero["max_hp"]
    x = np.zeros(size)
    x[0] = 1
    for step in scenario["step"]:
        _, ours = blow(hero["attack"], step["defense"], share(hero["hit_chance"]), share(hero["crit_chance"]))
        (_, theirs), hp, heal = step_blow(step, hero), step["hp"], step["heal"]
        f = next_fast_len(3 * max(hp, len(ours)), True)
        tilt, attacks = 1e-13 ** (1 / f), int(2.2 * hp / (ours @ np.arange(len(ours)))) + 22
        once = rfft(ours * tilt ** np.arange(len(ours)), f)
        alive = rfft(tilt ** -np.arange(hp, dtype=float), f).conj()
        alive[1 : (f + 1) // 2] *= 2
        left, z = np.ones(attacks + 1), once.copy()
        for n in range(1, attacks + 1):
            left[n] = (z @ alive).real / f
            z *= once
        f = next_fast_len(size + int(attacks * (theirs @ np.arange(len(theirs)))) + 8 * len(theirs), True)
        hit = rfft(theirs, f)
        z = np.zeros_like(hit)
        for chance in (left[:-1] - left[1:])[::-1]:
            z *= hit
            z += chance
        y = irfft(z * rfft(x, f), f)
        x = np.zeros(size)
        x[: size - heal] = y[heal:size]
        x[0] += y[:heal].sum()
    return float(x.sum())


def main() -> None:
    scenario = json.loads(Path(sys.argv[1]).read_text())
    solve = {"raid": raid, "dice": dice, "duels": duels}[scenario["name"]]
    start = time.process_time()
    survival = solve(scenario)
    print(json.dumps({"survival": survival, "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main()
