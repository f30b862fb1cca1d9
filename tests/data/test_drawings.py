"""Drawings, the names that carry them, and the datasets that they become."""

import json
import pickle
import zlib
from base64 import urlsafe_b64encode
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import ndimage

from roundwise.app.cli import main
from roundwise.data import Spec, load_run, save_run
from roundwise.data.catalog import find_dataset
from roundwise.data.drawing import GraphDrawing, ShapeDrawing, drawing_named, name_of
from roundwise.data.drawing.graph import Edge, Node
from roundwise.data.drawing.names import LONGEST_NAME
from roundwise.engine.errors import InputError

RELEASED = json.loads((Path(__file__).parent / "saved" / "drawings-1.json").read_text())
GRAPH, SHAPE = RELEASED["graph"], RELEASED["shape"]


def signed(text):
    return f"{text}-{zlib.crc32(text.encode()):08x}"


def forged(content, kind="graph", version=1):
    """A name with a valid check, as the manual describes one."""
    text = urlsafe_b64encode(bytes(content)).decode().rstrip("=")
    return signed(f"drawn-{kind}-{version}-{text}")


def random_graph(seed, n, m):
    random, pairs = np.random.default_rng(seed), list(combinations(range(n), 2))
    nodes = random.integers([0, 0, -1], [256, 256, 4], (n, 3)).tolist()
    edges = [Edge(*pairs[at], (-1) ** int(at)) for at in random.permutation(len(pairs))[:m]]
    return GraphDrawing(tuple(Node(*node) for node in nodes), tuple(edges))


def test_a_graph_of_version_1_opens_as_it_was_drawn():
    problem = find_dataset(GRAPH["name"]).load()
    weights = np.zeros((5, 5))
    for one, other, weight in GRAPH["edges"]:
        weights[one, other] = weights[other, one] = weight
    assert np.array_equal(problem.graph.adjacency.toarray(), weights)
    assert np.column_stack([problem.graph.positions, problem.labels]).tolist() == GRAPH["nodes"]
    assert problem.classes == ("blue", "orange", "green", "pink")


def test_a_shape_of_version_1_is_what_tells_its_classes_apart():
    problem = find_dataset(SHAPE["name"]).load(signal=3, rounds=200)
    x, y = problem.train.x, problem.train.y
    brighter = x[y > 0].mean(axis=0) - x[y < 0].mean(axis=0)
    assert np.flatnonzero(brighter > 1.1).tolist() == SHAPE["pixels"]


@pytest.mark.parametrize("kind", RELEASED)
def test_a_released_name_keeps_its_defaults_and_comes_back_whole(kind, tmp_path):
    name = RELEASED[kind]["name"]
    spec = Spec(name)
    assert spec.dataset.name == name
    assert spec.dataset.short_name == f"drawn-{kind}-{name[-8:]}"
    assert spec.values().items() >= RELEASED[kind]["defaults"].items()
    assert pickle.loads(pickle.dumps(spec.dataset)) == spec.dataset
    run = spec.run()
    save_run(run, tmp_path / "run.roundwise")
    assert np.array_equal(load_run(tmp_path / "run.roundwise").trace.mistakes, run.trace.mistakes)


def test_a_command_opens_a_drawing_by_its_name():
    result = CliRunner().invoke(main, ["nodes", GRAPH["name"], "--json"])
    summary = json.loads(result.stdout)
    assert (summary["dataset"], summary["rounds"]) == (GRAPH["name"], 4)


@pytest.mark.parametrize("seed", range(8))
def test_any_drawing_survives_its_name(seed):
    pixels = np.flatnonzero(np.random.default_rng(seed).random(33 * 33) < seed / 7)
    for drawing in (random_graph(seed, 17 * seed, 70 * seed), ShapeDrawing(tuple(pixels.tolist()))):
        assert drawing_named(name_of(drawing)) == drawing


def test_the_largest_drawing_has_the_stated_size():
    assert len(name_of(random_graph(0, 120, 500))) == LONGEST_NAME == 1838
    for n, m in [(121, 0), (120, 501)]:
        with pytest.raises(InputError, match="at most 120 nodes and 500 edges"):
            random_graph(0, n, m)


@pytest.mark.parametrize("name", [GRAPH["name"], SHAPE["name"]])
def test_no_cut_or_changed_name_opens(name):
    for at, letter in enumerate(name):
        for damaged in (name[:at], f"{name[:at]}{'1' if letter == '0' else '0'}{name[at + 1 :]}"):
            with pytest.raises(InputError, match="damaged"):
                drawing_named(damaged)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (forged([]), "incomplete"),
        (forged([2, 0, 0, 1]), "incomplete"),
        (forged([1, 0, 0, 1, 0]), "incomplete"),
        (forged([1, 0, 0, 5]), "class must be"),
        (forged([1, 0, 0, 1, 0, 0]), "two different nodes"),
        (forged([1, 0, 0, 1, 0, 1]), "two different nodes"),
        (forged([2, 0, 0, 1, 9, 9, 2, 0, 1, 0, 129]), "only once"),
        (forged([2, 0, 0, 1, 9, 9, 2, 1, 0]), "damaged"),
        (forged([121, *[1] * 363]), "at most 120"),
        (forged([1, 0, 0, 0]), "no painted node"),
        (forged([1] * 136, "shape"), "33×33"),
        (forged([1] * 137, "shape"), "from 0 to 1088"),
        (forged([0] * 137, "shape"), "no painted pixel"),
        (forged([0], version=2), "newer Roundwise"),
        (forged([0] * 5000), "too large"),
        (signed("drawn-graph-1-AAAAA"), "damaged"),
    ],
    ids=lambda value: value[-16:],
)
def test_a_name_with_a_valid_check_is_still_checked(name, reason):
    with pytest.raises(InputError, match=reason):
        find_dataset(name)


def test_graphda_is_told_of_every_piece_and_finds_them_all():
    mask = np.zeros((33, 33), bool)
    # Two of the blocks meet at a corner, which does not join them.
    mask[2:7, 2:7] = mask[7:12, 7:12] = mask[24:29, 3:8] = mask[20:25, 25:30] = True
    pieces, count = ndimage.label(mask)
    spec = Spec(name_of(ShapeDrawing(tuple(np.flatnonzero(mask).tolist()))))

    def found_in_each(spec):
        chosen = spec.run().trace.weights[:-1].reshape(33, 33) != 0
        return ndimage.sum_labels(chosen, pieces, range(1, count + 1))

    assert spec.values()["pieces"] == count == 4
    assert found_in_each(spec).min() >= 20
    assert found_in_each(spec.change(pieces=1)).min() < 10
    assert found_in_each(spec).sum() > found_in_each(spec.change(method="da-iht")).sum()
