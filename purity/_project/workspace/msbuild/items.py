"""MSBuild's second pass: `Include`, `Exclude`, `Remove` and `Update`, for the kinds asked for."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import Notice
from purity._project.workspace.msbuild.expansion import Scope, escape, expand
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN, unknown
from purity._project.workspace.paths import folded, join
from purity._project.workspace.wildcards import has_wildcard, matcher

_ITEM_LIST = re.compile(r"@\(\s*([\w-]+)\s*(->(?:[^()']|'[^']*'|\([^()]*\))*)?\)")
_OPERATIONS = ("Include", "Exclude", "Remove", "Update", "Condition")


class Item(Struct, frozen=True):
    value: str
    """As written, or an absolute path if a wildcard matched it."""
    path: str
    """The value read as a path: absolute, but not known to exist."""
    metadata: dict[str, str]
    """Keyed in lower case."""


Items = dict[str, list[Item]]
"""By kind, in lower case."""

_Kind = dict[str, list[Item]]
"""The distinct items of one kind, by their `folded` paths."""


def evaluate_items(evaluation: Evaluation, kinds: Collection[str]) -> Items:
    """Raises `InputError` if they expand to too much."""
    found: defaultdict[str, _Kind] = defaultdict(dict)

    def expander(text: str, scope: Scope) -> str:
        return _ITEM_LIST.sub(
            lambda reference: scope.budget.spend(_listed(reference, found)), expand(text, scope)
        )

    needed = _needed(evaluation, kinds)
    for kind in needed:
        evaluation.inquiry.consult(f"@{kind}")
    for group, scope in evaluation.item_groups:
        elements = [element for element in group if element.tag.lower() in needed]
        if elements and evaluation.admits(group, scope, expander):
            for element in elements:
                if evaluation.admits(element, scope, expander):
                    _apply(element, scope, found[element.tag.lower()], evaluation, expander)
    return {kind: list(_each(found[kind])) for kind in kinds}


def _each(items: _Kind) -> Iterator[Item]:
    return chain.from_iterable(items.values())


def _needed(evaluation: Evaluation, kinds: Iterable[str]) -> set[str]:
    """Add the kinds that those wanted are made from. Globbing the rest would be wasted."""
    needed = set(kinds)
    for group, _ in reversed(evaluation.item_groups):
        for element in reversed(group):
            if element.tag.lower() in needed:
                text = " ".join((*group.attrib.values(), *element.attrib.values()))
                needed.update(found[1].lower() for found in _ITEM_LIST.finditer(text))
    return needed


def _listed(reference: re.Match[str], found: defaultdict[str, _Kind]) -> str:
    values = ";".join(escape(item.value) for item in _each(found[reference[1].lower()]))
    return unknown(reference[0], values) if values and reference[2] else values


def _apply(
    element: Element,
    scope: Scope,
    items: _Kind,
    evaluation: Evaluation,
    expander: Callable[[str, Scope], str],
) -> None:
    def values(operation: str) -> list[str]:
        written = element.get(operation, "")
        parts = dict.fromkeys(map(str.strip, expander(written, scope).split(";")))
        if any(UNKNOWN in part for part in parts) and not evaluation.ran_targets:
            message = f'cannot evaluate <{element.tag} {operation}="{written}">; skipped'
            is_source = element.tag.lower() == "compile" and operation == "Include"
            evaluation.notices.add(Notice(scope.file, message, unread=is_source))
        return [unquote(part) for part in parts if part and UNKNOWN not in part]

    written = {name: text for name, text in element.items() if name not in _OPERATIONS}
    written |= {child.tag: child.text or "" for child in element if evaluation.admits(child, scope)}
    metadata = {
        name.lower(): unquote(expand(text, scope)).strip() for name, text in written.items()
    }

    if "Include" in element.attrib:
        included: _Kind = {}
        excluded = values("Exclude")
        for value, path in _included(values("Include"), excluded, scope):
            included.setdefault(folded(path), []).append(Item(value, path, metadata))
        for key in _selected(included, excluded, scope):
            del included[key]
        for key, new in included.items():
            old = items.get(key)
            items[key] = [*old, *(item for item in new if item not in old)] if old else new
    elif "Remove" in element.attrib:
        for key in _selected(items, values("Remove"), scope):
            del items[key]
    elif element.tag.lower() != "compile":  # A source's metadata only arranges it in an editor.
        for key in _selected(items, values("Update"), scope):
            items[key] = [replace(item, metadata=item.metadata | metadata) for item in items[key]]


def _included(values: list[str], excluded: list[str], scope: Scope) -> Iterator[tuple[str, str]]:
    skipped = tuple(join(scope.folder, value) for value in excluded if value.endswith("**"))
    for value in values:
        path = join(scope.folder, value)
        if has_wildcard(value):
            yield from ((file, file) for file in scope.disk.expand(path, skipped))
        else:
            yield value, path


def _selected(items: _Kind, values: list[str], scope: Scope) -> set[str]:
    """The keys that these paths and patterns name."""
    keys: set[str] = set()
    for value in values:
        path = join(scope.folder, value)
        if has_wildcard(value):
            keys.update(filter(matcher(path), items))
        elif (key := folded(path)) in items:
            keys.add(key)
    return keys
