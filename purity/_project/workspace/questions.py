"""What a build depends on that no file states, such as the operating system it runs on.

Each such unknown is a question with numbered answers, of which 0 is the default.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

_Option = TypeVar("_Option")
_Result = TypeVar("_Result")

Answers = tuple[tuple[str, int], ...]
"""Questions, each with the number of its answer."""


class Inquiry:
    """Answers the questions of one evaluation, and tracks which values depend on which."""

    def __init__(self, answers: Mapping[str, int]) -> None:
        self._answers = answers
        self._consulted: set[str] = set()
        self._behind: dict[str, frozenset[str]] = {}
        self._bound: dict[str, frozenset[str]] = {}
        self.sizes: dict[str, int] = {}
        """The number of answers to each question asked, in the order of asking."""
        self.decisive: set[str] = set()
        """The questions that the result depends on."""

    def ask(self, question: str, options: Sequence[_Option]) -> _Option:
        self.sizes[question] = len(options)
        self._consulted.add(question)
        return options[self._answers.get(question, 0)]

    def consult(self, name: str) -> None:
        """Note that a named value was read."""
        self._consulted.update(self._behind.get(name, ()), self._bound.get(name, ()))

    def take(self) -> frozenset[str]:
        """The questions behind all that was asked or read since the last call."""
        taken = frozenset(self._consulted)
        self._consulted.clear()
        return taken

    def assign(self, name: str) -> None:
        """Note that a named value was made from what was just read."""
        self._behind[name] = self.take()

    def bind(self, name: str) -> None:
        """Note that what was just read may fix a named value, whatever is assigned to it later."""
        self._bound[name] = self.take()

    def influence(self, names: Iterable[str], questions: frozenset[str]) -> None:
        """Note that other answers could have changed these values."""
        for name in names if questions else ():
            self._behind[name] = questions.union(self._behind.get(name, ()))

    def decide(self) -> None:
        """Note that the result depends on what was just read."""
        self.decisive |= self.take()


def explore(
    evaluate: Callable[[Inquiry], _Result], most: int
) -> list[tuple[Answers, _Result]] | None:
    """Every result with the answers that lead to it, the default first; `None` if over `most`.

    Any set of answers agrees with exactly one of those returned.
    """
    found: list[tuple[Answers, _Result]] = []
    pending: list[dict[str, int]] = [{}]
    while pending:
        answers = pending.pop(0)
        result = evaluate(inquiry := Inquiry(answers))
        for question, size in inquiry.sizes.items():
            if question in inquiry.decisive and question not in answers:
                pending += (answers | {question: other} for other in range(1, size))
                answers[question] = 0
        found.append((tuple(answers.items()), result))
        if len(found) + len(pending) > most:
            return None
    return found


def agree(answers: Answers, others: Mapping[str, int]) -> bool:
    """Whether they answer no question differently."""
    return all(others.get(question, answer) == answer for question, answer in answers)
