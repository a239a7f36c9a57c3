"""One procedure's points-to graph: which objects each field of each object may hold.

The graph only grows. It notes which instruction read what, so that when it grows under a reader the
evaluation can run just that one again.
"""

from collections import defaultdict
from typing import Final

from purity._analysis.ir import links
from purity._analysis.ir.instructions import ANY_FIELD, CONTENT, ORIGINAL, REACHABLE, Addressing
from purity._analysis.solver import limits
from purity._analysis.solver.agenda import Agenda
from purity._analysis.solver.budget import BULK, Budget
from purity._analysis.solver.nodes import EMPTY, Fresh, Kind, Node, Nodes, Origin, Outside, Universe

BASE: Final = "$base"
"""Leads from an address to what it points into."""
_SEEN_BY_ANY_LOAD: Final = frozenset((ORIGINAL, BASE, ANY_FIELD))
_REACTIVE: Final = frozenset((*links.CONSEQUENCES, links.CONCURRENT))
_ADDRESS, _OBJECT, _PARAMETER = Kind.ADDRESS, Kind.OBJECT, Origin.PARAMETER


def _is_callers(node: Node) -> bool:
    return type(node) is Outside and node.is_callers


class Heap:
    def __init__(self, universe: Universe, agenda: Agenda, budget: Budget) -> None:
        self._spend = budget.spend
        self._universe = universe
        self._agenda = agenda
        self.edges: dict[Node, dict[str, Nodes]] = {}
        self.is_rough = False
        """Whether wide sets lose their paths and their new objects. See `roughened`."""
        self.has_forgotten = False
        self.is_reactive = False
        """Whether any object has a link through which a write to it sets something off."""
        self._reads: defaultdict[str, list[tuple[Nodes, int]]] = defaultdict(list)
        """Most fields are never stored into, so their reads only go into `_readers` if one is."""
        self._readers: dict[Node, dict[str, list[int]]] = {}

    def load(self, bases: Nodes, field: str) -> Nodes:
        if field == REACHABLE:
            return self.reachable(bases)
        if len(bases) == 1:
            (base,) = bases
            if type(base) is Outside and base not in self.edges:
                self._reads[field].append((bases, self._agenda.running))
                return (base.children.get(field) or self._universe.child(base, field)).alone
        found: Nodes = {}
        self._load_into(found, bases, field, None)
        return self._narrowed(found)

    def _load_into(self, found: Nodes, bases: Nodes, field: str, seen: set[object] | None) -> None:
        self._reads[field].append((bases, self._agenda.running))
        edges, steps = self.edges, len(bases)
        for base in bases:
            if type(base) is Outside:
                found[base.children.get(field) or self._universe.child(base, field)] = None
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
                if ORIGINAL in fields:
                    self._load_into(found, fields[ORIGINAL], field, seen)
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
        for field in fields:
            self._reads[field].append((bases, self._agenda.running))
        for edges in filter(None, map(self.edges.get, bases)):
            for field in fields:
                if field in edges:
                    found.update(edges[field])
        return found

    def _narrowed(self, nodes: Nodes) -> Nodes:
        """Following several recursive fields multiplies paths, so too many are cut short."""
        if self.is_rough:
            return self.roughened(nodes, len(nodes))
        shortened = self._universe.shortened
        for length in (1, 0):
            if len(nodes) > limits.WIDEST_SET:
                nodes = {shortened(n, length) if type(n) is Outside else n: None for n in nodes}
        return nodes

    def roughened(self, nodes: Nodes, width: int) -> Nodes:
        """What a rough frame keeps of nodes that belong to a set of some width.

        Parameters, statics, closures and types stay, since the complete effects come from those.
        """
        if width <= limits.WIDEST_ROUGH_SET:
            return nodes
        rough: Nodes = {node.pathless if type(node) is Outside else node: None for node in nodes}
        if width - len(nodes) + len(rough) <= limits.WIDEST_ROUGH_FRESH:
            return rough
        made = [node for node in rough if type(node) is Fresh and node.shape.kind is _OBJECT]
        if len(made) + width - len(nodes) > limits.WIDEST_ROUGH_FRESH and made:
            for node in made:
                del rough[node]
            rough[self._universe.forgotten], self.has_forgotten = None, True
        return rough

    def reachable(self, starts: Nodes) -> Nodes:
        """Everything that one or more loads could lead to."""
        found: Nodes = {}
        visited, pending, steps = {**starts}, [*starts], len(starts)
        for node in pending:
            if type(node) is Outside:
                found[node.children.get(REACHABLE) or self._universe.child(node, REACHABLE)] = None
            if node not in self.edges:
                continue
            for field, targets in self.edges[node].items():
                # A copy leads to its original's fields, but not to the original.
                if field != ORIGINAL:
                    found |= targets
                steps += len(targets)
                if not targets.keys() <= visited.keys():
                    pending += [target for target in targets if target not in visited]
                    visited |= targets
        self._reads[REACHABLE].append((visited, self._agenda.running))
        self._spend(steps)
        return self._narrowed(found)

    def leads_outside(self, starts: Nodes, enclosed: set[Node]) -> bool:
        """Whether loads could lead to an old object. `enclosed` gathers the nodes that cannot."""
        seen, pending = {*starts}, [*starts]
        for node in pending:
            if type(node) is Outside:
                return True
            if node in self.edges and node not in enclosed:
                for targets in self.edges[node].values():
                    pending += [target for target in targets if target not in seen]
                    seen.update(targets)
        enclosed |= seen
        return False

    def link(self, bases: Nodes, field: str, targets: Nodes, seen: set[Node] | None = None) -> None:
        if not targets:
            return
        self._spend(len(bases) * (1 + len(targets) // BULK))
        for base in bases:
            if type(base) is Fresh:
                if field == CONTENT and base.shape.kind is _ADDRESS:
                    self._link_addressed(base, targets, seen or set())
                else:
                    self._add(base, field, targets)
            elif type(base) is Outside and base.is_callers:
                # What is stored in a static or a foreign object is seen again as a part of it.
                is_given = self.is_rough and base.root.origin is _PARAMETER
                if not (is_given and (base.is_deep or all(map(_is_callers, targets)))):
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
        self._reads[BASE].append(({address: None}, self._agenda.running))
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
        if field in _REACTIVE and not self.is_reactive:
            self.is_reactive = True
            self._agenda.repeat_all()
        self._repeat_readers(base, field)

    def _repeat_readers(self, base: Node, field: str) -> None:
        is_wide, reads = field in _SEEN_BY_ANY_LOAD, self._reads
        for name in [*reads] if is_wide else (field, REACHABLE):
            if name in reads:
                self._index_readers(name)
        if read := self._readers.get(base):
            for name in [*read] if is_wide else (field, REACHABLE):
                if name in read:
                    self._agenda.repeat(read.pop(name))

    def _index_readers(self, field: str) -> None:
        readers = self._readers
        for bases, reader in self._reads.pop(field):
            for base in bases:
                if base not in readers:
                    readers[base] = {field: [reader]}
                else:
                    readers[base].setdefault(field, []).append(reader)
