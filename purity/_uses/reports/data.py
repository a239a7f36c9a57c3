"""The formats that programs read. Each is the same text for the same report, on any system."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from purity._scan.records import Method, Report
from purity._uses.reports.logs import defused, in_json
from purity._uses.reports.text import printable

JSON_FORMAT = 1

Cell = str | int | float | None

CSV_HEADER = (
    "id",
    "project",
    "file",
    "line",
    "kind",
    "verdict",
    "basis",
    "confidence",
    "pure_probability",
    "level",
    "effects",
    "conditions",
    "causes",
    "kinds",
)


def as_json(report: Report) -> str:
    """A record a line, so that it diffs well, and ASCII, so that no code page can damage it."""
    fields = {
        "format": _encoded(JSON_FORMAT),
        "definition": _encoded(report.definition),
        "allowed": _encoded(report.allowed),
        "summary": _encoded(report.summary),
        "notices": _record_lines(report.notices),
        "methods": _record_lines(report.methods),
        "endpoints": _record_lines(report.endpoints),
    }
    rows = ",\n".join(f'  "{key}": {value}' for key, value in fields.items())
    return defused(f"{{\n{rows}\n}}\n", in_json)


def as_csv(report: Report) -> str:
    with_calls = any(method.calls is not None for method in report.methods)
    header = (*CSV_HEADER, "calls") if with_calls else CSV_HEADER
    return csv_text(header, (_csv_row(method)[: len(header)] for method in report.methods))


def as_list(report: Report) -> str:
    return "".join(
        f"{printable(method.id)}\t{confidence_text(method)}\t{method.basis}\n"
        for method in report.methods
    )


def confidence_text(method: Method) -> str:
    """Two decimals, rounded down, so that a prediction never shows as more than it is."""
    if method.confidence is None:
        return "-"
    return f"{method.confidence:.6f}"[:4]


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)
    return defused(buffer.getvalue())


def _inert(cell: Cell) -> Cell:
    """Stop a spreadsheet from running a name as a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv_row(method: Method) -> tuple[Cell, ...]:
    return (
        method.id,
        method.project,
        method.file,
        method.line,
        method.kind,
        method.verdict,
        method.basis,
        method.confidence,
        method.pure_probability,
        method.level,
        " ".join(method.effects),
        " ".join(method.conditions),
        " ".join(sorted({blocker.cause for blocker in method.blockers})),
        " ".join(method.kinds),
        " ".join(method.calls or ()),
    )


def _encoded(value: object) -> str:
    with suppress(UnicodeError):
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode("ascii")
    # The standard library is slower, but it alone can escape what is not ASCII.
    return json.dumps(msgspec.to_builtins(value))


def _record_lines(records: Sequence[object]) -> str:
    if not records:
        return "[]"
    return "[\n" + ",\n".join(f"    {_encoded(record)}" for record in records) + "\n  ]"
