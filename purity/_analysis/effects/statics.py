"""Which statics can change: a question about the whole program, asked once it is solved."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from purity._analysis.effects.census import Census, conditional_facts, stored_by
from purity._analysis.effects.exposure import Exposure
from purity._analysis.effects.mutability import Mutability
from purity._analysis.linking.flow import Fate, InField
from purity._analysis.linking.linker import Linker, base_key
from purity._analysis.solver.facts import UNNAMED
from purity._analysis.solver.units import Unit
from purity._base.graphs import reachable


class MutableStatics(NamedTuple):
    changing: set[str]
    """Scanned or unseen code changes them, or outsiders can without calling scanned code."""
    exposed: set[str]
    """The others whose objects outsiders can get hold of, and change by scanned members."""
    changed: set[str]
    """Those that scanned code itself changes."""


class Statics:
    """The static fields that can change after their type is initialised."""

    def __init__(self, census: Census, exposure: Exposure, linker: Linker) -> None:
        self._census, self._exposure, self._flow = census, exposure, exposure.parts
        fields = linker.fields
        read = {*census.ledger.survey(partial(_statics_read, linker))}
        self._writes = census.ledger.survey(_statics_written)
        self._unfinished = [census.ledger[key] for key in census.ledger.survey(_if_unfinished)]
        plain = {field for field in read if field not in fields or fields[field].is_open}
        self._others = sorted(read - plain - self._written())
        self._changing = plain | exposure.changed_unseen(self._others)
        self._flow.follow(InField(field) for field in sorted(plain) if field in fields)

    def mutable(self) -> MutableStatics:
        """As far as caches have been refuted."""
        self._flow.distrust(self._census.refuted)
        flowing = self._changed_through_aliases() | self._changed_untraced()
        written = self._written()
        changing = self._changing | written | flowing.intersection(self._others)
        return MutableStatics(changing, self._exposed(changing), written | flowing)

    def _written(self) -> set[str]:
        census = self._census
        return {
            field
            for field, key, condition in self._writes
            if census.holds(condition) and census.runs_after_initialisation(key)
        }

    def _changed_untraced(self) -> set[str]:
        """Where a summary has lost track of what is written, the coarser flow stands in for it."""
        census, runs = self._census, self._census.runs_after_initialisation
        unfinished = [unit for unit in self._unfinished if runs(unit.procedure.key)]
        keys = (base_key(unit.procedure.key) for unit in unfinished)
        vague = {*reachable(keys, lambda key: map(base_key, census.callers[key]))}
        vague.update(
            base_key(key)
            for field, key, condition in self._writes
            if field == UNNAMED and census.holds(condition) and runs(key)
        )
        changes = [place for place in self._flow.fates[Fate.CHANGED] if place.procedure in vague]
        changed = {
            place.field for place in self._flow.leading_to(changes) if type(place) is InField
        }
        return changed.union(*map(stored_by, unfinished))

    def _changed_through_aliases(self) -> set[str]:
        """A change through the static itself has been traced, and more precisely."""
        flow, runs = self._flow, self._census.runs_after_initialisation
        changes = (place for place in flow.fates[Fate.CHANGED] if runs(place.procedure))
        aliases = [place for place in flow.leading_to(changes) if type(place) is InField]
        sources = flow.leading_to(flow.before(aliases))
        return {place.field for place in sources if type(place) is InField}

    def _exposed(self, changing: set[str]) -> set[str]:
        exposure = self._exposure
        others = [field for field in self._others if field not in changing]
        is_mutable = Mutability(self._census, exposure.types).of
        as_declared = exposure.open_to_change(others, is_mutable)
        return as_declared | exposure.open_to_casts(others, is_mutable)


def _statics_read(linker: Linker, unit: Unit) -> list[str]:
    """A library's static that its own code never changes is left out."""
    read = unit.facts.statics_read
    return [field for field in read if field in linker.fields or linker.libraries.may_change(field)]


def _statics_written(unit: Unit) -> Iterator[tuple[str, str, str]]:
    for condition, facts in conditional_facts(unit):
        for field in (*facts.statics_written, *facts.statics_doubted):
            yield field, unit.procedure.key, condition


def _if_unfinished(unit: Unit) -> tuple[str, ...]:
    return (unit.procedure.key,) if unit.is_unfinished else ()
