"""Reads the elements of a XAML file, with their lines. Entities are never expanded."""

import re
from typing import Final, NamedTuple
from xml.parsers import expat

_LANGUAGES: Final = re.compile(r"http://schemas\.microsoft\.com/winfx/200[69]/xaml ")
# What is in a template is made anew for each use of it, so it has no field.
_TEMPLATE: Final = re.compile(r"\w*Template")


class Element(NamedTuple):
    line: int
    namespace: str
    tag: str
    attributes: dict[str, str]
    """Those of the XAML language start with `x:`, whatever prefix the file gives them."""
    is_in_template: bool
    prefixes: dict[str, str]
    """The XML namespaces that the file declares."""
    text: list[str]


class XamlError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def read_elements(text: str) -> list[Element]:
    """In order, so the root is first."""
    elements, around, prefixes = list[Element](), list[Element](), dict[str, str]()
    parser = expat.ParserCreate(namespace_separator=" ")

    def start(name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = _LANGUAGES.sub("x:", name).rpartition(" ")
        named = {_LANGUAGES.sub("x:", key): value for key, value in attributes.items()}
        is_in_template = any(
            outer.is_in_template or _TEMPLATE.fullmatch(outer.tag) for outer in around[-1:]
        )
        line = parser.CurrentLineNumber
        around.append(Element(line, namespace, tag, named, is_in_template, prefixes, []))
        elements.append(around[-1])

    def refuse(*_: object) -> None:
        raise XamlError(parser.CurrentLineNumber, "XML document types and entities are not allowed")

    parser.StartDoctypeDeclHandler = refuse
    parser.StartNamespaceDeclHandler = lambda prefix, uri: prefixes.setdefault(
        prefix or "", uri or ""
    )
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: around.pop()
    parser.CharacterDataHandler = lambda data: around[-1].text.append(data)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise XamlError(error.lineno, f"not valid XML: {expat.ErrorString(error.code)}") from error
    return elements
