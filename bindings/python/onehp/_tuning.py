"""The answers of `tune`, and the table with their numbers: as a file, and as a frame."""

import pickle
from collections.abc import Callable
from typing import Any, TypeVar

from onehp import _native
from onehp._answers import Answer, Groups, _Graded
from onehp._errors import Error, InvalidError, UnsupportedError, warn
from onehp._fields import Field, Record
from onehp._frames import as_a_file, with_cells_of
from onehp._options import Limits
from onehp._output import Destination, StrPath
from onehp._source import Source


class _Tuned(Answer):
    __slots__ = ("_frame", "_table")
    # The pickle of the frame that was tuned, if it was one.
    _frame: bytes | None
    # The tuned CSV of that frame, or why there is none.
    _table: bytes | Error | None

    @property
    def frame(self) -> Any:
        """A copy of the pandas or polars frame that went in, with the new numbers. None if the steps are from a file.

        A broken group keeps its old numbers.
        """
        if self._table is None:
            return None
        if isinstance(self._table, Error):
            raise self._table
        if self._frame is None:
            raise UnsupportedError("the frame has a cell that cannot be pickled, so no copy was kept; `write` saves it")
        return with_cells_of(self._table, pickle.loads(self._frame))

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), (None, {"_frame": self._frame, "_table": self._table})


class Tuning(_Tuned, _Graded):
    """Which numbers in a column give the chance that is wanted? `pandas.DataFrame` takes `cells`."""

    __slots__ = ()

    column = Field[str]("The header of the column.")
    chance = Field[float]("The chance of survival that was asked for.")
    before = Field[float]("The chance with the old numbers.")
    survival = Field[float]("The chance with the new ones.")
    reached = Field[bool]("Whether that is within 1.5 points of `chance`, beside the margin of a sample.")
    factor = Field[float]("Each new number is within 1 of the old one times this.")
    cells = Field[list[Record]]("Each filled cell's `row`, where the header is row 1, with `old` and `new`.")


class Tunings(_Tuned, Groups):
    """The fields of a `Tuning` for each group and hero."""

    __slots__ = ()


T = TypeVar("T", bound=_Tuned)


def tuned(
    kind: type[T], tune: Callable[[], _native.Answer], source: Source, write: StrPath | None, limits: Limits
) -> T:
    """What `tune` finds for the table of `source`, which is saved if `write` says where."""
    destination = None if write is None else _destination(write, source)
    found = tune()
    notices = found.notices()
    table: bytes | Error = b""
    if destination or source.has_a_frame():
        try:
            table, of_table = found.tuned_table()
            notices += of_table
        except Error as error:
            table = error
    warn(notices)
    if destination:
        if isinstance(table, Error):
            raise table
        destination.write(as_a_file(table) if source.has_a_frame() else table)
    answer = kind(found, notices, limits[1])
    answer._frame = source.frame
    answer._table = table if source.has_a_frame() else None
    return answer


def _destination(path: StrPath, source: Source) -> Destination:
    if len(source.options.heroes) > 1:
        raise InvalidError("each hero gets other numbers, so `write` takes one `hero`")
    destination = Destination(path, source.inputs)
    extension = destination.path.suffix.lower().removeprefix(".")
    if extension in _native.extensions_of_no_text_table():
        raise InvalidError(f"cannot write {path}: a tuned table is CSV, and not a .{extension} file")
    return destination
