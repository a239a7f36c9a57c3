"""One procedure's points-to graph: which objects each field of each object may hold.

The graph only grows. It notes which instruction read what, so that when it grows under a reader the
evaluation can run just that one again.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Final

from purity._analysis.ir.instructions import ANY_FIELD, CONTENT, ORIGINAL, REACHABLE, Addressing
from purity._analysis.solver import limits
from purity._analysis.solver.agenda import Agenda
from purity._analysis.solver.budget import BULK, Budget
from purity._analysis.solver.nodes import EMPTY, Fresh, Kind, Node, Nodes, Outside, Token, Universe

BASE: Final = "$base"
"""Leads from an address to what it points into."""
_SEEN_BY_ANY_LOAD: Final = frozenset((ORIGINAL, BASE, ANY_FIELD))
_NO_READERS: Final[Callable[[], defaultdict[str, set[int]]]] = partial(defaultdict, set)


class Heap:
    def __init__(self, universe: Universe, agenda: Agenda, budget: Budget) -> None:
        self._spend = budget.spend
        self._universe = universe
        self._agenda = agenda
        self.edges: dict[Node, dict[str, Nodes]] = {}
        self._readers: defaultdict[Node, defaultdict[str, set[int]]] = defaultdict(_NO_READERS)

    def load(self, bases: Nodes, field: str) -> Nodes:
        if field == REACHABLE:
            return self.reachable(bases)
        found: Nodes = {}
        self._load_into(found, bases, field, None)
        return self._narrowed(found) if len(found) > limits.WIDEST_SET else found

    def _load_into(self, found: Nodes, bases: Nodes, field: str, seen: set[object] | None) -> None:
        edges, readers, reader = self.edges, self._readers, self._agenda.running
        steps = len(bases)
        for base in bases:
            if type(base) is Outside:
                found[base.children.get(field) or self._universe.child(base, field)] = None
                if not base.is_callers:
                    continue
            elif type(base) is Token:
                continue
            readers[base][field].add(reader)
            fields = edges.get(base)
            if not fields:
                continue
            if field in fields:
                found.update(fields[field])
                steps += len(fields[field]) // BULK
            if ANY_FIELD in fields:
                found.update(fields[ANY_FIELD])
                steps += len(fields[ANY_FIELD]) // BULK
            if ORIGINAL in fields or BASE in fields:
                seen = set() if seen is None else seen
                if (base, field) in seen:
                    continue
                seen.add((base, field))
                self._load_into(found, fields.get(ORIGINAL, EMPTY), field, seen)
                if field == CONTENT and isinstance(base, Fresh) and BASE in fields:
                    self._load_addressed(found, base, fields[BASE], seen)
        self._spend(steps)

    def _load_addressed(
        self, found: Nodes, address: Fresh, bases: Nodes, seen: set[object]
    ) -> None:
        shape = address.shape
        if shape.mode is Addressing.VALUE:
            found.update(bases)
        elif shape.mode is Addressing.MEMBER:
            structs: Nodes = {}
            self._load_into(structs, bases, CONTENT, set(seen))
            self._load_into(found, structs, shape.name, seen)
        else:
            self._load_into(found, bases, shape.name, seen)

    def stored(self, bases: Nodes, fields: tuple[str, ...]) -> Nodes:
        """What was put into these fields here, and not what an outside object may have there."""
        found: Nodes = {}
        for base in bases:
            readers, edges = self._readers[base], self.edges.get(base)
            for field in fields:
                readers[field].add(self._agenda.running)
                if edges and field in edges:
                    found.update(edges[field])
        return found

    def _narrowed(self, nodes: Nodes) -> Nodes:
        """Following several recursive fields multiplies paths, so too many are cut short."""
        shortened = self._universe.shortened
        for length in (1, 0):
            nodes = {shortened(n, length) if isinstance(n, Outside) else n: None for n in nodes}
            if len(nodes) <= limits.WIDEST_SET:
                break
        return nodes

    def reachable(self, starts: Nodes) -> Nodes:
        """Everything that one or more loads could lead to."""
        found: Nodes = {}
        pending = list(starts)
        visited = set(pending)
        steps = len(pending)
        for node in pending:
            if isinstance(node, Token):
                continue
            if isinstance(node, Outside):
                found[self._universe.child(node, REACHABLE)] = None
            self._readers[node][REACHABLE].add(self._agenda.running)
            for field, targets in self.edges.get(node, {}).items():
                # A copy leads to its original's fields, but not to the original.
                if field != ORIGINAL:
                    found.update(targets)
                steps += len(targets)
                for target in targets:
                    if target not in visited:
                        visited.add(target)
                        pending.append(target)
        self._spend(steps)
        return self._narrowed(found) if len(found) > limits.WIDEST_SET else found

    def link(self, bases: Nodes, field: str, targets: Nodes, seen: set[Node] | None = None) -> None:
        self._spend(len(bases) * (1 + len(targets) // BULK))
        for base in bases if targets else ():
            if type(base) is Fresh:
                if field == CONTENT and base.shape.kind is Kind.ADDRESS:
                    self._link_addressed(base, targets, seen or set())
                else:
                    self._add(base, field, targets)
            elif type(base) is Outside and base.is_callers:
                # What is stored in a static or a foreign object is seen again as a part of it.
                self._add(base, field, targets)

    def _link_addressed(self, address: Fresh, targets: Nodes, seen: set[Node]) -> None:
        shape = address.shape
        if shape.mode is Addressing.MEMBER:
            # The address doubles as the struct that has the new value in this field.
            self._add(address, shape.name, targets)
        if address in seen:
            return
        seen.add(address)
        bases = self.bases_of(address)
        if shape.mode is Addressing.MEMBER:
            self.link(bases, CONTENT, {address: None}, seen)
        elif shape.mode is Addressing.VALUE:
            self.link(bases, ORIGINAL, targets, seen)
        else:
            self.link(bases, shape.name, targets, seen)

    def bases_of(self, address: Fresh) -> Nodes:
        self._readers[address][BASE].add(self._agenda.running)
        return dict(self.edges.get(address, {}).get(BASE, EMPTY))

    def _add(self, base: Node, field: str, targets: Nodes) -> None:
        fields = self.edges.get(base)
        if fields is None:
            self.edges[base] = {field: {**targets}}
        elif (known := fields.get(field)) is None:
            fields[field] = {**targets}
        elif targets.keys() <= known.keys():
            return
        else:
            known.update(targets)  # In place, or filling a table would cost its size squared.
        if read := self._readers.get(base):
            for name in [*read] if field in _SEEN_BY_ANY_LOAD else (field, REACHABLE):
                if name in read:
                    self._agenda.repeat(read.pop(name))
