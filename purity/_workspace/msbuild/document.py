"""Reads the XML of project and solution files. Entities are never expanded."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from purity._errors import InputError
from purity._workspace.text import read_source


def read_document(path: str, root_tag: str) -> Element:
    """Parse a file and drop its namespaces. Raises `InputError` if it is damaged."""
    try:
        # Decoded first, because editors often leave a declaration that names another encoding.
        root: Element = fromstring(read_source(Path(path)).lstrip(), forbid_dtd=True)
    except DefusedXmlException as error:
        raise InputError(f"{path}: XML document types and entities are not allowed") from error
    except ParseError as error:
        raise InputError(f"{path}: not valid XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_tag:
        raise InputError(f"{path}: the root element is <{root.tag}>, not <{root_tag}>")
    return root
