"""Checks `[Pure]` on what no report lists: local functions, lambdas and primary constructors."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.verdicts.definitions import forbidden_by
from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.records import Step
from purity._base.spans import Span, unpack
from purity._base.vocabulary import EffectOrKind, effect_of
from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk
from purity._csharp.symbols.members import Method, MethodKind, RefKind, Source, Synthesis
from purity._csharp.syntax import tree
from purity._scan.analysis import Program
from purity._uses.checks.bodies import Body, Build
from purity._uses.checks.doubts import doubt_about
from purity._uses.checks.faults import Fault
from purity._uses.checks.focus import Focus
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.probes import Probe, run_probes
from purity._uses.checks.variables import lambda_parameters
from purity._uses.checks.wording import deed, remedy
from purity._uses.claims.attributes import claim_among
from purity._uses.reports.names import short_name
from purity._uses.reports.wording import EFFECTS

_RUN_INITIALIZERS: Final = (MethodKind.CONSTRUCTOR, MethodKind.STATIC_CONSTRUCTOR)


class _Claim(NamedTuple):
    attribute: str
    member: Method
    """The one that it is on, or in."""
    function: str
    """What a function inside the member is called."""
    file: str
    span: Span


def unlisted_faults(inspection: Inspection) -> Iterator[Fault]:
    for program in inspection.analysis.programs:
        for method, source in _members(program, inspection.focus):
            names = inspection.settings.pure_attributes(source.file)
            is_primary = method.synthesis is Synthesis.PRIMARY_CONSTRUCTOR
            if is_primary and (attribute := claim_among(method.attributes, names)):
                claim = _Claim(attribute, method, "", source.file, unpack(source.span))
                yield from _judged(inspection, program, claim, None)
            if _may_hold_claims(program, method, source):
                body = Body(Build(program), method, source)
                for claim, probe in _claims_inside(body, names):
                    yield from _judged(inspection, program, claim, probe)


def _judged(
    inspection: Inspection, program: Program, claim: _Claim, probe: Probe | None
) -> list[Fault]:
    """The surest fault, if there is one. Without a probe, the member itself is judged."""
    policy = inspection.analysis.options.policy_for(program.project.name, claim.file)
    forbidden = forbidden_by(policy.tolerated)
    behaviour = next(run_probes([probe])) if probe else _solved(program, claim.member)
    faults = (
        _fault(inspection, claim, word, chain)
        for word, chain in explain([behaviour]).chains
        if word in forbidden
    )
    return sorted(faults, key=lambda fault: (fault.is_doubtful, len(fault.chain)))[:1]


def _members(program: Program, focus: Focus) -> Iterator[tuple[Method, Source]]:
    listed = {source.name for source in program.target.sources if source.listed}
    for method in focus.methods_of(program):
        if method.source and method.source.file in listed:
            yield method, method.source


def _solved(program: Program, method: Method) -> Behaviour:
    """The scan solves an unlisted member only if something calls it."""
    return program.solution.extended((), [method.key]).behaviour(method.key)


def _may_hold_claims(program: Program, method: Method, source: Source) -> bool:
    """Binding is dear, so the syntax is asked first. An initialiser's is not the method's own."""
    if f"{method.key}/0" not in program.solution.linker.scanned:
        return False
    if method.kind in _RUN_INITIALIZERS or not isinstance(source.body, bytes):
        return True
    nodes = tree.walk(tree.decode(source.body))
    return any(
        isinstance(one, tree.Lambda | tree.LocalFunction) and one.attributes for one in nodes
    )


def _claims_inside(body: Body, names: tuple[str, ...]) -> Iterator[tuple[_Claim, Probe]]:
    nodes = list(walk(body.function))
    for function, node in {one.function: one for one in nodes if type(one) is bound.Lambda}.items():
        heading = function.heading
        if heading and (attribute := claim_among(heading.attributes, names)):
            span = unpack(heading.span)
            file = body.file_of(heading.span)
            claim = _Claim(attribute, body.method, heading.name or "a lambda", file, span)
            yield claim, _call_of(body, node, nodes)


def _call_of(body: Body, callee: bound.Lambda, nodes: list[bound.Node]) -> Probe:
    """What the function captures exists before the call, and so is passed by reference."""
    function, span = callee.function, callee.span
    inside = dict.fromkeys(walk(function))
    outside = [node for node in nodes if node not in inside]
    shared = {node.local for node in outside if type(node) is bound.Variable}
    shared.update(body.function.parameters, lambda_parameters(outside))
    shared.difference_update(function.parameters, lambda_parameters(inside))
    used = (node.local for node in inside if type(node) is bound.Variable)
    inputs = {local: RefKind.REF for local in used if local in shared}
    arguments: list[bound.Node] = []
    for parameter in function.parameters:
        local = bound.Local(parameter.name, parameter.type)
        read = bound.Variable(span, local.type, local)
        is_address = parameter.ref_kind in (RefKind.REF, RefKind.OUT)
        arguments.append(bound.AddressOf(span, local.type, read) if is_address else read)
        if parameter.ref_kind is not RefKind.OUT:
            inputs[local] = RefKind.REF if is_address else RefKind.VALUE
    called = bound.Lambda(span, None, function, False, True)
    return Probe(body, bound.Invoke(span, function.returns, called, tuple(arguments)), inputs)


def _fault(
    inspection: Inspection, claim: _Claim, word: EffectOrKind, chain: tuple[Step, ...]
) -> Fault:
    member, effect = short_name(claim.member.id), effect_of(word)
    subject = f"{claim.function} in {member}" if claim.function else member
    kind = "" if word is effect else f" ({word})"
    message = f"{subject} is [{claim.attribute}], but it {EFFECTS[effect]}{kind}: {deed(chain)}"
    doubt = doubt_about(effect, chain)
    return Fault(
        place=inspection.sources.place(claim.file, claim.span),
        member=claim.member.id,
        heading=(claim.span.line,),
        subject=claim.function,
        message=f"{message}, though {doubt}" if doubt else message,
        advice=f"{remedy(effect)}, or remove [{claim.attribute}]",
        chain=chain,
        is_doubtful=doubt is not None,
    )
