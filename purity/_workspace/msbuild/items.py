"""MSBuild's second pass: `Include`, `Exclude`, `Remove` and `Update`, for the kinds asked for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from msgspec import Struct

from purity._errors import Notice
from purity._workspace.disk import join, matcher
from purity._workspace.msbuild.expansion import UNKNOWN, Scope, expand
from purity._workspace.msbuild.functions import MAX_LENGTH
from purity._workspace.msbuild.properties import Evaluation

_ITEM_LIST = re.compile(r"@\(\s*([\w-]+)\s*(->(?:[^()']|'[^']*'|\([^()]*\))*)?\)")
_OPERATIONS = ("Include", "Exclude", "Remove", "Update", "Condition")


class Item(Struct, frozen=True):
    value: str
    """As written, or an absolute path if a wildcard matched it."""
    path: str
    """The value read as a path: absolute, but not known to exist."""
    metadata: dict[str, str]
    """Keyed in lower case."""


Items = defaultdict[str, list[Item]]


def evaluate_items(evaluation: Evaluation, kinds: Iterable[str]) -> Items:
    """Return the items of each kind, keyed in lower case."""
    items: Items = defaultdict(list)

    def expander(text: str, scope: Scope) -> str:
        text = _ITEM_LIST.sub(lambda found: _listed(found, items), expand(text, scope))
        return text if len(text) <= 8 * MAX_LENGTH else UNKNOWN

    needed = _needed(evaluation, kinds)
    for group, scope in evaluation.item_groups:
        elements = [element for element in group if element.tag.lower() in needed]
        if elements and evaluation.admits(group, scope, expander):
            for element in elements:
                if evaluation.admits(element, scope, expander):
                    _apply(element, scope, items[element.tag.lower()], evaluation, expander)
    return items


def _needed(evaluation: Evaluation, kinds: Iterable[str]) -> set[str]:
    """Add the kinds that those wanted are made from. Globbing the rest would be wasted."""
    needed = set(kinds)
    for group, _ in reversed(evaluation.item_groups):
        for element in reversed(group):
            if element.tag.lower() in needed:
                text = " ".join((*group.attrib.values(), *element.attrib.values()))
                needed.update(found[1].lower() for found in _ITEM_LIST.finditer(text))
    return needed


def _listed(reference: re.Match[str], items: Items) -> str:
    values = ";".join(item.value for item in items[reference[1].lower()])
    return UNKNOWN if values and reference[2] else values


def _apply(
    element: Element,
    scope: Scope,
    items: list[Item],
    evaluation: Evaluation,
    expander: Callable[[str, Scope], str],
) -> None:
    def values(operation: str) -> list[str]:
        written = element.get(operation, "")
        parts = [part.strip() for part in expander(written, scope).split(";")]
        if any(UNKNOWN in part for part in parts):
            message = f'cannot evaluate <{element.tag} {operation}="{written}">; skipped'
            evaluation.notices.add(Notice(scope.file, message))
        return [unquote(part) for part in parts if part and UNKNOWN not in part]

    written = {name: text for name, text in element.items() if name not in _OPERATIONS}
    written |= {child.tag: child.text or "" for child in element if evaluation.admits(child, scope)}
    metadata = {
        name.lower(): unquote(expand(text, scope)).strip() for name, text in written.items()
    }

    if "Include" in element.attrib:
        excluded = _selector(values("Exclude"), scope)
        included = _included(values("Include"), scope)
        items += (Item(value, path, metadata) for value, path in included if not excluded(path))
    elif "Remove" in element.attrib:
        removed = _selector(values("Remove"), scope)
        items[:] = [item for item in items if not removed(item.path)]
    elif element.tag.lower() != "compile":  # A source's metadata only arranges it in an editor.
        updated = _selector(values("Update"), scope)
        items[:] = [
            Item(item.value, item.path, item.metadata | metadata) if updated(item.path) else item
            for item in items
        ]


def _has_wildcard(value: str) -> bool:
    return "*" in value or "?" in value


def _included(values: list[str], scope: Scope) -> Iterator[tuple[str, str]]:
    for value in values:
        path = join(scope.folder, value)
        if _has_wildcard(value):
            yield from ((file, file) for file in scope.disk.expand(path))
        else:
            yield value, path


def _selector(values: list[str], scope: Scope) -> Callable[[str], bool]:
    exact = {join(scope.folder, value).lower() for value in values}
    patterns = [matcher(join(scope.folder, value)) for value in values if _has_wildcard(value)]
    return lambda path: path.lower() in exact or any(matches(path) for matches in patterns)
