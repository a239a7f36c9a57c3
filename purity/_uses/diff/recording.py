"""Makes a snapshot of an analysis."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Final, NamedTuple

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.effects.call_graph import CallGraph, steps_of
from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, assembly_of, id_of, is_key
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import HEADING, Trace
from purity._analysis.verdicts import evidence
from purity._analysis.verdicts.definitions import forbidden_by
from purity._base.spans import line_of
from purity._base.vocabulary import DEFAULT_KINDS, Blocker, Effect, EffectOrKind
from purity._scan.analysis import Analysis
from purity._uses.diff.snapshot import UNKNOWN, UNSHARED, Form, Routine, Site, Snapshot, Word
from purity._uses.reports.names import short_name, subject_name

_INITIALIZERS: Final = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)
_NAMELESS: Final = frozenset((ir.Copy, ir.New, ir.TypeToken, ir.Return))
"""Most instructions are these, which need not be looked at."""
_CATCH: Final = "catch"


class _Callees(NamedTuple):
    """What a call comes to, past the linker's stubs and the models of library members."""

    scanned: dict[str, frozenset[Word]]
    """The scanned procedures that it may run, with the words of each."""
    library: frozenset[Word]
    """What libraries do on the way."""


def snapshot_of(analysis: Analysis) -> Snapshot:
    routines: dict[str, Routine] = {}
    recorded: dict[str, tuple[Procedure, frozenset[Word]]] = {}
    listed = {(judgement.project, judgement.id) for judgement in analysis.judgements}
    files = _shown_files(analysis)
    for solution in analysis.solutions:
        recorder = _Recorder(solution)
        for key, procedure in solution.linker.scanned.items():
            if key not in solution.units or (procedure.is_test and procedure.file not in files):
                continue
            if key not in routines:
                routine = routines[key] = _blank(procedure)
                is_written = (routine.project, routine.id) in listed
                routine.is_shown = (
                    routine.form is Form.MEMBER
                    and routine.file in files
                    and (is_written or procedure.role in _INITIALIZERS)
                )
            # Most code is the same, and does the same, under every framework.
            if (state := (procedure, recorder.words(key))) != recorded.get(key):
                recorded[key] = state
                recorder.add(key, routines[key])
    routines |= dict(_endpoints(analysis, routines))
    projects = {key.partition("|")[0] for key in routines}
    names = {name for routine in routines.values() for name in routine.operations}
    return Snapshot(
        routines,
        frozenset(name for name in names if is_key(name) and name.partition("|")[0] in projects),
        frozenset(forbidden_by(analysis.options.policy.tolerated)),
        analysis.notices,
    )


def _shown_files(analysis: Analysis) -> set[str]:
    """Tests are meant to have effects. They count only where nothing else is scanned."""
    projects = [project for project in analysis.workspace.projects if project.listed_sources]
    production = [project for project in projects if not project.is_test]
    return {source.name for project in production or projects for source in project.listed_sources}


def _blank(procedure: Procedure) -> Routine:
    is_lambda = procedure.role is Role.LAMBDA
    form, owner = (Form.LAMBDA, procedure.member) if is_lambda else (Form.MEMBER, "")
    place = procedure.file or "", procedure.line
    return Routine(
        form, id_of(procedure.member), assembly_of(procedure), *place, is_shown=False, owner=owner
    )


def _endpoints(analysis: Analysis, routines: dict[str, Routine]) -> Iterator[tuple[str, Routine]]:
    """An endpoint is a routine that calls its handler. Several may share a route."""
    uses: Counter[str] = Counter()
    for address, judgement in analysis.endpoints.items():
        words = _words((*judgement.effects, *judgement.kinds), is_blocked=bool(judgement.blockers))
        handlers = sorted({key for _, key in analysis.code_of_endpoint(address)} & routines.keys())
        place = address.file, address.line
        sites = [Site(*place, key, words, key, f"runs {_name(routines[key])}") for key in handlers]
        key = f"{judgement.project}|{address.route}"
        uses[key] += 1
        yield (
            f"{key} {uses[key]}",
            Routine(
                *(Form.ENDPOINT, address.route, judgement.project, *place),
                is_shown=True,
                words=set(words),
                sites=sites or [Site(*place, "", words, None, "runs unseen code")],
                operations=dict.fromkeys(handlers, 1),
                links=set(handlers),
                may_lack_writes=any(routines[key].may_lack_writes for key in handlers),
                is_unread=any(blocker.cause.bars_prediction for blocker in judgement.blockers),
            ),
        )


def _name(routine: Routine) -> str:
    return "a lambda" if routine.form is Form.LAMBDA else short_name(routine.id)


class _Recorder:
    """Reads routines off one solution."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._scanned = solution, solution.linker.scanned
        self._graph = CallGraph(solution)
        self._behaviour = cache(solution.behaviour)
        self.words = cache(self._words_of)
        self._callees = cache(self._callees_of)
        self._calling = cache(self._calling_of)

    def add(self, key: str, routine: Routine) -> None:
        """Joins what this build says of a procedure with what others have said."""
        procedure, behaviour = self._scanned[key], self._behaviour(key)
        if self.words(key):
            routine.words |= self.words(key)
            routine.sites = list(dict.fromkeys((*routine.sites, *self._sites(behaviour))))
        for operation, count in Counter(_operations(procedure)).items():
            routine.operations[operation] = max(count, routine.operations.get(operation, 0))
        for link in self._graph.links(key):
            routine.links.update(self._callees(link.callee).scanned)
        closures = (step.procedure for step in procedure.instructions if type(step) is ir.Closure)
        routine.links.update(filter(self._scanned.__contains__, closures))
        routine.may_lack_writes |= self._solution.summary(key).is_never_pure
        routine.is_unread |= any(blocker.cause.bars_prediction for blocker in behaviour.blockers)

    def _words_of(self, key: str) -> frozenset[Word]:
        behaviour = self._behaviour(key)
        return _words((*behaviour.effects, *behaviour.kinds), is_blocked=bool(behaviour.blockers))

    def _sites(self, behaviour: Behaviour) -> list[Site]:
        key = behaviour.procedure.key
        words = self.words(key)
        sites = list(self._calls(behaviour.procedure, words - UNSHARED))
        deeds = (*self._graph.deeds(key), *self._graph.relative_deeds(key))
        sites += (self._traced(behaviour, *deed) for deed in deeds if _word(deed.subject) in words)
        # Whatever else the solver found, such as a disagreement of overloads, has one trace.
        missing = words.difference(*(site.words for site in sites))
        traces: list[tuple[EffectOrKind | Blocker, Trace]] = [*behaviour.effects.items()]
        traces += behaviour.kinds.items()
        traces += ((blocker, found.trace) for blocker, found in behaviour.blockers.items())
        for subject, trace in traces:
            if _word(subject) in missing:
                sites.append(self._traced(behaviour, subject, trace))
        return sites

    def _calls(self, procedure: Procedure, words: frozenset[Word]) -> Iterator[Site]:
        for link in self._graph.links(procedure.key):
            callees = self._callees(link.callee)
            if not (callees.library or callees.scanned):
                continue
            heard = words
            if link.muted:
                heard = frozenset(one for one in words if one.partition(":")[0] not in link.muted)
            file, line, operation = self._place(procedure, link.at)
            if brought := callees.library & heard:
                yield Site(file, line, operation, brought, None, _entering(operation))
            for key, theirs in callees.scanned.items():
                if brought := theirs & heard:
                    yield Site(file, line, operation, brought, key, self._calling(key))

    def _traced(self, behaviour: Behaviour, subject: EffectOrKind | Blocker, trace: Trace) -> Site:
        file, line, operation = self._place(behaviour.procedure, trace.at)
        keys = (base_key(step.procedure) for step in steps_of(trace.next)) if trace.next else ()
        if callee := next(filter(self._scanned.__contains__, keys), None):
            action = self._calling(callee)
        elif isinstance(subject, Blocker):
            action = f"depends on {subject_name(subject.subject)}"
        elif trace.next:
            action = _entering(operation)
        else:
            action = evidence.deed_of(trace, behaviour.procedure)
        return Site(file, line, operation, frozenset([_word(subject)]), callee, action)

    def _place(self, procedure: Procedure, at: int) -> tuple[str, int, str]:
        """The file, line and operation of an instruction."""
        instruction = None if at == HEADING else procedure.instructions[at]
        span = getattr(instruction, "span", procedure.span)
        borrowed = dict(self._scanned.get(procedure.member, procedure).borrowed)
        operation = _operation(instruction) if instruction else ""
        return borrowed.get(span, procedure.file or ""), line_of(span), operation

    def _callees_of(self, first: str) -> _Callees:
        scanned: dict[str, frozenset[Word]] = {}
        library: set[Word] = set()
        pending, seen = [first], {first}
        for key in pending:
            if (written := base_key(key)) in self._scanned:
                scanned[written] = scanned.get(written, frozenset()) | self.words(key)
            elif self._graph.procedure(key).role in (Role.STUB, Role.LIBRARY):
                library.update(_word(deed.subject) for deed in self._graph.deeds(key))
                callees = dict.fromkeys(link.callee for link in self._graph.links(key))
                pending += (callee for callee in callees if callee not in seen)
                seen.update(callees)
            else:
                library |= self.words(key)  # An assembly's own calls are too many to follow.
        return _Callees(scanned, frozenset(library - UNSHARED) & self.words(first))

    def _calling_of(self, key: str) -> str:
        procedure = self._scanned[key]
        name = short_name(id_of(procedure.member))
        return f"calls a lambda in {name}" if procedure.role is Role.LAMBDA else f"calls {name}"


@cache
def _entering(operation: str) -> str:
    """The words for a call into a library. One that the compiler adds has no operation."""
    return f"calls {short_name(id_of(operation))}" if is_key(operation) else "calls into a library"


def _word(subject: EffectOrKind | Blocker) -> Word:
    return UNKNOWN if isinstance(subject, Blocker) else subject.value


def _words(effects: Iterable[str], *, is_blocked: bool) -> frozenset[Word]:
    """An effect that has kinds is told by those."""
    words = frozenset(str(effect) for effect in effects if effect not in DEFAULT_KINDS)
    return words | {UNKNOWN} if is_blocked else words


def _operations(procedure: Procedure) -> Iterator[str]:
    for instruction in procedure.instructions:
        if type(instruction) in _NAMELESS:
            continue
        if operation := _operation(instruction):
            yield operation
        if Effect.THROWS in getattr(instruction, "muted", ()):
            yield _CATCH


def _operation(instruction: ir.Instruction) -> str:
    """A write is told from a read by the `=` after its field."""
    match instruction:
        case ir.Call(callee=name) | ir.Load(field=name) | ir.Static(field=name):
            return name if is_key(name) else ""
        case ir.Closure(procedure=name):
            return name
        case ir.Store():
            field = instruction.subject or instruction.field
            return f"{field}=" if is_key(field) else ""
        case ir.Perform():
            return str(instruction.kind or instruction.effect)
        case ir.Opaque():
            # How the start of a missing name is spelled depends on the variables on the way.
            return subject_name(instruction.subject).rpartition(".")[2]
    return ""
