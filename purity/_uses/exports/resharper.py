"""External annotations, which give ReSharper and Rider `[Pure]` for a compiled assembly."""

import re
from collections.abc import Iterable
from typing import Final
from xml.etree import ElementTree

from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Accessibility
from purity._project.workspace.loader import LOOSE_PROJECT
from purity._scan.analysis import Program
from purity._uses.claims.proofs import Candidate
from purity._uses.exports.identifiers import proven_ids
from purity._uses.reports.logs import defused, in_markup
from purity._uses.reports.text import printable

_HEADER: Final = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    "<!-- Written by purity export resharper. Export again instead of editing this. -->\n"
)

_PURE: Final = "M:JetBrains.Annotations.PureAttribute.#ctor"
_OWN_ELEMENT: Final = re.compile(
    rf'</?(?:assembly|member)\b[^<>]*>|<attribute ctor="{re.escape(_PURE)}" />'
)
_NOT_IN_FILE_NAMES: Final = re.compile(r'[<>:"/\\|?*]')


def annotation_files(
    programs: Iterable[Program], candidates: Iterable[Candidate]
) -> dict[str, str]:
    """The text for each assembly, by the name that its file must have."""
    by_assembly: dict[str, list[Candidate]] = {
        _assembly(each): [] for each in programs if not each.project.is_test
    }
    for each in candidates:
        if not each.program.project.is_test and not _is_private(each.method):
            by_assembly[_assembly(each.program)].append(each)
    return {
        _file_name(assembly): _document(assembly, proven_ids(by_assembly[assembly]))
        for assembly in sorted(by_assembly)
    }


def is_unedited(text: str) -> bool:
    """Whether it is an export and nothing more."""
    rest = text.removeprefix(_HEADER)
    return rest != text and not _OWN_ELEMENT.sub("", rest).strip()


def _assembly(program: Program) -> str:
    project = program.project
    if project.name != LOOSE_PROJECT:
        return printable(project.assembly)
    return printable(project.path.name.removesuffix(".cs"))


def _file_name(assembly: str) -> str:
    return f"{_NOT_IN_FILE_NAMES.sub('_', assembly)}.ExternalAnnotations.xml"


def _is_private(method: Method) -> bool:
    """Internal members are kept, since a friend assembly can call them."""
    around = (each.accessibility for each in method.owner.definition.enclosing_types)
    return Accessibility.PRIVATE in (method.accessibility, *around)


def _document(assembly: str, ids: Iterable[str]) -> str:
    root = ElementTree.Element("assembly", name=assembly)
    for each in ids:
        member = ElementTree.SubElement(root, "member", name=each)
        ElementTree.SubElement(member, "attribute", ctor=_PURE)
    ElementTree.indent(root)
    return _HEADER + defused(ElementTree.tostring(root, encoding="unicode"), in_markup) + "\n"
