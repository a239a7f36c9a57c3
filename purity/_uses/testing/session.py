"""Gets everything ready to run a scanned project's code."""

import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from purity._base.errors import InputError
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.preparing import prepare
from purity._scan.running.options import Progress
from purity._scan.scanning import Scan, scan_workspace
from purity._scan.subjects import subjects_of
from purity._uses.testing.building import Assembly, compile_files
from purity._uses.testing.hazards import inspect
from purity._uses.testing.plan import Plan, owners_in, plan_for
from purity._uses.testing.provenance import as_built, check_sources, provenances
from purity._uses.testing.proving import why_unconfined
from purity._uses.testing.risks import Risk
from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import Sdk


class Session(Struct, frozen=True):
    scan: Scan
    sdk: Sdk
    assemblies: Sequence[Assembly]
    plan: Plan
    types: frozenset[str]
    """The full names of the listed types that the user's filters select."""
    runner: Runner
    scratch: Path
    """A folder that is deleted with the session."""
    unconfined: str | None
    """Why the code is not confined, if it is not."""
    unconfirmed: Sequence[str]
    """The paths of the assemblies that have no PDB to show what they were built from."""

    def new_runner(self, environment: Mapping[str, str], *others: Path) -> Runner:
        paths = [*(each.path for each in self.assemblies), *others]
        return Runner(self.sdk, paths, environment, is_confined=self.unconfined is None)

    def selects(self, member: str) -> bool:
        entry = self.plan.entries.get(member)
        return entry is not None and entry.is_listed and entry.owner in self.types


def scan_as_built(
    sdk: Sdk,
    assemblies: Sequence[Assembly],
    path: Path,
    overrides: Settings,
    forest: ForestChoice | None,
    progress: Progress | None = None,
) -> Scan:
    """As `run_scan`, but with the symbols that the assemblies were compiled with."""
    workspace, options = prepare(path, overrides)
    if assemblies:
        paths = [each.path for each in assemblies]
        with Runner(sdk, paths, is_confined=not why_unconfined(sdk)) as runner:
            workspace = as_built(workspace, provenances(runner))
    return scan_workspace(workspace, options, forest, progress)


@contextmanager
def open_session(
    scan: Scan,
    sdk: Sdk,
    assemblies: Sequence[Assembly] = (),
    permitted: Collection[Risk] = (),
    patterns: Sequence[str] = (),
) -> Iterator[Session]:
    """With no `assemblies`, the scanned files must belong to no project, and are compiled here."""
    methods = (method for each in subjects_of(scan) for method in each.compilation.methods)
    owners = sorted({each.owner.definition.full_name for each in methods})
    if not owners:
        raise InputError(f"{scan.root}: has no method to run")
    with tempfile.TemporaryDirectory(prefix="purity-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        built = assemblies or [compile_files(sdk, subjects_of(scan)[0].project, scratch)]
        unconfined = "--permit io lifts it" if Risk.IO in permitted else why_unconfined(sdk)
        with Runner(sdk, [each.path for each in built], is_confined=not unconfined) as runner:
            if problems := runner.demand("problems", {"types": owners}, list[str]):
                raise InputError("\n".join(problems))
            unconfirmed = [each.path for each in check_sources(scan, built, provenances(runner))]
            if unconfirmed and Risk.UNSEEN not in permitted:
                raise InputError(
                    f"{unconfirmed[0]}: has no portable PDB, embedded or beside it, to show that "
                    "it is a build of this source; build it with one, or pass --permit unseen"
                )
            risks = {*permitted, Risk.UNPROVEN} if permitted or not unconfined else ()
            plan = plan_for(scan, risks, inspect(runner, owners_in(scan)))
            types = _selected({e.owner for e in plan.entries.values() if e.is_listed}, patterns)
            yield Session(scan, sdk, built, plan, types, runner, scratch, unconfined, unconfirmed)


def _selected(types: set[str], patterns: Sequence[str]) -> frozenset[str]:
    """A pattern may leave out the namespace, and the arity of a generic type."""
    selected: set[str] = set()
    for pattern in patterns:
        matched = {
            name
            for name in types
            for spelled in (name, name.partition("`")[0])
            if fnmatchcase(spelled, pattern) or fnmatchcase(spelled, f"*.{pattern}")
        }
        if not matched:
            raise InputError(f"--type {pattern}: no scanned type has such a name")
        selected |= matched
    return frozenset(selected or types)
