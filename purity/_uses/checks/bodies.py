"""The written bodies of a solved program. Binding is dear, so each first says what it calls."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.ir.program import id_of, owner_of
from purity._base.spans import PackedSpan
from purity._csharp.binding import bound
from purity._csharp.binding.bodies import bind_body
from purity._csharp.symbols.members import Field, Method, MethodKind, Source
from purity._csharp.symbols.source_types import SourceType
from purity._scan.analysis import Program
from purity._uses.checks.focus import Focus
from purity._uses.claims.calls import calls_of, procedures_of


class Build:
    """One project under one target framework."""

    def __init__(self, program: Program) -> None:
        self.program: Final = program
        self._types: dict[str, dict[str, Method]] = {}

    def method(self, key: str) -> Method | None:
        owner = owner_of(key)
        if owner not in self._types:
            definitions = (
                self._own_types.get(owner.rpartition(".")[0]),  # It may be an extension block.
                self._own_types.get(owner),
                self.program.compilation.find_type(id_of(owner)),
            )
            members = (member for one in definitions if one for member in one.all_members)
            self._types[owner] = {each.key: each for each in members if isinstance(each, Method)}
        return self._types[owner].get(key)

    def behaviour(self, key: str) -> Behaviour | None:
        solution = self.program.solution
        return solution.behaviour(key) if key in solution.units else None

    @cached_property
    def _own_types(self) -> dict[str, SourceType]:
        """By key, since no name finds a `file` type."""
        return {definition.key: definition for definition in self.program.compilation.source_types}


class Body:
    def __init__(self, build: Build, method: Method, source: Source) -> None:
        self.build: Final = build
        self.method: Final = method
        self.source: Final = source

    @cached_property
    def encoded(self) -> tuple[bytes, ...]:
        """Its own syntax and, if it is a constructor, that of the initialisers."""
        method, codes = self.method, [self.source.body]
        if method.kind in (MethodKind.CONSTRUCTOR, MethodKind.STATIC_CONSTRUCTOR):
            codes += (
                field.source.body
                for field in method.owner.definition.all_members
                if isinstance(field, Field) and field.is_static == method.is_static
                if field.source and field.has_initializer
            )
        return tuple(code for code in codes if isinstance(code, bytes))

    @property
    def lambdas(self) -> list[str]:
        """The keys of its lambdas and local functions."""
        procedures = procedures_of(self.build.program.solution, self.method.key)
        return [procedure.key for procedure in procedures][1:]

    @cached_property
    def callees(self) -> list[Method]:
        """Before dispatch."""
        keys = calls_of(self.build.program.solution, self.method.key)
        return list(filter(None, map(self.build.method, keys)))

    @cached_property
    def function(self) -> bound.Function:
        function = bind_body(self.method)
        assert function is not None
        return function

    def file_of(self, span: PackedSpan) -> str:
        """A constructor runs the initialisers in every part of its type."""
        return dict(self.function.borrowed).get(span, self.source.file)


def bodies_of(programs: tuple[Program, ...], focus: Focus) -> Iterator[Body]:
    """The bodies in the reported files. One that several frameworks share comes once."""
    seen: set[tuple[str, tuple[bytes, ...]]] = set()
    for program in programs:
        build = Build(program)
        listed = program.files
        for method in focus.methods_of(program):
            if not (method.source and method.source.file in listed):
                continue
            body = Body(build, method, method.source)
            if body.encoded and (method.key, body.encoded) not in seen:
                seen.add((method.key, body.encoded))
                yield body
