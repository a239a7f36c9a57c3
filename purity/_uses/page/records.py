"""What the page's script is given. `assets/data.js` reads these, and the two change together.

Whatever recurs is stored once, in a table, and an `int` is its row there. That goes for chains as
well: they are linked lists that share their tails, since many methods fail for one deep reason.
"""

from typing import Literal

from msgspec import Struct

from purity._base.vocabulary import Basis, Cause, Effect, Level, StoredEffectOrKind, Verdict


class Place(Struct, frozen=True, array_like=True, gc=False):
    file: int
    line: int
    code: int


class Link(Struct, frozen=True, array_like=True, gc=False):
    """One step of a chain."""

    id: int
    name: int
    action: int
    place: int | None
    """`None` inside a library."""
    pack: int
    next: int | None


class Topic(Struct, frozen=True, gc=False):
    """What a chain leads to."""

    section: Literal["forbidden", "unseen", "allowed"]
    label: str
    detail: str


class Owner(Struct, frozen=True, gc=False):
    namespace: str
    name: str


class Outcome(Struct, frozen=True, gc=False):
    """All that is said of a method and might be said of another."""

    verdict: Verdict
    basis: Basis
    confidence: float | None
    confidence_text: str
    probability: float | None
    level: Level
    level_effects: tuple[Effect, ...]
    """The effects that give it that level, though its definition of pure allows them."""
    effects: tuple[StoredEffectOrKind, ...]
    """With their kinds, so that one menu filters by either."""
    allowed: tuple[StoredEffectOrKind, ...]
    """Those that a pure method may have, with kinds in place of their effects."""
    causes: tuple[Cause, ...]
    """Empty where the analysis decided in spite of them, as `blockers` is."""
    blockers: tuple[int, ...]
    note: str
    grounds: str
    assumptions: tuple[int, ...]


class Row(Struct, frozen=True, array_like=True, gc=False):
    id: int
    name: int
    owner: int
    project: int
    place: int
    outcome: int
    chains: tuple[tuple[int, int], ...]
    """Each is a topic and a first link."""


class Breach(Struct, frozen=True, gc=False):
    """A finding or a note of a contract."""

    message: str
    advice: str
    is_note: bool
    place: int
    link: int | None


class Contract(Struct, frozen=True, gc=False):
    name: str
    file: str
    terms: str
    members: int
    """A count, and no row."""
    error: str
    breaches: tuple[Breach, ...]


class Dataset(Struct, frozen=True, kw_only=True):
    title: str
    subtitle: str
    notices: list[str]
    causes: dict[Cause, str]
    effects: dict[StoredEffectOrKind, str]
    texts: list[str]
    places: list[Place]
    links: list[Link]
    topics: list[Topic]
    owners: list[Owner]
    outcomes: list[Outcome]
    methods: list[Row]
    endpoints: list[tuple[str, Row]]
    """Each is a route, and the code that answers it."""
    contracts: list[Contract]
