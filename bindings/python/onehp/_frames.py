"""A pandas or polars frame as a sheet, without importing either."""

import csv
import io
import pickle
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from onehp._errors import InvalidError
from onehp._values import as_text, has_keys, is_list, is_missing

# In a sheet, 1.125 may be 1,125 as Germans write it.
_LIKE_THOUSANDS = re.compile(r"-?\d+\.\d{3}")
# A spreadsheet would work such a text out. A number with a sign, or a dash, does no harm.
_LIKE_A_FORMULA = re.compile(r"[=@]|[+-](?![\d./]*%?$)")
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
            flat = value.reset_index() if _has_named_index(value) else value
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
        # The empty last field shows a reader that commas part the fields, even if there is just one.
        return _as_csv([*row, ""] for row in rows)


def _as_csv(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # With its byte order mark, it is UTF-8 whatever `encoding` says of a file beside it.
    return text.getvalue().encode("utf-8-sig")


def _rows_of(table: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(table.decode("utf-8-sig"), newline="")))


def as_a_file(table: bytes) -> bytes:
    """The CSV of a frame without its empty last field, unless that has the only comma. It is safe in a spreadsheet."""
    rows = (row[:-1] if len(row) > 2 else row for row in _rows_of(table))
    return _as_csv([f"'{cell}" if _LIKE_A_FORMULA.match(cell) else cell for cell in row] for row in rows)


def _has_named_index(frame: Any) -> bool:
    return any(name is not None and name not in frame.columns for name in frame.index.names)


def pickled(frame: Any) -> bytes | None:
    """A copy that later changes do not reach, and that a worker can carry without pandas. None if there can be none."""
    try:
        return pickle.dumps(frame)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None


def with_cells_of(table: bytes, frame: Any) -> Any:
    """`frame`, which may be changed, with the cells in which `table` differs from the CSV that was made of it."""
    old = Frame.of(frame)
    assert old is not None
    _, *rows = _rows_of(table)
    for position, cells in enumerate(old.columns):
        texts = [row[position] for row in rows]
        if texts != [as_cell(cell) for cell in cells]:
            frame = _with_column(frame, position, _values_of(texts, cells))
    return frame


def _values_of(texts: list[str], old_cells: Sequence[Any]) -> list[Any]:
    """Each changed cell is of the kind that it was, unless a number has become a text such as `1%`."""
    values = []
    for text, old in zip(texts, old_cells, strict=True):
        if text == as_cell(old):
            values.append(old)
        elif isinstance(old, str):
            values.append(text)
        elif not text.removeprefix("-").isdecimal():
            return [text or None for text in texts]
        else:
            values.append(timedelta(seconds=int(text)) if isinstance(old, timedelta) else int(text))
    return values


def _with_column(frame: Any, position: int, values: list[Any]) -> Any:
    if hasattr(frame, "iter_columns"):
        column = frame.to_series(position)
        series = _series(values, column.dtype, lambda dtype: type(column)(column.name, values, dtype, strict=False))
        return frame.with_columns(series)
    flat = frame.reset_index() if _has_named_index(frame) else frame
    column = flat.iloc[:, position]
    flat.isetitem(position, _series(values, column.dtype, lambda dtype: type(column)(values, flat.index, dtype)))
    if flat is frame:
        return frame
    levels = list(flat.columns[: frame.index.nlevels])
    return flat.set_index(levels).rename_axis(frame.index.names)


def _series(values: list[Any], dtype: Any, make: Callable[[Any], Any]) -> Any:
    """Of the old `dtype` if that holds `values`, which a narrow one may not."""
    # Each library has errors of its own for a value that does not fit.
    with suppress(Exception):
        # By its name, that of pandas gets its categories anew.
        series = make("category" if str(dtype) == "category" else dtype)
        if [as_cell(cell) for cell in series.to_list()] == [as_cell(value) for value in values]:
            return series
    return make(None)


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
