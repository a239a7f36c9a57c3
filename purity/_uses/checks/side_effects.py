"""Picks the effects of an expression that a program would miss, or be harmed to have twice."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.effects.call_graph import steps_of
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import is_key
from purity._analysis.solver.facts import Trace
from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect, Kind
from purity._uses.checks.doubts import doubt_about_part
from purity._uses.checks.probes import CHANGES, SIDE_EFFECTS
from purity._uses.reports.names import short_name

_NOTICEABLE: Final = frozenset(SIDE_EFFECTS) - {Effect.LOGS}
_LOOKS: Final = re.compile(r"\.(?:Exists|get_\w+|(?:Get|Enumerate|ReadAll)[A-Z]\w*)$")
_ADDS_UP: Final = re.compile(
    r"\.(?:Add|(?:Try)?(?:Append|Insert|Push|Pop|Enqueue|Dequeue|Take|Remove|Read|Write|Next"
    r"|MoveNext|Increment|Decrement|Post|Send))\w*$"
)
_SETS_AN_ELEMENT: Final = re.compile(r"\.set_Item$")
_CHANGES_A_FILE: Final = re.compile(r"\.(?:Write|Append|Save|Copy|Move|Replace|Delete)\w*$")


def noticeable_chains(behaviour: Behaviour) -> Iterator[tuple[Step, ...]]:
    for effect, chain in explain([behaviour]).effects:
        is_harmless = effect not in _NOTICEABLE or (effect is Effect.IO and _only_looks(chain))
        if not (is_harmless or doubt_about_part(effect, chain)):
            yield chain


def cumulative_chains(
    behaviour: Behaviour, *, has_new_elements: bool
) -> Iterator[tuple[Step, ...]]:
    """Those of the effects that add up, or cost more, when they are repeated."""
    explanation = explain([behaviour])
    # Each pass changes elements of its own. Any other argument that is changed has a name.
    is_renewed = has_new_elements and not any(behaviour.written_arguments)
    for effect, chain in explanation.effects:
        if effect is Effect.WRITES_ARGUMENT and is_renewed:
            continue
        is_cumulative = effect is Effect.RAISES_EVENT or (
            effect in CHANGES and _adds_up(behaviour, behaviour.effects[effect], chain)
        )
        if is_cumulative and not doubt_about_part(effect, chain):
            yield chain
    for kind, chain in explanation.kinds:
        if _is_costly(kind, chain) and not doubt_about_part(kind.effect, chain):
            yield chain


def _adds_up(behaviour: Behaviour, write: Trace, chain: Sequence[Step]) -> bool:
    """To set a flag, sort a list or take a lock once more changes nothing."""
    steps = [(behaviour.procedure_keyed(step.procedure), step) for step in steps_of(write)]
    writer, last = next((pair for pair in reversed(steps) if pair[0].file), steps[0])
    if not chain[-1].file:
        calls = (step.callee for step in writer.instructions if type(step) is ir.Call)
        is_update = _calls(_SETS_AN_ELEMENT, chain) and any(".get_Item(" in key for key in calls)
        return is_update or _calls(_ADDS_UP, chain)
    if any(type(step) is ir.Static and step.field == last.subject for step in writer.instructions):
        return last.subject not in behaviour.procedure_keyed(writer.member).sets
    is_variable = not is_key(last.subject) and last.subject != ir.CONTENT
    read = (step.field for step in writer.instructions if type(step) is ir.Load)
    return is_variable or last.subject in read


def _is_costly(kind: Kind, chain: Sequence[Step]) -> bool:
    if kind is Kind.FILE:
        return _calls(_CHANGES_A_FILE, chain)
    if kind in (Kind.NETWORK, Kind.DATABASE):
        return True
    return kind.effect is Effect.IO and kind is not Kind.OTHER and not _only_looks(chain)


def _calls(names: re.Pattern[str], chain: Sequence[Step]) -> bool:
    return any(names.search(short_name(step.member)) for step in chain if not step.file)


def _only_looks(chain: Sequence[Step]) -> bool:
    """To look at the world, as `File.Exists` does, is input that leaves it as it was."""
    return _calls(_LOOKS, chain)
