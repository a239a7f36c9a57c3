"""Restates what the solver found of a base-library method as an entry of the table.

An entry says far less than a summary. Where it would say something false, or lose track of an
object, there is no entry, and the member stays unknown.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from msgspec import msgpack

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.solver.nodes import Node, Origin, Outside
from purity._analysis.solver.summary import Change, Summary
from purity._base.vocabulary import Effect, effect_of, with_kinds
from purity._csharp.library import layout
from purity._csharp.library.derived import VERSION, DerivedFile
from purity._csharp.library.entries import Entry
from purity._csharp.symbols.members import Method, MethodKind, Parameter, RefKind
from purity._csharp.symbols.types import NamedType

_RECORDED: Final = (Effect.NONDETERMINISTIC, Effect.READS_CULTURE)
_IMPLIED: Final = (Effect.USES_THIS, Effect.THROWS, Effect.WRITES_THIS, Effect.WRITES_ARGUMENT)
"""Any other effect may be that of an internal cache, pool or log, which users cannot observe."""
_WRITABLE_VIEWS: Final = ("System.Span`1", "System.Memory`1")


class _InexpressibleError(Exception):
    pass


class Finding(NamedTuple):
    """A method, as the shipped signatures have it, with what its IL does."""

    method: Method
    behaviour: Behaviour
    summary: Summary

    @property
    def is_constructor(self) -> bool:
        return self.method.kind is MethodKind.CONSTRUCTOR

    @property
    def is_fully_seen(self) -> bool:
        behaviour, summary = self.behaviour, self.summary
        is_plain = all(each in (*_RECORDED, *_IMPLIED) for each in behaviour.effects)
        only_mutates = all(change is Change.MUTATE for _, change in summary.writes)
        return is_plain and only_mutates and not (behaviour.blockers or summary.pending)

    def name_of(self, node: Outside) -> str:
        """What an entry calls the parameter from which an object is reached."""
        if node.root.origin is not Origin.PARAMETER:
            return "static" if node.root.origin is Origin.STATIC else "unknown"
        position = node.root.number - (not self.method.is_static)
        return "this" if position < 0 else f"${position}"

    def parameters(self) -> dict[str, Parameter]:
        return {f"${position}": each for position, each in enumerate(self.method.parameters)}

    def written(self, *, deeply: bool) -> set[str]:
        """Those that are themselves changed, or else those through which something is."""
        changed = (node for node, change in self.summary.writes if change is Change.MUTATE)
        return {self.name_of(node) for node in changed if _is_inner(node) == deeply}

    def sources(self, starts: Iterable[Node]) -> set[str]:
        """Where the old objects come from that these are, or hold."""
        reached = list(starts)
        for node in reached:
            held = (each for (base, _), each in self.summary.edges.items() if base is node)
            reached += [each for targets in held for each in targets if each not in reached]
        return {self.name_of(each) for each in reached if isinstance(each, Outside)}


def _is_inner(node: Outside) -> bool:
    return bool(node.path or node.is_deep or node.last)


def abridge(finding: Finding) -> str | None:
    """The clauses of an entry, if one can be given."""
    method = finding.method
    if not finding.is_fully_seen:
        # That a setter changes its object is certain, whatever else it does.
        is_setter = method.kind in (MethodKind.SETTER, MethodKind.ADDER, MethodKind.REMOVER)
        is_certain = is_setter and "this" in finding.written(deeply=False)
        return "writes this, unknown" if is_certain else None
    try:
        behaviour = finding.behaviour
        words = with_kinds(behaviour.effects, behaviour.kinds)
        effects = [word.value for word in words if effect_of(word) in _RECORDED]
        clauses = [*effects, *_writes(finding), *_retention(finding), *_result(finding)]
    except _InexpressibleError:
        return None
    has_result = method.return_type or any(
        each.ref_kind is RefKind.OUT for each in method.parameters
    )
    if not (has_result or finding.is_constructor or finding.summary.writes):
        # A method that does nothing at all probably does something on another platform.
        return None
    return ", ".join(clauses) or "pure"


def _require(condition: object) -> None:
    if not condition:
        raise _InexpressibleError


def _is_written_by_default(parameter: Parameter) -> bool:
    by_reference = parameter.ref_kind in (RefKind.REF, RefKind.OUT)
    return by_reference or layout.is_named(parameter.type, *_WRITABLE_VIEWS)


def _writes(finding: Finding) -> Iterator[str]:
    parameters = finding.parameters()
    # The model would invoke a delegate, and knows nothing to put in an `out` variable.
    for each in parameters.values():
        _require(not layout.is_delegate(each.type))
        _require(each.ref_kind is RefKind.VALUE or not layout.holds_references(each.type))
    direct, inner = finding.written(deeply=False), finding.written(deeply=True)
    by_default = {name for name, each in parameters.items() if _is_written_by_default(each)}
    if finding.is_constructor:
        direct, inner = direct - {"this"}, inner - {"this"}
        _require(direct <= by_default)
    # An argument that the receiver keeps is soon merged with the receiver's other parts.
    _require(inner <= {"this"})
    if named := (direct | inner) - by_default:
        # A method with a result may only be filling a cache.
        _require(finding.method.return_type is None and named <= {"this", *parameters})
        yield f"writes {' '.join(sorted(named))}"
    if inner:
        # What lies inside a new object may be old, and `writes` does not reach it.
        yield "unknown"
    inputs = (name for name in by_default if parameters[name].ref_kind is not RefKind.OUT)
    if unwritten := sorted(set(inputs) - direct - inner):
        yield f"reads {' '.join(unwritten)}"


def _retention(finding: Finding) -> Iterator[str]:
    """The model lets a receiver that is written hold its arguments, if they are plain objects."""
    kept: set[str] = set()
    for (base, _), targets in finding.summary.edges.items():
        if isinstance(base, Outside):
            sources = finding.sources(targets) - {finding.name_of(base)}
            _require(finding.name_of(base) == "this" or not sources)
            kept |= sources
    parameters = finding.parameters()
    _require(kept <= parameters.keys())
    if wrapped := sorted(name for name in kept if not _is_held(parameters[name])):
        _require(finding.is_constructor)
        yield f"returns {' '.join(wrapped)}"


def _is_held(parameter: Parameter) -> bool:
    type_ = parameter.type
    return isinstance(type_, NamedType) and not (type_.is_open or layout.is_view(type_))


def _result(finding: Finding) -> Iterator[str]:
    method, type_ = finding.method, finding.method.return_type
    _require(not method.returns_ref)
    if type_ is None or not layout.holds_references(type_):
        return
    _require(not (type_.is_open or layout.is_enumerator(type_) or layout.is_delegate(type_)))
    sources = finding.sources(finding.summary.returns)
    if not sources:
        yield "returns fresh"
    elif sources == {"static"}:
        _require(all(isinstance(each, Outside) for each in finding.summary.returns))
        yield "returns static"
    else:
        _require(sources == {"this"})


def disagreements(finding: Finding, entry: Entry) -> Iterator[str]:
    """Where a curated entry and the IL differ on which operands are changed."""
    if entry.cause or finding.is_constructor:
        return
    claimed = {*entry.writes, *entry.disposes, *entry.runs}
    stated, implied = claimed & {"this"}, set[str]()
    for name, each in finding.parameters().items():
        if {name, each.name} & claimed:
            stated.add(name)
        elif _is_written_by_default(each) and not {name, each.name} & set(entry.reads):
            implied.add(name)
    direct, inner = finding.written(deeply=False), finding.written(deeply=True)
    if not entry.effects & {Effect.IO, Effect.LOGS, Effect.WRITES_STATIC, Effect.FILLS_CACHE}:
        for name in sorted(direct - stated - implied - {"unknown"}):
            yield f"the IL writes {name}, and the table does not"
    if finding.is_fully_seen and not finding.method.is_overridable:
        for name in sorted(stated - direct - inner):
            yield f"the table writes {name}, and the IL does not"


def encode_clauses(clauses: Mapping[str, str]) -> bytes:
    """The file that `read_clauses` reads."""
    file = DerivedFile(VERSION, dict(sorted(clauses.items())))
    return zlib.compress(msgpack.encode(file), level=9)
