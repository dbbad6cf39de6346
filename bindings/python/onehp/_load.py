"""Reads a scenario or a campaign from a file or a text."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Literal

from onehp._campaign import Campaign
from onehp._errors import InvalidError, warn
from onehp._options import flattened
from onehp._output import StrPath
from onehp._scenario import Scenario, of_source
from onehp._source import Source, TableOptions, pairs_of_columns, pairs_of_filters
from onehp._values import as_text

# One line without a key, which ends as the name of a file does.
_LIKE_A_PATH = re.compile(r"[^\n\r=]+\.[A-Za-z]{3,4}")


def load(
    path: StrPath,
    *,
    set: Mapping[str, object] | None = None,
    hero: StrPath | None = None,
    columns: Mapping[str, str | None] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    hidden_rows: Literal["use", "skip"] | None = None,
) -> Scenario:
    """Reads a scenario file with the tables that it names, or a table whose rows are the steps.

    Args:
        path: A TOML, JSON, CSV, TSV, xlsx, xls or ods file.
        set: Values as for `Scenario.set`. A var that the file reads but does not have must be given here.
        hero: For a table: the scenario file whose hero, vars and rules it takes.
        columns: The header or the template of each key whose column is not known, as `{"hp": "Vitality"}`.
        where: Keeps only the rows that have these values, as `{"Stage": 2}`.
        sheet: That of a workbook, by name or by number from 1. With two workbooks, those of the steps and the monsters.
        encoding: That of a text table, such as `cp949`, if it is not guessed rightly.
        hidden_rows: What becomes of the rows that a workbook hides or filters out.

    Raises:
        OSError: If `path` cannot be read.
        InvalidError: If it is not valid, as for `Scenario`.
    """
    return _with_warnings(_source(path, hero, columns, where, sheet, encoding, hidden_rows), set)


def load_campaign(
    path: StrPath,
    *,
    by: str | None = None,
    hero: StrPath | Sequence[StrPath] = (),
    set: Mapping[str, object] | None = None,
    columns: Mapping[str, str | None] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    hidden_rows: Literal["use", "skip"] | None = None,
) -> Campaign:
    """Reads a table as a scenario for each value of its column `by`, and for each `hero`.

    The other arguments are those of `load`. `{Header}` in a value of `set` is that column's value in each group.
    """
    heroes = [hero] if isinstance(hero, str | os.PathLike) else hero
    source = _source(path, None, columns, where, sheet, encoding, hidden_rows)
    return Campaign(source, by, [os.fspath(file) for file in heroes], list(flattened(set)))


def _source(
    path: StrPath,
    hero: StrPath | None,
    columns: Mapping[str, str | None] | None,
    where: Mapping[str, object] | None,
    sheet: str | int | Sequence[str | int] | None,
    encoding: str | None,
    hidden_rows: str | None,
) -> Source:
    sheets = [] if sheet is None else sheet if isinstance(sheet, list | tuple) else [sheet]
    options = TableOptions(
        hero=None if hero is None else os.fspath(hero),
        columns=pairs_of_columns(columns),
        filters=pairs_of_filters(where),
        sheets=tuple(as_text(name, "sheet") for name in sheets),
        encoding=encoding,
        hidden_rows=hidden_rows,
    )
    source = Source(os.fspath(path), options)
    source.read(source.path)
    return source


def loads(text: str | bytes, *, set: Mapping[str, object] | None = None, folder: StrPath | None = None) -> Scenario:
    """Reads a scenario in TOML or JSON, or a table in CSV.

    It reads no file unless `folder` is given. The tables that it names are then sought there, and never outside it.

    >>> loads("hero.max_hp = 30\\nstep = [{ damage = 'depth' }]", set={"depth": 4}).run().hp
    26
    """
    if not isinstance(text, str | bytes):
        raise TypeError("expected a text; load() takes a path, and Scenario() a dict")
    if isinstance(text, str) and _LIKE_A_PATH.fullmatch(text):
        raise InvalidError(f"{text} looks like the path of a file, which load() reads; loads() takes a scenario's text")
    return _with_warnings(Source.of_text(text, folder), set)


def _with_warnings(source: Source, values: Mapping[str, object] | None) -> Scenario:
    scenario = of_source(source, dict(flattened(values)))
    warn(scenario._notices)
    return scenario
