"""Python's values, and those of NumPy, pandas and polars, as a scenario file would have them."""

import math
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from os import PathLike, fspath
from typing import Any

# A float's last digits are noise: 1.15 * 100 is 114.99999999999999, which as HP would be rounded down to 114.
_FLOAT_DIGITS = 15
# Few floats come that near to a fraction of such small numbers by accident.
_LARGEST_DENOMINATOR = 10_000


def is_missing(value: object) -> bool:
    """Whether it is what a frame has in an empty cell."""
    is_nan = isinstance(value, Real) and not isinstance(value, Rational) and math.isnan(value)
    is_no_time = _is_numpy_time(value) and str(value) == "NaT"
    return value is None or is_nan or is_no_time or type(value).__name__ in ("NAType", "NaTType")


def _is_numpy_time(value: object) -> bool:
    return type(value).__name__ == "timedelta64"


def has_keys(value: object) -> bool:
    """Whether it is a dict, or like a row of a pandas frame."""
    return hasattr(value, "items")


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | range) and not has_keys(value)


def as_json(value: Any, name: str = "") -> Any:
    """A key with a missing value is left out. Errors call the value `name`."""
    if has_keys(value):
        items = ((str(key), item) for key, item in value.items() if not is_missing(item))
        return {key: as_json(item, f"{name}.{key}".lstrip(".")) for key, item in items}
    if is_list(value):
        return [as_json(item, f"{name}[{index}]") for index, item in enumerate(value)]
    return _as_scalar(value, name)


def as_text(value: object, name: str) -> str:
    """As it would be typed into a cell, or after `--set`."""
    scalar = _as_scalar(value, name)
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def _as_scalar(value: Any, name: str) -> bool | int | str:
    """A scenario takes any number as text, which keeps it exact."""
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    if isinstance(value, timedelta):
        return _as_meant(value / timedelta(seconds=1))
    # NumPy calls it a whole number, which counts in a unit of its own.
    if _is_numpy_time(value):
        return _as_meant(float(value / type(value)(1, "s")))
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, str | Fraction):
        return str(value)
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Real):
        # The text of a float32 has only the digits that it holds.
        return _as_meant(float(str(value)))
    if isinstance(value, PathLike):
        return str(fspath(value))
    raise TypeError(f"{name}: expected a number, a text or a bool, not {value!r}")


def _as_meant(value: float) -> int | str:
    """A whole number, a short decimal or a simple fraction, if `value` is one but for rounding."""
    if value.is_integer():
        return int(value)
    if not math.isfinite(value):
        return str(value)
    decimal = Decimal(f"{value:.{_FLOAT_DIGITS}g}")
    # With an interval of 0.666666666666667 in place of 2/3, the hero would lose a tie that the rules let them win.
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if fraction != decimal and math.isclose(fraction, value, rel_tol=10**-_FLOAT_DIGITS):
        return str(fraction)
    return format(decimal, "f")


def as_range(key: str, values: range | str) -> str:
    """As the command takes it: `level=1..60`, or with a step `max_hp=80..160:20`."""
    if isinstance(values, str):
        return f"{key}={values}"
    if not isinstance(values, range) or not values or values.step < 0:
        raise TypeError(
            f'{key} is taken as a key to vary, which needs a rising range or a text such as "1..60", not {values!r}'
        )
    step = f":{values.step}" if values.step > 1 else ""
    return f"{key}={values[0]}..{values[-1]}{step}"
