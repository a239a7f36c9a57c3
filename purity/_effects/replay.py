"""Translates the nodes of a callee's summary into those of the caller, at one call."""

from collections.abc import Sequence
from typing import Final

from purity._effects.frame import Frame
from purity._effects.nodes import EMPTY, LIBRARY_SHAPE, Fresh, Node, Nodes, Origin, Outside
from purity._ir import instructions as ir

_RESULTS: Final = -3
"""The inner site of the object whose fields hold what a call's delegates return."""


class Replay:
    def __init__(
        self, frame: Frame, arguments: Sequence[Nodes], site: int, generics: ir.Generics
    ) -> None:
        self._heap = frame.heap
        self._universe = frame.universe
        self._arguments = arguments
        self._site = site
        self._generics = generics
        self._translated: dict[Node, Nodes] = {}

    def nodes(self, nodes: Nodes) -> Nodes:
        if len(nodes) == 1:
            return self.node(next(iter(nodes)))
        translated: Nodes = {}
        for node in nodes:
            translated.update(self.node(node))
        return translated

    def node(self, node: Node) -> Nodes:
        translated = self._translated.get(node)
        if translated is None:
            translated = self._translated[node] = self._translate(node)
        return translated

    def add_results(self, parameter: int, results: Nodes) -> None:
        self._heap.link(self._results(), str(parameter), results)

    def _results(self) -> Nodes:
        return {self._universe.fresh(self._site, _RESULTS, LIBRARY_SHAPE): None}

    def _translate(self, node: Node) -> Nodes:
        if isinstance(node, Fresh):
            return {self._universe.fresh(self._site, node.site, node.shape): None}
        if isinstance(node, Outside):
            return self._follow(node) if node.is_callers else {node: None}
        type_ = self._generics.apply(node.type)
        return {self._universe.token(type_): None} if type_.name else EMPTY

    def _follow(self, node: Outside) -> Nodes:
        heap, index = self._heap, node.root.index
        if node.root.origin is Origin.RESULT:
            found = heap.load(self._results(), str(index))
        else:
            found = self._arguments[index] if index < len(self._arguments) else EMPTY
        for field in node.path:
            found = heap.load(found, field)
        if node.is_deep:
            found = heap.reachable(found)
        return heap.load(found, node.last) if node.last else found
