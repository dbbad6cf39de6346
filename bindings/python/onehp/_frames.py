"""A pandas or polars frame as a sheet, without importing either."""

import csv
import io
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from onehp._errors import InvalidError
from onehp._values import as_text, has_keys, is_list, is_missing

# In a sheet, 1.125 may be 1,125 as Germans write it.
_LIKE_THOUSANDS = re.compile(r"-?\d+\.\d{3}")
# The types of polars that hold fewer digits than a float, and the letters by which `struct` knows them.
_NARROW_FLOATS = {"Float16": "e", "Float32": "f"}
# So many digits tell any two of those numbers apart.
_NARROW_DIGITS = 9


@dataclass
class Frame:
    headers: list[str]
    columns: list[Sequence[Any]]

    @classmethod
    def of(cls, value: Any) -> "Frame | None":
        """None if `value` is no frame."""
        if hasattr(value, "itertuples"):
            has_named_index = any(name is not None and name not in value.columns for name in value.index.names)
            flat = value.reset_index() if has_named_index else value
            return cls([str(header) for header in flat.columns], [column.array for _, column in flat.items()])
        if hasattr(value, "iter_columns"):
            return cls(value.columns, [_cells_of_polars(column) for column in value.iter_columns()])
        return None

    def is_empty(self) -> bool:
        return not any(len(column) for column in self.columns)

    def to_csv(self) -> bytes:
        for header, column in zip(self.headers, self.columns, strict=True):
            if header in ("move", "pack") and any(is_list(cell) for cell in column):
                raise InvalidError(f"a frame's cell cannot hold the tables of `{header}`; give the rows as dicts")
        rows = [self.headers, *([as_cell(cell) for cell in row] for row in zip(*self.columns, strict=True))]
        text = io.StringIO()
        # The empty last field shows a reader that commas part the fields, even if there is just one.
        csv.writer(text).writerows([*row, ""] for row in rows)
        # With its byte order mark, it is UTF-8 whatever `encoding` says of a file beside it.
        return text.getvalue().encode("utf-8-sig")


def _cells_of_polars(column: Any) -> list[Any]:
    letter = _NARROW_FLOATS.get(str(column.dtype))
    return [_as_typed(cell, letter) if letter and cell else cell for cell in column.to_list()]


def _as_typed(widened: float, letter: str) -> float:
    """The shortest decimal that a narrow float stands for. Widened, a Float16 of 0.1 is 0.0999755859375."""
    stored = struct.pack(letter, widened)
    for digits in range(1, _NARROW_DIGITS):
        decimal = float(f"{widened:.{digits}g}")
        # Rounding up may pass the largest number of the type.
        with suppress(OverflowError):
            if struct.pack(letter, decimal) == stored:
                return decimal
    return widened


def as_cell(value: Any) -> str:
    if is_missing(value):
        return ""
    if has_keys(value):
        return ", ".join(f"{name}: {as_cell(count)}" for name, count in value.items() if not is_missing(count))
    if is_list(value):
        return "\n".join(as_cell(item) for item in value)
    try:
        text = as_text(value, "a cell")
    except TypeError:
        # Such as a date, in a column that is not used. In one that is, the reader names the cell.
        return str(value)
    return f"{text}0" if not isinstance(value, str) and _LIKE_THOUSANDS.fullmatch(text) else text
