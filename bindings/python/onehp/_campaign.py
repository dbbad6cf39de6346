"""A scenario for each group of a table's rows and for each hero, and the questions that they answer together."""

from typing import Any

from onehp import _native
from onehp._answers import Groups
from onehp._errors import warn
from onehp._options import TIME_LIMIT, Limits, as_chance, limits_of, method_of, search_of
from onehp._source import Source


class Campaign:
    """A whole game, which `load_campaign` reads. Each group gets the answer that it would get alone."""

    __slots__ = ("_arguments", "_native")

    def __init__(self, source: Source, by: str | None, heroes: list[str], settings: list[tuple[str, str]]) -> None:
        self._arguments = (source, by, heroes, settings)
        self._native = _native.Campaign(source.path, source.read, source.options, by, heroes, settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return Campaign, self._arguments

    def __repr__(self) -> str:
        return f"<onehp.Campaign {self._arguments[0].path!r}>"

    def run(
        self,
        *,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.run` for each group and hero."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        return _answer(self._native.run(limits), limits)

    def min(
        self,
        key: str,
        values: range | str | None = None,
        *,
        chance: float | str | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.min` for each. `chance` may be a column, as `"{Target}"`, and `time_limit` is for each group."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        found = self._native.min(search_of(key, values), None if chance is None else as_chance(chance), limits)
        return _answer(found, limits)


def _answer(found: _native.Answer, limits: Limits) -> Groups:
    notices = found.notices()
    warn(notices)
    return Groups(found, notices, limits[1])
