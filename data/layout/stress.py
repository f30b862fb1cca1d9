import numpy as np


def stress_layouts(weights):
    count, size, _ = weights.shape
    d = np.where(weights > 0, 1.0, np.inf)
    d = np.where(weights < 0, 3.0, d)
    d[:, range(size), range(size)] = 0
    for via in range(size):
        d = np.minimum(d, d[:, :, via, None] + d[:, None, via, :])
    d = np.where(weights < 0, 3.0, d)
    sq = d**2
    sq = sq - sq.mean(1, keepdims=True)
    sq = sq - sq.mean(2, keepdims=True)
    val, vec = np.linalg.eigh(-sq / 2)
    axes = vec[:, :, -2:] * np.sqrt(val[:, None, -2:].clip(0))
    z = axes[..., 1] + 1j * axes[..., 0] + 0.05 * np.exp(2.4j * np.arange(size))
    w = np.divide(1, d**2, out=np.zeros_like(d), where=d > 0)
    for _ in range(150):
        gap = z[:, :, None] - z[:, None, :]
        z = (z + (w * (z[:, None, :] + d * gap / (abs(gap) + 1e-9))).sum(2) / w.sum(2)) / 2
    return 1.3 * (z - z.mean(1, keepdims=True))
