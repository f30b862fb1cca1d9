import numpy as np
from scipy.spatial import KDTree

S = dict(fill=0.4, it=60)


def spread(z):
    n = len(z)
    z = z.astype(complex)
    z = z - z.mean()
    r = abs(z)
    edge = np.quantile(r, 0.9)
    z = z / r * np.where(r > edge, 1 + 0.25 * np.tanh((r / edge - 1) / 0.25), r / edge)
    z *= np.sqrt(n / S["fill"] * 0.866 / np.pi) / 1.15
    z += 0.3 * np.exp(2.4j * np.arange(n))
    v = 0
    for _ in range(S["it"]):
        a, b = (
            KDTree(np.column_stack([z.real, z.imag]), balanced_tree=False)
            .query_pairs(1, output_type="ndarray")
            .T
        )
        gap = z[a] - z[b]
        push = gap * (1 / (abs(gap) + 1e-9) - 1) / 2
        f = np.zeros(n, complex)
        np.add.at(f, a, push)
        np.add.at(f, b, -push)
        v = 0.7 * v + f / np.maximum(1, abs(f))
        z += v * 0.7
    return z - complex(z.real.min() + z.real.max(), z.imag.min() + z.imag.max()) / 2
