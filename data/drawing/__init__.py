"""Graphs and shapes drawn by hand, and the names that carry them."""

from .graph import GraphDrawing
from .names import Drawing, drawing_named, name_of
from .shape import ShapeDrawing

__all__ = ["Drawing", "GraphDrawing", "ShapeDrawing", "drawing_named", "name_of"]
