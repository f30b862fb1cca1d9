"""Runs computed beforehand along the main slider, so that an exported page can move it."""

import gzip
import hashlib
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from ...data.races import Race
from ...data.spec import Run, Spec
from ...data.titles import number
from ...engine.errors import InputError
from ...engine.parameters import Number
from ...engine.progress import announce
from ..scene.packing import pack_apart
from ..scene.scene import InitialView, scene_of
from ..scene.sliders import slider_data
from ..scene.titles import primary_parameter
from ..shell.state import following
from ..views import view_of

STOPS = 17
#: With Plotly and the player, and in base 64, this many compressed bytes keep a page under 5 MB.
MOST_BYTES = 2_100_000
#: Runs that are large by themselves may grow to this many times their size instead.
_MOST_GROWTH = 5


class _OverBudgetError(Exception):
    """Its text is what the runs are: too slow, or too large."""


@dataclass
class _Ladder:
    """``scenes`` has a digest for each value so far. ``reason`` is why a stop was left out."""

    race: Race
    parameter: Number | None
    value: float
    mark: tuple[str, float] | None
    scenes: dict[float, str] = field(default_factory=dict)
    reason: str = ""

    def wanted(self) -> list[float]:
        """The other values, in an order that spreads any first few over the whole slider."""
        if self.parameter is None:
            return []
        low, high = self.parameter.low, self.parameter.high
        marked = [self.mark[1]] if self.mark and low <= self.mark[1] <= high else []
        # A slider tells its stops apart by their text, so an exact value displaces a round one.
        by_text = {number(v): v for v in (*self.parameter.steps(STOPS), *marked, self.value)}
        values = sorted(by_text.values())
        return [values[at] for at in _farthest_first(len(values), values.index(self.value))]

    def specs_at(self, value: float) -> list[Spec]:
        """Each lane that has the parameter follows in proportion, as on the served page."""
        assert self.parameter is not None
        first, *rivals = (run.spec for run in self.race.runs)
        change = {self.parameter.name: (self.value, value)}
        moved = (spec.change(**following(spec, change)) for spec in rivals)
        return [first.change(**{self.parameter.name: value}), *moved]

    def data(self) -> dict[str, Any]:
        """As ``Ladder`` in player/lessons/types.d.ts."""
        stops, parameter = sorted(self.scenes), self.parameter
        slider, note = None, ""
        if parameter and len(stops) > 1:
            mark = self.mark if self.mark and self.mark[1] in stops else None
            slider = slider_data(parameter, self.value, stops, mark)
        if self.reason and slider:
            note = f"The slider has only {len(stops)} of {len(self.wanted()) + 1} stops. "
        elif self.reason:
            note = "This page has no slider. "
        return {
            "slider": slider,
            "scenes": [self.scenes[value] for value in stops],
            "own": stops.index(self.value),
            "note": note + self.reason,
        }


class Ladders:
    """The scenes of these races, and of as many stops as fit in ``seconds`` and in the page.

    ``files`` holds each scene and each large part once, compressed, by its digest.
    """

    def __init__(self, races: Sequence[Race], seconds: float) -> None:
        self.files: dict[str, bytes] = {}
        self._digests: dict[Hashable, str] = {}
        self._ladders = [self._start(race) for race in races]
        self._most = max(MOST_BYTES, _MOST_GROWTH * self._size)
        self._deadline = time.monotonic() + seconds
        for values in zip_longest(*(ladder.wanted() for ladder in self._ladders)):
            for ladder, value in zip(self._ladders, values, strict=True):
                if value is not None:
                    self._add(ladder, value)

    def data(self) -> list[dict[str, Any]]:
        return [ladder.data() for ladder in self._ladders]

    @property
    def _size(self) -> int:
        return sum(map(len, self.files.values()))

    def _start(self, race: Race) -> _Ladder:
        run = race.runs[0]
        parameter = primary_parameter(run.spec)
        name = parameter.name if parameter else ""
        mark = view_of(run.spec).slider_marks(run).get(name)
        ladder = _Ladder(race, parameter, run.trace.parameters.get(name, 0), mark)
        ladder.scenes[ladder.value] = self._store(race)
        return ladder

    def _add(self, ladder: _Ladder, value: float) -> None:
        race = ladder.race
        try:
            specs = ladder.specs_at(value)
            key = (*specs, race.pinned and race.pinned.spec)
            if key not in self._digests:
                if self._size + len(self.files[ladder.scenes[ladder.value]]) > self._most:
                    raise _OverBudgetError("large")
                self._digests[key] = self._store(self._moved(race, specs))
            ladder.scenes[value] = self._digests[key]
        except _OverBudgetError as error:
            ladder.reason = f"The runs are too {error} for more."
        except InputError as error:
            ladder.reason = ladder.reason or str(error)

    def _moved(self, race: Race, specs: Sequence[Spec]) -> Race:
        lanes = list(zip(race.runs, specs, strict=True))
        seconds = sum(run.trace.seconds for run, spec in lanes if spec != run.spec)
        self._check_time(seconds)
        announce("computing the slider's stops", seconds)
        runs = tuple(run if spec == run.spec else self._run(spec) for run, spec in lanes)
        # A lane's given name may state the value that it had.
        usual = zip(Race(runs).titles, race.names, lanes, strict=False)
        names = tuple(name if spec == run.spec else title for title, name, (run, spec) in usual)
        return Race(runs, race.pinned, names=names)

    def _run(self, spec: Spec) -> Run:
        """A run may be far slower at one end of the slider, and is then given up."""
        runs = spec.stream()
        while not (run := next(runs)).finished:
            self._check_time(0)
        return run

    def _check_time(self, needed: float) -> None:
        if time.monotonic() + needed >= self._deadline:
            raise _OverBudgetError("slow")

    def _store(self, race: Race) -> str:
        runs, view = race.runs, view_of(race.runs[0].spec)
        overlays = [{name: make(run, None) for name, make in view.overlays.items()} for run in runs]
        scene = pack_apart(scene_of(view, runs, InitialView(), race.pinned, overlays, race.titles))
        digest = hashlib.sha256(scene.content).hexdigest()[:32]
        for name, content in {digest: scene.content, **scene.parts}.items():
            if name not in self.files:
                self.files[name] = gzip.compress(content, 6, mtime=0)
        return digest


def _farthest_first(count: int, start: int) -> Iterator[int]:
    """The other indices, each as far as can be from those before it.

    >>> list(_farthest_first(9, 4))
    [0, 8, 2, 6, 1, 3, 5, 7]
    """
    taken = [start]
    while len(taken) < count:
        taken.append(max(range(count), key=lambda at: min(abs(at - each) for each in taken)))
        yield taken[-1]
