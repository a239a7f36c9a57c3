"""Tells the statics that workflows share and change from those that a replay finds the same."""

from typing import Final

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import id_of
from purity._analysis.solver.facts import Action, Trace
from purity._base.vocabulary import Effect, EffectOrKind

_FLOW_LOCAL: Final = "System.Threading.AsyncLocal`1"
"""Its value flows with one workflow's tasks, so no other workflow sees it."""


def is_shared_and_changing(solution: Solution, effect: EffectOrKind, deed: Trace) -> bool:
    """Of a read or a write. A library's own settings, such as a log's level, count as fixed."""
    if effect is Effect.READS_STATIC:
        is_changed = deed.action is Action.READS and deed.subject in solution.changed_statics
        return is_changed and not _is_flow_local(solution, deed.subject)
    written = solution.units[deed.procedure].facts.statics_written
    fields = [field for field, trace in written.items() if trace == deed]
    is_assignment = deed.subject in fields
    return is_assignment or not (fields and all(_is_flow_local(solution, one) for one in fields))


def _is_flow_local(solution: Solution, field: str) -> bool:
    outline = solution.linker.fields.get(field)
    return outline is not None and id_of(outline.type) == _FLOW_LOCAL
