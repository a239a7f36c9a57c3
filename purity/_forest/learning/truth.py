"""Answers for a masked method from the analysis in which nothing is masked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Cause, Effect
from purity._forest.learning.samples import Answer
from purity._forest.metrics.names import member_name

_Place: TypeAlias = tuple[str, str, int, str]
_MISSING = (Cause.UNRESOLVED, Cause.UNIMPLEMENTED)


class Truth:
    def __init__(
        self, judgements: Sequence[Judgement], witnessed: Iterable[Judgement] = ()
    ) -> None:
        """`witnessed` were seen to mutate at run time, which settles it whatever blocks them."""
        occupants = Counter(map(_place, judgements))
        self._whole = {
            _place(whole): whole for whole in judgements if occupants[_place(whole)] == 1
        }
        self._witnessed = self._whole.keys() & map(_place, witnessed)

    def is_witnessed(self, judgement: Judgement) -> bool:
        return _place(judgement) in self._witnessed

    def answer(self, judgement: Judgement) -> Answer | None:
        """`None` if no definition would find the whole method pure or impure."""
        if self.is_witnessed(judgement):
            return Answer((Effect.WRITES_THIS,), is_complete=False)
        whole = self._whole.get(_place(judgement))
        if whole is None or (whole.blockers and set(whole.effects) <= set(judgement.effects)):
            return None
        lacks_code = any(blocker.cause in _MISSING for blocker in whole.blockers)
        return Answer(whole.effects, not whole.blockers, lacks_code)


def _place(judgement: Judgement) -> _Place:
    # Not the ID, which changes when a parameter's type or an implemented interface is missing.
    name = member_name(judgement.id).rpartition("#")[2]
    return judgement.project, judgement.file, judgement.line, name
