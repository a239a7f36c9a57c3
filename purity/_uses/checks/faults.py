"""What a rule reports, and where."""

from typing import Final

from msgspec import Struct

from purity._analysis.verdicts.records import Step
from purity._base.spans import Span
from purity._base.vocabulary import Basis
from purity._project.settings.model import Contract

FILE_ID: Final = "!:"
"""It starts what stands for an ID where a fault is in no member. The path follows."""


class Place(Struct, frozen=True, order=True):
    file: str
    """Relative to the scanned folder, with `/`."""
    span: Span
    """Empty if it is the whole file."""

    @property
    def line(self) -> int:
        return self.span.line


class Fault(Struct, frozen=True, kw_only=True):
    """What a rule reports."""

    place: Place
    member: str
    """The ID of the member in which it stands, or else that of the file."""
    heading: tuple[int, ...]
    """That member's lines, from its first attribute to its name."""
    subject: str = ""
    """The ID of the method called, if the fault lies in a call."""
    message: str
    advice: str
    chain: tuple[Step, ...] = ()
    """The calls that lead to the guilty line."""
    basis: Basis = Basis.STATIC
    is_doubtful: bool = False
    """Whether it is only suspected. If so it is a note, whatever the settings say."""
    followers: int = 0
    """How many other members have the same fault from the same line, and are not reported."""
    contract: Contract | None = None
    offence: str = ""
    """The effect, the kind or the pattern of calls by which it breaks that contract."""
