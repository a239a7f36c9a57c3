"""PUR004: a getter, `ToString`, `Equals` or `GetHashCode` that changes state."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Final

from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import effect_of
from purity._csharp.symbols.members import Method, MethodKind
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection, Judged
from purity._uses.checks.probes import CHANGES
from purity._uses.checks.wording import deed
from purity._uses.reports.names import full_name, short_name

_QUERIES: Final = ("ToString", "Equals", "GetHashCode")


def _find(inspection: Inspection) -> Iterator[Fault]:
    changing: dict[str, list[Judged]] = defaultdict(list)
    for method in filter(_changes_state, inspection.all_methods):
        changing[method.record.id].append(method)

    def is_query(method: Judged) -> bool:
        return _is_query(inspection.symbol(method))

    for query in filter(is_query, filter(_changes_state, inspection.methods)):
        for word, chain in inspection.offences(query):
            effect = effect_of(word)
            others = {step.member for step in chain} - {query.record.id}
            other_queries = {other for other in others if any(map(is_query, changing[other]))}
            is_own_doing = effect in CHANGES and _is_near(chain, other_queries)
            if is_own_doing and not inspection.doubt_about(effect, chain):
                change = inspection.meaning(query, effect)
                message = f"{short_name(query.record.id)} {change}: {deed(chain)}"
                advice = "move the change to a method whose name shows it"
                yield inspection.fault_in(query, message, advice, chain)
                break


def _changes_state(method: Judged) -> bool:
    return any(effect in method.judgement.effects for effect in CHANGES)


def _is_near(chain: Sequence[Step], other_queries: Collection[str]) -> bool:
    """Whether its own type makes the change, or has another make it at first hand.

    What lies deeper is some other type's housekeeping, and another query answers for itself.
    """
    types = [full_name(each.member).rpartition(".")[0] for each in chain if each.file]
    is_passed_on = any(each.member in other_queries for each in chain)
    return len(types) - types.count(types[0]) <= 1 and not is_passed_on


def _is_query(method: Method) -> bool:
    return method.kind is MethodKind.GETTER or (method.name in _QUERIES and not method.is_static)


RULE = Rule(
    code="PUR004",
    name="changing-query",
    summary="A getter, ToString, Equals or GetHashCode changes state",
    help="Debuggers, loggers, serialisers and collections call these whenever they like, so the "
    "program's behaviour comes to depend on who is watching. Move the change to an ordinary "
    "method. Initialising something on first use is not reported.",
    find=_find,
)
