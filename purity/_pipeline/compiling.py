"""Binds and lowers a build's members. A failure costs only the member in which it happens."""

from collections.abc import Callable, Iterable
from typing import Final

from msgspec import Struct

from purity._binding import bound
from purity._binding.bodies import bind_body
from purity._binding.walk import written_calls
from purity._ir.program import Procedure, TypeOutline
from purity._ir.unseen import unseen
from purity._lowering.members import lower_member, source_signature
from purity._lowering.outlines import outline_of
from purity._symbols.members import Method, MethodKind
from purity._symbols.types import TypeDefinition
from purity._syntax import tree
from purity._verdicts.judging import Listing
from purity._vocabulary import Blocker, Cause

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


def compile_(
    types: Iterable[TypeDefinition],
    *,
    is_test: bool,
    with_calls: bool,
    progress: Callable[[], None],
) -> Compiled:
    compiled = Compiled([], [], [])
    for definition in types:
        compiled.types.append(outline_of(definition, is_test=is_test))
        for member in definition.all_members:
            if isinstance(member, Method):
                _compile_method(member, compiled, is_test, with_calls)
        progress()
    return compiled


def _compile_method(method: Method, compiled: Compiled, is_test: bool, with_calls: bool) -> None:
    source = method.source
    function, failure = None, None
    if source and isinstance(source.body, tree.Failure):
        failure = Blocker(source.body.cause, source.body.message)
    try:
        function = bind_body(method)
        procedures = lower_member(method, function, is_test=is_test) if function else []
    except RecursionError:
        procedures, failure = [], Blocker(Cause.LIMIT, "the member is nested too deeply")
    except Exception as error:
        procedures, failure = [], Blocker(Cause.INTERNAL_ERROR, f"{type(error).__name__}: {error}")
    if not procedures:
        absence = Blocker(Cause.EXTERN if _is_native(method) else Cause.UNIMPLEMENTED, "")
        procedures = [unseen(source_signature(method, is_test=is_test), *(failure or absence))]
    compiled.procedures += procedures
    if source and source.is_listed:
        compiled.listings.append(_listing(method, function if with_calls else None, failure))


def _is_native(method: Method) -> bool:
    imported = any(each.name.endswith("LibraryImportAttribute") for each in method.attributes)
    return method.is_extern or imported


def _listing(method: Method, function: bound.Function | None, failure: Blocker | None) -> Listing:
    source = method.source
    assert source is not None
    assert not isinstance(source.syntax, tree.Parameter)
    return Listing(
        method.key,
        method.id,
        source.file,
        source.line,
        source.syntax.extent.first_line,
        source.syntax.extent.last_line,
        _KINDS.get(method.kind, "accessor"),
        failure,
        tuple(written_calls(function)) if function else (),
    )
