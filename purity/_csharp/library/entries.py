"""What a library member does, and the clauses that say so.

An entry holds only what the member's signature cannot show. Deriving the data flow from the
signature, and resolving the names in a clause, is left to whoever applies the entry.
"""

from typing import Final

from msgspec import Struct

from purity._base.errors import InputError
from purity._base.vocabulary import Cause, Effect


class Entry(Struct, frozen=True):
    """A member's effects.

    A name is `this`, a parameter's name, or a parameter's position (`$0`, `$1`, ...). One that an
    overload lacks says nothing about that overload.
    """

    effects: frozenset[Effect] = frozenset()
    cause: Cause | None = None
    """Why the member's effects cannot be known, if they cannot."""
    cultural: bool = False
    """It reads the current culture, unless the overload takes a culture or a comparison."""
    writes: tuple[str, ...] = ()
    consumes: tuple[str, ...] = ()
    """The streams that are read or moved in. Each is in `writes`, but its buffer is not written."""
    finishes: tuple[str, ...] = ()
    """The streams to which closing the result adds a header or a trailer."""
    is_reading: bool = False
    """It is a mode that tells a member which `finishes` a stream only to read it."""
    is_locking: bool = False
    """It takes or releases a lock."""
    enumerates: tuple[str, ...] = ()
    """The receiver, where a member of an interface shows the order of its elements."""
    adopts: tuple[str, ...] = ()
    """The nodes, or sequences of them, that are changed by being given a parent."""
    disposes: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    """The `ref` and span parameters that, against the default, are not written."""
    returns: tuple[str, ...] = ()
    """What the result is, or is a view of: names, `fresh`, `static` or `unknown`."""
    keeps: tuple[str, ...] = ()
    """The delegates and sequences that are stored and not run."""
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
    """Those whose order shows only among ties."""
    sequences: tuple[str, ...] = ()
    """The parallel queries whose order shows in the result."""
    matches: tuple[str, ...] = ()
    """The regular expressions, which read the current culture if they ignore case."""
    formats: tuple[str, ...] = ()
    """What `ToString` is called on. Here and below, a name may be a generic parameter's."""
    equates: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()
    compares: tuple[str, ...] = ()
    scatters: tuple[str, ...] = ()
    """The generic parameters whose values' hashes, computed earlier, decide an order."""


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
_ADJECTIVES: Final = ("pure", "cultural", "reading", "locking", *_EFFECTS, *_CAUSES)
VERBS: Final = (
    "writes",
    "consumes",
    "finishes",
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
    "scatters",
)
"""The clauses that take names. Each is a field of `Entry`."""


def parse_clauses(text: str, where: str) -> Entry:
    """Reads clauses such as `writes this, compares T`. `where` opens any error's message."""
    adjectives: list[str] = []
    names: dict[str, tuple[str, ...]] = dict.fromkeys(VERBS, ())
    for clause in text.split(","):
        match clause.split():
            case [word] if word in _ADJECTIVES:
                adjectives.append(word)
            case [verb, *operands] if verb in VERBS and operands and all(map(_is_name, operands)):
                names[verb] += tuple(operands)
            case _:
                raise InputError(
                    f"{where}: {clause.strip()!r} is not a clause. Write one of "
                    f"{', '.join(_ADJECTIVES)}; or names after one of {', '.join(VERBS)}"
                )
    if "pure" in adjectives and "," in text:
        raise InputError(f"{where}: 'pure' cannot be combined with other clauses")
    names["writes"] += names["consumes"]
    return Entry(
        effects=frozenset(_EFFECTS[word] for word in adjectives if word in _EFFECTS),
        cause=next((_CAUSES[word] for word in adjectives if word in _CAUSES), None),
        cultural="cultural" in adjectives,
        is_reading="reading" in adjectives,
        is_locking="locking" in adjectives,
        **names,
    )


def _is_name(word: str) -> bool:
    return word.isidentifier() or (word.startswith("$") and word[1:].isdecimal())
