"""Measures onehp against its peers and prints Markdown tables. Start it with `bench/run`."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import page
import workloads

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
ONEHP, BASELINE, INPUTS = TARGET / "release/onehp", TARGET / "release/examples/baseline", TARGET / "bench/inputs"
TOWERS = ROOT / "tests/data/towers"
ENCOUNTERS = ROOT / "tests/data/encounters"
ORDINARY = ROOT / "tests/data/ordinary"
PARTIES = ROOT / "tests/data/parties"
CAMPAIGN = ROOT / "tests/data/campaign"
TACTICS = ROOT / "tests/data/tactics"
SLOW = ROOT / "tests/data/slow"
Rows = Iterator[list[object]]


@dataclass
class Command:
    words: list[object]
    stdin: Path = Path(os.devnull)

    def cpu(self) -> float:
        """User and system seconds of the whole process."""
        with self.stdin.open() as stdin:
            words = list(map(str, self.words))
            child = subprocess.Popen(words, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{self.words} failed")
        return usage.ru_utime + usage.ru_stime

    def once(self) -> tuple[str, float]:
        """The output, and the peak memory in MB. GNU time keeps this script's own memory out of it."""
        with self.stdin.open() as stdin:
            words = ["time", "-f", "%M", *map(str, self.words)]
            done = subprocess.run(words, stdin=stdin, capture_output=True, text=True, check=True)
        return done.stdout, int(done.stderr.split()[-1]) / 1024

    def json(self) -> Any:
        return json.loads(self.once()[0].splitlines()[-1])  # didppy prints remarks first


def onehp(*words: object) -> Command:
    return Command([ONEHP, *words, "--json"])


def peer(script: str, *words: object) -> Command:
    return Command([sys.executable, ROOT / "bench" / script, *words])


def medians(runs: int, *measures: Callable[[], float]) -> list[float]:
    """Takes the measures in turn, so that a change in the machine's load meets all alike."""
    samples = [[measure() for measure in measures] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def own_seconds(command: Command) -> Callable[[], float]:
    return lambda: float(command.json()["seconds"])


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ms"


def agree(name: str, ours: float, theirs: float) -> None:
    if abs(ours - theirs) > 1e-9 * theirs:
        sys.exit(f"{name}: onehp gives {ours}, and its peer {theirs}")


def contest() -> Rows:
    yield ["input", "peer", "onehp", "peer's CPU", "onehp ÷ peer", "onehp's memory"]
    for problem, method in [("dungeon", "dungeon"), ("dungeon", "dungeon-bisect"), ("battle-royale", "battle-royale")]:
        stdin = INPUTS / f"{problem}.txt"
        ours, theirs = Command([ONEHP, "judge", "solve", problem], stdin), Command([BASELINE, method], stdin)
        answer, memory = ours.once()
        if answer != theirs.once()[0]:
            sys.exit(f"{method}: the answers differ")
        a, b = medians(201, ours.cpu, theirs.cpu)
        kind = "one pass" if method == problem else "binary search"
        yield [problem, kind, ms(a), ms(b), f"{a / b:.2f}×", f"{memory:.0f} MB"]


def scaling() -> Rows:
    yield ["large ÷ small", "CPU of the large", "CPU ratio", "memory ratio"]
    hero = ["--set", "max_hp=100000", "--set", "attack=20", "--set", "defense=5"]
    for label, command, small, large, flags in [
        ("a gap of 1e9 s ÷ 10 s", "run", "gap-10.json", f"gap-{10**9}.json", []),
        ("a fight of 1e12 ÷ 10 rounds", "run", "fight-10.json", f"fight-{10**12}.json", []),
        ("100,000 ÷ 10,000 steps, TOML", "run", "route-10000.toml", "route-100000.toml", []),
        ("100,000 ÷ 10,000 steps, JSON", "run", "route-10000.json", "route-100000.json", []),
        ("100,000 ÷ 10,000 rows, CSV", "run", "route-10000.csv", "route-100000.csv", hero),
        ("a plan of 200,000 ÷ 20,000 blows and heals", "plan", "plain-20000.json", "plain-200000.json", []),
    ]:
        less, more = onehp(command, INPUTS / small, *flags), onehp(command, INPUTS / large, *flags)
        a, b = medians(9, less.cpu, more.cpu)
        yield [label, ms(b), f"{b / a:.1f}×", f"{more.once()[1] / less.once()[1]:.1f}×"]


def odds() -> Rows:
    yield ["workload", "survival", "peer", "onehp", "peer's CPU", "peer ÷ onehp", "onehp's memory"]
    for name, library in [("raid", "numpy"), ("dice", "numpy"), ("duels", "numpy"), ("rounds", "icepool")]:
        ours, theirs = onehp("run", INPUTS / f"{name}.json"), peer(f"{library}_peer.py", INPUTS / f"{name}.json")
        survival = ours.json()["survival"]
        agree(name, survival, theirs.json()["survival"])
        a, b = medians(15 if library == "numpy" else 3, ours.cpu, own_seconds(theirs))
        yield [name, f"{survival:.12f}", library, ms(a), ms(b), f"{b / a:,.1f}×", f"{ours.once()[1]:.0f} MB"]


def scripts() -> Rows:
    yield ["encounter", "survival", "onehp", "peer's CPU", "onehp ÷ peer", "onehp's memory"]
    ours, theirs = onehp("run", ENCOUNTERS / "obor.toml"), peer("plane_peer.py")
    survival = ours.json()["survival"]
    agree("obor", survival, theirs.json()["survival"])
    a, b = medians(15, ours.cpu, own_seconds(theirs))
    yield ["obor", f"{survival:.12f}", ms(a), ms(b), f"{a / b:.2f}×", f"{ours.once()[1]:.0f} MB"]
    for name in ["day", "trip", "race", "owlbear", "troll"]:
        ours = onehp("run", ENCOUNTERS / f"{name}.toml")
        (a,) = medians(15, ours.cpu)
        yield [name, f"{ours.json()['survival']:.12f}", ms(a), "", "", f"{ours.once()[1]:.0f} MB"]


def best() -> Rows:
    yield ["scenario", "best play", "advice", "onehp", "Storm's CPU", "Storm ÷ onehp", "onehp's memory"]

    def figures(found: Any) -> list[object]:
        return [f"{found['value']:.9f}", f"{found['advised']:.3f}"]

    for size, foe, flasks in [(88, 160, 3), (220, 390, 5)]:
        sizes = [f"--set=size={size}", f"--set=foe={foe}", f"--set=flasks={flasks}"]
        ours, theirs = onehp("best", ROOT / "examples/duel.toml", *sizes), peer("storm_peer.py", size, foe, flasks)
        found = ours.json()
        agree("duel", found["value"], theirs.json()["survival"])
        a, b = medians(3, ours.cpu, own_seconds(theirs))
        label = f"duel, {size} against {foe} HP, {flasks} flasks"
        yield [label, *figures(found), ms(a), ms(b), f"{b / a:,.0f}×", f"{ours.once()[1]:.0f} MB"]
    ours = onehp("best", ENCOUNTERS / "day.toml")
    (a,) = medians(9, ours.cpu)
    yield ["day", *figures(ours.json()), ms(a), "", "", f"{ours.once()[1]:.0f} MB"]


def timed(command: Command) -> tuple[Any, list[object]]:
    """Its JSON, and the cells for its CPU, its wall time and its memory."""
    start = time.perf_counter()
    output, memory = command.once()
    wall = time.perf_counter() - start
    return json.loads(output), [ms(command.cpu()), ms(wall), f"{memory:.0f} MB"]


def tactics() -> Rows:
    yield ["scenario", "as written", "best play", "advice", "CPU", "wall time", "memory"]
    for file, *flags in [
        (TACTICS / "deck.toml", "--maximize", "hero.hp"),
        (ORDINARY / "jrpg-small.toml",),
        (TACTICS / "pig.toml",),
        (ORDINARY / "jrpg-boss.toml",),
        (TACTICS / "raid.toml",),
    ]:
        found, costs = timed(onehp("best", file, *flags))
        optimum = f"{found['value']:.6f}" if found["proved"] else "not proved"
        yield [Path(str(file)).stem, f"{found['as_written']:.4f}", optimum, f"{found['advised']:.4f}", *costs]


def reports() -> Rows:
    yield ["reports of", "complete", "median CPU", "most CPU", "longest wall time"]
    for folder in [ROOT / "examples", ORDINARY]:
        complete, cpus, walls = [], [], []
        for file in sorted(folder.glob("*.toml")):
            command = onehp("report", file, "-o", INPUTS / "report.html")
            complete.append(command.json()["complete"])
            start = time.perf_counter()
            cpus.append(command.cpu())
            walls.append(time.perf_counter() - start)
        times = [statistics.median(cpus), max(cpus), max(walls)]
        yield [folder.name, f"{sum(complete)} of {len(complete)}", *map(ms, times)]


def cliffs() -> Rows:
    yield ["question", "answer", "CPU", "wall time", "memory"]
    for question in [
        "run shield-10k.json",
        "run shields-50k.json",
        "run pack-regen-food.json",
        "run regen-5m.json",
        "min shield boss.toml --chance 95%",
        "min max_hp min-overshoot.json --chance 99.9%",
        "min attack min-attack-regen.json --chance 90%",
        "min max_hp=29185..40000 boss-potion.toml --chance 95%",
        "plan plan-long-fight.toml --time-limit 1",
    ]:
        files = {path.name: path for path in [*SLOW.iterdir(), ROOT / "examples/boss.toml"]}
        found, costs = timed(onehp(*(files.get(word, word) for word in question.split())))
        if "proved" in found:
            answer = f"{found.get('value', found['hp']) or 'none'}, {'proved' if found['proved'] else 'not proved'}"
        else:
            answer = f"{found['survival']:.12f}" if found["exact"] else f"about {found['survival']:.3f}"
        yield [f"`{question}`", answer, *costs]
    start = time.perf_counter()
    refused = subprocess.run([ONEHP, "plan", SLOW / "plan-dice.toml"], capture_output=True, check=False)
    yield ["`plan plan-dice.toml`", f"exit status {refused.returncode}", "", ms(time.perf_counter() - start), ""]


def sampling() -> Rows:
    yield ["scenario", "runs", "survival", "peer's survival", "onehp", "peer", "onehp ÷ peer", "onehp's memory"]
    program = TARGET / "bench/sampler_peer"
    subprocess.run(["cc", "-O3", "-march=native", ROOT / "bench/sampler_peer.c", "-o", program], check=True)
    alone = [(ORDINARY / "jrpg-boss.toml", runs) for runs in (100_000, 1_000_000)]
    together = [(PARTIES / f"{name}.toml", 1_000_000) for name in ("ambush", "jrpg", "autobattler")]
    ratios = []
    for file, runs in alone + together:
        ours, theirs = onehp("run", file, "--runs", runs), Command([program, file.stem, runs])
        output, memory = ours.once()
        found, known = json.loads(output)["survival"], theirs.json()["survival"]
        if abs(found - known) > 3 / runs**0.5:  # over four standard deviations
            sys.exit(f"{file.stem}: onehp gives {found}, and its peer {known}")
        a, b = medians(3, ours.cpu, theirs.cpu)
        ratios.append(a / b)
        costs = [ms(a), ms(b), f"{a / b:.1f}×", f"{memory:.0f} MB"]
        yield [file.stem, f"{runs:,}", f"{found:.4f}", f"{known:.4f}", *costs]
    yield ["parties, geometric mean", *[""] * 5, f"{statistics.geometric_mean(ratios[len(alone) :]):.1f}×", ""]


def crowds() -> Rows:
    yield ["fighters a side", "runs", "CPU", "for each fighter and round"]
    for count in (10, 100, 1000, 10_000):
        fighter = {"count": count, "attack": "1d6", "initiative": "d20", "target": "random(foes)"}
        scenario = {"hero": {**fighter, "max_hp": 20}, "step": [{**fighter, "hp": 20}]}
        file = TARGET / "bench/crowd.json"
        file.write_text(json.dumps(scenario))
        runs = 1_000_000 // count
        ours = onehp("run", file, "--runs", runs, "--measure", "fight.time", "--all")
        rounds = ours.json()["measure"]["mean"]
        (seconds,) = medians(3, ours.cpu)
        yield [f"{count:,}", f"{runs:,}", ms(seconds), f"{seconds / (runs * 2 * count * rounds) * 1e9:.0f} ns"]


def by_default(folder: Path) -> Rows:
    yield ["scenario", "survival", "method", "CPU", "wall time", "memory"]
    for file in sorted(folder.iterdir()):
        found, costs = timed(onehp("run", file))
        yield [file.stem, f"{found['survival']:.4g}", "exact" if found["exact"] else f"{found['runs']:,} runs", *costs]


def ordinary() -> Rows:
    return by_default(ORDINARY)


def parties() -> Rows:
    return by_default(PARTIES)


def campaign() -> Rows:
    """The peer is the script that one would write around `--where`, with a call for each stage and class."""
    yield ["question", "CPU", "a call for each ÷ onehp", "400 ÷ 40 stages"]
    header, *rows = (CAMPAIGN / "stages.csv").read_text().splitlines()
    longer = INPUTS / "stages-400.csv"
    longer.write_text("\n".join([header, *(f"{copy}-{row}" for copy in range(10) for row in rows)]))
    heroes = [["--hero", CAMPAIGN / f"{name}.toml"] for name in ["warrior", "mage", "rogue"]]
    for label, question, its_heroes in [
        ("run, 3 classes", ["run"], heroes),
        ("min level, 3 classes", ["min", "level", "--chance", "{Target}"], heroes),
        ("tune ATK", ["tune", "ATK", "--chance", "{Target}"], heroes[:1]),
    ]:
        sheet = [*question, "--set", "level={Level}"]
        by_stage = ["--by", "Stage", *(word for hero in its_heroes for word in hero)]
        short, long = (onehp(*sheet, path, *by_stage) for path in [CAMPAIGN / "stages.csv", longer])
        a, b = medians(5, short.cpu, long.cpu)
        stages = [["--where", f"Stage={stage}"] for stage in range(1, 41)]
        calls = [onehp(*sheet, CAMPAIGN / "stages.csv", *stage, *hero) for stage in stages for hero in its_heroes]
        yield [label, ms(a), f"{sum(call.cpu() for call in calls) / a:.1f}×", f"{b / a:.1f}×"]


def towers() -> Rows:
    yield ["tower", "final HP", "onehp", "didppy's search", "didppy ÷ onehp"]
    ratios = []
    for name in ["tower-60", "tower-tight-60", "dag-60", "dag-tight-60"]:
        ours, theirs = onehp("plan", TOWERS / f"{name}.json"), peer("didp_peer.py", TOWERS / f"{name}.json", 120).json()
        agree(name, ours.json()["hp"], theirs["hp"])
        (a,) = medians(51, ours.cpu)
        ratios.append(theirs["seconds"] / a)
        yield [name, theirs["hp"], ms(a), ms(theirs["seconds"]), f"{ratios[-1]:,.0f}×"]
    yield ["geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):,.0f}×"]


def searches() -> Rows:
    yield ["question", "answer", "proved", "bound", "wall time", "memory"]
    plans = [
        *sorted(TOWERS.glob("*-100.json")),
        *(INPUTS / f"{n}.json" for n in ["tower-300", "tower-1000", "triples-59"]),
    ]
    questions = [(f"plan {path.stem}", onehp("plan", path)) for path in plans]
    questions.append(("min max_hp --chance 99%, raid", onehp("min", "max_hp", "--chance", "99%", INPUTS / "raid.json")))
    grid = ["attack=1..100", "defense=0..99"]
    questions.append(("sweep 100 × 100, 50 steps", onehp("sweep", INPUTS / "route-50.json", *grid)))
    for label, command in questions:
        start = time.perf_counter()
        output, memory = command.once()
        seconds, found = time.perf_counter() - start, json.loads(output)
        answer = f"{len(found['rows']):,} rows" if "rows" in found else found.get("value", found["hp"])
        proved = {True: "yes", False: "no", None: ""}[found.get("proved")]
        yield [label, answer, proved, found.get("bound", ""), ms(seconds), f"{memory:.0f} MB"]


def maps() -> Rows:
    limits = [1, 10, 60]
    yield ["map", *(f"HP in {limit} s" for limit in limits), "bound", "memory"]
    for name in ["map-100", "map-300", "map-1000"]:
        runs = [onehp("plan", INPUTS / f"{name}.json", "--time-limit", limit).once() for limit in limits]
        plans = [json.loads(output) for output, _ in runs]
        found = [f"{plan['hp']:,}" + ", proved" * plan["proved"] for plan in plans]
        yield [name, *found, f"{plans[-1]['bound']:,}", f"{runs[-1][1]:.0f} MB"]


def python() -> Rows:
    # The package is built only for this table and the next.
    import package

    return package.table(TARGET / "release/examples/repeat")


def everything() -> Rows:
    import front_ends

    return front_ends.table(ONEHP, INPUTS)


def main() -> None:
    of_runs = (contest, scaling, odds, scripts, best, cliffs, sampling, crowds, ordinary, parties)
    all_tables = (*of_runs, tactics, reports, campaign, towers, searches, maps, python, everything)
    tables = {table.__name__: table for table in all_tables} | {"page": lambda: page.table(ONEHP)}
    if unknown := set(sys.argv[1:]) - set(tables):
        sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(tables)}")
    workloads.write_all(INPUTS)
    for name in sys.argv[1:] or tables:
        print(f"\n## {name}\n")
        for index, row in enumerate(tables[name]()):
            print(
                "| " + " | ".join(map(str, row)) + " |" + ("\n" + "| --- " * len(row) + "|") * (index == 0), flush=True
            )


if __name__ == "__main__":
    main()
