"""Translates the nodes of a callee's summary into those of the caller, at one call."""

from collections.abc import Sequence

from purity._analysis.ir import instructions as ir
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.nodes import (
    EMPTY,
    LIBRARY_SHAPE,
    RESULTS,
    Fresh,
    Node,
    Nodes,
    Outside,
    Root,
    Token,
)


class Replay(dict[Node, Nodes]):
    """Maps each of the callee's nodes to what it stands for here, working that out at first use."""

    __slots__ = ("_arguments", "_frame", "_is_thorough", "generics")

    def __init__(
        self, frame: Frame, arguments: Sequence[Nodes], generics: ir.Generics, is_thorough: bool
    ) -> None:
        """Only a thorough replay follows the caller's links beyond a path that was cut short."""
        self.generics = generics
        self._frame = frame
        self._arguments = arguments
        self._is_thorough = is_thorough

    def __missing__(self, node: Node) -> Nodes:
        frame = self._frame
        found: Nodes
        if type(node) is Outside:
            found = self._follow(node) if node.is_callers else node.alone
        elif type(node) is Fresh:
            found = frame.make(node.site, node.shape)
        else:
            assert type(node) is Token
            type_ = self.generics.apply(node.type)
            found = {frame.universe.token(type_): None} if type_.name else EMPTY
        self[node] = found
        return found

    def nodes(self, nodes: Nodes) -> Nodes:
        if len(nodes) == 1:
            (only,) = nodes
            return self[only]
        translated: Nodes = {}
        for node in nodes:
            translated |= self[node]
        return translated

    def add_results(self, root: Root, results: Nodes) -> None:
        if results:
            self._frame.heap.link(self._results(), f"{root.number}{root.field}", results)

    def _results(self) -> Nodes:
        return self._frame.make(RESULTS, LIBRARY_SHAPE)

    def _follow(self, node: Outside) -> Nodes:
        heap, root = self._frame.heap, node.root
        if node.is_result:
            found = heap.load(self._results(), f"{root.number}{root.field}")
        else:
            found = self._arguments[root.number] if root.number < len(self._arguments) else EMPTY
        if not found:
            return EMPTY
        for field in node.path:
            found = heap.load(found, field)
        if node.is_deep and self._is_thorough:
            found = heap.reachable(found)
        elif node.is_deep:
            old = (base for base in found if isinstance(base, Outside))
            found = {self._frame.universe.child(base, ir.REACHABLE): None for base in old}
        return heap.load(found, node.last) if node.last else found
