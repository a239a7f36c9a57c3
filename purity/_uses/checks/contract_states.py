"""Adds to a check's outcome how each contract has fared, and what is amiss in its settings."""

from msgspec.structs import replace

from purity._base.errors import Notice
from purity._project.settings.reader import place_of
from purity._project.workspace.paths import readable, relative_name
from purity._uses.checks.findings import ContractState, Outcome
from purity._uses.checks.inspection import Inspection
from purity._uses.contracts.proofreading import Proofreader
from purity._uses.contracts.terms import in_words


def with_contracts(outcome: Outcome, inspection: Inspection) -> Outcome:
    proofreader, root = Proofreader(inspection.analysis), str(inspection.analysis.workspace.root)
    states, notices = [], list(outcome.notices)
    for audit in inspection.audits:
        contract = audit.contract
        if not (error := proofreader.error_in(audit)):
            file = readable(relative_name(contract.file, root))
            notices += (Notice(file, warning) for warning in proofreader.warnings_about(audit))
        state = ContractState(
            contract=contract,
            forbids=in_words(contract),
            members=audit.members,
            findings=tuple(one for one in outcome.findings if one.fault.contract == contract),
            error=error and f"{place_of(contract)}: {error}",
        )
        states.append(state)
    return replace(outcome, notices=tuple(notices), contracts=tuple(states))
