"""Plans which builds of which projects are analysed together.

A project is judged under each target framework, and in each scenario that `scenarios` chooses.
Those that give a project the same code and the same dependencies are one build, analysed once.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from purity._base.errors import Notice
from purity._project.workspace.frameworks import newest_first
from purity._project.workspace.model import Project, Target
from purity._scan.reading.inputs import Inputs
from purity._scan.reading.parsing import Reading, Readings
from purity._scan.reading.scenarios import Scenarios, Variant
from purity._scan.reading.unsettled import DoubtFinder, Unsettled
from purity._scan.running.options import Options, Policy


@dataclass(frozen=True, eq=False)
class Build:
    project: Project
    target: Target
    readings: tuple[Reading, ...]
    references: tuple["Build", ...]
    unsettled: tuple[Unsettled, ...] = ()

    @cached_property
    def visible(self) -> tuple["Build", ...]:
        """Itself, then the builds that it references, in the order of its compilation's."""
        indirect = (build for reference in self.references for build in reference.visible[1:])
        return (self, *dict.fromkeys((*self.references, *indirect)))


@dataclass(frozen=True, slots=True)
class BuildSet:
    """One build of each project, in dependency order."""

    builds: tuple[Build, ...]
    judged: tuple[Build, ...]
    """The builds whose members get verdicts. The others supply overrides and callees."""
    policy: Policy = Policy()  # noqa: RUF009  # It is frozen.
    """The policy that it is solved under. Only the files that have it are judged."""
    with_all_tests: bool = False
    """Whether test code is solved even where no judged member reaches it."""

    def files_of(self, build: Build, options: Options) -> frozenset[str]:
        """The names of the build's files that are judged here."""
        listed = (source.name for source in build.target.sources if source.listed)
        project = build.project.name
        return frozenset(
            file for file in listed if options.policy_for(project, file) == self.policy
        )


class BuildSets(NamedTuple):
    build_sets: tuple[BuildSet, ...]
    notices: frozenset[Notice]
    frameworks: int
    has_doubts: bool
    """Whether they depend on more of a file than its `#if`s."""


def plan_build_sets(inputs: Inputs) -> BuildSets:
    projects, readings, doubts = inputs.workspace.projects, Readings(inputs), DoubtFinder(inputs)
    older = {
        project.name: _older_frameworks(project) for project in projects if project.listed_sources
    }
    frameworks = (None, *newest_first(name for names in older.values() for name in names))
    scenarios = Scenarios(inputs, readings, len(frameworks))
    known: dict[object, Build] = {}
    judged: set[Build] = set()
    build_sets = []
    for framework in frameworks:
        for variants in scenarios.under(framework):
            builds = _builds(projects, variants, doubts.unsettled(variants), readings, known)
            listed = [
                build for build in builds if build.project.name in older and build.target.sources
            ]
            new = [
                build
                for build in listed
                if framework in (None, *older[build.project.name]) and build not in judged
            ]
            if new:
                judged.update(new)
                # What a new build refers to may call its overrides, and so is judged again.
                beneath = _reached(builds, (build for build in new if not build.project.is_test))
                wanted = tuple(build for build in listed if build in beneath or build in new)
                production = (build for build in builds if not build.project.is_test)
                needed = _reached(builds, (*wanted, *production))
                build_sets.append(
                    BuildSet(tuple(build for build in builds if build in needed), wanted)
                )
    notices = frozenset((*doubts.notices, *_never_read(projects, build_sets)))
    return BuildSets(tuple(build_sets), notices, len(frameworks), doubts.has_searched)


def split_by_policy(build_sets: Sequence[BuildSet], options: Options) -> Iterator[BuildSet]:
    """The solver cuts its work short by what is forbidden, so each policy is solved apart."""
    for number, build_set in enumerate(build_sets):
        judged: dict[Policy, list[Build]] = {}
        for build in build_set.judged:
            name, sources = build.project.name, build.project.listed_sources
            for policy in dict.fromkeys(options.policy_for(name, file.name) for file in sources):
                judged.setdefault(policy, []).append(build)
        for policy, builds in judged.items():
            needs_tests = len(judged) == 1 or any(build.project.is_test for build in builds)
            yield BuildSet(build_set.builds, tuple(builds), policy, number == 0 and needs_tests)


def _older_frameworks(project: Project) -> set[str]:
    return {target.framework for target in project.targets} - {project.targets[0].framework}


def _builds(
    projects: Sequence[Project],
    variants: Mapping[str, Variant],
    unsettled: Mapping[str, tuple[Unsettled, ...]],
    readings: Readings,
    known: dict[object, Build],
) -> list[Build]:
    """One build of each project. A build that is `known` already is used again."""
    chosen: dict[str, Build] = {}
    for project in projects:
        target, doubtful = variants[project.name].target, unsettled.get(project.name, ())
        references = tuple(chosen[name] for name in target.references if name in chosen)
        build = Build(project, target, readings.of(target), references, doubtful)
        surroundings = target.usings, references, target.assemblies
        identity = (
            project.name,
            build.readings,
            surroundings,
            target.language,
            target.aliases,
            doubtful,
        )
        chosen[project.name] = known.setdefault(identity, build)
    return list(chosen.values())


def _reached(builds: Sequence[Build], starts: Iterable[Build]) -> set[Build]:
    reached = set(starts)
    for build in reversed(builds):
        if build in reached:
            reached.update(build.references)
    return reached


def _never_read(projects: Sequence[Project], build_sets: Sequence[BuildSet]) -> Iterator[Notice]:
    read = {
        source
        for build_set in build_sets
        for build in build_set.judged
        for source in build.target.sources
    }
    for project in projects:
        for source in set(project.listed_sources) - read:
            yield Notice(source.name, f"no known build of {project.name} compiles it", unread=True)
