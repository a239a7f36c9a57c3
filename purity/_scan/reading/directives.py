"""What a file's `#if`s come to under some symbols, worked out without parsing the file.

Text that only looks like a directive is taken for one, which can only tell more builds apart.
"""

from collections.abc import Set
from functools import lru_cache
from itertools import combinations
from typing import Final, NamedTuple

from purity._csharp.syntax.preprocessor import CONDITIONAL, ConditionError, holds, symbols_in

_MOST_SYMBOLS_TRIED: Final = 8


class Condition(NamedTuple):
    text: str
    symbols: frozenset[str]
    is_redefined: bool
    """Whether its file defines or undefines one of its symbols, so that its value is not known."""

    def outcome(self, defined: frozenset[str]) -> object:
        """Equal outcomes mean that the same branch is taken."""
        own = self.symbols & defined
        return own if self.is_redefined else _holds(self.text, own)

    def may_vary(self, defined: frozenset[str], unsure: Set[str]) -> bool:
        free = sorted(self.symbols & unsure)
        if len(free) > _MOST_SYMBOLS_TRIED:
            return True
        flips = (flip for count in range(len(free) + 1) for flip in combinations(free, count))
        return len({self.outcome(defined.symmetric_difference(flip)) for flip in flips}) > 1


def conditions_in(text: str) -> tuple[Condition, ...]:
    directives = CONDITIONAL.findall(text)
    redefined = symbols_in(
        " ".join(rest for name, rest in directives if name in ("define", "undef"))
    )
    tests = dict.fromkeys(rest.strip() for name, rest in directives if name in ("if", "elif"))
    symbols = {test: symbols_in(test) for test in tests}
    return tuple(
        Condition(test, own, not own.isdisjoint(redefined)) for test, own in symbols.items()
    )


@lru_cache(1 << 14)
def _holds(condition: str, symbols: frozenset[str]) -> bool | None:
    try:
        return holds(condition, symbols)
    except ConditionError:
        return None
