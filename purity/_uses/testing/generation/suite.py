"""Generates tests: searches for them, and keeps those that repeat."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import Final, NamedTuple

from msgspec import Struct

from purity._base.assets import asset_folder
from purity._scan.running.options import Progress
from purity._scan.subjects import subjects_of
from purity._uses.testing.coverage import Probed
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.omissions import Omission, Reason
from purity._uses.testing.generation.replay import Replayed, replay
from purity._uses.testing.generation.searching import Found, Goal, search
from purity._uses.testing.generation.stored import TestFile, helper_file
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.writing import CULTURE_SCOPE, Writer
from purity._uses.testing.session import Session

_NO_HOSTS: Final[Mapping[str, TestFile]] = MappingProxyType({})


class Search(NamedTuple):
    style: Style
    seed: int
    seconds: float
    goal: Goal = Goal()
    progress: Progress = lambda *_: None


class Suite(Struct, frozen=True):
    writer: Writer
    found: Found
    replayed: Replayed
    unconfined: str | None
    """Why the code was not confined, if it was not."""

    @property
    def cases(self) -> list[Case]:
        return self.replayed.cases

    @property
    def omissions(self) -> dict[str, Omission]:
        """Why each member that could have had a test has none, by its ID."""
        omissions = {case.operation.id: Omission(Reason.UNREPEATABLE) for case in self.found.cases}
        for case, message in self.replayed.rejections.items():
            omissions[case.operation.id] = Omission(Reason.UNCOMPILABLE, message)
        omissions |= {case.operation.id: risk for case, risk in self.replayed.barred.items()}
        omissions |= self.found.left_out
        for member, attempt in {**self.found.blocked, **self.replayed.blocked}.items():
            omissions[member] = Omission(Reason.BLOCKED, attempt)
        tested = {case.operation.id for case in self.cases}
        return {member: why for member, why in omissions.items() if member not in tested}


def generate(
    probed: Probed,
    asked: Search,
    *,
    hosts: Mapping[str, TestFile] = _NO_HOSTS,
    home_for: Callable[[str], str] = lambda name: name,
    factories: Sequence[TestFile] = (),
    excluded: Container[str] = (),
) -> Suite:
    """`home_for` gives the class that takes the tests meant for one. `excluded` has IDs."""
    session = probed.session
    found = search(session, probed, asked.seed, asked.seconds, asked.progress, asked.goal)
    scope = asset_folder("data") / "generated" / f"{CULTURE_SCOPE}.cs"
    texts = {scope.name: scope.read_text(encoding="utf-8"), **found.support}
    helpers = [*(helper_file(name, text) for name, text in texts.items()), *factories]
    classes = {name: home_for(name) for name in set(found.homes.values())}
    homes = {steps: classes[name] for steps, name in found.homes.items()}
    writer = Writer(
        asked.style, found.types, type_test(session), found.assemblies, homes, helpers, hosts
    )
    cases = [case for case in found.cases if case.operation.id not in excluded]
    replayed = replay(session, writer, cases, asked.seed, asked.progress)
    return Suite(writer, found, replayed, session.unconfined)


def type_test(session: Session) -> Callable[[str], bool]:
    """Says whether a type has a full name."""
    compilations = [program.compilation for program in subjects_of(session.scan)]
    return cache(lambda name: any(compilation.find_type(name) for compilation in compilations))
