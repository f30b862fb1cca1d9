import numpy as np
from scipy import sparse, fft

P = dict(ex=1.5, early=6, it=300, G=64, tri=1.0, pw=1.0)


def affinities(adjacency):
    ties = sparse.csr_array(adjacency, dtype=np.float32, copy=True)
    ties.data = np.where(ties.data > 0, 1, 0.01).astype(np.float32)
    degree = np.diff(ties.indptr)
    row = np.repeat(np.arange(len(degree)), degree)
    ties.data /= degree[ties.indices] ** P["pw"] / 1
    ties.data /= ties.sum(axis=1)[row]
    return sparse.csr_array((ties + ties.T) / 2)


def start(ties):
    n = ties.shape[0]
    mass = ties.sum(axis=1)[:, None]
    v = np.random.default_rng(0).standard_normal((n, 8))
    for _ in range(60):
        v = (v + ties @ v / mass) / 2
        v -= v.mean(0)
    v /= np.linalg.norm(v, axis=1, keepdims=True)
    v -= v.mean(0)
    u = v @ np.linalg.eigh(v.T @ v)[1][:, -2:]
    z = u[:, 1] + 1j * u[:, 0]
    return (z / z.std()).astype(np.complex64)


def repulsion(z, G):
    low = complex(z.real.min(), z.imag.min())
    cell = max(np.ptp(z.real), np.ptp(z.imag)) / (G - 1.001)
    at = (z - low) / cell
    i, j = at.real.astype(np.intp), at.imag.astype(np.intp)
    a, b = at.real - i.astype(np.float32), at.imag - j.astype(np.float32)
    corners = i * G + j + np.array([0, 1, G, G + 1])[:, None]
    shares = np.stack([(1 - a) * (1 - b), (1 - a) * b, a * (1 - b), a * b])
    mass = np.bincount(corners.ravel(), shares.ravel(), G * G).reshape(G, G).astype(np.float32)
    steps = (fft.fftfreq(2 * G, 1 / (2 * G)) * cell).astype(np.float32)
    offsets = steps[:, None] + 1j * steps
    k = 1 / (1 + steps[:, None] ** 2 + steps**2)
    spectrum = fft.fft2(mass, (2 * G, 2 * G))
    force = fft.ifft2(spectrum * fft.fft2(offsets * k * k))[:G, :G].ravel()
    total = abs(spectrum[:, : G + 1]) ** 2 * fft.rfft2(k).real
    total = (2 * total.sum() - total[:, 0].sum() - total[:, -1].sum()) / (4 * G * G)
    return (force[corners] * shares).sum(0) * (len(z) / total)


def embed(adjacency):
    ties = affinities(adjacency)
    n = ties.shape[0]
    z = start(ties)
    mass = ties.sum(axis=1).astype(np.float32)
    degree = np.diff(ties.indptr)
    idx = ties.indices.astype(np.intp)
    w = ties.data.astype(np.float32)
    v = np.zeros_like(z)
    for step in range(P["it"]):
        ex = float(np.interp(step / P["it"], [0, 0.25, 0.5], [P["early"], P["early"], P["ex"]]))
        gap = z[idx] - np.repeat(z, degree)
        pull = np.add.reduceat(gap * (w / (1 + gap.real**2 + gap.imag**2)), ties.indptr[:-1])
        v = 0.85 * v + (pull + repulsion(z, P["G"]) / ex) / mass
        z = (z + v).astype(np.complex64)
    return z
