"""From the names that samples give their features to a graph's nodes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np
import pandas as pd

from ....engine.arrays import Ints
from ....engine.errors import InputError
from ....engine.graph import Graph
from ..names import TEXT, match_names
from ..phrases import counted, examples, quoted
from ..reading import Preview
from ..tables.sources import read_table
from ..tables.table import Table, flags
from .choices import FeatureChoices

_VERSIONED = r"^(ENS[A-Z]*[0-9]{11})\.[0-9]+$"
# The ids of STRING, KEGG and Entrez, which say nothing to a reader.
_SERIAL = r"[0-9]+\.[A-Za-z].*|[a-z]+:[0-9]+|[0-9]+"
_COLUMNS_TRIED = 30


@dataclass(frozen=True, eq=False)
class Naming:
    """Finds the nodes of ``graph``, which came from ``title``.

    ``mapped`` has the node that the file ``mapping`` gives each name, by the name's key.
    """

    graph: Graph
    title: str
    mapping: str = ""
    mapped: Mapping[str, int] = field(default_factory=dict, repr=False)

    def nodes(self, names: Sequence[str], note: Callable[[str], None] = lambda _: None) -> Ints:
        """Each name's node, or -1: by the mapping, else as spelled, else without its version."""
        wanted, own = pd.Series(names, dtype=TEXT), self.graph.names

        def noted(places: Ints, how: str) -> None:
            if len(
                found := [at for at in places[nodes[places] >= 0] if names[at] != own[nodes[at]]]
            ):
                pairs = ", ".join(
                    f"{quoted(names[at])} as {quoted(own[nodes[at]])}" for at in found[:3]
                )
                note(f"Matched {counted(len(found), 'name')} {how}: {pairs}.")

        nodes = np.full(len(names), -1)
        if self.mapped:
            nodes[:] = [self.mapped.get(key, -1) for key in _keys(wanted).tolist()]
            noted(np.arange(len(nodes)), f"through {self.mapping}")
        free = np.flatnonzero(nodes < 0)
        nodes[free] = match_names(wanted.iloc[free], own, note)
        if len(free := np.flatnonzero(nodes < 0)):
            nodes[free] = _places(_unversioned(wanted.iloc[free]), _unversioned(own))
            noted(free, "apart from the Ensembl version")
        return nodes


def read_mapping(
    naming: Naming, features: Sequence[str], choices: FeatureChoices, preview: Preview
) -> Naming:
    """``naming`` with the mapping file's pairs. Some of ``features`` are the samples' names.

    A graph of serial numbers takes the samples' names, and keeps its own as further ones.
    """
    source = choices.rename
    if isinstance(source, Mapping):
        source = pd.DataFrame(list(source.items()), columns=pd.Index(["from", "to"]))
    table = read_table(source, preview, "The mapping")
    wanted, nodes = _keys(features), _keys(naming.graph.names)
    if not _keys(table.row(0)).isin(pd.concat([wanted, nodes])).any():
        table = table.under_header()
    roles = preview.show(table, "rename_from", "rename_to")
    ends = _usual_ends(table, wanted, nodes, choices)
    source_column = roles.need("rename_from", choices.rename_from, lambda: ends[0])
    node_column = roles.need("rename_to", choices.rename_to, lambda: ends[1])
    names, paired = table.column(source_column), table.column(node_column)
    pairs = pd.DataFrame({"key": _keys(names), "node": _places(_keys(paired), nodes)})
    if not (joins := flags(pairs["node"] >= 0) & flags(names != "")).any():
        raise InputError(
            f"{table.name} does not name the nodes of {naming.title}. It pairs "
            f"{examples(names, 2)} with {examples(paired, 2)}, and the nodes are "
            f"{examples(naming.graph.names, 3)}."
        )
    pairs["name"] = _places(pairs["key"], wanted)
    if not (joins & flags(pairs["name"] >= 0)).any():
        raise InputError(
            f"{table.name} pairs no feature of the samples with a node. It pairs "
            f"{examples(names, 2)} with {examples(paired, 2)}, and the samples have "
            f"{examples(features, 3)}."
        )
    # STRING lists a pair once for each database that knows it, so the commonest is the best.
    votes = pairs.iloc[joins].value_counts().reset_index()
    votes = votes.iloc[flags(votes["count"] == votes.groupby("key")["count"].transform("max"))]
    torn = flags(votes["key"].duplicated(keep=False))
    if len(lost := votes["name"].iloc[torn & flags(votes["name"] >= 0)].unique()):
        preview.noting(table.name)(
            f"Did not use {counted(len(lost), 'name')} that it pairs with several nodes: "
            f"{examples(features[at] for at in lost)}."
        )
    votes = votes.iloc[~torn]
    used = votes.iloc[flags(votes["name"] >= 0)]
    graph, readable = naming.graph, [features[at] for at in used["name"]]
    if _serial(graph.names) and readable and not _serial(readable):
        # Another gene's name may be an old alias of this one, and must not be averaged in.
        rivals = used.index[used["count"] < used.groupby("node")["count"].transform("max")]
        votes, used = votes.drop(rivals), used.drop(rivals).drop_duplicates("node")
        taken = set(graph.names)
        better = {node: features[at] for node, at in zip(used["node"], used["name"], strict=True)}
        better = {node: name for node, name in better.items() if name not in taken}
        graph = replace(graph, names=tuple(better.get(*each) for each in enumerate(graph.names)))
        node = next(iter(better), 0)
        preview.noting(table.name)(
            f"Renamed {counted(len(better), 'node')} of {naming.title} as the samples do, such as "
            f"{quoted(naming.graph.names[node])} to {quoted(graph.names[node])}."
        )
    mapped = (
        dict(zip(nodes.tolist(), range(len(nodes)), strict=True))
        if graph is not naming.graph
        else {}
    )
    mapped |= zip(votes["key"].tolist(), votes["node"].tolist(), strict=True)
    return Naming(graph, naming.title, table.name, mapped)


def _usual_ends(
    table: Table, features: pd.Series, nodes: pd.Series, choices: FeatureChoices
) -> tuple[int, int]:
    """The two columns that name the most features and the most nodes, unless they are given."""
    given = [
        table.find(name) if name else None for name in (choices.rename_from, choices.rename_to)
    ]
    named = {}
    for column in {*range(min(table.width, _COLUMNS_TRIED)), *given} - {None}:
        keys = _keys(table.column(column).unique())
        named[column] = [int((_places(side, keys) >= 0).sum()) for side in (features, nodes)]
    pairs = [
        pair
        for pair in permutations(sorted(named), 2)
        if all(chosen in (None, column) for chosen, column in zip(given, pair, strict=True))
    ]
    if not pairs:
        raise InputError(
            f"{table.name} needs two different columns: the samples' names and the graph's."
        )
    return max(pairs, key=lambda pair: sorted((named[pair[0]][0], named[pair[1]][1])))


def _serial(names: Sequence[str]) -> bool:
    return bool(flags(pd.Series(names, dtype=TEXT).str.fullmatch(_SERIAL)).mean() > 0.5)


def _unversioned(names: Sequence[str] | pd.Series) -> pd.Series:
    return pd.Series(names, dtype=TEXT).str.replace(_VERSIONED, r"\1", regex=True)


def _keys(names: Sequence[str] | pd.Series) -> pd.Series:
    """Names as a mapping file matches them: in any letter case, and of any version."""
    return _unversioned(pd.Series(names, dtype=TEXT).str.upper())


def _places(wanted: pd.Series, names: pd.Series) -> Ints:
    """Where each of ``wanted`` first stands among ``names``, or -1."""
    codes = pd.concat([names, wanted], ignore_index=True).factorize()[0]
    firsts = np.unique(codes[: len(names)], return_index=True)[1]
    return np.append(firsts, -1)[np.minimum(codes[len(names) :], len(firsts))]
