"""Solves bandage, with the mistake that the argument names, if any."""

import sys

mistake = sys.argv[-1]


def solve(t, x, y, health, attacks):
    hp, before = health, 0
    for time, damage in attacks:
        gap = time - before - (0 if mistake == "gap-off-by-one" else 1)
        bonus = gap // t * y
        if mistake == "bonus-once":
            bonus = min(bonus, y)
        if mistake == "multiply-first":
            bonus = y * gap // t
        hp += gap * x + bonus
        if mistake != "no-cap":
            hp = min(hp, health)
        hp, before = hp - damage, time
        if mistake != "heals-the-dead" and hp < (0 if mistake == "alive-at-0" else 1):
            return -1
    return -1 if mistake == "heals-the-dead" and hp <= 0 else hp


(t, x, y), (health,), attacks = ([int(word.strip("[],")) for word in input().split()] for _ in range(3))
print(solve(t, x, y, health, zip(attacks[::2], attacks[1::2], strict=True)))
