"""Reads a scenario from a file or a text."""

import os
from collections.abc import Mapping, Sequence

from onehp._errors import warn
from onehp._options import flattened
from onehp._output import StrPath
from onehp._scenario import Scenario, of_source
from onehp._source import Source, TableOptions
from onehp._values import as_text


def load(
    path: StrPath,
    *,
    set: Mapping[str, object] | None = None,
    hero: StrPath | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
) -> Scenario:
    """Reads a scenario file with the tables that it names, or a table whose rows are the steps.

    Args:
        path: A TOML, JSON, CSV, TSV, xlsx, xls or ods file.
        set: Values as for `Scenario.set`. A var that the file reads but does not have must be given here.
        hero: For a table: the scenario file whose hero, vars and rules it takes.
        columns: The header or the template of each key whose column is not known, as `{"hp": "Vitality"}`.
        where: Keeps only the rows that have these values, as `{"Stage": 2}`.
        sheet: That of a workbook, by name or number. With two workbooks, that of the steps and that of the monsters.
        encoding: That of a text table, such as `cp949`, if it is not detected rightly.

    Raises:
        OSError: If `path` cannot be read.
        InvalidError: If it is not valid, as for `Scenario`.
    """
    sheets = [] if sheet is None else sheet if isinstance(sheet, list | tuple) else [sheet]
    options = TableOptions(
        hero=None if hero is None else os.fspath(hero),
        columns=tuple((columns or {}).items()),
        filters=tuple((header, as_text(value)) for header, value in (where or {}).items()),
        sheets=tuple(as_text(name) for name in sheets),
        encoding=encoding,
    )
    source = Source(os.fspath(path), options)
    source.read(source.path)
    return _with_warnings(source, set)


def loads(text: str | bytes, *, set: Mapping[str, object] | None = None) -> Scenario:
    """Reads a scenario in TOML or JSON, or a table in CSV. A table that it names is sought from the current folder.

    >>> loads("hero.max_hp = 30\\nstep = [{ damage = 'depth' }]", set={"depth": 4}).run().hp
    26
    """
    if not isinstance(text, str | bytes):
        raise TypeError("expected a text; load() takes a path, and Scenario() a dict")
    return _with_warnings(Source.of_text(text), set)


def _with_warnings(source: Source, values: Mapping[str, object] | None) -> Scenario:
    scenario = of_source(source, dict(flattened(values or {})))
    warn(scenario._notices)
    return scenario
