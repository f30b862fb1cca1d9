"""The grid benchmark: a connected shape hidden in noise on 33×33 pixels."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from ...engine.features.problem import FeatureProblem
from ...engine.graph import Graph
from ..dataset import Dataset, Nouns
from .defaults import DEFAULTS
from .pieces import pixel_blocks
from .planting import move_parameter, plant, rounds_parameter, signal_parameter
from .shapes import SIDE, shape

HELD_OUT = 400


@cache
def pixel_grid() -> Graph:
    return Graph.from_grid(SIDE, SIDE)


def planted_shape(
    size: int, *, seed: int, signal: float, rounds: int, move: bool
) -> FeatureProblem:
    mask = shape(size)
    truths = [np.flatnonzero(mask)]
    if move:
        truths.append(np.flatnonzero(np.rot90(mask, 2)))
    defaults = DEFAULTS[f"grid-{size}"]
    return grid_problem(truths, defaults, seed=seed, signal=signal, rounds=rounds)


def grid_problem(
    truths: Sequence[Ints],
    defaults: Mapping[str, Mapping[str, Any]],
    *,
    seed: int,
    signal: float,
    rounds: int,
    held_out: int = HELD_OUT,
) -> FeatureProblem:
    """Images of noise, in half of which each phase's pixels are brighter."""
    train, phases = plant(
        truths, SIDE**2, seed=seed, signal=signal, rounds=rounds, held_out=held_out
    )
    return FeatureProblem(
        pixel_grid(),
        train,
        phases,
        classes=("noise", "shape"),
        groups=pixel_blocks(SIDE, 3),
        defaults=defaults,
    )


DATASETS = tuple(
    Dataset(
        name=f"grid-{size}",
        task="features",
        nouns=Nouns("image", features="pixels"),
        title=f"{name}, {size} pixels",
        about=f"Simulated 33×33 images of noise. In half of them {description} of {size} pixels "
        "is slightly brighter, too faintly to see in any one image.",
        credit="Drawn for Roundwise, after the benchmark of Zhou, Chen and Ying 2019.",
        parameters=(
            signal_parameter(0.3),
            rounds_parameter(400, span=2000, high=10_000),
            move_parameter("shape"),
        ),
        seeded=True,
        build=partial(planted_shape, size),
    )
    for size, name, description in [
        (26, "Sprig", "a thin, branching sprig"),
        (46, "Heart", "a compact heart"),
        (92, "Spiral", "a long, winding spiral"),
        (132, "Fish", "a large fish"),
    ]
)
