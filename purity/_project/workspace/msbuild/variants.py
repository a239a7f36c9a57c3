"""Evaluates a project for each framework, and under each answer that changes what is compiled."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError, Notice
from purity._project.workspace.builds import Build, Properties
from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import Family, newest_first, parse_framework
from purity._project.workspace.msbuild.compilation import build_of, framework_of, names_in
from purity._project.workspace.msbuild.document import read_document
from purity._project.workspace.msbuild.machine import Machine, Sdks, pinned_sdks
from purity._project.workspace.msbuild.properties import Evaluation, evaluate
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.packages import PackageReader
from purity._project.workspace.paths import parent
from purity._project.workspace.questions import Answers, Inquiry, agree, explore
from purity._project.workspace.response_files import global_properties
from purity._project.workspace.text import cause_of

_MAX_FRAMEWORKS = 100
_MAX_VARIANTS = 64
"""The evaluations of a project for one framework."""

_Variant = tuple[Build, set[Notice]]


class _Offer(Struct, frozen=True):
    """What a project is built for, under some answers."""

    evaluation: Evaluation
    frameworks: list[str]
    are_global: bool
    """Whether each is imposed on the project, as those of `TargetFrameworks` are."""
    choices: list[tuple[str, str]]
    """Properties, each with a value that a solution or a command may choose for the default."""


class _Project(Struct, frozen=True):
    """A project file, with all that is settled before it is evaluated."""

    path: str
    root: Element
    disk: Disk
    read: Callable[[str], Element]
    fixed: Mapping[str, str]
    sdks: Sdks
    choices: Sequence[tuple[str, str]] = ()
    """In order."""

    def evaluate(self, inquiry: Inquiry) -> Evaluation:
        fixed = dict(self.fixed)
        for name in dict(self.choices):
            if name not in fixed:
                values = [value for chosen, value in self.choices if chosen == name]
                if value := inquiry.ask(f"the {name}, of {' '.join(values)}", ("", *values)):
                    fixed[name] = value
                inquiry.bind(name)
        machine = Machine(inquiry, self.sdks)
        return evaluate(self.path, self.root, fixed, machine, self.disk, self.read)


class MSBuild:
    """Evaluates project files, parsing each shared import once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.read = cache(lambda path: read_document(path, "Project"))
        self._restored = PackageReader(disk).restored

    def builds(
        self, path: str, root: Element, notices: set[Notice], imposed: Properties = ()
    ) -> tuple[Build, ...]:
        """The newest framework's first. Raises `InputError` if the project is too large."""
        fixed, sdks = self._global_properties(path, notices), self._pinned(path, notices)
        project = _Project(path, root, self._disk, self.read, fixed | dict(imposed), sdks)
        offers = explore(lambda inquiry: _offer(project.evaluate(inquiry)), _MAX_VARIANTS)
        if offers is None:
            raise InputError(f"its frameworks are chosen in over {_MAX_VARIANTS} ways")
        variants = self._lone_variant(offers[0][1]) or self._all_variants(project, offers)
        notices.update(*(own for _, own in variants))
        builds = [build for build, _ in variants]
        order = newest_first(build.framework for build in builds)
        return tuple(sorted(builds, key=lambda build: order.index(build.framework)))

    def _lone_variant(self, offer: _Offer) -> list[_Variant]:
        """Most projects have one framework and depend on no question, so are evaluated once."""
        if offer.are_global or offer.choices:
            return []
        variant = self._variant(offer.evaluation, reads_symbols=True)
        return [] if offer.evaluation.inquiry.decisive else [variant]

    def _all_variants(
        self, project: _Project, offers: Sequence[tuple[Answers, _Offer]]
    ) -> list[_Variant]:
        occasions: dict[str | None, list[Answers]] = {}
        for answers, offer in offers:
            for name in offer.frameworks if offer.are_global else (None,):
                occasions.setdefault(name, []).append(answers)
        if len(occasions) > _MAX_FRAMEWORKS:
            raise InputError(f"it has over {_MAX_FRAMEWORKS} target frameworks")
        every = [name for _, offer in offers for name in offer.frameworks]
        choices = sorted({choice for _, offer in offers for choice in offer.choices})
        variants: list[_Variant] = []
        for name in occasions:
            oldest = max(project.sdks.oldest, min(map(_oldest_sdk, [name] if name else every)))
            fixed = {**project.fixed, "targetframework": name} if name else project.fixed
            sdks = replace(project.sdks, oldest=oldest)
            inner = replace(project, fixed=fixed, sdks=sdks, choices=choices)
            variants += self._variants(inner, occasions[name])
        return variants

    def _variants(self, project: _Project, occasions: Sequence[Answers]) -> Iterator[_Variant]:
        """Past the bound the symbols are left unknown, and if that is not enough, all is."""

        def variant(inquiry: Inquiry, reads_symbols: bool = True) -> _Variant:
            return self._variant(project.evaluate(inquiry), reads_symbols=reads_symbols)

        found = explore(variant, _MAX_VARIANTS)
        found = found or explore(partial(variant, reads_symbols=False), _MAX_VARIANTS)
        if found is None:
            build, notices = variant(Inquiry(dict(occasions[0])))
            yield replace(build, variation=replace(build.variation, is_unsettled=True)), notices
            return
        possible = {
            answers: result
            for answers, result in found
            if any(agree(answers, dict(occasion)) for occasion in occasions)
        }
        if len(builds := {build for build, _ in possible.values()}) == 1:
            yield builds.pop(), set().union(*(notices for _, notices in possible.values()))
            return
        for answers, (build, notices) in possible.items():
            yield replace(build, variation=replace(build.variation, answers=answers)), notices

    def _variant(self, evaluation: Evaluation, *, reads_symbols: bool) -> _Variant:
        evaluation.get("TargetFrameworks")  # What chose the framework decides the build.
        return build_of(evaluation, self._restored, reads_symbols=reads_symbols), evaluation.notices

    def _pinned(self, path: str, notices: set[Notice]) -> Sdks:
        if file := self._disk.above(parent(path), "global.json"):
            try:
                return pinned_sdks(file)
            except InputError as error:
                notices.add(Notice(file, cause_of(error, file)))
        return Sdks()

    def _global_properties(self, path: str, notices: set[Notice]) -> dict[str, str]:
        given = {}
        if file := self._disk.above(parent(path), "Directory.Build.rsp"):
            try:
                given = global_properties(file, self._disk)
            except InputError as error:
                notices.add(Notice(file, cause_of(error, file), unread=True))
        return given | {"configuration": "Release"}


def _offer(evaluation: Evaluation) -> _Offer:
    choices = [
        (name, value)
        for name in ("platform", "runtimeidentifier")
        for value in names_in(evaluation.get(f"{name}s"))
        if value.lower() != evaluation.get(name).lower()
    ]
    evaluation.inquiry.take()
    several = evaluation.get("TargetFrameworks")
    # What cannot be evaluated stands for some framework of which nothing is known.
    frameworks = [*names_in(several), *([UNKNOWN] if UNKNOWN in several else [])]
    are_global = bool(frameworks) and not evaluation.get("TargetFramework")
    frameworks = frameworks if are_global else [framework_of(evaluation)]
    evaluation.inquiry.decide()
    return _Offer(evaluation, frameworks, are_global, choices)


def _oldest_sdk(framework: str) -> int:
    parsed = parse_framework(framework)
    return parsed.version[0] if parsed.family is Family.CORE else 0
