"""Why a member got no test, and what would let it in."""

from enum import Enum
from typing import Final, NamedTuple

from purity._uses.testing.risks import Risk

_FACTORY: Final = "make its inputs in public static methods of Factories.cs, in the tests folder"


class Reason(Enum):
    """Its words, and then the remedy's. `{}` stands for an omission's detail."""

    IO = "reaches input or output", "pass --permit io"
    UNSEEN = "reaches code that could not be seen", "pass --permit unseen"
    UNPROVEN = "is not proven free of input and output", "run on Linux, or pass --permit unseen"
    BLOCKED = "tried to {}", "pass --permit io"
    VARIES = "depends on the clock, randomness or hash codes", "take the value as a parameter"
    WRITES_STATIC = "changes static state", "keep that state in an object"
    NO_RECEIVER = "is called on a {}, and none could be made", _FACTORY
    NO_ARGUMENT = "takes a {}, and none could be made", _FACTORY
    UNSUPPORTED = "has {}", "test it by hand"
    ALWAYS_THROWS = "threw {} for every input tried", _FACTORY
    CRASHES = "crashed or ran out of time", "test it by hand"
    NOTHING_TO_ASSERT = "shows nothing to assert", "add a pure member that shows its effect"
    NO_TIME = "was not reached in time", "run again with --extend"
    UNREPEATABLE = "gave other results in another process", "test it by hand"
    UNCOMPILABLE = "got only tests that do not compile: {}", "test it by hand"
    KEPT = "has tests in {} that were edited or not replayed", "mend them, or delete that file"
    NOT_CALLED = (
        "cannot be called from outside, and no test leads to it",
        'test a caller, or add [InternalsVisibleTo("RegressionTests")] for an internal one',
    )

    def __init__(self, words: str, remedy: str) -> None:
        self.words, self.remedy = words, remedy


class Omission(NamedTuple):
    reason: Reason
    detail: str = ""
    """As the user should read it."""

    @property
    def words(self) -> str:
        return self.reason.words.format(self.detail)

    @property
    def sentence(self) -> str:
        return f"{self.words}: {self.reason.remedy}"


BARRED: Final = {Risk.IO: Reason.IO, Risk.UNSEEN: Reason.UNSEEN, Risk.UNPROVEN: Reason.UNPROVEN}
