"""The graph of project references: what it reaches, and in what order that is compiled."""

from collections.abc import Callable
from graphlib import TopologicalSorter

from msgspec.structs import replace

from purity._base.errors import Notice
from purity._project.workspace.builds import Build
from purity._project.workspace.frameworks import nearest
from purity._project.workspace.paths import name_of
from purity._project.workspace.reader import ProjectReader

Builds = dict[str, tuple[Build, ...]]
"""By the project's path."""


def follow_references(
    starts: list[str], reader: ProjectReader, framework_for: Callable[[str], str | None]
) -> Builds:
    """A project that is given a framework keeps only its nearest build."""
    found: Builds = {}
    pending = list(starts)
    while pending:
        project = pending.pop()
        if project in found:
            continue
        builds = reader.builds(project)
        if framework := framework_for(project):
            chosen = nearest(framework.lower(), (build.framework for build in builds))
            builds = tuple(build for build in builds if build.framework == chosen)
        found[project] = builds
        pending += (reference for build in builds for reference in build.references)
    return found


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
