"""Has each build set solved, and joins what the build sets say of each member."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from purity._analysis.effects.solution import Solution, in_order
from purity._analysis.unseen.records import Survey
from purity._analysis.unseen.survey import survey
from purity._analysis.verdicts.judging import join
from purity._analysis.verdicts.records import Judgement
from purity._base.cache.store import NO_CACHE
from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Declaration, Verdict
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.pieces import Piece
from purity._scan.judging.build_set import SolvedSet, Task, solve
from purity._scan.judging.endpoints import Identity
from purity._scan.judging.findings import EndpointFinding, Finding, Outcome, Place, View
from purity._scan.judging.history import history_entry, history_key, is_overtaken, memo_in
from purity._scan.judging.scheduling import solve_roots
from purity._scan.reading.build_sets import Build
from purity._scan.running.run import Run
from purity._scan.running.workers import collector_paused, spread

_UNITS_WORTH_WORKERS: Final = 5_000


class Judged(NamedTuple):
    judgement: Judgement
    views: tuple[View, ...]
    telling: Finding
    """The first finding in which anything blocks the member: the one to predict from."""


class Solutions:
    """Each build set's solution. They are large, so one that was not kept is made on demand."""

    def __init__(
        self,
        codebase: Codebase,
        pieces: Mapping[Build, Sequence[Piece]],
        run: Run,
        previous: "Solutions | None" = None,
    ) -> None:
        """`previous` is of the code before an edit, and is left as it is."""
        self.judged: dict[Place, Judged] = {}
        self.endpoints: dict[Identity, EndpointFinding] = {}
        self.matched: set[Declaration] = set()
        self.surveys: dict[int, Survey] = {}
        """Those of the build sets whose solutions were not kept."""
        self._codebase, self._pieces = codebase, pieces
        self._kept: dict[int, SolvedSet] = {}
        self._tasks = [Task(0)] if codebase.build_sets else []
        is_alike = previous and _have_same_rules(previous._codebase, codebase)
        earlier = previous._kept if previous and is_alike else {}
        for task in self._tasks:
            self._note(self._solve(task, run, earlier.get(0)).outcome)
        settled = self._settled_tests()
        self._tasks += (Task(number, settled) for number in range(1, len(codebase.build_sets)))
        for outcome in self._later_outcomes(run, earlier):
            self._note(outcome)
        if previous:
            self._keep_unchanged(previous.judged)

    def __getitem__(self, build_set: int) -> Solution:
        if build_set not in self._kept:
            run = Run(self._codebase.options, NO_CACHE)
            with collector_paused():
                run_deep(self._solve, self._tasks[build_set], run, None)
        return self._kept[build_set].solution

    def _keep_unchanged(self, before: Mapping[Place, Judged]) -> None:
        """Later stages know by its identity that a member's judgement is as it was."""
        for place, judged in self.judged.items():
            if (earlier := before.get(place)) == judged:
                self.judged[place] = earlier

    def _settled_tests(self) -> frozenset[Place]:
        tests = {build.project.name for build in self._codebase.builds if build.project.is_test}
        return frozenset(
            place
            for place, judged in self.judged.items()
            if place.project in tests
            and judged.judgement.verdict in (Verdict.IMPURE, Verdict.UNKNOWN)
        )

    def _later_outcomes(self, run: Run, earlier: Mapping[int, SolvedSet]) -> Iterator[Outcome]:
        first, tasks = self._kept.get(0), self._tasks[1:]
        if run.options.evidence or not first or len(first.solution.units) < _UNITS_WORTH_WORKERS:
            for task in tasks:
                yield self._solve(task, run, earlier.get(task.build_set)).outcome
            return
        results = spread(_Apart(self._codebase, self._pieces, first), tasks, run.jobs)
        for task, result in zip(tasks, run.counted("Analysing", len(tasks), results), strict=True):
            outcome = msgpack.decode(result, type=Outcome)
            assert outcome.survey
            self.surveys[task.build_set] = outcome.survey
            yield outcome

    def _solve(self, task: Task, run: Run, before_edit: SolvedSet | None) -> SolvedSet:
        """It starts from the nearest solution: its own last, another framework's or the cache's."""
        codebase, count = self._codebase, len(self._codebase.build_sets)
        stage = f"Analysing, {task.build_set + 1} of {count}" if count > 1 else "Analysing"
        policy = codebase.build_sets[task.build_set].policy
        schedule = partial(solve_roots, partial(run.progress, stage), run.jobs)
        alike = (one for one in (before_edit, *reversed(self._kept.values())) if one)
        if nearest := next((one for one in alike if one.policy == policy), None):
            solved = solve(codebase, self._pieces, task, schedule, nearest)
        else:
            key = history_key(codebase, task.build_set)
            stored = run.cache.get(key)
            solved = solve(
                codebase, self._pieces, task, schedule, memo_in(stored) if stored else None
            )
            if run.cache and (not stored or is_overtaken(solved.solution)):
                run.cache.put(key, history_entry(solved.solution))
        self._kept[task.build_set] = solved
        return solved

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


def _have_same_rules(earlier: Codebase, codebase: Codebase) -> bool:
    return earlier.options == codebase.options and earlier.libraries is codebase.libraries


class _Apart:
    """Solves build sets in a worker, each from the last, so that it holds only one or two."""

    def __init__(
        self,
        codebase: Codebase,
        pieces: Mapping[Build, Sequence[Piece]],
        last: SolvedSet | None = None,
    ) -> None:
        self._codebase, self._pieces, self._last = codebase, pieces, last

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked makes its first solution afresh."""
        return _Apart, (self._codebase, self._pieces)

    def __call__(self, task: Task) -> bytes:
        last, policy = self._last, self._codebase.build_sets[task.build_set].policy
        last = last if last and last.policy == policy else None
        self._last = solved = solve(self._codebase, self._pieces, task, in_order, last)
        findings = solved.outcome.findings
        unknown = [one.view.key for one in findings if one.judgement.verdict is Verdict.UNKNOWN]
        return msgpack.encode(replace(solved.outcome, survey=survey(solved.solution, unknown)))
