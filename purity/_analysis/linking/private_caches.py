"""Finds the fields that one member fills as a cache, and that no other member reveals."""

from collections.abc import Iterator
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.linking.flow import Flow, InField, InVariable, places_of
from purity._analysis.linking.program import Program
from purity._analysis.linking.unseen_uses import Doubts
from purity._analysis.linking.uses import FILLS, LOOSE, Uses

_INITIALISERS: Final = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)


def private_caches(program: Program, flow: Flow) -> dict[str, str]:
    """Each with the member that fills it. The solution may yet show that it is no cache."""
    uses, doubts = program.uses, Doubts(program.uses.ledger)
    fillers: dict[str, set[str]] = {}
    for key, fill in uses.naming[FILLS]:
        assert isinstance(fill, ir.Call | ir.Store)
        fillers.setdefault(fill.cache, set()).add(uses.heading(key).member)
    readers = {field: {*_readers_of(field, uses)} for field in fillers}

    def serves(reader: str, filler: str, field: str) -> bool:
        """A reader may have the filler run first, and the filler's own helper may look keys up."""
        procedure = uses.ledger[reader]
        if reader == filler or filler in procedure.prepared_by:
            return True
        is_private_lookup = not procedure.is_exposed and field in procedure.looks_up
        return is_private_lookup and {caller.member for caller, _ in uses.calls(reader)} == {filler}

    # A `void` method whose stores nobody reads back is just setting a flag.
    useful = {key for field, keys in fillers.items() if readers[field] - keys for key in keys}
    loose = _loosely_keyed(program, flow) if fillers else set()
    return {
        field: filler
        for field, (filler, *others) in fillers.items()
        if not (others or field in loose or doubts.may_touch(field))
        and (filler in useful or not uses.heading(filler).returns_nothing)
        and all(serves(reader, filler, field) for reader in readers[field])
    }


def _readers_of(field: str, uses: Uses) -> Iterator[str]:
    for key, step in uses.naming[field]:
        is_read = type(step) in (ir.Load, ir.Address) or (type(step) is ir.Static and step.is_read)
        if is_read and uses.heading(key).role not in _INITIALISERS:
            yield uses.heading(key).member


def _loosely_keyed(program: Program, flow: Flow) -> set[str]:
    """The fields with a table that may answer one key with the value computed for another."""
    uses, tables = program.uses, list[InVariable]()
    for caller, call in uses.calls(LOOSE):
        is_constructor = ".#ctor" in call.callee
        tables.append(InVariable(caller.key, call.arguments[0] if is_constructor else call.target))
        # A class that gives its base class the comparer is such a table wherever it is made.
        if is_constructor and call.on_this:
            for type_ in (caller.owner, *program.hierarchy.scanned_subtypes(caller.owner)):
                tables += places_of(uses.objects(type_))
    flow.follow(tables)
    places = flow.reached_from(tables)
    return {place.field for place in places if type(place) is InField and not place.is_inside}
