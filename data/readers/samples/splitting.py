"""From all the samples to a problem: shuffle, hold some out, and scale."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ....engine.arrays import Ints
from ....engine.errors import InputError
from ....engine.features.pool import SamplePool
from ....engine.features.problem import FeatureProblem, Phase, Samples
from ....engine.graph import Graph
from ....engine.parameters import Choice, Number, Parameter
from ...catalog.real_samples import shuffled_passes
from ..limits import LIMITS

TEST_SHARE = Number(
    name="test_share",
    label="Test share",
    help="The share of the samples that is held out to test on. The seed chooses them.",
    default=0.2,
    low=0,
    high=0.45,
    advanced=True,
)
VALIDATION_SHARE = replace(
    TEST_SHARE,
    name="validation_share",
    label="Validation share",
    help="The share of the samples that is held out to tune parameters on.",
)
SCALING = Choice(
    name="scaling",
    label="Scaling",
    help="Standardising gives each feature, and a numeric target, mean 0 and variance 1 over the "
    "training samples. Take logarithms first for raw counts or intensities.",
    default="standard",
    options={"standard": "Standardise", "log": "log(1 + x), then standardise", "none": "None"},
    advanced=True,
)


@dataclass(frozen=True, eq=False)
class Study:
    """Samples as they were read, with the ``test`` table's if there was one. NaN is a gap."""

    title: str
    graph: Graph
    samples: SamplePool
    test: SamplePool | None
    classes: tuple[str, str] | None
    groups: Mapping[str, Ints]

    def parameters(self) -> tuple[Parameter, ...]:
        shares = (VALIDATION_SHARE,) if self.test else (TEST_SHARE, VALIDATION_SHARE)
        training = len(self._split(0, [share.default for share in shares])[-1])
        # A few dozen samples are seen several times; a few hundred, once.
        default = training * min(max(200 // training, 1), 5)
        rounds = Number(
            name="rounds",
            label="Rounds",
            help=f"How many samples arrive. Past the {training:,} training samples, they come "
            "again in a new order.",
            default=default,
            low=1,
            high=LIMITS["samples"],
            span=(min(20, training), min(4 * default, LIMITS["samples"])),
            log=True,
            integer=True,
        )
        return (rounds, *shares, SCALING)

    def problem(
        self,
        *,
        seed: int,
        rounds: int,
        validation_share: float,
        scaling: str,
        test_share: float = 0,
    ) -> FeatureProblem:
        test, validation, train = self._split(seed, [test_share, validation_share])
        samples = self.samples
        if self.test:
            test = np.arange(len(self.test.y)) + len(samples.y)
            samples = SamplePool(np.vstack([samples.x, self.test.x]), np.r_[samples.y, self.test.y])
        ready = self._pool(samples, scaling).prepared(train)
        seen, *held_out = (
            Samples(ready.x[rows], ready.y[rows]) for rows in (train, test, validation)
        )
        tested, tuned = (part if len(part.y) else None for part in held_out)
        return FeatureProblem(
            self.graph,
            seen,
            [Phase(test=tested, validation=tuned)],
            classes=self.classes,
            order=shuffled_passes(seed, len(train), rounds),
            groups=self.groups,
        )

    def pool(self, *, scaling: str, **_: object) -> SamplePool:
        """All the samples but a test table's, neither filled nor standardised."""
        return self._pool(self.samples, scaling)

    def _pool(self, samples: SamplePool, scaling: str) -> SamplePool:
        if scaling == "log" and (samples.x < 0).any():
            raise InputError(f"{self.title} has negative values: choose a scaling without log.")
        x, scaled = np.log1p(samples.x) if scaling == "log" else samples.x, scaling != "none"
        return SamplePool(x, samples.y, scaled, scaled and self.classes is None)

    def _split(self, seed: int, shares: list[float]) -> list[Ints]:
        """The rows of each share, then the rest. Each class gives its share and keeps a row."""
        y = self.samples.y
        shuffled = np.random.default_rng(seed).permutation(len(y))
        strata = [shuffled[y[shuffled] == sign] for sign in (-1, 1)] if self.classes else [shuffled]
        pieces = []
        for rows in strata:
            cuts = np.cumsum([round(share * len(rows)) for share in shares])
            pieces.append(np.split(rows, np.minimum(cuts, len(rows) - 1)))
        return [np.sort(np.concatenate(part)) for part in zip(*pieces, strict=True)]
