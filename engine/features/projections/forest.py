"""A maximum spanning forest in linear time."""

import numpy as np
from numba import njit

from ...arrays import Floats, Ints

# Edges are ranked by the leading bits of a float32: 64 steps to an octave, over 32 octaves.
DROPPED_BITS = 17
RANKS = 2048
BITS_OF_TWO = 0x40000000


@njit(cache=True, nogil=True)
def rank_edges(sizes: Floats, edges: Ints, strengths: Floats) -> Ints:
    """Edge numbers by falling strength × (size of one end + size of the other), to within 2%.

    ``sizes`` and ``strengths`` lie between 0 and 1.
    """
    scores = np.empty(len(edges), np.float32)
    for edge in range(len(edges)):
        scores[edge] = (sizes[edges[edge, 0]] + sizes[edges[edge, 1]]) * strengths[edge]
    ranks, starts = scores.view(np.uint32), np.zeros(RANKS, np.uint32)
    for edge in range(len(edges)):
        ranks[edge] = min((BITS_OF_TWO - ranks[edge]) >> DROPPED_BITS, RANKS - 1)
    for rank in ranks:
        starts[rank] += 1
    total = 0
    for rank in range(RANKS):
        starts[rank], total = total, total + starts[rank]
    ranked = np.empty(len(edges), np.uint32)
    for edge in range(len(edges)):
        rank = ranks[edge]
        slot = starts[rank]
        ranked[slot], starts[rank] = edge, slot + 1
    return ranked


@njit(cache=True, nogil=True)
def spanning_forest(
    n_nodes: int, edges: Ints, ranked: Ints, costs: Floats
) -> tuple[Ints, Ints, Floats]:
    """Kruskal's forest over the ``ranked`` edges, rooted, with children before their parents.

    Returns the nodes in that order, the place of each one's parent in it, and the cost of the
    edge to that parent. A root's parent is the spare place ``n_nodes``, at infinite cost.
    """
    # Each node names its tree, whose nodes form a ring. A join renames the smaller tree, so the
    # commonest case, an edge within one tree, takes a single comparison.
    tree, following = np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.uint32)
    for node in range(n_nodes):
        tree[node] = following[node] = node
    tree_size, degree = np.ones(n_nodes, np.int32), np.zeros(n_nodes, np.int32)
    # The XOR of a node's edges in the forest: once it is a leaf, this is its one edge.
    link = np.zeros(n_nodes, np.uint32)
    for edge in ranked:
        one, other = edges[edge, 0], edges[edge, 1]
        a, b = tree[one], tree[other]
        if a == b:
            continue
        smaller = a if tree_size[a] < tree_size[b] else b
        larger, member = a ^ b ^ smaller, smaller
        for _ in range(tree_size[smaller]):
            tree[member], member = larger, following[member]
        tree_size[larger] += tree_size[smaller]
        following[a], following[b] = following[b], following[a]
        for end in (one, other):
            degree[end] += 1
            link[end] ^= edge

    nodes, parents = np.empty(n_nodes + 1, np.uint32), np.empty(n_nodes, np.uint32)
    link_costs, place = np.empty(n_nodes), np.empty(n_nodes + 1, np.uint32)
    place[n_nodes], queued = n_nodes, 0
    for node in range(n_nodes):
        nodes[queued] = node
        queued += degree[node] <= 1
    for index in range(n_nodes):
        node = nodes[index]
        place[node] = index
        if degree[node] == 0:
            parents[index], link_costs[index] = n_nodes, np.inf
            continue
        edge = link[node]
        parent = edges[edge, 0] ^ edges[edge, 1] ^ node
        parents[index], link_costs[index] = parent, costs[edge]
        link[parent] ^= edge
        degree[parent] -= 1
        nodes[queued] = parent
        queued += degree[parent] == 1
    for index in range(n_nodes):
        parents[index] = place[parents[index]]
    return nodes[:n_nodes], parents, link_costs
