"""Checks the keywords of a question, and puts them as the engine takes them."""

from collections.abc import Iterator
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from onehp._errors import InvalidError
from onehp._values import as_range, as_text, has_keys

# `exact`, `estimate`, `runs` and `seed`.
Method = tuple[bool, bool, int | None, int | None]
# The method, the most states, and the most seconds.
Limits = tuple[Method, int | None, float | None]
# The amount, and whether it is over all runs.
Measure = tuple[str, bool] | None

USUAL_METHOD: Method = (False, False, None, None)

# That of the command.
TIME_LIMIT = 10.0
# No number in onehp is larger.
_MOST_STATES = 10**18


def flattened(values: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The keys of a dict with their values as text. Those of an inner dict are dotted."""
    for key, value in () if values is None else values.items():
        if has_keys(value):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, as_text(value, prefix + key)


def with_settings(settings: dict[str, str], *changes: Any) -> dict[str, str]:
    """A copy of `settings` with the values of those dicts."""
    settings = dict(settings)
    for change in changes:
        for key, value in flattened(change):
            # A key has several spellings, so the latest must also come last.
            settings.pop(key, None)
            settings[key] = value
    return settings


def as_chance(chance: float | str) -> str:
    # Rounded as other floats are, 1 - 1e-16 would ask for certainty.
    return format(Decimal(str(float(chance))), "f") if isinstance(chance, Real) else as_text(chance, "chance")


class Search(NamedTuple):
    """The question of `min` or `max`."""

    # With its range, as the command takes it.
    key: str
    chance: str | None
    any_order: bool
    best: bool


def search_of(
    key: str, values: range | str | None, chance: float | str | None, any_order: bool, best: bool, limits: Limits
) -> Search:
    _, estimate, runs, seed = limits[0]
    unfit = {"best": best, "chance": chance is not None, "estimate": estimate}
    for keyword, is_given in {**unfit, "runs": runs is not None, "seed": seed is not None}.items():
        refuse_together(any_order=any_order, **{keyword: is_given})
    if isinstance(values, range) and values.step != 1:
        raise InvalidError(f"a search tries every whole value, so its range takes no step: {values}")
    with_range = key if values is None else as_range(key, values)
    return Search(with_range, None if chance is None else as_chance(chance), bool(any_order), bool(best))


def measure_of(measure: str | None, of_all_runs: bool) -> Measure:
    if measure is None and of_all_runs:
        raise InvalidError("all needs a measure")
    return None if measure is None else (measure, bool(of_all_runs))


def method_of(exact: bool, estimate: bool, runs: float | None, seed: int | None) -> Method:
    return bool(exact), bool(estimate), _as_count(runs, "runs"), _as_count(seed, "seed")


def _as_count(number: float | None, keyword: str) -> int | None:
    if number is None:
        return None
    if not (isinstance(number, Real) and 0 <= number < 2**64 and number == int(number)):
        raise InvalidError(f"{keyword} must be a whole number from 0 up, not {number!r}")
    return int(number)


def limits_of(method: Method, max_states: float | None, time_limit: float | None) -> Limits:
    if max_states is not None and not 1 <= max_states <= _MOST_STATES:
        raise InvalidError(f"max_states must be from 1 to 1e18, not {max_states}")
    if time_limit is not None and not time_limit >= 0:
        raise InvalidError(f"time_limit must be seconds from 0 up, or None, not {time_limit}")
    return method, None if max_states is None else int(max_states), time_limit


def refuse_together(**options: bool) -> None:
    given = [name for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise InvalidError(f"{' and '.join(given)} cannot be used together")
