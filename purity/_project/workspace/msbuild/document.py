"""Reads the XML of project and solution files. Entities are never expanded."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from purity._base.errors import InputError
from purity._project.workspace.text import read_source


def read_document(path: str, root_tag: str) -> Element:
    """Parse a file and drop its namespaces. Raises `InputError` if it is damaged."""

    def refuse(*_: object) -> None:
        raise InputError(f"{path}: XML document types and entities are not allowed")

    builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator="}")
    # Only a document type can declare an entity, and expat stops at a handler that raises.
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = builder.start
    parser.CharacterDataHandler = builder.data
    parser.EndElementHandler = builder.end
    try:
        # Decoded first, because editors often leave a declaration that names another encoding.
        parser.Parse(read_source(Path(path)).lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"{path}: not valid XML: {error}") from error
    root = builder.close()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_tag:
        raise InputError(f"{path}: the root element is <{root.tag}>, not <{root_tag}>")
    return root
