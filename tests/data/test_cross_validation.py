"""Cross-validation on p53, against single runs and against shuffled labels."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from roundwise.data.catalog import find_dataset, p53
from roundwise.data.catalog.cross_validation import cross_validating
from roundwise.data.spec import Spec
from roundwise.engine import InputError


@pytest.mark.download
@pytest.mark.parametrize("iterate", ["last", "average"])
def test_it_pools_the_five_single_runs(iterate):
    spec = Spec("p53", "da-iht", seed=3, passes=2, fold=4, sparsity=10, iterate=iterate)
    *_, result = cross_validating(spec)
    runs = [spec.change(fold=fold).run().summary() for fold in range(1, 6)]
    assert result.fold_accuracies.tolist() == [run["test_accuracy"] for run in runs]
    assert result.accuracy == pytest.approx(result.fold_accuracies.mean())
    assert result.auc == pytest.approx(np.mean([run["test_auc"] for run in runs]))
    assert result.majority_rate == 33 / 50
    names = spec.problem().graph.names
    counts = {names[gene]: result.selected[gene] for gene in result.ranking}
    assert counts == Counter(gene for run in runs for gene in run["support"])
    assert list(counts.values()) == sorted(counts.values(), reverse=True)


@pytest.mark.download
def test_shuffled_labels_cannot_be_predicted(monkeypatch):
    network, lines = p53.measurements()
    shuffled = replace(lines, y=np.random.default_rng(0).permutation(lines.y))
    monkeypatch.setattr(p53, "measurements", lambda: (network, shuffled))
    *_, result = cross_validating(Spec(replace(find_dataset("p53"), name="shuffled"), "da-iht"), 2)
    assert result.runs == 10
    assert result.auc < 0.7


def test_a_dataset_without_folds_is_refused():
    with pytest.raises(InputError, match="no folds"):
        next(cross_validating(Spec("grid-26")))
