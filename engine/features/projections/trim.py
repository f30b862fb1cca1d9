"""Cutting a forest down to size."""

import heapq

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import compiled


@compiled()
def trim(
    nodes: Ints, links: Ints, charges: Floats, prizes: Floats, limit: int
) -> tuple[Ints, Ints]:
    """Drop a forest's weakest leaves until at most ``limit`` nodes stay, and root what is left.

    ``links`` (k, 2) are the forest's edges and ``charges`` (k,) their prices. A leaf is worth its
    prize less its link's charge. Leaves with no prize always go. Returns the nodes and their
    parents.
    """
    degree = np.zeros(len(prizes), np.int32)
    # The XOR of a node's links: once it is a leaf, this is its one link.
    link_of = np.zeros(len(prizes), np.int32)
    for link in range(len(links)):
        for node in (links[link, 0], links[link, 1]):
            degree[node] += 1
            link_of[node] ^= link

    def worth(leaf: int) -> float:
        if prizes[leaf] == 0:
            return -np.inf
        return prizes[leaf] - (charges[link_of[leaf]] if degree[leaf] else 0.0)

    leaves = [(worth(node), np.int64(node)) for node in nodes if degree[node] <= 1]
    heapq.heapify(leaves)
    kept, parents = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32)
    left, count = len(nodes), 0
    # Peeling goes on after the forest fits, since each leaf's last neighbour is its parent.
    while leaves:
        _, leaf = heapq.heappop(leaves)
        parent = -1
        if degree[leaf]:
            link = link_of[leaf]
            parent = links[link, 0] + links[link, 1] - leaf
            degree[parent] -= 1
            link_of[parent] ^= link
            if degree[parent] == 1:
                heapq.heappush(leaves, (worth(parent), np.int64(parent)))
        if count == 0 and (left > limit or prizes[leaf] == 0):
            left -= 1
        else:
            kept[count], parents[count] = leaf, parent
            count += 1
    return kept[:count], parents[:count]
