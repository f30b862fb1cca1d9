"""The readers of your own data, shared by the page, the command line and Python."""

from typing import TYPE_CHECKING

from ..lazy import lazy_exports

if TYPE_CHECKING:
    from .examples import Example, example_files
    from .features import preview_features, read_features
    from .files import Upload
    from .limits import LIMITS
    from .nodes import preview_nodes, read_nodes
    from .reading import FilePreview, Preview
else:
    # The dashboard's first picture waits for neither the readers nor pandas.
    __getattr__ = lazy_exports(
        __name__,
        {
            ".examples": ("Example", "example_files"),
            ".features": ("preview_features", "read_features"),
            ".files": ("Upload",),
            ".limits": ("LIMITS",),
            ".nodes": ("preview_nodes", "read_nodes"),
            ".reading": ("FilePreview", "Preview"),
        },
    )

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


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
