"""One procedure's points-to graph: which objects each field of each object may hold.

The graph only grows. It notices when it grows under something that was already read, so that the
evaluation knows when it has reached its fixpoint without making a last, idle pass.
"""

from typing import Final

from purity._effects import limits
from purity._effects.nodes import EMPTY, Fresh, Kind, Node, Nodes, Outside, Token, Universe
from purity._ir.instructions import CONTENT, ORIGINAL, REACHABLE, Addressing

BASE: Final = "$base"
"""Leads from an address to what it points into."""
ANY_FIELD: Final = "$any"
"""Holds what may be in any field of an object that widening has merged with others."""


class Heap:
    def __init__(self, universe: Universe) -> None:
        self._universe = universe
        self.edges: dict[Node, dict[str, Nodes]] = {}
        self.is_stale = False
        """Whether something read during this pass has changed since."""
        self._read: dict[Node, set[str]] = {}

    def start_pass(self) -> None:
        self.is_stale = False
        self._read.clear()

    def load(self, bases: Nodes, field: str) -> Nodes:
        if field == REACHABLE:
            return self.reachable(bases)
        found: Nodes = {}
        self._load_into(found, bases, field, set())
        return self._narrowed(found) if len(found) > limits.WIDEST_SET else found

    def _load_into(self, found: Nodes, bases: Nodes, field: str, seen: set[object]) -> None:
        for base in bases:
            if isinstance(base, Token):
                continue
            if isinstance(base, Outside):
                found[self._universe.child(base, field)] = None
                if not base.is_callers:
                    continue
            self._read.setdefault(base, set()).add(field)
            fields = self.edges.get(base)
            if not fields:
                continue
            if field in fields:
                found.update(fields[field])
            if ANY_FIELD in fields:
                found.update(fields[ANY_FIELD])
            if (ORIGINAL in fields or BASE in fields) and (base, field) not in seen:
                seen.add((base, field))
                self._load_into(found, fields.get(ORIGINAL, EMPTY), field, seen)
                if field == CONTENT and isinstance(base, Fresh) and BASE in fields:
                    self._load_addressed(found, base, fields[BASE], seen)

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
        for node in pending:
            if isinstance(node, Token):
                continue
            if isinstance(node, Outside):
                found[self._universe.child(node, REACHABLE)] = None
            self._read.setdefault(node, set()).add(REACHABLE)
            for field, targets in self.edges.get(node, {}).items():
                # A copy leads to its original's fields, but not to the original.
                if field != ORIGINAL:
                    found.update(targets)
                for target in targets:
                    if target not in visited:
                        visited.add(target)
                        pending.append(target)
        return self._narrowed(found) if len(found) > limits.WIDEST_SET else found

    def link(self, bases: Nodes, field: str, targets: Nodes, seen: set[Node] | None = None) -> None:
        if not targets:
            return
        for base in bases:
            if isinstance(base, Fresh):
                if field == CONTENT and base.shape.kind is Kind.ADDRESS:
                    self._link_addressed(base, targets, seen or set())
                else:
                    self._add(base, field, targets)
            elif isinstance(base, Outside) and base.is_callers:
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
        self._read.setdefault(address, set()).add(BASE)
        return dict(self.edges.get(address, {}).get(BASE, EMPTY))

    def _add(self, base: Node, field: str, targets: Nodes) -> None:
        fields = self.edges.setdefault(base, {})
        known = fields.get(field, EMPTY)
        if targets.keys() <= known.keys():
            return
        fields[field] = known | targets
        read = self._read.get(base)
        if read and (field in read or REACHABLE in read or field in (ORIGINAL, BASE, ANY_FIELD)):
            self.is_stale = True
