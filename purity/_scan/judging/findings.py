"""What one build set's solution says of each member and endpoint, as plain data."""

from typing import NamedTuple

from msgspec import Struct

from purity._analysis.effects.solution import Solution
from purity._analysis.unseen.records import Survey
from purity._analysis.verdicts import evidence
from purity._analysis.verdicts.judging import Listing, judge
from purity._analysis.verdicts.records import BlindSpot, Judgement
from purity._base.vocabulary import Basis, Declaration, EffectOrKind, Verdict
from purity._scan.judging.endpoints import Address, Located, unfollowed


class Place(NamedTuple):
    """Identifies a member in all of its project's builds."""

    project: str
    id: str
    file: str

    @classmethod
    def of(cls, judgement: Judgement) -> "Place":
        return cls(judgement.project, judgement.id, judgement.file)


class View(Struct, frozen=True, array_like=True, gc=False):
    """Where to find a member as one build sees it."""

    build_set: int
    build: int
    key: str


class Finding(Struct, frozen=True, array_like=True, gc=False):
    """One build set's judgement of a member, with what the forest would want to know of it."""

    judgement: Judgement
    view: View
    blind_spots: tuple[BlindSpot, ...]
    callees: tuple[str, ...] | None
    """Given for an unknown member only."""


class EndpointFinding(Struct, frozen=True, array_like=True, gc=False):
    address: Address
    judgement: Judgement
    views: tuple[View, ...]
    """One for each build set that has found the endpoint's code."""


class Outcome(Struct, frozen=True, array_like=True, gc=False):
    findings: list[Finding]
    endpoints: list[EndpointFinding]
    matched: set[Declaration]
    survey: Survey | None = None
    """Made only where the solution is not kept."""


def endpoint_finding(
    located: Located, build_set: int, solution: Solution, allowed: frozenset[EffectOrKind]
) -> EndpointFinding:
    address, project, listing = located
    if listing.key not in solution.units:
        return EndpointFinding(address, unfollowed(project, listing), ())
    view = View(build_set, 0, listing.key)  # Only a listed member's build is asked for.
    judgement = finding(project, listing, view, solution, allowed).judgement
    return EndpointFinding(address, judgement, (view,))


def finding(
    project: str, listing: Listing, view: View, solution: Solution, allowed: frozenset[EffectOrKind]
) -> Finding:
    behaviour = solution.behaviour(view.key)
    declarations = solution.linker.declarations.for_code(behaviour.procedure)
    is_declared = declarations.of_member(view.key) is not None
    basis = Basis.DECLARED if is_declared else Basis.STATIC
    judgement = judge(project, listing, behaviour, allowed, basis)
    callees = tuple(solution.callees(view.key)) if judgement.verdict is Verdict.UNKNOWN else None
    return Finding(judgement, view, tuple(evidence.blind_spots(behaviour)), callees)
