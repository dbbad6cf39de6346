"""Checks the keywords of a question, and puts them as the engine takes them."""

from collections.abc import Iterator
from decimal import Decimal
from numbers import Real
from typing import Any

from onehp._errors import InvalidError
from onehp._values import as_text, has_keys

# Whether an estimate will do, the most states, and the most seconds.
Limits = tuple[bool, int | None, float | None]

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


def as_chance(chance: float | str) -> str:
    # Rounded as other floats are, 1 - 1e-16 would ask for certainty.
    return format(Decimal(str(float(chance))), "f") if isinstance(chance, Real) else as_text(chance, "chance")


def limits_of(estimate: bool, max_states: float | None, time_limit: float | None) -> Limits:
    if max_states is not None and not 1 <= max_states <= _MOST_STATES:
        raise InvalidError(f"max_states must be from 1 to 1e18, not {max_states}")
    if time_limit is not None and not time_limit >= 0:
        raise InvalidError(f"time_limit must be seconds from 0 up, or None, not {time_limit}")
    return bool(estimate), None if max_states is None else int(max_states), time_limit


def refuse_together(**options: bool) -> None:
    given = [name for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise InvalidError(f"{' and '.join(given)} cannot be used together")
