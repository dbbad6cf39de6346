"""A pandas or polars frame as a table, without importing either."""

import csv
import io
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any

from onehp._values import as_text, is_missing, is_nested

# A sheet's column feeds these keys only if it is chosen, since "Goal" may mean anything there. A frame's column
# that has the very name of the key is meant as that key.
_KEYS_TO_CHOOSE = re.compile("counters|on_(start|turn|hurt|hit|death|second)|do|while|pack|tile|after_any|goal")
# In a sheet, 1.125 may be 1,125 as Germans write it.
_LIKE_THOUSANDS = re.compile(r"-?\d+\.\d{3}")


@dataclass
class Frame:
    headers: list[str]
    rows: list[tuple[Any, ...]]

    @classmethod
    def of(cls, value: Any) -> "Frame | None":
        """None if `value` is no frame."""
        if hasattr(value, "itertuples"):
            has_named_index = any(name is not None and name not in value.columns for name in value.index.names)
            flat = value.reset_index() if has_named_index else value
            return cls([str(header) for header in flat.columns], list(flat.itertuples(index=False, name=None)))
        if hasattr(value, "iter_rows"):
            return cls(value.columns, list(value.iter_rows()))
        return None

    def fits_a_sheet(self) -> bool:
        return bool(self.rows) and not any(is_nested(cell) for row in self.rows for cell in row)

    def to_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.headers, row, strict=True)) for row in self.rows]

    def to_csv(self) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows([self.headers, *([_as_cell(cell) for cell in row] for row in self.rows)])
        return text.getvalue().encode()

    def chosen_columns(self) -> dict[str, str]:
        return {header: header for header in self.headers if _KEYS_TO_CHOOSE.fullmatch(header)}


def _as_cell(value: object) -> str:
    if is_missing(value):
        return ""
    try:
        text = as_text(value)
    except TypeError:
        # Such as a date, in a column that is not used. In one that is, the reader names the cell.
        return str(value)
    return f"{text}0" if isinstance(value, Real) and _LIKE_THOUSANDS.fullmatch(text) else text
