"""Evaluates a project for each framework, and under each answer that changes what is compiled."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from purity._errors import InputError, Notice
from purity._workspace.builds import Build
from purity._workspace.disk import Disk
from purity._workspace.frameworks import Family, newest_first, parse_framework
from purity._workspace.msbuild.compilation import build_of, framework_of, names_in
from purity._workspace.msbuild.document import read_document
from purity._workspace.msbuild.machine import Machine, Sdks, pinned_sdks
from purity._workspace.msbuild.properties import Evaluation, evaluate
from purity._workspace.msbuild.unknowns import UNKNOWN
from purity._workspace.packages import read_assets
from purity._workspace.paths import parent
from purity._workspace.questions import Answers, Inquiry, agree, explore
from purity._workspace.response_files import global_properties
from purity._workspace.text import cause_of

_MAX_FRAMEWORKS = 100
_MAX_VARIANTS = 64
"""The evaluations of a project for one framework."""

_Variant = tuple[Build, set[Notice]]


class _Offer(Struct, frozen=True):
    """The frameworks that a project is built for, under some answers."""

    frameworks: list[str]
    are_global: bool
    """Whether each is imposed on the project, as those of `TargetFrameworks` are."""


class MSBuild:
    """Evaluates project files, parsing each shared import once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.read = cache(lambda path: read_document(path, "Project"))
        self._assets = cache(read_assets)

    def builds(self, path: str, root: Element, notices: set[Notice]) -> tuple[Build, ...]:
        """The newest framework's first. Raises `InputError` if the project is too large."""
        sdks, fixed = self._pinned(path, notices), self._global_properties(path, notices)

        def evaluated(more: Mapping[str, str], machine: Machine) -> Evaluation:
            return evaluate(path, root, {**fixed, **more}, machine, self._disk, self.read)

        offers = explore(
            lambda inquiry: _offer(evaluated({}, Machine(inquiry, sdks))), _MAX_VARIANTS
        )
        if offers is None:
            raise InputError(f"its frameworks are chosen in over {_MAX_VARIANTS} ways")
        offered: dict[str | None, list[Answers]] = {}
        for answers, offer in offers:
            for name in offer.frameworks if offer.are_global else (None,):
                offered.setdefault(name, []).append(answers)
        if len(offered) > _MAX_FRAMEWORKS:
            raise InputError(f"it has over {_MAX_FRAMEWORKS} target frameworks")

        builds = []
        every = [name for _, offer in offers for name in offer.frameworks]
        for name, occasions in offered.items():
            oldest = max(sdks.oldest, min(map(_oldest_sdk, [name] if name else every)))
            more = {"targetframework": name} if name else {}
            inner = partial(evaluated, more)
            for build, own in self._variants(inner, replace(sdks, oldest=oldest), occasions):
                builds.append(build)
                notices.update(own)
        order = newest_first(build.framework for build in builds)
        return tuple(sorted(builds, key=lambda build: order.index(build.framework)))

    def _variants(
        self, evaluated: Callable[[Machine], Evaluation], sdks: Sdks, occasions: list[Answers]
    ) -> Iterator[_Variant]:
        """Past the bound the symbols are left unknown, and if that is not enough, all is."""

        def variant(inquiry: Inquiry, reads_symbols: bool = True) -> _Variant:
            evaluation = evaluated(Machine(inquiry, sdks))
            evaluation.inquiry.take()
            evaluation.get("TargetFrameworks")
            return build_of(
                evaluation, self._assets, reads_symbols=reads_symbols
            ), evaluation.notices

        found = explore(variant, _MAX_VARIANTS)
        found = found or explore(partial(variant, reads_symbols=False), _MAX_VARIANTS)
        if found is None:
            build, notices = variant(Inquiry(dict(occasions[0])))
            yield replace(build, variation=replace(build.variation, is_unsettled=True)), notices
            return
        possible = [
            (answers, result)
            for answers, result in found
            if any(agree(answers, dict(occasion)) for occasion in occasions)
        ]
        first = possible[0][1][0]
        if all(build == first for _, (build, _) in possible):
            yield first, set().union(*(notices for _, (_, notices) in possible))
            return
        for answers, (build, notices) in possible:
            yield replace(build, variation=replace(build.variation, answers=answers)), notices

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
    evaluation.inquiry.take()
    several = evaluation.get("TargetFrameworks")
    if evaluation.get("TargetFramework") or not several:
        offer = _Offer([framework_of(evaluation)], are_global=False)
    else:
        # What cannot be evaluated stands for some framework of which nothing is known.
        offer = _Offer([*names_in(several), *[UNKNOWN] * (UNKNOWN in several)], are_global=True)
    evaluation.inquiry.decide()
    return offer if offer.frameworks else _Offer([""], are_global=False)


def _oldest_sdk(framework: str) -> int:
    parsed = parse_framework(framework)
    return parsed.version[0] if parsed.family is Family.CORE else 0
