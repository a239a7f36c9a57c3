"""Generates a suite: explore, select, observe, replay."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from msgspec import Struct

from purity._scan.running.options import Progress
from purity._scan.subjects import subjects_of
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.cases import Case
from purity._uses.testing.generation.omissions import Reason
from purity._uses.testing.generation.replay import Replayed, replay
from purity._uses.testing.generation.searching import Goal, search
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.writing import Writer
from purity._uses.testing.risks import Risk
from purity._uses.testing.session import Session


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
    found = search(session, instrument(session), seed, seconds, progress, Goal())
    writer = Writer(style, found.types, _type_test(session), found.assemblies, found.homes)
    cases = found.cases
    replayed = replay(session, writer, cases, seed, progress) if cases else Replayed([], [], 0, {})
    blocked = {**found.blocked, **replayed.blocked}
    by_reason = defaultdict(list)
    for member, omission in sorted(found.left_out.items()):
        by_reason[omission.reason].append(member)
    withheld: dict[Risk | None, list[str]] = {risk: by_reason[Reason[risk.name]] for risk in Risk}
    withheld[None] = by_reason[Reason.VARIES] + by_reason[Reason.WRITES_STATIC]
    unreached = (Reason.UNSUPPORTED, Reason.NO_RECEIVER, Reason.NO_ARGUMENT)
    return Suite(
        writer,
        replayed,
        {risk: members for risk, members in withheld.items() if members},
        sorted(member for reason in unreached for member in by_reason[reason]),
        by_reason[Reason.CRASHES],
        blocked,
        found.called.difference(blocked),
        session.unconfined,
        found.is_cut_short,
    )


def _type_test(session: Session) -> Callable[[str], bool]:
    compilations = [each.compilation for each in subjects_of(session.scan)]
    return cache(lambda name: any(each.find_type(name) for each in compilations))
