import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from roundwise.data import Dataset, Spec, race
from roundwise.data.exports import race_figure, race_latex
from roundwise.data.exports.race_figures import figure_bytes
from roundwise.engine import FeatureProblem, Graph, InputError, Samples
from tests.support.learners import Fragile, Nearest, Neighbours

ODD_NAME = r"[a] 5% & $x_1^2$ #{b} \input ~<|> κ ℓ é"


@pytest.fixture(scope="module")
def results():
    lanes = ["relaxation,kappa:10", ("vote", {"title": ODD_NAME}), "minimax"]
    return race(["tiny", "blocks"], lanes, seeds=4, seed=3, noise=0.1)


def regression():
    """Samples in one fixed order."""
    x = np.random.default_rng(0).normal(size=(200, 9))
    problem = FeatureProblem(Graph.from_grid(3, 3), Samples(x, x[:, :3].sum(axis=1)), classes=None)
    return Dataset(name="own-sum", task="features", title="Sum", about="", build=lambda: problem)


def accuracies(dataset, method, **given):
    specs = (Spec(dataset, method, seed, noise=0.1, **given) for seed in range(3, 7))
    return [spec.run().summary()["accuracy"] for spec in specs]


def test_means_and_paired_differences_agree_with_scipy(results):
    rows = results.table().set_index(["dataset", "method"])
    for dataset in ("tiny", "blocks"):
        first, second = accuracies(dataset, "relaxation", kappa=10), accuracies(dataset, "vote")
        row = rows.loc[dataset, "vote"]
        ends = [row["mean"] + side * row["margin"] for side in (-1, 1)]
        assert ends == pytest.approx(list(stats.ttest_1samp(second, 0).confidence_interval()))
        paired = stats.ttest_rel(second, first)
        ends = [row["difference"] + side * row["difference_margin"] for side in (-1, 1)]
        assert ends == pytest.approx(list(paired.confidence_interval()))
        assert (row["verdict"] == "No clear difference") == (paired.pvalue > 0.05)
        runs = results.runs().query("dataset == @dataset and method == 'vote'")
        assert (runs["seed"].tolist(), runs["accuracy"].tolist()) == ([3, 4, 5, 6], second)


def test_a_lane_that_one_dataset_refuses_is_reported_there_alone(results):
    rows = results.table().query("method == 'minimax'").set_index("dataset")
    assert rows["rank"].isna().to_dict() == {"tiny": False, "blocks": True}
    assert rows.loc["blocks", "trouble"].startswith("failed on 4 of 4 seeds")
    assert [len(results.watch(name).runs) for name in ("tiny", "blocks")] == [3, 2]


def test_a_lane_that_stops_on_one_seed_has_no_mean_and_no_rank():
    class Unlucky(Neighbours):
        parameters = ()

        def __init__(self, graph, n_classes, seed):
            super().__init__(graph, n_classes, 0.5, "plain", False)
            self.last = 30 if seed == 1 else math.inf

        def learn_one(self, node, label):
            super().learn_one(node, label)
            assert self.seen < self.last

    results = race("karate", ["majority", Unlucky], seeds=3)
    ours = results.table().iloc[1]
    assert ours[["mean", "difference", "rank"]].isna().all()
    assert ours["trouble"].startswith("stopped early on 1 of 3 seeds")
    assert results.table()["rank"][0] == 1
    assert results.runs().query("method != 'majority'")["accuracy"].isna().tolist() == [
        False,
        True,
        False,
    ]
    curve = results.parts[0].repeats.mean("accuracy", 1).mean
    assert np.isfinite(curve[:29]).all()
    assert np.isnan(curve[30:]).all()
    assert "stopped early on 1 of 3 seeds" in race_latex(results)


def test_when_the_first_lane_stops_the_others_keep_their_means():
    table = race("karate", [Fragile, "vote"], seeds=2).table()
    assert table["mean"].notna().tolist() == [False, True]
    assert table["difference"].isna().all()


def test_seeds_that_change_nothing_give_no_interval():
    results = race(regression(), ["da-iht,sparsity:1", "da-iht,sparsity:3"], seeds=3)
    row = results.table().iloc[1]
    assert row[["margin", "difference_margin"]].isna().all()
    assert row["verdict"] == "Seeds do not differ"
    assert "every seed gave the same runs" in results.caption()


def test_a_regression_ranks_the_lowest_error_first():
    table = race(regression(), ["da-iht,sparsity:1", "da-iht,sparsity:3"], seeds=1).table()
    assert table["metric"].tolist() == ["error", "error"]
    assert table["mean"][1] < table["mean"][0]
    assert table["rank"].tolist() == [2, 1]


def test_lanes_need_not_share_their_metrics():
    results = race("grid-26", [Nearest, "da-iht"], seeds=2, rounds=20)
    assert results.table()["mean"].notna().all()
    assert results.by("support_f1").table()["mean"].notna().tolist() == [False, True]
    for metric in (None, "support_f1", "seconds"):
        assert len(race_figure(results.by(metric)).axes) == 2


def test_a_shared_parameter_goes_to_the_lanes_that_take_it_and_a_lanes_own_wins():
    runs = race("tiny", ["relaxation", "relaxation,kappa:2", "vote"], seeds=1, kappa=5).runs()
    assert runs["kappa"].fillna(0).tolist() == [5, 2, 0]
    assert runs["lane"].tolist() == ["Relaxation, κ = 5", "Relaxation, κ = 2", "Neighbour vote"]


def test_workers_give_the_same_results():
    def runs(jobs):
        found = race("karate", ["vote", (Neighbours, {"prior": 2})], seeds=2, jobs=jobs).runs()
        return found.drop(columns="seconds")

    assert runs(2).equals(runs(1))


@pytest.mark.parametrize(
    ("datasets", "methods", "options", "cause"),
    [
        ("tiny", [], {}, "one method"),
        (["tiny", "grid-26"], ["vote"], {}, "each task apart"),
        ("tiny", ["vote", "nothing"], {}, "method must be one of"),
        ("tiny", ["vote,harmonic"], {}, "one method for each lane"),
        ("tiny", ["vote", "relaxation,kappa:-1"], {}, "kappa must be"),
        ("tiny", ["vote,kappa:1"], {}, "vote has no setting 'kappa'"),
        ("tiny", ["vote,order:degree"], {}, "All lanes share order"),
        ("tiny", ["vote"], {"kappa": 1}, "kappa does not apply"),
        ("tiny", ["vote"], {"seeds": 0}, "seeds must be"),
        ("tiny", ["vote", "majority"], {"seeds": 6000}, "up to 10,000 runs"),
        ("tiny", ["vote"], {"metric": "test_auc"}, "metric must be one of"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(datasets, methods, options, cause):
    started = []
    with pytest.raises(InputError, match=cause):
        race(datasets, methods, progress=lambda *done: started.append(done), **options)
    assert started == []


def test_a_race_in_which_nothing_ran_is_refused():
    with pytest.raises(InputError, match="Every run failed"):
        race("blocks", ["minimax"], seeds=2)


def test_the_figure_has_labelled_axes_the_tables_means_and_names_as_text(results):
    axes = race_figure(results).axes
    assert [(each.get_xlabel(), each.get_ylabel().split()[0]) for each in axes] == 2 * [
        ("Round", "Accuracy"),
        ("Round", "Difference"),
    ]
    drawn = [line.get_ydata()[-1] for line in axes[0].lines]
    assert drawn == pytest.approx(results.table()["mean"][:3].tolist())
    texts = ElementTree.fromstring(figure_bytes(results, "svg")).itertext()
    assert ODD_NAME in texts
    pdf = figure_bytes(results, "pdf")
    assert b"/TrueType" in pdf or b"/CIDFontType2" in pdf
    assert b"/Type3" not in pdf


def test_the_latex_table_has_the_means_and_no_markup_from_a_name(results):
    table, code = results.table(), race_latex(results)
    shown = re.findall(r"& \$(?:\\mathbf\{)?(\d\.\d+)", code)
    assert shown == [f"{mean:.3f}" for mean in table["mean"].dropna()]
    bold = re.findall(r"\\mathbf\{(.*?)\}", code)
    assert bold == [f"{mean:.3f}" for mean in table[table["rank"] == 1]["mean"]]
    assert r"{[}a{]} 5\% \& \$x\_1\textasciicircum{}2\$ \#\{b\} \textbackslash{}input" in code
    assert r"$\kappa$ $\ell$ é" in code
