"""Runs an unchanged Programmers `solution` for the bandage problem on standard input.

onehp judge test bandage -- python3 adapters/bandage.py solution.py
"""

import contextlib
import re
import runpy
import sys


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(f"usage: python3 {sys.argv[0]} SOLUTION.py < INPUT")
    t, x, y, health, *rest = map(int, re.findall(r"\d+", sys.stdin.read()))
    attacks = [rest[at : at + 2] for at in range(0, len(rest), 2)]
    # Only what `solution` returns is its answer, so what it prints goes to standard error.
    with contextlib.redirect_stdout(sys.stderr):
        solution = runpy.run_path(sys.argv[1]).get("solution")
        if solution is None:
            sys.exit(f"{sys.argv[1]} has no function named solution")
        answer = solution([t, x, y], health, attacks)
    print(answer)


if __name__ == "__main__":
    main()
