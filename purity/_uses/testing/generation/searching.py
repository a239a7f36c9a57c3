"""Searches for tests: tells the runner what the scan knows, and reads what it finds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from purity._base.errors import InputError
from purity._scan.running.options import Progress
from purity._scan.subjects import subjects_of
from purity._uses.reports.names import signature
from purity._uses.testing.coverage import Probed
from purity._uses.testing.generation.admission import Admission, Code
from purity._uses.testing.generation.campaign import Campaign, Obstacle
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.examples import examples_in
from purity._uses.testing.generation.knowledge import Knowledge, Trait
from purity._uses.testing.generation.omissions import Omission, Reason
from purity._uses.testing.generation.reading import Reader
from purity._uses.testing.generation.stored import NAMESPACE
from purity._uses.testing.generation.writing import class_names
from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.operations import Type, full_name
from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import ToolError
from purity._uses.testing.sequences import Steps
from purity._uses.testing.session import Session
from purity._uses.testing.spelling import simple_name

_ENVIRONMENT: Final = {"TZ": "UTC", "PURITY_CALLER": NAMESPACE}


class Goal(NamedTuple):
    covered: frozenset[int] = frozenset()
    """The probes that the existing tests hit."""
    members: frozenset[str] | None = None
    """The IDs of the members whose other code is wanted, or `None` for all."""
    factories: Path | None = None
    """The user's C# file, whose public static methods make arguments and receivers."""


class Found(Struct, frozen=True):
    cases: list[Case]
    types: Mapping[str, Type]
    assemblies: Sequence[Path]
    """Those whose types the tests may name."""
    homes: Mapping[Steps, str]
    """The name of each case's class."""
    support: Mapping[str, str]
    """The text of each stub's file, by the file's name."""
    called: frozenset[str]
    """The IDs of the selected members that ran, whether or not they got tests."""
    left_out: Mapping[str, Omission]
    """Why each selected member that a test could name has none of its own."""
    blocked: Mapping[str, str]
    """What each member tried that confinement refused. No test calls it."""
    is_cut_short: bool


def search(
    session: Session, probed: Probed, seed: int, seconds: float, progress: Progress, goal: Goal
) -> Found:
    knowledge, ids = Knowledge(probed), ScannedIds(session.plan.entries)
    factories = [_compiled(goal.factories, probed)] if goal.factories else []
    briefing = _briefing(probed, knowledge, goal)
    with probed.new_runner(_ENVIRONMENT, *factories) as runner:
        if goal.factories:
            _check_factories(runner, goal.factories, Admission(session))
        campaign = Campaign(runner, briefing, seed, seconds)
        campaign.search(progress)
        if any(Trait.WRITES_STATIC in knowledge.traits(member) for member in session.plan.entries):
            campaign.confirm(progress)
        runner.demand("brief", briefing, object)
        reader = Reader(runner, campaign.tests, ids, knowledge)
    blocked = {ids.matching(member): attempt for member, attempt in campaign.blocked.items()}
    barred = {*blocked, *map(ids.matching, campaign.unsteady)}
    cases = [case for case in dict.fromkeys(reader.cases) if not case.calls_any(barred)]
    cases.sort(key=lambda case: (case.operation.id, case.throws is not None, len(case.steps)))
    scanned = {ids.matching(member): why for member, why in campaign.obstacles.items()}
    obstacles = {member: why for member, why in scanned.items() if session.selects(member)}
    crashed = set(map(ids.matching, campaign.crashes))
    tested = {case.operation.id for case in cases} | {
        observer.id for case in cases for said in case.assertions for observer in said.observers
    }
    return Found(
        cases,
        reader.types,
        probed.originals,
        _homes(cases, session),
        support={f"{stub.name}.cs": stub.text for stub in reader.stubs.values()},
        called=frozenset(m for m, why in obstacles.items() if why.was_called and m not in blocked),
        left_out={
            member: knowledge.objection(member)
            or (Omission(Reason.BLOCKED, blocked[member]) if member in blocked else None)
            or (Omission(Reason.CRASHES) if member in crashed else _omission(obstacle))
            for member, obstacle in obstacles.items()
            if member not in tested and not knowledge.is_boilerplate(member)
        },
        blocked=blocked,
        is_cut_short=campaign.is_cut_short,
    )


def _briefing(probed: Probed, knowledge: Knowledge, goal: Goal) -> dict[str, object]:
    """As the runner's `Briefing`."""
    session, entries = probed.session, probed.session.plan.entries
    owners = sorted({entry.owner for entry in entries.values()})
    built = session.runner.demand("inspect", {"types": owners}, dict[str, int])
    matching = ScannedIds(entries).matching

    def is_selected(member: str) -> bool:
        return session.selects(member) and not knowledge.is_boilerplate(member)

    def is_wanted(member: str) -> bool:
        """Generated code that the scan did not see is wanted when all else is."""
        if member not in entries:
            return goal.members is None and session.types.issuperset(listed)
        return is_selected(member) and (goal.members is None or member in goal.members)

    def traits(member: str) -> int:
        is_new = is_wanted(member) and goal.covered.isdisjoint(probed.statements.get(member, ()))
        selected = Trait.SELECTED if is_selected(member) else 0
        untested = Trait.UNTESTED if is_new and member in probed.statements else 0
        return int(knowledge.traits(member) | selected | untested)

    listed = {entry.owner for entry in entries.values() if entry.is_listed}
    return {
        "map": probed.map,
        "members": {name: traits(m) for name in built if (m := matching(name)) in entries},
        "types": owners,
        "unwanted": [n for n, method in enumerate(probed.methods) if not is_wanted(method.id)],
        "barred": [n for n, method in enumerate(probed.methods) if method.id in knowledge.barred],
        "covered": sorted(goal.covered),
        "is_contained": session.unconfined is None or not session.plan.permitted,
        "tolerated": session.plan.tolerated.value,
        "literals": examples_in(session.scan.analysis.workspace),
        "factories": NAMESPACE if goal.factories else None,
    }


def _compiled(factories: Path, probed: Probed) -> Path:
    """It has the tests' name, so that it sees the internals that they do."""
    (folder := probed.session.scratch / "factories").mkdir(exist_ok=True)
    try:
        return probed.session.sdk.compile_library(
            [factories],
            folder / f"{NAMESPACE}.dll",
            references=probed.originals,
            options=("-warn:0",),
        )
    except ToolError as error:
        raise InputError(f"{factories}: does not compile by itself:\n{error.printed}") from error


def _check_factories(runner: Runner, file: Path, admission: Admission) -> None:
    """All its code is judged, since the scanned code may call any override that it has."""
    for member, code in runner.demand("factories", {}, dict[str, Code]).items():
        if risk := admission.risk(code):
            raise InputError(
                f"{file}: {signature(member)} {risk.words}; remove it, or {risk.reason.remedy}"
            )


def _omission(obstacle: Obstacle) -> Omission:
    detail = simple_name(obstacle.type) if obstacle.type else obstacle.words
    return Omission(Reason[obstacle.reason.upper()], detail)


def _homes(cases: list[Case], session: Session) -> dict[Steps, str]:
    """Every scanned type has a say in the names, so that they are the same in each run."""
    types = {case.steps: _home(case.steps, session) for case in cases}
    methods = (m for program in subjects_of(session.scan) for m in program.compilation.methods)
    outermost = {method.owner.definition.enclosing_types[-1] for method in methods}
    classes = class_names({*types.values(), *(f"{t.namespace}::{t.name}" for t in outermost)})
    return {steps: classes[name] for steps, name in types.items()}


def _home(steps: Steps, session: Session) -> str:
    """The scanned type that the member is reached through, or else the receiver's maker is."""
    operation = steps[-1].operation
    assert operation is not None
    for name in filter(None, (operation.owner, operation.receiver)):
        if full_name(name) in session.types:
            return name
    maker = steps[-1].uses[0] if operation.receiver else None
    if maker is None or steps[maker].operation is None:
        return operation.owner
    return _home(steps[: maker + 1], session)
