"""Which samples a run's evidence is drawn from."""

from dataclasses import replace

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import InputError
from ....engine.features.pool import SamplePool
from ....engine.features.problem import FeatureProblem
from ....engine.parameters import resolve
from ...dataset import feature_problem
from ...spec import Spec

#: Fewer samples, or fewer of a class, leave a fold or a half with nothing to learn from.
FEWEST, FEWEST_OF_A_CLASS = 10, 3
#: Two samples that agree in this many different values are not alike by chance.
_TELLING_VALUES = 10


class TooFewError(InputError):
    """The samples are too few, or too alike, to hold any out."""


def pool_of(spec: Spec) -> tuple[SamplePool, list[str]]:
    """Each sample once, however many rounds show it, and notes on any that are left out."""
    problem, dataset, notes = feature_problem(spec.problem()), spec.dataset, []
    if dataset.pool:
        given = {each.name: spec.given.get(each.name) for each in dataset.parameters}
        pool = dataset.pool(**resolve(dataset.parameters, given))
    elif problem.phases[-1].truth is not None:
        # A simulation's held-out samples are there for the asking: its size is its training set.
        rows = np.unique(problem.rows[problem.phases[-1].start :])
        pool = SamplePool(problem.train.x[rows], problem.train.y[rows])
        if len(problem.phases) > 1:
            notes.append("The true support moves, so only the samples after its move are used.")
    else:
        pool = _gathered(problem)
    if copies := _copies(pool):
        pool = replace(pool, x=np.delete(pool.x, copies, 0), y=np.delete(pool.y, copies))
        notes.append(
            f"Samples that are exact copies of another are left out ({len(copies):,}), "
            "so that none is tested on its twin."
        )
    _check_size(pool.y, problem.classes)
    return pool, notes


def _gathered(problem: FeatureProblem) -> SamplePool:
    """The training and held-out samples together, as of a saved run.

    They may have been scaled by the training samples. Doing the same again inside a fold
    gives just what scaling the raw values there would.
    """
    train, phase = problem.train, problem.phases[-1]
    parts = list(filter(None, [train, phase.validation, phase.test]))
    x, y = np.concatenate([part.x for part in parts]), np.concatenate([part.y for part in parts])
    each, together = _standardised(train.x), _standardised(train.x.reshape(-1, 1))
    numeric = problem.classes is None and _standardised(train.y[:, None])
    return SamplePool(x, y, each or together, numeric, one_scale=together and not each)


def _standardised(values: Floats) -> bool:
    means, deviations = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
    off = np.maximum(np.abs(means), np.minimum(deviations, np.abs(deviations - 1)))
    return bool(off.max() < 1e-4)


def _copies(pool: SamplePool) -> list[int]:
    """The rows that repeat an earlier one."""
    firsts: dict[int, int] = {}
    copies = []
    for row, (x, y) in enumerate(zip(pool.x, pool.y.tolist(), strict=True)):
        first = firsts.setdefault(hash((x.tobytes(), y)), row)
        if first != row and len(np.unique(x)) >= _TELLING_VALUES:
            copies.append(row)
    return copies


def _check_size(y: Floats, classes: tuple[str, str] | None) -> None:
    if len(y) < FEWEST:
        raise TooFewError(f"Cross-validation needs {FEWEST} samples or more. There are {len(y)}.")
    for name, sign in zip(classes or (), (-1, 1), strict=False):
        if (count := int(np.sum(y == sign))) < FEWEST_OF_A_CLASS:
            raise TooFewError(
                f"Cross-validation needs {FEWEST_OF_A_CLASS} samples or more of each class. "
                f"“{name}” has {count}."
            )
    if not np.ptp(y):
        raise TooFewError("Every sample has the same target, so there is nothing to predict.")
