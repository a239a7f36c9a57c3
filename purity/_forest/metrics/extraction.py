"""Runs every pass over one method."""

from collections import defaultdict
from collections.abc import Sequence

from purity._analysis.verdicts.records import BlindSpot
from purity._csharp.binding.bodies import bind_body
from purity._csharp.symbols.members import Method
from purity._csharp.syntax import tree
from purity._forest.metrics.bound import tally_bound
from purity._forest.metrics.catalogue import Tally
from purity._forest.metrics.names import Namesakes, mood_of
from purity._forest.metrics.signature import signature_facts
from purity._forest.metrics.syntax import tally_syntax
from purity._forest.metrics.unresolved import tally_blind_spots


def tally_method(
    method: Method, spots: Sequence[BlindSpot], namesakes: Namesakes, *, has_failed: bool = False
) -> Tally:
    """A method on which the analysis failed is not bound again: only its syntax is counted."""
    tally: Tally = defaultdict(int)
    for fact in signature_facts(method):
        tally[fact] += 1
    tally[f"named as {mood_of(method.name)}"] = 1
    tally["own risk"] = 1 - namesakes.share(method.name.lstrip("."))
    if method.source and isinstance(method.source.body, bytes):
        tally_syntax(tree.decode(method.source.body), tally)
    if not has_failed and (function := bind_body(method)) is not None:
        tally_bound(method, function, tally)
    tally_blind_spots(spots, namesakes, tally)
    return tally
