"""Works out the text to insert in one file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from purity._csharp.syntax.declarations import MethodDeclaration
from purity._csharp.syntax.literals import identifier
from purity._uses.annotation.edits import Changes, UnannotatableError
from purity._uses.annotation.layout import Layout
from purity._uses.annotation.requests import Request, Sighting
from purity._uses.annotation.spelling import CONTRACTS, Spelling, spelling_for
from purity._uses.annotation.usings import new_using

_ATTRIBUTES: Final = {
    Spelling.VISIBLE: "[Pure]",
    Spelling.IMPORTED: "[Pure]",
    Spelling.QUALIFIED: f"[{CONTRACTS}.Pure]",
    Spelling.GLOBAL: f"[global::{CONTRACTS}.Pure]",
}
_PURE: Final = re.compile(r"\bPure(?:Attribute)?\b")
_NAME: Final = re.compile(r"[^\s(</]+")
_GENERATED_COMMENT: Final = re.compile(r"<auto-?generated|do not edit", re.IGNORECASE)


def plan(text: str, request: Request) -> Changes | None:
    layout = Layout(text)
    if _GENERATED_COMMENT.search(text, 0, len(layout.code) - len(layout.code.lstrip())):
        return None
    sites = _sites(layout, request.sightings)
    if not sites:
        return None
    places = [(offset, each.scope) for offset in sites for each in sites[offset]]
    spelling, using = spelling_for(layout, places), None
    if request.lacking and spelling is not Spelling.VISIBLE:
        raise UnannotatableError(f"{request.lacking} has no {CONTRACTS}.PureAttribute")
    if spelling is Spelling.IMPORTED:
        in_namespace = all(scope.namespace_scope.name for _, scope in places)
        using = new_using(layout, CONTRACTS, list(sites), in_namespace=in_namespace)
        spelling = spelling if using else Spelling.QUALIFIED
    insertions = [layout.before(offset, _ATTRIBUTES[spelling]) for offset in sites]
    return Changes(len(sites), [using, *insertions] if using else insertions)


def _sites(layout: Layout, sightings: Sequence[Sighting]) -> dict[int, list[Sighting]]:
    """By offset, the places where every build wants the attribute and can take it."""
    sites: dict[int, list[Sighting]] = defaultdict(list)
    for each in sightings:
        if not _is_still_there(each.syntax, layout):
            raise UnannotatableError("it has changed since it was scanned")
        sites[layout.after_attributes(each.syntax.extent.offset, each.symbols)].append(each)
    return {
        offset: group
        for offset, group in sites.items()
        if all(each.is_wanted for each in group)
        and (attributes := layout.attributes_before(offset)) is not None
        and not _PURE.search(attributes)
    }


def _is_still_there(syntax: MethodDeclaration, layout: Layout) -> bool:
    """Whether the name is where the scan saw it. Its spelling may have `@` and escapes."""
    written = _NAME.match(layout.text, syntax.extent.name_offset)
    return written is not None and identifier(written[0]) == syntax.name
