"""Reads the lines of source that a report quotes."""

from functools import cache

from purity._scan.scanning import Scan
from purity._uses.reports.explanation import SourceLine


def source_lines(scan: Scan) -> SourceLine:
    lines_of = cache(scan.analysis.lines_of)

    def source(file: str, number: int) -> str | None:
        lines = lines_of(file)
        return lines[number - 1] if 1 <= number <= len(lines) else None

    return source
