"""The check that all XML passes before it is parsed, and its elements one at a time."""

import io
import re
from collections.abc import Container, Iterator
from itertools import islice
from xml.etree.ElementTree import Element, iterparse

from defusedxml import DefusedXmlException, ElementTree

from ...engine.errors import InputError
from .files import Upload, parsing


def root_tag(file: Upload) -> str:
    """The root element's name. Entities, which can only be declared before it, are refused.

    A DOCTYPE that only points to a DTD, as KGML's does, is ignored: nothing fetches it.
    """
    with parsing(file.name, "XML"):
        try:
            _, root = next(ElementTree.iterparse(io.BytesIO(file.content), events=("start",)))
        except DefusedXmlException as error:
            raise InputError(
                f"{file.name} declares XML entities, which are never resolved. "
                "Remove its DOCTYPE, and write out the text that they stand for."
            ) from error
    return root.tag.rpartition("}")[2]


def elements(file: Upload, whole: Container[str]) -> Iterator[Element]:
    """Each element as it ends, under its name without a namespace.

    Those named in ``whole`` come with all that is inside them. The others come emptied, so the
    document is never in memory at once. The file must have passed :func:`root_tag`.
    """
    above: list[Element] = []
    names: dict[str, str] = {}
    held = None
    for event, element in iterparse(io.BytesIO(file.content), events=("start", "end")):
        if event == "start":
            tag = element.tag
            tag = element.tag = names.get(tag) or names.setdefault(tag, tag.rpartition("}")[2])
            if held is None:
                above.append(element)
                held = element if tag in whole else None
        elif held is None or element is held:
            held = None
            yield above.pop()
            if above:
                del above[-1][:]


def declarations(file: Upload, tag: str) -> Iterator[Element]:
    """The elements of that name, wherever they stand. Parsing stops after the last."""
    # Without its NULs, a tag in UTF-16 reads as one in UTF-8.
    starts = re.finditer(rf"{tag}[\s/>]".encode(), content := file.content.replace(b"\0", b""))
    most = sum(content[found.start() - 1] in b"<:" for found in starts)
    return islice((each for each in elements(file, [tag]) if each.tag == tag), most)
