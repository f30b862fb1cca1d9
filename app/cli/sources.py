"""Where a command's data comes from: a catalog name, or the user's own files."""

from collections.abc import Sequence
from typing import Any

import click

from ...data.catalog import find_dataset
from ...data.dataset import Dataset
from ...data.readers import read_features, read_nodes
from ...engine.errors import InputError
from .flags import Decorator, flag, stacked
from .progress import nearest_rows_progress

_GRAPH = {
    "graph": ("F", "Your graph: an edge table, GraphML, GML, GEXF, SIF, KGML, .mtx or .npz."),
    "source_column": ("C", "The edge table's column of first ends, by header or number."),
    "target_column": ("C", "Its column of second ends."),
    "weight_column": ("C", "Its column, or the edge attribute, of weights; '' for none."),
    "name_column": ("C", "The attribute that names the nodes of a GraphML, GML or GEXF file."),
    "header": (None, "Whether the edge or feature table has a header. By default, inferred."),
}
#: The readers' keywords for each task, with each flag's placeholder (None: a switch) and help.
_SOURCES = {
    "nodes": _GRAPH
    | {
        "labels": ("F", "A table of nodes and their labels. Without it, a node attribute."),
        "table": ("F", "In place of --graph: features and labels, joined by nearness."),
        "neighbours": ("N", "How many nearest rows of --table each row is joined to."),
        "label_column": ("C", "The column or node attribute of labels."),
        "node_column": ("C", "The column of node names."),
        "labels_header": (None, "Whether the label table has a header. By default, inferred."),
        "unlabelled": ("TEXT", "The text that marks a node with no label."),
    },
    "features": _GRAPH
    | {
        "graph": ("F", f"{_GRAPH['graph'][1]} Or a grid such as 28x28, kegg or kegg-relations."),
        "samples": ("F", "Your samples: a table whose features are named after the nodes."),
        "target": ("C", "The column to predict, or a .cls file."),
        "test": ("F", "A table to test on, in place of a held-out share."),
        "test_target": ("C", "The test table's target, if it differs."),
        "groups": ("F", "A GMT file of groups of features."),
        "feature_column": ("C", "Where each row is a feature, the column of their names."),
        "features_as_rows": (None, "Whether each row is a feature. By default, inferred."),
    },
}


def source_options(*tasks: str) -> Decorator:
    """The optional DATASET argument, and the flags for own data."""
    return stacked([click.argument("dataset", required=False), own_data_options(*tasks)])


def own_data_options(*tasks: str) -> Decorator:
    declared = {name: about for task in tasks for name, about in _SOURCES[task].items()}
    options = [
        click.option(flag(name), metavar=metavar, help=text)
        if metavar
        else click.option(f"{flag(name)}/--no-{flag(name)[2:]}", default=None, help=text)
        for name, (metavar, text) in declared.items()
    ]
    return stacked(options)


def take_datasets(names: Sequence[str], options: dict[str, Any]) -> list[Dataset]:
    """The named datasets, and then the user's own if any flag gives it. Those flags are removed."""
    own = {
        keyword: options.pop(keyword)
        for declared in _SOURCES.values()
        for keyword in declared
        if keyword in options
    }
    datasets = [find_dataset(name) for name in names]
    if not datasets or any(value is not None for value in own.values()):
        datasets.append(take_dataset(own | {"dataset": None}))
    return datasets


def take_dataset(options: dict[str, Any], task: str | None = None) -> Dataset:
    """Remove the source flags from ``options``, and return the dataset that they name."""
    name = options.pop("dataset")
    keywords = {keyword for declared in _SOURCES.values() for keyword in declared}
    taken = {keyword: options.pop(keyword, None) for keyword in sorted(keywords)}
    given = {keyword: value for keyword, value in taken.items() if value is not None}
    if name is not None:
        if given:
            raise InputError(f"Give a dataset's name or {flag(next(iter(given)))}, not both.")
        dataset = find_dataset(name)
        if task not in (None, dataset.task):
            raise InputError(
                f"{dataset.short_name} is for `roundwise {dataset.task}`, not `{task}`."
            )
        return dataset
    task = task or ("features" if "samples" in given else "nodes")
    if stray := [keyword for keyword in given if keyword not in _SOURCES[task]]:
        raise InputError(f"{flag(stray[0])} does not apply to {task}.")
    if task == "nodes" and given.keys() & {"graph", "table"}:
        with nearest_rows_progress() as progress:
            return read_nodes(**given, progress=progress)
    if task == "features" and given.keys() >= {"graph", "samples"}:
        return read_features(**given)
    own = "--graph or --table" if task == "nodes" else "both --graph and --samples"
    raise InputError(f"Name a dataset (see `roundwise datasets`), or give {own}.")
