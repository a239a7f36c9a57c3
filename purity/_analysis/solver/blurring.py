"""Makes the copy of a summary that rough frames replay, and that they give their own callers.

A wide set of old objects keeps only its roots. What decides where a call goes is kept whole: the
delegates and the receivers of pending calls.
"""

from msgspec.structs import replace

from purity._analysis.solver import limits
from purity._analysis.solver.nodes import Nodes, pathless
from purity._analysis.solver.summary import Pending, Summary


def blurred(summary: Summary) -> Summary:
    rough = replace(summary, returns=_narrowed(summary.returns), writes={}, blurred=None)
    rough.edges = {edge: _narrowed(targets) for edge, targets in summary.edges.items()}
    rough.pending = {
        question: Pending(
            (*pending.arguments[:1], *map(_narrowed, pending.arguments[1:])),
            pending.muted,
            pending.trace,
        )
        for question, pending in summary.pending.items()
    }
    is_wide = len(summary.writes) > limits.WIDEST_ROUGH_SET
    for (node, change), trace in summary.writes.items():
        rough.add_write(node.pathless if is_wide else node, change, trace)
    rough.drop_moot_fills()
    for surplus in rough.fills[limits.MOST_ROUGH_FILLS :]:
        del rough.writes[surplus]
    return rough


def _narrowed(nodes: Nodes) -> Nodes:
    return dict.fromkeys(map(pathless, nodes)) if len(nodes) > limits.WIDEST_ROUGH_SET else nodes
