"""Finds the methods that a baseline holds to being pure, though their IDs have changed.

An ID has the namespace and the parameters in it, so one edit can make a method impure and give it
an ID that the baseline never saw.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from purity._base.deep_stack import run_deep
from purity._scan.scanning import Scan
from purity._uses.checks.baseline import Baseline, unqualified
from purity._uses.checks.inspection import PureEntry
from purity._uses.checks.unchecked_members import code_folders, unchecked_members
from purity._uses.reports.names import full_name, parameters


def once_pure(scan: Scan, baseline: Baseline, home: Path) -> dict[str, PureEntry]:
    """By each method's present ID."""
    present = {judgement.id for judgement in scan.analysis.judgements}
    known = {member: PureEntry(member) for member in baseline.pure}
    missing = [member for member in baseline.pure if member not in present]
    if not missing:
        return known
    impure = {*(baseline.impure or ()), *(entry.member for entry in baseline.findings)}
    newcomers = present - known.keys() - impure
    spellings = {unqualified(member): member for member in missing}
    known |= {new: PureEntry(old) for new in newcomers if (old := spellings.get(unqualified(new)))}
    respelled = {unqualified(member) for member in impure - present}
    newcomers = {new for new in newcomers - known.keys() if unqualified(new) not in respelled}
    gone = set(missing) - {known[member].id for member in present & known.keys()}
    heirs = _namesakes(newcomers, gone)
    if heirs:
        # What is only out of sight, as in another build or solution, has not become anything else.
        folders = code_folders(scan, baseline.folders, home)
        unchecked = run_deep(unchecked_members, scan, set(heirs.values()), folders).elsewhere
        is_sure = baseline.impure is not None
        known |= {
            heir: PureEntry(old, is_sure) for heir, old in heirs.items() if old not in unchecked
        }
    return known


def impure_namesakes(others: Iterable[str], pure: Collection[str]) -> set[str]:
    """Those of the other methods that would be taken for a pure one, if that were deleted."""
    return set(_namesakes(others, pure))


def _namesakes(members: Iterable[str], models: Iterable[str]) -> dict[str, str]:
    """For each member, a model that differs from it in its parameters, or else in its namespace."""
    by_sign: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in sorted(models):
        for sign in _signs(model):
            by_sign[sign].append(model)
    return {
        member: found[0]
        for member in members
        if (found := [model for sign in _signs(member) for model in by_sign.get(sign, ())])
    }


def _signs(member: str) -> Iterator[tuple[str, ...]]:
    name = full_name(member)
    yield (name,)
    yield *name.split(".")[-2:], parameters(member)
