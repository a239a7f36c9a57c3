"""Binds and lowers a build's members. A failure costs only the member or type that has it."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Final

from msgspec import Struct

from purity._analysis.ir.program import Procedure, TypeOutline
from purity._analysis.ir.unseen import unseen
from purity._analysis.verdicts.judging import Listing
from purity._base.spans import unpack
from purity._base.vocabulary import Blocker, Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import written_calls
from purity._csharp.endpoints.controllers import actions_of, may_be_action
from purity._csharp.endpoints.facts import Facts
from purity._csharp.endpoints.mapping import mapper_of, may_map_routes
from purity._csharp.endpoints.pages import handlers_of
from purity._csharp.lowering.members import lower_member, source_signature
from purity._csharp.lowering.outlines import outline_of
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.members import Method, MethodKind, Source
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import Accessor, MethodDeclaration
from purity._csharp.syntax.limits import LimitError
from purity._scan.compiling import stand_ins

_KINDS: Final = {
    MethodKind.ORDINARY: "method",
    MethodKind.CONSTRUCTOR: "constructor",
    MethodKind.STATIC_CONSTRUCTOR: "constructor",
    MethodKind.FINALIZER: "finalizer",
    MethodKind.OPERATOR: "operator",
    MethodKind.CONVERSION: "operator",
}


class Compiled(Struct, array_like=True, gc=False):
    procedures: list[Procedure]
    types: list[TypeOutline]
    listings: list[Listing]
    endpoints: Facts


class Consulted(Struct, frozen=True, array_like=True, gc=False):
    """What compiling some types read, beyond what the words in their code lead to."""

    unresolved: tuple[str, ...] = ()
    """The first names of the subjects that could not be resolved, which are looked up again."""
    serialised: tuple[str, ...] = ()
    """The simple names of the types that were searched as a serialiser would search them."""
    everything: bool = False
    """What stands in for a crash speaks of every type."""


class Share(Enum):
    """How much of a type is compiled. One that several files declare is compiled in shares."""

    WHOLE = auto()
    OWN = auto()
    """The members that one file spells out, less the constructors."""
    COMMON = auto()
    """The rest, which draws on all the files: its outline, constructors and synthesised members."""


class _Output(Compiled):
    """With what goes into `Consulted`."""

    unresolved: set[str] = set()
    serialised: set[str] = set()
    has_crashed: bool = False


def compile_(
    types: Mapping[SourceType, Share], file: str, *, is_test: bool, with_calls: bool
) -> tuple[Compiled, Consulted]:
    """`file` is the one whose own shares are meant."""
    compiled = _Output([], [], [], Facts())
    losses: dict[Compilation, Blocker] = {}
    for definition, share in types.items():
        if loss := _compile_type(definition, share, file, compiled, is_test, with_calls):
            assert isinstance(definition.compilation, Compilation)
            losses.setdefault(definition.compilation, loss)
    for compilation, loss in losses.items():
        _allow_for_lost_code(compilation, loss, compiled)
    parts = compiled.procedures, compiled.types, compiled.listings, compiled.endpoints
    unresolved, serialised = tuple(sorted(compiled.unresolved)), tuple(sorted(compiled.serialised))
    return Compiled(*parts), Consulted(unresolved, serialised, compiled.has_crashed)


def _compile_type(
    definition: SourceType,
    share: Share,
    file: str,
    compiled: _Output,
    is_test: bool,
    with_calls: bool,
) -> Blocker | None:
    """Returns the crash, if any, that kept some of its code from being lowered."""
    try:
        methods = _methods_in(definition, share, file)
    except Exception as error:
        compiled.has_crashed = True
        _abandon_type(definition, share, file, loss := _failure(error), compiled, is_test)
        return loss
    failure = None if share is Share.OWN else _outline_type(definition, compiled, is_test)
    losses = [_compile_method(each, failure, compiled, is_test, with_calls) for each in methods]
    return next(filter(None, losses), None)


def _methods_in(definition: SourceType, share: Share, file: str) -> list[Method]:
    members = definition.members_in(file) if share is Share.OWN else definition.all_members
    methods = [member for member in members if isinstance(member, Method)]
    if share is Share.WHOLE:
        return methods
    return [method for method in methods if _share_of(method) is share]


def _share_of(method: Method) -> Share:
    is_spelled = method.source and isinstance(method.source.syntax, MethodDeclaration | Accessor)
    return Share.OWN if is_spelled and _KINDS.get(method.kind) != "constructor" else Share.COMMON


def _allow_for_lost_code(compilation: Compilation, loss: Blocker, compiled: Compiled) -> None:
    types = compilation.source_types
    # It may have assigned any field in its assembly.
    compiled.procedures += (stand_ins.unread_code(each, loss) for each in types)


def _failure(error: Exception) -> Blocker:
    if isinstance(error, MemoryError):
        raise error  # It is no property of the code, so it must not reach the cache.
    if isinstance(error, LimitError):
        return Blocker(Cause.LIMIT, str(error))
    if isinstance(error, RecursionError):
        return Blocker(Cause.LIMIT, "the member is nested too deeply")
    return Blocker(Cause.INTERNAL_ERROR, f"{type(error).__name__}: {error}")


def _outline_type(definition: SourceType, compiled: _Output, is_test: bool) -> Blocker | None:
    """Returns the failure, if any, for the type's members to report."""
    try:
        if not is_test:
            compiled.endpoints.actions += actions_of(definition)
            compiled.endpoints.page_handlers += handlers_of(definition)
        compiled.types.append(outline_of(definition, is_test=is_test))
    except Exception as error:
        failure, compiled.has_crashed = _failure(error), True
        compiled.procedures.append(runs := stand_ins.unread_code(definition, failure))
        compiled.types.append(stand_ins.outline(definition, runs, is_test=is_test))
        return failure
    return None


def _abandon_type(
    definition: SourceType,
    share: Share,
    file: str,
    failure: Blocker,
    compiled: Compiled,
    is_test: bool,
) -> None:
    if share is not Share.OWN:
        runs = stand_ins.unread_code(definition, failure)
        compiled.types.append(stand_ins.outline(definition, runs, is_test=is_test))
    for listing in stand_ins.listings(definition, failure):
        own = Share.COMMON if listing.kind == "constructor" else Share.OWN
        if share in (Share.WHOLE, own) and (share is not Share.OWN or listing.file == file):
            compiled.listings.append(listing)
            compiled.procedures.append(stand_ins.procedure(listing.key, definition, failure))


def _compile_method(
    method: Method, failure: Blocker | None, compiled: _Output, is_test: bool, with_calls: bool
) -> Blocker | None:
    """`failure` is that of its type. Returns the crash, if any, that cost the method its code."""
    source = method.source
    procedures: list[Procedure] = []
    listing = syntax_error = loss = None
    try:
        if source and isinstance(source.body, tree.Failure):
            syntax_error = Blocker(source.body.cause, source.body.message)
        function = bind_body(method)
        if function:
            may_map = not is_test and may_map_routes(method)
            procedures, lambda_keys, handler_keys, unresolved, serialised = lower_member(
                method,
                function,
                is_test=is_test,
                is_action=may_be_action(method),
                may_map_routes=may_map,
            )
            compiled.unresolved |= unresolved
            compiled.serialised |= serialised
            if may_map and (mapper := mapper_of(method, function, lambda_keys, handler_keys)):
                compiled.endpoints.mappers.append(mapper)
        if source and source.is_listed:
            listing = _listing(method, function if with_calls else None, failure or syntax_error)
    except Exception as error:
        failure, compiled.has_crashed = _failure(error), True
        loss = None if procedures else failure
    if not procedures:
        procedures = [_without_body(method, failure or syntax_error, is_test)]
    elif failure:
        procedures[0] = unseen(procedures[0], *failure)
    compiled.procedures += procedures
    if source and source.is_listed:
        compiled.listings.append(listing or _listing_of_failed(method, source, failure))
    return loss


def _without_body(method: Method, failure: Blocker | None, is_test: bool) -> Procedure:
    absence = Blocker(Cause.EXTERN if method.is_extern else Cause.UNIMPLEMENTED, "")
    try:
        return unseen(source_signature(method, is_test=is_test), *(failure or absence))
    except Exception as error:
        return stand_ins.procedure(method.key, method.owner.definition, _failure(error))


def _listing(method: Method, function: bound.Function | None, failure: Blocker | None) -> Listing:
    source = method.source
    assert source is not None
    assert not isinstance(source.syntax, tree.Parameter)
    return Listing(
        method.key,
        method.id,
        source.file,
        unpack(source.span),
        source.syntax.extent.span,
        _KINDS.get(method.kind, "accessor"),
        failure,
        tuple(written_calls(function)) if function else (),
    )


def _listing_of_failed(method: Method, source: Source, failure: Blocker | None) -> Listing:
    try:
        return _listing(method, None, failure)
    except Exception:  # The listing itself is what failed.
        kind, span = _KINDS.get(method.kind, "accessor"), unpack(source.span)
        return Listing(method.key, method.id, source.file, span, span, kind, failure, ())
