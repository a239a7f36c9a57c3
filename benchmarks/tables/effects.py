"""Derives entries for the members that the curated table lacks, from the base library's IL.

Run `python -m benchmarks.tables.effects RUNTIME_FOLDER`.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from benchmarks.tables.entries import Finding, abridge, disagreements, encode_clauses
from benchmarks.tables.runtime import RuntimeAssembly, is_abstracted, is_substantial, link_runtime
from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.ir.unseen import unseen
from purity._analysis.linking.declarations import Declarations
from purity._analysis.linking.linker import Linker
from purity._base.cache.store import NO_CACHE
from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._base.files import replace_file
from purity._base.vocabulary import Cause
from purity._csharp.il.assemblies import AssemblyFile
from purity._csharp.library.conventions import curated_entry, signature_of
from purity._csharp.library.derived import derived_path
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import Method
from purity._scan.compiling.libraries import LibraryIndex
from purity._scan.reading.inputs import assemblies_at, read_binaries
from purity._scan.reading.references import read_assemblies
from purity._scan.running.options import Options
from purity._scan.running.run import Run
from purity._scan.running.workers import collector_paused

_RESOURCE_STRINGS: Final = "System.SR"
_SIGNS_OF_STUBS: Final = ("System.PlatformNotSupportedException", "System.NotImplementedException")
"""Code that throws these may do anything on another platform."""


class Derivation(NamedTuple):
    clauses: dict[str, str]
    """By member's ID."""
    disagreements: list[str]


class _RuntimeIndex(LibraryIndex):
    def lower(self, method: Method) -> list[Procedure]:
        owner, signature = method.owner.definition, signature_of(method, Role.LIBRARY)
        if owner.full_name == _RESOURCE_STRINGS:
            return [signature]
        # What was derived before must not feed what is derived now.
        is_lacking = not owner.is_source and curated_entry(method) is None
        if is_lacking or owner.full_name in _SIGNS_OF_STUBS:
            return [unseen(signature, Cause.UNCATALOGUED)]
        return super().lower(method)


def read_runtime(paths: Sequence[Path]) -> list[AssemblyFile]:
    contents, unread = read_binaries(paths)
    files, notices = read_assemblies(contents, Run(Options(), NO_CACHE))
    notices += unread
    if not files:
        raise InputError(f"{notices[0].file}: {notices[0].message}")
    return list(files.values())


def derive(paths: Sequence[Path], *, compares: bool) -> Derivation:
    """With `compares`, the members that the table has are analysed too."""
    assemblies = link_runtime(read_runtime(paths))
    index = _RuntimeIndex([base_library(), *assemblies])
    derivation = Derivation({}, [])
    for assembly in assemblies:
        for finding in findings(index, dict(_subjects(assembly, compares))):
            method = finding.method
            if entry := curated_entry(method):
                found = disagreements(finding, entry)
                derivation.disagreements.extend(f"{method.id}: {each}" for each in found)
            elif clauses := abridge(finding):
                derivation.clauses[method.id] = clauses
    return derivation


def _subjects(assembly: RuntimeAssembly, compares: bool) -> Iterator[tuple[str, Method]]:
    """The key of each implementation to analyse, with the shipped method that it implements."""
    for inside in assembly.insides():
        if is_abstracted(inside.full_name):
            continue
        face = assembly.public_face(inside.type).definition
        shipped = {each.id: each for each in face.all_members if isinstance(each, Method)}
        for member in inside.all_members:
            method = shipped.get(member.id)
            if not isinstance(member, Method) or method is None or method.explicit_interface:
                continue
            # The entry of a virtual member would have to cover its overrides too.
            is_wanted = compares if curated_entry(method) else not method.is_overridable
            if is_wanted and is_substantial(assembly, member):
                yield member.key, method


def findings(index: LibraryIndex, subjects: dict[str, Method]) -> Iterator[Finding]:
    linker = Linker(map(index.procedure, subjects), (), index, Declarations(()))
    solution = Solution(linker, list(linker.scanned), frozenset())
    for key, method in subjects.items():
        yield Finding(method, solution.behaviour(key), solution.summary(key))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="the SDK's shared/Microsoft.NETCore.App/<version>"
    )
    parser.add_argument("--output", type=Path, default=derived_path())
    parser.add_argument(
        "--compare", action="store_true", help="also list where the IL and the table disagree"
    )
    options = parser.parse_args(arguments)
    try:
        paths = assemblies_at(options.folder)
        with collector_paused():
            derivation = run_deep(lambda: derive(paths, compares=options.compare))
        replace_file(options.output, encode_clauses(derivation.clauses))
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    for line in sorted(derivation.disagreements):
        print(line)
    print(f"Wrote {len(derivation.clauses)} entries to {options.output}")


if __name__ == "__main__":
    main()
