"""The least level that clears each stage of a wave sheet, as a chart. It needs pandas and matplotlib.

python waves.py [OUT.png]
"""

import sys
from pathlib import Path

import onehp
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

HERE = Path(__file__).parent
CHANCES = ["50%", "90%", "99%"]
HERO = {
    "max_hp": "60 + 14*level",
    "attack": "1d6 + 8 + 2*level",
    "defense": "level / 2",
    "hit_chance": "90%",
    "potions": {"count": 2, "heal": "35%", "drink_at": "30%"},
}


def steps() -> pd.DataFrame:
    """A row for each wave, with the stats that its monsters have at their level."""
    waves = pd.read_csv(HERE / "waves.csv")
    bestiary = pd.read_csv(HERE / "bestiary.csv")
    # A wave whose monster is misspelt keeps its row, so it is not silently left out.
    rows = waves.merge(bestiary, on="monster", how="left", validate="many_to_one")
    if unknown := set(rows.monster[rows.base_hp.isna()]):
        sys.exit(f"the bestiary has no {', '.join(sorted(unknown))}")
    level = rows.monster_level + rows.level_bonus
    rows["name"] = rows.monster + " Lv" + level.astype(str)
    rows["hp"] = rows.base_hp + rows.hp_per_level * (level - 1)
    rows["attack"] = (rows.low + level).astype(str) + ".." + (rows.high + level).astype(str)
    return rows[["stage", "name", "count", "hp", "attack", "defense", "hit_chance"]]


def least_levels() -> pd.DataFrame:
    """A row for each stage, and a column for each chance. A level that is not found or not proved is missing."""
    levels = {}
    for stage, waves in steps().groupby("stage"):
        scenario = onehp.Scenario(vars={"level": 1}, hero=HERO, steps=waves.drop(columns="stage"))
        answers = [scenario.min("level", range(1, 61), chance=chance) for chance in CHANCES]
        levels[stage] = [least.value if least.proved else None for least in answers]
    return pd.DataFrame.from_dict(levels, orient="index", columns=CHANCES).rename_axis("stage")


def chart(levels: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for chance, marker in zip(reversed(CHANCES), "^os", strict=True):
        axes.plot(levels.index, levels[chance], marker=marker, label=f"{chance} of runs")
    axes.set(title="The least level that clears each stage", xlabel="Stage", ylabel="Level", ylim=(0, None))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return figure


if __name__ == "__main__":
    table = least_levels()
    print(table)
    chart(table).savefig(sys.argv[1] if len(sys.argv) > 1 else "waves.png")
