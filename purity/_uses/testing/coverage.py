"""Copies of the assemblies with probes in them, which say what code a call has run."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.runner import Runner
from purity._uses.testing.session import Session


class ProbedMethod(Struct, frozen=True):
    """One method in IL."""

    id: str
    """That of the member whose source holds it, which differs for a lambda or an iterator."""
    first: int
    count: int
    """Its probes have consecutive numbers."""
    statements: tuple[int, ...]
    """The probes of its sequence points, or without a PDB those of its basic blocks."""


class _Map(Struct):
    methods: list[ProbedMethod]


class _Copy(Struct):
    path: str
    image: bytes | None = None


class _Instrumented(Struct):
    assemblies: list[_Copy]
    map: Raw
    probes: int


class Probed(Struct, frozen=True):
    session: Session
    originals: Sequence[Path]
    """The assemblies under test, and those beside them that they refer to."""
    copies: Sequence[Path]
    is_whole: bool
    """False if one of them could not be rewritten, and so reads the real clock unnoticed."""
    count: int
    """How many probes there are."""
    map: Raw
    """What each probe stands for, as the runner's `ProbeMap`."""
    methods: Sequence[ProbedMethod]
    statements: Mapping[str, frozenset[int]]
    """The probes of each scanned member's statements, by its ID."""

    def new_runner(self, environment: Mapping[str, str], *others: Path) -> Runner:
        return Runner(
            self.session.sdk,
            [*self.copies, *others],
            {**environment, "PURITY_PROBES": str(self.count)},
            is_confined=self.session.unconfined is None,
        )


def instrument(session: Session) -> Probed:
    entries = session.plan.entries
    request = {"types": sorted({entry.owner for entry in entries.values()})}
    answer = session.runner.demand("instrument", request, _Instrumented)
    folder = session.scratch / "probed"
    folder.mkdir(exist_ok=True)
    matching = ScannedIds(entries).matching
    methods = [
        msgspec.structs.replace(method, id=matching(method.id))
        for method in msgspec.json.decode(answer.map, type=_Map).methods
    ]
    statements: dict[str, frozenset[int]] = defaultdict(frozenset)
    for method in methods:
        if method.statements and method.id in entries:
            statements[method.id] |= {*method.statements}
    return Probed(
        session,
        originals=[Path(copy.path) for copy in answer.assemblies],
        copies=[_write(copy, folder) for copy in answer.assemblies],
        is_whole=all(copy.image for copy in answer.assemblies),
        count=answer.probes,
        map=answer.map,
        methods=methods,
        statements=dict(statements),
    )


def hits(runner: Runner) -> frozenset[int]:
    """The probes that its process has hit since the last call."""
    return runner.demand("hits", {}, frozenset[int])


def _write(copy: _Copy, folder: Path) -> Path:
    """With its satellite assemblies, which hold its resources for each culture."""
    original = Path(copy.path)
    (folder / original.name).write_bytes(copy.image or original.read_bytes())
    for satellite in original.parent.glob("*/*.resources.dll"):
        if satellite.name == f"{original.stem}.resources.dll":
            (culture := folder / satellite.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(satellite, culture / satellite.name)
    return folder / original.name
