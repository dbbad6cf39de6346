"""The answers. Each has the fields of the command's JSON, which docs/json.md explains."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from onehp import _native
from onehp._display import in_a_cell
from onehp._errors import Error, UnsupportedError
from onehp._fields import Field, Record
from onehp._options import USUAL_METHOD, Limits
from onehp._source import Source

if TYPE_CHECKING:
    from onehp._scenario import Scenario

# The text of each notice, and its JSON.
Notices = list[tuple[str, str]]

# A chart may take a run of its own, for which a display should not wait longer than this.
_SECONDS_FOR_CHARTS = 10.0
# The most runs that a sample has by default. A display does not play a larger one again, which may have taken a cluster.
_MOST_RUNS_FOR_CHARTS = 1_000_000


@dataclass(frozen=True)
class _Kept:
    """All that an answer gives, in place of the engine's own, which cannot be pickled."""

    json_text: str
    screen: str
    page: str | None
    scenario_toml: str | None
    csv_text: str | None

    def json(self) -> str:
        return self.json_text

    def text(self) -> str:
        return self.screen

    def html(self, limits: Limits) -> str | None:
        return self.page

    def rewritten(self) -> str | None:
        return self.scenario_toml

    def csv(self) -> str | None:
        return self.csv_text


class Answer:
    """What all answers have. `str()` of one is the command's screen, and a notebook shows it with its charts."""

    __slots__ = ("_found", "_max_states", "_notices", "_parsed")

    notices = Field[list[str]]("The texts of the notices, those of the scenario first.")

    def __init__(self, found: _native.Answer | _Kept, notices: Notices, max_states: int | None) -> None:
        """Answers come from the methods of `Scenario`."""
        self._found = found
        self._notices = notices
        self._max_states = max_states
        self._parsed: Record | None = None

    def _fields(self) -> Record:
        if self._parsed is None:
            self._parsed = Record(self._read_json(Record))
        return self._parsed

    def _read_json(self, table: type[dict[str, Any]] | None) -> dict[str, Any]:
        return {**json.loads(self._found.json(), object_hook=table), "notices": [text for text, _ in self._notices]}

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`, as new dicts and lists."""
        return self._read_json(None)

    def to_html(self) -> str:
        """A page of its own, with the report's charts. It has no script and loads nothing."""
        page = self._page(None)
        if page is None:
            raise UnsupportedError("this answer has no charts; str() gives its text")
        return page

    def _page(self, seconds: float | None) -> str | None:
        return self._found.html((USUAL_METHOD, self._max_states, seconds))

    def _page_if_any(self, seconds: float | None) -> str | None:
        try:
            return self._page(seconds)
        except Error:
            return None

    def _repr_html_(self) -> str | None:
        page = self._page_if_any(_SECONDS_FOR_CHARTS)
        return page and in_a_cell(page)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __str__(self) -> str:
        return self._found.text().rstrip("\n")

    def __repr__(self) -> str:
        headline = str(self).partition("\n")[0]
        return f"<onehp.{type(self).__name__}: {headline}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and type(other) is type(self) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self._found.json())

    def _kept(self, page: str | None) -> _Kept:
        found = self._found
        return _Kept(found.json(), found.text(), page, found.rewritten(), found.csv())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._kept(self._page_if_any(None)), self._notices, self._max_states)

    def _rewritten(self) -> "Scenario | None":
        from onehp._scenario import of_source

        text = self._found.rewritten()
        return None if text is None else of_source(Source.of_text(text), {})


class _Graded(Answer):
    __slots__ = ()

    exact = Field[bool]("False if anything in it is sampled.")
    unit = Field[int]("Always 1.")
    runs = Field[int | None]("The runs of the sample, if it is one.")
    seed = Field[int | None]("The seed of that sample.")
    interval = Field[Record | None]("For a sample, the 95% interval of each figure, as `[low, high]`.")


class _Ending(_Graded):
    __slots__ = ()

    outcome = Field[str]("`survives`, `dies`, `stuck`, or `chance` when more than one can happen.")
    survival = Field[float]("The probability that the hero gets through.")
    death = Field[float]("The probability that the hero dies. It is accurate where `1 - survival` is not.")
    stuck = Field[float]("The probability of coming to a step that cannot be taken, or that never ends.")
    hp = Field[int | None]("The final HP, if the hero is certain to survive with just that.")
    mean_hp = Field[float | None]("The mean final HP of survivors.")


class Run(_Ending):
    """Does the hero survive? `pandas.DataFrame` takes each list, such as `steps`, `heroes` or `trace`."""

    __slots__ = ("_scenario",)
    # Set if its charts are those of the run of this scenario, which a trace and an explanation do not have.
    _scenario: "Scenario"

    closest_call = Field[Record | None]("Without chance, the `step` and the `hp` of the lowest point.")
    deadliest_step = Field[int | None]("The number of the step with most deaths, from 1.")
    stuck_step = Field[int | None]("The number of the step at which the hero is most often stuck.")
    steps = Field[list[Record]]("A row for each step, with its `name`, `death`, `alive`, `mean_hp` and more.")
    nobody_falls = Field[float]("The probability that no hero ever falls.")
    heroes = Field[list[Record]]("A row for each hero, with its `name`, its chance that it `falls`, and its `mean_hp`.")
    distribution = Field[list[Record]]("The final HP of survivors, as `from`, `to` and `chance`.")
    moves = Field[list[Record]]("How often each move is taken in each step.")
    counters = Field[list[Record]]("What each of the hero's counters ends at.")
    measure = Field[Record | None]("With `measure`: its `mean`, `p10`, `median`, `p90` and `distribution`.")
    trace = Field[list[Record] | None]("With `trace`: a row for each move, blow, pulse and potion.")
    traced_run = Field[int | None]("With `trace` and chance: the number of the run that it follows, from 1.")
    explain = Field[Record | None]("With `explain`: how the numbers of that step come about.")

    def _repr_html_(self) -> str | None:
        return None if (self.runs or 0) > _MOST_RUNS_FOR_CHARTS else super()._repr_html_()

    def _page(self, seconds: float | None) -> str | None:
        if isinstance(self._found, _Kept) and hasattr(self, "_scenario"):
            scenario = self._scenario._checked()
            limits = ((self.exact, False, self.runs, self.seed), self._max_states, seconds)
            measure = self.measure
            self._found = (
                scenario.measure(measure.amount, measure.get("all", False), limits) if measure else scenario.run(limits)
            )
        return super()._page(seconds)

    def __reduce__(self) -> tuple[Any, ...]:
        if not hasattr(self, "_scenario"):
            return super().__reduce__()
        # Runs are pickled by the thousand, so their charts are made again by whoever wants them.
        return Run, (self._kept(None), self._notices, self._max_states), (None, {"_scenario": self._scenario})


class Each(_Graded):
    """How does a fresh hero fare in each step alone?"""

    __slots__ = ()

    steps = Field[list[Record]]("A row for each step, with its `name`, `survival`, `hp_lost` and more.")


class _Extreme(_Graded):
    __slots__ = ()

    key = Field[str]("The hero key or the var.")
    value = Field[int | None]("The least value that was found to survive, or for `max` the greatest.")
    proved = Field[bool]("Whether it is certain to be that, or certain not to exist.")
    fails_above = Field[list[list[int]]]("Ranges `[a, b]` of higher values that were seen to fail.")
    searched = Field[list[int] | None]("The range `[a, b]` that is settled.")
    survival = Field[float | None]("The chance at the value.")
    survival_below = Field[float | None]("The chance just below it.")
    step = Field[int | None]("The number of the step that sets the answer, from 1.")
    order = Field[list[int] | None]("With `any_order`: the numbers of the steps, in an order that survives.")
    hp = Field[int | None]("The final HP at the value.")


class Least(_Extreme):
    """With how little does the hero survive?"""

    __slots__ = ()


class Greatest(_Extreme):
    """With how much does the hero survive, at most?"""

    __slots__ = ()

    survival_above = Field[float | None]("The chance just above the value.")
    survives_to = Field[int | None]("If there is no greatest: the highest value that was seen to survive.")
    fails_below = Field[list[list[int]]]("Ranges `[a, b]` of lower values that were seen to fail.")


class Check(Answer):
    """Does the scenario meet what it expects? The answer is true if it does, so it can stand after `assert`."""

    __slots__ = ()

    status = Field[str]("`passed` or `failed`.")
    undecided = Field[bool]("Whether it has failed only because a sample's interval is partly outside.")
    expect = Field[Record]("For `survival` and `hp`: None, or what is `expected` and whether that is `met`.")
    found = Field[Record]("The main fields of the run, such as `survival` and `mean_hp`.")

    @property
    def passed(self) -> bool:
        """Whether all that is expected holds."""
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed


class Difference(_Graded):
    """What has changed between two versions, and what does that do to survival?"""

    __slots__ = ()

    old = Field[float]("The chance of survival in the old version.")
    new = Field[float]("That in the new one.")
    change = Field[float]("The new chance less the old.")
    differences = Field[list[str]]("A text for each change, up to 200. Their wording may change.")


class Plan(Answer):
    """In which order does the hero end with the most HP?"""

    __slots__ = ()

    objective = Field[str]("`final_hp`.")
    order = Field[list[int] | None]("The numbers of the steps, from 1, one for each occurrence.")
    hp = Field[int | None]("The final HP of that order.")
    proved = Field[bool]("Whether it is certain to be the best, or certain not to exist.")
    bound = Field[int | None]("No order ends with more HP.")
    listed_hp = Field[int | None]("The final HP of the listed order.")

    @property
    def scenario(self) -> "Scenario | None":
        """The route in that order, if there is one. The `steps` of its run are the order as a table."""
        return self._rewritten()


class Best(_Graded):
    """What does the best way of playing give?"""

    __slots__ = ()

    maximize = Field[str | None]("The amount whose means the figures are. Without one they are chances of survival.")
    value = Field[float]("The figure under best play, or if that is not proved under the advice.")
    proved = Field[bool]("False if the states were too many to weigh, so that the advice comes from a search.")
    as_written = Field[float]("The figure under `run`.")
    advice = Field[list[str]]("A few rules that come close to best play. Their wording may change.")
    advised = Field[float]("The figure that following just those rules gives.")
    never_worth_taking = Field[list[str]]("The names of such moves of the hero.")
    timetable = Field[list[dict[str, Any]]]("On a timeline, each use of an optional step, and the blows it is for.")

    @property
    def scenario(self) -> "Scenario":
        """The scenario with the advice written in."""
        advised = self._rewritten()
        assert advised is not None
        return advised


class Sweep(_Graded):
    """How does the ending move with one or two keys? `pandas.DataFrame` takes `rows`."""

    __slots__ = ()

    keys = Field[list[str]]("The columns of `rows` that have the values.")
    rows = Field[list[Record]]("A row for each run, with the values, `outcome`, `survival`, `mean_hp` and more.")
    complete = Field[bool]("Always True, since a sweep that is stopped raises an error.")

    def _read_json(self, table: type[dict[str, Any]] | None) -> dict[str, Any]:
        fields = super()._read_json(table)
        # polars takes a column's type from its first rows, and would cut 0.25 down to 0 after a hundred whole values.
        for key in fields["keys"]:
            if any(isinstance(row[key], float) for row in fields["rows"]):
                for row in fields["rows"]:
                    row[key] = float(row[key])
        return fields

    def to_csv(self) -> str:
        """The rows, safe to open in a spreadsheet."""
        return self._found.csv() or ""


class Groups(Answer):
    """An answer for each group and hero of a campaign. `pandas.DataFrame` takes `groups`."""

    __slots__ = ()

    groups = Field[list[Record]]("A row for each, with `group`, `hero`, and the fields of its answer or else `error`.")
    complete = Field[bool]("False if a time limit has left some without a row.")

    def to_csv(self) -> str:
        """Their main fields, safe to open in a spreadsheet."""
        return self._found.csv() or ""


class Checks(Groups):
    """The fields of a `Check` for each group and hero. The answer is true if all pass."""

    __slots__ = ()

    def _read_json(self, table: type[dict[str, Any]] | None) -> dict[str, Any]:
        fields = super()._read_json(table)
        for row in fields["groups"]:
            row.setdefault("status", "broken")
        return fields

    @property
    def passed(self) -> bool:
        """Whether every group has an answer, and passes."""
        return self.complete and all(row.status == "passed" for row in self.groups)

    def __bool__(self) -> bool:
        return self.passed


class CampaignReport(Answer):
    """Each group beside its target, and what would change it. `to_html()` is the page."""

    __slots__ = ()

    groups = Field[list[Record]]("A row for each group and hero, with its `target`, `survival` and `least` level.")
    worth = Field[list[Record]]("A row for each hero and stat, with what its `step` adds on average.")
    complete = Field[bool]("False if more time might have added something.")


class Report(_Ending):
    """A run, and what would change it. `to_html()` is the page. For a map without an order the run's fields are None."""

    __slots__ = ()

    least = Field[list[Record]]("A row for each stat and chance, with its `key`, `chance`, `value` and `proved`.")
    worth = Field[list[Record]]("A row for each stat, with what its `step` adds to `survival` and `mean_hp`.")
    plan = Field[Record | None]("The `hp` of the best order, and whether it is `proved`.")
    best = Field[Record | None]("The fields of a `Best`, if the hero has choices.")
    complete = Field[bool]("False if more time might have added something.")
