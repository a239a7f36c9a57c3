"""SARIF 2.1.0, within the limits of GitHub's code scanning."""

import gzip
import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final, TypeAlias
from urllib.parse import quote

from purity._analysis.verdicts.records import Step
from purity._base.spans import Span
from purity._uses.checks.faults import FILE_ID
from purity._uses.checks.findings import Finding, Outcome, Rule
from purity._uses.checks.formats.long_chains import abridged, omission
from purity._uses.checks.sources import Sources
from purity._uses.reports.logs import defused, in_json
from purity._uses.reports.names import short_name
from purity._uses.reports.text import counted

_Object: TypeAlias = dict[str, object]

# GitHub refuses a file beyond the first two, and shows no more of a flow than the third.
MOST_RESULTS: Final = 25_000
MOST_COMPRESSED_BYTES: Final = 10_000_000
MOST_STEPS: Final = 1_000


def render(outcome: Outcome, sources: Sources) -> str:
    """If not all the findings fit, notes go first, and the log says how many are missing."""
    seen: Counter[tuple[str, ...]] = Counter()
    shown, results = abridged(outcome), []
    for finding in shown:
        seen[finding.identity] += 1
        results.append(_result(finding, seen[finding.identity], outcome.rules, sources))
    kept = min(len(results), MOST_RESULTS)
    while True:
        remarks = [("warning", _excess(len(results) - kept)), ("note", omission(outcome, shown))]
        remarks += (("warning", f"{each.file}: {each.message}") for each in outcome.notices)
        log = _log(outcome, results[:kept], remarks)
        text = defused(json.dumps(log, separators=(",", ":")), in_json) + "\n"
        if len(gzip.compress(text.encode(), compresslevel=1)) <= MOST_COMPRESSED_BYTES or not kept:
            return text
        kept = kept * 3 // 4


def _excess(missing: int) -> str | None:
    return f"{counted(missing, 'more result')} would exceed GitHub's limits" if missing else None


def _log(
    outcome: Outcome, results: Sequence[_Object], remarks: Sequence[tuple[str, str | None]]
) -> _Object:
    notifications = [{"level": level, "message": _message(text)} for level, text in remarks if text]
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": notifications}
    rules = list(map(_rule, outcome.rules))
    driver = {"name": "purity", "version": outcome.version, "rules": rules}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "utf16CodeUnits",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> _Object:
    silencing = f"To keep the code as it is, write // purity: ignore {rule.code} above it."
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.help},
        "help": {"text": f"{rule.help}\n\n{silencing}"},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": ["correctness"]},
    }


def _result(finding: Finding, ordinal: int, rules: Sequence[Rule], sources: Sources) -> _Object:
    fault, place = finding.fault, finding.fault.place
    location: _Object = {"physicalLocation": _physical(place.file, _region(place.span), sources)}
    if not fault.member.startswith(FILE_ID):
        location["logicalLocations"] = [{"fullyQualifiedName": fault.member, "kind": "member"}]
    digest = hashlib.sha256(json.dumps(finding.identity).encode()).hexdigest()[:32]
    contract = {"contract": fault.contract.name} if fault.contract else {}
    result: _Object = {
        "ruleId": finding.rule.code,
        "ruleIndex": rules.index(finding.rule),
        "level": finding.severity,
        "message": _message(f"{fault.message}. Fix: {fault.advice}."),
        "locations": [location],
        "partialFingerprints": {"puritySymbol/v1": f"{digest}:{ordinal}"},
        "properties": {"basis": fault.basis} | contract,
    }
    steps = [_step(each.file, each, sources) for each in fault.chain if each.file]
    if steps:
        # The ends of a chain tell the most.
        del steps[MOST_STEPS // 2 : max(len(steps) - MOST_STEPS // 2, 0)]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    return result


def _step(file: str, step: Step, sources: Sources) -> _Object:
    location = {
        "physicalLocation": _physical(file, _region(step.span), sources),
        "message": _message(f"{short_name(step.member)} {step.action}"),
    }
    return {"location": location}


def _region(span: Span) -> dict[str, int]:
    if span.is_empty:
        return {"startLine": max(span.line, 1)}
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }


def _physical(file: str, region: dict[str, int], sources: Sources) -> _Object:
    """Code scanning wants paths from the repository's root, which is where CI runs a command."""
    path = Path(sources.shown(file))
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    return {"artifactLocation": {"uri": uri}, "region": region}


def _message(text: str) -> _Object:
    """`[a](b)` would be a link, and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text.replace("](", "] ("))}
