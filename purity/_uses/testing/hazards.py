"""Asks what the IL of the built code, and of its libraries, may do. It runs none of it."""

from collections.abc import Mapping
from enum import Flag

from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.runner import Runner


class Hazard(Flag):
    """As in `data/runner/Hazards/Hazards.cs`, which says what each means."""

    IO = 1
    NATIVE = 2
    UNPROVEN = 4
    VARYING = 8


def inspect(runner: Runner, owners: Mapping[str, str]) -> dict[str, Hazard]:
    """The hazards of each built, scanned member. `owners` has their types' full names, by ID."""
    built = runner.demand("inspect", {"types": sorted({*owners.values()})}, dict[str, int])
    matching = ScannedIds(owners).matching
    hazards: dict[str, Hazard] = {}
    for member, bits in built.items():
        scanned = matching(member)
        hazards[scanned] = hazards.get(scanned, Hazard(0)) | Hazard(bits)
    return hazards
