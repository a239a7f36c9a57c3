"""Drives the search in the runner a stint at a time, and takes it up again if the process is lost.

`data/runner/Search` explores, and `data/runner/Authoring` writes the tests. Sequences and tests
are kept here as the runner's own JSON, to hand to its next process.
"""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from enum import StrEnum, auto
from typing import Final

from msgspec import Raw, Struct

from purity._scan.running.options import Progress
from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import ToolError

_WORK_A_SECOND: Final = 12_000
"""A unit of work is about one short sequence. A modest core does more than this many a second."""
_STINT: Final = 4000
_AMPLE_SECONDS: Final = 60
_PATIENCE_FOR_MEMBER: Final = 600
_MOST_LOSSES: Final = 100
_MOST_UNEXPLAINED: Final = 5


class Stage(StrEnum):
    EXPLORE = auto()
    """Looks for sequences that run new code."""
    WRITE = auto()
    """Shortens each, chooses its assertions, and runs it against the mutants that it reaches."""
    HUNT = auto()
    """Looks for sequences that kill the surviving mutants."""
    PRUNE = auto()
    """Finds the tests that the others make needless."""
    CONFIRM = auto()
    """In a new process, finds the tests that rest on static state."""


_ENDS: Final = dict(zip(Stage, (0.6, 0.9, 0.95, 1.0, 1.0), strict=True))
"""The share of the work, and of the time, by which each stage should be over."""


class Obstacle(Struct):
    """Why a member would have no test, as far as the runner can tell."""

    reason: str
    """The name of a `Reason`, in lower case."""
    was_called: bool
    type: str = ""
    words: str = ""


class _Advance(Struct):
    work: int
    fruitless: int
    """The work done since new code was last run."""
    members: int
    """How many can be called by now."""
    is_done: bool
    corpus: list[Raw]
    """The new sequences that are the cheapest way to some code."""
    tests: list[Raw]
    dropped: list[int]
    unsteady: list[str]
    """The IDs of the members whose writes to static state have proved to be no cache's."""


class Campaign:
    def __init__(
        self, runner: Runner, briefing: Mapping[str, object], seed: int, seconds: float
    ) -> None:
        """The same seed gives the same tests, unless the machine is too slow for the work."""
        self._runner, self._briefing, self._seed = runner, briefing, seed
        self._start, self._seconds = time.monotonic(), seconds
        self._work, self._budget = 0, int(seconds * _WORK_A_SECOND)
        self._corpus: list[Raw] = []
        self._tests: list[Raw] = []
        self._dropped: set[int] = set()
        self._spared: list[int] = []
        """The mutants that have ended a process."""
        self._is_running, self._losses, self._unexplained = False, 0, 0
        self.crashes: Counter[str] = Counter()
        """How often each member has ended a process. At the second it is left alone."""
        self.blocked: dict[str, str] = {}
        """What each member tried that confinement refused. It is not called again."""
        self.unsteady: set[str] = set()
        self.obstacles: dict[str, Obstacle] = {}
        """For each member that a test could name."""
        self.is_cut_short = False
        """Whether it was still finding new code when it had to stop."""

    @property
    def tests(self) -> list[Raw]:
        return [test for index, test in enumerate(self._tests) if index not in self._dropped]

    def search(self, progress: Progress) -> None:
        def is_saturated(advance: _Advance) -> bool:
            patience = min(advance.members * _PATIENCE_FOR_MEMBER, self._budget // 4)
            return advance.fruitless > max(patience, self._work - advance.fruitless)

        self.is_cut_short = not self._run(Stage.EXPLORE, "Searching", progress, is_saturated)
        self._note_obstacles()
        self.is_cut_short |= not self._run(Stage.WRITE, "Writing", progress)
        self._note_obstacles()
        if self._briefing["is_contained"]:
            self._run(Stage.HUNT, "Killing mutants", progress)
        self._run(Stage.PRUNE, "Pruning", progress)

    def confirm(self, progress: Progress) -> None:
        self._tests, self._dropped, self._corpus = self.tests, set(), []
        self._runner.stop()
        self._is_running = False
        if not self._run(Stage.CONFIRM, "Confirming", progress):
            raise ToolError("the runner keeps failing", self._runner.complaints)

    def _ensure_running(self) -> bool:
        """Returns false if too many processes have been lost."""
        while not self._is_running and self._losses < _MOST_LOSSES:
            self._runner.demand("brief", self._briefing, object)
            journal = {
                "seed": self._seed + self._losses,
                "corpus": self._corpus,
                "tests": self._tests,
                "banned": [*self.blocked, *(m for m, count in self.crashes.items() if count > 1)],
                "costly": [*self.crashes],
                "spared": self._spared,
                "announces": self._losses > 0,
            }
            self._is_running = self._runner.ask("resume", journal, int, _AMPLE_SECONDS) is not None
            if not self._is_running:
                self._blame()
        return self._is_running

    def _note_obstacles(self) -> None:
        """A new process knows nothing of the members that it has not called."""
        while self._ensure_running():
            found = self._runner.ask("obstacles", {}, dict[str, Obstacle], _AMPLE_SECONDS)
            if found is not None:
                newer = {member: why for member, why in found.items() if why.was_called}
                self.obstacles = found | self.obstacles | newer
                return
            self._blame()

    def _time_left(self, stage: Stage) -> float:
        return self._start + self._seconds * _ENDS[stage] - time.monotonic()

    def _is_over(self, stage: Stage) -> bool:
        return self._time_left(stage) < 0 or self._work > self._budget * _ENDS[stage]

    def _run(
        self,
        stage: Stage,
        words: str,
        progress: Progress,
        is_enough: Callable[[_Advance], bool] = lambda _: False,
    ) -> bool:
        """Returns whether it finished. What has been found is written, however late it is."""
        must_finish = stage in (Stage.WRITE, Stage.CONFIRM)
        while (must_finish or not self._is_over(stage)) and self._ensure_running():
            progress(words, min(self._work, self._budget), self._budget)
            is_in_time = stage is not Stage.WRITE or not self._is_over(stage)
            stint = {
                "stage": stage,
                "work": _STINT,
                "seconds": min(max(self._time_left(stage), 1), _AMPLE_SECONDS),
                "runs_mutants": bool(self._briefing["is_contained"]) and is_in_time,
            }
            advance = self._runner.ask("advance", stint, _Advance, _AMPLE_SECONDS)
            if advance is None:
                self._blame()
                if stage is Stage.PRUNE:  # A new process would not know which tests are left.
                    break
                continue
            self._work += advance.work
            self._corpus += advance.corpus
            self._tests += advance.tests
            self._dropped.update(advance.dropped)
            self.unsteady.update(advance.unsteady)
            if advance.is_done or is_enough(advance):
                return True
        return False

    def _blame(self) -> None:
        """The first process does not say what it runs, so its loss is blamed on nothing."""
        self._is_running, self._losses = False, self._losses + 1
        culprit, attempt = self._runner.culprit, self._runner.attempt
        self._unexplained += not culprit
        if self._unexplained > _MOST_UNEXPLAINED:
            raise ToolError("the runner failed", self._runner.complaints)
        if culprit and culprit.isdigit():
            self._spared.append(int(culprit))
        elif culprit and attempt:
            self.blocked[culprit] = attempt
        elif culprit:
            self.crashes[culprit] += 1
