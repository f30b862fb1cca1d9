"""Room for every dot. Distances here are in dot diameters."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from .mesh import Mesh, Points, extent, jitter

AREA_PER_DOT = 1.75
# Dots per unit of area above which they are spread out. Touching dots reach 1.15.
HIGHEST_DENSITY = 1.25
SPREADING_STEPS = 80
SEPARATION_STEPS = 40


def spread(points: Points) -> Points:
    """An embedding scaled to give its dots room, with outliers pulled in and density evened."""
    points = points.astype(complex) - points.mean()
    radii = np.abs(points)
    radii /= np.quantile(radii, 0.9)
    capped = np.where(radii > 1, 1 + 0.2 * np.tanh((radii - 1) / 0.2), radii)
    size = np.sqrt(len(points) * AREA_PER_DOT / np.pi)
    points = size * capped * np.exp(1j * np.angle(points)) + 0.05 * jitter(len(points))
    for cell in np.geomspace(max(size / 12, 1), 1, SPREADING_STEPS):
        points += _spreading_step(points, cell)
    return points - _enclosing_centre(points)


def separate(points: Points) -> Points:
    """The points after those that overlap have pushed one another apart."""
    points = points + 0.05 * jitter(len(points))
    velocity = np.zeros_like(points)
    for _ in range(SEPARATION_STEPS):
        tree = KDTree(np.column_stack([points.real, points.imag]), balanced_tree=False)
        one, other = tree.query_pairs(1, output_type="ndarray").T
        gaps = points[one] - points[other]
        pushes = (np.exp(1j * np.angle(gaps)) - gaps) / 2
        force = np.zeros_like(points)
        np.add.at(force, one, pushes)
        np.add.at(force, other, -pushes)
        velocity = 0.6 * velocity + 0.7 * force / np.abs(force).clip(1)
        points += velocity
    return points


def _spreading_step(points: Points, cell: float) -> Points:
    """A step from high density to low. It varies smoothly, so neighbours stay neighbours."""
    margin = 3
    mesh = Mesh(points, int(extent(points) / cell) + 2 * margin + 2, margin)
    density = ndimage.gaussian_filter(mesh.counts(), 0.8) / mesh.cell**2
    excess = ndimage.gaussian_filter(np.log((density / HIGHEST_DENSITY).clip(1)), 0.8)
    along_x, along_y = np.gradient(excess)
    return -mesh.cell * mesh.sample(np.asarray(along_x + 1j * along_y, complex))


def _enclosing_centre(points: Points) -> complex:
    """Near enough the centre of the smallest circle around the points (Bădoiu and Clarkson)."""
    centre = points.mean()
    for step in range(2, 100):
        centre += (points[np.abs(points - centre).argmax()] - centre) / step
    return complex(centre)
