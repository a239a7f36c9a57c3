"""The kinds of file that commands write, and how to know each again by its content.

Content is the one thing that a link, a second name or a copy cannot disguise.
"""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

import msgspec
from msgspec import Raw, Struct

from purity._uses.reports.data import CSV_HEADER


class Output(NamedTuple):
    """What one command writes, in any of its formats."""

    name: str
    recognises: Callable[[str], bool]


def _matching(*patterns: str) -> Callable[[str], bool]:
    return lambda text: any(re.fullmatch(pattern, text) for pattern in patterns)


def _is_json_with(text: str, *keys: str) -> bool:
    try:
        return msgspec.json.decode(text, type=dict[str, Raw]).keys() >= {"format", *keys}
    except (msgspec.DecodeError, RecursionError):
        return False


class _Driver(Struct):
    name: str


class _Tool(Struct):
    driver: _Driver


class _Run(Struct):
    tool: _Tool


class _SarifLog(Struct):
    runs: list[_Run]


def _is_own_sarif(text: str) -> bool:
    try:
        runs = msgspec.json.decode(text, type=_SarifLog).runs
    except (msgspec.DecodeError, RecursionError):
        return False
    return [run.tool.driver.name for run in runs] == ["purity"]


def _is_table(text: str, heading: str) -> bool:
    """Whether it is CSV with that heading, and each row is a method's and has just those cells."""
    if not re.fullmatch(heading + r'\n(?:"?M:.*\n)*+', text):
        return False
    rows = re.sub(r'"[^"]*"', "", text).splitlines()
    return len({row.count(",") for row in rows}) == 1


def _is_scan_table(text: str) -> bool:
    columns = text.partition("\n")[0].split(",")
    is_own = {*CSV_HEADER, "calls"}.issuperset(columns)
    return is_own and _is_table(text, r"id,project,file,line,kind,verdict,basis,.*,causes(?:,.*)?")


_is_scan_text = _matching(
    r"(?:[\d,]+ of )?[\d,]+ methods? in [\d,]+ files?\. Pure means .*\n"
    r"(?:(?:.*\n)*One verdict: .*\n)?",
    r"No methods to show\.\n| +Line +Verdict +Basis +Conf +Method\n(?:\n.+\n(?: *\d+  .*\n)++)++",
    r"No endpoints to show\.\n| +Line +Verdict +Route +Handler\n(?:\n.+\n(?: *\d+  .*\n)++)++",
    r"(?:M:.*\t(?:-|\d\.\d\d)\t\w+\n)++",
    r"<!doctype html>\n(?:.*\n){1,9}<title>Purity of (?s:.*)</html>\n",
)
_is_check_text = _matching(
    r"(?:.*:\d+:\d+: PUR\d+ (?:.*\n)+|(?:contract .*\n)+)?[\d,]+ findings?(?:, .*)?\n",
    r"(?:.*\(\d+,\d+\): (?:warning|note) PUR\d+: .*\n)++(?:[\d,]+ notes? not shown; .*\n)?",
)
_is_diff_text = _matching(
    r"(?:.*:\d+(?: in the base)?: (?:gained|lost) (?:.*\n)+)?"
    r"(?:No effects changed|[\d,]+ edits? (?:added|removed) effects, .*) since .*\n",
    r"<!-- purity diff -->\n\*\*.*\n(?:\n#### .*\n\n(?: *- .*\n)++)*+",
)


def _is_scan(text: str) -> bool:
    return (
        _is_scan_text(text)
        or _is_scan_table(text)
        or _is_json_with(text, "definition", "summary", "methods")
    )


def _is_check(text: str) -> bool:
    return _is_check_text(text) or _is_json_with(text, "summary", "findings") or _is_own_sarif(text)


def _is_observers(text: str) -> bool:
    ids = text.splitlines()
    is_list = ids == sorted(ids) and re.fullmatch(r"(?:M:[^\s(;]+\n)++", text) is not None
    return is_list or _is_json_with(text, "types")


SCAN: Final = Output("a report of 'purity scan'", _is_scan)
CHECK: Final = Output("a report of 'purity check'", _is_check)
DIFF: Final = Output(
    "a report of 'purity diff'",
    lambda text: _is_diff_text(text) or _is_json_with(text, "base", "edits"),
)
BASELINE: Final = Output("a baseline", lambda text: _is_json_with(text, "findings", "pure"))
FEATURES: Final = Output(
    "a table of 'purity features'",
    lambda text: _is_table(text, r"id,project,file,line,static_verdict,.*"),
)
OBSERVERS: Final = Output("a list of observers", _is_observers)
FOREST: Final = Output("a forest", _matching(r'\{\s*"kind": ?"purity-forest"(?s:.*)'))
