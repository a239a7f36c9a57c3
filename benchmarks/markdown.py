"""Formats the benchmarks' figures as Markdown tables that also line up in a terminal."""

from collections.abc import Iterable, Sequence


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    cells = [header, *([f"{c:,}" if isinstance(c, int) else c for c in row] for row in rows)]
    first, *rest = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    lines = [[row[0].ljust(first), *map(str.rjust, row[1:], rest)] for row in cells]
    lines.insert(1, ["-" * first, *(":".rjust(width, "-") for width in rest)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
