"""Python's values, and those of NumPy, pandas and polars, as a scenario file would have them."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from os import PathLike, fspath
from typing import Any

# A float's last digits are noise: 1.15 * 100 is 114.99999999999999, which as HP would be rounded down to 114.
_FLOAT_DIGITS = 15


def is_missing(value: object) -> bool:
    """Whether it is what a frame has in an empty cell."""
    is_nan = isinstance(value, Real) and not isinstance(value, Rational) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def is_nested(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def as_json(value: Any) -> Any:
    """A key with a missing value is left out."""
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items() if not is_missing(item)}
    if is_nested(value) and not isinstance(value, range):
        return [as_json(item) for item in value]
    return _as_scalar(value)


def as_text(value: object) -> str:
    """As it would be typed into a cell, or after `--set`."""
    scalar = _as_scalar(value)
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def _as_scalar(value: object) -> bool | int | str:
    """A scenario takes any number as text, which keeps it exact."""
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, str | Fraction):
        return str(value)
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Real):
        return _as_decimal(float(value))
    if isinstance(value, PathLike):
        return str(fspath(value))
    raise TypeError(f"expected a number, a text or a bool, not {value!r}")


def _as_decimal(value: float) -> int | str:
    if value.is_integer():
        return int(value)
    return format(Decimal(f"{value:.{_FLOAT_DIGITS}g}"), "f") if math.isfinite(value) else str(value)


def as_range(key: str, values: range | str) -> str:
    """As the command takes it: `level=1..60`, or with a step `max_hp=80..160:20`."""
    if isinstance(values, str):
        return f"{key}={values}"
    if not isinstance(values, range) or not values or values.step < 0:
        raise TypeError(f'the values of {key} must be a rising range, or a text such as "1..60", not {values!r}')
    step = f":{values.step}" if values.step > 1 else ""
    return f"{key}={values[0]}..{values[-1]}{step}"
