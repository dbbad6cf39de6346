"""The fixed benchmark inputs. `workloads.py DIR` writes them all. Standard library only."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Table = dict[str, Any]


def rolls(state: int) -> Callable[[int, int], int]:
    """A seeded source of whole numbers that is the same in every version of Python."""

    def between(low: int, high: int) -> int:
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        return low + (state >> 33) % (high - low + 1)

    return between


def raid(steps: int = 300) -> Table:
    """200,000 HP under wide uniform blows."""
    r, out = rolls(1), []
    for _ in range(steps):
        mid = 36000 + r(0, 8000)
        damage = f"{mid - 2000}..{mid + 2000}"
        out.append({"damage": damage, "hit_chance": "85%", "crit_chance": "10%", "heal": 39000 + r(0, 4000)})
    return {"name": "raid", "hero": {"max_hp": 200000}, "step": out}


def dice(steps: int = 2000) -> Table:
    """1,000 HP and three potions under many small rolls."""
    r, out, owed = rolls(2), [], 0.0
    for i in range(steps):
        step: Table
        if i % 2:
            base = r(30, 90)
            values = [base * k // 100 for k in range(85, 101)]
            step, mean = {"damage": f"pick({', '.join(map(str, values))})"}, sum(values) / 16
        else:
            n, sides, flat = r(2, 6), (6, 8, 10, 12)[r(0, 3)], r(0, 9)
            step, mean = {"damage": f"{n}d{sides}+{flat}", "hit_chance": "90%"}, 0.9 * (n * (sides + 1) / 2 + flat)
        owed += mean - 0.7
        step["heal"] = max(0, int(owed))
        owed -= step["heal"]
        out.append(step)
    hero = {"max_hp": 1000, "potions": {"count": 3, "heal": 200, "drink_at": "25%"}}
    return {"name": "dice", "hero": hero, "step": out}


def duels(fights: int = 50) -> Table:
    """Open-ended fights with dice, misses and critical blows on both sides."""
    r = rolls(3)
    out = [
        {
            "hp": r(200, 900),
            "attack": f"{r(2, 4)}d{(6, 8, 10)[r(0, 2)]}+{r(2, 6)}",
            "defense": r(0, 4),
            "hit_chance": f"{r(50, 75)}%",
            "crit_chance": "5%",
            "heal": 197,
        }
        for _ in range(fights)
    ]
    hero = {"max_hp": 2000, "attack": "3d10+14", "defense": 3, "hit_chance": "80%", "crit_chance": "10%"}
    return {"name": "duels", "hero": hero, "step": out}


def rounds() -> Table:
    """1,000 HP and 20 rounds of a blow and a heal: small enough for a general dice library."""
    return {"hero": {"max_hp": 1000}, "step": [{"damage": "10d20", "heal": 58, "times": 20}]}


def dungeon(rooms: int = 123456, seed: int = 4) -> str:
    """BOJ 16434. Attack grows slowly: with uniform gains the answer is trivial."""
    r = rolls(seed)
    lines = [f"2 1 {r(1, 10**6)}" if r(0, 9) == 0 else f"1 {r(1, 10**6)} {r(1, 10**6)}" for _ in range(rooms)]
    return "\n".join([f"{rooms} 1", *lines, ""])


def battle_royale(each: int = 100000) -> str:
    """BOJ 19639, only just winnable."""
    r = rolls(5)
    enemies = [r(0, 50000) for _ in range(each)]
    return "\n".join([f"{each} {each} 100000", *map(str, enemies + sorted(enemies)), ""])


def route(steps: int) -> Table:
    """Fights and heals without chance, which the hero survives."""
    r = rolls(6)
    out = [{"name": f"m{i}", "hp": r(20, 200), "attack": r(5, 30), "heal": r(60, 200)} for i in range(steps)]
    return {"hero": {"max_hp": 100000, "attack": 20, "defense": 5}, "step": out}


def blows_and_heals(steps: int) -> Table:
    """A route that can be planned in linear time, and that kills as listed."""
    r = rolls(7)
    amounts = [r(1, 500) for _ in range(steps // 2)]
    return {"hero": {"max_hp": 1000}, "step": [{"damage": n} for n in amounts] + [{"heal": n} for n in sorted(amounts)]}


def tower(steps: int, seed: int = 8) -> Table:
    """Monsters that guard gems, potions and each other, and grow with the hero. Listed in random order."""
    r, attack, defense, owed = rolls(seed), 20, 10, 0
    out: list[Table] = []
    for i in range(steps):
        kind = r(0, 9) if i else 0
        step: Table = {"name": f"s{i}", "after": [f"s{r(max(0, i - 30), i - 1)}"] if i > 3 else []}
        if kind < 5:
            blow, hurt = r(4, 16), r(8, 40)
            step |= {"hp": r(20, 130), "attack": defense + hurt, "defense": attack - blow}
            owed += (step["hp"] - 1) // blow * hurt * 3 // 5
        elif kind < 8:
            step["heal"] = min(max(owed, 40), 500)
            owed -= step["heal"]
        elif kind == 8:
            step["gain_attack"] = r(1, 3)
            attack += step["gain_attack"]
        else:
            step["gain_defense"] = r(1, 2)
            defense += step["gain_defense"]
        out.insert(r(0, i), step)
    return {"hero": {"max_hp": 20 * steps, "attack": 20, "defense": 10}, "step": out}


def floor(r: Callable[[int, int], int], first: str, last: str, monsters: str) -> str:
    """A maze of 5 by 5 rooms with a few loops. It has `first` and `last` in two corners, and 25 tiles."""
    grid = [["#"] * 11 for _ in range(11)]
    rooms = [(row, column) for row in range(1, 11, 2) for column in range(1, 11, 2)]
    passages = []
    for row, column in rooms:
        grid[row][column] = "."
        ways = [(row - 1, column)] * (row > 1) + [(row, column - 1)] * (column > 1)
        passages += ways if len(ways) < 2 or r(0, 4) == 0 else [ways[r(0, 1)]]
    for row, column in passages:
        grid[row][column] = "."
    grid[1][1], grid[9][9] = first, last
    for places, tiles in [(passages, monsters * 3 + "DDDDD"), (rooms[1:-1], "kkk!!!!aadd")]:
        for tile in tiles:
            row, column = places.pop(r(0, len(places) - 1))
            grid[row][column] = tile
    return "".join("".join(row) + "\n" for row in grid)


def drawn_map(steps: int) -> Table:
    """Floors with more doors than keys, whose monsters keep up with a hero who finds most of the gems."""
    r, floors = rolls(10), steps // 25
    out: list[Table] = [
        {"name": "Door", "tile": "D", "takes": "key"},
        {"name": "Key", "tile": "k", "gives": "key"},
        {"name": "Potion", "tile": "!", "heal": 90},
        {"name": "Red gem", "tile": "a", "gain_attack": 1},
        {"name": "Blue gem", "tile": "d", "gain_defense": 1},
        {"name": "Exit", "tile": "E", "goal": True},
    ]
    texts = []
    for level in range(floors):
        # Each floor has three monsters of its own, with characters from the block of Hangul syllables.
        monsters = "".join(chr(0xAC00 + 3 * level + kind) for kind in range(3))
        gems = 3 * level // 2
        for tile in monsters:
            out.append({"tile": tile, "hp": r(30, 70), "attack": gems + r(16, 32), "defense": gems + r(0, 4)})
        texts.append(floor(r, "<" if level else "@", ">" if level + 1 < floors else "E", monsters))
    hero = {"max_hp": "unlimited", "hp": 600, "attack": 12, "defense": 8}
    return {"map": texts, "hero": hero, "step": [*out, {"name": "Key ring", "gives": "key: 2"}]}


def triples(groups: int, total: int = 1000) -> Table:
    """Planted 3-partition: the hero ends with 1 HP if the blows can be split into equal triples, or dies."""
    r = rolls(9)
    blows: list[int] = []
    while len(blows) < 3 * groups:
        a, b = (r(total // 4 + 1, total // 2 - 1) for _ in range(2))
        if total // 4 < total - a - b < total // 2:
            for blow in (a, b, total - a - b):
                blows.insert(r(0, len(blows)), blow)
    return {"hero": {"max_hp": total + 1}, "step": [{"damage": n} for n in blows] + [{"heal": total}] * (groups - 1)}


def expedition(heroes: int, fights: int) -> Table:
    """Heroes with salves against packs. The var `level` helps them, and `menace` their foes."""
    r = rolls(11)
    mend = {
        "name": "Mend",
        "needs": "self.salves",
        "target": "lowest(allies where it.hp <= 20, it.hp)",
        "do": "self.salves -= 1; target.hp += 3d8",
    }
    party = [
        {
            "name": f"Hero{number}",
            "max_hp": f"{r(35, 55)} + 5*level",
            "attack": f"1d{2 * r(3, 6)} + {r(1, 4)} + level",
            "hit_chance": f"{r(70, 90)}%",
            "counters": {"salves": 2},
            "move": [mend],
        }
        for number in range(heroes)
    ]
    steps = [
        {
            "name": f"Pack {number}",
            "count": r(1 + heroes // 2, heroes),
            "hp": r(30, 60),
            "damage": f"2d{2 * r(2, 4)} + menace",
            "hit_chance": f"{r(55, 75)}%",
            "heal": r(8, 16),
        }
        for number in range(fights)
    ]
    return {"vars": {"level": 4, "menace": 2 + heroes}, "hero": party, "step": steps}


def game(sheet: str) -> Table:
    """The hero for a sheet of `stages`."""
    hero = {"max_hp": "150 + 12*level", "attack": "2d6 + 10 + 2*level", "hit_chance": "85%", "crit_chance": "10%"}
    return {"steps_file": sheet, "by": "Stage", "vars": {"level": "{Level}"}, "hero": hero}


def stages(count: int) -> str:
    """A sheet with three fights in each stage, which grow with the hero."""
    r, rows = rolls(13), ["Stage,Level,Name,Count,HP,ATK,Hit Rate"]
    for stage in range(1, count + 1):
        level = 1 + stage // 4
        for name, most in [("Scout", 3), ("Brute", 2), ("Chief", 1)]:
            hp, attack = (17 + 2 * level) * r(30, 60) // 10, (150 + 12 * level) * r(50, 80) // 1000
            rows.append(f"{stage},{level},{name},{r(1, most)},{hp},{attack},{r(65, 85)}%")
    return "\n".join([*rows, ""])


def as_toml(scenario: Table) -> str:
    """A scenario whose hero and steps are flat."""
    tables = [("[hero]", scenario["hero"])] + [("[[step]]", step) for step in scenario["step"]]
    return "".join(f"{head}\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()) for head, keys in tables)


def as_csv(scenario: Table) -> str:
    """The steps of a scenario, which must all have the same keys."""
    rows = [scenario["step"][0].keys()] + [step.values() for step in scenario["step"]]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scenarios = {make.__name__: make() for make in (raid, dice, duels, rounds)}
    scenarios |= {f"route-{steps}": route(steps) for steps in (50, 10000, 100000)}
    scenarios |= {f"plain-{steps}": blows_and_heals(steps) for steps in (20000, 200000)}
    scenarios |= {f"tower-{steps}": tower(steps) for steps in (300, 1000)}
    scenarios |= {f"map-{steps}": drawn_map(steps) for steps in (100, 300, 1000)}
    scenarios["triples-59"] = triples(15)
    for size in (10, 10**9):
        hero = {"max_hp": 10**15, "attack": 1, "regen": {"amount": 1}}
        scenarios[f"gap-{size}"] = {"hero": hero, "step": [{"at": 0, "damage": 10**12}, {"at": size, "damage": 1}]}
    for size in (10, 10**12):
        scenarios[f"fight-{size}"] = {"hero": {"max_hp": 10**15, "attack": 1}, "step": [{"hp": size, "damage": 1}]}
    for name, scenario in scenarios.items():
        (folder / f"{name}.json").write_text(json.dumps(scenario))
        if name.startswith("route"):
            (folder / f"{name}.toml").write_text(as_toml(scenario))
            (folder / f"{name}.csv").write_text(as_csv(scenario))
    (folder / "dungeon.txt").write_text(dungeon())
    (folder / "battle-royale.txt").write_text(battle_royale())


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
