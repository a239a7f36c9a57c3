"""Labels methods from the unmasked analysis, and picks a varied few of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import TypeAlias

from purity._analysis.verdicts.definitions import allowed_effects
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Definition
from purity._forest.learning.examples import Label

_Place: TypeAlias = tuple[str, str, int, str]
_MOST_FOR_A_BLOCKER = 10


class Truth:
    """What the analysis says with nothing hidden, of methods that it saw to the bottom.

    A method with a blind spot of its own can be proven impure but never pure, so labelling those
    would teach the forest that blind spots are impure.
    """

    def __init__(
        self, judgements: Sequence[Judgement], witnessed: Iterable[Judgement] = ()
    ) -> None:
        """`witnessed` were seen to mutate at run time, which settles it whatever blocks them."""
        occupants = Counter(map(_place, judgements))
        self._seen = {
            _place(each): each
            for each in judgements
            if not each.blockers and occupants[_place(each)] == 1
        }
        self._witnessed = {_place(each) for each in witnessed if occupants[_place(each)] == 1}

    def is_witnessed(self, judgement: Judgement) -> bool:
        return _place(judgement) in self._witnessed

    def label(self, judgement: Judgement, definition: Definition) -> Label:
        """The label of a method from any view. A conditional one counts as pure."""
        if self.is_witnessed(judgement):
            return Label.IMPURE
        if (unmasked := self._seen.get(_place(judgement))) is None:
            return Label.NONE
        return Label.PURE if is_permitted(unmasked, definition) else Label.IMPURE


def is_permitted(judgement: Judgement, definition: Definition) -> bool:
    """Whether the definition allows every effect that was traced."""
    return allowed_effects(definition).issuperset(judgement.effects)


def type_of(judgement: Judgement) -> str:
    return _name(judgement).removeprefix("M:").rpartition(".")[0]


def blocker_of(judgement: Judgement) -> str:
    return judgement.blockers[0].subject if judgement.blockers else ""


def in_varied_order(judgements: Iterable[Judgement], random: Random) -> list[Judgement]:
    """A shuffle that takes one method from each type, then a second from each, and so on.

    However many methods a generator wrote into one type, a prefix of this has few of them.
    """
    taken: defaultdict[str, int] = defaultdict(int)

    def turn(judgement: Judgement) -> int:
        taken[type_of(judgement)] += 1
        return taken[type_of(judgement)]

    shuffled = list(judgements)
    random.shuffle(shuffled)
    return sorted(shuffled, key=turn)


def with_varied_blockers(judgements: Iterable[Judgement]) -> Iterator[Judgement]:
    """Only the first few that each unseen member blocks.

    One hidden guard can turn hundreds of methods unknown, and they are all the same lesson.
    """
    blocked: Counter[str] = Counter()
    for judgement in judgements:
        subject = blocker_of(judgement)
        blocked[subject] += 1
        if blocked[subject] <= _MOST_FOR_A_BLOCKER:
            yield judgement


def _place(judgement: Judgement) -> _Place:
    # Not the ID, whose parameter list changes when a type in it is hidden.
    return (judgement.project, judgement.file, judgement.line, _name(judgement))


def _name(judgement: Judgement) -> str:
    return judgement.id.partition("(")[0]
