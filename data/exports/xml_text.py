"""Text that XML can hold."""

import re

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    """``text``, with a replacement character for each that no XML file may contain."""
    return _NOT_XML.sub("\ufffd", text)
