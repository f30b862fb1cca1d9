"""The two gene graphs, and KEGG's pathways on them. Each file is parsed once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ...engine.arrays import Ints
from ...engine.graph import Graph
from ..downloads import fetch

PATHWAYS_FILE = "kegg_2016_pathways.gmt"
INTERACTIONS_FILE = "irefindex14_interactome.tsv"
RELATIONS_FILE = "kegg_pathfindr.sif"

# KEGG numbers its metabolic pathways below this.
FIRST_NON_METABOLIC = "hsa02000"


@dataclass(frozen=True)
class Pathway:
    """A KEGG pathway: ``hsa05213``, ``Endometrial cancer (hsa05213)``, and its gene symbols."""

    id: str
    title: str
    genes: frozenset[str]


@dataclass(frozen=True, eq=False)
class GeneGraph:
    """A graph whose nodes are named by gene symbols."""

    graph: Graph

    @cached_property
    def groups(self) -> dict[str, Ints]:
        """The nodes of each pathway that has any here, by the pathway's title."""
        node_of = {gene: node for node, gene in enumerate(self.graph.names)}
        return {
            pathway.title: np.array(sorted(node_of[gene] for gene in present))
            for pathway in pathways().values()
            if (present := pathway.genes & node_of.keys())
        }

    def pathway_titles(self) -> dict[str, str]:
        """The titles of those pathways, by id."""
        return {key: each.title for key, each in pathways().items() if each.title in self.groups}


def rows_of(file: str) -> list[list[str]]:
    """The fields of a downloaded tab-separated file."""
    return [line.split("\t") for line in fetch(file).read_text(encoding="utf-8").splitlines()]


@cache
def pathways() -> dict[str, Pathway]:
    """Every pathway by id, in order of title."""
    found = []
    for heading, _, *genes in rows_of(PATHWAYS_FILE):
        name, key = heading.split(" Homo sapiens ")
        found.append(Pathway(key, f"{name} ({key})", frozenset(filter(None, genes))))
    return {each.id: each for each in sorted(found, key=lambda each: each.title.casefold())}


@cache
def interactions() -> GeneGraph:
    """iRefIndex's protein interactions among the genes of KEGG's non-metabolic pathways."""
    rows = rows_of(INTERACTIONS_FILE)[1:]
    wanted = {
        gene
        for key, each in pathways().items()
        if key >= FIRST_NON_METABOLIC
        for gene in each.genes
    }
    genes = wanted & {gene for row in rows for gene in row[:2]}
    links = [(one, other, 1 / float(cost)) for one, other, cost in rows if {one, other} <= genes]
    return _join(genes, links)


@cache
def relations() -> GeneGraph:
    """The relations between genes that KEGG's own pathway maps draw."""
    links = [(one, other, 1.0) for one, _, other in rows_of(RELATIONS_FILE)]
    return _join({gene for link in links for gene in link[:2]}, links)


def _join(genes: Iterable[str], links: list[tuple[str, str, float]]) -> GeneGraph:
    node_of = {gene: node for node, gene in enumerate(sorted(genes))}
    edges = [(node_of[one], node_of[other]) for one, other, _ in links]
    return GeneGraph(Graph.from_edges(edges, [link[2] for link in links], names=list(node_of)))
