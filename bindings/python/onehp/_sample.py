"""A sampled run that is played in parts, by any executor."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Integral
from typing import TYPE_CHECKING, Any

from onehp import _native
from onehp._answers import Run
from onehp._errors import InvalidError
from onehp._options import USUAL_METHOD, Measure, limits_of

if TYPE_CHECKING:
    from onehp._scenario import Scenario


@dataclass(frozen=True)
class SamplePart:
    """What some runs of a `Sample` add up to. It pickles, and its size has a bound however many they are."""

    runs: range
    _tally: bytes = field(repr=False)


class Sample:
    """A sampled run that processes or machines can share. `Scenario.sample` makes it.

    >>> pit = Scenario(hero={"max_hp": 9}, steps=[{"damage": "2d6"}])
    >>> sample = pit.sample(runs=10_000, seed=7)
    >>> parts = map(sample.play, sample.split(4))  # or the `map` of any executor
    >>> sample.merge(parts) == pit.run(runs=10_000, seed=7)
    True
    """

    __slots__ = ("_limits", "_measure", "_native", "_runs", "_scenario", "_seed")

    def __init__(self, scenario: "Scenario", runs: int, seed: int, measure: Measure, max_states: float | None) -> None:
        self._scenario = scenario
        self._runs = runs
        self._seed = seed
        self._measure = measure
        self._limits = limits_of(USUAL_METHOD, max_states, None)
        self._native = _native.Sample(scenario._checked(), runs, seed, measure)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sample, (self._scenario, self._runs, self._seed, self._measure, self._limits[1])

    def __repr__(self) -> str:
        return f"<onehp.Sample of {self._runs:,} runs with seed {self._seed}>"

    def split(self, parts: int) -> list[range]:
        """The numbers of all its runs, in so many ranges of like length, or in fewer if the runs are fewer."""
        if not isinstance(parts, Integral) or parts < 1:
            raise InvalidError(f"parts must be a whole number from 1 up, not {parts!r}")
        count = min(int(parts), self._runs)
        cuts = [self._runs * index // count for index in range(count + 1)]
        return [range(start, end) for start, end in pairwise(cuts)]

    def play(self, runs: range) -> SamplePart:
        """Plays the runs with these numbers, which start at 0, on all cores.

        An error that a run meets is raised by `merge`, since only that can tell which is the first.
        """
        if not isinstance(runs, range):
            raise TypeError(f"expected a range of runs, such as one from split(), not {runs!r}")
        if runs.step != 1 or not 0 <= runs.start < runs.stop <= self._runs:
            raise InvalidError(f"a part is some consecutive runs of {range(self._runs)}, not {runs}")
        return SamplePart(runs, self._native.play(runs.start, runs.stop, self._limits))

    def merge(self, parts: Iterable[SamplePart]) -> Run:
        """The answer that `Scenario.run` gives with the same keywords, digit for digit. The order does not matter.

        It takes only a moment, but for two cases in which it plays runs again: up to the first error that one meets,
        and those of the parts with very long runs, if such runs turn out to end when they are given longer.

        Raises:
            InvalidError: If a run is in no part or in two, or if a part is of another scenario or other keywords.
        """
        tallies = []
        for part in parts:
            if not isinstance(part, SamplePart):
                raise TypeError(f"expected what play() gives, not {part!r}; a future must be gathered first")
            tallies.append(part._tally)
        return self._scenario._charted_run(self._native.merge(tallies, self._limits), self._limits)
