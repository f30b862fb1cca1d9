"""The quick projection."""

import numpy as np
from numba import njit

from ...arrays import Floats
from .base import Projection, Support, size_limit
from .trim import trim


class TreeProjection(Projection):
    def select(self, prizes: Floats) -> Support:
        a = self.graph.adjacency
        nodes, links = _best(prizes, np.argsort(-prizes), a.indptr, a.indices, self.sparsity)
        return Support(*trim(nodes, links, np.zeros(len(links)), prizes, size_limit(self.sparsity)))


@njit(cache=True, nogil=True)
def _best(prizes, ranked, indptr, indices, size):
    p = len(prizes)
    root = np.full(p, -1)
    degree, other = np.zeros(p, np.int64), np.zeros(p, np.int64)
    via = np.full(p, -1)
    touched = np.empty(p, np.int64)
    for u in ranked:
        n = 0
        for k in range(indptr[u], indptr[u + 1]):
            v = r = indices[k]
            if root[v] < 0:
                continue
            while root[r] != r:
                root[r] = root[root[r]]
                r = root[r]
            if via[r] < 0:
                touched[n] = r
                n += 1
                via[r] = v
            elif prizes[v] > prizes[via[r]]:
                via[r] = v
        root[u] = touched[0] if n else u
        for r in touched[:n]:
            v = via[r]
            via[r] = -1
            root[r] = root[u]
            degree[u] += 1
            degree[v] += 1
            other[u] ^= v
            other[v] ^= u
    order, n = np.empty(p, np.int64), 0
    for u in range(p):
        while degree[u] == 1:
            v = other[u]
            degree[u] = -1
            order[n] = u
            n += 1
            degree[v] -= 1
            other[v] ^= u
            u = v
    for u in range(p):
        if degree[u] == 0:
            other[u] = -1
            order[n] = u
            n += 1
    low, high = 0.0, prizes[ranked[0]]
    nodes, links, count = np.empty(p, np.int32), np.empty((p, 2), np.int64), 0
    for step in range(17):
        price = low if step == 16 else (low + high) / 2
        value = prizes - price
        for u in order:
            if other[u] >= 0 and value[u] > 0:
                value[other[u]] += value[u]
        top = np.argmax(value)
        chosen = np.zeros(p, np.bool_)
        chosen[top], nodes[0], count = True, top, 1
        for u in order[::-1]:
            if other[u] >= 0 and chosen[other[u]] and value[u] > 0:
                chosen[u], nodes[count] = True, u
                links[count - 1, 0], links[count - 1, 1] = u, other[u]
                count += 1
        if size <= count <= size + size // 10:
            break
        if count > size:
            low = price
        else:
            high = price
    return nodes[:count], links[: count - 1]
