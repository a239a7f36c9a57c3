"""The output formats of a scan, by name. To add one, write its renderer and give it a row here.

Every start of the command reads the names, so a renderer is imported only when it is used.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from purity._scan.records import Report
    from purity._uses.reports.selection import Selection
    from purity._uses.reports.text import Line

Document: TypeAlias = "list[Line] | str"
"""Styled lines for a person, or exact text for a program."""

PAGE = "html"
"""The one format that needs more than a report: `purity._uses.page` writes it."""


def _summary(report: Report, selection: Selection, path: str) -> Document:
    from purity._uses.reports.summary import as_summary

    return as_summary(selection.of(report), path, report.methods)


def _table(report: Report, selection: Selection, _path: str) -> Document:
    from purity._uses.reports.table import as_table

    return as_table(selection.of(report))


def _json(report: Report, selection: Selection, _path: str) -> Document:
    from purity._uses.reports.data import as_json

    return as_json(selection.of(report))


def _csv(report: Report, selection: Selection, _path: str) -> Document:
    from purity._uses.reports.data import as_csv

    return as_csv(selection.of(report))


def _list(report: Report, selection: Selection, _path: str) -> Document:
    from purity._uses.reports.data import as_list

    return as_list(selection.pure_by_default().of_ids(report))


FORMATS: dict[str, Callable[[Report, Selection, str], Document]] = {
    "summary": _summary,
    "table": _table,
    "json": _json,
    "csv": _csv,
    "list": _list,
}
"""Each takes the report, the user's filters, and the scanned path as it was typed."""
