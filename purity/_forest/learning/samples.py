"""What one analysis gives training, as plain data that needs no further analysing."""

from msgspec import Struct

from purity._analysis.unseen.records import Heirs, Member, Outlook, Usage
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Effect


class Answer(Struct, frozen=True, array_like=True):
    """What a method does when nothing is masked."""

    effects: tuple[Effect, ...]
    is_complete: bool
    """Whether nothing blocks it there, so that it has no other effects."""
    lacks_code: bool = False
    """Whether it reaches code that is missing there too."""


class Case(Struct, frozen=True, array_like=True):
    judgement: Judgement
    row: tuple[float, ...]
    """The metrics that do not depend on the model of members."""
    outlook: Outlook
    answer: Answer | None
    """`None` if it is only here because an example calls it."""
    is_inspector: bool
    is_witnessed: bool = False


class Sample(Struct, frozen=True, array_like=True):
    repository: str
    view: str
    """The kind of mask, or `PLAIN`."""
    header: tuple[str, ...]
    cases: list[Case]
    links: list[tuple[int, int]]
    """(caller, callee) pairs of cases."""
    judgements: tuple[Judgement, ...]
    usages: dict[Member, Usage]
    heirs: dict[str, Heirs]
