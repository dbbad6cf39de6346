"""The workload `rounds` in icepool, which keeps exact fractions.

`icepool_peer.py FILE` prints the survival, and the CPU seconds without start-up or parsing.
"""

import json
import sys
import time
from pathlib import Path

import icepool


def main() -> None:
    scenario = json.loads(Path(sys.argv[1]).read_text())
    cap, (step,) = scenario["hero"]["max_hp"], scenario["step"]
    count, sides = map(int, step["damage"].split("d"))

    def after(hp: int, damage: int) -> int:
        return min(cap, hp - damage + int(step["heal"])) if hp > damage else 0

    start = time.process_time()
    hp, damage = icepool.Die([cap]), count @ icepool.d(sides)
    for _ in range(step["times"]):
        hp = icepool.map(after, hp, damage)
    survival = float(1 - hp.probability(0))
    print(json.dumps({"survival": survival, "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main()
