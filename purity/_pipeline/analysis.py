"""The static analysis, from a workspace to a judgement of each method."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import translate
from functools import cache, cached_property
from itertools import count
from typing import NamedTuple

from purity._deep import run_deep
from purity._effects.linker import Linker
from purity._effects.overlays import Declarations
from purity._effects.solution import Behaviour, Solution
from purity._errors import Notice
from purity._lowering.libraries import LibraryIndex
from purity._pipeline.compiling import Compiled, compile_
from purity._pipeline.options import Options, Progress
from purity._pipeline.reading import Reading, Texts
from purity._pipeline.references import References
from purity._pipeline.workers import collector_paused
from purity._pipeline.worlds import Build, World, plan_worlds
from purity._symbols.compilation import Compilation
from purity._symbols.library import base_library
from purity._symbols.members import Method
from purity._syntax.declarations import CompilationUnit
from purity._verdicts import evidence
from purity._verdicts.definitions import allowed_effects
from purity._verdicts.judging import Listing, judge
from purity._verdicts.records import BlindSpot, Explanation, Judgement
from purity._vocabulary import Basis, Effect
from purity._workspace.model import Workspace


class _View(NamedTuple):
    """A member as one build sees it."""

    listing: Listing
    compilation: Compilation
    solution: Solution

    @property
    def behaviour(self) -> Behaviour:
        return self.solution.behaviour(self.listing.key)


class Analysis:
    """The judgements, with the evidence that is only worked out when it is asked for."""

    def __init__(
        self,
        options: Options,
        views: Mapping[Judgement, Sequence[_View]],
        files: int,
        notices: Sequence[Notice],
    ) -> None:
        self.options = options
        self.judgements = tuple(sorted(views, key=lambda j: (j.file, j.line, j.id, j.project)))
        self.files = files
        self.notices = tuple(sorted(set(notices)))
        self._views = {(each.project, each.id, each.file): views[each] for each in views}
        self._methods: dict[Compilation, dict[str, Method]] = {}

    def explain(self, judgement: Judgement) -> Explanation:
        return evidence.explain([view.behaviour for view in self._views_of(judgement)])

    def subject(self, judgement: Judgement) -> Method:
        listing, compilation, _ = self._view_of(judgement)
        if compilation not in self._methods:
            self._methods[compilation] = {each.key: each for each in compilation.methods}
        return self._methods[compilation][listing.key]

    def callees(self, judgement: Judgement) -> tuple[Judgement, ...]:
        """The listed methods that it calls directly, after dispatch."""
        listing, _, solution = self._view_of(judgement)
        return tuple(filter(None, map(self._by_key.get, solution.callees(listing.key))))

    def blind_spots(self, judgement: Judgement) -> tuple[BlindSpot, ...]:
        return tuple(evidence.blind_spots(self._view_of(judgement).behaviour))

    def _views_of(self, judgement: Judgement) -> Sequence[_View]:
        return self._views[judgement.project, judgement.id, judgement.file]

    def _view_of(self, judgement: Judgement) -> _View:
        """The first in which anything blocks it, since that is the one to predict from."""
        first, *others = views = self._views_of(judgement)
        return next((each for each in views if each.behaviour.blockers), first) if others else first

    @cached_property
    def _by_key(self) -> dict[str, Judgement]:
        return {self._views_of(each)[0].listing.key: each for each in self.judgements}


def analyse(workspace: Workspace, options: Options, progress: Progress | None = None) -> Analysis:
    with collector_paused():
        return run_deep(_analyse, workspace, options, progress or _ignore)


def _ignore(_stage: str, _done: int, _total: int) -> None:
    pass


def _analyse(workspace: Workspace, options: Options, progress: Progress) -> Analysis:
    texts = Texts(workspace)
    worlds = plan_worlds(workspace, texts)
    builds = list(dict.fromkeys(build for world in worlds for build in world.builds))
    readings = list(dict.fromkeys(each for build in builds for each in build.readings))
    units = texts.parse(readings, options.jobs, progress)
    references = References(workspace, options, progress)
    compilations = _compilations(builds, units, references, options)
    tick = _ticker(
        progress, "Binding", sum(len(each.source_types) for each in compilations.values())
    )
    compiled = {
        build: compile_(
            each, is_test=build.project.is_test, with_calls=options.calls, progress=tick
        )
        for build, each in compilations.items()
    }
    allowed = allowed_effects(options.definition) | options.allowed
    declarations = Declarations(options.declarations)
    libraries = LibraryIndex([base_library(), *references.assemblies])
    total = sum(len(compiled[build].procedures) for world in worlds for build in world.builds)
    tick = _ticker(progress, "Analysing", total)
    views: dict[tuple[str, str, str], list[_View]] = {}
    for world in worlds:
        linker = _link(world, compiled, libraries, declarations, options)
        solution = Solution(linker, frozenset(Effect) - allowed, tick)
        for build in world.judged:
            listed = {source.name for source, _ in build.readings if source.listed}
            for listing in compiled[build].listings:
                if listing.file in listed:
                    view = _View(listing, compilations[build], solution)
                    views.setdefault((build.project.name, listing.id, listing.file), []).append(
                        view
                    )
    judged = {}
    for (project, _, _), seen in views.items():
        is_declared = declarations.of_member(seen[0].listing.key) is not None
        behaviours = [(view.listing, view.behaviour) for view in seen]
        basis = Basis.DECLARED if is_declared else Basis.STATIC
        judged[judge(project, behaviours, allowed, basis)] = seen
    files = {reading.source.name for reading in readings if reading.source.listed}
    notices = [
        *workspace.notices,
        *texts.notices,
        *references.notices,
        *_problems(units),
        *_unmatched(options, declarations),
    ]
    return Analysis(options, judged, len(files), notices)


def _compilations(
    builds: Sequence[Build],
    units: Mapping[Reading, CompilationUnit],
    references: References,
    options: Options,
) -> dict[Build, Compilation]:
    compilations: dict[Build, Compilation] = {}
    hides = matcher(options.mask.types)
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


def _link(
    world: World,
    compiled: Mapping[Build, Compiled],
    libraries: LibraryIndex,
    declarations: Declarations,
    options: Options,
) -> Linker:
    return Linker(
        (each for build in world.builds for each in compiled[build].procedures),
        (each for build in world.builds for each in compiled[build].types),
        libraries,
        declarations,
        matcher(options.mask.effects),
    )


def matcher(patterns: Sequence[str]) -> Callable[[str], bool] | None:
    if not patterns:
        return None
    regex = re.compile("|".join(map(translate, patterns)))
    return cache(lambda name: regex.match(name) is not None)


def _ticker(progress: Progress, stage: str, total: int) -> Callable[[], None]:
    done = count(1)
    return lambda: progress(stage, min(next(done), total), total)


def _problems(units: Mapping[Reading, CompilationUnit]) -> Iterator[Notice]:
    for reading, unit in units.items():
        for problem in unit.problems:
            yield Notice(reading.source.name, f"line {problem.line}: {problem.message}")


def _unmatched(options: Options, declarations: Declarations) -> Iterator[Notice]:
    for declaration in options.declarations:
        if declaration not in declarations.matched:
            yield Notice("purity.toml", f"the declaration of {declaration.pattern} matches nothing")
