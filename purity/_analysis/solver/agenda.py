"""Which of a procedure's instructions must run again, and in what order."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush


class Agenda:
    """Goes through the instructions in passes. Only the first pass has them all."""

    __slots__ = ("_ahead", "_behind", "_count", "_stale", "pass_number", "running")

    def __init__(self, count: int) -> None:
        self._count = count
        self.running = 0
        self.pass_number = 1
        self._stale: set[int] = set()
        self._ahead: list[int] = []
        self._behind: list[int] = []

    def later_passes(self) -> Iterator[int]:
        """Gives the number of each instruction that has been made stale, until none is."""
        self._behind += self._ahead
        while self._behind:
            self.pass_number += 1
            self._ahead = ahead = sorted(self._behind)
            self._behind = []
            while ahead:
                self.running = running = heappop(ahead)
                self._stale.remove(running)
                yield running

    def repeat(self, instructions: Iterable[int]) -> None:
        for number in instructions:
            if number in self._stale:
                continue
            if number <= self.running:
                self._behind.append(number)
            elif self.pass_number == 1:
                continue
            else:
                heappush(self._ahead, number)
            self._stale.add(number)

    def repeat_all(self) -> None:
        self.repeat(range(self._count))
