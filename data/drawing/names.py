"""A drawing as a name that fits in a link: ``drawn-<kind>-<version>-<content>-<check>``.

The content is the drawing's bytes in URL-safe base 64, unpadded. The check is the CRC-32 of all
before its dash, in eight hexadecimal digits. Each drawing has exactly one name.
"""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from ...engine.errors import InputError
from ..dataset import DRAWN
from .graph import GraphDrawing
from .shape import ShapeDrawing

Drawing = GraphDrawing | ShapeDrawing

VERSION = 1
#: The length of the largest graph's name.
LONGEST_NAME = 1838

_KINDS = {kind.kind: kind for kind in (GraphDrawing, ShapeDrawing)}
_PARTS = re.compile(rf"{DRAWN}([a-z]+)-(\d+)-([\w-]*)-([0-9a-f]{{8}})", re.ASCII)
_DAMAGED = "This drawing is damaged: part of its link is missing or changed. Copy all of it again."


def name_of(drawing: Drawing) -> str:
    """
    >>> name_of(GraphDrawing())
    'drawn-graph-1-AA-a5252fce'
    """
    content = urlsafe_b64encode(drawing.to_bytes()).decode().rstrip("=")
    checked = f"{DRAWN}{drawing.kind}-{VERSION}-{content}"
    return f"{checked}-{_check(checked)}"


def drawing_named(name: str) -> Drawing:
    """The drawing that :func:`name_of` gave this name."""
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"This drawing is too large: it has {len(name):,} characters, and the limit is "
            f"{LONGEST_NAME:,}."
        )
    parts = _PARTS.fullmatch(name)
    if not parts or parts[4] != _check(name.rpartition("-")[0]):
        raise InputError(_DAMAGED)
    kind, version, content, _ = parts.groups()
    if kind not in _KINDS or int(version) > VERSION:
        raise InputError("This drawing is from a newer Roundwise. Upgrade to open it.")
    if len(content) % 4 == 1:
        raise InputError(_DAMAGED)
    try:
        drawing = _KINDS[kind].from_bytes(urlsafe_b64decode(f"{content}=="))
    except InputError as error:
        raise InputError(f"This drawing cannot be opened. {error}") from None
    if name_of(drawing) != name:
        raise InputError(_DAMAGED)
    return drawing


def _check(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
