"""Corrects the effects of unseen members by what their callers turn out to do.

A member's own effects leave out what it does on a caller's behalf: `ToListAsync` runs the query
that it is given, and so has none. The caller's answer shows that it reached a database.
"""

from collections import Counter

from benchmarks.training.harvest import Effects, View
from purity._analysis.unseen.records import Form, Member, Sign, Usage
from purity._base.vocabulary import Effect
from purity._forest.members.model import ACTS, QUESTIONS, VARIES


def with_blame(view: View) -> dict[Member, Effects]:
    """Each global effect that no member accounts for goes to the fewest that would."""
    effects = dict(view.effects)
    for effect in sorted(QUESTIONS[ACTS] | QUESTIONS[VARIES]):
        for member in _culprits(view, effect):
            effects[member] = effects.get(member, frozenset()) | {effect}
    return effects


def _culprits(view: View, effect: Effect) -> list[Member]:
    innocent: set[Member] = set()
    unexplained: list[set[Member]] = []
    for case in view.sample.cases:
        answer, members = case.answer, {stake.member for stake in case.outlook.stakes}
        if answer is None or answer.lacks_code or effect in case.judgement.effects:
            continue
        if effect not in answer.effects:
            innocent |= members
        elif not any(effect in view.effects.get(member, ()) for member in members):
            unexplained.append({member for member in members if member.form is Form.CALL})
    suspects, culprits = [members - innocent for members in unexplained], []
    while counts := Counter(member for members in suspects for member in members):
        culprit = max(counts, key=lambda one: (_is_awaited(one, view), counts[one], one))
        culprits.append(culprit)
        suspects = [members for members in suspects if culprit not in members]
    return culprits


def _is_awaited(member: Member, view: View) -> bool:
    is_awaited = Sign.AWAITED in view.sample.usages.get(member, Usage()).signs
    return is_awaited and not member.subject.endswith(".ConfigureAwait")
