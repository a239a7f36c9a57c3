"""Picks the effects of an expression that a program would miss, or be harmed to have twice."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect
from purity._uses.checks.doubts import doubt_about_part
from purity._uses.checks.probes import SIDE_EFFECTS
from purity._uses.reports.names import short_name

_NOTICEABLE: Final = frozenset(SIDE_EFFECTS) - {Effect.LOGS}
_LOOKS: Final = re.compile(r"\.(?:Exists|get_\w+|(?:Get|Enumerate|ReadAll)[A-Z]\w*)$")


def noticeable_chains(behaviour: Behaviour) -> Iterator[tuple[Step, ...]]:
    for effect, chain in explain([behaviour]).effects:
        is_harmless = effect not in _NOTICEABLE or (effect is Effect.IO and _only_looks(chain))
        if not (is_harmless or doubt_about_part(effect, chain)):
            yield chain


def _only_looks(chain: Sequence[Step]) -> bool:
    """To look at the world, as `File.Exists` does, is input that leaves it as it was."""
    return any(_LOOKS.search(short_name(step.member)) for step in chain if not step.file)
