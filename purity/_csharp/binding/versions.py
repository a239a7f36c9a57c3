"""Finds the overloads that an older compiler would choose, where the project leaves that open."""

from collections.abc import Sequence

from purity._base.language import Version
from purity._csharp.binding import overloads
from purity._csharp.binding.candidates import Candidate, Request
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Kind
from purity._csharp.binding.operands import Argument
from purity._csharp.symbols.members import Method


def older_versions(
    context: Context, methods: Sequence[Method], chosen: Sequence[Candidate]
) -> tuple[Version, ...]:
    """Those that may choose otherwise: they differ on spans, `params` and priorities."""
    older = context.scope.compilation.language.older
    may_differ = older and (
        any(method.attributes for method in methods) or any(map(_rests_on_version, chosen))
    )
    return older if may_differ else ()


def _rests_on_version(candidate: Candidate) -> bool:
    takes_span = any(conversion.kind is Kind.SPAN for conversion in candidate.conversions)
    return takes_span or candidate.is_expanded or bool(candidate.method.attributes)


def rivals(chosen: Sequence[Candidate], older: Sequence[Candidate]) -> list[Candidate]:
    """An older choice matters if it compiles, and is not the library's twin of the newer one."""
    methods = [candidate.method.definition for candidate in chosen]
    is_scanned = any(method.owner.definition.is_source for method in methods)
    return [
        candidate
        for candidate in older
        if not (candidate.flaws or candidate.method.definition in methods)
        and (is_scanned or candidate.method.owner.definition.is_source)
    ]


def resolve(
    context: Context, methods: tuple[Method, ...], arguments: Sequence[Argument]
) -> list[Candidate]:
    """What any of the possible compilers would choose."""
    chosen = overloads.resolve(methods, Request(arguments, version=context.version))
    for version in older_versions(context, methods, chosen) if chosen else ():
        older = overloads.resolve(methods, Request(arguments, version=version))
        chosen = [*chosen, *rivals(chosen, older)]
    return chosen
