"""The readers of your own data, shared by the page, the command line and Python."""

from .examples import Example, example_files
from .features import preview_features, read_features
from .files import Upload
from .limits import LIMITS
from .nodes import preview_nodes, read_nodes
from .reading import FilePreview, Preview

__all__ = [
    "LIMITS",
    "Example",
    "FilePreview",
    "Preview",
    "Upload",
    "example_files",
    "preview_features",
    "preview_nodes",
    "read_features",
    "read_nodes",
]
