"""What linking concludes from the whole program's code, before any procedure is solved."""

from bisect import insort
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, TypeOutline
from purity._analysis.linking.configuration import Configuration
from purity._analysis.linking.contents import Contents
from purity._analysis.linking.flow import Flow
from purity._analysis.linking.keepers import keeper_stubs
from purity._analysis.linking.mediators import NEXT
from purity._analysis.linking.private_caches import private_caches
from purity._analysis.linking.program import Program
from purity._analysis.linking.proxies import LOADER, Proxies
from purity._analysis.linking.sequences import StoredSequences
from purity._analysis.linking.stubs import tokens_stub


class Overview(NamedTuple):
    tokens: Mapping[str, str]
    """For a field, or a collection's class, the stub that gives the tokens of what it holds."""
    keepers: Mapping[str, str]
    """For a field, the stub that runs the overrides which its library object may keep."""
    keepers_within: Mapping[str, Sequence[tuple[ir.Variable, str]]]
    """For a procedure, the same for the variables that get such an object from another field."""
    stubs: Mapping[str, Procedure]
    outlines: Mapping[str, TypeOutline]
    """The types that stand for lambdas and stubs."""
    served: frozenset[str]
    """The protocols by which a library can run some scanned override."""
    has_kept_comparers: bool
    navigations: frozenset[str]
    """The getters that a mapper's proxies override."""
    may_proxies_be_off: bool
    registered: Mapping[str, Sequence[str]]
    caches: Mapping[str, str]
    """The would-be caches, each with the member that fills it."""


def overview_of(
    program: Program, types: Collection[TypeOutline], configuration: Configuration
) -> Overview:
    proxies = Proxies(program, types, configuration)
    flow = Flow(program, with_parts=False)
    contents, sequences = Contents(program, flow), StoredSequences(program)
    for field, shown in sequences.shown.items():
        contents.shown.setdefault(field, {}).update(dict.fromkeys(shown))
    tokens = {holder: tokens_stub(holder, shown) for holder, shown in contents.shown.items()}
    slots = (slot for outline in types for slot in outline.implementations)
    served = frozenset(slot for slot in slots if slot.startswith(ir.SERVING))
    keepers = keeper_stubs(program, flow, served)
    within: dict[str, list[tuple[ir.Variable, str]]] = {}
    for value, stub in keepers.of_variables.items():
        insort(within.setdefault(value.procedure, []), (value.variable, stub.key))
    keeping = (*keepers.of_fields.values(), *keepers.of_variables.values())
    stubs = (*tokens.values(), *keeping, *sequences.stubs.values(), NEXT, LOADER)
    return Overview(
        {holder: stub.key for holder, stub in tokens.items()},
        {field: stub.key for field, stub in keepers.of_fields.items()},
        within,
        {stub.key: stub for stub in stubs},
        contents.outlines | sequences.outlines,
        served,
        contents.has_kept_comparers,
        proxies.navigations,
        proxies.may_be_off,
        configuration.registered,
        private_caches(program, flow),
    )
