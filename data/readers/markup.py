"""The check that all XML passes before it is parsed."""

import io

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
