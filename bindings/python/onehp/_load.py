"""Reads a scenario or a campaign from a file or a text."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

from onehp._campaign import Campaign
from onehp._errors import InvalidError, warn
from onehp._options import flattened
from onehp._output import StrPath
from onehp._scenario import Scenario, of_source
from onehp._source import Hero, Source, TableOptions, pairs_of_columns
from onehp._values import as_text

# One line without a key, which ends as the name of a file does.
_LIKE_A_PATH = re.compile(r"[^\n\r=]+\.[A-Za-z]{3,4}")


class _Frame(Protocol):
    """One of pandas or polars."""

    @property
    def columns(self) -> object: ...


def load(
    path: StrPath | _Frame,
    *,
    set: Mapping[str, object] | None = None,
    hero: Hero | None = None,
    columns: Mapping[str, str | None] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    hidden_rows: Literal["use", "skip"] | None = None,
) -> Scenario:
    """Reads a scenario file with the tables that it names, or a table whose rows are the steps.

    Args:
        path: A TOML, JSON, CSV, TSV, xlsx, xls or ods file, or a pandas or polars frame.
        set: Values as for `Scenario.set`. A var that the file reads but does not have must be given here.
            `{Header}` in a value is that column's value, in which the rows must agree.
        hero: For a table: the scenario file whose hero, vars and rules it takes. It may be a dict of such a file's
            keys, which has `hero` among them, or else of the hero's own keys.
        columns: The header or the template of each key whose column is not known, as `{"hp": "Vitality"}`.
        where: Keeps only the rows that have these values, as `{"Stage": 2}`.
        sheet: That of a workbook, by name or by number from 1. With two workbooks, those of the steps and the monsters.
        encoding: That of a text table, such as `cp949`, if it is not guessed rightly.
        hidden_rows: What becomes of the rows that a workbook hides or filters out.

    Raises:
        OSError: If `path` cannot be read.
        InvalidError: If it is not valid, as for `Scenario`.
    """
    return _with_warnings(
        _source(path, None, [] if hero is None else [hero], columns, where, sheet, encoding, hidden_rows), set
    )


def load_campaign(
    path: StrPath | _Frame,
    *,
    by: str | None = None,
    hero: Hero | Sequence[Hero] | None = None,
    set: Mapping[str, object] | None = None,
    columns: Mapping[str, str | None] | None = None,
    where: Mapping[str, object] | None = None,
    sheet: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    hidden_rows: Literal["use", "skip"] | None = None,
) -> Campaign:
    """Reads a table or a frame as a scenario for each value of its column `by`, and for each `hero`.

    The arguments are those of `load`. A list of heroes compares them, so a party is one dict: `{"hero": [...]}`. Each is
    called by its file's name, or by the `name` in its dict. `{Header}` in a value of `set`, or in a hero's `vars` or
    `expect`, is that column's value in each group.
    """
    heroes = [] if hero is None else hero if isinstance(hero, Sequence) and not isinstance(hero, str) else [hero]
    return Campaign(_source(path, by, heroes, columns, where, sheet, encoding, hidden_rows), dict(flattened(set)))


def _source(
    path: StrPath | _Frame,
    by: str | None,
    heroes: Sequence[Hero],
    columns: Mapping[str, str | None] | None,
    where: Mapping[str, object] | None,
    sheet: str | int | Sequence[str | int] | None,
    encoding: str | None,
    hidden_rows: str | None,
) -> Source:
    sheets = [] if sheet is None else sheet if isinstance(sheet, list | tuple) else [sheet]
    options = TableOptions(
        by=None if by is None else as_text(by, "by"),
        columns=pairs_of_columns(columns),
        sheets=tuple(as_text(name, "sheet") for name in sheets),
        encoding=encoding,
        hidden_rows=hidden_rows,
    )
    source = Source.of_file_or_frame(path, options, where)
    source.add_heroes(heroes)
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
