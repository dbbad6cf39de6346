"""A scenario for each group of a table's rows and for each hero, and the questions that they answer together."""

from collections.abc import Mapping
from typing import Any, TypeVar

from onehp import _native
from onehp._answers import CampaignReport, Checks, Groups
from onehp._errors import warn
from onehp._options import TIME_LIMIT, Limits, as_chance, limits_of, measure_of, method_of, search_of, with_settings
from onehp._output import Destination, StrPath
from onehp._source import Purpose, Source
from onehp._tuning import Tunings, tuned

G = TypeVar("G", bound=Groups | CampaignReport)


class Campaign:
    """A whole game, which `load_campaign` reads. It never changes, and it pickles with its tables.

    Its methods are those of a `Scenario`, with the same keywords. Each group gets the answer that it would get alone,
    and one that is broken has an `error` in its row. Wherever a chance is asked for, `"{Target}"` is that column's value
    in each group.
    """

    __slots__ = ("_native", "_settings", "_source")

    def __init__(self, source: Source, settings: dict[str, str]) -> None:
        self._source = source
        self._settings = settings
        self._native = self._read_for(Purpose())

    def _read_for(self, purpose: Purpose) -> _native.Campaign:
        return self._source.campaign(self._settings, purpose)

    def __reduce__(self) -> tuple[Any, ...]:
        return Campaign, (self._source, self._settings)

    def __repr__(self) -> str:
        return f"<onehp.Campaign {self._source.path!r}>"

    def set(self, values: Mapping[str, object] | None = None, /, **keys: object) -> "Campaign":
        """A new campaign with other values of hero keys or vars, which may read columns: `level="{Level} + 1"`."""
        return Campaign(self._source, with_settings(self._settings, values, keys))

    def run(
        self,
        *,
        measure: str | None = None,
        all: bool = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.run` for each group and hero. A row also has the group's `target`, if it has one."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        return _answer(Groups, self._native.run(measure_of(measure, all), limits), limits)

    def min(
        self,
        key: str,
        values: range | str | None = None,
        *,
        chance: float | str | None = None,
        any_order: bool = False,
        best: bool = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.min` for each. `time_limit` counts for each anew."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        search = search_of(key, values, chance, any_order, best, limits)
        return _answer(Groups, self._read_for(Purpose(search.key, search.chance)).min(search, limits), limits)

    def max(
        self,
        key: str,
        values: range | str | None = None,
        *,
        chance: float | str | None = None,
        any_order: bool = False,
        best: bool = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.max` for each. `time_limit` counts for each anew."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        search = search_of(key, values, chance, any_order, best, limits)
        return _answer(Groups, self._read_for(Purpose(search.key, search.chance)).max(search, limits), limits)

    def check(
        self,
        *,
        chance: float | str | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Checks:
        """`Scenario.check` for each. The answer is true only if all pass."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        return _answer(Checks, self._read_for(Purpose.expecting(chance)).check(limits), limits)

    def tune(
        self,
        header: str,
        *,
        chance: float | str,
        write: StrPath | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Tunings:
        """`Scenario.tune` for each, with a factor of its own. `write` and the answer's `frame` take one hero."""
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        wanted = as_chance(chance)
        campaign = self._read_for(Purpose(chance=wanted))
        tunings = tuned(Tunings, lambda: campaign.tune(header, wanted, limits), self._source, write, limits)
        _warn_of_missing_answers(tunings)
        return tunings

    def diff(
        self,
        new: "Campaign",
        *,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Groups:
        """`Scenario.diff` for each, with the group and the hero of the same names in `new`."""
        if not isinstance(new, Campaign):
            raise TypeError(f"expected a campaign, as load_campaign() gives, not {type(new).__name__}")
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        return _answer(Groups, self._native.diff(new._native, limits), limits)

    def report(
        self,
        output: StrPath | None = None,
        *,
        chance: float | str | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> CampaignReport:
        """The whole game on one page, which `output` saves. All groups share `time_limit`.

        `chance` is each group's target, as for `check`. By default that is its `[expect]`, or its column `Target`.
        """
        destination = None if output is None else Destination(output, self._source.inputs)
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        found = self._read_for(Purpose.expecting(chance)).report(self._source.names(), limits)
        report = _answer(CampaignReport, found, limits)
        if destination:
            destination.write(report.to_html().encode())
        return report


def _answer(kind: type[G], found: _native.Answer, limits: Limits) -> G:
    notices = found.notices()
    warn(notices)
    answer = kind(found, notices, limits[1])
    _warn_of_missing_answers(answer)
    return answer


def _warn_of_missing_answers(answer: Groups | CampaignReport) -> None:
    """In a frame, such a group is easily overlooked."""
    errors = [row["error"] for row in answer.groups if "error" in row]
    if errors:
        warn([(f"{len(errors)} of the groups have an `error` in place of an answer; the first is: {errors[0]}", "{}")])
    if isinstance(answer, Groups) and not answer.complete:
        warn([("the time limit has left some groups without an answer, so they have no row", "{}")])
