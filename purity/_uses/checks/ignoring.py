"""Silences the findings that a comment, a `#pragma` or a setting asks to have ignored."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from purity._base.errors import Notice
from purity._scan.running.local_settings import LocalSettings
from purity._uses.checks.faults import FILE_ID
from purity._uses.checks.findings import Finding
from purity._uses.checks.rules import RULE_CODES
from purity._uses.checks.sources import Sources
from purity._uses.reports.names import full_name

_REQUEST: Final = re.compile(r"\bpurity:\s*ignore\b((?:[\s,]+PUR\d+\b)*)", re.IGNORECASE)
_PRAGMA: Final = re.compile(
    r"\s*#\s*pragma\s+warning\s+(?P<action>disable|restore)(?P<codes>[^/]*)"
)


class Ignoring:
    def __init__(self, settings: LocalSettings, sources: Sources) -> None:
        self._settings, self._sources = settings, sources
        self._patterns = {
            (chosen, code): [
                re.compile(".*".join(map(re.escape, each.split("*")))) for each in patterns
            ]
            for chosen in settings.distinct
            for code, patterns in chosen.ignore
        }
        self._requests: dict[str, dict[str, set[int]]] = {}
        self.notices: Final[list[Notice]] = []
        """The comments that cannot have been meant as they are written."""

    def covers(self, finding: Finding) -> bool:
        code, fault = finding.rule.code, finding.fault
        ids = filter(None, (fault.member, fault.subject))
        names = [name for member in ids for name in (member, _spoken(member))]
        file = fault.place.file
        patterns = self._patterns.get((self._settings.of(file), code), ())
        if any(pattern.fullmatch(name) for pattern in patterns for name in names):
            return True
        if file not in self._requests:
            self._requests[file] = self._requests_in(file)
        lines = (*fault.heading, *range(self._start(finding), fault.place.line + 1))
        return not self._requests[file].get(code, set()).isdisjoint(lines)

    def _start(self, finding: Finding) -> int:
        """The first line of a chain of calls that is written one call to a line."""
        file, number = finding.fault.place.file, finding.fault.place.line
        while number > 1 and self._sources.line(file, number).lstrip().startswith((".", "?.")):
            number -= 1
        return number

    def _requests_in(self, file: str) -> dict[str, set[int]]:
        """The lines on which to ignore each code."""
        lines: dict[str, set[int]] = defaultdict(set)
        end = len(self._sources.lines(file)) + 1
        for remark in self._sources.remarks(file):
            if pragma := _PRAGMA.match(remark.text):
                codes, rest = _codes(pragma["codes"]), range(remark.line, end)
                if pragma["action"] == "disable":
                    for code in codes:
                        lines[code].update(rest)
                else:
                    for code in codes if pragma["codes"].strip() else lines:
                        lines[code].difference_update(rest)
            elif request := _REQUEST.search(remark.text):
                codes = _codes(request[1])
                flaws = (Notice(file, f"line {remark.line}: {each}") for each in _flaws(codes))
                self.notices.extend(flaws)
                for code in codes:
                    lines[code].add(remark.code_line)
        return lines


def _spoken(member_id: str) -> str:
    is_file = member_id.startswith(FILE_ID)
    return member_id.removeprefix(FILE_ID) if is_file else full_name(member_id)


def _codes(text: str) -> list[str]:
    return re.findall(r"\bPUR\d+", text.upper())


def _flaws(codes: list[str]) -> Iterator[str]:
    if not codes:
        yield "the comment ignores nothing; name a rule, as in 'purity: ignore PUR002'"
    for code in codes:
        if code not in RULE_CODES:
            yield f"the comment names {code}, which is no rule"
