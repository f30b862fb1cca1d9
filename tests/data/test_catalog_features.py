"""The feature datasets: what is planted, how samples are drawn, and that nothing leaks."""

import networkx as nx
import numpy as np
import pytest
from scipy.stats import norm

from roundwise.data.catalog import find_dataset, mnist_pixels, p53
from roundwise.data.catalog.genes import INTERACTIONS_FILE, rows_of
from roundwise.engine import InputError, Samples


def load(name, seed=0, **parameters):
    return find_dataset(name).load(seed, **parameters)


def connected(graph, nodes):
    return nx.is_connected(nx.from_scipy_sparse_array(graph.subgraph(nodes).adjacency))


def class_gap(x, y):
    return x[y > 0].mean(axis=0) - x[y < 0].mean(axis=0)


@pytest.mark.parametrize("size", [26, 46, 92, 132])
def test_a_shape_is_connected_and_moves_to_other_pixels(size):
    problem = load(f"grid-{size}", move=True)
    before, after = (phase.truth for phase in problem.phases)
    for truth in (before, after):
        assert len(truth) == size
        assert connected(problem.graph, truth)
    assert np.isin(before, after).mean() < 0.15


def test_grid_samples_are_balanced_standardised_and_as_hard_as_theory_says():
    problem = load("grid-26", rounds=6000)
    x, y, truth = problem.train.x, problem.train.y, problem.phases[0].truth
    assert y.sum() == 0
    assert np.abs(x.mean(axis=0)).max() < 0.06
    assert x[:, truth].std() == pytest.approx(1, abs=0.005)
    assert set(np.flatnonzero(class_gap(x, y) > 0.15)) == set(truth)
    bayes = norm.cdf(0.3 * np.sqrt(26) / 2)
    assert (np.sign(x[:, truth].sum(axis=1)) == y).mean() == pytest.approx(bayes, abs=0.015)


def test_a_move_changes_the_stream_and_the_held_out_samples_halfway():
    problem = load("grid-46", move=True, signal=2, rounds=300)
    assert [phase.start for phase in problem.phases] == [0, 150]
    for phase in problem.phases:
        rows = slice(phase.start, phase.start + 150)
        for part in (Samples(problem.train.x[rows], problem.train.y[rows]), phase.test):
            assert set(np.flatnonzero(class_gap(part.x, part.y) > 0.85)) == set(phase.truth)
    assert len(load("grid-46", move=True, rounds=1).phases) == 1


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("grid-26", {}),
        pytest.param("kegg-relations", {}, marks=pytest.mark.download),
        pytest.param("mnist-pixels", {"weights": "gaussian"}, marks=pytest.mark.download),
        pytest.param("mnist-pixels", {"against": "5"}, marks=pytest.mark.download),
    ],
)
def test_more_rounds_extend_the_same_stream(name, parameters):
    short, long = (load(name, 3, rounds=rounds, **parameters) for rounds in (37, 120))
    assert (short.rounds, long.rounds) == (37, 120)
    assert short.graph is long.graph
    assert np.array_equal(short.train.x[short.rows], long.train.x[long.rows[:37]])
    assert np.array_equal(short.train.y[short.rows], long.train.y[long.rows[:37]])
    (phase,) = long.phases
    assert np.array_equal(short.phases[0].test.x, phase.test.x)
    rows = [row.tobytes() for part in (long.train, phase.validation, phase.test) for row in part.x]
    assert len(set(rows)) == len(rows)
    assert not np.array_equal(load(name, 4, rounds=37, **parameters).train.x, short.train.x)


def test_another_signal_keeps_the_noise():
    silent, loud = load("grid-26", signal=0), load("grid-26", signal=1)
    truth = loud.phases[0].truth
    expected = silent.train.x.copy()
    expected[:, truth] = (expected[:, truth] + silent.train.y[:, None] / 2) / np.sqrt(1.25)
    assert np.allclose(loud.train.x, expected, atol=1e-6)


def test_pixel_blocks_tile_the_grid():
    blocks = np.array(list(load("grid-26").groups.values()))
    assert sorted(blocks.ravel()) == list(range(33 * 33))
    assert blocks[1].tolist() == [3, 4, 5, 36, 37, 38, 69, 70, 71]


@pytest.mark.download
@pytest.mark.parametrize(
    ("name", "genes", "edges", "planted"),
    [("kegg", 5126, 64_264, 52), ("kegg-relations", 5440, 53_047, 51)],
)
def test_any_pathway_can_be_planted_on_a_gene_graph(name, genes, edges, planted):
    problem = load(name, move=True)
    graph, (first, second) = problem.graph, problem.phases
    assert (graph.n_nodes, graph.n_edges, len(first.truth)) == (genes, edges, planted)
    assert set(first.truth) <= set(problem.groups["Endometrial cancer (hsa05213)"])
    assert np.isin(second.truth, first.truth).mean() < 0.1
    options = find_dataset(name).parameters[0].titles()
    assert list(options.values()) == list(problem.groups)
    assert len(options) > 250
    for pathway in list(options)[::60]:
        truth = load(name, pathway=pathway.upper(), rounds=1).phases[0].truth
        assert connected(graph, truth)
        assert set(truth) <= set(problem.groups[options[pathway]])
    with pytest.raises(InputError, match="pathway must be one of"):
        load(name, pathway="hsa99999")


@pytest.mark.download
def test_an_interactions_weight_is_one_over_its_cost():
    graph = load("kegg").graph
    cost = next(row[2] for row in rows_of(INTERACTIONS_FILE) if {*row[:2]} == {"TP53", "MDM2"})
    weight = graph.adjacency[graph.names.index("TP53"), graph.names.index("MDM2")]
    assert weight == pytest.approx(1 / float(cost))
    assert (graph.names[graph.degrees.argmax()], graph.degrees.max()) == ("UBC", 3485)


@pytest.mark.download
def test_every_digit_is_a_connected_support_of_at_most_100_pixels():
    for digit in range(10):
        problem = load("mnist-pixels", digit=digit, rounds=1)
        assert 50 < len(problem.phases[0].truth) <= 100
        assert connected(problem.graph, problem.phases[0].truth)


@pytest.mark.download
def test_least_squares_recovers_the_digits_image():
    problem = load("mnist-pixels", digit=7, rounds=800)
    weights = np.linalg.lstsq(problem.train.x.astype(float), problem.train.y)[0]
    image = mnist_pixels.specimen(7).astype(float)
    assert problem.classes is None
    assert np.allclose(weights, image / np.linalg.norm(image), atol=1e-4)


@pytest.mark.download
def test_real_digits_are_centred_on_the_training_images_alone():
    problem = load("mnist-pixels", digit=1, against=0, rounds=3000)
    assert problem.classes == ("0", "1")
    assert np.abs(problem.train.x.mean(axis=0)).max() < 1e-4
    assert np.abs(problem.phases[0].test.x.mean(axis=0)).max() > 0.05
    assert class_gap(problem.train.x, problem.train.y)[14 * 28 + 14] > 2
    assert np.ptp(np.bincount(problem.rows)) == 1
    with pytest.raises(InputError, match="another digit"):
        load("mnist-pixels", digit=4, against=4)


@pytest.mark.download
def test_p53_holds_each_line_out_once_and_scales_without_it():
    lines = p53.measurements()[1]
    folds = p53.stratified_folds(lines.y, 2)
    assert np.bincount(folds).tolist() == [0, 10, 10, 10, 10, 10]
    assert sorted(np.bincount(folds[lines.y > 0])[1:]) == [6, 6, 7, 7, 7]
    problem = load("p53", 2, fold=4, passes=3)
    seen, unseen = lines.x[folds != 4], lines.x[folds == 4]
    expected = (unseen - seen.mean(axis=0)) / seen.std(axis=0)
    assert problem.graph.n_nodes == 3041
    assert np.allclose(problem.phases[0].test.x, expected, atol=1e-5)
    assert np.bincount(problem.rows).tolist() == [3] * 40
    # A working p53 switches CDKN1A on.
    assert class_gap(problem.train.x, problem.train.y)[problem.graph.names.index("CDKN1A")] < -1
