"""A pandas or polars frame as a sheet, without importing either."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

from onehp._errors import InvalidError
from onehp._values import as_text, has_keys, is_list, is_missing

# A sheet's column feeds these keys only if it is chosen, since "Goal" may mean anything there. A frame's column
# that has the very name of the key is meant as that key.
_KEYS_TO_CHOOSE = re.compile("counters|on_(start|turn|hurt|hit|death|second)|do|while|pack|tile|after_any|goal")
# In a sheet, 1.125 may be 1,125 as Germans write it.
_LIKE_THOUSANDS = re.compile(r"-?\d+\.\d{3}")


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
        return text.getvalue().encode()

    def chosen_columns(self) -> dict[str, str]:
        return {header: header for header in self.headers if _KEYS_TO_CHOOSE.fullmatch(header)}


def _cells_of_polars(column: Any) -> list[Any]:
    """Made straight into a float, a Float32 of 0.1 would be 0.10000000149."""
    widened = column.cast(str).cast(float) if str(column.dtype) == "Float32" else column
    return list(widened.to_list())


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
    return f"{text}0" if isinstance(value, Number) and _LIKE_THOUSANDS.fullmatch(text) else text
