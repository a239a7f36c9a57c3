"""Which of a procedure's instructions must run, and in what order."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush


class Agenda:
    """Goes through the instructions in passes, and skips those whose inputs have not changed."""

    def __init__(self, count: int) -> None:
        self.running = 0
        self.pass_number = 0
        self._count = count
        self._stale: set[int] = set()
        self._ahead: list[int] = []
        self._behind: list[int] = []

    def __iter__(self) -> Iterator[int]:
        """Gives every instruction's number, and then again each that has been made stale."""
        self._behind = [*range(self._count)]
        self._stale = stale = {*self._behind}
        while self._behind:
            self.pass_number += 1
            self._ahead = ahead = sorted(self._behind)
            self._behind = []
            while ahead:
                self.running = running = heappop(ahead)
                stale.remove(running)
                yield running

    def repeat(self, instructions: Iterable[int]) -> None:
        for each in instructions:
            if each not in self._stale:
                self._stale.add(each)
                heappush(self._ahead if each > self.running else self._behind, each)
