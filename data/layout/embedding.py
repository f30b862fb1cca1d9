"""A neighbour embedding of one large component: t-SNE's forces on the graph's own weights.

It is plain NumPy, so that a new user's first picture waits for no compiler.
"""

import numpy as np
from scipy import fft, sparse
from scipy.spatial import KDTree

from ...engine.arrays import Floats
from ...engine.progress import announce
from .mesh import Mesh, Points, jitter

STEPS = 300
MOMENTUM = 0.85
# Attraction starts strong, to sort out the large groups, and eases to let the small ones show.
EXAGGERATION = np.interp(np.arange(STEPS) / STEPS, [0.25, 0.5], [20, 2]).tolist()
PROFILE_SIZE = 24
SIMILAR_NODES = 12
# A smaller component is done in about a second, and says nothing of its progress.
SLOW_NODES = 2000


def embed(adjacency: sparse.csr_array) -> Points:
    """A point for each node, with adjacent and similar nodes close together."""
    weights = sparse.csr_array(adjacency, dtype=np.float32, copy=True)
    # A negative edge only keeps its ends from drifting apart altogether.
    weights.data = np.where(weights.data > 0, 1, 0.01).astype(np.float32)
    profiles = _profiles(weights)
    affinities = _affinities(weights, profiles)
    total_affinity, counts = affinities.sum(axis=1), np.diff(affinities.indptr)
    ends = affinities.indices.astype(np.intp)
    points = _initial_points(affinities, profiles)
    velocity = np.zeros_like(points)
    for step, exaggeration in enumerate(EXAGGERATION):
        if len(points) > SLOW_NODES:
            announce(f"laying out {len(points):,} nodes, {step / STEPS:.0%}")
        gaps = points[ends] - np.repeat(points, counts)
        gaps *= affinities.data / (1 + gaps.real**2 + gaps.imag**2)
        attraction = np.add.reduceat(gaps, affinities.indptr[:-1])
        velocity = (
            MOMENTUM * velocity + (attraction + _repulsion(points) / exaggeration) / total_affinity
        )
        points += velocity
    return points


def _profiles(weights: sparse.csr_array) -> Floats:
    """Unit rows that are alike for nodes of one community: noise, diffused along the edges."""
    degrees = weights.sum(axis=1)
    # Adding to the degrees keeps dangling chains from passing for the main communities.
    scale = sparse.diags_array((degrees + degrees.mean() / 4) ** -0.5)
    diffusion = scale @ weights @ scale
    profiles = np.random.default_rng(1).standard_normal((len(degrees), PROFILE_SIZE), np.float32)
    for _ in range(4):
        for _ in range(10):
            profiles += diffusion @ profiles
        profiles = np.linalg.qr(profiles)[0]
    return profiles / np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-20)


def _affinities(weights: sparse.csr_array, profiles: Floats) -> sparse.csr_array:
    """Half of a node's attraction is to its neighbours, and half to those of nearest profile.

    On edges alone, hubs would draw everything into one ball.
    """
    n = len(profiles)
    # Identical profiles, such as those of a hub's leaves, would all choose the same nodes.
    perturbed = profiles + 1e-3 * np.random.default_rng(2).standard_normal(profiles.shape)
    nearest = np.ravel(KDTree(perturbed).query(perturbed, SIMILAR_NODES, eps=3)[1])
    starts = np.arange(n + 1) * SIMILAR_NODES
    similar = sparse.csr_array((np.full(nearest.size, 1 / SIMILAR_NODES), nearest, starts), (n, n))
    directed = sparse.diags_array(1 / weights.sum(axis=1)) @ weights + similar
    return sparse.csr_array((directed + directed.T) / 4, dtype=np.float32)


def _initial_points(affinities: sparse.csr_array, profiles: Floats) -> Points:
    """The two main axes of the profiles, once averaged over each node's affinities."""
    averaging = sparse.diags_array(1 / affinities.sum(axis=1)) @ affinities
    for _ in range(40):
        profiles = averaging @ profiles
        profiles -= profiles.mean(axis=0)
        profiles /= np.abs(profiles).max().clip(1e-20)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-20)
    y, x = (profiles @ np.linalg.eigh(np.cov(profiles.T))[1][:, -2:]).T
    return (2 * (x + 1j * y) + 0.01 * jitter(len(x))).astype(np.complex64)


def _repulsion(points: Points) -> Points:
    """The repulsion of each point by all others, as a convolution over the mesh."""
    side = 64 if len(points) > 500 else 32
    mesh, padded = Mesh(points, side), 2 * side
    steps = (fft.fftfreq(padded) * padded * mesh.cell).astype(np.float32)
    x, y = steps[:, None], steps
    closeness = 1 / (1 + x**2 + y**2)
    spectrum = np.asarray(fft.fft2(mesh.counts(), (padded, padded)))
    push = np.asarray(fft.ifft2(spectrum * fft.fft2((x + 1j * y) * closeness**2)))
    # The closeness of all pairs, by Parseval's theorem.
    total = np.mean(np.abs(spectrum) ** 2 * np.real(np.asarray(fft.fft2(closeness))))
    return mesh.sample(push[:side, :side]) * (len(points) / total)
