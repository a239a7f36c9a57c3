"""The graph of project references: what it reaches, and in what order that is compiled."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from graphlib import TopologicalSorter

from msgspec.structs import replace

from purity._base.errors import Notice
from purity._project.workspace.builds import Build, Properties
from purity._project.workspace.frameworks import nearest
from purity._project.workspace.paths import name_of
from purity._project.workspace.questions import Answers
from purity._project.workspace.reader import ProjectReader

Builds = dict[str, tuple[Build, ...]]
"""By the project's path."""

_NOT_PASSED_ON = ("targetframework",)
_MOST_IMPOSED = 16
"""The sets of properties for one project. A cycle of references could make them without end."""


def follow_references(
    starts: list[str],
    imposed: Iterable[tuple[str, Properties]],
    reader: ProjectReader,
    framework_for: Callable[[str], str | None],
) -> Builds:
    """A project that is given a framework keeps only its nearest build.

    A project is built as it stands, and with each set of properties that a solution (`imposed`)
    or a reference gives it.
    """
    by_solutions: dict[str, list[Properties]] = {}
    for project, properties in imposed:
        by_solutions.setdefault(project, []).append(properties)
    found: dict[str, dict[Properties, tuple[Build, ...]]] = {}
    pending: list[tuple[str, Properties, Properties]] = [(project, (), ()) for project in starts]
    while pending:
        project, properties, passed_on = pending.pop()
        if project not in found:
            found[project] = {}
            pending += ((project, own, ()) for own in ((), *by_solutions.get(project, ())))
        if properties in found[project] or (properties and len(found[project]) > _MOST_IMPOSED):
            continue
        builds = reader.builds(project, properties) if properties else reader.builds(project)
        if framework := framework_for(project):
            chosen = nearest(framework.lower(), (build.framework for build in builds))
            builds = tuple(build for build in builds if build.framework == chosen)
        found[project][properties] = builds
        for build in builds:
            for reference, own in (*((path, ()) for path in build.references), *build.imposed):
                given = tuple(sorted(dict((*passed_on, *own)).items()))
                lasting = tuple(pair for pair in given if pair[0] not in _NOT_PASSED_ON)
                pending.append((reference, given, lasting))
    return {project: _as_variants(ways) for project, ways in found.items()}


def _as_variants(ways: Mapping[Properties, tuple[Build, ...]]) -> tuple[Build, ...]:
    """Whether a set of properties is given is one question for all projects."""
    plain = ways[()]
    others = sorted(properties for properties in ways if ways[properties] != plain)
    questions = [f"the build is given {properties}" for properties in others]

    def answered(builds: tuple[Build, ...], answers: Answers) -> Iterator[Build]:
        for build in builds:
            variation = replace(build.variation, answers=(*answers, *build.variation.answers))
            yield replace(build, variation=variation)

    refused = tuple((question, 0) for question in questions)
    variants = list(answered(plain, refused))
    for number, properties in enumerate(others):
        variants += answered(ways[properties], (*refused[:number], (questions[number], 1)))
    if len(ways) > _MOST_IMPOSED:
        variants = [
            replace(build, variation=replace(build.variation, is_unsettled=True))
            for build in variants
        ]
    return tuple(variants)


def in_build_order(builds: Builds) -> tuple[Builds, set[Notice]]:
    """Put dependencies first, leaving out each reference that closes a cycle."""
    graph = {
        project: sorted({path for build in builds[project] for path in build.references})
        for project in sorted(builds)
    }
    notices = set()
    for project, referenced in _closing_cycles(graph):
        message = f"the reference to {name_of(referenced)} closes a cycle; it is ignored"
        notices.add(Notice(project, message))
        graph[project].remove(referenced)
    ordered = {
        project: tuple(_referring_only_to(set(graph[project]), build) for build in builds[project])
        for project in TopologicalSorter(graph).static_order()
    }
    return ordered, notices


def _referring_only_to(kept: set[str], build: Build) -> Build:
    return replace(build, references=tuple(path for path in build.references if path in kept))


def _closing_cycles(graph: dict[str, list[str]]) -> list[tuple[str, str]]:
    """The edges that lead a depth-first search back onto its own trail."""
    found = []
    seen: set[str] = set()
    for start in graph:
        trail = {} if start in seen else {start: iter(graph[start])}
        while trail:
            project = next(reversed(trail))
            seen.add(project)
            referenced = next(trail[project], None)
            if referenced is None:
                trail.popitem()
            elif referenced in trail:
                found.append((project, referenced))
            elif referenced not in seen:
                trail[referenced] = iter(graph[referenced])
    return found
