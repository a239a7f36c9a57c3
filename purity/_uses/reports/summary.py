"""The default format: the whole scan on one screen of 80 by 24, and what to run next."""

import re
from collections import Counter
from collections.abc import Sequence

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Basis, Cause, Definition, Effect, Kind, Level, Verdict
from purity._scan.records import Method, Report
from purity._uses.reports.names import origin_name, subject_name
from purity._uses.reports.text import (
    BLANK,
    VERDICT_TONES,
    Line,
    Span,
    Tone,
    counted,
    faint,
    line,
    shortened,
    strong,
)
from purity._uses.reports.wording import CAUSES

BAR = "\N{BOX DRAWINGS HEAVY HORIZONTAL}"

_WIDTH = 80
_BAR_WIDTH = 16
_CAUSES_SHOWN = 3
_MEMBERS_SHOWN = 5
# The causes whose subject is a member, which a declaration can then name.
_DECLARABLE = frozenset(
    {Cause.UNRESOLVED, Cause.UNCATALOGUED, Cause.EXTERN, Cause.REFLECTION, Cause.UNIMPLEMENTED}
)


def as_summary(report: Report, path: str, scanned: Sequence[Method]) -> list[Line]:
    """`path` is as the user would type it again, and `scanned` the methods before any filter."""
    lines = [headline(report, len(report.methods), len(scanned))]
    if methods := report.methods:
        remarks = [*_failures(methods), *_libraries(report), *_endpoints(report)]
        for section in (
            _verdicts(methods),
            [*_levels(methods), *_kinds(methods)],
            [*_undecided(methods, max(0, _MEMBERS_SHOWN - len(remarks))), *remarks],
            _next_steps(report, path, scanned),
        ):
            lines += [BLANK, *section] if section else []
    return lines


def headline(report: Report, shown: int, scanned: int) -> Line:
    extra = [e for e in report.allowed if e not in allowed_effects(report.definition)]
    others = sum(method.definition is not None for method in report.methods)
    part = "" if shown == scanned else f"{shown:,} of "
    return line(
        strong(part + counted(scanned, "method")),
        f" in {counted(report.files, 'file')}. Pure means {report.definition}",
        f", allowing {', '.join(extra)}." if extra else ".",
        f" {others:,} with other settings." if others else "",
        Span(
            f" {counted(len(report.notices), 'warning')}." if report.notices else "", Tone.DOUBTFUL
        ),
    )


def _verdicts(methods: Sequence[Method]) -> list[Line]:
    counts = Counter((method.verdict, method.basis) for method in methods)
    bases = [basis for basis in Basis if any(counts[verdict, basis] for verdict in Verdict)]
    headings = "".join(f"{basis:>10}" for basis in bases)
    lines = [line(strong(f"{'Verdict':<54}"), faint(headings))]
    for verdict in Verdict:
        row = [counts[verdict, basis] for basis in bases]
        cells = "".join(f"{count:>10,}" if count else f"{'-':>10}" for count in row)
        share = _share(verdict, sum(row), len(methods), VERDICT_TONES[verdict])
        padding = " " * (54 - sum(len(span.text) for span in share))
        lines.append(line(*share, padding, cells))
    return lines


def _levels(methods: Sequence[Method]) -> list[Line]:
    counts = Counter(method.level for method in methods)
    purity = _percentage(counts[Level.PURE], len(methods))
    rows = [""]
    for level in Level:
        item = f"{counts[level]:,} {level}, "
        if len(f"  {rows[-1]}{item}") > _WIDTH:
            rows.append("")
        rows[-1] += item
    rows[-1] = rows[-1].removesuffix(", ")
    return [
        line(strong("CsPurity level"), f": {purity} functionally pure"),
        *(line(f"  {row.rstrip()}") for row in rows),
    ]


def _kinds(methods: Sequence[Method]) -> list[Line]:
    """How many methods have each kind, the commonest first."""
    counts = Counter(kind for method in methods for kind in method.kinds)
    items: dict[Effect, list[str]] = {kind.effect: [] for kind in Kind if counts[kind]}
    for kind in sorted(counts, key=lambda kind: (-counts[kind], kind)):
        items[kind.effect].append(f"{counts[kind]:,} {kind.partition(':')[2]}")
    return [
        line(strong(effect), f": {_as_many_as_fit(names, _WIDTH - len(effect) - 2)}")
        for effect, names in items.items()
    ]


def _share(label: str, count: int, total: int, tone: Tone) -> Line:
    bar = f" {BAR * max(1, round(_BAR_WIDTH * count / total))}" if count else ""
    figures = f"{count:>8,} {_percentage(count, total):>5}"
    return line("  ", Span(f"{label:<21}", tone), figures, Span(bar, tone))


def _undecided(methods: Sequence[Method], most_members: int) -> list[Line]:
    blocked = list(filter(is_undecided, methods))
    if not blocked:
        return []
    causes = Counter(cause for m in blocked for cause in {b.cause for b in m.blockers})
    commonest = sorted(causes, key=lambda cause: (-causes[cause], cause))[:_CAUSES_SHOWN]
    lines = [
        line(
            strong(f"Not decided statically: {len(blocked):,}"),
            f" ({', '.join(f'{causes[cause]:,} {cause}' for cause in commonest)})",
        )
    ]
    members = Counter(name for method in blocked for name in unseen_members(method))
    ranked = sorted(members, key=lambda name: (-members[name], name))[:most_members]
    lines += (line(f"{members[n]:>8,} blocked by ", shortened(n, 60)) for n in ranked)
    if ranked:
        lines.append(
            line(
                faint("  To settle these, declare their effects; purity suggest drafts the lines.")
            )
        )
    return lines


def is_undecided(method: Method) -> bool:
    """Whether the analysis left it unknown, whatever the forest has said since."""
    return method.verdict is Verdict.UNKNOWN or method.basis is Basis.PREDICTED


def unseen_members(method: Method) -> set[str]:
    """What is called on an unseen member's result waits its turn: the member comes first."""
    names = {subject_name(b.subject) for b in method.blockers if b.cause in _DECLARABLE}
    return {name for name in names if origin_name(name) not in names}


def _failures(methods: Sequence[Method]) -> list[Line]:
    """A line for each kind of failure, pointing at its first case."""
    lines = []
    for cause, wording in CAUSES.items():
        failed = [m for m in methods if m.failure is not None and m.failure.cause is cause]
        if failed:
            start = f"{counted(len(failed), 'member')} not analysed: {wording}"
            place = f"{', first' if len(failed) > 1 else ''} at {failed[0].file}:{failed[0].line}"
            lines.append(line(Span(start, Tone.DOUBTFUL), place))
    return lines


def _libraries(report: Report) -> list[Line]:
    lists = {"Packs": report.packs, "Packages with neither pack nor DLL": report.unknown_packages}
    return [
        line(strong(title), f": {_as_many_as_fit(names, _WIDTH - len(title) - 2)}")
        for title, names in lists.items()
        if names
    ]


def _endpoints(report: Report) -> list[Line]:
    counts = Counter(endpoint.verdict for endpoint in report.endpoints)
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return [line(strong("Endpoints"), f": {verdicts}", faint(" (--endpoints)"))] if counts else []


def _as_many_as_fit(names: Sequence[str], width: int) -> str:
    for shown in range(len(names), 0, -1):
        others = f" and {len(names) - shown:,} more" if names[shown:] else ""
        if len(text := ", ".join(names[:shown]) + others) <= width:
            return text
    return shortened(names[0], width - len(others)) + others


def _next_steps(report: Report, path: str, scanned: Sequence[Method]) -> list[Line]:
    target = "" if path == "." else f" {_quoted(path)}"
    # The flag would replace the definitions that projects have chosen for themselves.
    is_uniform = all(method.definition in (None, report.definition) for method in scanned)
    if is_uniform and report.definition is not Definition.SIDE_EFFECT_FREE:
        target += f" --definition {report.definition}"
    example = next((m for m in report.methods if m.verdict is Verdict.IMPURE), report.methods[0])
    place = _quoted(_place_of(example, scanned))
    return [
        line(faint("Every method:  "), f"purity scan{target} --format table"),
        line(faint("One verdict:   "), f"purity explain {place}{target}"),
    ]


def _place_of(method: Method, scanned: Sequence[Method]) -> str:
    """Its file and line, with the folder only if `explain` would need that."""
    name = method.file.rpartition("/")[2]
    namesakes = {m.file for m in scanned if m.file.rpartition("/")[2] == name}
    return f"{name if len(namesakes) == 1 else method.file}:{method.line}"


def _percentage(count: int, total: int) -> str:
    """Only none is 0%, and only all is 100%."""
    whole = round(100 * count / total)
    if whole == 0 and count > 0:
        return "<1%"
    return ">99%" if whole == 100 and count < total else f"{whole}%"


def _quoted(argument: str) -> str:
    # Double quotes are the one kind that cmd, PowerShell and POSIX shells all understand.
    return argument if re.fullmatch(r"[\w./\\:-]+", argument) else f'"{argument}"'
