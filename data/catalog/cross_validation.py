"""Cross-validation of a feature learner, on a dataset that declares a ``fold`` parameter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.errors import InputError
from ...engine.features.evaluation import area_under_roc, scores
from ...engine.features.losses import predicted_class
from ...engine.features.run import stream_features
from ...engine.parameters import SEED, Number
from ..dataset import Dataset, feature_problem
from ..spec import Spec


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What came of one run for each fold.

    Attributes
    ----------
    accuracy, majority_rate
        The share of held-out samples classed rightly by the learner, and by always answering
        the commoner class of the training samples.
    auc
        The mean of the folds' areas under the ROC curve.
    fold_accuracies : (runs,)
        The accuracy of each run.
    selected, mean_weights : (p,)
        In how many runs each feature was in the final support, and its mean weight over all.
    stopped
        Why a run ended early, if any did.
    """

    accuracy: float
    majority_rate: float
    auc: float
    fold_accuracies: Floats
    selected: Ints
    mean_weights: Floats
    stopped: str | None

    @property
    def runs(self) -> int:
        return len(self.fold_accuracies)

    @property
    def ranking(self) -> Ints:
        """The features ever selected: the most often first, and then the heaviest."""
        order = np.lexsort((-np.abs(self.mean_weights), -self.selected))
        return order[self.selected[order] > 0]


def count_folds(dataset: Dataset) -> int:
    """How many folds the dataset has, or 0."""
    folds = [each for each in dataset.parameters if each.name == "fold"]
    return int(folds[0].high) if folds and isinstance(folds[0], Number) else 0


def cross_validating(spec: Spec, repeats: int = 1) -> Iterator[CrossValidation | None]:
    """Run ``spec`` with each fold held out in turn, whichever fold it names itself.

    Each further repeat deals the folds anew, with the next seed. So that the work can be
    abandoned, it yields None after each step, and then the result.
    """
    folds = count_folds(spec.dataset)
    if not folds:
        raise InputError(f"{spec.dataset.name} has no folds to cross-validate on. Try p53.")
    of_dataset = {parameter.name for parameter in spec.dataset.parameters}
    settings = {name: value for name, value in spec.settings if name not in of_dataset}
    right, commonest, areas, supports, weights, stopped = [], [], [], [], [], None
    for seed in range(spec.seed, spec.seed + repeats):
        for fold in range(1, folds + 1):
            dealt = spec.change(seed=seed % (SEED.high + 1), fold=fold)
            problem = feature_problem(dealt.problem())
            traces = stream_features(problem, spec.learner, dealt.seed, record=False, **settings)
            trace = next(traces)
            yield None
            for trace in traces:  # noqa: B007
                yield None
            final = trace.final_weights
            test = problem.phases[0].test
            assert test is not None
            margins = trace.report.test_scores if trace.report else scores(test, final)
            if margins is None:
                raise InputError(f"On fold {fold}, {trace.stopped}")
            right.append(predicted_class(margins) == test.y)
            commonest.append(predicted_class(problem.train.y.mean()) == test.y)
            areas.append(area_under_roc(margins, test.y))
            supports.append(trace.support)
            weights.append(final[:-1])
            stopped = stopped or trace.stopped
    yield CrossValidation(
        accuracy=float(np.concatenate(right).mean()),
        majority_rate=float(np.concatenate(commonest).mean()),
        auc=float(np.mean(areas)),
        fold_accuracies=np.array([each.mean() for each in right]),
        selected=np.bincount(np.concatenate(supports), minlength=len(weights[0])),
        mean_weights=np.mean(weights, axis=0),
        stopped=stopped,
    )
