"""The output formats of a scan, by name. To add one, write its renderer and give it a row here."""

from collections.abc import Callable

from msgspec.structs import replace

from purity._reports.data import as_csv, as_json, as_list
from purity._reports.records import Report
from purity._reports.selection import Selection, select, select_ids
from purity._reports.summary import as_summary
from purity._reports.table import as_table
from purity._reports.text import Line
from purity._vocabulary import Verdict

Document = list[Line] | str
"""Styled lines for a person, or exact text for a program."""


def _summary(report: Report, selection: Selection, path: str) -> list[Line]:
    return as_summary(select(report, selection), path, report.methods)


def _list(report: Report, selection: Selection, _path: str) -> str:
    selection = replace(selection, verdicts=selection.verdicts or (Verdict.PURE,))
    return as_list(select_ids(report, selection))


FORMATS: dict[str, Callable[[Report, Selection, str], Document]] = {
    "summary": _summary,
    "table": lambda report, selection, _: as_table(select(report, selection)),
    "json": lambda report, selection, _: as_json(select(report, selection)),
    "csv": lambda report, selection, _: as_csv(select(report, selection)),
    "list": _list,
}
"""Each takes the report, the user's filters, and the scanned path as it was typed."""
