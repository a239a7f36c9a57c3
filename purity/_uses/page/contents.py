"""Gathers what the page shows of a scan: methods, endpoints and contracts, with their evidence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from purity._analysis.verdicts.records import Explanation, Step
from purity._scan.records import Method
from purity._scan.reporting import static_record
from purity._scan.scanning import Scan
from purity._uses.reports.names import full_name
from purity._uses.reports.selection import Selection


class Entry(NamedTuple):
    """A method, or the code of an endpoint."""

    method: Method
    namespace: str
    explanation: Explanation


class BreachEntry(NamedTuple):
    message: str
    advice: str
    is_note: bool
    file: str
    line: int
    chain: Sequence[Step]


class ContractEntry(NamedTuple):
    name: str
    file: str
    terms: str
    """What it forbids, in words."""
    members: int
    """How many it selects."""
    error: str
    """Why it cannot be checked, if it cannot."""
    breaches: Sequence[BreachEntry]


class Contents(NamedTuple):
    methods: Iterable[Entry]
    endpoints: Iterable[tuple[str, Entry]] = ()
    """Each with its route."""
    contracts: Iterable[ContractEntry] = ()


def contents(scan: Scan, selection: Selection, contracts: Iterable[ContractEntry]) -> Contents:
    """The evidence is worked out an entry at a time, as it is read."""
    # An ID alone does not tell a namespace from an enclosing type.
    namespaces = {
        definition.namespace
        for program in scan.analysis.programs
        for definition in program.compilation.source_types
    }
    return Contents(
        _methods(scan, selection, namespaces), _endpoints(scan, selection, namespaces), contracts
    )


def type_name(method: Method) -> str:
    return full_name(method.id).rpartition(".")[0]


def _methods(scan: Scan, selection: Selection, namespaces: set[str]) -> Iterator[Entry]:
    for method, judgement in zip(scan.report.methods, scan.analysis.judgements, strict=True):
        if selection.admits(method):
            yield Entry(method, _namespace(method, namespaces), scan.analysis.explain(judgement))


def _endpoints(
    scan: Scan, selection: Selection, namespaces: set[str]
) -> Iterator[tuple[str, Entry]]:
    analysis = scan.analysis
    listed = dict(zip(analysis.judgements, scan.report.methods, strict=True))
    for endpoint, address in zip(scan.report.endpoints, analysis.endpoints, strict=True):
        if not selection.admits_endpoint(endpoint):
            continue
        if handler := analysis.listed_handler(address):
            code, explanation = listed[handler], analysis.explain(handler)
        else:
            code = static_record(analysis.endpoints[address], analysis.options)
            explanation = analysis.explain_endpoint(address)
        yield endpoint.route, Entry(code, _namespace(code, namespaces), explanation)


def _namespace(method: Method, namespaces: set[str]) -> str:
    namespace = type_name(method)
    while (namespace := namespace.rpartition(".")[0]) and namespace not in namespaces:
        pass
    return namespace
