"""Verifies a session's methods, and joins what it sees to what earlier runs saw."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from purity._analysis.verdicts.records import Judgement
from purity._scan.observations.records import Witness
from purity._scan.observations.standing import witnesses_for
from purity._scan.running.options import Progress
from purity._uses.testing.session import Session
from purity._uses.testing.verification.campaign import Results, search
from purity._uses.testing.verification.cases import Case, Standing, cases_of


class Findings(Struct, frozen=True):
    cases: Sequence[Case]
    witnesses: Mapping[Case, Witness]
    """Old and new, but only of effects that the project forbids."""
    results: Results
    unconfined: str | None

    def witnessed(self, standing: Standing) -> list[Case]:
        return [each for each in self.witnesses if each.standing is standing]

    @property
    def decisive(self) -> dict[Judgement, Witness]:
        """The witnesses that settle a verdict. The user's settings have the last word."""
        return {
            case.judgement: witness
            for case, witness in self.witnesses.items()
            if case.standing is not Standing.VOUCHED
        }


def verify(session: Session, seed: int, seconds: float, progress: Progress | None) -> Findings:
    analysis = session.scan.analysis
    known = witnesses_for(session.scan.root, analysis)
    cases = cases_of(session)
    targets = {
        each.method.id for each in cases if not (each.judgement in known or each.has_namesake)
    }
    results = search(session, targets, seed, seconds, progress)
    witnesses = {
        case: witness
        for case in cases
        if (witness := known.get(case.judgement) or results.witnesses.get(case.method.id))
        and not witness.effects <= analysis.policy_for(case.judgement).tolerated
    }
    return Findings(cases, witnesses, results, session.unconfined)
