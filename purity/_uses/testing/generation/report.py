"""Tells the user what has changed, what was generated, and what is not tested and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, TypeVar

from purity._uses.reports.names import full_name, signature
from purity._uses.reports.text import BLANK, Line, counted, faint, line, strong
from purity._uses.testing.generation.cases import Case, Source
from purity._uses.testing.generation.checking import Change
from purity._uses.testing.generation.compiling import PartId
from purity._uses.testing.generation.extending import Extension
from purity._uses.testing.generation.failures import Failure, Shown
from purity._uses.testing.generation.gaps import Coverage
from purity._uses.testing.generation.omissions import Reason
from purity._uses.testing.generation.updating import Update
from purity._uses.testing.spelling import unqualified

_Row = TypeVar("_Row")

_MOST_TYPES: Final = 20
_MOST_MEMBERS: Final = 10


def as_report(update: Update, folder: Path, *, has_details: bool = False) -> list[Line]:
    """Without details the long lists are cut short, and a run that did not search omits them."""
    sections = [[*_replayed(update, folder)]]
    if update.extension:
        sections += [[*_added(update.extension, folder)], [*_sources(update.extension.cases)]]
    if (coverage := update.coverage) and coverage.statements:
        sections.append([_total(coverage)])
        if update.extension or has_details:
            sections[-1] += _by_type(coverage, None if has_details else _MOST_TYPES)
            sections += _left_out(coverage, None if has_details else _MOST_MEMBERS)
    if update.extension:
        sections.append([*map(line, _notes(update.extension, update.coverage))])
    return [row for section in filter(None, sections) for row in (BLANK, *section)][1:]


def _replayed(update: Update, folder: Path) -> Iterator[Line]:
    changes = update.before.changes
    tests = counted(len(update.before.passed) + len(changes), "test")
    if not changes:
        yield from (
            [line(f"Replayed {tests}, and none has changed.")] if update.before.passed else ()
        )
        return
    yield line(strong(f"Behaviour has changed in {len(changes):,} of {tests}."))
    for part, change in sorted(changes.items()):
        yield from (BLANK, *_change(folder, part, change))
    yield BLANK
    if update.coverage is None:
        yield line("No file was changed. If this is as you meant, run again with --accept.")
        return
    unaccepted = update.after.changes
    if accepted := len(changes) - len(unaccepted):
        removed = f" {counted(update.removed, 'test')} had to go." if update.removed else ""
        yield line(f"Accepted {counted(accepted, 'change')}.{removed}")
    if files := sorted({part.file for part in unaccepted}):
        yield line(f"You have edited {', '.join(files)}, so correct the tests there by hand.")


def _change(folder: Path, part: PartId, change: Change) -> Iterator[Line]:
    first = change.rejection or next(iter(change.failures), None)
    place = f"{folder / part.file}{f':{first.line}' if first and first.line else ''}"
    setting = f" (in {change.setting})" if change.setting else ""
    yield line(strong(part.name), setting, faint(f"  {place}"))
    if change.rejection:
        yield line(f"  no longer compiles: {change.rejection.message}")
    elif change.hazard:
        yield line(f"  did no input or output, now {change.hazard.words}")
    elif not change.failures:
        yield line("  now crashes, or runs out of time")
    yield from (line(f"  {_difference(failure)}") for failure in change.failures)


def _difference(failure: Failure) -> str:
    old, new = _value(failure.expected), _value(failure.actual)
    if failure.code is not None:
        return f"{failure.code} was {old}, is now {new}"
    was = f"threw {old}" if old else "threw nothing"
    message = f": {failure.message}" if failure.message else ""
    return f"{was}, now throws {new}{message}" if new else f"{was}, now throws nothing"


def _value(shown: Shown | None) -> str:
    return shown.spelled(lambda code: unqualified(code).replace("new[] ", "")) if shown else ""


def _added(extension: Extension, folder: Path) -> Iterator[Line]:
    cases = extension.cases
    is_first = len(extension.folder.check.passed) == len(cases)
    if not cases:
        yield line("Found nothing to assert, so wrote no tests." if is_first else "Added no tests.")
        return
    members = counted(len({case.operation.id for case in cases}), "member")
    tests = counted(len(cases), f"{extension.suite.writer.style.name} test")
    yield line(strong(f"{'Wrote' if is_first else 'Added'} {tests} of {members}"), f" to {folder}")
    yield line("They record a Release build, so run them with dotnet test -c Release.")


def tally(cases: Sequence[Case]) -> Counter[tuple[Source, bool]]:
    """Counts assertions by source, and by whether they call an observer."""
    counts = Counter(
        (said.grounds.source, bool(said.observers)) for case in cases for said in case.assertions
    )
    counts[Source.NONE, False] += sum(case.throws is not None for case in cases)
    return counts


def _sources(cases: Sequence[Case]) -> Iterator[Line]:
    if not cases:
        return
    counts = tally(cases)
    yield line(faint(f"{'Assertions, by source':<22}{'Observers':>10}{'Results':>10}{'All':>10}"))
    totals = {source: counts[source, True] + counts[source, False] for source in Source}
    for source, total in totals.items():
        if total or source is not Source.DECLARED:
            observers, results = counts[source, True], counts[source, False]
            yield line(f"  {source.value:<20}{observers:>10,}{results:>10,}{total:>10,}")
    if baseline := totals[Source.NONE] + totals[Source.LOCAL]:
        added = counts.total() - baseline
        yield line(f"Purity analysis adds {added / baseline:.0%} to the first two rows.")


def _total(coverage: Coverage) -> Line:
    statements, missed = coverage.statements.total(), coverage.missed.total()
    counts = f"{statements - missed:,} of {counted(statements, 'statement')}"
    return line(strong(f"The tests run {_share(statements, missed)} of the code"), f": {counts}.")


def _by_type(coverage: Coverage, most: int | None) -> Iterator[Line]:
    """Those that miss most come first."""
    statements, missed = coverage.statements, coverage.missed
    types = sorted(statements, key=lambda name: (-missed[name], name))
    yield line(faint(f"{'Run':>6}{'Missed':>8}{'Of':>8}  Type"))
    for name in types[:most]:
        share = _share(statements[name], missed[name])
        yield line(f"{share:>6}{missed[name]:>8,}{statements[name]:>8,}  {full_name(name)}")
    yield from _more(types, most)


def _share(statements: int, missed: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{100 * (statements - missed) // statements}%"


def _left_out(coverage: Coverage, most: int | None) -> Iterator[list[Line]]:
    groups: Mapping[str, list[str]] = defaultdict(list)
    order = list(Reason)
    ranked = sorted(
        coverage.omissions.items(), key=lambda row: (order.index(row[1].reason), row[0])
    )
    for member, omission in ranked:
        groups[omission.reason.remedy].append(f"  {signature(member)} {omission.words}")
    for remedy, rows in groups.items():
        heading = line(strong(f"Left out {counted(len(rows), 'member')}"), f": {remedy}.")
        yield [heading, *map(line, rows[:most]), *_more(rows, most)]


def _more(rows: Sequence[_Row], most: int | None) -> Iterator[Line]:
    if most is not None and rows[most:]:
        yield line(faint(f"  and {len(rows) - most:,} more, which --details lists"))


def _notes(extension: Extension, coverage: Coverage | None) -> Iterator[str]:
    suite = extension.suite
    reasons = {omission.reason for omission in coverage.omissions.values()} if coverage else ()
    if Reason.UNPROVEN in reasons:
        yield f"Only proven code ran, for want of confinement: {suite.unconfined}."
    if count := suite.replayed.unrepeatable:
        yield f"Dropped {counted(count, 'assertion')} that differed on replay."
    if rejections := list(suite.replayed.rejections.values()):
        tests = counted(len(rejections), "test")
        yield f"Dropped {tests} that did not compile, as with {rejections[0]}"
    if suite.found.is_cut_short:
        yield "Time ran out. To search for more, run again with --extend."
