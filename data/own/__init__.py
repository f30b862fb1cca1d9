"""The readers of your own data, shared by the page, the command line and Python."""

from .files import Upload
from .limits import LIMITS
from .nodes import preview_nodes, read_nodes
from .reading import FilePreview, Preview

__all__ = ["LIMITS", "FilePreview", "Preview", "Upload", "preview_nodes", "read_nodes"]
