"""Has each build set solved, and joins what the build sets say of each member."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from purity._analysis.effects.solution import Solution
from purity._analysis.unseen.records import Survey
from purity._analysis.unseen.survey import survey
from purity._analysis.verdicts.judging import join
from purity._analysis.verdicts.records import Judgement
from purity._base.cache.store import NO_CACHE
from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Declaration, Verdict
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.pieces import Piece
from purity._scan.judging.build_set import (
    EndpointFinding,
    Finding,
    Outcome,
    Place,
    Task,
    View,
    solve,
)
from purity._scan.judging.endpoints import Identity
from purity._scan.judging.history import history_key, read_history
from purity._scan.reading.build_sets import Build
from purity._scan.running.run import Run, unreported
from purity._scan.running.workers import collector_paused, spread

_PACKED_BYTES_WORTH_WORKERS: Final = 500_000


class Judged(NamedTuple):
    judgement: Judgement
    views: tuple[View, ...]
    telling: Finding
    """The first finding in which anything blocks the member: the one to predict from."""


class Solutions:
    """Each build set's solution. They are large, so one that was not kept is made on demand."""

    def __init__(
        self, codebase: Codebase, pieces: Mapping[Build, Sequence[Piece]], run: Run
    ) -> None:
        self.judged: dict[Place, Judged] = {}
        self.endpoints: dict[Identity, EndpointFinding] = {}
        self.matched: set[Declaration] = set()
        self.surveys: dict[int, Survey] = {}
        """Those of the build sets whose solutions were not kept."""
        self._codebase, self._pieces = codebase, pieces
        self._tasks: dict[int, Task] = {}
        self._kept: dict[int, Solution] = {}
        numbers = range(len(codebase.build_sets))
        later = (build for build_set in codebase.build_sets[1:] for build in build_set.judged)
        if any(build.project.is_test for build in later):
            self._judge([Task(0)], run)
            numbers = numbers[1:]
        settled = self._settled_tests()
        self._judge([Task(each, settled) for each in numbers], run)

    def __getitem__(self, build_set: int) -> Solution:
        if build_set not in self._kept:
            run = Run(self._codebase.options, NO_CACHE)
            with collector_paused():
                self._kept[build_set], _ = run_deep(self._solve, self._tasks[build_set], run)
        return self._kept[build_set]

    def _settled_tests(self) -> frozenset[Place]:
        tests = {each.project.name for each in self._codebase.builds if each.project.is_test}
        return frozenset(
            place
            for place, each in self.judged.items()
            if place.project in tests
            and each.judgement.verdict in (Verdict.IMPURE, Verdict.UNKNOWN)
        )

    def _judge(self, tasks: Sequence[Task], run: Run) -> None:
        self._tasks.update((each.build_set, each) for each in tasks)
        keys = [history_key(self._codebase, each.build_set) for each in tasks]
        if run.cache:
            tasks = [
                task._replace(history=read_history(key, self._pieces_of(task.build_set), run.cache))
                for task, key in zip(tasks, keys, strict=True)
            ]
        for key, outcome in zip(keys, self._outcomes(tasks, run), strict=True):
            self._note(outcome)
            if outcome.history:
                run.cache.put(key, outcome.history)

    def _pieces_of(self, build_set: int) -> list[Piece]:
        return [
            each
            for build in self._codebase.build_sets[build_set].builds
            for each in self._pieces[build]
        ]

    def _outcomes(self, tasks: Sequence[Task], run: Run) -> Iterator[Outcome]:
        build_sets = range(len(self._codebase.build_sets))
        size = sum(
            len(each.packed) for build_set in build_sets for each in self._pieces_of(build_set)
        )
        if run.options.evidence or len(build_sets) == 1 or size < _PACKED_BYTES_WORTH_WORKERS:
            for task in tasks:
                self._kept[task.build_set], outcome = self._solve(task, run)
                yield outcome
        else:
            results = spread(partial(_solve_apart, self._codebase, self._pieces), tasks, run.jobs)
            counted = run.counted("Analysing", len(tasks), results)
            for task, result in zip(tasks, counted, strict=True):
                outcome = msgpack.decode(result, type=Outcome)
                if outcome.survey:
                    self.surveys[task.build_set] = outcome.survey
                yield outcome

    def _solve(self, task: Task, run: Run) -> tuple[Solution, Outcome]:
        count = len(self._codebase.build_sets)
        stage = f"Analysing, {task.build_set + 1} of {count}" if count > 1 else "Analysing"
        return solve(self._codebase, self._pieces, task, partial(run.progress, stage))

    def _note(self, outcome: Outcome) -> None:
        self.matched |= outcome.matched
        for found in outcome.findings:
            place = Place.of(found.judgement)
            if known := self.judged.get(place):
                allowed = self._codebase.build_sets[found.view.build_set].policy.tolerated
                is_telling = found.blind_spots and not known.telling.blind_spots
                self.judged[place] = Judged(
                    join(known.judgement, found.judgement, allowed),
                    (*known.views, found.view),
                    found if is_telling else known.telling,
                )
            else:
                self.judged[place] = Judged(found.judgement, (found.view,), found)
        for endpoint in outcome.endpoints:
            self._note_endpoint(endpoint)

    def _note_endpoint(self, found: EndpointFinding) -> None:
        known = self.endpoints.setdefault(found.address.identity, found)
        if known != found:
            first = known.judgement
            allowed = self._codebase.options.policy_for(first.project, first.file).tolerated
            judgement, views = join(first, found.judgement, allowed), (*known.views, *found.views)
            aliases = sorted({*known.address.aliases, *found.address.aliases})
            address = replace(found.address, aliases=tuple(aliases))
            self.endpoints[address.identity] = EndpointFinding(address, judgement, views)


def _solve_apart(codebase: Codebase, pieces: Mapping[Build, Sequence[Piece]], task: Task) -> bytes:
    """Solves one build set and frees it, so that memory holds one solution at a time."""
    solution, outcome = solve(codebase, pieces, task, partial(unreported, ""))
    unknown = (found for found in outcome.findings if found.judgement.verdict is Verdict.UNKNOWN)
    unseen = survey(solution, [found.view.key for found in unknown])
    encoded = msgpack.encode(replace(outcome, survey=unseen))
    del solution
    gc.collect()
    return encoded
