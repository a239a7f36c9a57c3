"""Why a member got no test, and what would let it in."""

from enum import Enum
from typing import NamedTuple


class Reason(Enum):
    """Its words, and then the remedy's. `{}` stands for an omission's detail."""

    IO = "reaches input or output", "pass --permit io"
    UNSEEN = "reaches code that could not be seen", "pass --permit unseen"
    UNPROVEN = "is not proven free of input and output", "run on Linux, or pass --permit unseen"
    BLOCKED = "tried to {}", "pass --permit io"
    VARIES = "depends on the clock, randomness or hash codes", "take the value as a parameter"
    WRITES_STATIC = "changes static state", "keep that state in an object"
    NO_RECEIVER = "is called on a {}, and none could be made", "supply a factory"
    NO_ARGUMENT = "takes a {}, and none could be made", "supply a factory"
    UNSUPPORTED = "has {}", "test it by hand"
    ALWAYS_THROWS = "threw {} for every input tried", "supply a factory of valid arguments"
    CRASHES = "crashed or ran out of time", "test it by hand"
    NOTHING_TO_ASSERT = "shows nothing to assert", "add a pure member that shows its effect"
    NO_TIME = "was not reached in time", "raise --seconds"
    UNREPEATABLE = "gave other results in another process", "test it by hand"
    UNCOMPILABLE = "got only tests that do not compile: {}", "test it by hand"
    NOT_CALLED = "is not public, and no test leads to it", "test a caller, or make it visible"

    def __init__(self, words: str, remedy: str) -> None:
        self.words, self.remedy = words, remedy


class Omission(NamedTuple):
    reason: Reason
    detail: str = ""
    """As the user should read it."""

    @property
    def words(self) -> str:
        return self.reason.words.format(self.detail)
