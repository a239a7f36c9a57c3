"""Describes what the analysis could not see, in a method or in anything that it calls."""

from collections.abc import Iterator, Sequence

from purity._metrics.catalogue import Tally, words
from purity._metrics.names import CONSTRUCTOR, Namesakes, member_name, mood_of, words_of
from purity._verdicts.records import BlindSpot


def tally_blind_spots(spots: Sequence[BlindSpot], namesakes: Namesakes, tally: Tally) -> None:
    for spot in spots:
        name = member_name(spot.subject)
        for fact in _facts(spot, name):
            tally[fact] += 1
        if not spot.is_call or name == CONSTRUCTOR:
            continue
        risk = 1 - namesakes.purity(name)
        tally["unseen call"] += 1
        tally["unfamiliar name"] += not namesakes.knows(name)
        tally["risk"] += risk
        tally["worst risk"] = max(tally["worst risk"], risk)
        if spot.exposes:
            tally["worst exposed risk"] = max(tally["worst exposed risk"], risk)
    depths = [spot.depth for spot in spots]
    tally["nearest depth"] = min(depths, default=0)
    tally["farthest depth"] = max(depths, default=0)


def _facts(spot: BlindSpot, name: str) -> Iterator[str]:
    yield "blind spot"
    yield f"cause {spot.cause}"
    yield from (f"exposes {state}" for state in spot.exposes)
    if spot.depth == 0:
        yield "own blind spot"
    if not words("outside").isdisjoint(words_of(spot.subject)):
        yield "outside world"
    if not words("unstable").isdisjoint(words_of(spot.subject)):
        yield "unstable source"
    reach = "exposed" if spot.exposes else "contained"
    if spot.is_assignment:
        yield f"{reach} assignment"
    elif name == CONSTRUCTOR:
        yield "unseen construction"
    elif not spot.is_call:
        yield "unseen read"
    else:
        yield f"{reach} {mood_of(name)}"
        if spot.result_discarded and not words("guards").isdisjoint(words_of(spot.subject)):
            yield "discarded guard"
        elif spot.result_discarded:
            yield f"{reach} discard"
