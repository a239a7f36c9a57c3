"""PUR009: a query or an iterator with a side effect is enumerated twice, or never."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.verdicts.records import Step
from purity._base.spans import unpack
from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk
from purity._csharp.symbols.members import Method
from purity._uses.checks.bodies import Body, Build
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.passes import Passes, is_sequence
from purity._uses.checks.probes import SIDE_EFFECTS, probe_of_call, run_probes
from purity._uses.checks.side_effects import cumulative_chains, noticeable_chains
from purity._uses.checks.variables import lasting_variables, nodes_in
from purity._uses.checks.wording import deed

_MOST_MEMBERS: Final = 2
"""Of other scanned ones between a query and its effect."""


class _Misuse(NamedTuple):
    body: Body
    query: bound.Call
    passes: tuple[bound.Node, bound.Node] | None
    """`None` if there is no pass at all."""


def _find(inspection: Inspection) -> Iterator[Fault]:
    acts = cache(_acts)
    # A test may well count how often a query runs.
    bodies = (body for body in inspection.bodies if not body.build.program.project.is_test)
    misuses = [
        misuse
        for body in bodies
        if (makers := [callee.key for callee in body.callees if _makes_sequence(callee)])
        if any(acts(body.build, key) for key in (*makers, *body.lambdas))
        for misuse in _misuses(body)
    ]
    probes = [
        probe_of_call(body, query, lasting_variables(body.function, query))
        for body, query, _ in misuses
    ]
    reported: set[bound.Node] = set()
    for (body, query, passes), behaviour in zip(misuses, run_probes(probes), strict=True):
        effects = (
            cumulative_chains(behaviour, has_new_elements=_has_new_elements(query))
            if passes
            else noticeable_chains(behaviour)
        )
        chains = filter(_is_the_querys_own, effects)
        if not (chain := min(chains, key=len, default=None)):
            continue
        if passes is None:
            message = f"a query is never enumerated, so its effect never happens: {deed(chain)}"
            yield inspection.fault_at(body, query, message, "write a foreach loop", chain)
            continue
        first, second = passes
        if second in reported:
            continue  # Another part of the same query has an effect too.
        reported.add(second)
        when = "in each round of a loop" if first is second else f"again after line {first.line}"
        message = f"a query is enumerated {when}, which repeats its effect: {deed(chain)}"
        advice = "enumerate it once, as with ToList(), and use that"
        fault = inspection.fault_at(body, query, message, advice, chain)
        place = inspection.sources.place(body.file_of(second.span), unpack(second.span))
        yield replace(fault, place=place)


def _is_the_querys_own(chain: Sequence[Step]) -> bool:
    """What lies deeper is some other type's housekeeping."""
    members = {step.member for step in chain[1:] if step.file} - {chain[0].member}
    return chain[0].is_deferred and len(members) <= _MOST_MEMBERS


def _has_new_elements(query: bound.Call) -> bool:
    """Whether an earlier stage of the query makes objects, and so does on each pass."""
    stages = (node for argument in query.arguments[:1] for node in nodes_in(argument))
    lambdas = (node.function for node in stages if type(node) is bound.Lambda)
    return any(type(node) is bound.New for function in lambdas for node in walk(function))


def _makes_sequence(method: Method) -> bool:
    return is_sequence(method.return_type)


def _acts(build: Build, key: str) -> bool:
    """Rules out most bodies before they are bound."""
    behaviour = build.behaviour(key)
    return behaviour is None or any(effect in behaviour.effects for effect in SIDE_EFFECTS)


def _misuses(body: Body) -> Iterator[_Misuse]:
    lambdas = (node.function for node in walk(body.function) if type(node) is bound.Lambda)
    for function in dict.fromkeys((body.function, *lambdas)):
        passes = Passes(function)
        found = [*passes.repeated.items(), *((sequence, None) for sequence in passes.unused)]
        queries = [(call, places) for call, places in found if type(call) is bound.Call]
        for query, places in sorted(queries, key=lambda pair: pair[0].span):
            yield _Misuse(body, query, places)


RULE = Rule(
    code="PUR009",
    name="repeated-query",
    summary="A query with a side effect is enumerated twice, or never",
    help="A LINQ query or an iterator does its work each time that it is enumerated, and not "
    "before. So each pass repeats its side effects, and without a pass they never happen. "
    "Enumerate it once, as with ToList(), or write a loop.",
    find=_find,
)
