"""A scenario, and the questions that it answers."""

import json
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, overload

from onehp import _native
from onehp._answers import Answer, Best, Check, Difference, Each, Greatest, Least, Notices, Plan, Report, Run, Sweep
from onehp._errors import Error, InvalidError, warn
from onehp._options import (
    TIME_LIMIT,
    USUAL_METHOD,
    Limits,
    Search,
    as_chance,
    limits_of,
    measure_of,
    method_of,
    refuse_together,
    search_of,
    with_settings,
)
from onehp._output import Destination, StrPath
from onehp._sample import Sample
from onehp._source import Purpose, Source
from onehp._tuning import Tuning, tuned
from onehp._values import as_range, as_text

A = TypeVar("A", bound=Answer)

# Made once, since a small run takes hardly longer than the call.
_USUAL_LIMITS = limits_of(USUAL_METHOD, None, None)


class Scenario:
    """A hero and some steps. It never changes, so threads may share it, and it pickles with its tables.

    It takes the keys of a scenario file, as a dict or as keywords. A keyword replaces all of the dict's value:

    >>> Scenario({"hero": {"max_hp": 30}, "step": [{"damage": 12, "times": 2}]}).run().hp
    6
    >>> Scenario(hero={"max_hp": 30}, steps=[{"damage": 12}]).run().hp
    18

    `steps` (or `step`) and `monsters` may each be a pandas or polars frame, which is read as a sheet is: by its
    headers, `columns` and `where`. A value of None or NaN is a key left out.

    `steps_file` and `monsters_file` need `folder`. They are sought there, and never outside it.

    Raises:
        InvalidError: If it is not valid. The hero may still lack `max_hp` and `attack`, until a question needs them.
    """

    __slots__ = ("_built", "_draft", "_notices", "_settings", "_source", "_unset")

    def __init__(self, data: Mapping[str, Any] | None = None, /, *, folder: StrPath | None = None, **keys: Any) -> None:
        if not isinstance(data, Mapping | None):
            raise TypeError("expected a dict; load() takes a path, loads() a text, and steps= a list or a frame")
        source = Source.of_keys({**_with_step(data or {}), **_with_step(keys)}, folder)
        warn(self._begin(source, source.draft(), {})._notices)

    def _begin(self, source: Source, unset: _native.Draft, settings: dict[str, str]) -> "Scenario":
        self._source = source
        self._unset = unset
        self._settings = settings
        self._draft = unset.set(list(settings.items())) if settings else unset
        try:
            self._built: _native.Scenario | None = self._draft.build()
        except Error:
            self._built = None
        # Unlike building, showing takes a hero who is still to be completed.
        self._notices: Notices = self._built.notices() if self._built else self._draft.show()[2]
        return self

    def _checked(self) -> _native.Scenario:
        return self._built or self._draft.build()

    def __reduce__(self) -> tuple[Any, ...]:
        return of_source, (self._source, self._settings)

    def __repr__(self) -> str:
        name = self._built.name() if self._built else None
        return f"<onehp.Scenario {name or self._source.path!r}>"

    @property
    def notices(self) -> list[str]:
        """How the input was read, and what was left unused. Each was also given as a `Notice` warning."""
        return [text for text, _ in self._notices]

    def to_toml(self) -> str:
        """The scenario as it was read, with its tables, its map and the values that were set written in."""
        return self._draft.show()[0]

    def to_dict(self) -> dict[str, Any]:
        """The same as a dict, which `Scenario` takes."""
        keys: dict[str, Any] = json.loads(self._draft.show()[1])
        return keys

    def set(self, values: Mapping[str, object] | None = None, /, **keys: object) -> "Scenario":
        """A new scenario with other values of hero keys or vars. This one stays as it is.

        >>> trap = Scenario(hero={"max_hp": 10}, steps=[{"damage": 12}])
        >>> trap.set(max_hp=20).run().hp, trap.run().outcome
        (8, 'dies')

        A nested key is `potions={"count": 3}`, or dotted in a dict: `{"potions.count": 3}`. If the steps are a table or
        a frame, `{Header}` in a value is that column's value, in which the rows must agree.
        """
        settings = with_settings(self._settings, values, keys)
        reads_columns = any("{" in value for value in settings.values())
        unset = self._source.draft(settings) if reads_columns else self._unset
        changed = Scenario.__new__(Scenario)._begin(self._source, unset, settings)
        self._warn_of_news(changed._notices)
        return changed

    def _warn_of_news(self, notices: Notices) -> None:
        known = self.notices
        warn(notice for notice in notices if notice[0] not in known)

    def _answer(self, kind: type[A], found: _native.Answer, limits: Limits, asked: _native.Scenario | None = None) -> A:
        """`asked` is the scenario that was built for this question, if one was."""
        notices = self._notices if asked is None else asked.notices()
        own = found.notices()
        if own or asked:
            notices = notices + own
            self._warn_of_news(notices)
        return kind(found, notices, limits[1])

    def _charted_run(self, found: _native.Answer, limits: Limits) -> Run:
        run = self._answer(Run, found, limits)
        run._scenario = self
        return run

    def _as_campaign(self, purpose: Purpose) -> _native.Campaign:
        return self._source.campaign(self._settings, purpose)

    def _searched(self, search: Search) -> _native.Scenario:
        reads_columns = "{" in (search.chance or "")
        draft = self._as_campaign(Purpose(chance=search.chance)).draft() if reads_columns else self._draft
        return draft.build_for_min(search.key)

    @overload
    def run(
        self,
        *,
        each: Literal[True],
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Each: ...
    @overload
    def run(
        self,
        *,
        measure: str | None = None,
        all: bool = False,
        trace: bool | Literal["death"] = False,
        explain: str | int | None = None,
        each: Literal[False] = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Run: ...
    def run(
        self,
        *,
        measure: str | None = None,
        all: bool = False,
        trace: bool | Literal["death"] = False,
        explain: str | int | None = None,
        each: bool = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Run | Each:
        """Does the hero survive, how likely is that, and with how much left?

        Args:
            measure: Also gives the distribution of this amount at the end, such as `hero.kills`.
            all: Measures all runs as they end, and not only the survivors.
            trace: Also lists every move, blow and pulse. With chance it follows the first sampled run, or with
                `"death"` the first that dies.
            explain: Also shows how the numbers of this step, by name or number, come about.
            each: Tries every step alone on a fresh hero instead. It, `measure`, `trace` and `explain` exclude
                one another.
            exact: Never samples. By default the answer is exact where that is quick, and otherwise sampled.
            estimate: Gives the exact method only a moment.
            runs: Samples at once, with so many runs.
            seed: Samples at once, with this seed in place of 0.
            max_states: Moves the limits on memory and work; 5e7 by default.
        """
        is_usual = not (exact or estimate) and runs is None and seed is None and max_states is None
        limits = _USUAL_LIMITS if is_usual else limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        if measure is None and explain is None and not (trace or each or all):
            return self._charted_run((self._built or self._checked()).run(limits), limits)
        refuse_together(measure=measure is not None, trace=bool(trace), explain=explain is not None, each=each)
        measured = measure_of(measure, all)
        if isinstance(trace, str) and trace != "death":
            raise InvalidError(f'trace is True, False or "death", not {trace!r}')
        scenario = self._checked()
        if each:
            return self._answer(Each, scenario.each(limits), limits)
        if measured:
            return self._charted_run(scenario.measure(*measured, limits), limits)
        if trace:
            return self._answer(Run, scenario.trace(trace == "death", limits), limits)
        return self._answer(Run, scenario.explain(as_text(explain, "explain"), limits), limits)

    def sample(
        self,
        *,
        runs: float,
        seed: int = 0,
        measure: str | None = None,
        all: bool = False,
        max_states: float | None = None,
    ) -> Sample:
        """The sample of `run` with these keywords, to be played in parts and merged. Nothing is played yet."""
        _, _, count, whole_seed = method_of(False, False, runs, seed)
        return Sample(self, count or 0, whole_seed or 0, measure_of(measure, all), max_states)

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
    ) -> Least:
        """What is the least whole value of a var or a hero key that survives? See `proved` of the answer.

        Args:
            key: A var, `max_hp`, `hp`, `attack`, `defense`, `accuracy`, `evasion`, `shield`, `regen.amount` or
                `potions.count`.
            values: Those to try, as `range(1, 61)` or `"1..60"`. The key may have them too: `"level=1..60"`.
            chance: Asks for this chance of survival, as 0.95, `"95%"` or a column such as `"{Target}"`, rather than
                for certainty.
            any_order: It is enough that some order of the route survives.
            best: The hero plays as well as can be, rather than as written.
            exact, estimate, runs, seed: With `chance`, as for `run`. A sampled answer is not proved.
            time_limit: The seconds after which the best so far is given, as not proved. None for no limit.
            max_states: As for `run`.
        """
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        search = search_of(key, values, chance, any_order, best, limits)
        asked = self._searched(search)
        return self._answer(Least, asked.min(search, limits), limits, asked)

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
    ) -> Greatest:
        """What is the greatest whole value that survives? It takes the arguments of `min`.

        See `proved` of the answer: with scripts, a proof needs `values`. If all that are tried survive, `value` is None.
        """
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        search = search_of(key, values, chance, any_order, best, limits)
        asked = self._searched(search)
        return self._answer(Greatest, asked.max(search, limits), limits, asked)

    def check(
        self,
        *,
        chance: float | str | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Check:
        """Does the scenario meet its `[expect]`? The answer is true if it does.

        Args:
            chance: In place of `[expect]`: at least this chance of survival, as 0.9, `"90%"` or `"{Target}"`, or a range
                such as `"85%..90%"` or `"{Target} +- 2%"`.
            exact, estimate, runs, seed: As for `run`. A sample passes only with all of its interval.
            max_states: As for `run`.
        """
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        asked = self._checked() if chance is None else self._as_campaign(Purpose.expecting(chance)).draft().build()
        return self._answer(Check, asked.check(limits), limits, asked)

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
    ) -> Tuning:
        """Which whole numbers in a column bring survival nearest to `chance`? See `reached` of the answer.

        Args:
            header: That of a column of the table or the frame of steps. Its numbers keep their proportions.
            chance: As 0.9, `"90%"` or a column such as `"{Target}"`.
            write: Saves the table as CSV, with the new numbers and nothing else changed. For a frame, the answer also
                has the tuned `frame`.
            exact, estimate, runs, seed: As for `run`.
            max_states: As for `run`.
        """
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        wanted = as_chance(chance)
        campaign = self._as_campaign(Purpose(chance=wanted))
        return tuned(Tuning, lambda: campaign.tune_scenario(header, wanted, limits), self._source, write, limits)

    def diff(
        self,
        new: "Scenario",
        *,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
    ) -> Difference:
        """What has changed from this scenario to `new`, and what does that do to survival?

        The keywords are those of `run`. Samples of the two have the same luck.
        """
        if not isinstance(new, Scenario):
            raise TypeError(f"expected a scenario, as load() gives, not {type(new).__name__}")
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        found = self._as_campaign(Purpose()).diff_scenario(new._as_campaign(Purpose()), limits)
        notices = found.notices()
        warn(notice for notice in notices if notice[0] not in self.notices + new.notices)
        return Difference(found, notices, limits[1])

    def plan(
        self, *, write: StrPath | None = None, time_limit: float | None = TIME_LIMIT, max_states: float | None = None
    ) -> Plan:
        """In which order does a route without chance end with the most HP? See `proved` of the answer.

        Args:
            write: Saves that order as a scenario: JSON if the path ends in `.json`, and otherwise TOML.
            time_limit: As for `min`.
            max_states: As for `run`.
        """
        destination = self._destination(write)
        limits = limits_of(USUAL_METHOD, max_states, time_limit)
        plan = self._answer(Plan, self._checked().plan(limits), limits)
        if not destination:
            return plan
        ordered = plan.scenario
        if ordered:
            ordered._save(destination)
        else:
            warn([(f"{write} is not written, since there is no order", "{}")])
        return plan

    def best(
        self,
        *,
        maximize: str | None = None,
        write: StrPath | None = None,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> Best:
        """Which moves and optional steps give the highest chance of survival?

        Args:
            maximize: Asks for the highest mean of this amount at the end instead. Not to survive counts as 0.
            write: Saves the scenario with the advice written in, as for `plan`.
            exact: Refuses where the states are too many, in place of searching for good advice.
            estimate, runs, seed: As for `run`. With `runs` or `seed` it searches at once.
            time_limit: In seconds, or None. If it passes before there is a figure, that is a `StoppedError`.
            max_states: As for `run`.
        """
        destination = self._destination(write)
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        best = self._answer(Best, self._checked().best(maximize, limits), limits)
        if destination:
            best.scenario._save(destination)
        return best

    def sweep(
        self,
        *ranges: str | Mapping[str, range | str],
        measure: str | None = None,
        all: bool = False,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        max_states: float | None = None,
        **keys: range | str,
    ) -> Sweep:
        """Runs every value of one hero key or var, or every pair of values of two, on all cores.

        Args:
            ranges: As the command takes them, such as `"max_hp=80..160:20"`, or as `{"potions.count": range(4)}`.
            keys: The same as keywords, such as `level=range(1, 21)` or `hit_chance="50%..100%:10%"`.
            measure, all: As for `run`. Each row then has the amount's mean as `measure`.
            exact, estimate, runs, seed: As for `run`.
            max_states: As for `run`.
        """
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, None)
        all_ranges = []
        for given in [*ranges, keys]:
            all_ranges += (
                [given] if isinstance(given, str) else [as_range(key, values) for key, values in given.items()]
            )
        asked = self._draft.build_for_sweep(all_ranges)
        return self._answer(Sweep, asked.sweep(all_ranges, measure_of(measure, all), limits), limits, asked)

    def report(
        self,
        output: StrPath | None = None,
        *,
        exact: bool = False,
        estimate: bool = False,
        runs: float | None = None,
        seed: int | None = None,
        time_limit: float | None = TIME_LIMIT,
        max_states: float | None = None,
    ) -> Report:
        """Where does the hero die, and what would change it? See `complete` of the answer.

        Args:
            output: Saves its page, which is one HTML file.
            exact, estimate, runs, seed: As for `run`.
            time_limit: The seconds that its parts share, or None. If the run itself takes longer, that is a
                `StoppedError`.
            max_states: As for `run`.
        """
        destination = self._destination(output)
        limits = limits_of(method_of(exact, estimate, runs, seed), max_states, time_limit)
        report = self._answer(Report, self._checked().report(self._source.names(), limits), limits)
        if destination:
            destination.write(report.to_html().encode())
        return report

    def _destination(self, path: StrPath | None) -> Destination | None:
        return None if path is None else Destination(path, self._source.inputs)

    def _save(self, destination: Destination) -> None:
        is_json = destination.path.suffix.lower() == ".json"
        text = json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n" if is_json else self.to_toml()
        destination.write(text.encode())


def of_source(source: Source, settings: dict[str, str]) -> Scenario:
    return Scenario.__new__(Scenario)._begin(source, source.draft(settings), settings)


def _with_step(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A file has `step`, for `[[step]]`, where Python would say `steps`."""
    if "step" in keys and "steps" in keys:
        raise TypeError("give `steps` or `step`, not both")
    return {"step" if key == "steps" else key: value for key, value in keys.items()}
