"""Turns each build into symbols and IR."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from purity._pipeline.compiling import Compiled, compile_
from purity._pipeline.options import Options, Progress
from purity._pipeline.patterns import matcher
from purity._pipeline.reading import Reading
from purity._pipeline.references import References
from purity._pipeline.workers import ticker
from purity._pipeline.worlds import Build
from purity._symbols.compilation import Compilation
from purity._symbols.types import TypeDefinition
from purity._syntax.declarations import CompilationUnit


class Built(NamedTuple):
    compilation: Compilation
    compiled: Compiled
    earlier: "Built | None"
    """The build from which the rest of the IR comes, if only some types were compiled again."""

    @property
    def layers(self) -> list["Built"]:
        """Where two have the same member, the later one's stands."""
        return [self.earlier, self] if self.earlier else [self]


def build_all(
    builds: Sequence[Build],
    units: Mapping[Reading, CompilationUnit],
    references: References,
    options: Options,
    progress: Progress,
) -> dict[Build, Built]:
    """Tests are often most of a repository, and seldom differ between frameworks. So a test
    project's types are bound again only where their own text does differ."""
    compilations = _compilations(builds, units, references, matcher(options.mask.types))
    firsts: dict[str, Build] = {}
    bases: dict[Build, Build] = {}
    for build in builds:
        first = firsts.setdefault(build.project.name, build)
        if build.project.is_test and first is not build:
            bases[build] = first
    types = {each: _types_to_compile(each, bases.get(each), compilations[each]) for each in builds}
    tick = ticker(progress, "Binding", sum(map(len, types.values())))
    built: dict[Build, Built] = {}
    for build in builds:
        is_test = build.project.is_test
        compiled = compile_(types[build], is_test=is_test, with_calls=options.calls, progress=tick)
        earlier = built[bases[build]] if build in bases else None
        built[build] = Built(compilations[build], compiled, earlier)
    return built


def _types_to_compile(
    build: Build, basis: Build | None, compilation: Compilation
) -> Sequence[TypeDefinition]:
    if basis is None:
        return compilation.source_types
    same = set(basis.readings)
    files = {each.source.name for each in build.readings if each not in same}
    return [each for each in compilation.source_types if any(p.file in files for p in each.parts)]


def _compilations(
    builds: Sequence[Build],
    units: Mapping[Reading, CompilationUnit],
    references: References,
    hides: Callable[[str], bool] | None,
) -> dict[Build, Compilation]:
    compilations: dict[Build, Compilation] = {}
    for build in builds:
        compilations[build] = Compilation(
            build.project.name,
            [(reading.source.name, units[reading]) for reading in build.readings],
            global_usings=build.target.usings,
            references=[compilations[each] for each in build.references],
            libraries=references.of(build.target),
            hides=hides,
        )
    return compilations
