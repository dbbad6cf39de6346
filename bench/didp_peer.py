"""The best didppy model found for the towers in tests/data/towers.

`didp_peer.py FILE [SECONDS]` prints the best final HP, whether it is proved, and the CPU seconds of
the search alone, on one thread.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import didppy as dp

Table = dict[str, Any]


def solve(scenario: Table, limit: float) -> Table:
    hero, steps = scenario["hero"], scenario["step"]
    cap, attack, defense, rows = hero["max_hp"], hero["attack"], hero["defense"], range(len(steps))
    row_of = {s["name"]: i for i, s in enumerate(steps)}
    before = [[row_of[name] for name in s.get("after", [])] for s in steps]
    heal, more_attack, more_defense = ([s.get(k, 0) for s in steps] for k in ("heal", "gain_attack", "gain_defense"))

    @cache
    def ancestors(i: int) -> set[int]:
        return set(before[i]).union(*map(ancestors, before[i]))

    def least_damage(i: int) -> int:
        s, earlier = steps[i], [j for j in rows if j != i and i not in ancestors(j)]
        if "hp" not in s:
            return int(s.get("damage", 0))
        blow = attack + sum(more_attack[j] for j in earlier) - s["defense"]
        hurt = max(0, s["attack"] - defense - sum(more_defense[j] for j in earlier))
        return int(min(cap, (s["hp"] - 1) // blow * hurt) if blow > 0 else cap)

    least = [least_damage(i) for i in rows]
    plain_heals = [i for i in rows if set(steps[i]) <= {"name", "heal", "after"} and not any(i in b for b in before)]

    model = dp.Model()
    step = model.add_object_type(number=len(steps))
    left = model.add_set_var(object_type=step, target=list(rows))
    hp = model.add_int_resource_var(target=cap, less_is_better=False)
    gained = model.add_element_var(object_type=model.add_object_type(number=sum(more_attack) + 1), target=0)
    armour = model.add_int_var(target=defense)
    heals, leasts = model.add_int_table(heal), model.add_int_table(least)

    damage, is_open = [], []
    must_drink = (left - model.create_set_const(object_type=step, value=plain_heals)).is_empty()
    for i, s in enumerate(steps):
        conditions = [left.contains(i)] + [~left.contains(j) for j in before[i]]
        if "hp" in s:
            blows = [max(1, attack + g - s["defense"]) for g in range(sum(more_attack) + 1)]
            rounds = model.add_int_table([(s["hp"] - 1) // blow for blow in blows])
            conditions += [gained > s["defense"] - attack] if s["defense"] >= attack else []
            damage.append(rounds[gained] * dp.max(0, s["attack"] - armour))
        else:
            damage.append(dp.IntExpr(s.get("damage", 0)))
        is_open.append(conditions)
        if "hp" in s or "damage" in s:
            fatal = damage[i] >= hp
            for condition in conditions:
                fatal = fatal & condition
            must_drink = must_drink | fatal
    must_drink = model.add_bool_state_fun(must_drink)

    rest = dp.IntExpr.state_cost()  # the cost is damage plus wasted healing
    for i in rows:
        effects = [(left, left.remove(i))]
        effects += [(gained, gained + more_attack[i])] if more_attack[i] else []
        effects += [(armour, armour + more_defense[i])] if more_defense[i] else []
        if not heal[i] and not least[i]:
            costs_nothing = [*is_open[i], damage[i] == 0]
            free = dp.Transition(name=f"free {i}", cost=rest, effects=effects, preconditions=costs_nothing)
            model.add_transition(free, forced=True)
        uncapped = hp - damage[i] + heal[i]
        take = dp.Transition(
            name=f"take {i}",
            cost=(damage[i] + dp.max(0, uncapped - cap) if heal[i] else damage[i]) + rest,
            effects=[*effects, (hp, dp.min(cap, uncapped))],
            preconditions=is_open[i] + [damage[i] < hp] + ([must_drink] if i in plain_heals else []),
        )
        model.add_transition(take)
    model.add_base_case([left.is_empty()])
    model.add_state_constr(hp + heals[left] - leasts[left] > 0)
    model.add_dual_bound(leasts[left])
    model.add_dual_bound(hp + heals[left] - cap)

    start = time.process_time()
    found = dp.CABS(model, quiet=True, threads=1, time_limit=limit).search()
    return {
        "hp": None if found.cost is None else cap + sum(heal) - found.cost,
        "proved": found.is_optimal or found.is_infeasible,
        "seconds": time.process_time() - start,
    }


if __name__ == "__main__":
    print(json.dumps(solve(json.loads(Path(sys.argv[1]).read_text()), float(sys.argv[2]) if sys.argv[2:] else 10)))
