"""Tells the user what was generated, what each kind of purity contributed, and what was not."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Final

from purity._uses.reports.names import signature
from purity._uses.reports.text import BLANK, Line, counted, faint, line, strong
from purity._uses.testing.generation.cases import Case, Source
from purity._uses.testing.generation.suite import Suite
from purity._uses.testing.refusals import as_refusals
from purity._uses.testing.risks import Risk

_REASONS: Final = {
    Risk.IO: "input or output (--permit io)",
    Risk.UNSEEN: "code that could not be seen (--permit unseen)",
    Risk.UNPROVEN: "code not proven free of input and output (--permit unseen)",
    None: "the clock, randomness, hash codes, tasks or changes to static state",
}
_MOST_NAMED: Final = 5


def tally(cases: Sequence[Case]) -> Counter[tuple[Source, bool]]:
    """Counts assertions by source, and by whether they call an observer."""
    counts = Counter(
        (each.grounds.source, bool(each.observers)) for case in cases for each in case.assertions
    )
    counts[Source.NONE, False] += sum(case.throws is not None for case in cases)
    return counts


def as_report(suite: Suite, folder: Path, spared: Collection[Path] = ()) -> list[Line]:
    """The tests meant for the `spared` files were not written."""
    unwritten = {each.stem for each in spared}
    cases = [each for each in suite.cases if suite.writer.homes[each.steps] not in unwritten]
    if not cases:
        reason = "Every file was kept" if suite.cases else "Found nothing to assert"
        return [line(f"{reason}, so wrote no tests."), *_omissions(suite)]
    members = counted(len({each.operation.id for each in cases}), "member")
    tests = counted(len(cases), f"{suite.writer.style.name} test")
    heading = line(strong(f"Wrote {tests} of {members}"), f" to {folder}")
    advice = line("They record a Release build, so run them with dotnet test -c Release.")
    return [heading, advice, BLANK, *_table(tally(cases)), *_omissions(suite)]


def _table(counts: Counter[tuple[Source, bool]]) -> Iterator[Line]:
    yield line(faint(f"{'Assertions, by source':<22}{'Observers':>10}{'Results':>10}{'All':>10}"))
    totals = {each: counts[each, True] + counts[each, False] for each in Source}
    for source, total in totals.items():
        if total or source is not Source.DECLARED:
            observers, results = counts[source, True], counts[source, False]
            yield line(f"  {source.value:<20}{observers:>10,}{results:>10,}{total:>10,}")
    if baseline := totals[Source.NONE] + totals[Source.LOCAL]:
        added = counts.total() - baseline
        yield line(f"Purity analysis adds {added / baseline:.0%} to the first two rows.")


def _omissions(suite: Suite) -> Iterator[Line]:
    notes = [
        f"Did not call {counted(len(members), 'member')}, because of {reason}: {_named(members)}."
        for risk, reason in _REASONS.items()
        if (members := suite.withheld.get(risk))
    ]
    if Risk.UNPROVEN in suite.withheld:
        notes.append(f"Only proven code ran, for want of confinement: {suite.unconfined}.")
    notes += as_refusals(suite.blocked, "Wrote no test that calls")
    if members := suite.unreached:
        notes.append(f"Found no way to call {counted(len(members), 'member')}: {_named(members)}.")
    if suite.lost:
        notes.append(f"Some calls crashed the runner or ran out of time: {_named(suite.lost)}.")
    if count := suite.replayed.unrepeatable:
        notes.append(f"Dropped {counted(count, 'assertion')} that differed on replay.")
    if rejections := suite.replayed.rejections:
        tests = counted(len(rejections), "test")
        notes.append(f"Dropped {tests} that did not compile, as with {rejections[0]}")
    if suite.is_cut_short:
        notes.append("Time ran out: more --seconds would give more tests, the same for each seed.")
    yield from [BLANK, *map(line, notes)] if notes else ()


def _named(members: Sequence[str]) -> str:
    more = f" and {len(members) - _MOST_NAMED:,} more" if members[_MOST_NAMED:] else ""
    return ", ".join(map(signature, members[:_MOST_NAMED])) + more
