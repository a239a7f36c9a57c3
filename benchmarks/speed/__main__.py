"""Times scans of several repositories, so that speed is tuned to none of them.

python -m benchmarks.speed FOLDER[,INSIDE[,TFM]] ... [--whole FOLDER ...] [--rows ROW ...]

The rounds are interleaved, so that a noisy machine slows every row alike, and each figure is the
median. A table has a line for each repository, and each line is printed as soon as it is known.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import median
from typing import Final, TypeAlias

from benchmarks.costs import Cost
from benchmarks.markdown import table
from benchmarks.scanning import read_methods
from benchmarks.speed.bench import Bench, Subject
from purity._base.errors import InputError
from purity._uses.testing.sdk import ToolError

_Figures: TypeAlias = dict[str, dict[str, float]]
"""By table, then by column. A whole number is an `int`."""

_ROWS: Final = ("roslyn", "frameworks", "edit", "resident", "stages")


def _round(
    bench: Bench, rows: Collection[str], random: Random, *, is_first: bool
) -> Iterator[tuple[str, Cost]]:
    if "roslyn" in rows:
        yield "roslyn", bench.roslyn()
    report, cost = bench.cold()
    yield "cold", cost
    if "edit" in rows:
        again, cost = bench.scan()
        if again != report:
            raise ToolError("the warm scan's output differs from the cold one's")
        yield "unchanged", cost
        yield "edit", bench.scan_edited(read_methods(report), random, is_checked=is_first)
    if "frameworks" in rows:
        yield "frameworks", bench.cold(all_frameworks=True)[1]


def _typical(costs: Sequence[Cost]) -> Cost:
    walls, cpus = [cost.wall_seconds for cost in costs], [cost.cpu_seconds for cost in costs]
    return Cost(median(walls), median(cpus), max(cost.peak_bytes for cost in costs))


def _columns(cost: Cost) -> dict[str, float]:
    return {"Wall s": cost.wall_seconds, "CPU s": cost.cpu_seconds, "MiB": cost.peak_bytes >> 20}


def _compared(costs: Mapping[str, Cost], lines: int) -> _Figures:
    figures: _Figures = {}
    cold = costs["cold"].wall_seconds
    figures["Cold"] = {"Lines": lines, **_columns(costs["cold"])}
    if roslyn := costs.get("roslyn"):
        figures["Cold"] |= {f"Roslyn {name}": value for name, value in _columns(roslyn).items()}
        figures["Cold"]["Over Roslyn"] = cold / roslyn.wall_seconds
    if every := costs.get("frameworks"):
        figures["All frameworks"] = _columns(every) | {"Over one": every.wall_seconds / cold}
    if edit := costs.get("edit"):
        figures["New process"] = {
            "Nothing changed s": costs["unchanged"].wall_seconds,
            "One body edited s": edit.wall_seconds,
            "Cold over edited": cold / edit.wall_seconds,
        }
    return figures


def _resident(bench: Bench, edits: int) -> dict[str, float]:
    seconds, cost = bench.resident(edits)
    return {
        "Lines": bench.lines(),
        "Body edited ms": round(1000 * median(seconds["body"])),
        "Method added ms": round(1000 * median(seconds["method"])),
        "Slowest ms": round(1000 * max(map(max, seconds.values()))),
        "MiB": cost.peak_bytes >> 20,
    }


def _measure(bench: Bench, options: argparse.Namespace) -> _Figures:
    rows, random = set(options.rows), Random(0)
    figures: _Figures = {}
    if rows - {"resident", "stages"}:
        runs: dict[str, list[Cost]] = defaultdict(list)
        for number in range(options.repeat):
            for name, cost in _round(bench, rows, random, is_first=not number):
                runs[name].append(cost)
        figures |= _compared({name: _typical(costs) for name, costs in runs.items()}, bench.lines())
    if "resident" in rows:
        figures["Resident"] = _resident(bench, options.edits)
    if "stages" in rows:
        figures["Cold, s by stage"] = bench.stages()
    return figures


def _whole(bench: Bench) -> _Figures:
    return {"Whole repository": {"Lines": bench.lines(), **_columns(bench.cold()[1])}}


def _cell(value: float | None) -> str | int:
    return "" if value is None else value if isinstance(value, int) else f"{value:.2f}"


def _table(title: str, lines: Sequence[tuple[str, dict[str, float]]]) -> str:
    """Ratios, which compare from one repository to the next, get their median."""
    columns = list({column: None for _, line in lines for column in line})
    ratios = [column for column in columns if "over" in column.lower()]
    if ratios and len(lines) > 1:
        medians = {ratio: median(line[ratio] for _, line in lines) for ratio in ratios}
        lines = [*lines, ("Median", medians)]
    cells = ((name, *(_cell(line.get(column)) for column in columns)) for name, line in lines)
    return table((title, *columns), cells)


def _count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Time scans of several repositories, and Roslyn.")
    parser.add_argument(
        "subjects",
        nargs="*",
        type=Subject.parse,
        metavar="FOLDER[,INSIDE[,TFM]]",
        help="a checkout, what to scan inside it, and the one framework to compare by",
    )
    parser.add_argument(
        "--whole", nargs="+", type=Subject.parse, default=[], help="checkouts to scan whole, once"
    )
    parser.add_argument("--rows", nargs="+", choices=_ROWS, default=_ROWS, help="(default: all)")
    parser.add_argument("--repeat", type=_count, default=3, help="how many rounds (default: 3)")
    parser.add_argument("--edits", type=_count, default=7, help="resident edits of each kind")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    work = [(subject, False) for subject in options.subjects]
    work += [(subject, True) for subject in options.whole]
    if not work:
        parser.error("name at least one folder")
    tables: dict[str, list[tuple[str, dict[str, float]]]] = defaultdict(list)
    failures = []
    for subject, is_whole in work:
        try:
            with tempfile.TemporaryDirectory() as scratch:
                bench = Bench(subject, Path(scratch))
                figures = _whole(bench) if is_whole else _measure(bench, options)
        except (InputError, ToolError, OSError) as error:
            failures.append(f"error: {subject.name}: {error}\n")
            continue
        for title, line in figures.items():
            tables[title].append((subject.name, line))
            cells = ", ".join(f"{column} {_cell(value)}" for column, value in line.items())
            print(f"{subject.name}, {title}: {cells}", file=sys.stderr)
    print(*(_table(title, lines) for title, lines in tables.items()), sep="\n\n")
    if failures:
        parser.exit(2, "".join(failures))


if __name__ == "__main__":
    main()
