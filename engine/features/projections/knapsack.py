"""The exact best subtree of a given size, for a small forest."""

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import compiled


@compiled()
def best_subtree(nodes: Ints, parents: Ints, prizes: Floats, size: int) -> tuple[Ints, Ints]:
    """The nodes and parents of the subtree of at most ``size`` nodes with the most prize.

    ``nodes`` lists children before their ``parents`` (-1 at a root). Several trees can be used
    together, each through its root. Time and memory grow as len(nodes) × size.
    """
    n = len(nodes)
    place = np.empty(len(prizes) + 1, np.int32)
    # best[v, j]: the most prize in j nodes that hang from v, among the children merged so far.
    # share[c, j]: how many of those came from c, when it was merged into its parent.
    best, share = np.empty((n + 1, size + 2)), np.empty((n, size + 2), np.int32)
    reach = np.empty(n + 1, np.int32)
    for index in range(n):
        place[nodes[index]], best[index, 1], reach[index] = index, prizes[nodes[index]], 1
    # All roots hang from a spare node with no prize, which counts as one more.
    place[-1], best[n, 1], reach[n] = n, 0.0, 1

    top, top_size, top_prize = 0, 0, 0.0
    for child in range(n + 1):
        for j in range(1, reach[child] + 1):
            if best[child, j] > top_prize:
                top, top_size, top_prize = child, j, best[child, j]
        if child == n:
            break
        parent = place[parents[child]]
        had = reach[parent]
        reach[parent] = min(had + reach[child], size + (parent == n))
        for j in range(reach[parent], 0, -1):
            most, taken = best[parent, j] if j <= had else -np.inf, 0
            for part in range(max(j - had, 1), min(reach[child], j - 1) + 1):
                prize = best[parent, j - part] + best[child, part]
                if prize > most:
                    most, taken = prize, part
            best[parent, j], share[child, j] = most, taken

    wanted = np.zeros(n + 1, np.int32)
    wanted[top] = top_size
    kept, kept_parents, count = np.empty(size, np.int32), np.empty(size, np.int32), 0
    for child in range(min(top, n - 1), -1, -1):
        parent = place[parents[child]]
        if child != top and wanted[parent]:
            wanted[child] = share[child, wanted[parent]]
            wanted[parent] -= wanted[child]
        if wanted[child]:
            kept[count], kept_parents[count] = nodes[child], -1 if child == top else parents[child]
            count += 1
    return kept[:count], kept_parents[:count]
