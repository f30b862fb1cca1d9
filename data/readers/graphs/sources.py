"""Any source of a graph, sent to the reader of its format."""

import re
import sys

import numpy as np
import pandas as pd
from scipy import sparse

from ....engine.errors import InputError
from ..files import ZIP, Upload, archive_members, open_file, suffix_of
from ..limits import check_limit
from ..markup import root_tag
from ..phrases import quoted
from ..reading import Preview
from ..tables.frames import frame_table
from ..tables.sources import file_table
from .edge_tables import table_network
from .matrices import matrix_network, read_matrix_market, read_npy, read_npz
from .network import GraphChoices, Network
from .networkx_formats import networkx_network, parse_network
from .pathways import read_kgml, read_sif

# A table may start with "<b>" or "graph", so the content must be plain about its format.
_XML = re.compile(rb"\W{0,9}<(\?xml|!DOCTYPE|!--|graphml|gexf|pathway)\b")
_GML = re.compile(rb"(?m)^(\xef\xbb\xbf)?[ \t]*graph\s*\[\s")
_MATRIX_MARKET = re.compile(rb"\W{0,9}%MatrixMarket")
_BULKY = "bytes of XML, GML or workbook"


def read_network(source: object, choices: GraphChoices, preview: Preview) -> Network:
    # NetworkX is slow to import, and whoever holds one of its graphs has imported it already.
    if "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph):
        return networkx_network(
            str(getattr(source, "name", "") or "The graph"), source, choices, preview
        )
    if sparse.issparse(source) or isinstance(source, np.ndarray):
        return matrix_network("The matrix", source)
    if isinstance(source, pd.DataFrame):
        if len(source) > 2 and source.index.equals(source.columns):
            source = source.rename_axis("node")
        return table_network(frame_table(source, "The edge table"), choices, preview)
    return _file_network(open_file(source), choices, preview)


def _file_network(file: Upload, choices: GraphChoices, preview: Preview) -> Network:
    suffix, start = suffix_of(file), file.content[:4096]
    if start.startswith(ZIP):
        if any(member.endswith(".npy") for member in archive_members(file, "bytes")):
            return read_npz(file)
    elif start.startswith(b"\x93NUMPY"):
        return matrix_network(file.name, read_npy(file))
    elif suffix in (".graphml", ".gexf", ".kgml", ".xml") or _XML.match(start):
        return _xml_network(file, choices, preview)
    elif suffix == ".gml" or _GML.search(start):
        check_limit(file.name, len(file.content), _BULKY, "Export the edges as CSV.")
        network = parse_network(file, "GML")
        return networkx_network(file.name, network, choices, preview, keyed_by_number=True)
    elif suffix == ".mtx" or _MATRIX_MARKET.match(start):
        return read_matrix_market(file)
    elif suffix == ".sif":
        return read_sif(file, preview.noting(file.name))
    elif suffix in (".json", ".net", ".dot", ".gv", ".pkl", ".pickle", ".gpickle", ".gephi"):
        raise InputError(f"{file.name}: {suffix} files are not read. Export GraphML or CSV.")
    return table_network(file_table(file, preview), choices, preview)


def _xml_network(file: Upload, choices: GraphChoices, preview: Preview) -> Network:
    check_limit(file.name, len(file.content), _BULKY, "Export the edges as CSV.")
    file = Upload(file.name, file.content.lstrip())
    tag = root_tag(file)
    if tag == "pathway":
        return read_kgml(file, preview.noting(file.name))
    if kind := {"graphml": "GraphML", "gexf": "GEXF"}.get(tag):
        return networkx_network(file.name, parse_network(file, kind), choices, preview)
    raise InputError(
        f"{file.name} is XML with the root {quoted(tag)}. Export GraphML, GEXF or KGML."
    )
