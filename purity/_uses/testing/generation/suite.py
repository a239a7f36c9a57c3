"""Generates a suite: explore, select, observe, replay."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Final

from msgspec import Struct

from purity._base.errors import InputError
from purity._scan.running.options import Progress
from purity._scan.subjects import subjects_of
from purity._uses.testing.exploring import Explorer
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.knowledge import Knowledge
from purity._uses.testing.generation.observing import Observing
from purity._uses.testing.generation.replay import Replayed, replay
from purity._uses.testing.generation.selection import select
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.writing import Writer, class_names
from purity._uses.testing.operations import full_name
from purity._uses.testing.risks import Risk
from purity._uses.testing.sequences import Steps
from purity._uses.testing.session import Session

_ROUNDS: Final = 24


class Suite(Struct, frozen=True):
    writer: Writer
    replayed: Replayed
    withheld: Mapping[Risk | None, Sequence[str]]
    """The IDs of the members not called for each risk, or with `None` for being unsteady."""
    unreached: Sequence[str]
    """Those of the other public members that were never called."""
    lost: Sequence[str]
    """The IDs of the members that ended the runner, or ran out of time."""
    blocked: Mapping[str, str]
    """What each member tried that confinement refused. No test calls it."""
    called: frozenset[str]
    """The IDs of the selected members that ran, whether or not they got tests."""
    unconfined: str | None
    is_cut_short: bool

    @property
    def cases(self) -> list[Case]:
        return self.replayed.cases


def generate(
    session: Session, style: Style, seed: int, seconds: float, progress: Progress | None = None
) -> Suite:
    progress = progress or (lambda *_: None)
    plan = session.plan
    knowledge = Knowledge(session.scan, plan)
    explorer = Explorer(
        session.runner, plan, seed, is_target=session.selects, is_usable=knowledge.is_steady
    )
    catalogue = explorer.catalogue
    if not catalogue.statics:
        names = ", ".join(str(each.path) for each in session.assemblies)
        raise InputError(f"{names}: has no public constructor or static member of the scanned code")
    trials = list(select(explorer.explore(_ROUNDS, seconds, progress)))
    observing = Observing(session, catalogue, knowledge, explorer.blocked)
    observed: list[Case] = []
    for done, trial in enumerate(trials):
        progress("Observing", done, len(trials))
        observed += filter(None, [observing.case_of(trial)])
    cases = list(_distinct([case for case in observed if not case.calls_any(explorer.blocked)]))
    exists, homes = _type_test(session), _homes(cases, session)
    writer = Writer(style, catalogue.types, exists, catalogue.assemblies, homes)
    withheld = defaultdict(list)
    for member in sorted(filter(session.selects, explorer.withheld)):
        withheld[plan.obstacle(member)].append(member)
    offered = set(filter(session.selects, knowledge.public)) - explorer.withheld
    replayed = replay(session, writer, cases, seed, progress) if cases else Replayed([], [], 0, {})
    blocked = explorer.blocked | replayed.blocked
    return Suite(
        writer,
        replayed,
        withheld,
        sorted(offered - explorer.reached - explorer.losses.keys() - blocked.keys()),
        sorted(explorer.losses),
        blocked,
        frozenset(filter(session.selects, explorer.reached - blocked.keys())),
        session.unconfined,
        explorer.is_cut_short,
    )


def _distinct(cases: list[Case]) -> Iterator[Case]:
    """Leaves out a test that expects what another does, or that only repeats an observer."""
    observed = {each.id for case in cases for said in case.assertions for each in said.observers}
    seen = set()
    for case in cases:
        operation = case.operation
        expected = frozenset(each.expected for each in case.assertions)
        is_repeat = operation.id in observed and not (case.throws or case.assertions[0].observers)
        if not is_repeat and (operation.id, case.throws, expected) not in seen:
            seen.add((operation.id, case.throws, expected))
            yield case


def _homes(cases: list[Case], session: Session) -> dict[Steps, str]:
    types = {each.steps: _home(each.steps, session) for each in cases}
    classes = class_names(set(types.values()))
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


def _type_test(session: Session) -> Callable[[str], bool]:
    compilations = [each.compilation for each in subjects_of(session.scan)]
    return cache(lambda name: any(each.find_type(name) for each in compilations))
