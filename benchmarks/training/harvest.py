"""Analyses one repository under each mask, and keeps all that fitting will need of it."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from random import Random
from typing import NamedTuple

from msgspec import Struct

from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, is_key, name_of, simple_name_of
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.summary import Change
from purity._analysis.unseen.records import Form, Member, Sign
from purity._base.spans import line_of
from purity._base.vocabulary import Cause, Effect, Verdict
from purity._forest.learning.examples import PLAIN
from purity._forest.learning.samples import Sample
from purity._forest.learning.truth import Truth
from purity._forest.members.model import ANY, GUESSED_EFFECTS, QUESTIONS
from purity._project.workspace.model import Workspace
from purity._scan.analysis import Analysis
from purity._scan.forest.sampling import Plan, sample_of, views

Effects = frozenset[Effect]
_Site = tuple[str | None, int, str]
"""A file, a line and a member's simple name."""
_ACCESSORS = {Form.READ: "get_", Form.ASSIGNMENT: "set_"}
_MEMBERS = (Role.METHOD, Role.CONSTRUCTOR, Role.LIBRARY)


class Known(Struct, frozen=True, array_like=True):
    """A member whose effects are known, described as if it could not be seen."""

    member: Member
    signs: frozenset[Sign]
    effects: Effects
    pack: str = ""


class View(Struct, frozen=True, array_like=True):
    sample: Sample
    effects: dict[Member, Effects]
    """What the unseen members really do."""
    missing_packs: frozenset[str]
    falsely_pure: list[str]
    """The methods that the analysis finds pure, and that are impure when nothing is masked."""


class Harvest(Struct, frozen=True, array_like=True):
    repository: str
    known: list[Known]
    views: list[View]


def harvest(workspace: Workspace, repository: str, plan: Plan) -> Harvest:
    random = Random(f"{plan.seed} {repository}")
    analyses = views(workspace, plan, random)
    _, whole = next(analyses)
    truth, sites = Truth(whole.judgements), _Sites(whole.solutions[0])
    known = [*dict.fromkeys(_known(whole.solutions[0]))]
    plain = sample_of(whole, truth, repository, PLAIN, plan.examples, random)
    found = [View(plain, {}, frozenset(), [])]
    del whole
    for mask, analysis in analyses:
        sample = sample_of(analysis, truth, repository, mask.kind, plan.examples, random)
        effects = sites.effects_in(analysis.solutions[0]) if analysis.judgements else {}
        found.append(View(sample, effects, mask.packs, [*_falsely_pure(analysis, truth)]))
        del analysis  # Only one is held at a time.
        gc.collect()
    return Harvest(repository, known, found)


def _falsely_pure(analysis: Analysis, truth: Truth) -> Iterator[str]:
    for judgement in analysis.judgements:
        answer = truth.answer(judgement) if judgement.verdict is Verdict.PURE else None
        if answer and QUESTIONS[ANY].intersection(answer.effects):
            yield f"{judgement.file}:{judgement.line}"


def _effects(solution: Solution, key: str) -> Effects | None:
    """`None` if it is blocked and has no side effect, so that nothing is known of it."""
    behaviour = solution.behaviour(key)
    effects = frozenset(behaviour.effects).intersection(GUESSED_EFFECTS)
    return effects if effects & QUESTIONS[ANY] or not behaviour.blockers else None


def _known(solution: Solution) -> Iterator[Known]:
    for key, unit in solution.units.items():
        procedure = unit.procedure
        is_member = procedure.role in _MEMBERS and base_key(key) == key == procedure.member
        if is_member and procedure.is_exposed and (effects := _effects(solution, key)) is not None:
            member = Member.named(Cause.UNRESOLVED, name_of(key))
            yield Known(member, frozenset(_signs(procedure)), effects, procedure.pack)


def _signs(procedure: Procedure) -> Iterator[Sign]:
    """How a signature has to be used."""
    yield Sign.USED
    if procedure.returns_nothing:
        yield Sign.DROPPED
    if "Tasks." in "".join(procedure.result_types[:1]):
        yield Sign.AWAITED
    if any(type_.endswith("CancellationToken") for type_ in procedure.parameter_types):
        yield Sign.GIVEN_TOKEN
    for formal in procedure.formals:
        if formal.is_receiver:
            yield Sign.ON_OBJECT
        elif formal.is_delegate:
            yield Sign.GIVEN_DELEGATE
        elif formal.is_address:
            yield Sign.GIVEN_REFERENCE
        elif formal.holds_references:
            yield Sign.GIVEN_OBJECT


class _Callee(NamedTuple):
    effects: Effects | None
    is_static: bool = False


class _Sites:
    """What each call does when nothing is masked, by its line and its member's name."""

    def __init__(self, solution: Solution) -> None:
        self._at: defaultdict[_Site, list[_Callee]] = defaultdict(list)
        self._named: defaultdict[str, list[_Callee]] = defaultdict(list)
        self._unseen: set[_Site] = set()
        callee = cache(partial(_callee, solution))
        for key in filter(solution.units.__contains__, solution.linker.scanned):
            procedure, targets = solution.units[key].procedure, _targets(solution, key)
            for step in procedure.instructions:
                if type(step) is ir.Opaque:
                    name = step.subject.rpartition(".")[2]
                    self._unseen.add((procedure.file, line_of(step.span), name))
                elif type(step) is ir.Call and is_key(step.callee):
                    found = [callee(one, step.is_static) for one in targets[base_key(step.callee)]]
                    site = procedure.file, line_of(step.span), simple_name_of(step.callee)
                    self._at[site] += found or [_Callee(None)]
                    self._named[name_of(step.callee)] += found

    def effects_in(self, masked: Solution) -> dict[Member, Effects]:
        found: dict[Member, Effects] = {}
        for procedure in (unit.procedure for unit in masked.units.values()):
            for opaque in (step for step in procedure.instructions if type(step) is ir.Opaque):
                member = Member.of(opaque)
                if (effects := self._effects_of(procedure.file, opaque, member)) is not None:
                    found[member] = found.get(member, frozenset()) | effects
        return found

    def _effects_of(self, file: str | None, opaque: ir.Opaque, member: Member) -> Effects | None:
        name, line = opaque.subject.rpartition(".")[2], line_of(opaque.span)
        if not line or opaque.cause is Cause.UNIMPLEMENTED:
            callees = self._named.get(opaque.subject, [_Callee(None)])
        elif (file, line, name) in self._unseen:
            return None
        else:
            callees = self._at.get((file, line, _ACCESSORS.get(member.form, "") + name), [])
        if not callees:
            return _without_call(member)
        known = [callee for callee in callees if callee.effects is not None]
        effects = {effect for callee in known for effect in callee.effects or ()}
        # An extension method's receiver is its first argument.
        is_extension = opaque.receiver != ir.NOTHING and any(one.is_static for one in known)
        if is_extension and Effect.WRITES_ARGUMENT in effects:
            effects.add(Effect.WRITES_THIS)
        return frozenset(effects) if known else None


def _targets(solution: Solution, key: str) -> defaultdict[str, set[str]]:
    """The procedures that a procedure's calls of each member run."""
    unit, targets = solution.units[key], defaultdict(set)
    for edge, at in unit.facts.calls.items():
        step, target = unit.procedure.instructions[at], base_key(edge.callee)
        if target in solution.units and solution.units[target].procedure.role is not Role.LAMBDA:
            targets[target].add(target)
            if type(step) is ir.Call and step.dispatch is not ir.Dispatch.DIRECT:
                targets[step.callee].add(target)
    return targets


def _callee(solution: Solution, key: str, is_static: bool) -> _Callee:
    effects = _effects(solution, key)
    is_dispatched = solution.units[key].procedure.role is Role.STUB and not is_static
    if effects and is_dispatched and Effect.WRITES_ARGUMENT in effects:
        # A stub's first parameter is the receiver, though it does not say so.
        writes = solution.summary(key).writes
        written = {node.root.number for node, change in writes if change is Change.MUTATE}
        own = {Effect.WRITES_ARGUMENT if number else Effect.WRITES_THIS for number in written}
        effects = effects - {Effect.WRITES_ARGUMENT} | own
    return _Callee(effects, is_static)


def _without_call(member: Member) -> Effects | None:
    """A field, an automatic property or a built-in operator needs no call."""
    if member.form is Form.ASSIGNMENT:
        return frozenset([Effect.WRITES_THIS])
    is_built_in = member.subject.rpartition(".")[2].startswith(("op_", "GetEnumerator"))
    return frozenset() if is_built_in or member.form is not Form.CALL else None
