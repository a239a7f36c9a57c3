"""What a library member does, and the clauses that say so.

An entry holds only what the member's signature cannot show. Deriving the data flow from the
signature, and resolving the names in a clause, is left to whoever applies the entry.
"""

import re
from typing import Final

from msgspec import Struct

from purity._base.errors import InputError
from purity._base.vocabulary import DEFAULT_KINDS, Cause, Effect, EffectOrKind, Kind, with_kinds


class Entry(Struct, frozen=True):
    """A member's effects.

    A name is `this`, a parameter's name, or a parameter's position (`$0`, `$1`, ...). One that an
    overload lacks says nothing about that overload.
    """

    effects: frozenset[Effect] = frozenset()
    kinds: frozenset[Kind] = frozenset()
    """The kinds that were written. The effect of each is among `effects`."""
    cause: Cause | None = None
    """Why the member's effects cannot be known, if they cannot."""
    cultural: bool = False
    """It reads the current culture, unless the overload takes a culture or a comparison."""
    writes: tuple[str, ...] = ()
    consumes: tuple[str, ...] = ()
    """The streams that are read or moved in. Each is in `writes`, but its buffer is not written."""
    changes: tuple[str, ...] = ()
    """Each is in `writes`, but the overrides of its subclass are not called."""
    amends: tuple[str, ...] = ()
    """The simple names of classes. An argument that is one of them is written."""
    finishes: tuple[str, ...] = ()
    """The streams to which closing the result adds a header or a trailer."""
    is_reading: bool = False
    """It is a mode that tells a member which `finishes` a stream only to read it."""
    is_locking: bool = False
    """It takes or releases a lock."""
    instantiates: bool = False
    """It makes the attributes that it reads."""
    converts: tuple[str, ...] = ()
    """The objects that it uses as `IConvertible`."""
    enumerates: tuple[str, ...] = ()
    """The receiver, where a member of an interface shows the order of its elements."""
    adopts: tuple[str, ...] = ()
    """The nodes, or sequences of them, that are changed by being given a parent."""
    disposes: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    """The `ref` and span parameters that are not written, and the objects whose overrides are not
    called. Both are against the default."""
    returns: tuple[str, ...] = ()
    """What the result is, or is a view of: names, `fresh`, `static`, `database` or `unknown`."""
    keeps: tuple[str, ...] = ()
    """The delegates and sequences that are stored and not run."""
    calls: tuple[str, ...] = ()
    """The library's virtual members that it calls, as `Type.Member`. Scanned code may fill them."""
    runs: tuple[str, ...] = ()
    """The objects whose kept delegates are invoked."""
    holds: tuple[str, ...] = ()
    """What the result leads to. Here and below, the receiver stands in for a void result."""
    buffers: tuple[str, ...] = ()
    """The storage that writing to the result, a stream, changes."""
    wraps: tuple[str, ...] = ()
    """What is changed, or disposed, whenever the result is."""
    owns: tuple[str, ...] = ()
    """What is disposed when the result is."""
    notifies: tuple[str, ...] = ()
    """The objects whose handlers a change to the result runs."""
    forks: tuple[str, ...] = ()
    """The delegates and tasks that run beside other code, or beside themselves."""
    indexes: tuple[str, ...] = ()
    """The forked delegates whose first argument differs in every run."""
    accumulates: tuple[str, ...] = ()
    """The variables that are changed atomically, to the same end in any order."""
    tallies: tuple[str, ...] = ()
    """The sequences whose order does not show in the result."""
    sorts: tuple[str, ...] = ()
    """The sequences whose order shows only among ties."""
    sequences: tuple[str, ...] = ()
    """The parallel queries whose order shows in the result."""
    matches: tuple[str, ...] = ()
    """The regular expressions, which read the current culture if they ignore case."""
    formats: tuple[str, ...] = ()
    """What `ToString` is called on. Here and below, a name may be a generic parameter's."""
    equates: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()
    compares: tuple[str, ...] = ()
    serializes: tuple[str, ...] = ()
    """What has its properties read by reflection, at any depth."""
    deserializes: tuple[str, ...] = ()
    """What is made, or has its properties assigned, by reflection."""
    creates: tuple[str, ...] = ()
    """What is made, with its members, by constructors without parameters."""
    renders: tuple[str, ...] = ()
    """What a response will show. The queries in it are charged here."""
    scatters: tuple[str, ...] = ()
    """The generic parameters whose values' hashes, computed earlier, decide an order."""
    makes: tuple[str, ...] = ()
    """The type parameters of a factory, whose values are new and no part of the factory."""
    sends: tuple[str, ...] = ()
    """The messages that scanned code is run for."""
    handlers: tuple[str, ...] = ()
    """That code, as in a `Route`."""
    stages: tuple[str, ...] = ()
    constructs: bool = False
    """It has those handlers and stages made for the message."""
    registers: tuple[str, ...] = ()
    """The simple names of the interfaces as which it registers the type that it is given."""
    heeds: tuple[str, ...] = ()
    """The members, as `Type.Member`, by which a program gives it further code to run."""

    @property
    def performed(self) -> list[EffectOrKind]:
        """Its effects, with their kinds in place of those that have any."""
        return sorted(with_kinds(self.effects, self.kinds)) if self.effects else []


_EFFECTS: Final = {
    effect.value: effect
    for effect in (
        Effect.IO,
        Effect.LOGS,
        Effect.NONDETERMINISTIC,
        Effect.READS_CULTURE,
        Effect.READS_STATIC,
        Effect.WRITES_STATIC,
        Effect.FILLS_CACHE,
        Effect.THROWS,
        Effect.RAISES_EVENT,
    )
}
_CAUSES: Final = {"unknown": Cause.UNCATALOGUED, "reflects": Cause.REFLECTION}
_ADJECTIVES: Final = (
    *("pure", "cultural", "reading", "locking", "instantiates", "constructs"),
    *_EFFECTS,
    *_CAUSES,
)
_METHODS: Final = r"(?: [\w*]+\.[\w*]+)+"
_SENDS: Final = (
    rf"sends (?P<sends>\S+)(?: to(?P<handlers>{_METHODS}))?(?: through(?P<stages>{_METHODS}))?"
)
_VIRTUAL: Final = re.compile(r"[\w*]+\.[\w*]+")
VERBS: Final = (
    "writes",
    "consumes",
    "changes",
    "amends",
    "finishes",
    "converts",
    "enumerates",
    "adopts",
    "disposes",
    "reads",
    "returns",
    "keeps",
    "runs",
    "holds",
    "buffers",
    "wraps",
    "owns",
    "notifies",
    "forks",
    "indexes",
    "accumulates",
    "tallies",
    "sorts",
    "sequences",
    "matches",
    "formats",
    "equates",
    "hashes",
    "compares",
    "serializes",
    "deserializes",
    "creates",
    "renders",
    "scatters",
    "makes",
    "sends",
)
"""The clauses that take names. Each is a field of `Entry`."""


def parse_clauses(text: str, where: str) -> Entry:
    """Reads clauses such as `writes this, compares T`. `where` opens any error's message."""
    adjectives: list[str] = []
    kinds: set[Kind] = set()
    names: dict[str, tuple[str, ...]] = dict.fromkeys(VERBS, ())
    for clause in text.split(","):
        match clause.split():
            case ["sends", *_]:
                names |= _parse_sends(" ".join(clause.split()), where)
            case [word] if word in _ADJECTIVES:
                adjectives.append(word)
            case [word] if word.partition(":")[0] in DEFAULT_KINDS:
                kinds.add(kind := _kind(word, where))
                adjectives.append(kind.effect)
            case ["calls" | "heeds" as verb, *members] if members and all(
                map(_VIRTUAL.fullmatch, members)
            ):
                names[verb] = (*names.get(verb, ()), *members)
            case ["registers", *types] if types and all(map(str.isidentifier, types)):
                names["registers"] = (*names.get("registers", ()), *types)
            case [verb, *operands] if verb in VERBS and operands and all(map(_is_name, operands)):
                names[verb] += tuple(operands)
            case _:
                raise InputError(
                    f"{where}: {clause.strip()!r} is not a clause. Write one of "
                    f"{', '.join(_ADJECTIVES)}; or names after one of {', '.join(VERBS)}"
                )
    if "pure" in adjectives and "," in text:
        raise InputError(f"{where}: 'pure' cannot be combined with other clauses")
    names["writes"] += names["consumes"] + names["changes"]
    return Entry(
        effects=frozenset(_EFFECTS[word] for word in adjectives if word in _EFFECTS),
        kinds=frozenset(kinds),
        cause=next((_CAUSES[word] for word in adjectives if word in _CAUSES), None),
        cultural="cultural" in adjectives,
        is_reading="reading" in adjectives,
        is_locking="locking" in adjectives,
        instantiates="instantiates" in adjectives,
        constructs="constructs" in adjectives,
        **names,
    )


def _kind(word: str, where: str) -> Kind:
    try:
        return Kind(word)
    except ValueError:
        effect = word.partition(":")[0]
        choices = ", ".join(kind.partition(":")[2] for kind in Kind if kind.effect == effect)
        raise InputError(f"{where}: no kind {word!r}; those of {effect} are {choices}") from None


def _parse_sends(clause: str, where: str) -> dict[str, tuple[str, ...]]:
    found = re.fullmatch(_SENDS, clause)
    if not (found and _is_name(found["sends"]) and (found["handlers"] or found["stages"])):
        raise InputError(
            f"{where}: {clause!r} is not like 'sends message to IHandler.Handle through IStage.Run'"
        )
    return {field: tuple(words.split()) for field, words in found.groupdict("").items()}


def _is_name(word: str) -> bool:
    return word.isidentifier() or (word.startswith("$") and word[1:].isdecimal())
