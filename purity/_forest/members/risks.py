"""Weighs what each unseen member is likely to do by what it would do to one method's verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Final

from purity._analysis.unseen.records import Form, Member, Nearness, Outlook, Sign, Stake, Usage
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Definition, Effect
from purity._forest.members.clues import Surroundings, own_name_clues
from purity._forest.members.model import ACTS, ANY, VARIES, Chances, MemberModel
from purity._forest.metrics.catalogue import Scope, Tally, row_of

_EXPOSURE: Final = {
    Nearness.NONE: 0.0,
    Nearness.HOLDS: 0.2,
    Nearness.MAY_BE: 0.7,
    Nearness.RESULT: 0.6,
    Nearness.PART: 1.0,
    Nearness.SAME: 1.0,
}
"""Roughly how often a write to such a value is a write to old state. The forest sees both."""
_GRADES: Final = {
    Nearness.NONE: "new",
    Nearness.HOLDS: "holding",
    Nearness.MAY_BE: "derived",
    Nearness.RESULT: "derived",
    Nearness.PART: "old",
    Nearness.SAME: "old",
}


class Guesses:
    """What the unseen members of one scan are likely to do."""

    def __init__(self, surroundings: Surroundings, model: MemberModel) -> None:
        self.surroundings, self.model = surroundings, model
        self._chances: dict[Member, Chances] = {}

    def of(self, members: Iterable[Member]) -> Mapping[Member, Chances]:
        """It has at least these. Asking about many at once is quicker."""
        if new := [member for member in dict.fromkeys(members) if member not in self._chances]:
            clues = [*map(self.surroundings.clues, new)]
            self._chances.update(zip(new, self.model.chances(clues), strict=True))
        return self._chances

    def risks(self, outlook: Outlook, definition: Definition) -> list[tuple[Stake, float]]:
        """The chance that each member makes the method impure, the greatest first."""
        chances = self.of(stake.member for stake in outlook.stakes)
        risks = [
            (stake, _risk(stake, chances[stake.member], definition)) for stake in outlook.stakes
        ]
        return sorted(risks, key=lambda pair: -pair[1])

    def rows(self, methods: Sequence[tuple[Judgement, Outlook]]) -> list[tuple[float, ...]]:
        """The metrics that rest on the model, in the catalogue's order."""
        self.of(stake.member for _, outlook in methods for stake in outlook.stakes)
        namesakes = self.model.chances([own_name_clues(judgement) for judgement, _ in methods])
        rows = []
        for (_, outlook), own in zip(methods, namesakes, strict=True):
            tally: Tally = defaultdict(
                int, {"own effect": own[ANY], "own instability": own[VARIES]}
            )
            self._tally(outlook, tally)
            rows.append(row_of(tally, Scope.MEMBERS))
        return rows

    def _tally(self, outlook: Outlook, tally: Tally) -> None:
        chances = self.of(stake.member for stake in outlook.stakes)
        found: dict[str, list[float]] = {}
        for stake in outlook.stakes:
            for fact, chance in _facts(stake, chances[stake.member]):
                found.setdefault(fact, []).append(chance)
            tally["member"] += 1
            tally[f"member {stake.member.form}"] += 1
            tally["exposed member"] += (
                max(stake.receiver, stake.arguments) > Nearness.HOLDS
                and stake.member.form is Form.CALL
            )
            signs = self.surroundings.usages.get(stake.member, Usage()).signs
            tally["awaited member"] += Sign.AWAITED in signs or Sign.GIVEN_TOKEN in signs
            tally["kept delegate"] += self.surroundings.kept_delegates(stake.member) is not None
            tally["deepest member"] = max(tally["deepest member"], stake.depth)
        for fact, risks in found.items():
            tally[f"worst {fact}"], tally[f"any {fact}"] = max(risks), _any(risks)
        tally["dispatches"] = outlook.dispatches
        tally["delegated effect"] = len(outlook.delegated) + outlook.hands_stored_delegate
        assigned = (
            stake.receiver for stake in outlook.stakes if stake.member.form is Form.ASSIGNMENT
        )
        tally["visible write"] = max((outlook.written, *assigned)) >= Nearness.MAY_BE
        tally["unproven cache"] = outlook.may_fill_cache


def _facts(stake: Stake, chances: Chances) -> Iterable[tuple[str, float]]:
    yield "side effect", _risk(stake, chances, Definition.SIDE_EFFECT_FREE)
    yield "undeterministic", _risk(stake, chances, Definition.DETERMINISTIC)
    yield "global effect", chances[ACTS]
    yield "effect", chances[ANY]
    yield "instability", chances[VARIES]
    yield "throw", chances[Effect.THROWS]
    yield f"write to {_GRADES[stake.receiver]} receiver", chances[Effect.WRITES_THIS]
    yield f"write to {_GRADES[stake.arguments]} argument", chances[Effect.WRITES_ARGUMENT]


def ways(stake: Stake, chances: Chances, definition: Definition) -> dict[str, float]:
    """For each question, the chance that a yes makes the method impure."""
    risks = {
        ACTS: chances[ACTS],
        Effect.WRITES_THIS: chances[Effect.WRITES_THIS] * _EXPOSURE[stake.receiver],
        Effect.WRITES_ARGUMENT: chances[Effect.WRITES_ARGUMENT] * _EXPOSURE[stake.arguments],
    }
    if definition is not Definition.SIDE_EFFECT_FREE:
        risks[VARIES] = chances[VARIES]
    if definition is Definition.STRICT:
        risks[Effect.THROWS] = chances[Effect.THROWS]
    return risks


def _risk(stake: Stake, chances: Chances, definition: Definition) -> float:
    return _any(ways(stake, chances, definition).values())


def _any(chances: Iterable[float]) -> float:
    return 1 - prod(1 - chance for chance in chances)
