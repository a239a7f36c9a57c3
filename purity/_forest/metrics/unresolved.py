"""Describes what the analysis could not see, in a method or in anything that it calls."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from purity._analysis.verdicts.records import BlindSpot
from purity._forest.metrics.catalogue import Tally, words
from purity._forest.metrics.names import (
    CHAIN,
    CONSTRUCTOR,
    Namesakes,
    member_name,
    mood_of,
    type_name,
    words_of,
)


class Operation(NamedTuple):
    """A blind spot, with what its name and the method's other blind spots say of it."""

    spot: BlindSpot
    name: str
    owner: str
    """Its type as far as that is known, as a key that no member has."""
    reach: Literal["exposed", "contained"]
    """Whether it gets hold of state that existed before the method was called."""

    @property
    def is_operator(self) -> bool:
        return self.name.startswith("op_")

    @property
    def is_named_call(self) -> bool:
        return self.spot.is_call and self.name != CONSTRUCTOR and not self.is_operator

    @property
    def is_guard(self) -> bool:
        return self.spot.result_discarded and _mentions(self.spot.subject, "guards")


def operations(spots: Sequence[BlindSpot]) -> Iterator[Operation]:
    """What is done to the result of an exposed operation is exposed too."""
    exposing = {spot.subject for spot in spots if spot.exposes}
    for spot in spots:
        subject = spot.subject
        source = subject.partition(CHAIN)[0]
        is_exposed = spot.exposes or (source in exposing and member_name(source) != CONSTRUCTOR)
        owner = f"type {subject.rpartition('.')[0] or subject}"
        yield Operation(spot, member_name(subject), owner, "exposed" if is_exposed else "contained")


def tally_blind_spots(spots: Sequence[BlindSpot], namesakes: Namesakes, tally: Tally) -> None:
    for operation in operations(spots):
        for fact in (*_facts(operation), *_hints(operation)):
            tally[fact] += 1
        for fact, risk in _risks(operation, namesakes):
            tally[fact] += risk
            tally[f"worst {fact}"] = max(tally[f"worst {fact}"], risk)
        if operation.is_named_call:
            tally["unfamiliar name"] += not namesakes.knows(operation.name)
    depths = [spot.depth for spot in spots]
    tally["nearest depth"] = min(depths, default=0)
    tally["farthest depth"] = max(depths, default=0)


def _facts(operation: Operation) -> Iterator[str]:
    spot, name, _, reach = operation
    yield "blind spot"
    yield f"cause {spot.cause}"
    yield from (f"exposes {state}" for state in spot.exposes)
    if spot.depth == 0:
        yield "own blind spot"
    if spot.is_assignment:
        yield f"{reach} assignment"
    elif name == CONSTRUCTOR:
        yield f"{reach} construction"
    elif operation.is_operator:
        yield "unseen operator"
    elif not spot.is_call:
        yield f"{reach} read"
    else:
        yield "unseen call"
        if operation.is_guard:
            yield "discarded guard"
            return
        yield f"{reach} {mood_of(name)}"
        if spot.result_discarded:
            yield f"{reach} discard"


def _hints(operation: Operation) -> Iterator[str]:
    """What the words of its name suggest."""
    subject, name = operation.spot.subject, words_of(operation.name)
    type_ = words_of(type_name(subject))
    if _mentions(subject, "outside"):
        yield "outside world"
    if _mentions(subject, "unstable"):
        yield "unstable source"
    if not words("shared").isdisjoint(name):
        yield "shared instance"
    if not operation.is_named_call:
        return
    # The last word of a type's name says what it is; `FilePath` is no file.
    if words("devices").intersection(type_[-1:]):
        yield "device call"
    if words("devices").intersection(name):
        yield "device in name"
    if words("cursors").intersection(type_[-1:]) and operation.reach == "exposed":
        yield "cursor call"
    if words("commands").intersection(name[1:]) and words("conjunctions").intersection(name):
        yield "second verb"


def _risks(operation: Operation, namesakes: Namesakes) -> Iterator[tuple[str, float]]:
    if operation.is_operator:
        return
    name = operation.name
    pure, repeatable = namesakes.share(name), namesakes.share(name, "repeatable")
    yield "instability", max(0, pure - repeatable)
    if operation.is_named_call:
        yield "risk", 1 - pure
        if not operation.is_guard:
            yield f"{operation.reach} risk", 1 - pure


def _mentions(subject: str, kind: str) -> bool:
    return not words(kind).isdisjoint(words_of(subject))
