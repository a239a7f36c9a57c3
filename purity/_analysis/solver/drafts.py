"""Improves one procedure's summary, each time that the summary of a callee has changed."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from purity._analysis.ir.program import Procedure
from purity._analysis.solver import limits
from purity._analysis.solver.blurring import blurred
from purity._analysis.solver.budget import TOO_LARGE, TOO_RECURSIVE, Grain, OverBudgetError
from purity._analysis.solver.evaluation import Evaluation
from purity._analysis.solver.facts import HEADING, Action, Facts, Sighting, Trace
from purity._analysis.solver.frame import Environment, Frame
from purity._analysis.solver.lookups import Topic
from purity._analysis.solver.summary import Summary
from purity._analysis.solver.units import Unit
from purity._analysis.solver.widening import FULL_PRECISION, widen
from purity._base.vocabulary import Blocker, Cause

_NOTHING_YET: Final = Summary()


class Draft:
    """A procedure whose component has not settled.

    One that may be pure is evaluated afresh each time, since a callee may since have shown how to
    avoid an effect. One that is never pure keeps its frame, and only runs the affected calls again.
    """

    def __init__(
        self,
        procedure: Procedure,
        environment: Environment,
        summary_of: Callable[["Draft", Procedure], Summary | None],
    ) -> None:
        self.procedure: Final = procedure
        self.summary: Summary | None = None
        self.topics: Final[set[Topic]] = set()
        self.spent = 0
        self.recurses = False
        self.changed_calls: set[int] = set()
        """The instructions whose callees' summaries have changed since they last ran."""
        self.awaits_receivers = False
        """Whether a call has no receiver, where an unfinished callee may yet supply one."""
        self.distrusts_emptiness = False
        self._environment, self._summary_of = environment, summary_of
        self._evaluation: Evaluation | None = None
        self._facts: Facts | None = None
        self._precision, self._grain = FULL_PRECISION, Grain.SITES
        self._changes = 0
        self._failure: Blocker | None = None
        self._has_forgotten = False
        self._extent: object = None
        """How much a rough frame had found when it last stopped. It can only find more."""

    def note_recursion(self, size: int) -> int:
        """Notes that its running call closes a cycle of some procedures, and gives that call."""
        assert self._evaluation
        frame, self.recurses = self._evaluation.frame, True
        frame.is_tangled |= size >= limits.LARGE_RECURSION
        return frame.agenda.running

    def summary_so_far(self) -> Summary | None:
        """Even before its first evaluation ends, callers may learn that they are never pure."""
        if self.summary is None and self._evaluation and self._evaluation.frame.is_never_pure:
            so_far = self._evaluation.frame.summary
            return Summary(guesses=so_far.guesses, is_never_pure=True, is_rough=so_far.is_rough)
        return self.summary

    def improve(self, overdraft: int) -> bool:
        """Says whether the summary has changed. A crash makes just this procedure unknown."""
        try:
            summary = self._freeze() if overdraft > 1 else self._summarise(bool(overdraft))
        except MemoryError:
            raise
        except Exception as error:
            summary = self._abandon(error)
        previous, self.summary = self.summary, summary
        has_changed = previous is None or not summary.says_the_same_as(previous)
        self._changes += has_changed
        return has_changed

    def settled(self) -> Unit:
        if self.summary is None:  # The stack ran out before its evaluation could begin.
            self.summary = self._abandon(RecursionError())
        assert self._facts is not None
        self.discard()
        for _, cache in self.summary.fills if self.recurses else ():
            # The summary keeps the fills of earlier evaluations, which the facts may lack.
            self._facts.fills.setdefault(cache, Facts())
        is_abridged = self._precision.is_abridged or self._has_forgotten
        return Unit(self.procedure, self.summary, self._facts, self._failure, is_abridged)

    def discard(self) -> None:
        """Frees the frame, which refers back to this draft, without waiting for the collector."""
        self._evaluation = None

    def summary_of(self, callee: Procedure) -> Summary | None:
        return self._summary_of(self, callee)

    def _evaluate(self) -> Frame:
        """Runs the instructions, at the finest grain that keeps within the budget."""
        while True:
            evaluation = self._evaluation
            if evaluation is None:
                frame = Frame(
                    self.procedure, self._environment, self.summary_of, self._grain, self.topics
                )
                evaluation = self._evaluation = Evaluation(frame)
                self._extent = None
            frame, spent = evaluation.frame, evaluation.frame.budget.spent
            calls, self.changed_calls = self.changed_calls, set()
            try:
                evaluation.run(calls)
                self.awaits_receivers = self.recurses and not self.distrusts_emptiness
                self.awaits_receivers &= evaluation.lacks_receivers
                if not self.awaits_receivers:
                    evaluation.distrust_emptiness()
                evaluation.finish()
            except OverBudgetError:
                if self._grain is Grain.NONE:
                    raise
                # A procedure that defers is only worth having while it is precise.
                self._grain = Grain.NONE if self.procedure.defers else Grain(self._grain + 1)
                self.discard()
            else:
                if not (self.recurses and frame.is_never_pure):
                    self.discard()
                return frame
            finally:
                self.spent += frame.budget.spent - spent

    def _summarise(self, is_overdrawn: bool) -> Summary:
        frame, previous = self._evaluate(), self.summary
        if previous and previous.is_never_pure and self._facts and self._facts is not frame.facts:
            frame.facts.remember(self._facts)
        self._facts = frame.facts
        self._has_forgotten |= frame.heap.has_forgotten
        precision, universe = self._precision, self._environment.universe
        latest = frame.summary
        if frame.heap.is_rough:
            extent, self._extent = self._extent, _extent_of(frame)
            if previous and extent == self._extent:
                return previous
            latest = blurred(latest)
        if not self.recurses:
            summary, self._precision = widen((latest,), precision, universe)
            return summary
        if frame.is_tangled or latest.is_rough or is_overdrawn:
            precision = precision._replace(forgets_calls=True)
        if is_overdrawn:
            is_never_pure = frame.is_never_pure or bool(previous and previous.is_never_pure)
            precision = precision.least(is_never_pure=is_never_pure)
        parts = _regraded(previous or _NOTHING_YET, latest), latest
        summary, self._precision = widen(parts, precision, universe)
        patience = limits.NEVER_PURE_PATIENCE if summary.is_never_pure else limits.PATIENCE
        is_impatient = is_overdrawn or self._changes > patience
        if is_impatient and previous and not summary.says_the_same_as(previous):
            coarser = self._precision.coarser(is_never_pure=summary.is_never_pure)
            summary, self._precision = widen((summary,), coarser, universe)
        return summary

    def _freeze(self) -> Summary:
        """Makes it unknown without evaluating it again. What it was seen to do stands."""
        assert self.summary
        assert self._facts
        trace = Trace(self.procedure.key, HEADING, Action.IS_BLOCKED)
        self._facts.blockers.setdefault(TOO_RECURSIVE, Sighting(trace))
        self.awaits_receivers = False
        return replace(self.summary, is_never_pure=True, blurred=None)

    def _abandon(self, error: Exception) -> Summary:
        """Makes it unknown. This must not fail, however little stack is left."""
        cause = Cause.LIMIT if isinstance(error, RecursionError) else Cause.INTERNAL_ERROR
        crash = Blocker(cause, f"{type(error).__name__}: {error}")
        self._failure = TOO_LARGE if isinstance(error, OverBudgetError) else crash
        trace = Trace(self.procedure.key, HEADING, Action.IS_BLOCKED)
        self._facts = Facts(blockers={self._failure: Sighting(trace)})
        self._evaluation, self.awaits_receivers = None, False
        return Summary(is_never_pure=True)


def _extent_of(frame: Frame) -> object:
    """A write is counted apart, since it may take the place of a fill or of a doubtful write."""
    summary, writes = frame.summary, len(frame.written)
    return summary.size, writes, summary.exposed, summary.fills_statics, summary.is_rough


def _regraded(previous: Summary, latest: Summary) -> Summary:
    """The last summary, with the traces that the latest has found to be less certain."""
    writes = {
        write: newer
        for write, trace in previous.writes.items()
        if (newer := latest.writes.get(write))
        and trace.certainty < newer.certainty
        and not newer.is_in_doubt
    }
    return replace(previous, writes=previous.writes | writes, blurred=None) if writes else previous
