"""Your own samples, on your graph, a pixel grid or KEGG, as a dataset for feature learning."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints
from ...engine.errors import InputError
from ...engine.features.problem import LARGEST, Samples
from ...engine.graph import Graph
from ..catalog import find_dataset
from ..dataset import Dataset, feature_problem
from .files import Upload, open_file
from .graphs.network import GraphChoices
from .graphs.pathways import read_gmt
from .graphs.sources import read_network
from .limits import check_limit
from .names import TEXT, match_names
from .phrases import counted, examples, quoted
from .reading import Preview, own_name
from .samples.matching import Measured, measure
from .samples.splitting import Study
from .samples.targets import known_targets, target_classes, target_values
from .tables.sources import read_table

GENE_GRAPHS = ("kegg", "kegg-relations")


@dataclass(frozen=True, kw_only=True)
class FeatureChoices(GraphChoices):
    target: Any = None
    test: Any = None
    test_target: Any = None
    groups: Any = None
    features_as_rows: bool | None = None
    feature_column: str | None = None


@dataclass(frozen=True, eq=False)
class _Structure:
    """A graph of features, and what came with it."""

    graph: Graph
    numbered: bool = False
    groups: Mapping[str, Sequence[str]] | None = None
    origin: Dataset | None = None


def read_features(graph: Any, samples: Any, **choices: Any) -> Dataset:
    """Read samples whose features are a graph's nodes, matched by name.

    The dataset's parameters are ``rounds``, ``test_share``, ``validation_share`` and
    ``scaling``. Its ``notes`` say what was merged or dropped.

    Parameters
    ----------
    graph
        Any graph that :func:`read_nodes` takes, with the same choices of columns; a pixel grid,
        as ``"28x28"`` or ``(28, 28)``; or ``"kegg"`` or ``"kegg-relations"``.
    samples
        A table: a path, an :class:`Upload` or a DataFrame.
    target
        The name of the column (or row) of two classes or of numbers; or a ``.cls`` file, a table
        of samples and their targets, or a list.
    test, test_target
        A table to test on, in place of a held-out share, and its target if that differs.
    groups
        A GMT file, or a mapping from each group's name to its features.
    features_as_rows, feature_column
        Whether the table has a row for each feature, as an expression matrix does, and the
        column that then names them.

    Examples
    --------
    >>> samples = Upload("samples.csv", b"a,b,y\\n1,2,no\\n2,1,no\\n5,4,yes\\n4,6,yes")
    >>> read_features("1x2", samples, target="y").load().classes
    ('no', 'yes')
    """
    return _read(graph, samples, FeatureChoices(**choices), Preview())


def preview_features(graph: Any, samples: Any, **choices: Any) -> Preview:
    """As :func:`read_features`, with the columns taken and the counts. Bad input raises nothing."""
    return Preview.of(lambda preview: _read(graph, samples, FeatureChoices(**choices), preview))


def _read(source: Any, samples: Any, choices: FeatureChoices, preview: Preview) -> Dataset:
    # Beside an upload, text comes from a visitor, and must never name a file on this machine.
    local = not isinstance(samples, Upload)
    structure = _structure(source, choices, preview, local)

    def measured(table: Any, unnamed: str, target: Any, keyword: str) -> Measured:
        if local and isinstance(target, str) and _names_a_file(target):
            target = Path(target)
        return measure(
            read_table(table, preview, unnamed),
            structure.graph,
            preview,
            numbered=structure.numbered,
            target=target,
            features_as_rows=choices.features_as_rows,
            feature_column=choices.feature_column,
            keyword=keyword,
        )

    found = measured(samples, "The samples", choices.target, "target")
    graph = _measured_part(structure.graph, found, preview)
    known = known_targets(found.targets, preview)
    classes = target_classes(found.targets.keep(known), preview)
    train, test = _samples(found, known, found.nodes, classes), None
    if choices.test is not None:
        target = choices.test_target
        if target is None and found.targets.name == found.name:
            target = found.targets.columns[0] if found.targets.headed else choices.target
        held = measured(choices.test, "The test samples", target, "test_target")
        if len(lacking := np.setdiff1d(found.nodes, held.nodes)):
            raise InputError(
                f"{held.name} lacks {counted(len(lacking), 'feature')} of {found.name}: "
                f"{examples(structure.graph.names[node] for node in lacking)}. Give both the same."
            )
        test = _samples(held, known_targets(held.targets, preview), found.nodes, classes)
        preview.counts["test samples"] = len(test.y)
    groups = _groups(choices.groups, structure, graph, preview)

    preview.classes = classes or ()
    preview.counts |= {"features": graph.n_nodes, "edges": graph.n_edges}
    preview.counts |= {"samples": len(train.y), "groups": len(groups)}
    study = Study(found.name, graph, train, test, classes, groups)
    arrays = [array for part in (train, test) if part for array in (part.x, part.y)]
    kind = f"the classes {' and '.join(map(quoted, classes))}" if classes else "a numeric target"
    origin = structure.origin
    return Dataset(
        name=own_name(graph, classes, list(groups), *groups.values(), *arrays),
        task="features",
        title=found.name,
        about=f"Your {counted(len(train.y), 'sample')} of "
        f"{counted(graph.n_nodes, 'feature')}, with {kind}.",
        credit=origin.credit if origin else "",
        terms=origin.terms if origin else "",
        notes=tuple(preview.notes),
        parameters=study.parameters(),
        seeded=True,
        build=study.problem,
    )


def _names_a_file(target: str) -> bool:
    return bool(re.search(r"\.(cls|csv|tsv|txt|xlsx)(\.gz)?$", target, re.IGNORECASE))


def _structure(source: Any, choices: GraphChoices, preview: Preview, local: bool) -> _Structure:
    if isinstance(source, str):
        name = source.strip().casefold()
        if name in GENE_GRAPHS:
            origin = find_dataset(name)
            genes = feature_problem(origin.load())
            names = genes.graph.names
            groups = {
                title: [names[int(n)] for n in nodes] for title, nodes in genes.groups.items()
            }
            return _Structure(genes.graph, groups=groups, origin=origin)
        if size := re.fullmatch(r"([0-9]{1,9}) *[x×] *([0-9]{1,9})", name):
            source = (int(size[1]), int(size[2]))
        elif not local:
            raise InputError(f"{quoted(source)} is not a grid such as 28x28, nor a KEGG graph.")
    if isinstance(source, tuple):
        if len(source) != 2 or not all(isinstance(n, int | np.integer) and n > 0 for n in source):
            raise InputError("A grid needs its rows and columns as two whole numbers from 1.")
        check_limit("The grid", int(source[0]) * int(source[1]), "columns", "Use fewer pixels.")
        return _Structure(Graph.from_grid(int(source[0]), int(source[1])), numbered=True)
    network = read_network(source, choices, preview)
    return _Structure(network.graph(preview.noting(network.title)), network.numbered)


def _measured_part(whole: Graph, found: Measured, preview: Preview) -> Graph:
    if len(found.nodes) == whole.n_nodes:
        return whole
    absent = np.setdiff1d(np.arange(whole.n_nodes), found.nodes)
    shown = examples(whole.names[node] for node in absent)
    preview.noting(found.name)(
        f"Dropped {counted(len(absent), 'node')} of the graph with no values here: {shown}."
    )
    graph = whole.subgraph(found.nodes)
    if not graph.n_edges:
        raise InputError(
            f"{found.name}: no edge joins the features that match the graph, "
            f"{examples(graph.names)}. Name more as the graph does, such as {shown}."
        )
    return graph


def _samples(
    found: Measured, known: Bools, nodes: Ints, classes: tuple[str, str] | None
) -> Samples:
    x = found.x[np.ix_(known, np.isin(found.nodes, nodes))]
    y = target_values(found.targets.keep(known), classes)
    if max(x.max(), -x.min(), np.abs(y).max()) > LARGEST:
        raise InputError(f"{found.name} holds a value past {LARGEST:g}. Rescale or remove it.")
    return Samples(x, y)


def _groups(source: Any, structure: _Structure, graph: Graph, preview: Preview) -> dict[str, Ints]:
    """The nodes of each group that has any."""
    name, listed = "The groups", structure.groups if source is None else source
    if listed is None:
        return {}
    if not isinstance(listed, Mapping):
        file = open_file(listed)
        name, listed = file.name, read_gmt(file)
    note = preview.noting(name) if source is not None else lambda _: None
    members = list(dict.fromkeys(str(member) for group in listed.values() for member in group))
    nodes = match_names(pd.Series(members, dtype=TEXT), graph.names, note).tolist()
    node_of = {member: node for member, node in zip(members, nodes, strict=True) if node >= 0}
    groups = {
        str(title): np.unique(inside)
        for title, group in listed.items()
        if (inside := [node_of[member] for member in map(str, group) if member in node_of])
    }
    if not groups and source is not None:
        raise InputError(
            f"{name}: no member of a group is a feature. It has {examples(members, 3)}, and the "
            f"features are {examples(graph.names, 3)}. Name them alike."
        )
    if strangers := [member for member in members if member not in node_of]:
        note(f"Dropped {counted(len(strangers), 'member')} with no feature: {examples(strangers)}.")
    if empty := [title for title in listed if str(title) not in groups]:
        note(f"Dropped {counted(len(empty), 'group')} left empty: {examples(empty)}.")
    return groups
