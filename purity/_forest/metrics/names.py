"""What a member's name suggests: its verb, and how its namesakes in the library behave."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Definition
from purity._csharp.library.entries import Entry
from purity._csharp.library.table import Rule, Table
from purity._forest.metrics.catalogue import words

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_BRACKETED = re.compile(r"\(.*|<.*?>+|`+\d+")
_HEDGES = ("try", "unsafe", "internal", "do", "native")
"""Words that stand before the real verb."""

CONSTRUCTOR = "ctor"
CHAIN = ".?."
"""In a subject, it stands for the type of an unseen member's result: `Cart.Items.?.Add`."""
QUALITIES = {
    "pure": Definition.SIDE_EFFECT_FREE,
    "repeatable": Definition.DETERMINISTIC,
    "strict": Definition.STRICT,
}
"""The word that facts use for a method that meets each definition."""


@lru_cache(maxsize=1 << 14)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=1 << 14)
def member_name(subject: str) -> str:
    """The `Add` of `Shop.Cart<T>.Add(int)`."""
    if subject.startswith("new "):
        return CONSTRUCTOR
    return _BRACKETED.sub("", subject).rpartition(".")[2].lstrip("#")


@lru_cache(maxsize=1 << 14)
def type_name(subject: str) -> str:
    """The `Cart` of `Shop.Cart<T>.Add`, and of `Cart.Items.?.Add`."""
    return member_name(subject.partition(CHAIN)[0].rpartition(".")[0])


@lru_cache(maxsize=1 << 14)
def verb_of(name: str) -> str:
    parts = words_of(name)
    return next((word for word in parts if word not in _HEDGES), "")


@lru_cache(maxsize=1 << 14)
def mood_of(name: str) -> Literal["query", "command", "neutral"]:
    verb = verb_of(name)
    if verb in words("commands"):
        return "command"
    return "query" if verb in words("queries") else "neutral"


class Namesakes:
    """How often the library's members of each name, and of each verb, have each quality."""

    def __init__(self, table: Table) -> None:
        self._all: Counter[str] = Counter()
        self._having: dict[str, Counter[str]] = {quality: Counter() for quality in QUALITIES}
        previous: Sequence[Rule] = ()
        for section in table.sections:
            if not _repeats(section.rules, previous):
                for names, entry in _without_kinds(section.rules):
                    if entry.cause is None:
                        self._add({name.strip("*#") for name in names} - {""}, entry)
            previous = section.rules

    def _add(self, names: set[str], entry: Entry) -> None:
        keys = [*names, *{verb_of(name) + "*" for name in names}]
        self._all.update(keys)
        if not (entry.writes or entry.disposes):
            for quality, definition in QUALITIES.items():
                if entry.effects <= allowed_effects(definition):
                    self._having[quality].update(keys)

    def knows(self, name: str) -> bool:
        return name in self._all

    def share(self, name: str, quality: str = "pure") -> float:
        """The name's share, drawn towards its verb's where it is rare, and that towards a half."""
        share, having = 0.5, self._having[quality]
        for key in (verb_of(name) + "*", name):
            share = (having.get(key, 0) + share) / (self._all.get(key, 0) + 1)
        return share


def _differ_only_in_kind(first: Entry, second: Entry) -> bool:
    return first.kinds != second.kinds and replace(first, kinds=second.kinds) == second


def _repeats(rules: Sequence[Rule], previous: Sequence[Rule]) -> bool:
    """Whether a section is the one before it again, for types of another kind."""
    return len(rules) == len(previous) and all(
        rule.patterns == other.patterns and _differ_only_in_kind(rule.entry, other.entry)
        for rule, other in zip(rules, previous, strict=True)
    )


def _without_kinds(rules: Sequence[Rule]) -> list[tuple[set[str], Entry]]:
    """Neighbouring lines that differ only in kind count as one, since no metric knows kinds."""
    lines: list[tuple[set[str], Entry]] = []
    for rule in rules:
        names = {pattern.name for pattern in rule.patterns}
        if lines and _differ_only_in_kind(lines[-1][1], rule.entry):
            earlier, _ = lines.pop()
            if names != {"*"}:
                names |= earlier
        lines.append((names, rule.entry))
    return lines
